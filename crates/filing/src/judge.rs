//! Turns a worker's findings into a verdict and a name.
//!
//! The owner's word comes first, then the chat model's if there is one, then the built-in classifier's. The worker
//! has parsed a stranger's file, so nothing that it says becomes a path unchecked.

use std::collections::HashSet;
use std::ffi::OsStr;

use jiff::civil::Date;
use jiff::tz::Offset;
use jiff::{Timestamp, ToSpan};
use nisse_settings::{Files, Settings};
use nisse_store::{DecidedBy, Draft, Fact, Facts, Filing, LocalTime, ModelKind, Outcome, State, Store, Verdict};

use crate::backfill::with_corrections;
use crate::classify::{Category, DOUBT};
use crate::consult::Consultant;
use crate::destination::{Addressee, Destination};
use crate::error::{Error, Result};
use crate::facts::Parties;
use crate::filer::Observer;
use crate::inbox::{Bundle, Entry, Inbox, Name, Need, groups};
use crate::inspect::{Inspection, Questions};
use crate::learning::{Candidate, Known, Ruling, Teaching, known_categories, rule_ground};
use crate::naming::{self, FileName, papers};
use crate::placing::Decision;

/// How many filings back a late companion's sibling is looked for.
const RECENT: u32 = 200;

/// A paper about money wants a look for this many days after its date or its due date.
const CURRENT_DAYS: i32 = 30;

/// Whether a paper is recent or due. One with no date goes by when its file was written.
fn is_current(facts: &Facts, file: &Entry, today: Date) -> bool {
    let day = |fact: &Option<Fact>| fact.as_ref()?.value.parse::<Date>().ok();
    let written =
        Timestamp::from_nanosecond(file.stamp.modified.into()).ok().map(|time| Offset::UTC.to_datetime(time).date());
    day(&facts.date).or(written).max(day(&facts.due)).is_none_or(|day| day >= today.saturating_sub(CURRENT_DAYS.days()))
}

/// What a worker's findings say of a file, before the owner's teaching and the chat model are heard.
pub(crate) struct Described {
    pub(crate) verdict: Verdict,
    /// The title that its content gives it, and the same at the length of a name.
    title: Option<String>,
    name_words: Option<String>,
    /// The title that its name gives it.
    own_name: String,
}

impl Described {
    pub(crate) fn new(found: &mut Inspection, name: &OsStr, parties: &mut Parties) -> Self {
        parties.settle(&mut found.facts, &found.text);
        let party = found.facts.party.as_ref().map(|party| party.value.as_str());
        let [title, name_words] = [naming::TITLE_WORDS, naming::NAME_WORDS].map(|most| {
            let of_a_paper = found.subject.as_deref().map(|subject| papers::title(party, subject, most));
            of_a_paper
                .or_else(|| Some(naming::shorten(found.title.as_deref()?, most)))
                .filter(|title| !title.is_empty())
        });
        if let Some(subject) = found.subject.as_deref().filter(|_| found.summary.is_empty()) {
            found.summary = papers::summary(subject, &found.facts);
        }
        let own_name = naming::tidy_title(&FileName::of(name).stem().to_string_lossy());
        let verdict = Verdict {
            category: found.guess.category.name().to_owned(),
            title: title.clone().unwrap_or_else(|| own_name.clone()),
            summary: naming::tidy_summary(&found.summary),
            confidence: found.guess.confidence,
            needs_look: false,
            source: found.source,
            grounds: found.guess.grounds.clone(),
            facts: found.facts.clone(),
        };
        Self { verdict, title, name_words, own_name }
    }
}

/// Judges the files of one pass.
pub(crate) struct Judge<'a> {
    settings: &'a Settings,
    store: &'a Store,
    consultant: Option<&'a mut Consultant>,
    teaching: Teaching<'a>,
    known: Vec<Known>,
    /// The digests of the files that the owner has had nisse forget.
    forgotten: HashSet<[u8; 32]>,
    parties: Parties,
}

impl<'a> Judge<'a> {
    pub(crate) fn new(
        settings: &'a Settings,
        store: &'a Store,
        consultant: Option<&'a mut Consultant>,
    ) -> Result<Self> {
        Ok(Self {
            settings,
            store,
            consultant,
            teaching: Teaching::load(settings, store)?,
            known: known_categories(settings, store)?,
            forgotten: store.forgotten_files()?,
            parties: Parties::load(store, &settings.filing.owner)?,
        })
    }

    /// What the workers must find out for this judge.
    pub(crate) fn questions(&self) -> Questions {
        Questions { excerpt: self.consultant.is_some(), ..self.teaching.questions() }
    }

