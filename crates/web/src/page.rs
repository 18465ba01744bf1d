//! The dashboard's files, which are part of the program.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        &[("/", include_str!("../page/index.html")), $((concat!("/", $name), include_str!(concat!("../page/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = files![
    "api.js",
    "base.css",
    "day.css",
    "files.css",
    "live.js",
    "main.js",
    "nisse.svg",
    "session.js",
    "views.css",
    "day/assignments.js",
    "day/blocks.js",
    "day/entries.js",
    "day/forget.js",
    "day/one-day.js",
    "day/one-week.js",
    "day/projects.js",
    "day/range.js",
    "day/reports.js",
    "day/saved-text.js",
    "day/shares.js",
    "day/visits.js",
    "files/actions.js",
    "files/clutter.js",
    "files/facts.js",
    "files/filters.js",
    "files/history.js",
    "files/inbox.js",
    "files/list.js",
    "files/pane.js",
    "files/papers.js",
    "files/pictures.js",
    "parts/address.js",
    "parts/categories.js",
    "parts/dom.js",
    "parts/feedback.js",
    "parts/fields.js",
    "parts/format.js",
    "parts/health.js",
    "parts/keyed.js",
    "parts/list-field.js",
    "parts/missions.js",
    "parts/open.js",
    "parts/player.js",
    "parts/plot.js",
    "parts/recordings.js",
    "parts/save.js",
    "parts/search.js",
    "parts/timeline.js",
    "parts/tracks.js",
    "views/ask.js",
    "views/day.js",
    "views/files.js",
    "views/now.js",
    "views/settings.js",
];

/// Whether a path is one of the page's own files, which hold nothing of the owner's.
pub(crate) fn has(path: &str) -> bool {
    FILES.iter().any(|(known, _)| *known == path)
}

pub(crate) fn router<S: Clone + Send + Sync + 'static>() -> Router<S> {
    FILES.iter().fold(Router::new(), |router, &(path, content)| {
        let kind = match path.rsplit('.').next() {
            Some("js") => "text/javascript; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("svg") => "image/svg+xml",
            _ => "text/html; charset=utf-8",
        };
        router.route(path, get(move || async move { ([(CONTENT_TYPE, kind)], content) }))
    })
}
