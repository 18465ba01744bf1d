//! Notes one moment: the windows, then the entry, then the screen's text.

use std::time::Duration;

use nisse_recall::index;
use nisse_store::{Doing, Entry, LocalTime, Moment, Origin, Sight, Source};
use nisse_work::Pool;

use crate::camera::{Answer, Job};
use crate::describe::Told;
use crate::journal::Journal;
use crate::scene::{Picture, Scene, line};
use crate::window_text::hash;
use crate::{Error, Result, herald};

impl Journal<'_> {
    /// Notes the present moment, and gives its entry; none if the screen is locked, or is as it was and the owner
    /// did not ask.
    /// After [`Error::Capture`] the entry is there all the same.
    pub fn note_moment(&self) -> Result<Option<Told>> {
        let (at, privacy) = (LocalTime::now(), &self.settings.privacy);
        let mut camera = self.camera();
        let (mut moment, mut failure) = (Moment::new(at, Doing::Desktop.into(), Vec::new(), Sight::Untaken), None);
        let (reads, mut told, mut fingerprint) = (self.settings.journal.read_screen, None, None);
        match self.ask(&mut camera, &Job::Look(privacy.clone(), reads))? {
            Answer::Seen(scene, _) if scene.activity.doing == Doing::Locked => return Ok(None),
            Answer::Seen(scene, text) => {
                let wants_picture = reads && (text.is_none() || self.settings.model.for_vision().is_some());
                if wants_picture && scene.unknown.is_none() {
                    match self.picture(&mut camera, &scene)? {
                        Answer::Taken(taken) => (moment.sight, fingerprint) = (Sight::Reading, Some(taken)),
                        _ if text.is_some() => {}
                        Answer::Withheld if scene.picture == Picture::Nothing && !scene.withheld => {}
                        Answer::Withheld => moment.sight = Sight::Withheld,
                        other => failure = why(other),
                    }
                }
                (moment.activity, moment.others, told) = (scene.activity, scene.others, text);
                failure = scene.unknown.or(failure);
            }
            other => failure = why(other),
        }
        let (last_screen, text_hash) = (self.memory.kept().last_screen.take(), told.as_ref().map(hash));
        let last_text = std::mem::replace(&mut self.memory.kept().last_text, text_hash);
        let is_unchanged = match (&fingerprint, &last_screen) {
            (Some(now), Some(last)) => now.is_like(last),
            _ => told.as_ref().is_some_and(|text| !text.is_empty()) && text_hash == last_text,
        };
        let is_the_same_window = |last: Moment| last.activity == moment.activity && last.at.day() == at.day();
        if is_unchanged && !self.asked && self.store.last_moments(at.instant, 1)?.pop().is_some_and(is_the_same_window)
        {
            self.memory.kept().last_screen = last_screen;
            return Ok(None);
        }
        moment.sight = match moment.sight {
            _ if failure.is_some() => Sight::Failed,
            Sight::Untaken if told.is_some() => Sight::Read,
            other => other,
        };
        let new_lines = told.map(|text| self.memory.kept().lines.take_new(at.day(), &moment.activity, &text));
        let Some(mut moment) = self.add_moment(moment, new_lines.as_deref().unwrap_or_default())? else {
            return Ok(None);
        };

        if moment.sight == Sight::Reading {
            let answer = self.read(&mut camera, None)?;
            let (sight, text, picture) = match answer {
                Answer::Read(text, picture) => (Sight::Read, new_lines.unwrap_or(text), picture),
                // At idle priority, giving way to a long build is the job done right.
                _ if !self.asked && self.crew.overran().is_some() && nisse_sense::load_per_core() >= 1.0 => {
                    (Sight::Crowded, String::new(), None)
                }
                other => {
                    failure = why(other);
                    (Sight::Failed, String::new(), None)
                }
            };
            let Some(read) = self.attach(&moment, sight, &text, picture)? else { return Ok(None) };
            self.memory.kept().last_screen = fingerprint.filter(|_| read.sight == Sight::Read);
            moment = read;
        }
        let snapshot = self.lock().and_then(|_lock| self.write_snapshot());
        failure.map_or(snapshot, |why| Err(Error::Capture(line(&why, 300)))).map(|()| Some(Told::of(&moment)))
    }

    fn picture(&self, camera: &mut Pool, scene: &Scene) -> Result<Answer> {
        match scene.picture {
            Picture::Nothing => Ok(Answer::Withheld),
            _ => self.ask(camera, &Job::Capture(self.settings.privacy.clone(), scene.clone())),
        }
    }

    /// Takes a picture of the screen and reads it, as for a window that tells no text, and keeps nothing. Gives the
    /// number of words read, or none if the screen may not be looked at now.
    pub fn try_screen(&self) -> Result<Option<usize>> {
        let mut camera = self.camera();
        let mut answer = self.ask(&mut camera, &Job::Look(self.settings.privacy.clone(), false))?;
        if let Answer::Seen(scene @ Scene { unknown: None, .. }, _) = &answer {
            answer = self.picture(&mut camera, scene)?;
        }
        if matches!(answer, Answer::Taken(_)) {
            answer = self.read(&mut camera, None)?;
        }
        match answer {
            Answer::Read(text, _) => Ok(Some(text.split_whitespace().count())),
            Answer::Seen(..) | Answer::Withheld => Ok(None),
            other => Err(Error::Capture(line(&why(other).unwrap_or_default(), 300))),
        }
    }

    /// A pool of one camera, which takes idle priority only when it comes to read: on a busy machine, a picture
    /// would otherwise be taken long after the look that allowed it.
    pub(crate) fn camera(&self) -> Pool {
        Pool::new(self.crew.clone(), 1, Duration::MAX, self.workers.camera)
    }

    pub(crate) fn read(&self, camera: &mut Pool, file: Option<std::ffi::OsString>) -> Result<Answer> {
        let (privacy, small_copy) = (self.settings.privacy.clone(), self.settings.model.for_vision().is_some());
        self.ask(camera, &Job::Read { file, privacy, ocr: self.ocr(), small_copy, hurry: self.asked })
    }

    fn ask(&self, camera: &mut Pool, job: &Job) -> Result<Answer> {
        match (camera.ask(job), self.crew.overran()) {
            (Err(_), Some(limit)) => Ok(Answer::Failed(format!("it took more than {} s", limit.as_secs()))),
            (answer, _) => Ok(answer?.unwrap_or_else(|failure| Answer::Failed(failure.to_string()))),
        }
    }

    /// Writes a new entry, with its herald line and the redacted text of its screen; none during a pause.
    pub fn add_moment(&self, mut moment: Moment, text: &str) -> Result<Option<Moment>> {
        let _lock = self.lock()?;
        if self.is_withdrawn(moment.at.instant)? {
            return Ok(None);
        }
        if self.settings.journal.herald && moment.sight != Sight::Saved {
            moment.herald = Some(herald::compose(&self.herald_facts(&moment)?));
            moment.wants_herald = self.settings.model.for_prose(&self.settings.prose).is_some();
        }
        self.store.atomically(|| {
            moment.id = self.store.add_moment(&moment)?;
            self.index_moment(&moment, text)
        })?;
        self.publish(moment.at.day())?;
        Ok(Some(moment))
    }

    fn attach(&self, moment: &Moment, sight: Sight, text: &str, picture: Option<Vec<u8>>) -> Result<Option<Moment>> {
        let _lock = self.lock()?;
        let sight = if self.is_withdrawn(moment.at.instant)? { Sight::Untaken } else { sight };
        let amended = self.store.atomically(|| {
            let amended = self.store.amend_moment(moment.id, |moment| moment.sight = sight)?;
            amended.iter().filter(|_| sight == Sight::Read).try_for_each(|moment| self.index_moment(moment, text))?;
            Ok(amended)
        })?;
        if let Some(picture) = picture.filter(|_| amended.is_some() && sight == Sight::Read) {
            self.memory.queue(moment.id, picture);
        }
        self.publish(moment.at.day())?;
        Ok(amended)
    }

    pub(crate) fn index_moment(&self, moment: &Moment, text: &str) -> nisse_store::Result<()> {
        let activity = &moment.activity;
        if activity.title.is_empty() && text.is_empty() {
            return Ok(());
        }
        let entry = Entry {
            subject: Source::Moments.record(moment.id),
            origin: if moment.sight == Sight::Saved { Origin::Screenshot } else { Origin::Moment },
            at: moment.at.instant,
            app: activity.app.clone(),
            title: activity.title.clone(),
            text: text.to_owned(),
        };
        index(self.store, &entry, &activity.app_id)
    }
}

pub(crate) fn why(answer: Answer) -> Option<String> {
    Some(if let Answer::Failed(why) = answer { why } else { "the worker's answer made no sense".to_owned() })
}
