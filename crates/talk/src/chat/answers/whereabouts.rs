//! Answers where a file is, and where something was seen or heard.

use nisse_recall::{Depth, Lead, Matched, spaced};
use nisse_store::{Citation, Filing, Page, Scope, State};

use super::{Answer, Looking, Research};
use crate::Result;
use crate::chat::citing::{cite_hit, cite_paper, file_name, filing_of, occasion};
use crate::chat::intents::Intent;

fn told(Filing { state, file, .. }: &Filing) -> String {
    let (old, new, folder) = (file_name(&file.origin), file_name(&file.place), file.place.parent().map(file_name));
    let place = format!("“{new}”, in the folder “{}”", folder.unwrap_or_default());
    match state {
        State::Filed if !file.place.try_exists().unwrap_or(true) => {
            format!("{old} was filed as {place}, and has since been moved or deleted.")
        }
        State::Filed | State::PutAway if old != new => format!("{old} is now {place}."),
        State::Filed | State::PutAway | State::Found => format!("It is {place}."),
        State::Trashed => format!("{old} was filed as “{new}”, and is now in the trash."),
        State::Undone => format!(
            "{old} was filed, and then put back in “{}”.",
            file.origin.parent().map(file_name).unwrap_or_default()
        ),
        _ => format!("{old} was filed as {place}, and has since been moved or deleted."),
    }
}

fn where_it_is(research: &Research, lead: &Lead) -> Result<Answer> {
    let (hit, sources) = (&lead.hit, vec![cite_hit(research.store, &lead.hit, &lead.hit.snippet)?]);
    let text = match filing_of(research.store, hit)? {
        Some(filing) => told(&filing),
        None if hit.snippet == hit.title => occasion(hit) + ".",
        None => format!("{}: “{}”", occasion(hit), hit.snippet),
    };
    Ok(Answer::known(text, sources))
}

pub(super) fn file(research: &Research) -> Result<Answer> {
    let (question, store) = (research.question, research.store);
    if let Some(filing) =
        question.paper.filter(|_| question.about.is_empty()).map(|paper| store.filing(paper)).transpose()?.flatten()
    {
        return Ok(Answer::known(told(&filing), vec![cite_paper(&filing, None, "")]));
    }
    let looking = Looking { scope: Scope::Documents, period: question.period, shape: None, depth: Depth::Entries };
    let evidence = research.look(&question.about, looking);
    let best = evidence.leads.first().filter(|lead| lead.fits);
    // Duplicates, and files that were put back or have gone, are in the ledger alone.
    if best.is_none_or(|lead| lead.hit.matched != Matched::Words)
        && question.about.len() > 3
        && let Some(line) = store.page(&Page { look: false, search: &question.about, before: None, limit: 1 })?.pop()
    {
        return Ok(Answer::known(
            told(&line),
            vec![Citation { source: "ledger".to_owned(), ..cite_paper(&line, None, "") }],
        ));
    }
    best.map_or_else(|| seen(research, Scope::Everything), |lead| where_it_is(research, lead))
}

pub(super) fn seen(research: &Research, scope: Scope) -> Result<Answer> {
    let question = research.question;
    let looking = Looking { scope, period: question.period, shape: None, depth: Depth::Entries };
    let evidence = research.look(if question.about.is_empty() { &question.timeless } else { &question.about }, looking);
    evidence
        .leads
        .first()
        .filter(|lead| lead.fits)
        .map_or_else(|| research.give_up(&evidence), |lead| where_it_is(research, lead))
}

/// A rare word by itself may pass for a greeting in some language. If it stands somewhere, that is what is wanted.
pub(super) fn of_bare_words(research: &Research) -> Result<Option<Answer>> {
    let question = research.question;
    let needs_no_search =
        matches!(question.intent, Intent::Greeting | Intent::Thanks | Intent::Machine | Intent::Filed);
    if !needs_no_search || spaced(&question.about) != spaced(&question.text) {
        return Ok(None);
    }
    let looking = Looking { scope: Scope::Everything, period: None, shape: None, depth: Depth::Entries };
    let leads = research.look(&question.about, looking).leads;
    leads.first().filter(|lead| lead.hit.matched == Matched::Words).map(|lead| where_it_is(research, lead)).transpose()
}
