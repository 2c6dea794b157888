//! From checked tables to a [`Kit`].

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use hitstop_core::def::{Definitions, Grant, Query};
use hitstop_core::{AbilityId, EffectId, Fix, GrantOptions, Problem, Rules, RulesBuilder};

use super::check::{MAX_CHARACTERS, check, is_warning};
use super::declare::{declare, relocate};
use super::inherit::{self, Ancestry};
use super::moves::Cancel;
use super::script::ability_name;
use super::uses::Uses;
use super::{
    Candidate, Character, Compiled, Extension, Extras, Hit, Ids, Kit, Move, Reaction, identity,
    origin_bit, vocabulary,
};
use crate::bodies::Bodies;
use crate::def::{self, Area, MoveKind, Origin, Settings, Tables};
use crate::input::Command;
use crate::kit::HALF;
use crate::state::{Keys, MAX_REFUNDS, StunTags};

/// How many spawned bodies one fighter can have out, of all kinds.
const MAX_SPAWNED: usize = 32;

/// `extend` registers a game's own code, if it has any.
pub(crate) fn compile(
    mut builder: RulesBuilder,
    mut tables: Tables,
    extend: impl FnOnce(&mut RulesBuilder, Bodies) -> Option<Box<dyn Extension>>,
    problems: &mut Vec<Problem>,
) -> Option<Kit> {
    let (keys, behaviour) = (Keys::new(&mut builder), builder.plays_under());
    let extension = extend(&mut builder, Bodies(keys));
    let ancestry = inherit::resolve(&mut tables, MAX_CHARACTERS, problems);
    let declared = declare(&tables, &ancestry, builder.definitions_mut(), problems);
    let formulas = check(&tables, (builder.definitions(), behaviour), &declared.uses, problems);
    vocabulary::register(&mut builder, Bodies(keys), &tables);
    match behaviour.has(Fix::CompiledRulesId) {
        true => builder.include("fighter", &identity::canonical(&tables, behaviour)),
        false => builder.include("fighter", &tables),
    };
    let notes = Notes::new(builder.definitions(), &declared.uses);

    let own = problems.len();
    problems.extend(declared.uses.out_of_place.iter().map(|(path, function)| {
        let message =
            format!("`{function}()` is always 0 here; use it in a hit's keys or `reactions`");
        Problem::warning(path.iter().map(String::as_str), message)
    }));
    let rules = hitstop_content::build(builder, problems);
    problems[own..].iter_mut().for_each(|problem| relocate(&tables, problem));
    let rules = rules?;
    formulas.check(&rules, problems);
    if !problems.iter().all(is_warning) {
        return None;
    }

    // Every name below has been checked, so nothing is missing.
    let Tables { fighter: settings, character, body } = tables;
    let (playable, written) = (character.len(), [sorted(character), sorted(body)].concat());
    let places = written.iter().map(|(name, _)| name.clone()).zip(0..).collect();
    let mut compiler = Compiler {
        rules: &rules,
        settings: &settings,
        notes: &notes,
        places,
        playable,
        lists: Vec::new(),
    };
    let reactions = compiler.reactions(&settings.reactions)?;
    let compile = |(place, (name, def))| compiler.character(place, name, def);
    let cast = written.into_iter().enumerate().map(compile).collect::<Option<Vec<_>>>()?;
    let mut homes = vec![None; rules.abilities().len()];
    for own in cast.iter().flat_map(Character::moves) {
        homes[own.ability.index()] = Some((own.home, own.place));
    }
    let is_passive = |id| notes.passives.contains(rules.ability_name(id));
    let mut kit = Compiled {
        passives: rules.abilities().map(is_passive).collect(),
        ids: Ids::new(&rules)?,
        extras: Extras::new(&rules, &declared),
        stun_tags: StunTags::new(|name| rules.tag(name).unwrap_or_default()),
        any_stun: rules.query(&Query::from(StunTags::NAMES[0])).ok()?,
        effect_lists: compiler.lists,
        bound_inputs: if behaviour.has(Fix::AbilitiesHearInput) {
            declared.uses.inputs as u16
        } else {
            0
        },
        scripted: declared.uses.scripted || extension.is_some(),
        has_otg: declared.uses.otg || extension.is_some(),
        cast,
        playable,
        homes,
        keys,
        reactions,
        extension,
        settings,
        rules,
    };
    link(&mut kit, &notes, &ancestry, problems);
    problems.iter().all(is_warning).then(|| Kit(Arc::new(kit)))
}

