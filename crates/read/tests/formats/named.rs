//! Files that have little text, but a name of their own.

use nisse_read::Kind;

use crate::{assert_damaged, facts, make, read_as};

pub const GPX: &str = include_str!("../../../../fuzz/seeds/walk.gpx");
pub const TORRENT: &str = include_str!("../../../../fuzz/seeds/films.torrent");

fn numbers(numbers: &[usize]) -> Vec<u8> {
    numbers.iter().flat_map(|&number| (number as u32).to_be_bytes()).collect()
}

/// A name table with one record: the full name, in English.
fn names() -> Vec<u8> {
    let name: Vec<u8> = "Hayloft Bold".encode_utf16().flat_map(u16::to_be_bytes).collect();
    [0, 1, 18, 3, 1, 0x409, 4, name.len() as u16, 0].into_iter().flat_map(u16::to_be_bytes).chain(name).collect()
}

pub fn woff() -> Vec<u8> {
    let packed = make::zlib(&names());
    let (header, place) = (numbers(&[1 << 16, 0, 1 << 16, 0, 0, 0, 0, 0, 0, 0]), numbers(&[64, packed.len(), 42, 0]));
    [&b"wOFF"[..], &header, b"name", &place, &packed].concat()
}

/// Three bytes of another table and then the names, in a Brotli block that is stored as it is.
pub fn woff2() -> Vec<u8> {
    let header = numbers(&[1 << 16, 0, 2 << 16, 0, 0, 0, 0, 0, 0, 0, 0]);
    let block = ((3 + 42 - 1) << 4 | 1_u32 << 20).to_le_bytes();
    [&b"wOF2"[..], &header, &[10, 0x81, 0, 3, 5, 42], &block[..3], &[0; 3], &names(), &[3]].concat()
}

#[test]
fn fonts_give_their_names() {
    let plain = [&numbers(&[1 << 16, 1 << 16, 0])[..], b"name", &numbers(&[0, 28, 42]), &names()].concat();
    for (name, bytes) in [("a.ttf", plain), ("a.woff", woff()), ("download", woff2())] {
        assert_eq!(facts(&read_as(Kind::Font, name, bytes)), "Hayloft Bold | - | -", "{name}");
    }
}

#[test]
fn tracks_give_their_name_and_the_day_they_were_walked() {
    assert_eq!(facts(&read_as(Kind::Track, "download", GPX)), "Up to the summer farm | Åse Berg | 2025-07-09");
    let kml = "<kml><Document><name>Pastures</name><Placemark><name>Well</name></Placemark></Document></kml>";
    for (name, bytes) in [("a.kml", kml.into()), ("a.kmz", make::zip(&[("doc.kml", kml)]))] {
        let reading = read_as(Kind::Track, name, bytes);
        assert_eq!((facts(&reading).as_str(), reading.text.as_str()), ("Pastures | - | -", "Pastures\nWell"));
    }
}

#[test]
fn a_torrent_gives_its_names_and_not_its_tracker() {
    let reading = read_as(Kind::Torrent, "download", TORRENT);
    assert_eq!((facts(&reading).as_str(), reading.text.as_str()), ("Farm films | - | -", ""));
    assert_eq!(reading.entries, ["hay.mkv"]);
    assert_damaged(Kind::Torrent, "a.torrent", &TORRENT[..50]);
    assert_damaged(Kind::Torrent, "a.torrent", "d1:a".repeat(100_000));
}

#[test]
fn models_give_a_name_that_someone_chose() {
    let json = r#"{"scenes": [{"name": "Scene"}], "meshes": [{"name": "Milk churn"}]}"#;
    let glb = [&b"glTF\x02\0\0\0\0\0\0\0"[..], &[json.len() as u8, 0, 0, 0], b"JSON", json.as_bytes()].concat();
    let model =
        r#"<model><metadata name="Title">Milk churn</metadata><metadata name="Designer">Åse</metadata></model>"#;
    for (name, bytes, expected) in [
        ("a.stl", b"solid Milk_churn\nendsolid".to_vec(), "Milk churn | - | -"),
        ("a.stl", b"solid OpenSCAD_Model\nendsolid".to_vec(), "- | - | -"),
        ("a.stl", [&b"solid by a program"[..], &[0; 66]].concat(), "- | - | -"),
        ("a.obj", b"o Milk_churn\nv 0 0 0\n".to_vec(), "Milk churn | - | -"),
        ("download", glb, "Milk churn | - | -"),
        ("a.3mf", make::zip(&[("3D/3dmodel.model", model)]), "Milk churn | Åse | -"),
    ] {
        assert_eq!(facts(&read_as(Kind::Model, name, bytes)), expected, "{name}");
    }
}

#[test]
fn extensions_give_their_names() {
    let manifest = r#"{"name": "Hayloft", "version": "2", "author": "Barn Tools"}"#;
    for (name, part) in [("a.xpi", "manifest.json"), ("a.vsix", "extension/package.json")] {
        assert_eq!(
            facts(&read_as(Kind::Installer, name, make::zip(&[(part, manifest)]))),
            "Hayloft 2 | Barn Tools | -"
        );
    }
}
