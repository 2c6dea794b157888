//! `demo`, `peer` and `watch`.

mod demo;
mod live;
mod loopback;
mod peer;
mod summary;
mod watch;

use clap::Subcommand;

use super::{Console, Failure, Games, Status};

#[derive(Subcommand)]
pub(super) enum Command {
    /// Play two bots against each other over rollback netcode, and verify both replays
    #[command(after_help = "\
Example:
  hitstop demo
  hitstop demo --latency-ms 150 --loss 30 --out replays/")]
    Demo(demo::Arguments),
    /// Play a bot in real time against another machine
    #[command(after_help = "\
Player 1's seed is used, and each peer picks its own character. A match that is refused, left or
desynced exits 1. A desync also writes a report beside the replay.

Example:
  hitstop peer --bind 127.0.0.1:7001 --remote 127.0.0.1:7002 --player 1 -o p1.hsr
  hitstop peer --bind 127.0.0.1:7002 --remote 127.0.0.1:7001 --player 2 -o p2.hsr")]
    Peer(peer::Arguments),
    /// Follow a peer's match as a spectator, checking every frame's hash
    #[command(after_help = "Example:\n  hitstop watch 127.0.0.1:7001 -o watched.hsr")]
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
