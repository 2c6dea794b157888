//! What a world is made of. Nothing here runs content or knows of the rest of the world.

pub(super) mod actor;
mod actor_data;
pub(super) mod actors;
mod caches;
mod clock;
pub(super) mod game_data;
mod instance;
pub(super) mod list;
pub(super) mod meter;
pub(super) mod output;
pub(super) mod records;
mod roster;
mod scan;
pub(super) mod spill;
mod store;
mod targets;
mod task;
mod usual;
pub(super) mod variables;
