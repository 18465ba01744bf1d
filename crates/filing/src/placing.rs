//! Gives a judged file its place: the folder, a free name, and the move.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use nisse_settings::DUPLICATES;
use nisse_store::{Draft, FilingId, HoldReason, Outcome, RunId, RunKind, Verdict};
use nisse_work::Crew;

use crate::content::identical;
use crate::destination::Destination;
use crate::error::{Error, Result};
use crate::inbox::{Bundle, Inbox, OpenFiles};
use crate::moves::{Ledger, Turn, check_crossing, check_destination, exists, stamp};
use crate::naming::FreeNames;
use crate::seeing::Sight;
use crate::skip::Skip;

/// Everything decided about a bundle before it moves.
#[derive(Clone, Debug)]
pub(crate) struct Decision {
    pub(crate) verdict: Verdict,
    pub(crate) destination: Destination,
    /// A better name, without the extension.
    pub(crate) stem: Option<String>,
    /// The opening of the first file, for the search index.
    pub(crate) text: String,
    /// For each file, whether the owner has had nisse forget it, so that nothing of its text may be kept.
    pub(crate) forgotten: Vec<bool>,
    /// What the first file shows, if it is a picture.
    pub(crate) sight: Option<Sight>,
    /// Why the file could not be read.
    pub(crate) trouble: Option<String>,
    /// One for each file of the bundle.
    pub(crate) digests: Vec<[u8; 32]>,
    pub(crate) read_ms: u32,
}

/// Places the bundles of one pass over an inbox.
pub(crate) struct Placer<'a> {
    pub(crate) ledger: &'a Ledger,
    pub(crate) crew: &'a Crew,
    pub(crate) inbox: &'a Inbox,
    kind: RunKind,
    open_files: OpenFiles,
    pub(crate) names: FreeNames,
    /// For each folder that files go to, whether it is on the inbox's filesystem.
    near: HashMap<PathBuf, bool>,
    /// In a dry run, by digest, the files that would be originals: where each is, and where it would be.
    rehearsed_originals: HashMap<[u8; 32], Vec<(PathBuf, PathBuf)>>,
}

impl<'a> Placer<'a> {
    pub(crate) fn new(ledger: &'a Ledger, crew: &'a Crew, inbox: &'a Inbox, kind: RunKind) -> Self {
        let (open_files, names, near, rehearsed_originals) = Default::default();
        Self { ledger, crew, inbox, kind, open_files, names, near, rehearsed_originals }
    }

    /// Says where the bundle would go, and moves nothing.
    pub(crate) fn rehearse(&mut self, bundle: &Bundle, decision: &Decision) -> Result<Vec<Draft>> {
        let originals = self.originals(bundle, decision)?;
        let drafts = self.draft(bundle, decision, originals.as_deref())?;
        for draft in &drafts {
            if !self.is_on_the_inboxs_disk(draft.place.parent().unwrap_or(&draft.place)) {
                check_crossing(&draft.origin)?;
            }
        }
        for draft in &drafts {
            self.names.promised.insert(draft.place.clone());
            if draft.outcome == Outcome::Filed {
                self.rehearsed_originals
                    .entry(draft.digest)
                    .or_default()
                    .push((draft.origin.clone(), draft.place.clone()));
            }
        }
        Ok(drafts)
    }

    /// Moves the bundle, as part of `run`.
    pub(crate) fn place(&mut self, bundle: &Bundle, decision: &Decision, run: RunId) -> Result<Vec<Draft>> {
        let known = self.known_twins(decision)?;
        let originals = self.originals(bundle, decision)?;
        let mut drafts = Vec::new();
        let (ledger, crew) = (self.ledger, self.crew);
        let moved = ledger.relocate(crew, |turn, staged| {
            self.check_again(turn, bundle)?;
            // Notes the inbox's disk, for an undo.
            turn.check_mounted(&self.inbox.folder)?;
            // Another nisse has just filed what may be the same content.
            if self.known_twins(decision)? != known {
                return Err(Error::Changed);
            }
            // Across filesystems this runs twice, and the places stand unless something has taken one.
            if drafts.is_empty() || drafts.iter().any(|draft: &Draft| exists(&draft.place)) {
                drafts = self.draft(bundle, decision, originals.as_deref())?;
            }
            turn.make_folder(&drafts[0].origin, &drafts[0].place)?;
            let copies = (0..).map(|index| staged.get(index).map(PathBuf::as_path));
            let files: Vec<_> = drafts.iter().zip(copies).collect();
            Ok(turn.store.intend_filing(run, &files, &decision.forgotten, Timestamp::now())?)
        });
        if moved.is_err() {
            self.names = FreeNames::default();
            // Best effort: an empty folder is no loss.
            if ledger.prune_folders().is_err() {
                tracing::warn!("cannot remove emptied folders");
            }
        }
        // The file has moved, and must not be reported as failed for want of this.
        if let Some((intent, draft)) = moved?.first().zip(drafts.first())
            && let Err(error) = self.index(intent.filing, draft, decision)
        {
            tracing::warn!(%error, "a filed file will be indexed later");
        }
        Ok(drafts)
    }

