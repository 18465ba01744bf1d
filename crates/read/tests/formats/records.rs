use nisse_read::{Kind, Mail};

use crate::{assert_encrypted, facts, make, read_as};

pub const MAIL: &str = "From: =?utf-8?q?M=C3=B8lla?= <post@mill.example>\nTo: ada@farm.example\nSubject: Flour order\n\
    Date: Tue, 3 Feb 2026 23:30:00 -0800\nList-Unsubscribe: <mailto:stop@mill.example>\nX-Spam-Flag: YES\n\
    MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/html\n\n\
    <style>p{}</style><p>Two sacks.</p>\n--b\nContent-Type: application/pdf\n\
    Content-Disposition: attachment; filename=order.pdf\n\nx\n--b--\n";
pub const CALENDAR: &str = "BEGIN:VCALENDAR\nBEGIN:VTIMEZONE\nDTSTART:19700329T020000\nEND:VTIMEZONE\nBEGIN:VEVENT\n\
    SUMMARY:Vet\\, spring vi\n sit\nDTSTART;TZID=Europe/Oslo:20260203T100000\nLOCATION:Barn\n\
    ORGANIZER;CN=\"Dr: Lund\":mailto:l@vet.example\nBEGIN:VALARM\nDESCRIPTION:Ring\nEND:VALARM\nEND:VEVENT\nEND:VCALENDAR\n";
pub const CONTACTS: &str = "BEGIN:VCARD\nN;ENCODING=QUOTED-PRINTABLE:Berg;=C3=85=\nse\nORG:Mill;Sales\nPHOTO:AAAA\n\
    item1.TEL:555 0100\nEND:VCARD\nBEGIN:VCARD\nFN:Ola Lund\nEND:VCARD\n";
pub const OFX: &str = "OFXHEADER:100\n\n<OFX><FI><ORG>Valley &amp; Fell Bank</FI><STMTRS><CURDEF>NOK<BANKTRANLIST>\
    <DTEND>20260228120000[+1:CET]<STMTTRN><DTPOSTED>20260203<TRNAMT>-12.50<NAME>Mill</STMTTRN></BANKTRANLIST></OFX>";
pub const MT940: &str =
    ":20:1\n:25:NO123\n:60F:C260201NOK1,00\n:61:2602030203D12,50NTRF\n:86:Mill\n:62F:C260228NOK2,00\n";

#[test]
fn mail_gives_its_headers_body_and_attachments() {
    let mailbox = format!("From a Tue Feb  3 2026\n{MAIL}\nFrom b Tue Feb  3 2026\nSubject: Other\n\nMore");
    let saved =
        [MAIL.into(), MAIL.replace('\n', "\r\n"), MAIL.replace('\n', "\r"), format!("\u{feff}\n{MAIL}"), mailbox];
    for bytes in saved.map(String::into_bytes).into_iter().chain([make::utf16(&format!("\u{feff}{MAIL}"))]) {
        let reading = read_as(Kind::Mail, "download", bytes);
        assert_eq!(facts(&reading), "Flour order | Mølla | 2026-02-03");
        assert_eq!((reading.text.as_str(), reading.entries), ("Two sacks.", vec!["order.pdf".to_owned()]));
        let from_address = Some("post@mill.example".into());
        assert_eq!(reading.mail, Some(Mail { from_address, bulk: true, flagged_spam: true }));
    }
    let plain = read_as(Kind::Mail, "a.eml", "Subject: Hi\n\nCome for tea.");
    assert_eq!((plain.text.as_str(), plain.mail), ("Come for tea.", Some(Mail::default())));
    assert_encrypted(Kind::Mail, "a.eml", "Subject: Hi\nContent-Type: application/pkcs7-mime\n\nAAAA");
}

#[test]
fn a_table_is_the_same_however_it_was_saved() {
    for saved in [
        "Day,Item,Cost\n03/02/2026,\"Oats, rolled\",\"12,50\"\n",
        "Day;Item;Cost\r\n\r\n03/02/2026;Oats, rolled;12,50\r\n;;\r\n",
        "sep=|\nDay|Item|Cost\n03/02/2026|Oats, rolled|12,50",
        "\u{feff}Day\tItem\tCost\t\r03/02/2026\t\"Oats,\nrolled\"\t 12,50 \t\r",
    ] {
        let reading = read_as(Kind::Spreadsheet, "a.CSV", saved);
        assert_eq!(reading.text, "Day\tItem\tCost\n03/02/2026\tOats, rolled\t12,50", "{saved:?}");
        assert_eq!((reading.date, reading.headings.len()), (None, 0));
    }
    let titled = format!("# Exported\nFeed, winter\n\nDay;Item;Cost\n{}", "2026-02-03 10:00:00;Oats;1\n".repeat(4));
    assert_eq!(read_as(Kind::Spreadsheet, "download", titled).headings, ["Feed, winter"]);
}

#[test]
fn statements_give_the_bank_and_their_last_day() {
    let xml = "<?xml version='1.0'?><?OFX VERSION='200'?><OFX><ORG><![CDATA[Valley & Fell Bank]]></ORG><CURDEF>NOK</CURDEF>\
        <STMTTRN><DTPOSTED>20260203</DTPOSTED><TRNAMT>-12.50</TRNAMT><NAME>Mill</NAME></STMTTRN><DTASOF>20260228</DTASOF></OFX>";
    let camt = "<Document xmlns='urn:iso:std:iso:20022:tech:xsd:camt.053.001.02'><ToDtTm>2026-02-28T23:59:59</ToDtTm>\
        <Ccy>NOK</Ccy><Svcr><Nm>Valley &amp; Fell Bank</Nm></Svcr><Ntry><Amt Ccy='NOK'>12.50</Amt><CdtDbtInd>DBIT</CdtDbtInd>\
        <BookgDt><Dt>2026-02-03</Dt></BookgDt><Cdtr><Nm>Mill</Nm></Cdtr></Ntry></Document>";
    for export in [OFX, xml, camt] {
        let reading = read_as(Kind::Statement, "download", export);
        assert_eq!(reading.text, "Bank statement\tValley & Fell Bank\tNOK\n2026-02-03\t-12.50\tMill");
        assert_eq!(facts(&reading), "- | Valley & Fell Bank | 2026-02-28");
    }
    let swift = read_as(Kind::Statement, "a.txt", MT940);
    assert_eq!(swift.text, "Bank statement\tNOK\n2026-02-03\t-12,50\tMill");
    assert_eq!(facts(&swift), "- | - | 2026-02-28");
    let quicken = read_as(Kind::Statement, "a.txt", "!Type:Bank\nD03/02/2026\nT-12.50\nPMill\n^\n");
    assert_eq!((quicken.text.as_str(), quicken.date), ("Bank statement\n03/02/2026\t-12.50\tMill", None));
}

#[test]
fn a_calendar_gives_its_first_event() {
    let reading = read_as(Kind::Calendar, "download", CALENDAR);
    assert_eq!(facts(&reading), "Vet, spring visit | Dr: Lund | 2026-02-03");
    assert_eq!(reading.text, "Vet, spring visit\nBarn");
}

#[test]
fn contacts_give_their_names() {
    let reading = read_as(Kind::Contact, "download", CONTACTS);
    assert_eq!(facts(&reading), "Åse Berg | Mill | -");
    assert_eq!(reading.text, "Åse Berg\nMill, Sales\n555 0100\nOla Lund");
    assert_eq!(reading.entries, ["Åse Berg", "Ola Lund"]);
}
