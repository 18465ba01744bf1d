//! Moving what is filed: by today's settings, with its category, or from the inbox again.

use std::collections::BTreeMap;
use std::path::PathBuf;

use nisse_filing::{Inbox, Ledger, Plan, Refiled, Report, Skip};
use nisse_settings::CategoryName;
use nisse_store::{FilingId, State};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Error, Operation, Registry, Request, Route, Service};

pub(super) fn register(registry: &mut impl Registry) {
    registry.add::<Refile>();
    registry.add::<RenameCategory>();
    registry.add::<RemoveCategory>();
    registry.add::<FileAgain>();
}

/// Applies today's rules, lessons and patterns to what is filed.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Refile {
    /// Say what would move, and move nothing.
    pub dry_run: bool,
    /// Also the files that the owner placed or named. They keep the owner's category and name.
    #[serde(default)]
    pub all: bool,
}

/// What refiling did, or would do.
#[derive(Serialize, JsonSchema)]
pub struct Moves {
    /// Each file that is not where it belongs.
    pub files: Vec<Refiled>,
    /// How many files stay because the owner placed or named them.
    pub left_alone: usize,
}

fn carry_out(ledger: &Ledger, plan: &Plan) -> Result<Moves, Error> {
    let mut files = Vec::new();
    ledger.refile(plan, &mut |file| files.push(file))?;
    Ok(Moves { files, left_alone: plan.left_alone })
}

impl Request for Refile {
    type Answer = Moves;
    const ROUTE: Route = Route::post("/api/refile", "Apply today's rules, lessons and patterns to what is filed");
}

impl Operation for Refile {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let mut filer = service.home.filer_for_now()?;
        let plan =
            filer.plan_refiling(&crate::home::setup(service.home.settings()?, false), self.all, &mut Vec::new())?;
        if self.dry_run {
            Ok(Moves { files: plan.files(), left_alone: plan.left_alone })
        } else {
            carry_out(filer.ledger(), &plan)
        }
    }
}

/// Gives a category another name, or merges it with another.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RenameCategory {
    /// Its name now.
    pub old: String,
    /// A new name, or another category's.
    #[schemars(with = "String")]
    pub new: CategoryName,
}

impl Request for RenameCategory {
    type Answer = Moves;
    const ROUTE: Route = Route::post("/api/categories/rename", "Rename or merge a category, and move its files along");
}

impl Operation for RenameCategory {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let ledger = service.ledger()?;
        carry_out(&ledger, &ledger.rename_category(&self.old, &self.new, &service.home.settings()?)?)
    }
}

/// Removes one of the owner's categories.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RemoveCategory {
    /// Its name.
    pub name: String,
}

/// What is left of a category.
#[derive(Serialize, JsonSchema)]
pub struct Removed {
    /// How many files were in it. They stay where they are until they are refiled.
    pub files: usize,
}

impl Request for RemoveCategory {
    type Answer = Removed;
    const ROUTE: Route = Route::post("/api/categories/remove", "Remove a category, with its rules and lessons");
}

impl Operation for RemoveCategory {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        Ok(Removed { files: service.ledger()?.remove_category(&self.name, &service.home.settings()?)? })
    }
}

/// Files again what was put back.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FileAgain {
    /// A line of the ledger that was undone. With none, all that the daemon leaves alone for that reason.
    pub id: Option<i64>,
}

impl FileAgain {
    /// The files, by their inbox and its target.
    fn files(&self, service: &Service, ledger: &Ledger) -> Result<BTreeMap<[PathBuf; 2], Vec<PathBuf>>, Error> {
        let Some(id) = self.id else {
            let (filer, settings) = (service.home.filer_in_absence()?, service.settings());
            let undone_in = |inbox: Inbox| {
                let skipped = filer.survey(&inbox, &settings)?.skipped.into_iter();
                let undone = skipped.filter(|(_, skip)| *skip == Skip::Undone).map(|(path, _)| path);
                Ok(([inbox.folder, inbox.target], undone.collect()))
            };
            return service.running_daemon()?.filing.progress().surveyed.into_iter().map(undone_in).collect();
        };
        let filing = ledger.store().filing(FilingId(id))?.ok_or(nisse_filing::Error::NoFiling(id))?;
        let (file, folder) = (&filing.file, filing.file.origin.parent().unwrap_or(&filing.file.origin));
        // It may have come back under another name.
        let mut holds = ledger.store().holds()?;
        holds.retain(|hold| hold.path.parent() == Some(folder) && hold.path.exists());
        let is_it = |hold: &&nisse_store::Hold| {
            (hold.stamp.size, hold.stamp.modified) == (file.stamp.size, file.stamp.modified)
        };
        let hold = holds
            .iter()
            .filter(is_it)
            .max_by_key(|hold| (hold.stamp.inode == file.stamp.inode, hold.path == file.origin));
        match hold
            .or_else(|| holds.iter().find(|hold| hold.path == file.origin))
            .filter(|_| filing.state == State::Undone)
        {
            Some(hold) => Ok([([folder.to_owned(), file.target.clone()], vec![hold.path.clone()])].into()),
            None => Err(Error::NotNow("that file is no longer waiting in its inbox".to_owned())),
        }
    }
}

impl Request for FileAgain {
    type Answer = Vec<Report>;
    const ROUTE: Route = Route::post("/api/filings/again", "File again, now, what was put back");
}

impl Operation for FileAgain {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let (mut filer, mut reports) = (service.home.filer_for_now()?, Vec::new());
        let mut setup = crate::home::setup((*service.settings()).clone(), false);
        setup.settings.filing.min_age = Default::default();
        for ([folder, target], files) in self.files(service, filer.ledger())? {
            let (inbox, files): (_, std::collections::HashSet<_>) =
                (Inbox::new(&folder, Some(&target))?, files.into_iter().collect());
            let mut survey = filer.survey(&inbox, &setup.settings)?;
            survey.keep(|path| files.contains(path));
            reports.extend(survey.skip_reports());
            filer.file(&inbox, survey, &setup, &mut reports)?;
        }
        Ok(reports)
    }
}
