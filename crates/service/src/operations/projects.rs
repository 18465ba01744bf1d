//! Projects, and the time that the owner gives to them by hand.

use nisse_journal::{Suggestion, find_project};
use nisse_settings::When;
use nisse_store::{Assignment, Project, ProjectRules, Source, Store};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Error, Operation, Registry, Request, Route, Service};

pub(super) fn register(registry: &mut impl Registry) {
    registry.add::<ListProjects>();
    registry.add::<AddProject>();
    registry.add::<RemoveProject>();
    registry.add::<SuggestProjects>();
    registry.add::<Assign>();
    registry.add::<Unassign>();
}

fn named(store: &Store, name: &str) -> Result<Project, Error> {
    let unknown = || Error::NotFound(format!("there is no project {name:?}; `nisse project list` lists them"));
    find_project(store, name)?.ok_or_else(unknown)
}

/// Lists the projects.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListProjects {}

impl Request for ListProjects {
    type Answer = Vec<Project>;
    const ROUTE: Route = Route::get("/api/projects", "The projects");
}

impl Operation for ListProjects {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        Ok(service.store()?.projects()?)
    }
}

/// Adds a project, or more rules to one.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AddProject {
    /// 80 characters at most.
    pub name: String,
    /// With none, a new project takes what has its name in the title or the folder.
    #[serde(default)]
    pub rules: ProjectRules,
}

impl Request for AddProject {
    type Answer = Project;
    const ROUTE: Route = Route::post("/api/projects", "Add a project, or more rules to one");
}

impl Operation for AddProject {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        Ok(nisse_journal::add_project(&service.store()?, &self.name, self.rules)?)
    }
}

/// Removes a project's rules. The stretches that were given to it by hand keep its name.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RemoveProject {
    /// In any case.
    pub name: String,
}

impl Request for RemoveProject {
    type Answer = Project;
    const ROUTE: Route = Route::post("/api/projects/remove", "Remove a project");
}

impl Operation for RemoveProject {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let store = service.store()?;
        let project = named(&store, &self.name)?;
        store.erase(Source::Projects.record(project.id))?;
        Ok(project)
    }
}

/// Asks what recurs in the time that belongs to no project.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SuggestProjects {}

impl Request for SuggestProjects {
    type Answer = Vec<Suggestion>;
    const ROUTE: Route = Route::get("/api/projects/suggestions", "The repositories, sites and ticket keys that recur");
}

impl Operation for SuggestProjects {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        Ok(nisse_journal::suggestions(&service.store()?, When::TODAY.day())?)
    }
}

/// Gives a stretch to a project, whatever the rules say.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Assign {
    /// Its name, or null for no project.
    pub project: Option<String>,
    /// Such as 14:00, yesterday 14:00 or 2026-03-14T09:00:00+01:00.
    #[schemars(with = "String")]
    pub from: When,
    /// Written the same way. A time alone is on the day on which the stretch begins.
    #[schemars(with = "String")]
    pub to: When,
    /// Count all of it, also the time away from the machine.
    #[serde(default)]
    pub added: bool,
    /// What was done in that time.
    #[serde(default)]
    pub note: String,
}

impl Request for Assign {
    type Answer = Vec<Assignment>;
    const ROUTE: Route = Route::post("/api/assignments", "Give a stretch to a project, or add time to one");
}

impl Operation for Assign {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let store = service.store()?;
        let project = self.project.as_deref().map(|name| named(&store, name)).transpose()?;
        let time = self.from.start()..self.to.on_day_of(self.from).end();
        Ok(nisse_journal::assign(&store, time, project.as_ref(), self.added, &self.note)?)
    }
}

/// Takes an assignment back.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Unassign {
    /// Its number.
    pub id: i64,
}

impl Request for Unassign {
    type Answer = i64;
    const ROUTE: Route = Route::post("/api/assignments/remove", "Take an assignment back");
}

impl Operation for Unassign {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let unknown =
            || Error::NotFound(format!("there is no stretch {}; `nisse journal timeline` lists a day's", self.id));
        service.store()?.remove_assignment(self.id)?.then_some(self.id).ok_or_else(unknown)
    }
}
