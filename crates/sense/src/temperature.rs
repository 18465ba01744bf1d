//! The temperature of the CPU as a whole. One core's spikes, a disk and the case say nothing about it.

use std::path::{Path, PathBuf};

use crate::sysfs::{entries, value};

/// Thermal zones that cover the whole CPU, best first, with `_` spelt `-`.
const ZONES: [&str; 6] = ["x86-pkg-temp", "cpu-thermal", "cpu-therm", "cpu", "package-thermal", "soc-thermal"];

/// The CPU package's temperature in degrees Celsius (the hottest, if there are several), or `None` with no sensor.
pub fn cpu_temperature() -> Option<f32> {
    cpu_temperature_in(Path::new("/sys/class"))
}

fn cpu_temperature_in(class: &Path) -> Option<f32> {
    let chips = entries(&class.join("hwmon"), "hwmon");
    let package = chips.iter().filter_map(|chip| celsius(&package_sensor(chip)?)).reduce(f32::max);
    package.or_else(|| zone_temperature(&class.join("thermal")))
}

fn package_sensor(chip: &Path) -> Option<PathBuf> {
    match value(chip.join("name"))?.as_str() {
        "coretemp" => labelled(chip, "Package id"),
        // Tctl steers the fans, and on some models reads up to 27 degrees above Tdie. Old models have no labels.
        "k10temp" | "zenpower" => labelled(chip, "Tdie")
            .or_else(|| labelled(chip, "Tctl"))
            .or_else(|| (!chip.join("temp1_label").exists()).then(|| chip.join("temp1_input"))),
        _ => None,
    }
}

fn labelled(chip: &Path, label: &str) -> Option<PathBuf> {
    entries(chip, "temp").iter().find_map(|file| {
        let sensor = file.file_name()?.to_str()?.strip_suffix("_label")?;
        value(file)?.starts_with(label).then(|| chip.join(format!("{sensor}_input")))
    })
}

fn zone_temperature(thermal: &Path) -> Option<f32> {
    let zones: Vec<_> = entries(thermal, "thermal_zone")
        .into_iter()
        .filter_map(|zone| Some((value(zone.join("type"))?.to_lowercase().replace('_', "-"), zone)))
        .collect();
    ZONES.iter().find_map(|wanted| {
        let matching = zones.iter().filter(|(kind, _)| kind == wanted);
        matching.filter_map(|(_, zone)| celsius(&zone.join("temp"))).reduce(f32::max)
    })
}

/// A sensor that is broken or asleep reports impossible values, which must not hold work back for good.
fn celsius(file: &Path) -> Option<f32> {
    let degrees = value(file)?.parse::<f32>().ok()? / 1000.0;
    (-40.0..=150.0).contains(&degrees).then_some(degrees)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sysfs::folder_of;

    /// The temperature of a machine with a hot disk and these other sensors.
    fn reading(sensors: &[(&str, &str)]) -> Option<f32> {
        let disk = [("hwmon/hwmon0/name", "nvme"), ("hwmon/hwmon0/temp1_input", "90000")];
        cpu_temperature_in(folder_of(&[&disk, sensors].concat()).path())
    }

    #[test]
    fn intel_gives_the_package_and_never_a_core() {
        let sensors = [
            ("hwmon/hwmon1/name", "coretemp"),
            ("hwmon/hwmon1/temp10_label", "Core 8"),
            ("hwmon/hwmon1/temp10_input", "99000"),
            ("hwmon/hwmon1/temp1_label", "Package id 0"),
            ("hwmon/hwmon1/temp1_input", "61500"),
        ];
        assert_eq!(reading(&sensors), Some(61.5));
        assert_eq!(reading(&sensors[..3]), None);
    }

    #[test]
    fn amd_prefers_tdie_to_tctl() {
        let sensors = [
            ("hwmon/hwmon1/name", "k10temp"),
            ("hwmon/hwmon1/temp1_input", "87000"),
            ("hwmon/hwmon1/temp1_label", "Tctl"),
            ("hwmon/hwmon1/temp2_input", "60000"),
            ("hwmon/hwmon1/temp2_label", "Tdie"),
        ];
        assert_eq!(reading(&sensors), Some(60.0));
        assert_eq!(reading(&sensors[..3]), Some(87.0));
        assert_eq!(reading(&sensors[..2]), Some(87.0));
    }

    #[test]
    fn arm_gives_the_cpu_zone() {
        let sensors = [
            ("thermal/thermal_zone0/type", "gpu-thermal"),
            ("thermal/thermal_zone0/temp", "80000"),
            ("thermal/thermal_zone1/type", "cpu_thermal"),
            ("thermal/thermal_zone1/temp", "48000"),
        ];
        assert_eq!(reading(&sensors), Some(48.0));
        assert_eq!(reading(&sensors[..2]), None);
    }

    #[test]
    fn an_impossible_reading_is_no_reading() {
        for temp in ["255000", "-273000", "NaN", ""] {
            assert_eq!(reading(&[("thermal/thermal_zone0/type", "cpu"), ("thermal/thermal_zone0/temp", temp)]), None);
        }
    }
}
