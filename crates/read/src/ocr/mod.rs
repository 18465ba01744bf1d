//! Runs Tesseract on a grey picture, through pipes.

mod figures;
mod language;
mod orientation;
mod script;
mod tilt;

use std::io::{self, Write};
use std::process::{Command, Stdio};

use image::GrayImage;
pub use language::{languages, ocr_languages};
use orientation::Orientation;
pub use script::wanted_packages;

use crate::Trouble;
use crate::draft::Draft;
use crate::printed::{self, Cell};

/// Below this confidence, out of 100, a word is more often noise than not.
const DOUBTFUL: f32 = 45.0;
/// Texture and foliage give stray short words, but hardly ever a few long and sure ones.
const SURE: f32 = 80.0;
const SURE_LETTERS: usize = 8;
/// With this many sure letters, a second try is not worth its time.
const PLENTY_LETTERS: usize = 100;
/// With fewer letters than this, sure or not, a picture has no writing to turn upright.
const SOME_LETTERS: usize = 25;

const ONE_THRESHOLD: &str = "thresholding_method=0";
const LOCAL_THRESHOLDS: &str = "thresholding_method=2";

/// A row of Tesseract's table.
pub struct Word<'a> {
    /// Counted from 1.
    pub page: usize,
    /// Its block, paragraph and line.
    line: [&'a str; 3],
    pub left: f32,
    pub right: f32,
    top: f32,
    height: f32,
    pub confidence: f32,
    pub text: &'a str,
}

pub fn read(picture: &GrayImage, languages: &str, draft: &mut Draft) -> Result<(), Trouble> {
    write(rows(picture, languages)?, draft);
    Ok(())
}

pub fn write(rows: Vec<Vec<Cell>>, draft: &mut Draft) {
    if draft.is_empty() {
        // Sizes are only estimates here, and what looks large further down is mostly a signature, a stamp or a total.
        printed::note_headings(&rows, 1.25, (rows.len() / 4).max(6), draft);
    }
    draft.facts.scanned |= !rows.is_empty();
    printed::write(rows, draft);
}

/// The rows of a page, whichever way up it is. None are given for a picture without writing.
pub fn rows(picture: &GrayImage, languages: &str) -> Result<Vec<Vec<Cell>>, Trouble> {
    let mut table = recognise(picture, languages, ONE_THRESHOLD)?;
    let (mut turned, mut script) = (None, None);
    if let Some(orientation) = is_gibberish(&table).then(|| Orientation::of(picture)).flatten() {
        if let Some(upright) = orientation.upright(picture) {
            let second = recognise(&upright, languages, ONE_THRESHOLD)?;
            // Tesseract reads some pages on their side, but gives their lines in no order.
            if sure_letters(&second) * 5 >= sure_letters(&table) * 4 {
                (table, turned) = (second, Some(upright));
            }
        }
        script = orientation.script;
    }
    if sure_letters(&table) < PLENTY_LETTERS {
        // A photographed page is tilted and unevenly lit. The cure harms a clean scan, so it is tried second.
        let levelled = tilt::levelled(turned.as_ref().unwrap_or(picture));
        let cured = levelled.as_ref().or(turned.as_ref()).unwrap_or(picture);
        if levelled.is_some() || has_many_greys(cured) {
            let second = recognise(cured, languages, LOCAL_THRESHOLDS)?;
            if sure_letters(&second) > sure_letters(&table) {
                (table, turned) = (second, levelled.or(turned));
            }
        }
    }
    let (picture, mut languages) = (turned.as_ref().unwrap_or(picture), languages.to_owned());
    if let Some(script) = script.filter(|_| is_gibberish(&table))
        && let Some(language) = script::language(&script, &languages, language::installed()?)?
    {
        languages = format!("{language}+{languages}");
        table = better(table, recognise(picture, &languages, ONE_THRESHOLD)?);
    }
    if sure_letters(&table) < SURE_LETTERS {
        return Ok(Vec::new());
    }
    let words: Vec<Word<'_>> = table.lines().filter_map(word).collect();
    let usual = printed::median(words.iter().map(type_size));
    if !figures::are_likely(&words) {
        return Ok(printed::rows(
            words.chunk_by(|a, b| a.line == b.line).flat_map(|line| cells(line, usual)).collect(),
        ));
    }
    let (prepared, factor) = figures::prepared(picture, &words);
    let as_one_block = self::table(&pgm(&prepared), &languages, &["--psm", "6"])?;
    let lines = figures::merged(words, as_one_block.lines().filter_map(word).collect(), factor);
    Ok(printed::rows(lines.iter().flat_map(|line| cells(line, usual)).collect()))
}

fn has_many_greys(picture: &GrayImage) -> bool {
    picture.iter().filter(|grey| (48..208).contains(*grey)).count() * 8 > picture.len()
}

fn better(first: String, second: String) -> String {
    if sure_letters(&second) > sure_letters(&first) { second } else { first }
}

/// Whether there is writing, but most of it was not made out, or its words stand on end.
fn is_gibberish(table: &str) -> bool {
    let words = || table.lines().filter_map(word);
    let all: usize = words().map(|word| letters(&word)).sum();
    let on_end: usize =
        words().filter(|word| word.height > 1.5 * (word.right - word.left)).map(|word| letters(&word)).sum();
    all >= SOME_LETTERS && (sure_letters(table) * 5 < all * 2 || on_end * 2 > all)
}

