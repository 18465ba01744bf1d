//! Tells clicks, double clicks and drags apart.

use std::time::{Duration, Instant};

use super::layout::Point;
use super::screen::Pane;

const DOUBLE_CLICK: Duration = Duration::from_millis(400);
/// How far a hand may slip in a click, in the desktop's units.
const SLIP: u32 = 5;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Gesture {
    /// Reported at once, so the first half of a double click is one too.
    Click(Pane),
    /// On the figure. Two quick clicks on the balloon are two pages.
    DoubleClick,
    /// The figure was let go.
    Drop,
}

#[derive(Default)]
pub(super) struct Pointer {
    held: Option<Hold>,
    clicked_at: Option<Instant>,
}

struct Hold {
    pane: Pane,
    from: Point,
    figure: Point,
    dragging: bool,
}

impl Pointer {
    /// `figure` is where the figure's corner is.
    pub fn press(&mut self, pane: Pane, from: Point, figure: Point) {
        self.held = Some(Hold { pane, from, figure, dragging: false });
    }

    /// Where the figure's corner is being dragged to, if it is.
    pub fn move_to(&mut self, to: Point) -> Option<Point> {
        let Hold { from, figure, dragging, .. } = self.held.as_mut()?;
        *dragging |= to.x.abs_diff(from.x).max(to.y.abs_diff(from.y)) > SLIP;
        dragging.then(|| Point { x: figure.x + to.x - from.x, y: figure.y + to.y - from.y })
    }

    pub fn release(&mut self, now: Instant) -> Option<Gesture> {
        let (hold, clicked_at) = (self.held.take()?, self.clicked_at.take());
        Some(match hold.pane {
            _ if hold.dragging => Gesture::Drop,
            Pane::Figure if clicked_at.is_some_and(|at| now - at <= DOUBLE_CLICK) => Gesture::DoubleClick,
            pane => {
                self.clicked_at = (pane == Pane::Figure).then_some(now);
                Gesture::Click(pane)
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clicks_pair_up_only_when_quick_and_a_slip_is_no_drag() {
        let (mut pointer, start) = (Pointer::default(), Instant::now());
        let mut stroke = |millis, x| {
            pointer.press(Pane::Figure, Point::default(), Point { x: 100, y: 100 });
            let to = pointer.move_to(Point { x, y: 0 });
            (to.map(|to| to.x), pointer.release(start + Duration::from_millis(millis)).unwrap())
        };
        assert_eq!(stroke(0, 0), (None, Gesture::Click(Pane::Figure)));
        assert_eq!(stroke(900, 3), (None, Gesture::Click(Pane::Figure)));
        assert_eq!(stroke(1100, 0), (None, Gesture::DoubleClick));
        assert_eq!(stroke(1200, 0), (None, Gesture::Click(Pane::Figure)));
        assert_eq!(stroke(1300, -40), (Some(60), Gesture::Drop));
        assert_eq!(stroke(1400, 0), (None, Gesture::Click(Pane::Figure)));
    }
}
