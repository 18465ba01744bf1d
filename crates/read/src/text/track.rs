//! GPS tracks and maps: GPX, KML and TCX.

use super::paths::Picked;
use crate::draft::Draft;
use crate::input::{listed, year_first_date};
use crate::{Kind, Trouble};

/// Root elements, in lower case.
pub const ROOTS: &str = "gpx kml trainingcenterdatabase";

const TITLE: &str = "/trk/name /rte/name /metadata/name /gpx/name /Document/name /Folder/name /Course/Name";
const AUTHOR: &str = "/author/name";
/// The time in a file's header is when it was exported.
const START: &str = "/trkpt/time /Track/when /TimeSpan/begin /Activity/Id";
const WORDS: &str = "/trk/type /desc /wpt/name /Placemark/name";

pub fn read(text: &str, draft: &mut Draft) -> Result<(), Trouble> {
    draft.facts.kind = Kind::Track;
    let picked = Picked::from(text, &[TITLE, AUTHOR, START, WORDS])?;
    draft.facts.title = picked.first(TITLE).filter(|title| is_chosen(title));
    draft.facts.author = picked.first(AUTHOR);
    // A planned route has made-up times that count from 1970.
    draft.facts.date = picked.all(START).next().and_then(year_first_date).filter(|day| day.year() > 1970);
    picked.all(TITLE).chain(picked.all(WORDS)).for_each(|line| draft.line(line));
    Ok(())
}

/// Whether it is more than what a device calls any track.
fn is_chosen(title: &str) -> bool {
    let lower = title.to_lowercase();
    let mut words = lower.split(|c: char| !c.is_alphabetic());
    words.any(|word| word.len() > 2 && !listed("active log track current untitled unnamed new route", word))
}
