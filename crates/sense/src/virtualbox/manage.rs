//! Runs `VBoxManage`.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rustix::fs::{MemfdFlags, memfd_create};

use crate::program::Running;

const PROGRAM: &str = "VBoxManage";
const MAX_OUTPUT_BYTES: u64 = 1 << 20;
const MAX_COMPLAINT_CHARS: usize = 400;
const GLANCE: Duration = Duration::from_millis(20);

/// Why VirtualBox could not be used.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// It is not installed.
    #[error("VBoxManage was not found; install VirtualBox, or add its folder to PATH")]
    Missing,
    /// It did not finish, and was ended.
    #[error("VBoxManage did not finish in {0} s; see whether VirtualBox's own window works")]
    Timeout(u64),
    /// It said no, in these words.
    #[error("VBoxManage said: {0}")]
    Refused(String),
    /// Its answer could not be read.
    #[error("VBoxManage did not tell {0}; nisse needs VirtualBox 6.1 or later")]
    Unclear(&'static str),
    /// It could not be run.
    #[error("cannot run VBoxManage: {0}")]
    Io(#[from] io::Error),
}

/// Runs `VBoxManage` for `limit` at most, and gives what it printed. No shell reads the arguments.
pub fn manage(arguments: &[&str], limit: Duration) -> Result<String, Error> {
    // Files, as what it starts may keep a pipe open for as long as the machine runs.
    let scratch = || memfd_create(PROGRAM, MemfdFlags::CLOEXEC).map(File::from).map_err(io::Error::from);
    let (output, errors) = (scratch()?, scratch()?);
    let mut command = command(arguments);
    // Untranslated, and in UTF-8, which a name may need. In a group of its own, Ctrl+C here spares the machine.
    command.env("LC_ALL", "C.UTF-8").env_remove("LANGUAGE").process_group(0);
    let child = command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(errors.try_clone()?).spawn();
    let mut running = Running(child.map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => Error::Missing,
        _ => error.into(),
    })?);
    let began = Instant::now();
    loop {
        let ended = running.0.try_wait()?;
        if output.metadata()?.len() + errors.metadata()?.len() > MAX_OUTPUT_BYTES {
            return Err(io::Error::other("it printed more than a megabyte").into());
        }
        match ended {
            Some(status) if status.success() => return Ok(content(&output)?),
            Some(status) => return Err(Error::Refused(complaint(&content(&errors)?).unwrap_or(status.to_string()))),
            None if began.elapsed() > limit => return Err(Error::Timeout(limit.as_secs())),
            None => std::thread::sleep(GLANCE),
        }
    }
}

/// `VBoxManage` starts VirtualBox's service, and that starts the machines. Inside nisse's systemd unit they would all
/// be killed when nisse restarts, so there they get a scope of their own.
fn command(arguments: &[&str]) -> Command {
    // Some versions of systemd-run would expand a dollar sign.
    let apart = crate::scope::is_in_service() && !arguments.concat().contains('$');
    let mut command = Command::new(if apart { "systemd-run" } else { PROGRAM });
    if apart {
        command.args(["--user", "--scope", "--quiet", "--collect", "--description=VirtualBox", "--", PROGRAM]);
    }
    command.args(arguments);
    command
}

fn content(file: &File) -> io::Result<String> {
    let mut bytes = vec![0; file.metadata()?.len().min(MAX_OUTPUT_BYTES) as usize];
    file.read_exact_at(&mut bytes, 0)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The first error. What follows it is the failed call with its arguments, of which one may be a password.
fn complaint(errors: &str) -> Option<String> {
    let marked = errors.lines().find_map(|line| Some(line.split_once("error: ")?.1));
    let line = marked.or_else(|| errors.lines().rfind(|line| !line.trim().is_empty()))?;
    Some(line.trim().chars().take(MAX_COMPLAINT_CHARS).collect())
}
