//! Puts the page, the routes and the guard together.

use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::middleware;
use nisse_service::{Error, Service, Token};
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

use crate::api::{Answer, Api};
use crate::guard::guard;
use crate::limits::{LONGEST_BODY, MOST_AT_WORK, MOST_LISTENERS};
use crate::refusal::Refusal;
use crate::sessions::Sessions;
use crate::{connections, page, routes};

/// What every request may use.
pub(crate) struct Site {
    pub service: Arc<Service>,
    pub sessions: Sessions,
    pub url: String,
    pub listeners: Arc<Semaphore>,
    pub searches: Arc<Semaphore>,
    at_work: Arc<Semaphore>,
}

impl Site {
    /// Works off the daemon's one async thread, which must stay free to freeze the workers.
    pub async fn work<A: Send + 'static>(
        self: Arc<Self>,
        work: impl FnOnce(&Self) -> Answer<A> + Send + 'static,
    ) -> Answer<A> {
        // The thread holds the turn, since it goes on after a caller has hung up.
        let turn = self.at_work.clone().acquire_owned().await;
        tokio::task::spawn_blocking(move || {
            let _turn = turn;
            work(&self)
        })
        .await?
    }
}

/// Answers requests until the future is dropped.
pub async fn serve(listener: TcpListener, token: Token, service: Arc<Service>) -> std::io::Result<()> {
    let (url, listeners) = (format!("http://{}", listener.local_addr()?), Arc::new(Semaphore::new(MOST_LISTENERS)));
    let site = Arc::new(Site {
        sessions: Sessions::new(token, service.paths().sessions())?,
        service,
        url,
        listeners,
        searches: Arc::new(Semaphore::new(1)),
        at_work: Arc::new(Semaphore::new(MOST_AT_WORK)),
    });
    let router = (routes::add(Api::default()).router.merge(page::router()))
        .fallback(async || Refusal::from(Error::NotFound("there is no such route".to_owned())))
        .layer(DefaultBodyLimit::max(LONGEST_BODY))
        .layer(middleware::from_fn_with_state(site.clone(), guard))
        .with_state(site);
    connections::accept(listener, router).await
}

/// The API, described in OpenAPI 3.1.
pub fn openapi() -> serde_json::Value {
    routes::add(Api::described()).into_description()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_published_description_is_the_code_s() {
        let (file, current) =
            (concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/openapi.json"), format!("{:#}\n", super::openapi()));
        if std::env::var_os("NISSE_WRITE_OPENAPI").is_some() {
            std::fs::write(file, &current).unwrap();
        }
        assert!(std::fs::read_to_string(file).unwrap() == current, "run `make openapi`");
    }

    #[test]
    fn no_schema_has_a_name_that_depends_on_the_order_of_the_routes() {
        let description = super::openapi();
        let mut names = description["components"]["schemas"].as_object().unwrap().keys();
        assert_eq!(names.find(|name| name.ends_with(char::is_numeric)), None);
    }
}
