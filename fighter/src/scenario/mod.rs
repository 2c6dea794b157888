//! Scenarios that run on a whole match, with steps that hold inputs in numpad notation.

mod journal;

use std::collections::VecDeque;

use hitstop_content::Stage;
use hitstop_core::{
    ActorId, Encoder, Num, Player, Problem, Setup, Simulation, Snapshot, World, definition,
};

use self::journal::Journal;
use crate::input::relative;
use crate::{Fighter, Kit};

definition! {
    /// The match that a scenario runs on.
    pub struct BoutOptions {
        /// The characters of `p1` and `p2`, or teams such as `a+b`; by default the first two in name order.
        list characters: String,
        /// The distance between their centres; by default they touch.
        val distance: Num,
        /// The player, 1 or 2, who starts with its back to the wall.
        opt corner: u8,
        /// The first `Meter` of `p1` and `p2`.
        opt meter: [Num; 2],
        /// Whether the timer runs.
        opt timer: bool,
    }
}

definition! {
    /// Inputs in numpad notation, such as `2MK 5*8 236P`. The step lasts as long as the longer.
    pub struct BoutInputs {
        /// What player 1 does. 6 is towards the opponent.
        val p1: String,
        /// What player 2 does. 6 is towards the opponent.
        val p2: String,
    }
}

/// A match as the stage of a scenario. It skips the first round's intro.
#[derive(Debug)]
pub struct Bout {
    game: Fighter,
    queued: [VecDeque<u16>; 2],
    journal: Journal,
}

impl Bout {
    /// Each seat by its name in steps: `p1` and `p2`, and then their partners and spawned bodies, as
    /// `p1_wisp` and `p1_wisp_2`.
    fn names(&self) -> impl Iterator<Item = (String, usize)> {
        let seats = &self.game.seats;
        let name = |seat: usize| {
            let (side, character) =
                (seats.all[seat].side, self.game.body_at(seat).character().name());
            match (seat, seats.ordinal(seat)) {
                (0 | 1, _) => format!("p{}", side + 1),
                (_, 1) => format!("p{}_{character}", side + 1),
                (_, nth) => format!("p{}_{character}_{nth}", side + 1),
            }
        };
        let all = [seats.teams[0][0], seats.teams[1][0]].into_iter().chain(2..seats.all.len());
        all.map(move |seat| (name(seat), seat))
    }
}

impl Stage<Kit> for Bout {
    type Options = BoutOptions;
    type Action = BoutInputs;
    type Snapshot = (Snapshot, [VecDeque<u16>; 2]);

    fn start(kit: &Kit, options: &BoutOptions, seed: u64) -> Result<Self, Problem> {
        let start = |key, setup: &Setup| {
            Fighter::new(kit, setup).map_err(|error| Problem::error([key], error.to_string()))
        };
        let mut setup =
            Setup::new(seed).with_picks(&options.characters).with_option(Fighter::INTRO, "false");
        let mut game = start("characters", &setup)?;
        let keys = [
            (Fighter::DISTANCE, Some(options.distance.to_string())),
            (Fighter::CORNER, options.corner.map(|player| player.to_string())),
            (Fighter::METER, options.meter.map(|[first, second]| format!("{first},{second}"))),
            (Fighter::TIMER, options.timer.map(|runs| runs.to_string())),
        ];
        // One at a time, so that an error is at its own key.
        for (key, value) in keys.into_iter().filter_map(|(key, value)| Some((key, value?))) {
            setup = setup.with_option(key, value);
            game = start(key, &setup)?;
        }
        Ok(Self { journal: Journal::new(&game), game, queued: Default::default() })
    }

    fn world(&mut self) -> &mut World {
        &mut self.game.world
    }

    fn cast(&self) -> Vec<(String, ActorId)> {
        self.names().map(|(name, seat)| (name, self.game.seats.all[seat].actor)).collect()
    }

    fn account(&self) -> Vec<String> {
        let line =
            |(name, seat)| Some(format!("{name}, by tick: {}", self.journal.of(&self.game, seat)?));
        self.names().filter_map(line).collect()
    }

    fn act(&mut self, action: &BoutInputs) -> Result<u32, Problem> {
        for (queued, (key, text)) in
            self.queued.iter_mut().zip([("p1", &action.p1), ("p2", &action.p2)])
        {
            let inputs = self.game.kit.inputs(text);
            *queued = inputs.map_err(|error| Problem::error([key], error.to_string()))?.into();
        }
        Ok(self.queued[0].len().max(self.queued[1].len()) as u32)
    }

    fn finish_tick(&mut self) {
        let inputs = [0, 1].map(|slot| {
            let toward = self.game.body(Player::from_index(slot)).pose.body.toward;
            relative(self.queued[usize::from(slot)].pop_front().unwrap_or(0), toward)
        });
        self.game.finish_tick(inputs);
        self.journal.note(&self.game);
    }

    fn begin_tick(&mut self) {
        self.game.begin_tick();
    }

    fn save(&self, snapshot: &mut Self::Snapshot) {
        self.game.save(&mut snapshot.0);
        snapshot.1.clone_from(&self.queued);
    }

    fn restore(&mut self, snapshot: &Self::Snapshot) {
        self.game.restore(&snapshot.0);
        self.queued.clone_from(&snapshot.1);
        self.journal.rewind(&self.game);
    }

    fn encode(&self, snapshot: &Self::Snapshot, out: &mut Encoder) {
        self.game.encode(&snapshot.0, out);
    }
}
