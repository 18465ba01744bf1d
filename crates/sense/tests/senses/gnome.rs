//! The extension, the lock and the Screenshot portal on a real GNOME Shell.

use nisse_sense::{
    Error, ExtensionState, WindowSource, follow_lock, follow_windows, install_gnome_extension, is_locked,
    look_at_windows, screenshot, uninstall_gnome_extension,
};

use crate::rig::{becomes, on, sh, start};
use crate::screen::{
    Terminal, full_screen_comes_and_goes, has_focus, is_orange, is_visible, pictures_on_disk,
    terminal_shows_on_monitor, windows_come_change_and_go,
};

const SAVER: &str = "gdbus call -e -d org.gnome.Shell -o /org/gnome/ScreenSaver -m org.gnome.ScreenSaver";

#[test]
fn the_extension_tells_of_windows_outside_unsafe_mode() {
    on("gnome", async || {
        assert_eq!(install_gnome_extension().await.unwrap(), ExtensionState::NeedsLogout);
        sh("shell-load windows@nisse.local");
        assert_eq!(install_gnome_extension().await.unwrap(), ExtensionState::Active);
        sh(r#"gsettings set org.gnome.desktop.wm.keybindings toggle-fullscreen "['F11']""#);
        let (barn, mut desk) = windows_come_change_and_go(WindowSource::Gnome, "Foot").await;
        full_screen_comes_and_goes(&mut desk, "rig-key F11").await;

        sh("gsettings set org.gnome.desktop.interface enable-animations true");
        for (keys, visible) in
            [("Super_L+Page_Down", false), ("Super_L", true), ("Escape", false), ("Super_L+Page_Up", true)]
        {
            sh(&format!("rig-key {keys}"));
            becomes(&mut desk, &format!("changed by {keys}"), |desk| desk.windows[0].visible == visible).await;
            is_visible("Barn", visible).await;
        }

        sh("gsettings set org.gnome.desktop.interface enable-animations false");
        let _owner = start("shell-answer allow");
        let picture = screenshot().await.unwrap();
        assert!(
            (picture.width, picture.height, picture.scale) == (1280, 720, 1.0) && is_orange(&picture),
            "{picture:?}"
        );
        has_focus(&mut desk, "Barn").await;
        sh("rig-key Super_L+Shift_L+Right");
        terminal_shows_on_monitor((1024, 768)).await;
        assert_eq!(pictures_on_disk(), "");
        sh("rig-key Super_L+h");
        becomes(&mut desk, "minimised", |desk| !desk.windows[0].visible).await;

        let mut locked = follow_lock();
        sh(&format!("{SAVER}.SetActive true"));
        becomes(&mut locked, "locked", |locked| *locked).await;
        assert!(is_locked().await);
        becomes(&mut desk, "explained", |desk| desk.note.as_ref().is_some_and(|note| note.contains("locked"))).await;
        sh(&format!("{SAVER}.SetActive false"));
        becomes(&mut locked, "unlocked", |locked| !locked).await;
        becomes(&mut desk, "back", |desk| desk.source.is_some()).await;
        barn.retitle("Loft");
        becomes(&mut desk, "retitled", |desk| desk.windows[0].title == "Loft").await;

        assert!(uninstall_gnome_extension().await.unwrap() && !uninstall_gnome_extension().await.unwrap());
        becomes(&mut desk, "gone", |desk| desk.source.is_none()).await;
        assert_eq!(sh("gsettings get org.gnome.shell enabled-extensions"), "['ubuntu-appindicators@ubuntu.com']\n");
    });
}

/// Before 45, an extension is no module.
#[test]
fn the_extension_runs_on_gnome_43() {
    on("gnome43", async || {
        install_gnome_extension().await.unwrap();
        sh("shell-load windows@nisse.local");
        windows_come_change_and_go(WindowSource::Gnome, "Foot").await;
    });
}

#[test]
fn without_the_extension_or_consent_the_owner_is_told() {
    on("gnome", async || {
        sh("shell-eval 'global.context.unsafe_mode = true'");
        let mut desk = follow_windows();
        let _barn = Terminal::open("Barn");
        assert_eq!(has_focus(&mut desk, "Barn").await.source, Some(WindowSource::Gnome));

        sh("shell-eval 'global.context.unsafe_mode = false'");
        let desk = look_at_windows().await;
        assert!(desk.source.is_none() && desk.note.unwrap().contains("`nisse journal extension`"));

        let _owner = start("shell-answer deny");
        for _asked_once in 0..2 {
            assert!(matches!(screenshot().await, Err(Error::Refused)));
        }
        let store = "org.freedesktop.impl.portal.PermissionStore";
        sh(&format!(
            "gdbus call -e -d {store} -o /{} -m {store}.Delete screenshot screenshot",
            store.replace('.', "/")
        ));
        let _owner = start("shell-answer allow");
        assert_eq!(screenshot().await.unwrap().width, 1280 + 1024, "which monitor is in use is not known");
        assert_eq!(pictures_on_disk(), "");
    });
}
