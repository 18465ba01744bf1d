//! Files many small downloads at once. Each is checked, written down, renamed and marked done as it would be alone, but
//! they share one turn at the lock, one sync of the ledger and one of each folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use nisse_store::{Draft, FilingId, RunId};

use crate::error::{Error, Result};
use crate::inbox::Bundle;
use crate::placing::{Decision, Placer};

/// A bundle that waits for its place.
pub(crate) type Judged = (Bundle, Decision);

/// A file of a group, and what was found before the lock was taken.
struct Member {
    index: usize,
    twins: Vec<FilingId>,
    originals: Option<Vec<PathBuf>>,
}

impl Placer<'_> {
    /// Whether a bundle is one file, which a rename can take to its place.
    pub(crate) fn can_group(&mut self, (bundle, decision): &Judged) -> bool {
        bundle.0.len() == 1 && self.is_on_the_inboxs_disk(&decision.destination.base)
    }

    /// Moves them all, as part of `run`. Whatever cannot go with the group is then tried alone, which tells why.
    pub(crate) fn place_all(&mut self, group: &[Judged], run: RunId) -> Vec<Result<Vec<Draft>>> {
        let together = if group.len() > 1 { self.place_together(group, run) } else { Ok(Vec::new()) };
        self.names.promised.clear();
        let mut placed: Vec<Option<Draft>> = vec![None; group.len()];
        for (index, draft) in together.unwrap_or_default() {
            placed[index] = Some(draft);
        }
        let finish = |(draft, (bundle, decision)): (Option<Draft>, &Judged)| match draft {
            Some(draft) => Ok(vec![draft]),
            None => self.place(bundle, decision, run),
        };
        placed.into_iter().zip(group).map(finish).collect()
    }

    /// Gives those that moved, by their places in the group. After an error, none has.
    fn place_together(&mut self, group: &[Judged], run: RunId) -> Result<Vec<(usize, Draft)>> {
        let (ledger, store) = (self.ledger, self.ledger.store());
        let (mut members, mut digests) = (Vec::new(), HashSet::new());
        for (index, judged @ (bundle, decision)) in group.iter().enumerate() {
            let twins = self.known_twins(decision)?;
            let originals = if twins.is_empty() { None } else { self.originals(bundle, decision)? };
            // A second copy must wait for the first, to be known as its duplicate.
            if (digests.insert(decision.digests[0]) || originals.is_some()) && self.can_group(judged) {
                members.push(Member { index, twins, originals });
            }
        }
        self.crew.pace()?;
        let turn = ledger.turn()?;
        turn.check_mounted(&self.inbox.folder)?;
        let mut draft = |Member { index, twins, originals }: &Member| {
            let (bundle, decision) = &group[*index];
            self.check_again(&turn, bundle)?;
            if self.known_twins(decision)? != *twins {
                return Err(Error::Changed);
            }
            let draft = self.draft(bundle, decision, originals.as_deref())?.remove(0);
            self.names.promised.insert(draft.place.clone());
            Ok((*index, draft))
        };
        let mut drafts: Vec<(usize, Draft)> =
            store.at_one_instant(|| Ok(members.iter().filter_map(|it| draft(it).ok()).collect()))?;
        let mut made: HashSet<PathBuf> = HashSet::new();
        drafts.retain(|(_, draft)| {
            let folder = draft.place.parent().unwrap_or(Path::new("/"));
            made.contains(folder)
                || turn.make_folder(&draft.origin, &draft.place).is_ok() && made.insert(folder.to_owned())
        });
        let files: Vec<_> =
            drafts.iter().map(|(index, draft)| (draft, group[*index].1.forgotten.first() == Some(&true))).collect();
        let intents = store.intend_filings(run, &files, Timestamp::now())?;
        let arrived = turn.perform_together(&intents);
        drop(turn);

        let moved: Vec<_> =
            drafts.into_iter().zip(intents).zip(arrived).filter(|(_, arrived)| *arrived).map(|(it, _)| it).collect();
        // The index numbers documents downwards, and is written in one piece only while the numbers ascend.
        let index = || {
            moved
                .iter()
                .rev()
                .try_for_each(|((index, draft), intent)| self.index(intent.filing, draft, &group[*index].1))
        };
        if let Err(error) = store.atomically(index) {
            tracing::warn!(%error, "filed files will be indexed later");
        }
        Ok(moved.into_iter().map(|(placed, _)| placed).collect())
    }
}
