//! What can be wrong with the kit's tables.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::ops::RangeInclusive;

use hitstop_core::def::Definitions;
use hitstop_core::{Num, Problem, Segment, nearest};

use super::declare::ability_name;
use crate::boxes::HALF;
use crate::def::{
    Area, Character, Connection, Move, MoveKind, Projectile, Settings, Tables, Velocity,
};
use crate::input::{Command, MAX_BUTTONS};
use crate::state::MAX_PROJECTILES;

const MAX_CHARACTERS: usize = 256;
const MAX_MOVES: usize = 128;
/// The most entries in each of a move's lists, which a tick may search.
const MAX_ENTRIES: usize = 32;
const MAX_FRAMES: u16 = 3600;
/// Far inside the range of `Num`, so that no sum of lengths saturates.
const MAX_LENGTH: Num = Num::whole(1_000_000);
const TINY: Num = Num::ratio(1, 10_000).settle();
const MAX_PROBLEMS: usize = 200;
const KINDS: [MoveKind; 5] =
    [MoveKind::Normal, MoveKind::Throw, MoveKind::Special, MoveKind::Super, MoveKind::Movement];

/// Reports every problem with the tables, given the ability system's definitions.
pub(super) fn check(tables: &Tables, definitions: &Definitions, problems: &mut Vec<Problem>) {
    let grants = definitions.effect.values().flat_map(|effect| &effect.granted_abilities);
    let granted = grants.map(|grant| grant.ability.as_str()).collect();
    let mut checker =
        Checker { settings: &tables.fighter, definitions, granted, path: Vec::new(), problems };
    checker.within("fighter", Checker::settings);
    if tables.character.is_empty() {
        checker.error("fighter", "a fighting game needs a character; add a `[character.NAME]`");
    }
    checker.limit("character", tables.character.len(), MAX_CHARACTERS);
    for (name, character) in tables.character.iter().take(MAX_CHARACTERS) {
        checker.within("character", |c| c.named(name, |c| c.character(name, character)));
    }
}

struct Checker<'a> {
    settings: &'a Settings,
    definitions: &'a Definitions,
    /// The abilities that some effect grants.
    granted: BTreeSet<&'a str>,
    path: Vec<Segment>,
    problems: &'a mut Vec<Problem>,
}

