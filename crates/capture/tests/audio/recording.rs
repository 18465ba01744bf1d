//! What ends up in the files.

use std::f64::consts::TAU;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, process};

use nisse_capture::audio::{Progress, mend};
use nisse_sense::{Inhibitors, reason_for_silence};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::time::sleep;

use crate::rig::*;

#[test]
fn each_side_has_its_own_sound_in_stereo_and_split() {
    with_sound(async || {
        let (audio_recorder, _tones) = (audio_recorder().await, [play("mic-in", LOW), play("speakers", HIGH)]);
        assert!(children(process::id(), "parec").is_empty());
        let stereo = begin(&audio_recorder, "stereo", false).await;
        let began = Instant::now();
        until_heard(&stereo, [Some(LOW), Some(HIGH)]).await;
        let progress = audio_recorder.progress();
        assert!(progress.will_save && progress.threshold_hits > 0 && progress.problem.is_none(), "{progress:?}");

        let streams = sh("pactl list source-outputs");
        assert_eq!(streams.matches("application.name = \"nisse\"").count(), 2, "{streams}");
        assert_eq!(reason_for_silence().await, None);
        assert_eq!(Inhibitors::new().current().await, None);

        let split = begin(&audio_recorder, "split", true).await;
        let [left, right] = sides(&whole(&stereo.join("audio.flac"), 2));
        eventually("the split files have sound", || audio_recorder.progress().will_save).await;
        let listened = began.elapsed();
        audio_recorder.end().await.unwrap();
        assert!(children(process::id(), "parec").is_empty());
        assert_eq!(audio_recorder.progress(), Progress::default());

        assert_eq!(names_in(&stereo), ["audio.flac"]);
        assert_eq!(names_in(&split), ["mic_audio.flac", "sys_audio.flac"]);
        let [mic, sys] = ["mic_audio.flac", "sys_audio.flac"].map(|name| whole(&split.join(name), 1));
        assert!([&left, &mic].iter().all(|side| holds(side, LOW) && !holds(side, HIGH)));
        assert!([&right, &sys].iter().all(|side| holds(side, HIGH) && !holds(side, LOW)));
        assert_eq!(mic.len(), sys.len());
        assert!((left.len() + mic.len()) as f64 / RATE as f64 > listened.as_secs_f64() - 0.01);
    });
}

/// In a pure tone each sample follows from the two before.
fn is_unbroken(samples: &[i16], hertz: f64) -> bool {
    let turn = 2.0 * (TAU * hertz / RATE as f64).cos();
    let follows = |it: &[i16]| (f64::from(it[0]) + f64::from(it[2]) - turn * f64::from(it[1])).abs() < 50.0;
    samples.iter().any(|sample| *sample > 5000) && samples.windows(3).all(follows)
}

/// On a loaded machine the sound server itself drops sound now and then. A cut counts if the sound on both sides of it
/// is whole, and every cut that counts must be seamless.
#[test]
fn no_sample_is_lost_at_a_cut_or_at_the_end() {
    let is_whole = |stereo: &[i16]| {
        let [left, right] = sides(stereo);
        is_unbroken(&left, LOW) && is_unbroken(&right, HIGH)
    };
    with_sound(async || {
        let (recorder, _tones) = (audio_recorder().await, [play("mic-in", LOW), play("speakers", HIGH)]);
        let mut counted = 0;
        for round in 0..40 {
            let first = begin(&recorder, &format!("first{round}"), false).await;
            until_heard(&first, [Some(LOW), Some(HIGH)]).await;
            let second = begin(&recorder, &format!("second{round}"), false).await;
            sleep(Duration::from_millis(370)).await;
            recorder.end().await.unwrap();
            let [first, second] = [first, second].map(|folder| decode(&folder.join("audio.flac")));
            let before = &first[first.len() - RATE / 2..];
            if second.len() > RATE / 2 && is_whole(before) && is_whole(&second) {
                assert!(is_whole(&[before, &second].concat()), "sound was lost at the cut");
                counted += 1;
            }
            if counted == 4 {
                return;
            }
        }
        panic!(
            "only {counted} of 40 recordings were whole to their end; unless the machine is very busy, that is a fault"
        );
    });
}

