//! The three things that can run a match, behind traits with no type parameters.

mod certain_cues;
mod playback;
mod session;
mod stepped;

use std::time::Duration;

use hitstop_core::{Digest, Input, Outcome, Player, SimulationExt, World};

pub(crate) use self::playback::PlaybackDriver;
pub(crate) use self::session::SessionDriver;
pub(crate) use self::stepped::SteppedDriver;
use crate::observed::Observed;
use crate::records::Code;
use crate::{Error, Exposed, Frame, Game, Lineup, Lobby, Result};

/// What [`Match`](crate::Match) passes its calls to.
pub(crate) trait Driver: Send {
    /// The state to draw, once there is one.
    fn state(&self) -> Option<&dyn State>;

    /// The result, once it is final.
    fn outcome(&self) -> Option<Outcome>;

    /// Why it is over, in words.
    fn end_message(&self) -> Option<String>;

    fn replay(&mut self) -> Result<&[u8]>;

    /// Who plays, once that is known.
    fn lineup(&self) -> Option<Lineup>;

    /// The hash of the state to draw.
    fn hash(&mut self) -> Option<Digest>;

    fn update(&mut self, _now: Duration, _frame: &mut Frame) -> Result<()> {
        Err(unsupported("a stepped match has no clock; step it"))
    }

    fn session(&mut self) -> Result<&mut dyn Live> {
        Err(unsupported("only a session takes held input or bots, has a lobby, or can be left"))
    }

    fn stepped(&mut self) -> Result<&mut dyn Stepped> {
        Err(unsupported("only a stepped match can be stepped, saved, restored or loaded"))
    }

    fn seek(&mut self, _position: u32, _frame: &mut Frame) -> Result<()> {
        Err(unsupported("only a replay that is being played back can seek"))
    }
}

/// What only a session does.
pub(crate) trait Live {
    fn set_input(&mut self, player: u32, input: u64) -> Result<()>;
    fn set_bot(&mut self, player: u32, seed: u64) -> Result<()>;
    fn leave(&mut self, frame: &mut Frame);
    fn lobby(&mut self) -> Result<Lobby<'_>>;
    fn rematch(&mut self, frame: &mut Frame) -> bool;
}

/// What only a stepped match does.
pub(crate) trait Stepped {
    /// Without a frame, the tick is not shown.
    fn step(&mut self, inputs: &[u64], frame: Option<&mut Frame>) -> Result<()>;
    fn save(&mut self, slot: u32) -> Result<()>;
    fn restore(&mut self, slot: u32, frame: &mut Frame) -> Result<()>;
    fn load_state(&mut self, state: &[u8], frame: &mut Frame) -> Result<()>;
}

/// A game in some state.
pub(crate) trait State {
    fn game(&self) -> &Game;
    fn world(&self) -> Option<&World>;
    fn inputs(&self) -> &[u64];
    fn bytes(&self) -> Vec<u8>;
    fn bot_input(&self, player: Player, seed: u64) -> u64;
}

impl<G: Exposed> State for Observed<G> {
    fn game(&self) -> &Game {
        &self.game
    }

    fn world(&self) -> Option<&World> {
        self.inner.world()
    }

    fn inputs(&self) -> &[u64] {
        self.trail.inputs()
    }

    fn bytes(&self) -> Vec<u8> {
        self.inner.state_bytes()
    }

    fn bot_input(&self, player: Player, seed: u64) -> u64 {
        let mut bots = self.bots.borrow_mut();
        let fresh = || (seed, self.inner.bot_or_masher(player, seed));
        let seated = bots.entry(player).or_insert_with(fresh);
        if seated.0 != seed {
            *seated = fresh();
        }
        seated.1.input(&self.inner).to_bits()
    }
}

pub(crate) fn unsupported(message: &str) -> Error {
    Error::new(Code::Unsupported, message)
}

/// Refuses bits that the game's input has no room for.
fn narrow<I: Input>(bits: u64) -> Result<I> {
    let input = I::from_bits(bits);
    if input.to_bits() == bits {
        return Ok(input);
    }
    let message = format!("the input {bits:#x} is wider than this game's {} bits", I::BYTES * 8);
    Err(Error::new(Code::Argument, message))
}

/// How much of the tick that ends at `next` has passed.
fn tick_fraction(now: Duration, next: Duration, tick_rate: u32) -> f64 {
    (1.0 - next.saturating_sub(now).as_secs_f64() * f64::from(tick_rate)).max(0.0)
}
