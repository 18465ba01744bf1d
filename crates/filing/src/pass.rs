//! One pass over an inbox: workers read ahead while this thread judges and moves the files, in order.

use std::collections::VecDeque;
use std::io::{self, ErrorKind};
use std::time::SystemTime;

use jiff::Timestamp;
use nisse_store::{Draft, Outcome, RunId, RunKind, Store};
use nisse_work::{Complaint, Crew, Failure, Interrupted, Pool};

use crate::error::{Doing, Error, Result};
use crate::filer::{Observer, Setup};
use crate::inbox::{Bundle, Entry, Inbox};
use crate::inspect::{Answer, Job};
use crate::judge::Judge;
use crate::moves::Ledger;
use crate::placing::Placer;
use crate::report::Report;
use crate::skip::Skip;

/// How far reading may run ahead of one slow file.
const LOOKAHEAD: usize = 64;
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

impl Pass<'_> {
    pub(crate) fn run(mut self, ready: Vec<Bundle>) -> Result<()> {
        let mut placer = Placer::new(self.ledger, self.crew, self.inbox, self.runs.kind);
        let mut tasks: VecDeque<Task> =
            ready.into_iter().map(|bundle| Task { bundle, readings: 1, answer: None }).collect();
        // Tickets count from the start of the pass: `settled` is that of the first task left.
        let (mut settled, mut submitted) = (0, 0);
        while self.observer.carry_on() {
            self.crew.pace()?;
            while self.pool.has_room() && submitted - settled < tasks.len().min(LOOKAHEAD) {
                let files = tasks[submitted - settled].bundle.0.iter().map(|file| file.path.as_path());
                let job = Job::new(files, self.setup, self.judge.questions());
                self.pool.submit(submitted, &job).doing("start a worker for", &self.inbox.folder)?;
                submitted += 1;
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
            match self.place(&mut placer, &bundle, answer) {
                Ok(drafts) => drafts.into_iter().for_each(|draft| self.observer.report(draft.into())),
                Err(error @ Error::Interrupted(_)) => return Err(error),
                Err(Error::LeftAlone(skip)) => report_all(&bundle, Outcome::Skipped, &skip, self.observer),
                Err(Error::Changed) => match self.read_again(&bundle, readings) {
                    Ok(bundle) => tasks.push_back(Task { bundle, readings: readings + 1, answer: None }),
                    Err(skip) => report_all(&bundle, Outcome::Skipped, &skip, self.observer),
                },
                Err(error) => self.fail(&bundle, &error),
            }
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

    fn place(&mut self, placer: &mut Placer, bundle: &Bundle, answer: Answer) -> Result<Vec<Draft>> {
        if !bundle.0.iter().all(|file| file.afresh().is_some_and(|now| now.stamp == file.stamp)) {
            return Err(Error::Changed);
        }
        let decision = self.judge.decide(answer.map_err(Error::Unreadable)?, bundle, self.inbox, self.observer)?;
        self.crew.pace()?;
        match self.setup.dry_run {
            true => placer.rehearse(bundle, &decision),
            false => placer.place(bundle, &decision, self.runs.during(self.observer.absence(), self.ledger.store())?),
        }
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