    pub(crate) fn decide(
        &mut self,
        mut found: Inspection,
        bundle: &Bundle,
        inbox: &Inbox,
        observer: &mut dyn Observer,
    ) -> Result<Decision> {
        if found.digests.len() != bundle.0.len() {
            return Err(Error::Unreadable(nisse_work::Complaint("the worker's answer made no sense".to_owned())));
        }
        let name = bundle.0[0].name();
        let is_forgotten = |(file, digest): (&Entry, &[u8; 32])| {
            Ok(self.forgotten.contains(digest) || self.store.was_undone_forgotten(&file.path)?)
        };
        let forgotten = bundle.0.iter().zip(&found.digests).map(is_forgotten).collect::<Result<Vec<bool>>>()?;
        if forgotten[0] {
            found.drop_text();
        } else if let Some(before) = self.store.undone_with(&found.digests[0])? {
            found.facts = with_corrections(found.facts, before.file.verdict.facts);
        }
        let Described { mut verdict, title, name_words, own_name } =
            Described::new(&mut found, name, &mut self.parties);
        verdict.category = self.settings.category_now(&verdict.category).to_owned();
        let mut read_ms = found.read_ms;
        // A counter is no reason for a file to fail.
        if let Err(error) =
            self.store.count_model_use(ModelKind::Embedded, found.usage.milliseconds, found.usage.tokens)
        {
            tracing::warn!(%error, "cannot count the model's use");
        }

        let wanted = self.settings.model.files == Files::All || verdict.confidence < DOUBT;
        let Entry { path, stamp, .. } = &bundle.0[0];
        let candidate = Candidate { path, origin: path, stamp: *stamp, facts: &found.facts, phrases: &found.phrases };
        let rule = self.teaching.rule_for(&candidate);
        if let Some(Ruling { category, confidence, source, ground }) = self.teaching.ruling(rule, Some(&found)) {
            verdict = Verdict { category, confidence, source, grounds: vec![ground], ..verdict };
        } else if let Some((consultant, excerpt)) =
            self.consultant.as_mut().zip(found.excerpt.as_ref()).filter(|_| wanted)
        {
            observer.consulting();
            let began = std::time::Instant::now();
            let answer = consultant.ask(excerpt, found.digests.first(), &verdict, &self.known, self.store)?;
            read_ms = read_ms.saturating_add(began.elapsed().as_millis().try_into().unwrap_or(u32::MAX));
            observer.consulted(answer.as_ref().err().map(ToString::to_string).as_deref());
            match answer {
                Ok(finer) => verdict = finer,
                Err(why) => verdict.grounds.push(format!("{}.", naming::capitalised(&why.to_string()))),
            }
        }

        verdict.grounds.extend(rule.filter(|rule| rule.category.is_none()).map(rule_ground));
        // The chat model may have filled gaps.
        if verdict.facts.party != found.facts.party {
            self.parties.settle(&mut verdict.facts, &found.text);
        }
        let date = found.date.or_else(|| verdict.facts.date.as_ref()?.value.parse().ok());

        verdict.confidence = (verdict.confidence.clamp(0.0, 1.0) * 100.0 + 1e-6).floor() / 100.0;
        let about_money = verdict.category == self.settings.category_now(Category::Money.name())
            || found.guess.category == Category::Money && verdict.source != DecidedBy::Chat;
        verdict.needs_look = verdict.confidence < DOUBT
            || about_money && is_current(&verdict.facts, &bundle.0[0], LocalTime::now().day())
            || found.trouble.is_some();
        let has_title = title.is_some() || verdict.title != own_name;
        // A chat model may have given a title of its own.
        let name_words = name_words.filter(|_| title.as_ref() == Some(&verdict.title));
        let usual =
            (has_title && !found.well_named).then(|| naming::stem(date, name_words.as_ref().unwrap_or(&verdict.title)));
        let addressee = Addressee { settings: self.settings, rule, verdict: &verdict, name };
        let stem = addressee.stem(found.well_named).or(usual).filter(|_| Name::of(name).need() != Need::Unknown);
        let mut destination = addressee.destination(&inbox.target);
        if let Some(sibling) = self.filed_sibling(name, inbox)? {
            destination = sibling.place.parent().map_or(destination, |folder| Destination::exactly(folder.to_owned()));
            let grounds = vec![format!("It belongs with {}, which was filed before it.", sibling.place.display())];
            verdict = Verdict { grounds, facts: verdict.facts, ..sibling.verdict };
        }
        Ok(Decision {
            verdict,
            destination,
            stem,
            text: found.text,
            sight: found.sight,
            forgotten,
            trouble: found.trouble,
            digests: found.digests,
            read_ms,
        })
    }

    /// For a volume or a companion that has come late, the file that it belongs with. Only a file that may need
    /// others looks for them, which spares the usual download the search.
    fn filed_sibling(&self, name: &OsStr, inbox: &Inbox) -> Result<Option<Draft>> {
        if Name::of(name).need() != Need::Unknown {
            return Ok(None);
        }
        let mut recent = self.store.filings_since(Timestamp::MIN, RECENT)?;
        recent.retain(|Filing { state, file, .. }| {
            let under_its_own_name =
                file.place.file_name() == file.origin.file_name() && file.origin.file_name() != Some(name);
            *state == State::Filed
                && file.outcome == Outcome::Filed
                && file.origin.parent() == Some(&inbox.folder)
                && under_its_own_name
        });
        let groups =
            groups([name].into_iter().chain(recent.iter().filter_map(|filing| filing.file.origin.file_name())));
        let found = groups[1..].iter().position(|group| *group == groups[0]);
        Ok(found.map(|index| recent.swap_remove(index).file))
    }
}
