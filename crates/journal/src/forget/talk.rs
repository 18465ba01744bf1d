//! Works out which of the conversations' messages, and of the character's commands, a forgetting touches.

use nisse_store::{CONTEXT, Citation, Message, Record, Result, Source, Speaker, Store};

/// The messages that `is_it` picks or that cite what `is_gone`; and if `thorough`, what a model wrote with any of
/// those before it.
pub(crate) fn messages(
    store: &Store,
    thorough: bool,
    is_it: impl Fn(&Message) -> bool,
    is_gone: impl Fn(&Citation) -> bool,
) -> Result<Vec<Record>> {
    let mut going = Vec::new();
    for conversation in store.conversations()? {
        let mut last_gone = None;
        for (number, message) in store.messages(&conversation, u32::MAX)?.iter().enumerate() {
            // A model sees the question, and the messages before that.
            let has_seen =
                message.speaker == Speaker::Model && last_gone.is_some_and(|gone| number <= gone + CONTEXT + 1);
            if thorough && has_seen || is_it(message) || message.sources.iter().any(&is_gone) {
                going.push(Source::Messages.record(message.id));
                last_gone = Some(number);
            }
        }
    }
    // A command does not say which answer it came from.
    let private = store.commands()?.into_iter().filter(|command| command.private && !going.is_empty());
    let private: Vec<Record> = private.map(|command| Source::Commands.record(command.id)).collect();
    Ok([going, private].concat())
}
