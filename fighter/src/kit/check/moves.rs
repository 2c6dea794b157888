//! A move's inputs, frames, boxes and links to other moves.

use std::collections::BTreeMap;

use hitstop_core::{Num, Problem};

use super::{Checker, MAX_FRAMES};
use crate::def::{Area, Character, Connection, Move, MoveKind, Origin};
use crate::input::Command;
use crate::kit::script::{ability_name, input_is_held};
use crate::state::MAX_AIR_USES;

const MAX_INPUTS: usize = 8;
const KINDS: [MoveKind; 6] = [
    MoveKind::Normal,
    MoveKind::Throw,
    MoveKind::Special,
    MoveKind::Super,
    MoveKind::Movement,
    MoveKind::Recovery,
];

impl Checker<'_> {
    /// `plain` holds the earlier moves that nothing can keep from starting, by input and priority.
    pub(super) fn inputs<'m>(
        &mut self,
        (owner, name): (&str, &'m str),
        from: &Move,
        plain: &mut BTreeMap<String, &'m str>,
    ) {
        let count = from.inputs().count();
        self.limit("input", count, MAX_INPUTS);
        if count == 0 && !self.started.contains(&ability_name(owner, name)) {
            let message = "nothing starts this move; give it an `input`, or start it from another";
            self.report(Problem::warning(self.at("input"), message));
        }
        let can_fly = |origin: &Origin| !matches!(origin, Origin::Ground | Origin::Down);
        let mut is_grounded = !from.from.iter().any(can_fly);
        for (place, text) in from.inputs().enumerate().take(MAX_INPUTS) {
            let path = self.at("input").into_iter().chain((count > 1).then_some(place.into()));
            let parsed = match text {
                "" => Err("a move needs an `input`, such as `5P` or `236P`, or no such key".into()),
                _ => Command::parse(text, !from.from.is_empty(), self.settings, self.behaviour),
            };
            let command = match parsed {
                Ok(mut ways) => ways.swap_remove(0),
                Err(cause) => {
                    self.report(Problem::error(path, cause));
                    continue;
                }
            };
            is_grounded &= !command.in_air;
            let key = format!("{command:?} {} {:?}", from.priority, from.from);
            if command.in_air && !from.from.is_empty() && !from.from.iter().any(can_fly) {
                self.report(Problem::error(path, "`j.` needs the air, which `from` leaves out"));
            } else if let Some(other) = plain.get(&key).filter(|other| **other != name) {
                let message = format!("`{other}` has the same input and wins; set a `priority`");
                self.report(Problem::warning(path, message));
            } else if can_always_start(from) {
                plain.insert(key, name);
            }
        }
        if is_grounded && from.air_uses.is_some_and(|uses| uses > 0) {
            let message =
                "no input starts this move in the air; give it `j.` or `from = [\"air\"]`";
            self.report(Problem::warning(self.at("air_uses"), message));
        }
    }

    pub(super) fn whole_move(&mut self, ability: &str, from: &Move, character: &Character) {
        self.range("startup", from.startup, 1..=MAX_FRAMES);
        self.range("active", from.active, 1..=MAX_FRAMES);
        self.range("recovery", from.recovery, 0..=MAX_FRAMES);
        self.range("freeze", from.freeze, 0..=MAX_FRAMES);
        self.range("landing", from.landing.unwrap_or(0), 0..=u8::MAX - 1);
        self.range("air_uses", from.air_uses.map_or(1, usize::from), 1..=MAX_AIR_USES);
        self.range("tag", from.tag.unwrap_or(1), 1..=2);
        self.range("assist", from.assist.unwrap_or(1), 1..=2);
        self.optional("next", &from.next, |c, next| c.own_move(next, character));
        self.attack(from);
        self.shape(from);
        self.repeats(from);
        self.path_of_carry(from);
        self.other_bodies(from);
        self.cancels(from, character);
        self.grant(ability, from);
    }

    fn shape(&mut self, from: &Move) {
        let frames = |c: &mut Self, frames| c.frames(frames, 1..=from.last_frame(), "the move");
        self.each("hurtboxes", &from.hurtboxes, |c, area| {
            frames(c, area.frames);
            c.area(&Area { x: area.x, y: area.y, width: area.width, height: area.height });
        });
        self.each("pushboxes", &from.pushboxes, |c, area| {
            frames(c, area.frames);
            c.point(area.x, area.y);
            c.amount("width", area.width);
            c.amount("height", area.height);
            c.fits_stage("width", area.x.abs().max((area.x + area.width).abs()));
        });
        self.each("velocity", &from.velocity, |c, velocity| {
            frames(c, velocity.frames);
            c.point(velocity.x.unwrap_or_default(), velocity.y.unwrap_or_default());
        });
        self.each("invulnerable", &from.invulnerable, |c, window| frames(c, window.frames));
        self.each("cancel", &from.cancel, |c, cancel| frames(c, cancel.frames));
        self.optional("armour", &from.armour, |c, armour| {
            frames(c, armour.frames);
            c.range("hits", armour.hits, 1..=u8::MAX);
        });
    }

    fn repeats(&mut self, from: &Move) {
        let last = from.last_frame();
        self.optional("hold", &from.hold, |c, hold| {
            c.frame(Some(hold.frame), last);
            c.range("ticks", hold.ticks.unwrap_or(1), 1..=MAX_FRAMES);
            if hold.r#while.is_none()
                && hold.ticks.is_none()
                && input_is_held(from, c.settings).is_none()
            {
                c.error("while", "this move has no input to hold, so its hold needs a `while`");
            }
            if from.looped().is_some_and(|[first, last]| (first..=last).contains(&hold.frame)) {
                c.error("frame", "a hold cannot be among the frames of the `loop`");
            }
        });
        self.optional("loop", &from.r#loop, |c, own| {
            c.frames(own.frames, 1..=last, "the move");
            c.range("times", own.times.unwrap_or(1), 1..=MAX_FRAMES);
            if own.r#while.is_none() && own.times.is_none() {
                c.error("while", "a loop needs a `while` or a number of `times`");
            }
        });
        // The ability's own check sees only the part of each that is in one timeline.
        if from.hold.is_some() || from.r#loop.is_some() {
            let short = |frame: u32| frame.min(u16::MAX.into()) as u16;
            self.each("windows", &from.windows, |c, window| {
                c.frames(Some(window.frames.map(short)), 1..=last, "the move");
            });
            self.each("notifies", &from.notifies, |c, it| c.frame(Some(short(it.frame)), last));
        }
    }

    fn path_of_carry(&mut self, from: &Move) {
        let mut earlier = 0;
        self.each("carry", &from.carry, |c, point| {
            c.frame(Some(point.frame), from.last_frame());
            c.point(point.x, point.y);
            if point.frame <= std::mem::replace(&mut earlier, point.frame) && point.frame > 0 {
                c.error("frame", "each point of a path must come on a later frame");
            }
        });
    }

    fn other_bodies(&mut self, from: &Move) {
        self.each("spawn", &from.spawn, |c, spawn| {
            c.frame(spawn.frame, from.last_frame());
            c.point(spawn.x, spawn.y);
            c.within("velocity", |c| c.plain(&spawn.velocity));
            let Some(body) = c.spawned(&spawn.body) else { return };
            c.optional("move", &spawn.r#move, |c, own| c.own_move(own, body));
            if body.projectile && spawn.r#move.is_none() && body.entrance.is_none() {
                c.error(
                    "body",
                    "a projectile ends with its move; give a `move`, or it an `entrance`",
                );
            }
            if !body.projectile && spawn.y < Num::ZERO {
                c.error("y", "only a projectile can appear below the feet");
            }
        });
        self.each("order", &from.order, |c, order| {
            c.frame(order.frame, from.last_frame());
            if let Some(body) = c.spawned(&order.body) {
                c.within("move", |c| c.own_move(&order.r#move, body));
            }
        });
    }

    fn cancels(&mut self, from: &Move, character: &Character) {
        let known = || {
            character
                .r#move
                .keys()
                .map(String::as_str)
                .chain(KINDS.map(MoveKind::word))
                .chain(["jump"])
        };
        self.each("cancel", &from.cancel, |c, cancel| {
            if cancel.into.is_empty() {
                c.error("into", "a cancel needs `into`: the moves or kinds that can follow");
            }
            if !from.attacks() && !cancel.on.contains(&Connection::Whiff) {
                let message = "this move cannot hit, so its cancel needs `on = [\"whiff\"]`";
                c.report(Problem::warning(c.at("on"), message));
            }
            c.each("into", &cancel.into, |c, name| {
                if !known().any(|known| known.eq_ignore_ascii_case(name)) {
                    c.unknown("move or kind", name, known());
                }
            });
        });
    }

    fn grant(&mut self, ability: &str, from: &Move) {
        if from.granted && !self.granted.contains(ability) {
            let message = format!("no effect has `{ability}` among its `granted_abilities`");
            self.report(Problem::warning(self.at("granted"), message));
        }
    }
}

impl<'a> Checker<'a> {
    fn spawned(&mut self, name: &str) -> Option<&'a Character> {
        let bodies = &self.tables.body;
        if !bodies.contains_key(name) {
            self.within("body", |c| c.unknown("body", name, bodies.keys().map(String::as_str)));
        }
        bodies.get(name)
    }
}

fn can_always_start(from: &Move) -> bool {
    let needs_room = from.projectile.is_some() || !from.spawn.is_empty() || !from.order.is_empty();
    let needs_partner = from.tag.is_some() || from.assist.is_some();
    let has_price = from.cost.is_some() || from.cooldown.is_some() || from.air_uses.is_some();
    let has_test = from.requires != Default::default() || from.condition.is_some();
    !(from.granted || needs_room || needs_partner || has_price || has_test)
        && from.kind != MoveKind::Recovery
}
