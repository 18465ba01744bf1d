//! Decides what the figure does and the balloon says. It is handed the time, and knows no window.

use std::time::{Duration, Instant};

use super::link::{Command, Kind, News, Stage};
use crate::Figure;
use crate::balloon::Balloon;
use crate::tray::Action;

/// The longest that a command waits for a short text, or for the animation of the one before it.
const TURN: Duration = Duration::from_millis(1500);
const SHORT_CHARS: usize = 40;
/// How long a balloon stays once it has been read.
const LINGER: Duration = Duration::from_secs(6);
const MENU_LIFE: Duration = Duration::from_secs(10);
const HOW_TO_OPEN: &str = "Click to open it.";
const REACTIONS: [&str; 5] = ["IdleHit", "Wave", "IdleHeadScratch", "Congratulate", "GetAttention"];

pub(super) struct Director {
    pub figure: Box<dyn Figure>,
    pub balloon: Balloon,
    speech: Option<Speech>,
    figure_due: Option<Instant>,
    balloon_due: Option<Instant>,
    /// Until when a command's animation is safe from the next one.
    busy_until: Option<Instant>,
    /// Its last animation left nothing drawn.
    gone: bool,
    clicks: usize,
    changed: Changed,
}

enum Speech {
    Text { text: String, since: Instant, read_at: Option<Instant>, opens: Option<i64> },
    Menu { actions: [Action; 5], until: Instant },
    Stage(Stage),
    Empty,
}

/// Which pictures are out of date.
#[derive(Clone, Copy, Default)]
pub(super) struct Changed {
    pub figure: bool,
    pub balloon: bool,
}

/// What came of moving on to a moment.
pub(super) struct Step {
    pub begun: Option<Command>,
    pub changed: Changed,
    /// When to move on again; none while all is still.
    pub due: Option<Instant>,
}

impl Director {
    pub fn new(figure: Box<dyn Figure>, now: Instant) -> Self {
        let mut director = Self {
            figure,
            balloon: Balloon::new(),
            speech: None,
            figure_due: None,
            balloon_due: None,
            busy_until: None,
            gone: false,
            clicks: 0,
            changed: Changed::default(),
        };
        director.play("Show", now);
        director
    }

    pub fn is_speaking(&self) -> bool {
        self.speech.is_some()
    }

    /// Moves on to `now`, and takes the command from `news` if its turn has come.
    pub fn step(&mut self, news: &mut News, now: Instant) -> Step {
        self.advance(now);
        let begun = news.command.take_if(|command| self.has_room_for(command, now));
        if let Some(command) = &begun {
            self.begin(command, now);
        }
        self.follow_stage(news.stage, now);
        self.advance(now);

        let waiting = news.command.is_some() || news.stage.is_some();
        let mut moments = vec![self.figure_due, self.balloon_due, self.busy_until];
        if let Some(Speech::Text { since, read_at, .. }) = &self.speech {
            moments.extend([read_at.map(|at| at + LINGER), Some(*since + TURN).filter(|at| waiting && *at > now)]);
        }
        if let Some(Speech::Menu { until, .. }) = &self.speech {
            moments.push(Some(*until));
        }
        Step { begun, changed: std::mem::take(&mut self.changed), due: moments.into_iter().flatten().min() }
    }

    pub fn click_figure(&mut self, now: Instant) {
        self.play(REACTIONS[self.clicks % REACTIONS.len()], now);
        self.clicks += 1;
    }

    /// Turns the page, or dismisses the last one. Gives what the click asks for, if it is on an answer or the menu.
    pub fn click_balloon(&mut self, line: Option<usize>, now: Instant) -> Option<Action> {
        if matches!(self.speech, None | Some(Speech::Stage(_))) {
            return None;
        }
        self.balloon.skip(now);
        self.changed.balloon = true;
        match self.speech.take_if(|_| self.balloon.is_finished(now))? {
            Speech::Text { opens, .. } => opens.map(Action::OpenSource),
            Speech::Menu { actions, .. } => actions.get(line?).copied(),
            Speech::Stage(_) | Speech::Empty => None,
        }
    }

    /// Removes the balloon, and does nothing else.
    pub fn dismiss(&mut self) {
        (self.speech, self.changed.balloon) = (None, true);
    }

