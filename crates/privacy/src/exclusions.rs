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
    "keepsecret",
    "keeweb",
    "keysmith",
    "kwallet",
    "lastpass",
    "mullvad browser",
    "nordpass",
    "otpclient",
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

/// Firefox and its kin end a title with a dash and their name. In a private window, words in the owner's language
/// stand before or after the name.
const MARKING_BROWSERS: &[(&str, &[&str])] = &[
    ("firefox", &["mozilla firefox", "firefox", "firefox developer edition", "firefox nightly", "nightly"]),
    ("librewolf", &["librewolf"]),
    ("waterfox", &["waterfox"]),
    ("floorp", &["floorp", "ablaze floorp"]),
];

/// Browsers whose private windows have the same titles as the others.
const UNMARKED_BROWSERS: &[&str] = &[
    "chrom",
    "brave",
    "vivaldi",
    "opera",
    "microsoft-edge",
    "epiphany",
    "zen",
    "helium",
    "thorium",
    "yandex-browser",
    "yandex_browser",
    "falkon",
];

/// How a launcher says that its app holds secrets: by one of these, or by one of `KEPT` with one of `KEEPING`.
const VAULTS: &[&str] =
    &["authenticator", "two factor", "two-factor", "2fa", "one-time password", "totp", "otpauth", "keyring"];
const KEPT: &[&str] = &["password", "passphrase", "credential", "secrets"];
const KEEPING: &[&str] = &["manag", "vault", "safe", "stor", "keep", "wallet", "generat", "database"];

/// An app, as the desktop and its launcher tell of it.
#[derive(Clone, Copy, Debug, Default)]
pub struct App<'a> {
    /// The name that a person knows.
    pub name: &'a str,
    /// Its class, or its Wayland id.
    pub id: &'a str,
    /// What its launcher says that it is: a line for each of its generic name, comment, keywords, categories and types.
    pub description: &'a str,
}

impl App<'_> {
    fn calls_itself_a_browser(&self) -> bool {
        let description = self.description.to_lowercase();
        description.contains("webbrowser") || description.lines().any(|line| line.trim().ends_with("web browser"))
    }

    fn calls_itself_a_vault(&self) -> bool {
        let holds_any = |line: &str, words: &[&str]| words.iter().any(|word| line.contains(word));
        let is_vault = |line: String| holds_any(&line, VAULTS) || holds_any(&line, KEPT) && holds_any(&line, KEEPING);
        self.description.lines().chain([self.name]).map(plain).any(is_vault)
    }
}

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
    /// Whether a text holds the name of an excluded app.
    pub fn names_an_app(&self, text: &str) -> bool {
        holds_any(text, APPS, self.apps)
    }

    /// Whether a window with this title would be excluded.
    pub fn fits_a_title(&self, text: &str) -> bool {
        holds_any(text, TITLES, self.titles)
    }

    /// Whether a window is excluded, by its app and its title.
    pub fn judge(&self, described: App<'_>, title: &str) -> Option<Excluded> {
        let [app, app_id, title] = [described.name, described.id, title].map(plain);
        let is_app = |pattern: &str| holds(&app, pattern) || holds(&app_id, pattern);
        let ends = |name: &&str| {
            title.strip_suffix(name).is_some_and(|page| page.is_empty() || page.trim_end().ends_with(['—', '–', '-']))
        };
        let marked =
            |(browser, names): &(&str, &[&str])| is_app(browser) && !title.is_empty() && !names.iter().any(ends);
        if self.names_an_app(&app)
            || self.names_an_app(&app_id)
            || self.fits_a_title(&title)
            || described.calls_itself_a_vault() && !described.calls_itself_a_browser()
            || MARKING_BROWSERS.iter().any(marked)
        {
            return Some(Excluded::Private);
        }
        let begins_a_word =
            |name: &&str| app_id.match_indices(name).any(|(at, _)| !app_id[..at].ends_with(char::is_alphabetic));
        let is_unknown_browser =
            described.calls_itself_a_browser() && !MARKING_BROWSERS.iter().any(|(name, _)| is_app(name));
        let unmarked = UNMARKED_BROWSERS.iter().any(begins_a_word) && app_id != "zenity" || is_unknown_browser;
        (unmarked && !self.trust_unmarked_browsers).then_some(Excluded::Unmarked)
    }
}

