//! Whether background work may run now. Pure: it is handed the conditions and the time.

use std::fmt;
use std::time::{Duration, Instant};

/// Once other programs have closed the gate, they must fall to this share of the limit.
const CALM_SHARE: f64 = 0.8;

/// What is known of the owner and the machine.
#[derive(Clone, Debug, Default)]
pub struct Conditions {
    /// The owner asked for a pause.
    pub paused: bool,
    /// There has been no input for long enough.
    pub idle: bool,
    /// What keeps the desktop awake.
    pub inhibitor: Option<String>,
    /// The machine runs on its battery.
    pub on_battery: bool,
    /// The CPU's temperature, where there is a sensor.
    pub celsius: Option<f64>,
    /// The cores that other programs are using, once that has been measured.
    pub other_cores: Option<f64>,
    /// The cores that there are; in a container, its CPU quota.
    pub cores: Option<f64>,
}

/// Why work must wait.
#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle {
    /// The owner asked for a pause.
    Paused,
    /// The owner is here.
    Input,
    /// Something keeps the desktop awake.
    Inhibited(String),
    /// The machine runs on its battery.
    Battery,
    /// The CPU is at this temperature.
    Hot(f64),
    /// Other programs are using this many cores.
    Busy(f64),
    /// The load is not known yet.
    Measuring,
}

impl Obstacle {
    /// A fixed word for scripts.
    pub fn word(&self) -> &'static str {
        match self {
            Self::Paused => "paused",
            Self::Input => "input",
            Self::Inhibited(_) => "inhibited",
            Self::Battery => "battery",
            Self::Hot(_) => "heat",
            Self::Busy(_) => "cpu",
            Self::Measuring => "measuring",
        }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Paused => write!(out, "paused"),
            Self::Input => write!(out, "you are using the machine (recent input)"),
            Self::Inhibited(what) => write!(out, "idleness is inhibited by {what}"),
            Self::Battery => write!(out, "the machine is on battery"),
            Self::Hot(celsius) => write!(out, "the CPU is hot ({celsius:.0} °C)"),
            Self::Busy(cores) => write!(out, "other programs are busy ({cores:.1} CPU cores)"),
            Self::Measuring => write!(out, "checking that the machine is quiet"),
        }
    }
}

/// The gate's memory: which limits have been crossed, and what last stood in the way.
#[derive(Debug, Default)]
pub struct Gate {
    hot: bool,
    busy: bool,
    lingering: Option<(Obstacle, Instant)>,
}

impl Gate {
    /// What stands in the way of work, if anything. The gate closes at once, and opens only after a calm.
    pub fn judge(&mut self, seen: &Conditions, rules: &nisse_settings::Gate, now: Instant) -> Option<Obstacle> {
        let too_hot = rules.max_celsius - if self.hot { rules.cooling_celsius } else { 0.0 };
        // Under a quota of half a core, others could never reach half a core, so the limit shrinks with the quota.
        let quota = seen.cores.map_or(1.0, |cores| cores.min(1.0));
        let too_busy = rules.max_other_cores * quota * if self.busy { CALM_SHARE } else { 1.0 };
        let hot = seen.celsius.filter(|celsius| *celsius >= too_hot);
        let busy = seen.other_cores.filter(|cores| *cores >= too_busy);
        self.hot = hot.is_some();

        let machine = (seen.inhibitor.clone().filter(|_| rules.respect_inhibitors).map(Obstacle::Inhibited))
            .or((seen.on_battery && rules.require_mains).then_some(Obstacle::Battery))
            .or(hot.map(Obstacle::Hot))
            .or(busy.map(Obstacle::Busy));
        let calm = Duration::from_secs(rules.calm_seconds.into());
        self.lingering = match machine {
            Some(obstacle) => Some((obstacle, now)),
            None => self.lingering.take().filter(|(_, last_seen)| now.duration_since(*last_seen) < calm),
        };
        self.busy = busy.is_some() || self.busy && self.lingering.is_some();

        (seen.paused.then_some(Obstacle::Paused))
            .or((!seen.idle).then_some(Obstacle::Input))
            .or(self.lingering.as_ref().map(|(obstacle, _)| obstacle.clone()))
            .or(seen.other_cores.is_none().then_some(Obstacle::Measuring))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn quiet() -> Conditions {
        Conditions { idle: true, celsius: Some(50.0), other_cores: Some(0.1), ..Conditions::default() }
    }

    /// The gate's word for each of a series of conditions, one second apart.
    fn words(rules: &nisse_settings::Gate, series: impl IntoIterator<Item = Conditions>) -> Vec<&'static str> {
        let (mut gate, start) = (Gate::default(), Instant::now());
        let judge = |(seen, second)| gate.judge(&seen, rules, start + Duration::from_secs(second));
        series.into_iter().zip(0..).map(judge).map(|found| found.map_or("open", |found| found.word())).collect()
    }

    #[test]
    fn each_condition_closes_the_gate_and_its_setting_lifts_it() {
        let strict = nisse_settings::Gate::default();
        let lax = nisse_settings::Gate {
            respect_inhibitors: false,
            require_mains: false,
            max_celsius: 99.0,
            max_other_cores: 2.0,
            ..strict.clone()
        };
        let cases = [
            (quiet(), "open", "open"),
            (Conditions { celsius: None, ..quiet() }, "open", "open"),
            (Conditions { paused: true, idle: false, ..quiet() }, "paused", "paused"),
            (Conditions { idle: false, on_battery: true, ..quiet() }, "input", "input"),
            (Conditions { inhibitor: Some("mpv".into()), ..quiet() }, "inhibited", "open"),
            (Conditions { on_battery: true, ..quiet() }, "battery", "open"),
            (Conditions { celsius: Some(85.0), ..quiet() }, "heat", "open"),
            (Conditions { other_cores: Some(0.5), ..quiet() }, "cpu", "open"),
            (Conditions { other_cores: Some(0.3), cores: Some(0.5), ..quiet() }, "cpu", "open"),
            (Conditions { other_cores: None, ..quiet() }, "measuring", "measuring"),
        ];
        for (seen, when_strict, when_lax) in cases {
            assert_eq!([words(&strict, [seen.clone()])[0], words(&lax, [seen])[0]], [when_strict, when_lax]);
        }
    }

    #[test]
    fn a_wavering_load_does_not_flap() {
        let series = [0.45, 0.55, 0.45, 0.2, 0.45, 0.2, 0.2, 0.45]
            .map(|cores| Conditions { other_cores: Some(cores), ..quiet() });
        assert_eq!(words(&Default::default(), series), ["open", "cpu", "cpu", "cpu", "cpu", "cpu", "open", "open"]);
    }

    #[test]
    fn a_hot_cpu_must_cool_well_below_the_limit() {
        let series =
            [84.0, 86.0, 84.0, 81.0, 79.0, 79.0, 84.0].map(|celsius| Conditions { celsius: Some(celsius), ..quiet() });
        assert_eq!(words(&Default::default(), series), ["open", "heat", "heat", "heat", "heat", "open", "open"]);
    }
}
