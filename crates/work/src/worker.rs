//! The worker's side: giving up what it does not need, and answering jobs.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Write};
use std::time::Instant;

use landlock::{ABI, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, path_beneath_rules};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// What a worker that reads files is called in a list of processes.
pub const WORKER_NAME: &std::ffi::CStr = c"nisse-worker";

/// The most memory that a worker, or a program that it runs, may ask for.
pub const MEMORY_LIMIT: u64 = 2 << 30;

/// Limits this process and its children: bounded memory, no core dumps, no sockets and, where the kernel has
/// Landlock, no changes to any file. Call it before starting threads.
pub fn confine() -> io::Result<()> {
    let _ = rustix::thread::set_name(WORKER_NAME);
    // When memory runs out, the kernel should take a worker before anything of the owner's.
    let _ = std::fs::write("/proc/self/oom_score_adj", "1000");
    let most = Some(getrlimit(Resource::Data).current.map_or(MEMORY_LIMIT, |already| already.min(MEMORY_LIMIT)));
    setrlimit(Resource::Data, Rlimit { current: most, maximum: most })?;
    forbid_core_dumps()?;
    let confined = forbid_writing().map_err(io::Error::other).and_then(|()| forbid_sockets().map_err(io::Error::other));
    confined.inspect_err(|error| tracing::error!(%error, "a worker cannot confine itself"))
}

/// Keeps the memory of this process, and of the programs that it starts, off the disk after a crash.
///
/// It stays "dumpable": the desktop's portals refuse a caller whose `/proc` entries they cannot open.
pub fn forbid_core_dumps() -> io::Result<()> {
    // The kernel ignores a limit of 0 where dumps are piped to a program. A limit of 1 stops those too.
    let maximum = getrlimit(Resource::Core).maximum;
    setrlimit(Resource::Core, Rlimit { current: Some(maximum.map_or(1, |most| most.min(1))), maximum })?;
    // A dump that is made anyway, as for a socket, then holds none of the memory.
    match std::fs::write("/proc/self/coredump_filter", "0") {
        // This kernel makes no dumps.
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        written => written,
    }
}

fn forbid_writing() -> Result<(), landlock::RulesetError> {
    let writing = AccessFs::from_write(ABI::V3);
    let rules = Ruleset::default().handle_access(writing)?.create()?;
    rules.add_rules(path_beneath_rules(["/dev/null"], writing))?.restrict_self().map(drop)
}

fn forbid_sockets() -> Result<(), seccompiler::Error> {
    // io_uring can open sockets without the socket call.
    let calls = BTreeMap::from([libc::SYS_socket, libc::SYS_io_uring_setup].map(|call| (call, Vec::new())));
    let refusal = SeccompAction::Errno(libc::EACCES.cast_unsigned());
    let filter = SeccompFilter::new(calls, SeccompAction::Allow, refusal, std::env::consts::ARCH.try_into()?)?;
    seccompiler::apply_filter(&BpfProgram::try_from(filter)?)
}

/// Why a worker could not do a job. An error crosses from one process to another as its words.
#[derive(Clone, Debug, Serialize, serde::Deserialize, thiserror::Error)]
#[error("{0}")]
pub struct Complaint(pub String);

/// Answers each job on standard input with a line on standard output, until the input ends.
pub fn serve<J: DeserializeOwned, A: Serialize>(mut answer: impl FnMut(J) -> A) -> io::Result<()> {
    let pid = std::process::id();
    tracing::debug!(pid, takes = std::any::type_name::<J>(), "a worker has started");
    for line in io::stdin().lock().lines() {
        let (job, began) = (serde_json::from_str(&line?)?, Instant::now());
        let mut reply = serde_json::to_vec(&answer(job))?;
        tracing::debug!(pid, took = ?began.elapsed(), bytes = reply.len(), "a worker answers");
        reply.push(b'\n');
        io::stdout().write_all(&reply)?;
    }
    Ok(())
}
