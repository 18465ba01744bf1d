//! Keeps the two sides in step with the clock, and so with each other. Times are counted in samples.

use std::time::Duration;

use super::RATE;

const SECOND: u64 = RATE as u64;
/// How late sound may come. After that, silence has taken its place.
const PATIENCE: u64 = SECOND;
/// How far a side may drift from the clock before it is padded or trimmed.
const SLACK: u64 = SECOND / 16;
/// Drift is judged by the promptest delivery in this long, since a busy machine only ever makes them later.
const WINDOW: u64 = 5 * SECOND;
/// A side that runs further ahead than this is trimmed at once.
const MAX_LEAD: u64 = 2 * SECOND;
/// Of a longer time without a tick, as when the process was stopped, only this much counts.
const LONGEST_TICK: Duration = Duration::from_secs(15);

#[derive(Default)]
pub(super) struct Aligner {
    clock: Duration,
    /// The time of the first sample in each lane.
    taken: u64,
    lanes: [Lane; 2],
}

#[derive(Default)]
struct Lane {
    samples: Vec<i16>,
    /// `None` until the side has found its place.
    drift: Option<Drift>,
    /// How many of the coming samples to drop.
    surplus: usize,
}

#[derive(Clone, Copy)]
struct Drift {
    since: u64,
    least_late: i64,
}

impl Aligner {
    pub fn tick(&mut self, elapsed: Duration) {
        self.clock += elapsed.min(LONGEST_TICK);
    }

    pub fn now(&self) -> u64 {
        self.clock.as_micros() as u64 * SECOND / 1_000_000
    }

    /// The time up to which no more sound is waited for.
    pub fn settled(&self) -> u64 {
        self.now().saturating_sub(PATIENCE)
    }

    /// The time up to which a side has been heard.
    pub fn reach(&self, side: usize) -> u64 {
        self.taken + self.lanes[side].samples.len() as u64
    }

    /// What this side gives next does not follow on from what it gave before.
    pub fn restart(&mut self, side: usize) {
        (self.lanes[side].drift, self.lanes[side].surplus) = (None, 0);
    }

    /// Takes in samples that have just come.
    pub fn hear(&mut self, side: usize, samples: &[i16]) {
        let (now, reach) = (self.now(), self.reach(side));
        let lane = &mut self.lanes[side];
        let dropped = lane.surplus.min(samples.len());
        lane.surplus -= dropped;
        let samples = &samples[dropped..];
        if samples.is_empty() {
            return;
        }
        let late = now.cast_signed() - (reach + samples.len() as u64).cast_signed();
        let afresh = Some(Drift { since: now, least_late: i64::MAX });
        let correction;
        (correction, lane.drift) = match lane.drift.map(|it| Drift { least_late: it.least_late.min(late), ..it }) {
            None => (late.max(0), afresh),
            Some(drift) if now - drift.since < WINDOW => (0, Some(drift)),
            Some(drift) if drift.least_late.unsigned_abs() > SLACK => (drift.least_late, afresh),
            Some(_) => (0, afresh),
        };
        lane.samples.resize(lane.samples.len() + correction.max(0) as usize, 0);
        lane.samples.extend(samples);
        lane.samples.truncate((now + MAX_LEAD - self.taken) as usize);
        lane.surplus = (-correction).max(0) as usize;
    }

    /// Both sides up to a time, equally long. What has not come is silence.
    pub fn take(&mut self, until: u64) -> [Vec<i16>; 2] {
        let count = until.saturating_sub(self.taken) as usize;
        self.taken += count as u64;
        self.lanes.each_mut().map(|lane| {
            if lane.samples.len() < count {
                lane.samples.resize(count, 0);
                (lane.drift, lane.surplus) = (None, 0);
            }
            lane.samples.drain(..count).collect()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STEP: Duration = Duration::from_millis(250);

    /// Each quarter of a second, `gives` says how many samples come from the first side. They count up from 1.
    fn woven(steps: usize, mut gives: impl FnMut(usize) -> usize) -> (Aligner, Vec<i16>) {
        let (mut aligner, mut out, mut counter) = (Aligner::default(), Vec::new(), (1..=i16::MAX).cycle());
        for step in 0..steps {
            aligner.tick(STEP);
            aligner.hear(0, &counter.by_ref().take(gives(step)).collect::<Vec<_>>());
            let [heard, missing] = aligner.take(aligner.settled());
            assert!(missing.len() == heard.len() && missing.iter().all(|sample| *sample == 0));
            out.extend(heard);
        }
        assert_eq!(out.len() as u64, aligner.settled());
        (aligner, out)
    }

    #[test]
    fn sound_that_comes_in_bursts_is_left_whole() {
        let (_, out) = woven(400, |step| if step == 0 { 4000 } else { [12_000, 0, 0][step % 3] });
        assert!(out.iter().zip((1..=i16::MAX).cycle()).all(|(got, sent)| *got == sent));
    }

    #[test]
    fn a_fast_or_a_slow_device_stays_with_the_clock() {
        for each in [3996, 4004] {
            let (aligner, out) = woven(2400, |_| each);
            assert!(aligner.reach(0).abs_diff(aligner.now()) < 2 * SLACK, "{each}");
            assert!(out.iter().filter(|sample| **sample == 0).count() < out.len() / 500, "{each}");
        }
    }

    #[test]
    fn a_gap_is_silence_in_its_own_place() {
        let (_, out) = woven(40, |step| if (8..20).contains(&step) { 0 } else { 4000 });
        assert!(out.iter().enumerate().all(|(time, sample)| (*sample == 0) == (2 * RATE..5 * RATE).contains(&time)));
    }

    #[test]
    fn neither_a_flood_nor_hours_away_take_much_room() {
        let (mut aligner, _) = woven(40, |_| 100_000);
        assert!(aligner.reach(0) <= aligner.now() + MAX_LEAD);
        aligner.tick(Duration::from_secs(8 * 3600));
        aligner.hear(1, &[1; 4000]);
        assert!(aligner.take(aligner.now())[1].len() <= 16 * RATE);
    }
}
