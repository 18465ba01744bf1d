//! `nisse service`. `make test-login` runs it under a real user manager. Here `systemctl` is a stand-in that notes its
//! arguments, and the unit is checked by the real `systemd-analyze`.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Output};

use crate::support::{NISSE, OWN_MOUNTS, POWERLESS, Scratch, text};

/// Puts a `systemctl` and a `journalctl` in `bin`, which note their arguments in `calls`.
pub fn stand_in_for_systemd(scratch: &Scratch) {
    let script = r#"#!/bin/sh
echo "$*" >> "$HOME/calls"
case $2 in
    enable) echo yes > "$HOME/enabled" ;;
    disable) : > "$HOME/enabled" ;;
    is-enabled) test -s "$HOME/enabled" ;;
esac
"#;
    fs::create_dir(scratch.path("bin")).unwrap();
    for tool in ["bin/systemctl", "bin/journalctl"] {
        fs::write(scratch.path(tool), script).unwrap();
        fs::set_permissions(scratch.path(tool), PermissionsExt::from_mode(0o755)).unwrap();
    }
}

fn service(scratch: &Scratch, program: &Path, arguments: &[&str]) -> (Output, String) {
    let mut command = Command::new(program);
    let output =
        scratch.adopt(&mut command).arg("service").args(arguments).env("PATH", scratch.path("bin")).output().unwrap();
    let calls = fs::read_to_string(scratch.path("calls")).unwrap_or_default();
    let _ = fs::remove_file(scratch.path("calls"));
    (output, calls)
}

#[test]
fn the_unit_is_installed_upgraded_taken_over_only_when_asked_and_removed() {
    let scratch = Scratch::new();
    let (ours, unit) = (Path::new(NISSE), scratch.path(".config/systemd/user/nisse.service"));
    let (output, _) = service(&scratch, ours, &["install"]);
    assert!(text(&output.stderr).contains("without a systemd user session") && !unit.exists());

    stand_in_for_systemd(&scratch);
    for _ in ["install", "upgrade"] {
        let (output, calls) = service(&scratch, ours, &["install", "--inbox", "Downloads"]);
        assert!(
            output.status.success() && calls.ends_with("--user enable nisse.service\n--user restart nisse.service\n"),
            "{calls}"
        );
    }
    assert!(scratch.run(&["config", "get", "filing.inboxes"]).contains(scratch.inbox.to_str().unwrap()));

    let other = scratch.path("100% $other nisse");
    assert!(Command::new("cp").arg(ours).arg(&other).status().unwrap().success());
    let installed = fs::read_to_string(&unit).unwrap();
    let (output, calls) = service(&scratch, &other, &["install"]);
    assert!(text(&output.stderr).contains("runs another copy") && !calls.contains("restart"), "{output:?}");
    assert_eq!(fs::read_to_string(&unit).unwrap(), installed);
    assert!(service(&scratch, &other, &["install", "--yes"]).0.status.success());
    let mut verify = Command::new("systemd-analyze");
    let verdict =
        scratch.adopt(&mut verify).args(["--user", "--recursive-errors=no", "verify"]).arg(&unit).output().unwrap();
    assert!(verdict.status.success(), "{verdict:?}");

    for (action, call) in
        [("status", "status nisse.service"), ("restart", "restart nisse.service"), ("logs", "--unit nisse.service")]
    {
        assert!(service(&scratch, ours, &[action]).1.contains(call));
    }
    assert!(service(&scratch, ours, &["uninstall"]).1.contains("disable --now nisse.service") && !unit.exists());
}

#[test]
fn the_packaged_unit_is_enabled_and_shadowed_only_when_it_would_not_do() {
    let scratch = Scratch::new();
    stand_in_for_systemd(&scratch);
    let packaged = include_str!("../../../../packaging/nisse.service").replace("/usr/bin/nisse", NISSE);
    fs::create_dir(scratch.path("units")).unwrap();
    fs::write(scratch.path("units/nisse.service"), packaged).unwrap();
    // In a mount namespace of its own, where that folder is the system's.
    let nisse = |variable: &str, arguments: &str| {
        let script = format!(
            "mount --bind units /usr/lib/systemd/user && \
             exec {POWERLESS} env -i HOME=\"$HOME\" PATH=\"$HOME/bin\" XDG_RUNTIME_DIR=\"$HOME\" {variable} \"$0\" {arguments} 2>&1"
        );
        fs::write(scratch.path("calls"), "").unwrap();
        let output =
            scratch.adopt(&mut Command::new("unshare")).args(OWN_MOUNTS).args(["sh", "-c", &script, NISSE]).output();
        let output = output.unwrap();
        text(&output.stdout) + &text(&output.stderr) + &fs::read_to_string(scratch.path("calls")).unwrap()
    };
    let says = |variable: &str, arguments: &str, words: &str| {
        let said = nisse(variable, arguments);
        assert!(said.contains(words), "{arguments}: {said}");
    };
    let own = scratch.path(".config/systemd/user/nisse.service");
    says("", "service restart", "not installed");
    says("", "service install", "Enabled /usr/lib/systemd/user/nisse.service");
    assert!(!own.exists());
    says("", "service status", "status nisse.service");
    says("", "service restart", "restart nisse.service");
    says("", "doctor", "`nisse service logs` may say why");

    says("OLLAMA_MODELS=/models", "service install", "Enabled /usr/lib");
    let drop_in = scratch.path(".config/systemd/user/nisse.service.d/00-shell.conf");
    let expected =
        format!("Environment=\"OLLAMA_MODELS=/models\"\nEnvironment=\"PATH={}\"\n", scratch.path("bin").display());
    assert!(fs::read_to_string(&drop_in).unwrap().ends_with(&expected));

    fs::write(&own, format!("[Service]\nExecStart={NISSE} run\n")).unwrap();
    says("", "service install", "disable nisse.service");
    assert!(!own.exists());

    says("", "service uninstall", "disable --now nisse.service");
    says("", "service uninstall", "not installed");
    assert!(scratch.path("units/nisse.service").exists() && !drop_in.exists());
}
