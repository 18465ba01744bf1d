//! `nisse ask`, with or without a daemon.

use clap::Args;
use nisse_service::operations::{History, OpenSource, Question};
use nisse_service::{Home, Service, answer_models, call};
use nisse_store::{Message, Speaker};

use crate::commands::{Format, download};
use crate::terminal::{local_time, note, say, say_json};

#[derive(Args)]
#[command(after_help = "Examples:\n  nisse ask when is the electricity bill due\n  nisse ask what did I do last night")]
pub struct Ask {
    /// With none, the conversation so far is printed
    pub question: Vec<String>,
    /// Another conversation than the shared one
    #[arg(long, short, value_name = "NAME")]
    pub conversation: Option<String>,
    /// Open what the answer rests on
    #[arg(long, requires = "question")]
    pub open: bool,
    #[command(flatten)]
    pub format: Format,
}

pub fn run(home: &Home, Ask { question, conversation, open, format }: Ask) -> anyhow::Result<()> {
    if question.is_empty() {
        for message in Service::new(home).run(History { conversation, limit: Some(u32::MAX) })? {
            let who = if message.speaker == Speaker::Owner { "You" } else { "nisse" };
            if !format.json {
                say(format_args!("{who}, {}:", local_time(message.at)));
            }
            show(&message, format, "  ");
        }
        return Ok(());
    }
    let ask = || call(home, Question { text: question.join(" "), conversation: conversation.clone(), quiet: true });
    let mut answer = ask()?;
    if answer_models::were_missed(&answer) && answer_models::are_wanted(&home.settings_in_force()) {
        match download::for_answers() {
            Ok(_) => answer = ask()?,
            Err(why) => note(format_args!("nisse: {why:#}")),
        }
    }
    show(&answer, format, "");
    answer.note.iter().for_each(note);
    open.then(|| Service::new(home).run(OpenSource { message: answer.id })).transpose()?;
    Ok(())
}

fn show(message: &Message, format: Format, indent: &str) {
    if format.json {
        return say_json(message);
    }
    message.text.lines().for_each(|line| say(format_args!("{indent}{line}")));
    let lead = if message.answered == Some(false) { "Nearest" } else { "From" };
    for source in &message.sources {
        let page = source.page.map(|page| format!(", page {page}")).unwrap_or_default();
        say(format_args!(
            "{indent}  {lead}: {}{page}",
            source.path.as_ref().or(source.url.as_ref()).unwrap_or(&source.name)
        ));
    }
}
