//! What the journal keeps between jobs, in memory alone: the last screen's fingerprint, the day's known lines, and the small pictures
//! that wait for a vision model.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use jiff::Timestamp;
use nisse_read::Fingerprint;

use crate::scene::Scene;
use crate::window_text::KnownLines;

/// Twelve hours of moments. Past either bound the oldest picture goes, and its entry keeps its plain description.
const MOST_PICTURES: usize = 144;
const MOST_BYTES: usize = 12 << 20;
const MOST_VEILS: usize = 100;

/// The journal's short-term memory.
#[derive(Default)]
pub struct Memory(Mutex<Kept>);

#[derive(Default)]
pub(crate) struct Kept {
    pub last_screen: Option<Fingerprint>,
    /// The hash of the last moment's text, where its program told that.
    pub last_text: Option<u64>,
    pub lines: KnownLines,
    /// When the screenshots folder had last changed, at a look that left nothing to do.
    pub folder_changed: Option<SystemTime>,
    /// How far that folder has been dealt with, while the clock is behind what the database says.
    pub seen_while_behind: Option<Timestamp>,
    /// The last times during which an excluded window may have been visible.
    pub veiled: VecDeque<Range<Timestamp>>,
    /// Each is a moment's number and its JPEG, oldest first.
    pub pictures: VecDeque<(i64, Vec<u8>)>,
}

impl Memory {
    pub(crate) fn kept(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn queue(&self, moment: i64, jpeg: Vec<u8>) {
        let pictures = &mut self.kept().pictures;
        pictures.push_back((moment, jpeg));
        while pictures.len() > MOST_PICTURES || pictures.iter().map(|(_, jpeg)| jpeg.len()).sum::<usize>() > MOST_BYTES
        {
            pictures.pop_front();
        }
    }

    /// Notes what is on the screen from now on, so that a screenshot saved of an excluded window can be left out.
    pub fn witness(&self, scene: &Scene, now: Timestamp) {
        let veiled = &mut self.kept().veiled;
        match veiled.back_mut().filter(|time| time.end == Timestamp::MAX) {
            Some(time) if !scene.withheld => time.end = now,
            None if scene.withheld => veiled.push_back(now..Timestamp::MAX),
            _ => {}
        }
        veiled.drain(..veiled.len().saturating_sub(MOST_VEILS));
    }

    /// How many pictures wait for the vision model.
    pub fn pictures(&self) -> usize {
        self.kept().pictures.len()
    }

    /// Drops the pictures.
    pub fn drop_pictures(&self) {
        self.kept().pictures = VecDeque::new();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_queue_holds_a_working_day_and_no_more() {
        for (bytes, kept) in [(60_000, 144), (120_000, 104)] {
            let memory = Memory::default();
            (1..=500).for_each(|moment| memory.queue(moment, vec![0; bytes]));
            assert_eq!((memory.pictures(), memory.kept().pictures.back().unwrap().0), (kept, 500));
        }
    }
}
