//! Settings, features and health.

use std::path::{Path, PathBuf};

use nisse_filing::{Known, known_categories};
use nisse_settings::{FolderPattern, Settings};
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
    /// As JSON, or as the text that `nisse config set` takes. Null brings its default back.
    pub value: Value,
    /// Refuse a folder that is not there.
    #[serde(default)]
    pub must_exist: bool,
}

impl Setting {
    fn typed(&self) -> String {
        // JSON's numbers, truth values and lists of texts are TOML's too.
        self.value.as_str().map_or_else(|| self.value.to_string(), str::to_owned)
    }

    /// A folder that it names and that is not there. Of a folder to file into, nisse makes the last part itself.
    fn missing_folder(&self, before: &Settings) -> Option<PathBuf> {
        let texts: Vec<&str> = match &self.value {
            Value::Array(items) => items.iter().filter_map(Value::as_str).collect(),
            one => one.as_str().into_iter().collect(),
        };
        let (known, is_made) = match self.key.as_str() {
            "filing.inboxes" => (&before.filing.inboxes[..], false),
            "folders.paths" => (&before.folders.paths[..], false),
            key if key == "filing.into" || key.starts_with("categories.") && key.ends_with(".folder") => {
                (&[][..], true)
            }
            _ => return None,
        };
        let new = texts.into_iter().filter(|text| known.iter().all(|folder| folder.as_str() != *text));
        let folders = new.filter_map(|text| text.parse::<FolderPattern>().ok()?.base());
        folders
            .filter_map(|folder| if is_made { folder.parent().map(Path::to_owned) } else { Some(folder) })
            .find(|it| !it.is_dir())
    }
}

impl Request for Setting {
    type Answer = Value;
    const ROUTE: Route = Route::post("/api/settings", "Change one setting, and give them all");
}

impl Operation for Setting {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        if let Some(folder) = self.must_exist.then(|| self.missing_folder(&service.settings())).flatten() {
            return Err(Error::BadRequest(format!("there is no folder {}", folder.display())));
        }
        let (file, typed) = (service.paths().config_file(), self.typed());
        let changed = if self.value.is_null() {
            nisse_settings::unset(&file, &self.key)
        } else {
            nisse_settings::set(&file, &self.key, &typed)
        };
        if let Err(why) = changed {
            let stops_recording = (typed == "false" || self.value.is_null())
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
