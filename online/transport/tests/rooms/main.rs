//! Rooms on loopback, with the real server where it can play the part.

mod bench;
mod failures;
mod matches;
mod paths;