#[test]
fn silence_is_dropped_and_one_sentence_is_kept() {
    with_sound(async || {
        let audio_recorder = audio_recorder().await;
        let silent = begin(&audio_recorder, "silent", false).await;
        until_heard(&silent, [None, None]).await;
        assert_eq!(audio_recorder.progress(), Progress::default());
        let spoken = begin(&audio_recorder, "spoken", false).await;
        assert!(names_in(&silent).is_empty());
        sh("espeak-ng --stdout 'The porridge is on the step.' | paplay -d mic-in");
        // Dropping the recorder finishes the file too.
        drop(audio_recorder);
        assert!(children(process::id(), "parec").is_empty());
        let [left, right] = sides(&whole(&spoken.join("audio.flac"), 2));
        assert!(left.iter().any(|sample| *sample > 3000) && right.iter().all(|sample| *sample == 0));
    });
}

#[test]
fn a_file_that_cannot_grow_is_reported_and_keeps_what_it_has() {
    with_sound(async || {
        let (audio_recorder, _tone) = (audio_recorder().await, play("mic-in", LOW));
        let full = begin(&audio_recorder, "full", false).await;
        let file = full.join("audio.flac");
        until_heard(&full, [Some(LOW), None]).await;
        let (before, roomy) = (decode(&file), getrlimit(Resource::Fsize));
        setrlimit(Resource::Fsize, Rlimit { current: Some(file.metadata().unwrap().len() + 500), ..roomy }).unwrap();
        eventually("it is reported", || {
            audio_recorder.progress().problem.is_some_and(|it| it.contains("full/audio.flac"))
        })
        .await;
        setrlimit(Resource::Fsize, roomy).unwrap();

        let next = begin(&audio_recorder, "next", false).await;
        assert!(whole(&file, 2).starts_with(&before));
        until_heard(&next, [Some(LOW), None]).await;
        assert_eq!(audio_recorder.progress().problem, None);

        let kept = fs::read(&file).unwrap();
        assert!(
            audio_recorder.begin(&full, false).await.is_err()
                && audio_recorder.begin(Path::new("missing"), true).await.is_err()
        );
        assert!(audio_recorder.progress().problem.unwrap().contains("missing/mic_audio.flac"));
        assert_eq!(fs::read(&file).unwrap(), kept);
        whole(&next.join("audio.flac"), 2);
    });
}

#[test]
fn after_a_kill_no_child_is_left_and_the_file_can_be_mended() {
    const VICTIM: &str = "NISSE_AUDIO_TEST_VICTIM";
    with_sound(async || {
        if std::env::var_os(VICTIM).is_some() {
            let (audio_recorder, _sound) = (audio_recorder().await, nisse_sense::follow_sound());
            begin(&audio_recorder, "killed", false).await;
            return sleep(Duration::from_secs(300)).await;
        }
        let (folder, _tone) = (Path::new("killed"), play("speakers", HIGH));
        let mut again = process::Command::new(std::env::current_exe().unwrap());
        let victim = Running(again.args(std::env::args().skip(1)).env(VICTIM, "1").spawn().unwrap());
        until_heard(folder, [None, Some(HIGH)]).await;
        let mut family = Vec::new();
        eventually("only the lasting children run", || {
            family = ["parec", "pactl"].map(|name| children(victim.0.id(), name)).concat();
            family.len() == 3
        })
        .await;
        let before = decode(&folder.join("audio.flac"));
        drop(victim);
        let has_ended = |pid| fs::read(format!("/proc/{pid}/cmdline")).unwrap_or_default().is_empty();
        eventually("its children have ended", || family.iter().map(String::clone).all(has_ended)).await;

        let length = mend(folder).unwrap().unwrap();
        let after = whole(&folder.join("audio.flac"), 2);
        assert!(after.starts_with(&before));
        assert_eq!(length, Duration::from_secs(after.len() as u64) / (2 * RATE as u32));
    });
}
