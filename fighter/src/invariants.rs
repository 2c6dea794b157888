//! What holds of every state of a match.

use hitstop_core::{Num, Player};

use crate::Fighter;
use crate::boxes::meeting;
use crate::state::Role;

/// Checks that the state is one of this match, with every value in its range.
pub(crate) fn check_state(game: &Fighter) -> Result<(), String> {
    let count = game.seats.all.len();
    if game.world.actors().count() != count {
        return Err(format!("this match has {count} actors"));
    }
    for seat in game.seats_by_player() {
        if let Some(flaw) = flaw(game, seat) {
            let player = Player::from_index(game.seats.all[seat].side as u8);
            let name = game.body_at(seat).character().name();
            return Err(if seat < 2 {
                format!("{player} {flaw}")
            } else {
                format!("{player}'s {name} {flaw}")
            });
        }
    }
    let has_one = |&player: &Player| game.team(player).filter(|body| body.is_point()).count() == 1;
    Player::all(2)
        .find(|player| !has_one(player))
        .map_or(Ok(()), |player| Err(format!("{player} does not control exactly one fighter")))
}

fn flaw(game: &Fighter, seat: usize) -> Option<&'static str> {
    let (view, kit, world) = (game.body_at(seat), &game.kit.0, &game.world);
    let (actor, character, body) = (view.actor(), view.character(), view.pose.body);
    let player = (seat < 2).then(|| Player::from_index(game.seats.all[seat].side as u8));
    let flies = character.def.projectile;
    let mut projectiles = world.records(kit.keys.projectiles, actor).map(|(_, state)| state);
    let rules = [
        (world.player(actor) == player, "is not the actor that this match's seed gives"),
        (world.template(actor) == Some(character.template), "is another character"),
        (flies || body.position.x.abs() <= game.seats.wall, "is outside the walls"),
        (flies || !body.position.y.is_negative(), "is below the floor"),
        (matches!(body.facing, -1 | 1), "faces neither left nor right"),
        (
            matches!(body.toward, -1 | 1)
                && (!view.is_point() || view.opponent().pose.body.toward == -body.toward),
            "is on no side",
        ),
        (body.is_in_range(), "has a flag out of range"),
        (
            match body.role() {
                Role::Point | Role::Assist => !view.is_spawned() && body.more.reflected == 0,
                Role::Spawned => view.is_spawned(),
                Role::Away => body.move_number == 0,
            },
            "has a role that is not for it",
        ),
        (
            view.current_move()
                .map_or(body.move_number == 0, |now| body.frame <= now.def.last_frame()),
            "is in a move or a frame that does not exist",
        ),
        (
            projectiles.all(|state| {
                let from = kit.numbered(character, state.move_number);
                from.is_some_and(|from| from.shot.is_some()) && matches!(state.facing, -1 | 1)
            }),
            "has a projectile that no move launches",
        ),
    ];
    rules.into_iter().find(|(holds, _)| !holds).map(|(_, flaw)| flaw)
}

/// Checks that the two fighters are neither too close nor too far apart.
pub(crate) fn check_spacing(game: &Fighter) -> Result<(), String> {
    let first = game.body(Player::from_index(0));
    let second = first.opponent();
    let is_carried = first.pose.body.more.carried | second.pose.body.more.carried != 0;
    if !is_carried && meeting(first.pose.pushbox(), second.pose.pushbox()).is_some() {
        return Err("the pushboxes overlap".into());
    }
    let distance = (first.position().x - second.position().x).abs();
    match (distance - game.kit.settings().max_distance).settle() > Num::ZERO {
        true => Err(format!("the bodies are {distance} apart, past the greatest distance")),
        false => Ok(()),
    }
}
