//! Wallet passes: tickets, boarding passes, cards. Their barcodes and tokens are left out.

use std::collections::HashMap;

use regex_lite::Regex;
use serde_json::Value;

use crate::draft::Draft;
use crate::input::year_first_date;
use crate::package::Package;
use crate::{Kind, Stated, Trouble, limits};

pub const PART: &str = "pass.json";
const STYLES: [&str; 5] = ["boardingPass", "eventTicket", "coupon", "storeCard", "generic"];
const FIELDS: [&str; 5] = ["headerFields", "primaryFields", "secondaryFields", "auxiliaryFields", "backFields"];

pub fn read(package: &mut Package<'_>, draft: &mut Draft) -> Result<(), Trouble> {
    draft.facts.kind = Kind::Document;
    let pass = parse(&package.text(PART)?)?;
    let translations = translations(package)?;
    let text = |value: &Value| match value {
        Value::String(key) => Some(translations.get(key).unwrap_or(key).chars().take(limits::FIELD_CHARS).collect()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    };
    let style = STYLES.into_iter().find(|style| pass[style].is_object()).unwrap_or_default();
    let fields = |group: &str| pass[style][group].as_array().into_iter().flatten();
    let noun = match (style, pass[style]["transitType"].as_str()) {
        ("boardingPass", Some("PKTransitTypeAir")) => Some("Boarding pass"),
        ("boardingPass", Some("PKTransitTypeTrain")) => Some("Train ticket"),
        ("boardingPass" | "eventTicket", _) => Some("Ticket"),
        _ => None,
    };
    let primary: Vec<String> = fields("primaryFields").filter_map(|field| text(&field["value"])).collect();
    let (issuer, description) = (text(&pass["organizationName"]), text(&pass["description"]));
    draft.facts.title = match (style, noun, primary.as_slice()) {
        ("boardingPass", Some(noun), [from, to]) => Some(format!("{noun} {from} to {to}")),
        _ => description.clone(),
    };
    [issuer.as_deref(), noun, description.as_deref()].into_iter().flatten().for_each(|line| draft.line(line));
    let all_fields = || FIELDS.into_iter().flat_map(fields);
    for field in all_fields() {
        let cells: Vec<String> = [&field["label"], &field["value"]].into_iter().filter_map(text).collect();
        draft.line(&cells.join("\t"));
    }
    let times = [&pass["relevantDate"], &pass["relevantDates"][0]["startDate"], &pass["relevantDates"][0]["date"]];
    let date = times.into_iter().find_map(|time| year_first_date(time.as_str()?));
    (draft.facts.author, draft.facts.date) = (issuer.clone(), date);
    draft.facts.stated = Some(Stated {
        format: "wallet pass".to_owned(),
        kind: noun.map(|_| "ticket".to_owned()),
        issuer,
        date,
        number: text(&pass["semantics"]["confirmationNumber"]),
        ..Stated::default()
    });
    Ok(())
}

/// Wallets allow a comma before a closing bracket, so passes have them.
fn parse(json: &str) -> Result<Value, Trouble> {
    let last_comma = Regex::new(r",(\s*[}\]])").map_err(Trouble::damaged)?;
    serde_json::from_str(json)
        .or_else(|_| serde_json::from_str(&last_comma.replace_all(json, "$1")))
        .map_err(Trouble::damaged)
}

/// A pass may hold only keys, and their words in a table for each language.
fn translations(package: &mut Package<'_>) -> Result<HashMap<String, String>, Trouble> {
    let english = package.find(|name| name == "en.lproj/pass.strings");
    let part = english.or_else(|| package.find(|name| name.ends_with(".lproj/pass.strings")));
    let table = part.and_then(|part| package.text(&part).ok()).unwrap_or_default();
    let pair = Regex::new(r#""([^"]*)"\s*=\s*"((?:[^"\\]|\\.)*)""#).map_err(Trouble::damaged)?;
    let unescaped = |words: &str| words.replace("\\n", "\n").replace("\\\"", "\"");
    Ok(pair.captures_iter(&table).map(|found| (found[1].to_owned(), unescaped(&found[2]))).collect())
}
