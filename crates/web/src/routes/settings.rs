//! Settings, and health.

use nisse_filing::known_categories;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::api::{Answer, Api, Nothing};
use crate::site::Site;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Setting {
    /// Such as gate.idle_seconds.
    key: String,
    /// As JSON, or as the text that `nisse config set` takes.
    value: Value,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Job {
    name: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Service {
    name: String,
    out_of_service: bool,
}

pub(super) fn add(api: Api) -> Api {
    api.get("/api/settings", "Every setting, by section", |site, Nothing {}| Ok(json!(*site.daemon.settings())))
        .post("/api/settings", "Change one setting, and give them all", set)
        .get("/api/features", "What can be turned on, and what each saves", |site, Nothing {}| {
            Ok(site.daemon.features())
        })
        .get("/api/categories", "The categories", |site, Nothing {}| {
            Ok(known_categories(&site.daemon.settings(), &site.store()?)?)
        })
        .post("/api/doctor", "Run the doctor's checks", |site, Nothing {}| site.daemon.examine())
        .get("/api/jobs", "How each periodic job is doing", |site, Nothing {}| site.daemon.jobs())
        .post("/api/jobs/run", "Run a job now, and wait for its end", |site, Job { name }| site.daemon.run_job(&name))
        .post(
            "/api/jobs/service",
            "Take a job out of service, or put it back",
            |site, Service { name, out_of_service }| site.daemon.set_out_of_service(&name, out_of_service),
        )
}

fn set(site: &Site, Setting { key, value }: Setting) -> Answer<Value> {
    // JSON's numbers, truth values and lists of texts are TOML's too.
    let typed = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    nisse_settings::set(&site.daemon.paths().config_file(), &key, &typed)?;
    Ok(json!(*site.daemon.settings()))
}
