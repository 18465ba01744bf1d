use nisse_read::Kind;

use crate::{assert_encrypted, facts, fixture, make, read_as};

const NOTES: [(&str, &[u8]); 2] = [("notes/barn.txt", b"%PDF-1.4"), ("notes/feed.txt", b"oats")];

pub fn book(lock: &str) -> Vec<u8> {
    let package = r#"<package><dc:title>Winter</dc:title><dc:creator>Åse Berg</dc:creator><item id="b" href="b.html"/>
        <item id="a" href="text/part%201.html"/><itemref idref="a"/><itemref idref="b"/></package>"#;
    make::zip(&[
        ("mimetype", "application/epub+zip"),
        ("META-INF/container.xml", r#"<container><rootfile full-path="book/a.opf"/></container>"#),
        ("META-INF/encryption.xml", &format!(r#"<encryption><CipherReference URI="{lock}"/></encryption>"#)),
        ("book/a.opf", package),
        ("book/b.html", "<p>Then it thawed.</p>"),
        ("book/text/part 1.html", r#"<html><title/><script src="a.js"/><h1>Snow</h1><p>It snowed.</p></html>"#),
    ])
}

#[test]
fn a_book_is_read_in_the_order_of_its_spine() {
    let reading = read_as(Kind::Book, "download", book("book/font.otf"));
    assert_eq!(reading.text, "Snow\nIt snowed.\nThen it thawed.");
    assert_eq!((facts(&reading).as_str(), reading.headings), ("Winter | Åse Berg | -", vec!["Snow".to_owned()]));
    assert_encrypted(Kind::Book, "a.epub", book("book/text/part%201.html"));
}

#[test]
fn archives_list_their_files() {
    let built = [make::zip(&NOTES), make::tar(&NOTES), make::gzip(&make::tar(&NOTES))];
    for bytes in built.into_iter().chain(["notes.7z", "notes.tar.xz", "notes.tar.zst", "notes.tar.bz2"].map(fixture)) {
        assert_eq!(read_as(Kind::Archive, "download", bytes).entries, ["notes/barn.txt", "notes/feed.txt"]);
    }
    let long = "deep/".repeat(30) + "a.txt";
    assert_eq!(read_as(Kind::Archive, "a.tar", make::tar(&[(&long, b"")])).entries, [long]);
    assert_eq!(read_as(Kind::Archive, "dump.sql.gz", make::gzip(b"select 1")).entries, ["dump.sql"]);
    read_as(Kind::Archive, "notes.7z.001", &fixture("notes.7z")[..60]);
}

#[test]
fn locked_archives_say_so() {
    for name in ["locked.zip", "locked.7z", "hidden.7z"] {
        assert_encrypted(Kind::Archive, name, fixture(name));
    }
    assert_eq!(crate::read("a.zip", fixture("locked.zip")).entries.len(), 2);
}

fn placed(size: usize, pieces: &[(usize, &[u8])]) -> Vec<u8> {
    let mut bytes = vec![0; size];
    pieces.iter().for_each(|(at, piece)| bytes[*at..at + piece.len()].copy_from_slice(piece));
    bytes
}

pub fn disk_image() -> Vec<u8> {
    placed(36_000, &[(32768, b"\x01CD001"), (32808, b"HAYLOFT 1.2     ")])
}

pub fn program() -> Vec<u8> {
    let name = make::utf16("ProductName\0\0Hayloft\0");
    let section = [(0x58, &b".rsrc"[..]), (0x68, &[48]), (0x6d, &[1]), (0x100, &[48]), (0x106, &name)];
    placed(0x200, &[&[(0, &b"MZ"[..]), (0x3c, &[0x40]), (0x40, b"PE\0\0\0\0\x01")], &section[..]].concat())
}

#[test]
fn installers_give_their_names() {
    let index = [(44, &[48][..]), (52, &[1]), (56, &[3]), (60, &[16]), (64, &[0x1e]), (68, &[8]), (72, b"Hayloft")];
    let msi = make::compound(&[("\u{5}SummaryInformation", placed(80, &index))]);
    for (name, bytes, expected) in [
        ("download", fixture("hayloft.deb"), "hayloft 1.2 | Barn Tools | -"),
        ("download", placed(200, &[(0, b"\xed\xab\xee\xdb"), (10, b"hayloft-1.2-1")]), "hayloft-1.2-1 | - | -"),
        ("download", disk_image(), "HAYLOFT 1.2 | - | -"),
        ("download", program(), "Hayloft | - | -"),
        ("a.msi", msi, "Hayloft | - | -"),
        ("download", make::zip(&[("META-INF/MANIFEST.MF", "Implementation-Title: Hayloft\r\n")]), "Hayloft | - | -"),
        ("a.whl", make::zip(&[("h-1.dist-info/METADATA", "Name: hayloft\nVersion: 1")]), "hayloft 1 | - | -"),
        ("download", make::zip(&[("AndroidManifest.xml", ""), ("classes.dex", "")]), "- | - | -"),
        ("a.AppImage", placed(200, &[(0, b"\x7fELF\x02\x01\x01\0AI\x02")]), "- | - | -"),
    ] {
        assert_eq!(facts(&read_as(Kind::Installer, name, bytes)), expected);
    }
}

#[test]
fn music_gives_its_tags() {
    let reading = read_as(Kind::Audio, "download", fixture("song.flac"));
    assert_eq!(facts(&reading), "Night Chores | The Barn Owls | -");
    assert!(reading.text.ends_with("Hayloft"));
}

#[test]
fn other_formats_are_known_by_type() {
    for (kind, name, start) in [
        (Kind::Video, "download", &b"\0\0\0\x18ftypisom\0\0\0\0isommp41"[..]),
        (Kind::Audio, "book.m4b", b"\0\0\0\x18ftypisom\0\0\0\0isommp41"),
        (Kind::Video, "film.ts", b"G@"),
        (Kind::Font, "download", b"wOF2\0\x01\0\0"),
        (Kind::Archive, "download", b"Rar!\x1a\x07\x01\0"),
        (Kind::Data, "download", b"SQLite format 3\0"),
        (Kind::Installer, "a.dmg", b"x"),
    ] {
        read_as(kind, name, placed(300, &[(0, start)]));
    }
    read_as(Kind::Slides, "download", make::compound(&[("PowerPoint Document", vec![0; 8])]));
}
