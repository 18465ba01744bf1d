//! What a file's name promises.

use std::path::Path;

use crate::Kind;
use crate::input::listed;

/// What the bytes behind an extension look like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Text.
    Text,
    /// Binary, with a signature that is recognised here: without it the file is damaged.
    Signed,
    /// Anything, so the name has to be believed.
    Any,
}

#[derive(Clone, Copy, Debug)]
pub struct Promise {
    pub kind: Kind,
    pub form: Form,
}

const SOURCE: &str = "asm astro awk bash bat c cc cfg cjs clj cbl cmake cmd cob conf cpp cr cs csproj css cu cxx dart desktop diff \
    dockerfile el elm env erl ex exs f90 fish fs gd glsl go gradle graphql groovy h hcl hh hpp hs ini ino ipynb java jl js \
    jsx kt kts less lisp lock lua m mjs mk ml nim nix pas patch php pl pm properties proto ps1 py pyi r rb reg rkt rs sass \
    scala scm scss service sh sol sql svelte swift tcl tf toml tsx v vb vbs vhd vim vue yaml yml zig zsh";
const BUILD_FILES: &str = "makefile gnumakefile dockerfile containerfile justfile gemfile rakefile vagrantfile pkgbuild \
    jenkinsfile cmakelists.txt requirements.txt package.json package-lock.json composer.json tsconfig.json pom.xml";
pub const RAW_PHOTOS: &str = "arw cr2 cr3 dng nef nrw orf pef raf rw2 srw";

const EXTENSIONS: &[(Kind, Form, &str)] = &[
    (Kind::Pdf, Form::Signed, "pdf"),
    (Kind::Document, Form::Signed, "doc docx docm dotx odt ott rtf"),
    (Kind::Document, Form::Any, "fodt p7m pkpass pages wpd odg xps oxps ps"),
    (Kind::Spreadsheet, Form::Signed, "xls xlsx xlsm xlsb xltx ods ots"),
    (Kind::Spreadsheet, Form::Text, "csv tsv tab fods"),
    (Kind::Spreadsheet, Form::Any, "numbers"),
    (Kind::Slides, Form::Signed, "ppt pps pptx pptm ppsx potx odp otp"),
    (Kind::Book, Form::Signed, "epub"),
    (Kind::Book, Form::Any, "mobi azw azw3 djvu fb2 cbz cbr"),
    (Kind::Page, Form::Text, "html htm xhtml mht mhtml"),
    (Kind::Mail, Form::Text, "eml mbox"),
    (Kind::Mail, Form::Any, "msg pst"),
    (Kind::Statement, Form::Text, "ofx qfx qbo qif sta mt940 940"),
    (Kind::Calendar, Form::Text, "ics ical vcs"),
    (Kind::Contact, Form::Text, "vcf vcard"),
    (Kind::Text, Form::Text, "txt text md markdown mdx rmd qmd rst adoc org tex bib"),
    (Kind::Source, Form::Text, SOURCE),
    (Kind::Source, Form::Any, "ts"),
    (Kind::Log, Form::Text, "log"),
    (Kind::Data, Form::Text, "json jsonl ndjson geojson har xml rss"),
    (Kind::Track, Form::Any, "gpx kml kmz tcx fit"),
    (Kind::Model, Form::Any, "stl 3mf glb gltf fbx blend usdz step stp"),
    (Kind::Torrent, Form::Signed, "torrent"),
    (Kind::Data, Form::Any, "sqlite sqlite3 db parquet npy npz h5 plist"),
    (Kind::Image, Form::Signed, "png jpg jpeg jfif gif webp tif tiff bmp"),
    (Kind::Image, Form::Any, "svg svgz heic heif avif jxl jp2 psd xcf kra ico eps"),
    (Kind::Image, Form::Any, RAW_PHOTOS),
    (Kind::Audio, Form::Signed, "flac ogg oga opus"),
    (Kind::Audio, Form::Any, "mp3 m4a m4b wav aac aiff wma amr mid midi ape mka"),
    (Kind::Video, Form::Any, "mp4 m4v mkv webm mov avi wmv mpg mpeg flv 3gp ogv m2ts mts vob"),
    (Kind::Subtitles, Form::Any, "srt vtt ass ssa sub"),
    (Kind::Archive, Form::Signed, "zip 7z gz tgz xz txz bz2 tbz2 zst rar"),
    (Kind::Archive, Form::Any, "tar lz lz4 lzma z cab cpio"),
    (Kind::Installer, Form::Signed, "deb rpm exe msi jar appimage whl"),
    (
        Kind::Installer,
        Form::Any,
        "apk aab xapk ipa msix appx xpi crx vsix war nupkg dmg pkg snap flatpak flatpakref run",
    ),
    (Kind::Installer, Form::Any, "iso img qcow2 vdi vmdk vhdx ova"),
    (Kind::Font, Form::Any, "ttf otf ttc woff woff2 pfb"),
    (Kind::Secret, Form::Any, "pem key crt cer der csr p12 pfx p8 ppk jks keystore kdbx kdb gpg pgp"),
];

/// A name without its last extension, and that extension in lower case.
pub fn split(path: &Path) -> (String, String) {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    (stem, path.extension().unwrap_or_default().to_string_lossy().to_lowercase())
}

/// What a file of this name is likely to be.
pub fn kind_by_name(name: &str) -> Kind {
    let (stem, extension) = split(Path::new(name));
    // Beside a model's other files, `.obj` is one too.
    if matches!(extension.as_str(), "obj" | "mtl") { Kind::Model } else { promise(&stem, &extension).kind }
}

pub fn promise(stem: &str, extension: &str) -> Promise {
    let name = if extension.is_empty() { stem.to_lowercase() } else { format!("{}.{extension}", stem.to_lowercase()) };
    if listed(BUILD_FILES, &name) {
        return Promise { kind: Kind::Source, form: Form::Text };
    }
    if is_volume(stem, extension) {
        return Promise { kind: Kind::Archive, form: Form::Any };
    }
    let known = EXTENSIONS.iter().find(|(_, _, list)| listed(list, extension));
    known.map_or(Promise { kind: Kind::Unknown, form: Form::Any }, |&(kind, form, _)| Promise { kind, form })
}

/// One piece of a split archive, such as `.7z.001` or `.z01`, which makes no sense alone.
pub fn is_volume(stem: &str, extension: &str) -> bool {
    let inner = stem.rsplit('.').next().unwrap_or_default().to_lowercase();
    match extension.as_bytes() {
        [b'z' | b'r', b'0'..=b'9', b'0'..=b'9'] => true,
        [b'0'..=b'9', b'0'..=b'9', b'0'..=b'9'] => listed("7z zip rar tar gz xz", &inner),
        _ => false,
    }
}
