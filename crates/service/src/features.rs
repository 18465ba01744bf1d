//! What is off until the owner turns it on, and in plain words what each saves.

use nisse_settings::{Paths, Settings};

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::Serialize;

/// Something that is off until the owner turns it on.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Feature {
    /// Window titles, pages and the text on your screen, kept so that you can search them
    Journal,
    /// Video of your screens, and sound from the microphone and the speakers
    Capture,
    /// A small figure on the desktop, which answers questions
    Character,
    /// A rare word on the heat, the load, the disk and what was filed
    Remarks,
    /// Names for pictures from what they show, by a model on this machine
    Pictures,
}

/// Something that is off until the owner turns it on.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "Feature")]
pub struct FeatureState {
    /// What `nisse enable` calls it.
    pub name: &'static str,
    /// What a person would.
    pub title: &'static str,
    /// The setting that turns it on.
    pub setting: &'static str,
    /// Whether it is on.
    pub enabled: bool,
    /// What it saves, and where, in plain sentences.
    pub saves: Vec<String>,
}

const CHARACTER: [&str; 2] = [
    "A small figure stands on your desktop, with an icon in the tray. Drag it anywhere; double-click it to ask something.",
    "It saves where it stands, the last things that it said, and your conversation.",
];

const ASKS_PROGRAMS: &str = "To ask programs what they show, and Chrome whether a window is private, it turns on the desktop's \
    accessibility support until you turn this off. Restart any browser that is open.";

const REMARKS: [&str; 2] = [
    "Now and then nisse says a word on the heat, the load, the disk or what it filed: by the character, or as a notification.",
    "It saves its last remarks and the latest vitals. A chat model on this machine may be shown the names of the busiest processes.",
];

impl Feature {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        Self::value_variants().iter().copied()
    }

    /// The setting that turns it on.
    pub fn setting(self) -> &'static str {
        match self {
            Self::Journal => "journal.enabled",
            Self::Capture => "capture.enabled",
            Self::Character => "character.enabled",
            Self::Remarks => "remarks.enabled",
            Self::Pictures => "pictures.enabled",
        }
    }

    /// Whether it is on, and what it saves.
    pub fn described(self, settings: &Settings, paths: &Paths) -> FeatureState {
        let (name, title, enabled, saves) = match self {
            Self::Journal => ("journal", "The journal", settings.journal.enabled, journal_saves(settings, paths)),
            Self::Capture => ("capture", "Capture", settings.capture.enabled, capture_saves(settings, paths)),
            Self::Character => {
                ("character", "The character", settings.character.enabled, CHARACTER.map(str::to_owned).into())
            }
            Self::Remarks => ("remarks", "Remarks", settings.remarks.enabled, REMARKS.map(str::to_owned).into()),
            Self::Pictures => ("pictures", "Pictures", settings.pictures.enabled, pictures_save()),
        };
        FeatureState { name, title, setting: self.setting(), enabled, saves }
    }
}

fn pictures_save() -> Vec<String> {
    let size = crate::pictures::megabytes();
    vec![
        "nisse names a picture for what it shows, such as \"Sailing boats in a harbour\". It identifies no faces."
            .to_owned(),
        format!(
            "That takes a model of {size} MB from Hugging Face, once. It runs on this machine, and no picture is sent anywhere."
        ),
        "Of each picture that it files, it saves those words and a list of numbers that stands for what it shows."
            .to_owned(),
    ]
}

fn journal_saves(Settings { journal, privacy, .. }: &Settings, paths: &Paths) -> Vec<String> {
    let screen = match privacy.accessibility {
        true => format!(
            "It also saves the text that stays in that window for a few seconds. Of a window that tells none, it reads a \
             screenshot every {}, which is never kept.",
            journal.interval
        ),
        false => format!(
            "Every {} it also saves the text on your screen. The screenshot itself is never kept.",
            journal.interval
        ),
    };
    let browsers = match (privacy.accessibility, privacy.trust_unmarked_browsers) {
        (true, _) => Some(ASKS_PROGRAMS),
        (false, false) => {
            Some("Chrome and its kin are left out, and no address is saved; see `privacy.accessibility`.")
        }
        (false, true) => None,
    };
    let address = if privacy.accessibility {
        "the app, the window title, the page's address and a terminal's folder"
    } else {
        "the app, the window title and a terminal's folder"
    };
    let sentences = [
        Some(format!("While you are at the machine, it saves {address} in front of you.")),
        journal.read_screen.then_some(screen),
        Some(format!("It is all kept, unencrypted and readable by you alone, in {}.", paths.data().display())),
        Some("Keys, card numbers, password managers, private windows and the apps and sites that you exclude are left out.".to_owned()),
        browsers.map(str::to_owned),
    ];
    sentences.into_iter().flatten().collect()
}

fn capture_saves(Settings { capture, privacy, .. }: &Settings, paths: &Paths) -> Vec<String> {
    let video = "It records video of your screens, and stops while a password manager, a private window or an app or site that you exclude is visible.";
    let chrome = if privacy.accessibility {
        ASKS_PROGRAMS
    } else {
        "Chrome and its kin count as private; see `privacy.accessibility`."
    };
    let audio = "It records your microphone and your speakers, and so other people too, whose consent you may need.";
    let kept = format!(
        "Video and sound are not redacted. They are kept, unencrypted and readable by you alone, in {}.",
        paths.captures().display()
    );
    let speech = "While you are away, what was said is written into the journal, with keys and card numbers redacted.";
    let end = match capture.retention {
        _ if nisse_capture::sync::has_server(paths) => "It all goes to your solstone server too.".to_owned(),
        kept if kept.0.is_zero() => {
            format!("Nothing is removed unless you set `capture.retention`; at {} MB it stops.", capture.max_megabytes)
        }
        kept => format!("Video and sound are removed after {kept}, once transcribed."),
    };
    let sentences = [
        Some(if capture.video { video } else { "Video is off; see `capture.video`." }),
        (capture.video && (privacy.accessibility || !privacy.trust_unmarked_browsers)).then_some(chrome),
        Some(if capture.audio { audio } else { "Sound is off; see `capture.audio`." }),
        Some(&kept),
        (capture.audio && capture.transcribe).then_some(speech),
        Some(&end),
    ];
    sentences.into_iter().flatten().map(str::to_owned).collect()
}
