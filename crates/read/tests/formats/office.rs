use nisse_read::Kind;

use crate::{assert_damaged, assert_encrypted, facts, fixture, make, read_as};

pub const TITLE: &str = "Estimate for mending the roof of the northern hay barn";
pub const BODY: &str = "The office confirms that the first fifty tiles are paid.\nMaterials\nSlate tiles\t€ 420\n\
    Copper nails\t€ 35\nWork begins when the snow has gone from the yard.";

#[test]
fn every_word_processor_format_gives_the_same_letter_under_any_name() {
    for format in ["docx", "doc", "odt", "fodt", "rtf"] {
        for name in [&format!("letter.{format}"), "download", "LETTER.DOC", "letter.pdf"] {
            let reading = read_as(Kind::Document, name, fixture(&format!("letter.{format}")));
            assert_eq!(reading.text, format!("Fjell & Sønner\n{TITLE}\n{BODY}"), "{format}");
            assert_eq!(reading.headings, [TITLE, "Materials"], "{format}");
            assert_eq!(facts(&reading), "Barn roof | Åse Berg | -", "{format}");
        }
    }
}

#[test]
fn every_workbook_format_gives_its_title_row_and_dates_year_first() {
    for name in ["budget.xlsx", "budget.xls", "budget.ods", "budget.fods"] {
        let reading = read_as(Kind::Spreadsheet, "download", fixture(name));
        assert_eq!(reading.text, "Winter feed budget\nDay\tItem\tCost\n2026-02-03\tBlåbær\t12.5", "{name}");
        assert_eq!(reading.headings, ["Winter feed budget"], "{name}");
    }
}

#[test]
fn an_empty_workbook_is_no_trouble() {
    let empty = make::edited("budget.xlsx", &[("xl/worksheets/sheet1.xml", "<worksheet><sheetData/></worksheet>")]);
    assert_eq!(read_as(Kind::Spreadsheet, "a.xlsx", empty).text, "");
}

#[test]
fn slides_lead_with_the_first_title() {
    for name in ["talk.pptx", "talk.odp", "talk.fodp"] {
        let reading = read_as(Kind::Slides, "download", fixture(name));
        assert_eq!(reading.text, "Harvest review\nBarley\nUp by a tenth", "{name}");
        assert_eq!(reading.headings, ["Harvest review", "Barley"], "{name}");
    }
    assert_eq!(read_as(Kind::Slides, "a.pptx", fixture("talk.pptx")).pages, Some(2));
}

#[test]
fn a_heading_made_by_hand_counts_and_hidden_copies_do_not() {
    let document = r#"<w:document><w:p><w:r><w:rPr><w:b/></w:rPr><w:t>Lease </w:t></w:r>
        <w:r><w:rPr><w:b/></w:rPr><w:t>of land</w:t></w:r></w:p>
        <w:p><w:r><w:rPr><w:b/></w:rPr><w:t>Rent</w:t></w:r><w:del><w:r><w:delText>was</w:delText></w:r></w:del>
        <w:r><w:t xml:space="preserve"> is due in spring.</w:t></w:r></w:p>
        <mc:Fallback><w:p><w:r><w:t>twice</w:t></w:r></w:p></mc:Fallback></w:document>"#;
    let reading = read_as(Kind::Document, "a.docx", make::edited("letter.docx", &[("word/document.xml", document)]));
    assert_eq!(reading.text, "Lease of land\nRent is due in spring.");
    assert_eq!(reading.headings, ["Lease of land"]);
}

#[test]
fn rtf_follows_each_font_s_code_page() {
    let rtf = r"{\rtf1\ansi{\fonttbl{\f0 Arial;}{\f1\fcharset204 Arial;}}{\*\generator x}caf\'e9 {\f1\'e4\'ee\'ec} \u-10179?\u-8704?}";
    assert_eq!(read_as(Kind::Document, "a.rtf", rtf).text, "café дом 😀");
}

