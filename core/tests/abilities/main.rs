//! The rules of the ability system. Those that a scenario can state are in `../scenarios`.

mod actors;
mod cues;
mod driver;
mod events;
mod extensions;
mod limits;
mod play;
mod properties;
mod scenarios;
mod specs;
mod tasks;
