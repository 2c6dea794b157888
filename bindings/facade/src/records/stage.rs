//! What there is to draw.

use hitstop_core::Vec2;
use hitstop_core::view::Rect;

use super::number;

/// A place or a distance on the stage.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
#[non_exhaustive]
pub struct Point {
    /// To the right.
    pub x: f64,
    /// Upwards.
    pub y: f64,
}

/// An upright rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
#[non_exhaustive]
pub struct Area {
    /// The lower left corner.
    pub min: Point,
    /// The upper right corner.
    pub max: Point,
}

/// Something to draw: a character or a projectile.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
#[non_exhaustive]
pub struct Body {
    /// The same for as long as it lasts, and across rollbacks. It is below 2 to the 53rd.
    pub id: u64,
    /// What it is.
    pub kind: BodyKind,
    /// Its actor, or 0.
    pub actor: u32,
    /// Whose it is, or -1.
    pub player: i32,
    /// Its place in its player's team, or -1 if it is not one of the fighters.
    pub member: i32,
    /// The name of its character, or of the one whose move launched it; otherwise -1.
    pub character: i32,
    /// The name of its state, or -1.
    pub state: i32,
    /// For how many ticks it has been in that state. Animate by this, since it rolls back.
    pub state_frame: u32,
    /// How it holds itself.
    pub stance: Stance,
    /// The name of the ability of the move that it is doing or came from, or -1.
    pub ability: i32,
    /// The frame of that move, from 1; 0 without one.
    pub move_frame: u32,
    /// The part of that move.
    pub move_phase: MovePhase,
    /// How many hits it has taken in the present combo.
    pub combo: u32,
    /// How many rounds it has won.
    pub rounds_won: u32,
    /// Whether it faces left.
    pub faces_left: bool,
    /// Whether hitstop holds it still.
    pub frozen: bool,
    /// Where it is: the point between a character's feet, or a projectile's middle.
    pub position: Point,
    /// Where it was a tick ago. Draw it between the two, by the tick fraction.
    pub previous: Point,
    /// How far a rollback has moved it since the last frame that was read.
    pub correction: Point,
    /// The room that its figure takes.
    pub bounds: Area,
    /// Its health.
    pub health: f64,
    /// The most health that it can have.
    pub max_health: f64,
    /// What takes damage before its health does.
    pub shield: f64,
    /// Its meter.
    pub meter: f64,
    /// The most meter that it can have.
    pub max_meter: f64,
}

/// What a body is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u32)]
#[non_exhaustive]
pub enum BodyKind {
    /// The fighter that its player controls.
    #[default]
    Character = 0,
    /// A move's plain projectile, which has no actor or state.
    Projectile = 1,
    /// Another member of a team.
    Partner = 2,
    /// What a move has spawned, such as a trap, a puppet or a projectile with moves of its own.
    Spawned = 3,
}

/// How a body holds itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u32)]
#[non_exhaustive]
pub enum Stance {
    /// Upright on the ground.
    #[default]
    Standing = 0,
    /// Low on the ground.
    Crouching = 1,
    /// In the air.
    Airborne = 2,
    /// Lying on the ground.
    Down = 3,
}

/// The part of a move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u32)]
#[non_exhaustive]
pub enum MovePhase {
    /// There is no move.
    #[default]
    None = 0,
    /// Before the active frames.
    Startup = 1,
    /// The active frames.
    Active = 2,
    /// After them.
    Recovery = 3,
}

/// One of a body's boxes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
#[non_exhaustive]
pub struct Shape {
    /// The id of its body.
    pub body: u64,
    /// What it does.
    pub kind: ShapeKind,
    /// Where it is.
    pub area: Area,
}

/// What a box does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u32)]
#[non_exhaustive]
pub enum ShapeKind {
    /// It keeps other bodies out.
    #[default]
    Push = 0,
    /// It can be hit.
    Hurt = 1,
    /// It strikes.
    Hit = 2,
    /// It grabs.
    Throw = 3,
}

/// Where a match of rounds stands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
#[non_exhaustive]
pub struct Round {
    /// Which round it is, from 1; 0 in a game without rounds.
    pub number: u32,
    /// The part of the round.
    pub phase: RoundPhase,
    /// The ticks of this phase so far.
    pub ticks: u32,
    /// The timer, or -1 if there is none or a KO has stopped it.
    pub seconds_left: i32,
    /// Who won this round, or -1.
    pub winner: i32,
    /// Whether the timer decided it.
    pub timed_out: bool,
    /// The stage from wall to wall.
    pub stage: Area,
}

/// The part of a round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u32)]
#[non_exhaustive]
pub enum RoundPhase {
    /// The fighters wait for the start.
    #[default]
    Intro = 0,
    /// They fight.
    Fight = 1,
    /// The round is decided.
    Outro = 2,
    /// The match is over.
    Over = 3,
}

impl From<Vec2> for Point {
    fn from(vector: Vec2) -> Self {
        Self { x: number(vector.x), y: number(vector.y) }
    }
}

impl From<Rect> for Area {
    fn from(rect: Rect) -> Self {
        Self { min: rect.min.into(), max: rect.max.into() }
    }
}
