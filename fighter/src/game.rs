//! A match. `simulation` makes it a [`Simulation`](hitstop_core::Simulation).

use hitstop_core::{BuildError, Outcome, Player, Setup, World};

use crate::seats::{self, Seats};
use crate::state::{BodyState, RoundPhase};
use crate::tick::{self, Buffers, Tick};
use crate::{Bodies, Kit};

/// A match between two players. Player 1 starts on the left.
///
/// A [`Setup`]'s picks name characters, or teams of up to three such as `ember+briar`; by default
/// the players take the characters in name order. Its options are the constants of this type.
#[derive(Debug)]
pub struct Fighter {
    pub(crate) kit: Kit,
    pub(crate) seats: Seats,
    pub(crate) world: World,
    pub(crate) buffers: Buffers,
    /// Room for a tick's copies of the bodies.
    copies: Vec<BodyState>,
}

impl Fighter {
    /// The option that, when `true`, does away with the timer and KOs, and refills health and meter.
    pub const TRAINING: &str = seats::TRAINING;
    /// The option that replaces `start_distance`. Bodies that would overlap start touching.
    pub const DISTANCE: &str = seats::DISTANCE;
    /// The option that, when `true`, gives each player the other's random stream.
    pub const SWAP_STREAMS: &str = seats::SWAP_STREAMS;
    /// The option that, when `false`, skips the first round's intro, as a scenario does.
    pub const INTRO: &str = seats::INTRO;
    /// The option that, when `false`, does away with the timer.
    pub const TIMER: &str = seats::TIMER;
    /// The option, `1` or `2`, that starts that player with its back to the wall.
    pub const CORNER: &str = seats::CORNER;
    /// The option that gives both players' first `Meter`, such as `100,0`.
    pub const METER: &str = seats::METER;

    /// The rules.
    pub fn kit(&self) -> &Kit {
        &self.kit
    }

    /// The ability system, which holds all of the state. [`body_of`](Self::body_of) says what an
    /// actor, such as a cue's target, stands for.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The same, for a tool to change between steps. A replay or a peer knows nothing of that.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    pub(crate) fn start(kit: &Kit, setup: &Setup) -> Result<Self, BuildError> {
        let mut world = World::new(kit.rules(), setup.seed);
        let seats = Seats::new(kit, setup, &mut world)?;
        seats.refresh(&kit.0, &mut world);
        let (buffers, copies) =
            (Buffers::new(seats.all.len()), vec![BodyState::default(); seats.all.len()]);
        let mut game = Self { kit: kit.clone(), seats, world, buffers, copies };
        game.change(|tick| tick.set_up_match());
        Ok(game)
    }

    pub(crate) fn begin_tick(&mut self) {
        self.buffers.clear();
        tick::begin(&self.kit.0, &self.seats, &mut self.world);
    }

    pub(crate) fn finish_tick(&mut self, inputs: [u16; 2]) {
        self.change(|tick| tick.finish(inputs));
    }

    fn change(&mut self, body: impl FnOnce(&mut Tick<'_>)) {
        let rules = (&*self.kit.0, &self.seats);
        let mut tick = Tick::new(rules, &mut self.world, &mut self.buffers, &mut self.copies);
        body(&mut tick);
        tick.write_back();
    }

    pub(crate) fn key(&self) -> Bodies {
        Bodies(self.kit.0.keys)
    }

    #[inline]
    pub(crate) fn state_of(&self, seat: usize) -> &BodyState {
        const ABSENT: &BodyState = &bytemuck::zeroed();
        self.world.data(self.kit.0.keys.body, self.seats.all[seat].actor).unwrap_or(ABSENT)
    }

    /// The body that keeps a side's score.
    pub(crate) fn captain(&self, side: usize) -> &BodyState {
        self.state_of(self.seats.teams[side][0])
    }

    /// The result, if the match is in this phase and its last round is decided.
    pub(crate) fn result_in(&self, phase: RoundPhase) -> Option<Outcome> {
        let state = self.world.world_data(self.kit.0.keys.round);
        (state.phase() == phase).then_some(())?;
        let [first, second] = [0, 1].map(|side| self.captain(side));
        let is_last = !self.seats.endless
            && first.wins.max(second.wins) >= u16::from(self.kit.settings().rounds);
        let winner = (first.wins != second.wins)
            .then(|| Player::from_index((first.wins < second.wins).into()));
        let reason = match (state.timed_out != 0, first.won_round != second.won_round) {
            (true, _) => "time-out",
            (false, true) => "KO",
            (false, false) => "double KO",
        };
        (is_last || phase == RoundPhase::Over).then(|| Outcome::new(winner, reason))
    }
}
