//! What an entry says.

use nisse_store::{Digest, Doing, LocalTime, Moment, Sight};
use serde::Serialize;

use crate::figures::{counted, listed};

/// Other apps that a description names.
const NAMED: usize = 4;

/// An entry or a digest, as it is told. The fields are public names.
#[derive(Clone, Debug, PartialEq, Serialize, schemars::JsonSchema)]
#[schemars(rename = "Moment")]
pub struct Told {
    /// When.
    pub time: LocalTime,
    /// One line of plain text.
    pub description: String,
    /// The herald's sentence.
    pub herald: Option<String>,
    /// The app that had the focus.
    pub app: Option<String>,
    /// Its window's title, or a screenshot's name.
    pub title: Option<String>,
    /// Its page's address.
    pub url: Option<String>,
    /// The bracketed marks in the description that are ours, before and after the text that is not.
    #[serde(skip)]
    pub(crate) marks: [usize; 2],
}

impl Told {
    /// A moment's entry.
    pub fn of(moment: &Moment) -> Self {
        let before = if moment.sight == Sight::Failed { "[capture failed] " } else { "" };
        let after = moment.note.as_ref().map(|note| format!(" [{note}]")).unwrap_or_default();
        let text = moment.prose.clone().unwrap_or_else(|| from_facts(moment));
        let named = |name: &String| Some(name.clone()).filter(|name| !name.is_empty());
        Self {
            time: moment.at,
            marks: [before.len(), before.len() + text.len()],
            description: format!("{before}{text}{after}"),
            herald: moment.herald.clone(),
            app: named(&moment.activity.app),
            title: named(&moment.activity.title),
            url: named(&moment.activity.url),
        }
    }
}

impl From<Digest> for Told {
    fn from(Digest { at, text, .. }: Digest) -> Self {
        Self { time: at, marks: [0, text.len()], description: text, herald: None, app: None, title: None, url: None }
    }
}

/// The description that needs no model.
pub(crate) fn from_facts(moment: &Moment) -> String {
    let Moment { activity, others, sight, .. } = moment;
    let mut text = match activity.doing {
        _ if *sight == Sight::Saved => format!("Saved the screenshot “{}”.", activity.title),
        Doing::Window if activity.title.is_empty() => format!("In {}.", activity.app),
        Doing::Window => format!("In {}: “{}”.", activity.app, activity.title),
        Doing::Private => "In a private window.".to_owned(),
        _ => "No window was known to have the focus.".to_owned(),
    };
    let mut names: Vec<String> = others.iter().take(NAMED).map(|other| other.app.clone()).collect();
    names.extend((others.len() > NAMED).then(|| counted(others.len() - NAMED, "other app")));
    if !names.is_empty() {
        text += &format!(" Also open: {}.", listed(&names));
    }
    if *sight == Sight::Withheld && activity.doing != Doing::Private {
        text += " The screen was not read, as an excluded window may have been in view.";
    }
    if *sight == Sight::Crowded {
        text += " The screen was not read, as the machine was busy.";
    }
    text
}
