//! Gamepads, through gilrs.

use gilrs::{Axis, Button, EventType, GamepadId, Gilrs};
use hitstop::fighter::input::{DOWN, LEFT, RIGHT, UP, button};
use macroquad::prelude::KeyCode;

use super::Event;

/// In the order of the content's buttons.
const BUTTONS: [Button; 8] = [
    Button::West,
    Button::North,
    Button::South,
    Button::East,
    Button::RightTrigger,
    Button::RightTrigger2,
    Button::LeftTrigger,
    Button::LeftTrigger2,
];
const DEAD_ZONE: f32 = 0.45;

pub(super) struct Gamepads {
    gilrs: Option<Gilrs>,
    /// Each seat goes to a gamepad that presses a button while it is free.
    seats: [Option<GamepadId>; 2],
    held: [u16; 2],
}

impl Gamepads {
    pub(super) fn new() -> Self {
        let gilrs = Gilrs::new().map_err(|error| eprintln!("warning: no gamepads: {error}"));
        Self { gilrs: gilrs.ok(), seats: [None; 2], held: [0; 2] }
    }

    pub(super) fn poll(&mut self, events: &mut Vec<Event>) {
        let Some(gilrs) = &mut self.gilrs else { return };
        while let Some(gilrs::Event { id, event, .. }) = gilrs.next_event() {
            let seat_of = |id| self.seats.iter().position(|&seat| seat == id);
            let free = seat_of(None).filter(|_| matches!(event, EventType::ButtonPressed(..)));
            let Some(index) = seat_of(Some(id)).or(free) else { continue };
            self.seats[index] = Some(id).filter(|_| event != EventType::Disconnected);
            let held = self.seats[index].map(|id| gilrs.gamepad(id)).map_or(0, |pad| {
                let stick = [Axis::LeftStickX, Axis::LeftStickY].map(|axis| pad.value(axis));
                bits(|button| pad.is_pressed(button), stick)
            });
            if std::mem::replace(&mut self.held[index], held) != held {
                events.push(Event::Gamepad { index, held });
            }
            let key = match event {
                EventType::ButtonPressed(Button::Start, _) => KeyCode::Enter,
                EventType::ButtonPressed(Button::Select, _) => KeyCode::Escape,
                _ => continue,
            };
            events.extend([Event::Press(key), Event::Release(key)]);
        }
    }
}

fn bits(is_pressed: impl Fn(Button) -> bool, [x, y]: [f32; 2]) -> u16 {
    let directions = [
        (Button::DPadUp, y, UP),
        (Button::DPadDown, -y, DOWN),
        (Button::DPadLeft, -x, LEFT),
        (Button::DPadRight, x, RIGHT),
    ]
    .map(|(arrow, tilt, bit)| (is_pressed(arrow) || tilt > DEAD_ZONE, bit));
    let buttons = BUTTONS.into_iter().map(&is_pressed).zip((0..).map(button));
    directions
        .into_iter()
        .chain(buttons)
        .filter(|&(held, _)| held)
        .fold(0, |all, (_, bit)| all | bit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stick_counts_beyond_its_dead_zone() {
        assert_eq!(bits(|_| false, [0.7, -0.7]), DOWN | RIGHT);
        assert_eq!(bits(|button| button == Button::North, [0.3, 0.0]), button(1));
    }
}
