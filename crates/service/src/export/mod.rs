//! The export: everything that is stored, as JSON lines and Markdown.

mod folder;
mod markdown;

use std::fs;
use std::io::ErrorKind;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use nisse_capture::Shelf;
use nisse_store::{LocalTime, Segment, Sheet, Store, text_fields};
use serde_json::{Map, Value, json};

use self::folder::Folder;
use crate::Home;

/// Writes a new folder, by default in the home folder, and says where it is. `media` is for the captured files too.
pub fn export(home: &Home, dir: Option<PathBuf>, media: bool) -> anyhow::Result<PathBuf> {
    let store = home.store()?;
    let folder = Folder::begin(&dir.map_or_else(|| default_folder(home), Ok)?)?;
    write(home, &store, &folder, media).context("nothing was exported")?;
    folder.finish()
}

fn default_folder(home: &Home) -> anyhow::Result<PathBuf> {
    let parent = dirs::home_dir().and_then(|folder| folder.canonicalize().ok());
    let parent = parent.context("there is no home folder to export into; name a folder")?;
    let inboxes = home.settings()?.filing.inbox_folders();
    let in_inbox = inboxes.iter().flat_map(|inbox| inbox.canonicalize()).any(|inbox| parent.starts_with(inbox));
    ensure!(!in_inbox, "{} is in an inbox; name a folder to export into", parent.display());
    Ok(parent.join(LocalTime::now().civil().strftime("nisse-export-%Y-%m-%d-%H%M%S").to_string()))
}

fn write(home: &Home, store: &Store, folder: &Folder, media: bool) -> anyhow::Result<()> {
    // The media is copied afterwards: a snapshot held that long would let the log grow, and hold up a forgetting.
    let segments = store.at_one_instant(|| Ok(write_rows(store, folder)))??;
    write_settings(&home.paths.config_file(), folder)?;
    write_media(&Shelf::new(&home.paths), &segments, folder, media)
}

fn write_rows(store: &Store, folder: &Folder) -> anyhow::Result<Vec<Segment>> {
    for sheet in Sheet::all() {
        folder.write(format!("{}.jsonl", sheet.name), |out| store.export(sheet, |line| out.line(line)))?;
    }
    markdown::write(store, folder)?;
    let days = store.days_with_anything()?.into_iter().map(|day| store.segments(day));
    Ok(days.collect::<Result<Vec<_>, _>>()?.concat())
}

/// nisse keeps no secret there, but the owner may have put one in a comment or an address.
fn write_settings(file: &Path, folder: &Folder) -> anyhow::Result<()> {
    let text = match fs::read(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        read => read.with_context(|| format!("cannot read {}", file.display()))?,
    };
    folder.write("config.toml", |out| {
        nisse_privacy::redact(&String::from_utf8_lossy(&text)).lines().try_for_each(|line| out.line(line))
    })
}

fn write_media(shelf: &Shelf, segments: &[Segment], folder: &Folder, include: bool) -> anyhow::Result<()> {
    folder.write("media.jsonl", |out| {
        for segment in segments {
            for medium in shelf.media(segment)? {
                let name = format!("media/{}/{}", segment.place, medium.name);
                let copy = (include && folder.adopt(&medium.path, Path::new(&name))?).then_some(name);
                let mut line: Map<_, _> = text_fields("path", medium.path.as_os_str().as_bytes()).collect();
                let rest = [("segment", json!(segment.id)), ("bytes", json!(medium.bytes)), ("copy", json!(copy))];
                line.extend(rest.map(|(field, value)| (field.to_owned(), value)));
                out.line(Value::Object(line))?;
            }
        }
        Ok(())
    })
}
