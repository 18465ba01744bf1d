//! Runs nisse from nisse.

use std::os::unix::process::CommandExt;
use std::process::{Command, Output, Stdio};

/// This very program, even after an upgrade has replaced its file.
pub fn myself(arguments: &[&str]) -> Command {
    let mut command = Command::new("/proc/self/exe");
    command.arg0("nisse").args(arguments);
    command
}

/// The kernel calls such a run `exe`, which is what lists of processes would show.
pub fn take_name() {
    if rustix::thread::name().is_ok_and(|name| name.as_c_str() == c"exe")
        && let Err(error) = rustix::thread::set_name(c"nisse")
    {
        tracing::debug!(%error, "cannot name the process");
    }
}

/// Why such a run failed.
pub fn complaint(output: &Output) -> String {
    match String::from_utf8_lossy(&output.stderr).trim().trim_start_matches("nisse: ") {
        "" => format!("nisse ended with {}", output.status),
        complaint => complaint.to_owned(),
    }
}

/// Lets a program go on after this one, and without its terminal.
pub fn detached(command: &mut Command) -> &mut Command {
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0)
}
