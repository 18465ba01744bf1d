//! Outlook's msg files (MS-OXMSG), which keep each property in a stream named after its number.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

use super::compound::Compound;
use crate::draft::Draft;
use crate::input::u32_at;
use crate::text::{html, mail};
use crate::{Kind, decode, limits};

pub const PROPERTIES: &str = "__properties_version1.0";

const SUBJECT: u16 = 0x0037;
const HEADERS: u16 = 0x007d;
const SENDER_NAME: u16 = 0x0c1a;
const SENDER_ADDRESSES: [u16; 2] = [0x5d01, 0x0c1f];
const BODY: u16 = 0x1000;
const ATTACHMENT_NAME: u16 = 0x3707;
const ATTACHMENT: &str = "__substg1.0_37010102";
const HTML_BODY: &str = "__substg1.0_10130102";
const SUBMIT_TIME: u32 = 0x0039_0040;

pub fn read(file: &mut Compound<'_>, draft: &mut Draft) {
    draft.facts.kind = Kind::Mail;
    // Only a message that was received has Internet headers.
    let headers = property(file, "", HEADERS).unwrap_or_default();
    if let Some(message) = mail_parser::MessageParser::default().parse_headers(headers.as_bytes()) {
        mail::note_headers(&message, draft);
    }
    let facts = &mut draft.facts;
    facts.title = property(file, "", SUBJECT).or(facts.title.take());
    facts.author = property(file, "", SENDER_NAME).or(facts.author.take());
    facts.date = facts.date.or_else(|| sent(file));
    let mail = facts.mail.get_or_insert_default();
    let mut addresses = SENDER_ADDRESSES.into_iter().filter_map(|id| property(file, "", id));
    mail.from_address = mail.from_address.take().or_else(|| addresses.find(|address| address.contains('@')));

    if let Some(body) = long_property(file, "", BODY, draft.reach.plain_bytes) {
        draft.push(&body);
    } else if let Ok(body) = file.bytes(HTML_BODY, 0, limits::MARKUP_BYTES) {
        html::write(&decode::text(&body), draft);
    }
    for index in 0..limits::ENTRIES {
        let folder = format!("__attach_version1.0_#{index:08X}/");
        let Some(name) = property(file, &folder, ATTACHMENT_NAME) else { continue };
        draft.entry(&name);
        if index < limits::ENCLOSURES
            && let Ok(bytes) = file.bytes(&format!("{folder}{ATTACHMENT}"), 0, limits::ENCLOSED_BYTES + 1)
        {
            draft.enclosures.offer(&name, bytes.as_slice());
        }
    }
}

fn property(file: &mut Compound<'_>, folder: &str, id: u16) -> Option<String> {
    long_property(file, folder, id, limits::PLAIN_BYTES)
}

fn long_property(file: &mut Compound<'_>, folder: &str, id: u16, limit: u64) -> Option<String> {
    let mut stream = |form| file.bytes(&format!("{folder}__substg1.0_{id:04X}{form}"), 0, limit).ok();
    let text =
        stream("001F").map(|wide| decode::code_page(1200, &wide)).or_else(|| Some(decode::text(&stream("001E")?)))?;
    Some(text.trim_end_matches('\0').to_owned())
}

fn sent(file: &mut Compound<'_>) -> Option<Date> {
    const SECONDS_FROM_1601_TO_1970: i64 = 11_644_473_600;
    let table = file.bytes(PROPERTIES, 32, limits::PLAIN_BYTES).ok()?;
    let entry = table.chunks_exact(16).find(|entry| u32_at(entry, 0) == Some(SUBMIT_TIME))?;
    let seconds = i64::from_le_bytes(*entry.last_chunk()?) / 10_000_000 - SECONDS_FROM_1601_TO_1970;
    Some(TimeZone::system().to_datetime(Timestamp::from_second(seconds).ok()?).date())
}
