//! Asks a program a question, without blocking the runtime or starting a thread.

use std::os::fd::OwnedFd;
use std::process::{Child, Command, Stdio};

use tokio::io::AsyncReadExt;
use tokio::net::unix::pipe::Receiver;

use crate::Error;
use crate::error::{TIMEOUT, within};

const MAX_OUTPUT_BYTES: u64 = 16 << 20;

/// What the program prints, untranslated. One that fails usually prints nothing; one that hangs is killed.
pub(crate) async fn output(program: &str, arguments: &[&str]) -> Result<String, Error> {
    let mut command = Command::new(program);
    command.args(arguments);
    output_of(&mut command).await
}

/// The same, for a command that is already made.
pub(crate) async fn output_of(command: &mut Command) -> Result<String, Error> {
    let (_running, pipe) = start(command)?;
    let mut printed = Vec::new();
    within(TIMEOUT, async { Ok(pipe.take(MAX_OUTPUT_BYTES).read_to_end(&mut printed).await?) }).await?;
    Ok(String::from_utf8_lossy(&printed).into_owned())
}

/// Starts a program, and gives what it prints, untranslated, as it comes.
pub(crate) fn start(command: &mut Command) -> Result<(Running, Receiver), Error> {
    command.env("LC_ALL", "C").stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    let started = command.spawn();
    let started =
        started.inspect_err(|error| tracing::debug!(program = ?command.get_program(), %error, "cannot start"));
    let mut running = Running(started?);
    let pipe = Receiver::from_owned_fd(OwnedFd::from(running.0.stdout.take().ok_or(Error::Closed)?))?;
    Ok((running, pipe))
}

/// Leaves no process behind, even if the question is cancelled.
pub(crate) struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
