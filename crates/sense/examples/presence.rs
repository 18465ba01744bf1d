//! Prints what the senses report on this desktop, then each change of presence. The argument is the threshold in
//! seconds.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use nisse_sense::{Inhibitors, Listen, cpu_temperature, follow_presence, on_battery};
use tokio::sync::watch;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let idle_after = Duration::from_secs(std::env::args().nth(1).map_or(Ok(5), |seconds| seconds.parse())?);
    let inhibitor = Inhibitors::new().current().await;
    println!("on battery: {}, temperature: {:?}, inhibitor: {inhibitor:?}", on_battery(), cpu_temperature());

    let (_listen, receiver) = watch::channel(Listen { idle_after, wanted: true });
    let mut presence = follow_presence(receiver);
    loop {
        presence.changed().await?;
        println!("{:.3} {:?}", SystemTime::now().duration_since(UNIX_EPOCH)?.as_secs_f64(), *presence.borrow());
    }
}
