//! Folders and names from patterns of facts, rules on facts, corrections, and `nisse refile`.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::folders::is_stored;
use crate::papers::invoice;
use crate::support::{Running, Scratch, eventually, files, sample, snapshot};

fn add_the_tax_rule(scratch: &Scratch) {
    scratch.run(&["rules", "add", "--kind", "invoice", "--folder", "~/Taxes/{year}", "--rename", "{date} {party}"]);
}

#[test]
fn invoices_go_under_their_year_and_all_comes_back() {
    let scratch = Scratch::new();
    add_the_tax_rule(&scratch);
    scratch.download("a.txt", invoice("Alder Mill Ltd", "17", "2024-03-14", "10.00"));
    scratch.download("b.txt", invoice("Birch Press Ltd", "18", "2025-11-20", "20.00"));
    scratch.download("c.txt", "Cedar Joinery Ltd\nINVOICE\nInvoice number: 19\nTotal due: EUR 5.00\n");
    scratch.download("plan.md", sample("plan.md"));
    let before = snapshot(&scratch.inbox);
    scratch.tidy(&[]);
    let expected = ["2024/2024-03-14 Alder Mill.txt", "2025/2025-11-20 Birch Press.txt", "Cedar Joinery.txt"];
    assert_eq!(files(&scratch.path("Taxes")), expected);
    scratch.run(&["undo", "--all"]);
    assert_eq!(snapshot(&scratch.inbox), before);
    assert!(!scratch.path("Taxes").exists());
}

#[test]
fn an_unknown_field_is_refused_and_no_fact_leads_outside() {
    let scratch = Scratch::new();
    assert!(scratch.refused(&["config", "set", "categories.money.folder", "~/Taxes/{yaer}"]).contains("yaer"));
    scratch.set("categories.money.folder", "~/Taxes/{party}/{number}");
    scratch.download("a.txt", invoice("Alder Mill Ltd", "17", "2024-03-14", "10.00"));
    scratch.tidy(&[]);
    scratch.run(&["correct", "a.txt", "--party", "../../Out", "--number", "/../1"]);
    scratch.run(&["refile", "--yes"]);
    let filed = files(&scratch.path("Taxes"));
    assert!(matches!(&filed[..], [one] if one.contains("Out") && !one.starts_with('.')), "{filed:?}");
}

#[test]
fn refiling_shows_its_plan_leaves_the_owners_files_and_is_one_run() {
    let scratch = Scratch::new();
    for (number, party) in ["Alder Mill Ltd", "Birch Press Ltd", "Cedar Joinery Ltd"].into_iter().enumerate() {
        scratch.download(format!("{number}.txt"), invoice(party, &format!("7{number}"), "2025-03-14", "10.00"));
    }
    let reports = scratch.tidy(&[]);
    let place = PathBuf::from(reports["2.txt"]["to"].as_str().unwrap());
    fs::rename(&place, place.with_file_name("For the kitchen.txt")).unwrap();
    add_the_tax_rule(&scratch);
    let before = snapshot(&scratch.inbox);

    assert_eq!(scratch.json_lines(&["refile", "--dry-run"]).len(), 2);
    assert!(scratch.refused(&["refile"]).contains("~/Taxes/2025/2025-03-14 Alder Mill.txt"));
    assert_eq!(snapshot(&scratch.inbox), before);

    scratch.run(&["refile", "--yes"]);
    assert_eq!(files(&scratch.path("Taxes")), ["2025/2025-03-14 Alder Mill.txt", "2025/2025-03-14 Birch Press.txt"]);
    assert_eq!(files(&scratch.inbox), ["sorted/money/For the kitchen.txt"]);
    assert!(scratch.json_lines(&["refile", "--dry-run"]).is_empty());
    scratch.run(&["undo"]);
    assert_eq!(snapshot(&scratch.inbox), before);

    scratch.run(&["refile", "--yes", "--all"]);
    assert!(scratch.path("Taxes/2025/For the kitchen.txt").exists());
    scratch.run(&["undo", "--all"]);
    assert_eq!(files(&scratch.inbox), ["0.txt", "1.txt", "2.txt"]);
}

#[test]
fn rules_test_the_party_and_the_total() {
    let scratch = Scratch::new();
    scratch.run(&["rules", "add", "large", "--min-total", "1000"]);
    scratch.run(&["rules", "add", "mill", "--party", "alder"]);
    scratch.download("a.txt", invoice("Alder Mill Ltd", "17", "2025-03-14", "1,000.00"));
    scratch.download("b.txt", invoice("Alder Mill Ltd", "18", "2025-03-15", "999.99"));
    scratch.download("c.txt", invoice("Birch Press Ltd", "19", "2025-03-16", "5.00"));
    let categories: Vec<_> = scratch.tidy(&[]).into_values().map(|report| report["category"].clone()).collect();
    assert_eq!(categories, ["large", "mill", "money"]);
}

