//! Works out which rows a forgetting touches.

use std::collections::BTreeSet;
use std::ops::Range;

use jiff::{Timestamp, ToSpan};
use nisse_recall::Phrase;
use nisse_store::{
    Citation, Correction, Digest, Filing, FilingId, Message, Moment, Parcel, Record, Sight, Source, Span, Store,
};

use super::capture::{Clue, Media, Segments, said_in};
use super::{Forgetting, Forgotten, Uploaded, talk};
use crate::timeline::spans;
use crate::{Error, Result};

/// Characters of a title that a taskbar is taken to show.
const TASKBAR: usize = 12;

#[derive(Default)]
pub(super) struct Plan {
    time: Range<Timestamp>,
    app: Option<String>,
    phrase: Option<Phrase>,
    pub moments: BTreeSet<i64>,
    /// Moments that stay, less their herald line or an app in their list.
    amended: Vec<Moment>,
    spans: Vec<Span>,
    digests: Vec<i64>,
    missions: Vec<i64>,
    /// Messages and commands.
    talk: Vec<Record>,
    documents: Vec<Filing>,
    corrections: Vec<i64>,
    names_kept: Vec<String>,
    /// The first and last instant of everything that goes, in order and not overlapping.
    holes: Vec<[Timestamp; 2]>,
    /// The same, of what was on the screen.
    shown: Vec<[Timestamp; 2]>,
    pub segments: Segments,
}

fn merge(stretches: &mut Vec<[Timestamp; 2]>) {
    stretches.sort();
    for [first, last] in std::mem::take(stretches) {
        match stretches.last_mut() {
            Some([_, end]) if first <= *end => *end = last.max(*end),
            _ => stretches.push([first, last]),
        }
    }
}

/// The stretches are merged.
fn touches(stretches: &[[Timestamp; 2]], [first, last]: [Timestamp; 2]) -> bool {
    stretches.get(stretches.partition_point(|one| one[1] < first)).is_some_and(|one| one[0] <= last)
}

impl Plan {
    pub fn make(store: &Store, media: &dyn Media, what: &Forgetting) -> Result<Self> {
        let Forgetting { since, until, app, phrase, .. } = what;
        let app = app.as_ref().map(|app| app.trim().to_lowercase());
        let phrase = phrase.as_deref().map(Phrase::new);
        if app.as_deref() == Some("") || matches!(phrase, Some(None)) {
            return Err(Error::Refused("an app or a phrase to forget needs a letter or a digit"));
        }
        if !what.names_anything() {
            return Err(Error::Refused("name a time, an app or a phrase to forget"));
        }
        let time = what.time();
        if time.is_empty() {
            return Err(Error::Refused("the time to forget ends before it begins"));
        }
        let mut plan = Self { time, app, phrase: phrase.flatten(), ..Self::default() };
        // A day's date is within a day of its instants' date in UTC, wherever the owner was.
        let [first, last] = [plan.time.start, plan.time.end].map(|time| jiff::tz::Offset::UTC.to_datetime(time).date());
        let (days, near) = (store.journal_days()?, first.saturating_sub(1.day())..=last.saturating_add(1.day()));
        let near: Vec<_> = days.iter().copied().filter(|day| near.contains(day)).collect();
        near.iter().try_for_each(|day| plan.add_day(store, *day))?;
        plan.holes.extend(&plan.shown);
        [&mut plan.holes, &mut plan.shown].into_iter().for_each(merge);
        plan.segments = plan.pick_segments(store, media, &near)?;
        for day in days {
            let goes = |digest: &Digest| {
                let named = plan.time.contains(&digest.at.instant) && plan.is_named_in(&digest.text);
                named || plan.touches([digest.since, digest.at.instant])
            };
            let going: Vec<i64> = store.digests(day)?.into_iter().filter(goes).map(|digest| digest.id).collect();
            plan.digests.extend(going);
        }
        if let (Some(phrase), None) = (plan.phrase.clone(), &plan.app) {
            let missions = store
                .missions(true)?
                .into_iter()
                .filter(|mission| since.or(*until).is_none() && phrase.is_in(&mission.text));
            plan.missions = missions.map(|mission| mission.id).collect();
            plan.add_documents(store, &phrase)?;
            let holds = |it: &Correction| [&it.party, &it.was, &it.value].into_iter().any(|text| phrase.is_in(text));
            let corrections = store.corrections()?.into_iter().filter(|it| since.or(*until).is_none() && holds(it));
            plan.corrections = corrections.map(|correction| correction.id).collect();
        }
        plan.look_at_talk(store)?;
        Ok(plan)
    }

