//! Puts the figure on the screen, and carries out the bridge's commands.
//!
//! One thread draws, and sleeps in `poll` between pictures. The others wait on the daemon and on the desktop, and
//! wake it through its mailbox.

mod cast;
mod director;
pub(crate) mod layout;
mod link;
mod mailbox;
mod memory;
mod pointer;
mod presenter;
pub(crate) mod screen;
mod senses;

use std::fs::TryLockError;
use std::io;
use std::time::Instant;

use nisse_settings::{Paths, Settings, open_lock};

use crate::tray::{Health, Tray};
use cast::Cast;
use link::{Acknowledger, Command, News};
use mailbox::{Mailbox, Message};
use memory::Memory;
use nisse_service::Client;
use presenter::{Presenter, Request};
use screen::Screen;
use senses::Senses;

/// The whole life of the companion process.
///
/// It ends well when another one runs, when nothing is enabled, and at the tray's Quit. After an error, such as a lost
/// display, it is worth starting again.
pub fn run(paths: Paths) -> io::Result<()> {
    let lock = open_lock(&paths.companion_lock())?;
    match lock.try_lock() {
        Err(TryLockError::WouldBlock) => return Ok(()),
        taken => taken?,
    }
    let (settings, _) = Settings::in_force(&paths.config_file(), &Settings::default());
    if !is_wanted(&settings) {
        return Ok(());
    }

    let (mailbox, daemon) = (Mailbox::new()?, Client::new(paths.clone()));
    let quit = mailbox.sender();
    let mut companion = Companion {
        tray: Tray::start(daemon.clone(), move || quit.send(Message::Quit)),
        senses: Senses::start(mailbox.sender())?,
        acknowledger: Acknowledger::start(daemon.clone())?,
        memory: Memory::read(paths.companion_memory()),
        screen: screen::connect(false)?,
        presenter: None,
        news: News::default(),
        withdrawn: true,
        capture: false,
        daemon: daemon.clone(),
    };
    companion.adopt(&settings)?;
    link::follow(paths, daemon, settings, mailbox.sender())?;
    companion.serve(&mailbox)
}

fn is_wanted(settings: &Settings) -> bool {
    settings.character.enabled || settings.journal.enabled || settings.capture.enabled || !settings.vm.name.is_empty()
}

struct Companion {
    daemon: Client,
    tray: Tray,
    senses: Senses,
    acknowledger: Acknowledger,
    memory: Memory,
    screen: Box<dyn Screen>,
    /// None while only the tray is wanted.
    presenter: Option<Presenter>,
    /// The daemon's last word, less a command that has been carried out since.
    news: News,
    /// The screen is locked or filled by one window, or that is not known yet.
    withdrawn: bool,
    /// Capture is on, or was at some time, so any news may be of its state.
    capture: bool,
}

impl Companion {
    fn serve(&mut self, mailbox: &Mailbox) -> io::Result<()> {
        loop {
            for message in mailbox.take() {
                match message {
                    Message::Settings(settings) if !is_wanted(&settings) => return Ok(()),
                    Message::Settings(settings) => self.adopt(&settings)?,
                    Message::News(news) => self.hear(news),
                    Message::Withdraw(withdrawn) => self.withdrawn = withdrawn,
                    Message::Menu(paused) => {
                        self.presenter.iter_mut().for_each(|it| it.show_menu(paused, Instant::now()))
                    }
                    Message::Quit => return Ok(()),
                    Message::GiveUp(why) => return Err(io::Error::other(why)),
                }
            }
            let due = [self.perform()?, self.screen.follow_up(Instant::now())?].into_iter().flatten().min();
            // Drawing may have read events, which would then never wake the poll. So they are taken last.
            let inputs = self.screen.inputs()?;
            if inputs.is_empty() {
                mailbox.wait(self.screen.socket(), due)?;
            }
            let Some(presenter) = &mut self.presenter else { continue };
            for input in inputs {
                match presenter.handle(input, self.screen.monitors(), Instant::now()) {
                    Some(Request::Do(action)) => self.tray.start_action(action),
                    Some(Request::Menu) => link::prepare_menu(self.daemon.clone(), mailbox.sender())?,
                    Some(Request::KeepPlace(place)) => self.memory.keep_place(place),
                    None => {}
                }
            }
        }
    }

    fn adopt(&mut self, settings: &Settings) -> io::Result<()> {
        let wanted = settings.character.enabled.then(|| Cast::of(&settings.character));
        if wanted.as_ref() != self.presenter.as_ref().map(Presenter::cast) {
            // The old windows go with the old connection.
            self.screen = screen::connect(wanted.is_some())?;
            self.senses.follow(wanted.is_some());
            self.withdrawn = true;
            self.presenter = wanted.map(|cast| {
                let figure = cast.figure(|complaint| self.senses.notify_soon(complaint));
                Presenter::new(cast, figure, self.memory.place(), Instant::now())
            });
        }
        self.capture |= settings.capture.enabled;
        self.tray.refresh();
        Ok(())
    }

    fn hear(&mut self, news: Option<News>) {
        self.tray.show(match &news {
            None => Health::Unreachable,
            Some(news) if news.pending > 0 => Health::Pending,
            Some(_) => Health::Online,
        });
        if self.capture && news.as_ref().is_some_and(|news| news.revision != self.news.revision) {
            self.tray.refresh();
        }
        self.news = news.unwrap_or_default();
        if let Some(command) = self.news.command.take_if(|command| self.memory.has_shown(command)) {
            self.acknowledger.send(command.id);
        }
    }

    /// Brings the screen up to date, and says when that is next needed.
    fn perform(&mut self) -> io::Result<Option<Instant>> {
        let Some(presenter) = &mut self.presenter else { return Ok(None) };
        if self.withdrawn || self.screen.monitors().is_empty() {
            presenter.withdraw(&mut *self.screen)?;
            if let Some(command) = self.news.command.take_if(|_| !self.withdrawn) {
                // One that fails stays queued, and the next long poll offers it again.
                if command.text.as_deref().is_none_or(|text| self.senses.notify(text)) {
                    self.settle(&command);
                }
            }
            return Ok(None);
        }
        let (begun, due) = presenter.perform(&mut self.news, &mut *self.screen, Instant::now())?;
        if let Some(command) = begun {
            self.screen.catch_up()?;
            self.settle(&command);
        }
        Ok(due)
    }

    /// In this order, so that a command whose acknowledgement is lost is not shown again.
    fn settle(&mut self, command: &Command) {
        self.memory.keep_shown(command);
        self.acknowledger.send(command.id);
    }
}
