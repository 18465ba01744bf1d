//! `nisse mission`.

use nisse_service::Service;
use nisse_service::operations::{FinishMission, ListMissions, NewMission, ReopenMission};

use crate::commands::Format;
use crate::terminal::{note, say, say_json};
use clap::Subcommand;
use nisse_service::Home;

#[derive(Subcommand)]
pub enum Mission {
    /// Add something that you mean to get done
    Add {
        #[arg(required = true)]
        text: Vec<String>,
        /// From 1, which comes first, to 9
        #[arg(long, short, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..=9))]
        priority: u8,
    },
    /// List the open missions
    List {
        /// Those that are done, too
        #[arg(long)]
        all: bool,
        #[command(flatten)]
        format: Format,
    },
    /// Mark a mission as done
    Done {
        /// Its number in `nisse mission list`
        number: i64,
    },
    /// Open a finished mission again, by its number in `nisse mission list --all`
    Reopen { number: i64 },
}

pub fn run(home: &Home, action: Mission) -> anyhow::Result<()> {
    let service = Service::new(home);
    match action {
        Mission::Add { text, priority } => {
            let mission = service.run(NewMission { text: text.join(" "), priority: Some(priority) })?;
            say(format_args!("Mission {}, at priority {priority}: {}", mission.id, mission.text));
        }
        Mission::Done { number } => {
            let done = service.run(FinishMission { id: number })?;
            say(format_args!("Done: {}", done.text));
        }
        Mission::Reopen { number } => say(format_args!("Open: {}", service.run(ReopenMission { id: number })?.text)),
        Mission::List { all, format } => {
            let missions = service.run(ListMissions { all })?;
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
