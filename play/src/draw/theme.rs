//! The colours.

use macroquad::color::Color;

pub(crate) const INK: Color = Color::from_hex(0x0c0a1a);
pub(crate) const PANEL: Color = Color { a: 0.84, ..INK };
pub(crate) const PAPER: Color = Color::from_hex(0xf6f1e7);
pub(crate) const MUTED: Color = Color::from_hex(0xaaa3c4);
pub(crate) const TRACK: Color = Color::from_hex(0x2e2947);
pub(crate) const GOLD: Color = Color::from_hex(0xffcb45);
pub(crate) const GOOD: Color = Color::from_hex(0x6fe59a);
pub(crate) const BAD: Color = Color::from_hex(0xff5563);
pub(crate) const ICE: Color = Color::from_hex(0x7fd8ff);
/// Blue and orange, which stay apart in the common kinds of colour blindness.
pub(crate) const SIDES: [Color; 2] = [Color::from_hex(0x3fa7ff), Color::from_hex(0xff7a3d)];

/// A bright colour that depends on a name alone, for whatever content invents.
pub(crate) fn color_of(name: &str) -> Color {
    const HINTS: [(&str, u32); 8] = [
        ("burn", 0xff8a2a),
        ("fire", 0xff8a2a),
        ("poison", 0x9be53f),
        ("venom", 0x9be53f),
        ("chill", 0x7fd8ff),
        ("frost", 0x7fd8ff),
        ("shield", 0x7fd8ff),
        ("power", 0xff4560),
    ];
    let name = name.to_lowercase();
    let hinted = HINTS.iter().find(|(hint, _)| name.contains(hint));
    hinted.map_or_else(
        || macroquad::color::hsl_to_rgb((number_of(&name) % 360) as f32 / 360.0, 0.85, 0.66),
        |&(_, hex)| Color::from_hex(hex),
    )
}

pub(crate) fn number_of(name: &str) -> u32 {
    name.bytes().fold(7, |sum: u32, byte| sum.wrapping_mul(131).wrapping_add(byte.into()))
}

/// A steady scatter from 0 to 1, so that particles need no state.
pub(crate) fn scatter(seed: u32, index: u32) -> f32 {
    hitstop::Rng::stream(seed.into(), index.into()).below(1000) as f32 / 1000.0
}
