//! Follows input and the gate for the remarks, so that a sample need ask nobody; and tells them when to rest.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use nisse_sense::{Listen, Source, follow_presence};
use nisse_settings::Settings;
use tokio::sync::watch;

use super::shared::{Part, Shared};
use crate::remarks::{Input, why_resting};
use crate::threads::lock;

/// How long after its threshold a desktop has surely said that there is no input.
const SLACK: Duration = Duration::from_secs(2);

pub async fn keep(shared: &Arc<Shared>) -> Infallible {
    let (mut settings, mut pause) = (shared.settings.subscribe(), shared.paused_until.subscribe());
    let paused = |until: &Option<Timestamp>| until.is_some_and(|until| until > Timestamp::now());
    loop {
        let _ = settings.wait_for(|settings| settings.remarks.enabled).await;
        let pauses = async {
            loop {
                if pause.changed().await.is_ok() && paused(&pause.borrow_and_update()) {
                    rest(shared, Some("nisse is paused")).await;
                }
            }
        };
        tokio::select! {
            never = follow_input(shared) => match never {},
            never = follow_gate(shared) => match never {},
            () = pauses => {}
            _ = settings.wait_for(|settings| !settings.remarks.enabled) => {}
        }
        *lock(&shared.jobs.remarks.heard) = Default::default();
        rest(shared, None).await;
    }
}

/// Has the remarks write down their running counts, and say in the state file why they have stopped.
pub async fn rest(shared: &Arc<Shared>, why: Option<&'static str>) {
    let shared = shared.clone();
    let rest = move || {
        let settings = shared.settings.borrow().clone();
        let why = why.or_else(|| why_resting(&shared.store(), &settings).ok()?);
        shared.checked(Part::Remarks, why.map_or(Ok(()), |why| shared.jobs.remarks.rest(&settings, why)));
    };
    let _ = tokio::task::spawn_blocking(rest).await;
}

async fn follow_gate(shared: &Shared) -> Infallible {
    let mut gate = shared.gate.open();
    loop {
        let open = *gate.borrow_and_update();
        {
            let mut heard = lock(&shared.jobs.remarks.heard);
            if std::mem::replace(&mut heard.gate_open, open) && !open {
                heard.gate_closed = Some(Instant::now());
            }
        }
        let _ = gate.changed().await;
    }
}

async fn follow_input(shared: &Shared) -> Infallible {
    let mut settings = shared.settings.subscribe();
    let wish = |settings: &Settings| {
        let seconds = Some(settings.remarks.idle_seconds).filter(|seconds| *seconds > 0).unwrap_or(60).min(60);
        Listen { idle_after: Duration::from_secs(seconds.into()), wanted: false }
    };
    let listen = watch::Sender::new(wish(&settings.borrow()));
    let mut presence = follow_presence(listen.subscribe());
    // The source and the threshold, and from when "not idle" by them means input: at first it only means "not known".
    let (mut way, mut sure_from) = (None, Instant::now());
    loop {
        let (wanted, here) = (wish(&settings.borrow_and_update()), presence.borrow_and_update().clone());
        listen.send_if_modified(|listen| std::mem::replace(listen, wanted) != wanted);
        if way.replace((here.source, wanted)) != way {
            sure_from = Instant::now() + wanted.idle_after + SLACK;
        }
        let before = lock(&shared.jobs.remarks.heard).input;
        let input = match before {
            _ if here.source == Source::Terminal => Input::Unknown,
            Input::Idle(..) if here.idle => before,
            _ if here.idle => {
                sure_from = Instant::now();
                let idle = nisse_sense::idle_time().await.unwrap_or_default().max(wanted.idle_after);
                Input::Idle(idle, Instant::now())
            }
            _ if Instant::now() < sure_from => Input::Unknown,
            _ => Input::Recent,
        };
        lock(&shared.jobs.remarks.heard).input = input;
        tokio::select! {
            Ok(()) = presence.changed() => {}
            _ = settings.changed() => {}
            () = tokio::time::sleep_until(sure_from.into()), if Instant::now() < sure_from => {}
        }
    }
}
