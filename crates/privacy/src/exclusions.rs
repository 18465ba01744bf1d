//! Which windows leave neither title nor text.

use crate::address::is_on_site;
use crate::browsers::Evidence;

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
    /// Whether it is a web browser, by its id or by its launcher.
    pub fn is_browser(&self) -> bool {
        self.marks_titles() || self.is_unmarked_browser()
    }

    fn is_called(&self, pattern: &str) -> bool {
        holds(&plain(self.name), pattern) || holds(&plain(self.id), pattern)
    }

    fn marks_titles(&self) -> bool {
        MARKING_BROWSERS.iter().any(|(name, _)| self.is_called(name))
    }

    fn is_unmarked_browser(&self) -> bool {
        let id = plain(self.id);
        let begins_a_word =
            |name: &&str| id.match_indices(name).any(|(at, _)| !id[..at].ends_with(char::is_alphabetic));
        UNMARKED_BROWSERS.iter().any(begins_a_word) && id != "zenity"
            || self.calls_itself_a_browser() && !self.marks_titles()
    }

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
    /// It is a browser's, and may be private or show an excluded site.
    Unmarked,
}

/// The built-in exclusions, and the owner's.
#[derive(Default)]
pub struct Exclusions<'a> {
    /// Parts of apps' names or ids. `*` stands for anything.
    pub apps: &'a [String],
    /// Parts of titles.
    pub titles: &'a [String],
    /// Sites, as [`is_on_site`] takes them.
    pub sites: &'a [String],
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

    /// Whether a page with this address would be excluded.
    pub fn fits_a_site(&self, address: &str) -> bool {
        self.sites.iter().any(|site| is_on_site(address, site))
    }

    /// Whether a window is excluded, by its app and its title, and by what its browser says of each window that it
    /// may be.
    pub fn judge(&self, app: App<'_>, title: &str, evidence: &[Evidence]) -> Option<Excluded> {
        let (app_id, title) = (plain(app.id), plain(title));
        let ends = |name: &&str| {
            title.strip_suffix(name).is_some_and(|page| page.is_empty() || page.trim_end().ends_with(['—', '–', '-']))
        };
        let marked =
            |(browser, names): &(&str, &[&str])| app.is_called(browser) && !title.is_empty() && !names.iter().any(ends);
        let is_private = |said: &Evidence| {
            said.is_ordinary(&app_id) == Some(false)
                || said.shows_passwords()
                || self.fits_a_title(&said.name)
                || said.address.as_deref().is_some_and(|address| self.fits_a_site(address))
        };
        if self.names_an_app(app.name)
            || self.names_an_app(&app_id)
            || self.fits_a_title(&title)
            || app.calls_itself_a_vault() && !app.calls_itself_a_browser()
            || MARKING_BROWSERS.iter().any(marked)
            || evidence.iter().any(is_private)
        {
            return Some(Excluded::Private);
        }
        let proves = |holds: &dyn Fn(&Evidence) -> bool| !evidence.is_empty() && evidence.iter().all(holds);
        let may_be_private = app.is_unmarked_browser()
            && !self.trust_unmarked_browsers
            && !proves(&|said| said.is_ordinary(&app_id).is_some());
        let may_show_a_site = app.is_browser() && !self.sites.is_empty() && !proves(&|said| said.address.is_some());
        (may_be_private || may_show_a_site).then_some(Excluded::Unmarked)
    }
}

fn plain(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

fn holds_any(text: &str, built_in: &[&str], owners: &[String]) -> bool {
    let text = plain(text);
    built_in.iter().any(|pattern| holds(&text, pattern)) || owners.iter().any(|pattern| holds(&text, &plain(pattern)))
}

pub(crate) fn holds(text: &str, pattern: &str) -> bool {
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
        let rules = Exclusions::default();
        let judge = |id, description| rules.judge(App { description, ..called(id) }, "News — Mozilla Firefox", &[]);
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
        let rules = Exclusions { apps: &apps, titles: &titles, ..Exclusions::default() };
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
            assert_eq!(rules.judge(called(app_id), title, &[]), expected, "{app_id}: {title}");
        }
        let trusting = Exclusions { trust_unmarked_browsers: true, ..rules };
        assert_eq!(trusting.judge(called("chromium"), "News - Chromium", &[]), None);
        assert_eq!(trusting.judge(called("chromium"), "New Incognito Tab - Chromium", &[]), private);
    }

    #[test]
    fn a_browser_is_let_in_only_on_its_own_word() {
        let sites = ["bank.example".to_owned()];
        let (open, guarded) = (Exclusions::default(), Exclusions { sites: &sites, ..Exclusions::default() });
        let said = |name: &str, address: Option<&str>| Evidence {
            name: name.into(),
            would_be_marked: true,
            address: address.map(String::from),
        };
        let (news, private) =
            (said("News - Chromium", Some("https://news.example/")), said("News - Chromium (anonym)", None));
        let judge =
            |rules: &Exclusions, evidence: &[Evidence]| rules.judge(called("chromium"), "News - Chromium", evidence);
        assert_eq!(judge(&guarded, std::slice::from_ref(&news)), None);
        assert_eq!(judge(&open, &[news.clone(), private]), Some(Excluded::Private));
        assert_eq!(judge(&open, &[Evidence { would_be_marked: false, ..news }]), Some(Excluded::Unmarked));
        for address in ["https://my.bank.example/", "chrome://password-manager/passwords"] {
            assert_eq!(judge(&guarded, &[said("News - Chromium", Some(address))]), Some(Excluded::Private));
        }
        let loading = [said("News - Chromium", None)];
        assert_eq!([judge(&open, &loading), judge(&guarded, &loading)], [None, Some(Excluded::Unmarked)]);
        assert_eq!(guarded.judge(called("firefox"), "News — Mozilla Firefox", &[]), Some(Excluded::Unmarked));
    }

    #[test]
    fn a_taskbar_does_not_give_a_title_away() {
        let screen = "Applications  Divorce law...  xterm\nDivor… Mail\nOivorce lawyers n\nnear the lawn\n離 婚 の 相 談\nFinished";
        let titles = ["Divorce lawyers near me".to_owned(), "離婚の相談窓口".to_owned()];
        assert_eq!(without_titles(screen, &titles), "near the lawn\nFinished");
        assert_eq!(without_titles(screen, &[]), screen);
    }
}
