//! Records for as long as capture is on, a segment at a time.

mod plan;
mod screen;
mod segmenter;
mod senses;
mod share;
mod video_task;

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use nisse_settings::{Paths, Settings};
use tokio::sync::{mpsc, watch};
use tokio::time::{Instant, sleep_until};

use self::plan::Facts;
use self::screen::Sight;
use self::segmenter::{Fault, Segmenter};
use self::senses::{Change, Senses};
use self::share::{News, Share};
use crate::name::stream_name;
use crate::recording::{Mode, Recording, Waiting};

/// How often the open segment's progress is told, and a failure to begin one is tried again.
const BEAT: Duration = Duration::from_secs(5);

/// What steers the recorder.
pub struct Controls {
    /// The settings.
    pub settings: watch::Receiver<Arc<Settings>>,
    /// The end of the owner's pause.
    pub paused_until: watch::Receiver<Option<Timestamp>>,
    /// Each ends the open segment, and is dropped when that is on the shelf. When this closes, recording ends.
    pub cuts: mpsc::Receiver<Waiting>,
}

/// What the recorder tells.
#[derive(Debug)]
pub enum Event {
    /// How it is doing now.
    Status(Recording),
    /// A segment has become whole.
    Shelved,
    /// The owner declined to share the screen. They are not asked again until video has been off and on.
    Refused,
}

/// Records on this thread, until `controls.cuts` closes.
pub fn record(paths: Paths, controls: Controls, tell: impl Fn(Event)) -> std::io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let (sight, settings) = (watch::Sender::new(Sight::default()), controls.settings.clone());
    tokio::task::LocalSet::new().block_on(&runtime, async {
        tokio::select! {
            biased;
            never = screen::look(settings, &sight) => match never {},
            () = keep(paths, controls, &sight, &tell) => {}
        }
    });
    tell(Event::Status(Recording::default()));
    Ok(())
}

async fn keep(paths: Paths, controls: Controls, sight: &watch::Sender<Sight>, tell: &impl Fn(Event)) {
    let Controls { settings, paused_until, mut cuts } = controls;
    let mut senses = Senses::new(paths.clone(), settings, paused_until, sight.subscribe()).await;
    let (mut share, mut segmenter) = (Share::new(), Segmenter::new(paths.clone()));
    let (mut waiting, mut must_cut, mut failure) = (Vec::new(), false, None);
    let mut retry_at = None;
    loop {
        let (settings, facts) = senses.read();
        let (settings, length) = (&settings.capture, Duration::from_secs(settings.capture.segment_seconds.into()));
        let wanted = facts.wants_share(settings);
        if wanted {
            share.want(true, &paths, settings);
        }
        let held_until = retry_at.max(share.imminent_until()).filter(|until| *until > Instant::now());
        let (plan, state, reason) = facts.plan(settings, share.obstacle());
        let goes_on = segmenter.open.as_ref().is_some_and(|take| take.plan == plan && take.began.elapsed() < length);
        if !plan.video && !plan.audio {
            failure = segmenter.end().await.err();
        } else if (held_until.is_none() || !waiting.is_empty() && must_cut)
            && (std::mem::take(&mut must_cut) || !goes_on)
        {
            failure = segmenter
                .begin((plan, &stream_name(settings), &facts.sound), &mut share, sight.subscribe())
                .await
                .err();
            if failure.is_some() {
                retry_at = Some(Instant::now() + BEAT);
                if let Err(error) = segmenter.end().await {
                    tracing::warn!(%error, "cannot end the segment");
                }
            }
        }
        segmenter.listen_to(&facts.sound).await;
        // A film needs its share until it has ended.
        if !wanted && segmenter.closing.is_empty() {
            share.want(false, &paths, settings);
        }
        if segmenter.closing.is_empty() {
            waiting.clear();
        }
        tell(Event::Status(status(
            &facts,
            (state, reason),
            &segmenter,
            &share,
            failure.as_ref().map(Fault::to_string).as_deref(),
        )));

        let due = segmenter.open.as_ref().map(|take| take.began + length);
        let beat = (due.is_some() || failure.is_some()).then(|| Instant::now() + BEAT);
        let wake = held_until.or(due.into_iter().chain(beat).min());
        let video_task = segmenter
            .open
            .as_mut()
            .and_then(|take| take.video_task.as_mut())
            .filter(|video_task| video_task.is_rolling());
        tokio::select! {
            biased;
            cut = cuts.recv() => {
                let Some(cut) = cut else { break };
                waiting.push(cut);
                must_cut = true;
            }
            Some(shelved) = segmenter.closing.join_next() => {
                senses.forget_room();
                match shelved.unwrap_or_else(|panic| Err(panic.into())) {
                    Ok(true) => tell(Event::Shelved),
                    Ok(false) => {}
                    Err(why) => failure = Some(why),
                }
            }
            change = senses.change() => must_cut |= change == Change::ClockJumped,
            news = share.news() => if news == News::Refused { tell(Event::Refused) },
            Some(ended) = async { Some(video_task?.ended().await) } => {
                ended.into_iter().for_each(|why| share.lose(why));
                must_cut = true;
            }
            () = sleep_until(wake.unwrap_or_else(Instant::now)), if wake.is_some() => {}
        }
    }
    if let Err(error) = segmenter.end().await {
        tracing::warn!(%error, "cannot end the segment");
    }
    while let Some(shelved) = segmenter.closing.join_next().await {
        matches!(shelved, Ok(Ok(true))).then(|| tell(Event::Shelved));
    }
}

fn status(
    facts: &Facts,
    told: (Mode, String),
    segmenter: &Segmenter,
    share: &Share,
    failure: Option<&str>,
) -> Recording {
    let (state, reason) = match failure.filter(|_| segmenter.open.is_none() && told.0 != Mode::Paused) {
        Some(why) if told.0 != Mode::Stopped => (Mode::Stopped, why.to_owned()),
        _ => told,
    };
    let (take, progress) = (segmenter.open.as_ref(), segmenter.progress());
    let blind = match &facts.sight {
        Sight::Unknown(why) if !facts.locked => why.as_deref(),
        _ => None,
    };
    let no_video = share.problem().or(blind).map(|why| format!("the screen is not recorded, as {why}"));
    let problem = match state {
        Mode::Stopped => Some(format!("capture has stopped, as {reason}")),
        _ => failure.map(str::to_owned).or(progress.as_ref().and_then(|heard| heard.problem.clone())).or(no_video),
    };
    Recording {
        state,
        reason,
        streams: take
            .and_then(|take| take.video_task.as_ref())
            .map(|video_task| video_task.streams.clone())
            .unwrap_or_default(),
        since: take.map(|take| take.draft.at.instant),
        threshold_hits: progress.as_ref().map_or(0, |heard| heard.threshold_hits),
        will_save: progress.is_some_and(|heard| heard.will_save),
        screen_locked: facts.locked,
        sink_muted: facts.sound.muted,
        power_save: facts.display_asleep,
        problem,
    }
}
