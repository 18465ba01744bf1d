//! Who the owner is, one spelling for each party, and what the owner has corrected: all learned from the papers so far.

use std::collections::{HashMap, HashSet};

use nisse_store::{Correction, Fact, Facts, Store};

use super::names::{bare, key};

/// The newest papers that are learned from.
const PAPERS: u32 = 5000;
/// A name that this many different parties have written to is the owner's.
const COUNTERPARTS: usize = 3;

/// The words that a corrected fact was read from.
pub(crate) const YOUR_CORRECTION: &str = "your correction";

#[derive(Default)]
pub(crate) struct Parties {
    /// The names in the settings.
    stated: Vec<String>,
    /// For each name, the parties that have written to it.
    faces: HashMap<String, HashSet<String>>,
    spellings: HashMap<String, String>,
    /// Oldest first.
    corrections: Vec<Correction>,
}

impl Parties {
    pub(crate) fn load(store: &Store, owner: &[String]) -> nisse_store::Result<Self> {
        let mut parties = Self { stated: owner.iter().map(|name| key(&bare(name).0)).collect(), ..Self::default() };
        store.sides(PAPERS)?.iter().for_each(|(party, other)| parties.note(party, other.as_deref()));
        Ok(Self { corrections: store.corrections()?, ..parties })
    }

    fn note(&mut self, party: &str, other: Option<&str>) {
        self.spellings.entry(key(party)).or_insert_with(|| party.to_owned());
        if let Some(other) = other {
            self.faces.entry(key(other)).or_default().insert(key(party));
        }
    }

    /// How strongly a name is the owner's.
    fn ownness(&self, name: &str) -> usize {
        let name = key(name);
        let faces = self.faces.get(&name).map_or(0, HashSet::len);
        if self.stated.contains(&name) {
            usize::MAX
        } else if faces >= COUNTERPARTS {
            faces
        } else {
            0
        }
    }

    /// Whether a name is the owner's, or one that a paper was made out to.
    pub(crate) fn has_been_addressed(&self, name: &str) -> bool {
        self.stated.contains(&key(name)) || self.faces.contains_key(&key(name))
    }

    /// Makes the party the other side of a paper that the owner issued, spells it as before, learns from it, and
    /// corrects what the owner has corrected before. `text` is the paper's opening.
    pub(crate) fn settle(&mut self, facts: &mut Facts, text: &str) {
        let [issuer, recipient] =
            [&facts.party, &facts.own_side].map(|name| name.as_ref().map_or(0, |it| self.ownness(&it.value)));
        if issuer > recipient {
            std::mem::swap(&mut facts.party, &mut facts.own_side);
            facts.outgoing = true;
        }
        if let Some(party) = &mut facts.party {
            self.note(&party.value, facts.own_side.as_ref().map(|name| name.value.as_str()));
            party.value.clone_from(&self.spellings[&key(&party.value)]);
        }
        if facts.kind.is_some() {
            self.correct(facts, text);
        }
    }

    fn correct(&self, facts: &mut Facts, text: &str) {
        let value = |fact: &Option<Fact>| fact.as_ref().map(|fact| fact.value.clone()).unwrap_or_default();
        let corrected =
            |correction: &Correction| Some(Fact { value: correction.value.clone(), words: YOUR_CORRECTION.to_owned() });
        // Every name that the party has had.
        let mut names = vec![key(&value(&facts.party))];
        for correction in self.corrections.iter().filter(|correction| correction.fact == "party") {
            let party = value(&facts.party);
            let applies = match correction.party.as_str() {
                // The owner has named a party that was not found. Another such paper is its if it has that name.
                "" => (party.is_empty() || self.has_been_addressed(&party)) && has_words(text, &correction.value),
                known => key(known) == key(&party) && ["", &value(&facts.kind)].contains(&correction.kind.as_str()),
            };
            if applies {
                facts.party = corrected(correction);
                names.push(key(&correction.value));
            }
        }
        for correction in self.corrections.iter().filter(|it| it.fact != "party" && names.contains(&key(&it.party))) {
            if let Some(fact) = facts.called(&correction.fact).filter(|fact| value(fact) == correction.was) {
                *fact = corrected(correction);
            }
        }
    }
}

fn has_words(text: &str, name: &str) -> bool {
    nisse_recall::Phrase::new(name).is_some_and(|phrase| phrase.stands_in(text))
}
