//! Content, from bytes to rules and scenarios.

mod arena;
mod errors;
mod exports;
mod files;
mod harness;
mod lasting;
mod limits;
mod own_tables;
mod scenarios;
mod tables;
mod traps;
