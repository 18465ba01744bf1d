//! What a browser's own word on a window proves.

/// What a browser says of one of its windows, through the desktop's accessibility support.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Evidence {
    /// The window's accessible name.
    pub name: String,
    /// It is the kind of window whose name Chromium marks when it is private.
    pub would_be_marked: bool,
    /// The address of the page that it shows, if that is known.
    pub address: Option<String>,
}

/// Kin of Chromium that make their own windows, and are not known to mark them.
const OWN_WINDOWS: [&str; 3] = ["opera", "vivaldi", "yandex"];
/// The last word of the names of those that keep Chromium's.
const NAMES: [&str; 6] = ["Brave", "Chrome", "Chromium", "Edge", "Helium", "Thorium"];
/// The pages in which browsers show saved passwords.
const VAULTS: [&str; 4] = ["about:logins", "://password-manager", "://settings/passwords", "://wallet/passwords"];
const DIRECTION_MARKS: [char; 4] = ['\u{200e}', '\u{200f}', '\u{202c}', '\u{2069}'];

impl Evidence {
    /// Whether the window is ordinary, if that can be told. In each of its languages, Chromium ends the name of a
    /// private, guest or isolated window with a word in brackets. A profile's name follows a dash.
    pub(crate) fn is_ordinary(&self, app_id: &str) -> Option<bool> {
        if !self.would_be_marked || self.name.is_empty() || OWN_WINDOWS.iter().any(|kin| app_id.contains(kin)) {
            return None;
        }
        let name =
            self.name.trim_end_matches(|letter: char| letter.is_whitespace() || DIRECTION_MARKS.contains(&letter));
        let after_its_name = NAMES.iter().filter_map(|own| name.rfind(own).map(|at| at + own.len())).max();
        let has_profile = after_its_name.is_some_and(|end| name[end..].trim_start().starts_with(['-', '–', '—', ':']));
        Some(has_profile || !name.ends_with([')', '）']))
    }

    pub(crate) fn shows_passwords(&self) -> bool {
        let own_page = self.address.as_deref().filter(|address| !address.starts_with("http"));
        own_page.is_some_and(|address| VAULTS.iter().any(|vault| address.contains(vault)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_private_window_is_known_in_any_language_and_a_page_cannot_pass_for_ordinary() {
        let ordinary =
            |name: &str| Evidence { name: name.into(), would_be_marked: true, address: None }.is_ordinary("chromium");
        for name in [
            "Tides (2) - Chromium",
            "Tides - Audio playing - Google Chrome - Ada (farm.example)",
            "„Tides“ – „Chromium“",
            "Tides - क्रोमियम",
        ] {
            assert_eq!(ordinary(name), Some(true), "{name}");
        }
        for name in [
            "Tides - Chromium (Incognito)",
            "Tides - Chromium (anonym)",
            "Tides - Google Chrome Beta (Gast)",
            "Tides - Chromium（无痕）",
            "„„Tides“ – „Chromium““ (Inkognito)",
            "\u{202b}Tides - Chromium (גלישה בסתר)\u{202c}",
            "Tides - Chromium - Ada - Chromium (Inkognito)",
            "Tides - Brave (Privat)",
        ] {
            assert_eq!(ordinary(name), Some(false), "{name}");
        }
        let tides = Evidence { name: "Tides - Opera".into(), would_be_marked: true, address: None };
        assert_eq!((tides.is_ordinary("opera"), ordinary("")), (None, None));
    }
}
