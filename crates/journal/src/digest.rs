//! A few warm sentences on the last entries.

use jiff::{SignedDuration, Timestamp};
use nisse_store::{Doing, LocalTime, Moment, Span};

use crate::Result;
use crate::describe::Told;
use crate::figures::{clipped, counted, listed, part_of_day, roughly};
use crate::journal::Journal;
use crate::scene::line;
use crate::timeline::{TimeReport, spans_within};

const ENTRIES: u32 = 36;
/// A gap counts as a break from this length.
const BREAK: SignedDuration = SignedDuration::from_mins(5);

/// What a digest is written from.
pub(crate) struct Material {
    pub greeting: String,
    at: LocalTime,
    moments: Vec<Moment>,
    spans: Vec<Span>,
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
        Ok(Some(Material { greeting, at, spans: spans_within(self.store, first.at, at)?, moments }))
    }
}

impl Material {
    /// The digest that needs no model.
    pub fn told(&self) -> String {
        let (first, report) = (self.moments[0].at, TimeReport::of(&self.spans));
        let since = match (self.at.day() - first.day()).get_days() {
            ..=0 => first.clock(),
            1 => format!("{} yesterday", first.clock()),
            _ => format!("{} on {}", first.clock(), first.day()),
        };
        let named = report.apps.iter().filter(|app| app.seconds >= 60 && !["private", "desktop"].contains(&&*app.app));
        let named: Vec<_> = named.take(3).collect();
        let time = match &named[..] {
            [] => {
                let mut apps: Vec<String> = self.moments.iter().map(|moment| moment.activity.app.clone()).collect();
                apps.sort();
                apps.dedup();
                apps.retain(|app| !app.is_empty());
                let places = if apps.is_empty() {
                    String::new()
                } else {
                    format!(", with {} in use", listed(&apps[..apps.len().min(4)]))
                };
                format!("Since {since} we have noted {} together{places}.", counted(self.moments.len(), "moment"))
            }
            apps => {
                let shares: Vec<String> =
                    apps.iter().map(|app| format!("{} in {}", roughly(app.seconds), app.app)).collect();
                format!("Since {since} you have spent {} here, with {}.", roughly(report.seconds), listed(&shares))
            }
        };
        let longest = named
            .iter()
            .flat_map(|app| &app.titles)
            .max_by_key(|title| title.seconds)
            .filter(|title| title.seconds >= 60);
        let latest = self
            .moments
            .iter()
            .rfind(|moment| moment.activity.doing == Doing::Window && !moment.activity.title.is_empty());
        let subject = match (longest, latest) {
            (Some(held), _) => Some(format!("You gave {} to “{}”.", roughly(held.seconds), clipped(&held.title, 14))),
            (_, Some(moment)) => Some(format!("Along the way there was “{}”.", clipped(&moment.activity.title, 14))),
            _ => None,
        };
        let stays =
            self.spans.chunk_by(|one, next| one.activity.doing.is_present() == next.activity.doing.is_present());
        let is_rest = |span: &&Span| matches!(span.activity.doing, Doing::Away | Doing::Locked | Doing::Asleep);
        let breaks =
            stays.filter(|stay| stay.iter().filter(is_rest).map(Span::length).sum::<SignedDuration>() >= BREAK).count();
        let farewell = [
            "it has been good to keep you company",
            "the house is the better for having you in it",
            "I am glad to have been along",
        ];
        let farewell = farewell[usize::from(self.at.civil().hour().unsigned_abs() / 3) % farewell.len()];
        let close = match breaks {
            0 => format!("{}.", crate::figures::capitalised(farewell)),
            breaks => format!("You took {}, and {farewell}.", counted(breaks, "break")),
        };
        [Some(self.greeting.clone()), Some(time), subject, Some(close)]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// The same facts and the entries, without their herald lines, for a chat model.
    pub fn written(&self) -> String {
        let entry = |moment: &Moment| format!("{} {}\n", moment.at.clock(), clipped(&Told::of(moment).description, 30));
        format!("Entries:\n{}\nIn sum: {}", self.moments.iter().map(entry).collect::<String>(), self.told())
    }
}
