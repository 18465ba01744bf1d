//! Zip files, and the formats that are zip files inside.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};

use memchr::memmem;
use zip::ZipArchive;
use zip::result::ZipError;

use crate::draft::Draft;
use crate::extension::Form;
use crate::input::{Input, at_most};
use crate::office::{open_document, slides, word, workbook};
use crate::text::track;
use crate::xml::{self, Firsts, Node};
use crate::{Kind, Trouble, decode, epub, installer, limits, listing, model, pass, sniff};

/// The directory's end record, with the longest comment it may have.
const END_RECORD_BYTES: u64 = 22 + 0xffff;
/// What Pages, Numbers and Keynote save to show the first page with, the best first.
const IWORK_PREVIEWS: [&str; 3] = ["QuickLook/Preview.pdf", "preview.jpg", "QuickLook/Thumbnail.jpg"];

pub fn read(input: &Input, draft: &mut Draft) -> Result<(), Trouble> {
    let promised = input.promise.kind;
    draft.facts.kind = match promised {
        Kind::Secret if input.is_named("key") => Kind::Slides,
        Kind::Document | Kind::Spreadsheet | Kind::Slides | Kind::Book | Kind::Installer => promised,
        _ if input.promise.form == Form::Any && promised != Kind::Unknown => promised,
        _ => Kind::Archive,
    };
    let mut package = Package::open(input, draft.reach.part_bytes)?;
    let media_type = package.text("mimetype").unwrap_or_default();
    if media_type.starts_with("application/vnd.oasis.opendocument") {
        return open_document::read(&mut package, &media_type, draft);
    }
    if package.has("META-INF/container.xml") {
        return epub::read(&mut package, draft);
    }
    if package.has(pass::PART) && (input.is_named("pkpass") || package.has("signature")) {
        return pass::read(&mut package, draft);
    }
    if package.has(model::PART) {
        return model::read_3mf(&mut package, draft);
    }
    if let Some(map) = package.find(|name| name.ends_with(".kml")).filter(|_| promised == Kind::Track) {
        return track::read(&package.text(&map)?, draft);
    }
    let is_iwork = input.is_named("pages numbers key") || package.has("Index/Document.iwa");
    if let Some(preview) = IWORK_PREVIEWS.into_iter().find(|part| is_iwork && package.has(part)) {
        if draft.facts.kind == Kind::Archive {
            draft.facts.kind = Kind::Document;
        }
        draft.enclosures.keep(preview, package.part(preview)?);
        return Ok(());
    }
    let relations = package.relations("");
    if let Some(main) = relations.iter().find(|relation| relation.role == "officeDocument") {
        let mut core = Firsts::new(["title", "creator"]);
        package.skim("docProps/core.xml", &mut |node| core.see(node));
        [draft.facts.title, draft.facts.author] = core.values;
        return match main.target.split('/').next() {
            Some("word") => word::read(&mut package, &main.target, draft),
            Some("ppt") => slides::read(&mut package, &main.target, draft),
            Some("xl") => workbook::read(&mut package, &main.target, draft),
            _ => package.list(draft),
        };
    }
    installer::describe_zipped(&mut package, draft);
    package.list(draft)?;
    let office = input.promise.form == Form::Signed && !matches!(draft.facts.kind, Kind::Archive | Kind::Installer);
    if office { Err(sniff::misnamed(input)) } else { Ok(()) }
}

/// A link from one part of an Office file to another.
pub struct Relation {
    pub id: String,
    /// The last word of its type, such as `styles`.
    pub role: String,
    pub target: String,
}

pub struct Package<'a> {
    zip: ZipArchive<Metered<'a>>,
    part_bytes: u64,
}

impl<'a> Package<'a> {
    fn open(input: &'a Input, part_bytes: u64) -> Result<Self, Trouble> {
        // The zip crate would search all of a cut-off download for the record.
        if memmem::rfind(&input.tail(END_RECORD_BYTES)?, b"PK\x05\x06").is_none() {
            return Err(Trouble::damaged("it is cut off before its zip directory"));
        }
        let zip = ZipArchive::new(Metered { file: input.reader()?, left: limits::DIRECTORY_BYTES }).map_err(trouble)?;
        Ok(Self { zip, part_bytes })
    }

    pub fn has(&self, part: &str) -> bool {
        self.zip.index_for_name(part).is_some()
    }

    pub fn find(&self, wanted: impl Fn(&str) -> bool) -> Option<String> {
        self.zip.file_names().flatten().find(|name| wanted(name)).map(String::from)
    }

    pub fn text(&mut self, part: &str) -> Result<String, Trouble> {
        let bytes = at_most(self.part(part)?, limits::MARKUP_BYTES).map_err(Trouble::damaged)?;
        Ok(decode::text(&bytes))
    }

    pub fn walk(&mut self, part: &str, visit: &mut dyn FnMut(Node<'_>) -> bool) -> Result<(), Trouble> {
        let limit = self.part_bytes;
        xml::walk(&mut self.part(part)?, limit, visit)
    }

    /// Walks a part that the text can be read without, so its absence or damage is no trouble.
    pub fn skim(&mut self, part: &str, visit: &mut dyn FnMut(Node<'_>)) {
        let _optional = self.walk(part, &mut |node| {
            visit(node);
            true
        });
    }

    pub fn relations(&mut self, part: &str) -> Vec<Relation> {
        let (folder, name) = part.split_at(part.rfind('/').map_or(0, |at| at + 1));
        let mut relations = Vec::new();
        self.skim(&format!("{folder}_rels/{name}.rels"), &mut |node| {
            if let Node::Open("Relationship", with) = node
                && let (Some(id), Some(role), Some(target)) = (with.get("Id"), with.get("Type"), with.get("Target"))
            {
                let role = role.rsplit('/').next().unwrap_or_default().to_owned();
                relations.push(Relation { id, role, target: resolve(part, &target) });
            }
        });
        relations
    }

    fn part(&mut self, part: &str) -> Result<impl Read, Trouble> {
        self.zip.by_name(part).map_err(|error| match error {
            ZipError::FileNotFound => Trouble::Damaged(format!("it lacks its part {part}")),
            other => trouble(other),
        })
    }

    fn list(&mut self, draft: &mut Draft) -> Result<(), Trouble> {
        listing::read(&mut self.zip, draft)
    }
}

/// The part that `link` means when it is written in the part `from`.
pub fn resolve(from: &str, link: &str) -> String {
    let mut path: Vec<&str> = if link.starts_with('/') { Vec::new() } else { from.split('/').collect() };
    path.pop();
    for step in link.split('/') {
        match step {
            "" | "." => {}
            ".." => drop(path.pop()),
            name => path.push(name),
        }
    }
    path.join("/")
}

fn trouble(error: ZipError) -> Trouble {
    match error {
        ZipError::InvalidPassword | ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => Trouble::Encrypted,
        ZipError::Io(error) if error.kind() == io::ErrorKind::QuotaExceeded => {
            Trouble::over("its directory", limits::DIRECTORY_BYTES)
        }
        other => Trouble::damaged(other),
    }
}

/// Bounds what the zip crate reads, because it loads a directory of any size.
struct Metered<'a> {
    file: BufReader<&'a File>,
    left: u64,
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        let left = self.left.checked_sub(count as u64);
        self.left = left.unwrap_or(0);
        left.map(|_| count).ok_or(io::ErrorKind::QuotaExceeded.into())
    }
}

impl Seek for Metered<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }

    // The default would seek, which empties the buffer at every entry.
    fn stream_position(&mut self) -> io::Result<u64> {
        self.file.stream_position()
    }
}
