//! Reads the slow senses while there is work. A battery or a D-Bus service can take its time to answer.

use std::time::Duration;

use nisse_sense::{Inhibitors, cpu_temperature, on_battery};
use nisse_work::Conditions;
use tokio::sync::watch;

const EVERY: Duration = Duration::from_secs(2);

/// The inhibitor, power and temperature, as conditions for the gate; none while they are not being read.
pub fn follow(mut work: watch::Receiver<bool>) -> watch::Receiver<Option<Conditions>> {
    let (readings, receiver) = watch::channel(None);
    tokio::spawn(async move {
        let mut inhibitors = Inhibitors::new();
        while work.wait_for(|work| *work).await.is_ok() {
            let inhibitor = inhibitors.current().await;
            let sensors = tokio::task::spawn_blocking(|| (on_battery(), cpu_temperature().map(f64::from)));
            let (on_battery, celsius) = sensors.await.unwrap_or_default();
            readings.send_replace(Some(Conditions { inhibitor, on_battery, celsius, ..Conditions::default() }));
            if tokio::time::timeout(EVERY, work.wait_for(|work| !*work)).await.is_ok() {
                readings.send_replace(None);
            }
        }
    });
    receiver
}
