//! The public methods of [`World`](super::World), by concept. Each finds its actor and hands the work
//! to an evaluator or an engine.

pub(super) mod abilities;
pub(super) mod actors;
mod attributes;
pub(super) mod cues;
mod data;
mod describe;
pub(super) mod effects;
pub(super) mod formulas;
pub(super) mod grants;
mod inspect;
mod invariants;
mod signals;
mod tags;
mod time;
