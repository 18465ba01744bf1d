//! Reading and changing the settings file.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde_json::Value as Json;
use toml_edit::{Array, Document, DocumentMut, Item, Table, TableLike, Value};

use crate::owned::Category;
use crate::owned_edits::set_category;
use crate::paths::write_atomically;
use crate::salvage::Masked;
use crate::schema::Settings;
use crate::values::Invalid;

/// The commented file that the first run writes.
pub const TEMPLATE: &str = include_str!("config.toml");

/// Bytes in the file. That is room for thousands of rules.
const LARGEST_FILE: usize = 1 << 20;

/// Why the settings could not be read or changed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The file could not be read or written.
    #[error("cannot use {}: {cause}", path.display())]
    Io {
        /// The settings file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The file holds a mistake.
    #[error("{}, line {line}: {key}: {problem}", path.display())]
    Wrong {
        /// The settings file.
        path: PathBuf,
        /// Counted from 1.
        line: usize,
        /// The dotted key, or the line's text where it is not even TOML.
        key: String,
        /// What is wrong.
        problem: String,
    },
    /// A new value was refused, and the file is as it was.
    #[error("{0}: {1}")]
    Refused(String, String),
    /// A change would not be in force while a mistake remains, so the file is as it was.
    #[error("{0} was not changed, as it would not apply until this is mended: {1}")]
    Blocked(String, Box<Error>),
    /// No such key.
    #[error("there is no setting {0:?}; `nisse config get` lists them")]
    Unknown(String),
}

impl Settings {
    /// Reads the settings, writing the commented file first if there is none.
    pub fn load(path: &Path) -> Result<Self, Error> {
        Self::parse(&read_or_create(path)?, path)
    }

    /// Reads settings from text; `path` is for messages.
    pub fn parse(text: &str, path: &Path) -> Result<Self, Error> {
        check_size(text.len()).map_err(io_error(path))?;
        let document = Document::parse(text).map_err(|error| not_toml(text, path, &error))?;
        let wrong = |span: Option<Range<usize>>, key: String, problem: String| {
            let span = span.or_else(|| key.split('.').try_fold(document.as_item(), step_into)?.span());
            Error::Wrong { path: path.to_owned(), line: line_of(text, span), key, problem }
        };
        let settings: Self = serde_path_to_error::deserialize(toml_edit::de::Deserializer::from(document.clone()))
            .map_err(|error| wrong(error.inner().span(), error.path().to_string(), plainly(error.inner().message())))?;
        settings.check().map_err(|(key, problem)| wrong(None, key, problem))?;
        Ok(settings)
    }
}

/// The value of a dotted key; with an empty key, all the settings.
pub fn get(settings: &Settings, key: &str) -> Result<Json, Error> {
    let all = serde_json::json!(settings);
    let found = key.split('.').filter(|_| !key.is_empty()).try_fold(&all, |value, part| value.get(part));
    found.cloned().ok_or_else(|| Error::Unknown(key.to_owned()))
}

/// Changes one setting, keeping the file's comments. A wrong value changes nothing.
pub fn set(path: &Path, key: &str, typed: &str) -> Result<(), Error> {
    if let Some((name, field)) = key.strip_prefix("categories.").and_then(|rest| rest.rsplit_once('.')) {
        return set_category(
            path,
            &name.parse().map_err(|Invalid(problem)| Error::Refused(key.to_owned(), problem))?,
            field,
            typed,
        );
    }
    let default = get(&Settings::default(), key)?;
    let (section, name) = key.split_once('.').ok_or_else(|| Error::Unknown(key.to_owned()))?;
    put(path, &[section], name, read_like(&default, typed))
}

