//! The disc that installs Clippy in Windows 98.

use std::fs::{self, Permissions};
use std::io::ErrorKind;
use std::net::{Ipv4Addr, SocketAddr};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, bail, ensure};

use crate::notices::note;
use crate::{Client, Home};

const PROGRAMS: [&str; 2] = ["SOLCHAT.EXE", "SOLCLIP.EXE"];

macro_rules! installer {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../../guest/installer/", $name)))),*] };
}
const INSTALLER: [(&str, &str); 7] = installer![
    "INSTALL.BAT",
    "INSTALL.REG",
    "README.TXT",
    "SEAMLESS.HTM",
    "SEAMLESS.REG",
    "UNINSTAL.BAT",
    "UNINSTAL.REG"
];

/// Writes its image, for a guest that reaches this machine at `address`. Gives the port that the guest will call.
pub fn write_guest_disc(
    home: &Home,
    file: &Path,
    programs: Option<PathBuf>,
    address: Ipv4Addr,
    force: bool,
) -> anyhow::Result<u16> {
    ensure!(force || file.symlink_metadata().is_err(), "{} exists; --force replaces it", file.display());
    let (programs, port, key) = (find_programs(programs)?, port(home)?, home.bridge_token()?);
    let settings = format!("[Host]\nAddress={address}\nPort={port}\nKey={}\n", key.reveal());

    let disc = tempfile::Builder::new().permissions(Permissions::from_mode(0o700)).tempdir()?;
    for name in PROGRAMS {
        let program = programs.join(name);
        fs::copy(&program, disc.path().join(name)).with_context(|| format!("cannot copy {}", program.display()))?;
    }
    for (name, text) in INSTALLER.into_iter().chain([("SOLCHAT.INI", settings.as_str())]) {
        fs::write(disc.path().join(name), text.lines().flat_map(|line| [line, "\r\n"]).collect::<String>())?;
    }
    publish(disc.path(), file, force).with_context(|| format!("cannot write {}", file.display()))?;
    Ok(port)
}

/// The folder that was named, or else the first usual one that holds both programs.
fn find_programs(named: Option<PathBuf>) -> anyhow::Result<PathBuf> {
    let complete = |folder: &PathBuf| PROGRAMS.iter().all(|name| folder.join(name).is_file());
    let both = PROGRAMS.join(" and ");
    if let Some(folder) = named {
        ensure!(complete(&folder), "{} does not hold {both}; `make guest` builds them", folder.display());
        return Ok(folder);
    }
    let beside = std::env::current_exe()?.with_file_name("");
    let shared = std::env::var_os("XDG_DATA_DIRS").filter(|list| !list.is_empty());
    let shared = shared.unwrap_or_else(|| "/usr/local/share:/usr/share".into());
    let shared = std::env::split_paths(&shared).filter(|it| it.is_absolute()).map(|it| it.join("nisse/guest"));
    let mut usual = ["../share/nisse/guest", "../../guest"].into_iter().map(|it| beside.join(it)).chain(shared);
    usual.find(complete).with_context(|| {
        format!("cannot find {both}; run `make guest` in nisse's source, then `make install` or use --programs")
    })
}

/// The running daemon's port, or else the one that it will have.
fn port(home: &Home) -> anyhow::Result<u16> {
    const MEND: &str = "run `nisse config set web.listen 127.0.0.1:8010`, and start the daemon without --listen";
    let set = home.settings()?.web.listen;
    ensure!(set.port() != 0, "web.listen has port 0, so the guest would lose the daemon at its next start; {MEND}");
    let real: SocketAddr = match Client::find(home)? {
        Some(daemon) => daemon.address()?,
        None => set,
    };
    ensure!(real.ip() == Ipv4Addr::LOCALHOST, "a guest reaches only 127.0.0.1, and nisse listens on {real}; {MEND}");
    if real != set {
        note(format_args!("nisse: the daemon listens on {real}, not on web.listen; keep starting it that way"));
    }
    Ok(real.port())
}

/// Makes an image of a folder, which appears whole or not at all, and for its owner alone.
fn publish(disc: &Path, file: &Path, force: bool) -> anyhow::Result<()> {
    let draft = tempfile::NamedTempFile::new_in(std::path::absolute(file)?.with_file_name(""))?;
    master(disc, draft.path())?;
    draft.as_file().sync_all()?;
    if force { draft.persist(file) } else { draft.persist_noclobber(file) }.map_err(|failure| failure.error)?;
    Ok(())
}

/// Plain ISO 9660 with 8.3 names, which even DOS reads.
fn master(disc: &Path, image: &Path) -> anyhow::Result<()> {
    let mut xorriso = Command::new("xorriso");
    xorriso.args(["-no_rc", "-as", "mkisofs", "-quiet", "--norock", "-iso-level", "1", "-V", "SOLCHAT98", "-o"]);
    let output = match xorriso.arg(image).arg(".").current_dir(disc).output() {
        Err(error) if error.kind() == ErrorKind::NotFound => bail!("xorriso is missing; install that package"),
        other => other.context("cannot run xorriso")?,
    };
    let said = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "xorriso failed: {}", said.split_whitespace().collect::<Vec<_>>().join(" "));
    Ok(())
}
