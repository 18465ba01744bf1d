//! `nisse mission`.

use nisse_service::Service;
use nisse_service::operations::{FinishMission, ListMissions, NewMission};

use crate::cli::Mission;
use crate::terminal::{note, say, say_json};
use nisse_service::Home;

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
