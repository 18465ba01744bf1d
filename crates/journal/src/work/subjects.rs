//! What a window's title, address and folder say that it was about.

use std::path::{Path, PathBuf};

use nisse_store::Activity;

use super::stays::is_browser;

/// The parts of a title between its dashes.
pub(crate) fn parts(title: &str) -> Vec<&str> {
    let parts = title.split(" - ").flat_map(|part| part.split(" — ")).flat_map(|part| part.split(" – "));
    parts.map(str::trim).filter(|part| !part.is_empty()).collect()
}

/// A title without its app's name, and without the marks for unsaved changes and unread messages.
pub(crate) fn subject(activity: &Activity) -> String {
    let app = format!("{} {}", activity.app, activity.app_id).to_lowercase();
    let is_the_app = |part: &str| {
        let part = part.to_lowercase();
        part.split(' ').count() <= 3
            && part.split(' ').any(|word| app.split([' ', '-', '.']).any(|own| own.len() > 2 && own == word))
    };
    let title = activity.title.trim_start_matches(['●', '•', '*', ' ']);
    let unread = title.strip_prefix('(').and_then(|rest| rest.split_once(") "));
    let title = unread.filter(|(count, _)| count.parse::<u32>().is_ok()).map_or(title, |(_, rest)| rest);
    match parts(title)[..] {
        [only] if is_the_app(only) && !only.contains('.') => String::new(),
        [_, .., last] if is_the_app(last) => {
            title.trim_end()[..title.trim_end().len() - last.len()].trim_end_matches([' ', '-', '—', '–']).to_owned()
        }
        _ => title.to_owned(),
    }
}

fn is_file_name(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(stem, ending)| {
        let is_ending = (1..=5).contains(&ending.len())
            && ending.starts_with(|letter: char| letter.is_ascii_lowercase())
            && ending.chars().all(|letter| letter.is_ascii_alphanumeric());
        is_ending && !stem.is_empty() && !name.contains(['@', ':']) && !["com", "org", "net"].contains(&ending)
    })
}

/// The name of the file that a window shows. In a terminal a command stands before it; elsewhere it may have spaces.
pub(crate) fn file_in(activity: &Activity) -> Option<String> {
    let title = Some(subject(activity)).filter(|_| !is_browser(activity))?;
    let name = |text: &str| {
        Some(text.rsplit('/').next()?.trim_matches(['*', '"', '(', ')']).to_owned()).filter(|it| is_file_name(it))
    };
    let whole = parts(&title).into_iter().filter(|_| activity.folder.is_empty()).find_map(name);
    let is_its_folder = |name: &String| Path::new(&activity.folder).ends_with(name);
    whole.or_else(|| title.split(' ').filter_map(name).find(|name| !is_its_folder(name)))
}

/// Keys such as `BARN-12`.
pub(crate) fn tickets(text: &str) -> impl Iterator<Item = &str> {
    const STANDARDS: [&str; 10] = ["AES", "COVID", "CVE", "GPL", "GPT", "IEEE", "ISO", "RFC", "SHA", "UTF"];
    text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-').filter(|word| {
        word.split_once('-').is_some_and(|(key, number)| {
            let is_key = (2..=10).contains(&key.len()) && key.bytes().all(|letter| letter.is_ascii_uppercase());
            is_key && !STANDARDS.contains(&key) && number.parse::<u32>().is_ok()
        })
    })
}

/// The top of the git repository that a folder is in. One that holds the whole home folder is of settings.
pub(crate) fn repository_of(folder: &str) -> Option<PathBuf> {
    let home = std::env::home_dir().unwrap_or_default();
    let mut above = Path::new(folder).ancestors().take_while(|above| above.is_absolute() && !home.starts_with(above));
    above.find(|above| above.join(".git").exists()).map(Path::to_owned)
}

#[cfg(test)]
mod tests {
    use nisse_store::Doing;

    use super::*;

    fn window(app: &str, title: &str, folder: &str) -> Activity {
        Activity {
            app: app.into(),
            app_id: app.into(),
            title: title.into(),
            folder: folder.into(),
            ..Doing::Window.into()
        }
    }

    #[test]
    fn a_title_tells_its_subject_its_file_and_its_tickets() {
        assert_eq!(subject(&window("Firefox ESR", "(3) Inbox - Mail — Mozilla Firefox", "")), "Inbox - Mail");
        assert_eq!(subject(&window("Chromium", "Chromium", "")), "");
        for (app, title, folder, file) in [
            ("Visual Studio Code", "● totals.rs - barn - Visual Studio Code", "", Some("totals.rs")),
            ("LibreOffice Writer", "Offer to Alder.odt — LibreOffice Writer", "", Some("Offer to Alder.odt")),
            ("XTerm", "vim src/totals.rs", "/srv/barn", Some("totals.rs")),
            ("XTerm", "ada@farm.example: ~/barn.js", "/srv/barn.js", None),
            ("Chromium", "Node.js - Chromium", "", None),
        ] {
            assert_eq!(file_in(&window(app, title, folder)).as_deref(), file, "{title}");
        }
        assert_eq!(tickets("[BARN-12] UTF-8 in A-1, and HAY-7.").collect::<Vec<_>>(), ["BARN-12", "HAY-7"]);
    }
}
