//! Which key is which of a player's input bits.

use hitstop::fighter::input::{DOWN, LEFT, RIGHT, UP, button};
use macroquad::prelude::KeyCode::{self, *};

use super::Event;
use crate::draw::{Hint, button_hint, hint};

const DIRECTIONS: [u16; 4] = [UP, LEFT, DOWN, RIGHT];
const WASD: [KeyCode; 4] = [W, A, S, D];
const ARROWS: [KeyCode; 4] = [Up, Left, Down, Right];
/// Two rows each, as on an arcade stick.
const LEFT_BUTTONS: [[KeyCode; 4]; 2] = [[R, T, Y, V], [F, G, H, B]];
const RIGHT_BUTTONS: [[KeyCode; 4]; 2] = [[U, I, O, N], [J, K, L, M]];

/// How many people share the keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Seats {
    One,
    Two,
}

/// What is held on the keyboard and on each gamepad.
#[derive(Debug, Default)]
pub(crate) struct Pads {
    keys: Vec<KeyCode>,
    gamepads: [u16; 2],
}

impl Pads {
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

    /// Each seat's input, in a game with this many buttons.
    pub(crate) fn inputs(&self, seats: Seats, buttons: usize) -> [u16; 2] {
        let keyboard = |seat| {
            let directions =
                seats.directions(seat).iter().flat_map(|keys| keys.iter().copied().zip(DIRECTIONS));
            let buttons = seats.buttons(seat, buttons).into_iter().zip((0..).map(button));
            let held = directions.chain(buttons).filter(|(key, _)| self.keys.contains(key));
            held.fold(0, |all, (_, bit)| all | bit)
        };
        let [first, second] = self.gamepads;
        match seats {
            Seats::One => [keyboard(0) | first | second, 0],
            Seats::Two => [keyboard(0) | first, keyboard(1) | second],
        }
    }

    /// The arrow key that a gamepad's event stands for in a menu, or Enter for its first button.
    pub(crate) fn menu_key(&self, event: Event) -> Option<KeyCode> {
        let Event::Gamepad { index, held } = event else { return None };
        let pressed = held & !self.gamepads.get(index)?;
        let mut keys = ARROWS.into_iter().zip(DIRECTIONS).chain([(Enter, button(0))]);
        keys.find(|(_, bit)| pressed & bit != 0).map(|(key, _)| key)
    }
}

impl Seats {
    /// One seat's keys, each button with its name in the content.
    pub(crate) fn hints(self, seat: usize, buttons: &[String]) -> Vec<Hint> {
        let moves = match (self, seat) {
            (Self::One, _) => hint("W A S D", "or arrows: move"),
            (Self::Two, 0) => hint("W A S D", "player 1"),
            (Self::Two, _) => hint("↑ ← ↓ →", "player 2"),
        };
        let keys = self.buttons(seat, buttons.len()).into_iter().zip(buttons);
        let keys = keys.map(|(key, name)| button_hint(format!("{key:?}"), name));
        [moves].into_iter().chain(keys).collect()
    }

    fn directions(self, seat: usize) -> &'static [[KeyCode; 4]] {
        match (self, seat) {
            (Self::One, _) => &[WASD, ARROWS],
            (Self::Two, 0) => &[WASD],
            (Self::Two, _) => &[ARROWS],
        }
    }

    /// Up to three buttons lie on the home row. Of more, the first half lie above it.
    fn buttons(self, seat: usize, count: usize) -> Vec<KeyCode> {
        let [top, home] = if (self, seat) == (Self::Two, 0) { LEFT_BUTTONS } else { RIGHT_BUTTONS };
        let above = if count > 3 { (count / 2).min(top.len()) } else { 0 };
        top.into_iter().take(above).chain(home).take(count).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holding(keys: &[KeyCode]) -> Pads {
        let mut pads = Pads::default();
        keys.iter().for_each(|&key| pads.apply(Event::Press(key)));
        pads
    }

    #[test]
    fn two_players_share_no_key() {
        let pads = holding(&[S, F, Right, K]);
        assert_eq!(pads.inputs(Seats::Two, 3), [DOWN | button(0), RIGHT | button(1)]);
        assert_eq!(pads.inputs(Seats::One, 3), [DOWN | RIGHT | button(1), 0]);
    }

    #[test]
    fn buttons_lie_as_on_an_arcade_stick() {
        assert_eq!(Seats::One.buttons(0, 2), [J, K]);
        assert_eq!(Seats::One.buttons(0, 4), [U, I, J, K]);
        assert_eq!(Seats::One.buttons(0, 6), [U, I, O, J, K, L]);
        assert_eq!(Seats::One.buttons(0, 12).len(), 8);
    }

    #[test]
    fn losing_the_keyboard_lets_go_of_keys_but_not_of_gamepads() {
        let mut pads = holding(&[A]);
        pads.apply(Event::Gamepad { index: 1, held: UP });
        pads.apply(Event::Unfocused);
        assert_eq!(pads.inputs(Seats::Two, 4), [0, UP]);
    }

    #[test]
    fn a_gamepad_moves_a_menu_once_for_each_press() {
        let (mut pads, down) = (Pads::default(), Event::Gamepad { index: 0, held: DOWN });
        assert_eq!(pads.menu_key(down), Some(Down));
        pads.apply(down);
        assert_eq!(pads.menu_key(down), None);
    }
}
