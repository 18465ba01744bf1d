//! The real portal, and its dialog.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::Duration;

use nisse_capture::video::{Cast, Error, adopt_token, forget_consent};
use tokio::time::timeout;

use crate::rig::{eventually, on, sh, start};
use crate::studio::{Studio, colours, is_red, names, pipelines, probe};

const DEADLINE: Duration = Duration::from_secs(90);

fn is_asking() -> bool {
    sh(r#"shell-eval 'global.display.list_all_windows().some(w => w.title == "Share Screen")'"#).contains("true")
}

/// GNOME's backend may crash when a question is withdrawn. The bus starts it again, at first without this interface.
fn can_share() -> bool {
    sh("gdbus introspect -e -d org.freedesktop.impl.portal.desktop.gnome -o /org/freedesktop/portal/desktop || true")
        .contains("ScreenCast")
}

async fn answering(studio: &Studio, answer: &str) -> Result<Cast, Error> {
    let mut owner = start(&format!("exec shell-share {answer}"));
    let cast = timeout(DEADLINE, studio.open()).await.unwrap();
    assert!(owner.0.wait().unwrap().success(), "nothing was asked: {:?}", cast.as_ref().err());
    cast
}

async fn unasked(studio: &Studio) -> Cast {
    timeout(DEADLINE, studio.open()).await.expect("the owner was asked").unwrap()
}

/// A plain monitor would give too small a file.
fn hang_wallpaper(source: &str) {
    sh(&format!(
        "file=$(mktemp -u -p $HOME).png; ffmpeg -v error -f lavfi -i {source} -frames 1 $file
         gsettings set org.gnome.desktop.background picture-uri file://$file"
    ));
}

fn ends_in_red(file: &Path) -> bool {
    let decode = "-vf scale=1:1:flags=area -pix_fmt rgb24 -f rawvideo - | tail -c 3 | od -An -tu1";
    let said = sh(&format!("ffmpeg -v quiet -i '{}' {decode}", file.display()));
    let colour: Vec<u8> = said.split_whitespace().map(|it| it.parse().unwrap()).collect();
    colour.first_chunk().is_some_and(is_red)
}

/// Has Mutter use the first monitor, or both.
fn use_monitors(both: bool) {
    let script = r#"
import dbus, sys
name = "org.gnome.Mutter.DisplayConfig"
mutter = dbus.Interface(dbus.SessionBus().get_object(name, "/" + name.replace(".", "/")), name)
serial, monitors, *_ = mutter.GetCurrentState()
monitors = sorted(monitors, key=lambda it: it[0][0])[: int(sys.argv[1])]
layout = [(1280 * n, 0, 1.0, 0, n == 0, [(it[0][0], it[1][0][0], {})]) for n, it in enumerate(monitors)]
mutter.ApplyMonitorsConfig(serial, 1, layout, {})
"#;
    sh(&format!("/usr/bin/python3 -c '{script}' {}", 1 + u8::from(both)));
}

#[test]
fn consent_is_asked_once_and_both_monitors_are_filmed() {
    on("gnome", async || {
        let studio = Studio::new();
        hang_wallpaper("testsrc");
        tokio::select! {
            _ = studio.open() => panic!("nothing was asked"),
            () = eventually("the dialog shows", async || is_asking()) => {}
        }
        eventually("the dialog is withdrawn", async || !is_asking()).await;
        eventually("the portal is back", async || can_share()).await;
        assert_eq!(answering(&studio, "cancel").await.err(), Some(Error::Refused));

        let cast = answering(&studio, "all").await.unwrap();
        assert_eq!(studio.paths.screencast_consent().metadata().unwrap().permissions().mode() & 0o777, 0o600);
        let (first, files) = studio.film(&cast).await;
        assert_eq!(names(&files), ["left_Meta-0_screen.webm", "right_Meta-1_screen.webm"]);
        // The screen is still, and the next film gets frames all the same.
        let (second, later) = studio.film(&cast).await;
        assert!(timeout(Duration::ZERO, first.failed()).await.is_err());
        first.finish().await;
        for (file, format) in files.iter().zip(["vp8,1280,720", "vp8,1024,768"]) {
            let ((found, seconds), frames) = (probe(file), colours(file, "0").len());
            assert_eq!(found, format);
            assert!(frames > 1 && frames as f64 <= 2.0 * seconds + 1.0, "{frames} frames in {seconds} s");
            assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        }
        hang_wallpaper("color=red");
        eventually("the change is filmed", async || ends_in_red(&later[1])).await;
        second.finish().await;
        assert!(pipelines().is_empty());

        sh("shell-eval 'Main.panel.statusArea.screenSharing._stopSharing()'");
        timeout(DEADLINE, cast.ended()).await.unwrap();
        drop(unasked(&studio).await);

        let saved: serde_json::Value =
            serde_json::from_slice(&fs::read(studio.paths.screencast_consent()).unwrap()).unwrap();
        forget_consent(&studio.paths);
        adopt_token(&studio.paths, &format!("{}\n", saved["grants"][0]["token"].as_str().unwrap())).unwrap();
        unasked(&studio).await;
    });
}

#[test]
fn the_last_of_two_quick_changes_is_filmed_on_each_monitor() {
    on("gnome", async || {
        let studio = Studio::new();
        hang_wallpaper("testsrc");
        let cast = answering(&studio, "all").await.unwrap();
        let (_film, files) = studio.film(&cast).await;
        sh(
            r#"shell-eval 'const sheet = new imports.gi.St.Widget({width: 3000, height: 800, style: "background: lime"});
              Main.uiGroup.add_child(sheet);
              imports.gi.GLib.timeout_add(0, 250, () => { sheet.style = "background: red"; })'"#,
        );
        eventually("both are red", async || files.iter().all(|file| ends_in_red(file))).await;
    });
}

/// Another reader takes the only frame of a still screen, and leaves once ours has joined.
#[test]
fn a_reader_that_missed_the_first_frame_starts_the_stream_again() {
    on("gnome", async || {
        let studio = Studio::new();
        hang_wallpaper("testsrc");
        use_monitors(false);
        let cast = answering(&studio, "first").await.unwrap();
        let node = sh("pw-dump | jq '.[] | select(.info.props[\"media.class\"] == \"Stream/Output/Video\") | .id'");
        let _other = start(&format!("exec timeout 8 gst-launch-1.0 -q pipewiresrc path={} ! fakesink", node.trim()));
        tokio::time::sleep(Duration::from_secs(5)).await;
        studio.film(&cast).await;
    });
}

#[test]
fn a_new_monitor_is_offered_once_and_a_no_keeps_the_old_one() {
    on("gnome", async || {
        let studio = Studio::new();
        let shared = async |cast: &Cast| {
            let film = cast.film(tempfile::tempdir().unwrap().path(), &studio.crew).await.unwrap();
            film.streams().iter().map(|stream| stream.file.clone()).collect::<Vec<_>>()
        };
        use_monitors(false);
        adopt_token(&studio.paths, "not a token").unwrap();
        let cast = answering(&studio, "first").await.unwrap();
        assert_eq!(shared(&cast).await, ["center_Meta-0_screen.webm"]);
        use_monitors(true);
        timeout(DEADLINE, cast.ended()).await.unwrap();
        drop(cast);

        let cast = answering(&studio, "cancel").await.unwrap();
        assert_eq!(shared(&cast).await, ["left_Meta-0_screen.webm"]);
        drop(cast);
        let cast = unasked(&studio).await;
        use_monitors(false);
        timeout(DEADLINE, cast.ended()).await.unwrap();
        assert_eq!(shared(&unasked(&studio).await).await, ["center_Meta-0_screen.webm"]);
    });
}

#[test]
fn a_failing_portal_is_no_refusal() {
    on("sway", async || {
        let failure = timeout(DEADLINE, Studio::new().open()).await.unwrap().err();
        assert_eq!(failure, Some(Error::Unanswered));
    });
}
