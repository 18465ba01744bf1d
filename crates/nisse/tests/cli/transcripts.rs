//! Transcription of segments that espeak-ng and sox make, with the real whisper-tiny.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use nisse_store::{Side, Source, Store};

use crate::support::{Running, Scratch, eventually, speech_model};

const OWNER: &str = "Please remember to water the flowers in the garden before you leave.";
const CALLER: &str = "The meeting about the new project will start on Monday morning in the large office.";
const ROOM: &str = "highpass 200 lowpass 5000 reverb 30 50 40 gain -8 pad 0.14";

fn scratch() -> Scratch {
    let scratch = Scratch::new();
    scratch.set("capture.speech_folder", speech_model());
    scratch.set("capture.language", "en");
    scratch
}

/// Runs sox with these arguments, which hold no spaces of their own.
fn sox(scratch: &Scratch, arguments: &str) {
    let output = scratch.adopt(&mut Command::new("sox")).arg("-R").args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "{arguments}: {output:?}");
}

/// Writes `NAME.wav`, in which the text begins after some seconds.
fn speak(scratch: &Scratch, name: &str, text: &str, after: u32) {
    let mut espeak = Command::new("espeak-ng");
    assert!(
        scratch
            .adopt(&mut espeak)
            .args(["-v", "en-us", "-s", "150", "-w", "raw.wav", text])
            .status()
            .unwrap()
            .success()
    );
    sox(scratch, &format!("raw.wav {name}.wav gain -8 rate 16k pad {after} 1"));
}

/// Makes a file of the segment that began at this minute past nine, from sox's inputs.
fn shelve(scratch: &Scratch, minute: u32, name: &str, inputs: &str) -> PathBuf {
    let folder = format!("home/data/captures/20260314/desk/09{minute:02}00_60");
    fs::create_dir_all(scratch.path(&folder)).unwrap();
    sox(scratch, &format!("{inputs} -b 16 {folder}/{name}"));
    scratch.path(&folder).join(name)
}

fn store(scratch: &Scratch) -> Store {
    Store::open(&scratch.path("home/data/nisse.db")).unwrap()
}

/// Each passage's side, seconds past nine, and text in lower case.
fn passages(scratch: &Scratch) -> Vec<(Side, i32, String)> {
    let store = store(scratch);
    let passages = store.passages(jiff::civil::date(2026, 3, 14)).unwrap().into_iter().map(|passage| {
        let (at, text) = (passage.at.civil(), store.text_of(Source::Passages.record(passage.id)).unwrap());
        (passage.side, i32::from(at.minute()) * 60 + i32::from(at.second()), text.to_lowercase())
    });
    passages.collect()
}

/// The side and the time of each passage that holds a word.
fn heard(scratch: &Scratch, word: &str) -> Vec<(Side, i32)> {
    passages(scratch).into_iter().filter(|(.., text)| text.contains(word)).map(|(side, at, _)| (side, at)).collect()
}

#[test]
fn a_transcript_outlasts_the_absence_of_its_disk() {
    let scratch = scratch();
    speak(&scratch, "owner", OWNER, 2);
    shelve(&scratch, 0, "mic_audio.flac", "owner.wav");
    scratch.run(&["jobs", "run", "transcribe"]);
    let (here, away) = (scratch.path("home/data/captures"), scratch.path("unplugged"));
    let after_moving = |from, to| {
        fs::rename(from, to).unwrap();
        scratch.run(&["jobs", "run", "upkeep"]);
        let segment = store(&scratch).segment_at("20260314/desk/090000_60").unwrap().unwrap();
        (heard(&scratch, "flowers").len(), segment.bytes > 0)
    };
    assert_eq!(after_moving(&here, &away), (1, false));
    // What would come back with the disk cannot be forgotten without it.
    std::os::unix::fs::symlink(scratch.path("nowhere"), &here).unwrap();
    for what in ["--since=2026-03-01", "flowers"] {
        assert!(scratch.refused(&["forget", "--yes", what]).contains("plug its disk in"));
    }
    fs::remove_file(&here).unwrap();
    assert_eq!(after_moving(&away, &here), (1, true));
    scratch.run(&["jobs", "run", "transcribe"]);
    assert_eq!(heard(&scratch, "flowers").len(), 1);
}

#[test]
fn what_each_side_said_is_found_at_its_time_without_a_card_number() {
    let scratch = scratch();
    speak(&scratch, "owner", OWNER, 2);
    speak(&scratch, "caller", CALLER, 38);
    speak(&scratch, "card", "My card number is 4 5 3 9, 1 4 8 8, 0 3 4 3, 6 4 6 7. Thank you very much.", 1);
    shelve(&scratch, 0, "audio.flac", "-M owner.wav caller.wav");
    shelve(&scratch, 1, "mic_audio.flac", "card.wav");
    shelve(&scratch, 2, "sys_audio.flac", "owner.wav");
    assert!(scratch.run(&["jobs", "run", "transcribe"]).contains("transcribed 3 segments"));

    let all = passages(&scratch);
    assert_eq!(heard(&scratch, "garden"), [(Side::Microphone, 1), (Side::Speakers, 121)], "{all:?}");
    assert_eq!(heard(&scratch, "project"), [(Side::Speakers, 37)], "{all:?}");
    assert_eq!(heard(&scratch, "[redacted]"), [(Side::Microphone, 60)], "{all:?}");
    assert!(all.iter().all(|(.., text)| !text.contains(char::is_numeric)), "{all:?}");
    let hits = scratch.json_lines(&["recall", "--words", "new project"]);
    assert_eq!((hits.len(), &hits[0]["source"], &hits[0]["side"]), (1, &"speech".into(), &"speakers".into()));
    assert!(fs::read_to_string(scratch.path("home/data/journal/2026-03-14.md")).unwrap().contains("garden"));
    assert!(scratch.run(&["jobs", "run", "transcribe"]).contains("nothing to transcribe"));
}

