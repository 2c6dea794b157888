//! `demo`, `peer` and `watch`.

mod demo;
mod live;
mod loopback;
mod peer;
#[cfg_attr(not(feature = "online"), path = "no_room.rs")]
mod room;
mod summary;
mod watch;

use clap::builder::RangedI64ValueParser;
use clap::{Subcommand, value_parser};

use super::{Console, Failure, Games, Status};
use crate::rollback::Settings;

#[derive(Subcommand)]
pub(super) enum Command {
    /// Play bots against each other over rollback netcode, and verify every replay
    #[command(after_help = "\
Example:
  hitstop demo
  hitstop demo --latency-ms 150 --loss 30 --out replays/")]
    Demo(demo::Arguments),
    /// Play a bot in real time against other machines
    #[command(after_help = "\
Player 1's seed is used, and each peer picks its own character. Three or more machines play on
without one that leaves. A match that is refused, cut short or desynced exits 1, and a desync also
writes a report beside the replay. With --identity and --rejoin, run the same command again after a
crash.

Example:
  hitstop peer --bind 127.0.0.1:7001 -o p1.hsr --rejoin 60
  hitstop peer --remote 127.0.0.1:7001 -o p2.hsr --identity me.key --rejoin 60
  hitstop peer --server wss://play.example --room friday -o p1.hsr")]
    Peer(peer::Arguments),
    /// Follow a peer's match as a spectator, checking every frame's hash
    #[command(after_help = "\
Example:
  hitstop watch 127.0.0.1:7001 -o watched.hsr
  hitstop watch --server wss://play.example --room friday -o watched.hsr")]
    Watch(watch::Arguments),
}

impl Command {
    pub(super) fn run<S: Games>(self, console: &Console) -> Result<Status, Failure> {
        match self {
            Self::Demo(arguments) => arguments.run::<S>(console),
            Self::Peer(arguments) => arguments.run::<S>(console),
            Self::Watch(arguments) => arguments.run::<S>(console),
        }
    }
}

fn machine_count() -> RangedI64ValueParser<u8> {
    value_parser!(u8).range(2..=i64::from(Settings::MAX_MACHINES))
}
