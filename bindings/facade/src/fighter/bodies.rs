//! A fight's bodies, projectiles and boxes.

use hitstop_core::{Player, view};
use hitstop_fighter::{self as kit, Fighter, State};

use crate::records::{Area, Body, BodyKind, MovePhase, Point, Shape, ShapeKind, Stance, number};

pub(super) fn on_stage(game: &Fighter, out: &mut Vec<Body>) {
    game.bodies().for_each(|it| out.push(body(game, it)));
    game.projectiles().for_each(|shot| out.push(projectile(game, shot)));
}

pub(super) fn off_stage(game: &Fighter, out: &mut Vec<Body>) {
    let fighters = Player::all(2).flat_map(|player| game.team(player));
    let waiting = fighters.filter(|it| !it.is_point() && it.state() == State::Away);
    waiting.for_each(|it| out.push(body(game, it)));
}

pub(super) fn shapes(game: &Fighter, out: &mut Vec<Shape>) {
    let mut add = |body, kind, rect: view::Rect| out.push(Shape { body, kind, area: rect.into() });
    game.bodies().for_each(|body| {
        body.boxes().for_each(|(kind, rect)| add(body.id(), shape_kind(kind), rect));
    });
    game.projectiles().for_each(|shot| add(shot.id, ShapeKind::Hit, shot.rect));
}

fn body(game: &Fighter, body: kit::Body<'_>) -> Body {
    let member = game.team(body.player()).position(|mate| mate.actor() == body.actor());
    let position = body.position().into();
    Body {
        id: body.id(),
        kind: match member {
            None => BodyKind::Spawned,
            Some(_) if body.is_point() => BodyKind::Character,
            Some(_) => BodyKind::Partner,
        },
        actor: body.actor().serial(),
        player: body.player().index() as i32,
        member: member.map_or(-1, |place| place as i32),
        character: character_id(game, body.character()),
        state: body.state() as i32,
        state_frame: body.state_frame(),
        stance: match body.stance() {
            kit::Stance::Crouching => Stance::Crouching,
            kit::Stance::Airborne => Stance::Airborne,
            kit::Stance::Down => Stance::Down,
            _ => Stance::Standing,
        },
        ability: body.current_move().map_or(-1, |now| now.ability().index() as i32),
        move_frame: body.frame().into(),
        move_phase: body.phase().map_or(MovePhase::None, |phase| match phase {
            kit::MovePhase::Startup => MovePhase::Startup,
            kit::MovePhase::Active => MovePhase::Active,
            kit::MovePhase::Recovery => MovePhase::Recovery,
        }),
        combo: body.combo(),
        rounds_won: body.rounds_won(),
        faces_left: body.faces_left(),
        frozen: body.is_frozen(),
        position,
        previous: position,
        correction: Point::default(),
        bounds: body.bounds().into(),
        health: number(body.health()),
        max_health: number(body.max_health()),
        shield: number(body.shield()),
        meter: number(body.meter()),
        max_meter: number(body.max_meter()),
    }
}

fn projectile(game: &Fighter, shot: kit::Projectile<'_>) -> Body {
    let bounds @ Area { min, max } = shot.rect.into();
    let launcher = super::cast(game.kit())
        .position(|character| character.moves().element_offset(shot.from).is_some());
    Body {
        id: shot.id,
        kind: BodyKind::Projectile,
        player: shot.owner.index() as i32,
        member: -1,
        character: launcher.map_or(-1, |place| place as i32),
        state: -1,
        state_frame: shot.age_ticks,
        stance: Stance::Airborne,
        ability: shot.from.ability().index() as i32,
        faces_left: shot.faces_left,
        position: Point { x: min.x.midpoint(max.x), y: min.y.midpoint(max.y) },
        bounds,
        ..Body::default()
    }
}

fn character_id(game: &Fighter, character: &kit::Character) -> i32 {
    let (playable, spawned) = (game.kit().characters(), game.kit().bodies());
    let place = (playable.element_offset(character))
        .or_else(|| Some(playable.len() + spawned.element_offset(character)?));
    place.map_or(-1, |place| place as i32)
}

fn shape_kind(kind: view::ShapeKind) -> ShapeKind {
    match kind {
        view::ShapeKind::Push => ShapeKind::Push,
        view::ShapeKind::Hurt => ShapeKind::Hurt,
        view::ShapeKind::Throw => ShapeKind::Throw,
        _ => ShapeKind::Hit,
    }
}
