//! The replay file, on a small game of its own.

mod game;
mod verdicts;
