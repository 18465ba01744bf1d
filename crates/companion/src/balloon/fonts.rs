//! Finds the few faces that a text needs.
//!
//! Left to itself cosmic-text opens every font on the machine at the start, and keeps them all mapped after one
//! character that none of them has. fontconfig already knows what each covers, so it is asked instead.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use cosmic_text::FontSystem;
use cosmic_text::fontdb::{Database, FaceInfo};

/// The most faces that one text may use.
const MOST_FACES: usize = 12;

/// The machine's faces, from its usual sans-serif on to those that fill the gaps.
pub struct Catalogue(Vec<Face>);

struct Face {
    file: PathBuf,
    index: u32,
    /// In rising order.
    coverage: Vec<RangeInclusive<u32>>,
}

impl Catalogue {
    /// Empty where `fc-match` is missing.
    pub fn ask_fontconfig() -> Self {
        let mut command = Command::new("fc-match");
        command.args(["--sort", "--format", "%{index}\t%{charset}\t%{file}\n", "sans-serif"]);
        let listing = command.stdin(Stdio::null()).output().map(|output| output.stdout).unwrap_or_default();
        Self(String::from_utf8_lossy(&listing).lines().filter_map(Face::parse).collect())
    }

    /// Maps the faces that cover `text`. None if the machine has no usable font.
    pub fn fonts_for(&self, text: &str) -> Option<FontSystem> {
        // The page mark needs digits.
        let mut wanted: BTreeSet<char> = text.chars().filter(|letter| !letter.is_whitespace()).chain(['0']).collect();
        let mut database = Database::new();
        for face in &self.0 {
            if wanted.is_empty() || database.len() == MOST_FACES {
                break;
            }
            if wanted.iter().any(|&letter| face.covers(letter))
                && let Some(info) = face.open()
            {
                if let Some((family, _)) = info.families.first().filter(|_| database.is_empty()) {
                    database.set_sans_serif_family(family);
                }
                database.push_face_info(info);
                wanted.retain(|&letter| !face.covers(letter));
            }
        }
        if database.is_empty() {
            database.load_system_fonts();
        }
        // The locale only picks between Han faces, which fontconfig has done.
        (!database.is_empty()).then(|| FontSystem::new_with_locale_and_db("en".into(), database))
    }
}

impl Face {
    fn parse(line: &str) -> Option<Self> {
        let (index, rest) = line.split_once('\t')?;
        let (charset, file) = rest.split_once('\t')?;
        let range = |range: &str| {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            Some(u32::from_str_radix(first, 16).ok()?..=u32::from_str_radix(last, 16).ok()?)
        };
        // The upper half of the index names an instance of a variable font.
        let index = index.parse::<u32>().ok()? & 0xffff;
        Some(Self { file: file.into(), index, coverage: charset.split(' ').filter_map(range).collect() })
    }

    fn covers(&self, letter: char) -> bool {
        let code = u32::from(letter);
        let next = self.coverage.partition_point(|range| *range.end() < code);
        self.coverage.get(next).is_some_and(|range| range.contains(&code))
    }

    /// None for a file that has gone, or that is not OpenType.
    fn open(&self) -> Option<FaceInfo> {
        let mut file = Database::new();
        file.load_font_file(&self.file).ok()?;
        file.faces().find(|info| info.index == self.index).cloned()
    }
}
