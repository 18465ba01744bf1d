//! E-mail, the first message of a mailbox, and web pages saved as MIME.

use jiff::civil::Date;
use mail_parser::{Message, MessageParser, MimeHeaders, PartType};
use memchr::memmem;

use super::html;
use crate::draft::Draft;
use crate::input::{Input, listed};
use crate::{Kind, Mail, Trouble, limits};

/// A plain part this short beside an HTML one only says to look at the other.
const STUB_BYTES: usize = 200;

pub fn is_mail(text: &str, input: &Input) -> bool {
    let mut lines = text.trim_start().lines().skip_while(|line| line.starts_with("From ")).peekable();
    let name = |line: &str| Some(line.split_once(':')?.0.to_ascii_lowercase()).filter(|name| !name.contains(' '));
    if lines.peek().and_then(|line| name(line)).is_none() {
        return false;
    }
    let names: Vec<String> = lines.take_while(|line| !line.is_empty()).filter_map(name).collect();
    let count = |list: &str| names.iter().filter(|name| listed(list, name)).count();
    // A memo also opens with From, To and Subject, so one header that only programs write is needed.
    count("from to subject date content-type") >= 1
        && (input.is_named("eml mbox mht mhtml") || count("received message-id mime-version return-path") >= 1)
}

pub fn read(input: &Input, draft: &mut Draft) -> Result<(), Trouble> {
    draft.facts.kind = Kind::Mail;
    let mut bytes = input.bytes(0, limits::MAIL_BYTES)?;
    // Each part names its own charset, so the parser needs the bytes, unless an editor has saved the file anew.
    if str::from_utf8(&input.head).is_err_and(|error| error.valid_up_to() == 0) || !input.head.contains(&b'\n') {
        bytes = input.text(limits::MARKUP_BYTES)?.into_bytes();
    }
    let mut source = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii_start();
    if source.starts_with(b"From ") {
        source = &source[memchr::memchr(b'\n', source).map_or(0, |end| end + 1)..];
        source = &source[..memmem::find(source, b"\nFrom ").unwrap_or(source.len())];
    }
    let message = MessageParser::default().parse(source).ok_or_else(|| Trouble::damaged("it has no headers"))?;
    let page =
        message.html_bodies().find_map(|part| if let PartType::Html(page) = &part.body { Some(page) } else { None });
    let content_type = message.content_type().and_then(|content| content.subtype()).unwrap_or_default();
    let unsent = message.to().is_none() && message.message_id().is_none() && content_type == "related";
    if let Some(page) = page.filter(|_| unsent || input.is_named("mht mhtml")) {
        draft.facts.title = message.subject().map(String::from);
        html::read(page, draft);
        return Ok(());
    }
    note_headers(&message, draft);
    if listed("encrypted pkcs7-mime x-pkcs7-mime", content_type) {
        return Err(Trouble::Encrypted);
    }
    let plain =
        message.text_bodies().find_map(|part| if let PartType::Text(text) = &part.body { Some(text) } else { None });
    match (plain, page) {
        (Some(plain), _) if plain.trim().len() >= STUB_BYTES || page.is_none() => draft.push(plain),
        (_, Some(page)) => drop(html::write(page, draft)),
        _ => {}
    }
    for part in message.attachments() {
        let unnamed = match part.content_type().and_then(|content| content.subtype()) {
            Some("pdf") => "attachment.pdf",
            Some("rfc822") => "attachment.eml",
            _ => "",
        };
        draft.entry(part.attachment_name().unwrap_or_default());
        draft.enclosures.offer(part.attachment_name().unwrap_or(unnamed), part.contents());
    }
    // A picture with a content id is a part of the body's layout.
    for part in message.attachments().filter(|part| part.content_id().is_none()) {
        draft.enclosures.offer_picture(part.attachment_name().unwrap_or_default(), part.contents());
    }
    Ok(())
}

pub fn note_headers(message: &Message<'_>, draft: &mut Draft) {
    let sender = message.from().and_then(|from| from.first());
    let header = |name: &'static str| message.header_raw(name).map(|value| value.trim().to_ascii_lowercase());
    draft.facts.title = message.subject().map(String::from);
    draft.facts.author = sender.and_then(|sender| sender.name().or(sender.address())).map(String::from);
    draft.facts.date =
        message.date().and_then(|sent| Date::new(sent.year as i16, sent.month as i8, sent.day as i8).ok());
    draft.facts.mail = Some(Mail {
        from_address: sender.and_then(|sender| sender.address()).map(String::from),
        bulk: header("List-Unsubscribe").or(header("List-Id")).is_some()
            || header("Precedence").is_some_and(|value| listed("bulk list junk", &value)),
        flagged_spam: ["X-Spam-Flag", "X-Spam-Status", "X-Spam"]
            .into_iter()
            .filter_map(header)
            .any(|v| v.starts_with("yes")),
    });
}