fn plain(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

fn holds_any(text: &str, built_in: &[&str], owners: &[String]) -> bool {
    let text = plain(text);
    built_in.iter().any(|pattern| holds(&text, pattern)) || owners.iter().any(|pattern| holds(&text, &plain(pattern)))
}

fn holds(text: &str, pattern: &str) -> bool {
    let after = |rest: &'_ str, piece: &str| rest.find(piece).map(|at| at + piece.len());
    !pattern.is_empty()
        && pattern.split('*').try_fold(0, |done, piece| Some(done + after(&text[done..], piece)?)).is_some()
}

/// Screen text without the lines that may show an excluded window's title, as a taskbar or a tab does while the
/// window itself is out of sight. There a title is cut short and may be misread, so a piece of its opening is enough.
pub fn without_titles(text: &str, titles: &[String]) -> String {
    // In bytes, so that three Chinese characters weigh as much as a word.
    const OPENING: usize = 28;
    const PIECE: usize = 8;
    const STUB: usize = 4;
    let letters = |text: &str| {
        text.to_lowercase().replace("...", "…").replace(|letter: char| !letter.is_alphanumeric() && letter != '…', "")
    };
    let mut marks = Vec::new();
    for title in titles.iter().map(|title| letters(title)).filter(|title| title.len() >= STUB) {
        let starts =
            title.char_indices().map(|(at, _)| at).take_while(|at| *at == 0 || at + PIECE <= title.len().min(OPENING));
        marks.extend(starts.map(|at| title[at..title.ceil_char_boundary(at + PIECE)].to_owned()));
        marks.extend((STUB..PIECE).map(|length| format!("{}…", &title[..title.ceil_char_boundary(length)])));
    }
    let shows = |line: String| marks.iter().any(|mark| line.contains(mark));
    text.lines().filter(|line| !shows(letters(line))).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn called(id: &str) -> App<'_> {
        App { name: id, id, description: "" }
    }

    #[test]
    fn an_unknown_app_is_judged_by_what_its_launcher_calls_it() {
        let rules = Exclusions { apps: &[], titles: &[], trust_unmarked_browsers: false };
        let judge = |id, description| rules.judge(App { description, ..called(id) }, "News — Mozilla Firefox");
        assert_eq!(judge("lantern", "Network;WebBrowser;"), Some(Excluded::Unmarked));
        assert_eq!(judge("lantern", "Private Web Browser\nNetwork;"), Some(Excluded::Unmarked));
        assert_eq!(judge("firefox", "Web Browser\nNetwork;WebBrowser;"), None);
        for vault in [
            "Password Manager",
            "Keep your passwords safe",
            "Codes for two-factor sign-in",
            "x-scheme-handler/otpauth;",
        ] {
            assert_eq!(judge("strongbox", vault), Some(Excluded::Private), "{vault}");
        }
        assert_eq!(judge("plough", "File Manager\nOpen archives that have a password"), None);
    }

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
            ("firefox", "Новости — Приватный просмотр Mozilla Firefox", private),
            ("firefox", "Mozilla Firefox", None),
            ("one.ablaze.floorp", "News — Ablaze Floorp", None),
            ("floorp", "News — Ablaze Floorp Privater Modus", private),
            ("firefox", "Vault | Bitwarden Web vault — Mozilla Firefox", private),
            ("Google-chrome", "News - Google Chrome", Some(Excluded::Unmarked)),
            ("com.brave.Browser", "News - Brave", Some(Excluded::Unmarked)),
            ("helium", "News - Helium", Some(Excluded::Unmarked)),
            ("Yandex-browser", "News", Some(Excluded::Unmarked)),
            ("org.kde.keysmith", "Accounts", private),
            ("zenity", "Question", None),
            ("cooperative", "Accounts", None),
        ] {
            assert_eq!(rules.judge(called(app_id), title), expected, "{app_id}: {title}");
        }
        let trusting = Exclusions { trust_unmarked_browsers: true, ..rules };
        assert_eq!(trusting.judge(called("chromium"), "News - Chromium"), None);
        assert_eq!(trusting.judge(called("chromium"), "New Incognito Tab - Chromium"), private);
    }

    #[test]
    fn a_taskbar_does_not_give_a_title_away() {
        let screen = "Applications  Divorce law...  xterm\nDivor… Mail\nOivorce lawyers n\nnear the lawn\n離 婚 の 相 談\nFinished";
        let titles = ["Divorce lawyers near me".to_owned(), "離婚の相談窓口".to_owned()];
        assert_eq!(without_titles(screen, &titles), "near the lawn\nFinished");
        assert_eq!(without_titles(screen, &[]), screen);
    }
}
