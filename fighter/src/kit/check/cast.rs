//! The settings, the characters and the bodies.

use std::collections::{BTreeMap, BTreeSet};

use hitstop_core::Num;

use super::{Checker, MAX_FRAMES, TINY};
use crate::def::{Character, Tables};
use crate::input::MAX_BUTTONS;
use crate::kit::HALF;
use crate::kit::MAX_MOVES;
use crate::kit::script::ability_name;
use crate::kit::uses::Uses;
use crate::seats::MAX_TEAM;

/// How many of one body a fighter can have out.
const MAX_LIMIT: u8 = 8;

impl Checker<'_> {
    pub(super) fn settings(&mut self) {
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
        self.range("relief", settings.relief, 0..=MAX_FRAMES);
        let largest = self.tables.character.len().clamp(1, MAX_TEAM);
        self.range("ranked_team", settings.ranked_team.into(), 1..=largest);
        self.reactions(&settings.reactions);
    }

    pub(super) fn character(&mut self, name: &str, character: &Character, is_body: bool) {
        self.range("health", character.health, TINY..=Num::whole(1_000_000_000));
        self.amount("meter", character.meter);
        self.positive("width", character.width);
        self.positive("height", character.height);
        self.positive("crouch_height", character.crouch_height);
        self.amount("walk", character.walk);
        self.amount("walk_back", character.walk_back);
        self.positive("weight", character.weight.unwrap_or(Num::ONE));
        self.within("jump", |c| c.upward(&character.jump));
        self.reactions(&character.reactions);
        self.optional("entrance", &character.entrance, |c, own| c.own_move(own, character));
        if is_body {
            self.body_keys(character)
        } else {
            self.character_keys(character)
        }
        self.limit("move", character.r#move.len(), MAX_MOVES);
        let mut plain = BTreeMap::new();
        for (own, definition) in character.r#move.iter().take(MAX_MOVES) {
            self.within("move", |c| {
                c.named(own, |c| {
                    c.inputs((name, own), definition, &mut plain);
                    c.whole_move(&ability_name(name, own), definition, character);
                    let calls = [("tag", definition.tag), ("assist", definition.assist)];
                    let calls = calls.map(|(key, partner)| (key, is_body && partner.is_some()));
                    c.forbid(&calls, "is for a character's move: a body has no partners");
                });
            });
        }
    }

    fn character_keys(&mut self, character: &Character) {
        self.fits_stage("width", character.width * HALF);
        self.positive("gravity", character.gravity);
        self.optional("assist", &character.assist, |c, own| c.own_move(own, character));
        let keys = [
            ("lifetime", character.lifetime.is_some()),
            ("limit", character.limit.is_some()),
            ("hits", character.hits.is_some()),
            ("projectile", character.projectile),
            ("vulnerable", character.vulnerable),
            ("controlled", character.controlled),
        ];
        self.forbid(&keys, "is for a `[body.NAME]`, which a move spawns");
    }

    fn body_keys(&mut self, body: &Character) {
        self.amount("gravity", body.gravity);
        self.range("lifetime", body.lifetime.unwrap_or(1), 1..=MAX_FRAMES);
        self.range("limit", body.limit.unwrap_or(1), 1..=MAX_LIMIT);
        self.range("hits", body.hits.unwrap_or(1), 1..=u8::MAX);
        self.forbid(
            &[("assist", body.assist.is_some())],
            "is for a character: a body has no partners",
        );
        self.effects("effects", &body.effects);
        self.each("abilities", &body.abilities, |c, grant| {
            let known = &c.definitions.ability;
            if !known.contains_key(&grant.ability) {
                c.unknown("ability", &grant.ability, known.keys().map(String::as_str));
            }
            c.range("input", grant.input.unwrap_or(0), 0..=63);
        });
    }

    pub(super) fn own_move(&mut self, name: &str, character: &Character) {
        if !character.r#move.contains_key(name) {
            self.unknown("move", name, character.r#move.keys().map(String::as_str));
        }
    }
}

/// The abilities that something other than input starts.
pub(super) fn started_moves(tables: &Tables, uses: &Uses) -> BTreeSet<String> {
    let mut started: BTreeSet<_> = uses.activated.union(&uses.started).cloned().collect();
    for (_, name, character) in tables.cast() {
        let own = character.entrance.iter().chain(&character.assist);
        started.extend(own.map(|own| ability_name(name, own)));
        for from in character.r#move.values().take(MAX_MOVES) {
            let follows = |own: &&String| from.cancel.iter().any(|cancel| cancel.names(own));
            let silent =
                character.r#move.iter().take(MAX_MOVES).filter(|(_, it)| it.input.is_empty());
            started.extend(
                silent.map(|(own, _)| own).filter(follows).map(|own| ability_name(name, own)),
            );
            let spawned = from.spawn.iter().filter_map(|it| Some((&it.body, it.r#move.as_ref()?)));
            let ordered = from.order.iter().map(|order| (&order.body, &order.r#move));
            started.extend(spawned.chain(ordered).map(|(body, own)| ability_name(body, own)));
        }
    }
    started
}