/// Takes a setting out of the file, so that its default applies. `categories.NAME` takes out all of a category's.
pub fn unset(path: &Path, key: &str) -> Result<(), Error> {
    let unknown = || Error::Unknown(key.to_owned());
    let (section_name, rest) = key.split_once('.').ok_or_else(unknown)?;
    let is_a_field = |(_, field): &(&str, &str)| serde_json::json!(Category::default()).get(field).is_some();
    let (sections, name) = match rest.rsplit_once('.').filter(is_a_field) {
        Some((category, field)) if section_name == "categories" => (vec![section_name, category], field),
        _ => (vec![section_name], rest),
    };
    let has_default = get(&Settings::default(), key).is_ok();
    edit(path, key, Some(&Settings::default()), |document| {
        let is_written = sections.iter().try_fold(document.as_item(), |item, name| item.get(name)).is_some();
        let removed = if is_written { section(document, &sections)?.remove(name) } else { None };
        if removed.is_some() || has_default || sections.len() > 1 && is_written { Ok(()) } else { Err(unknown()) }
    })
}

/// A section of the file, made if it is not there.
pub(crate) fn section<'a>(document: &'a mut DocumentMut, names: &[&str]) -> Result<&'a mut dyn TableLike, Error> {
    let mut table: &mut dyn TableLike = document.as_table_mut();
    for name in names {
        let mut new = Table::new();
        new.set_implicit(true);
        let inner = table.entry(name).or_insert(Item::Table(new)).as_table_like_mut();
        table = inner.ok_or_else(|| Error::Refused((*name).to_owned(), "must be a [section]".to_owned()))?;
    }
    Ok(table)
}

pub(crate) fn put(path: &Path, sections: &[&str], name: &str, value: Value) -> Result<(), Error> {
    let key = format!("{}.{name}", sections.join("."));
    edit_checked(path, &key, |document| {
        let slot = section(document, sections)?.entry(name).or_insert(Item::None);
        let mut value = value.clone();
        *value.decor_mut() = slot.as_value().map(|old| old.decor().clone()).unwrap_or_default();
        *slot = Item::Value(value);
        Ok(())
    })
}

/// The change is checked alone first, so that one mistake in the file can be mended while another remains.
pub(crate) fn edit_checked(
    path: &Path,
    key: &str,
    change: impl Fn(&mut DocumentMut) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut alone = DocumentMut::new();
    change(&mut alone)?;
    match Settings::parse(&alone.to_string(), path) {
        Err(Error::Wrong { problem, .. }) => Err(Error::Refused(key.to_owned(), problem)),
        alone => edit(path, key, alone.ok().as_ref(), change),
    }
}

fn step_into<'a>(item: &'a Item, part: &str) -> Option<&'a Item> {
    part.parse::<usize>().map_or_else(|_| item.get(part), |index| item.get(index))
}

/// Saves a change only if it is then in force. `alone` are the defaults with that change.
pub(crate) fn edit(
    path: &Path,
    key: &str,
    alone: Option<&Settings>,
    change: impl FnOnce(&mut DocumentMut) -> Result<(), Error>,
) -> Result<(), Error> {
    // The folder is locked, as the file itself is replaced. Two edits at once would otherwise lose one.
    let folder = std::fs::File::open(path.parent().unwrap_or(Path::new("."))).map_err(io_error(path))?;
    folder.lock().map_err(io_error(path))?;
    let text = read_or_create(path)?;
    let parse = |text: &str| text.parse::<DocumentMut>().map_err(|error| not_toml(text, path, &error));
    // A line that is not even TOML must not keep the owner from turning something off.
    let (mut document, masked) = match parse(&text) {
        Ok(document) => (document, None),
        Err(mistake) => match Masked::of(&text, |text| parse(text).map(drop)) {
            Some(masked) => (parse(&masked.for_editing())?, Some((masked, mistake))),
            None => return Err(mistake),
        },
    };
    change(&mut document)?;
    let changed = match masked {
        Some((masked, mistake)) => {
            masked.unmask(&document.to_string()).ok_or(Error::Blocked(key.to_owned(), mistake.into()))?
        }
        None => document.to_string(),
    };
    if let Err(mistake) = Settings::parse(&changed, path)
        && !applies(&changed, path, key, alone)
    {
        return Err(Error::Blocked(key.to_owned(), mistake.into()));
    }
    write_atomically(path, changed.as_bytes()).map_err(io_error(path))
}

