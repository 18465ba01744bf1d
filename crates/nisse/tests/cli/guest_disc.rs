//! The installer's disc, and the check that keeps its programs fit for Windows 98.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::Command;

use crate::guest_rig::{ROOT, built, unpack};
use crate::support::{NISSE, Scratch, files, text};

fn place_programs(folder: &Path) {
    fs::create_dir_all(folder).unwrap();
    ["SOLCHAT.EXE", "SOLCLIP.EXE"].iter().for_each(|name| fs::write(folder.join(name), format!("MZ\n{name}")).unwrap());
}

#[test]
fn the_disc_is_private_and_holds_the_programs_the_port_and_the_key() {
    let scratch = Scratch::new();
    place_programs(&scratch.path("built"));
    let (iso, image) = (["guest", "iso", "--programs", "built"], scratch.path("solchat98.iso"));
    let warning = text(&scratch.output(&iso).stderr);
    assert!(warning.contains("private") && warning.contains("nisse token --bridge --rotate"), "{warning}");
    assert_eq!(image.metadata().unwrap().mode() & 0o777, 0o600);
    let (first, disc) = (fs::read(&image).unwrap(), scratch.path("disc"));
    assert_eq!((&first[0x8001..0x8006], &first[0x8028..0x8031]), (&b"CD001"[..], &b"SOLCHAT98"[..]));
    unpack(&image, &disc);
    let names = "INSTALL.BAT INSTALL.REG README.TXT SEAMLESS.HTM SEAMLESS.REG SOLCHAT.EXE SOLCHAT.INI SOLCLIP.EXE \
        UNINSTAL.BAT UNINSTAL.REG";
    assert_eq!(files(&disc).join(" "), names);
    let read = |name: &str| fs::read_to_string(disc.join(name)).unwrap();
    for content in names.split(' ').filter(|name| !name.ends_with("EXE")).map(read) {
        assert!(content.is_ascii() && content.matches('\n').count() == content.matches("\r\n").count(), "{content}");
    }
    // COMMAND.COM cuts a longer line short.
    assert!((read("INSTALL.BAT") + &read("UNINSTAL.BAT")).lines().all(|line| line.len() < 128));
    assert_eq!(read("SOLCLIP.EXE"), "MZ\nSOLCLIP.EXE");
    let key = scratch.run(&["token", "--bridge"]);
    assert_eq!(read("SOLCHAT.INI"), format!("[Host]\r\nAddress=10.0.2.2\r\nPort=8010\r\nKey={}\r\n", key.trim()));
    assert!(!text(&first).contains(scratch.run(&["token"]).trim()));

    assert!(scratch.refused(&iso).contains("--force"));
    let forced = [&iso[..], &["--force"]].concat();
    for (listen, why) in [("127.0.0.1:0", "port 0"), ("[::1]:8010", "only 127.0.0.1"), ("127.0.0.2:8010", "only 127")] {
        scratch.set("web.listen", listen);
        assert!(scratch.refused(&forced).contains(why));
    }
    scratch.set("web.listen", "127.0.0.1:8010");
    assert!(text(&scratch.command(&forced).env("PATH", "/nowhere").output().unwrap().stderr).contains("xorriso is"));
    assert!(fs::read(&image).unwrap() == first);

    let _daemon = scratch.daemon();
    scratch.run(&forced);
    let url = scratch.status()["url"].take();
    let port = url.as_str().unwrap().rsplit(':').next().unwrap();
    assert!(text(&fs::read(&image).unwrap()).contains(&format!("Port={port}\r\n")));
    let mut left = scratch.root.path().read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    assert!(!left.any(|name| name.to_string_lossy().starts_with(".tmp")), "a copy of the key was left");
}

#[test]
fn the_programs_are_found_where_they_are_built_or_installed() {
    let scratch = Scratch::new();
    let prefix = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let (nisse, shared) = (prefix.path().join("local/bin/nisse"), scratch.path("shared"));
    fs::create_dir_all(nisse.with_file_name("")).unwrap();
    assert!(Command::new("cp").arg(NISSE).arg(&nisse).status().unwrap().success());
    let iso = || {
        let mut command = Command::new(&nisse);
        scratch.adopt(&mut command).args(["guest", "iso", "--force"]).env("XDG_DATA_DIRS", &shared).output().unwrap()
    };
    assert!(text(&iso().stderr).contains("run `make guest`"));
    assert!(scratch.refused(&["guest", "iso", "--programs", "Downloads"]).contains("Downloads does not hold"));
    for folder in
        [shared.join("nisse/guest"), prefix.path().join("guest"), prefix.path().join("local/share/nisse/guest")]
    {
        place_programs(&folder);
        assert!(iso().status.success(), "{folder:?}");
        fs::remove_dir_all(folder).unwrap();
    }
}

#[test]
fn the_check_refuses_a_program_that_is_too_new() {
    let check = Command::new(format!("{ROOT}/scripts/check-guest.py"))
        .arg(built("target/guest-rig/too-new.exe"))
        .output()
        .unwrap();
    let faults = text(&check.stderr);
    assert_eq!(check.status.code(), Some(1));
    for fault in ["imports MoveFileExA", "uses addps", "uses nop", "Subsystem is", "Thread Storage Directory"] {
        assert!(faults.contains(fault), "{fault}: {faults}");
    }
    assert!(!faults.contains("imports Sleep") && !faults.contains("uses mov,"), "{faults}");
}
