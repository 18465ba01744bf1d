//! Papers are understood into facts, which give them their names.

use jiff::ToSpan;
use nisse_models::pictures::PICTURE_MODEL;
use serde_json::{Value, json};

use crate::support::{Scratch, files, sample};

fn invoice(issuer: &str, recipient: &str, date: impl std::fmt::Display) -> String {
    format!(
        "{issuer}\n1 Elm Row\nLeeds LS1 5AB\n\nInvoice\nInvoice no. A-17\nInvoice date: {date}\nBill to: {recipient}\n\n\
         Fencing\t£100.00\nVAT 20%\t£20.00\nTotal due\t£120.00\n"
    )
}

fn facts(report: &Value) -> Value {
    json!(["kind", "party", "date", "due", "total", "currency", "number"].map(|fact| &report[fact]))
}

#[test]
fn facts_are_reported_and_explained_and_only_a_current_paper_wants_a_look() {
    let (scratch, today) = (Scratch::new(), nisse_store::LocalTime::now().day());
    let old = invoice("Alder Online Ltd", "Jo Bloggs", "04/03/2021");
    scratch.download("download.txt", &old);
    scratch.download("download (1).txt", invoice("Birch Farm", "Jo Bloggs", today - 3.days()));
    scratch.download("download (2).txt", format!("{old}Due date: {}", today + 9.days()));
    let reports = scratch.tidy(&[]);
    let expected = json!(["invoice", "Alder Online", "2021-03-04", null, "120.00", "GBP", "A-17"]);
    assert_eq!(facts(&reports["download.txt"]), expected);
    assert!(reports["download.txt"]["to"].to_string().contains("money/2021-03-04 Alder Online invoice"));
    let looks = ["download.txt", "download (1).txt", "download (2).txt"].map(|name| &reports[name]["needs_look"]);
    assert_eq!(looks, [false, true, true]);
    assert!(scratch.run(&["why", "download.txt"]).contains("2021-03-04, from “Invoice date: 04/03/2021”"));
    assert!(scratch.json_lines(&["log"]).iter().any(|line| facts(line) == expected));

    scratch.run(&["forget", "Alder Online"]);
    assert_eq!(scratch.traces("alder"), [""; 0]);
}

#[test]
fn the_owners_own_invoice_is_named_for_the_client_and_teaches_nothing_of_bills() {
    let scratch = Scratch::new();
    scratch.set("filing.owner", "Bloggs Fencing");
    scratch.download("download.txt", invoice("Bloggs Fencing Ltd", "Birch Farm", "2026-03-04"));
    assert_eq!(scratch.tidy(&[])["download.txt"]["title"], "Birch Farm invoice");
    scratch.run(&["correct", "download.txt", "work"]);
    scratch.download("download (1).txt", invoice("Bloggs Fencing Ltd", "Cedar Dairy", "2026-04-05"));
    scratch.download("download (2).txt", invoice("Alder Timber", "Bloggs Fencing Ltd", "2026-04-06"));
    let reports = scratch.tidy(&[]);
    assert_eq!(["download (1).txt", "download (2).txt"].map(|name| &reports[name]["category"]), ["work", "money"]);
}

#[test]
fn a_file_that_was_filed_without_facts_gets_them_and_stays() {
    let scratch = Scratch::new();
    scratch.download("download.txt", invoice("Alder Mill", "Jo Bloggs", "2026-03-04"));
    let expected = facts(&scratch.tidy(&[])["download.txt"]);
    let before = files(&scratch.inbox);
    let database = rusqlite::Connection::open(scratch.path("home/data/nisse.db")).unwrap();
    assert_eq!(database.execute("UPDATE filings SET facts = NULL", []), Ok(1));
    assert_eq!(scratch.json_lines(&["log"])[0]["total"], Value::Null);
    scratch.run(&["jobs", "run", "index"]);
    assert_eq!((facts(&scratch.json_lines(&["log"])[0]), files(&scratch.inbox)), (expected, before));
}

