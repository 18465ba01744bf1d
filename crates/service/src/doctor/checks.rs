//! The doctor's checks of the models, the desktop and the machine.

use std::time::Duration;

use nisse_filing::{Inbox, count};
use nisse_journal::Journal;
use nisse_models::pictures::{PICTURE_MODEL, PictureEmbedder, SIDE};
use nisse_models::{ChatRequest, EMBEDDING_MODEL, Embedder};
use nisse_read::{Reading, Trouble};
use nisse_settings::{Model, Settings};
use nisse_store::Note;
use nisse_work::{Chat, Crew, Priority};

use crate::jobs::{JobRunner, fires};
use crate::{Home, WORKERS, block_on, embedding};

/// As many as a verdict on a file may take.
const GREETING_TOKENS: u32 = 200;
/// The desktop may first ask the owner for consent.
const LOOKING_TIME: Duration = Duration::from_secs(45);

/// What was found, or what is wrong and how to mend it.
pub type Check = anyhow::Result<String>;

/// Whether each inbox can be filed.
pub fn inboxes(settings: &Settings) -> Check {
    let check = |folder: std::path::PathBuf| {
        let inbox = Inbox::new(&folder, settings.filing.into.path().as_deref())?;
        inbox.check_suitable(&settings.filing)?;
        inbox.check_writable()?;
        anyhow::Ok(format!("{}  →  {}", inbox.folder.display(), inbox.target.display()))
    };
    let found = settings.filing.inbox_folders().into_iter().map(check).collect::<anyhow::Result<Vec<_>>>()?;
    anyhow::ensure!(!found.is_empty(), "there is no downloads folder; `nisse setup` asks for one");
    Ok(found.join(", "))
}

/// Whether the embedding model runs.
pub fn model(settings: &Settings) -> Check {
    let Some(folder) = embedding::examine(&settings.embedding)? else {
        anyhow::bail!("not downloaded yet, so keywords would decide; `nisse download` fetches it");
    };
    Embedder::load(&folder)?.embed("nisse", 8)?;
    Ok(format!("{} matches its checksums, loads and runs", EMBEDDING_MODEL.repository))
}

/// Whether the picture model runs.
pub fn pictures(settings: &Settings) -> Check {
    if !settings.pictures.enabled {
        return Ok("off; `nisse enable pictures` turns them on".to_owned());
    }
    let Some(folder) = crate::pictures::examine(&settings.pictures)? else {
        anyhow::bail!("the model is not downloaded yet; `nisse download` fetches it");
    };
    PictureEmbedder::load(&folder)?.embed(&vec![0; 3 * SIDE * SIDE])?;
    Ok(format!("{} matches its checksums, loads and runs", PICTURE_MODEL.repository))
}

/// Whether each chat model that is set answers.
pub fn chat(settings: &Settings) -> Check {
    let named = Some(settings.model.clone()).filter(|model| !model.name.is_empty());
    let mut models: Vec<Model> =
        named.into_iter().chain(settings.model.for_vision()).chain(settings.model.for_prose(&settings.prose)).collect();
    models.sort_by_key(|model| (model.name.clone(), model.url.clone()));
    models.dedup_by_key(|model| (model.name.clone(), model.url.clone()));
    if models.is_empty() {
        return Ok("no chat model is set, and none is needed".to_owned());
    }
    let answers = models.iter().map(greet).collect::<anyhow::Result<Vec<_>>>()?;
    let pictures = if settings.model.for_vision().is_some() { "; no picture was tried" } else { "" };
    Ok(format!("{}{pictures}", answers.join(", ")))
}

fn greet(model: &Model) -> Check {
    let mut chat = Chat::new(model.clone(), Crew::new(Priority::Normal), WORKERS.messenger);
    let schema = serde_json::json!({ "type": "object" });
    let greeting = |url: &str, thinking| {
        anyhow::Ok(
            ChatRequest::for_json(url, &model.name, ["Reply in JSON.", "Hello."], &schema, GREETING_TOKENS)
                .thinking(thinking),
        )
    };
    match chat.ask(greeting)? {
        Ok(_) => Ok(format!("{} answers", model.name)),
        Err(why) => anyhow::bail!("{} is not used, as {why}; see model.url, model.name and model.server", model.name),
    }
}

