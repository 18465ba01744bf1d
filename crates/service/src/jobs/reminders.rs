//! The job that tells of each bill once, before it is due.

use std::time::Duration;

use jiff::{Span, ToSpan};
use nisse_filing::{Ledger, bill_sentence, count};
use nisse_journal::Journal;
use nisse_sense::Offer;
use nisse_settings::{Paths, Settings};
use nisse_store::{Filing, FilingId, LocalTime, Store};
use nisse_work::Cadence;

use super::due::Planning;
use super::{Due, InPause, Job, Work};
use crate::{block_on, opening};

/// A bill that was due longer ago than this when nisse first could have told of it is old news.
const LATE_DAYS: i32 = 2;
/// Above this many at once, one notification tells of them all.
const ONE_BY_ONE: usize = 3;
/// How long after a notification that could not be shown the next is tried.
const RETRY: Duration = Duration::from_secs(600);
/// How long a notification's buttons work.
const PATIENCE: Duration = Duration::from_secs(3 * 24 * 3600);
const ACTIONS: [[&str; 2]; 3] = [["default", "Open"], ["open", "Open"], ["paid", "Paid"]];
/// How the outcome of a run that told of nothing begins.
const HELD_BACK: &str = "held back";

impl Job {
    pub(super) const REMINDERS: Self = Self {
        name: "reminders",
        purpose: "Tells of each bill once, before it is due",
        timeout: Some(Duration::from_secs(120)),
        in_pause: InPause::OnlyOnRequest,
        why_off: |settings| settings.filing.remind_before.0.is_zero().then_some("filing.remind_before is zero"),
        model: |_| None,
        due,
        work: Work::Recorded(|journal, _| run(journal)),
    };
}

fn bills(store: &Store, settings: &Settings) -> nisse_store::Result<Vec<Filing>> {
    let (today, days) = (LocalTime::now().day(), settings.filing.remind_before.0.as_secs().div_ceil(86_400));
    let last = Span::new().try_days(days.cast_signed()).map_or(today, |ahead| today.saturating_add(ahead));
    store.bills_to_tell(today.saturating_sub(LATE_DAYS.days()), last)
}

/// The schedule looks often enough to notice a new day.
fn due(plan: &Planning) -> anyhow::Result<Due> {
    let Journal { store, settings, .. } = plan.journal;
    if bills(store, settings)?.is_empty() {
        return Ok(Due::No);
    }
    let last = store.job_runs(Job::REMINDERS.name, 1)?.pop();
    let went_well = last.is_none_or(|run| !run.failed && !run.outcome.starts_with(HELD_BACK));
    Ok(plan.by(Cadence::Every(if went_well { Duration::from_secs(1) } else { RETRY })))
}

fn run(Journal { store, settings, paths, .. }: &Journal) -> anyhow::Result<String> {
    let (bills, today) = (bills(store, settings)?, LocalTime::now().day());
    if bills.is_empty() {
        return Ok("no bill is due".to_owned());
    }
    if let Some(why) = block_on(nisse_sense::reason_for_silence())? {
        return Ok(format!("{HELD_BACK} {}, as {why}", count(bills.len(), "bill")));
    }
    let sentence = |bill: &Filing| bill_sentence(&bill.file.verdict.facts, today).unwrap_or_default();
    for some in bills.chunks(if bills.len() > ONE_BY_ONE { bills.len() } else { 1 }) {
        let texts = match some {
            [bill] => [sentence(bill), bill.file.place.file_name().unwrap_or_default().display().to_string()],
            _ => [sentence(&some[0]), format!("{} more are due. `nisse list --due` shows them all.", some.len() - 1)],
        };
        if let Err(why) = offer(texts, some[0].id, (*paths).clone()) {
            return Ok(format!("{HELD_BACK} {}, as no notification could be shown: {why}", count(bills.len(), "bill")));
        }
        some.iter().try_for_each(|bill| store.set_reminded(bill.id))?;
    }
    Ok(format!("told of {}", count(bills.len(), "bill")))
}

/// Shows a notification, and leaves a thread to wait for the owner's answer.
fn offer([summary, body]: [String; 2], bill: FilingId, paths: Paths) -> anyhow::Result<()> {
    let (tell, shown) = std::sync::mpsc::channel();
    let wait = async move {
        let (offer, outcome) = match Offer::show(&summary, &body, &ACTIONS).await {
            Ok(offer) => (Some(offer), Ok(())),
            Err(why) => (None, Err(why)),
        };
        tell.send(outcome).ok()?;
        let action = tokio::time::timeout(PATIENCE, offer?.answer()).await.ok()??;
        act(&action, bill, &paths).await.inspect_err(|_| tracing::warn!("cannot do what a reminder's button says")).ok()
    };
    std::thread::Builder::new().name("reminder".to_owned()).spawn(move || block_on(wait))?;
    Ok(shown.recv()??)
}

async fn act(action: &str, bill: FilingId, paths: &Paths) -> anyhow::Result<()> {
    let ledger = Ledger::open(paths)?;
    ledger.follow_owner(&nisse_work::Crew::new(nisse_work::Priority::Normal))?;
    match (action, ledger.store().filing(bill)?) {
        ("paid", _) => ledger.mark_paid(bill, true)?,
        (_, Some(filing)) => opening::open(&filing.file.place, None, false).await?,
        (_, None) => {}
    }
    Ok(())
}
