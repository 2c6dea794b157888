//! The command line, run as a user runs it.

mod allocations;
mod behaviour;
mod cli;
mod content;
mod docs;
mod dungeon;
#[path = "../../examples/dungeon/game.rs"]
mod dungeon_game;
mod frames;
mod fuzz;
mod harness;
mod identity;
mod lab;
mod ladder;
mod net;
mod replay;
mod replay_games;
