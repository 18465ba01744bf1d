//! A plain zip file: the names in it, whatever their encoding, and its documents if it has few files.

use std::io::{Read, Seek};

use zip::ZipArchive;

use crate::draft::Draft;
use crate::{Kind, Trouble, decode, limits};

pub fn read(zip: &mut ZipArchive<impl Read + Seek>, draft: &mut Draft) -> Result<(), Trouble> {
    let is_file = |name: &[u8]| !name.ends_with(b"/") && !name.starts_with(b"__MACOSX/");
    let files = zip.file_names_raw().enumerate().filter(|(_, name)| is_file(name)).take(limits::ENTRIES);
    let files: Vec<(usize, Vec<u8>)> = files.map(|(index, name)| (index, name.to_vec())).collect();
    // One name is too short to tell its encoding by.
    let legacy: Vec<&[u8]> =
        files.iter().map(|(_, name)| &name[..]).filter(|name| str::from_utf8(name).is_err()).collect();
    let encoding = (!legacy.iter().all(|name| is_western(name))).then(|| decode::guess(&legacy.join(&b'\n')));
    let is_small = files.len() <= limits::SMALL_ARCHIVE_FILES && draft.facts.kind == Kind::Archive;
    let mut encrypted = false;
    for (index, raw) in &files {
        let name = match (encoding, zip.name_for_index(*index)) {
            (Some(encoding), _) if str::from_utf8(raw).is_err() => encoding.decode(raw).0.into_owned(),
            (_, Some(Ok(name))) => name.into_owned(),
            _ => continue,
        };
        draft.entry(&name);
        encrypted |= zip.by_index_raw(*index).is_ok_and(|entry| entry.encrypted());
        if is_small && let Ok(entry) = zip.by_index(*index) {
            draft.enclosures.offer(&name, entry);
        }
    }
    if encrypted { Err(Trouble::Encrypted) } else { Ok(()) }
}

/// Whether it reads as Latin letters with a few accents in the format's own encoding, code page 437.
fn is_western(name: &[u8]) -> bool {
    let is_letter = |byte: &u8| matches!(byte, 0x80..=0xa7 | 0xe1);
    let accents = name.iter().filter(|byte| !byte.is_ascii()).count();
    let mut runs = name.split(u8::is_ascii);
    runs.all(|run| run.len() <= 2 && run.iter().all(is_letter)) && accents * 3 <= name.len()
}
