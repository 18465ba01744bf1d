//! Joins the director to a screen: draws what has changed, and answers the pointer.

use std::io;
use std::time::Instant;

use super::cast::Cast;
use super::director::Director;
use super::layout::{self, Area, Monitor, Point};
use super::link::{Command, News};
use super::pointer::{Gesture, Pointer};
use super::screen::{Input, Pane, Screen};
use crate::Figure;
use crate::balloon::Balloon;
use crate::tray::Action;

/// What a gesture asks of the rest of the companion.
pub(super) enum Request {
    Do(Action),
    /// Its entries depend on what the daemon says.
    Menu,
    KeepPlace(Point),
}

pub(super) struct Presenter {
    cast: Cast,
    director: Director,
    pointer: Pointer,
    /// Where the owner put the figure. It may be on a monitor that is unplugged for now.
    place: Option<Point>,
    /// Where it is on the screen, if it is.
    drawn: Option<(Monitor, Area)>,
    pressed_at: Point,
}

impl Presenter {
    pub fn new(cast: Cast, figure: Box<dyn Figure>, place: Option<Point>, now: Instant) -> Self {
        Self {
            cast,
            director: Director::new(figure, now),
            pointer: Pointer::default(),
            place,
            drawn: None,
            pressed_at: Point::default(),
        }
    }

    pub fn cast(&self) -> &Cast {
        &self.cast
    }

    /// Draws the present moment. Gives the command that it began, if any, and when to draw next.
    pub fn perform(
        &mut self,
        news: &mut News,
        screen: &mut dyn Screen,
        now: Instant,
    ) -> io::Result<(Option<Command>, Option<Instant>)> {
        let Some((monitor, area)) = self.stand(screen.monitors()) else { return Ok((None, None)) };
        if self.drawn.is_none() {
            self.director.resume(now);
        }
        let moved = self.drawn.replace((monitor, area)) != Some((monitor, area));
        let step = self.director.step(news, now);
        if moved || step.changed.figure {
            let picture = self.director.figure.draw(monitor.scale() * self.cast.size);
            screen.show(Pane::Figure, &picture, area.corner(), monitor)?;
        }
        // Last, so that nothing slow comes between a new text and the note that it was shown.
        if !self.director.is_speaking() {
            screen.hide(Pane::Balloon)?;
        } else if moved || step.changed.balloon {
            let (area, tail) = layout::hang(self.director.balloon.size(), area, monitor);
            screen.show(Pane::Balloon, &self.director.balloon.draw(monitor.scale(), tail), area.corner(), monitor)?;
        }
        Ok((step.begun, step.due))
    }

    /// Leaves the screen until the next `perform`.
    pub fn withdraw(&mut self, screen: &mut dyn Screen) -> io::Result<()> {
        (self.drawn, self.pointer) = (None, Pointer::default());
        screen.hide(Pane::Balloon)?;
        screen.hide(Pane::Figure)
    }

    pub fn handle(&mut self, input: Input, monitors: &[Monitor], now: Instant) -> Option<Request> {
        match input {
            Input::Press(pane, at) => {
                self.pressed_at = at;
                self.pointer.press(pane, at, self.drawn?.1.corner());
            }
            Input::RightClick(Pane::Figure) => return Some(Request::Menu),
            Input::RightClick(Pane::Balloon) => self.director.dismiss(),
            Input::Move(to) => self.place = Some(self.pointer.move_to(to)?),
            Input::Release => match self.pointer.release(now)? {
                Gesture::Click(Pane::Figure) => self.director.click_figure(now),
                Gesture::Click(Pane::Balloon) => {
                    return self.director.click_balloon(self.pressed_line(), now).map(Request::Do);
                }
                Gesture::DoubleClick => return Some(Request::Do(Action::Chat)),
                Gesture::Drop => {
                    self.place = Some(self.stand(monitors)?.1.corner());
                    return self.place.map(Request::KeepPlace);
                }
            },
            Input::Rearranged => self.drawn = None,
        }
        None
    }

    pub fn show_menu(&mut self, paused: bool, now: Instant) {
        self.director.show_menu(paused, now);
    }

    fn pressed_line(&self) -> Option<usize> {
        let (monitor, figure) = self.drawn?;
        let (balloon, tail) = layout::hang(self.director.balloon.size(), figure, monitor);
        Balloon::line_at((self.pressed_at.y - balloon.y) as f32 / monitor.zoom, tail)
    }

    fn stand(&self, monitors: &[Monitor]) -> Option<(Monitor, Area)> {
        let (width, height) = self.director.figure.size();
        layout::stand(self.place, (width as f32 * self.cast.size, height as f32 * self.cast.size), monitors)
    }
}
