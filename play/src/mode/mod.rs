//! The ways to play.

mod bout;
mod clock;
mod online;
mod playback;
mod room;
mod training;
mod versus;

use std::time::{Duration, SystemTime};

use hitstop::Setup;
use macroquad::prelude::{KeyCode, Vec2};

use self::playback::Viewer;
use self::room::Visit;
use self::training::Training;
use self::versus::Versus;
use crate::draw::Canvas;
use crate::failure::Failure;
use crate::flags::{Options, Start};
use crate::input::{Bindings, Pads};

/// Only `draw` needs a window.
pub(crate) trait Mode {
    /// Takes what the players hold from now on.
    fn hold(&mut self, _pads: &Pads) {}

    /// Whether this key is a player's, and so none of its own.
    fn plays_with(&self, _bindings: &Bindings, _key: KeyCode) -> bool {
        false
    }

    /// Acts on a key of its own. `repeats` says that the key has been held down.
    fn press(&mut self, key: KeyCode, repeats: bool);

    /// The mouse button is down at this point of the page.
    fn drag(&mut self, _at: Vec2) {}

    /// Catches up with the real clock.
    fn update(&mut self, now: Duration);

    fn draw(&self, canvas: &Canvas, bindings: &Bindings);

    /// Once it is over, whether it went well.
    fn end(&self) -> Option<bool>;

    /// Once it is over, begins another match on the same connection, if it can.
    fn play_again(&mut self) -> bool {
        false
    }

    fn text_to_copy(&self) -> Option<String> {
        None
    }
}

pub(crate) fn open(start: &Start, options: &Options) -> Result<Box<dyn Mode>, Failure> {
    Ok(match start {
        Start::Bot => Box::new(Versus::against_bot(options)?),
        Start::Local => Box::new(Versus::local(options)?),
        Start::Online(flags) if flags.bind.is_none() && flags.remote.is_none() => {
            Box::new(Visit::play(flags, options)?)
        }
        Start::Online(flags) => Box::new(online::play(flags, options)?),
        Start::Watch { host: Some(host), .. } => Box::new(online::watch(host, options)?),
        Start::Watch { room, .. } => {
            Box::new(Visit::watch(room.as_deref().unwrap_or_default(), options)?)
        }
        Start::Training => Box::new(Training::new(options)?),
        Start::Replay { file, frame } => Box::new(Viewer::open(file, *frame)?),
    })
}

fn setup(options: &Options) -> Setup {
    let fresh = || SystemTime::UNIX_EPOCH.elapsed().map_or(1, |time| time.as_millis() as u64);
    Setup::new(options.seed.unwrap_or_else(fresh))
        .with_picks(options.characters.iter().map(|name| name.trim()))
}
