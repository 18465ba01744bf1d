//! Runs a media decoder on the open file, through its standard input and output.

use std::process::{Command, Stdio};

use crate::input::{Input, at_most};
use crate::{Trouble, limits};

/// What a decoder calls the file that it is given. Unlike a pipe, it can be sought in.
pub const INPUT: &str = "/dev/stdin";

/// A program, and the Debian package that has it.
pub struct Program {
    pub name: &'static str,
    pub package: &'static str,
}

impl Program {
    /// What it prints, up to [`limits::DECODED_BYTES`].
    pub fn run(&self, arguments: &[&str], input: &Input) -> Result<Vec<u8>, Trouble> {
        let Self { name, package } = self;
        let file = input.file.try_clone().map_err(Trouble::damaged)?;
        let mut command = Command::new(name);
        command.args(arguments).stdin(file).stdout(Stdio::piped()).stderr(Stdio::null());
        let missing = |_| Trouble::NoOcr(format!("{name} cannot be started; install the package {package}"));
        let mut child = command.spawn().map_err(missing)?;
        // The pipe is closed after this, which ends a program that has more to say.
        let output = child.stdout.take().map(|pipe| at_most(pipe, limits::DECODED_BYTES));
        let status = child.wait().map_err(Trouble::damaged)?;
        match output {
            Some(Ok(output)) if status.success() => Ok(output),
            _ => Err(Trouble::NoOcr(format!("{name} could not decode it ({status})"))),
        }
    }
}
