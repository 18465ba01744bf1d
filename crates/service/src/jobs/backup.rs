//! The daily backup.

use jiff::{SignedDuration, Timestamp};
use nisse_settings::Paths;
use nisse_store::{BackupKind, Made, Store};
use nisse_work::{Crew, Interrupted};

use super::{Circumstances, Due, InPause, Job, Work};

const HOUR: SignedDuration = SignedDuration::from_hours(1);
const DAY: SignedDuration = SignedDuration::from_hours(24);
/// What a backup leaves free, so that it is never what fills the disk.
const SPARE_BYTES: u64 = 16_000_000;

impl Job {
    pub(super) const BACKUP: Self = Self {
        name: "backup",
        purpose: "Checks the database, and backs it up",
        timeout: None,
        in_pause: InPause::GoesOn,
        why_off: |_| None,
        model: |_| None,
        due: |plan| {
            let made = plan.journal.store.backups().find(BackupKind::Whole).map(|backup| backup.at);
            Ok(due(made, plan.last_run, plan.known))
        },
        work: Work::Recorded(|journal, _| run(journal.store, journal.paths, journal.crew)),
    };
}

/// A day after the last backup, or an hour after the start if there is none. It waits for the gate as long again.
fn due(made: Option<Timestamp>, tried: Option<Timestamp>, known: Circumstances) -> Due {
    // A time in the future means that the clock has been set back.
    let past = |time: &Timestamp| *time <= known.now;
    let (from, period) = made.filter(past).map_or((known.started.min(known.now), HOUR), |made| (made, DAY));
    let wanted = (from + period).max(tried.filter(past).map_or(Timestamp::MIN, |tried| tried + HOUR));
    match from + period * 2 {
        latest if known.now < wanted || latest <= known.now => Due::At(wanted),
        latest => Due::WhenAwayOr(latest),
    }
}

/// Backs the database up now, and says what came of it.
pub fn run(store: &Store, paths: &Paths, crew: &Crew) -> anyhow::Result<String> {
    let ledger = store.backups().find(BackupKind::Ledger).map_or(0, |backup| backup.bytes);
    let (needed, disk) = (store.bytes()? + ledger + SPARE_BYTES, nisse_sense::disk_space(paths.data())?);
    if disk.total_bytes > 0 && disk.free_bytes < needed {
        store.save_ledger()?;
        let (megabytes, folder) = (needed.div_ceil(1_000_000), paths.data().display());
        anyhow::bail!("no whole backup was made, as it needs {megabytes} MB free in {folder}; make room there");
    }
    match store.back_up(&|| crew.is_frozen() || crew.is_dismissed())? {
        Made::New => Ok("checked the database, and backed it up".to_owned()),
        Made::Unchanged => Ok("checked the database; nothing has changed since the last backup".to_owned()),
        Made::Forgetting => anyhow::bail!("a forgetting is unfinished; `nisse jobs run upkeep` finishes it"),
        Made::Stopped => Err(Interrupted.into()),
    }
}
