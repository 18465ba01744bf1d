//! `nisse list`: sums, the table, copies for the accountant, and bills that are due.

use std::fs;
use std::process::Command;

use jiff::ToSpan;
use nisse_store::LocalTime;
use serde_json::Value;

use crate::desktops::inside;
use crate::support::{Scratch, eventually, files, sample, text};

pub fn invoice(party: &str, number: &str, date: &str, total: &str) -> String {
    format!("{party}\nINVOICE\nInvoice number: N-{number}\nInvoice date: {date}\nTotal due: EUR {total}\n")
}

/// A bill that is due in so many days.
fn bill(party: &str, days: i32) -> String {
    let due = LocalTime::now().day() + days.days();
    invoice(party, &days.abs().to_string(), &(due - 20.days()).to_string(), "152.40") + &format!("Due date: {due}\n")
}

fn with_a_year_of_invoices() -> Scratch {
    let scratch = Scratch::new();
    let first = invoice("Müller Druck GmbH", "17", "2025-03-14", "1,200.10");
    scratch.download("a.txt", &first);
    scratch.download("a (1).txt", &first);
    scratch.download("a again.txt", first + "\nPrinted a second time.\n");
    scratch.download("b.txt", invoice("Birch Press Ltd", "18", "2025-12-31", "0.25"));
    scratch.download("c.txt", invoice("Birch Press Ltd", "19", "2026-01-01", "7.00"));
    scratch.download("d.txt", invoice("Cedar Joinery Ltd", "20", "2024-06-20", "9.00").replace("EUR", "GBP"));
    scratch.download("plan.md", sample("plan.md"));
    scratch.tidy(&[]);
    scratch
}

#[test]
fn papers_are_listed_by_their_own_dates_and_each_counts_once() {
    let scratch = with_a_year_of_invoices();
    let sums = |filter: &[&str]| -> Vec<String> {
        let listed = scratch.run(&[&["list"], filter].concat());
        listed.lines().filter(|line| line.starts_with("Total")).map(str::to_owned).collect()
    };
    assert_eq!(sums(&["--year", "2025"]), ["Total 1200.35 EUR, of 2 papers"]);
    assert_eq!(sums(&["--party", "birch", "--since", "2026-01"]), ["Total 7.00 EUR, of 1 paper"]);
    assert_eq!(sums(&["--kind", "invoice"]), ["Total 1207.35 EUR, of 3 papers", "Total 9.00 GBP, of 1 paper"]);
    assert_eq!(sums(&["joinery"]), ["Total 9.00 GBP, of 1 paper"]);
    scratch.download("Untitled.docx", sample("minutes.docx"));
    scratch.tidy(&[]);
    let meetings = scratch.json_lines(&["list", "committee", "--year", "2026"]);
    assert_eq!(meetings.iter().map(|it| &it["date"]).collect::<Vec<_>>(), ["2026-03-05"]);
    assert!(scratch.refused(&["list", "--since", "soon"]).contains("is no date"));

    scratch.run(&["list", "--year", "2025", "--copy-to", "Out"]);
    let handed = files(&scratch.path("Out"));
    let (tables, papers): (Vec<_>, Vec<_>) = handed.iter().partition(|name| name.ends_with(".csv"));
    let table = fs::read_to_string(scratch.path("Out").join(tables[0])).unwrap();
    assert!(papers.len() == 2 && papers.iter().all(|name| table.contains(*name)), "{handed:?}: {table}");
    assert!(!table.contains("Downloads"), "the table is for someone else: {table}");
}

#[test]
fn libreoffice_sums_the_table_and_keeps_text_as_text() {
    let scratch = with_a_year_of_invoices();
    scratch.run(&["correct", "b.txt", "--party", "=1+1", "--number", "0012"]);
    // The numbers are LibreOffice's for the separator and for the language.
    for (locale, separator, language) in
        [("en_GB.UTF-8", ',', "44,34,76,1,,2057"), ("de_DE.UTF-8", ';', "59,34,76,1,,1031")]
    {
        let table =
            scratch.command(&["list", "--year", "2025", "--csv"]).env("LC_ALL", locale).output().unwrap().stdout;
        let sum = format!("{}=SUM(F2:F3)\r\n", separator.to_string().repeat(5));
        fs::write(scratch.path("year.csv"), [table, sum.into_bytes()].concat()).unwrap();
        let mut office = Command::new("soffice");
        scratch.adopt(&mut office).arg(format!("--infilter=CSV:{language}"));
        assert!(office.args(["--headless", "--convert-to", "fods", "year.csv"]).output().unwrap().status.success());
        let sheet = fs::read_to_string(scratch.path("year.fods")).unwrap();
        for found in ["office:value=\"1200.35\"", "office:date-value=\"2025-12-31\"", "Müller Druck<", "=1+1<", "0012<"]
        {
            assert!(sheet.contains(found), "{locale}: {found}");
        }
        assert_eq!(sheet.matches("table:formula=").count(), 1, "only the sum is a formula");
    }
}

