use jiff::civil::Date;
use nisse_read::{Kind, Placement, Reading};
use nisse_store::{Fact, Facts};

use super::*;

const TODAY: Date = Date::constant(2026, 12, 1);
const SUMS: &str = "Subtotal\t100.00\nTax\t20.00\nTotal\t120.00";

fn read(text: &str) -> Facts {
    understand(&Reading { kind: Kind::Pdf, text: text.to_owned(), ..Reading::default() }, None, TODAY).facts
}

fn value(fact: Option<Fact>) -> String {
    fact.map_or("-".to_owned(), |fact| fact.value)
}

fn invoice(lines: &str) -> Facts {
    read(&format!("Invoice\n{lines}\n{SUMS}"))
}

#[test]
fn a_date_is_read_however_it_is_spelled() {
    for spelling in [
        "2026-03-14",
        "2026/3/14",
        "2026年3月14日",
        "令和８年３月１４日",
        "民國115年3月14日",
        "2026년 3월 14일",
        "14 มีนาคม 2569",
        "14/03/2569",
        "14.03.2026",
        "14. 3. 2026",
        "14.03.26",
        "3/14/2026",
        "14 March 2026",
        "14th of March, 2026",
        "14-MAR-26",
        "March 14, 2026",
        "Mar. 14th 2026",
        "14. Marz 2026",
        "14 de marzo de 2026",
        "«14» марта 2026 г.",
        "14. maaliskuuta 2026",
        "2026. március 14.",
        "14 Μαρτίου 2026",
        "14 tháng 3 năm 2026",
        "2026-03-14T10:00",
    ] {
        assert_eq!(value(invoice(&format!("Date: {spelling}")).date), "2026-03-14", "{spelling}");
    }
}

#[test]
fn day_and_month_are_settled_by_the_paper_or_not_at_all() {
    for (lines, expected) in [
        ("Date: 04/03/2026", "-"),
        ("Date: 04/03/2026\nDue: 18/03/2026", "2026-03-04"),
        ("Date: 04/03/2026\nDue: 04/17/2026", "2026-04-03"),
        ("Date: 04/03/2026\nDue: 02/04/2026", "2026-03-04"),
        ("Date: 04/03/2026\n1 Elm Row, Salem, OR 97301", "2026-04-03"),
        ("Date: 04/03/2026\n1 Elm Row, Leeds LS1 5AB", "2026-03-04"),
        ("Date: 04/03/26\nMontant de la facture pour les travaux et TVA", "2026-03-04"),
        ("Date: 04/03/2026\n1 Elm Row, Salem, OR 97301\nShip to: Leeds LS1 5AB", "-"),
        ("Date: 04/03/2026\n1 Elm Row, Ottawa ON K1A 0B1", "-"),
        ("Date: 21-03-14", "-"),
        ("Date: 5 listopada 2026", "-"),
        ("Date: 5 listopada 2026\nTel. +48 22 000", "2026-11-05"),
        ("Part 12026-03-14, 31 February 2026, version 1.2.26.1", "-"),
    ] {
        assert_eq!(value(invoice(lines).date), expected, "{lines}");
    }
}

#[test]
fn the_date_is_the_papers_own() {
    for (lines, expected) in [
        ("Patient: Jo Bloggs, geb. 17.08.1991\nLeeds, 19.03.2026", ["2026-03-19", "-"]),
        ("17.08.1991\nDate of birth", ["-", "-"]),
        ("Due date\tOrder date\tInvoice date\n2 April 2026\t1 March 2026\t3 March 2026", ["2026-03-03", "2026-04-02"]),
        ("Period: 1 May 2026 to 31 May 2026\nA late fee applies after 1 July 2026", ["-", "-"]),
        ("Date: 3 March 2026\nPlease note that this is payable by 2 April 2026.", ["2026-03-03", "2026-04-02"]),
        ("Date: 3 March 2026\nDue: 2 April 2025", ["2026-03-03", "-"]),
    ] {
        let facts = invoice(lines);
        assert_eq!([facts.date, facts.due].map(value), expected, "{lines}");
    }
}

