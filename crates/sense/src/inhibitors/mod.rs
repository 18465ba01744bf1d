//! Finds what is keeping the machine awake: a film, a call, a presentation.

mod services;
mod x11;

use std::time::{Duration, Instant};

use zbus::Connection;

use crate::error::within;
use crate::{Error, bus, session};
use x11::Suspenders;

const TIMEOUT: Duration = Duration::from_secs(1);
const RECONNECT: Duration = Duration::from_secs(5);

/// Asks every service that programs use to inhibit idleness. Keeps its connections between calls.
#[derive(Default)]
pub struct Inhibitors {
    system: Option<Connection>,
    session: Option<Connection>,
    x11: Option<Suspenders>,
    last_attempt: Option<Instant>,
}

impl Inhibitors {
    /// Connects to nothing until it is first asked.
    pub fn new() -> Self {
        Self::default()
    }

    /// One thing that inhibits idleness now, such as "firefox: video playing". A service that is absent, or takes
    /// more than a second to answer, inhibits nothing.
    pub async fn current(&mut self) -> Option<String> {
        self.connect().await;
        // Taken, because a question that is cancelled half-way leaves the connection unusable.
        let mut x11 = self.x11.take();
        let on_x11 = async {
            let answer = within(TIMEOUT, x11.as_mut()?.current()).await;
            answer.inspect_err(|_| x11 = None).ok()?
        };
        let (gnome, mate, logind, on_x11, power) = tokio::join!(
            ask(self.session.as_ref().map(services::gnome_session)),
            ask(self.session.as_ref().map(services::mate_screensaver)),
            ask(self.system.as_ref().map(services::logind)),
            on_x11,
            ask(self.session.as_ref().map(services::power_manager)),
        );
        self.x11 = x11;
        let found = [&gnome, &mate, &logind, &on_x11, &power].map(Option::is_some);
        tracing::trace!(?found, "inhibitors of GNOME, MATE, logind, X11 and the power manager");
        // Those that can give a name and a reason come first.
        gnome.or(mate).or(logind).or(on_x11).or(power)
    }

    async fn connect(&mut self) {
        self.system.take_if(|bus| bus.is_closed());
        self.session.take_if(|bus| bus.is_closed());
        if self.last_attempt.is_some_and(|attempt| attempt.elapsed() < RECONNECT) {
            return;
        }
        self.last_attempt = Some(Instant::now());
        if self.system.is_none() {
            self.system = within(TIMEOUT, bus::system()).await.ok();
        }
        if self.session.is_none() {
            self.session = within(TIMEOUT, bus::session()).await.ok();
        }
        if self.x11.is_none() {
            let x11 = async { Suspenders::connect(&session::candidates(self.session.as_ref()).await).await };
            self.x11 = within(TIMEOUT, x11).await.ok();
        }
    }
}

async fn ask(question: Option<impl Future<Output = Result<Option<String>, Error>>>) -> Option<String> {
    let answer = within(TIMEOUT, question?).await;
    answer.inspect_err(|error| tracing::trace!(%error, "a service does not tell its inhibitors")).ok()?
}

/// Other programs choose these words, and they end up on one line of a terminal.
fn describe(who: &str, why: &str) -> String {
    const MAX_CHARS: usize = 80;
    let tidy = |text: &str| text.trim().chars().take(MAX_CHARS).collect::<String>().replace(char::is_control, " ");
    let who = Some(tidy(who)).filter(|who| !who.is_empty()).unwrap_or_else(|| "a program".to_owned());
    match tidy(why).as_str() {
        "" => who,
        why => format!("{who}: {why}"),
    }
}

#[cfg(test)]
mod tests {
    use super::describe;

    #[test]
    fn a_description_is_one_short_line() {
        assert_eq!(describe("vlc", ""), "vlc");
        assert_eq!(describe(" ", "a\nfilm\x1b"), "a program: a film ");
        assert_eq!(describe("vlc", &"é".repeat(500)).chars().count(), 85);
    }
}
