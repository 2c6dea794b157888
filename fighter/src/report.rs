//! A match in words and shapes, for the tools.

use hitstop_core::Player;
use hitstop_core::view::{ActorView, EventView, Scene, Shape, ShapeKind};

use crate::{Body, FightEvent, Fighter, Impact, Kit, RoundPhase, State, input};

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
                Impact::Parried => ("parried", "is parried"),
                Impact::Reflected => ("parried", "is reflected"),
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
            milestone(format!("{who} wins the round {how}"))
        }
        FightEvent::MemberOut { player } => milestone(format!("{player} loses a fighter")),
        FightEvent::Tagged { player } => {
            EventView::new("tag", format!("{player} changes fighters"))
        }
    }
}

fn milestone(text: String) -> EventView {
    let mut view = EventView::new("round", text);
    view.milestone = true;
    view
}

/// The stick as on the screen, then the buttons.
pub(crate) fn describe_input(kit: &Kit, bits: u16) -> String {
    let held =
        kit.buttons().iter().enumerate().filter(|(place, _)| bits & input::button(*place) != 0);
    let buttons = held.map(|(_, name)| name.as_str()).collect::<Vec<_>>().join("+");
    format!("{} {buttons}", input::numpad(bits)).trim_end().to_owned()
}

/// Each player's fighter, then their partners, then the spawned bodies that are on the stage.
pub(crate) fn actors(game: &Fighter) -> Vec<ActorView> {
    let mut seats: Vec<_> = game.seats_by_player().map(|seat| (seat, game.body_at(seat))).collect();
    seats.retain(|(_, body)| !body.is_spawned() || body.state() != State::Away);
    seats.sort_by_key(|(_, body)| (!body.is_point(), body.is_spawned()));
    let view = |(seat, body): (usize, Body<'_>)| {
        let mut view = game.world.inspect(body.actor())?;
        let (home, name) =
            (Player::from_index(game.seats.all[seat].side as u8), body.character().name());
        view.name = match game.seats.ordinal(seat) {
            1 => format!("{home} ({name})"),
            nth => format!("{home} ({name} {nth})"),
        };
        view.owner = Some(body.player());
        Some(view)
    };
    seats.into_iter().filter_map(view).collect()
}

pub(crate) fn scene(game: &Fighter) -> Scene {
    let mut scene = Scene::new(game.stage());
    let mut add = |kind, rect, owner, faces_left, label: &str| {
        let mut shape = Shape::new(kind, rect);
        (shape.owner, shape.faces_left, shape.label) = (Some(owner), faces_left, label.to_owned());
        scene.shapes.push(shape);
    };
    for body in game.bodies() {
        let flies = body.character().definition().projectile;
        let kind = if flies { ShapeKind::Projectile } else { ShapeKind::Body };
        let label = if body.is_spawned() { body.character().name() } else { label(body) };
        add(kind, body.bounds(), body.player(), body.faces_left(), label);
    }
    let flying = game.projectiles().map(|it| (it.rect, it.owner, it.faces_left, it.from.name()));
    let spent = game.buffers.spent.iter().filter_map(|it| {
        let from = game.kit.0.numbered(game.body_at(it.seat).character(), it.move_number)?;
        Some((it.rect, Player::from_index(it.side as u8), it.facing < 0, from.name()))
    });
    for (rect, owner, faces_left, name) in flying.chain(spent) {
        add(ShapeKind::Projectile, rect, owner, faces_left, name);
        add(ShapeKind::Hit, rect, owner, faces_left, "");
    }
    for body in game.bodies() {
        body.boxes().for_each(|(kind, rect)| add(kind, rect, body.player(), body.faces_left(), ""));
    }
    scene.caption = caption(game);
    scene
}

fn label(body: Body<'_>) -> &str {
    match body.state() {
        State::Move | State::Throwing => body.current_move().map_or("", |now| now.name()),
        State::Standing => "idle",
        State::Crouching => "crouch",
        State::WalkingForward | State::WalkingBack => "walk",
        State::JumpSquat | State::Airborne => "jump",
        State::Launched | State::Stunned => "hitstun",
        State::KnockedOut => "KO",
        other => other.word(),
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
