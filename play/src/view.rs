//! Reading the game, in the floats that drawing uses. Nothing flows back.

use hitstop::fighter::def::{Area, MoveKind};
use hitstop::fighter::{self, Activity, Body, Character, Fighter, Move, RoundPhase};
use hitstop::view::ShapeKind;
use hitstop::{ActorId, EffectInfo, Num, Player};
use macroquad::math::{Rect, Vec2, vec2};

use crate::draw::pose::{self, Limb, Stance, Strike};
use crate::draw::{Costume, Cut};

pub(crate) const PLAYERS: [Player; 2] = [Player::from_index(0), Player::from_index(1)];
/// The kit's own effects, which a pose already shows.
const UNBADGED: [&str; 7] =
    ["hitstop", "super_freeze", "hitstun", "blockstun", "launched", "knockdown", "wake_up"];
const KICKS: [&str; 4] = ["kick", "knee", "roundhouse", "sweep"];

/// One moment of a match.
#[derive(Debug)]
pub(crate) struct View {
    pub(crate) tick_rate: u32,
    pub(crate) half_width: f32,
    pub(crate) fighters: [Puppet; 2],
    /// The assists and the spawned bodies that are no projectiles.
    pub(crate) others: Vec<Puppet>,
    /// Each player's other fighters, with their shares of health.
    pub(crate) partners: [Vec<(String, f32)>; 2],
    pub(crate) projectiles: Vec<Projectile>,
    pub(crate) round: u32,
    pub(crate) rounds_to_win: u32,
    pub(crate) seconds_left: Option<u32>,
    pub(crate) is_decided: bool,
    pub(crate) call: Option<Call>,
}

/// What is announced as a round starts or runs out.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Call {
    Round,
    Go,
    Time,
}

/// A body, as it is drawn.
#[derive(Debug)]
pub(crate) struct Puppet {
    pub(crate) actor: ActorId,
    pub(crate) slot: usize,
    pub(crate) character: String,
    pub(crate) costume: Costume,
    pub(crate) position: Vec2,
    /// 1 for right, and -1 for left.
    pub(crate) facing: f32,
    pub(crate) size: Vec2,
    pub(crate) stance: Stance,
    pub(crate) strike: Option<Strike>,
    pub(crate) frozen: bool,
    /// As a share of its greatest health.
    pub(crate) health: f32,
    /// As a share of its greatest health.
    pub(crate) shield: f32,
    /// With its maximum, unless that is 0.
    pub(crate) meter: Option<(f32, f32)>,
    /// The hits that it has landed in the present combo.
    pub(crate) combo: u32,
    pub(crate) rounds_won: u32,
    pub(crate) badges: Vec<Badge>,
}

/// An effect that is on a fighter.
#[derive(Debug)]
pub(crate) struct Badge {
    pub(crate) name: String,
    pub(crate) stacks: u32,
    pub(crate) share_left: f32,
    pub(crate) inhibited: bool,
}

#[derive(Debug)]
pub(crate) struct Projectile {
    pub(crate) name: String,
    pub(crate) centre: Vec2,
    pub(crate) radius: f32,
    pub(crate) facing: f32,
    /// The slot whose colour it has, if it is drawn as a moth.
    pub(crate) moth_of: Option<usize>,
}

impl View {
    pub(crate) fn of(game: &Fighter) -> Self {
        let (round, tick_rate) = (game.round(), game.kit().rules().tick_rate());
        let has_intro = game.kit().settings().intro > 0 && round.seconds_left.is_some();
        let spawned = || game.bodies().filter(|body| !body.is_point());
        let flies = |body: &Body<'_>| body.character().definition().projectile;
        let partner = |body: Body<'_>| {
            (
                body.character().name().into(),
                body.health().to_f32() / body.max_health().to_f32().max(1.0),
            )
        };
        Self {
            tick_rate,
            half_width: game.stage().max.x.to_f32(),
            fighters: PLAYERS.map(|player| Puppet::of(game, game.body(player))),
            others: spawned().filter(|it| !flies(it)).map(|it| Puppet::of(game, it)).collect(),
            partners: PLAYERS
                .map(|it| game.team(it).filter(|it| !it.is_point()).map(partner).collect()),
            projectiles: (game.projectiles().map(Projectile::of))
                .chain(spawned().filter(flies).map(Projectile::of_body))
                .collect(),
            round: round.number,
            rounds_to_win: game.kit().settings().rounds.into(),
            seconds_left: round.seconds_left,
            is_decided: matches!(round.phase, RoundPhase::Outro | RoundPhase::Over),
            call: match round.phase {
                RoundPhase::Intro => Some(Call::Round),
                RoundPhase::Fight if has_intro && round.ticks < tick_rate / 3 => Some(Call::Go),
                RoundPhase::Outro if round.timed_out => Some(Call::Time),
                _ => None,
            },
        }
    }

    pub(crate) fn fighter(&self, actor: ActorId) -> Option<&Puppet> {
        self.fighters.iter().chain(&self.others).find(|fighter| fighter.actor == actor)
    }
}

