//! Works out which rows a forgetting touches.

use std::collections::BTreeSet;
use std::ops::Range;

use jiff::{Timestamp, ToSpan};
use nisse_privacy::is_on_site;
use nisse_recall::Phrase;
use nisse_store::{
    Activity, Assignment, Citation, Correction, Digest, Filing, FilingId, Message, Moment, Project, Record, Sight,
    Source, Span, Store,
};

use super::capture::{Clue, Media, Segments, said_in};
use super::{Forgetting, talk};
use crate::timeline::spans;
use crate::{Error, Result};

/// Characters of a title that a taskbar is taken to show.
const TASKBAR: usize = 12;

#[derive(Default)]
pub(super) struct Plan {
    pub time: Range<Timestamp>,
    app: Option<String>,
    /// In lower case, as the app is.
    site: Option<String>,
    phrase: Option<Phrase>,
    pub moments: BTreeSet<i64>,
    /// Moments that stay, less their herald line or an app in their list.
    amended: Vec<Moment>,
    pub spans: Vec<Span>,
    pub texts: Vec<i64>,
    pub heartbeats: Vec<i64>,
    pub projects: Vec<i64>,
    pub assignments: Vec<i64>,
    pub digests: Vec<i64>,
    pub missions: Vec<i64>,
    /// Messages and commands.
    talk: Vec<Record>,
    pub documents: Vec<Filing>,
    corrections: Vec<i64>,
    pub names_kept: Vec<String>,
    /// The first and last instant of everything that goes, in order and not overlapping.
    holes: Vec<[Timestamp; 2]>,
    /// The same, of what was on the screen.
    pub shown: Vec<[Timestamp; 2]>,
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

/// A site's name as a text would have it.
fn bare(site: &str) -> &str {
    site.rsplit("://").next().unwrap_or(site).trim_start_matches("www.").trim_matches(['*', '.', '/'])
}

/// The stretches are merged.
pub(super) fn touches(stretches: &[[Timestamp; 2]], [first, last]: [Timestamp; 2]) -> bool {
    stretches.get(stretches.partition_point(|one| one[1] < first)).is_some_and(|one| one[0] <= last)
}

impl Plan {
    pub fn make(store: &Store, media: &dyn Media, what: &Forgetting) -> Result<Self> {
        let Forgetting { since, until, app, site, phrase, .. } = what;
        let [app, site] = [app, site].map(|name| name.as_ref().map(|name| name.trim().to_lowercase()));
        let phrase = phrase.as_deref().map(Phrase::new);
        if app.as_deref() == Some("")
            || site.as_ref().is_some_and(|site| !site.contains(char::is_alphanumeric))
            || matches!(phrase, Some(None))
        {
            return Err(Error::Refused("an app, a site or a phrase to forget needs a letter or a digit"));
        }
        if !what.names_anything() {
            return Err(Error::Refused("name a time, an app, a site or a phrase to forget"));
        }
        let time = what.time();
        if time.is_empty() {
            return Err(Error::Refused("the time to forget ends before it begins"));
        }
        let mut plan = Self { time, app, site, phrase: phrase.flatten(), ..Self::default() };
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
        if since.or(*until).is_none() && plan.app.is_none() {
            let is_named = |Project { name, rules, .. }: &Project| {
                let mut texts = rules.lists().into_iter().flat_map(|(_, list)| list).chain([name]);
                plan.phrase.is_some() && texts.any(|text| plan.is_named_in(text))
            };
            plan.projects = store.projects()?.into_iter().filter(is_named).map(|project| project.id).collect();
        }
        if let Some(phrase) = plan.phrase.clone().filter(|_| !plan.names_a_place()) {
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
        let clue = match (&self.phrase, self.names_a_place()) {
            (None, false) => Clue::Time,
            (Some(phrase), false) => Clue::Content(said_in(store, days, &self.time, phrase)?, &was_shown),
            // Speech belongs to no app.
            (_, true) => Clue::Content(BTreeSet::new(), &was_shown),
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

    pub fn names_a_place(&self) -> bool {
        self.app.is_some() || self.site.is_some()
    }

    pub fn is_by_time_alone(&self) -> bool {
        self.phrase.is_none() && !self.names_a_place()
    }

    /// Without an address, a page is known by its site's name in its title or its text.
    fn is_site(&self, url: &str, texts: &[&str]) -> bool {
        self.site.as_ref().is_none_or(|site| match url {
            "" => texts.iter().any(|text| text.to_lowercase().contains(bare(site))),
            _ => is_on_site(url, site),
        })
    }

    /// Whether a window, with this text, fits the app, the site and the phrase.
    fn fits(&self, Activity { app, app_id, title, url, folder, .. }: &Activity, text: &str) -> bool {
        self.is_app(app, app_id)
            && self.is_site(url, &[title, text])
            && self.has_phrase(&[title, app, app_id, url, folder, text])
    }

    /// What programs, watchers and the owner have told of a day.
    fn add_told(&mut self, store: &Store, day: jiff::civil::Date) -> Result<()> {
        let time = self.time.clone();
        let overlaps = |first: Timestamp, last: Timestamp| first < time.end && last >= time.start;
        for text in store.window_texts(day)?.into_iter().filter(|text| overlaps(text.at.instant, text.ended)) {
            if self.fits(&text.activity, &store.text_of(Source::WindowTexts.record(text.id))?) {
                self.texts.push(text.id);
                self.shown.push([text.at.instant, text.ended]);
            }
        }
        for beat in store.heartbeats(day)? {
            if overlaps(beat.began.instant, beat.ended) && self.fits(&beat.activity, "") {
                self.heartbeats.push(beat.id);
                self.shown.push([beat.began.instant.max(time.start), beat.ended.min(time.end)]);
            }
        }
        // Hours that the owner has written down are not lost with a few minutes in them.
        for Assignment { id, from, to, project, note, .. } in store.assignments(day)? {
            let is_within = time.start <= from.instant && to <= time.end;
            if is_within && !self.names_a_place() && self.has_phrase(&[&project.unwrap_or_default(), &note]) {
                self.assignments.push(id);
                self.holes.push([from.instant, to]);
            }
        }
        Ok(())
    }

    fn is_app(&self, name: &str, id: &str) -> bool {
        self.app.as_ref().is_none_or(|app| name.to_lowercase().contains(app) || id.to_lowercase().contains(app))
    }

    fn has_phrase(&self, texts: &[&str]) -> bool {
        self.phrase.as_ref().is_none_or(|phrase| texts.iter().any(|text| phrase.is_in(text)))
    }

    /// Whether prose speaks of the phrase or, with none, of the site or the app.
    fn is_named_in(&self, prose: &str) -> bool {
        match (&self.phrase, self.site.as_deref().map(bare).or(self.app.as_deref())) {
            (Some(phrase), _) => phrase.is_in(prose),
            (_, name) => name.is_none_or(|name| prose.to_lowercase().contains(name)),
        }
    }

    pub fn touches(&self, time: [Timestamp; 2]) -> bool {
        touches(&self.holes, time)
    }

    fn add_day(&mut self, store: &Store, day: jiff::civil::Date) -> Result<()> {
        self.add_told(store, day)?;
        let mut going = spans(store, day, day)?;
        going.retain(|Span { began, ended, activity, .. }| {
            let within =
                began.instant < self.time.end && (*ended > self.time.start || began.instant >= self.time.start);
            within && self.fits(activity, "")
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
                let is_it =
                    |app: &str, id: &str| self.site.is_none() && self.is_app(app, id) && self.has_phrase(&[app, id]);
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
        if !focused && !saved && open.is_empty() || self.phrase.is_none() && self.site.is_none() && focused {
            return Ok(focused);
        }
        let text = store.text_of(Source::Moments.record(moment.id))?;
        let shown = focused
            || open.contains(&true) && !text.is_empty()
            || self.is_named_in(prose)
            || saved && self.is_app(&text, "")
            || titles.iter().any(|title| title.is_in(&text));
        let (note, Activity { app, app_id, title, url, folder, .. }) = (note.as_deref().unwrap_or_default(), activity);
        let is_site =
            self.is_site(url, &[title, &text, prose]) || url.is_empty() && titles.iter().any(|it| it.is_in(&text));
        Ok(shown && is_site && self.has_phrase(&[title, app, app_id, url, folder, &text, prose, note]))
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
    pub fn going(&self, source: Source) -> Vec<i64> {
        match source {
            Source::Documents => self.documents.iter().map(|filing| filing.id.0).collect(),
            Source::Corrections => self.corrections.clone(),
            Source::Moments => self.moments.iter().copied().collect(),
            Source::WindowTexts => self.texts.clone(),
            Source::Heartbeats => self.heartbeats.clone(),
            Source::Projects => self.projects.clone(),
            Source::Assignments => self.assignments.clone(),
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
        store.erase_outcomes(|outcome| !self.is_by_time_alone() && self.is_named_in(outcome))
    }
}
