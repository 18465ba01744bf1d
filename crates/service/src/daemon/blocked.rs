//! Tells the owner, once, when files have waited for days because the gate never opens.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use nisse_filing::count;
use nisse_store::Note;
use nisse_work::Obstacle;

use super::shared::Shared;
use crate::notices::{local_time, note};

/// The present wait. It outlives restarts, as three days are sure to hold one.
#[derive(Clone, Default)]
pub struct Blocked {
    since: Option<Timestamp>,
    notified: Option<Timestamp>,
    /// What stood in the way while the owner was away. That they are here now is seldom the real cause.
    cause: Option<Obstacle>,
}

impl Blocked {
    pub async fn recall(shared: &Arc<Shared>) -> Self {
        let notes =
            shared.with_store(|store| Ok((store.note(Note::BlockedSince)?, store.note(Note::BlockedNotified)?)));
        let (since, notified) = notes.await.ok().flatten().unwrap_or_default();
        Self { since, notified, cause: None }
    }

    /// `obstacle` is what keeps waiting files from being filed just now.
    pub fn update(&mut self, shared: &Arc<Shared>, obstacle: Option<&Obstacle>, patience: Duration) {
        let before = (self.since, self.notified);
        if let Some((since, cause)) = self.step(obstacle, patience, Timestamp::now()) {
            let files = count(shared.filing.progress().waiting, "download");
            let body = format!(
                "{files} waiting since {}: {cause}. `nisse status` says more, and `nisse tidy` files a folder now.",
                local_time(since)
            );
            note(&body);
            // Without a desktop, the log line above is all that there can be.
            tokio::spawn(async move { nisse_sense::notify("nisse has not been able to tidy", &body).await });
        }
        let (since, notified) = (self.since, self.notified);
        if (since, notified) != before {
            shared.with_store(move |store| {
                store.set_note(Note::BlockedSince, since).and(store.set_note(Note::BlockedNotified, notified))
            });
        }
    }

    /// Since when and why, if this is the moment to say so.
    fn step(
        &mut self,
        obstacle: Option<&Obstacle>,
        patience: Duration,
        now: Timestamp,
    ) -> Option<(Timestamp, Obstacle)> {
        match obstacle {
            None => *self = Self::default(),
            Some(Obstacle::Measuring) => {}
            Some(Obstacle::Input) if self.cause.is_some() => {}
            Some(obstacle) => self.cause = Some(obstacle.clone()),
        }
        let cause = self.cause.clone()?;
        let since = *self.since.get_or_insert(now);
        let due = self.notified.is_none() && !patience.is_zero() && now >= since + patience;
        due.then(|| {
            self.notified = Some(now);
            (since, cause)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_notice_after_three_days_names_what_blocked_the_nights() {
        let hours = |hours: u64| Duration::from_secs(hours * 3600);
        let mut blocked = Blocked::default();
        let notices: Vec<_> = (0..300)
            .filter_map(|hour| {
                let obstacle = if hour % 24 < 16 { Obstacle::Input } else { Obstacle::Battery };
                let found =
                    blocked.step((hour != 199).then_some(&obstacle), hours(72), Timestamp::UNIX_EPOCH + hours(hour));
                found.map(|(_, cause)| (hour, cause))
            })
            .collect();
        assert_eq!(notices, [(72, Obstacle::Battery), (272, Obstacle::Battery)]);
    }
}
