//! What is in force while the settings file has a mistake: all of it that is right, and no recording that it may forbid.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value as Json;

use crate::file::{Error, read_or_create};
use crate::schema::Settings;

/// Makes a comment of a line, in a way that can be taken back.
const MASK: &str = "#mistaken#";
const END: &str = "[end-of-mistakes]\n";
const MOST_MISTAKES: usize = 200;

/// A file's text with its mistakes made comments.
pub(crate) struct Masked {
    pub(crate) text: String,
    /// The sections that had any.
    sections: BTreeSet<String>,
    /// One of them may have been meant for any section, as a broken heading may.
    unplaced: bool,
}

/// The first word of a heading.
fn section_of(line: &str) -> Option<&str> {
    let name = line.trim_start().strip_prefix('[')?.trim_start_matches(['[', ' ']);
    name.split(['.', ']', ' ']).next()
}

fn headings_of_mistakes(text: &str) -> Vec<&str> {
    let (mut heading, mut found) = ("", Vec::new());
    for line in text.lines() {
        if line.starts_with(MASK) {
            found.push(heading);
        } else if section_of(line).is_some() {
            heading = line;
        }
    }
    found
}

impl Masked {
    /// Masks the line of each mistake that `check` finds. None if the text cannot be made right that way.
    pub(crate) fn of(text: &str, check: impl Fn(&str) -> Result<(), Error>) -> Option<Self> {
        let mut lines: Vec<String> = text.split_inclusive('\n').map(str::to_owned).collect();
        let (mut sections, mut unplaced) = (BTreeSet::new(), false);
        for _ in 0..MOST_MISTAKES {
            let index = match check(&lines.concat()) {
                Ok(()) => return Some(Self { text: lines.concat(), sections, unplaced }),
                Err(Error::Wrong { line, .. }) => line - 1,
                Err(_) => return None,
            };
            let line = lines.get(index).filter(|line| !line.starts_with('#') && !line.trim().is_empty())?;
            let section = lines[..=index].iter().rev().find_map(|line| section_of(line)).unwrap_or_default();
            let is_heading = section_of(line).is_some();
            let is_the_owners = ["rules", "categories"].contains(&section);
            // A heading that has lost its bracket has no `=`, and leaves its keys in the section before.
            unplaced |= section.is_empty()
                || line.contains("excluded")
                || if is_heading { !is_the_owners } else { !line.contains('=') };
            sections.insert(section.to_owned());
            let below = lines[index + 1..].iter().take_while(|line| is_heading && section_of(line).is_none()).count();
            lines[index..=index + below].iter_mut().for_each(|line| line.insert_str(0, MASK));
        }
        None
    }

    /// The text for an editor. A heading at its end keeps a last mistake above any section that is added.
    pub(crate) fn for_editing(&self) -> String {
        format!("{}{}{END}", self.text, if self.text.ends_with('\n') { "" } else { "\n" })
    }

    /// An edited text with its mistakes back. None if one has come under another heading, and may mean something else.
    pub(crate) fn unmask(&self, edited: &str) -> Option<String> {
        let edited = edited.replacen(END, "", 1);
        (headings_of_mistakes(&edited) == headings_of_mistakes(&self.text)).then(|| edited.replace(MASK, ""))
    }

    pub(crate) fn has_mistake_in(&self, section: &str) -> bool {
        self.sections.contains(section)
    }

    fn may_concern(&self, section: &str) -> bool {
        self.unplaced || self.has_mistake_in(section)
    }

    /// What the rest says. Where it is silent on a section that a mistake may concern, `last` goes on.
    fn settings(&self, last: &Settings) -> Option<Settings> {
        let said: Json = toml_edit::de::from_str(&self.text).ok()?;
        let (mut all, last) = (serde_json::json!(Settings::default()), serde_json::json!(last));
        for (name, section) in all.as_object_mut()? {
            if self.may_concern(name) {
                section.clone_from(&last[name]);
            }
            match (section, &said[name]) {
                (Json::Object(section), Json::Object(keys)) => section.extend(keys.clone()),
                (rules, list @ Json::Array(_)) if !self.has_mistake_in(name) => rules.clone_from(list),
                _ => {}
            }
        }
        serde_json::from_value(all).ok()
    }
}

impl Settings {
    /// The settings that apply now, and the file's first mistake if it has one. `last` are those that applied before.
    pub fn in_force(path: &Path, last: &Self) -> (Self, Option<Error>) {
        let text = read_or_create(path);
        match text.as_deref().map(|text| Self::parse(text, path)) {
            Ok(Ok(settings)) => (settings, None),
            Ok(Err(mistake)) => (Self::salvaged(&text.unwrap_or_default(), path, last).0, Some(mistake)),
            Err(_) => (last.clone().held_back(|_| true), text.err()),
        }
    }

