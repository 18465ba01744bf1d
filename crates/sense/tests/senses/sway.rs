//! Windows, screenshots and swaylock on a real sway.

use std::process::Command;

use nisse_sense::{
    Silence, WindowSource, follow_lock, follow_windows, is_locked, look_at_windows, reason_for_silence, screenshot,
};

use crate::rig::{becomes, eventually, on, on_without, sh, start};
use crate::screen::{
    Terminal, full_screen_comes_and_goes, has_focus, is_visible, terminal_shows_on_monitor, windows_come_change_and_go,
};

#[test]
fn windows_and_the_lock_are_seen() {
    on("sway", async || {
        let (_barn, mut desk) = windows_come_change_and_go(WindowSource::Wlroots, "Foot").await;
        full_screen_comes_and_goes(&mut desk, "swaymsg fullscreen toggle").await;
        let mut locked = follow_lock();
        assert!(!is_locked().await);
        let locker = start("exec swaylock");
        becomes(&mut locked, "locked", |locked| *locked).await;
        assert!(is_locked().await);
        assert_eq!(reason_for_silence().await, Some(Silence::Locked));
        becomes(&mut desk, "unfocused", |desk| !desk.windows[0].focused).await;
        drop(locker);
        becomes(&mut locked, "unlocked", |locked| !locked).await;

        sh("swaymsg '[title=Barn] fullscreen enable; focus output HEADLESS-2'");
        becomes(&mut desk, "left in full screen", |desk| desk.windows[0].fullscreen && !desk.windows[0].focused).await;
        assert_eq!(reason_for_silence().await, None);

        sh("swaymsg '[title=Barn] fullscreen disable, focus; layout tabbed'");
        let field = Terminal::open("Field");
        has_focus(&mut desk, "Field").await;
        is_visible("Barn", true).await;
        sh("swaymsg move scratchpad");
        is_visible("Field", false).await;
        sh("swaymsg focus output HEADLESS-2");
        field.retitle("Barn");
        let one_of_two_twins_shows = async || {
            let barns = look_at_windows().await.windows.into_iter().filter(|window| window.title == "Barn");
            matches!(barns.map(|barn| barn.visible).collect::<Vec<_>>()[..], [true, false] | [false, true])
        };
        eventually("one twin shows", one_of_two_twins_shows).await;
        assert_eq!(screenshot().await.unwrap().width, 1024, "an empty output has the focus");
        sh("swaymsg 'focus output HEADLESS-1; workspace 7'");
        assert!(look_at_windows().await.windows.iter().all(|window| !window.visible));
    });
}

#[test]
fn without_ipc_the_focused_monitor_is_copied_upright() {
    const SWAYMSG: &str = "swaymsg -s $XDG_RUNTIME_DIR/../sway/ipc";
    on_without("sway", &["SWAYSOCK"], async || {
        let _barn = Terminal::open("Barn");
        has_focus(&mut follow_windows(), "Barn").await;
        terminal_shows_on_monitor((1280, 720)).await;
        sh(&format!("{SWAYMSG} 'move output HEADLESS-2; focus output HEADLESS-2'"));
        terminal_shows_on_monitor((1024, 768)).await;
        for transform in ["90", "180", "270", "flipped", "flipped-90", "normal"] {
            sh(&format!("{SWAYMSG} output HEADLESS-2 transform {transform}"));
            let same_as_grim = async || {
                let theirs = Command::new("grim").args(["-o", "HEADLESS-2", "-t", "ppm", "-"]).output().unwrap().stdout;
                let ours = screenshot().await.unwrap();
                theirs == [format!("P6\n{} {}\n255\n", ours.width, ours.height).into_bytes(), ours.rgb].concat()
            };
            eventually(&format!("the picture is grim's at {transform}"), same_as_grim).await;
        }
        sh(&format!("{SWAYMSG} output HEADLESS-2 scale 1.6"));
        assert!((screenshot().await.unwrap().scale - 1.6).abs() < 0.01);
    });
}
