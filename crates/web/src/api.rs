//! Adds a route and its OpenAPI description in one step, from the same types, so that neither can drift.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{FromRequest, Query, State};
use axum::http::Uri;
use axum::routing::{self, MethodRouter};
use axum::{Json, Router};
use nisse_service::{Error, Method, Operation, Registry, Request};
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::guard::{Access, access};
use crate::limits::BODY_TIME;
use crate::refusal::Refusal;
use crate::site::Site;

const ERRORS: &str = "400 for a wrong request, 401 without a token, 403 for a foreign Host or Origin, 404 for something \
    unknown, 409 for what cannot be done as things stand, 408, 413, 429 or 431 past a limit, and 500 for a failure.";

/// A request that has no fields.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Nothing {}

pub(crate) type Answer<A> = Result<A, Refusal>;
/// A route's work, which may block.
type Work<R, A> = fn(&Site, R) -> Answer<A>;

pub(crate) trait Input: DeserializeOwned + JsonSchema + Send + 'static {}
impl<R: DeserializeOwned + JsonSchema + Send + 'static> Input for R {}

/// The routes; and, only if it is asked for, their description.
#[derive(Default)]
pub(crate) struct Api {
    pub router: Router<Arc<Site>>,
    described: Option<(Value, SchemaGenerator)>,
}

/// Writing a long answer is part of the work.
async fn work_on<R: Input, A: Serialize + 'static>(
    site: Arc<Site>,
    work: Work<R, A>,
    request: R,
) -> Answer<axum::response::Response> {
    site.work(move |site| work(site, request).map(|answer| axum::response::IntoResponse::into_response(Json(answer))))
        .await
}

pub(crate) fn query<R: Input>(uri: &Uri) -> Answer<R> {
    Query::try_from_uri(uri).map(|Query(request)| request).map_err(|wrong| Error::BadRequest(wrong.body_text()).into())
}

fn schema_of_request<R: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft2020_12()
        .with(|settings| (settings.inline_subschemas, settings.meta_schema) = (true, None));
    settings.into_generator().into_root_schema_for::<R>().to_value()
}

fn parameters<R: JsonSchema>() -> Value {
    let schema = schema_of_request::<R>();
    let required = |name: &str| schema["required"].as_array().is_some_and(|names| names.contains(&name.into()));
    let fields = schema["properties"].as_object().into_iter().flatten();
    let parameters =
        fields.map(|(name, field)| json!({ "name": name, "in": "query", "required": required(name), "schema": field }));
    json!({ "parameters": parameters.collect::<Value>() })
}

impl Registry for Api {
    fn add<O: Operation>(&mut self) {
        let (route, work): (_, Work<O, O::Answer>) = (O::ROUTE, |site, operation| Ok(site.service.run(operation)?));
        match route.method {
            Method::Get if O::SEARCHES => self.search(route.path, route.summary, work),
            Method::Get => self.get(route.path, route.summary, work),
            Method::Post => self.post(route.path, route.summary, work),
        };
    }
}

impl Api {
    pub fn described() -> Self {
        let settings = SchemaSettings::draft2020_12()
            .for_serialize()
            .with(|settings| settings.definitions_path = "/components/schemas".into());
        Self { described: Some((json!({}), settings.into_generator())), ..Self::default() }
    }

