//! Answers with sums and counts over papers, and with the bills that are due.

use std::collections::BTreeSet;

use nisse_models::money;
use nisse_recall::{Query, documents_saying, is_function_word, spaced};
use nisse_store::{Citation, Facet, Paper, PaperFilter, Sum};

use super::{Answer, Research, facts};
use crate::Result;
use crate::chat::citing::{cite_paper, long_date, paper_called, total, value};
use crate::chat::intents::{Fact, Intent, Tally};

/// Papers that an answer names as its sources, and bills that it tells of.
const CITED: u32 = 8;
const BILLS: usize = 4;
const EXPENSES: [&str; 3] = ["invoice", "receipt", "ticket"];

/// Which papers a question is about, and how to say so.
struct Selection {
    filter: PaperFilter,
    /// " from Coolblue in 2014".
    said: String,
}

/// For each word of the subject, the parties that have it and most of the others in their names. One firm may go by a
/// short name and a long one.
fn parties_named(research: &Research) -> Result<BTreeSet<String>> {
    let words = &research.question.subject;
    let parties = research.store.facet(Facet::Party)?;
    let parties: Vec<(String, String)> =
        parties.into_iter().map(|(party, _)| (format!(" {} ", spaced(&party)), party)).collect();
    let has = |name: &str, word: &String| name.contains(&format!(" {word} "));
    let count = |name: &str| words.iter().filter(|word| has(name, word)).count();
    let mut named = BTreeSet::new();
    for word in words {
        let having = || parties.iter().filter(|(name, _)| has(name, word));
        let most = having().map(|(name, _)| count(name)).max();
        named.extend(having().filter(|(name, _)| Some(count(name)) == most).map(|(_, party)| party.clone()));
    }
    Ok(named)
}

/// A word that is no party's must stand in the papers. None if one is nowhere.
fn select(research: &Research, kinds: &[&str]) -> Result<Option<Selection>> {
    let question = research.question;
    let kinds = if question.kinds.is_empty() {
        kinds.iter().map(|kind| (*kind).to_owned()).collect()
    } else {
        question.kinds.clone()
    };
    let (since, until) = question.period.map(|period| (period.first, period.last)).unzip();
    let mut filter = PaperFilter { kinds, since, until, ..PaperFilter::default() };
    let parties = Vec::from_iter(parties_named(research)?);
    let names = format!(" {} ", spaced(&parties.join(" ")));
    let others: Vec<&str> =
        question.subject.iter().map(String::as_str).filter(|word| !names.contains(&format!(" {word} "))).collect();
    let saying = |words: &[String]| match Query::new(&words.join(" ")) {
        Ok(query) => documents_saying(research.store, &query),
        Err(_) => Ok(Vec::new()),
    };
    let (mentioning, mut said) = (saying(&question.subject)?, String::new());
    if !others.is_empty() {
        // "Uber" is in every German text.
        if mentioning.is_empty() || others.iter().all(|word| is_function_word(word)) {
            return Ok(None);
        }
        (filter.among, said) = (Some(mentioning), format!(" with “{}”", question.about_subject()));
    } else if !parties.is_empty() {
        // A paper whose party was not made out counts if it has the name.
        let named =
            research.store.papers(&PaperFilter { parties: Some(parties.clone()), ..filter.clone() }, 0, u32::MAX)?;
        let mut unnamed =
            research.store.papers(&PaperFilter { among: Some(mentioning), ..filter.clone() }, 0, u32::MAX)?;
        unnamed.retain(|paper| paper.filing.file.verdict.facts.party.is_none());
        filter.among = Some(named.iter().chain(&unnamed).map(|paper| paper.filing.id).collect());
        let side = if question.intent == Intent::Tally(Tally::Earned) { "of" } else { "from" };
        said = format!(" {side} {}", parties.join(" and "));
    }
    said.extend(question.period.map(|period| format!(" {}", period.said(question.today))));
    Ok(Some(Selection { filter, said }))
}

/// "3 invoices"; "3 papers" if they are of several kinds.
fn counted(count: usize, kinds: &[String]) -> String {
    let kind = if let [only] = kinds { only } else { "paper" };
    format!("{count} {kind}{}", if count == 1 { "" } else { "s" })
}

fn cite(papers: &[Paper]) -> Vec<Citation> {
    papers.iter().take(CITED as usize).map(|paper| cite_paper(&paper.filing, None, "")).collect()
}

fn amount(Sum { currency, cents, .. }: &Sum) -> String {
    let (sign, size) = (if *cents < 0 { "-" } else { "" }, cents.unsigned_abs());
    let figure = money(&format!("{sign}{}.{:02}", size / 100, size % 100), currency.as_deref());
    if currency.is_some() { figure } else { figure + " in no known currency" }
}

