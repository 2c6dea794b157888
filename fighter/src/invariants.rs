//! What holds of every state of a match.

use hitstop_core::{Num, Player};

use crate::boxes::meeting;
use crate::{Body, Fighter};

/// Checks that the state is one of this match, with every value in its range.
pub(crate) fn check_state(game: &Fighter) -> Result<(), String> {
    if game.world.actors().count() != 2 {
        return Err("a match has two actors".into());
    }
    Player::all(2).try_for_each(|player| {
        flaw(game, player, game.body(player)).map_or(Ok(()), |flaw| Err(format!("{player} {flaw}")))
    })
}

fn flaw(game: &Fighter, player: Player, view: Body<'_>) -> Option<&'static str> {
    let (world, actor, character, body) =
        (&game.world, view.actor(), view.character(), view.pose.body);
    let flags = body.crouching | body.frozen | body.returns_pushback | body.won_round;
    let mut projectiles = world.records(game.kit.0.projectiles, actor).map(|(_, state)| state);
    let rules = [
        (world.player(actor) == Some(player), "is not the actor that this match's seed gives"),
        (world.template(actor) == Some(character.template), "is another character"),
        (body.position.x.abs() <= game.seats.wall, "is outside the walls"),
        (!body.position.y.is_negative(), "is below the floor"),
        (matches!(body.facing, -1 | 1), "faces neither left nor right"),
        (
            matches!((body.toward, view.opponent().pose.body.toward), (1, -1) | (-1, 1)),
            "is on no side",
        ),
        (flags <= 1 && matches!(body.jump_direction, -1..=1), "has a flag out of range"),
        (
            view.current_move()
                .map_or(body.move_number == 0, |now| body.frame <= now.def.last_frame()),
            "is in a move or a frame that does not exist",
        ),
        (
            projectiles.all(|state| {
                let from = character.numbered(state.move_number);
                from.is_some_and(|from| from.shot.is_some()) && matches!(state.facing, -1 | 1)
            }),
            "has a projectile that no move launches",
        ),
    ];
    rules.into_iter().find(|(holds, _)| !holds).map(|(_, flaw)| flaw)
}

/// Checks that the bodies are neither too close nor too far apart.
pub(crate) fn check_spacing(game: &Fighter) -> Result<(), String> {
    let first = game.body(Player::from_index(0));
    let second = first.opponent();
    if meeting(first.pose.pushbox(), second.pose.pushbox()).is_some() {
        return Err("the pushboxes overlap".into());
    }
    let distance = (first.position().x - second.position().x).abs();
    match (distance - game.kit.settings().max_distance).settle() > Num::ZERO {
        true => Err(format!("the bodies are {distance} apart, past the greatest distance")),
        false => Ok(()),
    }
}
