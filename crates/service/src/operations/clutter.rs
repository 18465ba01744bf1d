//! What takes room and could go, and putting it in the trash.

use std::collections::HashSet;

use nisse_filing::{Clutter, Discarded};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Error, Operation, Registry, Request, Route, Service};

pub(super) fn register(registry: &mut impl Registry) {
    registry.add::<ListClutter>();
    registry.add::<TrashClutter>();
}

/// Asks what could go.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListClutter {}

impl Request for ListClutter {
    type Answer = Vec<Clutter>;
    const ROUTE: Route = Route::get("/api/clutter", "What takes room and could go, the largest first");
}

impl Operation for ListClutter {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let (ledger, settings) = (service.ledger()?, service.settings());
        let mut inboxes = [settings.filing.inbox_folders(), ledger.store().inboxes()?].concat();
        if let Some(daemon) = &service.daemon {
            inboxes.extend(daemon.filing.progress().surveyed.into_iter().map(|inbox| inbox.folder));
        }
        Ok(ledger
            .clutter(&inboxes, &settings, &mut |archive| service.previewer.with(|worker| worker.entries(archive)))?)
    }
}

/// Puts clutter in the desktop's trash.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TrashClutter {
    /// As the list of clutter has them. Any other file is refused.
    pub paths: Vec<String>,
}

/// What went to the trash.
#[derive(Serialize, JsonSchema)]
pub struct Trashed {
    /// The run, which an undo can name.
    pub run: i64,
    /// What became of each file.
    pub files: Vec<Discarded>,
}

impl Request for TrashClutter {
    type Answer = Trashed;
    const ROUTE: Route = Route::post("/api/clutter/trash", "Put some of the clutter in the trash, as one run for undo");
}

impl Operation for TrashClutter {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let (mut wanted, mut picked): (HashSet<String>, _) =
            (self.paths.into_iter().collect(), service.run(ListClutter {})?);
        picked.retain(|clutter| wanted.remove(&*clutter.path.to_string_lossy()));
        if let Some(other) = wanted.into_iter().min() {
            return Err(Error::NotNow(format!("{other} is not among the clutter, so nothing was moved")));
        }
        let (run, files) = service.ledger()?.discard(picked)?;
        Ok(Trashed { run: run.0, files })
    }
}
