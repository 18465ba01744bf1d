//! How the machine is.

use nisse_store::Citation;

use crate::chat::citing::cite;

pub const VITALS: &str = "vitals";

pub fn vitals() -> Citation {
    let heat = nisse_sense::cpu_temperature()
        .map_or("The CPU has no temperature sensor".to_owned(), |celsius| format!("The CPU is at {celsius:.0} °C"));
    let disk = std::env::home_dir().and_then(|home| nisse_sense::disk_space(&home).ok()).map(|disk| {
        let [free, whole] = [disk.free_bytes, disk.total_bytes].map(|bytes| bytes as f64 / 1e9);
        format!(" Your disk has {free:.1} GB free of {whole:.0} GB.")
    });
    let (load, power) = (nisse_sense::load_per_core(), if nisse_sense::on_battery() { "battery" } else { "mains" });
    let disk = disk.unwrap_or_default();
    let fact = format!("{heat}, and the load is {load:.2} for each core.{disk} The machine is on {power}.");
    cite(VITALS, "the machine's vitals".to_owned(), fact)
}
