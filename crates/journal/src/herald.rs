//! The herald's sentence on a moment: the facts that it may draw on, and what it says without a model.

use jiff::{SignedDuration, ToSpan};
use nisse_recall::Phrase;
use nisse_store::{Activity, Doing, LocalTime, Moment};

use crate::Result;
use crate::describe::Told;
use crate::figures::{capitalised, clipped, counted, part_of_day, spoken};
use crate::journal::Journal;
use crate::work::Matcher;
use crate::work::stays::stays_within;
use crate::work::subjects::{file_in, subject};

pub(crate) const MOST_WORDS: usize = 30;
/// A glance elsewhere that is shorter than this does not end a stay.
const GLANCE: SignedDuration = SignedDuration::from_secs(30);

/// Each line's needs, then the line. A line is used only when all that it needs is so.
const LINES: &str = include_str!("herald.txt");

const BROWSERS: [&str; 5] = ["firefox", "librewolf", "chrom", "brave", "vivaldi"];
/// What an app or a site gives away of a pastime.
const PASTIMES: &[(&str, &[&str])] = &[
    ("video", &["youtube", "netflix", "twitch", "vimeo", "mpv", "vlc", "totem", "celluloid"]),
    ("mail", &["gmail", "thunderbird", "evolution", "geary", "kmail"]),
    ("chat", &["slack", "discord", "telegram", "whatsapp"]),
];

#[derive(Clone, Debug, Default)]
pub(crate) struct Facts {
    pub description: String,
    /// The app, or what is done in it; none for a private window or no window.
    pub pastime: Option<String>,
    /// The window's file or subject, and its project.
    pub subject: Option<String>,
    pub project: Option<String>,
    /// Seconds of that project today.
    pub project_today: i64,
    pub private: bool,
    /// Seconds of the present stay in it, and of the whole day's.
    pub stay: i64,
    pub today: i64,
    /// Changes of app in the last hour.
    pub switches: usize,
    pub open_apps: usize,
    pub clock: String,
    pub hour: i8,
    pub missions: Vec<String>,
    /// The mission that the window's title seems to be about.
    pub pursued: Option<usize>,
    pub fires: usize,
    /// The day's earlier lines, newest first.
    pub earlier: Vec<String>,
}

fn pastime(activity: &Activity) -> Option<String> {
    // A site puts its name last in a page's title, after a dash or a bar.
    let browsing = BROWSERS.iter().any(|browser| activity.app_id.to_lowercase().contains(browser));
    let site = activity
        .title
        .rsplit(['-', '—', '–', '|'])
        .nth(1)
        .filter(|site| browsing && !site.trim().contains(' '))
        .unwrap_or_default();
    let named =
        |name: &&str| Phrase::new(name).is_some_and(|name| name.stands_in(&format!("{} {site}", activity.app_id)));
    let known = PASTIMES.iter().find(|(_, names)| names.iter().any(named)).map(|(pastime, _)| (*pastime).to_owned());
    (activity.doing == Doing::Window).then(|| known.unwrap_or_else(|| clipped(&activity.app, 3)))
}

