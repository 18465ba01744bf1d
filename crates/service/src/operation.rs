//! What an operation is: a typed request, with its answer, its route and its work.

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Service};

/// How a request travels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// As a query string.
    Get,
    /// As a body of JSON.
    Post,
}

/// Where an operation is in the HTTP API.
#[derive(Clone, Copy, Debug)]
pub struct Route {
    /// How its request travels.
    pub method: Method,
    /// A public name.
    pub path: &'static str,
    /// What it does, for the API's description.
    pub summary: &'static str,
}

impl Route {
    pub(crate) const fn get(path: &'static str, summary: &'static str) -> Self {
        Self { method: Method::Get, path, summary }
    }

    pub(crate) const fn post(path: &'static str, summary: &'static str) -> Self {
        Self { method: Method::Post, path, summary }
    }
}

/// Something that can be asked of nisse. Its fields, and its answer's, are public names.
pub trait Request: DeserializeOwned + JsonSchema + Send + 'static {
    /// What comes back.
    type Answer: Serialize + JsonSchema + Send + 'static;
    /// Where it is asked.
    const ROUTE: Route;
}

/// A request that the service carries out. The few others are the web server's own.
pub trait Operation: Request {
    /// It needs the searcher, which serves one at a time.
    const SEARCHES: bool = false;

    /// Does the work, which may block.
    fn run(self, service: &Service) -> Result<Self::Answer, Error>;
}

/// Something that offers every operation, as the HTTP API does.
pub trait Registry {
    /// Offers one.
    fn add<O: Operation>(&mut self);
}
