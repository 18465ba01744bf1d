//! How much media there may be, and when old media goes on a machine with no server.

use jiff::Timestamp;
use nisse_settings::Capture;
use nisse_store::Store;

use crate::Result;
use crate::shelf::Shelf;

/// What capture leaves free on its disk, so that it is never what fills it.
const SPARE_BYTES: u64 = 500_000_000;
/// What it needs beyond that to start again, so that it does not stop and start by turns.
const MARGIN_BYTES: u64 = 200_000_000;

/// Why no more may be recorded, if so.
pub(crate) fn lack_of_room(
    held_bytes: i64,
    free_bytes: Option<u64>,
    stopped: bool,
    settings: &Capture,
) -> Option<String> {
    let cap = settings.max_megabytes;
    if held_bytes >= i64::from(cap) * 1_000_000 {
        return Some(format!(
            "its media has reached {cap} MB; raise capture.max_megabytes, `nisse forget` old days, or shorten \
             capture.retention (with a server, solstone.retention)"
        ));
    }
    let needed = SPARE_BYTES + if stopped { MARGIN_BYTES } else { 0 };
    free_bytes.filter(|free| *free < needed).map(|_| "the disk is nearly full".to_owned())
}

impl Shelf {
    /// Removes the media that is past `capture.retention` and has been transcribed, and says of how many segments.
    /// With a server, it is sync that removes media.
    pub fn expire(&self, store: &Store, settings: &Capture, now: Timestamp) -> Result<usize> {
        let Some(before) = now.checked_sub(settings.retention.0).ok().filter(|before| *before < now) else {
            return Ok(0);
        };
        let mut going = store.segments_kept(before)?;
        going.retain(|segment| segment.unheard_from.is_none() || !settings.transcribe);
        going.iter().try_for_each(|segment| self.remove_media(store, segment))?;
        Ok(going.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_takes_more_room_to_start_again_than_to_go_on() {
        let lacks =
            |free: u64, stopped| lack_of_room(0, Some(free * 1_000_000), stopped, &Capture::default()).is_some();
        assert_eq!(
            [lacks(499, false), lacks(501, false), lacks(501, true), lacks(701, true)],
            [true, false, true, false]
        );
    }
}