impl Checker<'_> {
    fn settings(&mut self) {
        let settings = self.settings;
        self.limit("buttons", settings.buttons.len(), MAX_BUTTONS);
        let buttons = &settings.buttons[..settings.buttons.len().min(MAX_BUTTONS)];
        for (place, name) in buttons.iter().enumerate() {
            if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphabetic()) {
                self.within("buttons", |c| c.error(place, "a button's name has letters only"));
            } else if buttons[..place].iter().any(|other| other.eq_ignore_ascii_case(name)) {
                self.within("buttons", |c| c.error(place, "another button has this name"));
            }
        }
        self.range("buffer", settings.buffer, 1..=60);
        self.range("motion_window", settings.motion_window, 1..=60);
        self.range("charge", settings.charge, 1..=u8::MAX);
        self.range("rounds", settings.rounds, 1..=99);
        self.range("knockdown", settings.knockdown, 1..=MAX_FRAMES);
        self.range("wake_up", settings.wake_up, 0..=MAX_FRAMES);
        self.range("counter_stun", settings.counter_stun, 0..=MAX_FRAMES);
        self.range("intro", settings.intro, 0..=MAX_FRAMES);
        self.range("outro", settings.outro, 0..=MAX_FRAMES);
        self.positive("stage_width", settings.stage_width);
        self.positive("max_distance", settings.max_distance);
        self.positive("friction", settings.friction);
        let widest = settings.max_distance.min(settings.stage_width).max(Num::ZERO);
        self.range("start_distance", settings.start_distance, Num::ZERO..=widest);
        self.amount("counter_damage", settings.counter_damage);
        self.range("combo_scaling", settings.combo_scaling, Num::ZERO..=Num::ONE);
        self.range("combo_floor", settings.combo_floor, Num::ZERO..=Num::ONE);
        self.within("air_launch", |c| c.upward(&settings.air_launch));
    }

    fn character(&mut self, name: &str, character: &Character) {
        self.range("health", character.health, TINY..=Num::whole(1_000_000_000));
        self.amount("meter", character.meter);
        self.positive("width", character.width);
        self.fits_stage("width", character.width * HALF);
        self.positive("height", character.height);
        self.positive("crouch_height", character.crouch_height);
        self.amount("walk", character.walk);
        self.amount("walk_back", character.walk_back);
        self.positive("gravity", character.gravity);
        self.within("jump", |c| c.upward(&character.jump));
        self.limit("move", character.r#move.len(), MAX_MOVES);
        let mut plain = BTreeMap::new();
        for (own, definition) in character.r#move.iter().take(MAX_MOVES) {
            self.within("move", |c| {
                c.named(own, |c| {
                    c.input(own, definition, &mut plain);
                    c.timing(definition);
                    c.attack(definition);
                    c.body(definition);
                    c.cancels(definition, character);
                    c.grant(&ability_name(name, own), definition);
                });
            });
        }
    }

    /// `plain` holds the earlier moves that nothing can keep from starting, by input and priority.
    fn input<'m>(&mut self, name: &'m str, from: &Move, plain: &mut BTreeMap<String, &'m str>) {
        if from.input.is_empty() {
            return self.error("input", "a move needs an `input`, such as `5P` or `236P`");
        }
        let command = match Command::parse(&from.input, &self.settings.buttons) {
            Ok(command) => command,
            Err(cause) => return self.error("input", cause),
        };
        let key = format!("{command:?} {}", from.priority);
        if let Some(other) = plain.get(&key) {
            let message = format!("`{other}` has the same input and wins; set a `priority`");
            self.report(Problem::warning(self.at("input"), message));
        } else if !from.granted
            && from.requires == Default::default()
            && (from.cost.is_none() && from.cooldown.is_none() && from.condition.is_none())
            && from.projectile.is_none()
        {
            plain.insert(key, name);
        }
    }

    fn timing(&mut self, from: &Move) {
        self.range("startup", from.startup, 1..=MAX_FRAMES);
        self.range("active", from.active, 1..=MAX_FRAMES);
        self.range("recovery", from.recovery, 0..=MAX_FRAMES);
        self.range("freeze", from.freeze, 0..=MAX_FRAMES);
        self.stuns([from.hitstun, from.blockstun, from.hitstop].map(Some));
    }

    fn stuns(&mut self, ticks: [Option<u16>; 3]) {
        for (key, ticks) in ["hitstun", "blockstun", "hitstop"].into_iter().zip(ticks) {
            self.range(key, ticks.unwrap_or(0), 0..=MAX_FRAMES);
        }
    }

    fn attack(&mut self, from: &Move) {
        self.amount("damage", from.damage);
        self.amount("chip", from.chip);
        self.amount("meter_gain", from.meter_gain);
        self.amount("pushback", from.pushback);
        self.optional("hitbox", &from.hitbox, Self::area);
        self.optional("throwbox", &from.throwbox, Self::area);
        self.optional("launch", &from.launch, Self::upward);
        self.optional("projectile", &from.projectile, Self::projectile);
        self.effects("on_hit", &from.on_hit);
        self.effects("on_block", &from.on_block);
        let strikes = from.hitbox.is_some() || !from.hits.is_empty();
        if from.throwbox.is_some() && (strikes || from.projectile.is_some()) {
            self.error("throwbox", "a throw cannot also have a `hitbox`, `hits` or a `projectile`");
        }
        if !from.attacks() && from.damage > TINY {
            let message = "this move cannot hit; give it a `hitbox`, `throwbox` or `projectile`";
            self.report(Problem::warning(self.at("damage"), message));
        }
        self.each("hits", &from.hits, |c, hit| {
            c.frames(hit.frames, from.startup..=from.last_active(), "the active frames");
            c.optional("hitbox", &hit.hitbox, Self::area);
            if hit.hitbox.is_none() && from.hitbox.is_none() {
                c.error("hitbox", "a hit needs a `hitbox`, its own or the move's");
            }
            for (key, value) in
                [("damage", hit.damage), ("chip", hit.chip), ("pushback", hit.pushback)]
            {
                c.amount(key, value.unwrap_or_default());
            }
            c.stuns([hit.hitstun, hit.blockstun, hit.hitstop]);
            c.optional("launch", &hit.launch, Self::upward);
            c.effects("on_hit", hit.on_hit.as_deref().unwrap_or_default());
            c.effects("on_block", hit.on_block.as_deref().unwrap_or_default());
        });
    }

    fn projectile(&mut self, from: &Projectile) {
        self.within("hitbox", |c| c.area(&from.hitbox));
        self.within("velocity", |c| c.point(from.velocity.x, from.velocity.y));
        self.range("lifetime", from.lifetime, 1..=MAX_FRAMES);
        self.range("hits", from.hits, 1..=u8::MAX);
        self.range("limit", from.limit.into(), 1..=MAX_PROJECTILES);
        self.optional("effect", &from.effect, |c, name| c.effect(name));
    }

    fn body(&mut self, from: &Move) {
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

    fn cancels(&mut self, from: &Move, character: &Character) {
        let known = || character.r#move.keys().map(String::as_str).chain(KINDS.map(MoveKind::word));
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

    fn effects(&mut self, key: &str, names: &[String]) {
        self.each(key, names, |c, name| c.effect(name));
    }

    fn effect(&mut self, name: &str) {
        let effects = &self.definitions.effect;
        if !effects.contains_key(name) {
            self.unknown("effect", name, effects.keys().map(String::as_str));
        }
    }

    fn frames(&mut self, frames: Option<[u16; 2]>, range: RangeInclusive<u16>, what: &str) {
        let Some([first, last]) = frames else { return };
        if first > last || !range.contains(&first) || !range.contains(&last) {
            let (start, end) = range.into_inner();
            self.error(
                "frames",
                format!("must be a first and a last frame of {what}, {start} to {end}"),
            );
        }
    }

    fn area(&mut self, area: &Area) {
        self.point(area.x, area.y);
        self.positive("width", area.width);
        self.positive("height", area.height);
    }

    /// Two pushboxes that pass this can always be put side by side.
    fn fits_stage(&mut self, key: &str, reach: Num) {
        let most = (self.settings.stage_width * HALF).min(self.settings.max_distance) * HALF;
        if reach > most && most > Num::ZERO {
            let cause = "raise `[fighter] stage_width` and `max_distance`";
            self.error(
                key,
                format!("a pushbox can reach {most} from the centre, not {reach}; {cause}"),
            );
        }
    }

    fn upward(&mut self, velocity: &Velocity) {
        self.range("x", velocity.x, -MAX_LENGTH..=MAX_LENGTH);
        self.positive("y", velocity.y);
    }

    fn point(&mut self, x: Num, y: Num) {
        self.range("x", x, -MAX_LENGTH..=MAX_LENGTH);
        self.range("y", y, -MAX_LENGTH..=MAX_LENGTH);
    }

    fn amount(&mut self, key: &str, value: Num) {
        self.range(key, value, Num::ZERO..=MAX_LENGTH);
    }

    fn positive(&mut self, key: &str, value: Num) {
        if value <= Num::ZERO || value > MAX_LENGTH {
            self.error(
                key,
                format!("`{key}` must be above 0 and at most {MAX_LENGTH}, not {value}"),
            );
        }
    }

    fn range<T: PartialOrd + Display>(&mut self, key: &str, value: T, range: RangeInclusive<T>) {
        if !range.contains(&value) {
            let (least, most) = range.into_inner();
            self.error(key, format!("`{key}` must be from {least} to {most}, not {value}"));
        }
    }

    fn limit(&mut self, key: &str, count: usize, most: usize) {
        if count > most {
            let message = format!("{count} entries in `{key}` is past the limit of {most}");
            let mut problem = Problem::error(self.at(key), message);
            problem.past_limit = true;
            self.report(problem);
        }
    }

    fn named(&mut self, name: &str, body: impl FnOnce(&mut Self)) {
        if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-') {
            let mut problem =
                Problem::error(self.at(name), "a name has letters, digits, `_` and `-` only");
            problem.in_key = true;
            self.report(problem);
        }
        self.within(name, body);
    }

    fn each<T>(&mut self, key: &str, items: &[T], mut body: impl FnMut(&mut Self, &T)) {
        self.limit(key, items.len(), MAX_ENTRIES);
        for (place, item) in items.iter().enumerate().take(MAX_ENTRIES) {
            self.within(key, |c| c.within(place, |c| body(c, item)));
        }
    }

    fn optional<T>(&mut self, key: &str, value: &Option<T>, body: impl FnOnce(&mut Self, &T)) {
        if let Some(value) = value {
            self.within(key, |c| body(c, value));
        }
    }

    fn within(&mut self, segment: impl Into<Segment>, body: impl FnOnce(&mut Self)) {
        if self.problems.len() < MAX_PROBLEMS || self.problems.iter().all(is_warning) {
            self.path.push(segment.into());
            body(self);
            self.path.pop();
        }
    }

    fn unknown<'n>(&mut self, what: &str, name: &str, known: impl Iterator<Item = &'n str>) {
        let message = format!("unknown {what} `{}`", name.escape_debug());
        let mut problem = Problem::error(self.path.clone(), message);
        problem.nearest = nearest(name, known).map(str::to_owned);
        self.report(problem);
    }

    fn error(&mut self, key: impl Into<Segment>, message: impl Into<String>) {
        self.report(Problem::error(self.at(key), message));
    }

    fn report(&mut self, problem: Problem) {
        if self.problems.len() < MAX_PROBLEMS || !is_warning(&problem) {
            self.problems.push(problem);
        }
    }

    fn at(&self, key: impl Into<Segment>) -> Vec<Segment> {
        self.path.iter().cloned().chain([key.into()]).collect()
    }
}

pub(super) fn is_warning(problem: &Problem) -> bool {
    problem.severity == hitstop_core::Severity::Warning
}
