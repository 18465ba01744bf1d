//! Hands jobs to worker processes and collects their answers, as lines of JSON.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::pipe::{fcntl_getpipe_size, fcntl_setpipe_size};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tracing::level_filters::LevelFilter;

use crate::child::Child;
use crate::crew::{Crew, Interrupted, OnYield};

/// A worker parses files from anywhere, so what it says is bounded like any other input.
const LONGEST_ANSWER: usize = 1 << 20;

/// How often a wait for answers looks at the clock.
const TICK: Timespec = Timespec { tv_sec: 0, tv_nsec: 200_000_000 };

/// Bytes that a worker's pipes are asked to hold, so that it can go on while its answers wait.
const PIPE: usize = 256 << 10;

/// Why one job got no answer. Its worker is ended, and the next job gets a new one.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// It ran out of time.
    #[error("reading it took more than {} s", .0.as_secs())]
    TimedOut(Duration),
    /// The worker crashed, ran out of memory or talked nonsense.
    #[error("the worker that read it stopped ({0})")]
    Crashed(String),
    /// The worker exited with status 1, by which it says that it can do no job at all here.
    #[error("it cannot run here; `nisse worker </dev/null` says why")]
    Unfit,
    /// There is no worker.
    #[error("no worker could be started: {0}")]
    NotStarted(io::Error),
}

/// A job's ticket, and how it ended.
type Ended<A> = (usize, Result<A, Failure>);

/// Up to a fixed number of workers, started when they are needed and ended when the pool is dropped.
pub struct Pool {
    crew: Crew,
    command: Box<dyn Fn() -> Command + Send>,
    size: usize,
    timeout: Duration,
    on_yield: OnYield,
    workers: Vec<Worker>,
}

struct Worker {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    heard: Vec<u8>,
    /// The job in hand, and those behind it.
    jobs: VecDeque<Job>,
    /// The crew's clock when the one in hand began.
    began: Duration,
    /// Bytes that can be sent to it without waiting for it to read them.
    room: usize,
}

struct Job {
    ticket: usize,
    line: Vec<u8>,
    /// It will take next to no time, so another may wait behind it.
    is_quick: bool,
}

impl Job {
    fn new(ticket: usize, job: &impl Serialize, is_quick: bool) -> io::Result<Self> {
        let mut line = serde_json::to_vec(job)?;
        line.push(b'\n');
        Ok(Self { ticket, line, is_quick })
    }
}

impl Pool {
    /// A pool of at most `size` workers started by `command`, giving each job `timeout` of unfrozen time.
    pub fn new(crew: Crew, size: usize, timeout: Duration, command: impl Fn() -> Command + Send + 'static) -> Self {
        Self { crew, command: Box::new(command), size, timeout, on_yield: OnYield::Freeze, workers: Vec::new() }
    }

    pub(crate) fn yielding(self, on_yield: OnYield) -> Self {
        Self { on_yield, ..self }
    }

    /// Whether another job can start now.
    pub fn has_room(&self) -> bool {
        self.workers.iter().filter(|worker| worker.is_busy()).count() < self.size
    }

    /// Ends every worker and forgets their jobs.
    pub fn clear(&mut self) {
        self.workers.clear();
    }

    /// Ends the workers that are in the middle of a job.
    pub fn cancel(&mut self) {
        self.workers.retain(|worker| !worker.is_busy());
    }

    /// Starts a job, whose answer will carry `ticket`. An error means that no worker could be started.
    pub fn submit(&mut self, ticket: usize, job: &impl Serialize) -> io::Result<()> {
        self.start(Job::new(ticket, job, false)?)
    }

    /// Starts a job that will take next to no time, or has it wait behind others of its sort. Says whether there was room.
    pub fn submit_quick(&mut self, ticket: usize, job: &impl Serialize) -> io::Result<bool> {
        let job = Job::new(ticket, job, true)?;
        if self.has_room() {
            return self.start(job).map(|()| true);
        }
        let can_take = |worker: &&mut Worker| worker.has_room_for(&job);
        let least_busy = self.workers.iter_mut().filter(can_take).min_by_key(|worker| worker.jobs.len());
        Ok(least_busy.map(|worker| worker.send(job)).is_some())
    }

    fn start(&mut self, job: Job) -> io::Result<()> {
        // A worker that died while idle is not the next job's fault.
        self.workers.retain(|worker| worker.is_busy() || !worker.child.has_exited());
        let free = match self.workers.iter().position(|worker| !worker.is_busy()) {
            Some(free) => free,
            None => self.hire()?,
        };
        self.workers[free].began = self.crew.clock();
        self.workers[free].send(job);
        Ok(())
    }

    /// Whether any worker has something to say within a while.
    pub fn answers_within(&self, wait: Duration) -> bool {
        self.readable(Timespec::try_from(wait).unwrap_or(TICK)).iter().any(|(_, readable)| *readable)
    }

    /// Gives one job to a pool that has no other, and waits for its answer.
    pub fn ask<A: DeserializeOwned>(&mut self, job: &impl Serialize) -> Result<Result<A, Failure>, Interrupted> {
        match self.submit(0, job) {
            Ok(()) => Ok(self.next_answer()?.ok_or(Interrupted)?.1),
            Err(error) => Ok(Err(Failure::NotStarted(error))),
        }
    }

