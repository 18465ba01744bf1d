//! `nisse mission`.

use anyhow::Context;
use jiff::Timestamp;

use crate::cli::Mission;
use crate::home::Home;
use crate::terminal::{note, say, say_json};

pub fn run(home: &Home, action: Mission) -> anyhow::Result<()> {
    let store = home.store()?;
    match action {
        Mission::Add { text, priority } => {
            let mission = nisse_journal::add_mission(&store, &text.join(" "), priority)?;
            say(format_args!("Mission {}, at priority {priority}: {}", mission.id, mission.text));
        }
        Mission::Done { number } => {
            let done = store.finish_mission(number, Timestamp::now())?;
            let done =
                done.with_context(|| format!("there is no open mission {number}; `nisse mission list` lists them"))?;
            say(format_args!("Done: {}", done.text));
        }
        Mission::List { all, format } => {
            let missions = store.missions(all)?;
            for mission in &missions {
                let state =
                    mission.done_at.map_or_else(|| format!("priority {}", mission.priority), |_| "done".to_owned());
                if format.json {
                    say_json(mission)
                } else {
                    say(format_args!("{:>3}  {state:<10}  {}", mission.id, mission.text))
                }
            }
            if missions.is_empty() {
                note("There are no missions; `nisse mission add TEXT` adds one.");
            }
        }
    }
    Ok(())
}
