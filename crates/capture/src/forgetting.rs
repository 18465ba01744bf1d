//! Removes folders for good, in two steps with the deletion of their rows between.
//!
//! A folder that is set aside has a dot-name, which no stock-taking sees. So a kill between the steps cannot bring a
//! segment back, and whoever next calls [`Shelf::destroy_set_aside`] finishes the work.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::ops::Range;
use std::time::Duration;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::name::{Place, begun};
use crate::shelf::{Medium, Shelf, media_in};
use crate::{Error, Result};

pub(crate) const IMPORTING: &str = ".importing";
const SET_ASIDE: &str = ".forgotten-";
/// The longest that a segment can be set to be.
const LONGEST: Duration = Duration::from_secs(3600);
/// How much may have been recorded and not yet written.
const UNWRITTEN: Duration = Duration::from_secs(5);

/// A segment's folder in any state: whole, open, orphaned or failed.
#[derive(Clone, Debug, PartialEq)]
pub struct Footage {
    /// `DAY/STREAM/NAME`.
    pub place: String,
    /// The time that it may cover.
    pub time: Range<Timestamp>,
}

impl Footage {
    /// Whether it is being recorded, or was when nisse was killed.
    pub fn is_open(&self) -> bool {
        self.place.ends_with(".incomplete")
    }
}

/// `DAY/STREAM/HHMMSS`, which a folder keeps through every change of name.
fn start_of(place: &str) -> Option<&str> {
    place.get(..place.rfind('/')? + "/HHMMSS".len())
}

impl Shelf {
    /// The folders that overlap a time, going by their names and their files.
    pub fn footage(&self, time: &Range<Timestamp>) -> Result<Vec<Footage>> {
        self.check_present()?;
        let (zone, mut found) = (TimeZone::system(), Vec::new());
        for place in self.folders()? {
            let covered = self.covered(&place, &zone)?;
            let covered = covered.filter(|covered| covered.start < time.end && time.start < covered.end);
            found.extend(covered.map(|time| Footage { place, time }));
        }
        Ok(found)
    }

    fn covered(&self, place: &str, zone: &TimeZone) -> Result<Option<Range<Timestamp>>> {
        let Some(named) = start_of(place).and_then(begun) else { return Ok(None) };
        // In the hour that daylight saving repeats, a name stands for two instants.
        let instants = || zone.to_ambiguous_timestamp(named.began);
        let (Ok(earlier), Ok(later)) = (instants().earlier(), instants().later()) else { return Ok(None) };
        let after = |began: Timestamp, length: Duration| began.saturating_add(length).unwrap_or(Timestamp::MAX);
        if let Ok(whole) = place.trim_end_matches(".failed").parse::<Place>() {
            return Ok(Some(earlier..after(later, Duration::from_secs(u64::from(whole.seconds) + 1))));
        }
        let folder = self.root.join(place);
        let paths = media_in(&folder)?.into_iter().map(|medium| medium.path).chain([folder]);
        let written = paths.filter_map(|path| Timestamp::try_from(path.metadata().ok()?.modified().ok()?).ok()).max();
        let began = if written >= Some(later) { later } else { earlier };
        Ok(Some(began..after(written.unwrap_or(began).clamp(began, after(began, LONGEST)), UNWRITTEN)))
    }

    /// Whether a folder holds video.
    pub fn has_video(&self, place: &str) -> Result<bool> {
        Ok(media_in(&self.root.join(place))?.iter().any(Medium::is_video))
    }

    /// Takes folders off the shelf, in a way that outlasts a power cut. One that is not there is no error.
    pub fn set_aside(&self, places: &[&str]) -> Result<()> {
        let mut moved = false;
        for place in places {
            self.check_present()?;
            if self.hide(place)? {
                moved = true;
            } else if place.ends_with(".incomplete") {
                // Recovery has just finished it.
                for renamed in self.folders()?.iter().filter(|other| start_of(other) == start_of(place)) {
                    moved |= self.hide(renamed)?;
                }
            }
        }
        let sync = || File::open(&self.root).and_then(|root| root.sync_all()).map_err(Error::at(&self.root));
        if moved { sync() } else { Ok(()) }
    }

    fn hide(&self, place: &str) -> Result<bool> {
        let (folder, aside) = (self.root.join(place), self.root.join(SET_ASIDE.to_owned() + &place.replace('/', "-")));
        destroy(&aside)?;
        match fs::rename(&folder, aside) {
            Ok(()) => {
                let _ = folder.ancestors().skip(1).take(place.matches('/').count()).try_for_each(fs::remove_dir);
                Ok(true)
            }
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
            Err(error) => Err(Error::at(&folder)(error)),
        }
    }

    /// Deletes all that has been set aside.
    pub fn destroy_set_aside(&self) -> Result<()> {
        // An import that was cut short leaves a segment there, and the next brings it again.
        self.hide(IMPORTING)?;
        let entries = match fs::read_dir(&self.root) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
            entries => entries.map_err(Error::at(&self.root))?,
        };
        let mut aside = entries.flatten().filter(|entry| entry.file_name().to_string_lossy().starts_with(SET_ASIDE));
        aside.try_for_each(|entry| destroy(&entry.path()))
    }
}

fn destroy(folder: &std::path::Path) -> Result<()> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(Error::at(folder)(error)),
        _ => Ok(()),
    }
}
