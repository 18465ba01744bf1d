//! Which windows leave neither title nor text.

/// Parts of the names and ids of apps that are always excluded: password managers, the prompts that ask for a
/// password, and browsers that are private throughout.
const APPS: &[&str] = &[
    "1password",
    "askpass",
    "authenticator",
    "authy",
    "bitwarden",
    "buttercup",
    "dashlane",
    "enpass",
    "gcr-prompter",
    "gnome.world.secrets",
    "gopass",
    "keepass",
    "keeper password",
    "keeperpassword",
    "keeweb",
    "kwallet",
    "lastpass",
    "mullvad browser",
    "nordpass",
    "passbolt",
    "passwordsafe",
    "pinentry",
    "policykit",
    "polkit",
    "proton pass",
    "proton-pass",
    "pwsafe",
    "qtpass",
    "revelation",
    "seahorse",
    "tor browser",
    "torbrowser",
];

/// Parts of titles that are always excluded: the same managers as web pages and browser add-ons, and the marks of
/// private windows.
const TITLES: &[&str] = &[
    "1password",
    "bitwarden",
    "dashlane",
    "keeweb",
    "lastpass",
    "nordpass",
    "passbolt",
    "password manager",
    "proton pass",
    "vaultwarden",
    "incognito",
    "inprivate",
    "private browsing",
    "[private mode]",
    "(private)",
];

/// Firefox and its kin end a title with their name. In a private window, words in the owner's language follow it.
const MARKING_BROWSERS: &[(&str, &[&str])] = &[
    ("firefox", &["firefox", "firefox developer edition", "nightly"]),
    ("librewolf", &["librewolf"]),
    ("waterfox", &["waterfox"]),
    ("floorp", &["floorp"]),
];

/// Browsers whose private windows have the same titles as the others.
const UNMARKED_BROWSERS: &[&str] = &["chrom", "brave", "vivaldi", "opera", "microsoft-edge", "epiphany", "zen"];

/// Why a window is excluded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Excluded {
    /// It is a password manager's, a private browser window, or one that the owner named.
    Private,
    /// It is a browser's, and may be private.
    Unmarked,
}

/// The built-in exclusions, and the owner's.
pub struct Exclusions<'a> {
    /// Parts of apps' names or ids. `*` stands for anything.
    pub apps: &'a [String],
    /// Parts of titles.
    pub titles: &'a [String],
    /// Include browsers whose private windows cannot be told from the others.
    pub trust_unmarked_browsers: bool,
}

impl Exclusions<'_> {
    /// Whether a window is excluded, by its app's name and id and its title.
    pub fn judge(&self, app: &str, app_id: &str, title: &str) -> Option<Excluded> {
        let [app, app_id, title] = [app, app_id, title].map(plain);
        let is_app = |pattern: &str| holds(&app, pattern) || holds(&app_id, pattern);
        let marked = |(browser, endings): &(&str, &[&str])| {
            is_app(browser) && !title.is_empty() && !endings.iter().any(|ending| title.ends_with(ending))
        };
        if APPS.iter().any(|pattern| is_app(pattern))
            || self.apps.iter().any(|pattern| is_app(&plain(pattern)))
            || TITLES.iter().any(|pattern| holds(&title, pattern))
            || self.titles.iter().any(|pattern| holds(&title, &plain(pattern)))
            || MARKING_BROWSERS.iter().any(marked)
        {
            return Some(Excluded::Private);
        }
        let begins_a_word =
            |name: &&str| app_id.match_indices(name).any(|(at, _)| !app_id[..at].ends_with(char::is_alphabetic));
        let unmarked = UNMARKED_BROWSERS.iter().any(begins_a_word) && app_id != "zenity";
        (unmarked && !self.trust_unmarked_browsers).then_some(Excluded::Unmarked)
    }
}

fn plain(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

fn holds(text: &str, pattern: &str) -> bool {
    let after = |rest: &'_ str, piece: &str| rest.find(piece).map(|at| at + piece.len());
    !pattern.is_empty()
        && pattern.split('*').try_fold(0, |done, piece| Some(done + after(&text[done..], piece)?)).is_some()
}

/// Screen text without the lines that may show an excluded window's title, as a taskbar or a tab does while the
/// window itself is out of sight. There a title is cut short and may be misread, so the start of one word is enough.
pub fn without_titles(text: &str, titles: &[String]) -> String {
    const ENOUGH: usize = 4;
    let starts = |text: &str| -> Vec<String> {
        let words = text.split(|letter: char| !letter.is_alphanumeric());
        words
            .filter(|word| word.len() >= ENOUGH)
            .map(|word| word.to_lowercase().chars().take(ENOUGH).collect())
            .collect()
    };
    let mut marks: Vec<String> = titles.iter().flat_map(|title| starts(title)).collect();
    marks.extend(titles.iter().map(|title| plain(title)).filter(|title| title.len() > 1));
    // OCR puts spaces between Chinese and Japanese characters.
    let shows = |line: &str| {
        let line = line.to_lowercase().replace(' ', "");
        marks.iter().any(|mark| line.contains(&mark.replace(' ', "")))
    };
    text.lines().filter(|line| !shows(line)).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_are_judged_by_app_and_title() {
        let (apps, titles) =
            (["Signal".to_owned(), String::new()], ["*my  bank*statement".to_owned(), "СЧЁТ".to_owned()]);
        let rules = Exclusions { apps: &apps, titles: &titles, trust_unmarked_browsers: false };
        let private = Some(Excluded::Private);
        for (app_id, title, expected) in [
            ("org.keepassxc.KeePassXC", "Home.kdbx", private),
            ("signal-desktop", "Chats", private),
            ("xterm", "My Bank: March statement", private),
            ("xterm", "statement of my bank", None),
            ("evince", "счёт 4.pdf", private),
            ("firefox-esr", "News — Mozilla Firefox", None),
            ("firefox-esr", "News — Mozilla Firefox Private Browsing", private),
            ("org.mozilla.firefox", "News – Mozilla Firefox Privater Modus", private),
            ("firefox", "Vault | Bitwarden Web vault — Mozilla Firefox", private),
            ("Google-chrome", "News - Google Chrome", Some(Excluded::Unmarked)),
            ("com.brave.Browser", "News - Brave", Some(Excluded::Unmarked)),
            ("zenity", "Question", None),
            ("cooperative", "Accounts", None),
        ] {
            assert_eq!(rules.judge(app_id, app_id, title), expected, "{app_id}: {title}");
        }
        let trusting = Exclusions { trust_unmarked_browsers: true, ..rules };
        assert_eq!(trusting.judge("Chromium", "chromium", "News - Chromium"), None);
        assert_eq!(trusting.judge("Chromium", "chromium", "New Incognito Tab - Chromium"), private);
    }

    #[test]
    fn a_taskbar_does_not_give_a_title_away() {
        let screen = "Applications  Divorce law...  xterm\ncargo build\n離 婚 の 相 談\nFinished";
        let titles = ["Divorce lawyers near me".to_owned(), "離婚の相談窓口".to_owned()];
        assert_eq!(without_titles(screen, &titles), "cargo build\nFinished");
        assert_eq!(without_titles(screen, &[]), screen);
    }
}
