//! `nisse guest iso`: the disc that installs Clippy in Windows 98.

use std::net::Ipv4Addr;
use std::path::PathBuf;

use clap::{Args, Subcommand};
use nisse_service::{Home, write_guest_disc};

use crate::terminal::{note, say};

#[derive(Subcommand)]
pub enum Guest {
    /// Write the disc that installs Clippy in Windows 98. It holds the bridge key, so keep it private
    #[command(after_help = "Example:\n  nisse guest iso ~/solchat98.iso")]
    Iso(Iso),
}

#[derive(Args)]
pub struct Iso {
    /// The image to write
    #[arg(default_value = "solchat98.iso")]
    pub file: PathBuf,
    /// The folder that holds SOLCHAT.EXE and SOLCLIP.EXE [default: where `make guest` or `make install` put them]
    #[arg(long, value_name = "DIR")]
    pub programs: Option<PathBuf>,
    /// The IPv4 address at which the guest reaches this machine's loopback
    #[arg(long, value_name = "HOST", default_value = "10.0.2.2")]
    pub address: Ipv4Addr,
    /// Replace FILE if it exists
    #[arg(long)]
    pub force: bool,
}

pub fn run(home: &Home, Guest::Iso(Iso { file, programs, address, force }): Guest) -> anyhow::Result<()> {
    let port = write_guest_disc(home, &file, programs, address, force)?;
    say(file.display());
    note(format_args!("Put it in the guest's CD drive and run INSTALL.BAT. The guest will call {address}:{port}."));
    note("This image is private: it holds the bridge key, with which anyone on this machine can chat and drive the");
    note("character. If it gets out, run `nisse token --bridge --rotate`, and install from a new image.");
    Ok(())
}
