//! `combos` and `balance`.

mod balance;
mod combos;

use clap::{Args, Subcommand};
use rayon::ThreadPoolBuilder;

use super::{Console, Failure, Games, Status};

#[derive(Subcommand)]
pub(super) enum Command {
    /// Search for each character's most damaging combos, and for infinites
    #[command(after_help = "It exits 1 if there is an infinite.

Example:
  hitstop combos
  hitstop combos my-game --character ember --scenarios my-game/combos.toml")]
    Combos(combos::CombosArgs),
    /// Let bots play every pairing, for win rates and each move's use and damage
    #[command(after_help = "Example:
  hitstop balance -o balance.html")]
    Balance(balance::BalanceArgs),
}

impl Command {
    pub(super) fn run<S: Games>(self, console: &Console) -> Result<Status, Failure> {
        match self {
            Self::Combos(args) => args.run::<S>(console),
            Self::Balance(args) => args.run::<S>(console),
        }
    }
}

#[derive(Args)]
struct Threads {
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl Threads {
    fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> Result<T, Failure> {
        let pool = ThreadPoolBuilder::new().num_threads(self.jobs.map_or(0, usize::from)).build();
        let unable = |cause| Failure::could_not_run(format_args!("cannot start threads: {cause}"));
        Ok(pool.map_err(unable)?.install(work))
    }
}
