//! Reads both sides of a segment, a block at a time, with the speakers' echo taken out of the microphone.

use std::collections::VecDeque;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use flac_codec::decode::{FlacChannelReader, Metadata};
use nisse_models::speech::{RATE, WINDOW, without_echo};

use super::clips::Clip;
use super::voice::FRAME;

const BLOCK: usize = 20 * RATE;
/// The echo is learnt from this much sound before a block, too.
const LEAD: usize = 5 * RATE;
/// Clips are heard in the order of their marks, so none lies more than two windows before the last sample read.
const BLOCKS_KEPT: usize = 2 * WINDOW / BLOCK + 2;
/// A segment is an hour at most; a small file can hold far more silence.
const MOST_BLOCKS: usize = 2 * 3600 * RATE / BLOCK;
/// Each file, and the side of its first channel.
const FILES: [(&str, usize); 3] = [("audio.flac", 0), ("mic_audio.flac", 0), ("sys_audio.flac", 1)];

/// Sound of one length.
pub(super) struct Block {
    /// The microphone and the speakers.
    pub sides: [Vec<f32>; 2],
    /// What was taken out of the microphone.
    pub echo: Vec<f32>,
}

pub(super) struct BlockReader {
    folder: PathBuf,
    files: Vec<(&'static str, usize, FlacChannelReader<BufReader<File>>)>,
    /// Each side as it was recorded, from the start of the next block's lead.
    recorded: [Vec<f32>; 2],
    blocks: VecDeque<Block>,
    /// How many blocks have been read.
    count: usize,
    /// Why a file ended early.
    pub damage: Option<String>,
}

impl BlockReader {
    pub(super) fn new(folder: &Path) -> Self {
        let (mut files, mut damage) = (Vec::new(), None);
        let names = if folder.join(FILES[0].0).is_file() { &FILES[..1] } else { &FILES[1..] };
        for (name, side) in names.iter().filter(|(name, _)| folder.join(name).is_file()) {
            match FlacChannelReader::open(folder.join(name)) {
                Ok(reader) if reader.sample_rate() as usize == RATE => files.push((*name, *side, reader)),
                Ok(_) => damage = Some(format!("{name} is not at 16 kHz")),
                Err(error) => damage = Some(format!("{name}: {error}")),
            }
        }
        damage = damage
            .or_else(|| files.is_empty().then(|| "it has no audio.flac, mic_audio.flac or sys_audio.flac".to_owned()));
        Self {
            folder: folder.to_owned(),
            files,
            recorded: Default::default(),
            blocks: VecDeque::new(),
            count: 0,
            damage,
        }
    }

    /// Reads the next block, if there is one.
    pub(super) fn advance(&mut self) -> Option<&Block> {
        let lead = LEAD.min(self.count * BLOCK);
        self.read_to(lead + BLOCK);
        let length = self.recorded.iter().map(Vec::len).max().filter(|length| *length > lead)?;
        if self.count == MOST_BLOCKS {
            self.damage = Some("it is longer than two hours".to_owned());
            return None;
        }
        let end = (lead + BLOCK).min(length.next_multiple_of(FRAME));
        self.recorded.iter_mut().for_each(|side| side.resize(side.len().max(end), 0.0));
        let [microphone, speakers] = self.recorded.each_ref().map(|side| &side[..end]);
        let clean = without_echo(microphone, speakers).split_off(lead);
        let echo = microphone[lead..].iter().zip(&clean).map(|(recorded, clean)| recorded - clean).collect();
        self.blocks.push_back(Block { sides: [clean, speakers[lead..].to_vec()], echo });
        self.blocks.drain(..self.blocks.len().saturating_sub(BLOCKS_KEPT));
        self.recorded.iter_mut().for_each(|side| drop(side.drain(..end.saturating_sub(LEAD))));
        self.count += 1;
        self.blocks.back()
    }

    /// Decodes until each side has `length` samples, or its file ends.
    fn read_to(&mut self, length: usize) {
        self.files.retain_mut(|(name, first, reader)| {
            let (scale, sides) =
                (0.5f32.powi(reader.bits_per_sample().cast_signed() - 1), if *name == FILES[0].0 { 2 } else { 1 });
            while self.recorded[*first].len() < length {
                let channels = reader.fill_buf().inspect_err(|error| self.damage = Some(format!("{name}: {error}")));
                let channels = channels.unwrap_or_default();
                let Some(count) = channels.first().map(|channel| channel.len()).filter(|count| *count > 0) else {
                    return false;
                };
                for (side, channel) in self.recorded[*first..].iter_mut().zip(channels).take(sides) {
                    side.extend(channel.iter().map(|sample| *sample as f32 * scale));
                }
                reader.consume(count);
            }
            true
        });
    }

    /// A clip's stretches end to end, at an even loudness. None if they cannot be read again.
    pub(super) fn sound(&mut self, clip: &Clip) -> Option<Vec<f32>> {
        if clip.samples().start / BLOCK + self.blocks.len() < self.count {
            *self = Self::new(&self.folder);
        }
        while self.count * BLOCK < clip.samples().end && self.advance().is_some() {}
        let (first, side) = (self.count - self.blocks.len(), usize::from(clip.speakers));
        let sample =
            |at: usize| self.blocks.get((at / BLOCK).checked_sub(first)?)?.sides[side].get(at % BLOCK).copied();
        let sound: Vec<f32> = clip.stretches.iter().cloned().flatten().map(sample).collect::<Option<_>>()?;
        let peak = sound.iter().fold(1e-3, |peak, sample| sample.abs().max(peak));
        Some(sound.iter().map(|sample| sample * 0.5 / peak).collect())
    }
}
