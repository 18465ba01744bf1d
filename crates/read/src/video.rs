//! A film's own title and day, a frame of it, and the look of an SVG drawing, from FFmpeg's programs.

use image::{DynamicImage, ImageFormat};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::Value;

use crate::draft::Draft;
use crate::input::{Input, year_first_date};
use crate::program::{INPUT, Program};

const FFPROBE: Program = Program { name: "ffprobe", package: "ffmpeg" };
const FFMPEG: Program = Program { name: "ffmpeg", package: "ffmpeg" };
/// Containers only: a playlist would have other files opened.
const CONTAINERS: [&str; 4] = ["-v", "quiet", "-format_whitelist", "mov,matroska,avi,asf,flv,ogg,mpeg,mpegts"];
/// A camera whose clock was never set counts from 1904, 1970 or 2000.
const FIRST_YEAR: i16 = 2001;

/// Without FFmpeg a film is still a film, so its absence is no trouble.
pub fn read_tags(input: &Input, draft: &mut Draft) {
    let Some(format) = probe(input) else { return };
    let tag = |name: &str| {
        let (_, value) = format["tags"].as_object()?.iter().find(|(key, _)| key.eq_ignore_ascii_case(name))?;
        value.as_str()
    };
    if draft.facts.title.is_none() {
        draft.facts.title = tag("title").map(String::from);
        draft.facts.author = tag("artist").map(String::from);
        ["title", "artist", "description"].into_iter().filter_map(tag).for_each(|line| draft.line(line));
    }
    let local = ["com.apple.quicktime.creationdate", "date"].into_iter().filter_map(tag).find_map(year_first_date);
    let universal = tag("creation_time").and_then(|time| time.parse::<Timestamp>().ok());
    let day = local.or(universal.map(|time| TimeZone::system().to_datetime(time).date()));
    draft.facts.date = day.filter(|day| day.year() >= FIRST_YEAR);
}

/// How a frame is made to fit a square.
#[derive(Clone, Copy, PartialEq)]
pub enum Fit {
    Squeezed,
    /// It keeps its shape.
    Inside,
}

/// A frame from a third of the way in, past any titles and fading in.
pub fn frame(input: &Input, side: u32, fit: Fit) -> Option<DynamicImage> {
    let seconds = probe(input)?["duration"].as_str().and_then(|seconds| seconds.parse::<f64>().ok()).unwrap_or(0.0);
    let shape = if fit == Fit::Inside { ":force_original_aspect_ratio=decrease" } else { "" };
    let scale = format!("scale={side}:{side}:flags=area{shape}");
    let at = |start: f64| {
        let source = ["-nostdin", "-threads", "1", "-ss", &format!("{start:.2}"), "-i", INPUT];
        let result = ["-frames:v", "1", "-vf", &scale, "-pix_fmt", "bgr24", "-c:v", "bmp", "-f", "image2pipe", "-"];
        let arguments = [&CONTAINERS[..], &["-filter_threads", "1"], &source, &result].concat();
        image::load_from_memory_with_format(&FFMPEG.run(&arguments, input).ok()?, ImageFormat::Bmp).ok()
    };
    at(seconds / 3.0).or_else(|| at(0.0))
}

/// An SVG drawing. Given on standard input, it has no folder from which to load other files.
pub fn drawn(input: &Input, side: u32) -> Option<DynamicImage> {
    let side = side.to_string();
    let source = ["-v", "quiet", "-nostdin", "-f", "svg_pipe", "-width", &side, "-height", &side, "-i", INPUT];
    let result = ["-frames:v", "1", "-pix_fmt", "rgba", "-c:v", "png", "-f", "image2pipe", "-"];
    image::load_from_memory_with_format(&FFMPEG.run(&[&source[..], &result].concat(), input).ok()?, ImageFormat::Png)
        .ok()
}

fn probe(input: &Input) -> Option<Value> {
    let wanted = ["-show_entries", "format=duration:format_tags", "-of", "json", INPUT];
    let answer = FFPROBE.run(&[&CONTAINERS[..], &wanted].concat(), input).ok()?;
    serde_json::from_slice::<Value>(&answer).ok()?.get("format").cloned()
}
