//! When nisse speaks up about the machine.

use serde::{Deserialize, Serialize};

use crate::model::Model;
use crate::schema::{Fault, Settings, require, within};

/// How far below warm the CPU is clear while `clear_celsius` is not below it.
const SPREAD: f64 = 2.0;
const WEEK: f64 = 7.0 * 86_400.0;

/// When nisse speaks up about the machine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Remarks {
    /// Whether it does.
    pub enabled: bool,
    /// The time between two samples.
    pub poll_seconds: u32,
    /// The CPU is warm from here up.
    pub warm_celsius: f64,
    /// It is clear from here down. The rules go by [`Self::clear`].
    pub clear_celsius: f64,
    /// The waits between the remarks of one warm spell. The last repeats.
    pub thermal_intervals_seconds: Vec<u32>,
    /// How long the CPU must be clear, without a break, for a spell to end.
    pub rearm_seconds: u32,
    /// How long after the start the temperature is let be.
    pub startup_grace_seconds: u32,
    /// How long without input counts as idle. With 0, input is ignored.
    pub idle_seconds: u32,
    /// The time between two patrols.
    pub patrol_interval_seconds: u32,
    /// The disk is low with less than this free.
    pub disk_free_warning_percent: f64,
    /// The time between two remarks on that.
    pub disk_interval_seconds: u32,
    /// The load average for each core is high from here up.
    pub high_load_per_cpu: f64,
    /// The time between two remarks on that.
    pub load_interval_seconds: u32,
    /// The time between any two remarks.
    pub event_cooldown_seconds: u32,
    /// Tell the owner, when they return, what was filed.
    pub digest_on_return: bool,
    /// Let a chat model on this machine write the words.
    pub model_prose: bool,
    /// Let it do so while the owner works.
    pub model_at_once: bool,
}

impl Default for Remarks {
    fn default() -> Self {
        Self {
            enabled: false,
            poll_seconds: 15,
            warm_celsius: 40.0,
            clear_celsius: 38.0,
            thermal_intervals_seconds: vec![600, 1800, 3600],
            rearm_seconds: 900,
            startup_grace_seconds: 60,
            idle_seconds: 900,
            patrol_interval_seconds: 2700,
            disk_free_warning_percent: 10.0,
            disk_interval_seconds: 21_600,
            high_load_per_cpu: 0.9,
            load_interval_seconds: 3600,
            event_cooldown_seconds: 600,
            digest_on_return: true,
            model_prose: true,
            model_at_once: false,
        }
    }
}

impl Remarks {
    /// The temperature that counts as clear, which is always below warm. The two are set one at a time, so a file
    /// that has them the wrong way round is not refused.
    pub fn clear(&self) -> f64 {
        if self.clear_celsius < self.warm_celsius { self.clear_celsius } else { self.warm_celsius - SPREAD }
    }

    /// What to tell the owner while the two are the wrong way round.
    pub fn warning(&self) -> Option<String> {
        (self.clear_celsius >= self.warm_celsius).then(|| {
            let (set, warm, used) = (self.clear_celsius, self.warm_celsius, self.clear());
            format!("remarks.clear_celsius ({set}) must be below remarks.warm_celsius ({warm}); until it is, {used} is used")
        })
    }

    pub(crate) fn check(&self) -> Result<(), Fault> {
        let waits = &self.thermal_intervals_seconds;
        let sound = (1..=20).contains(&waits.len()) && waits.iter().all(|wait| (1.0..=WEEK).contains(&(*wait).into()));
        require("remarks.thermal_intervals_seconds", sound, "must be 1 to 20 waits, each from a second to a week")?;
        let ranges = [
            ("poll_seconds", self.poll_seconds.into(), 1.0..=300.0),
            ("warm_celsius", self.warm_celsius, 10.0..=120.0),
            ("clear_celsius", self.clear_celsius, 0.0..=120.0),
            ("rearm_seconds", self.rearm_seconds.into(), 0.0..=WEEK),
            ("startup_grace_seconds", self.startup_grace_seconds.into(), 0.0..=WEEK),
            ("idle_seconds", self.idle_seconds.into(), 0.0..=WEEK),
            ("patrol_interval_seconds", self.patrol_interval_seconds.into(), 1.0..=WEEK),
            ("disk_free_warning_percent", self.disk_free_warning_percent, 0.0..=100.0),
            ("disk_interval_seconds", self.disk_interval_seconds.into(), 1.0..=WEEK),
            ("high_load_per_cpu", self.high_load_per_cpu, 0.01..=1000.0),
            ("load_interval_seconds", self.load_interval_seconds.into(), 1.0..=WEEK),
            ("event_cooldown_seconds", self.event_cooldown_seconds.into(), 0.0..=WEEK),
        ];
        ranges.into_iter().try_for_each(|(name, value, range)| within(&format!("remarks.{name}"), value, range))
    }
}

impl Settings {
    /// The model that writes remarks. It sees the names of processes, so it is never a remote one, whatever
    /// `model.allow_remote` says.
    pub fn remarks_model(&self) -> Option<Model> {
        let model = Model { allow_remote: false, ..self.model.clone() };
        (self.remarks.model_prose && !model.name.is_empty() && !model.is_remote()).then_some(model)
    }
}

#[cfg(test)]
mod tests {
    use crate::{Settings, set};

    #[test]
    fn the_thresholds_can_be_set_in_either_order_and_clear_stays_below_warm() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("config.toml");
        let after = |key: &str, typed| {
            set(&path, &format!("remarks.{key}"), typed).unwrap();
            Settings::load(&path).unwrap().remarks
        };
        let halfway = after("clear_celsius", "60");
        assert_eq!((halfway.clear(), halfway.warning().is_some()), (38.0, true));
        let done = after("warm_celsius", "65");
        assert_eq!((done.clear(), done.warning()), (60.0, None));
        assert_eq!(after("thermal_intervals_seconds", "60, 120").thermal_intervals_seconds, [60, 120]);
        for wrong in ["", "0", "soon"] {
            assert!(set(&path, "remarks.thermal_intervals_seconds", wrong).is_err(), "{wrong}");
        }
    }
}