    fn pick_segments(&self, store: &Store, media: &dyn Media, days: &[jiff::civil::Date]) -> Result<Segments> {
        let was_shown = |time| touches(&self.shown, time);
        let clue = match (&self.phrase, &self.app) {
            (None, None) => Clue::Time,
            (Some(phrase), None) => Clue::Content(said_in(store, days, &self.time, phrase)?, &was_shown),
            // Speech belongs to no app.
            (_, Some(_)) => Clue::Content(BTreeSet::new(), &was_shown),
        };
        Segments::pick(store, media, &self.time, &clue)
    }

    /// Chat does not wait for the journal's lock, so this is done again just before the plan is carried out.
    pub fn look_at_talk(&mut self, store: &Store) -> nisse_store::Result<()> {
        let named = |at: Timestamp, text: &str| self.time.contains(&at) && self.is_named_in(text);
        let filings: BTreeSet<_> = self.documents.iter().map(|filing| filing.id.0).collect();
        let is_it = |message: &Message| {
            let cited = message.sources.iter().flat_map(|source| [&source.name, &source.fact]);
            cited.chain([&message.text, &message.conversation]).chain(&message.note).any(|text| named(message.at, text))
        };
        let is_gone = |source: &Citation| {
            source.during.is_some_and(|time| self.touches(time) || self.segments.has_passage_at(time[0]))
                || source.filing.is_some_and(|id| filings.contains(&id))
        };
        let mut going = talk::messages(store, true, is_it, is_gone)?;
        let commands = store
            .commands()?
            .into_iter()
            .filter(|command| named(command.queued_at, command.text.as_deref().unwrap_or_default()));
        going.extend(commands.map(|command| Source::Commands.record(command.id)));
        self.talk = going;
        Ok(())
    }

    fn is_app(&self, name: &str, id: &str) -> bool {
        self.app.as_ref().is_none_or(|app| name.to_lowercase().contains(app) || id.to_lowercase().contains(app))
    }

    fn has_phrase(&self, texts: &[&str]) -> bool {
        self.phrase.as_ref().is_none_or(|phrase| texts.iter().any(|text| phrase.is_in(text)))
    }

    /// Whether prose speaks of the phrase or, with none, of the app.
    fn is_named_in(&self, prose: &str) -> bool {
        match (&self.phrase, &self.app) {
            (Some(phrase), _) => phrase.is_in(prose),
            (_, app) => app.as_ref().is_none_or(|app| prose.to_lowercase().contains(app)),
        }
    }

    fn touches(&self, time: [Timestamp; 2]) -> bool {
        touches(&self.holes, time)
    }

    fn add_day(&mut self, store: &Store, day: jiff::civil::Date) -> Result<()> {
        let mut going = spans(store, day, day)?;
        going.retain(|Span { began, ended, activity, .. }| {
            let within =
                began.instant < self.time.end && (*ended > self.time.start || began.instant >= self.time.start);
            within
                && self.is_app(&activity.app, &activity.app_id)
                && self.has_phrase(&[&activity.title, &activity.app, &activity.app_id])
        });
        let titles: BTreeSet<String> =
            going.iter().map(|span| span.activity.title.chars().take(TASKBAR).collect()).collect();
        let titles: Vec<Phrase> =
            titles.iter().filter(|title| title.len() >= TASKBAR / 2).filter_map(|title| Phrase::new(title)).collect();
        for moment in store.moments(day)? {
            let mut kept = moment.clone();
            if self.time.contains(&moment.at.instant) {
                if self.is_about(store, &moment, &titles)? {
                    self.moments.insert(moment.id);
                    self.shown.push([moment.at.instant; 2]);
                    continue;
                }
                let is_it = |app: &str, id: &str| self.is_app(app, id) && self.has_phrase(&[app, id]);
                let beside = moment.others.iter().any(|other| other.visible && is_it(&other.app, &other.app_id));
                kept.others.retain(|other| !is_it(&other.app, &other.app_id));
                kept.herald.take_if(|herald| self.is_named_in(herald));
                self.shown.extend(beside.then_some([moment.at.instant; 2]));
            }
            // Its figures count the day's earlier time in its app.
            kept.herald.take_if(|_| {
                going.iter().any(|span| {
                    span.activity.app == moment.activity.app
                        && span.began.instant.max(self.time.start) < moment.at.instant
                })
            });
            if kept != moment {
                self.holes.extend((kept.others != moment.others).then_some([moment.at.instant; 2]));
                self.amended.push(kept);
            }
        }
        self.shown
            .extend(going.iter().map(|span| [span.began.instant.max(self.time.start), span.ended.min(self.time.end)]));
        self.spans.extend(going);
        Ok(())
    }

