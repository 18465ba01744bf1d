//! Takes from a model's reply only a remark that rests on the facts, keeps to its focus, and is new.

use std::collections::BTreeSet;

use nisse_models::{json_in, numbers_in};

use super::facts::{Facts, Focus};
use super::rules::Occasion;

/// The cosine, by the embedded model, from which two remarks mean the same.
pub const CLOSE_IN_MEANING: f32 = 0.95;
/// The share of their words that two remarks may have in common.
const CLOSE_IN_WORDS: f64 = 0.6;
const OPENING_WORDS: usize = 3;
pub(super) const LONGEST: usize = 240;

// Phrases between bars. One that ends in * stands for every word that starts so.
const GUEST: &str = "vm|vms|guest|guests|virtual*|windows|win98|win9x|emulat*";
const DIAGNOSES: &str = "throttl*|fan|fans|overheat*|heatsink*|heat sink|thermal paste|airflow|vent|vents|cooler|rpm";
const USED: &str = "used|use|uses|using|usage|full|filled|occup*|taken|consum*|gone";
const FREE: &str = "free|left|available|spare|remain*|empty|unused";
const CRAMPED: &str = "nearly full|almost full|is full|running out|running low|out of space|low on";
const ROOMY: &str = "plenty|lots of|ample|roomy|nearly empty|almost empty|mostly empty";
const DISK: &str = "disk|drive|storage|space";
const FILLERS: &str = "a an and are at for has i in is it its of on s the to with you your";

/// Why a draft was rejected. It never quotes the draft.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// Its form is wrong.
    #[error("it was not JSON with a short, whole text")]
    Shape,
    /// Its animation was not on offer.
    #[error("its animation was not allowed")]
    Animation,
    /// It confuses the host with a guest.
    #[error("it put a host process in the guest")]
    Guest,
    /// It invents a guest.
    #[error("it spoke of a VM, and there is none")]
    NoVm,
    /// It claims what no sensor told.
    #[error("it diagnosed throttling or fans")]
    Diagnosis,
    /// It has the disk the wrong way round.
    #[error("it confused free with used disk")]
    Disk,
    /// It invents a number, or moves one.
    #[error("it stated a number that is not in the facts")]
    Number,
    /// It is about something else.
    #[error("it ignored its focus")]
    Focus,
    /// It starts as a recent remark did.
    #[error("it repeated a recent opening")]
    Opening,
    /// It says what a recent remark did.
    #[error("it was close in meaning to a recent remark")]
    Repetition,
}

