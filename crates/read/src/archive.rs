//! Lists tar and 7z archives.

use std::io::{self, Cursor, Read};

use infer::archive::{is_7z, is_bz2, is_gz, is_tar, is_xz, is_zst};

use crate::draft::Draft;
use crate::input::{Input, at_most};
use crate::{Kind, Trouble, limits};

const TAR_BLOCK_BYTES: u64 = 512;
/// Folders are not listed, so without this an archive of nothing else would be read to its end.
const HEADERS: usize = 20 * limits::ENTRIES;

pub fn read(input: &Input, draft: &mut Draft) -> Result<(), Trouble> {
    // Packages and disk images are often archives underneath.
    let system = input.promise.kind == Kind::Installer
        || [".pkg.tar", ".img", ".iso"].iter().any(|end| input.stem.to_lowercase().ends_with(end));
    draft.facts.kind = if system { Kind::Installer } else { Kind::Archive };
    if is_7z(&input.head) {
        return list_7z(input, draft);
    }
    if is_tar(&input.head) {
        let mut archive = tar::Archive::new(input.reader()?);
        return archive.entries_with_seek().and_then(|entries| list_tar(entries, draft)).map_err(Trouble::damaged);
    }
    let mut stream = unpack(&input.head, input.reader()?)?.take(limits::UNPACKED_BYTES);
    let first = at_most(&mut stream, TAR_BLOCK_BYTES).map_err(Trouble::damaged)?;
    if !is_tar(&first) {
        draft.entry(&input.stem);
        return Ok(());
    }
    let listed = tar::Archive::new(Cursor::new(first).chain(&mut stream)).entries().and_then(|e| list_tar(e, draft));
    // At the limit the stream ends in the middle of a member, which is no fault of the archive.
    if stream.limit() == 0 { Ok(()) } else { listed.map_err(Trouble::damaged) }
}

pub fn is_packed(head: &[u8]) -> bool {
    is_gz(head) || is_xz(head) || is_bz2(head) || is_zst(head) || is_7z(head)
}

/// Undoes the compression that `head` shows, if any. The caller bounds what it takes.
pub fn unpack<'a>(head: &[u8], source: impl Read + 'a) -> Result<Box<dyn Read + 'a>, Trouble> {
    Ok(if is_gz(head) {
        Box::new(flate2::read::MultiGzDecoder::new(source))
    } else if is_xz(head) {
        Box::new(lzma_rust2::XzReader::new_mem_limit(source, true, (limits::WINDOW_BYTES >> 10) as u32))
    } else if is_bz2(head) {
        Box::new(bzip2::read::MultiBzDecoder::new(source))
    } else if is_zst(head) {
        let decoder = ruzstd::decoding::StreamingDecoder::new_with_max_window_size(source, limits::WINDOW_BYTES);
        Box::new(decoder.map_err(Trouble::damaged)?)
    } else {
        Box::new(source)
    })
}

fn list_tar<R: Read>(entries: tar::Entries<'_, R>, draft: &mut Draft) -> io::Result<()> {
    let mut long_name = None;
    // Raw, because the tar crate would load a long name of whatever size its header claims.
    for entry in entries.raw(true).take(HEADERS) {
        let mut entry = entry?;
        let kind = entry.header().entry_type();
        if kind.is_gnu_longname() {
            long_name = Some(at_most(&mut entry, limits::SNIFF_BYTES)?);
        } else if kind.is_pax_local_extensions() {
            let records = at_most(&mut entry, limits::SNIFF_BYTES)?;
            let path = tar::PaxExtensions::new(&records).map_while(Result::ok).find(|r| r.key_bytes() == b"path");
            long_name = path.map(|record| record.value_bytes().to_vec());
        } else {
            let name = long_name.take().unwrap_or_else(|| entry.path_bytes().into_owned());
            let name = String::from_utf8_lossy(&name);
            if !kind.is_file() {
                continue;
            }
            let has_room = draft.entry(name.trim_start_matches("./"));
            if draft.facts.entries.len() <= limits::SMALL_ARCHIVE_FILES && draft.facts.kind == Kind::Archive {
                draft.enclosures.offer(&name, &mut entry);
            } else {
                draft.enclosures.clear();
            }
            if !has_room {
                break;
            }
        }
    }
    Ok(())
}

fn list_7z(input: &Input, draft: &mut Draft) -> Result<(), Trouble> {
    use sevenz_rust2::{Archive, Error, Password};

    let memory = (limits::DIRECTORY_BYTES >> 10) as usize;
    let archive = Archive::read_with_memory_limit(&mut input.reader()?, &Password::empty(), memory);
    let archive = archive.map_err(|error| match error {
        Error::PasswordRequired => Trouble::Encrypted,
        Error::UnsupportedCompressionMethod(method) if method.contains("AES") => Trouble::Encrypted,
        Error::MaxMemLimited { .. } => Trouble::over("its directory", limits::DIRECTORY_BYTES),
        Error::UnsupportedCompressionMethod(method) => Trouble::damaged(format!("it is packed with {method}")),
        // The library spells its errors as Rust values.
        _ => Trouble::damaged("its 7z directory is broken or cut off"),
    })?;
    let mut encrypted = false;
    for (index, file) in archive.files.iter().enumerate().filter(|(_, file)| !file.is_directory()) {
        encrypted |= archive.is_file_encrypted(index);
        if !draft.entry(file.name()) {
            break;
        }
    }
    if encrypted { Err(Trouble::Encrypted) } else { Ok(()) }
}
