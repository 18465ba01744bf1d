//! Whether the machine runs on its battery.

use std::path::{Path, PathBuf};

use crate::sysfs::{entries, value};

/// True when a battery powers the machine. A machine with no battery of its own is on mains.
pub fn on_battery() -> bool {
    on_battery_in(Path::new("/sys/class/power_supply"))
}

fn on_battery_in(supplies: &Path) -> bool {
    let says = |supply: &PathBuf, file: &str, words: &[&str]| {
        value(supply.join(file)).is_some_and(|text| words.contains(&text.as_str()))
    };
    let (batteries, chargers): (Vec<_>, Vec<_>) = entries(supplies, "")
        .into_iter()
        .filter(|supply| !says(supply, "scope", &["Device"]))
        .partition(|supply| says(supply, "type", &["Battery", "UPS"]));

    // Chargers come first, since asking a battery can take a slow trip to the firmware. 2 is a programmable charger.
    if chargers.iter().any(|charger| says(charger, "online", &["1", "2"])) {
        return false;
    }
    let statuses: Vec<_> = batteries
        .iter()
        .filter(|battery| !says(battery, "present", &["0"]))
        .map(|battery| value(battery.join("status")).unwrap_or_default())
        .collect();
    let any = |wanted: &str| statuses.iter().any(|status| status == wanted);
    // Some batteries never say what they are doing; an unplugged mains adapter then decides.
    let unplugged =
        || chargers.iter().any(|charger| says(charger, "type", &["Mains"]) && says(charger, "online", &["0"]));
    any("Discharging") || (!statuses.is_empty() && !any("Charging") && unplugged())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sysfs::folder_of;

    type Supply = &'static [(&'static str, &'static str)];
    const DISCHARGING: Supply = &[("BAT0/type", "Battery"), ("BAT0/status", "Discharging")];
    const CHARGING: Supply = &[("BAT0/type", "Battery"), ("BAT0/status", "Charging")];
    const SILENT: Supply = &[("BAT0/type", "Battery"), ("BAT0/status", "Unknown")];
    const EMPTY_BAY: Supply = &[("BAT1/type", "Battery"), ("BAT1/present", "0")];
    const MOUSE: Supply = &[("hid/type", "Battery"), ("hid/scope", "Device"), ("hid/status", "Discharging")];
    const PLUGGED: Supply = &[("AC/type", "Mains"), ("AC/online", "1")];
    const UNPLUGGED: Supply = &[("AC/type", "Mains"), ("AC/online", "0")];
    const USB_C: Supply = &[("ucsi/type", "USB"), ("ucsi/scope", "System"), ("ucsi/online", "1")];

    #[test]
    fn only_the_machines_own_battery_counts() {
        let cases: [(&str, &[Supply], bool); 9] = [
            ("a desktop", &[], false),
            ("a desktop with a wireless mouse", &[MOUSE], false),
            ("a laptop with its battery out", &[EMPTY_BAY, UNPLUGGED], false),
            ("unplugged", &[DISCHARGING, UNPLUGGED], true),
            ("plugged in, held at a charge limit", &[DISCHARGING, PLUGGED], false),
            ("on a USB-C charger", &[SILENT, UNPLUGGED, USB_C], false),
            ("on a charger that is not listed", &[CHARGING, UNPLUGGED], false),
            ("unplugged, with a battery that does not say", &[SILENT, UNPLUGGED], true),
            ("a tablet that lists no charger", &[DISCHARGING], true),
        ];
        for (machine, supplies, expected) in cases {
            assert_eq!(on_battery_in(folder_of(&supplies.concat()).path()), expected, "{machine}");
        }
    }
}
