//! Jobs behind the gate run one at a time, and take turns, so that a slow or failing one starves no other.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::jobs::{Due, Job};

/// After this long, a job that keeps another waiting stops at the end of the thing in hand.
pub const TURN: Duration = Duration::from_secs(60);

/// The order in which the jobs last began.
#[derive(Default)]
pub struct Turns(BTreeMap<&'static str, u64>);

impl Turns {
    /// Of the jobs that wait for the gate, the one whose last turn is longest ago.
    pub fn next(&self, plan: &[(Job, Due)]) -> Option<Job> {
        plan.iter().filter(|(_, due)| due.waits_for_gate()).map(|(job, _)| *job).min_by_key(|job| self.0.get(job.name))
    }

    pub fn begin(&mut self, job: Job) {
        self.0.insert(job.name, self.0.values().max().map_or(0, |last| last + 1));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn jobs_that_always_have_work_go_round() {
        let plan = [
            (Job::MOMENT, Due::No),
            (Job::PROSE, Due::WhenAway),
            (Job::INDEX, Due::WhenAway),
            (Job::TRANSCRIBE, Due::WhenAway),
        ];
        let mut turns = Turns::default();
        let order = [(); 5].map(|()| turns.next(&plan).inspect(|job| turns.begin(*job)).unwrap());
        assert_eq!(order, [Job::PROSE, Job::INDEX, Job::TRANSCRIBE, Job::PROSE, Job::INDEX]);
    }
}
