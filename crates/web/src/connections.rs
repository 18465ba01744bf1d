//! Accepts connections, and keeps their number bounded without letting one kind of caller shut out another.

use std::sync::{Arc, OnceLock};

use axum::Router;
use axum::extract::Request;
use axum::serve::Listener;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::{AbortHandle, JoinSet};

use crate::guard::Access;
use crate::limits::{HEAD_TIME, LONGEST_HEAD, MOST_CONNECTIONS};
use crate::peer::Peer;

/// The first key that was shown on a connection. It goes with each request, for the guard to fill in.
#[derive(Clone, Default)]
pub(crate) struct Caller(Arc<OnceLock<Access>>);

impl Caller {
    pub fn showed(&self, held: Access) {
        if held != Access::Anyone {
            self.0.get_or_init(|| held);
        }
    }
}

/// Serves until the future is dropped, which closes every connection.
pub(crate) async fn accept(mut listener: TcpListener, router: Router) -> ! {
    let (mut tasks, mut open) = (JoinSet::new(), Vec::<(Caller, AbortHandle)>::new());
    loop {
        // This one waits and tries again after an error, as when descriptors have run out.
        let (stream, _) = Listener::accept(&mut listener).await;
        while tasks.try_join_next().is_some() {}
        open.retain(|(_, task)| !task.is_finished());
        if open.len() >= MOST_CONNECTIONS {
            let keys: Vec<_> = open.iter().map(|(caller, _)| caller.0.get().copied()).collect();
            open.remove(to_close(&keys)).1.abort();
        }
        let caller = Caller::default();
        open.push((caller.clone(), tasks.spawn(converse(stream, router.clone(), caller))));
        // The gate shares this thread, and a newcomer should be heard before more arrive.
        tokio::task::yield_now().await;
    }
}

/// The oldest connection of the kind that has the most.
fn to_close(keys: &[Option<Access>]) -> usize {
    let alike = |index: &usize| keys.iter().filter(|key| **key == keys[*index]).count();
    (0..keys.len()).rev().max_by_key(alike).unwrap_or_default()
}

async fn converse(stream: TcpStream, router: Router, caller: Caller) {
    let (Ok(theirs), Ok(ours)) = (stream.peer_addr(), stream.local_addr()) else { return };
    let routes = TowerToHyperService::new(router);
    let service = service_fn(move |mut request: Request<Incoming>| {
        request.extensions_mut().insert(caller.clone());
        request.extensions_mut().insert(Peer { theirs, ours });
        routes.call(request)
    });
    let mut http = http1::Builder::new();
    // There is room past the limit, so that the guard can name it. Beyond that, hyper answers with a bare status.
    http.timer(TokioTimer::new()).header_read_timeout(HEAD_TIME).max_buf_size(4 * LONGEST_HEAD);
    // A broken connection is the caller's affair.
    let _ = http.serve_connection(TokioIo::new(stream), service).await;
}