/// The rules id ignores letter case, so the order that numbers things must too.
fn sorted<T>(table: BTreeMap<String, T>) -> Vec<(String, T)> {
    let mut entries: Vec<_> = table.into_iter().collect();
    entries.sort_by_cached_key(|(name, _)| name.to_ascii_lowercase());
    entries
}

/// What the kit must remember of the definitions, which building uses up.
struct Notes {
    /// The abilities that start by themselves and are meant to keep running.
    passives: BTreeSet<String>,
    /// Those that some effect grants.
    granted: BTreeSet<String>,
    /// By instant effect, the attributes that it changes.
    changes: BTreeMap<String, BTreeSet<String>>,
}

impl Notes {
    fn new(definitions: &Definitions, uses: &Uses) -> Self {
        let standing = definitions.ability.iter().filter(|(_, ability)| {
            ability.start_on_grant || ability.triggers.iter().any(|it| it.tag_present.is_some())
        });
        let grants = definitions.effect.values().flat_map(|effect| &effect.granted_abilities);
        let drained = |name: &String| {
            let meta = definitions.attributes.values().find_map(|set| set.get(name));
            let drains = meta.map(|it| it.drains.clone()).filter(|drains| !drains.is_empty());
            drains.unwrap_or_else(|| vec![name.clone()])
        };
        let instant = definitions.effect.iter().filter(|(_, effect)| effect.duration.is_none());
        let changes = instant.map(|(name, effect)| {
            let steps =
                effect.executions.iter().flat_map(|it| &it.steps).flat_map(|it| &it.attribute);
            let named = effect.modifiers.iter().map(|modifier| &modifier.attribute).chain(steps);
            (name.clone(), named.flat_map(drained).collect())
        });
        Self {
            passives: standing.map(|(name, _)| name).chain(&uses.started).cloned().collect(),
            granted: grants.map(|grant| grant.ability.clone()).collect(),
            changes: changes.collect(),
        }
    }
}

struct Compiler<'a> {
    rules: &'a Rules,
    settings: &'a Settings,
    notes: &'a Notes,
    /// By name, the places in the cast.
    places: BTreeMap<String, usize>,
    playable: usize,
    lists: Vec<Vec<EffectId>>,
}

