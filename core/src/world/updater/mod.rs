//! Making one change whole: the methods of [`Updater`](super::access::Updater).

mod attribute;
mod cue;
mod formula;
mod granted;
pub(super) mod instance;
mod limits;
pub(super) mod reactions;
pub(super) mod recompute;
mod retest;
mod spill;
mod tags;
mod task;
mod timer;
