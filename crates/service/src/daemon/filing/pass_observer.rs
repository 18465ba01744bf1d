//! Keeps `status` up to date during a pass, and remembers what did not go.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use nisse_filing::{Observer, Report};
use nisse_settings::{Server, Settings};
use nisse_store::Outcome;

use crate::daemon::shared::{Part, Shared};
use crate::notices::{note, report_line};

pub struct PassObserver<'a> {
    shared: &'a Shared,
    /// The settings that the pass began with.
    settings: Arc<Settings>,
    pub moved: usize,
    /// The files that are still in the inbox, and the last failure among them.
    pub stayed: Vec<PathBuf>,
    pub problem: Option<String>,
}

impl<'a> PassObserver<'a> {
    pub fn new(shared: &'a Shared, settings: Arc<Settings>) -> Self {
        Self { shared, settings, moved: 0, stayed: Vec::new(), problem: None }
    }
}

impl Observer for PassObserver<'_> {
    fn in_hand(&mut self, file: &Path) {
        self.shared.filing.edit().in_hand = Some(file.display().to_string());
    }

    fn consulting(&mut self) {
        let model = &self.settings.model;
        if let Some(port) = model
            .local_port()
            .filter(|_| model.server == Server::Shared && self.shared.filing.edit().serving.is_empty())
        {
            let serving = nisse_sense::listeners(port);
            self.shared.filing.edit().serving = serving;
        }
    }

    fn consulted(&mut self, problem: Option<&str>) {
        self.shared.set_problem(Part::Chat, problem.map(str::to_owned));
        if problem.is_some() {
            self.shared.filing.edit().serving.clear();
        }
    }

    fn report(&mut self, report: Report) {
        // A service's log is kept outside nisse's folders, so the names of filed files go only to a terminal.
        if std::io::stderr().is_terminal() {
            note(report_line(&report, report.from.parent().unwrap_or(&report.from)));
        }
        if report.outcome == Outcome::Failed {
            self.problem = report.reason.map(|reason| format!("cannot file {}: {reason}", report.from.display()));
        }
        match report.to {
            Some(_) => self.moved += 1,
            None => self.stayed.push(report.from),
        }
        let mut progress = self.shared.filing.edit();
        progress.waiting = progress.waiting.saturating_sub(1);
    }

    fn absence(&self) -> u64 {
        self.shared.gate.absence()
    }

    fn carry_on(&self) -> bool {
        // The gate's settings are the gate loop's business, and need not cost the files in hand.
        let now = self.shared.settings.borrow().clone();
        Arc::ptr_eq(&now, &self.settings) || Settings { gate: now.gate.clone(), ..(*self.settings).clone() } == *now
    }
}

impl Drop for PassObserver<'_> {
    fn drop(&mut self) {
        let mut progress = self.shared.filing.edit();
        (progress.in_hand, progress.serving) = (None, Vec::new());
    }
}
