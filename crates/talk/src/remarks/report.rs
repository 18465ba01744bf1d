//! How the remarks stand, for people and for programs. The fields are public names.

use std::io::{self};
use std::path::Path;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use nisse_settings::Settings;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::facts::{BUSIEST, length};
use super::memory::{Memory, Said, Spell};
use super::sample::{Process, Sample};

/// How the remarks stand. The live state file holds the same.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RemarksReport {
    /// Whether they are on.
    pub enabled: bool,
    /// Why no samples are being taken, if none are.
    pub resting: Option<String>,
    /// The CPU is warm from here up.
    pub warm_celsius: f64,
    /// It is clear from here down.
    pub clear_celsius: f64,
    /// The model that may write the words.
    pub model: Option<String>,
    /// The last sample.
    pub sample: Option<Sample>,
    /// The present warm spell. With none, the rule is armed.
    pub spell: Option<Spell>,
    /// What is due, and what keeps it back.
    pub held: Option<String>,
    /// When the shared cooldown ends, if it has not.
    #[schemars(with = "Option<String>")]
    pub cooldown_until: Option<Timestamp>,
    /// The last remarks, oldest first.
    pub recent: Vec<Said>,
    /// The same in words.
    pub lines: Vec<String>,
}

/// A fresh sample, with all that a model would see.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Diagnostics {
    /// The vitals.
    pub sample: Sample,
    /// The ten busiest processes.
    pub processes: Vec<Process>,
    /// The same in words.
    pub lines: Vec<String>,
}

fn clock(time: Timestamp) -> String {
    TimeZone::system().to_datetime(time).strftime("%a %H:%M").to_string()
}

impl Diagnostics {
    /// Puts a sample and the processes, busiest first, into words.
    pub fn new(sample: Sample, mut processes: Vec<Process>) -> Self {
        processes.truncate(BUSIEST);
        let mut lines = sample.lines();
        lines.extend(sample.silence.as_ref().map(|why| format!("Keeping silent: {why}")));
        lines.push("Busiest processes:".to_owned());
        lines.extend(processes.iter().map(|process| format!("  {}", process.line())));
        Self { sample, processes, lines }
    }
}

impl RemarksReport {
    pub(super) fn new(
        settings: &Settings,
        memory: &Memory,
        resting: Option<&str>,
        (sample, held): (Option<Sample>, Option<String>),
    ) -> Self {
        let (rules, model) = (&settings.remarks, settings.remarks_model().map(|model| model.name));
        let after = |time: Timestamp, wait: u32| time.checked_add(jiff::SignedDuration::from_secs(wait.into())).ok();
        let cooldown_until = memory.spoke_at.and_then(|at| after(at, rules.event_cooldown_seconds));
        let cooldown_until = cooldown_until.filter(|until| *until > Timestamp::now());
        let mut lines = vec![match resting {
            Some(why) => format!("No samples are being taken: {why}."),
            None => format!("Remarks are on, with a sample every {}.", length(rules.poll_seconds.into())),
        }];
        lines.extend(sample.iter().flat_map(Sample::lines));
        let thermal = match memory.spell {
            None => "armed".to_owned(),
            Some(Spell { clear_seconds: Some(clear), .. }) => {
                format!("clear for {} of {}", length(clear.into()), length(rules.rearm_seconds.into()))
            }
            Some(spell) => match spell.spoke_at.and_then(|at| after(at, spell.wait(rules))) {
                Some(next) => format!("in a warm spell, to be told again from {}", clock(next)),
                None => "in a warm spell, not yet told".to_owned(),
            },
        };
        lines.push(format!("Warm at {} °C, clear at {} °C: {thermal}", rules.warm_celsius, rules.clear()));
        lines.extend(rules.warning());
        lines.push(match &model {
            Some(name) if rules.model_at_once => format!("Words: by {name}"),
            Some(name) => format!("Words: by {name} while you are away, and otherwise built in"),
            None if !rules.model_prose => "Words: built in, as remarks.model_prose is off".to_owned(),
            None => "Words: built in, as no chat model on this machine is set".to_owned(),
        });
        lines.extend(cooldown_until.map(|until| format!("Cooldown: until {}", clock(until))));
        lines.extend(held.as_ref().map(|held| format!("Held back: {held}")));
        lines.extend(memory.recent.last().map(|said| format!("Last remark, {}: {}", clock(said.at), said.text)));
        Self {
            enabled: rules.enabled,
            resting: resting.map(str::to_owned),
            warm_celsius: rules.warm_celsius,
            clear_celsius: rules.clear(),
            model,
            sample,
            spell: memory.spell,
            held,
            cooldown_until,
            recent: memory.recent.clone(),
            lines,
        }
    }

    /// Replaces the live state file in one step. It is only a view, and the next sample writes it again, so it is
    /// not synced to the disk.
    pub(super) fn publish(&self, path: &Path) -> io::Result<()> {
        nisse_settings::write_view(path, &serde_json::to_vec_pretty(self)?)
    }
}