fn download_bills(scratch: &Scratch) {
    scratch.download("soon.txt", bill("Alder Energy Ltd", 3));
    scratch.download("later.txt", bill("Birch Press Ltd", 15));
    scratch.download("old.txt", bill("Cedar Joinery Ltd", -200));
    scratch.download("debit.txt", bill("Larch Telecom Ltd", 2) + "We will collect this by direct debit.\n");
    scratch.tidy(&[]);
}

fn parties_owed(scratch: &Scratch) -> Vec<Value> {
    scratch.json_lines(&["list", "--due"]).iter().map(|bill| bill["party"].clone()).collect()
}

#[test]
fn a_bill_is_due_until_it_is_marked_paid() {
    let scratch = Scratch::new();
    download_bills(&scratch);
    assert_eq!(parties_owed(&scratch), ["Alder Energy", "Birch Press"]);
    let (calendar, due) = (scratch.run(&["list", "--due", "--calendar"]), LocalTime::now().day() + 3.days());
    assert_eq!(calendar.matches("BEGIN:VEVENT\r\n").count(), 2);
    assert!(calendar.contains(&due.strftime("DTSTART;VALUE=DATE:%Y%m%d\r\n").to_string()), "{calendar}");
    scratch.run(&["paid", "soon.txt"]);
    assert_eq!(parties_owed(&scratch), ["Birch Press"]);
    scratch.run(&["correct", "later.txt", "--total", "90"]);
    scratch.run(&["undo", "--all"]);
    scratch.tidy(&[]);
    assert!(scratch.run(&["list", "--due"]).ends_with("Total 90.00 EUR, of 1 paper\n"), "filing again forgets nothing");
    scratch.run(&["paid", "soon.txt", "--undo"]);
    assert_eq!(parties_owed(&scratch).len(), 2);
}

#[test]
fn a_notification_tells_of_a_bill_once_and_opens_it() {
    let Some(scratch) = inside("x11", "papers::a_notification_tells_of_a_bill_once_and_opens_it") else { return };
    let shell = |script: &str| text(&Command::new("sh").args(["-c", script]).output().unwrap().stdout);
    download_bills(&scratch);
    // A stand-in for the viewer, which writes down what it is given.
    let (bin, opened) = (scratch.path("bin"), scratch.path("opened"));
    shell(&format!(
        "mkdir {bin:?}; cd {bin:?}; printf '#!/bin/sh\\necho \"$1\" >{opened:?}' >xdg-open; chmod +x xdg-open"
    ));
    let mut run = scratch.command(&["run", "--inbox", "Downloads", "--listen", "127.0.0.1:0"]);
    run.env("PATH", format!("{}:{}", bin.display(), std::env::var("PATH").unwrap()));
    let _daemon = crate::support::Running::start(&mut run);

    eventually("a notification is shown", || (shell("dunstctl count displayed").trim() == "1").then_some(()));
    shell("dunstctl action 0");
    let path = eventually("the bill is opened", || fs::read_to_string(&opened).ok().filter(|it| it.ends_with('\n')));
    assert!(fs::read_to_string(path.trim()).unwrap().starts_with("Alder Energy"));
    assert!(scratch.run(&["jobs", "run", "reminders"]).contains("no bill is due"));
    let history: Value = serde_json::from_str(&shell("dunstctl close-all; dunstctl history")).unwrap();
    let told: Vec<_> = history["data"][0].as_array().unwrap().iter().map(|it| it["summary"]["data"].clone()).collect();
    let due = LocalTime::now().day() + 3.days();
    assert_eq!(told, [due.strftime("Alder Energy wants €152.40 by %-d %B").to_string()]);
}
