//! The remarks' state, their diagnostics and their tests.

use nisse_talk::remarks::Trial;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::api::{Api, Nothing};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Test {
    kind: Trial,
    /// Only give the words, and queue nothing.
    #[serde(default)]
    dry_run: bool,
}

pub(super) fn add(api: Api) -> Api {
    api.get("/api/remarks", "How the remarks stand", |site, Nothing {}| site.daemon.remarks())
        .post("/api/remarks/diagnostics", "Take a fresh sample, with the busiest processes", |site, Nothing {}| {
            site.daemon.diagnostics()
        })
        .post("/api/remarks/test", "Make a remark now, whatever the rules say", |site, Test { kind, dry_run }| {
            site.daemon.test_remark(kind, dry_run)
        })
}
