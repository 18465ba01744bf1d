//! Searching from GNOME's overview and from KRunner, by their keys. A script stands in for the program that opens a file.

use std::process::{Command, Stdio};

use crate::desktops::inside_with;
use crate::figure::screenshot;
use crate::support::{Running, Scratch, eventually, sample, text};
use crate::windows::shell;

const SHARE: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/desktop-search");

/// In a desktop that has the files that the package installs. The bus starts nisse, in the scratch home.
fn inside(desktop: &str, test: &str) -> Option<Scratch> {
    let share = format!("{SHARE}-{desktop}");
    if std::env::var_os("NISSE_TEST_IN_RIG").is_none() {
        let packaging = concat!(env!("CARGO_MANIFEST_DIR"), "/../../packaging");
        shell(&format!(
            "cd {packaging}; put() {{ sed 's|/usr/bin/nisse|{}|; s|/usr/libexec/nisse/launch|/bin/true|' $1 | install -D -m 644 /dev/stdin {share}/$2; }}
             put nisse.desktop applications/nisse.desktop; put search/gnome.ini gnome-shell/search-providers/nisse.ini
             put search/krunner.desktop krunner/dbusplugins/nisse.desktop
             put search/dbus.service dbus-1/services/local.nisse.Search.service",
            crate::support::NISSE
        ));
    }
    let scratch = inside_with(desktop, test, &[("DESKTOP_DATA", &share)])?;
    scratch.download("download.pdf", sample("invoice.pdf"));
    scratch.download("a.md", sample("plan.md"));
    scratch.tidy(&[]);
    scratch.run(&["jobs", "run", "index"]);
    let (path, home) = (scratch.stand_in_for("xdg-open"), scratch.path("home"));
    shell(&format!("dbus-update-activation-environment NISSE_HOME={} PATH={path}", home.display()));
    Some(scratch)
}

fn finds_and_opens(scratch: &Scratch) {
    shell("rig-key p o w e r space c o m p a n y space b i l l");
    eventually("the invoice is on the screen", || {
        screenshot(scratch);
        let mut tesseract = Command::new("tesseract");
        tesseract.arg(scratch.path("screen.png")).args(["-", "--psm", "11"]).env("OMP_THREAD_LIMIT", "1");
        text(&tesseract.output().unwrap().stdout).contains("Fernhill").then_some(())
    });
    shell("rig-key Return");
    scratch.await_opened("2026-03-14 Fernhill Energy invoice.pdf");
}

#[test]
fn gnome() {
    let Some(scratch) = inside("gnome", "desktop_search::gnome") else { return };
    shell("rig-key Super_L; sleep 1");
    finds_and_opens(&scratch);

    scratch.run(&["enable", "journal"]);
    scratch.save_screenshot("quokka.png", &sample("receipt.png"));
    scratch.run(&["jobs", "run", "screenshots"]);
    let finds_the_journal = || {
        let mut call = Command::new("busctl");
        call.args(["--user", "call", "local.nisse.Search", "/local/nisse/Search", "org.gnome.Shell.SearchProvider2"]);
        text(&call.args(["GetInitialResultSet", "as", "1", "quokka"]).output().unwrap().stdout).contains("day/")
    };
    assert!(!finds_the_journal());
    scratch.set("search.journal_on_desktop", "true");
    assert!(finds_the_journal());
}

#[test]
fn plasma() {
    let Some(scratch) = inside("kde", "desktop_search::plasma") else { return };
    let _krunner = Running::start(Command::new("krunner").stderr(Stdio::null()));
    shell("gdbus wait -e -t 60 org.kde.krunner; sleep 4");
    finds_and_opens(&scratch);
}
