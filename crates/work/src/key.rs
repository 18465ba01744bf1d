//! The API key of a chat server. It is read for each question, and never stored or shown.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use nisse_settings::{Model, Server};

use crate::chat::NoReply;

const LONGEST: u64 = 4096;

/// The key for a shared server, if it has one.
pub(crate) fn find(model: &Model) -> Result<Option<String>, NoReply> {
    match model.key_file.path() {
        Some(file) if model.server == Server::Shared => {
            read(&file).map(Some).map_err(|cause| NoReply::BadKey(file, cause))
        }
        _ if model.is_gemini() => {
            std::env::var("GEMINI_API_KEY").ok().filter(|key| !key.is_empty()).map(Some).ok_or(NoReply::NoKey)
        }
        _ => Ok(None),
    }
}

/// Any other file, named by mistake, must not be sent.
fn read(file: &Path) -> io::Result<String> {
    let mut text = String::new();
    if file.metadata()?.is_file() {
        File::open(file)?.take(LONGEST + 1).read_to_string(&mut text)?;
    }
    let key = text.trim_start_matches('\u{feff}').trim();
    if key.is_empty() || text.len() as u64 > LONGEST || !key.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(io::Error::other("it must hold the key and nothing else"));
    }
    Ok(key.to_owned())
}
