//! Turns a file into the opening of its text and a few facts about it.

mod reading;

use std::io::{self, Read};
use std::path::Path;
use std::process::Command;

pub use reading::{Kind, Mail, Reading, Trouble};
use serde::{Deserialize, Serialize};

/// How to read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// Run Tesseract on images and scanned PDFs.
    pub ocr: bool,
    /// Tesseract's names for the languages to recognise. Empty chooses among the installed ones.
    pub ocr_languages: Vec<String>,
}

impl Default for Options {
    fn default() -> Self {
        Self { ocr: true, ocr_languages: Vec::new() }
    }
}

/// Reads the opening of a file.
pub fn read(path: &Path, _options: &Options) -> io::Result<Reading> {
    let mut head = Vec::new();
    std::fs::File::open(path)?.take(4000).read_to_end(&mut head)?;
    if head.contains(&0) {
        return Ok(Reading::default());
    }
    Ok(Reading { kind: Kind::Text, text: String::from_utf8_lossy(&head).into_owned(), ..Reading::default() })
}

/// The languages that Tesseract has installed.
pub fn ocr_languages() -> io::Result<Vec<String>> {
    let output = Command::new("tesseract").arg("--list-langs").output()?;
    Ok(String::from_utf8_lossy(&output.stdout).lines().skip(1).filter(|l| *l != "osd").map(String::from).collect())
}
