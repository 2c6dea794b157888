//! Fairness: a match with the slots swapped is the exact mirror image.

use std::fmt::Debug;

use hitstop_core::extend::{Data, Pool};
use hitstop_core::{Mirror, Player, Setup};

use crate::state::{ProjectileState, mirror};
use crate::{Body, Fighter, Kit, input, seats};

pub(crate) struct Reflection;

impl Mirror<Fighter> for Reflection {
    fn setup(&self, kit: &Kit, setup: &Setup) -> Setup {
        let picks = [1, 0].map(|slot| match seats::team(kit, setup, slot) {
            Ok(team) => {
                team.iter().map(|&it| kit.characters()[it].name()).collect::<Vec<_>>().join("+")
            }
            Err(_) => setup.pick(Player::from_index(slot)).unwrap_or_default().to_owned(),
        });
        let swapped = setup.options.get(Fighter::SWAP_STREAMS).is_some_and(|text| text == "true");
        let mut image = setup.clone().with_picks(picks);
        for (name, value) in &mut image.options {
            *value = match (name.as_str(), value.as_str(), value.split_once(',')) {
                (Fighter::CORNER, "1", _) => "2".into(),
                (Fighter::CORNER, "2", _) => "1".into(),
                (Fighter::METER, _, Some((first, second))) => format!("{second},{first}"),
                _ => continue,
            };
        }
        image.with_option(Fighter::SWAP_STREAMS, (!swapped).to_string())
    }

    fn inputs(&self, inputs: &mut [u16]) {
        inputs.reverse();
        inputs.iter_mut().for_each(|bits| *bits = input::mirror(*bits));
    }

    fn compare(&self, game: &Fighter, mirrored: &Fighter) -> Result<(), String> {
        let round = |game: &Fighter| *game.world.world_data(game.kit.0.keys.round);
        same("round", [round(game)], [round(mirrored)])?;
        same("count of bodies", [game.seats.all.len()], [mirrored.seats.all.len()])?;
        // The seats follow the lot, so each has the same place in both matches.
        let firsts = game.seats.teams.iter().map(|team| team[0]);
        firsts.chain(2..game.seats.all.len()).try_for_each(|seat| {
            compare_bodies((game, game.body_at(seat)), (mirrored, mirrored.body_at(seat))).map_err(
                |difference| {
                    let (player, body) =
                        (Player::from_index(game.seats.all[seat].side as u8), game.body_at(seat));
                    match seat < 2 {
                        true => format!("{player}'s {difference}"),
                        false => format!("{player}'s {}'s {difference}", body.character().name()),
                    }
                },
            )
        })
    }
}

type Side<'a> = (&'a Fighter, Body<'a>);

fn compare_bodies<'a>(one: Side<'a>, other: Side<'a>) -> Result<(), String> {
    same("body", [*one.1.pose.body], [other.1.pose.body.mirrored()])?;
    let projectiles = |(game, body): Side<'a>| {
        game.world.records(game.kit.0.keys.projectiles, body.actor()).map(|(_, state)| *state)
    };
    let reflect = |state: ProjectileState| ProjectileState {
        origin: mirror(state.origin),
        facing: -state.facing,
        ..state
    };
    same("projectile", projectiles(one), projectiles(other).map(reflect))?;
    let keys = one.0.kit.0.keys;
    same_records("flight", keys.flights, one, other)?;
    same_records("grip", keys.grips, one, other)?;
    same_records("start", keys.starts, one, other)?;
    same_records("air use", keys.air_uses, one, other)?;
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

/// Compares records that are relative to their body's facing.
fn same_records<'a, T: Data + PartialEq + Debug>(
    what: &str,
    pool: Pool<T>,
    one: Side<'a>,
    other: Side<'a>,
) -> Result<(), String> {
    let records =
        |(game, body): Side<'a>| game.world.records(pool, body.actor()).map(|(_, it)| *it);
    same(what, records(one), records(other))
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
