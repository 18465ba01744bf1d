//! Thresholds that suit this machine. Most laptops are above the defaults when they do nothing.

use std::time::Duration;

use nisse_settings::Remarks;

const READINGS: usize = 9;
const PAUSE: Duration = Duration::from_millis(200);
/// How far above the baseline clear and warm are offered, and the highest offer of warm.
const CLEAR_ABOVE: f64 = 10.0;
const WARM_ABOVE: f64 = 15.0;
const HOTTEST: f64 = 95.0;
/// A baseline nearer to clear than this would seldom let the rule rearm.
const MARGIN: f64 = 3.0;
/// From this load for each core up, the reading is not of a machine at rest.
const BUSY: f64 = 0.3;

/// The CPU's usual temperature.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Baseline {
    /// The median of some readings, in whole degrees.
    pub celsius: f64,
    /// The load for each core meanwhile.
    pub load_per_cpu: f64,
}

/// How the thresholds suit a machine.
#[derive(Debug)]
pub struct Advice {
    /// They can stay as they are.
    pub suits: bool,
    /// What to tell the owner: with others to set, if they do not suit.
    pub words: String,
}

impl Baseline {
    /// Measures it, in about two seconds; none, at once, with no sensor.
    pub fn measure() -> Option<Self> {
        let read = |_| nisse_sense::cpu_temperature().inspect(|_| std::thread::sleep(PAUSE)).map(f64::from);
        Self::of((0..READINGS).filter_map(read).collect(), nisse_sense::load_per_core())
    }

    /// The baseline of some readings, if there are any.
    pub fn of(mut readings: Vec<f64>, load_per_cpu: f64) -> Option<Self> {
        readings.sort_by(f64::total_cmp);
        readings.get(readings.len() / 2).map(|celsius| Self { celsius: celsius.round(), load_per_cpu })
    }

    /// How these thresholds suit it.
    pub fn advice(self, settings: &Remarks) -> Advice {
        let (now, warm, clear) = (self.celsius, settings.warm_celsius, settings.clear());
        if now + MARGIN <= clear {
            let words = format!("the CPU is at {now} °C, so warm at {warm} °C and clear at {clear} °C suit it");
            return Advice { suits: true, words };
        }
        let offer = (now + WARM_ABOVE).min(HOTTEST);
        let caveat = if self.load_per_cpu >= BUSY { " (it is busy; `nisse doctor` measures again)" } else { "" };
        let words = format!(
            "the CPU is at {now} °C{caveat}, so with warm at {warm} °C and clear at {clear} °C it would seldom count as \
             clear; to suit it, run `nisse config set remarks.warm_celsius {offer}` and \
             `nisse config set remarks.clear_celsius {}`",
            offer - (WARM_ABOVE - CLEAR_ABOVE)
        );
        Advice { suits: false, words }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_laptop_that_idles_warm_is_offered_thresholds_that_then_suit_it() {
        let laptop = Baseline::of(vec![47.0, 81.0, 46.2, 47.4, 48.0], 0.05).unwrap();
        let Advice { suits, words: offer } = laptop.advice(&Remarks::default());
        assert!(!suits);
        assert!(offer.contains("warm_celsius 62`") && offer.contains("clear_celsius 57`"), "{offer}");
        assert!(laptop.advice(&Remarks { warm_celsius: 62.0, clear_celsius: 57.0, ..Remarks::default() }).suits);
        assert!(Baseline { load_per_cpu: 1.0, ..laptop }.advice(&Remarks::default()).words.contains("busy"));
        assert!(Baseline::of(vec![31.0], 0.0).unwrap().advice(&Remarks::default()).suits);
        assert_eq!(Baseline::of(Vec::new(), 0.0), None);
    }
}
