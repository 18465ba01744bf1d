//! `yesterday-context.md`: the day before, summed up from the facts.

use std::fmt::Write;
use std::path::PathBuf;

use jiff::ToSpan;
use nisse_store::LocalTime;

use crate::Result;
use crate::figures::brief;
use crate::journal::Journal;
use crate::timeline::spans;
use crate::views::{escaped, put};
use crate::work::report;

const APPS: usize = 10;

impl Journal<'_> {
    pub(crate) fn yesterday_file(&self) -> PathBuf {
        self.paths.journal().join("yesterday-context.md")
    }

    /// Sums up the day before.
    pub fn sum_up_yesterday(&self) -> Result<()> {
        self.lock().and_then(|_lock| self.write_yesterday())
    }

    /// The caller holds the lock.
    pub(crate) fn write_yesterday(&self) -> Result<()> {
        let day = LocalTime::now().day().saturating_sub(1.day());
        let (spans, entries) = (spans(self.store, day, day)?, self.store.moments(day)?.len());
        let entries = entries + self.store.passages(day)?.len();
        let report = report(self.store, day, day)?;
        let mut present = spans.iter().filter(|span| span.activity.doing.is_present());
        let mut text = format!("# {}\n\n", day.strftime("%A %Y-%m-%d"));
        text += &match (present.clone().next(), present.next_back()) {
            (Some(first), Some(last)) => {
                let (from, to) = (first.began.clock(), LocalTime { instant: last.ended, ..last.began }.clock());
                format!("At the machine for {}, between {from} and {to}. Entries: {entries}.\n", brief(report.seconds))
            }
            _ if entries > 0 => format!("Entries: {entries}.\n"),
            _ => "The journal holds nothing of this day.\n".to_owned(),
        };
        let mut section = |heading: &str, lines: Vec<String>| {
            if !lines.is_empty() {
                let _ = write!(text, "\n## {heading}\n\n{}\n", lines.join("\n"));
            }
        };
        let app = |app: &crate::AppTime| {
            let titles = app
                .titles
                .iter()
                .take(3)
                .map(|title| format!("\n  - {} ({})", escaped(&title.title), brief(title.seconds)));
            format!("- {}: {}{}", escaped(&app.app), brief(app.seconds), titles.collect::<String>())
        };
        let project =
            |it: &crate::ProjectTime| Some(format!("- {}: {}", escaped(it.project.as_ref()?), brief(it.seconds)));
        section("Time by project", report.projects.iter().filter_map(project).collect());
        section("Time by app", report.apps.iter().take(APPS).map(app).collect());
        section("Gaps", report.gaps.iter().map(|(gap, seconds)| format!("- {gap}: {}", brief(*seconds))).collect());
        let digests = self.store.digests(day)?.into_iter();
        section(
            "Digests",
            digests.map(|digest| format!("- {} {}", digest.at.clock(), escaped(&digest.text))).collect(),
        );
        let missions = self.store.missions(true)?.into_iter();
        let done = missions.filter(|mission| {
            mission.done_at.is_some_and(|at| LocalTime { instant: at, ..LocalTime::now() }.day() == day)
        });
        section("Missions done", done.map(|mission| format!("- {}", escaped(&mission.text))).collect());
        put(&self.yesterday_file(), &text)
    }
}
