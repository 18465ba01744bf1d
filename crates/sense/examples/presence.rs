//! Prints what the senses report on this desktop, then each change of presence. The argument is the threshold in
//! seconds.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use nisse_sense::{
    Inhibitors, Listen, cpu_temperature, desktop_environment, follow_presence, idle_time, on_battery,
    reason_for_silence,
};
use tokio::sync::watch;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let idle_after = Duration::from_secs(std::env::args().nth(1).map_or(Ok(5), |seconds| seconds.parse())?);
    let inhibitor = Inhibitors::new().current().await;
    println!("on battery: {}, temperature: {:?}, inhibitor: {inhibitor:?}", on_battery(), cpu_temperature());
    println!("idle for: {:?}, reason for silence: {:?}", idle_time().await, reason_for_silence().await);
    println!("desktop: {:?}", desktop_environment().await);

    let (_listen, receiver) = watch::channel(Listen { idle_after, wanted: true });
    let mut presence = follow_presence(receiver);
    loop {
        presence.changed().await?;
        println!("{:.3} {:?}", SystemTime::now().duration_since(UNIX_EPOCH)?.as_secs_f64(), *presence.borrow());
    }
}
