//! The owner's keys and buttons, as the guest should hear of them.

use std::collections::BTreeMap;

use super::rfb::Request;

const SHIFT: u16 = 1;
const CAPS_LOCK: u16 = 1 << 1;
const NUM_LOCK: u16 = 1 << 4;
const ALT_GR: u16 = 1 << 7;
const SECOND_LAYOUT: u16 = 1 << 13;

const TAB: u32 = 0xff09;
const LEFT_TAB: u32 = 0xfe20;
/// Caps Lock and Num Lock. Their effect is already in the keysyms, and the guest would apply it twice.
const LOCKS: [u32; 2] = [0xffe5, 0xff7f];
/// Right Ctrl, which is VirtualBox's own key too.
const HOST_KEY: u32 = 0xffe4;

/// The keysym of a key, from its row of X11's keyboard mapping and the state in its event. Zero if it has none.
pub fn keysym(row: &[u32], state: u16) -> u32 {
    let is = |modifier: u16| state & modifier != 0;
    // A row has the plain and the shifted symbol of two layouts, and then their pairs with AltGr.
    let columns: &[usize] = match (is(SECOND_LAYOUT), is(ALT_GR)) {
        (false, false) => &[0],
        (false, true) => &[4, 0],
        (true, false) => &[2, 0],
        (true, true) => &[6, 4, 2, 0],
    };
    let at = |column: usize| row.get(column).copied().filter(|keysym| *keysym != 0);
    let Some((plain, shifted)) = columns.iter().find_map(|column| Some((at(*column)?, at(column + 1)))) else {
        return 0;
    };
    // Beyond Latin-1, these are the other Latin, the Cyrillic and the Greek letters.
    let is_letter = matches!(plain, 0x61..=0x7a | 0xe0..=0xf6 | 0xf8..=0x3ff | 0x6a1..=0x7ff);
    let is_keypad = matches!(shifted, Some(0xff80..=0xffbd));
    // Shift would make Alt into Meta, which Windows does not have.
    let is_modifier = matches!(plain, 0xffe1..=0xffee);
    let shift = is(SHIFT) ^ (is_letter && is(CAPS_LOCK) || is_keypad && is(NUM_LOCK));
    match shifted.filter(|_| shift && !is_modifier).unwrap_or(plain) {
        LEFT_TAB => TAB,
        keysym => keysym,
    }
}

/// What comes of a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyAction {
    /// It goes to the guest.
    Send(Request),
    /// Show another part of a screen that does not fit, in this direction.
    Pan(isize, isize),
    /// End the overlay.
    Quit,
}

/// What the owner holds down.
#[derive(Debug, Default)]
pub struct HeldInput {
    /// By keycode, so that a key is released as the symbol that it was pressed as.
    keys: BTreeMap<u8, u32>,
    buttons: u8,
    place: (u16, u16),
    /// The owner clicked on the guest, and not elsewhere since. The focus alone may be a window manager's choice.
    clicked: bool,
}

impl HeldInput {
    /// The pointer is at this place on the guest's screen.
    pub fn point(&mut self, place: (u16, u16)) -> Request {
        self.place = place;
        Request::Pointer(self.buttons, place.0, place.1)
    }

    /// Where the guest's pointer was last sent.
    pub fn place(&self) -> (u16, u16) {
        self.place
    }

    /// Sends the pointer to a corner, unless it is dragging something.
    pub fn park(&mut self, corner: (u16, u16)) -> Option<Request> {
        (self.buttons == 0).then(|| self.point(corner))
    }

    /// A button by its X11 number, where 4 to 7 are the wheel.
    pub fn button(&mut self, button: u8, down: bool, place: (u16, u16)) -> Request {
        let bit = if (1..=7).contains(&button) { 1 << (button - 1) } else { 0 };
        self.buttons = if down { self.buttons | bit } else { self.buttons & !bit };
        self.clicked |= down && button <= 3;
        self.point(place)
    }

    /// A key goes down.
    pub fn press(&mut self, keycode: u8, keysym: u32) -> Option<KeyAction> {
        if self.keys.values().any(|held| *held == HOST_KEY) {
            return match keysym {
                0x51 | 0x71 => Some(KeyAction::Quit),
                0xff51 => Some(KeyAction::Pan(-1, 0)),
                0xff52 => Some(KeyAction::Pan(0, -1)),
                0xff53 => Some(KeyAction::Pan(1, 0)),
                0xff54 => Some(KeyAction::Pan(0, 1)),
                _ => None,
            };
        }
        if keysym == 0 || LOCKS.contains(&keysym) || !self.clicked && keysym != HOST_KEY {
            return None;
        }
        let keysym = *self.keys.entry(keycode).or_insert(keysym);
        (keysym != HOST_KEY).then_some(KeyAction::Send(Request::Key(keysym, true)))
    }

    /// A key comes up.
    pub fn release(&mut self, keycode: u8) -> Option<Request> {
        self.keys.remove(&keycode).filter(|keysym| *keysym != HOST_KEY).map(|keysym| Request::Key(keysym, false))
    }

    /// Lets go of everything.
    pub fn let_go(&mut self) -> Vec<Request> {
        let keycodes: Vec<u8> = self.keys.keys().copied().collect();
        let buttons = (std::mem::take(&mut self.buttons) != 0).then(|| self.point(self.place));
        keycodes.into_iter().filter_map(|keycode| self.release(keycode)).chain(buttons).collect()
    }

    /// The same, and keys wait for the next click.
    pub fn leave(&mut self) -> Vec<Request> {
        self.clicked = false;
        self.let_go()
    }
}
