//! Frame advantage, measured as it is played.

use std::fmt;

use hitstop::fighter::{Activity, Body, FightEvent, Fighter, Impact};
use hitstop::{Content, Num, Setup, Simulation, SimulationExt};
use macroquad::prelude::vec2;

use crate::draw::theme::{BAD, GOOD, PAPER};
use crate::draw::{self, Canvas, PAGE};
use crate::failure::Failure;
use crate::view::PLAYERS;

/// Follows the final frames in a game of its own. The session's game may be a prediction, and may
/// run several ticks between two looks.
pub(super) struct Advantage {
    game: Fighter,
    tick: i64,
    reading: Option<Reading>,
}

/// The latest contact, and what followed.
#[derive(Debug)]
pub(super) struct Reading {
    attacker: usize,
    name: String,
    blocked: bool,
    /// Of the whole combo.
    damage: Num,
    /// When each player could first act again.
    free_at: [Option<i64>; 2],
    /// The attacker cancelled into another move, so there is nothing to measure.
    cancelled: bool,
}

impl Advantage {
    pub(super) fn new(
        content: &Content,
        setup: &Setup,
        state: Option<&[u8]>,
    ) -> Result<Self, Failure> {
        let kit = Fighter::load(content).map_err(Failure::finding)?;
        let mut game = Fighter::new(&kit, setup).map_err(Failure::could_not_run)?;
        state.map(|state| game.load_state(state)).transpose().map_err(Failure::could_not_run)?;
        Ok(Self { game, tick: 0, reading: None })
    }

    pub(super) fn step(&mut self, inputs: &[u16]) {
        let before = PLAYERS.map(|player| self.game.body(player));
        let (frames, was_busy) = (before.map(Body::frame), before.map(has_frames_left));
        self.game.step(inputs);
        self.tick += 1;
        if let Some(reading) = &mut self.reading {
            for (slot, body) in PLAYERS.map(|player| self.game.body(player)).into_iter().enumerate()
            {
                // A move on the very first free tick hides that tick from `can_act`.
                let starts =
                    body.activity() == Activity::Move && body.frame() == 1 && frames[slot] != 1;
                reading.cancelled |= starts && was_busy[slot] && reading.free_at[slot].is_none();
                if body.can_act() || starts {
                    reading.free_at[slot].get_or_insert(self.tick);
                }
            }
        }
        self.note_contacts();
    }

    pub(super) fn reading(&self) -> Option<&Reading> {
        self.reading.as_ref()
    }

    pub(super) fn draw(&self, canvas: &Canvas) {
        let Some(reading) = self.reading() else { return };
        let color = match reading.frames() {
            Some(1..) => GOOD,
            Some(..=-1) => BAD,
            _ => PAPER,
        };
        draw::pill(canvas, &reading.to_string(), vec2(PAGE.x / 2.0, 134.0), color);
    }

    fn note_contacts(&mut self) {
        for event in self.game.events() {
            let &FightEvent::Contact { attacker, ability, impact, damage, .. } = event else {
                continue;
            };
            let goes_on = impact.lands() && self.game.body(attacker).opponent().combo() > 1;
            let earlier =
                self.reading.as_ref().filter(|_| goes_on).map_or(Num::ZERO, |it| it.damage);
            self.reading = Some(Reading {
                attacker: attacker.index(),
                name: self.game.kit().rules().ability_name(ability).into(),
                blocked: impact == Impact::Blocked,
                damage: earlier + damage,
                free_at: [None; 2],
                cancelled: false,
            });
        }
    }
}

impl Reading {
    /// How many ticks sooner the attacker could act.
    fn frames(&self) -> Option<i64> {
        Some(self.free_at[1 - self.attacker]? - self.free_at[self.attacker]?)
            .filter(|_| !self.cancelled)
    }
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let frames = self.frames().map(|frames| format!("{frames:+} ")).unwrap_or_default();
        let how = if self.blocked { "block" } else { "hit" };
        write!(f, "{}: {frames}on {how}, {} damage", self.name, self.damage)
    }
}

fn has_frames_left(body: Body<'_>) -> bool {
    body.current_move().map(|now| now.definition()).is_some_and(|now| {
        u32::from(body.frame()) + 1
            < [now.startup, now.active, now.recovery].map(u32::from).iter().sum::<u32>()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// 14 - (2 - 1) - 8 is +5 on hit, and 10 - (2 - 1) - 8 is +1 on block.
    const JAB: &str = r#"
        fighter.buttons = ["P"]
        [character.boxer.move.jab]
        input = "5P"
        startup = 4
        active = 2
        recovery = 8
        damage = 30
        hitstun = 14
        blockstun = 10
        hitbox = { x = 0, y = 0, width = 400, height = 160 }"#;

    /// Every text that is shown, in order.
    fn readings(yours: &str, theirs: u16) -> Vec<String> {
        let content = Content::new().with_file("jab.toml", JAB);
        let mut advantage = Advantage::new(&content, &Setup::new(1), None).unwrap();
        let mut shown = Vec::new();
        for input in advantage.game.kit().inputs(yours).unwrap() {
            advantage.step(&[input, theirs]);
            shown.extend(advantage.reading().map(Reading::to_string));
        }
        shown.dedup();
        shown
    }

    #[test]
    fn it_agrees_with_the_frame_data() {
        assert_eq!(readings("5P 5*60", 0)[1], "boxer.jab: +5 on hit, 30 damage");
        let back = hitstop::fighter::input::RIGHT;
        assert_eq!(readings("5P 5*60", back)[1], "boxer.jab: +1 on block, 0 damage");
    }

    #[test]
    fn a_link_adds_up_its_damage() {
        assert_eq!(
            readings("5P 5*18 5P 5*60", 0).last().unwrap(),
            "boxer.jab: +5 on hit, 57 damage"
        );
    }
}
