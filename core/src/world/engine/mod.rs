//! Running content: the methods of [`Engine`](super::access::Engine).

mod ability;
pub(super) mod calls;
mod effect;
mod reaction;
pub(super) mod scratch;
pub(super) mod script;
mod spawn;
mod tick;