#[test]
fn exports_under_old_office_names_are_read_for_what_they_are() {
    let page = "<html><table><tr><td><p>Oats</p></td><td>4</td></tr><tr><td>Hay<td>9</table></html>";
    assert_eq!(read_as(Kind::Page, "export.xls", page).text, "Oats\t4\nHay\t9");
    assert_eq!(read_as(Kind::Spreadsheet, "export.xls", "Oats\t4\nHay\t9\n").text, "Oats\t4\nHay\t9");
    let xml = r#"<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet">
        <Row><Cell><Data>Oats</Data></Cell><Cell><Data>4</Data></Cell></Row></Workbook>"#;
    assert_eq!(read_as(Kind::Spreadsheet, "export.xls", xml).text, "Oats\t4");
}

#[test]
fn passwords_are_named() {
    assert_encrypted(Kind::Document, "a.docx", fixture("locked.docx"));
    assert_encrypted(Kind::Spreadsheet, "a.xlsx", fixture("locked.docx"));
    let manifest = "<manifest><file-entry><encryption-data/></file-entry></manifest>";
    assert_encrypted(Kind::Document, "a.odt", make::edited("letter.odt", &[("META-INF/manifest.xml", manifest)]));
    let word = vec![0xec, 0xa5, 0xc1, 0, 0, 0, 0, 0, 0, 0, 0, 1];
    assert_encrypted(Kind::Document, "a.doc", make::compound(&[("WordDocument", word)]));
    let excel = [&[9, 8, 16, 0, 0, 6, 5, 0][..], &[0; 12], &[0x2f, 0, 6, 0, 1, 0, 1, 0, 1, 0]].concat();
    assert_encrypted(Kind::Spreadsheet, "a.xls", make::compound(&[("Workbook", excel)]));
}

#[test]
fn damage_keeps_the_promised_kind() {
    let promises = [
        (Kind::Document, "letter.docx"),
        (Kind::Document, "letter.doc"),
        (Kind::Document, "letter.rtf"),
        (Kind::Spreadsheet, "budget.xlsx"),
        (Kind::Spreadsheet, "budget.xls"),
        (Kind::Slides, "talk.odp"),
        (Kind::Pdf, "letter.pdf"),
        (Kind::Image, "letter.png"),
        (Kind::Archive, "notes.7z"),
        (Kind::Archive, "notes.tar.xz"),
        (Kind::Installer, "hayloft.deb"),
    ];
    for (kind, name) in promises {
        let whole = fixture(name);
        assert_damaged(kind, name, &whole[..whole.len() / 3]);
        assert_damaged(kind, name, make::noise(3000));
    }
    assert_damaged(Kind::Document, "a.docx", "404 Not Found");
    assert_damaged(Kind::Document, "a.docx", make::zip(&[("notes.txt", "hay")]));
    assert_damaged(Kind::Document, "a.docx", make::edited("letter.docx", &[("word/document.xml", "<a><b></a>")]));
}

#[test]
fn outlook_messages_give_their_sender_and_attachments() {
    let headers = "Date: Tue, 3 Feb 2026 10:00:00 +0100\r\nFrom: post@mill.example\r\n\r\n";
    let message = make::compound(&[
        ("__properties_version1.0", vec![0; 32]),
        ("__substg1.0_0037001F", make::utf16("Flour order")),
        ("__substg1.0_007D001F", make::utf16(headers)),
        ("__substg1.0_0C1A001F", make::utf16("Mølla")),
        ("__substg1.0_1000001E", b"Two sacks.".to_vec()),
        ("__attach_version1.0_#00000000/__substg1.0_3707001F", make::utf16("order.pdf")),
    ]);
    let reading = read_as(Kind::Mail, "download", message);
    assert_eq!(facts(&reading), "Flour order | Mølla | 2026-02-03");
    assert_eq!((reading.text.as_str(), reading.entries), ("Two sacks.", vec!["order.pdf".to_owned()]));
    assert_eq!(reading.mail.unwrap().from_address.unwrap(), "post@mill.example");
}
