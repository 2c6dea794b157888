//! Everything that only reads: the methods of [`Evaluator`](super::access::Evaluator).

mod activation;
mod bounds;
pub(super) mod calculation;
mod charges;
mod cost;
pub(super) mod cue;
pub(super) mod formula;
pub(super) mod live;
pub(super) mod modifier;
pub(super) mod scope;
mod spec;
mod watch;