impl Puppet {
    fn of(game: &Fighter, body: Body<'_>) -> Self {
        let world = game.world();
        let share = |value: Num| value.to_f32() / body.max_health().to_f32().max(1.0);
        let (size, stance) = (size(body.character()), stance(body));
        let badges = world.effects(body.actor()).filter_map(|effect| Badge::of(game, &effect));
        Self {
            actor: body.actor(),
            slot: body.player().index(),
            character: body.character().name().into(),
            costume: Costume::of(body.character()),
            position: point(body.position()),
            facing: facing(body.faces_left()),
            size,
            stance,
            strike: (body.current_move().filter(|_| body.activity() == Activity::Move))
                .and_then(|now| strike(now, body.frame(), stance, size.y / pose::HEIGHT)),
            frozen: body.is_frozen(),
            health: share(body.health()),
            shield: share(body.shield()),
            meter: Some((body.meter().to_f32(), body.max_meter().to_f32())).filter(|it| it.1 > 0.0),
            combo: body.opponent().combo(),
            rounds_won: body.rounds_won(),
            badges: badges.collect(),
        }
    }
}

impl Badge {
    fn of(game: &Fighter, effect: &EffectInfo<'_>) -> Option<Self> {
        let name = game.kit().rules().effect_name(effect.effect);
        let times = effect.remaining_ticks.zip(effect.duration_ticks);
        (!UNBADGED.contains(&name)).then(|| Self {
            name: name.into(),
            stacks: effect.stacks,
            share_left: times.map_or(1.0, |(left, all)| (left as f32 / all.max(1) as f32).min(1.0)),
            inhibited: effect.inhibited,
        })
    }
}

impl Projectile {
    /// It takes the name, and so the colour, of the effect that it carries.
    fn of(flying: fighter::Projectile<'_>) -> Self {
        let carried =
            flying.from.definition().projectile.as_ref().and_then(|it| it.effect.as_deref());
        let area = rect(flying.rect);
        Self {
            name: carried.unwrap_or(flying.from.name()).into(),
            centre: area.center(),
            radius: area.size().min_element() / 2.0,
            facing: facing(flying.faces_left),
            moth_of: None,
        }
    }

    fn of_body(body: Body<'_>) -> Self {
        let hitbox = body.boxes().find(|(kind, _)| *kind == ShapeKind::Hit);
        let area = rect(hitbox.map_or(body.bounds(), |(_, area)| area));
        Self {
            name: body.character().name().into(),
            centre: area.center(),
            radius: area.size().min_element() / 2.0,
            facing: facing(body.faces_left()),
            moth_of: (Costume::of(body.character()).cut == Cut::Moth)
                .then(|| body.player().index()),
        }
    }
}

pub(crate) fn boxes(game: &Fighter) -> Vec<(ShapeKind, Rect)> {
    let bodies = game.bodies().flat_map(Body::boxes);
    let flying = game.projectiles().map(|flying| (ShapeKind::Hit, flying.rect));
    bodies.chain(flying).map(|(kind, area)| (kind, rect(area))).collect()
}

pub(crate) fn size(character: &Character) -> Vec2 {
    vec2(character.definition().width.to_f32(), character.definition().height.to_f32())
}

pub(crate) fn point(at: hitstop::Vec2) -> Vec2 {
    vec2(at.x.to_f32(), at.y.to_f32())
}

fn rect(area: hitstop::view::Rect) -> Rect {
    let (min, max) = (point(area.min), point(area.max));
    Rect::new(min.x, min.y, max.x - min.x, max.y - min.y)
}

fn facing(faces_left: bool) -> f32 {
    if faces_left { -1.0 } else { 1.0 }
}

