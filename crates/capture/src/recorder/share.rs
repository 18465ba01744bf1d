//! Holds a share of the screen while one is wanted, and opens another when it is lost.

use std::pin::Pin;
use std::time::Duration;

use nisse_settings::{Capture, Paths};
use tokio::time::{Instant, sleep_until};

use crate::video::{self, Cast};

const FIRST_RETRY: Duration = Duration::from_secs(1);
const LONGEST_RETRY: Duration = Duration::from_secs(300);
/// A share that is lost sooner than this does not reset the wait.
const STEADY: Duration = Duration::from_secs(60);
const SILENT_OPENING: Duration = Duration::from_secs(3);
const MOST_QUESTIONS: u8 = 2;

enum State {
    Closed,
    Opening(Pin<Box<dyn Future<Output = Result<Cast, video::Error>>>>, Instant),
    Open(Box<Cast>, Instant),
    /// Until then, for this reason.
    Lost(Instant, String),
    /// Another try would ask the owner yet again.
    GivenUp(String),
    Refused,
}

pub(super) struct Share {
    state: State,
    retry: Duration,
    /// Why the last share was lost, if the one before it was too. It stands while the next is being opened.
    lasting: Option<String>,
    /// How often in a row the owner has been asked in vain.
    asked: u8,
    /// The framerate and the pointer, which a share is opened with.
    opened_with: (u32, bool),
}

/// What the recorder must act on.
#[derive(PartialEq)]
pub(super) enum News {
    Changed,
    Refused,
}

impl Share {
    pub fn new() -> Self {
        Self { state: State::Closed, retry: FIRST_RETRY, lasting: None, asked: 0, opened_with: (0, false) }
    }

    /// Opens or closes it. A refusal stands until the owner has turned video off and on.
    pub fn want(&mut self, wanted: bool, paths: &Paths, settings: &Capture) {
        let manner = (settings.framerate, settings.draw_cursor);
        match self.state {
            State::Refused if settings.video => {}
            _ if !wanted => (self.state, self.asked, self.lasting) = (State::Closed, 0, None),
            State::GivenUp(_) => {}
            State::Opening(..) | State::Open(..) if manner == self.opened_with => {}
            State::Lost(until, _) if until > Instant::now() => {}
            _ => {
                let (paths, settings) = (paths.clone(), settings.clone());
                self.state =
                    State::Opening(Box::pin(async move { Cast::open(&paths, &settings).await }), Instant::now());
                self.opened_with = manner;
            }
        }
    }

    /// Until when it may open without a question. A segment begun before then would be a second long.
    pub fn imminent_until(&self) -> Option<Instant> {
        if let State::Opening(_, since) = self.state { Some(since + SILENT_OPENING) } else { None }
    }

    pub fn cast(&mut self) -> Option<&mut Cast> {
        if let State::Open(cast, _) = &mut self.state { Some(cast) } else { None }
    }

    /// Why there is no share.
    pub fn obstacle(&self) -> Option<&str> {
        match &self.state {
            State::Open(..) => None,
            State::Closed | State::Opening(..) => Some("the desktop has not shared it yet"),
            State::Lost(_, why) | State::GivenUp(why) => Some(why),
            State::Refused => Some("you declined to share it"),
        }
    }

    /// Why, if it has been lost more than once in a row.
    pub fn problem(&self) -> Option<&str> {
        match &self.state {
            State::Lost(..) | State::Opening(..) => self.lasting.as_deref(),
            State::GivenUp(why) => Some(why),
            State::Closed | State::Open(..) | State::Refused => None,
        }
    }

    /// Lets it go, and waits a while before the next.
    pub fn lose(&mut self, why: String) {
        if let State::Open(cast, since) = &self.state {
            if since.elapsed() > STEADY {
                (self.retry, self.asked) = (FIRST_RETRY, 0);
            }
            self.asked += u8::from(!cast.is_remembered());
        }
        self.lasting = (self.retry > FIRST_RETRY).then(|| why.clone());
        self.state = match self.asked {
            ..MOST_QUESTIONS => State::Lost(Instant::now() + self.retry, why),
            _ => State::GivenUp(format!("{why}; `nisse pause` and `nisse resume` try again")),
        };
        self.retry = (self.retry * 2).min(LONGEST_RETRY);
    }

    /// Safe to cancel.
    pub async fn news(&mut self) -> News {
        match &mut self.state {
            State::Closed | State::GivenUp(_) | State::Refused => std::future::pending().await,
            State::Lost(until, _) => sleep_until(*until).await,
            State::Open(cast, _) => {
                cast.ended().await;
                self.lose("its share ended, or its monitors changed".to_owned());
            }
            State::Opening(opening, _) => match opening.await {
                Ok(cast) => (self.state, self.lasting) = (State::Open(Box::new(cast), Instant::now()), None),
                Err(video::Error::Failed(why)) => self.lose(why),
                Err(why @ video::Error::Unanswered) => {
                    self.asked += 1;
                    self.lose(why.to_string());
                }
                Err(video::Error::Refused) => {
                    self.state = State::Refused;
                    return News::Refused;
                }
            },
        }
        News::Changed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_loss_is_a_problem_which_stands_during_the_next_try() {
        let mut share = Share::new();
        share.lose("no portal".to_owned());
        assert_eq!(share.problem(), None);
        share.lose("no portal".to_owned());
        assert_eq!(share.problem(), Some("no portal"));
        share.state = State::Opening(Box::pin(std::future::pending()), Instant::now());
        assert_eq!(share.problem(), Some("no portal"));
    }
}
