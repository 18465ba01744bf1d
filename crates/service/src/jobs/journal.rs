//! The jobs that keep the journal.

use std::sync::Mutex;
use std::time::Duration;

use jiff::civil::time;
use nisse_filing::count;
use nisse_journal::Tally;
use nisse_settings::Settings;
use nisse_store::LocalTime;
use nisse_work::Cadence;

use super::due::Queue;
use super::{Due, InPause, Job, Work};
use crate::threads::lock;

const TIME_TO_LOOK: Duration = Duration::from_secs(45);
const TIME_TO_WRITE: Duration = Duration::from_secs(120);

fn journal_off(settings: &Settings) -> Option<&'static str> {
    (!settings.journal.enabled).then_some("the journal is off; `nisse enable journal` turns it on")
}

fn replies(Tally { taken, refused }: Tally) -> String {
    format!("took {taken} of the model's replies, and refused {refused}")
}

impl Job {
    /// Looks at the screen.
    pub const MOMENT: Self = Self {
        name: "moment",
        purpose: "Notes a moment",
        timeout: Some(TIME_TO_LOOK),
        in_pause: InPause::Never,
        why_off: journal_off,
        model: |_| None,
        due: |plan| {
            let interval = plan.journal.settings.journal.interval.0;
            Ok(if plan.known.present { plan.by(Cadence::Every(interval)) } else { Due::No })
        },
        work: Work::Recorded(|journal, _| {
            Ok(if journal.note_moment()?.is_some() { "noted a moment" } else { "found nothing to note" }.to_owned())
        }),
    };

    pub(crate) const SCREENSHOTS: Self = Self {
        name: "screenshots",
        purpose: "Adds new images from the screenshots folder",
        timeout: Some(TIME_TO_LOOK),
        in_pause: InPause::Never,
        why_off: |settings| {
            let is_unset = settings.journal.screenshots_folder.path().is_none();
            journal_off(settings).or(is_unset.then_some("journal.screenshots_folder is not set"))
        },
        model: |_| None,
        due: |plan| Ok(plan.by_queue(Queue::of(plan.journal.screenshots_may_wait(), true))),
        work: Work::Recorded(|journal, _| {
            // Two looks at the folder at once would add an image twice.
            static LOOKING: Mutex<()> = Mutex::new(());
            let _alone = lock(&LOOKING);
            Ok(format!("added {}", count(journal.add_screenshots()?, "image")))
        }),
    };

    pub(super) const DIGEST: Self = Self {
        name: "digest",
        purpose: "Writes a digest",
        timeout: Some(TIME_TO_WRITE),
        in_pause: InPause::OnlyOnRequest,
        why_off: journal_off,
        model: |_| None,
        due: |plan| {
            let times = plan.journal.settings.journal.digest_times.iter().map(|at| at.0);
            Ok(plan.by(Cadence::Daily(times.collect())))
        },
        work: Work::Recorded(|journal, _| {
            Ok(if journal.write_digest(LocalTime::now())? { "wrote a digest" } else { "had nothing new to tell" }
                .to_owned())
        }),
    };

    pub(super) const YESTERDAY: Self = Self {
        name: "yesterday",
        purpose: "Sums up the day before",
        timeout: Some(TIME_TO_WRITE),
        in_pause: InPause::OnlyOnRequest,
        why_off: journal_off,
        model: |_| None,
        due: |plan| Ok(plan.by(Cadence::Daily(vec![time(0, 5, 0, 0)]))),
        work: Work::Recorded(|journal, _| {
            journal.sum_up_yesterday()?;
            Ok("summed up the day before".to_owned())
        }),
    };

    pub(crate) const DESCRIBE: Self = Self {
        name: "describe",
        purpose: "Has the vision model describe moments",
        timeout: None,
        in_pause: InPause::OnlyOnRequest,
        why_off: |settings| {
            journal_off(settings).or(settings.model.for_vision().is_none().then_some("model.vision_name is not set"))
        },
        model: |settings| settings.model.for_vision(),
        due: |plan| {
            let at_once = plan.journal.settings.journal.model_at_once;
            Ok(plan.by_queue(Queue::of(plan.runner.memory.pictures() > 0, at_once)))
        },
        work: Work::Recorded(|journal, carry_on| Ok(replies(journal.describe_pictures(carry_on)?))),
    };

    pub(crate) const PROSE: Self = Self {
        name: "prose",
        purpose: "Has the chat model write herald lines and digests",
        timeout: None,
        in_pause: InPause::OnlyOnRequest,
        why_off: |settings| {
            let is_unset = settings.model.for_prose(&settings.prose).is_none();
            journal_off(settings).or(is_unset.then_some("neither model.name nor prose.name is set"))
        },
        model: |settings| settings.model.for_prose(&settings.prose),
        due: |plan| {
            let settings = plan.journal.settings;
            let model = settings.model.for_prose(&settings.prose);
            let at_once = model.is_some_and(|model| plan.journal.may_ask_at_once(&model));
            Ok(plan.by_queue(Queue::of(plan.journal.prose_waits()?, at_once)))
        },
        work: Work::Recorded(|journal, carry_on| Ok(replies(journal.write_prose(carry_on)?))),
    };
}