#[test]
fn a_renamed_party_and_a_corrected_fact_hold_for_later_papers() {
    let scratch = Scratch::new();
    let facts = |name: &str| -> Vec<_> { scratch.json_lines(&["list"]).iter().map(|it| it[name].clone()).collect() };
    scratch.download("a.txt", invoice("Alder Mill Ltd", "17", "2025-03-14", "10.00"));
    scratch.download("b.txt", invoice("Birch Press Ltd", "18", "2025-03-15", "20.00"));
    scratch.tidy(&[]);
    scratch.run(&["parties", "rename", "Alder Mill", "The Mill"]);
    scratch.run(&["correct", "b.txt", "--party", "Birch & Sons", "--total", "25"]);
    assert!(scratch.refused(&["correct", "b.txt", "--date", "soon"]).contains("soon"));
    scratch.download("c.txt", invoice("Alder Mill Ltd", "19", "2025-04-14", "30.00"));
    scratch.download("d.txt", invoice("Birch Press Ltd", "20", "2025-04-15", "40.00"));
    scratch.tidy(&[]);
    assert_eq!(facts("party"), ["The Mill", "Birch & Sons", "The Mill", "Birch & Sons"]);
    assert_eq!(facts("total"), ["10.00", "25.00", "30.00", "40.00"]);
    scratch.run(&["parties", "merge", "Birch & Sons", "The Mill"]);
    assert_eq!(scratch.run(&["parties"]).trim(), "4  The Mill");
}

#[test]
fn forgetting_a_party_leaves_no_folder_correction_or_earlier_place_that_names_it() {
    let scratch = Scratch::new();
    scratch.download("a.txt", invoice("Quillon Ltd", "17", "2025-03-14", "10.00"));
    scratch.tidy(&[]);
    scratch.run(&["correct", "a.txt", "--currency", "GBP"]);
    scratch.set("categories.money.folder", "~/Taxes/{party}/{year}");
    scratch.run(&["refile", "--yes"]);
    assert!(scratch.path("Taxes/Quillon/2025").is_dir() && is_stored(&scratch, "quillon"));
    scratch.run(&["forget", "quillon", "--yes"]);
    assert_eq!(snapshot(&scratch.path("Taxes")).into_keys().collect::<Vec<_>>(), ["a.txt"].map(PathBuf::from));
    assert!(!is_stored(&scratch, "quillon"));
    scratch.run(&["undo", "--all"]);
    assert_eq!(files(&scratch.inbox), ["a.txt"]);
}

#[test]
fn a_category_is_renamed_with_its_files_and_a_key_is_unset() {
    let scratch = Scratch::new();
    scratch.set("filing.layout", "{kind}/{year}");
    scratch.download("Mill 1.txt", invoice("Alder Mill Ltd", "17", "2025-03-14", "10.00"));
    scratch.tidy(&[]);
    let folders =
        || -> Vec<_> { files(&scratch.inbox).iter().map(|it| it.rsplit_once('/').unwrap().0.to_owned()).collect() };
    assert_eq!(folders(), ["sorted/money/invoice/2025"]);
    scratch.run(&["categories", "rename", "money", "accounts"]);
    assert_eq!(folders(), ["sorted/accounts/invoice/2025"]);
    scratch.run(&["config", "unset", "filing.layout"]);
    scratch.download("Mill 2.txt", invoice("Alder Mill Ltd", "18", "2025-04-14", "10.00"));
    assert_eq!(scratch.tidy(&[])["Mill 2.txt"]["category"], "accounts");
    scratch.run(&["refile", "--yes"]);
    assert_eq!(folders(), ["sorted/accounts"; 2]);

    scratch.run(&["rules", "add", "printing", "--name", "*.stl"]);
    scratch.run(&["categories", "remove", "printing"]);
    assert!(!(scratch.run(&["rules"]) + &scratch.run(&["categories"])).contains("printing"));
}

#[test]
fn a_rule_knows_the_site_from_which_chromium_downloaded_a_file() {
    let scratch = Scratch::new();
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://localhost:{}/notes.txt", server.local_addr().unwrap().port());
    std::thread::spawn(move || {
        let answer = "HTTP/1.0 200 OK\r\nContent-Disposition: attachment\r\nContent-Length: 11\r\n\r\nSome notes.";
        for mut asker in server.incoming().flatten() {
            _ = asker.read(&mut [0; 4096]).and_then(|_| asker.write_all(answer.as_bytes()));
        }
    });
    let profile = scratch.path(".config/chromium");
    fs::create_dir_all(profile.join("Default")).unwrap();
    let preferences = serde_json::json!({ "download": { "default_directory": scratch.inbox } });
    fs::write(profile.join("Default/Preferences"), preferences.to_string()).unwrap();
    let mut chromium = Command::new("chromium");
    scratch.adopt(&mut chromium).args(["--headless", "--no-sandbox", "--no-proxy-server", "--remote-debugging-port=0"]);
    chromium.args(["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost"]);
    chromium.arg(format!("--user-data-dir={}", profile.display())).arg(address);
    let _chromium = Running::start(chromium.stdout(Stdio::null()).stderr(Stdio::null()));

    scratch.set("filing.settle_seconds", "0");
    scratch.run(&["rules", "add", "elsewhere", "--url", "example.org"]);
    scratch.run(&["rules", "add", "fetched", "--url", "localhost"]);
    scratch.download("other.txt", "Other notes.");
    let reports = eventually("the browser has noted its download", || {
        let reports = scratch.tidy(&["--dry-run"]);
        reports.get("notes.txt").is_some_and(|it| it["category"] == "fetched").then_some(reports)
    });
    assert_ne!(reports["other.txt"]["source"], "rule");
}