    /// The same from text that has a mistake, with what was left of it.
    pub(crate) fn salvaged(text: &str, path: &Path, last: &Self) -> (Self, Option<Masked>) {
        let masked = Masked::of(text, |text| Self::parse(text, path).map(drop));
        match masked.and_then(|masked| Some((masked.settings(last)?, masked))) {
            Some((settings, masked)) => (settings.held_back(|section| masked.may_concern(section)), Some(masked)),
            None => (last.clone().held_back(|_| true), None),
        }
    }

    /// The mistake may be the very line that turns something off, or that excludes an app.
    fn held_back(mut self, in_doubt: impl Fn(&str) -> bool) -> Self {
        self.journal.enabled &= !in_doubt("journal") && !in_doubt("privacy");
        self.capture.enabled &= !in_doubt("capture") && !in_doubt("privacy");
        self.model.allow_remote &= !in_doubt("model");
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::set;

    const RIGHT: &str = "[gate]\nidle_seconds = 5\n[journal]\nenabled = true\n[capture]\nenabled = true\n\
        [privacy]\nexcluded_apps = [\"chat\"]\n[filing]\nignore = [\"*.iso\"]\n";

    fn file_with(right: &str, wrong: &str) -> (tempfile::TempDir, std::path::PathBuf, Settings) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("config.toml");
        std::fs::write(&path, RIGHT.replacen(right, wrong, 1)).unwrap();
        let last = Settings::parse(RIGHT, &path).unwrap();
        (folder, path, last)
    }

    #[test]
    fn a_mistake_stops_the_recording_that_it_may_have_forbidden_and_nothing_else() {
        for (right, wrong, recording) in [
            ("idle_seconds = 5", "idle_secs = 9", [true, true]),
            ("idle_seconds = 5", "idle_seconds = 5m", [true, true]),
            ("ignore = [\"*.iso\"]", "ignore = 7", [true, true]),
            ("enabled = true", "enabled = flase", [false, true]),
            ("enabled = true", "enabeld = false", [false, true]),
            ("[capture]\n", "[capture]\nvideo = \"no\"\n", [true, false]),
            ("excluded_apps", "exluded_apps", [false, false]),
            ("[\"chat\"]", "[\"chat\", \"bank]", [false, false]),
            ("[privacy]", "[privcy]", [false, false]),
            ("[privacy]", "privacy]", [false, false]),
            ("[journal]", "[journal", [false, false]),
        ] {
            let (_folder, path, last) = file_with(right, wrong);
            let (mut now, mistake) = Settings::in_force(&path, &last);
            assert!(mistake.is_some(), "{wrong}");
            assert_eq!([now.journal.enabled, now.capture.enabled], recording, "{wrong}");
            (now.journal.enabled, now.capture.enabled) = (true, true);
            assert_eq!(now, last, "{wrong}");
        }
    }

    #[test]
    fn a_new_section_leaves_a_mistake_under_its_own_heading() {
        for wrong in ["enabled = false", "read_screen = False\n"] {
            let (_folder, path, last) = file_with(RIGHT, &format!("[journal]\nenabled = true\n{wrong}"));
            set(&path, "gate.idle_seconds", "60").unwrap();
            let (now, mistake) = Settings::in_force(&path, &last);
            assert!(mistake.is_some() && !now.journal.enabled && now.gate.idle_seconds == 60, "{wrong}");
        }
        let (_folder, path, _) = file_with(RIGHT, "[categories.a]\nfolder = ~/A\n[gate]\n");
        assert!(set(&path, "categories.b.description", "bees").is_err());
    }

    #[test]
    fn a_change_beside_a_mistake_is_in_force_or_is_refused() {
        for wrong in ["idle_secs = 9", "idle_seconds = 5m", "idle seconds", "idle_seconds = \"5"] {
            let (_folder, path, last) = file_with("idle_seconds = 5", wrong);
            for (key, typed) in
                [("journal.enabled", "false"), ("privacy.excluded_apps", "chat, bank"), ("filing.ocr", "false")]
            {
                set(&path, key, typed).unwrap();
            }
            let (now, _) = Settings::in_force(&path, &last);
            assert!(!now.journal.enabled && !now.filing.ocr && now.privacy.excluded_apps.len() == 2, "{wrong}");
            assert!(std::fs::read_to_string(&path).unwrap().lines().any(|line| line == wrong));
        }
        let (_folder, path, _) = file_with("excluded_apps", "exluded_apps");
        let before = std::fs::read_to_string(&path).unwrap();
        assert!(set(&path, "capture.enabled", "true").unwrap_err().to_string().contains("line 8"));
        assert_eq!(std::fs::read_to_string(&path).unwrap(), before);
    }
}
