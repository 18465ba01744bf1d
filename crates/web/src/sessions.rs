//! One-time links, and the sessions that they give a browser.
//!
//! Anyone on this machine may take the port while the daemon is down. So a session's token, which a browser stores and
//! sends, is good for one run of the daemon alone. An open page also holds the session's key, in its memory. With that
//! it makes the next run prove itself, and works out that run's token without its being sent.
//!
//! The token is a bearer token. A cookie would be sent to every other port on this machine.

use std::collections::VecDeque;
use std::io;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use jiff::{SignedDuration, Timestamp};
use ring::hmac;
use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

use nisse_service::{Token, random_secret};

const LINK_LIFE: SignedDuration = SignedDuration::from_mins(10);
const SESSION_LIFE: SignedDuration = SignedDuration::from_hours(7 * 24);
const MOST_LINKS: usize = 16;
const MOST_SESSIONS: usize = 64;

/// A session that has not been ended. It holds no secret: its key follows from its id and the API's token.
#[derive(Clone, Serialize, Deserialize)]
struct Open {
    id: String,
    ends: Timestamp,
}

pub(crate) struct Sessions {
    pub token: Token,
    /// What tells this run from any other.
    pub run: String,
    file: PathBuf,
    /// Newest first.
    open: Mutex<Vec<Open>>,
    /// The codes that have not been used, and when each was made.
    codes: Mutex<VecDeque<(String, Timestamp)>>,
}

fn lock<T>(guarded: &Mutex<T>) -> MutexGuard<'_, T> {
    guarded.lock().unwrap_or_else(PoisonError::into_inner)
}

/// HMAC-SHA-256 in hexadecimal, which a browser has too.
fn sign(key: &str, message: &str) -> String {
    hex::encode(hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, key.as_bytes()), message.as_bytes()))
}

impl Sessions {
    /// With the sessions that `file` lists. If it cannot be read, they have all ended.
    pub fn new(token: Token, file: PathBuf) -> io::Result<Self> {
        let open = std::fs::read(&file).ok().and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default();
        Ok(Self { token, run: random_secret()?, file, open: Mutex::new(open), codes: Mutex::default() })
    }

    pub fn new_code(&self, now: Timestamp) -> io::Result<String> {
        let (code, mut codes) = (random_secret()?, lock(&self.codes));
        codes.push_front((code.clone(), now));
        codes.truncate(MOST_LINKS);
        Ok(code)
    }

    /// A new session's token and its end, if the code is fresh and unused.
    pub fn redeem(&self, code: &str, now: Timestamp) -> Option<(String, Timestamp)> {
        let mut codes = lock(&self.codes);
        let place = codes.iter().position(|(known, _)| known.as_bytes().ct_eq(code.as_bytes()).into())?;
        codes.remove(place).filter(|(_, made)| now < *made + LINK_LIFE)?;
        let session = Open { id: random_secret().ok()?, ends: now + SESSION_LIFE };
        // Where it cannot be saved, as on a full disk, the session ends with this run.
        let _ = self.change(|open| {
            open.retain(|other| now < other.ends);
            open.insert(0, session.clone());
            open.truncate(MOST_SESSIONS);
        });
        Some((self.token_of(&session.id), session.ends))
    }

    /// The id of the open session whose token this is.
    pub fn admits<'a>(&self, offered: &'a str, now: Timestamp) -> Option<&'a str> {
        let id = offered.split('.').next().filter(|id| self.is_open(id, now))?;
        bool::from(self.token_of(id).as_bytes().ct_eq(offered.as_bytes())).then_some(id)
    }

    /// Ends a session for good.
    pub fn end(&self, id: &str) -> io::Result<()> {
        // Without the file, a restart ends the other sessions too, and cannot bring this one back.
        self.change(|open| open.retain(|other| other.id != id)).or_else(|_| std::fs::remove_file(&self.file))
    }

    pub fn key_of(&self, id: &str) -> String {
        sign(self.token.reveal(), &format!("session {id}"))
    }

    /// What shows an open session's page that this run, at this address, knows its key.
    pub fn proof(&self, id: &str, address: &str, challenge: &str, now: Timestamp) -> Option<String> {
        self.is_open(id, now).then(|| sign(&self.key_of(id), &format!("proof {address} {} {challenge}", self.run)))
    }

    fn token_of(&self, id: &str) -> String {
        format!("{id}.{}", sign(&self.key_of(id), &format!("token {}", self.run)))
    }

    fn is_open(&self, id: &str, now: Timestamp) -> bool {
        lock(&self.open).iter().any(|session| session.id == id && now < session.ends)
    }

    /// The list is not locked while the disk is waited for, as every request looks at it.
    fn change(&self, change: impl FnOnce(&mut Vec<Open>)) -> io::Result<()> {
        static SAVING: Mutex<()> = Mutex::new(());
        let (_turn, mut open) = (lock(&SAVING), lock(&self.open));
        change(&mut open);
        let json = serde_json::to_vec(&*open)?;
        drop(open);
        nisse_settings::write_atomically(&self.file, &json)
    }
}

#[cfg(test)]
mod tests {
    use jiff::ToSpan;

    use super::*;

    const NOW: Timestamp = Timestamp::constant(3600, 0);

    fn start(folder: &tempfile::TempDir, token: &str) -> Sessions {
        Sessions::new(Token::load(&folder.path().join(token)).unwrap(), folder.path().join("sessions.json")).unwrap()
    }

    #[test]
    fn a_code_works_once_and_a_session_for_a_week() {
        let folder = tempfile::tempdir().unwrap();
        let sessions = start(&folder, "token");
        let [code, late] = [(); 2].map(|()| sessions.new_code(NOW).unwrap());
        let (token, end) = sessions.redeem(&code, NOW + 9.minutes()).unwrap();
        assert_eq!([&code, &late, ""].map(|code| sessions.redeem(code, NOW + 10.minutes())), [None, None, None]);
        assert!(sessions.admits(&token, end - 1.second()).is_some());
        assert_eq!(sessions.admits(&token, end), None);
        assert_eq!([&format!("{token}0"), &code].map(|wrong| sessions.admits(wrong, NOW)), [None, None]);
    }

    #[test]
    fn a_token_ends_with_its_run_and_only_the_key_gets_the_next() {
        let folder = tempfile::tempdir().unwrap();
        let first = start(&folder, "token");
        let (token, _) = first.redeem(&first.new_code(NOW).unwrap(), NOW).unwrap();
        let id = first.admits(&token, NOW).unwrap();
        let renewed = |next: &Sessions| format!("{id}.{}", sign(&first.key_of(id), &format!("token {}", next.run)));

        let (second, rotated) = (start(&folder, "token"), start(&folder, "another"));
        assert_eq!(second.admits(&token, NOW), None);
        assert_eq!(second.admits(&renewed(&second), NOW), Some(id));
        assert_eq!(rotated.admits(&renewed(&rotated), NOW), None);

        second.end(id).unwrap();
        for run in [second, start(&folder, "token")] {
            assert!(run.admits(&renewed(&run), NOW).is_none() && run.proof(id, "", "", NOW).is_none());
        }
    }
}
