//! `nisse solstone import`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use indicatif::DecimalBytes;
use nisse_capture::sync::import::{Adoption, Config, adopt_captures};
use nisse_capture::{stream_name, sync, video};
use nisse_filing::count;
use nisse_settings::{Settings, get, set};
use nisse_solstone::Account;

use super::setup::disclose;
use crate::commands::exit_code;
use crate::terminal::{note, say};
use clap::Args;
use nisse_service::Home;

#[derive(Args)]
pub struct Import {
    /// solstone-linux's folder [default: ~/.local/share/solstone-linux]
    pub dir: Option<PathBuf>,
    /// Say what would happen, and change nothing
    #[arg(long, short = 'n')]
    pub dry_run: bool,
    /// Do not transcribe the imported segments
    #[arg(long)]
    pub no_transcripts: bool,
}

const NAME: &str = "solstone-linux";

pub fn run(home: &Home, options: &Import) -> anyhow::Result<ExitCode> {
    let usual = || dirs::home_dir().map(|home| home.join(".local/share").join(NAME));
    let folder = options.dir.clone().or_else(usual).context("there is no home folder; name solstone-linux's folder")?;
    ensure!(options.dir.is_none() || folder.is_dir(), "{} is not a folder", folder.display());
    // Later versions moved their config out of the folder. One that is named comes first all the same.
    let mut places = [dirs::config_dir().map(|config| config.join(NAME)), Some(folder.join("config"))];
    if options.dir.is_some() {
        places.reverse();
    }
    let find = |name| places.iter().flatten().map(|place| place.join(name)).find(|file: &PathBuf| file.exists());
    let (file, captures) = (find("config.json"), folder.join("captures"));
    ensure!(
        file.is_some() || captures.is_dir(),
        "{} holds neither captures nor a config of solstone-linux; name the folder that does",
        folder.display()
    );
    let config = file.as_deref().map(Config::read).transpose()?.unwrap_or_default();
    if options.dry_run {
        say("This is a dry run: it says what an import would do, and changes nothing.");
    }
    file.iter().for_each(|file| say(format_args!("Read {}.", file.display())));

    // The account comes last, as it starts the uploads and the retention.
    let (settings, mut all_well) = adopt_settings(home, &config, options.dry_run)?;
    if let Some(token) = find("restore_token") {
        adopt_token(home, &token, options.dry_run)?;
    }
    let store = home.store()?;
    let adoption = adopt_captures(&captures, &home.paths, &store, !options.no_transcripts, options.dry_run)?;
    tell(&adoption, &captures);
    all_well &= adoption.left.is_empty();
    all_well &= adopt_server(home, &config, &settings, options.dry_run)?;
    if !options.dry_run {
        sync::nudge(&home.paths);
    }
    if !settings.capture.enabled {
        say("Capture is off. Stop solstone-linux, then `nisse enable capture` turns it on.");
    }
    Ok(exit_code(all_well))
}

/// Takes each setting that the owner has left at nisse's default. Gives the result, and whether none was refused.
fn adopt_settings(home: &Home, config: &Config, dry_run: bool) -> anyhow::Result<(Settings, bool)> {
    let (scratch, before) = (tempfile::tempdir()?, home.settings()?);
    let (trial, mut file) = (scratch.path().join("trial.toml"), home.paths.config_file());
    if dry_run {
        let copy = scratch.path().join("config.toml");
        std::fs::copy(&file, &copy)?;
        file = copy;
    }
    let mut all_well = true;
    for (key, value) in config.settings() {
        if let Err(why) = set(&trial, key, &value) {
            note(format_args!("nisse: {value} is not taken, as {why}"));
            all_well = false;
            continue;
        }
        let (ours, theirs) = (get(&before, key)?, get(&Settings::load(&trial)?, key)?);
        if ours != theirs && ours != get(&Settings::default(), key)? {
            say(format_args!("Kept your {key} = {ours}, where solstone-linux has {theirs}."));
        } else if ours != theirs {
            set(&file, key, &value)?;
            say(format_args!("Set {key} = {theirs}."));
        }
    }
    if !config.unused().is_empty() {
        say(format_args!("nisse has no use for: {}.", config.unused().join(", ")));
    }
    Ok((Settings::load(&file)?, all_well))
}

fn adopt_token(home: &Home, file: &Path, dry_run: bool) -> anyhow::Result<()> {
    let token = std::fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))?;
    if !token.trim().is_empty() && !home.paths.screencast_consent().exists() {
        if !dry_run {
            video::adopt_token(&home.paths, token.trim())?;
        }
        say("Took the consent to share the screen. The desktop may still ask once.");
    }
    Ok(())
}

fn tell(adoption: &Adoption, captures: &Path) {
    let Adoption { whole, unfinished, bytes, known, live, left } = adoption;
    say(format_args!(
        "Took {} and {}, {} in all; {known} had been taken before.",
        count(whole, "segment"),
        count(unfinished, "unfinished folder"),
        DecimalBytes(*bytes)
    ));
    if whole + unfinished + known > 0 {
        say(format_args!(
            "The originals stay in {}, beyond `nisse forget`, until you remove them.",
            captures.display()
        ));
    }
    if *live > 0 {
        note("nisse: solstone-linux seems to be recording, so its open segment was left; stop it and import again.");
    }
    left.iter().for_each(|(folder, why)| note(format_args!("nisse: {} was not taken: {why}", folder.display())));
}

/// Says whether all is well.
fn adopt_server(home: &Home, config: &Config, settings: &Settings, dry_run: bool) -> anyhow::Result<bool> {
    let (Some(url), Some(key)) = (config.server_url(), config.key()) else {
        say("solstone-linux has no server with a key. `nisse solstone setup` names one.");
        return Ok(true);
    };
    if sync::has_server(&home.paths) {
        say(format_args!("Kept the server that nisse has, {}.", sync::load_account(&home.paths)?.address()));
        return Ok(true);
    }
    let stream = config.stream().map_or_else(|| stream_name(&settings.capture), str::to_owned);
    let account = match Account::with_key(url, key, &stream) {
        Ok(account) => account,
        Err(why) => {
            note(format_args!("nisse: the server is not taken: {why}"));
            return Ok(false);
        }
    };
    if !dry_run {
        sync::save_account(&home.paths, &account)?;
    }
    say(format_args!("Took the server {} and its key.", account.address()));
    disclose(&account, settings);
    Ok(true)
}
