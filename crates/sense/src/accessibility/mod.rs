//! Asks programs what they show, over the desktop's accessibility bus (AT-SPI).

mod frames;
mod node;
mod page;
mod reader;
mod support;
mod widgets;

use std::collections::BTreeSet;
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::sleep;

pub use self::frames::Frame;
use self::frames::Programs;
pub use self::reader::{Shown, Wanted, follow_text};
pub use self::support::{accessibility_is_on, set_accessibility};
use crate::folder::working_folder;
use crate::{Desk, Window, follow, follow_windows, follow_windows_closely, look_at_windows};

/// A browser tells of a new page a moment after its window's title has changed.
const CATCH_UP: Duration = Duration::from_millis(150);
const CATCH_UP_TRIES: u32 = 4;
/// How soon it is asked again after that. The wait doubles up to the usual one.
const SOON: Duration = Duration::from_secs(1);
/// An address or a folder may change while the title stays.
const USUAL: Duration = Duration::from_secs(10);

/// What is wanted of the programs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Asking {
    /// They may be asked at all.
    pub allowed: bool,
    /// The owner is there, so changes that no title announces are looked for.
    pub attentive: bool,
}

/// Follows the windows, with what their programs say of them. A change is told once they have answered.
pub fn follow_programs(mut asking: watch::Receiver<Asking>) -> watch::Receiver<Desk> {
    follow::spawn(Desk::default(), |told| async move {
        let (mut windows, mut programs, mut wait) = (follow_windows(), Programs::default(), SOON);
        loop {
            let (mut desk, wish) = (windows.borrow_and_update().clone(), *asking.borrow_and_update());
            let mut is_settled = !wish.allowed || programs.describe(&mut desk).await;
            for _ in 0..CATCH_UP_TRIES {
                if is_settled || wait > SOON || windows.has_changed().unwrap_or(true) {
                    break;
                }
                sleep(CATCH_UP).await;
                is_settled = programs.describe(&mut desk).await;
            }
            add_folder(&mut desk);
            // A program that has just started, or was busy, may answer in a moment.
            let has_answered = is_settled && desk.focused().is_some_and(|window| window.frame.is_some());
            let may_change = wish.attentive && desk.focused().is_some();
            follow::publish(&told, desk);
            wait = tokio::select! {
                Ok(()) = windows.changed() => SOON,
                Ok(()) = asking.changed() => SOON,
                () = sleep(if has_answered { USUAL } else { wait }), if may_change => (wait * 2).min(USUAL),
                else => return,
            };
        }
    })
}

/// The same, for as long as the screen is filmed. A change is told at once, and the programs' answers follow.
pub fn follow_programs_closely() -> watch::Receiver<Desk> {
    follow::spawn(Desk::default(), |told| async move {
        let (mut windows, mut programs) = (follow_windows_closely(), Programs::default());
        loop {
            let mut desk = windows.borrow_and_update().clone();
            carry_evidence_over(&told.borrow(), &mut desk);
            follow::publish(&told, desk.clone());
            let ask = async {
                for tries in 0.. {
                    let mut described = desk.clone();
                    let is_final = programs.describe(&mut described).await || tries >= CATCH_UP_TRIES;
                    if is_final {
                        follow::publish(&told, described);
                    }
                    if !desk.windows.iter().any(|window| window.visible && window.described().is_browser()) {
                        break;
                    }
                    sleep(if is_final { SOON } else { CATCH_UP }).await;
                }
                std::future::pending().await
            };
            tokio::select! {
                () = ask => {}
                changed = windows.changed() => if changed.is_err() { return },
            }
        }
    })
}

/// The windows as [`look_at_windows`] gives them, with what their programs say if they may be asked.
pub async fn look_at_programs(allowed: bool) -> Desk {
    let (mut desk, mut programs) = (look_at_windows().await, Programs::default());
    for _ in 0..CATCH_UP_TRIES {
        if !allowed || programs.describe(&mut desk).await {
            break;
        }
        sleep(CATCH_UP).await;
    }
    add_folder(&mut desk);
    desk
}

fn add_folder(desk: &mut Desk) {
    for window in desk.windows.iter_mut().filter(|window| window.focused && !window.described().is_browser()) {
        window.folder = window.pid.and_then(|pid| working_folder(pid, &window.title));
    }
}

/// Until a browser has answered again, what it said holds: a window that gets a new title does not become private.
/// While it has a new window, nothing does. Its menus have no title, and go with all its windows.
fn carry_evidence_over(before: &Desk, now: &mut Desk) {
    let ids: BTreeSet<String> = now.windows.iter().map(|window| window.app_id.clone()).collect();
    for id in ids {
        let is_its = |window: &&Window| window.app_id == id && !window.title.is_empty();
        let titles: Vec<String> = now.windows.iter().filter(is_its).map(|window| window.title.clone()).collect();
        let earlier: Vec<&Window> = before.windows.iter().filter(is_its).collect();
        if titles.len() > earlier.len() {
            continue;
        }
        for window in now.windows.iter_mut().filter(|window| window.app_id == id) {
            let is_known = earlier.iter().any(|old| old.title == window.title);
            let may_be_it = |old: &&&Window| {
                window.title.is_empty() || old.title == window.title || !is_known && !titles.contains(&old.title)
            };
            let candidates: Vec<&&Window> = earlier.iter().filter(may_be_it).collect();
            if candidates.iter().all(|old| !old.evidence.is_empty()) {
                window.evidence = candidates.iter().flat_map(|old| old.evidence.clone()).collect();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use nisse_privacy::Evidence;

    use super::*;

    #[test]
    fn a_new_title_keeps_its_windows_evidence_and_a_new_window_has_none() {
        let desk = |titles: &[&str], answered: bool| {
            let window = |title: &&str| Window {
                title: (*title).to_owned(),
                evidence: Vec::from_iter(
                    answered.then(|| Evidence { name: (*title).to_owned(), ..Evidence::default() }),
                ),
                ..Window::default()
            };
            Desk { windows: titles.iter().map(window).collect(), ..Desk::default() }
        };
        let carried = |titles: &[&str]| {
            let mut now = desk(titles, false);
            carry_evidence_over(&desk(&["A", "B"], true), &mut now);
            let names = |window: &Window| window.evidence.iter().map(|said| &*said.name).collect::<String>();
            now.windows.iter().map(names).collect::<Vec<_>>()
        };
        assert_eq!(carried(&["A", "C", ""]), ["A", "B", "AB"]);
        assert_eq!(carried(&["A", "B", "A"]), ["", "", ""]);
    }
}