    /// Waits for any job to end; none if no job is running. Frozen for too long, it ends the workers instead.
    pub fn next_answer<A: DeserializeOwned>(&mut self) -> Result<Option<Ended<A>>, Interrupted> {
        while self.workers.iter().any(Worker::is_busy) {
            self.crew.pace().inspect_err(|_| self.clear())?;
            let readable = self.readable(TICK);
            let now = self.crew.clock();
            for (index, readable) in readable {
                let worker = &mut self.workers[index];
                let answer = match readable {
                    true => worker.listen().transpose(),
                    false => (now - worker.began > self.timeout).then_some(Err(Failure::TimedOut(self.timeout))),
                };
                let Some(answer) = answer else { continue };
                let Some(job) = worker.jobs.pop_front() else { continue };
                worker.began = now;
                if let Err(failure) = &answer {
                    tracing::warn!(%failure, "a worker gave no answer");
                    self.replace(index).map_err(|_| Interrupted)?;
                }
                return Ok(Some((job.ticket, answer)));
            }
        }
        Ok(None)
    }

    /// Ends a worker, and gives the jobs that waited behind its last one to a new one.
    fn replace(&mut self, index: usize) -> io::Result<()> {
        let waiting = std::mem::take(&mut self.workers.remove(index).jobs);
        if !waiting.is_empty() {
            let new = self.hire()?;
            self.workers[new].began = self.crew.clock();
            waiting.into_iter().for_each(|job| self.workers[new].send(job));
        }
        Ok(())
    }

    fn hire(&mut self) -> io::Result<usize> {
        let mut command = (self.command)();
        // A parser's complaints may quote the document. A worker that logs discards them itself.
        let log = if LevelFilter::current() >= LevelFilter::DEBUG { Stdio::inherit() } else { Stdio::null() };
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(log);
        let started = self.crew.spawn(command, self.on_yield);
        let mut child = started.inspect_err(|error| tracing::warn!(%error, "cannot start a worker"))?;
        let (input, output) = child.take_pipes().ok_or_else(|| io::Error::other("the worker has no pipes"))?;
        if let Err(error) = fcntl_setpipe_size(&output, PIPE) {
            tracing::debug!(%error, "a worker's pipe stays small");
        }
        // A pipe is filled by the page, so a part of it may be lost to each write.
        let room = fcntl_getpipe_size(&input)? / 2;
        let (output, heard, jobs, began) = (BufReader::new(output), Vec::new(), VecDeque::new(), Duration::ZERO);
        self.workers.push(Worker { child, input, output, heard, jobs, began, room });
        Ok(self.workers.len() - 1)
    }

    /// Waits a moment, and says of each busy worker whether it has something to read.
    fn readable(&self, wait: Timespec) -> Vec<(usize, bool)> {
        let busy = || self.workers.iter().enumerate().filter(|(_, worker)| worker.is_busy());
        if let Some((index, _)) = busy().find(|(_, worker)| !worker.output.buffer().is_empty()) {
            return vec![(index, true)];
        }
        let mut pipes: Vec<PollFd> =
            busy().map(|(_, worker)| PollFd::new(worker.output.get_ref(), PollFlags::IN)).collect();
        // An interrupted wait reports nothing readable, and is simply made again.
        let _ = poll(&mut pipes, Some(&wait));
        busy().zip(&pipes).map(|((index, _), pipe)| (index, !pipe.revents().is_empty())).collect()
    }
}

impl Worker {
    fn is_busy(&self) -> bool {
        !self.jobs.is_empty()
    }

    fn send(&mut self, job: Job) {
        // A broken pipe shows as a crash when the answer is awaited.
        let _ = self.input.write_all(&job.line);
        self.jobs.push_back(job);
    }

    /// Whether a job can wait behind those that it has, without our having to wait for it to be read.
    fn has_room_for(&self, job: &Job) -> bool {
        let queued: usize = self.jobs.iter().map(|job| job.line.len()).sum();
        self.jobs.iter().all(|job| job.is_quick) && queued + job.line.len() <= self.room
    }

    /// Reads what has come, without waiting for the rest: the worker may be frozen in mid-sentence.
    fn listen<A: DeserializeOwned>(&mut self) -> Result<Option<A>, Failure> {
        let piece = self.output.fill_buf().unwrap_or_default();
        let length = piece.iter().position(|byte| *byte == b'\n').map_or(piece.len(), |end| end + 1);
        self.heard.extend_from_slice(&piece[..length]);
        self.output.consume(length);
        if length == 0 || self.heard.len() > LONGEST_ANSWER {
            return Err(match self.child.end() {
                Ok(end) if end.code() == Some(1) => Failure::Unfit,
                end => Failure::Crashed(end.map_or_else(|error| error.to_string(), |end| end.to_string())),
            });
        }
        if !self.heard.ends_with(b"\n") {
            return Ok(None);
        }
        let answer = serde_json::from_slice(&std::mem::take(&mut self.heard));
        answer.map(Some).map_err(|_| Failure::Crashed("its answer made no sense".to_owned()))
    }
}
