//! Do Not Disturb, which each notification server keeps in a place of its own.

use zbus::Connection;
use zbus::zvariant::OwnedValue;

use crate::bus::{self, Object};
use crate::error::{TIMEOUT, within};
use crate::{Error, program};

const SERVER: Object = Object {
    service: "org.freedesktop.Notifications",
    path: "/org/freedesktop/Notifications",
    interface: "org.freedesktop.Notifications",
};
const DUNST: Object = Object { interface: "org.dunstproject.cmd0", ..SERVER };
const MAKO: Object = Object { path: "/fr/emersion/Mako", interface: "fr.emersion.Mako", ..SERVER };
const SWAYNC: Object = Object {
    service: "org.erikreider.swaync.cc",
    path: "/org/erikreider/swaync/cc",
    interface: "org.erikreider.swaync.cc",
};
const XFCONF: Object = Object { service: "org.xfce.Xfconf", path: "/org/xfce/Xfconf", interface: "org.xfce.Xfconf" };

/// mako's modes mean what the owner's configuration says. These are the customary names.
const MAKO_MODES: [&str; 2] = ["do-not-disturb", "dnd"];

/// A switch in GSettings. It counts only while its desktop runs, since the owner may have left it on in another.
struct Switch {
    desktop: &'static str,
    schema: &'static str,
    key: &'static str,
    quiet: &'static str,
}

const SWITCHES: [Switch; 3] = [
    Switch {
        desktop: "org.gnome.Shell",
        schema: "org.gnome.desktop.notifications",
        key: "show-banners",
        quiet: "false",
    },
    Switch {
        desktop: "org.Cinnamon",
        schema: "org.cinnamon.desktop.notifications",
        key: "display-notifications",
        quiet: "false",
    },
    Switch { desktop: "org.mate.Panel", schema: "org.mate.NotificationDaemon", key: "do-not-disturb", quiet: "true" },
];

pub(super) async fn is_on() -> bool {
    let Ok(bus) = within(TIMEOUT, bus::session()).await else { return false };
    let answers = tokio::join!(
        says_yes(SERVER.get(&bus, "Inhibited")),
        says_yes(DUNST.get(&bus, "paused")),
        says_yes(SWAYNC.call(&bus, "GetDnd", &())),
        says_yes(mako(&bus)),
        says_yes(xfce(&bus)),
        says_yes(gsettings(&bus)),
    );
    <[bool; 6]>::from(answers).contains(&true)
}

/// Whether the desktop turns Do Not Disturb on while its screen is shared. Plasma does, unless the owner has said
/// otherwise, and no program can ask to be an exception.
pub async fn sharing_silences_notifications() -> bool {
    let Ok(bus) = within(TIMEOUT, bus::session()).await else { return false };
    let is_wayland = async || crate::desktop_environment().await.iter().any(|(name, _)| *name == "WAYLAND_DISPLAY");
    if !bus::has(&bus, "org.kde.plasmashell").await || !is_wayland().await {
        return false;
    }
    let switch = ["--file", "plasmanotifyrc", "--group", "DoNotDisturb", "--key", "WhenScreenSharing"];
    !program::output("kreadconfig6", &switch).await.is_ok_and(|value| value.trim() == "false")
}

async fn says_yes(question: impl Future<Output = Result<bool, Error>>) -> bool {
    within(TIMEOUT, question).await.unwrap_or(false)
}

async fn mako(bus: &Connection) -> Result<bool, Error> {
    let modes: Vec<String> = MAKO.call(bus, "ListModes", &()).await?;
    Ok(modes.iter().any(|mode| MAKO_MODES.contains(&mode.as_str())))
}

/// Xfce's server exits when it has nothing to show, so its switch counts unless another server is running.
async fn xfce(bus: &Connection) -> Result<bool, Error> {
    let server = SERVER.call::<_, (String, String, String, String)>(bus, "GetServerInformation", &()).await;
    if server.is_ok_and(|(_name, vendor, ..)| vendor != "Xfce") {
        return Ok(false);
    }
    let switch: OwnedValue = XFCONF.call(bus, "GetProperty", &("xfce4-notifyd", "/do-not-disturb")).await?;
    bool::try_from(switch).map_err(Error::protocol)
}

async fn gsettings(bus: &Connection) -> Result<bool, Error> {
    for Switch { desktop, schema, key, quiet } in SWITCHES {
        if bus::has(bus, desktop).await {
            return Ok(program::output("gsettings", &["get", schema, key]).await?.trim() == quiet);
        }
    }
    Ok(false)
}
