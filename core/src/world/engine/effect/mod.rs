//! The life of an effect.

mod application;
pub(crate) mod calculation;
mod execution;
mod follow;
mod removal;
mod stacking;
