//! What the daemon's loops add to the status.

use super::Shared;
use crate::operations::recorded_status;
use crate::threads::lock;
use crate::{Error, GateState, JournalStatus, Status};

impl Shared {
    pub(crate) fn status(&self) -> Result<Status, Error> {
        let settings = self.settings.borrow().clone();
        let recorded = recorded_status(&self.store(), &settings)?;
        let (filing, sensing) = (self.filing.progress(), self.spans.sensing());
        let mut gate = self.gate.status();
        if gate.state == GateState::Resting {
            gate.reason = if recorded.paused { "paused".to_owned() } else { filing.at_rest };
        }
        let journal = JournalStatus {
            present: *self.spans.present().borrow(),
            source: sensing.source.map(|source| source.to_string()),
            note: sensing.note,
            missed: crate::accessibility::missed(&settings, self.spans.silent_browser().as_ref())
                .filter(|_| settings.journal.enabled),
            pictures_waiting: self.jobs.memory.pictures(),
            ..recorded.journal
        };
        Ok(Status {
            running: true,
            demo: self.demo,
            pid: Some(std::process::id()),
            url: lock(&self.url).clone(),
            gate,
            inboxes: filing.inboxes,
            waiting: filing.waiting,
            in_hand: filing.in_hand,
            classifier: filing.classifier.map(str::to_owned),
            journal,
            capture: self.capture.recording().borrow().clone(),
            problems: self.problems().into_iter().chain(recorded.problems).collect(),
            ..recorded
        })
    }
}
