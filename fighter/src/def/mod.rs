//! The kit's tables, as content spells them.
//!
//! `x` is forward from a body's centre and `y` is up from its feet. Speeds are a tick's travel.
//! A move's frames count from 1, and a range of them includes both ends.

mod character;
mod hit;
mod moves;
mod presentation;
mod settings;
mod shapes;
mod written;

pub use character::{Character, Tables};
pub use hit::{Guard, Hit, Reaction, Response};
pub use moves::{
    Armour, AttackClass, Cancel, Connection, Hold, Invulnerability, Loop, Move, MoveKind, Order,
    Origin, Projectile, Spawn, Waypoint,
};
pub use presentation::Presentation;
pub use settings::{Leniency, Opposites, Settings};
pub use shapes::{Area, TimedArea, TimedVelocity, Velocity};
