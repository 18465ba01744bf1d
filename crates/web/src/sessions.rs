//! One-time links, and the sessions that they give a browser.
//!
//! A session is a bearer token too. A cookie would be sent to every other port on this machine.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use jiff::{SignedDuration, Timestamp};
use subtle::ConstantTimeEq;

use crate::token::{Token, random_secret};

const LINK_LIFE: SignedDuration = SignedDuration::from_mins(10);
const SESSION_LIFE: SignedDuration = SignedDuration::from_hours(7 * 24);
const MOST_LINKS: usize = 16;

pub(crate) struct Sessions {
    pub token: Token,
    /// The codes that have not been used, and when each was made.
    codes: Mutex<VecDeque<(String, Timestamp)>>,
}

impl Sessions {
    pub fn new(token: Token) -> Self {
        Self { token, codes: Mutex::default() }
    }

    pub fn new_code(&self, now: Timestamp) -> std::io::Result<String> {
        let (code, mut codes) = (random_secret()?, self.codes.lock().unwrap_or_else(PoisonError::into_inner));
        codes.push_front((code.clone(), now));
        codes.truncate(MOST_LINKS);
        Ok(code)
    }

    /// A session and its end, if the code is fresh and unused.
    pub fn redeem(&self, code: &str, now: Timestamp) -> Option<(String, Timestamp)> {
        let mut codes = self.codes.lock().unwrap_or_else(PoisonError::into_inner);
        let place = codes.iter().position(|(known, _)| known.as_bytes().ct_eq(code.as_bytes()).into())?;
        codes.remove(place).filter(|(_, made)| now < *made + LINK_LIFE)?;
        let end = now + SESSION_LIFE;
        Some((self.session(end.as_second()), end))
    }

    pub fn admits(&self, offered: &str, now: Timestamp) -> bool {
        let end = offered.split('.').next().and_then(|end| end.parse().ok()).filter(|end| now.as_second() < *end);
        end.is_some_and(|end| self.session(end).as_bytes().ct_eq(offered.as_bytes()).into())
    }

    /// Its end, signed with the token. Nothing is stored, so it outlives a restart, and ends with the token.
    fn session(&self, end: i64) -> String {
        let key = blake3::derive_key("nisse dashboard session", self.token.reveal().as_bytes());
        format!("{end}.{}", blake3::keyed_hash(&key, &end.to_le_bytes()))
    }
}

#[cfg(test)]
mod tests {
    use jiff::ToSpan;

    use super::*;

    #[test]
    fn a_code_works_once_and_a_session_for_a_week() {
        let folder = tempfile::tempdir().unwrap();
        let open = |name| Sessions::new(Token::load(&folder.path().join(name)).unwrap());
        let (sessions, now) = (open("token"), Timestamp::UNIX_EPOCH + 1.hour());
        let [code, late] = [(); 2].map(|()| sessions.new_code(now).unwrap());
        let (session, end) = sessions.redeem(&code, now + 9.minutes()).unwrap();
        assert_eq!([&code, &late, ""].map(|code| sessions.redeem(code, now + 10.minutes())), [None, None, None]);
        assert!(open("token").admits(&session, end - 1.second()));
        assert!(!sessions.admits(&session, end) && !open("another").admits(&session, now));
        assert!(!sessions.admits(&format!("9{session}"), now) && !sessions.admits(&code, now));
    }
}