#[test]
fn the_total_is_what_is_payable_or_paid() {
    for (lines, expected) in [
        ("Netto\t1.000,00 €\nMwSt 19 %\t190,00 €\nGesamtbetrag\t1.190,00 €", ["1190.00", "EUR"]),
        ("Total HT\t1 000,00\nTotal TVA\t200,00\nTotal TTC\tEUR\t1 200,00", ["1200.00", "EUR"]),
        ("Total\t£120.00\nPaid\t£20.00\nBalance due\t£100.00", ["100.00", "GBP"]),
        ("Total\t$120.00\nBalance due\t$0.00", ["120.00", "USD"]),
        ("ABN 12 345\nTotal\t$1,120.50", ["1120.50", "AUD"]),
        ("Total\t100.00\t20.00\t120.00\nTotal items\t3", ["120.00", "-"]),
        ("Total CHF 1'234.50", ["1234.50", "CHF"]),
        ("Total ₹1,23,456.00", ["123456.00", "INR"]),
        ("消費税\t¥400\n合計\t¥4,400", ["4400.00", "JPY"]),
        ("Summe\t100.00\nMwSt.\t7.70\nMacht zusammen\t107.70", ["107.70", "-"]),
        ("Total\t70.00\nTotal\t31.00", ["-", "-"]),
        ("Hay\t25.00\nOats\t60.00\nSubtotal\t85.00", ["85.00", "-"]),
        ("Subtotal\t85.00\nVAT\nTotal", ["-", "-"]),
        ("Totals\nSubtotal: 100.00\nVAT 20.00\nGrand total: 120.00", ["120.00", "-"]),
        ("Total\t95.00\nIs the invoice amount more than € 75.00?", ["95.00", "EUR"]),
        ("Stamp\t0.500\nTotal TTC\t152.260", ["152.26", "-"]),
    ] {
        let facts = read(&format!("Invoice\nInvoice no. A-17\n{lines}"));
        assert_eq!([facts.total, facts.currency].map(value), expected, "{lines}");
        assert_eq!(value(facts.number), "A-17");
    }
    assert_eq!(value(read("Birch Farm\nINVOICE\t4400 Mill Lane East\nTotal $5.00").number), "-");
    assert_eq!(value(read("INVOICE\nTax ID: 93-11\tINVOICE NO.\nBF-77120\nTotal $5.00").number), "BF-77120");
    assert_eq!(value(read("Invoice\nInvoice number 4AC1B2DE 0023\nTotal $5.00").number), "4AC1B2DE-0023");
    assert_eq!(value(read("Invoice\nPage\t:\t1\tInvoice Nbr\t: 10140\nTotal $5.00").number), "10140");
    let misread = Reading { kind: Kind::Image, scanned: true, ..Reading::default() };
    let total =
        |text: &str| value(understand(&Reading { text: text.to_owned(), ..misread.clone() }, None, TODAY).facts.total);
    assert_eq!(total("Receipt\nTea 2.20\nCake 9.50\nTotal $1170\nCash 20.00"), "-");
    assert_eq!(total("Receipt\nTea 2.20\nCake 9.50\nTotal $11.70\nCash 20.00"), "11.70");
    assert_eq!(total("Receipt\nTea 2.20\nTotal 10. 85\nEuro 21.00\nChange 10.15"), "10.85");
    assert_eq!(total("Receipt\nSubtotal 65.00\nTax 5.05\nTip 16.25\nTotal 66.30"), "-");
}

#[test]
fn the_party_is_the_issuer_whatever_words_its_name_has() {
    for (lines, expected) in [
        (
            "Alder Online GmbH - Mühlweg 4 - 12345 Bonn\nJo Bloggs\nAm Bach 1\n54321 Trier",
            ["Alder Online", "Jo Bloggs"],
        ),
        ("Bill to\tSeller\nBirch Farm Ltd\tAlder Mill\n2 Hill Road\t1 Elm Street", ["Alder Mill", "Birch Farm"]),
        ("Thanks for using Alder Mill, Inc.\nCustomer: Jo Bloggs", ["Alder Mill", "Jo Bloggs"]),
        ("Customer Service\nPowered by Birch (www.birch.example.com)\nwww.alder-mill.com", ["Alder Mill", "-"]),
        ("Description\tAmount\njo@birch.example", ["-", "-"]),
    ] {
        let facts = invoice(lines);
        assert_eq!([facts.party, facts.own_side].map(value), expected, "{lines}");
    }
}

/// Each cell is its text, its left edge and its baseline.
fn printed(rows: &[&[(&str, f32, f32)]]) -> Facts {
    let place = |line, (text, left, baseline): &(&str, f32, f32)| Placement {
        line,
        left: *left,
        right: left + 5.0 * text.len() as f32,
        baseline: *baseline,
        size: 10.0,
    };
    let layout =
        rows.iter().enumerate().flat_map(|(line, row)| row.iter().map(move |cell| place(line, cell))).collect();
    let lines: Vec<String> =
        rows.iter().map(|row| row.iter().map(|cell| cell.0).collect::<Vec<_>>().join("\t")).collect();
    understand(&Reading { kind: Kind::Pdf, text: lines.join("\n"), layout, ..Reading::default() }, None, TODAY).facts
}

#[test]
fn a_label_is_found_by_its_place_on_the_page() {
    let facts = printed(&[
        &[("Invoice", 0.0, 0.0)],
        &[("Bill to", 300.0, 20.0)],
        &[("Alder Mill Ltd", 0.0, 26.0)],
        &[("Birch Farm Ltd", 300.0, 32.0)],
        &[("Terms", 0.0, 100.0), ("Due date", 150.0, 100.0), ("Amount due", 300.0, 100.0)],
        &[("by transfer", 0.0, 106.0)],
        &[("2 April 2026", 150.0, 112.0), ("£120.00", 310.0, 112.0)],
    ]);
    let found = [facts.party, facts.own_side, facts.due, facts.total].map(value);
    assert_eq!(found, ["Alder Mill", "Birch Farm", "2026-04-02", "120.00"]);
}

