//! Real windows for the tests to find, and what must hold on every desktop.

use std::time::Duration;

use nisse_sense::{
    Desk, Screenshot, Silence, Window, WindowSource, follow_windows, look_at_windows, reason_for_silence, screenshot,
};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use crate::rig::{Running, becomes, eventually, runtime_dir, sh, start};

const ORANGE: [u8; 3] = [0xff, 0x80, 0x00];

/// An orange terminal.
pub struct Terminal {
    _process: Running,
    input: String,
}

impl Terminal {
    pub fn open(title: &str) -> Self {
        let input = sh("pipe=$(mktemp -up $XDG_RUNTIME_DIR); mkfifo $pipe; printf %s $pipe");
        let terminal = match std::env::var("XDG_SESSION_TYPE").unwrap().as_str() {
            "x11" => format!("xterm -bg '#ff8000' -T '{title}' -e"),
            _ => format!("foot -o colors.background=ff8000 -T '{title}'"),
        };
        Self { _process: start(&format!("exec {terminal} sh -c 'cat <>{input}' 2>/dev/null")), input }
    }

    pub fn retitle(&self, title: &str) {
        std::fs::write(&self.input, format!("\x1b]2;{title}\x07")).unwrap();
    }
}

pub fn titled<'a>(desk: &'a Desk, title: &str) -> Option<&'a Window> {
    desk.windows.iter().find(|window| window.title == title)
}

pub async fn has_focus(desk: &mut watch::Receiver<Desk>, title: &str) -> Desk {
    becomes(desk, &format!("{title} focused"), |desk| titled(desk, title).is_some_and(|window| window.focused)).await
}

pub async fn is_visible(title: &str, visible: bool) {
    let holds = async || titled(&look_at_windows().await, title).is_some_and(|window| window.visible == visible);
    eventually(&format!("{title} has visible: {visible}"), holds).await;
}

pub fn is_orange(picture: &Screenshot) -> bool {
    assert_eq!(picture.rgb.len(), (3 * picture.width * picture.height) as usize);
    picture.rgb.as_chunks().0.iter().filter(|pixel| **pixel == ORANGE).count() > 20_000
}

pub async fn terminal_shows_on_monitor(size: (u32, u32)) {
    let holds = async || screenshot().await.is_ok_and(|it| (it.width, it.height) == size && is_orange(&it));
    eventually(&format!("a terminal shows on a monitor of {size:?}"), holds).await;
}

/// Leaves one terminal, "Barn", with the focus.
pub async fn windows_come_change_and_go(source: WindowSource, app: &str) -> (Terminal, watch::Receiver<Desk>) {
    let mut desk = follow_windows();
    let empty = becomes(&mut desk, "found", |desk| desk.source.is_some()).await;
    assert_eq!(empty, Desk { source: Some(source), windows: vec![], note: None });
    assert_eq!(look_at_windows().await, empty, "panels are not apps");

    let barn = Terminal::open("Barn");
    assert_eq!(has_focus(&mut desk, "Barn").await.windows[0].app, app);
    let field = Terminal::open("Field");
    has_focus(&mut desk, "Field").await;
    field.retitle("Åker 畑");
    let both = has_focus(&mut desk, "Åker 畑").await;
    assert!(titled(&both, "Barn").is_some_and(|barn| barn.visible && !barn.focused), "{both:?}");
    assert_eq!(look_at_windows().await, both);

    drop(field);
    becomes(&mut desk, "closed", |desk| desk.windows.len() == 1 && desk.windows[0].focused).await;
    rests(&mut desk).await;
    (barn, desk)
}

/// The command `toggle` takes the focused window into full screen, and out again.
pub async fn full_screen_comes_and_goes(desk: &mut watch::Receiver<Desk>, toggle: &str) {
    for fullscreen in [true, false] {
        sh(toggle);
        becomes(desk, &format!("full screen: {fullscreen}"), |desk| desk.windows[0].fullscreen == fullscreen).await;
        assert_eq!(reason_for_silence().await, fullscreen.then_some(Silence::FullScreen));
    }
}

/// The test's thread is the follower's too, and is woken for nothing but its own timer.
async fn rests(desk: &mut watch::Receiver<Desk>) {
    let wakes = || -> u32 {
        let status = std::fs::read_to_string("/proc/thread-self/status").unwrap();
        status.lines().find_map(|line| line.strip_prefix("voluntary_ctxt_switches:")?.trim().parse().ok()).unwrap()
    };
    let quiet = async || {
        let before = wakes();
        sleep(Duration::from_millis(700)).await;
        wakes() - before <= 3
    };
    eventually("the follower sleeps", quiet).await;
    assert!(timeout(Duration::ZERO, desk.changed()).await.is_err());
}

pub fn pictures_on_disk() -> String {
    sh(&format!("find ~ {} -name '*.png'", runtime_dir().display()))
}