    /// Fills the balloon with the menu, in place of what it said. A menu that is open closes.
    pub fn show_menu(&mut self, paused: bool, now: Instant) {
        if matches!(self.speech, Some(Speech::Menu { .. })) {
            return self.dismiss();
        }
        let entries = [
            ("Ask a question…", Action::Chat),
            ("Open the dashboard", Action::Dashboard),
            if paused { ("Resume", Action::Resume) } else { ("Pause", Action::Pause) },
            ("Hide the figure", Action::Switch("character.enabled", false)),
            ("Quit", Action::Quit),
        ];
        let text = entries.map(|(label, _)| format!("›  {label}")).join("\n");
        self.say(&text, Speech::Menu { actions: entries.map(|(_, action)| action), until: now + MENU_LIFE }, now);
    }

    /// After a time off the screen: a text that had not been read gets its reading time anew.
    pub fn resume(&mut self, now: Instant) {
        if let Some(Speech::Text { text, since, read_at: None, .. }) = &mut self.speech {
            self.balloon.set_text(text, now);
            *since = now;
        }
    }

    fn advance(&mut self, now: Instant) {
        self.changed.figure |= self.figure_due.is_some_and(|due| due <= now);
        self.changed.balloon |= self.balloon_due.is_some_and(|due| due <= now);
        let was_moving = self.figure_due.is_some();
        self.figure_due = self.figure.advance(now);
        self.changed.figure |= was_moving && self.figure_due.is_none();
        self.busy_until.take_if(|until| *until <= now || self.figure_due.is_none());
        self.balloon_due = None;
        if matches!(self.speech, Some(Speech::Menu { until, .. }) if until <= now) {
            self.dismiss();
        }
        if let Some(Speech::Text { read_at, .. }) = &mut self.speech {
            self.balloon_due = self.balloon.advance(now);
            if self.balloon.is_finished(now) && now >= *read_at.get_or_insert(now) + LINGER {
                self.dismiss();
            }
        }
    }

    fn has_room_for(&self, command: &Command, now: Instant) -> bool {
        let needs_balloon = command.kind == Kind::Clear || command.text.is_some();
        self.busy_until.is_none() && (!needs_balloon || self.balloon_is_free(now))
    }

    fn balloon_is_free(&self, now: Instant) -> bool {
        match &self.speech {
            Some(Speech::Text { text, since, read_at, .. }) => {
                read_at.is_some() || (text.chars().count() <= SHORT_CHARS && now >= *since + TURN)
            }
            Some(Speech::Menu { .. }) => false,
            _ => true,
        }
    }

    fn begin(&mut self, command: &Command, now: Instant) {
        match (command.kind, &command.text) {
            (Kind::Clear, _) => self.say("", Speech::Empty, now),
            (Kind::Say, Some(text)) => {
                let text = if command.opens.is_some() { format!("{text}\n{HOW_TO_OPEN}") } else { text.clone() };
                self.say(
                    &text,
                    Speech::Text { text: text.clone(), since: now, read_at: None, opens: command.opens },
                    now,
                );
            }
            (Kind::Say, None) => {}
        }
        match &command.animation {
            Some(name) => {
                self.play(name, now);
                self.busy_until = Some(now + TURN);
            }
            None if self.gone => self.play("Show", now),
            None if command.text.is_some() => self.play("Explain", now),
            None => {}
        }
    }

    fn follow_stage(&mut self, stage: Option<Stage>, now: Instant) {
        let shown = if let Some(Speech::Stage(shown)) = self.speech { Some(shown) } else { None };
        let Some(stage) = stage else {
            if shown.is_some() {
                self.dismiss();
            }
            return;
        };
        let (words, animation) = match stage {
            Stage::Connecting => ("Connecting…", "Processing"),
            Stage::Looking => ("Looking things up…", "Searching"),
            Stage::Thinking => ("Thinking…", "Thinking"),
        };
        if shown != Some(stage) && self.balloon_is_free(now) {
            self.say(words, Speech::Stage(stage), now);
            self.play(animation, now);
        } else if shown.is_some() && self.figure_due.is_none() {
            self.play(animation, now);
        }
    }

    fn say(&mut self, text: &str, speech: Speech, now: Instant) {
        self.balloon.set_text(text, now);
        (self.speech, self.changed.balloon) = (Some(speech), true);
    }

    /// A name that only a newer daemon knows plays nothing.
    fn play(&mut self, name: &str, now: Instant) {
        let Ok(animation) = name.parse() else { return };
        self.figure.play(animation, now);
        (self.figure_due, self.gone) = (Some(now), ["Hide", "Goodbye"].contains(&animation.name()));
    }
}

#[cfg(test)]
mod tests;
