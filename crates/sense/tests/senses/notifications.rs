//! Notifications, as a real server receives them.

use nisse_sense::{Error, notify};

use crate::rig::{alone, eventually, on, sh};

#[test]
fn a_notification_is_shown_as_written() {
    on("x11", async || {
        notify("Waiting\0 for <you>", "<b>R&D</b>.pdf").await.unwrap();
        let history = || sh("dunstctl close-all; dunstctl history");
        eventually("dunst has shown it", async || history().contains("Waiting for <you>")).await;
        assert!(history().contains("&lt;b&gt;R&amp;D&lt;/b&gt;.pdf"), "{}", history());
    });
}

#[test]
fn with_no_bus_it_fails() {
    alone(async || assert!(matches!(notify("a", "b").await, Err(Error::Unreachable(_)))));
}
