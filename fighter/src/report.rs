//! A match in words and shapes, for the tools.

use hitstop_core::Player;
use hitstop_core::view::{ActorView, EventView, Scene, Shape, ShapeKind};

use crate::{Activity, Body, FightEvent, Fighter, Impact, Kit, RoundPhase, Stance, input};

pub(crate) fn describe(game: &Fighter, event: &FightEvent) -> EventView {
    match *event {
        FightEvent::World(event) => game.world.describe(&event),
        FightEvent::Contact { attacker, ability, impact, damage } => {
            let (kind, verb) = match impact {
                Impact::Hit => ("hit", "hits"),
                Impact::Counter => ("hit", "counter-hits"),
                Impact::Blocked => ("blocked", "is blocked"),
                Impact::Absorbed => ("absorbed", "meets armour"),
                Impact::Thrown => ("thrown", "throws"),
            };
            let name = game.kit.rules().ability_name(ability);
            EventView::new(kind, format!("{attacker}'s {name} {verb} for {damage}"))
        }
        FightEvent::ThrowBroken => EventView::new("break", "a throw is broken"),
        FightEvent::Clash => EventView::new("clash", "projectiles clash"),
        FightEvent::RoundStarted { number } => {
            EventView::new("round", format!("round {number} starts"))
        }
        FightEvent::RoundEnded { winner, timed_out } => {
            let who = winner.map_or("nobody".into(), |player| player.to_string());
            let how = if timed_out { "on time" } else { "by KO" };
            EventView::new("round", format!("{who} wins the round {how}"))
        }
    }
}

/// The stick as on the screen, then the buttons.
pub(crate) fn describe_input(kit: &Kit, bits: u16) -> String {
    let held =
        kit.buttons().iter().enumerate().filter(|(place, _)| bits & input::button(*place) != 0);
    let buttons = held.map(|(_, name)| name.as_str()).collect::<Vec<_>>().join("+");
    format!("{} {buttons}", input::numpad(bits)).trim_end().to_owned()
}

pub(crate) fn actor(game: &Fighter, player: Player) -> Option<ActorView> {
    let body = game.body(player);
    let mut view = game.world.inspect(body.actor())?;
    view.name = format!("{player} ({})", body.character().name());
    Some(view)
}

pub(crate) fn scene(game: &Fighter) -> Scene {
    let mut scene = Scene::new(game.stage());
    let mut add = |kind, rect, owner, faces_left, label: &str| {
        let mut shape = Shape::new(kind, rect);
        (shape.owner, shape.faces_left, shape.label) = (Some(owner), faces_left, label.to_owned());
        scene.shapes.push(shape);
    };
    for player in Player::all(2) {
        let body = game.body(player);
        add(ShapeKind::Body, body.bounds(), player, body.faces_left(), label(body));
    }
    for flying in game.projectiles() {
        add(
            ShapeKind::Projectile,
            flying.rect,
            flying.owner,
            flying.faces_left,
            flying.from.name(),
        );
        add(ShapeKind::Hit, flying.rect, flying.owner, flying.faces_left, "");
    }
    for player in Player::all(2) {
        let body = game.body(player);
        body.boxes().for_each(|(kind, rect)| add(kind, rect, player, body.faces_left(), ""));
    }
    scene.caption = caption(game);
    scene
}

fn label(body: Body<'_>) -> &str {
    match body.activity() {
        Activity::Move => body.current_move().map_or("", |now| now.name()),
        Activity::Idle if body.stance() == Stance::Crouching => "crouch",
        Activity::Idle => "idle",
        Activity::Walking => "walk",
        Activity::Jumping => "jump",
        Activity::Grabbed => "grabbed",
        Activity::Blockstun => "blockstun",
        Activity::Hitstun => "hitstun",
        Activity::KnockedDown => "down",
        Activity::KnockedOut => "KO",
    }
}

fn caption(game: &Fighter) -> String {
    let round = game.round();
    let clock = match (round.phase, round.seconds_left) {
        (RoundPhase::Outro | RoundPhase::Over, _) if round.timed_out => "Time".into(),
        (RoundPhase::Outro | RoundPhase::Over, _) => "KO".into(),
        (_, Some(seconds)) => seconds.to_string(),
        (_, None) => "∞".into(),
    };
    let [first, second] = [0, 1].map(|slot| game.body(Player::from_index(slot)).rounds_won());
    format!("Round {} · {clock} · {first}–{second}", round.number)
}
