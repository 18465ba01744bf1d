//! Picks the reader for a file: by its signature, then by its text, then by its name.

use infer::MatcherType;
use memchr::memmem;

use crate::draft::Draft;
use crate::extension::{self, Form};
use crate::input::Input;
use crate::{
    Kind, Options, Trouble, archive, decode, font, heif, installer, media, model, office, package, pdf, picture,
    signed, text, torrent, video,
};

const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";
const KEEPASS: &[u8] = b"\x03\xd9\xa2\x9a";

pub fn read(input: &Input, options: &Options, draft: &mut Draft) -> Result<(), Trouble> {
    let head = input.head.as_slice();
    if head.is_empty() || extension::is_volume(&input.stem, &input.extension) {
        return Ok(());
    }
    let opening = decode::text(head);
    // Some signatures are two letters that prose may start with, so text is told first.
    let textual = is_text(&opening);
    let container = head.starts_with(b"PK") || infer::archive::is_tar(head) || archive::is_packed(head);
    let pdf_at = memmem::find(&head[..head.len().min(1024)], b"%PDF-").filter(|_| !container);
    if input.promise.kind != Kind::Secret && signed::is_envelope(input) {
        signed::read(input, options, draft)
    } else if pdf_at.is_some_and(|at| head[..at].trim_ascii().is_empty() || input.is_named("pdf")) {
        pdf::read(input, options, draft)
    } else if torrent::is_torrent(input) {
        torrent::read(input, draft)
    } else if model::is_model(input) {
        model::read(input, draft)
    } else if textual {
        text::read(input, opening.trim_start(), draft)
    } else if head.starts_with(COMPOUND_FILE) {
        office::compound::read(input, draft)
    } else if head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06") || head.starts_with(b"PK\x07\x08") {
        package::read(input, draft)
    } else if head.starts_with(KEEPASS) || input.promise.kind == Kind::Secret {
        draft.facts.kind = Kind::Secret;
        Ok(())
    } else if head.starts_with(b"{\\rtf") {
        office::rtf::read(input, draft)
    } else if font::is_font(input) {
        font::read(input, draft)
    } else if heif::is_heif(head) {
        picture::read(input, options, draft)
    } else if let Some(format) = installer::Format::of(input)? {
        installer::read(input, format, draft)
    } else {
        by_signature(input, options, draft)
    }
}

fn by_signature(input: &Input, options: &Options, draft: &mut Draft) -> Result<(), Trouble> {
    let promised = input.promise.kind;
    let Some(found) = infer::get(&input.head) else { return by_name(input, draft) };
    draft.facts.kind = match (found.matcher_type(), found.extension()) {
        (_, "tar" | "gz" | "xz" | "bz2" | "zst" | "7z") => return archive::read(input, draft),
        (MatcherType::Image, "djvu") | (MatcherType::Book, _) => Kind::Book,
        (MatcherType::Image, _) => return picture::read(input, options, draft),
        // One container holds both sound and film, and there the name knows better.
        (MatcherType::Audio | MatcherType::Video, _) if promised == Kind::Image => return by_name(input, draft),
        (MatcherType::Audio | MatcherType::Video, _) if matches!(promised, Kind::Audio | Kind::Video) => promised,
        (MatcherType::Audio, _) => Kind::Audio,
        (MatcherType::Video, _) => Kind::Video,
        (MatcherType::Font, _) => return font::read(input, draft),
        (_, "eot") => Kind::Font,
        (_, "der") => Kind::Secret,
        (_, "sqlite") => Kind::Data,
        (_, "elf" | "mach" | "wasm" | "class" | "dex" | "qcow2" | "crx" | "sh") => Kind::Installer,
        (_, "rar" | "cab" | "ar" | "lz" | "lz4" | "cpio" | "Z" | "bz3") if promised == Kind::Book => promised,
        (_, "rar" | "cab" | "ar" | "lz" | "lz4" | "cpio" | "Z" | "bz3") => Kind::Archive,
        _ => return by_name(input, draft),
    };
    if matches!(draft.facts.kind, Kind::Audio | Kind::Video) {
        media::read_tags(input, draft)?;
    }
    if draft.facts.kind == Kind::Video {
        video::read_tags(input, draft);
    }
    Ok(())
}

/// For bytes that are neither text nor of a known signature.
fn by_name(input: &Input, draft: &mut Draft) -> Result<(), Trouble> {
    match (input.promise.form, input.promise.kind) {
        (Form::Signed, _) => Err(misnamed(input)),
        (Form::Text, _) => Err(Trouble::damaged("it holds binary data, or UTF-16 without a byte order mark")),
        (Form::Any, Kind::Image) => picture::read_exif(input, draft),
        (Form::Any, Kind::Audio) => media::read_tags(input, draft),
        (Form::Any, Kind::Source) => {
            // `.ts` is TypeScript as text and a transport stream otherwise.
            draft.facts.kind = Kind::Video;
            Ok(())
        }
        (Form::Any, _) => Ok(()),
    }
}

pub fn misnamed(input: &Input) -> Trouble {
    Trouble::Damaged(format!("it is named .{} but holds something else", input.extension))
}

/// A tenth of random bytes are controls. Text has next to none, though a log may have a stray one.
fn is_text(opening: &str) -> bool {
    let stray = |byte: &u8| matches!(byte, 0..=7 | 0xe..=0x19 | 0x1c..=0x1f);
    let start = &opening.as_bytes()[..opening.len().min(128)];
    start.iter().filter(|byte| stray(byte)).count() <= 1
        && opening.bytes().filter(stray).count() <= (opening.len() / 100).max(usize::from(opening.len() > 16))
        && !opening.starts_with("!<arch>\n")
}
