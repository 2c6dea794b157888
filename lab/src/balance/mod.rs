//! Bots playing every pairing, on both sides.

mod ledger;
mod page;
mod results;

use std::num::NonZero;
use std::sync::atomic::{AtomicU64, Ordering};

use hitstop_core::{BuildError, Rng, Setup, Simulation};
use hitstop_fighter::{Character, Fighter, Kit};
use rayon::prelude::*;

use self::ledger::Ledger;
pub use self::results::{Balance, Matchup, MoveUse, Record, Standing};
use crate::named;

/// Matches between the kit's bots, for every two characters.
#[derive(Clone, Debug)]
#[must_use]
pub struct Tournament<'a> {
    kit: &'a Kit,
    characters: Vec<String>,
    matches: NonZero<u32>,
    seed: u64,
}

impl<'a> Tournament<'a> {
    /// The default of [`with_matches`](Self::with_matches).
    pub const DEFAULT_MATCHES: NonZero<u32> = NonZero::new(100).unwrap();

    /// A tournament of every character, with the seed 1.
    pub fn new(kit: &'a Kit) -> Self {
        Self { kit, characters: Fighter::choices(kit), matches: Self::DEFAULT_MATCHES, seed: 1 }
    }

    /// Lets only these characters take part.
    pub fn with_characters(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { characters: names.into_iter().map(Into::into).collect(), ..self }
    }

    /// Sets how many matches each pairing plays on each side.
    pub fn with_matches(self, matches: NonZero<u32>) -> Self {
        Self { matches, ..self }
    }

    /// Sets the seed that decides every match.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Plays, and calls `progress` with the matches that are done and their number. It fails if a
    /// character is unknown.
    pub fn run(&self, progress: impl Fn(u64, u64) + Sync) -> Result<Balance, BuildError> {
        let roster = self.roster()?;
        let total = (roster.len() as u64).pow(2) * u64::from(self.matches.get());
        let done = AtomicU64::new(0);
        let series = |picks: [&str; 2]| {
            let play = |number: u32| {
                let ledger = Ledger::of_match(self.kit, &self.setup(picks, number));
                progress(done.fetch_add(1, Ordering::Relaxed) + 1, total);
                ledger
            };
            let ledgers = (0..self.matches.get()).into_par_iter().map(play);
            ledgers.try_reduce(Ledger::default, |sum, more| Ok(sum.plus(&more)))
        };
        let row = |left: &&Character| {
            roster.par_iter().map(|right| series([left.name(), right.name()])).collect()
        };
        let table: Vec<Vec<Ledger>> = roster.par_iter().map(row).collect::<Result<_, _>>()?;
        Ok(Balance::sum_up(self.kit, &roster, &table, self.seed))
    }

    /// In name order, each once.
    fn roster(&self) -> Result<Vec<&'a Character>, BuildError> {
        let names = self.characters.iter().map(|name| named(self.kit, name).map(Character::name));
        let names = names.collect::<Result<Vec<_>, _>>()?;
        let all = self.kit.characters().iter();
        Ok(all.filter(|character| names.contains(&character.name())).collect())
    }

    /// No two matches share a seed, which the intervals count on, and a pairing's seeds do not
    /// depend on who else takes part.
    fn setup(&self, picks: [&str; 2], number: u32) -> Setup {
        let pairing = xxhash_rust::xxh3::xxh3_64_with_seed(picks.join("\n").as_bytes(), self.seed);
        Setup::new(Rng::stream(pairing, number.into()).next_u64()).with_picks(picks)
    }
}