/// Whether a key is in force, with the value that it has in `alone`, although the text has a mistake.
fn applies(text: &str, path: &Path, key: &str, alone: Option<&Settings>) -> bool {
    let (in_force, rest) = Settings::salvaged(text, path, &Settings::default());
    let has_its_value = || alone.is_some_and(|alone| get(alone, key).ok() == get(&in_force, key).ok());
    match rest {
        Some(rest) if ["rules", "categories"].contains(&key) => !rest.has_mistake_in(key),
        Some(_) => has_its_value(),
        // Nothing of such a file applies, and nothing records.
        None => ["journal.enabled", "capture.enabled"].contains(&key) && has_its_value(),
    }
}

/// Reads what was typed in a shell as the kind of value that `default` is, so that text needs no quotes.
fn read_like(default: &Json, typed: &str) -> Value {
    match (default, typed.parse::<Value>()) {
        (Json::Array(_), Ok(list @ Value::Array(_))) | (Json::Bool(_) | Json::Number(_), Ok(list)) => list,
        (Json::Array(items), _) => {
            let like = items.first().unwrap_or(&Json::Null);
            let typed = typed.split(',').map(str::trim).filter(|item| !item.is_empty());
            typed.map(|item| read_like(like, item)).collect::<Array>().into()
        }
        _ => typed.into(),
    }
}

fn check_size(bytes: usize) -> io::Result<()> {
    let why = || format!("settings may take {} MiB at most; shorten the file, or remove it", LARGEST_FILE >> 20);
    if bytes > LARGEST_FILE { Err(io::Error::new(io::ErrorKind::FileTooLarge, why())) } else { Ok(()) }
}

/// The text of a settings file, unless it is too large.
pub fn read_text(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(LARGEST_FILE as u64 + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len())?;
    io::read_to_string(bytes.as_slice())
}

pub(crate) fn read_or_create(path: &Path) -> Result<String, Error> {
    match read_text(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            // The defaults serve even where the file cannot be written, as on a full disk.
            let _ = write_atomically(path, TEMPLATE.as_bytes());
            Ok(TEMPLATE.to_owned())
        }
        read => read.map_err(io_error(path)),
    }
}

fn io_error(path: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| Error::Io { path: path.to_owned(), cause }
}

fn not_toml(text: &str, path: &Path, error: &toml_edit::TomlError) -> Error {
    let line = line_of(text, error.span());
    let key = text.lines().nth(line - 1).unwrap_or_default().trim().to_owned();
    Error::Wrong { path: path.to_owned(), line, key, problem: error.message().to_owned() }
}

fn line_of(text: &str, span: Option<Range<usize>>) -> usize {
    1 + text.bytes().take(span.map_or(0, |span| span.start)).filter(|byte| *byte == b'\n').count()
}

