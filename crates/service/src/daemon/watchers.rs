//! Listens for ActivityWatch's watchers while the owner wants that.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use nisse_settings::Settings;
use tokio::net::TcpListener;

use super::shared::{Part, Shared};
use crate::Service;

/// ActivityWatch's own server may still have the port.
const RETRY: Duration = Duration::from_secs(30);

/// Answers the watchers' requests on a socket, until it is dropped.
pub trait WatcherServer: AsyncFn(TcpListener, Arc<Service>) {}
impl<S: AsyncFn(TcpListener, Arc<Service>)> WatcherServer for S {}

fn address(settings: &Settings) -> Option<SocketAddr> {
    (settings.journal.enabled && settings.journal.activitywatch).then_some(settings.journal.activitywatch_listen)
}

pub async fn keep(shared: &Arc<Shared>, server: impl WatcherServer) -> Infallible {
    let mut settings = shared.settings.subscribe();
    loop {
        let wanted = address(&settings.borrow_and_update());
        shared.set_problem(Part::Watchers, None);
        let serve = async {
            let Some(address) = wanted else { return std::future::pending().await };
            loop {
                let why = |error| {
                    format!("cannot listen for ActivityWatch's watchers on {address} ({error}); stop its own server")
                };
                if let Some(listener) = shared.checked(Part::Watchers, TcpListener::bind(address).await.map_err(why)) {
                    server(listener, Arc::new(Service::in_daemon(shared))).await;
                }
                tokio::time::sleep(RETRY).await;
            }
        };
        tokio::select! {
            () = serve => {}
            _ = settings.wait_for(|now| address(now) != wanted) => {}
        }
    }
}
