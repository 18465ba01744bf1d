//! Fills the `NISSE_HOME` of a benchmark with a made-up year: `year NISSE MODEL TEXT MOMENTS FILINGS DOCUMENTS`.
//!
//! Each moment is a dense screen, put together from the lines of the file `TEXT`. So are the first `DOCUMENTS` of the
//! filed files, which lie beside `TEXT`; the rest are empty. Embedding them all would take hours, so the first few
//! hundred get their real vectors, from `NISSE`, and the rest get copies of those.

use std::path::Path;
use std::process::Command;

use anyhow::Context;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use nisse_recall::{Indexer, index, index_document};
use nisse_settings::Paths;
use nisse_store::{
    Activity, DecidedBy, Doing, Draft, Entry, Fact, Facts, LocalTime, Moment, Origin, Outcome, RunKind, Sight, Source,
    Stamp, Standing, Store, Verdict, Within,
};
use nisse_work::{Crew, Priority};

const APPS: [&str; 6] = ["Firefox", "Terminal", "Code", "Thunderbird", "LibreOffice", "Files"];
const CATEGORIES: [&str; 6] = ["money", "work", "personal", "reference", "code", "junk"];
const SCREEN_BYTES: usize = 5000;
const SPANS_PER_MOMENT: i64 = 6;
const EMBEDDED: usize = 200;
const VECTOR_BYTES: usize = 384;
/// Bytes of a document for each vector, on average.
const PASSAGE_BYTES: usize = 660;
const SYLLABLES: [&str; 12] = ["bar", "del", "fen", "gor", "hal", "kin", "lum", "mor", "nor", "pel", "ras", "tov"];

/// A seeded source of lines.
struct Lines<'a>(Vec<&'a str>, u64);

impl Lines<'_> {
    fn below(&mut self, limit: usize) -> usize {
        self.1 = self.1.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.1 >> 33) as usize % limit
    }

    fn words(&mut self, count: usize) -> String {
        let line = self.below(self.0.len());
        self.0[line].split_whitespace().take(count).collect::<Vec<_>>().join(" ")
    }

    /// With a few words that no other text has, as OCR's misreadings and ids are.
    fn text(&mut self, bytes: usize) -> String {
        let mut text: String = (0..20).map(|_| format!("{:x} ", self.below(1 << 30))).collect();
        while text.len() < bytes {
            text = text + "\n" + &self.words(99);
        }
        text
    }
}

fn worker() -> Command {
    let mut command = Command::new(std::env::args().nth(1).unwrap_or_default());
    command.args(["worker", "index"]);
    command
}

fn main() -> anyhow::Result<()> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, _, model, text, moments, filings, documents] = &arguments[..] else {
        anyhow::bail!("usage: year NISSE MODEL TEXT MOMENTS FILINGS DOCUMENTS")
    };
    let store = Store::open(&Paths::under(&Paths::chosen_home()?.context("set NISSE_HOME")?).database())?;
    let (inbox, text) = (Path::new(text).with_file_name("Downloads"), std::fs::read_to_string(text)?);
    let mut lines = Lines(text.lines().filter(|line| line.len() > 20).collect(), 1);
    let (moments, filings, documents): (i64, i64, i64) = (moments.parse()?, filings.parse()?, documents.parse()?);
    let morning = TimeZone::system().to_timestamp(LocalTime::now().day().at(8, 0, 0, 0))?;
    let per_day = (moments + 364) / 365;
    for (day, first) in (0..moments).step_by(per_day as usize).enumerate() {
        let start = morning - (24 * (364 - day as i64)).hours();
        let mut slots = (0..per_day.min(moments - first)).map(|slot| start + (5 * slot).minutes());
        store.atomically(|| slots.try_for_each(|at| add_moment(&store, &mut lines, at)))?;
    }
    // Each bundle is synced to the disk, so they are large.
    for first in (0..filings).step_by(100) {
        let files =
            (first..filings.min(first + 100)).map(|number| file(&mut lines, &inbox, number, number < documents));
        add_filings(&store, &files.collect::<std::io::Result<Vec<_>>>()?, morning - (5 * (filings - first)).minutes())?;
    }

    let mut indexer = Indexer::new(Crew::new(Priority::Normal), worker, Some(model.into()), Default::default());
    (0..EMBEDDED).try_for_each(|_| indexer.embed_one(&store).map(drop))?;
    let mut real = Vec::new();
    store.each_meaning(&Within::default(), |_, vectors| real.push(vectors.to_vec()))?;
    store.atomically(|| {
        while let Some(id) = store.entry_wanting_meaning()? {
            let mut vectors = real[lines.below(real.len())].clone();
            if let Some((Entry { origin: Origin::Document, text, .. }, _)) = store.entry(id)? {
                let bytes = VECTOR_BYTES * (1 + text.len().div_ceil(PASSAGE_BYTES));
                vectors = vectors.into_iter().cycle().take(bytes).collect();
            }
            store.set_meaning(id, &vectors)?;
        }
        Ok(())
    })?;
    Ok(())
}

