//! The pointer, as the compositor tells of it.

use wayland_client::protocol::wl_pointer::{self, ButtonState, WlPointer};
use wayland_client::protocol::wl_seat::{self, Capability, WlSeat};
use wayland_client::{Connection, Dispatch, Proxy, WEnum, delegate_noop};
use wayland_protocols::wp::cursor_shape::v1::client::wp_cursor_shape_device_v1::{Shape, WpCursorShapeDeviceV1};

use super::events::{Desktop, Queue};
use crate::stage::layout::Point;
use crate::stage::screen::{Input, Pane};

const BTN_LEFT: u32 = 0x110;
const BTN_RIGHT: u32 = 0x111;

impl Desktop {
    /// Where the pointer is on the whole desktop.
    fn pointer(&self) -> Option<Point> {
        let (hovered, within) = self.hovered.as_ref()?;
        let area = self.panes.iter().chain([&self.anchor]).flatten().find(|surface| surface.is(Some(hovered)))?.area;
        Some(Point { x: area.x + within.x, y: area.y + within.y })
    }

    fn hovered_pane(&self) -> Option<Pane> {
        let (hovered, _) = self.hovered.as_ref()?;
        let on_figure = self.panes[Pane::Figure as usize].as_ref().is_some_and(|figure| figure.is(Some(hovered)));
        Some(if on_figure { Pane::Figure } else { Pane::Balloon })
    }

    fn press(&mut self) -> Option<()> {
        let (at, (hovered, _)) = (self.pointer()?, self.hovered.clone()?);
        self.inputs.push(Input::Press(self.hovered_pane()?, at));
        self.held = Some(hovered);
        Some(())
    }

    fn release(&mut self) {
        self.anchor = None;
        self.inputs.extend(self.held.take().map(|_| Input::Release));
    }
}

impl Dispatch<WlSeat, u32> for Desktop {
    fn event(this: &mut Self, seat: &WlSeat, event: wl_seat::Event, name: &u32, _: &Connection, queue: &Queue) {
        let wl_seat::Event::Capabilities { capabilities: WEnum::Value(capabilities) } = event else { return };
        if capabilities.contains(Capability::Pointer) {
            this.pointers.entry(*name).or_insert_with(|| seat.get_pointer(queue, ()));
        } else if let Some(pointer) = this.pointers.remove(name).filter(|pointer| pointer.version() >= 3) {
            pointer.release();
        }
    }
}

impl Dispatch<WlPointer, ()> for Desktop {
    fn event(this: &mut Self, pointer: &WlPointer, event: wl_pointer::Event, _: &(), _: &Connection, queue: &Queue) {
        let at = |x: f64, y: f64| Point { x: x as i32, y: y as i32 };
        match event {
            wl_pointer::Event::Enter { serial, surface, surface_x, surface_y } => {
                // An older compositor leaves the cursor as the last window had it.
                if let Some(cursor) = this.cursors.as_ref().map(|cursors| cursors.get_pointer(pointer, queue, ())) {
                    cursor.set_shape(serial, Shape::Default);
                    cursor.destroy();
                }
                this.hovered = Some((surface, at(surface_x, surface_y)));
            }
            wl_pointer::Event::Leave { .. } => {
                this.hovered = None;
                this.release();
            }
            wl_pointer::Event::Motion { surface_x, surface_y, .. } => {
                this.hovered = this.hovered.take().map(|(surface, _)| (surface, at(surface_x, surface_y)));
                this.inputs.extend(this.pointer().filter(|_| this.held.is_some()).map(Input::Move));
            }
            wl_pointer::Event::Button { button: BTN_LEFT, state: WEnum::Value(ButtonState::Pressed), .. } => {
                this.press();
            }
            wl_pointer::Event::Button { button: BTN_LEFT, .. } => this.release(),
            wl_pointer::Event::Button { button: BTN_RIGHT, state: WEnum::Value(ButtonState::Pressed), .. } => {
                this.inputs.extend(this.hovered_pane().map(Input::RightClick));
            }
            _ => {}
        }
    }
}

delegate_noop!(Desktop: WpCursorShapeDeviceV1);
