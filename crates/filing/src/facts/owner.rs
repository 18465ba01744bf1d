//! Who the owner is, and one spelling for each party, both learned from the papers filed so far.

use std::collections::{HashMap, HashSet};

use nisse_store::{Facts, Store};

use super::names::{bare, key};

/// The newest papers that are learned from.
const PAPERS: u32 = 5000;
/// A name that this many different parties have written to is the owner's.
const COUNTERPARTS: usize = 3;

#[derive(Default)]
pub(crate) struct Parties {
    /// The names in the settings.
    stated: Vec<String>,
    /// For each name, the parties that have written to it.
    faces: HashMap<String, HashSet<String>>,
    spellings: HashMap<String, String>,
}

impl Parties {
    pub(crate) fn load(store: &Store, owner: &[String]) -> nisse_store::Result<Self> {
        let mut parties = Self { stated: owner.iter().map(|name| key(&bare(name).0)).collect(), ..Self::default() };
        store.sides(PAPERS)?.iter().for_each(|(party, other)| parties.note(party, other.as_deref()));
        Ok(parties)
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

    /// Makes the party the other side of a paper that the owner issued, spells it as before, and learns from it.
    /// Says whether the owner issued it.
    pub(crate) fn settle(&mut self, facts: &mut Facts) -> bool {
        let [issuer, recipient] =
            [&facts.party, &facts.own_side].map(|name| name.as_ref().map_or(0, |it| self.ownness(&it.value)));
        let is_outgoing = issuer > recipient;
        if is_outgoing {
            std::mem::swap(&mut facts.party, &mut facts.own_side);
        }
        if let Some(party) = &mut facts.party {
            self.note(&party.value, facts.own_side.as_ref().map(|name| name.value.as_str()));
            party.value.clone_from(&self.spellings[&key(&party.value)]);
        }
        is_outgoing
    }
}
