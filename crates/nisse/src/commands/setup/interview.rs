//! Setup's questions, in order. A flag answers its question, and the present settings are the defaults.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, ensure};
use clap::ValueEnum;
use nisse_settings::{Paths, Period, Settings, Subfolders};

use super::dialogue::{Dialogue, explain, heading};
use super::{Plan, folder, preview};
use crate::commands::features;
use crate::commands::setup::Setup;
use crate::terminal::short;
use nisse_service::Feature;
use nisse_service::block_on;
use nisse_service::{embedding, pictures};

const A_DAY: Period = Period(Duration::from_secs(24 * 3600));

pub struct Interview<'a> {
    pub options: &'a Setup,
    pub dialogue: Dialogue,
    pub paths: &'a Paths,
    pub settings: &'a Settings,
    /// The owner has set `filing.min_age`, if only to zero.
    pub age_is_chosen: bool,
}

impl Interview<'_> {
    pub fn hold(&self) -> anyhow::Result<Plan> {
        let (inboxes, layout) = (self.inboxes()?, self.layout()?);
        let mut planned = self.settings.clone();
        planned.filing.layout = layout.clone().unwrap_or(planned.filing.layout);
        heading("A preview, which moves nothing");
        for inbox in if inboxes.is_empty() { self.settings.filing.inbox_folders() } else { inboxes.clone() } {
            if let Err(why) = preview::show(&inbox, self.paths, &planned) {
                explain(format!("There is no preview: {why:#}."));
            }
        }
        let (download, min_age) = (self.download(), self.min_age()?);
        let folders = self.folders()?;

        let (mut switches, mut audio_while_locked, mut needs_windows) = (Vec::new(), None, false);
        let mut download_pictures = false;
        for &feature in Feature::value_variants() {
            let (was, on) = self.feature(feature)?;
            switches.extend((on != was).then_some((feature, on)));
            needs_windows |= on && matches!(feature, Feature::Journal | Feature::Capture);
            download_pictures |= on && feature == Feature::Pictures && pictures::is_missing(&self.settings.pictures);
            if feature == Feature::Capture {
                audio_while_locked = self.audio_while_locked(on)?;
            }
        }
        let extension = needs_windows && self.extension()?;
        let service = self.service()?;
        Ok(Plan {
            inboxes,
            min_age,
            layout,
            folders,
            switches,
            audio_while_locked,
            extension,
            download,
            download_pictures,
            service,
        })
    }

    /// None, if the present ones stay.
    fn inboxes(&self) -> anyhow::Result<Vec<PathBuf>> {
        if !self.options.inbox.is_empty() {
            return self.options.inbox.iter().map(|inbox| folder::checked(inbox, self.settings)).collect();
        }
        let present: Vec<String> = self.settings.filing.inbox_folders().iter().map(|at| short(at)).collect();
        let default = if present.is_empty() { String::new() } else { format!(" [{}]", present.join(", ")) };
        let several = (present.len() > 1).then_some("A folder that you name replaces all of these.");
        self.introduce(
            "The folder",
            ["Its files go into folders such as money, work and personal."].into_iter().chain(several),
        );
        self.dialogue.ask(&format!("Which folder should nisse tidy?{default}"), |answer| {
            if !["", "y", "yes"].contains(&answer.to_lowercase().as_str()) {
                return Ok(vec![folder::checked(&folder::typed(answer), self.settings)?]);
            }
            let how = if self.dialogue.asks { "type a folder's path" } else { "name a folder with --inbox DIR" };
            ensure!(!present.is_empty(), "there is no downloads folder here; {how}");
            Ok(Vec::new())
        })
    }

    fn download(&self) -> bool {
        let wanted = self.settings.embedding.download && matches!(embedding::find(&self.settings.embedding), Ok(None));
        if wanted {
            heading("The model");
            let size = embedding::megabytes();
            explain(format!(
                "nisse will download a language model of {size} MB from Hugging Face, once. It runs on this machine, \
                 and your files are sent nowhere."
            ));
        }
        wanted
    }

    fn min_age(&self) -> anyhow::Result<Period> {
        if let Some(given) = self.options.min_age {
            return Ok(given);
        }
        let present = self.settings.filing.min_age;
        let (age, question, default) = match present.0.is_zero() || present == A_DAY {
            true => {
                (A_DAY, "Leave the last day's downloads alone?".to_owned(), present == A_DAY || !self.age_is_chosen)
            }
            false => (present, format!("Leave new downloads alone for {present}?"), true),
        };
        self.introduce(
            "New downloads",
            ["What you have just downloaded is easiest to find where your browser put it."],
        );
        Ok(if self.dialogue.agrees(&question, default)? { age } else { Period::default() })
    }

    fn layout(&self) -> anyhow::Result<Option<Subfolders>> {
        if self.options.layout.is_some() || !self.dialogue.asks || !self.settings.filing.layout.as_str().is_empty() {
            return Ok(self.options.layout.clone());
        }
        let example = "With folders by kind and year, a bill goes to money/invoice/2026, and your photos do not share a folder with your lease.";
        self.introduce("The layout", [example]);
        // One who has run nisse before has files in the old layout.
        let wanted = self.dialogue.agrees("Make folders by kind and year?", !self.paths.database().exists())?;
        Ok(wanted.then(|| "{kind}/{year}".parse()).transpose()?)
    }

    fn folders(&self) -> anyhow::Result<Vec<PathBuf>> {
        let is_open = self.options.folder.is_empty() && self.dialogue.asks && self.settings.folders.paths.is_empty();
        let documents = dirs::document_dir().filter(|folder| Some(folder) != dirs::home_dir().as_ref());
        let documents =
            documents.or_else(|| Some(dirs::home_dir()?.join("Documents"))).filter(|folder| is_open && folder.is_dir());
        let Some(documents) = documents else {
            let checked = |top: &PathBuf| {
                top.canonicalize()
                    .ok()
                    .filter(|top| top.is_dir())
                    .with_context(|| format!("there is no folder {}", short(top)))
            };
            return self.options.folder.iter().map(checked).collect();
        };
        let what = "nisse can read the papers that you have already, so that you can search and list them. It keeps their text, without passwords, in its own database. It moves and changes nothing there.";
        self.introduce("Your documents", [what]);
        Ok(self
            .dialogue
            .agrees(&format!("Read {} while you are away?", short(&documents)), false)?
            .then_some(documents)
            .into_iter()
            .collect())
    }

    /// Whether it is on, and whether it is to be.
    fn feature(&self, feature: Feature) -> anyhow::Result<(bool, bool)> {
        let described = feature.described(self.settings, self.paths);
        let (was, name) = (described.enabled, described.title.to_lowercase());
        let (enable, disable) = (self.options.enable.contains(&feature), self.options.disable.contains(&feature));
        // What a feature saves is said before it is turned on, by a flag too.
        if enable || self.dialogue.asks && !disable {
            heading(&format!("{} (optional)", described.title));
            let purpose = feature.to_possible_value().and_then(|value| Some(format!("{}.", value.get_help()?)));
            // The others' own first sentence says as much.
            purpose.filter(|_| feature == Feature::Journal).iter().chain(&described.saves).for_each(explain);
        }
        let question = if was { format!("Keep {name} on?") } else { format!("Turn {name} on?") };
        Ok((was, enable || !disable && self.dialogue.agrees(&question, was)?))
    }

    fn audio_while_locked(&self, capture_is_on: bool) -> anyhow::Result<Option<bool>> {
        let capture = &self.settings.capture;
        match self.options.audio_while_locked {
            None if capture_is_on && capture.audio => {
                self.dialogue.agrees(features::WHILE_LOCKED, capture.audio_while_locked).map(Some)
            }
            given => Ok(given),
        }
    }

    fn extension(&self) -> anyhow::Result<bool> {
        let blind = block_on(nisse_sense::look_at_windows())?.note;
        if blind.is_none() || !block_on(nisse_sense::is_gnome())? {
            return Ok(false);
        }
        let why = "GNOME tells which windows are open only to a Shell extension, and the journal and capture need to \
                   know. nisse has a small one, which GNOME loads when you next log in.";
        self.introduce("GNOME", [why]);
        Ok(self.options.gnome_extension || self.dialogue.agrees("Install the extension?", false)?)
    }

    fn service(&self) -> anyhow::Result<bool> {
        if self.options.no_service {
            return Ok(false);
        }
        if !nisse_service::systemd::is_possible() {
            heading("The service");
            explain(
                "There is no systemd user session here, so nisse cannot start by itself. Have your desktop's \
                 autostart run `nisse run`, or run `nisse service install` where there is one.",
            );
            return Ok(false);
        }
        if let Some(situation) = nisse_service::systemd::other_copy()? {
            heading("The service");
            explain(situation);
            return self.dialogue.agrees("Take it over?", true);
        }
        self.introduce(
            "The service",
            ["A systemd user service keeps nisse running. It files only while you are away."],
        );
        self.dialogue.agrees("Start it now, and at every login?", true)
    }

    /// Leads up to a question, if questions are asked.
    fn introduce<'a>(&self, title: &str, sentences: impl IntoIterator<Item = &'a str>) {
        if self.dialogue.asks {
            heading(title);
            sentences.into_iter().for_each(explain);
        }
    }
}
