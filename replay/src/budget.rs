//! The limits on the work and the memory that a replay may ask for, unless it is trusted.

use hitstop_core::{Content, FrameHasher, Player, Setup, Simulation, SimulationExt};

use crate::Rejection;

/// What a match may average a frame.
const UNITS_PER_FRAME: u64 = 1000;
/// How far a busy stretch may run ahead of that average.
const RESERVE_UNITS: u64 = 2_000_000;
/// What a whole replay may take.
const TOTAL_UNITS: u64 = 500_000_000;
/// For this long, pinned rules may take whatever work they allow themselves.
const PINNED_SECONDS: u32 = 60 * 60;

/// What loading the content may take.
const CONTENT_MEMORY_BYTES: u64 = 96 << 20;

/// How long bots play to find a game's pace. Only the second half counts, once effects have built
/// up.
const TRIAL_FRAMES: u64 = 1200;

/// What is left of the work that a replay may take.
#[derive(Clone, Debug)]
pub(crate) struct Budget {
    limit: Limit,
    total: u64,
}

#[derive(Clone, Debug)]
enum Limit {
    /// A token bucket beside the total. Quiet frames cannot save up more than the reserve, so
    /// content that is made to be slow is refused soon after it turns slow, however long the replay.
    Untrusted {
        reserve: u64,
    },
    /// The rules bound each frame, so only the length is the upload's to choose. The total applies
    /// once the free frames are over.
    Pinned {
        free_frames: u32,
    },
    Trusted,
}

impl Budget {
    pub(crate) const fn new(trusted: bool) -> Self {
        let limit =
            if trusted { Limit::Trusted } else { Limit::Untrusted { reserve: RESERVE_UNITS } };
        Self { limit, total: TOTAL_UNITS }
    }

    pub(crate) const fn pinned(tick_rate: u32) -> Self {
        Self {
            limit: Limit::Pinned { free_frames: PINNED_SECONDS * tick_rate },
            total: TOTAL_UNITS,
        }
    }

    /// A replay's own content, held to the limit on memory.
    pub(crate) fn limit(&self, content: Content) -> Content {
        match self.limit {
            Limit::Trusted => content,
            _ => content.with_memory_limit(CONTENT_MEMORY_BYTES),
        }
    }

    /// Pays for one frame.
    #[inline]
    pub(crate) fn spend(&mut self, cost: u64) -> Result<(), Rejection> {
        let within_total = cost <= self.total;
        self.total = self.total.saturating_sub(cost);
        match &mut self.limit {
            Limit::Untrusted { reserve } => {
                let left = (*reserve + UNITS_PER_FRAME).checked_sub(cost).filter(|_| within_total);
                *reserve = left.ok_or_else(exhausted)?.min(RESERVE_UNITS);
            }
            Limit::Pinned { free_frames: 0 } if !within_total => return Err(too_long()),
            Limit::Pinned { free_frames } => *free_frames = free_frames.saturating_sub(1),
            Limit::Trusted => {}
        }
        Ok(())
    }

    /// Starts the total again, so that playing the same frames over and over does not use it up.
    pub(crate) fn renew(&mut self) {
        self.total = TOTAL_UNITS;
    }
}

/// The work of the frame that `game` has just stepped and `hasher` has hashed.
#[inline]
pub(crate) fn frame_work<G: Simulation>(game: &G, hasher: &FrameHasher<G>) -> u64 {
    game.work().saturating_add(hasher.work())
}

#[cold]
fn exhausted() -> Rejection {
    Rejection::unsupported(format!(
        "playing it is past the limit on work ({UNITS_PER_FRAME} units a frame, {RESERVE_UNITS} in \
         reserve, {TOTAL_UNITS} in all); pin its content with `verify --content`, or lift the limit \
         with `--trusted`"
    ))
}

#[cold]
fn too_long() -> Rejection {
    Rejection::unsupported(format!(
        "playing it is past the limit on work ({TOTAL_UNITS} units, for a match of over an hour); \
         for a file that you trust, lift it with `--trusted`"
    ))
}

/// Why honest replays of this content would be past the limits for content that is not
/// [pinned](crate::VerifyOptions::with_content), if they would. `rules` are those of `content`.
///
/// It loads the content again, within the limit on memory, and lets bots play 1,200 frames of the
/// default match. Heavier picks or a heavier late game can still pass the limit on work.
pub fn needs_pinning<G: Simulation>(content: &Content, rules: &G::Rules) -> Option<String> {
    let mut budget = Budget::new(false);
    if G::load(&budget.limit(content.clone())).is_err_and(|error| error.is_past_limit()) {
        return Some(format!("loading it takes more than {} MiB", CONTENT_MEMORY_BYTES >> 20));
    }
    let mut game = G::new(rules, &Setup::new(1).with_endless(true)).ok()?;
    let players = Player::all(G::players(rules));
    let mut bots: Vec<_> = players.map(|player| game.bot_or_masher(player, 1)).collect();
    let (mut hasher, mut late_units) = (FrameHasher::new(), 0u64);
    let too_slow = || format!("a match takes more than {UNITS_PER_FRAME} units of work a frame");
    for frame in 0..TRIAL_FRAMES {
        let inputs: Vec<_> = bots.iter_mut().map(|bot| bot.input(&game)).collect();
        game.step(&inputs);
        hasher.hash_live(&game);
        let work = frame_work(&game, &hasher);
        if budget.spend(work).is_err() {
            return Some(too_slow());
        }
        late_units += if frame >= TRIAL_FRAMES / 2 { work } else { 0 };
    }
    (late_units > UNITS_PER_FRAME * (TRIAL_FRAMES / 2)).then(too_slow)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many frames of this cost are paid for.
    fn frames(budget: &mut Budget, work: u64) -> usize {
        (0..).take_while(|_| budget.spend(work).is_ok()).count()
    }

    #[test]
    fn quiet_frames_save_up_no_more_than_the_reserve() {
        let mut budget = Budget::new(false);
        (0..100_000).for_each(|_| budget.spend(1).unwrap());
        assert_eq!(frames(&mut budget, UNITS_PER_FRAME + 10_000), 200);
    }

    #[test]
    fn staying_just_within_the_average_ends_at_the_total() {
        assert_eq!(frames(&mut Budget::new(false), UNITS_PER_FRAME), 500_000);
    }

    #[test]
    fn pinned_rules_get_an_hour_at_any_pace_and_then_what_is_left_of_the_total() {
        assert_eq!(frames(&mut Budget::pinned(60), 1_000_000), 216_000);
        assert_eq!(frames(&mut Budget::pinned(60), 1000), 500_000);
    }
}
