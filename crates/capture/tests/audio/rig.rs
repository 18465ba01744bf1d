//! Runs a test again inside a desktop with a sound server, plays tones there, and tells what a file holds.

use std::f64::consts::TAU;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::Duration;
use std::{env, fs};

use nisse_capture::audio::AudioRecorder;
use nisse_sense::Sound;
use nisse_work::{Crew, Priority};
use tokio::time::{sleep, timeout};

pub const RATE: usize = 16_000;
/// Neither has a whole number of periods in a delivery or a frame, so a lost one shows.
pub const LOW: f64 = 443.0;
pub const HIGH: f64 = 1013.0;
const INSIDE: &str = "NISSE_AUDIO_TEST_INSIDE";

/// The test runs in the desktop's own home folder. A file that grows too large gives it an error, not a signal.
pub fn with_sound<F: AsyncFnOnce()>(test: F) {
    if env::var_os(INSIDE).is_some() {
        env::set_current_dir(env::var_os("HOME").unwrap()).unwrap();
        return tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(test());
    }
    let mut rig = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/desktop"));
    rig.args(["x11", "--audio", "--", "env", "--ignore-signal=XFSZ"]).arg(env::current_exe().unwrap());
    let output = rig.args(["--exact", name_of::<F>(), "--nocapture"]).env(INSIDE, "1").output().unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success() && said.contains(" 1 passed"), "{}\n{said}", output.status);
}

/// A closure's type is named after the function around it, which is the test.
fn name_of<F>() -> &'static str {
    std::any::type_name::<F>().trim_start_matches("audio::").trim_end_matches("::{{closure}}")
}

/// Runs a shell command to its end, and returns what it printed.
pub fn sh(script: &str) -> String {
    let output = Command::new("sh").args(["-c", script]).output().unwrap();
    assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// A program that runs until this is dropped.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Plays a tone for five minutes at most.
pub fn play(sink: &str, hertz: f64) -> Running {
    let tone = format!("sox -qn -r48000 -c1 -b16 -t raw - synth 300 sine {hertz} vol 0.3");
    let script = format!("exec pacat --rate=48000 --channels=1 --latency-msec=500 -d {sink} < <({tone})");
    Running(Command::new("bash").args(["-c", &script]).spawn().unwrap())
}

pub async fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let poll = async {
        while !holds() {
            sleep(Duration::from_millis(100)).await;
        }
    };
    timeout(Duration::from_secs(90), poll).await.unwrap_or_else(|_| panic!("waited in vain until {what}"));
}

pub fn sound(microphone: Option<&str>, speakers: Option<&str>) -> Sound {
    Sound { microphone: microphone.map(str::to_owned), speakers: speakers.map(str::to_owned), muted: false }
}

/// A recorder on the rig's own devices.
pub async fn audio_recorder() -> AudioRecorder {
    let audio_recorder = AudioRecorder::open(Crew::new(Priority::Normal)).unwrap();
    audio_recorder.listen_to(&sound(Some("mic"), Some("speakers.monitor"))).await;
    audio_recorder
}

pub async fn begin(audio_recorder: &AudioRecorder, name: &str, split: bool) -> PathBuf {
    fs::create_dir(name).unwrap();
    audio_recorder.begin(Path::new(name), split).await.unwrap();
    name.into()
}

pub fn names_in(folder: &Path) -> Vec<String> {
    sh(&format!("ls -A {}", folder.display())).lines().map(str::to_owned).collect()
}

/// The ids of a process's children that have this name.
pub fn children(parent: u32, name: &str) -> Vec<String> {
    sh(&format!("pgrep -P {parent} -x {name} || true")).lines().map(str::to_owned).collect()
}

/// The interleaved samples that the reference decoder gets from a file, which may be unfinished.
pub fn decode(file: &Path) -> Vec<i16> {
    let raw = ["-dcs", "--force-raw-format", "--endian=little", "--sign=signed"];
    let bytes = Command::new("flac").args(raw).arg(file).output().unwrap().stdout;
    bytes.as_chunks().0.iter().map(|pair| i16::from_le_bytes(*pair)).collect()
}

/// The same, for a file that must be whole: free of errors, and as long as its header tells ffprobe.
pub fn whole(file: &Path, channels: usize) -> Vec<i16> {
    let (samples, file) = (decode(file), file.display());
    let entries = "stream=codec_name,sample_fmt,sample_rate,channels,duration_ts";
    let probed = sh(&format!("flac -ts {file} && ffprobe -v warning -show_entries {entries} -of csv=p=0 {file} 2>&1"));
    assert_eq!(probed.trim(), format!("flac,s16,16000,{channels},{}", samples.len() / channels));
    samples
}

pub fn sides(stereo: &[i16]) -> [Vec<i16>; 2] {
    [0, 1].map(|side| stereo.iter().skip(side).step_by(2).copied().collect())
}

/// Whether the tone is there in any tenth of a second.
pub fn holds(samples: &[i16], hertz: f64) -> bool {
    samples.chunks_exact(RATE / 10).any(|part| {
        let along = |wave: fn(f64) -> f64| -> f64 {
            part.iter().zip(0..).map(|(it, n)| f64::from(*it) * wave(TAU * hertz * f64::from(n) / RATE as f64)).sum()
        };
        along(f64::sin).hypot(along(f64::cos)) * 2.0 / part.len() as f64 > 3000.0
    })
}

/// Waits until the newest half second of an open stereo file has these tones, and silence for `None`.
pub async fn until_heard(folder: &Path, tones: [Option<f64>; 2]) {
    eventually(&format!("{tones:?} is heard"), || {
        let all = decode(&folder.join("audio.flac"));
        let fits = |(side, tone): (&Vec<i16>, Option<f64>)| match tone {
            Some(hertz) => holds(side, hertz),
            None => side.iter().all(|sample| *sample == 0),
        };
        all.last_chunk::<RATE>().is_some_and(|newest| sides(newest).iter().zip(tones).all(fits))
    })
    .await;
}
