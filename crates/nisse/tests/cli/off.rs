//! A change that is reported as saved is in force, whatever mistake the settings have.

use std::fs;

use serde_json::json;

use crate::api::request;
use crate::support::Scratch;

#[test]
fn beside_a_typo_off_is_off_and_a_change_applies_or_is_refused() {
    let scratch = Scratch::new();
    scratch.set("journal.enabled", "true");
    let _daemon = scratch.daemon();
    let url = scratch.status()["url"].as_str().unwrap().to_owned();
    let (address, token) = (url.strip_prefix("http://").unwrap(), scratch.run(&["token"]));
    let set = |key: &str, value: serde_json::Value| {
        let headers = [&*format!("Host: {address}"), &*format!("Authorization: Bearer {}", token.trim())];
        request(address, "POST /api/settings", &headers, &json!({ "key": key, "value": value }).to_string())
    };
    let file = scratch.path("home/config.toml");
    let retype = |right, wrong| fs::write(&file, fs::read_to_string(&file).unwrap().replacen(right, wrong, 1)).unwrap();
    let is_on = || scratch.status()["journal"]["enabled"] == true;

    retype("max_celsius = 200", "max_celsius 200");
    let (status, settings) = set("privacy.excluded_apps", json!(["bank"]));
    assert_eq!((status, &settings["privacy"]["excluded_apps"]), (200, &json!(["bank"])));
    assert_eq!(settings["gate"]["max_celsius"], 200.0);
    retype("max_celsius 200", "max_celsus = 200");
    assert_eq!(set("journal.enabled", json!(false)).0, 200);
    assert!(!is_on());
    scratch.run(&["enable", "journal"]);
    assert!(is_on());
    scratch.set("journal.enabled", "false");
    assert!(!is_on());

    scratch.run(&["enable", "journal"]);
    retype("excluded_apps", "exluded_apps");
    scratch.await_status("/journal/enabled", false);
    assert_eq!(set("journal.enabled", json!(true)).0, 409);
    retype("exluded_apps", "excluded_apps");
    scratch.await_status("/journal/enabled", true);
}
