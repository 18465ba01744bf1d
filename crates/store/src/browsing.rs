//! Looking through the ledger, a page at a time.

use rusqlite::params;

use crate::database::{Result, Store};
use crate::filings::{Filing, FilingId};

/// The index holds runs of three characters, so a shorter word must be looked for in each line.
const INDEXED: usize = 3;

/// Which lines of the ledger are wanted.
#[derive(Clone, Debug)]
pub struct Page<'a> {
    /// Only those that want a look.
    pub look: bool,
    /// Words that must each be somewhere in the names, the category, the title or the summary.
    pub search: &'a str,
    /// Only those before this one.
    pub before: Option<FilingId>,
    /// How many.
    pub limit: u32,
}

/// An expression for the words that the index can find, and the others.
fn phrases_and_short_words(search: &str) -> (String, Vec<&str>) {
    let words =
        search.split(|letter: char| letter.is_whitespace() || letter.is_control()).filter(|word| !word.is_empty());
    let (long, short): (Vec<&str>, Vec<&str>) = words.partition(|word| word.chars().count() >= INDEXED);
    let phrases: Vec<String> = long.iter().map(|word| format!("\"{}\"", word.replace('"', "\"\""))).collect();
    (phrases.join(" "), short)
}

/// An expression for a short word together with what stands beside it, which is long enough for the index.
fn at_a_words_edge(word: &str) -> String {
    const BETWEEN: [char; 6] = [' ', '_', '-', '.', '(', ')'];
    let (is_one_letter, word) = (word.chars().count() == 1, word.replace('"', "\"\""));
    let beside = |mark: char| match is_one_letter {
        true => BETWEEN.map(|after| format!("\"{mark}{word}{after}\"")).join(" OR "),
        false => format!("\"{mark}{word}\" OR \"{word}{mark}\""),
    };
    format!("({})", BETWEEN.map(beside).join(" OR "))
}

/// What `LIKE` finds a word by.
fn pattern(word: &&str) -> String {
    format!("%{}%", word.replace('!', "!!").replace('%', "!%").replace('_', "!_"))
}

/// Conditions that a line holds the patterns in these parameters.
fn holding(parameters: std::ops::Range<usize>) -> String {
    // Cutting the names out of the paths is slow, so that is done only where the word is somewhere.
    let holds = |number| {
        let like = format!("LIKE ?{number} ESCAPE '!'");
        format!(
            " AND (title {like} OR summary {like} OR CAST(origin AS TEXT) {like} OR CAST(place AS TEXT) {like})
              AND (SELECT text {like} FROM filing_texts WHERE filing_texts.id = filings.id)"
        )
    };
    parameters.map(holds).collect()
}

impl Store {
    /// Makes new lines searchable by their names. The numbers ascend.
    pub(crate) fn add_words(&self, filings: &[FilingId]) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO filing_words (rowid, text)
                   SELECT filing_texts.id, text FROM json_each(?) CROSS JOIN filing_texts ON filing_texts.id = value";
        let ids: Vec<i64> = filings.iter().map(|id| id.0).collect();
        if ids.is_empty() { Ok(()) } else { self.run(sql, [serde_json::json!(ids).to_string()]).map(drop) }
    }

    /// The lines that have each of some words anywhere in their names, category, title or summary. Two characters must
    /// begin or end a word, and one must be a whole word.
    pub fn papers_named(&self, search: &str) -> Result<Vec<FilingId>> {
        let (phrases, short) = phrases_and_short_words(search);
        let mut tests: Vec<String> = short.into_iter().map(at_a_words_edge).collect();
        tests.extend((!phrases.is_empty()).then(|| format!("({phrases})")));
        if tests.is_empty() {
            return Ok(Vec::new());
        }
        let sql = "SELECT rowid FROM filing_words WHERE filing_words MATCH ?";
        self.all(sql, [tests.join(" AND ")], |row| row.get(0).map(FilingId))
    }

    /// A filing, by its number.
    pub fn filing(&self, id: FilingId) -> Result<Option<Filing>> {
        self.one("SELECT * FROM filings WHERE id = ? AND state != 'moving'", [id.0], Filing::read)
    }

    /// Lines of the ledger, newest first.
    pub fn page(&self, Page { look, search, before, limit }: &Page) -> Result<Vec<Filing>> {
        let (phrases, short) = phrases_and_short_words(search);
        let (rows, id, matches) = match (phrases.is_empty(), look) {
            (true, true) => ("filings INDEXED BY filings_wanting_a_look", "id", "?1 = ''"),
            (true, false) => ("filings", "id", "?1 = ''"),
            _ => (
                "filing_words CROSS JOIN filings ON id = filing_words.rowid",
                "filing_words.rowid",
                "filing_words MATCH ?1",
            ),
        };
        let state = if *look { "needs_look AND state = 'filed'" } else { "state NOT IN ('moving', 'found')" };
        let holds_short = holding(4..4 + short.len());
        let sql = format!(
            "SELECT filings.* FROM {rows} WHERE {matches} AND {id} < ?2 AND {state}{holds_short} ORDER BY {id} DESC LIMIT ?3"
        );
        let (patterns, phrases, before): (Vec<String>, _, _) =
            (short.iter().map(pattern).collect(), phrases, before.map_or(i64::MAX, |id| id.0));
        let patterns = patterns.iter().map(|pattern| pattern as &dyn rusqlite::ToSql);
        self.all(
            &sql,
            rusqlite::params_from_iter(params![phrases, before, limit].iter().copied().chain(patterns)),
            Filing::read,
        )
    }

    /// Notes that the owner has looked at a filing, and at those that moved with it.
    pub fn accept(&self, bundle: FilingId) -> Result<()> {
        self.run("UPDATE filings SET needs_look = 0 WHERE bundle = ? AND needs_look", [bundle.0]).map(drop)
    }
}
