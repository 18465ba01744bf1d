//! Lets a child outlive nisse's systemd service, which ends every process in it when it stops or restarts.

use zbus::zvariant::{OwnedObjectPath, Value};

use crate::error::{TIMEOUT, within};
use crate::session::MANAGER;
use crate::{Error, bus};

/// Whether this process is in `nisse.service`.
pub(crate) fn is_in_service() -> bool {
    let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    groups.lines().any(|group| group.ends_with("/nisse.service"))
}

/// Gives a child a scope of its own, `nisse-ROLE-PID.scope`. Outside the service it does nothing.
pub async fn move_out_of_service(role: &str, child: u32) -> Result<(), Error> {
    if !is_in_service() {
        return Ok(());
    }
    let properties = vec![("PIDs", Value::from(vec![child])), ("CollectMode", "inactive-or-failed".into())];
    let request = (format!("nisse-{role}-{child}.scope"), "fail", properties, Vec::<(&str, Vec<(&str, Value)>)>::new());
    let start = async { MANAGER.call(&bus::session().await?, "StartTransientUnit", &request).await };
    within(TIMEOUT, start).await.map(|_job: OwnedObjectPath| ())
}
