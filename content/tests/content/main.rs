//! Content, from bytes to rules and scenarios.

mod errors;
mod files;
mod harness;
mod limits;
mod tables;
