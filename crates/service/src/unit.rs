//! The systemd unit's text, and the places where it may be.

use std::path::{Path, PathBuf};

use anyhow::Context;
use nisse_settings::Paths;

/// What systemd calls it.
pub const NAME: &str = "nisse.service";

/// Where the package puts the unit. A unit of the owner's own shadows it.
pub const PACKAGED: &str = "/usr/lib/systemd/user/nisse.service";

const WRITTEN: &str = "# Written by `nisse service install`.\n";
const TEXT: &str = include_str!("../../../packaging/nisse.service");

/// What says where nisse's files, models and programs are, and whether it may fetch them. The user manager does not see
/// a shell's variables.
const CARRIED_OVER: [&str; 9] = [
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "XDG_STATE_HOME",
    "XDG_CACHE_HOME",
    "HF_HOME",
    "HF_HUB_CACHE",
    "HF_ENDPOINT",
    "HF_HUB_OFFLINE",
    "OLLAMA_MODELS",
];

/// Where a unit of the owner's own goes.
pub fn own_file() -> anyhow::Result<PathBuf> {
    Ok(dirs::config_dir().context("there is no home folder")?.join("systemd/user").join(NAME))
}

/// The command that a unit file runs.
pub fn command_in(file: &Path) -> Option<String> {
    std::fs::read_to_string(file).ok()?.lines().find_map(|line| line.strip_prefix("ExecStart=")).map(str::to_owned)
}

/// Whether a unit's command runs this very program.
pub fn runs_us(command: &str) -> anyhow::Result<bool> {
    let us = std::env::current_exe()?;
    let unquoted = command.split_once(" run").and_then(|(program, _)| Path::new(program).canonicalize().ok());
    Ok(unquoted.is_some_and(|program| program == us) || command.starts_with(&start(&us)?))
}

/// Where [`environment`] goes. Its name sorts before the owner's own drop-ins, which therefore win.
pub fn environment_file() -> anyhow::Result<PathBuf> {
    Ok(own_file()?.with_extension("service.d").join("00-shell.conf"))
}

/// A drop-in with this shell's variables.
pub fn environment() -> anyhow::Result<String> {
    let chosen_home = Paths::chosen_home()?.map(|home| ("NISSE_HOME", home.into_os_string()));
    let variables = CARRIED_OVER.into_iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
    let path = std::env::var_os("PATH").unwrap_or_default();
    // A relative folder would mean another one in the service.
    let folders = std::env::split_paths(&path).filter(|folder| folder.is_absolute() && text(folder).is_ok());
    let path = Some(("PATH", std::env::join_paths(folders)?)).filter(|(_, path)| !path.is_empty());
    let mut lines = format!("{WRITTEN}[Service]\n");
    for (name, value) in variables.chain(chosen_home).chain(path) {
        lines += &format!("Environment={}\n", quoted(&format!("{name}={}", text(value.as_ref())?)));
    }
    Ok(lines)
}

/// The unit to write for the owner; none if the packaged one does the same.
pub fn own_text() -> anyhow::Result<Option<String>> {
    if command_in(PACKAGED.as_ref()).map_or(Ok(false), |command| runs_us(&command))? {
        return Ok(None);
    }
    let ours = format!("ExecStart={}", start(&std::env::current_exe()?)?);
    // Only the package is sure to have installed the man page.
    let lines = TEXT.lines().filter(|line| !line.starts_with("Documentation="));
    let lines: Vec<&str> = lines.map(|line| if line.starts_with("ExecStart=") { &ours } else { line }).collect();
    Ok(Some(format!("{WRITTEN}{}\n", lines.join("\n"))))
}

fn start(program: &Path) -> anyhow::Result<String> {
    Ok(format!("{} run", quoted(text(program)?)))
}

/// A path as a unit or the settings can hold it.
pub fn text(path: &Path) -> anyhow::Result<&str> {
    let text = path.to_str().filter(|text| !text.contains(char::is_control));
    text.with_context(|| format!("a service cannot name {}; use a path of plain text", path.display()))
}

/// One word of a unit file. `$` needs nothing: systemd expands it neither in a program's path nor in `Environment`.
fn quoted(word: &str) -> String {
    format!("\"{}\"", word.replace('\\', "\\\\").replace('"', "\\\"").replace('%', "%%"))
}
