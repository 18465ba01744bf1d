//! A question that comes through the bridge, whose caller may not be trusted with the journal or the documents.

use nisse_privacy::Exclusions;
use nisse_settings::Settings;
use nisse_store::{Citation, Message};

use super::facts::{self, ABOUT_THE_MACHINE};
use crate::{Error, Result};

/// The conversation of a visitor that names none.
pub const VISITORS_CONVERSATION: &str = "sol98-win98";
const GUEST: &str = "guest";
pub(super) const KEPT_OUT: &str = "From here I can only tell you how the machine is. Your documents and your journal stay \
    on the host, unless you turn on character.share_with_bridge there.";
const ABOUT_THE_GUEST: &str = "am i, looking at, this program, window";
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

    /// Its window, if that is asked about or a model may find it of use, and is not excluded.
    pub(super) fn context(&self, question: &str, Settings { privacy, model, .. }: &Settings) -> Option<Citation> {
        let rules =
            Exclusions { apps: &privacy.excluded_apps, titles: &privacy.excluded_titles, ..Exclusions::default() };
        let wanted = !model.name.is_empty() || facts::is_about(ABOUT_THE_GUEST, question);
        let title = self.window.as_deref().map(str::trim).filter(|title| wanted && !title.is_empty())?;
        let title = (!rules.fits_a_title(title) && !rules.names_an_app(title)).then(|| crate::clean(title))?;
        let title: String = title.replace('\n', " ").chars().take(LONGEST_TITLE).collect();
        let fact = format!("In the virtual machine, the active window is “{title}”.");
        Some(facts::cite(GUEST, "the virtual machine".to_owned(), fact))
    }
}

/// The facts that anyone may have. They do not depend on what nisse holds, so they give nothing of it away.
pub(super) fn open_facts(question: &str) -> Vec<Citation> {
    facts::is_about(ABOUT_THE_MACHINE, question).then(facts::vitals).into_iter().collect()
}

/// Whether a visitor may see a message.
pub fn is_open(message: &Message, settings: &Settings) -> bool {
    message.guarded || settings.character.share_with_bridge
}
