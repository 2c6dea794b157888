//! Sessions on a small game, over simulated links and in simulated time.

mod allocations;
mod brawl;
mod cues;
mod desync;
mod endings;
mod finality;
mod guard;
mod handshake;
mod offline;
mod pacing;
mod schedule;
mod soak;
mod spectators;
mod sync_test;
mod table;
mod tap;
mod transport;