    /// A route whose request is its query string.
    pub fn get<R: Input, A: Serialize + JsonSchema + 'static>(
        &mut self,
        path: &str,
        summary: &str,
        work: Work<R, A>,
    ) -> &mut Self {
        let handler = routing::get(move |State(site): State<Arc<Site>>, uri: Uri| async move {
            work_on(site, work, query(&uri)?).await
        });
        self.route::<A>([path, "get", summary, "application/json"], handler, parameters::<R>)
    }

    /// The same for a search. It waits for the others without a thread, and is dropped if its caller leaves meanwhile.
    fn search<R: Input, A: Serialize + JsonSchema + 'static>(
        &mut self,
        path: &str,
        summary: &str,
        work: Work<R, A>,
    ) -> &mut Self {
        let handler = routing::get(move |State(site): State<Arc<Site>>, uri: Uri| async move {
            let (request, turn) = (query(&uri)?, site.searches.clone().acquire_owned().await);
            site.work(move |site| {
                let _turn = turn;
                work(site, request).map(|answer| axum::response::IntoResponse::into_response(Json(answer)))
            })
            .await
        });
        self.route::<A>([path, "get", summary, "application/json"], handler, parameters::<R>)
    }

    /// The same with a handler of its own.
    pub fn get_by<R: Request>(&mut self, handler: MethodRouter<Arc<Site>>) {
        self.route::<R::Answer>([R::ROUTE.path, "get", R::ROUTE.summary, "application/json"], handler, parameters::<R>);
    }

    /// A route whose request is an `R` in its query string, and whose answer is a file of one of some types.
    pub fn file<R: JsonSchema>(&mut self, path: &str, summary: &str, kinds: &[&str], handler: MethodRouter<Arc<Site>>) {
        self.route::<()>([path, "get", summary, "application/json"], handler, parameters::<R>);
        if let Some((paths, _)) = &mut self.described {
            paths[path]["get"]["responses"]["200"]["content"] = kinds.iter().map(|kind| (*kind, json!({}))).collect();
        }
    }

    /// A route whose request is its body, in JSON. An empty body stands for `{}`.
    pub fn post<R: Input, A: Serialize + JsonSchema + 'static>(
        &mut self,
        path: &str,
        summary: &str,
        work: Work<R, A>,
    ) -> &mut Self {
        let handler = routing::post(move |State(site): State<Arc<Site>>, sent: axum::extract::Request| async move {
            let body = tokio::time::timeout(BODY_TIME, Bytes::from_request(sent, &())).await;
            let body = body.map_err(|_| Refusal::SlowBody)??;
            let request = serde_json::from_slice(if body.trim_ascii().is_empty() { b"{}" } else { &body });
            work_on(
                site,
                work,
                request.map_err(|wrong| Error::BadRequest(format!("the body is not the JSON expected: {wrong}")))?,
            )
            .await
        });
        let body =
            || json!({ "requestBody": { "content": { "application/json": { "schema": schema_of_request::<R>() } } } });
        self.route::<A>([path, "post", summary, "application/json"], handler, body)
    }

    /// A route of server-sent events, each of which is an `A`.
    pub fn events<A: JsonSchema>(&mut self, path: &str, summary: &str, handler: MethodRouter<Arc<Site>>) {
        self.route::<A>([path, "get", summary, "text/event-stream"], handler, || json!({}));
    }

    fn route<A: JsonSchema>(
        &mut self,
        [path, method, summary, kind]: [&str; 4],
        handler: MethodRouter<Arc<Site>>,
        request: impl FnOnce() -> Value,
    ) -> &mut Self {
        if let Some((paths, schemas)) = &mut self.described {
            let mut operation = request();
            operation["summary"] = summary.into();
            operation["responses"] = json!({
                "200": { "description": "Done.", "content": { kind: { "schema": schemas.subschema_for::<A>() } } },
                "default": { "$ref": "#/components/responses/Refusal" },
            });
            if access(path) == Access::Anyone {
                operation["security"] = json!([]);
            }
            paths[path][method] = operation;
        }
        self.router = std::mem::take(&mut self.router).route(path, handler);
        self
    }

    pub fn into_description(self) -> Value {
        let Some((paths, mut schemas)) = self.described else { return Value::Null };
        let error = json!({ "type": "object", "properties": { "error": { "type": "string" } }, "required": ["error"] });
        json!({
            "openapi": "3.1.0",
            "info": { "title": "nisse", "version": env!("CARGO_PKG_VERSION"), "description": "Fields and routes may be added, and none is renamed." },
            "servers": [{ "url": "http://127.0.0.1:8010" }],
            "security": [{ "token": [] }],
            "paths": paths,
            "components": {
                "securitySchemes": { "token": { "type": "http", "scheme": "bearer", "description": "From `nisse token`, or a session's; under /clippy/, also from `nisse token --bridge`." } },
                "responses": { "Refusal": { "description": ERRORS, "content": { "application/json": { "schema": error } } } },
                "schemas": schemas.take_definitions(true),
            },
        })
    }
}
