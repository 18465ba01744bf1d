//! Answers that are not JSON: a picture of a file, a table or a calendar of many, and the timesheet.

use std::sync::Arc;

use axum::extract::State;
use axum::http::Uri;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;
use nisse_service::operations::{Days, GetPicture, ListPapers};
use nisse_service::{Error, Service};

use crate::api::{Answer, Api, Input, query};
use crate::site::Site;

pub(super) fn add(api: &mut Api) {
    let about = "A page of a PDF, a picture or a film's frame, drawn by a confined worker";
    add_file(api, ["/api/papers/picture", about, "image/jpeg"], GetPicture::draw);
    add_file(api, ["/api/papers/table", "All the papers that are selected, as CSV", "text/csv"], ListPapers::table);
    add_file(api, ["/api/papers/calendar", "Their due dates and journeys", "text/calendar"], ListPapers::calendar);
    add_file(api, ["/api/report/timesheet", "The time by day and project, as CSV", "text/csv"], Days::timesheet);
}

fn add_file<R: Input>(
    api: &mut Api,
    [path, summary, kind]: [&'static str; 3],
    make: fn(&R, &Service) -> Result<Vec<u8>, Error>,
) {
    let handler = move |State(site): State<Arc<Site>>, uri: Uri| async move {
        let request: R = query(&uri)?;
        let bytes = site.work(move |site| Ok(make(&request, &site.service)?)).await?;
        Answer::Ok(([(CONTENT_TYPE, kind)], bytes))
    };
    api.file::<R>(path, summary, &[kind], get(handler));
}