    /// Makes a file that has just been filed searchable by its opening.
    pub(crate) fn index(&self, filing: FilingId, draft: &Draft, decision: &Decision) -> nisse_store::Result<()> {
        let store = self.ledger.store();
        if draft.outcome == Outcome::Duplicate {
            return Ok(());
        }
        nisse_recall::index_document(store, filing, draft, Timestamp::now(), &decision.text)?;
        decision.sight.iter().try_for_each(|Sight { model, vector, .. }| store.set_sight(filing, model, vector))
    }

    pub(crate) fn is_on_the_inboxs_disk(&mut self, folder: &Path) -> bool {
        let device = |path: &Path| path.ancestors().find_map(|path| path.metadata().ok()).map(|found| found.dev());
        *self.near.entry(folder.to_owned()).or_insert_with(|| device(folder) == device(&self.inbox.folder))
    }

    /// What may have changed since the survey.
    pub(crate) fn check_again(&mut self, turn: &Turn, bundle: &Bundle) -> Result<()> {
        for file in &bundle.0 {
            if stamp(&file.path)? != Some(file.stamp) {
                return Err(Error::Changed);
            }
            let undone = turn.store.hold_on(&file.path)?.is_some_and(|hold| hold.reason == HoldReason::Undone);
            let reason = (undone && self.kind == RunKind::Absence).then_some(Skip::Undone);
            if let Some(reason) = reason.or_else(|| self.open_files.reason(&file.path)) {
                return Err(Error::LeftAlone(reason));
            }
        }
        Ok(())
    }

    pub(crate) fn known_twins(&self, decision: &Decision) -> Result<Vec<FilingId>> {
        Ok(self.ledger.store().originals(&decision.digests[0])?.iter().map(|filing| filing.id).collect())
    }

    /// The filed original of each file, if every one has an original. A bundle with anything new stays whole.
    pub(crate) fn originals(&self, bundle: &Bundle, decision: &Decision) -> Result<Option<Vec<PathBuf>>> {
        let mut originals = Vec::new();
        'files: for (file, digest) in bundle.0.iter().zip(&decision.digests) {
            let filed = self
                .ledger
                .store()
                .originals(digest)?
                .into_iter()
                .map(|filing| (filing.file.place.clone(), filing.file.place));
            for (now_at, place) in filed.chain(self.rehearsed_originals.get(digest).cloned().unwrap_or_default()) {
                match identical(&file.path, &now_at, self.crew) {
                    Ok(true) if now_at != file.path => {
                        originals.push(place);
                        continue 'files;
                    }
                    Err(error @ Error::Interrupted(_)) => return Err(error),
                    // An original that is gone, edited or unreadable is no longer one.
                    _ => {}
                }
            }
            return Ok(None);
        }
        Ok(Some(originals))
    }

    pub(crate) fn draft(
        &mut self,
        bundle: &Bundle,
        decision: &Decision,
        originals: Option<&[PathBuf]>,
    ) -> Result<Vec<Draft>> {
        let duplicates = originals.map(|_| Destination::exactly(self.inbox.target.join(DUPLICATES)));
        let Destination { base, folder } = duplicates.as_ref().unwrap_or(&decision.destination);
        if *folder == self.inbox.folder {
            return Err(Error::LeftAlone(Skip::AlreadyFiled));
        }
        if !base.starts_with(&self.inbox.target) {
            check_destination(base)?;
        }
        let names: Vec<&OsStr> = bundle.0.iter().map(|file| file.name()).collect();
        let places = self.names.for_bundle(folder, &names, decision.stem.as_deref().filter(|_| originals.is_none()));
        let draft = |(index, place): (usize, PathBuf)| Draft {
            outcome: if originals.is_some() { Outcome::Duplicate } else { Outcome::Filed },
            reason: originals.map(|all| format!("the same as {}", all[index].display())).or(decision.trouble.clone()),
            origin: bundle.0[index].path.clone(),
            mode: bundle.0[index].mode,
            target: self.inbox.target.clone(),
            place,
            stamp: bundle.0[index].stamp,
            digest: decision.digests[index],
            verdict: Verdict {
                needs_look: decision.verdict.needs_look && originals.is_none(),
                facts: if index == 0 { decision.verdict.facts.clone() } else { Default::default() },
                ..decision.verdict.clone()
            },
            read_ms: if index == 0 { decision.read_ms } else { 0 },
        };
        Ok(places.into_iter().enumerate().map(draft).collect())
    }
}
