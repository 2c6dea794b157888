//! Making one change whole: the methods of [`Updater`](super::access::Updater).

mod attribute;
mod cue;
mod formula;
pub(super) mod instance;
mod limits;
pub(super) mod reactions;
pub(super) mod recompute;
mod spill;
mod tags;
mod task;
mod timer;
