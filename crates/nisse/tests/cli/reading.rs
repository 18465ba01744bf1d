//! What the confined workers read: late and scanned pages, attachments, and pictures that another program decodes.

use std::process::Command;

use serde_json::json;

use crate::support::{Scratch, sample};

const LETTER: &[u8] = include_bytes!("../../../read/tests/fixtures/letter.png");
const GREEK: &[u8] = include_bytes!("../../../read/tests/fixtures/greek.png");

/// Two typed pages, and then a scanned one.
fn papers() -> Vec<u8> {
    let letter = tiny_skia::Pixmap::decode_png(LETTER).unwrap();
    let grey: String = letter.pixels().iter().map(|pixel| format!("{:02x}", pixel.red())).collect();
    let stream =
        |keys: &str, content: &str| format!("<<{keys}/Length {}>>\nstream\n{content}\nendstream", content.len());
    let typed = |words: &str| stream("", &format!("BT /F 12 Tf 50 700 Td ({words}) Tj ET"));
    let page = |content: u32| format!("<</Type/Page/Parent 2 0 R/Contents {content} 0 R>>");
    let resources = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>/XObject<</P 9 0 R>>>>";
    let picture = "/Subtype/Image/Width 760/Height 340/ColorSpace/DeviceGray/BitsPerComponent 8/Filter/ASCIIHexDecode";
    let objects = [
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        format!("<</Type/Pages/Count 3/Kids[3 0 R 4 0 R 5 0 R]/MediaBox[0 0 595 842]/Resources{resources}>>"),
        page(6),
        page(7),
        page(8),
        typed("Papers about the barn"),
        typed("Ihre Privathaftpflichtversicherung gilt weiter"),
        stream("", "547 0 0 245 24 450 cm /P Do"),
        stream(picture, &format!("{grey}>")),
    ];
    let (mut file, mut table) = ("%PDF-1.4\n".to_owned(), "xref\n0 10\n0000000000 65535 f \n".to_owned());
    for (number, object) in (1..).zip(objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    format!("{file}{table}trailer\n<</Size 10/Root 1 0 R>>\nstartxref\n{}\n%%EOF\n", file.len()).into_bytes()
}

#[test]
fn every_page_is_found_by_its_number_and_what_waits_is_said() {
    let scratch = Scratch::new();
    scratch.download("papers.pdf", papers());
    scratch.tidy(&[]);
    let found = |words| {
        let hit = scratch.json_lines(&["recall", "--words", words]).pop();
        hit.map(|hit| json!([hit["page"], hit["unread_pages"]]))
    };
    assert_eq!(["Haftpflicht", "\"Haftpflicht\"", "copper nails"].map(found), [Some(json!([2, 1])), None, None]);
    let shown = scratch.run(&["recall", "--words", "Versicherung"]);
    assert!(shown.contains(", page 2") && shown.contains("(1 page not read)"), "{shown}");
    assert!(scratch.run(&["jobs", "run", "index"]).contains("1 scanned page"));
    assert_eq!(["Haftpflicht", "copper nails"].map(found), [Some(json!([2, 0])), Some(json!([3, 0]))]);
}

#[test]
fn a_phrase_on_a_page_that_waits_is_forgotten_too() {
    let scratch = Scratch::new();
    scratch.download("papers.pdf", papers());
    scratch.tidy(&[]);
    scratch.run(&["forget", "copper nails"]);
    scratch.run(&["jobs", "run", "index"]);
    assert_eq!(scratch.run(&["recall", "--words", "copper nails"]), "");
}

#[test]
fn attachments_heic_photos_and_films_are_read_by_a_confined_worker() {
    let scratch = Scratch::new();
    let quoted: String = sample("invoice.pdf").iter().map(|byte| format!("={byte:02X}=\n")).collect();
    let headers =
        "From: sam@hay.example\nContent-Type: application/pdf; name=a.pdf\nContent-Transfer-Encoding: quoted-printable";
    scratch.download("mail.eml", format!("{headers}\n\n{quoted}"));
    let [png, heic] = ["letter.png", "letter.heic"].map(|name| scratch.path(name));
    std::fs::write(&png, LETTER).unwrap();
    assert!(Command::new("heif-enc").arg(&png).arg("-o").arg(&heic).output().unwrap().status.success());
    scratch.download("photo.heic", std::fs::read(heic).unwrap());
    let film = scratch.path("film.mkv");
    let made = Command::new("ffmpeg").arg("-i").arg(&png).args(["-metadata", "title=Haymaking"]).arg(&film).output();
    assert!(made.unwrap().status.success());
    scratch.download("film.mkv", std::fs::read(film).unwrap());
    scratch.tidy(&[]);
    for (words, ending) in [("fernhill", ".eml"), ("copper nails", ".heic"), ("haymaking", ".mkv")] {
        let hits = scratch.json_lines(&["recall", "--words", words]);
        assert!(hits[0]["path"].as_str().unwrap().ends_with(ending), "{hits:?}");
    }
}

#[test]
fn a_script_without_its_language_keeps_its_name_and_the_package_is_named() {
    let scratch = Scratch::new();
    scratch.download("scan0001.png", GREEK);
    let place = scratch.tidy(&[])["scan0001.png"]["to"].as_str().unwrap().to_owned();
    assert!(place.ends_with("/scan0001.png"), "{place}");
    for command in [&["why", &place][..], &["doctor"]] {
        let said = crate::support::text(&scratch.output(command).stdout);
        assert!(said.contains("tesseract-ocr-ell"), "{said}");
    }
}
