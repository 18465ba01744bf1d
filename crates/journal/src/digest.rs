//! A few sentences on what the last entries' time went to.

use jiff::{SignedDuration, Timestamp};
use nisse_store::{Doing, LocalTime, Moment};

use crate::Result;
use crate::describe::Told;
use crate::figures::{capitalised, clipped, counted, listed, part_of_day, roughly};
use crate::journal::Journal;
use crate::scene::line;
use crate::work::stays::{Stay, stays_within};
use crate::work::topics::{Topic, topics};

const ENTRIES: u32 = 36;
/// A gap counts as a break from this length.
const BREAK: SignedDuration = SignedDuration::from_mins(5);

/// What a digest is written from.
pub(crate) struct Material {
    pub greeting: String,
    at: LocalTime,
    moments: Vec<Moment>,
    stays: Vec<Stay>,
}

impl Journal<'_> {
    /// Writes a digest, and says so; but not if nothing has been noted since the last, and the owner did not ask.
    pub fn write_digest(&self, at: LocalTime) -> Result<bool> {
        let lock = self.lock()?;
        let Some(material) = self.material(at, Timestamp::MIN)? else { return Ok(false) };
        let told = self.store.last_digest()?.map(|digest| digest.at.instant).filter(|told| *told <= at.instant);
        if !self.asked && material.moments.iter().all(|moment| Some(moment.at.instant) <= told) {
            return Ok(false);
        }
        let model = self.settings.model.for_prose(&self.settings.prose);
        let at_once = model.clone().filter(|model| self.asked || self.may_ask_at_once(model));
        let waits = model.is_some() && at_once.is_none();
        let digest = self.store.add_digest(at, material.moments[0].at.instant, &material.told(), waits)?;
        self.publish(at.day())?;
        let gathered = Timestamp::now();
        drop(lock);
        if let Some(Err(error)) = at_once.map(|model| self.polish_digest(&mut self.chat(model), &digest, gathered)) {
            self.store.amend_digest(digest.id, None, true)?;
            return Err(error);
        }
        Ok(true)
    }

    pub(crate) fn material(&self, at: LocalTime, since: Timestamp) -> Result<Option<Material>> {
        let mut moments = self.store.last_moments(at.instant, ENTRIES)?;
        moments.retain(|moment| moment.at.instant >= since);
        let Some(first) = moments.first() else { return Ok(None) };
        let account = || whoami::realname().ok().and_then(|name| name.split([' ', ',']).next().map(str::to_owned));
        let name = Some(self.settings.journal.owner_name.clone()).filter(|name| !name.is_empty()).or_else(account);
        let name =
            name.filter(|name| !name.is_empty()).map(|name| format!(", {}", line(&name, 60))).unwrap_or_default();
        let greeting = format!("Good {}{name}.", part_of_day(at.civil().hour()).replace("night", "evening"));
        Ok(Some(Material { greeting, at, stays: stays_within(self.store, first.at, at)?, moments }))
    }
}

impl Material {
    /// The digest that needs no model.
    pub fn told(&self) -> String {
        let first = self.moments[0].at;
        let since = match (self.at.day() - first.day()).get_days() {
            ..=0 => first.clock(),
            1 => format!("{} yesterday", first.clock()),
            _ => format!("{} on {}", first.clock(), first.day()),
        };
        let present = self.stays.iter().filter(|stay| stay.activity.doing.is_present());
        let seconds = present.map(Stay::length).sum::<SignedDuration>().as_secs();
        let runs = self.stays.chunk_by(|one, next| one.activity.doing.is_present() == next.activity.doing.is_present());
        let is_rest = |stay: &&Stay| matches!(stay.activity.doing, Doing::Away | Doing::Locked | Doing::Asleep);
        let breaks =
            runs.filter(|run| run.iter().filter(is_rest).map(Stay::length).sum::<SignedDuration>() >= BREAK).count();
        let breaks = if breaks > 0 { format!(", with {}", counted(breaks, "break")) } else { String::new() };
        let mut topics = topics(&self.stays);
        topics.retain(|topic| topic.seconds >= 60);
        let mut sentences = vec![self.greeting.clone()];
        match &topics[..] {
            [] => sentences.extend(self.without_times(&since)),
            [longest, others @ ..] => {
                sentences.push(format!("Since {since} you have spent {} here{breaks}.", roughly(seconds)));
                sentences.push(format!("{} went to {}.", capitalised(&roughly(longest.seconds)), shown_by(longest, 3)));
                let others = others.iter().take(3).map(|it| format!("{} to {}", roughly(it.seconds), shown_by(it, 1)));
                let others: Vec<String> = others.collect();
                sentences.extend((!others.is_empty()).then(|| format!("You also gave {}.", listed(&others))));
            }
        }
        sentences.join(" ")
    }

    /// With less than a minute of anything, the entries are all that there is to tell.
    fn without_times(&self, since: &str) -> [String; 2] {
        let mut apps: Vec<String> = self.moments.iter().map(|moment| moment.activity.app.clone()).collect();
        apps.sort();
        apps.dedup();
        apps.retain(|app| !app.is_empty());
        let places = if apps.is_empty() {
            String::new()
        } else {
            format!(", with {} in use", listed(&apps[..apps.len().min(4)]))
        };
        let latest =
            self.moments.iter().map(|it| &it.activity).rfind(|it| it.doing == Doing::Window && !it.title.is_empty());
        let noted = format!("Since {since} we have noted {} together{places}.", counted(self.moments.len(), "moment"));
        let last = match latest {
            Some(window) => format!("Along the way there was “{}”.", clipped(&window.title, 14)),
            None => format!("The latest was at {}.", self.moments[self.moments.len() - 1].at.clock()),
        };
        [noted, last]
    }

    /// The same facts and the entries, without their herald lines, for a chat model.
    pub fn written(&self) -> String {
        let entry = |moment: &Moment| format!("{} {}\n", moment.at.clock(), clipped(&Told::of(moment).description, 30));
        format!("Entries:\n{}\nIn sum: {}", self.moments.iter().map(entry).collect::<String>(), self.told())
    }
}

/// A topic's name, with up to `most` of the things that took longest in it.
fn shown_by(topic: &Topic, most: usize) -> String {
    let things: Vec<String> =
        topic.highlights.iter().take(most).map(|thing| format!("“{}”", clipped(thing, 10))).collect();
    if things.is_empty() { topic.name.clone() } else { format!("{} ({})", topic.name, listed(&things)) }
}