#[test]
fn silence_and_noise_give_no_text() {
    let scratch = scratch();
    let sounds = [
        "trim 0 10",
        "synth 8 pinknoise gain -12 pad 2 2",
        "synth 10 brownnoise",
        "synth 0.7 sine 880 gain -9 pad 1 1",
        // Typing, and a plucked string.
        "synth 0.03 whitenoise fade 0 0.03 0.03 gain -12 pad 0.14 repeat 60",
        "synth 0.5 pluck G3 gain -9 repeat 20",
    ];
    for (minute, effects) in (0..).zip(sounds) {
        sox(&scratch, &format!("-n -r 16k -c 2 noise.wav {effects}"));
        shelve(&scratch, minute, "audio.flac", "noise.wav");
    }
    assert!(scratch.run(&["jobs", "run", "transcribe"]).contains("transcribed 6 segments"));
    assert_eq!(passages(&scratch), []);
}

#[test]
fn an_echo_is_written_once_and_the_owner_talking_over_it_is_kept() {
    let scratch = scratch();
    speak(&scratch, "caller", &format!("{CALLER} Everyone should bring a computer and something to eat."), 1);
    speak(&scratch, "owner", OWNER, 3);
    sox(&scratch, &format!("caller.wav echo.wav {ROOM}"));
    // Speakers that distort, on a clock of their own.
    sox(&scratch, "caller.wav harsh.wav overdrive 25 gain -12 speed 1.002 rate 16k pad 0.1");
    sox(&scratch, "-m -v 1 echo.wav -v 1 owner.wav both.wav");
    for (minute, microphone) in (0..).zip(["echo", "both", "harsh"]) {
        shelve(&scratch, minute, "audio.flac", &format!("-M {microphone}.wav caller.wav"));
    }
    scratch.run(&["jobs", "run", "transcribe"]);
    let all = passages(&scratch);
    assert_eq!(heard(&scratch, "project"), [0, 60, 120].map(|at| (Side::Speakers, at)), "{all:?}");
    let owners: Vec<_> = all.iter().filter(|(side, ..)| *side == Side::Microphone).collect();
    assert!(matches!(owners[..], [(_, 60..120, text)] if text.contains("garden")), "{all:?}");
}

#[test]
fn a_killed_run_loses_nothing_and_repeats_nothing() {
    let scratch = scratch();
    speak(&scratch, "owner", OWNER, 10);
    speak(&scratch, "caller", CALLER, 25);
    shelve(&scratch, 0, "mic_audio.flac", "owner.wav owner.wav owner.wav");
    shelve(&scratch, 0, "sys_audio.flac", "caller.wav");
    drop(store(&scratch));
    let run = Running::start(&mut scratch.command(&["jobs", "run", "transcribe"]));
    eventually("a passage is written", || passages(&scratch).pop());
    drop(run);
    scratch.run(&["jobs", "run", "transcribe"]);
    let all = passages(&scratch);
    assert_eq!((heard(&scratch, "garden").len(), heard(&scratch, "project").len()), (3, 1), "{all:?}");
}

#[test]
fn a_damaged_segment_is_reported_and_kept_and_the_daemon_goes_on_to_the_others() {
    let scratch = scratch();
    speak(&scratch, "owner", OWNER, 1);
    speak(&scratch, "caller", CALLER, 1);
    shelve(&scratch, 0, "audio.flac", "owner.wav");
    let cut = shelve(&scratch, 1, "audio.flac", "caller.wav caller.wav");
    let whole = fs::read(&cut).unwrap();
    fs::write(&cut, &whole[..whole.len() * 21 / 40]).unwrap();
    fs::write(shelve(&scratch, 2, "audio.flac", "owner.wav"), "no sound").unwrap();

    // Without a model nothing is set aside.
    scratch.set("capture.speech_folder", "");
    assert!(scratch.refused(&["jobs", "run", "transcribe"]).contains("nisse download --speech"));
    scratch.set("capture.speech_folder", &scratch.inbox.display().to_string());
    assert!(scratch.refused(&["jobs", "run", "transcribe"]).contains("config.json"));
    scratch.set("capture.speech_folder", speech_model());
    store(&scratch).add_job_run("transcribe", &long_ago()).unwrap();

    let _daemon = scratch.daemon();
    let report = eventually("the daemon has transcribed", || {
        Some(scratch.run(&["jobs", "history", "transcribe"])).filter(|history| history.contains("aside"))
    });
    assert!(report.contains("set 2 segments aside (20260314/desk/090100_60: audio.flac"), "{report}");
    let kept = store(&scratch).segments_kept(jiff::Timestamp::MAX).unwrap();
    let unheard = kept.iter().filter(|segment| segment.unheard_from.is_some()).count();
    assert_eq!((unheard, store(&scratch).segment_unheard().unwrap()), (2, None));
    assert_eq!((heard(&scratch, "garden").len(), heard(&scratch, "project").len()), (1, 1));
    assert!(scratch.refused(&["jobs", "run", "transcribe"]).contains("wrote 0 passages, but set 2 segments aside"));
}

/// A run that went well, after which the daemon does not pause for the failures before it.
fn long_ago() -> nisse_store::JobRun {
    nisse_store::JobRun { at: jiff::Timestamp::UNIX_EPOCH, milliseconds: 0, failed: false, outcome: String::new() }
}
