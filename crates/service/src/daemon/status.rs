//! What the daemon's loops add to the status.

use super::Shared;
use crate::operations::recorded_status;
use crate::{Error, GateState, JournalStatus, Status};

impl Shared {
    pub(crate) fn status(&self) -> Result<Status, Error> {
        let settings = self.settings.borrow().clone();
        let recorded = recorded_status(&self.store(), &settings)?;
        let view = self.view();
        let mut gate = view.gate.clone();
        if gate.state == GateState::Resting {
            gate.reason = if recorded.paused { "paused".to_owned() } else { view.at_rest.clone() };
        }
        let journal = JournalStatus {
            present: *self.present.borrow(),
            source: view.windows.source.map(|source| source.to_string()),
            note: view.windows.note.clone(),
            pictures_waiting: self.jobs.memory.pictures(),
            ..recorded.journal
        };
        Ok(Status {
            running: true,
            demo: self.demo,
            pid: Some(std::process::id()),
            url: view.url.clone(),
            gate,
            inboxes: view.inboxes.clone(),
            waiting: view.waiting,
            in_hand: view.in_hand.clone(),
            classifier: view.classifier.map(str::to_owned),
            journal,
            capture: self.recording.borrow().clone(),
            problems: view.problems.values().cloned().chain(recorded.problems).collect(),
            ..recorded
        })
    }
}
