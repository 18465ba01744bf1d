//! Settings, features and health.

use nisse_filing::{Known, known_categories};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Pause;
use crate::{Client, Feature, FeatureState, Finding, call};
use crate::{Error, Operation, Registry, Request, Route, Service};

pub(super) fn register(registry: &mut impl Registry) {
    registry.add::<GetSettings>();
    registry.add::<Setting>();
    registry.add::<ListFeatures>();
    registry.add::<ListCategories>();
    registry.add::<Examine>();
}

/// Gives the settings in force.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetSettings {}

impl Request for GetSettings {
    type Answer = Value;
    const ROUTE: Route = Route::get("/api/settings", "Every setting, by section");
}

impl Operation for GetSettings {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        Ok(json!(*service.settings()))
    }
}

/// Changes one setting.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Setting {
    /// Such as gate.idle_seconds.
    pub key: String,
    /// As JSON, or as the text that `nisse config set` takes.
    pub value: Value,
}

impl Request for Setting {
    type Answer = Value;
    const ROUTE: Route = Route::post("/api/settings", "Change one setting, and give them all");
}

impl Operation for Setting {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        // JSON's numbers, truth values and lists of texts are TOML's too.
        let typed = self.value.as_str().map_or_else(|| self.value.to_string(), str::to_owned);
        if let Err(why) = nisse_settings::set(&service.paths().config_file(), &self.key, &typed) {
            let stops_recording = typed == "false"
                && [Feature::Journal, Feature::Capture].iter().any(|feature| feature.setting() == self.key);
            if !stops_recording {
                return Err(why.into());
            }
            let pause = Pause { duration: None };
            if service.daemon.is_some() {
                service.run(pause)?
            } else {
                call(&service.home, pause)?
            };
            return Err(Error::NotNow(format!("it could not be turned off, so nisse is paused instead: {why}")));
        }
        // A command writes the file itself, so that off is off even if the daemon hangs. Being asked has the daemon read
        // it now. One that does not answer hears of the change from the kernel.
        if service.daemon.is_none()
            && let Ok(Some(daemon)) = Client::find(&service.home)
        {
            let _ = daemon.ask(&GetSettings {});
        }
        service.run(GetSettings {})
    }
}

/// Lists what can be turned on.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListFeatures {}

impl Request for ListFeatures {
    type Answer = Vec<FeatureState>;
    const ROUTE: Route = Route::get("/api/features", "What can be turned on, and what each saves");
}

impl Operation for ListFeatures {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        let settings = service.settings();
        Ok(Feature::all().map(|feature| feature.described(&settings, service.paths())).collect())
    }
}

/// Lists the categories.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListCategories {}

impl Request for ListCategories {
    type Answer = Vec<Known>;
    const ROUTE: Route = Route::get("/api/categories", "The categories");
}

impl Operation for ListCategories {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        Ok(known_categories(&service.settings(), &service.store()?)?)
    }
}

/// Runs the doctor's checks.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Examine {}

impl Request for Examine {
    type Answer = Vec<Finding>;
    const ROUTE: Route = Route::post("/api/doctor", "Run the doctor's checks");
}

impl Operation for Examine {
    fn run(self, _: &Service) -> Result<Self::Answer, Error> {
        crate::doctor::examine().map_err(|error| Error::Failed(format!("the doctor could not be run: {error:#}")))
    }
}
