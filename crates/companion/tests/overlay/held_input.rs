//! Keys and buttons.

use nisse_companion::overlay::rfb::Request::{Key, Pointer};
use nisse_companion::overlay::{HeldInput, KeyAction, keysym};

#[test]
fn a_keysym_follows_the_layout_and_the_modifiers() {
    let (shift, caps, num, alt_gr, second) = (1, 2, 16, 128, 1 << 13);
    let q = ['q', 'Q', 'a', 'A', '@', '#'].map(u32::from);
    for (state, wanted) in [(0, 'q'), (shift, 'Q'), (caps, 'Q'), (caps | shift, 'q'), (alt_gr, '@'), (second, 'a')] {
        assert_eq!(keysym(&q, state), u32::from(wanted));
    }
    assert_eq!(keysym(&['1', '!'].map(u32::from), caps | alt_gr), u32::from('1'));
    assert_eq!([0, num].map(|state| keysym(&[0xff9c, 0xffb1], state)), [0xff9c, 0xffb1]);
    assert_eq!((keysym(&[0xff09, 0xfe20], shift), keysym(&[], 0)), (0xff09, 0));
}

#[test]
fn keys_wait_for_a_click_and_nothing_stays_held() {
    let mut held_input = HeldInput::default();
    held_input.button(4, true, (1, 2));
    held_input.button(4, false, (1, 2));
    assert_eq!((held_input.press(38, 0x41), held_input.release(38)), (None, None));
    assert_eq!(held_input.button(3, true, (5, 6)), Pointer(4, 5, 6));
    assert_eq!(held_input.press(38, 0x41), Some(KeyAction::Send(Key(0x41, true))));
    assert_eq!((held_input.press(105, 0xffe4), held_input.press(24, 0x71)), (None, Some(KeyAction::Quit)));
    assert_eq!(held_input.leave(), [Key(0x41, false), Pointer(0, 5, 6)]);
    assert_eq!((held_input.leave(), held_input.press(38, 0x61)), (Vec::new(), None));
}
