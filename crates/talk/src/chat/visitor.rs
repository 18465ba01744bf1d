//! A question that comes through the bridge, whose caller may not be trusted with the journal or the documents.

use nisse_privacy::Exclusions;
use nisse_recall::Phrase;
use nisse_settings::Settings;
use nisse_store::{Citation, Message};

use super::answers::{Answer, vitals};
use super::citing::cite;
use super::intents::Intent;
use crate::{Error, Result};

/// The conversation of a visitor that names none.
pub const VISITORS_CONVERSATION: &str = "sol98-win98";
const GUEST: &str = "guest";
pub(super) const KEPT_OUT: &str = "From here I can only tell you how the machine is. Your documents and your journal stay \
    on the host, unless you turn on character.share_with_bridge there.";
const ABOUT_THE_GUEST: &str = "where am i, looking at, this program, this window, which window, what window";
const LONGEST_REQUEST: usize = 64;
const LONGEST_TITLE: usize = 300;

/// What a caller of the bridge sends with its question. It shows the answer itself.
#[derive(Clone, Debug, Default)]
pub struct Visitor {
    /// Its own name for the question. Asking again under it gives the same answer.
    pub request: Option<String>,
    /// The title of its active window.
    pub window: Option<String>,
}

impl Visitor {
    pub(super) fn check(&self) -> Result<()> {
        let plain = |name: &String| {
            (1..=LONGEST_REQUEST).contains(&name.len())
                && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-".contains(&byte))
        };
        let wrong = Error::Refused("a request's name is 1 to 64 letters, digits, dots and dashes");
        self.request.iter().all(plain).then_some(()).ok_or(wrong)
    }

    /// Its window, unless that is excluded.
    pub(super) fn window(&self, Settings { privacy, .. }: &Settings) -> Option<Citation> {
        let rules =
            Exclusions { apps: &privacy.excluded_apps, titles: &privacy.excluded_titles, ..Exclusions::default() };
        let title = self.window.as_deref().map(str::trim).filter(|title| !title.is_empty())?;
        let title = (!rules.fits_a_title(title) && !rules.names_an_app(title)).then(|| crate::clean(title))?;
        let title: String = title.replace('\n', " ").chars().take(LONGEST_TITLE).collect();
        let fact = format!("In the virtual machine, the active window is “{title}”.");
        Some(cite(GUEST, "the virtual machine".to_owned(), fact))
    }
}

pub(super) fn is_about_the_guest(question: &str) -> bool {
    ABOUT_THE_GUEST.split(", ").filter_map(Phrase::new).any(|words| words.stands_in(question))
}

/// The answers that anyone may have. They do not depend on what nisse holds, so they give nothing of it away.
pub(super) fn open_answer(intent: Intent) -> Answer {
    match intent {
        Intent::Machine => Answer::known(vitals().fact, vec![vitals()]),
        _ => Answer::unknown(KEPT_OUT.to_owned(), Vec::new()),
    }
}

/// Whether a visitor may see a message.
pub fn is_open(message: &Message, settings: &Settings) -> bool {
    message.guarded || settings.character.share_with_bridge
}