pub(super) fn answer(research: &Research, tally: Tally) -> Result<Answer> {
    let kinds: &[&str] = match tally {
        Tally::Spent => &EXPENSES,
        Tally::Earned => &["invoice", "payslip"],
        Tally::Count | Tally::Owed => &[],
    };
    let says = |meaning: &str| research.question.says(meaning);
    if tally != Tally::Count && says("tax") && !says("including") {
        return Ok(Answer::unknown(
            "I don't know. I add up the totals of papers, but not their tax.".to_owned(),
            Vec::new(),
        ));
    }
    let Some(selection) = select(research, kinds)? else {
        return match tally {
            Tally::Spent | Tally::Owed if !says("together") => facts::answer(research, Fact::Total),
            _ => Ok(Answer::unknown(format!("I know of no paper with “{}”.", research.question.about), Vec::new())),
        };
    };
    match tally {
        Tally::Owed => owed(research, selection),
        Tally::Count => count(research, selection),
        Tally::Spent | Tally::Earned => sum(research, selection, tally == Tally::Earned),
    }
}

/// The papers of a selection, each once.
fn papers(research: &Research, filter: &PaperFilter) -> Result<Vec<Paper>> {
    let mut papers = research.store.papers(filter, 0, u32::MAX)?;
    papers.retain(|paper| !paper.is_copy);
    Ok(papers)
}

fn count(research: &Research, Selection { filter, said }: Selection) -> Result<Answer> {
    let papers = papers(research, &filter)?;
    let text = format!("{}{said}", counted(papers.len(), &filter.kinds));
    Ok(match papers.is_empty() {
        true => Answer::unknown(format!("I know of no{}.", text.trim_start_matches('0')), Vec::new()),
        false => Answer::known(text + ".", cite(&papers)),
    })
}

fn sum(research: &Research, Selection { mut filter, said }: Selection, is_income: bool) -> Result<Answer> {
    let (wanted, mut papers) = (research.question.currency, papers(research, &filter)?);
    papers.retain(|paper| {
        let facts = &paper.filing.file.verdict.facts;
        let is_in_currency = wanted.is_none() || value(&facts.currency) == wanted;
        is_in_currency && is_income == (facts.outgoing || value(&facts.kind) == Some("payslip"))
    });
    let (added, unread): (Vec<Paper>, Vec<Paper>) =
        papers.into_iter().partition(|it| it.filing.file.verdict.facts.total.is_some());
    if added.is_empty() {
        let text = match unread.len() {
            0 => format!("I know of no {}{said}.", counted(2, &filter.kinds).trim_start_matches("2 ")),
            count => format!("I don't know. I could make out no total on the {}{said}.", counted(count, &filter.kinds)),
        };
        return Ok(Answer::unknown(text, cite(&unread)));
    }
    filter.among = Some(added.iter().map(|paper| paper.filing.id).collect());
    let sums: Vec<String> = research.store.sum_papers(&filter)?.iter().map(amount).collect();
    let kinds: BTreeSet<String> =
        added.iter().filter_map(|it| value(&it.filing.file.verdict.facts.kind)).map(str::to_owned).collect();
    let on = match &added[..] {
        [only] => paper_called(&only.filing),
        _ => counted(added.len(), &Vec::from_iter(kinds)) + &said,
    };
    let gap = match unread.len() {
        0 => String::new(),
        count => format!(" I could make out no total on {count} more."),
    };
    let text = format!("{}, on {on}.{gap}", sums.join(" and "));
    if added.len() == 1 && research.question.says("together") {
        return Ok(Answer::unknown(format!("I don't know. I found only {text}"), cite(&added)));
    }
    Ok(Answer::known(text, cite(&added)))
}

fn owed(research: &Research, Selection { filter, .. }: Selection) -> Result<Answer> {
    let question = research.question;
    let filter = PaperFilter {
        owed_since: Some(research.knowledge.owed_since(question.today)),
        since: None,
        until: None,
        kinds: Vec::new(),
        ..filter
    };
    let (mut bills, last) = (papers(research, &filter)?, question.period.map(|period| period.last.to_string()));
    bills.retain(|bill| last.is_none() || value(&bill.filing.file.verdict.facts.due) <= last.as_deref());
    if bills.is_empty() && !question.subject.is_empty() {
        let answer = facts::answer(research, Fact::Total)?;
        let text = format!("{} I know of nothing that is due on it now.", answer.text);
        return Ok(if answer.is_known { Answer { text, ..answer } } else { answer });
    }
    let told = |Paper { filing, .. }: &Paper| {
        let facts = &filing.file.verdict.facts;
        let (amount, due) =
            (total(facts).unwrap_or("A bill".to_owned()), value(&facts.due).map(long_date).unwrap_or_default());
        format!("{amount} by {due}, on {}.", paper_called(filing))
    };
    let mut lines: Vec<String> = bills.iter().take(BILLS).map(told).collect();
    lines.extend((bills.len() > BILLS).then(|| format!("And {} more.", bills.len() - BILLS)));
    lines.extend(bills.is_empty().then(|| "No bill that I know of is due.".to_owned()));
    Ok(Answer::known(lines.join("\n"), cite(&bills)))
}
