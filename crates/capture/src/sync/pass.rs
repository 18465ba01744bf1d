//! The steps of a pass: delivering one segment, and removing old ones.

use std::io::ErrorKind;
use std::path::PathBuf;

use nisse_solstone::{Account, Client, Error as Wire, Held, Proof};
use nisse_store::{Delivery, Segment, Store};

use crate::{Place, Shelf};

/// What a pass did.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    /// Segments uploaded and confirmed.
    pub sent: usize,
    /// Segments that the server turned out to hold.
    pub found: usize,
    /// Segments whose media was removed here.
    pub removed: usize,
}

/// Why a step did not end.
pub(super) enum Setback {
    /// The server failed, or could not be reached.
    Server(Wire),
    /// Something failed on this machine.
    Local(crate::Error),
}

impl<E: Into<crate::Error>> From<E> for Setback {
    fn from(error: E) -> Self {
        Self::Local(error.into())
    }
}

type Files = Vec<(PathBuf, Proof)>;

pub(super) struct Pass<'a> {
    store: &'a Store,
    shelf: Shelf,
    client: Client,
    receiver: String,
    leaves_the_machine: bool,
    /// The last day listed. It only saves uploads; nothing is removed on its word.
    listing: Option<(String, Vec<Held>)>,
    /// Asked before anything is sent or removed.
    go_on: &'a dyn Fn() -> bool,
    pub tally: Tally,
}

impl<'a> Pass<'a> {
    pub fn new(store: &'a Store, shelf: Shelf, account: Account, go_on: &'a dyn Fn() -> bool) -> Self {
        let (receiver, leaves_the_machine) = (format!("solstone at {}", account.address()), !account.is_loopback());
        let (client, tally) = (Client::new(account), Tally::default());
        Self { store, shelf, client, receiver, leaves_the_machine, listing: None, go_on, tally }
    }

    /// Asks the server afresh what it holds of a day.
    pub fn list(&mut self, day: &str) -> Result<&[Held], Setback> {
        self.listing = None;
        let held = self.client.list(day).map_err(Setback::Server)?;
        Ok(&self.listing.insert((day.to_owned(), held)).1)
    }

    /// Sees that the server holds a waiting segment. Says whether it does; if not, the segment is refused or gone,
    /// or the pass has been called off.
    pub fn deliver(&mut self, segment: &Segment) -> Result<bool, Setback> {
        let Ok(place) = segment.place.parse::<Place>() else {
            return self.refuse(segment, "its name is not a segment's");
        };
        let (day, key) = (place.day(), place.key());
        if self.listing.as_ref().is_none_or(|(listed, _)| *listed != day) {
            self.list(&day)?;
        }
        let Some(files) = self.prove(segment)? else { return Ok(false) };
        let proofs = proofs(&files);
        if self.listing.iter().flat_map(|(_, held)| held).any(|held| held.is_of(&key) && held.holds(&proofs)) {
            // Whoever sent it, `forget` must know of the copy.
            self.store.add_segment_upload(segment, &self.receiver, 0)?;
            self.tally.found += 1;
            return self.confirm(segment);
        }
        let bytes = if self.leaves_the_machine { segment.bytes.try_into().unwrap_or(u32::MAX) } else { 0 };
        if !(self.go_on)() || !self.store.add_segment_upload(segment, &self.receiver, bytes)? {
            return Ok(false);
        }
        // Even an upload that fails may have arrived.
        self.listing = None;
        let receipt = match self.client.upload(&day, &key, &files) {
            Ok(receipt) => receipt,
            Err(_) if self.shelf.media(segment)?.is_empty() => return self.gone(segment).map(|()| false),
            Err(Wire::Refused(why)) => return self.refuse(segment, &why),
            Err(Wire::Removed) => return self.refuse(segment, "it has been removed from the server's journal"),
            Err(other) => return Err(Setback::Server(other)),
        };
        // Under any key: a collision is filed beside ours, and a duplicate under that of its twin.
        if !receipt.proven && !self.list(&day)?.iter().any(|held| held.holds(&proofs)) {
            return self.refuse(segment, "the server accepted it, but does not list every file with the right hash");
        }
        self.tally.sent += 1;
        self.confirm(segment)
    }

    /// Removes the media of those of one day's segments that the server holds right now. The others wait again.
    pub fn remove(&mut self, day: &str, segments: &[Segment]) -> Result<(), Setback> {
        // The slow part comes first, so that the listing is fresh when it is acted on.
        let mut proven = Vec::new();
        for segment in segments {
            proven.extend(self.prove(segment)?.map(|files| (segment, proofs(&files))));
        }
        let listing = self.client.list(day).map_err(Setback::Server)?;
        self.listing = None;
        for (segment, proofs) in proven.into_iter().take_while(|_| (self.go_on)()) {
            if listing.iter().any(|held| held.holds(&proofs)) {
                self.shelf.remove_media(self.store, segment)?;
                self.tally.removed += 1;
            } else {
                self.store.set_delivery(segment.id, Delivery::Waiting, None)?;
            }
        }
        Ok(())
    }

    /// Hashes a segment's files. With none, the segment has been noted as gone or refused.
    fn prove(&self, segment: &Segment) -> Result<Option<Files>, Setback> {
        let prove = |path: PathBuf| Proof::of(&path).map_err(crate::Error::at(&path)).map(|proof| (path, proof));
        let files: crate::Result<Files> =
            self.shelf.media(segment).and_then(|media| media.into_iter().map(|medium| prove(medium.path)).collect());
        match files {
            Ok(files) if !files.is_empty() => return Ok(Some(files)),
            Ok(_) => self.gone(segment)?,
            // It is being removed. If only one file is, the others are tried at the next look.
            Err(crate::Error::File { cause, .. }) if cause.kind() == ErrorKind::NotFound => {}
            Err(error) => drop(self.refuse(segment, &error.to_string())?),
        }
        Ok(None)
    }

    fn gone(&self, segment: &Segment) -> Result<(), Setback> {
        Ok(self.store.set_media_away(segment.id)?)
    }

    fn confirm(&self, segment: &Segment) -> Result<bool, Setback> {
        self.store.set_delivery(segment.id, Delivery::Confirmed, None)?;
        Ok(true)
    }

    pub fn refuse(&self, segment: &Segment, why: &str) -> Result<bool, Setback> {
        self.store.set_delivery(segment.id, Delivery::Refused, Some(why))?;
        Ok(false)
    }
}

fn proofs(files: &Files) -> Vec<Proof> {
    files.iter().map(|(_, proof)| proof.clone()).collect()
}
