//! The log that `--verbose` and `RUST_LOG` turn on. No level holds a title, a file's name, a text or a token.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd};

use anyhow::Context;
use tracing::Level;
use tracing_subscriber::filter::{Targets, filter_fn};
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;

/// Whose log it is.
#[derive(Clone, Copy, PartialEq)]
pub enum Process {
    Main,
    Worker,
}

/// Starts the log on standard error, if one is wanted. `RUST_LOG` comes before `verbose`.
pub fn start(verbose: bool, process: Process) -> anyhow::Result<()> {
    // `RUST_LOG` may be meant for another program, in a form that is not known here.
    let asked = std::env::var("RUST_LOG").ok().filter(|text| !text.is_empty()).and_then(|text| text.parse().ok());
    let Some(wanted) = asked.or_else(|| verbose.then(|| Targets::new().with_default(Level::DEBUG))) else {
        return Ok(());
    };
    let output = File::from(io::stderr().as_fd().try_clone_to_owned().context("cannot start the log")?);
    if process == Process::Worker {
        discard_standard_error().context("cannot start the log")?;
        std::panic::set_hook(Box::new(|panic| {
            tracing::error!(at = panic.location().map(ToString::to_string), "a panic")
        }));
    }
    // Libraries log the messages that they carry, which hold titles and texts.
    let ours = filter_fn(|event| event.target().starts_with("nisse"));
    let lines = tracing_subscriber::fmt::layer().with_writer(output).log_internal_errors(false);
    tracing_subscriber::registry().with(lines).with(ours).with(wanted).init();
    if process == Process::Main {
        tracing::debug!(version = env!("CARGO_PKG_VERSION"), pid = std::process::id(), "the log begins");
    }
    Ok(())
}

/// A parser's complaints, and its panics' messages, may quote the document.
fn discard_standard_error() -> io::Result<()> {
    let null = File::options().write(true).open("/dev/null")?;
    // SAFETY: both descriptors are open, and standard error stays so.
    match unsafe { libc::dup2(null.as_raw_fd(), libc::STDERR_FILENO) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}