/// serde speaks of Rust's types.
fn plainly(message: &str) -> String {
    [
        ("u32", "a whole number, 0 or more"),
        ("f64", "a number"),
        ("a sequence", "a list"),
        ("a boolean", "true or false"),
    ]
    .iter()
    .fold(message.replace("unknown field", "unknown setting"), |message, (theirs, ours)| {
        message.replace(&format!("expected {theirs}"), &format!("expected {ours}"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Settings, String> {
        Settings::parse(text, Path::new("c.toml")).map_err(|error| error.to_string())
    }

    #[test]
    fn the_template_shows_every_setting_with_its_default() {
        let setting = |line: &str| line.starts_with('#') && line[1..].starts_with(char::is_alphabetic);
        let bare: String =
            TEMPLATE.lines().map(|line| format!("{}\n", if setting(line) { &line[1..] } else { line })).collect();
        assert_eq!(parse(&bare), Ok(Settings::default()));
        let shown: DocumentMut = bare.parse().unwrap();
        for (section, table) in get(&Settings::default(), "").unwrap().as_object().unwrap() {
            for name in table.as_object().into_iter().flat_map(|table| table.keys()) {
                assert!(shown[section].get(name).is_some(), "{section}.{name} is not in the template");
            }
        }
    }

    #[test]
    fn a_mistake_is_reported_with_its_key_and_line() {
        let cases = [
            ("[gate]\n\nidle_seconds = \"soon\"", "line 3: gate.idle_seconds: invalid type"),
            ("[gate]\nidle_seconds = -1", "line 2: gate.idle_seconds: invalid value"),
            ("[gate]\nidle_secs = 1", "line 2: gate.idle_secs: unknown setting"),
            ("\r\n[gate]\r\nmax_celsius = 900", "line 3: gate.max_celsius: must be from 20 to 200"),
            ("[gate]\nmax_other_cores = nan", "line 2: gate.max_other_cores: must be"),
            ("[filing]\nignore = [\"[\"]", "line 2: filing.ignore: error parsing glob"),
            ("[filing]\ninboxes = [\n\"Downloads\"]", "filing.inboxes[0]: \"Downloads\" must start with"),
            ("[filing]\nmin_age = 1d", "line 2: min_age = 1d: "),
            ("\n[[rules]]\ncategory = \"code\"", "line 2: rules.0: a rule needs"),
            ("[categories.\"../up\"]", "cannot be a category"),
            ("[model]\nurl = \"localhost:11434\"", "line 2: model.url: must be an address"),
            ("web.listen = \"0.0.0.0:80\"", "line 1: web.listen: must be a loopback"),
        ];
        for (text, expected) in cases {
            let message = parse(text).unwrap_err();
            assert!(message.contains(expected), "{message}");
        }
    }

    #[test]
    fn set_keeps_comments_and_refuses_wrong_values() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("config.toml");
        for (key, typed) in [("gate.max_celsius", "70"), ("filing.ignore", "*.iso, a*"), ("filing.min_age", "1d")] {
            set(&path, key, typed).unwrap();
        }
        let before = std::fs::read_to_string(&path).unwrap();
        assert!(TEMPLATE.lines().all(|line| before.contains(line)));
        for (key, typed) in [("gate.idle_seconds", "x"), ("gate.nope", "1"), ("gate", "1"), ("gate.max_celsius", "1")] {
            assert!(set(&path, key, typed).unwrap_err().to_string().contains(key));
        }
        assert_eq!(std::fs::read_to_string(&path).unwrap(), before);
        let settings = Settings::load(&path).unwrap();
        assert_eq!(settings.gate.max_celsius, 70.0);
        assert_eq!(get(&settings, "filing.ignore").unwrap(), serde_json::json!(["*.iso", "a*"]));
        assert_eq!(get(&settings, "filing.min_age").unwrap(), "1d");
    }

    #[test]
    fn unset_brings_the_default_back_and_keeps_the_rest() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("config.toml");
        for (key, typed) in
            [("gate.idle_seconds", "5"), ("categories.v1.2.folder", "/a"), ("categories.b.name", "{kind}")]
        {
            set(&path, key, typed).unwrap();
        }
        for key in ["gate.idle_seconds", "gate.max_celsius", "categories.v1.2.folder", "categories.b"] {
            unset(&path, key).unwrap();
        }
        for key in ["gate.nope", "gate", "categories.b", "categories.c.folder"] {
            assert!(matches!(unset(&path, key), Err(Error::Unknown(_))), "{key}");
        }
        let categories = [("v1.2".parse().unwrap(), Category::default())].into();
        assert_eq!(Settings::load(&path).unwrap(), Settings { categories, ..Settings::default() });
        assert!(TEMPLATE.lines().all(|line| std::fs::read_to_string(&path).unwrap().contains(line)));
    }

    #[test]
    fn set_mends_a_wrong_file_and_keeps_a_link() {
        let folder = tempfile::tempdir().unwrap();
        let (real, link) = (folder.path().join("real.toml"), folder.path().join("config.toml"));
        std::fs::write(&real, "[gate]\nidle_seconds = \"x\" # mine\n").unwrap();
        std::os::unix::fs::symlink(&real, &link).unwrap();
        set(&link, "gate.idle_seconds", "5").unwrap();
        assert_eq!(std::fs::read_to_string(&real).unwrap(), "[gate]\nidle_seconds = 5 # mine\n");
    }
}
