//! The fighting kit as records.

use hitstop_content::{Checked, Diagnostics, has_table};
use hitstop_core::{Content, Player, World, view};
use hitstop_fighter::{self as kit, FightEvent, Fighter, Impact, Kit};

use crate::Exposed;
use crate::records::{
    self, Area, Body, BodyKind, EventKind, GameEvent, NameKind, Point, Round, RoundPhase, Shape,
    ShapeKind, number,
};

impl Exposed for Fighter {
    /// Characters without `[fighter]` count too, so that the error is about what is missing.
    fn claims(content: &Content) -> bool {
        has_table(content, "fighter") || has_table(content, "character")
    }

    fn diagnose(content: &Content) -> Diagnostics {
        Checked::<Self>::new(content).diagnostics().clone()
    }

    fn world(&self) -> Option<&World> {
        Some(self.world())
    }

    fn names(kit: &Kit, kind: NameKind) -> Vec<String> {
        match kind {
            NameKind::Button => kit.buttons().to_vec(),
            _ => Vec::new(),
        }
    }

    fn bodies(&self, out: &mut Vec<Body>) {
        out.extend(Player::all(2).map(|player| character(self, player)));
        out.extend(self.projectiles().map(|shot| projectile(self, shot)));
    }

    fn shapes(&self, out: &mut Vec<Shape>) {
        for body in Player::all(2).map(|player| self.body(player)) {
            out.extend(body.boxes().map(|(kind, rect)| Shape {
                body: body.actor().serial().into(),
                kind: shape_kind(kind),
                area: rect.into(),
            }));
        }
        out.extend(self.projectiles().map(|shot| Shape {
            body: projectile_id(shot),
            kind: ShapeKind::Hit,
            area: shot.rect.into(),
        }));
    }

    fn round(&self) -> Round {
        let round = self.round();
        Round {
            number: round.number,
            phase: match round.phase {
                kit::RoundPhase::Intro => RoundPhase::Intro,
                kit::RoundPhase::Fight => RoundPhase::Fight,
                kit::RoundPhase::Over => RoundPhase::Over,
                _ => RoundPhase::Outro,
            },
            ticks: round.ticks,
            seconds_left: records::ticks(round.seconds_left),
            winner: records::player(round.winner),
            timed_out: round.timed_out,
            stage: self.stage().into(),
        }
    }

    fn event(&self, event: &FightEvent) -> Option<GameEvent> {
        Some(match *event {
            FightEvent::World(event) => return GameEvent::of_world(&event),
            FightEvent::Contact { attacker, ability, impact, damage, .. } => {
                let attacker = self.body(attacker);
                GameEvent {
                    actor: attacker.opponent().actor().serial(),
                    subject: ability.index() as i32,
                    ..GameEvent::new(contact_kind(impact)).by(attacker.actor()).measuring(damage)
                }
            }
            FightEvent::ThrowBroken { .. } => GameEvent::new(EventKind::ThrowBroken),
            FightEvent::Clash { .. } => GameEvent::new(EventKind::Clash),
            FightEvent::RoundStarted { number, .. } => {
                GameEvent::new(EventKind::RoundStarted).counting(number)
            }
            FightEvent::RoundEnded { winner, timed_out, .. } => GameEvent {
                actor: winner.map_or(0, |player| self.body(player).actor().serial()),
                ..GameEvent::new(EventKind::RoundEnded).counting(timed_out)
            },
            _ => return None,
        })
    }
}

fn character(game: &Fighter, player: Player) -> Body {
    let body = game.body(player);
    Body {
        id: body.actor().serial().into(),
        kind: BodyKind::Character,
        actor: body.actor().serial(),
        player: player.index() as i32,
        character: character_id(game, body.character()),
        state: -1,
        ability: body.current_move().map_or(-1, |now| now.ability().index() as i32),
        move_frame: body.frame().into(),
        combo: body.combo(),
        rounds_won: body.rounds_won(),
        faces_left: body.faces_left(),
        frozen: body.is_frozen(),
        position: body.position().into(),
        bounds: body.bounds().into(),
        health: number(body.health()),
        max_health: number(body.max_health()),
        meter: number(body.meter()),
        max_meter: number(body.max_meter()),
        ..Body::default()
    }
}

fn projectile(game: &Fighter, shot: kit::Projectile<'_>) -> Body {
    let bounds @ Area { min, max } = shot.rect.into();
    Body {
        id: projectile_id(shot),
        kind: BodyKind::Projectile,
        player: shot.owner.index() as i32,
        character: character_id(game, game.body(shot.owner).character()),
        state: -1,
        state_frame: shot.age_ticks,
        ability: shot.from.ability().index() as i32,
        faces_left: shot.faces_left,
        position: Point { x: min.x.midpoint(max.x), y: min.y.midpoint(max.y) },
        bounds,
        ..Body::default()
    }
}

fn projectile_id(shot: kit::Projectile<'_>) -> u64 {
    u64::from(shot.owner.number()) << 32 | shot.from.ability().index() as u64
}

fn character_id(game: &Fighter, character: &kit::Character) -> i32 {
    game.kit().characters().element_offset(character).map_or(-1, |place| place as i32)
}

fn shape_kind(kind: view::ShapeKind) -> ShapeKind {
    match kind {
        view::ShapeKind::Push => ShapeKind::Push,
        view::ShapeKind::Hurt => ShapeKind::Hurt,
        view::ShapeKind::Throw => ShapeKind::Throw,
        _ => ShapeKind::Hit,
    }
}

fn contact_kind(impact: Impact) -> EventKind {
    match impact {
        Impact::Counter => EventKind::CounterHit,
        Impact::Blocked => EventKind::Blocked,
        Impact::Absorbed => EventKind::Absorbed,
        Impact::Thrown => EventKind::Thrown,
        _ => EventKind::Hit,
    }
}
