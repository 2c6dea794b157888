//! Keys that the windowing library has no name for, such as every letter of a Cyrillic layout.
//!
//! On Linux it names a key by its symbol, and calls all the rest `Unknown`. X11 can say where on the
//! keyboard such a key is, and it then gets the name that an American layout has there.

use macroquad::prelude::KeyCode::{self, *};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, Keycode};
use x11rb::rust_connection::RustConnection;
use xkeysym::Keysym;

use super::Event;

/// Each row of the main block, with the X11 code of its first key.
const ROWS: [(Keycode, &[KeyCode]); 5] = [
    (10, &[Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9, Key0, Minus, Equal]),
    (24, &[Q, W, E, R, T, Y, U, I, O, P, LeftBracket, RightBracket]),
    (38, &[A, S, D, F, G, H, J, K, L, Semicolon, Apostrophe, GraveAccent]),
    (51, &[Backslash, Z, X, C, V, B, N, M, Comma, Period, Slash]),
    (94, &[World1]),
];

#[derive(Default)]
pub(super) struct UnnamedKeys {
    /// Opened when the first such key is pressed.
    display: Option<Option<RustConnection>>,
    /// Each that is down, the earliest first, and where it is if that could be told.
    held: Vec<Option<Keycode>>,
}

impl UnnamedKeys {
    /// Names them in one picture's events.
    pub(super) fn name(&mut self, events: &mut [Event]) {
        let mut typed = None;
        for event in events {
            match event {
                // A press comes just after the character that it types.
                Event::Press(key @ Unknown) => {
                    let code = typed.and_then(|character| self.code_of(character));
                    self.held.push(code);
                    *key = name_at(code);
                }
                Event::Repeat(key @ Unknown) => *key = name_at(self.held.last().copied().flatten()),
                Event::Release(key @ Unknown) => *key = name_at(self.release()),
                Event::Unfocused => self.held.clear(),
                _ => {}
            }
            typed = if let Event::Typed(character) = *event { Some(character) } else { None };
        }
    }

    /// The layout is read each time, since the user can change it.
    fn code_of(&mut self, character: char) -> Option<Keycode> {
        let display = self.display()?;
        let (first, last) = (display.setup().min_keycode, display.setup().max_keycode);
        let layout = display.get_keyboard_mapping(first, last - first + 1).ok()?.reply().ok()?;
        let keys = layout.keysyms.chunks(usize::from(layout.keysyms_per_keycode).max(1));
        let places = keys.zip(first..=last).filter_map(|(symbols, code)| {
            let types_it = |&symbol| Keysym::new(symbol).key_char() == Some(character);
            Some((symbols.iter().position(types_it)?, code))
        });
        places.min().map(|(_, code)| code)
    }

    /// A release says nothing of which key it is, so it is the earliest that is no longer down.
    fn release(&mut self) -> Option<Keycode> {
        let down = self.display().and_then(|it| Some(it.query_keymap().ok()?.reply().ok()?.keys));
        let is_down = |code: Keycode| {
            down.is_some_and(|bits| bits[usize::from(code / 8)] & (1 << (code % 8)) != 0)
        };
        // One that has been pressed again since is there twice.
        let is_twice = |code| self.held.iter().filter(|&&it| it == Some(code)).count() > 1;
        let is_up = |it: &Option<_>| it.is_none_or(|code| !is_down(code) || is_twice(code));
        let index = self.held.iter().position(is_up).unwrap_or(0);
        (index < self.held.len()).then(|| self.held.remove(index)).flatten()
    }

    fn display(&mut self) -> Option<&RustConnection> {
        self.display.get_or_insert_with(|| Some(x11rb::connect(None).ok()?.0)).as_ref()
    }
}

fn name_at(code: Option<Keycode>) -> KeyCode {
    let in_row = |&(first, row): &(Keycode, &[KeyCode])| {
        row.get(usize::from(code?.checked_sub(first)?)).copied()
    };
    ROWS.iter().find_map(in_row).unwrap_or(Unknown)
}
