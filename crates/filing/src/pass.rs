//! One pass over an inbox: workers read ahead while this thread judges and moves the files, in order.

use std::collections::VecDeque;
use std::io::{self, ErrorKind};
use std::time::{Duration, Instant, SystemTime};

use jiff::Timestamp;
use nisse_read::Kind;
use nisse_store::{Draft, Outcome, RunId, RunKind, Store};
use nisse_work::{Complaint, Crew, Failure, Interrupted, Pool};

use crate::error::{Doing, Error, Result};
use crate::filer::{Observer, Setup};
use crate::grouping::Judged;
use crate::inbox::{Bundle, Entry, Inbox, Name, Need};
use crate::inspect::{Answer, Job};
use crate::judge::Judge;
use crate::moves::Ledger;
use crate::placing::{Decision, Placer};
use crate::report::Report;
use crate::skip::Skip;

/// How far reading may run ahead of one slow file.
const LOOKAHEAD: usize = 256;
/// A text of at most this many bytes is read in next to no time.
const QUICK_BYTES: i64 = 32 << 10;
/// Files that are moved together while the owner waits; and while they are away, when their return must not wait.
const GROUP: usize = 256;
const GROUP_IN_ABSENCE: usize = 16;
/// How long a group waits for its next file, and how long in all.
const NEXT_FILE: Duration = Duration::from_millis(20);
const GATHERING: Duration = Duration::from_millis(250);
/// How often a file that keeps changing is read in one pass.
const READINGS: u32 = 3;

/// Groups filings into runs.
pub(crate) struct Runs {
    pub(crate) kind: RunKind,
    /// The current run, and the absence that it belongs to.
    current: Option<(RunId, u64)>,
}

impl Runs {
    pub(crate) fn new(kind: RunKind) -> Self {
        Self { kind, current: None }
    }

    fn during(&mut self, absence: u64, store: &Store) -> Result<RunId> {
        match self.current {
            Some((run, began_in)) if began_in == absence => Ok(run),
            _ => Ok(self.current.insert((store.start_run(self.kind, Timestamp::now())?, absence)).0),
        }
    }
}

pub(crate) struct Pass<'a> {
    pub(crate) ledger: &'a Ledger,
    pub(crate) crew: &'a Crew,
    pub(crate) pool: &'a mut Pool,
    pub(crate) runs: &'a mut Runs,
    pub(crate) judge: Judge<'a>,
    pub(crate) inbox: &'a Inbox,
    pub(crate) setup: &'a Setup,
    pub(crate) observer: &'a mut dyn Observer,
}

/// A bundle on its way through a pass.
struct Task {
    bundle: Bundle,
    readings: u32,
    answer: Option<Answer>,
}

/// Judged bundles that wait to be moved together.
#[derive(Default)]
struct Group {
    judged: Vec<Judged>,
    /// How often each has been read.
    readings: Vec<u32>,
    began: Option<Instant>,
}

fn is_quick(Bundle(files): &Bundle) -> bool {
    let is_text = |file: &Entry| {
        matches!(
            nisse_read::kind_by_name(&file.name().to_string_lossy()),
            Kind::Text | Kind::Source | Kind::Log | Kind::Data
        )
    };
    matches!(&files[..], [file] if file.stamp.size <= QUICK_BYTES && is_text(file))
}