fn add_moment(store: &Store, lines: &mut Lines, start: Timestamp) -> nisse_store::Result<()> {
    let (zone, length) = (TimeZone::system(), 300 / SPANS_PER_MOMENT);
    for step in 0..SPANS_PER_MOMENT {
        let (app, at) =
            (APPS[lines.below(APPS.len())].to_owned(), LocalTime::new(start + (step * length).seconds(), &zone));
        let activity =
            Activity { app: app.clone(), app_id: app.clone(), title: lines.words(8), ..Doing::Window.into() };
        let span = store.begin_span(at, &activity)?;
        store.extend_span(span, at.instant + length.seconds(), false)?;
        let title = activity.title.clone();
        let mut entry = Entry {
            subject: Source::Spans.record(span),
            origin: Origin::Window,
            at: at.instant,
            app,
            title,
            text: String::new(),
        };
        if step == 0 {
            let moment = Moment { herald: Some(lines.words(16)), ..Moment::new(at, activity, Vec::new(), Sight::Read) };
            (entry.subject, entry.origin, entry.text) =
                (Source::Moments.record(store.add_moment(&moment)?), Origin::Moment, lines.text(SCREEN_BYTES));
        }
        // Half of the titles have been seen before that day.
        if step % 2 == 0 {
            index(store, &entry, "")?;
        }
    }
    Ok(())
}

fn add_filings(store: &Store, files: &[(Draft, String)], at: Timestamp) -> nisse_store::Result<()> {
    let drafts: Vec<_> = files.iter().map(|(draft, _)| (draft, None)).collect();
    let intents = store.intend_filing(store.start_run(RunKind::Absence, at)?, &drafts, &[], at)?;
    store.atomically(|| {
        for (intent, (draft, text)) in intents.iter().zip(files) {
            store.complete(intent, intent.stamp, at)?;
            store.set_standing(intent.filing, Standing::Read, draft.stamp)?;
            if !text.is_empty() {
                index_document(store, intent.filing, draft, at, text)?;
            }
        }
        Ok(())
    })
}

/// An invoice's facts, from one of 1,728 parties, and its opening.
fn invoice(lines: &mut Lines, number: i64) -> (Facts, String) {
    let party =
        format!("Z{} Ltd", [number, number / 12, number / 144].map(|part| SYLLABLES[part as usize % 12]).concat());
    let date = format!("{}-{:02}-{:02}", 2015 + lines.below(12), 1 + lines.below(12), 1 + lines.below(28));
    let (total, customer) = (format!("{}.{:02}", lines.below(900), lines.below(100)), lines.below(1_000_000));
    let opening = format!("{party}\nInvoice\nDate: {date}\nCustomer number: {customer}\nTotal: EUR {total}\n");
    let [kind, party, date, total, currency] = ["invoice", &party, &date, &total, "EUR"]
        .map(|value| Some(Fact { value: value.to_owned(), words: String::new() }));
    (Facts { kind, party, date, total, currency, ..Facts::default() }, opening)
}

/// Writes a filed file. Of the documents, 60% are invoices of 1.5 kB, 35% have 8 kB, and 5% have 60 kB.
fn file(lines: &mut Lines, inbox: &Path, number: i64, is_document: bool) -> std::io::Result<(Draft, String)> {
    let (category, title) = (CATEGORIES[lines.below(CATEGORIES.len())], lines.words(5).replace(['/', '\0'], " "));
    let (facts, text) = match lines.below(20) {
        _ if !is_document => Default::default(),
        0 => (Facts::default(), lines.text(60_000)),
        1..8 => (Facts::default(), lines.text(8000)),
        _ => {
            let (facts, opening) = invoice(lines, number);
            (facts, opening + &lines.text(1400))
        }
    };
    let (target, name) = (inbox.join("sorted"), format!("{} {number}.txt", &title[..title.floor_char_boundary(100)]));
    let place = target.join(category).join(name);
    std::fs::create_dir_all(target.join(category))?;
    std::fs::write(&place, &text)?;
    let verdict = Verdict {
        facts,
        category: category.to_owned(),
        title,
        summary: lines.words(12),
        confidence: 0.8,
        needs_look: lines.below(5) == 0,
        source: DecidedBy::Embedded,
        grounds: vec![lines.words(12), lines.words(12)],
    };
    let draft = Draft {
        outcome: Outcome::Filed,
        reason: None,
        origin: inbox.join(format!("file-{number}.txt")),
        mode: 0o644,
        target,
        stamp: Stamp::of(&place.metadata()?),
        place,
        digest: std::array::from_fn(|_| lines.below(256) as u8),
        verdict,
        read_ms: 20,
    };
    Ok((draft, text))
}
