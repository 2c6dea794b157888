//! Sessions on a small game, over simulated links and in simulated time.

mod allocations;
mod brawl;
mod crowd;
mod cues;
mod desync;
mod endings;
mod finality;
mod guard;
mod handshake;
mod hosting;
mod leavers;
mod lobby;
mod mishaps;
mod offline;
mod pacing;
mod rejoining;
mod schedule;
mod signatures;
mod soak;
mod spectators;
mod sync_test;
mod table;
mod tap;
mod transport;
mod wide;

/// Makes a machine differ from the others.
type Change = fn(&mut table::Side);
