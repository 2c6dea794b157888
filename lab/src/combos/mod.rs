//! The search for combos.
//!
//! It knows no rule of the kit. Whether a move starts, hits or combos is found out by pressing its
//! buttons, so content's own effects count as much as the frame data.

mod bout;
mod defence;
mod export;
mod finding;
mod gap;
mod loops;
mod notation;
mod repertoire;
mod situation;
mod tree;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use hitstop_core::{AbilityId, BuildError};
use hitstop_fighter::{Character, Kit};
use rayon::prelude::*;

use self::bout::{Bout, Venue};
pub use self::finding::{Combo, Findings, Place};
use self::gap::Landing;
use self::loops::Loop;
use self::tree::{Harvest, Tree};
use crate::named;

/// The search for all the first hits gets the effort of one starter's combos, and at least this
/// many ticks for each of the character's moves.
const OPENING_TICKS_PER_MOVE: u64 = 400;

/// A search for each character's most damaging combos, and for infinites.
#[derive(Clone, Debug)]
#[must_use]
pub struct ComboSearch<'a> {
    kit: &'a Kit,
    character: Option<String>,
    defender: Option<String>,
    effort: u64,
}

impl<'a> ComboSearch<'a> {
    /// The default of [`with_effort`](Self::with_effort).
    pub const DEFAULT_EFFORT: u64 = 400_000;

    /// A search of every character, each against itself.
    pub fn new(kit: &'a Kit) -> Self {
        Self { kit, character: None, defender: None, effort: Self::DEFAULT_EFFORT }
    }

    /// Searches only this character.
    pub fn with_character(self, name: impl Into<String>) -> Self {
        Self { character: Some(name.into()), ..self }
    }

    /// Makes this character the one who is hit.
    pub fn with_defender(self, name: impl Into<String>) -> Self {
        Self { defender: Some(name.into()), ..self }
    }

    /// Sets about how many ticks are played for one starter in one place, with or without meter.
    pub fn with_effort(self, ticks: u64) -> Self {
        Self { effort: ticks, ..self }
    }

    /// Searches, and calls `progress` with the parts that are done and their number. It fails if a
    /// character is unknown.
    pub fn run(&self, progress: impl Fn(usize, usize) + Sync) -> Result<Findings, BuildError> {
        let venues = self.venues()?;
        let done = AtomicUsize::new(0);
        // Until the starters are known, every move stands for one.
        let moves: usize = venues.iter().map(|venue| venue.character().moves().len()).sum();
        let advance = |parts| progress(done.fetch_add(1, Ordering::Relaxed) + 1, parts);
        let open = |venue| {
            let starters = self.open(venue);
            advance(venues.len() + moves);
            starters.into_iter().map(move |(starter, openings)| (venue, starter, openings))
        };
        let parts: Vec<_> = venues.par_iter().flat_map_iter(open).collect();
        let count = venues.len() + parts.len();
        let grow = |(venue, starter, openings)| {
            let harvest = Tree::new(venue, openings, self.effort).grow();
            advance(count);
            Part { venue, starter, harvest }
        };
        let parts: Vec<_> = parts.into_par_iter().with_max_len(1).map(grow).collect();
        Ok(Findings::gather(&venues, &parts))
    }

    fn venues(&self) -> Result<Vec<Venue>, BuildError> {
        let find =
            |name: &Option<String>| name.as_deref().map(|it| named(self.kit, it)).transpose();
        let (only, defender) = (find(&self.character)?, find(&self.defender)?);
        let mut venues = Vec::new();
        for attacker in only.map_or(self.kit.characters(), std::slice::from_ref) {
            let picks = [attacker, defender.unwrap_or(attacker)].map(Character::name);
            for place in [Place::MidScreen, Place::Corner] {
                venues.extend(Venue::with_and_without_meter(self.kit, picks, place)?);
            }
        }
        Ok(venues)
    }

    /// The ways to land a first hit, by its move.
    fn open(&self, venue: &Venue) -> BTreeMap<AbilityId, Vec<Landing>> {
        let mut bout = Bout::new(venue);
        let charge = venue.repertoire.opening_charge();
        bout.play(&charge);
        let least = OPENING_TICKS_PER_MOVE * venue.character().moves().len() as u64;
        let mut starters: BTreeMap<_, Vec<_>> = BTreeMap::new();
        let outlets = gap::search(&mut bout, venue.repertoire.rest, least.max(self.effort));
        for mut landing in outlets.landings {
            landing.inputs.splice(..0, charge.iter().copied());
            starters.entry(landing.score.starter).or_default().push(landing);
        }
        starters
    }
}

/// What came of one starter in one venue.
struct Part<'a> {
    venue: &'a Venue,
    starter: AbilityId,
    harvest: Harvest,
}

impl Part<'_> {
    fn has_loop_within(&self, other: &Loop) -> bool {
        self.harvest.infinites.iter().any(|known| known.moves.is_subset(&other.moves))
    }
}
