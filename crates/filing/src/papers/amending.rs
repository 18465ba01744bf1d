//! The owner's word on a paper's facts, on a party's name, and on what is paid.

use std::path::Path;

use jiff::Timestamp;
use jiff::civil::Date;
use nisse_settings::{Kinds, Settings};
use nisse_store::{Correction, Facet, Fact, Facts, Filing, FilingId, PaperFilter, Verdict};

use crate::error::{Error, Result};
use crate::facts::{Parties, YOUR_CORRECTION, name_key};
use crate::moves::Ledger;
use crate::naming::{TITLE_WORDS, shorten};
use crate::undo::resolve;

/// Characters in a party's name or a paper's number.
const LONGEST: usize = 100;
/// The facts that are the same from one of a party's papers to the next.
const LASTING: [&str; 2] = ["kind", "currency"];

/// A fact as it should be. An empty value says that the paper has none.
#[derive(Clone, Debug, PartialEq)]
pub struct Amendment {
    fact: &'static str,
    value: String,
}

impl Amendment {
    /// Reads a value as the owner typed it, for the fact with this public name.
    pub fn new(fact: &'static str, typed: &str) -> Result<Self> {
        let typed = typed.split_whitespace().collect::<Vec<_>>().join(" ");
        let wrong = |form: &str| Error::BadFact(format!("{typed:?} will not do for the {fact}; write it like {form}"));
        let value = match fact {
            _ if typed.is_empty() => String::new(),
            "kind" => match Kinds::new([&*typed]).map_err(|why| Error::BadFact(why.to_string()))?.words() {
                [kind] => kind.clone(),
                _ => return Err(wrong("invoice")),
            },
            "date" | "due" => day(&typed).ok_or_else(|| wrong("2026-03-14"))?.to_string(),
            "total" => amount(&typed).ok_or_else(|| wrong("1234.50"))?,
            "currency" => currency(&typed).ok_or_else(|| wrong("EUR"))?,
            _ if typed.chars().count() > LONGEST || typed.contains(char::is_control) || name_key(&typed).is_empty() => {
                return Err(Error::BadFact(format!(
                    "the {fact} is 1 to {LONGEST} characters, with a letter or a digit"
                )));
            }
            _ => typed.clone(),
        };
        Ok(Self { fact, value })
    }
}

/// Only spellings that mean one day everywhere.
fn day(typed: &str) -> Option<Date> {
    let forms = ["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d %B %Y", "%d %b %Y", "%B %d, %Y", "%b %d, %Y"];
    forms.into_iter().find_map(|form| Date::strptime(form, typed).ok()).filter(|day| day.year() >= 1000)
}

/// With two decimals. `1,234` and `1.234` may mean either thing, and are refused.
fn amount(typed: &str) -> Option<String> {
    let bare = typed.replace([' ', '\''], "");
    let (whole, decimals) = bare.rsplit_once(['.', ',']).unwrap_or((&bare, "0"));
    let is_grouped = whole.split(['.', ',']).skip(1).all(|group| group.len() == 3);
    let is_exact = (1..=2).contains(&decimals.len()) && decimals.bytes().all(|digit| digit.is_ascii_digit());
    let units: i64 = whole.replace(['.', ','], "").parse().ok().filter(|units: &i64| units.unsigned_abs() < 1 << 40)?;
    let sign = if whole.starts_with('-') { "-" } else { "" };
    (is_grouped && is_exact).then(|| format!("{sign}{}.{decimals:0<2}", units.abs()))
}

fn currency(typed: &str) -> Option<String> {
    match typed {
        "€" => Some("EUR".to_owned()),
        "£" => Some("GBP".to_owned()),
        code => {
            (code.len() == 3 && code.bytes().all(|letter| letter.is_ascii_alphabetic())).then(|| code.to_uppercase())
        }
    }
}

fn value_of(facts: &Facts, name: &str) -> String {
    let fact = facts.named().into_iter().find(|(known, _)| *known == name).and_then(|(_, fact)| fact);
    fact.map(|fact| fact.value.clone()).unwrap_or_default()
}

/// Changes a fact, and the title and the summary where they tell it.
fn amend(verdict: &mut Verdict, Amendment { fact, value }: &Amendment) {
    let was = value_of(&verdict.facts, fact);
    if let Some(slot) = verdict.facts.called(fact) {
        *slot = (!value.is_empty()).then(|| Fact { value: value.clone(), words: YOUR_CORRECTION.to_owned() });
    }
    if ["party", "date"].contains(fact) && !was.is_empty() {
        verdict.summary = if value.is_empty() { String::new() } else { verdict.summary.replace(&was, value) };
    }
    if *fact == "party" {
        // A title may have only the first words of a long name.
        let shared = verdict.title.split(' ').zip(was.split(' ')).take_while(|(one, other)| one == other).count();
        let subject: Vec<&str> = verdict.title.split(' ').skip(shared).collect();
        verdict.title = match crate::naming::papers::title(Some(value), &subject.join(" "), TITLE_WORDS) {
            title if title.is_empty() => shorten(&verdict.title, TITLE_WORDS),
            title => title,
        };
    }
}

impl Ledger {
    /// The file that the owner means by `path`, whether it is filed or in one of their folders.
    pub fn find_paper(&self, path: &Path) -> Result<Filing> {
        self.store().paper_at(&resolve(path))?.map_or_else(|| self.find(path), Ok)
    }