fn words(text: &str) -> Vec<String> {
    text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn says(text: &str, phrases: &str) -> bool {
    let text = format!(" {} ", words(text).join(" "));
    let pattern = |phrase: &str| phrase.strip_suffix('*').map_or(format!(" {phrase} "), |stem| format!(" {stem}"));
    phrases.split('|').any(|phrase| text.contains(&pattern(phrase)))
}

fn names(text: &str, name: &str) -> bool {
    Some(words(name).join(" ")).is_some_and(|name| !name.is_empty() && says(text, &name))
}

fn states(text: &str, figure: &str) -> bool {
    !numbers_in(text).is_disjoint(&numbers_in(figure))
}

pub(super) fn opening(text: &str) -> String {
    words(text).into_iter().take(OPENING_WORDS).collect::<Vec<_>>().join(" ")
}

/// The text and the animation of a reply that passes every check but the one by the embedded model.
pub(super) fn check(reply: &str, facts: &Facts, focus: Focus) -> Result<(String, &'static str), Fault> {
    let draft = json_in(reply).ok_or(Fault::Shape)?;
    let text = draft["text"].as_str().ok_or(Fault::Shape)?.split_whitespace().collect::<Vec<_>>().join(" ");
    let whole = text.trim_end_matches(['"', '”', '\'', ')']).ends_with(['.', '!', '?']);
    if !whole || text.chars().count() > LONGEST || words(&text).len() < 4 || text.contains(char::is_control) {
        return Err(Fault::Shape);
    }
    let animation = facts.animations().into_iter().find(|name| draft["animation"] == *name).ok_or(Fault::Animation)?;
    let in_guest = |sentence: &str| says(sentence, GUEST) && facts.names().any(|name| names(sentence, name));
    let recent = || facts.memory.recent.iter().map(|said| said.text.as_str());
    let bare = without_names(&text, facts);
    let faults = [
        (Fault::Guest, text.split(". ").any(in_guest)),
        (Fault::NoVm, facts.sample.vm.is_none() && says(&text, GUEST)),
        (Fault::Diagnosis, says(&text, DIAGNOSES)),
        (Fault::Disk, confuses_disk(&text, facts)),
        (Fault::Number, !numbers_in(&text).is_subset(&numbers_in(&facts.written())) || misstates_degrees(&text, facts)),
        (Fault::Focus, !keeps_to(&text, facts, focus)),
        (Fault::Opening, recent().any(|said| opening(said) == opening(&bare))),
        (Fault::Repetition, recent().any(|said| overlap(said, &bare) >= CLOSE_IN_WORDS)),
    ];
    faults.into_iter().find(|(_, found)| *found).map_or(Ok((text, animation)), |(fault, _)| Err(fault))
}

/// A remark as it is remembered: which programs the owner ran is not for this record.
pub(super) fn without_names(text: &str, facts: &Facts) -> String {
    let parts: BTreeSet<String> = facts.names().flat_map(words).filter(|part| part.parse::<u64>().is_err()).collect();
    let mask = |piece: &str| {
        let word = piece.trim_end_matches(|letter: char| !letter.is_alphanumeric());
        let plain = word.to_lowercase();
        let named = parts.contains(&plain) && plain != "cpu" && !FILLERS.split(' ').any(|filler| filler == plain);
        if named { format!("…{}", &piece[word.len()..]) } else { piece.to_owned() }
    };
    text.split_inclusive(|letter: char| !letter.is_alphanumeric()).map(mask).collect()
}

fn confuses_disk(text: &str, facts: &Facts) -> bool {
    let Some(disk) = facts.sample.disk else { return false };
    let [free, total, share, used] = disk.figures();
    let breaks = [". ", ", ", "; ", " and ", " but ", " while ", " with ", "("];
    let clauses = breaks.iter().fold(text.to_lowercase(), |text, mark| text.replace(mark, "\n"));
    let swapped = |clause: &str| {
        let of_free = states(clause, &free) || states(clause, &share);
        match (says(clause, USED), says(clause, FREE)) {
            (true, false) => of_free && !states(clause, &used),
            (false, true) => !of_free && (states(clause, &used) || states(clause, &total)),
            _ => false,
        }
    };
    let low = disk.free_percent() < facts.settings.disk_free_warning_percent.max(20.0);
    says(text, DISK) && says(text, if low { ROOMY } else { CRAMPED })
        || (says(text, DISK) || text.contains("GB")) && clauses.lines().any(swapped)
}

/// Ten processes bring so many numbers that a wrong temperature may well be among them.
fn misstates_degrees(text: &str, facts: &Facts) -> bool {
    let known = facts.sample.celsius.map(|celsius| format!("{celsius:.0} {}", facts.settings.warm_celsius));
    let known = numbers_in(&known.unwrap_or_default());
    let marked = [" degree", "celsius", " c ", " c.", " c,"].iter().fold(text.to_lowercase(), |text, unit| text.replace(unit, "°"));
    let mut figures = marked.split_inclusive('°').filter_map(|part| part.strip_suffix('°')?.split_whitespace().last());
    figures.any(|figure| !numbers_in(figure).is_subset(&known))
}

fn keeps_to(text: &str, facts: &Facts, focus: Focus) -> bool {
    let sample = facts.sample;
    let temperature = match sample.celsius {
        Some(celsius) => states(text, &format!("{celsius:.0}")),
        None => says(text, "sensor*|thermometer*") && says(text, "no|not|without|cannot|t|lack*|missing"),
    };
    let load = says(text, "load*") && states(text, &format!("{:.2}", sample.load_per_cpu));
    let disk = |figure: usize| says(text, DISK) && sample.disk.is_some_and(|disk| states(text, &disk.figures()[figure]));
    (temperature || facts.occasion != Occasion::Warm)
        && match focus {
            Focus::Temperature => temperature,
            Focus::TimeWarm => facts.time_warm().is_some_and(|time| numbers_in(&time).is_subset(&numbers_in(text))),
            Focus::Load => load,
            Focus::Process => facts.busiest().is_some_and(|process| names(text, &process.name)),
            Focus::Disk => disk(0),
            Focus::DiskShare => disk(2),
            Focus::Time => states(text, &facts.time()),
            Focus::Bridge => says(text, "bridge"),
            Focus::Vm => says(text, GUEST) && sample.vm.is_some_and(|vm| says(text, vm.word())),
            Focus::Vitals => [temperature, load, disk(0)].into_iter().filter(|told| *told).count() >= 2,
        }
}

/// The share of their telling words that two texts have in common. Figures change by themselves, and do not count.
fn overlap(one: &str, other: &str) -> f64 {
    let telling = |word: &String| !word.starts_with(char::is_numeric) && !FILLERS.split(' ').any(|filler| filler == word);
    let [one, other] = [one, other].map(|text| words(text).into_iter().filter(telling).collect::<BTreeSet<_>>());
    one.intersection(&other).count() as f64 / one.union(&other).count().max(1) as f64
}