impl Pass<'_> {
    pub(crate) fn run(mut self, ready: Vec<Bundle>) -> Result<()> {
        let mut placer = Placer::new(self.ledger, self.crew, self.inbox, self.runs.kind);
        let mut tasks: VecDeque<Task> =
            ready.into_iter().map(|bundle| Task { bundle, readings: 1, answer: None }).collect();
        // Tickets count from the start of the pass: `settled` is that of the first task left.
        let (mut settled, mut submitted, mut group) = (0, 0, Group::default());
        let most = if self.runs.kind == RunKind::Absence { GROUP_IN_ABSENCE } else { GROUP };
        while self.observer.carry_on() {
            self.crew.pace()?;
            while submitted - settled < tasks.len().min(LOOKAHEAD)
                && self.submit(submitted, &tasks[submitted - settled].bundle)?
            {
                submitted += 1;
            }
            let is_full = group.judged.len() >= most || group.began.is_some_and(|began| began.elapsed() > GATHERING);
            let must_wait = |first: &Task| match first.answer {
                None => !self.pool.answers_within(NEXT_FILE),
                // It may be a late companion, which looks for its set among what is filed.
                Some(_) => Name::of(first.bundle.0[0].name()).need() == Need::Unknown,
            };
            if !group.judged.is_empty() && (is_full || tasks.front().is_none_or(must_wait)) {
                self.place(&mut placer, std::mem::take(&mut group), &mut tasks)?;
                continue;
            }
            let Some(first) = tasks.front_mut() else { break };
            self.observer.in_hand(&first.bundle.0[0].path);
            let Some(answer) = first.answer.take() else {
                let (ticket, answer) = self.next_answer()?;
                tasks[ticket - settled].answer = Some(answer);
                continue;
            };
            let Some(Task { bundle, readings, .. }) = tasks.pop_front() else { break };
            settled += 1;
            match self.decide(&bundle, answer) {
                Ok(decision) if !self.setup.dry_run => {
                    let judged = (bundle, decision);
                    // A chat model takes seconds, and a copy may take minutes.
                    let goes_now = !placer.can_group(&judged) || !self.setup.settings.model.name.is_empty();
                    group.judged.push(judged);
                    group.readings.push(readings);
                    group.began.get_or_insert_with(Instant::now);
                    if goes_now {
                        self.place(&mut placer, std::mem::take(&mut group), &mut tasks)?;
                    }
                }
                decided => {
                    let rehearsed = decided.and_then(|decision| placer.rehearse(&bundle, &decision));
                    self.settle(&bundle, readings, rehearsed, &mut tasks)?;
                }
            }
        }
        Ok(())
    }

    /// Has a worker read a bundle, and says whether one had room.
    fn submit(&mut self, ticket: usize, bundle: &Bundle) -> Result<bool> {
        let job = || Job::new(bundle.0.iter().map(|file| file.path.as_path()), self.setup, self.judge.questions());
        let submitted = match is_quick(bundle) {
            true => self.pool.submit_quick(ticket, &job()),
            false if self.pool.has_room() => self.pool.submit(ticket, &job()).map(|()| true),
            false => Ok(false),
        };
        submitted.doing("start a worker for", &self.inbox.folder)
    }

    fn place(&mut self, placer: &mut Placer, group: Group, tasks: &mut VecDeque<Task>) -> Result<()> {
        self.crew.pace()?;
        let outcomes = match self.runs.during(self.observer.absence(), self.ledger.store()) {
            Ok(run) => placer.place_all(&group.judged, run),
            Err(error) => {
                group.judged.iter().for_each(|(bundle, _)| self.fail(bundle, &error));
                return Ok(());
            }
        };
        // Every file that has moved is reported, even if the work was put aside on the way.
        let mut result = Ok(());
        for (((bundle, _), readings), outcome) in group.judged.iter().zip(group.readings).zip(outcomes) {
            result = result.and(self.settle(bundle, readings, outcome, tasks));
        }
        result
    }

    /// Reports what became of a bundle, or has it read again.
    fn settle(
        &mut self,
        bundle: &Bundle,
        readings: u32,
        outcome: Result<Vec<Draft>>,
        tasks: &mut VecDeque<Task>,
    ) -> Result<()> {
        match outcome {
            Ok(drafts) => drafts.into_iter().for_each(|draft| self.observer.report(draft.into())),
            Err(error @ Error::Interrupted(_)) => return Err(error),
            Err(Error::LeftAlone(skip)) => report_all(bundle, Outcome::Skipped, &skip, self.observer),
            Err(Error::Changed) => match self.read_again(bundle, readings) {
                Ok(bundle) => tasks.push_back(Task { bundle, readings: readings + 1, answer: None }),
                Err(skip) => report_all(bundle, Outcome::Skipped, &skip, self.observer),
            },
            Err(error) => self.fail(bundle, &error),
        }
        Ok(())
    }

    fn next_answer(&mut self) -> Result<(usize, Answer)> {
        match self.pool.next_answer()?.ok_or(Interrupted)? {
            (_, Err(unfit @ Failure::Unfit)) => {
                Err(io::Error::other(unfit)).doing("start a worker for", &self.inbox.folder)
            }
            (ticket, answer) => Ok((ticket, answer.unwrap_or_else(|failure| Err(Complaint(failure.to_string()))))),
        }
    }

    fn decide(&mut self, bundle: &Bundle, answer: Answer) -> Result<Decision> {
        if !bundle.0.iter().all(|file| file.afresh().is_some_and(|now| now.stamp == file.stamp)) {
            return Err(Error::Changed);
        }
        self.judge.decide(answer.map_err(Error::Unreadable)?, bundle, self.inbox, self.observer)
    }

    /// The bundle as it is now, or why it must wait.
    fn read_again(&self, bundle: &Bundle, readings: u32) -> Result<Bundle, Skip> {
        let files: Vec<Entry> = bundle.0.iter().map(Entry::afresh).collect::<Option<_>>().ok_or(Skip::Gone)?;
        let young = files.iter().find_map(|file| file.too_young(&self.setup.settings.filing, SystemTime::now()));
        young.or((readings >= READINGS).then_some(Skip::Changing)).map_or(Ok(Bundle(files)), Err)
    }

    fn fail(&mut self, bundle: &Bundle, error: &Error) {
        // A full or read-only disk is not held against the files that met it: they should go once it is mended.
        let own = [ErrorKind::InvalidFilename, ErrorKind::InvalidInput, ErrorKind::FileTooLarge];
        if !self.setup.dry_run && (matches!(error, Error::Unreadable(_)) || own.into_iter().any(|kind| error.is(kind)))
        {
            let Entry { path, stamp, changed, .. } = &bundle.0[0];
            // Uncounted, it is only tried once more than it should be.
            if self.ledger.store().count_failure(path, *stamp, *changed, &error.to_string()).is_err() {
                tracing::warn!("cannot count a failure");
            }
        }
        report_all(bundle, Outcome::Failed, error, self.observer);
    }
}

pub(crate) fn report_all(bundle: &Bundle, outcome: Outcome, reason: &dyn ToString, observer: &mut dyn Observer) {
    bundle.0.iter().for_each(|file| observer.report(Report::unmoved(&file.path, outcome, reason.to_string())));
}