    /// Corrects a paper's facts, and those of its copies. Its party, kind and currency are remembered for later papers
    /// that are misread in the same way.
    pub fn amend(&self, id: FilingId, amendments: &[Amendment], settings: &Settings) -> Result<()> {
        let store = self.store();
        let before = self.paper(id)?.file.verdict.facts;
        if store.is_forgotten(id)? {
            return Err(Error::Refused("you had nisse forget that file, so it keeps no facts of it"));
        }
        let changes: Vec<&Amendment> = amendments.iter().filter(|it| it.value != value_of(&before, it.fact)).collect();
        let (party, kind) = (value_of(&before, "party"), value_of(&before, "kind"));
        // The owner's name, taken for the party, is no sign of who the next paper is from.
        let is_a_party = !party.is_empty() && !Parties::load(store, &settings.filing.owner)?.has_been_addressed(&party);
        Ok(store.atomically(|| {
            for Filing { id, file: mut copy, .. } in store.with_copies(id)? {
                changes.iter().for_each(|change| amend(&mut copy.verdict, change));
                let corrected = &mut copy.verdict.facts.corrected;
                corrected.retain(|name| changes.iter().all(|change| change.fact != name));
                corrected.extend(changes.iter().map(|change| change.fact.to_owned()));
                if !store.is_forgotten(id)? {
                    store.correct_facts(id, &copy.verdict)?;
                }
            }
            for Amendment { fact, value } in changes.iter().filter(|change| !change.value.is_empty()) {
                let was = value_of(&before, fact);
                let (party, kind, was) = match *fact {
                    "party" if is_a_party => (party.clone(), kind.clone(), was),
                    "party" => (String::new(), String::new(), value.clone()),
                    _ if is_a_party && LASTING.contains(fact) => (party.clone(), String::new(), was),
                    _ => continue,
                };
                let correction = Correction { id: 0, party, kind, fact: (*fact).to_owned(), was, value: value.clone() };
                store.add_correction(&correction, Timestamp::now())?;
            }
            Ok(())
        })?)
    }

    /// Gives a party another name, which may be another party's, on all its papers and on later ones. Gives the papers.
    pub fn rename_party(&self, old: &str, new: &str) -> Result<Vec<FilingId>> {
        let (store, mut change) = (self.store(), Amendment::new("party", new)?);
        let all: Vec<String> = store.facet(Facet::Party)?.into_iter().map(|(party, _)| party).collect();
        let spellings: Vec<String> = all.iter().filter(|party| name_key(party) == name_key(old)).cloned().collect();
        let Some(party) = spellings.first().cloned().filter(|_| !change.value.is_empty()) else {
            return Err(if change.value.is_empty() {
                Error::Refused("a party needs a name")
            } else {
                Error::NoParty(old.to_owned())
            });
        };
        let merged = all.iter().find(|other| !spellings.contains(other) && name_key(other) == name_key(new));
        change.value = merged.cloned().unwrap_or(change.value);
        let papers = store.papers(&PaperFilter { parties: Some(spellings), ..PaperFilter::default() }, 0, u32::MAX)?;
        Ok(store.atomically(|| {
            let (kind, fact, value) = (String::new(), "party".to_owned(), change.value.clone());
            store.add_correction(
                &Correction { id: 0, was: party.clone(), party, kind, fact, value },
                Timestamp::now(),
            )?;
            let rename = |mut filing: Filing| {
                amend(&mut filing.file.verdict, &change);
                store.correct_facts(filing.id, &filing.file.verdict).map(|()| filing.id)
            };
            papers.into_iter().map(|paper| rename(paper.filing)).collect()
        })?)
    }

    /// Marks a bill and its copies as paid, or as not paid. A paid one no longer wants a look.
    pub fn mark_paid(&self, id: FilingId, paid: bool) -> Result<()> {
        let (store, id) = (self.store(), self.paper(id)?.id);
        let mark = |copy: &Filing| {
            store.set_paid(copy.id, paid)?;
            if paid { store.accept(copy.bundle) } else { Ok(()) }
        };
        Ok(store.atomically(|| store.with_copies(id)?.iter().try_for_each(mark))?)
    }

    fn paper(&self, id: FilingId) -> Result<Filing> {
        match self.store().filing(id)?.ok_or(Error::NoFiling(id.0))? {
            filing if filing.state.is_in_place() => Ok(filing),
            filing => Err(Error::Missing(filing.file.place)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_read_as_people_type_it_unless_it_may_mean_two_things() {
        for (fact, typed, value) in [
            ("total", "152,4", Some("152.40")),
            ("total", "1.234,50", Some("1234.50")),
            ("total", "1,234.50", Some("1234.50")),
            ("total", "-0.5", Some("-0.50")),
            ("total", "1 200", Some("1200.00")),
            ("total", "1,234", None),
            ("total", "1.2.3", None),
            ("total", "NaN", None),
            ("date", "14.3.2026", Some("2026-03-14")),
            ("date", "14 march 2026", Some("2026-03-14")),
            ("date", "14.03.26", None),
            ("due", "03/04/2026", None),
            ("due", " ", Some("")),
            ("kind", "Receipts", Some("receipt")),
            ("kind", "bill", None),
            ("currency", "chf", Some("CHF")),
            ("currency", "$", None),
            ("party", " Alder  Mill ", Some("Alder Mill")),
            ("party", "..", None),
        ] {
            assert_eq!(Amendment::new(fact, typed).ok().map(|it| it.value).as_deref(), value, "{typed}");
        }
    }
}
