//! `nisse forget`.

use std::io::IsTerminal;

use nisse_filing::count;
use nisse_journal::{Forgetting, Forgotten};
use nisse_settings::When;
use nisse_store::Parcel;

use crate::commands::Format;
use crate::commands::recall::Bounds;
use crate::terminal::{agrees, local_time, say, say_json};
use clap::Args;
use nisse_service::Home;
use nisse_service::call;

#[derive(Args)]
#[command(
    arg_required_else_help = true,
    after_help = "\
What fits all that you give is forgotten. Examples:
  nisse forget --since 15m
  nisse forget --app signal
  nisse forget --site bank.example
  nisse forget birthday present --since yesterday"
)]
pub struct Forget {
    /// Words in a row; every entry that holds them goes
    pub phrase: Vec<String>,
    #[command(flatten)]
    pub bounds: Bounds,
    /// A site, with its subdomains
    #[arg(long, value_name = "SITE")]
    pub site: Option<String>,
    /// Also delete the damaged databases that are set aside, which may be the only copy of the journal's newest days
    #[arg(long)]
    pub damaged: bool,
    /// Say what would go, and remove nothing
    #[arg(long, short = 'n')]
    pub dry_run: bool,
    /// Do not ask first. Outside a terminal, it never does
    #[arg(long, short)]
    pub yes: bool,
    #[command(flatten)]
    pub format: Format,
}

pub fn run(home: &Home, options: Forget) -> anyhow::Result<()> {
    let Forget { phrase, bounds: Bounds { since, until, app }, site, damaged, dry_run, yes, format } = options;
    let phrase = (!phrase.is_empty()).then(|| phrase.join(" "));
    let what =
        Forgetting { since: since.map(When::start), until: until.map(When::end), app, site, phrase, damaged, dry_run };
    if !dry_run && !yes && std::io::stdin().is_terminal() {
        let going = call(home, Forgetting { dry_run: true, ..what.clone() })?;
        if let Some(going) = amounts(&going) {
            anyhow::ensure!(agrees(&format!("Forget {going}? It cannot be undone."))?, "nothing was forgotten");
        }
    }
    let gone = call(home, what)?;
    if format.json {
        say_json(&gone)
    } else {
        tell(&gone, dry_run)
    }
    gone.unfinished.map_or(Ok(()), |why| anyhow::bail!("traces may remain, as {why}; mend that and run this again"))
}

fn tell(gone: &Forgotten, dry_run: bool) {
    say(match amounts(gone) {
        Some(amounts) => format!("{} {amounts}.", if dry_run { "This would forget" } else { "Forgot" }),
        None => "Nothing that nisse holds fits that.".to_owned(),
    });
    if gone.videos_kept > 0 {
        say(format_args!(
            "Video stays in {}. nisse knows what video shows only from the journal, so it may still be seen there; \
             forget by time to be sure.",
            count(gone.videos_kept, "segment")
        ));
    }
    if gone.unheard_kept > 0 {
        say(format_args!(
            "The sound of {} is not transcribed yet, and was not searched. Run `nisse jobs run transcribe` and then \
             this again, or forget by time.",
            count(gone.unheard_kept, "segment")
        ));
    }
    if gone.unread_kept > 0 {
        say(format_args!(
            "{} could not be read, and may hold it. Run this again when their disk or folder can be reached.",
            count(gone.unread_kept, "filed file")
        ));
    }
    for path in &gone.renamed {
        say(format_args!(
            "nisse had named a file after it, which {} its old name back: {path}",
            if dry_run { "would get" } else { "has" }
        ));
    }
    for folder in &gone.set_aside_kept {
        say(format_args!(
            "The damaged database in {folder} cannot be searched, and may hold it. It may also be the only copy of \
             the journal's newest days. `nisse forget --damaged` deletes it."
        ));
    }
    for name in &gone.names_kept {
        say(format_args!("The ledger keeps this name, so that the file can be put back: {name}"));
    }
    for sent in &gone.uploaded {
        let what = match sent.what {
            Parcel::File => "a file's opening",
            Parcel::Picture => "a screenshot",
            Parcel::Herald => "an entry and your missions, for the herald",
            Parcel::Chat => "a question and what was found for it",
            Parcel::Digest => "entries, for a digest",
            Parcel::Segment => "a segment of screen and sound",
        };
        let (times, first, last) = (count(sent.times, "time"), local_time(sent.first), local_time(sent.last));
        say(format_args!(
            "Already uploaded, and beyond recall: {what}, to {}, {times} from {first} to {last}.",
            sent.receiver
        ));
    }
}

fn amounts(gone: &Forgotten) -> Option<String> {
    let Forgotten { moments, spans, digests, missions, messages, documents, segments, passages, .. } = *gone;
    let kinds = [
        (moments, "moment"),
        (gone.texts, "window text"),
        (spans, "timeline span"),
        (gone.projects, "project record"),
        (digests, "digest"),
        (missions, "mission"),
        (messages, "chat message"),
        (documents, "indexed document"),
        (gone.lessons, "lesson"),
        (gone.renamed.len(), "made-up name"),
        (segments, "whole capture segment"),
        (passages, "transcribed passage"),
    ];
    let counted = kinds.iter().filter(|(number, _)| *number > 0).map(|(number, kind)| count(number, kind));
    let whole = |folder| format!("the damaged database in {folder}");
    let amounts: Vec<String> = counted.chain(gone.set_aside.iter().map(whole)).collect();
    (!amounts.is_empty()).then(|| amounts.join(", "))
}
