use nisse_read::{Kind, Reading, Stated};

use crate::{assert_damaged, facts, make, read_as, records};

pub const CII: &str = include_str!("../../../../fuzz/seeds/cii.xml");
const UBL: &str = include_str!("../../../../fuzz/seeds/ubl.xml");
pub const FATTURA: &str = include_str!("../../../../fuzz/seeds/fattura.xml");

/// The stated facts, with a dash for each that is missing.
pub fn stated(reading: &Reading) -> String {
    let Stated { format, kind, issuer, recipient, date, due, total, currency, number } =
        reading.stated.clone().unwrap();
    let [date, due] = [date, due].map(|day| day.map(|day| day.to_string()));
    let facts = [Some(format), kind, issuer, recipient, date, due, total, currency, number];
    facts.map(|fact| fact.unwrap_or("-".into())).join(" | ")
}

/// A CMS envelope of open lengths, with its content in pieces and no signer.
pub fn signed(content: &str) -> Vec<u8> {
    let pkcs7 = b"\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07";
    let opening =
        [b"\x30\x80", &pkcs7[..], b"\x02\xa0\x80\x30\x80\x02\x01\x01\x31\0\x30\x80", pkcs7, b"\x01\xa0\x80\x24\x80"];
    let pieces = content.as_bytes().chunks(200).flat_map(|piece| [&[4, 0x81, piece.len() as u8], piece].concat());
    opening.concat().into_iter().chain(pieces).chain([0; 12]).collect()
}

pub fn pass() -> Vec<u8> {
    let json = r#"{"organizationName": "Fjord Rail", "description": "about", "relevantDate": "2026-05-04T08:10+02:00",
        "authenticationToken": "hidden", "boardingPass": {"transitType": "PKTransitTypeTrain",
        "primaryFields": [{"label": "from", "value": "Voss"}, {"label": "To", "value": "Myrdal"},]}}"#;
    let words = [vec![0xff, 0xfe], make::utf16("\"from\" = \"From\";\n\"about\" = \"One adult\";")].concat();
    make::zip(&[("pass.json", json.as_bytes()), ("en.lproj/pass.strings", &words)])
}

#[test]
fn e_invoices_state_their_facts() {
    let reading = read_as(Kind::Document, "a.xml", CII);
    assert_eq!(
        stated(&reading),
        "XRechnung | invoice | Heu & Stroh GmbH | Åse Berg | 2026-02-18 | 2026-03-04 | 119.00 | EUR | R-7"
    );
    assert!(
        reading.text.starts_with("Heu & Stroh GmbH\nInvoice\n") && reading.text.ends_with("119.00 EUR\nSieben Ballen")
    );
    let ubl = read_as(Kind::Document, "download", UBL);
    assert_eq!(stated(&ubl), "UBL | invoice | Havre AS | Åse Berg | 2026-01-05 | 2026-01-19 | 1250.00 | NOK | 88");
    let credit = read_as(Kind::Document, "a.xml", UBL.replace("Invoice", "CreditNote"));
    assert!(stated(&credit).contains("| -1250.00 |") && credit.text.contains("Credit note"), "{credit:?}");
    assert_eq!(read_as(Kind::Data, "a.xml", "<Invoice><ID>7</ID></Invoice>").stated, None);
}

#[test]
fn a_signed_invoice_reads_like_a_bare_one() {
    let bare = read_as(Kind::Document, "a.xml", FATTURA);
    assert_eq!(
        stated(&bare),
        "FatturaPA | invoice | Fieno SRL | Åse Berg | 2026-06-01 | 2026-06-30 | 61.00 | EUR | 3/A"
    );
    assert_eq!(read_as(Kind::Document, "a.xml.p7m", signed(FATTURA)), bare);
    assert_damaged(Kind::Document, "a.xml.p7m", &signed(FATTURA)[..300]);
}

#[test]
fn a_pdf_gives_the_facts_of_the_invoice_attached_to_it() {
    let pdf = make::pdf(&[make::typeset(10, 50, 700, "Rechnung")], None);
    let previous = String::from_utf8_lossy(&pdf).lines().rev().nth(1).unwrap().to_owned();
    let catalog = "1 0 obj\n<</Type/Catalog/Pages 2 0 R/Names<</EmbeddedFiles<</Names[(a.xml)<</EF<</F 6 0 R>>>>]>>>>>>\nendobj\n";
    let file = format!("6 0 obj\n<</Length {}>>\nstream\n{CII}\nendstream\nendobj\n", CII.len());
    let [first, second, table] = [0, catalog.len(), catalog.len() + file.len()].map(|at| pdf.len() + at);
    let places = format!("xref\n1 1\n{first:010} 00000 n \n6 1\n{second:010} 00000 n \n");
    let update =
        format!("{catalog}{file}{places}trailer\n<</Size 7/Root 1 0 R/Prev {previous}>>\nstartxref\n{table}\n%%EOF\n");
    let reading = read_as(Kind::Pdf, "a.pdf", [pdf, update.into_bytes()].concat());
    assert_eq!(reading.text, "Rechnung");
    assert!(stated(&reading).starts_with("ZUGFeRD/Factur-X | invoice | Heu & Stroh GmbH"));
}

#[test]
fn a_wallet_pass_is_a_ticket() {
    let reading = read_as(Kind::Document, "a.pkpass", pass());
    assert_eq!(facts(&reading), "Train ticket Voss to Myrdal | Fjord Rail | 2026-05-04");
    assert_eq!(reading.text, "Fjord Rail\nTrain ticket\nOne adult\nFrom\tVoss\nTo\tMyrdal");
    assert_eq!(stated(&reading), "wallet pass | ticket | Fjord Rail | - | 2026-05-04 | - | - | - | -");
}

#[test]
fn a_banks_export_states_its_last_day_and_currency() {
    for (name, text) in [("a.ofx", records::OFX), ("a.sta", records::MT940)] {
        let reading = read_as(Kind::Statement, name, text);
        let Stated { kind, date, currency, .. } = reading.stated.unwrap();
        assert!(kind.unwrap() == "statement" && date.is_some() && date == reading.date && currency.is_some(), "{name}");
    }
}
