//! Scripts.

mod action;
pub(crate) mod interpreter;
pub(crate) mod signal;
pub(crate) mod targets;
mod timeline;
mod wait;
