//! Tells what a forgetting takes, and what of that has already left the machine.

use std::collections::BTreeSet;

use jiff::Timestamp;
use nisse_store::{Parcel, Source, Store};

use super::plan::{Plan, touches};
use super::{Forgotten, Uploaded};

impl Plan {
    /// The server may hold a segment whose media, or even whose row, is no longer here.
    fn was_in_segment(&self, [first, last]: [Timestamp; 2]) -> bool {
        let by_time = self.is_by_time_alone() && first < self.time.end && self.time.start < last;
        by_time || touches(&self.shown, [first, last]) || self.segments.include([first, last])
    }

    pub fn summary(self, store: &Store) -> nisse_store::Result<Forgotten> {
        let mut uploaded: Vec<Uploaded> = Vec::new();
        let files: BTreeSet<_> = self.documents.iter().map(|filing| filing.file.digest).collect();
        for upload in store.uploads()? {
            let concerned = match upload.file {
                Some(file) => files.contains(&file),
                None if upload.parcel == Parcel::Segment => self.was_in_segment(upload.drawn_from),
                None if upload.parcel == Parcel::Chat && self.segments.has_passage_at(upload.drawn_from[0]) => true,
                None => self.touches(upload.drawn_from) || upload.parcel == Parcel::Herald && !self.missions.is_empty(),
            };
            match uploaded.iter_mut().find(|known| (&known.receiver, known.what) == (&upload.receiver, upload.parcel)) {
                _ if !concerned => {}
                // One request may have a line for each thing that it drew on.
                Some(known) => {
                    (known.times, known.last) =
                        (known.times + usize::from(upload.bytes > 0 || upload.at != known.last), upload.at)
                }
                None => uploaded.push(Uploaded {
                    receiver: upload.receiver,
                    what: upload.parcel,
                    times: 1,
                    first: upload.at,
                    last: upload.at,
                }),
            }
        }
        Ok(Forgotten {
            moments: self.moments.len(),
            texts: self.texts.len(),
            projects: self.projects.len() + self.assignments.len(),
            spans: self.spans.len() + self.heartbeats.len(),
            digests: self.digests.len(),
            missions: self.missions.len(),
            messages: self.going(Source::Messages).len(),
            documents: self.documents.len(),
            segments: self.segments.places().len(),
            passages: self.segments.passages(),
            videos_kept: self.segments.videos_kept,
            unheard_kept: if !self.names_a_place() { self.segments.unheard_kept } else { 0 },
            names_kept: self.names_kept,
            uploaded,
            ..Forgotten::default()
        })
    }
}
