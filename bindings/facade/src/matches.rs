//! The one type that an engine's loop talks to.

use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use hitstop_core::{ActorId, Digest, World};

use crate::driver::{Driver, State, unsupported};
use crate::network::Pump;
use crate::records::{Code, number};
use crate::{Error, Frame, Game, Lineup, Lobby, Result, Sheet};

/// One match. Every kind is read in the same way, and a call that is for another kind fails with
/// [`Code::Unsupported`].
///
/// | kind | made by | driven by |
/// |---|---|---|
/// | a session | [`Game::offline`], [`Game::host`], [`Game::join`], [`Game::watch`] | [`set_input`](Self::set_input), [`update`](Self::update) |
/// | stepped | [`Game::stepped`] | [`step`](Self::step), [`save`](Self::save), [`restore`](Self::restore) |
/// | playback | [`Games::playback`](crate::Games::playback) | [`update`](Self::update), [`seek`](Self::seek) |
///
/// Players count from 0.
pub struct Match {
    /// A simulation need not be `Sync`. Calls that take `&mut self` do not lock.
    driver: Mutex<Box<dyn Driver>>,
    frame: Frame,
    pump: Option<Pump>,
}

impl Match {
    /// `start` shows the first frame.
    pub(crate) fn new<D: Driver + 'static>(
        pump: Option<Pump>,
        start: impl FnOnce(&mut Frame) -> Result<D>,
    ) -> Result<Self> {
        let mut frame = Frame::default();
        Ok(Self { driver: Mutex::new(Box::new(start(&mut frame)?)), frame, pump })
    }

    /// What the last call that moved the match left to draw.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// Sets what a local player of a session holds from now on. A press that is let go before a
    /// tick takes it still counts.
    pub fn set_input(&mut self, player: u32, input: u64) -> Result<()> {
        self.parts().0.session()?.set_input(player, input)
    }

    /// Hands a local player of a session to the game's bot, until the next input is set.
    pub fn set_bot(&mut self, player: u32, seed: u64) -> Result<()> {
        self.parts().0.session()?.set_bot(player, seed)
    }

    /// Runs the ticks of a session or a playback that are due, which may be none or several. `now`
    /// is the time since any fixed moment; without a network, holding it still is a pause.
    pub fn update(&mut self, now: Duration) -> Result<&Frame> {
        let (driver, frame) = self.parts();
        driver.update(now, frame)?;
        Ok(frame)
    }

    /// Says goodbye, and ends a session and its replay. On a pumped route, the goodbye is then
    /// waiting to be sent.
    pub fn leave(&mut self) -> Result<&Frame> {
        let (driver, frame) = self.parts();
        driver.session()?.leave(frame);
        Ok(frame)
    }

    /// The lobby of a session that hosts or joins, before, during and after a match.
    pub fn lobby(&mut self) -> Result<Lobby<'_>> {
        self.parts().0.session()?.lobby()
    }

    /// Goes back to the lobby for another match, and forgets this one and its replay. It says
    /// whether it could: the session must be over, have [a lobby](crate::Options::lobby), and not
    /// have left.
    pub fn rematch(&mut self) -> Result<bool> {
        let (driver, frame) = self.parts();
        Ok(driver.session()?.rematch(frame))
    }

    /// Gives a pumped session a datagram from the machine with this number.
    pub fn deliver(&mut self, from: u64, datagram: &[u8]) -> Result<()> {
        self.pump()?.deliver(from, datagram);
        Ok(())
    }

    /// Takes the next datagram that a pumped session wants sent, and the number of the machine
    /// that it is for. It has at most 1,200 bytes.
    pub fn outgoing(&mut self) -> Result<Option<(u64, &[u8])>> {
        Ok(self.pump()?.outgoing())
    }

    /// Runs one tick of a stepped match, with one input for each player.
    pub fn step(&mut self, inputs: &[u64]) -> Result<&Frame> {
        let (driver, frame) = self.parts();
        driver.stepped()?.step(inputs, Some(frame))?;
        Ok(frame)
    }

    /// Runs a tick again during the host's own rollback: it leaves the frame alone, and raises no
    /// cues or events. The next [`step`](Self::step) reports the corrections.
    pub fn resimulate(&mut self, inputs: &[u64]) -> Result<()> {
        self.parts().0.stepped()?.step(inputs, None)
    }

    /// Copies a stepped match's state into a slot, from 0 to 1,023.
    pub fn save(&mut self, slot: u32) -> Result<()> {
        self.parts().0.stepped()?.save(slot)
    }

    /// Returns a stepped match to the state in a slot.
    pub fn restore(&mut self, slot: u32) -> Result<&Frame> {
        let (driver, frame) = self.parts();
        driver.stepped()?.restore(slot, frame)?;
        Ok(frame)
    }

    /// Starts a stepped match again from a [state](Self::state), at frame 0 and with empty slots.
    /// A refusal changes nothing.
    pub fn load_state(&mut self, state: &[u8]) -> Result<&Frame> {
        let (driver, frame) = self.parts();
        driver.stepped()?.load_state(state, frame)?;
        Ok(frame)
    }

    /// Takes a playback to where this many frames have been played, or to its end. No one-shot cue
    /// or event on the way is reported.
    pub fn seek(&mut self, frames: u32) -> Result<&Frame> {
        let (driver, frame) = self.parts();
        driver.seek(frames, frame)?;
        Ok(frame)
    }

    /// The hash of the present state.
    pub fn hash(&self) -> Result<Digest> {
        self.lock().hash().ok_or_else(not_ready)
    }

    /// The present state, as bytes that mean the same on every machine.
    pub fn state(&self) -> Result<Vec<u8>> {
        self.read(|state| Ok(state.bytes()))
    }

    /// The replay so far. A session's is whole once it is over. A stepped match makes its own by
    /// playing its steps again, so ask once, when they are final.
    pub fn replay(&mut self) -> Result<&[u8]> {
        self.parts().0.replay()
    }

    /// The content in play, with its names. A spectator's and a playback's come with the match.
    pub fn game(&self) -> Result<Game> {
        self.read(|state| Ok(state.game().clone()))
    }

    /// Who plays, and as what. In a lobby, it is the next match as things stand.
    pub fn lineup(&self) -> Result<Lineup> {
        self.lock().lineup().ok_or_else(not_ready)
    }

    /// Why the match is over, as a sentence. It may quote another machine.
    pub fn end_message(&self) -> Option<String> {
        self.lock().end_message()
    }

    /// What decided the match, such as `KO`, once the result is final.
    pub fn outcome_reason(&self) -> Option<String> {
        self.lock().outcome().map(|outcome| outcome.reason().to_owned())
    }

    /// A player's input in the last tick, or 0 before the first.
    pub fn input(&self, player: u32) -> Result<u64> {
        self.read(|state| {
            state.game().player(player)?;
            Ok(state.inputs().get(player as usize).copied().unwrap_or(0))
        })
    }

    /// What the game's bot would give as a player's next input. Ask once for each tick. Another seed
    /// starts another bot.
    pub fn bot_input(&self, player: u32, seed: u64) -> Result<u64> {
        self.read(|state| Ok(state.bot_input(state.game().player(player)?, seed)))
    }

    /// Replaces `sheet` with everything on an actor.
    pub fn read_sheet(&self, actor: u32, sheet: &mut Sheet) -> Result<()> {
        self.read_actor(actor, |world, actor| {
            sheet.read(world, actor);
            Ok(())
        })
    }

    /// An attribute's current value, or 0 if the actor lacks it.
    pub fn attribute(&self, actor: u32, attribute: i32) -> Result<f64> {
        self.read_actor(actor, |world, actor| {
            let attribute = with_id(attribute, "attribute", world.rules().attributes())?;
            Ok(number(world.current(actor, attribute)))
        })
    }

    /// Whether an actor holds a tag, or one below it.
    pub fn has_tag(&self, actor: u32, tag: i32) -> Result<bool> {
        self.read_actor(actor, |world, actor| {
            Ok(world.has_tag(actor, with_id(tag, "tag", world.rules().tags().iter())?))
        })
    }

    fn read_actor<T>(
        &self,
        serial: u32,
        read: impl FnOnce(&World, ActorId) -> Result<T>,
    ) -> Result<T> {
        let actor = ActorId::from_serial(serial);
        self.read(|state| match state.world() {
            Some(world) if world.template(actor).is_some() => read(world, actor),
            _ => Err(Error::new(Code::NotFound, format!("there is no actor {serial}"))),
        })
    }

    fn read<T>(&self, read: impl FnOnce(&dyn State) -> Result<T>) -> Result<T> {
        read(self.lock().state().ok_or_else(not_ready)?)
    }

    fn lock(&self) -> MutexGuard<'_, Box<dyn Driver>> {
        self.driver.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn parts(&mut self) -> (&mut dyn Driver, &mut Frame) {
        (self.driver.get_mut().unwrap_or_else(PoisonError::into_inner).as_mut(), &mut self.frame)
    }

    fn pump(&mut self) -> Result<&mut Pump> {
        self.pump.as_mut().ok_or_else(|| unsupported("this match has no pumped route"))
    }
}

impl fmt::Debug for Match {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Match").field("status", &self.frame.status).finish_non_exhaustive()
    }
}

fn with_id<T>(id: i32, kind: &str, mut all: impl Iterator<Item = T>) -> Result<T> {
    let found = usize::try_from(id).ok().and_then(|place| all.nth(place));
    found.ok_or_else(|| Error::new(Code::NotFound, format!("no {kind} has the id {id}")))
}

fn not_ready() -> Error {
    Error::new(Code::NotReady, "the match has not started")
}
