//! The D-Bus services that hold idle inhibitors, and can list them.

use zbus::Connection;
use zbus::zvariant::OwnedObjectPath;

use super::describe;
use crate::Error;
use crate::bus::Object;

const LOGIND: Object = Object {
    service: "org.freedesktop.login1",
    path: "/org/freedesktop/login1",
    interface: "org.freedesktop.login1.Manager",
};
const GNOME_SESSION: Object = Object {
    service: "org.gnome.SessionManager",
    path: "/org/gnome/SessionManager",
    interface: "org.gnome.SessionManager",
};
const MATE_SCREENSAVER: Object =
    Object { service: "org.mate.ScreenSaver", path: "/org/mate/ScreenSaver", interface: "org.mate.ScreenSaver" };
const POWER_MANAGER: Object = Object {
    service: "org.freedesktop.PowerManagement",
    path: "/org/freedesktop/PowerManagement/Inhibit",
    interface: "org.freedesktop.PowerManagement.Inhibit",
};

pub(super) async fn logind(bus: &Connection) -> Result<Option<String>, Error> {
    let locks: Vec<(String, String, String, String, u32, u32)> = LOGIND.call(bus, "ListInhibitors", &()).await?;
    Ok(locks.iter().find_map(|(what, who, why, mode, _uid, _pid)| {
        (mode.starts_with("block") && what.split(':').any(|what| what == "idle")).then(|| describe(who, why))
    }))
}

/// GNOME, MATE and Cinnamon. GNOME forwards `org.freedesktop.ScreenSaver` and the Inhibit portal here.
pub(super) async fn gnome_session(bus: &Connection) -> Result<Option<String>, Error> {
    const IDLE: u32 = 8;
    if !GNOME_SESSION.call::<_, bool>(bus, "IsInhibited", &IDLE).await? {
        return Ok(None);
    }
    let named = async {
        for path in GNOME_SESSION.call::<_, Vec<OwnedObjectPath>>(bus, "GetInhibitors", &()).await? {
            let inhibitor = Object { path: &path, interface: "org.gnome.SessionManager.Inhibitor", ..GNOME_SESSION };
            if inhibitor.call::<_, u32>(bus, "GetFlags", &()).await? & IDLE != 0 {
                let who: String = inhibitor.call(bus, "GetAppId", &()).await?;
                let why: String = inhibitor.call(bus, "GetReason", &()).await?;
                return Ok(describe(&who, &why));
            }
        }
        Err(Error::Closed)
    };
    Ok(Some(named.await.unwrap_or_else(|_| describe("", ""))))
}

/// Each entry reads `Application="…"; Since="…"; Reason="…";`.
pub(super) async fn mate_screensaver(bus: &Connection) -> Result<Option<String>, Error> {
    let entries: Vec<String> = MATE_SCREENSAVER.call(bus, "GetInhibitors", &()).await?;
    Ok(entries.first().map(|entry| {
        let field = |opening| Some(entry.split_once(opening)?.1.split_once("\";")?.0);
        describe(field("Application=\"").unwrap_or_default(), field("Reason=\"").unwrap_or_default())
    }))
}

/// Xfce and KDE. Only Xfce's can name the programs.
pub(super) async fn power_manager(bus: &Connection) -> Result<Option<String>, Error> {
    if !POWER_MANAGER.call::<_, bool>(bus, "HasInhibit", &()).await? {
        return Ok(None);
    }
    let programs: Vec<String> = POWER_MANAGER.call(bus, "GetInhibitors", &()).await.unwrap_or_default();
    Ok(Some(describe(programs.first().map_or("", String::as_str), "keeping the machine awake")))
}
