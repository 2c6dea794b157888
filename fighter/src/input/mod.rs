//! The bits of a player's input: four directions of the stick, then up to eight buttons.
//!
//! Left and right are the screen's, whichever way a body faces. Every bit pattern is legal.
//!
//! ```
//! use hitstop_fighter::input::{self, DOWN, LEFT, RIGHT};
//!
//! let crouching_jab = DOWN | RIGHT | input::button(0);
//! assert_eq!(input::numpad(crouching_jab), 3);
//! assert_eq!(input::mirror(crouching_jab), DOWN | LEFT | input::button(0));
//! ```

mod command;
mod history;
mod notation;

pub(crate) use command::Command;
pub(crate) use history::History;
pub(crate) use notation::sequence;

/// The stick is held left.
pub const LEFT: u16 = 1;
/// The stick is held right.
pub const RIGHT: u16 = 2;
/// The stick is held up.
pub const UP: u16 = 4;
/// The stick is held down.
pub const DOWN: u16 = 8;
/// The most buttons that a game can have.
pub const MAX_BUTTONS: usize = 8;

pub(crate) const STICK: u16 = LEFT | RIGHT | UP | DOWN;
/// Left and right, in an input that is [`relative`] to a facing.
pub(crate) const BACK: u16 = LEFT;
pub(crate) const FORWARD: u16 = RIGHT;

/// The bit of the button at this place in [`Kit::buttons`](crate::Kit::buttons); 0 past the last
/// possible one.
pub const fn button(index: usize) -> u16 {
    if index < MAX_BUTTONS { 16 << index } else { 0 }
}

/// The same input with left and right exchanged.
pub const fn mirror(input: u16) -> u16 {
    input & !(LEFT | RIGHT) | (input & LEFT) << 1 | (input & RIGHT) >> 1
}

/// The stick as a digit of a number pad, where 5 is neutral and 6 is right. Opposite directions
/// cancel.
pub fn numpad(input: u16) -> u8 {
    let held = |bit| u8::from(input & bit != 0);
    5 + held(RIGHT) + 3 * held(UP) - held(LEFT) - 3 * held(DOWN)
}

/// Turns a raw input into one in which right is forward, or back again.
pub(crate) const fn relative(input: u16, facing: i8) -> u16 {
    if facing < 0 { mirror(input) } else { input }
}

/// The stick for a digit of the number pad.
pub(crate) fn stick(digit: char) -> Option<u16> {
    let place = digit.to_digit(10)?.checked_sub(1)? as usize;
    Some([BACK, 0, FORWARD][place % 3] | [DOWN, 0, UP][place / 3])
}