#[test]
fn a_day_takes_a_missing_year_or_order_from_the_days_around_it() {
    assert_eq!(value(invoice("Date: 23 December 2025\nAmount due Jan 16\t120.00").due), "2026-01-16");
    assert_eq!(value(read("Ticket\nSat Aug 17\nSeat 4, row 2\nPurchased on 14/08/2026").date), "2026-08-17");
    let text = format!("Invoice\nDate: 04/03/2026\n{SUMS}");
    for (made, expected) in [("2026-04-03", "2026-04-03"), ("2026-03-05", "2026-03-04"), ("2026-09-01", "-")] {
        let reading = Reading { kind: Kind::Pdf, text: text.clone(), made: made.parse().ok(), ..Reading::default() };
        assert_eq!(value(understand(&reading, None, TODAY).facts.date), expected);
    }
}

#[test]
fn the_owner_is_the_name_that_many_write_to_and_a_party_keeps_one_spelling() {
    let mut parties = Parties::default();
    let mut party = |issuer: &str, recipient: &str| {
        let mut facts = invoice(&format!("Seller: {issuer}\nBill to: {recipient}"));
        parties.settle(&mut facts, "");
        value(facts.party)
    };
    assert_eq!(party("Alder Mill Ltd", "Jo Bloggs"), "Alder Mill");
    assert_eq!(party("ALDERMILL", "Jo Bloggs"), "Alder Mill");
    assert_eq!([party("Birch Farm", "Jo Bloggs"), party("Cedar Gas", "Jo Bloggs")], ["Birch Farm", "Cedar Gas"]);
    assert_eq!(party("Jo Bloggs", "Damson Dairy"), "Damson Dairy");
}

#[test]
fn a_text_that_only_speaks_of_papers_is_none() {
    for (text, expected) in [
        ("Jo Bloggs\nWork experience\nShepherd, 2019\nEducation\nSkills\nPython, Rust", "cv"),
        ("Alder Lettings\nDear Jo,\nThe rent will rise.\nYours sincerely,\nAl", "letter"),
        ("Tenancy Agreement\nThe tenant shall feed the hens.", "contract"),
        ("Payslip\nGross pay\t2,000.00\nNet pay\t1,600.00", "payslip"),
        ("How we bill\nWe send an invoice for each order at the end of the month, and a receipt once it is paid.", "-"),
        ("Alder Vets\nQty\tPrice\n1 Pills\t2.20\n1 Visit\t3.00\nTotal: 5.20", "receipt"),
        ("請 求 書\n合計\t¥4,400", "invoice"),
        ("Tax\nThe wages of a shepherd are low.", "-"),
        ("Job title: Shepherd\nExperience\nEducation\nRequired skills\nShearing", "-"),
        ("Mission statement\nWe keep sheep.", "-"),
    ] {
        assert_eq!(value(read(text).kind), expected, "{text}");
    }
}

#[test]
fn any_jumble_of_a_papers_words_gives_well_formed_facts_and_names() {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed, TestRunner};

    let pieces = "Invoice|Receipt|Statement|Dear|Total|Amount due|Date|Due|no.|#|Bill to|Seller|between|Mr|GmbH|Ltd|株式会社|様|\
        合計|İ|ǅ|ß|€|$|円|R$|12,50|1.234,00|1 000|-|.|,|:|/|•|–|14.03.26|2026-03-14|March|令和8年3月4日|５|www.a-b.com|a@b.de|\
        Ölmühle|Alder|van|Street|LS1 5AB|(|)|\t|\n|\n| | | | ";
    let pieces = prop::sample::select(pieces.split('|').collect::<Vec<_>>());
    let config = Config { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let check = |(pieces, scanned): (Vec<&str>, bool)| {
        let text = format!("{}\n{SUMS}", pieces.concat());
        let headings = text.lines().take(2).map(str::to_owned).collect();
        let reading = Reading { kind: Kind::Pdf, text, headings, scanned, ..Reading::default() };
        let facts = understand(&reading, Some(FileKind::Invoice), TODAY).facts;
        prop_assert!([facts.date, facts.due].into_iter().flatten().all(|day| day.value.parse::<Date>().is_ok()));
        prop_assert!(facts.total.is_none_or(|total| total.value.parse::<f64>().is_ok()));
        prop_assert!(facts.party.is_none_or(|party| !party.value.is_empty() && !party.value.contains(['\t', '\n'])));
        let names = crate::naming::names_for("a.pdf".as_ref(), &reading);
        prop_assert!(names.iter().all(|name| !name.as_encoded_bytes().contains(&b'/')));
        Ok(())
    };
    TestRunner::new(config).run(&(prop::collection::vec(pieces, 0..70), any::<bool>()), check).unwrap();
}