impl Compiler<'_> {
    fn character(
        &mut self,
        place: usize,
        name: String,
        mut def: def::Character,
    ) -> Option<Character> {
        let (rules, all) = (self.rules, sorted(std::mem::take(&mut def.r#move)));
        let moves = (0..all.len()).map(|own| self.one_move((place, &name), &def, &all, own));
        let moves = moves.collect::<Option<Vec<_>>>()?;
        let ability = |own: &Option<String>| rules.ability(&ability_name(&name, own.as_ref()?));
        let grant = |grant: &Grant| Some((rules.ability(&grant.ability)?, options(grant)));
        Some(Character {
            template: rules.template(&name)?,
            half_width: def.width * HALF,
            reactions: self.reactions(&def.reactions)?,
            entrance: ability(&def.entrance),
            assist: ability(&def.assist),
            grants: def.abilities.iter().filter_map(grant).collect(),
            effects: def.effects.iter().filter_map(|effect| rules.effect(effect)).collect(),
            candidates: Vec::new(),
            spawns: Vec::new(),
            heard_edges: 0,
            origins: 0,
            taps_up: false,
            recovers_by_move: moves.iter().any(|own| {
                own.def.kind == MoveKind::Recovery && own.def.from.contains(&Origin::Launched)
            }),
            name,
            place,
            def,
            moves,
        })
    }

    fn one_move(
        &mut self,
        (home, owner): (usize, &str),
        character: &def::Character,
        all: &[(String, def::Move)],
        place: usize,
    ) -> Option<Move> {
        let (rules, (name, from)) = (self.rules, &all[place]);
        let ability = |owner: &str, own: &str| rules.ability(&ability_name(owner, own));
        let spawn = |spawn: &def::Spawn| {
            let start = spawn.r#move.as_ref().and_then(|own| ability(&spawn.body, own));
            Some((*self.places.get(&spawn.body)?, start))
        };
        let order = |order: &def::Order| {
            Some((*self.places.get(&order.body)?, ability(&order.body, &order.r#move)?))
        };
        let paid_from = from.cost.iter().filter_map(|cost| self.notes.changes.get(cost)).flatten();
        let tags = || from.cooldown_tags.iter().filter_map(|tag| rules.tag(tag)).collect();
        Some(Move {
            name: name.clone(),
            def: from.clone(),
            home,
            place,
            ability: ability(owner, name)?,
            commands: self
                .commands(from, home >= self.playable && character.gravity == 0.into())?,
            cancels: from.cancel.iter().map(|own| cancel(own, all)).collect(),
            spawns: from.spawn.iter().map(spawn).collect::<Option<_>>()?,
            orders: from.order.iter().map(order).collect::<Option<_>>()?,
            paid_from: paid_from.filter_map(|it| rules.attribute(it)).take(MAX_REFUNDS).collect(),
            cooldown: from.cooldown.as_ref().and_then(|it| rules.effect(it)).map(|it| (it, tags())),
            hits: self.hits(from)?,
            shot: match &from.projectile {
                None => None,
                Some(shot) => {
                    let effect = shot.effect.as_ref().and_then(|name| rules.effect(name));
                    Some((self.hit(from, &def::Hit::new(), &shot.hitbox)?, effect))
                }
            },
        })
    }

    /// To a body that `floats`, the air is as good as the ground.
    fn commands(&self, from: &def::Move, floats: bool) -> Option<Vec<(Command, u8)>> {
        let listed = from.from.iter().fold(0, |bits, &origin| bits | origin_bit(origin));
        let (ground, air) = (origin_bit(Origin::Ground), origin_bit(Origin::Air));
        let origins = |command: &Command| match command.in_air {
            true if listed != 0 => listed & !ground,
            false if listed != 0 => listed,
            true => air,
            false if floats => ground | air,
            false => ground,
        };
        let mut commands = Vec::new();
        for text in from.inputs() {
            let ways = Command::parse(text, listed != 0, self.settings, self.rules.behaviour());
            commands.extend(ways.ok()?.into_iter().map(|way| (way.clone(), origins(&way))));
        }
        Some(commands)
    }

    fn hits(&mut self, from: &def::Move) -> Option<Vec<Hit>> {
        let only = [def::Hit::new()];
        let each = if from.hits.is_empty() { &only[..] } else { &from.hits };
        let boxed = each.iter().filter_map(|own| {
            Some((own, own.hitbox.as_ref().or(from.hitbox.as_ref()).or(from.throwbox.as_ref())?))
        });
        boxed.map(|(own, area)| self.hit(from, own, area)).collect()
    }

    fn hit(&mut self, from: &def::Move, own: &def::Hit, area: &Area) -> Option<Hit> {
        let mut formulas = Reaction::new(self.rules, &from.keys_of(own), &mut self.lists)?;
        Some(Hit {
            frames: own.frames.unwrap_or([from.startup, from.last_active()]),
            area: area.clone(),
            blow: formulas.split_off_plain(),
            formulas,
            reactions: self.reactions(own.reactions.as_ref().unwrap_or(&from.reactions))?,
        })
    }

    fn reactions(&mut self, from: &[def::Reaction]) -> Option<Vec<Reaction>> {
        from.iter().map(|own| Reaction::new(self.rules, own, &mut self.lists)).collect()
    }
}

fn options(grant: &Grant) -> GrantOptions {
    let options = if grant.start { GrantOptions::new().starting() } else { GrantOptions::new() };
    let options = grant.level.map_or(options, |level| options.with_level(level));
    grant.input.map_or(options, |bit| options.with_input(bit))
}

fn cancel(from: &def::Cancel, all: &[(String, def::Move)]) -> Cancel {
    let bits = |wanted: &dyn Fn(&str, &def::Move) -> bool| {
        all.iter().rev().fold(0, |bits, (name, own)| bits << 1 | u128::from(wanted(name, own)))
    };
    Cancel {
        targets: bits(&|name, own| from.admits(name, own.kind)),
        automatic: bits(&|name, own| own.input.is_empty() && from.names(name)),
        jumps: from.names("jump") && all.iter().all(|(name, _)| !name.eq_ignore_ascii_case("jump")),
    }
}

/// Fills in what each character needs to know of the others: the moves that it may borrow, and the
/// bodies that all of its moves can spawn.
fn link(kit: &mut Compiled, notes: &Notes, ancestry: &Ancestry, problems: &mut Vec<Problem>) {
    let granted: Vec<_> = notes.granted.iter().filter_map(|name| kit.rules.ability(name)).collect();
    for place in 0..kit.cast.len() {
        let character = &kit.cast[place];
        let moves = usable_moves(kit, character, &granted, ancestry);
        let candidates = candidates(character, &moves);
        let commands = || moves.iter().flat_map(|own| &own.commands);
        let air = origin_bit(Origin::Air);
        let taps_up =
            commands().any(|(command, origins)| origins & air != 0 && command.is_a_tap_up());
        let origins = commands().fold(0, |all, (_, origins)| all | origins);
        let spawns = spawnable(kit, &moves);
        let most: usize = spawns.iter().map(|&body| kit.cast[body].limit()).sum();
        if most > MAX_SPAWNED && place < kit.playable {
            let message =
                format!("its moves can spawn {most} bodies, past the limit of {MAX_SPAWNED}");
            let mut problem = Problem::error(["character", character.name()], message);
            problem.past_limit = true;
            problems.push(problem);
        }
        let character = &mut kit.cast[place];
        character.heard_edges = candidates.iter().fold(0, |edges, each| edges | each.edges);
        (character.candidates, character.spawns) = (candidates, spawns);
        (character.taps_up, character.origins) = (taps_up, origins);
    }
}

/// Its own moves, and then the others' that it has or that an effect may grant it. It does not
/// borrow what it has inherited.
fn usable_moves<'a>(
    kit: &'a Compiled,
    character: &'a Character,
    granted: &[AbilityId],
    ancestry: &Ancestry,
) -> Vec<&'a Move> {
    let root = |of: &'a Character| {
        ancestry.get(&of.name).and_then(|line| line.last()).unwrap_or(&of.name).clone()
    };
    let own_root = root(character);
    let is_foreign = |other: &&Move| {
        !(root(&kit.cast[other.home]) == own_root
            && character.moves.iter().any(|own| own.name == other.name))
    };
    let granted = granted.iter().filter(|_| character.place < kit.playable).copied();
    let lent: BTreeSet<_> = character.grants.iter().map(|grant| grant.0).chain(granted).collect();
    let lent = lent.into_iter().filter(|_| kit.has(Fix::BorrowedMovesPlay));
    character.moves.iter().chain(lent.filter_map(|it| kit.move_of(it)).filter(is_foreign)).collect()
}

fn candidates(character: &Character, moves: &[&Move]) -> Vec<Candidate> {
    let mut ways: Vec<_> = (moves.iter())
        .flat_map(|own| own.commands.iter().zip(0..).map(move |((it, _), nth)| (*own, it, nth)))
        .map(|(own, command, nth)| {
            (Reverse((own.def.priority, command.difficulty())), own, command, nth)
        })
        .collect();
    ways.sort_by_key(|way| way.0);
    let pairs: BTreeSet<_> =
        ways.iter().map(|way| way.2.edges()).filter(|edges| edges.count_ones() > 1).collect();
    let ranks = ways.chunk_by(|one, other| one.0 == other.0).zip(0..);
    let ranked = ranks.flat_map(|(ways, rank)| ways.iter().map(move |way| (way, rank)));
    let candidate = |(&(_, own, way, command), rank): (&(_, &Move, &Command, u16), u32)| {
        let edges = way.edges();
        let replaceable = pairs.iter().any(|&pair| pair != edges && pair & edges == edges);
        Candidate { edges, number: character.number_of(own), command, rank, replaceable }
    };
    ranked.map(candidate).collect()
}

/// The bodies that these moves spawn, and those that their moves do, in name order.
fn spawnable(kit: &Compiled, moves: &[&Move]) -> Vec<usize> {
    let (mut found, mut waiting) = (BTreeSet::new(), moves.to_vec());
    while let Some(own) = waiting.pop() {
        for &(body, _) in own.spawns.iter().filter(|(body, _)| found.insert(*body)) {
            waiting.extend(&kit.cast[body].moves);
        }
    }
    found.into_iter().collect()
}
