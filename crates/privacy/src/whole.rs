//! Tells a file that is a secret as a whole from one that merely has a secret in it.

use crate::columns::Header;
use crate::labels::{self, Announces, Label};
use crate::words::{ACCOUNT, COMMON, fold, group, is_unlike_a_word, looks_like_a_password, opening};
use crate::{codes, labelled, seeds};

/// Bytes of a file that are looked at.
const OPENING: usize = 16_000;
/// A longer text that has a seed phrase or recovery codes is a document about them, and is redacted.
const NOTE: usize = 4000;
/// A title may stand above a table's header.
const TITLE_ROWS: usize = 5;

/// Whether a text is a password manager's export, a list of passwords or recovery codes, a wallet's seed phrase, or
/// one password. `name` is its file's. Nothing of such a text should be kept, as its every part tells too much.
pub fn is_secret(name: &str, text: &str) -> bool {
    let is_note = text.len() <= NOTE;
    let text = opening(text, OPENING).trim();
    let labels = labels::find(text);
    let count = |kinds: &[Announces]| {
        let of_kind: Vec<Label> = labels.iter().filter(|label| kinds.contains(&label.announces)).cloned().collect();
        labelled::find(text, &of_kind).len()
    };
    let passwords = count(&[Announces::Password]);
    let has_a_phrase_or_codes = || {
        !seeds::find(text, false).is_empty()
            || seeds::is_a_phrase(text)
            || codes::is_a_list(text)
            || count(&[Announces::Seed, Announces::RecoveryCodes]) > 0
    };
    is_a_table_of_logins(text)
        || is_an_export(text, passwords + count(&[Announces::Key]))
        || is_a_list_of_logins(text, passwords)
        || is_one_password(text, passwords)
        || is_note && has_a_phrase_or_codes()
        || is_named_so(name) && !is_prose(text) && (passwords > 0 || text.split_whitespace().any(is_unlike_a_word))
}

fn is_a_table_of_logins(text: &str) -> bool {
    let rows: Vec<&str> = text.lines().filter(|row| row.contains(char::is_alphanumeric)).take(TITLE_ROWS + 2).collect();
    rows.windows(2).any(|pair| {
        Header::of(pair[0]).is_some_and(|header| header.lists_logins && header.secrets_in(pair[1]).is_some())
    })
}

/// The JSON and XML of password managers, and the lists of authenticator apps.
fn is_an_export(text: &str, secrets: usize) -> bool {
    const CONTAINERS: [&str; 9] =
        ["items", "entries", "vaults", "logins", "accounts", "credentials", "authentifiant", "issuer", "otp"];
    let lower = text.to_lowercase();
    let has_key = |key: &str| lower.contains(&format!("\"{key}\""));
    let is_json = text.starts_with(['{', '[']);
    let is_a_vault = has_key("encrypted") && (has_key("folders") || has_key("vaults") || has_key("items"));
    let has_password_fields = lower.replace(' ', "").contains(r#""type":"password""#) && has_key("value");
    let is_a_service_account =
        has_key("private_key") || has_key("client_secret") && has_key("client_id") && secrets > 0;
    lower.contains("<keepassfile")
        || lower.starts_with("otpauth")
        || is_json
            && (is_a_vault
                || is_a_service_account
                || (secrets > 0 || has_password_fields) && CONTAINERS.into_iter().any(has_key))
}

/// Entry after entry, each with its account and its password.
fn is_a_list_of_logins(text: &str, passwords: usize) -> bool {
    let labels = text.split(['\n', ',']).filter_map(|line| line.split_once([':', '\t', '='])).map(|(label, _)| label);
    let accounts = labels.filter(|label| label.len() < 40 && ACCOUNT.any_in(label)).count();
    passwords >= 3 && accounts >= passwords && !is_prose(text)
}

fn is_one_password(text: &str, passwords: usize) -> bool {
    let words: Vec<&str> = text.split_whitespace().take(8).collect();
    match words[..] {
        [word] if looks_like_a_password(word) => true,
        // Scripts with no spaces have a sentence in one word.
        _ if text.contains('。') => false,
        _ => passwords > 0 && words.len() <= 7 && text.lines().count() <= 3 && !text.contains(','),
    }
}

fn is_named_so(name: &str) -> bool {
    let folded = fold(name);
    let is_label =
        |label: &Label| matches!(label.announces, Announces::Password | Announces::RecoveryCodes | Announces::Seed);
    labels::find(name).iter().any(is_label)
        || group("list of secrets").any(|word| folded.split(' ').any(|part| part == word))
}

/// In sentences, about a third of the words are the commonest ones.
fn is_prose(text: &str) -> bool {
    let words: Vec<&str> = text.split_whitespace().collect();
    words.iter().filter(|word| COMMON.has(word)).count() * 7 > words.len()
}
