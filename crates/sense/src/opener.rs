//! Has the desktop open a file or an address, or show a file in its folder.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use zbus::Proxy;

use crate::error::within;
use crate::{Error, bus, desktop_environment, move_out_of_service, program};

const FILE_MANAGER: &str = "org.freedesktop.FileManager1";
/// Long enough for the bus to start a file manager.
const STARTING: Duration = Duration::from_secs(10);
/// An opener that finds no program says so within this time. One that does may last as long as the program.
const VERDICT: Duration = Duration::from_millis(700);
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');
/// Readers of PDFs that can be told a page, by a word of their desktop entry's name, which is their program's too.
const READERS: [(&str, &str); 6] = [
    ("evince", "--page-index"),
    ("papers", "--page-index"),
    ("atril", "--page-index"),
    ("xreader", "--page-index"),
    ("okular", "--page"),
    ("zathura", "--page"),
];
/// Browsers take the page in the address.
const BROWSERS: [&str; 5] = ["firefox-esr", "firefox", "chromium", "google-chrome", "brave-browser"];

/// A path as it stands in an address.
pub fn escaped_path(path: &Path) -> String {
    percent_encode(path.as_os_str().as_bytes(), ESCAPED).to_string()
}

/// Opens a file or a folder in the owner's program for it. The path is absolute.
pub async fn open_file(path: &Path) -> Result<(), Error> {
    start(opener(path.as_os_str())).await
}

/// Opens a PDF at a page, counted from 1, if the owner's reader can be told one; and otherwise at its beginning.
pub async fn open_page(path: &Path, page: usize) -> Result<(), Error> {
    let mut asking = Command::new("xdg-mime");
    asking.args(["query", "default", "application/pdf"]).envs(desktop_environment().await);
    let entry = program::output_of(&mut asking).await.unwrap_or_default();
    // One from Flatpak has no program of that name.
    if let Some(reader) = reader_at_page(&entry, path, page)
        && start(reader).await.is_ok()
    {
        return Ok(());
    }
    open_file(path).await
}

fn reader_at_page(entry: &str, path: &Path, page: usize) -> Option<Command> {
    let entry = entry.to_lowercase();
    if let Some((name, option)) = READERS.into_iter().find(|(name, _)| entry.contains(name)) {
        let mut reader = Command::new(name);
        reader.arg(format!("{option}={page}")).arg(path);
        return Some(reader);
    }
    let mut browser = Command::new(BROWSERS.into_iter().find(|name| entry.contains(name))?);
    browser.arg(format!("file://{}#page={page}", escaped_path(path)));
    Some(browser)
}

/// Opens a web page in the owner's browser. Any other address is refused.
pub async fn open_address(address: &str) -> Result<(), Error> {
    match address.starts_with("https://") || address.starts_with("http://") {
        true => start(opener(address.as_ref())).await,
        false => Err(Error::Unsupported("it is no address on the web")),
    }
}

fn opener(wanted: &OsStr) -> Command {
    let mut opener = Command::new("xdg-open");
    opener.arg(wanted);
    opener
}

async fn start(mut opener: Command) -> Result<(), Error> {
    let environment = desktop_environment().await;
    if environment.is_empty() {
        return Err(Error::Unsupported("there is no desktop here to open it on"));
    }
    opener.env_remove("WAYLAND_DISPLAY").env_remove("DISPLAY").envs(environment);
    opener.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0);
    let mut child =
        opener.spawn().map_err(|_| Error::Unsupported("xdg-open is missing; install the package xdg-utils"))?;
    if let Err(error) = move_out_of_service("open", child.id()).await {
        tracing::warn!(%error, "an opened file's program will end with the service");
    }
    let (tell, ended) = tokio::sync::oneshot::channel();
    std::thread::spawn(move || tell.send(child.wait()));
    match tokio::time::timeout(VERDICT, ended).await {
        Ok(Ok(Ok(status))) if !status.success() => Err(Error::Unsupported("the desktop has no program for it")),
        _ => Ok(()),
    }
}

/// Opens a file's folder, with the file chosen if the file manager can do that.
pub async fn show_in_folder(path: &Path) -> Result<(), Error> {
    let show = async {
        let bus = bus::session().await?;
        let manager = Proxy::new(&bus, FILE_MANAGER, "/org/freedesktop/FileManager1", FILE_MANAGER).await?;
        Ok(manager.call::<_, _, ()>("ShowItems", &(vec![format!("file://{}", escaped_path(path))], "")).await?)
    };
    match within(STARTING, show).await {
        Ok(()) => Ok(()),
        Err(_) => open_file(path.parent().unwrap_or(path)).await,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_reader_is_told_the_page_in_its_own_way() {
        let line = |entry| reader_at_page(entry, "/a b#.pdf".as_ref(), 3).map(|command| format!("{command:?}"));
        assert_eq!(line("org.gnome.Evince.desktop\n").unwrap(), r#""evince" "--page-index=3" "/a b#.pdf""#);
        assert_eq!(line("okularApplication_pdf.desktop").unwrap(), r#""okular" "--page=3" "/a b#.pdf""#);
        assert_eq!(line("firefox-esr.desktop").unwrap(), r#""firefox-esr" "file:///a%20b%23.pdf#page=3""#);
        assert_eq!([line("gimp.desktop"), line("")], [None, None]);
    }
}
