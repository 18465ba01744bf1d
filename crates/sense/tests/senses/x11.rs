//! Windows, screenshots and the screen saver on a real X server.

use nisse_sense::{Error, WindowSource, follow_lock, follow_windows, is_locked, look_at_windows, screenshot};

use crate::rig::{alone, becomes, eventually, on, sh, start};
use crate::screen::{
    full_screen_comes_and_goes, has_focus, is_orange, is_visible, terminal_shows_on_monitor, titled,
    windows_come_change_and_go,
};

#[test]
fn windows_and_the_screen_are_seen() {
    on("x11", async || {
        let (_barn, mut desk) = windows_come_change_and_go(WindowSource::X11, "XTerm").await;
        full_screen_comes_and_goes(&mut desk, "xdotool key alt+F11").await;
        let barn = sh("xdotool getactivewindow");
        let barn = barn.trim();
        for (hide, show) in
            [("set_desktop 1", "set_desktop 0"), (&format!("windowminimize {barn}"), &format!("windowactivate {barn}"))]
        {
            sh(&format!("xdotool {hide}"));
            becomes(&mut desk, "hidden", |desk| !desk.windows[0].visible).await;
            is_visible("Barn", false).await;
            sh(&format!("xdotool {show}"));
            has_focus(&mut desk, "Barn").await;
        }

        terminal_shows_on_monitor((1280, 720)).await;
        sh("xrandr --setmonitor left 700/185x720/190+0+0 screen --setmonitor right 580/153x600/158+700+50 none");
        sh(&format!("xdotool mousemove 10 300 windowmove {barn} 720 200"));
        terminal_shows_on_monitor((580, 600)).await;
        sh("xdotool set_desktop 1; echo 'Xft.dpi: 192' | xrdb -nocpp -merge");
        let under_the_pointer =
            async || screenshot().await.is_ok_and(|it| (it.width, it.scale) == (700, 2.0) && !is_orange(&it));
        eventually("the pointer's monitor is taken", under_the_pointer).await;

        let mut locked = follow_lock();
        assert!(!is_locked().await);
        for (command, expected) in [("activate", true), ("deactivate", false)] {
            sh(&format!("mate-screensaver-command --{command}"));
            becomes(&mut locked, command, |locked| *locked == expected).await;
            assert_eq!(is_locked().await, expected);
        }
    });
}

#[test]
fn unlisted_and_vanishing_windows_are_coped_with() {
    const FLICKER: &str = "
import ctypes, time
x11 = ctypes.CDLL('libX11.so.6')
x11.XOpenDisplay.restype = ctypes.c_void_p
display = ctypes.c_void_p(x11.XOpenDisplay(None))
for turn in range(300):
    window = ctypes.c_ulong(x11.XCreateSimpleWindow(display, x11.XDefaultRootWindow(display), 0, 0, 50, 50, 0, 0, 0))
    x11.XMapWindow(display, window)
    for name in range(100):
        x11.XStoreName(display, window, b'%d' % name)
    x11.XSync(display, 0)
    time.sleep(turn % 10 / 1000)
    x11.XDestroyWindow(display, window)
x11.XSync(display, 0)";
    on("x11", async || {
        let _prompt = start("exec xterm -class Askpass -T Password -e sleep 600");
        sh("xdotool search --sync --onlyvisible --class Askpass windowunmap --sync \
                set_window --overrideredirect 1 sleep 0.3 windowmap");
        let listed = becomes(&mut follow_windows(), "found", |desk| desk.source.is_some()).await;
        assert_eq!(listed.windows, []);
        sh("notify-send 'Not an app'");
        is_visible("Password", true).await;
        let desk = look_at_windows().await;
        assert_eq!((desk.windows.len(), titled(&desk, "Password").unwrap().app.as_str()), (1, "Askpass"), "{desk:?}");

        let mut desk = follow_windows();
        becomes(&mut desk, "found", |desk| desk.source.is_some()).await;
        let mut flicker = start(&format!("exec /usr/bin/python3 -c \"{FLICKER}\""));
        while flicker.0.try_wait().unwrap().is_none() {
            assert_eq!((look_at_windows().await.note, desk.borrow().note.clone()), (None, None));
        }
        assert!(flicker.0.wait().unwrap().success());
        becomes(&mut desk, "empty", |desk| desk.source.is_some() && desk.windows.is_empty()).await;
    });
}

#[test]
fn with_no_desktop_nothing_is_claimed_and_followers_end() {
    alone(async || {
        let tasks = || tokio::runtime::Handle::current().metrics().num_alive_tasks();
        let (mut desk, locked) = (follow_windows(), follow_lock());
        let explained = becomes(&mut desk, "explained", |desk| desk.note.is_some()).await;
        assert_eq!((explained.source, explained.note.as_deref()), (None, Some("no desktop session was found")));
        assert_eq!(look_at_windows().await, explained);
        assert!(matches!(screenshot().await, Err(Error::NoDesktop(_))) && !is_locked().await);
        drop((desk, locked));
        eventually("the tasks end", async || tasks() == 0).await;
    });
}
