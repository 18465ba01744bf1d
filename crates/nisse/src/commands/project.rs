//! `nisse project` and `nisse import`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use nisse_filing::count;
use nisse_journal::{assignment_line, brief, rules_as_options};
use nisse_service::operations::{AddProject, Assign, ListProjects, RemoveProject, SuggestProjects, Unassign};
use nisse_service::{Home, Service};
use nisse_settings::When;
use nisse_store::ProjectRules;

use crate::commands::Format;
use crate::terminal::{note, say, say_json};

#[derive(Subcommand)]
pub enum Project {
    /// Add a project, or more rules to one. Whatever fits any rule belongs to it, in the past too
    #[command(
        after_help = "Example:\n  nisse project add Alder --folder ~/code/alder --site alder.example --title ALD-"
    )]
    Add {
        name: String,
        /// A part of a window's title; each of these options may be repeated
        #[arg(long, value_name = "TEXT")]
        title: Vec<String>,
        /// A part of an app's name
        #[arg(long, value_name = "TEXT")]
        app: Vec<String>,
        /// A site with its subdomains, such as alder.example or github.com/alder
        #[arg(long, value_name = "TEXT")]
        site: Vec<String>,
        /// A folder that a terminal or an editor works in
        #[arg(long, value_name = "DIR")]
        folder: Vec<PathBuf>,
        /// A regular expression, tried on the app, the title and the address
        #[arg(long, value_name = "REGEX")]
        pattern: Vec<String>,
    },
    /// List the projects
    List(Format),
    /// Remove a project. Its time stays in the journal
    Remove { name: String },
    /// Show the repositories, sites and ticket keys that recur and belong to no project
    Suggest(Format),
    /// Give the time at the machine within a stretch to a project, or with no name to none
    Assign {
        name: Option<String>,
        #[command(flatten)]
        stretch: Stretch,
    },
    /// Add time that was spent away from the desk
    #[command(
        after_help = "Example:\n  nisse project log Alder --from 'yesterday 14:00' --to 15:30 --note 'Site visit'"
    )]
    Log {
        name: String,
        #[command(flatten)]
        stretch: Stretch,
        /// What was done
        #[arg(long, default_value = "", hide_default_value = true)]
        note: String,
    },
    /// Take back an `assign` or a `log`, by its number in `nisse journal timeline`
    Unassign { number: i64 },
}

#[derive(Args)]
pub struct Stretch {
    /// Such as 14:00, 'yesterday 14:00' or 45m (ago)
    #[arg(long, value_name = "WHEN")]
    from: When,
    /// The same; a time alone is on that day
    #[arg(long, value_name = "WHEN", default_value = "0s")]
    to: When,
}

pub fn run(home: &Home, action: Project) -> anyhow::Result<()> {
    let service = Service::new(home);
    let assign = |project, Stretch { from, to }, added, note| {
        service.run(Assign { project, from, to, added, note }).map(|all| all.iter().map(assignment_line).for_each(say))
    };
    match action {
        Project::Add { name, title, app, site, folder, pattern } => {
            let whole = |dir: PathBuf| dir.canonicalize().unwrap_or(dir).display().to_string();
            let folders = folder.into_iter().map(whole).collect();
            let rules = ProjectRules { titles: title, apps: app, sites: site, folders, patterns: pattern };
            let project = service.run(AddProject { name, rules })?;
            say(rules_as_options(&project.name, &project.rules));
        }
        Project::List(format) => {
            let projects = service.run(ListProjects {})?;
            for project in &projects {
                if format.json { say_json(project) } else { say(rules_as_options(&project.name, &project.rules)) }
            }
            if projects.is_empty() {
                note("There are no projects; `nisse project suggest` proposes some.");
            }
        }
        Project::Remove { name } => say(format_args!("Removed {}.", service.run(RemoveProject { name })?.name)),
        Project::Suggest(format) => {
            let suggestions = service.run(SuggestProjects {})?;
            for it in &suggestions {
                let command =
                    format!("nisse project add {}  # {}", rules_as_options(&it.name, &it.rules), brief(it.seconds));
                if format.json { say_json(it) } else { say(command) }
            }
            if suggestions.is_empty() {
                note("Nothing recurs in the last 30 days that is not a project already.");
            }
        }
        Project::Assign { name, stretch } => assign(name, stretch, false, String::new())?,
        Project::Log { name, stretch, note } => assign(Some(name), stretch, true, note)?,
        Project::Unassign { number } => say(format_args!("Took back {}.", service.run(Unassign { id: number })?)),
    }
    Ok(())
}

#[derive(Subcommand)]
pub enum Import {
    /// Take ActivityWatch's exported buckets into the journal, or its exported categories as projects
    Activitywatch {
        /// Its JSON
        file: PathBuf,
        #[command(flatten)]
        format: Format,
    },
}

pub fn import(home: &Home, Import::Activitywatch { file, format }: Import) -> anyhow::Result<()> {
    let taken = Service::new(home).import_activitywatch(&file)?;
    let (time, days, projects) =
        (brief(taken.seconds), count(taken.days, "day"), count(taken.projects.len(), "project"));
    if format.json {
        say_json(&taken)
    } else {
        say(format_args!("Took {time} that the journal lacked, on {days}, and {projects}."))
    }
    taken.left_out.iter().for_each(|what| note(format_args!("Left out {what}.")));
    Ok(())
}
