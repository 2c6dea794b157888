//! Fairness: a match with the slots swapped is the exact mirror image.

use std::fmt::Debug;

use hitstop_core::{Mirror, Player, Setup};

use crate::state::{ProjectileState, mirror};
use crate::{Body, Fighter, Kit, game, input};

pub(crate) struct Reflection;

impl Mirror<Fighter> for Reflection {
    fn setup(&self, kit: &Kit, setup: &Setup) -> Setup {
        let picks = [1, 0].map(|slot| match game::pick(kit, setup, slot) {
            Ok(place) => kit.characters()[place].name(),
            Err(_) => setup.pick(Player::from_index(slot)).unwrap_or_default(),
        });
        let swapped = setup.options.get(Fighter::SWAP_STREAMS).is_some_and(|text| text == "true");
        let mut setup = setup.clone();
        for (name, value) in &mut setup.options {
            match (name.as_str(), value.split_once(',')) {
                (Fighter::CORNER, _) => *value = if value == "1" { "2" } else { "1" }.into(),
                (Fighter::METER, Some((first, second))) => *value = format!("{second},{first}"),
                _ => {}
            }
        }
        setup.with_picks(picks).with_option(Fighter::SWAP_STREAMS, (!swapped).to_string())
    }

    fn inputs(&self, inputs: &mut [u16]) {
        inputs.reverse();
        inputs.iter_mut().for_each(|bits| *bits = input::mirror(*bits));
    }

    fn compare(&self, game: &Fighter, mirrored: &Fighter) -> Result<(), String> {
        let round = |game: &Fighter| *game.world.world_data(game.kit.0.round);
        same("round", [round(game)], [round(mirrored)])?;
        Player::all(2).try_for_each(|player| {
            compare_fighters(
                (game, game.body(player)),
                (mirrored, mirrored.body(player).opponent()),
            )
            .map_err(|difference| format!("{player}'s {difference}"))
        })
    }
}

type Side<'a> = (&'a Fighter, Body<'a>);

fn compare_fighters<'a>(one: Side<'a>, other: Side<'a>) -> Result<(), String> {
    same("body", [*one.1.pose.body], [other.1.pose.body.mirrored()])?;
    let projectiles = |(game, body): Side<'a>| {
        game.world.records(game.kit.0.projectiles, body.actor()).map(|(_, state)| *state)
    };
    let reflect = |state: ProjectileState| ProjectileState {
        origin: mirror(state.origin),
        facing: -state.facing,
        ..state
    };
    same("projectile", projectiles(one), projectiles(other).map(reflect))?;
    let attributes = |(game, body): Side<'a>| {
        let (world, actor) = (&game.world, body.actor());
        world.rules().attributes().map(move |id| {
            (world.rules().attribute_name(id), world.base(actor, id), world.current(actor, id))
        })
    };
    same("attribute", attributes(one), attributes(other))?;
    let effects = |(game, body): Side<'a>| {
        game.world.effects(body.actor()).map(move |held| {
            let name = game.kit.rules().effect_name(held.effect);
            (name, held.source == body.actor(), held.level, held.stacks, held.remaining_ticks)
        })
    };
    same("effect", effects(one), effects(other))?;
    let tags = |(game, body): Side<'a>| {
        game.world.tags(body.actor()).map(|(tag, count)| (game.kit.rules().tags().name(tag), count))
    };
    same("tag", tags(one), tags(other))?;
    let running = |(game, body): Side<'a>| {
        game.world.running(body.actor()).map(|ability| game.kit.rules().ability_name(ability))
    };
    same("ability", running(one), running(other))?;
    let clock = |(game, body): Side<'a>| [game.world.clock(body.actor())];
    same("clock", clock(one), clock(other))
}

fn same<T: PartialEq + Debug>(
    what: &str,
    here: impl IntoIterator<Item = T>,
    there: impl IntoIterator<Item = T>,
) -> Result<(), String> {
    let (mut here, mut there) = (here.into_iter(), there.into_iter());
    loop {
        match (here.next(), there.next()) {
            (None, None) => return Ok(()),
            (one, other) if one == other => {}
            (one, other) => return Err(format!("{what} is {one:?}, but in the mirror {other:?}")),
        }
    }
}