impl Journal<'_> {
    pub(crate) fn herald_facts(&self, moment: &Moment) -> Result<Facts> {
        let (at, now) = (moment.at, pastime(&moment.activity));
        let spans = stays_within(self.store, LocalTime { instant: at.instant - 24.hours(), ..at }, at)?;
        let (mut stay, mut today, mut reached) = (SignedDuration::ZERO, SignedDuration::ZERO, at.instant);
        for span in
            spans.iter().rev().filter(|span| span.activity.app == moment.activity.app && pastime(&span.activity) == now)
        {
            today += span.length() * i32::from(span.from.day() == at.day());
            if reached.duration_since(span.to) < GLANCE {
                (stay, reached) = (stay + span.length(), span.from.instant);
            }
        }
        let mut apps: Vec<_> =
            spans.iter().filter(|span| span.to > at.instant - 1.hour()).map(|span| &span.activity.app).collect();
        apps.retain(|app| !app.is_empty());
        apps.dedup();
        let missions: Vec<String> =
            self.store.missions(false)?.into_iter().take(3).map(|mission| mission.text).collect();
        let is_about = |mission: &String| {
            let words =
                mission.split_whitespace().filter(|word| word.len() > 2 && !["the", "and", "for"].contains(word));
            let (shared, other): (Vec<_>, Vec<_>) =
                words.filter_map(Phrase::new).partition(|word| word.stands_in(&moment.activity.title));
            !shared.is_empty() && shared.len() >= other.len()
        };
        let project = Matcher::load(self.store)?.project_of(&moment.activity).map(str::to_owned);
        let of_project = spans.iter().filter(|stay| stay.project == project && stay.from.day() == at.day());
        // Its sentence must stay one sentence.
        let subject = file_in(&moment.activity).unwrap_or_else(|| subject(&moment.activity));
        let subject = clipped(&subject.replace(['!', '?'], "").replace(". ", " "), 7);
        let earlier = self.store.moments(at.day())?.into_iter().rev().filter(|other| other.at.instant < at.instant);
        Ok(Facts {
            description: Told::of(moment).description,
            subject: Some(subject).filter(|subject| !subject.is_empty() && now.is_some()),
            project_today: of_project.map(|stay| stay.length()).sum::<SignedDuration>().as_secs(),
            project,
            pastime: now,
            private: moment.activity.doing == Doing::Private,
            stay: stay.as_secs(),
            today: today.as_secs(),
            switches: apps.len().saturating_sub(1),
            open_apps: moment.others.len() + 1,
            clock: at.clock(),
            hour: at.civil().hour(),
            pursued: missions.iter().position(is_about),
            missions,
            fires: self.fires,
            earlier: earlier.filter_map(|other| other.herald).collect(),
        })
    }
}

impl Facts {
    fn has(&self, need: &str) -> bool {
        let in_app = self.pastime.is_some();
        match need {
            "app" => in_app,
            "subject" => self.subject.is_some(),
            "nameless" => in_app && self.subject.is_none() && self.stay < 300,
            "project" => self.project.is_some() && self.project_today >= 300,
            "idle" => !in_app && !self.private,
            "private" => self.private,
            "fresh" => in_app && (1..120).contains(&self.stay),
            "stay" => in_app && self.stay >= 300,
            "long" => in_app && self.stay >= 2400,
            "today" => in_app && self.today >= 1200 && self.today > self.stay + 300,
            "video" => self.pastime.as_deref() == Some("video"),
            "restless" => self.switches >= 12,
            "crowded" => self.open_apps >= 6,
            "night" => part_of_day(self.hour) == "night",
            "early" => (5..8).contains(&self.hour),
            "waiting" => !self.missions.is_empty() && self.pursued.is_none(),
            "pursued" => self.pursued.is_some(),
            "fire" => self.fires > 0,
            _ => false,
        }
    }

    fn fill(&self, line: &str) -> String {
        let mission = self.missions.get(self.pursued.unwrap_or(self.earlier.len() % self.missions.len().max(1)));
        let mission = mission.map(|mission| clipped(&mission.replace(['!', '?'], "").replace(". ", " "), 7));
        let value = |name: &str| match name {
            "app" => self.pastime.clone().unwrap_or_default(),
            "subject" => format!("“{}”", self.subject.as_deref().unwrap_or_default().trim_end_matches('.')),
            "project" => clipped(self.project.as_deref().unwrap_or_default(), 4),
            "billed" => spoken(self.project_today),
            "stay" => spoken(self.stay),
            "today" => spoken(self.today),
            "switches" => counted(self.switches, "change"),
            "apps" => counted(self.open_apps, "app"),
            "fires" => counted(self.fires, "job"),
            "clock" => self.clock.clone(),
            "part" => part_of_day(self.hour).to_owned(),
            _ => format!("“{}”", mission.as_deref().unwrap_or_default().trim_end_matches('.')),
        };
        // Braces only ever come from the line, so no value is filled in twice.
        let filled = line
            .split(['{', '}'])
            .enumerate()
            .map(|(index, piece)| if index % 2 == 1 { value(piece) } else { piece.to_owned() });
        capitalised(&filled.collect::<String>())
    }

