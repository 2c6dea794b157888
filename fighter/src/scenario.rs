//! Scenarios that run on a whole match, with steps that hold inputs in numpad notation.

use std::collections::VecDeque;

use hitstop_content::{Authored, Stage};
use hitstop_core::{
    ActorId, Encoder, Num, Player, Problem, RulesBuilder, Setup, Simulation, Snapshot, World,
    definition,
};

use crate::def::Tables;
use crate::input::relative;
use crate::{Fighter, Kit, kit};

impl Authored for Fighter {
    type Tables = Tables;
    type Stage = Bout;

    fn compile(builder: RulesBuilder, tables: Tables, problems: &mut Vec<Problem>) -> Option<Kit> {
        kit::compile(builder, tables, problems)
    }
}

definition! {
    /// The match that a scenario runs on.
    pub struct BoutOptions {
        /// The characters of `p1` and `p2`; by default the first two in name order.
        list characters: String,
        /// The distance between their centres; by default they touch.
        val distance: Num,
        /// The player, 1 or 2, who starts with their back to the wall.
        opt corner: u8,
        /// The meter that `p1` and `p2` start with.
        list meter: Num,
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
}

impl Stage<Kit> for Bout {
    type Options = BoutOptions;
    type Action = BoutInputs;
    type Snapshot = (Snapshot, [VecDeque<u16>; 2]);

    fn start(kit: &Kit, options: &BoutOptions, seed: u64) -> Result<Self, Problem> {
        let start = |key, setup: &Setup| {
            Fighter::new(kit, setup).map_err(|error| Problem::error([key], error.to_string()))
        };
        let setup = Setup::new(seed).with_picks(&options.characters);
        start("characters", &setup)?;
        let mut setup = setup.with_option(Fighter::DISTANCE, options.distance.to_string());
        let mut game = start("distance", &setup)?;
        if let Some(player) = options.corner {
            setup = setup.with_option(Fighter::CORNER, player.to_string());
            game = start("corner", &setup)?;
        }
        if !options.meter.is_empty() {
            let amounts: Vec<_> = options.meter.iter().map(Num::to_string).collect();
            game = start("meter", &setup.with_option(Fighter::METER, amounts.join(",")))?;
        }
        game.start_at_once();
        Ok(Self { game, queued: Default::default() })
    }

    fn world(&mut self) -> &mut World {
        &mut self.game.world
    }

    fn cast(&self) -> Vec<(String, ActorId)> {
        ["p1", "p2"].map(String::from).into_iter().zip(self.game.seats.actors).collect()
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
    }

    fn encode(&self, snapshot: &Self::Snapshot, out: &mut Encoder) {
        self.game.encode(&snapshot.0, out);
    }
}
