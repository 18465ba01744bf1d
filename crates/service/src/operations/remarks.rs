//! The remarks' state, their diagnostics and their tests.

use nisse_talk::remarks::{Diagnostics, Remark, RemarksReport, Trial};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Error, Operation, Registry, Request, Route, Service};

pub(super) fn register(registry: &mut impl Registry) {
    registry.add::<GetRemarks>();
    registry.add::<Diagnose>();
    registry.add::<TestRemark>();
}

/// How the remarks stand.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetRemarks {}

impl Request for GetRemarks {
    type Answer = RemarksReport;
    const ROUTE: Route = Route::get("/api/remarks", "How the remarks stand");
}

impl Operation for GetRemarks {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        Ok(service.jobs.remarks.report(&service.store()?, &service.settings(), service.daemon.is_some())?)
    }
}

/// Takes a fresh sample of the vitals.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Diagnose {}

impl Request for Diagnose {
    type Answer = Diagnostics;
    const ROUTE: Route = Route::post("/api/remarks/diagnostics", "Take a fresh sample, with the busiest processes");
}

impl Operation for Diagnose {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        Ok(service.jobs.remarks.diagnostics(&service.store()?, &service.settings())?)
    }
}

/// Makes a remark now.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TestRemark {
    /// Which.
    pub kind: Trial,
    /// Only give the words, and queue nothing.
    #[serde(default)]
    pub dry_run: bool,
}

impl Request for TestRemark {
    type Answer = Remark;
    const ROUTE: Route = Route::post("/api/remarks/test", "Make a remark now, whatever the rules say");
}

impl Operation for TestRemark {
    fn run(self, service: &Service) -> Result<Self::Answer, Error> {
        Ok(service.jobs.remarks.test(&service.store()?, &service.settings(), self.kind, self.dry_run)?)
    }
}
