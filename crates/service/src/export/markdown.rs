//! The part of an export that is for reading: the days, the ledger, the conversations, and what it all is.

use anyhow::Context;
use jiff::civil::Date;
use nisse_journal::{day_in_markdown, escaped};
use nisse_store::{LocalTime, Sheet, Store};
use serde_json::Value;

use super::folder::{Folder, Out};
use crate::notices::{local_time, printable};

pub fn write(store: &Store, folder: &Folder) -> anyhow::Result<()> {
    folder.write("README.md", readme)?;
    folder.write("ledger.md", |out| ledger(store, out))?;
    folder.write("conversations.md", |out| conversations(store, out))?;
    store.days_with_anything()?.into_iter().try_for_each(|date| day(store, date, folder))
}

fn readme(out: &mut Out) -> anyhow::Result<()> {
    let (version, now) = (env!("CARGO_PKG_VERSION"), LocalTime::now().civil().strftime("%Y-%m-%d %H:%M"));
    out.line(format_args!("# An export from nisse\n\nnisse {version} wrote this on {now}.\n"))?;
    out.line(include_str!("readme.md").trim_end())?;
    Sheet::all().try_for_each(|sheet| {
        let fields: Vec<_> = sheet.field_names().map(|name| format!("`{name}`")).collect();
        out.line(format_args!("| `{}.jsonl` | {} | {} |", sheet.name, sheet.about, fields.join(", ")))
    })
}

fn ledger(store: &Store, out: &mut Out) -> anyhow::Result<()> {
    out.line("# The ledger")?;
    store.export(sheet("filings")?, |filing| {
        let [from, to, category, title, summary, outcome, state] =
            ["from", "to", "category", "title", "summary", "outcome", "state"].map(|name| field(&filing, name));
        out.line(format_args!("\n## {} {title}\n\n- From: {from}\n- To: {to}", time(&filing)))?;
        out.line(format_args!("- Category: {category}\n- Summary: {summary}\n- Outcome: {outcome}\n- Now: {state}"))
    })
}

fn conversations(store: &Store, out: &mut Out) -> anyhow::Result<()> {
    out.line("# Conversations")?;
    let mut last = None;
    store.export(sheet("messages")?, |message| {
        let name = field(&message, "conversation");
        if last.replace(name.clone()).as_ref() != Some(&name) {
            out.line(format_args!("\n## {name}"))?;
        }
        out.line(format_args!("\n### {}, {}\n", time(&message), field(&message, "speaker")))?;
        message["text"].as_str().unwrap_or_default().lines().try_for_each(|line| out.line(plain(line) + "  "))?;
        let sources = message["sources"].as_array().into_iter().flatten();
        let names: Vec<_> = sources.map(|source| field(source, "name")).collect();
        if names.is_empty() { Ok(()) } else { out.line(format_args!("\nSources: {}", names.join("; "))) }
    })
}

fn day(store: &Store, date: Date, folder: &Folder) -> anyhow::Result<()> {
    let [log, digests] = day_in_markdown(store, date)?;
    let spans = store.spans(date, date)?.into_iter().map(|span| {
        let what = &span.activity;
        let name = if what.app.is_empty() { what.doing.word() } else { &what.app };
        let title = if what.title.is_empty() { String::new() } else { format!(": {}", plain(&what.title)) };
        format!("- {}, {} s, {}{title}\n", span.began.clock(), span.length().as_secs(), plain(name))
    });
    let parts = [("Digests", digests), ("Entries", log), ("Timeline", spans.collect())];
    folder.write(format!("days/{date}.md"), |out| {
        out.line(format_args!("# {date}"))?;
        let mut filled = parts.iter().filter(|(_, text)| !text.is_empty());
        filled.try_for_each(|(heading, text)| out.line(format_args!("\n## {heading}\n\n{}", text.trim_end())))
    })
}

fn sheet(name: &str) -> anyhow::Result<&'static Sheet> {
    Sheet::all().find(|sheet| sheet.name == name).with_context(|| format!("there is no sheet of {name}"))
}

fn time(line: &Value) -> String {
    line["at"].as_str().and_then(|at| at.parse().ok()).map(local_time).unwrap_or_default()
}

fn field(line: &Value, name: &str) -> String {
    plain(line[name].as_str().unwrap_or_default())
}

/// One line that Markdown shows as it is. Leading spaces go, since a mark after them would still count.
fn plain(text: &str) -> String {
    escaped(&printable(text.trim()))
}
