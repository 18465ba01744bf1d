//! Fills the `NISSE_HOME` of a benchmark with a made-up year: `year NISSE MODEL TEXT MOMENTS FILINGS`.
//!
//! Each moment is a dense screen, put together from the lines of the file `TEXT`. Embedding them all would take
//! hours, so the first few hundred get their real vectors, from `NISSE`, and the rest get copies of those.

use std::process::Command;

use anyhow::Context;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use nisse_recall::{Indexer, index};
use nisse_settings::Paths;
use nisse_store::{
    Activity, DecidedBy, Doing, Draft, Entry, LocalTime, Moment, Origin, Outcome, RunKind, Sight, Source, Stamp,
    Standing, Store, Verdict, Within,
};
use nisse_work::{Crew, Priority};

const APPS: [&str; 6] = ["Firefox", "Terminal", "Code", "Thunderbird", "LibreOffice", "Files"];
const CATEGORIES: [&str; 6] = ["money", "work", "personal", "reference", "code", "junk"];
const SCREEN_BYTES: usize = 5000;
const SPANS_PER_MOMENT: i64 = 6;
const EMBEDDED: usize = 200;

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

    /// With a few words that no other screen has, as OCR's misreadings and ids are.
    fn screen(&mut self) -> String {
        let mut text: String = (0..20).map(|_| format!("{:x} ", self.below(1 << 30))).collect();
        while text.len() < SCREEN_BYTES {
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
    let [_, _, model, text, moments, filings] = &arguments[..] else {
        anyhow::bail!("usage: year NISSE MODEL TEXT MOMENTS FILINGS")
    };
    let store = Store::open(&Paths::under(&Paths::chosen_home()?.context("set NISSE_HOME")?).database())?;
    let text = std::fs::read_to_string(text)?;
    let mut lines = Lines(text.lines().filter(|line| line.len() > 20).collect(), 1);
    let (moments, filings): (i64, i64) = (moments.parse()?, filings.parse()?);
    let morning = TimeZone::system().to_timestamp(LocalTime::now().day().at(8, 0, 0, 0))?;
    let per_day = (moments + 364) / 365;
    for (day, first) in (0..moments).step_by(per_day as usize).enumerate() {
        let start = morning - (24 * (364 - day as i64)).hours();
        let mut slots = (0..per_day.min(moments - first)).map(|slot| start + (5 * slot).minutes());
        store.atomically(|| slots.try_for_each(|at| add_moment(&store, &mut lines, at)))?;
    }
    // Each bundle is synced to the disk, so they are large.
    for first in (0..filings).step_by(100) {
        add_filings(&store, &mut lines, morning - (5 * (filings - first)).minutes(), (filings - first).min(100))?;
    }

    let mut indexer = Indexer::new(Crew::new(Priority::Normal), worker, Some(model.into()), Default::default());
    (0..EMBEDDED).try_for_each(|_| indexer.embed_one(&store).map(drop))?;
    let mut real = Vec::new();
    store.each_meaning(&Within::default(), |_, vectors| real.push(vectors.to_vec()))?;
    store.atomically(|| {
        while let Some(id) = store.entry_wanting_meaning()? {
            store.set_meaning(id, &real[lines.below(real.len())])?;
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
                (Source::Moments.record(store.add_moment(&moment)?), Origin::Moment, lines.screen());
        }
        // Half of the titles have been seen before that day.
        if step % 2 == 0 {
            index(store, &entry, "")?;
        }
    }
    Ok(())
}

/// Lines of the ledger, with no files behind them.
fn add_filings(store: &Store, lines: &mut Lines, at: Timestamp, count: i64) -> nisse_store::Result<()> {
    let drafts: Vec<Draft> = (0..count).map(|number| draft(lines, at.as_second() + number)).collect();
    let files: Vec<_> = drafts.iter().map(|draft| (draft, None)).collect();
    let intents = store.intend_filing(store.start_run(RunKind::Absence, at)?, &files, &[], at)?;
    store.atomically(|| {
        intents.iter().try_for_each(|intent| {
            store.complete(intent, intent.stamp, at)?;
            store.set_standing(intent.filing, Standing::Absent, intent.stamp).map(drop)
        })
    })
}

fn draft(lines: &mut Lines, number: i64) -> Draft {
    let (category, title) = (CATEGORIES[lines.below(CATEGORIES.len())], lines.words(5).replace('/', " "));
    let needs_look = lines.below(5) == 0;
    let verdict = Verdict {
        facts: Default::default(),
        category: category.to_owned(),
        title: title.clone(),
        summary: lines.words(12),
        confidence: 0.8,
        needs_look,
        source: DecidedBy::Embedded,
        grounds: vec![lines.words(12), lines.words(12)],
    };
    Draft {
        outcome: Outcome::Filed,
        reason: None,
        origin: format!("/nowhere/Downloads/file-{number}.pdf").into(),
        mode: 0o644,
        target: "/nowhere/Downloads/sorted".into(),
        place: format!("/nowhere/Downloads/sorted/{category}/{title} {number}.pdf").into(),
        stamp: Stamp::default(),
        digest: std::array::from_fn(|_| lines.below(256) as u8),
        verdict,
        read_ms: 20,
    }
}
