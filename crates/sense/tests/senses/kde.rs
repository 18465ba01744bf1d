//! nisse's KWin script and its listener, against a stand-in. GNOME only lends a Wayland socket and a bus.

use nisse_sense::{WindowSource, follow_windows, look_at_windows};

use crate::gnome::LEAVE_UNSAFE_MODE;
use crate::rig::{becomes, eventually, on, sh, start};
use crate::screen::has_focus;

const SCRIPTING: &str = "gdbus call -e -d org.kde.KWin -o /Scripting -m org.kde.kwin.Scripting";

#[test]
fn the_script_reports_and_is_cleared_away() {
    on("gnome", async || {
        sh(LEAVE_UNSAFE_MODE);
        for plasma in [5, 6] {
            let kwin = start(&format!("exec gjs {}/tests/senses/kwin.js {plasma}", env!("CARGO_MANIFEST_DIR")));
            let mut desk = follow_windows();
            let first = has_focus(&mut desk, "Barn").await;
            let seen: Vec<_> =
                first.windows.iter().map(|it| (it.app.as_str(), it.title.as_str(), it.visible)).collect();
            assert_eq!(
                (first.source, seen),
                (Some(WindowSource::Kde), vec![("Foot", "Barn", true), ("Foot", "Field", false)])
            );
            assert_eq!(look_at_windows().await, first);
            sh(&format!("{SCRIPTING}.Retitle"));
            assert!(has_focus(&mut desk, "Loft").await.windows.iter().all(|it| !it.fullscreen));
            sh(&format!("{SCRIPTING}.Fill"));
            becomes(&mut desk, "full screen", |desk| desk.windows.iter().any(|it| it.focused && it.fullscreen)).await;

            drop(desk);
            eventually("no script is left", async || sh(&format!("{SCRIPTING}.Count")) == "(0,)\n").await;
            sh("touch $XDG_RUNTIME_DIR/nisse-kwin:1.9999");
            let mut desk = follow_windows();
            has_focus(&mut desk, "Barn").await;
            sh("test ! -e $XDG_RUNTIME_DIR/nisse-kwin:1.9999");
            drop(kwin);
            becomes(&mut desk, "lost", |desk| desk.source.is_none()).await;
        }
    });
}
