//! The life of an effect.

mod application;
pub(crate) mod calculation;
mod execution;
mod removal;
mod stacking;
