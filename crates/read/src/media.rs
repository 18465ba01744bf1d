//! The tags of music, recordings and MP4 films.

use lofty::config::ParseOptions;
use lofty::prelude::{Accessor, TaggedFileExt};
use lofty::probe::Probe;

use crate::Trouble;
use crate::draft::Draft;
use crate::input::Input;

/// Players take files that a tag reader refuses, so unreadable tags are no trouble.
pub fn read_tags(input: &Input, draft: &mut Draft) -> Result<(), Trouble> {
    let options = ParseOptions::new().read_properties(false).read_cover_art(false);
    let probe = Probe::new(input.reader()?).options(options).guess_file_type();
    let Some(file) = probe.ok().and_then(|probe| probe.read().ok()) else { return Ok(()) };
    let Some(tag) = file.primary_tag().or(file.first_tag()) else { return Ok(()) };
    draft.facts.title = tag.title().map(String::from);
    draft.facts.author = tag.artist().map(String::from);
    for line in [tag.title(), tag.artist(), tag.album(), tag.genre()].into_iter().flatten() {
        draft.line(&line);
    }
    Ok(())
}
