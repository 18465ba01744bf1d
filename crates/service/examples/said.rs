//! Puts words into a segment of `NISSE_HOME` for the browser tests, as transcription would:
//! `said DAY/STREAM/NAME MILLISECONDS microphone|speakers TEXT`.

use std::time::Duration;

use nisse_capture::Shelf;
use nisse_settings::Paths;
use nisse_store::{Entry, LocalTime, Origin, Passage, Source, Store};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, place, offset, side, text] = &arguments[..] else {
        return Err("usage: said PLACE MILLISECONDS SIDE TEXT".into());
    };
    let paths = Paths::under(&Paths::chosen_home()?.ok_or("set NISSE_HOME")?);
    paths.create()?;
    let store = Store::open(&paths.database())?;
    Shelf::new(&paths).take_stock(&store)?;
    let segment = store.segment_at(place)?.ok_or("there is no such segment")?;
    let at = segment.at.instant + Duration::from_millis(offset.parse()?);
    let passage = Passage {
        id: 0,
        segment: segment.id,
        at: LocalTime { instant: at, ..segment.at },
        ended: at + Duration::from_secs(3),
        side: serde_json::from_value(side.as_str().into())?,
    };
    let (subject, text) = (Source::Passages.record(store.add_passage(&passage)?), text.clone());
    let entry = Entry { subject, origin: Origin::Speech, at, app: String::new(), title: String::new(), text };
    nisse_recall::index(&store, &entry, "")?;
    store.set_unheard(segment.id, None)?;
    Ok(())
}
