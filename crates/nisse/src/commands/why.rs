//! `nisse why`: explains a filed file's verdict, or what a file that is not filed would get.

use std::path::Path;

use anyhow::Context;
use nisse_filing::{Error, Inbox, Report};
use nisse_store::{Fact, Outcome, State};
use nisse_work::{Crew, Priority};
use serde_json::json;

use crate::commands::Format;
use crate::terminal::{local_time, say, say_json};
use nisse_service::Home;

pub fn run(home: &Home, file: &Path, format: Format) -> anyhow::Result<()> {
    let ledger = home.ledger()?;
    ledger.follow_owner(&Crew::new(Priority::Normal))?;
    let found = ledger.find_paper(file);
    let is_in_place = found.as_ref().is_ok_and(|filing| filing.state == State::Found);
    let (report, filed_at) = match found {
        // A new download may have the name that a filed one once had.
        Ok(filing) if !file.exists() || file.canonicalize().ok() == filing.file.place.canonicalize().ok() => {
            (filing.file.into(), Some(filing.at).filter(|_| !is_in_place))
        }
        Ok(_) | Err(Error::NotFiled(_)) if file.exists() => (rehearse(home, file)?, None),
        other => return Ok(other.map(drop)?),
    };
    if format.json {
        let mut all = json!(report);
        (all["grounds"], all["filed_at"]) = (json!(report.grounds), json!(filed_at));
        let read_from = report.facts.named().into_iter().filter_map(|(name, fact)| Some((name, json!(fact?.words))));
        all["read_from"] = read_from.collect();
        say_json(&all);
        return Ok(());
    }
    let (from, reason) = (report.from.display(), report.reason.as_deref().unwrap_or_default());
    let Some(to) = &report.to else {
        say(format_args!(
            "{from} is {}: {reason}.",
            if report.outcome == Outcome::Failed { "failing" } else { "left alone" }
        ));
        return Ok(());
    };
    match filed_at {
        _ if is_in_place => say(format_args!("{from} is in one of your folders, and stays there.")),
        Some(at) => say(format_args!("{from} went, on {}, to", local_time(at))),
        None => say(format_args!("{from} would go to")),
    }
    let [category, title, summary] =
        [&report.category, &report.title, &report.summary].map(|text| text.as_deref().unwrap_or_default());
    let (confidence, source) =
        (report.confidence.unwrap_or(0.0) * 100.0, report.source.map_or("", |source| source.word()));
    let look = if report.needs_look { "; it wants a look" } else { "" };
    if !is_in_place {
        say(to.display());
        say(format_args!("  Category  {category} ({confidence:.0}% sure; source: {source}{look})"));
    }
    say(format_args!("  Title     {title}"));
    say(format_args!("  Summary   {summary}"));
    for (name, fact) in report.facts.named() {
        if let Some(Fact { value, words }) = fact {
            say(format_args!("  {:<9} {value}, from “{words}”", name[..1].to_uppercase() + &name[1..]));
        }
    }
    report.reason.iter().for_each(|reason| say(format_args!("  Note      {reason}")));
    report.grounds.iter().for_each(|ground| say(format_args!("  - {ground}")));
    Ok(())
}

fn rehearse(home: &Home, file: &Path) -> anyhow::Result<Report> {
    let (settings, whole) = (home.settings()?, std::path::absolute(file)?);
    let inbox = Inbox::new(whole.parent().unwrap_or(&whole), settings.filing.into.path().as_deref())?;
    let path = inbox.folder.join(whole.file_name().unwrap_or_default());
    let mut filer = home.filer_for_now()?;
    let mut survey = filer.survey(&inbox, &settings)?;
    survey.keep(|listed| listed == path);
    let mut reports = survey.skip_reports();
    filer.file(&inbox, survey, &super::setup(settings, true), &mut reports)?;
    reports
        .into_iter()
        .find(|report| report.from == path)
        .with_context(|| format!("{} is not a file to file", file.display()))
}
