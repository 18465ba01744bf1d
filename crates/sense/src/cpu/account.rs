//! Keeps one running total for a group of processes whose members come and go.

use std::collections::HashMap;
use std::time::Duration;

use super::process::{Id, Usage};

/// `/proc` rounds a parent's two figures for reaped children down, so this much of a child's time can arrive late.
const ROUNDING: Duration = Duration::from_millis(20);

pub(super) struct Reading {
    pub id: Id,
    pub usage: Usage,
    /// Started since the last sample, so all its time is new. An older process that joins brings no history.
    pub newborn: bool,
}

#[derive(Default)]
pub(super) struct Account {
    total: Duration,
    members: HashMap<Id, Usage>,
    /// Counted while its process lived, and not yet seen again in a parent.
    counted_ahead: Duration,
}

impl Account {
    /// Adds what the members have used since the last update, and returns the total.
    pub fn update(&mut self, readings: &[Reading], is_alive: impl Fn(Id) -> bool) -> Duration {
        let mut reaped = Duration::ZERO;
        for Reading { id, usage, newborn } in readings {
            let before = self.members.remove(id).unwrap_or(if *newborn { Usage::default() } else { *usage });
            self.total += usage.own.saturating_sub(before.own);
            reaped += usage.reaped.saturating_sub(before.reaped);
        }
        // A dead member's whole life reappears in the parent that reaped it, if that is a member at all.
        let dead = self.members.drain().filter(|(id, _)| !is_alive(*id));
        let counted = self.counted_ahead + dead.map(|(_, usage)| usage.own + usage.reaped).sum();
        self.total += reaped.saturating_sub(counted);
        self.counted_ahead = counted.saturating_sub(reaped).min(ROUNDING);
        self.members.extend(readings.iter().map(|reading| (reading.id, reading.usage)));
        self.total
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NEWBORN: bool = true;
    const OLD: bool = false;

    /// Members are (pid, own ms, reaped ms, newborn). Processes from pid 100 up live on when they are not listed.
    fn total(account: &mut Account, members: &[(u32, u64, u64, bool)]) -> u128 {
        let reading = |&(pid, own, reaped, newborn)| {
            let usage = Usage { own: Duration::from_millis(own), reaped: Duration::from_millis(reaped) };
            Reading { id: Id { pid, started: 0 }, usage, newborn }
        };
        account.update(&members.iter().map(reading).collect::<Vec<_>>(), |id| id.pid >= 100).as_millis()
    }

    #[test]
    fn a_reaped_child_is_counted_once_despite_rounding() {
        let account = &mut Account::default();
        assert_eq!(total(account, &[(1, 10, 0, NEWBORN), (2, 505, 0, NEWBORN)]), 515);
        assert_eq!(total(account, &[(1, 10, 500, OLD)]), 515);
        assert_eq!(total(account, &[(1, 10, 600, OLD)]), 610);
    }

    #[test]
    fn a_child_that_no_member_reaps_causes_no_dip() {
        let account = &mut Account::default();
        assert_eq!(total(account, &[(1, 0, 0, NEWBORN), (2, 9000, 0, NEWBORN)]), 9000);
        assert_eq!(total(account, &[(1, 100, 0, OLD)]), 9100);
    }

    #[test]
    fn a_server_counts_only_while_it_is_a_member() {
        let account = &mut Account::default();
        assert_eq!(total(account, &[(1, 0, 0, NEWBORN), (100, 7000, 0, OLD)]), 0);
        assert_eq!(total(account, &[(1, 0, 0, OLD), (100, 7100, 0, OLD)]), 100);
        assert_eq!(total(account, &[(1, 0, 50, OLD)]), 150);
        assert_eq!(total(account, &[(1, 0, 50, OLD), (100, 9000, 0, OLD)]), 150);
    }
}
