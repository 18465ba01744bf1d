//! Searches as the owner types, and opens what they pick.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use nisse_service::operations::RecallRequest;
use nisse_service::{Error, Home, Service, Target};
use nisse_settings::Paths;
use tokio::sync::Notify;
use tokio::task::spawn_blocking;

/// Characters. With fewer, nearly everything would be found.
const SHORTEST_QUERY: usize = 3;
const HITS: u32 = 5;

/// A hit, as a desktop shows it.
#[derive(Clone)]
pub(super) struct Found {
    /// Its target as JSON, so that it can be opened after this process has ended and begun again.
    pub id: String,
    pub name: String,
    pub description: String,
    pub icon: &'static str,
}

pub(super) struct Finder {
    paths: Paths,
    pub asked: Notify,
    /// Counts the queries. Each key that is typed makes the one before needless.
    newest: AtomicU64,
    opened: Mutex<Option<(Home, Service)>>,
    last: Mutex<Vec<Found>>,
}

impl Finder {
    pub fn new(paths: Paths) -> Self {
        Self {
            paths,
            asked: Notify::new(),
            newest: AtomicU64::new(0),
            opened: Mutex::default(),
            last: Mutex::default(),
        }
    }

    /// A failure shows nothing, as a desktop has no place for it.
    pub async fn find(self: &Arc<Self>, query: String) -> Vec<Found> {
        self.asked.notify_one();
        let (this, number) = (self.clone(), self.newest.fetch_add(1, Ordering::SeqCst) + 1);
        let found =
            spawn_blocking(move || this.search(query, number)).await.unwrap_or_else(|broken| Err(broken.into()));
        found.inspect_err(|error| tracing::debug!(status = error.status(), "no search")).unwrap_or_default()
    }

    fn search(&self, query: String, number: u64) -> Result<Vec<Found>, Error> {
        let mut opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        // A package is installed for everyone, and leaves nothing in the home of someone who does not use it.
        let is_used = self.paths.database().exists();
        if !is_used || query.trim().chars().count() < SHORTEST_QUERY || self.newest.load(Ordering::SeqCst) != number {
            return Ok(Vec::new());
        }
        let (home, service) = match &mut *opened {
            Some(opened) => opened,
            none => {
                let home = Home::open().map_err(Error::failed)?.read_only();
                none.insert((home.clone(), Service::new(&home)))
            }
        };
        let documents_only = !home.settings_in_force().search.journal_on_desktop;
        let hits =
            service.run(RecallRequest { query, limit: Some(HITS), documents_only, ..RecallRequest::default() })?;
        let mut found: Vec<Found> = Vec::new();
        for hit in hits {
            let id = serde_json::json!(Target::of_hit(&hit)).to_string();
            let icon = match (&hit.path, &hit.url) {
                (Some(_), _) => "x-office-document",
                (_, Some(_)) => "text-html",
                _ => "document-open-recent",
            };
            if found.iter().all(|other| other.id != id) {
                found.push(Found { id, name: hit.name(), description: hit.snippet, icon });
            }
        }
        self.last.lock().unwrap_or_else(PoisonError::into_inner).clone_from(&found);
        Ok(found)
    }

    /// What the last search found.
    pub fn last(&self) -> Vec<Found> {
        self.last.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub async fn open(&self, id: &str) {
        if let Ok(target) = serde_json::from_str(id) {
            self.go_to(target).await;
        }
    }

    pub async fn go_to(&self, target: Target) {
        self.asked.notify_one();
        let opened = spawn_blocking(move || target.open(&Home::open().map_err(Error::failed)?)).await;
        if let Ok(Err(why)) = opened {
            nisse_service::notices::notify("That did not work", &why.to_string()).await;
        }
    }
}
