//! What keys are called.

use macroquad::prelude::KeyCode::{self, *};

/// All but the window's own: Esc, Enter, the full stop and the function keys.
#[rustfmt::skip]
const BINDABLE: &[KeyCode] = &[
    A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z,
    Key0, Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9,
    Kp0, Kp1, Kp2, Kp3, Kp4, Kp5, Kp6, Kp7, Kp8, Kp9,
    KpDecimal, KpDivide, KpMultiply, KpSubtract, KpAdd, KpEqual,
    Up, Left, Down, Right, Insert, Delete, Home, End, PageUp, PageDown,
    Space, Tab, Backspace, CapsLock, Menu, LeftShift, LeftControl, LeftAlt,
    RightShift, RightControl, RightAlt,
    Apostrophe, Comma, Minus, Slash, Semicolon, Equal, LeftBracket, Backslash, RightBracket,
    GraveAccent, World1, World2,
];

pub(super) fn is_bindable(key: KeyCode) -> bool {
    BINDABLE.contains(&key)
}

/// As it is written in a file.
pub(super) fn name(key: KeyCode) -> String {
    format!("{key:?}").trim_start_matches("Key").into()
}

pub(super) fn parse(word: &str) -> Result<KeyCode, String> {
    let key = BINDABLE.iter().find(|&&key| name(key).eq_ignore_ascii_case(word.trim()));
    key.copied().ok_or_else(|| {
        let others = "write it as W, 7, Kp7, Up, Space, LeftShift or Comma";
        format!("no key that can be chosen is called {word:?}; {others}")
    })
}

/// As it is shown on a key cap.
pub(crate) fn label(key: KeyCode) -> String {
    match key {
        Up => "↑".into(),
        Left => "←".into(),
        Down => "↓".into(),
        Right => "→".into(),
        // These have the value of their character.
        _ if key != Space && (key as u16) < 128 => char::from(key as u8).into(),
        _ => name(key),
    }
}

pub(crate) fn labels(keys: &[KeyCode]) -> String {
    keys.iter().map(|&key| label(key)).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_is_read_as_it_was_written() {
        assert!(BINDABLE.iter().all(|&key| parse(&name(key)) == Ok(key)));
        assert_eq!(labels(&[Key7, Kp7, Semicolon, Space, Up]), "7 Kp7 ; Space ↑");
    }
}
