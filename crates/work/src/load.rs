//! Turns running totals of CPU time into the cores in use just now. Pure.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// Long enough that the kernel's 10 ms accounting is a small error, and short enough to notice a load in half a second.
const WINDOW: Duration = Duration::from_millis(380);

/// Cores in use.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Load {
    /// By nisse and its children.
    pub ours: f64,
    /// By other programs, exempt ones apart.
    pub others: f64,
}

/// The samples of the last moments.
#[derive(Debug, Default)]
pub struct LoadWindow {
    samples: VecDeque<(Instant, Load)>,
}

impl LoadWindow {
    /// Adds running totals, and gives the load once the samples span the window.
    pub fn add(&mut self, now: Instant, all: Duration, ours: Duration, exempt: Duration) -> Option<Load> {
        let totals = Load { ours: ours.as_secs_f64(), others: all.as_secs_f64() - (ours + exempt).as_secs_f64() };
        self.samples.push_back((now, totals));
        while self.samples.get(1).is_some_and(|(at, _)| now.duration_since(*at) >= WINDOW) {
            self.samples.pop_front();
        }
        let (then, before) = self.samples.front()?;
        let span = now.duration_since(*then);
        let rate = |seconds: f64| (seconds / span.as_secs_f64()).max(0.0);
        (span >= WINDOW)
            .then(|| Load { ours: rate(totals.ours - before.ours), others: rate(totals.others - before.others) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn our_own_and_exempt_work_is_not_load_and_a_foreign_core_shows_in_three_samples() {
        let (mut window, start, ms) = (LoadWindow::default(), Instant::now(), Duration::from_millis);
        let others: Vec<Option<f64>> = (0..10u64)
            .map(|tick| {
                let (ours, exempt, foreign) = (ms(150 * tick), ms(100 * tick), ms(100 * tick.saturating_sub(5)));
                let load = window.add(start + ms(100 * tick), ours + exempt + foreign, ours, exempt)?;
                assert!((load.ours - 1.5).abs() < 1e-9);
                Some((load.others * 100.0).round() / 100.0)
            })
            .collect();
        assert_eq!(others[..4], [None; 4]);
        assert_eq!(others[4..], [0.0, 0.0, 0.25, 0.5, 0.75, 1.0].map(Some));
    }
}
