//! Finds the stretches of one side in which someone may be speaking.
//!
//! Speech rises and falls several times a second. Silence, a hum and a fan do not, however loud they are. Typing
//! does, so the detector of the crate `earshot` must agree.

use std::ops::Range;

use nisse_models::speech::RATE;

/// Samples in a frame of 20 ms, the unit of all lengths below.
pub(super) const FRAME: usize = RATE / 50;
/// A voice has dips this near on both sides, and is this many times as strong as they are.
const REACH: usize = 75;
const RISE: f32 = 4.0;
/// The power below which there is silence.
const FAINTEST: f32 = 1e-7;
/// How long an echo lingers.
const RINGING: usize = 12;
/// What is left of an echo comes in bursts, so a voice must be stronger over this many frames on each side.
const BURSTS: usize = 50;
/// What is kept on each side of a voice, for its soft beginnings and ends.
pub(super) const MARGIN: usize = 12;
/// Less voice than this between two pauses is a click.
const SHORTEST: usize = 9;
/// Where a stretch is cut that would be too long for the model.
const CUTS: Range<usize> = 700..1350;

/// The detector's own frame, in samples. A voice makes its scores average this much over so many of them on each side.
const SCORED: usize = 256;
const LIKELY: f32 = 0.4;
const SYLLABLE: usize = 10;

/// The power of each frame, and the detector's scores.
#[derive(Default)]
pub(super) struct Levels {
    sound: Vec<f32>,
    echo: Vec<f32>,
    scores: Vec<f32>,
    detector: Box<earshot::Detector>,
}

impl Levels {
    /// Adds some sound, and the echo that was taken out of it.
    pub(super) fn extend(&mut self, sound: &[f32], echo: &[f32]) {
        // Differences between samples leave out rumble, whose power is far from steady.
        let power =
            |frame: &[f32]| frame.windows(2).map(|pair| (pair[1] - pair[0]).powi(2)).sum::<f32>() / FRAME as f32;
        self.sound.extend(sound.chunks(FRAME).map(power));
        self.echo.extend(echo.chunks(FRAME).map(power));
        for samples in sound.as_chunks::<SCORED>().0 {
            self.scores.push(self.detector.predict_f32(&samples.map(|sample| sample.clamp(-1.0, 1.0))));
        }
    }
}

/// The levels from `before` frames before one to `after` frames after it.
fn around(levels: &[f32], frame: usize, before: usize, after: usize) -> impl Iterator<Item = f32> {
    levels.iter().take(frame + after + 1).skip(frame.saturating_sub(before)).copied()
}

/// The share of an echo's power that may be left of it. This depends on the room, so it is judged by the half-seconds
/// in which least was left, where nobody talked over it.
fn leak(sound: &[f32], echo: &[f32]) -> f32 {
    let sums = sound.chunks(25).zip(echo.chunks(25)).map(|(sound, echo)| (sound.iter().sum(), echo.iter().sum()));
    let mut shares: Vec<f32> =
        sums.filter(|(sound, echo)| echo > sound).map(|(sound, echo): (f32, f32)| sound / echo).collect();
    shares.sort_by(f32::total_cmp);
    (10.0 * shares.get(shares.len() / 10).unwrap_or(&0.0)).clamp(0.02, 0.8)
}

/// The samples of each stretch, in order.
pub(super) fn stretches(Levels { sound, echo, scores, .. }: &Levels) -> Vec<Range<usize>> {
    let smooth: Vec<f32> = (0..sound.len()).map(|frame| around(sound, frame, 1, 1).sum::<f32>() / 3.0).collect();
    let leak = leak(sound, echo);
    let is_echo = |frame: usize| {
        let (loudest, sum) = (around(echo, frame, RINGING, 2).fold(0.0, f32::max), |levels| {
            around(levels, frame, BURSTS, BURSTS).sum::<f32>()
        });
        smooth[frame] < leak * loudest || smooth[frame] < 10.0 * loudest && sum(sound) < leak * sum(echo)
    };
    let is_voice = |frame: &usize| {
        let dip = |before, after| around(&smooth, *frame, before, after).fold(f32::MAX, f32::min);
        let level = smooth[*frame];
        level > FAINTEST && !is_echo(*frame) && level > RISE * dip(REACH, 0).max(dip(0, REACH))
    };
    let voiced: Vec<usize> = (0..sound.len()).filter(is_voice).collect();
    let is_likely = |frame: &usize| {
        let sum: f32 = around(scores, frame * FRAME / SCORED, SYLLABLE, SYLLABLE).sum();
        sum > LIKELY * (2 * SYLLABLE + 1) as f32
    };
    let runs = voiced.chunk_by(|one, next| next - one <= 2 * MARGIN + 1);
    let mut found = Vec::new();
    for run in runs.filter(|run| run.len() >= SHORTEST && run.iter().any(is_likely)) {
        let (mut start, end) = (run[0].saturating_sub(MARGIN), sound.len().min(run[run.len() - 1] + 1 + MARGIN));
        while end - start > CUTS.end + 2 * MARGIN {
            let loudness = |frame: &usize| around(sound, start + frame, 4, 4).sum::<f32>();
            let cut = start + CUTS.min_by(|one, other| loudness(one).total_cmp(&loudness(other))).unwrap_or(CUTS.end);
            found.push(start * FRAME..cut * FRAME);
            start = cut;
        }
        found.push(start * FRAME..end * FRAME);
    }
    found
}