/// Whether Tesseract has the languages, and reads `picture`, a PNG with text in it.
pub fn ocr(home: &Home, settings: &Settings, picture: &[u8]) -> Check {
    if !settings.filing.ocr {
        return Ok("turned off by filing.ocr".to_owned());
    }
    let Ok(installed) = nisse_read::ocr_languages() else {
        anyhow::bail!("Tesseract is missing, so scans are filed unread; install the package tesseract-ocr");
    };
    if let Some(missing) = settings.filing.ocr_languages.iter().find(|wanted| !installed.contains(wanted)) {
        anyhow::bail!("Tesseract lacks {missing}; install the package tesseract-ocr-{missing}");
    }
    // A ledger that cannot be read is another check's finding.
    let troubles = home.store().ok().and_then(|store| store.ocr_troubles().ok()).unwrap_or_default().join(" ");
    let wanted = nisse_read::wanted_packages(&troubles, &installed);
    anyhow::ensure!(
        wanted.is_empty(),
        "some files are in a script that Tesseract lacks; install {}",
        wanted.join(" and ")
    );
    let sample = tempfile::Builder::new().suffix(".png").tempfile()?;
    std::fs::write(&sample, picture)?;
    let options = nisse_read::Options { ocr: true, ocr_languages: settings.filing.ocr_languages.clone() };
    match nisse_read::read(sample.path(), &options)? {
        Reading { trouble: Some(Trouble::NoOcr(why) | Trouble::Damaged(why)), .. } => {
            anyhow::bail!("a sample could not be read: {why}")
        }
        reading if reading.text.is_empty() => anyhow::bail!("Tesseract found no text in a sample; install it again"),
        _ => Ok(format!("Tesseract reads a sample, with {}", installed.join(", "))),
    }
}

/// Whether the owner's input is sensed.
pub fn desktop() -> Check {
    match block_on(nisse_sense::probe_presence())? {
        Ok(source) => Ok(format!("input is sensed through {source}")),
        Err(why) => anyhow::bail!("none found ({why}); nisse goes by CPU and terminal activity until there is one"),
    }
}

/// Whether windows are seen, and the screen is read.
pub fn journal(home: &Home, settings: &Settings) -> Check {
    if !settings.journal.enabled {
        return Ok("off; `nisse enable journal` turns it on".to_owned());
    }
    let desk = block_on(nisse_sense::look_at_programs(settings.privacy.accessibility))?;
    let Some(source) = desk.source else { anyhow::bail!("no windows can be seen: {}", desk.note.unwrap_or_default()) };
    anyhow::ensure!(
        !settings.journal.read_screen || nisse_read::ocr_languages().is_ok(),
        "Tesseract is missing, so the screen is not read; install the package tesseract-ocr"
    );
    let (windows, store) =
        (format!("on; {} seen through {source}", count(desk.windows.len(), "window")), home.store()?);
    if let Some(silent) = nisse_journal::silent_browser(&desk, &settings.privacy) {
        if let Err(why) = block_on(nisse_sense::accessibility_is_on())? {
            anyhow::bail!("{windows}; no program can be asked what it shows ({why}); install the package at-spi2-core");
        }
        anyhow::bail!("{windows}; {}", crate::accessibility::missed(settings, Some(&silent)).unwrap_or_default());
    }
    if !settings.journal.read_screen {
        return Ok(windows);
    }
    let is_paused = store.note(Note::PausedUntil)?.is_some_and(|until| until > jiff::Timestamp::now());
    anyhow::ensure!(!is_paused, "{windows}; reading the screen was not tried, as nisse is paused");
    let (jobs, crew) = (JobRunner::new(home.paths.clone()), Crew::with_limit(Priority::Normal, LOOKING_TIME));
    match (Journal { asked: true, ..jobs.journal(&store, settings, &crew) }).try_screen()? {
        Some(words) => Ok(format!("{windows}, and {} read from the screen", count(words, "word"))),
        None => anyhow::bail!(
            "{windows}; reading the screen was not tried, as it is locked or an excluded window is in the way"
        ),
    }
}

/// Whether any job keeps failing.
pub fn jobs(home: &Home, settings: &Settings) -> Check {
    let fires: Vec<String> = fires(&home.store()?, settings)?.into_iter().map(|job| job.name).collect();
    anyhow::ensure!(fires.is_empty(), "these keep failing: {}; `nisse jobs` says why", fires.join(", "));
    Ok("none keeps failing".to_owned())
}

/// Whether load can be measured.
pub fn cpu() -> Check {
    let mut meter = nisse_sense::CpuMeter::new();
    let cores = meter.sample(&[])?.cores;
    let heat =
        nisse_sense::cpu_temperature().map_or("no temperature sensor".to_owned(), |celsius| format!("{celsius:.0} °C"));
    Ok(format!("the {}'s {cores} cores, {heat}", meter.basis()))
}

/// Where the power comes from.
pub fn power() -> String {
    if nisse_sense::on_battery() { "on battery" } else { "on mains" }.to_owned()
}

/// Checks the whole database, and restores it if need be.
pub fn database(home: &Home) -> Check {
    if home.ledger()?.store().damage()?.is_some() {
        crate::mending::mend_beside_daemon(home)?;
    }
    Ok(home.paths.database().display().to_string())
}

/// When the backups were made, unless something has had to be restored.
pub fn backups(home: &Home) -> Check {
    let notices = crate::mending::notices(home);
    anyhow::ensure!(notices.is_empty(), "{}", notices.join("; "));
    let time =
        |kind| home.backups().find(kind).map_or("none yet".to_owned(), |backup| crate::notices::local_time(backup.at));
    Ok(format!(
        "of the ledger: {}; of the whole database: {}; they were not opened, and `nisse backup` checks them",
        time(nisse_store::BackupKind::Ledger),
        time(nisse_store::BackupKind::Whole)
    ))
}
