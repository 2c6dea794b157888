//! Everything that is drawn. Nothing here keeps anything from one picture to the next.

pub(crate) mod backdrop;
mod camera;
mod canvas;
mod costume;
mod figure;
pub(crate) mod hud;
pub(crate) mod moves;
pub(crate) mod panels;
pub(crate) mod pose;
pub(crate) mod projectile;
pub(crate) mod props;
pub(crate) mod theme;
mod widgets;

use hitstop::Player;
use macroquad::prelude::KeyCode;

pub(crate) use self::camera::Camera;
pub(crate) use self::canvas::{Canvas, PAGE, Style, fade, grow, mix};
pub(crate) use self::costume::{Costume, Cut};
pub(crate) use self::figure::Figure;
pub(crate) use self::widgets::{
    Hint, button_hint, clip, hint, key_bar, key_bar_top, key_cap, message, panel, pill,
};

/// What to draw beside the match itself.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Layers {
    pub(crate) moves: bool,
    pub(crate) boxes: bool,
    pub(crate) actors: bool,
    /// The player to mark as the one at this keyboard.
    pub(crate) you: Option<Player>,
}

impl Layers {
    pub(crate) fn toggle(&mut self, key: KeyCode) {
        match key {
            KeyCode::F1 => (self.moves, self.actors) = (!self.moves, false),
            KeyCode::F2 => self.boxes ^= true,
            KeyCode::F3 => (self.actors, self.moves) = (!self.actors, false),
            _ => {}
        }
    }
}

pub(crate) fn empty_stage(canvas: &Canvas) {
    backdrop::draw(canvas, Camera { centre: 0.0, zoom: 2.0 }, PAGE.x);
}
