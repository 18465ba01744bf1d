//! Windows, the lock, Do Not Disturb and the Screenshot portal on a real Plasma 6.

use nisse_sense::{
    Error, Silence, WindowSource, follow_lock, follow_windows, reason_for_silence, screenshot,
    sharing_silences_notifications,
};

use crate::rig::{becomes, eventually, on, sh};
use crate::screen::{full_screen_comes_and_goes, has_focus, is_visible, windows_come_change_and_go};

fn shortcut(name: &str) -> String {
    format!(
        "busctl --user call org.kde.kglobalaccel /component/kwin org.kde.kglobalaccel.Component invokeShortcut s '{name}'"
    )
}

#[test]
fn the_script_reports_and_is_cleared_away() {
    on("kde", async || {
        let (_barn, mut desk) = windows_come_change_and_go(WindowSource::Kde, "Foot").await;
        full_screen_comes_and_goes(&mut desk, &shortcut("Window Fullscreen")).await;
        sh(
            "busctl --user call org.kde.KWin /VirtualDesktopManager org.kde.KWin.VirtualDesktopManager createDesktop us 1 Two",
        );
        for (action, visible) in
            [("Switch to Desktop 2", false), ("Switch to Desktop 1", true), ("Window Minimize", false)]
        {
            sh(&shortcut(action));
            becomes(&mut desk, action, |desk| desk.windows[0].visible == visible).await;
            is_visible("Barn", visible).await;
        }

        let script = sh("cd $XDG_RUNTIME_DIR; printf %s nisse-kwin*");
        let loaded =
            format!("busctl --user call org.kde.KWin /Scripting org.kde.kwin.Scripting isScriptLoaded s {script}");
        assert_eq!(sh(&loaded), "b true\n");
        drop(desk);
        eventually("no script is left", async || sh(&loaded) == "b false\n").await;

        sh("touch $XDG_RUNTIME_DIR/nisse-kwin:1.9999");
        let (_loft, mut desk) = (crate::screen::Terminal::open("Loft"), follow_windows());
        has_focus(&mut desk, "Loft").await;
        sh("test ! -e $XDG_RUNTIME_DIR/nisse-kwin:1.9999");
        let bus = zbus::Connection::session().await.unwrap();
        let bus = zbus::fdo::DBusProxy::new(&bus).await.unwrap();
        let kwin = bus.get_connection_unix_process_id("org.kde.KWin".try_into().unwrap()).await.unwrap();
        sh(&format!("kill -KILL {kwin}"));
        becomes(&mut desk, "lost", |desk| desk.source.is_none()).await;
    });
}

#[test]
fn the_lock_and_do_not_disturb_are_heard_and_a_failed_screenshot_is_no_refusal() {
    on("kde", async || {
        // This KWin has no GPU.
        assert!(matches!(screenshot().await, Err(Error::Unsupported(why)) if why.contains("could not take")));

        assert!(sharing_silences_notifications().await);
        sh("kwriteconfig6 --file plasmanotifyrc --group DoNotDisturb --key WhenScreenSharing false");
        assert!(!sharing_silences_notifications().await);

        assert_eq!(reason_for_silence().await, None);
        let (bus, name) = (zbus::Connection::session().await.unwrap(), "org.freedesktop.Notifications");
        let request = ("barn", "a talk", std::collections::HashMap::<&str, zbus::zvariant::Value>::new());
        bus.call_method(Some(name), "/org/freedesktop/Notifications", Some(name), "Inhibit", &request).await.unwrap();
        eventually("it is quiet", async || reason_for_silence().await == Some(Silence::DoNotDisturb)).await;
        bus.close().await.unwrap();
        eventually("it is no longer", async || reason_for_silence().await.is_none()).await;

        let mut locked = follow_lock();
        sh("busctl --user call org.freedesktop.ScreenSaver /ScreenSaver org.freedesktop.ScreenSaver Lock");
        becomes(&mut locked, "locked", |locked| *locked).await;
        eventually("the password is taken", async || {
            sh("rig-key shift ctrl+a BackSpace r i g Return");
            tokio::time::sleep(std::time::Duration::from_secs(2)).await;
            !*locked.borrow()
        })
        .await;
    });
}
