//! What each player holds.

use hitstop::fighter::input::button;
use macroquad::prelude::KeyCode;

use super::bindings::{ARROWS, DIRECTIONS};
use super::{Bindings, Event, Seat};

/// What is held on the keyboard and on each gamepad.
#[derive(Debug, Default)]
pub(crate) struct Pads {
    pub(crate) bindings: Bindings,
    keys: Vec<KeyCode>,
    gamepads: [u16; 2],
}

impl Pads {
    pub(crate) fn new(bindings: Bindings) -> Self {
        Self { bindings, ..Self::default() }
    }

    pub(crate) fn apply(&mut self, event: Event) {
        match event {
            Event::Press(key) | Event::Repeat(key) if !self.keys.contains(&key) => {
                self.keys.push(key);
            }
            Event::Release(key) => self.keys.retain(|&held| held != key),
            Event::Unfocused => self.keys.clear(),
            Event::Gamepad { index, held } if index < 2 => self.gamepads[index] = held,
            _ => {}
        }
    }

    /// A seat's input, in a game with this many buttons.
    pub(crate) fn input(&self, seat: Seat, buttons: usize) -> u16 {
        let [first, second] = self.gamepads;
        let gamepad = match seat {
            Seat::Alone => first | second,
            Seat::First => first,
            Seat::Second => second,
        };
        let bits = self.bindings.bits(seat, buttons).into_iter();
        bits.filter(|(key, _)| self.keys.contains(key)).fold(gamepad, |all, (_, bit)| all | bit)
    }

    /// The arrow key that a gamepad's event stands for in a menu, or Enter for its first button.
    pub(crate) fn menu_key(&self, event: Event) -> Option<KeyCode> {
        let Event::Gamepad { index, held } = event else { return None };
        let pressed = held & !self.gamepads.get(index)?;
        let mut keys = ARROWS.into_iter().zip(DIRECTIONS).chain([(KeyCode::Enter, button(0))]);
        keys.find(|(_, bit)| pressed & bit != 0).map(|(key, _)| key)
    }
}

#[cfg(test)]
mod tests {
    use hitstop::fighter::input::{DOWN, RIGHT, UP};
    use macroquad::prelude::KeyCode::*;

    use super::*;

    fn holding(keys: &[KeyCode]) -> Pads {
        let mut pads = Pads::default();
        keys.iter().for_each(|&key| pads.apply(Event::Press(key)));
        pads
    }

    #[test]
    fn two_players_share_no_key() {
        let pads = holding(&[S, F, Right, K]);
        let inputs = Seat::ALL.map(|seat| pads.input(seat, 3));
        assert_eq!(inputs, [DOWN | RIGHT | button(1), DOWN | button(0), RIGHT | button(1)]);
    }

    #[test]
    fn losing_the_keyboard_lets_go_of_keys_but_not_of_gamepads() {
        let mut pads = holding(&[A]);
        pads.apply(Event::Gamepad { index: 1, held: UP });
        pads.apply(Event::Unfocused);
        assert_eq!(Seat::ALL.map(|seat| pads.input(seat, 4)), [UP, 0, UP]);
    }

    #[test]
    fn a_gamepad_moves_a_menu_once_for_each_press() {
        let (mut pads, down) = (Pads::default(), Event::Gamepad { index: 0, held: DOWN });
        assert_eq!(pads.menu_key(down), Some(Down));
        pads.apply(down);
        assert_eq!(pads.menu_key(down), None);
    }
}
