//! What a character's `presentation` table says of its looks.

use hitstop::fighter::Character;
use macroquad::prelude::Color;

use super::theme::number_of;

const HAIRS: [u32; 4] = [0x2b2233, 0xe8e2f2, 0x8a3b22, 0xe0b040];
const SKINS: [u32; 3] = [0xf2c29b, 0xc98b5e, 0xe3a982];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Costume {
    pub(crate) cut: Cut,
    pub(crate) hair: Color,
    pub(crate) skin: Color,
}

/// The `figure` of a `presentation`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cut {
    Headband,
    Scarf,
    Hat,
    Doll,
    Candle,
    Moth,
}

impl Costume {
    /// Whatever the table leaves out or gets wrong follows from the character's name.
    pub(crate) fn of(character: &Character) -> Self {
        let text = |key| character.presentation().get(key).and_then(|value| value.as_str());
        let color = |key, usual: &[u32]| {
            let given = text(key).and_then(|hex| u32::from_str_radix(hex, 16).ok());
            Color::from_hex(
                given.unwrap_or(usual[number_of(character.name()) as usize % usual.len()]),
            )
        };
        let cut = match text("figure") {
            Some("scarf") => Cut::Scarf,
            Some("hat") => Cut::Hat,
            Some("doll") => Cut::Doll,
            Some("candle") => Cut::Candle,
            Some("moth") => Cut::Moth,
            _ => Cut::Headband,
        };
        let skins = if cut == Cut::Doll { &[0xf3e3b0][..] } else { &SKINS };
        Self { cut, hair: color("hair", &HAIRS), skin: color("skin", skins) }
    }
}