#[test]
fn a_file_whose_disk_is_away_gets_its_facts_when_it_is_back() {
    let scratch = Scratch::new();
    scratch.download("download.txt", invoice("Birch Farm", "Jo Bloggs", "2026-03-04"));
    scratch.tidy(&[]);
    scratch.run(&["jobs", "run", "index"]);
    let database = rusqlite::Connection::open(scratch.path("home/data/nisse.db")).unwrap();
    database.execute_batch("UPDATE filings SET facts = NULL; UPDATE documents SET outdated = 1").unwrap();
    let total_after_jobs = || {
        ["upkeep", "index"].iter().for_each(|job| drop(scratch.run(&["jobs", "run", job])));
        scratch.json_lines(&["log"])[0]["total"].clone()
    };
    std::fs::rename(scratch.inbox.join("sorted"), scratch.path("away")).unwrap();
    assert_eq!(total_after_jobs(), Value::Null);
    std::fs::rename(scratch.path("away"), scratch.inbox.join("sorted")).unwrap();
    assert_eq!(total_after_jobs(), "120.00");
}

#[test]
fn vectors_of_another_model_are_made_again() {
    let scratch = Scratch::new();
    scratch.download("download.txt", invoice("Birch Farm", "Jo Bloggs", "2026-03-04"));
    scratch.tidy(&[]);
    scratch.run(&["jobs", "run", "index"]);
    let database = rusqlite::Connection::open(scratch.path("home/data/nisse.db")).unwrap();
    let vectors =
        || database.query_one("SELECT vectors FROM entry_meanings", [], |row| row.get::<_, Vec<u8>>(0)).unwrap();
    let own = vectors();
    database
        .execute_batch("UPDATE vector_model SET name = 'other'; UPDATE entry_meanings SET vectors = x'01'")
        .unwrap();
    scratch.run(&["jobs", "run", "index"]);
    assert_eq!(vectors(), own);
}

#[test]
fn three_exports_get_three_names_however_they_were_saved() {
    let scratch = Scratch::new();
    for (name, table) in [
        ("export.csv", "Date,Description,Amount\n13/01/2026,Hay,-20.00\n30/01/2026,Wool,55.10\n"),
        (
            "export (1).csv",
            "My account\r\nExported;15.06.2026\r\n\r\nDATE;PAYEE;AMOUNT\r\n27.02.2026;Hay;-20,00\r\n03.02.2026;Wool;55,10\r\n;;\r\n",
        ),
        ("export (2).csv", "Date\tMemo\tDebit\tCredit\n2026-03-02\tHay\t20.00\t\n2026-03-31\t\t\t55.10\n"),
    ] {
        scratch.download(name, table);
    }
    scratch.tidy(&[]);
    let names = ["2026-01-30", "2026-02-27", "2026-03-31"].map(|day| format!("sorted/money/{day} Transactions.csv"));
    assert_eq!(files(&scratch.inbox), names);
}

#[test]
fn a_picture_is_known_by_what_it_shows_until_it_is_forgotten() {
    let scratch = Scratch::new();
    scratch.set("pictures.enabled", "true");
    scratch.set("pictures.folder", PICTURE_MODEL.download(drop).unwrap().to_str().unwrap());
    let picture = |path: &str| std::fs::read(format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    scratch.download("IMG_20260314_101500.png", picture("crates/nisse/tests/cli/screenshot.png"));
    scratch.download("IMG_2.png", sample("receipt.png"));
    let reports = scratch.tidy(&[]);
    let screenshot = &reports["IMG_20260314_101500.png"];
    assert_eq!(
        [&screenshot["kind"], &screenshot["date"], &reports["IMG_2.png"]["kind"]],
        ["screenshot", "2026-03-14", "receipt"]
    );

    let database = rusqlite::Connection::open(scratch.path("home/data/nisse.db")).unwrap();
    let sql = "SELECT count(*) FROM sights WHERE model = ? AND length(vector) = 768";
    let vectors = || database.query_one(sql, [PICTURE_MODEL.repository], |row| row.get::<_, u32>(0)).unwrap();
    assert_eq!(vectors(), 2);
    scratch.run(&["forget", "Larkspur Grocers"]);
    scratch.run(&["undo", "IMG_20260314_101500.png"]);
    assert_eq!(vectors(), 0);
}
