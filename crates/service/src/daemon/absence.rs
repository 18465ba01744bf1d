//! What an absence is. All that is filed during one is one run for undo.

use std::time::Duration;

use nisse_sense::{Presence, Source};

/// Where nothing can be sensed, so long a time without work ends an absence.
const LONGEST_LULL: Duration = Duration::from_secs(3 * 3600);

/// How far the gate has come with the work that waits.
#[derive(Clone, Copy)]
pub enum Progress {
    /// There has been none for this long.
    NoWork(Duration),
    /// It has just come, and the terminals have not been looked at yet.
    Starting,
    Measured,
}

/// Whether the absence is over. Terminals are looked at only while there is work; until then, "not idle" is no sighting.
pub fn has_ended(here: &Presence, progress: Progress) -> bool {
    match (here.source, progress) {
        (Source::Terminal, Progress::NoWork(lull)) => lull > LONGEST_LULL,
        (Source::Terminal, Progress::Starting) => false,
        _ => !here.idle,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ends(source: Source, idle: bool) -> [bool; 4] {
        let lull = |hours: u64| Progress::NoWork(Duration::from_secs(hours * 3600));
        let here = Presence { inhibited: false, idle, source, note: None };
        [lull(1), lull(4), Progress::Starting, Progress::Measured].map(|progress| has_ended(&here, progress))
    }

    #[test]
    fn on_a_desktop_only_input_ends_an_absence() {
        assert_eq!(ends(Source::X11, false), [true; 4]);
        assert_eq!(ends(Source::X11, true), [false; 4]);
    }

    #[test]
    fn terminals_count_once_they_have_been_looked_at() {
        assert_eq!(ends(Source::Terminal, false), [false, true, false, true]);
        assert_eq!(ends(Source::Terminal, true), [false, true, false, false]);
    }
}
