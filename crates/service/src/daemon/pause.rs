//! Keeps a pause's length when the clock is set. Time spent suspended counts towards it.

use std::convert::Infallible;
use std::future::pending;
use std::sync::Arc;

use jiff::SignedDuration;
use nisse_journal::Clocks;
use nisse_sense::ClockChanges;

use super::shared::Shared;

pub async fn keep(shared: &Arc<Shared>) -> Infallible {
    let changes = ClockChanges::new().inspect_err(|error| tracing::warn!(%error, "cannot follow the clock"));
    let Ok(mut changes) = changes else { return pending().await };
    let mut before = Clocks::now();
    loop {
        changes.next().await;
        let now = Clocks::now();
        let by = set_by(before, now);
        before = now;
        // At once, or a clock that was put forward would end it until the database has answered.
        if by.is_positive() {
            shared.paused_until.send_modify(|until| *until = until.map(|end| end.checked_add(by).unwrap_or(end)));
        }
        if let Ok(Some(until)) = shared.with_store(move |store| store.shift_pause(by)).await {
            shared.paused_until.send_replace(until);
        }
    }
}

/// How far the clock was set between two readings.
fn set_by(before: Clocks, now: Clocks) -> SignedDuration {
    let passed = SignedDuration::try_from(now.up.saturating_sub(before.up)).unwrap_or_default();
    now.wall.duration_since(before.wall) - passed
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use jiff::Timestamp;
    use nisse_store::Store;

    use super::*;

    const DAYS: SignedDuration = SignedDuration::from_hours(48);

    #[test]
    fn a_suspend_is_not_a_setting_of_the_clock() {
        let before = Clocks::now();
        let slept = Clocks { wall: before.wall + DAYS, up: before.up + DAYS.unsigned_abs(), ..before };
        assert_eq!(set_by(before, slept), SignedDuration::ZERO);
        assert_eq!(set_by(before, Clocks { wall: before.wall - DAYS, ..before }), -DAYS);
    }

    #[test]
    fn a_pause_keeps_its_length_if_the_clock_went_back_with_no_daemon() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&folder.path().join("nisse.db")).unwrap();
        store.set_pause(Some(Timestamp::now() + Duration::from_secs(600))).unwrap();
        let then = Timestamp::now() - DAYS;
        let left = store.mend_pause(then).unwrap().unwrap().duration_since(then);
        assert!((500..=600).contains(&left.as_secs()), "{left}");

        store.set_pause(Some(Timestamp::MAX)).unwrap();
        assert_eq!(store.mend_pause(then).unwrap().unwrap().as_second(), Timestamp::MAX.as_second());
    }
}
