//! Keys and gamepads, as events in the order in which they happened.

mod bindings;
#[cfg(feature = "gamepad")]
mod gamepad;
pub(crate) mod names;
mod pads;
#[cfg(target_os = "linux")]
mod unnamed;

use std::mem;
use std::time::Duration;

use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::{EventHandler, KeyMods, MouseButton};
use macroquad::prelude::{KeyCode, Vec2, is_mouse_button_down, mouse_position};

pub(crate) use self::bindings::{Bindings, Layout, Seat};
pub(crate) use self::pads::Pads;
use crate::draw::Canvas;

/// A session makes up no more than this after a hitch.
const LONGEST_PICTURE: Duration = Duration::from_millis(250);
const SIXTIETH: Duration = Duration::from_nanos(16_666_667);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Event {
    Press(KeyCode),
    Repeat(KeyCode),
    Release(KeyCode),
    Typed(char),
    /// Ctrl-C or Cmd-C, beside the presses of those keys.
    Copy,
    Paste,
    /// The window has lost the keyboard, and will hear of no release.
    Unfocused,
    /// All that a gamepad now holds, as the game's input bits.
    #[cfg_attr(not(any(test, feature = "gamepad")), expect(dead_code))]
    Gamepad {
        index: usize,
        held: u16,
    },
    /// The mouse button is down at this point of the page.
    Drag(Vec2),
}

pub(crate) struct Devices {
    subscriber: usize,
    events: Vec<Event>,
    #[cfg(feature = "gamepad")]
    gamepads: gamepad::Gamepads,
    #[cfg(target_os = "linux")]
    unnamed: unnamed::UnnamedKeys,
}

impl Devices {
    pub(crate) fn new() -> Self {
        Self {
            subscriber: register_input_subscriber(),
            events: Vec::new(),
            #[cfg(feature = "gamepad")]
            gamepads: gamepad::Gamepads::new(),
            #[cfg(target_os = "linux")]
            unnamed: unnamed::UnnamedKeys::default(),
        }
    }

    /// Everything since the last picture. Asking which keys are down would lose quick presses.
    pub(crate) fn poll(&mut self, canvas: &Canvas) -> Vec<Event> {
        let (subscriber, mut listener) = (self.subscriber, Listener(&mut self.events, false));
        repeat_all_miniquad_input(&mut listener, subscriber);
        if listener.1 || is_mouse_button_down(MouseButton::Left) {
            self.events.push(Event::Drag(canvas.locate(mouse_position().into())));
        }
        #[cfg(target_os = "linux")]
        self.unnamed.name(&mut self.events);
        #[cfg(feature = "gamepad")]
        self.gamepads.poll(&mut self.events);
        mem::take(&mut self.events)
    }
}

/// Gives each of a picture's events a time between the last picture and `now`.
///
/// Events carry no time of their own. When a picture lasts several ticks they are spread over
/// those, so that a motion keeps its steps on a slow display.
pub(crate) fn spread(
    events: &[Event],
    last: Duration,
    now: Duration,
) -> impl Iterator<Item = (Duration, Event)> {
    let start = last.max(now.saturating_sub(LONGEST_PICTURE));
    let ticks = now.saturating_sub(start).div_duration_f32(SIXTIETH).round().max(1.0) as usize;
    let time = move |index| start + SIXTIETH * (index * ticks / events.len()) as u32;
    events.iter().enumerate().map(move |(index, &event)| (time(index), event))
}

/// Collects events, and notes whether the mouse was clicked.
struct Listener<'a>(&'a mut Vec<Event>, bool);

impl EventHandler for Listener<'_> {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn key_down_event(&mut self, key: KeyCode, mods: KeyMods, repeat: bool) {
        self.0.push(if repeat { Event::Repeat(key) } else { Event::Press(key) });
        match key {
            KeyCode::C if is_shortcut(mods) => self.0.push(Event::Copy),
            KeyCode::V if is_shortcut(mods) => self.0.push(Event::Paste),
            _ => {}
        }
    }

    fn key_up_event(&mut self, key: KeyCode, _: KeyMods) {
        self.0.push(Event::Release(key));
    }

    fn char_event(&mut self, character: char, mods: KeyMods, _: bool) {
        // Another alphabet's letter is needed to name its key, and no field takes one.
        if !(is_shortcut(mods) && character.is_ascii()) {
            self.0.push(Event::Typed(character));
        }
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, _: f32, _: f32) {
        self.1 |= button == MouseButton::Left;
    }

    fn window_minimized_event(&mut self) {
        self.0.push(Event::Unfocused);
    }
}

/// On Windows, AltGr is Ctrl and Alt together.
fn is_shortcut(mods: KeyMods) -> bool {
    mods.logo || mods.ctrl && !mods.alt
}

#[cfg(test)]
mod tests {
    use super::*;

    fn times_ms(last: u64, now: u64) -> Vec<u128> {
        let [last, now] = [last, now].map(Duration::from_millis);
        spread(&[Event::Unfocused; 3], last, now).map(|(time, _)| time.as_millis()).collect()
    }

    #[test]
    fn a_fast_display_delays_no_event() {
        assert_eq!(times_ms(100, 117), [100; 3]);
        assert_eq!(times_ms(100, 104), [100; 3]);
    }

    #[test]
    fn a_slow_display_gives_each_event_its_own_tick() {
        assert_eq!(times_ms(100, 200), [100, 133, 166]);
        assert_eq!(times_ms(0, 5000), [4750, 4833, 4916]);
    }
}
