//! These need `heif-enc`, `heif-thumbnailer` and FFmpeg.

use std::process::Command;

use image::{ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};
use nisse_read::{Kind, Trouble};

use crate::pictures::{encoded, exif};
use crate::{facts, fixture, read, read_as};

/// The file `name` that a command makes, in a folder that holds `in.png`.
fn made(png: &[u8], command: &str, name: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("in.png"), png).unwrap();
    let words: Vec<&str> = command.split(' ').collect();
    let output = Command::new(words[0]).args(&words[1..]).arg(name).current_dir(&folder).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    std::fs::read(folder.path().join(name)).unwrap()
}

fn pixels(bytes: &[u8]) -> Option<Vec<u8>> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    nisse_read::pixels(file.path(), 8)
}

/// Red on the left and blue on the right.
fn flag() -> RgbImage {
    RgbImage::from_fn(128, 64, |x, _| Rgb(if x < 64 { [255, 0, 0] } else { [0, 0, 255] }))
}

/// The strongest colour in each corner, row by row.
fn corners(bytes: &[u8]) -> String {
    let pixels = pixels(bytes).unwrap();
    assert_eq!(pixels.len(), 8 * 8 * 3);
    [0, 7, 56, 63].map(|at| if pixels[at * 3] > pixels[at * 3 + 2] { 'r' } else { 'b' }).iter().collect()
}

#[test]
fn heic_and_avif_are_recognised() {
    for (command, name) in [("heif-enc in.png -o", "a.heic"), ("heif-enc -A -p speed=9 in.png -o", "a.avif")] {
        let reading = read_as(Kind::Image, "download", made(&fixture("letter.png"), command, name));
        assert!(reading.scanned && reading.text.contains("the snow has gone"), "{reading:?}");
    }
}

#[test]
fn a_heic_of_too_many_pixels_is_not_decoded() {
    let mut heic = made(&encoded(flag(), ImageFormat::Png), "heif-enc in.png -o", "a.heic");
    let size = memchr::memmem::find(&heic, b"ispe").unwrap() + 8;
    heic[size..size + 8].copy_from_slice(&[0, 0, 99, 0, 0, 0, 99, 0]);
    assert!(matches!(read("a.heic", &heic).trouble, Some(Trouble::TooLarge(_))));
    assert_eq!(pixels(&heic), None);
}

#[test]
fn pictures_and_films_give_their_pixels() {
    let png = encoded(flag(), ImageFormat::Png);
    assert_eq!(corners(&png), "rbrb");
    assert_eq!(corners(&made(&png, "heif-enc in.png -o", "a.heic")), "rbrb");
    assert_eq!(corners(&made(&png, "ffmpeg -loop 1 -i in.png -t 1 -pix_fmt yuv420p", "a.mp4")), "rbrb");
    assert_eq!(pixels(b"Only words"), None);
    assert_eq!(pixels(&png[..60]), None);
}

#[test]
fn pixels_are_upright_and_on_white() {
    let jpeg = encoded(flag(), ImageFormat::Jpeg);
    let size = (exif().len() as u16 + 8).to_be_bytes();
    assert_eq!(corners(&[&jpeg[..2], &[0xff, 0xe1], &size, b"Exif\0\0", &exif(), &jpeg[2..]].concat()), "rrbb");
    let clear = encoded(RgbaImage::from_pixel(40, 40, Rgba([0; 4])), ImageFormat::Png);
    assert_eq!(pixels(&clear), Some(vec![255; 8 * 8 * 3]));
}

#[test]
fn a_film_gives_its_title_and_day() {
    let command = "ffmpeg -i in.png -metadata title=Haymaking -metadata creation_time=2025-07-09T12:00:00Z";
    for name in ["a.mp4", "a.mkv"] {
        let film = made(&encoded(flag(), ImageFormat::Png), command, name);
        assert_eq!(facts(&read_as(Kind::Video, "download", film)), "Haymaking | - | 2025-07-09");
    }
}
