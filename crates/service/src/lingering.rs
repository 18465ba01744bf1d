//! Keeps something that has a worker from one request to the next, and ends it soon after the last.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::threads::lock;

/// How long after its last use it is dropped, so that the memory returns.
const LINGER: Duration = Duration::from_secs(60);

pub struct Lingering<T> {
    make: fn() -> T,
    kept: Arc<Mutex<Option<(T, Instant)>>>,
}

impl<T: Send + 'static> Lingering<T> {
    pub fn new(make: fn() -> T) -> Self {
        Self { make, kept: Arc::default() }
    }

    /// Callers take turns.
    pub fn with<A>(&self, work: impl FnOnce(&mut T) -> A) -> A {
        let mut kept = lock(&self.kept);
        let (thing, used) = kept.get_or_insert_with(|| {
            self.end_later();
            ((self.make)(), Instant::now())
        });
        let answer = work(thing);
        *used = Instant::now();
        answer
    }

    fn end_later(&self) {
        let kept = Arc::downgrade(&self.kept);
        let time_left = |kept: Arc<Mutex<Option<(T, Instant)>>>| {
            let mut kept = lock(&kept);
            kept.take_if(|(_, used)| used.elapsed() >= LINGER);
            kept.as_ref().map(|(_, used)| LINGER.saturating_sub(used.elapsed()))
        };
        std::thread::spawn(move || {
            while let Some(left) = kept.upgrade().and_then(time_left) {
                std::thread::sleep(left);
            }
            crate::daemon::return_memory();
        });
    }
}
