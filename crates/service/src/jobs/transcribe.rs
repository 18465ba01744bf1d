//! The job that writes what was said into the journal.

use std::collections::BTreeSet;

use anyhow::bail;
use nisse_capture::Shelf;
use nisse_capture::transcript::Transcriber;
use nisse_filing::count;
use nisse_journal::Journal;
use nisse_settings::Capture;
use nisse_store::Store;

use super::due::Queue;
use super::{CarryOn, InPause, Job, Work};
use crate::home::worker;
use crate::speech;

impl Job {
    pub(crate) const TRANSCRIBE: Self = Self {
        name: "transcribe",
        purpose: "Writes what was said in the captured audio into the journal",
        timeout: None,
        in_pause: InPause::OnlyOnRequest,
        why_off: |settings| (!settings.capture.transcribe).then_some("capture.transcribe is off"),
        model: |_| None,
        due: |plan| Ok(plan.by_queue(Queue::of(waits(plan.journal.store, &plan.journal.settings.capture)?, false))),
        work: Work::Recorded(run),
    };
}

/// Whether there is something to hear, and a model to hear it with or leave to fetch one.
fn waits(store: &Store, settings: &Capture) -> nisse_store::Result<bool> {
    Ok(store.segment_unheard()?.is_some() && (settings.enabled || !matches!(speech::find(settings), Ok(None))))
}

/// A damaged segment fails the run, once the others are done.
fn run(journal: &Journal, carry_on: CarryOn) -> anyhow::Result<String> {
    let (Journal { store, crew, .. }, settings, shelf) =
        (journal, &journal.settings.capture, Shelf::new(journal.paths));
    if journal.asked {
        shelf.take_stock(store)?;
        store.retry_unreadable()?;
    }
    if store.segment_unheard()?.is_none() {
        return Ok("found nothing to transcribe".to_owned());
    }
    let model = speech::obtain(settings, (*crew).clone())?;
    let mut transcriber =
        Transcriber::new((*crew).clone(), || worker(&["transcribe"]), shelf, &model, &settings.language);
    let (mut segments, mut passages, mut damaged, mut last_damage) = (0, 0, 0, None);
    while let Some(segment) = store.segment_unheard()?.filter(|_| carry_on()) {
        let step = transcriber.step(store, &segment)?;
        segments += usize::from(step.finished);
        passages += step.days.len();
        damaged += usize::from(step.damage.is_some());
        last_damage = step.damage.map(|why| format!("{}: {why}", segment.place)).or(last_damage);
        BTreeSet::from_iter(step.days).into_iter().try_for_each(|day| journal.republish(day))?;
    }
    let done = format!("transcribed {}, and wrote {}", count(segments, "segment"), count(passages, "passage"));
    match last_damage {
        None => Ok(done),
        Some(why) => bail!(
            "{done}, but set {} aside ({why}); `nisse jobs run transcribe` tries again",
            count(damaged, "segment")
        ),
    }
}