fn stance(body: Body<'_>) -> Stance {
    use fighter::Stance::{Airborne, Crouching, Down};
    let forward = |vector| point(vector) * vec2(facing(body.faces_left()), 1.0);
    let (low, speed) = (body.stance() == Crouching, forward(body.velocity()));
    match (body.activity(), body.stance()) {
        (_, Down) => Stance::Down,
        _ if body.state() == fighter::State::Landing => Stance::Crouch,
        (Activity::Move, Airborne) if speed.x.abs() > 8.0 && speed.y.abs() < 2.0 => {
            Stance::Dash(speed.x)
        }
        (Activity::Hitstun | Activity::KnockedOut, Airborne) => Stance::Tumble(speed.y),
        (Activity::Hitstun | Activity::Grabbed, _) => Stance::Hurt { low },
        (Activity::Blockstun, _) => Stance::Block { low },
        (_, Airborne) => Stance::Air(speed.y),
        (Activity::Jumping, _) | (_, Crouching) => Stance::Crouch,
        (Activity::Walking, _) => Stance::Walk(forward(body.position()).x),
        (Activity::Move, _) if speed.x.abs() > 2.0 => Stance::Dash(speed.x),
        _ => Stance::Stand,
    }
}

/// Winds up through the startup, touches the far end of the move's box while it is active, and
/// comes back through the recovery.
fn strike(now: &Move, frame: u16, stance: Stance, scale: f32) -> Option<Strike> {
    let definition = now.definition();
    let [frame, startup, active, recovery] =
        [frame, definition.startup, definition.active, definition.recovery].map(f32::from);
    let extension = if frame < startup {
        let swing = (startup / 3.0).clamp(1.5, 5.0);
        let early = -0.22 * (frame / 3.0).min(1.0);
        early + (1.0 - early) * (1.0 - (startup - frame) / swing).max(0.0)
    } else {
        let back = ((frame + 1.0 - startup - active) / (recovery + 1.0)).clamp(0.0, 1.0);
        1.0 - back * back * (3.0 - 2.0 * back)
    };
    let (usual, target) = aim(now, stance, scale)?;
    let limb = match now.presentation().get("limb").and_then(|limb| limb.as_str()) {
        Some("none") => return None,
        Some("arm") => Limb::Arm,
        Some("leg") => Limb::Leg,
        Some("both_arms") => Limb::BothArms,
        _ => usual,
    };
    Some(Strike { limb, target, extension })
}

fn aim(now: &Move, stance: Stance, scale: f32) -> Option<(Limb, Vec2)> {
    let definition = now.definition();
    let fit = |area: &Area| {
        let [x, y, w, h] =
            [area.x, area.y, area.width, area.height].map(|it| it.to_f32() / scale.max(0.01));
        Rect::new(x, y, w, h)
    };
    let own =
        definition.hitbox.as_ref().or(definition.hits.iter().find_map(|hit| hit.hitbox.as_ref()));
    let shoulder: f32 = if stance == Stance::Crouch { 66.0 } else { 114.0 };
    let within = |area: Rect, y: f32| y.min(area.y + area.h - 9.0).max(area.y + 9.0);
    if let Some(area) = own.map(fit) {
        let (far, top) = (area.x + area.w - 9.0, area.y + area.h);
        let is_kick = top < 60.0 || KICKS.iter().any(|word| now.name().contains(word));
        return Some(match () {
            () if is_kick => (Limb::Leg, vec2(far, within(area, area.y + area.h * 0.6))),
            () if top > 175.0 => {
                (Limb::Arm, vec2(area.center().x, (shoulder + 85.0).min(top - 9.0)))
            }
            () if now.kind() == MoveKind::Super => {
                (Limb::BothArms, vec2(far.min(100.0), within(area, shoulder)))
            }
            () => (Limb::Arm, vec2(far, within(area, shoulder))),
        });
    }
    let target = match (&definition.throwbox, &definition.projectile) {
        (Some(area), _) => vec2(fit(area).right() - 4.0, 100.0),
        (_, Some(shot)) => vec2(68.0, fit(&shot.hitbox).center().y),
        _ if !definition.spawn.is_empty() => vec2(62.0, shoulder),
        _ if matches!(now.kind(), MoveKind::Movement | MoveKind::Recovery) => return None,
        _ => vec2(16.0, shoulder + 68.0),
    };
    Some((Limb::BothArms, target))
}
