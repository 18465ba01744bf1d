//! What is taken from a model, and what is said without one.

use std::collections::{BTreeSet, VecDeque};

use nisse_settings::Remarks;
use nisse_talk::ANIMATIONS;
use nisse_talk::remarks::{Author, Facts, Fault, Focus, Memory, Occasion, Remark, Said, Sample, Vm, compose};
use nisse_work::{Interrupted, NoReply};
use serde_json::{Value, json};

use crate::support::{at, disk, process, sample};

/// Gives these replies, and is then put aside.
#[derive(Default)]
pub struct Scripted {
    replies: VecDeque<String>,
    likeness: Option<f32>,
    prompts: Vec<String>,
}

impl Author for Scripted {
    fn draft(&mut self, prompt: [&str; 2], _: &Value) -> Result<Result<String, NoReply>, Interrupted> {
        self.prompts.push(prompt.join("\n"));
        self.replies.pop_front().map(Ok).ok_or(Interrupted)
    }

    fn likeness(&mut self, _: &str, _: &[String]) -> Result<Option<f32>, Interrupted> {
        Ok(self.likeness)
    }
}

fn reply(animation: &str, text: &str) -> String {
    json!({ "animation": animation, "text": text }).to_string()
}

fn author(replies: &[String]) -> Scripted {
    let rest = std::iter::repeat_n(String::new(), 3);
    Scripted { replies: replies.iter().cloned().chain(rest).collect(), ..Scripted::default() }
}

fn remark(occasion: Occasion, sample: &Sample, author: &mut Scripted) -> Remark {
    let text = "Goodness me, the processor sits at 44 degrees and feels toasty.".to_owned();
    let memory = Memory { recent: vec![Said { at: at(0), occasion, text }], ..Memory::default() };
    let processes: Vec<_> = (0..12).map(|number| process(&format!("ffmpeg{number}"), 0.63, false)).collect();
    compose(
        &Facts { occasion, sample, processes: &processes, memory: &memory, settings: &Remarks::default() },
        Some(author),
    )
    .unwrap()
}

#[test]
fn each_kind_of_bad_draft_is_rejected_for_its_reason() {
    let warm = sample(0, 52.0);
    for (text, fault) in [
        ("It is 52 degrees and and and", Fault::Shape),
        ("At 52 °C, ffmpeg1 is hard at work inside Windows.", Fault::Guest),
        ("It is 52 °C, and the VM hums along.", Fault::NoVm),
        ("At 52 °C the CPU is throttling.", Fault::Diagnosis),
        ("It is 52 °C, so the fans are howling.", Fault::Diagnosis),
        ("It says 52 °C, but the sensor is not working.", Fault::Diagnosis),
        ("It is 52 °C, and the disk is 30% full.", Fault::Disk),
        ("It is 52 °C, and the disk has 70% free.", Fault::Disk),
        ("It is 52 °C. You have used 150 GB.", Fault::Disk),
        ("It is 52 °C, and the disk is nearly full.", Fault::Disk),
        ("It is 52 °C, with 9999 tabs open.", Fault::Number),
        ("The CPU is at ninety-nine degrees today.", Fault::Number),
        ("The CPU went from 63 °C to 52 °C.", Fault::Number),
        ("What a lovely day for a spreadsheet.", Fault::Focus),
        ("Goodness me, the thermometer reads 52 °C.", Fault::Opening),
        ("Your processor sits at 52 degrees and feels toasty.", Fault::Repetition),
    ] {
        let made = remark(Occasion::Warm, &warm, &mut author(&[reply("Alert", text)]));
        assert_eq!((made.by_model, &made.rejected[0]), (false, &fault.to_string()), "{text}");
        assert!(made.text.starts_with("The CPU has reached 52 °C"));
    }
    let good = "A cosy 52 °C in here, with 30% of the disk free.";
    let first = |mut author: Scripted| remark(Occasion::Warm, &warm, &mut author).rejected.into_iter().next();
    assert_eq!(first(author(&[reply("Alert", good)])), None);
    let cut_off = reply("Alert", &format!("{good} As for the fa"));
    assert_eq!(remark(Occasion::Warm, &warm, &mut author(&[cut_off])).text, good);
    assert_eq!(first(author(&[reply("Wave", good)])), Some(Fault::Animation.to_string()));
    assert_eq!(first(author(&[good.to_owned()])), Some(Fault::Shape.to_string()));
    assert_eq!(
        first(Scripted { likeness: Some(0.99), ..author(&[reply("Alert", good)]) }),
        Some(Fault::Repetition.to_string())
    );
}

#[test]
fn with_a_vm_its_state_may_be_told_but_no_process_put_in_it() {
    let (seen, texts) = (
        Sample { vm: Some(Vm::Running), ..sample(0, 52.0) },
        [
            "It is 52 °C, as ffmpeg0 toils in the guest.",
            "Nothing much to report today.",
            "The VM is running, at 52 °C.",
        ],
    );
    let made = remark(Occasion::Warm, &seen, &mut author(&texts.map(|text| reply("Alert", text))));
    assert_eq!((made.focus, &*made.text, &made.rejected[0]), (Some(Focus::Vm), texts[2], &Fault::Guest.to_string()));
}

#[test]
fn a_retry_has_another_focus_and_the_model_sees_ten_processes() {
    let texts = ["Plenty of space: 20 GB on the disk.", "Only 4% of the disk is free, alas."];
    let mut author = author(&texts.map(|text| reply("Save", text)));
    let made = remark(Occasion::LowDisk, &Sample { disk: disk(20), ..sample(0, 30.0) }, &mut author);
    assert_eq!((made.focus, &*made.text, &*made.animation), (Some(Focus::DiskShare), texts[1], "Save"));
    let prompt = &author.prompts[0];
    assert!(prompt.contains("ffmpeg9 (PID 4242, parent systemd 77): 63% CPU, 812 MB, age 7 minutes"), "{prompt}");
    assert!(!prompt.contains("ffmpeg10") && !prompt.contains("VM") && *prompt != author.prompts[1]);
}

#[test]
fn the_plain_words_differ_twelve_times_in_a_row() {
    for occasion in [Occasion::Warm, Occasion::LowDisk, Occasion::HighLoad, Occasion::Patrol] {
        let (seen, settings, processes) = (sample(0, 52.0), Remarks::default(), [process("ffmpeg", 1.0, false)]);
        let mut memory = Memory::default();
        for _ in 0..12 {
            let facts = Facts { occasion, sample: &seen, processes: &processes, memory: &memory, settings: &settings };
            assert!(facts.animations().iter().all(|name| ANIMATIONS.contains(name)));
            let text = compose(&facts, None).unwrap().text;
            memory.said(Said { at: at(0), occasion, text });
        }
        assert_eq!(memory.recent.iter().map(|said| &said.text).collect::<BTreeSet<_>>().len(), 12);
    }
}