    /// A screen's text may come from any visible window, and from the title of one that is only in a taskbar.
    fn is_about(&self, store: &Store, moment: &Moment, titles: &[Phrase]) -> Result<bool> {
        let Moment { activity, others, prose, note, .. } = moment;
        let open: Vec<bool> =
            others.iter().filter(|other| self.is_app(&other.app, &other.app_id)).map(|other| other.visible).collect();
        let (focused, prose) = (self.is_app(&activity.app, &activity.app_id), prose.as_deref().unwrap_or_default());
        // A saved picture tells its app only by its text.
        let saved = moment.sight == Sight::Saved;
        if !focused && !saved && open.is_empty() || self.phrase.is_none() && focused {
            return Ok(focused);
        }
        let text = store.text_of(Source::Moments.record(moment.id))?;
        let shown = focused
            || open.contains(&true) && !text.is_empty()
            || self.is_named_in(prose)
            || saved && self.is_app(&text, "")
            || titles.iter().any(|title| title.is_in(&text));
        let note = note.as_deref().unwrap_or_default();
        Ok(shown && self.has_phrase(&[&activity.title, &activity.app, &activity.app_id, &text, prose, note]))
    }

    fn add_documents(&mut self, store: &Store, phrase: &Phrase) -> Result<()> {
        let mut after = FilingId(0);
        while let filings @ [.., last] = &*store.filings_after(after, 500)? {
            after = last.id;
            for filing @ Filing { id, file, .. } in filings.iter().filter(|filing| self.time.contains(&filing.at)) {
                let named = [&file.place, &file.origin]
                    .into_iter()
                    .find(|path| phrase.is_in(&path.file_name().unwrap_or_default().to_string_lossy()));
                self.names_kept.extend(named.map(|path| path.display().to_string()));
                let (verdict, text) = (&file.verdict, store.text_of(id.record())?);
                let mut drawn =
                    [&verdict.title, &verdict.summary].into_iter().chain(&verdict.grounds).chain(&file.reason);
                let holds = phrase.is_in(&text)
                    || verdict.facts.texts().any(|text| phrase.is_in(text))
                    || drawn.any(|text| phrase.overlaps(text));
                if holds || named.is_some() && !verdict.title.is_empty() {
                    self.documents.push(filing.clone());
                }
            }
        }
        Ok(())
    }

    /// The rows of a source that go whole. Every source has its arm here.
    fn going(&self, source: Source) -> Vec<i64> {
        match source {
            Source::Documents => self.documents.iter().map(|filing| filing.id.0).collect(),
            Source::Corrections => self.corrections.clone(),
            Source::Moments => self.moments.iter().copied().collect(),
            Source::Digests => self.digests.clone(),
            Source::Missions => self.missions.clone(),
            Source::Segments => self.segments.ids().collect(),
            Source::Messages | Source::Commands => self.talk.iter().filter_map(|record| record.id_in(source)).collect(),
            // Only the forgotten time is cut out of them.
            Source::Spans => Vec::new(),
            // They go with their segments.
            Source::Passages => Vec::new(),
        }
    }

    fn records(&self) -> Vec<Record> {
        Source::ALL.iter().flat_map(|source| self.going(*source).into_iter().map(|id| source.record(id))).collect()
    }

    /// Notes what is about to go, so that no restore and no new filing brings it back.
    pub fn list(&self, store: &Store) -> nisse_store::Result<()> {
        let cut = |span: &Span| span.began.instant.max(self.time.start)..span.ended.min(self.time.end);
        let amended: Vec<i64> = self.amended.iter().map(|moment| moment.id).collect();
        store.keep_erased(&self.records(), &amended, &self.spans.iter().map(cut).collect::<Vec<_>>())?;
        // A file that has yet to be read has no digest.
        let digests = self.documents.iter().map(|filing| filing.file.digest).filter(|digest| *digest != [0; 32]);
        store.keep_forgotten(&digests.collect::<Vec<_>>())
    }

    pub fn carry_out(&self, store: &Store) -> nisse_store::Result<()> {
        self.records().into_iter().try_for_each(|record| store.erase(record))?;
        self.spans.iter().try_for_each(|span| store.cut_span(span, &self.time))?;
        for Moment { id, others, herald, .. } in &self.amended {
            store.amend_moment(*id, |moment| {
                (moment.others, moment.herald, moment.wants_herald) = (others.clone(), herald.clone(), false)
            })?;
        }
        store.erase_outcomes(|outcome| (self.phrase.is_some() || self.app.is_some()) && self.is_named_in(outcome))
    }

    /// The server may hold a segment whose media, or even whose row, is no longer here.
    fn was_in_segment(&self, [first, last]: [Timestamp; 2]) -> bool {
        let by_time = self.phrase.is_none() && self.app.is_none() && first < self.time.end && self.time.start < last;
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
            spans: self.spans.len(),
            digests: self.digests.len(),
            missions: self.missions.len(),
            messages: self.going(Source::Messages).len(),
            documents: self.documents.len(),
            segments: self.segments.places().len(),
            passages: self.segments.passages(),
            videos_kept: self.segments.videos_kept,
            unheard_kept: if self.app.is_none() { self.segments.unheard_kept } else { 0 },
            names_kept: self.names_kept,
            uploaded,
            ..Forgotten::default()
        })
    }
}
