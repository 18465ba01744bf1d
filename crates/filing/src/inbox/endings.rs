//! What a name's ending says of a file's need for its neighbours. Only what is listed here is safe to part or rename.

use std::ffi::OsStr;

use super::neighbours::folded;
use crate::naming::FileName;

const PAPERS: &str = "pdf doc docx docm dotx odt ott fodt rtf pages wpd xps oxps ps xls xlsx xlsm xlsb xltx ods ots \
    fods numbers ppt pps pptx pptm ppsx potx odp otp odg epub mobi azw azw3 djvu fb2 cbz cbr eml mbox msg mht mhtml \
    ofx qfx qbo qif sta mt940 ics ical vcs vcf vcard pkpass p7m";
const MEDIA: &str = "png jpg jpeg jfif gif webp tif tiff bmp heic heif avif jxl jp2 psd xcf kra ico eps svgz mp3 m4a \
    m4b wav aac aiff wma amr mid midi flac ogg oga opus mp4 m4v mkv webm avi wmv mpg mpeg flv 3gp ogv stl 3mf glb \
    ttf otf ttc woff woff2";
const PACKED: &str = "zip 7z rar tar gz tgz xz txz bz2 tbz2 zst lz lz4 deb rpm apk appimage dmg snap flatpak \
    flatpakref whl xpi crx vsix iso torrent gpx kml kmz kdbx";
/// Notes and tables, which may mention a file without needing it.
const NOTES: &str = "txt text csv tsv tab";
const TEXTS: &str = "md markdown rst adoc org svg";
const READABLE: &str = "json jsonl ndjson geojson har xml rss html htm xhtml log tex bib ipynb sql yaml yml toml py js \
    ts tsx jsx mjs c cc cpp cs go rs java kt swift rb php pl lua r sh bash ps1 bat css diff patch exe msi jar";
/// Signatures and checksums.
const PROOFS: &str = "sig sign asc gpg minisig sigstore p7s md5 md5sum sha1 sha1sum sha256 sha256sum sha512 sha512sum \
    sfv checksum";

/// How a file stands to others of its stem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Need {
    /// It is whole by itself. Two of these are strangers, whatever their names.
    Nothing,
    /// It may be another's companion, unless the stem is one that browsers give to anything.
    Perhaps,
    /// Nothing is known, so it may need them, and they may need its name.
    Unknown,
}

/// A name in lower case, in its parts.
pub(crate) struct Name {
    pub(super) whole: String,
    pub(super) stem: String,
    ending: String,
}

fn is_listed(lists: &[&str], ending: &str) -> bool {
    lists.iter().any(|list| list.split(' ').any(|listed| listed == ending))
}

fn is_number(text: &str, digits: std::ops::RangeInclusive<usize>) -> bool {
    digits.contains(&text.len()) && text.bytes().all(|digit| digit.is_ascii_digit())
}

pub(super) fn split(name: &str) -> (&str, &str) {
    name.rsplit_once('.').unwrap_or((name, ""))
}

impl Name {
    pub(crate) fn of(name: &OsStr) -> Self {
        let whole = folded(name);
        let (before, last) = split(&whole);
        let (stem, ending) = match last {
            // wget's second copy, and a rotated log.
            _ if is_number(last, 1..=1) && split(before).1.starts_with(char::is_alphabetic) => split(before),
            // The end of a version or of an article's number, or words after a full stop.
            _ if is_number(last, 1..=2)
                || last.len() > 3 && last.starts_with(char::is_numeric)
                || last.contains(' ') =>
            {
                (&*whole, "")
            }
            _ => (before, last),
        };
        let packed_stem = FileName::of(whole.as_ref()).stem().to_string_lossy().into_owned();
        let stem = if packed_stem.len() < stem.len() && !ending.is_empty() { packed_stem } else { stem.to_owned() };
        Self { stem, ending: ending.to_owned(), whole }
    }

    pub(crate) fn need(&self) -> Need {
        match &*self.ending {
            _ if self.whole_of_volume().is_some() => Need::Unknown,
            ending if is_listed(&[PAPERS, MEDIA, PACKED, NOTES, TEXTS], ending) => Need::Nothing,
            ending if ending.is_empty() || is_listed(&[READABLE], ending) => Need::Perhaps,
            _ => Need::Unknown,
        }
    }

    pub(super) fn has_ending(&self) -> bool {
        !self.ending.is_empty()
    }

    /// Whether its content may name files that it needs.
    pub(super) fn may_name_others(&self) -> bool {
        !is_listed(&[PAPERS, MEDIA, PACKED, "log har"], &self.ending) && self.whole_of_volume().is_none()
    }

    /// Browsers give these endings to a file whose type they were not told.
    pub(super) fn is_typeless(&self) -> bool {
        is_listed(&["bin dat"], &self.ending)
    }

    pub(super) fn ends_in(&self, endings: &str) -> bool {
        is_listed(&[endings], &self.ending)
    }

    pub(super) fn is_marked_up_prose(&self) -> bool {
        is_listed(&[TEXTS], &self.ending)
    }

    pub(super) fn is_paper(&self) -> bool {
        is_listed(&[PAPERS], &self.ending)
    }

    pub(super) fn is_note(&self) -> bool {
        is_listed(&[NOTES], &self.ending) && !self.is_proof()
    }

    pub(super) fn is_proof(&self) -> bool {
        is_listed(&[PROOFS], &self.ending) || self.stem.ends_with("sums") || self.stem.ends_with("checksum")
    }

    /// For a volume of a split archive or a shard of a model, the name of the whole.
    pub(super) fn whole_of_volume(&self) -> Option<String> {
        let (stem, ending) = split(&self.whole);
        let (inner_stem, inner_ending) = split(stem);
        let is_archive = is_listed(&["gz xz zst bz2 tar tgz zip 7z iso img"], inner_ending);
        let is_numbered =
            |text: &str, prefix, digits| text.strip_prefix(prefix).is_some_and(|rest| is_number(rest, digits));
        let piece = ending.trim_start_matches("part").trim_start_matches(['-', '_']);
        let is_piece = is_number(piece, 2..=3)
            || piece.len() == 2 && piece.starts_with('a')
            || ending.starts_with("part") && is_number(piece, 1..=1);
        let shard = stem.rsplit_once("-of-").filter(|(_, total)| is_number(total, 3..=5));
        if is_numbered(inner_ending, "part", 1..=4) && ["rar", "exe", "rev"].contains(&ending) {
            Some(format!("{inner_stem}.rar"))
        } else if is_numbered(ending, "r", 2..=3) {
            Some(format!("{stem}.rar"))
        } else if is_numbered(ending, "z", 2..=3) {
            Some(format!("{stem}.zip"))
        } else if let Some((head, _)) = shard.and_then(|(numbered, _)| numbered.rsplit_once('-')) {
            Some(format!("{head}.{ending}"))
        } else {
            (is_number(ending, 3..=3) || is_archive && is_piece).then(|| stem.to_owned())
        }
    }
}
