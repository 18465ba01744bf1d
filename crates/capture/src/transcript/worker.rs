//! The worker's jobs: load the model, and hear one clip.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::time::Duration;

use nisse_models::speech::Whisper;
use serde::{Deserialize, Serialize};

use super::block_reader::BlockReader;
use super::clips::{Clip, clips};
use super::voice::{Levels, stretches};
use super::words::{Said, passages};

#[derive(Serialize, Deserialize)]
pub(super) enum Job {
    /// The model's folder, and the language.
    Load(OsString, String),
    /// A segment's folder, and the mark from which it is unheard.
    Hear(OsString, Duration),
}

/// A clip's passages, and the mark to go on from.
pub(super) type Heard = (Vec<Said>, Option<Duration>);

#[derive(Serialize, Deserialize)]
pub(super) enum Answer {
    Ready,
    Heard(Heard),
    /// The segment is at fault.
    Damaged(String),
    /// The model is.
    Failed(String),
}

/// The segment in hand.
struct Plan {
    folder: OsString,
    /// In the order of their marks.
    clips: Vec<Clip>,
    /// Why it could not be read to its end.
    damage: Option<String>,
    block_reader: BlockReader,
}

/// Answers a transcriber's jobs on standard input until it ends. This is the whole life of a worker process.
pub fn serve_transcription() -> io::Result<()> {
    nisse_work::confine()?;
    let (mut model, mut plan) = (None, None::<Plan>);
    nisse_work::serve(|job| match (job, &model) {
        (Job::Load(..), Some(_)) => Answer::Ready,
        (Job::Load(folder, language), None) => match Whisper::load(folder.as_ref(), &language) {
            Ok(loaded) => {
                model = Some(loaded);
                Answer::Ready
            }
            Err(error) => Answer::Failed(error.to_string()),
        },
        (Job::Hear(..), None) => Answer::Failed("it has no model".to_owned()),
        (Job::Hear(folder, from), Some(model)) => {
            plan.take_if(|plan| plan.folder != folder);
            let answer = plan.get_or_insert_with(|| Plan::new(folder)).hear(model, from);
            plan.take_if(|_| !matches!(answer, Answer::Heard((_, Some(_)))));
            answer
        }
    })
}

impl Plan {
    fn new(folder: OsString) -> Self {
        let (mut block_reader, mut levels) =
            (BlockReader::new(Path::new(&folder)), [Levels::default(), Levels::default()]);
        while let Some(block) = block_reader.advance() {
            levels[0].extend(&block.sides[0], &block.echo);
            levels[1].extend(&block.sides[1], &[]);
        }
        let [microphone, speakers] = levels.map(|levels| stretches(&levels));
        let mut clips: Vec<Clip> = clips(&microphone, false).into_iter().chain(clips(&speakers, true)).collect();
        clips.sort_by_key(Clip::mark);
        Self { clips, damage: block_reader.damage, block_reader: BlockReader::new(Path::new(&folder)), folder }
    }

    fn hear(&mut self, model: &Whisper, from: Duration) -> Answer {
        let mut unheard = self.clips.iter().filter(|clip| clip.mark() >= from);
        let Some(clip) = unheard.next() else {
            return self.damage.clone().map_or(Answer::Heard((Vec::new(), None)), Answer::Damaged);
        };
        let Some(sound) = self.block_reader.sound(clip) else {
            let damage = self.block_reader.damage.as_deref().unwrap_or("it changed while it was read");
            return Answer::Damaged(damage.to_owned());
        };
        // What could be read of a damaged segment is written down, and it stays unheard from there.
        let next =
            unheard.next().map(Clip::mark).or(self.damage.as_ref().map(|_| clip.mark() + Duration::from_millis(1)));
        match model.transcribe(&sound) {
            Ok(phrases) => Answer::Heard((passages(clip, &phrases), next)),
            Err(error) => Answer::Failed(error.to_string()),
        }
    }
}
