//! Opens one of the owner's files on their desktop, unless that would run it.

use std::path::Path;

use nisse_read::Kind;

use crate::Error;

/// What a desktop, or Wine, may run when it is asked to open it.
const RUNS: [&str; 14] =
    ["desktop", "sh", "bash", "run", "py", "pl", "jar", "bat", "cmd", "com", "scr", "vbs", "lnk", "flatpakref"];

/// A download is a stranger's file, and its name may have been made up from its words.
fn may_run(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let kind = nisse_read::kind_by_name(&name);
    kind == Kind::Installer || kind == Kind::Unknown || RUNS.iter().any(|ending| name.ends_with(&format!(".{ending}")))
}

/// What might run is only shown in its folder.
pub async fn open(path: &Path, page: Option<usize>, in_folder: bool) -> Result<(), Error> {
    if !path.exists() {
        return Err(nisse_filing::Error::Missing(path.to_owned()).into());
    }
    let shown = match page.filter(|page| *page > 1) {
        _ if in_folder || may_run(path) => nisse_sense::show_in_folder(path).await,
        Some(page) if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("pdf")) => {
            nisse_sense::open_page(path, page).await
        }
        _ => nisse_sense::open_file(path).await,
    };
    shown.map_err(|why| Error::NotNow(format!("cannot open it: {why}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn programs_and_launchers_are_never_opened() {
        for name in ["a.pdf.desktop", "Setup.EXE", "tool.AppImage", "fix.sh", "invoice", "a.jar"] {
            assert!(may_run(name.as_ref()), "{name}");
        }
        assert!(!["a.pdf", "b.DOCX", "c.jpg", "d.txt", "e.zip"].into_iter().any(|name| may_run(name.as_ref())));
    }
}
