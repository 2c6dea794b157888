//! The ways to play.

mod bout;
mod clock;
mod playback;
mod training;
mod versus;

use std::time::{Duration, SystemTime};

use hitstop::Setup;
use macroquad::prelude::{KeyCode, Vec2};

use self::playback::Viewer;
use self::training::Training;
use self::versus::Versus;
use crate::draw::Canvas;
use crate::failure::Failure;
use crate::flags::{Options, Start};
use crate::input::Pads;

/// Only `draw` needs a window.
pub(crate) trait Mode {
    /// Takes what the players hold from now on.
    fn hold(&mut self, _pads: &Pads) {}

    /// Acts on a key of its own. `repeats` says that the key has been held down.
    fn press(&mut self, key: KeyCode, repeats: bool);

    /// The mouse button is down at this point of the page.
    fn drag(&mut self, _at: Vec2) {}

    /// Catches up with the real clock.
    fn update(&mut self, now: Duration);

    fn draw(&self, canvas: &Canvas);

    /// Once it is over, whether it went well.
    fn end(&self) -> Option<bool>;
}

pub(crate) fn open(start: &Start, options: &Options) -> Result<Box<dyn Mode>, Failure> {
    Ok(match start {
        Start::Bot => Box::new(Versus::against_bot(options)?),
        Start::Local => Box::new(Versus::local(options)?),
        Start::Online(online) => Box::new(Versus::online(online, options)?),
        Start::Watch { host } => Box::new(Versus::watch(host, options)?),
        Start::Training => Box::new(Training::new(options)?),
        Start::Replay { file, frame } => Box::new(Viewer::open(file, *frame)?),
    })
}

fn setup(options: &Options) -> Setup {
    let fresh = || SystemTime::UNIX_EPOCH.elapsed().map_or(1, |time| time.as_millis() as u64);
    Setup::new(options.seed.unwrap_or_else(fresh))
        .with_picks(options.characters.iter().map(|name| name.trim()))
}