fn recognise(picture: &GrayImage, languages: &str, thresholding: &str) -> Result<String, Trouble> {
    table(&pgm(picture), languages, &["-c", thresholding])
}

fn pgm(picture: &GrayImage) -> Vec<u8> {
    [format!("P5\n{} {}\n255\n", picture.width(), picture.height()).as_bytes(), picture.as_raw()].concat()
}

/// Tesseract's table of the words in an image file.
pub fn table(file: &[u8], languages: &str, settings: &[&str]) -> Result<String, Trouble> {
    tesseract(&[&["stdin", "stdout", "-l", languages, "-c", "tessedit_create_tsv=1"], settings].concat(), file)
        .map_err(|error| Trouble::NoOcr(error.to_string()))
}

/// Counted in bytes, so that one Chinese character weighs as much as a short word.
pub fn letters(word: &Word<'_>) -> usize {
    word.text.chars().filter(|c| c.is_alphanumeric()).map(char::len_utf8).sum()
}

fn sure_letters(table: &str) -> usize {
    let sure = table.lines().filter_map(word).filter(|word| word.confidence >= SURE);
    sure.map(|word| letters(&word)).filter(|&count| count >= 3).sum()
}

fn tesseract(arguments: &[&str], input: &[u8]) -> io::Result<String> {
    let mut child = Command::new("tesseract")
        .args(arguments)
        .env("OMP_THREAD_LIMIT", "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(|error| io::Error::new(error.kind(), format!("tesseract cannot be started: {error}")))?;
    // Tesseract takes all its input before it answers. If it quits early, its own message says more than ours.
    let sent = child.stdin.take().map_or(Ok(()), |mut pipe| pipe.write_all(input));
    let output = child.wait_with_output()?;
    if !output.status.success() {
        let message = String::from_utf8_lossy(&output.stderr);
        let cause = message.lines().next().unwrap_or_default();
        return Err(io::Error::other(format!("tesseract failed ({}): {cause}", output.status)));
    }
    sent.map(|()| String::from_utf8_lossy(&output.stdout).into_owned())
}

pub fn word(row: &str) -> Option<Word<'_>> {
    let fields: Vec<&str> = row.split('\t').collect();
    let &["5", page, block, paragraph, line, _, left, top, width, height, confidence, text] = fields.as_slice() else {
        return None;
    };
    let [left, top, width, height, confidence] = [left, top, width, height, confidence].map(|n| n.parse::<f32>().ok());
    // The rules of a table are read as bars.
    let text = text.trim().trim_matches('|');
    let (line, right) = ([block, paragraph, line], left? + width?);
    let word = Word {
        page: page.parse().ok()?,
        line,
        left: left?,
        right,
        top: top?,
        height: height?,
        confidence: confidence?,
        text,
    };
    (!word.text.is_empty()).then_some(word)
}

/// Splits a line at its wide gaps, and drops what is doubtful.
fn cells(line: &[Word<'_>], usual: f32) -> Vec<Cell> {
    let baseline = printed::median(line.iter().map(|word| word.top + word.height));
    let gap = 1.5 * printed::median(line.iter().map(type_size));
    let cell = |words: &[Word<'_>]| {
        let kept: Vec<&Word<'_>> =
            words.iter().filter(|word| word.confidence >= if letters(word) > 0 { DOUBTFUL } else { SURE }).collect();
        let text = kept.iter().map(|word| word.text).collect::<Vec<_>>().join(" ");
        let sure = kept.iter().any(|word| word.confidence >= SURE);
        // The box of a doubtful or very short word often takes in a rule or a neighbour, and must not make a heading.
        let measured = kept.iter().filter(|word| word.confidence >= SURE && letters(word) > 2);
        let size = match printed::median(measured.map(|word| type_size(word))) {
            size if size > 0.0 => size,
            _ => usual,
        };
        // OCR cannot see weight, but capitals serve the same end.
        let bold = sure && kept.len() > 1 && text.chars().all(|c| c.is_uppercase() || c == ' ');
        let (left, right) = (kept.first()?.left, kept.last()?.right);
        let is_clear = sure || kept.iter().any(|word| figures::is_amount(word));
        let worded = text.chars().filter(|c| c.is_alphanumeric()).count() >= if is_clear { 1 } else { 4 };
        worded.then_some(Cell { text, left, right, baseline, size, bold })
    };
    line.chunk_by(|a, b| (b.left - a.right).max(a.left - b.right) < gap).filter_map(cell).collect()
}

/// A word's box is only as high as its letters reach, so `own` is lower than `Typography` in the same type.
fn type_size(word: &Word<'_>) -> f32 {
    let rises = word.text.chars().any(|c| !c.is_ascii_lowercase() && c.is_alphanumeric() || "bdfhijklt".contains(c));
    let falls = word.text.contains(['g', 'j', 'p', 'q', 'y', 'Q', '(', ')']);
    word.height / (0.53 + if rises { 0.2 } else { 0.0 } + if falls { 0.2 } else { 0.0 })
}