    /// The same facts, for a chat model.
    pub fn written(&self) -> String {
        let mut lines = vec![
            format!("Time: {}, in the {}", self.clock, part_of_day(self.hour)),
            format!("Now: {}", self.description),
        ];
        if let Some(pastime) = self.pastime.as_ref().filter(|_| self.stay >= 60) {
            lines.push(format!("Time on {pastime}: {} in a row, {} today", spoken(self.stay), spoken(self.today)));
        }
        lines.extend(
            self.project.iter().map(|project| format!("Its project: {project}, {} today", spoken(self.project_today))),
        );
        lines.extend(self.missions.iter().map(|mission| format!("The owner means to: {mission}")));
        lines.push(format!("Background jobs that keep failing: {}", self.fires));
        lines.join("\n")
    }
}

/// Of the lines that are true, the one that has gone longest unsaid; and of those, the one that says most.
pub(crate) fn compose(facts: &Facts) -> String {
    let lines = LINES.lines().filter_map(|line| line.split_once(": "));
    let true_lines = lines.filter(|(needs, _)| needs.split(' ').all(|need| facts.has(need)));
    let worth = |(needs, line): &(&str, &str)| {
        let mark = line.split(['{', '}']).max_by_key(|piece| piece.len()).unwrap_or_default().to_lowercase();
        let unsaid = facts.earlier.iter().position(|said| said.to_lowercase().contains(&mark)).unwrap_or(usize::MAX);
        (unsaid, needs.split(' ').count(), line.matches('{').count())
    };
    let short = true_lines.filter(|(_, line)| facts.fill(line).split_whitespace().count() <= MOST_WORDS);
    short.rev().max_by_key(worth).map(|(_, line)| facts.fill(line)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grounding::herald_line;

    #[test]
    fn every_line_passes_the_checks_that_a_model_must() {
        let facts = Facts {
            pastime: Some("Visual Studio Code".into()),
            subject: Some("totals.rs".into()),
            description: "In Visual Studio Code: “totals.rs”.".into(),
            project: Some("Barn".into()),
            project_today: 4000,
            stay: 9000,
            today: 20_000,
            switches: 31,
            open_apps: 7,
            clock: "23:40".into(),
            hour: 23,
            missions: vec!["File the tax return. Really! Before the end of the month".into()],
            fires: 2,
            ..Facts::default()
        };
        let all = format!("{} Visual Studio Code 31 7", facts.written());
        for (needs, line) in LINES.lines().map(|line| line.split_once(": ").unwrap()) {
            let line = facts.fill(line);
            assert_eq!(herald_line(&line, &all, &[]), Ok(line.clone()), "{line}");
            assert!(needs.split(' ').all(|need| include_str!("herald.rs").contains(&format!("\"{need}\""))), "{needs}");
        }
    }

    #[test]
    fn an_hour_of_video_is_never_told_the_same_way_twice() {
        let mut facts = Facts {
            pastime: Some("video".into()),
            missions: vec!["the tax return".into()],
            hour: 14,
            ..Facts::default()
        };
        for minutes in (40..100).step_by(5) {
            (facts.stay, facts.today) = (minutes * 60, minutes * 60);
            let line = compose(&facts);
            facts.earlier.insert(0, line);
        }
        assert_eq!(facts.earlier[11], "Forty minutes of video, and “the tax return” has been very decent about it.");
        let endings: std::collections::BTreeSet<_> =
            facts.earlier.iter().map(|line| &line[line.len() - 15..]).collect();
        assert_eq!(endings.len(), 12, "{:#?}", facts.earlier);
    }
}
