//! What each piece of work costs.
//!
//! A unit of fuel is roughly a nanosecond or two. When a tick runs out is part of how a game plays,
//! so a change to any charge is a change of behaviour, and no charge may depend on a cache. Only
//! this file can make a [`Fuel`] from a number.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Mul};

use crate::TagQuery;
use crate::formula::Compiled;

/// An amount of work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Fuel(u64);

macro_rules! charges {
    ($($(#[$doc:meta])+ $name:ident = $units:literal,)*) => {
        $($(#[$doc])+ pub(crate) const $name: Fuel = Fuel($units);)*
    };
}

charges! {
    // What a tick has.
    /// The allowance for each step of the budget.
    ALLOWED_PER_STEP = 2000,
    /// The most that a tick is allowed.
    ALLOWED_AT_MOST = 200_000_000,
    /// One unit of `World::work`.
    WORK_UNIT = 32,
    /// Each actor and event, in `World::work` only.
    WORK_RECORD = 4,
    /// Each instance, run and task of the actor that takes a step.
    STEP_RECORD = 1,

    // Attributes.
    /// Each value that a change makes stale.
    STALE_VALUE = 8,
    /// Each attribute that a stale value bounds.
    STALE_BOUND = 1,
    /// Each actor whose held modifiers are searched for what they read.
    READER_ACTOR = 1,
    /// Each instance in that search.
    READER_INSTANCE = 1,
    /// Each modifier in that search.
    READER_MODIFIER = 1,
    /// Each read in that search.
    READER_READ = 1,
    /// Each current value that held modifiers may change.
    CURRENT_VALUE = 1,
    /// Each instance, for each channel of such a value.
    CHANNEL_INSTANCE = 1,
    /// Each held modifier, for each channel of such a value.
    CHANNEL_MODIFIER = 1,
    /// Each stack, up to 64, of a held modifier that counts.
    HELD_STACK = 1,
    /// Each threshold that is crossed.
    THRESHOLD = 1024,
    /// Each instance, for each attribute that an effect gives or takes away.
    GRANTED_ATTRIBUTE = 4,
    /// Each attribute of an actor that catches up after a tick ran out of fuel.
    CATCH_UP_ATTRIBUTE = 1,
    /// Each instance and run, when a formula reads stacks, time left or activity.
    FORMULA_RECORD = 1,

    // Tags.
    /// Each change to the count of a tag.
    TAG_CHANGE = 8,
    /// Each eight tags that the actor then holds.
    TAG_SHIFT = 1,
    /// Each instance whose `ongoing` and `removed_when` are tested.
    RETEST = 1,
    /// Each instance that this switches or removes.
    RETEST_CHANGE = 256,

    // Effects.
    /// Each modifier that executes.
    EXECUTED_MODIFIER = 16,
    /// Each step of a calculation.
    CALCULATION_STEP = 16,
    /// Each instance that a removal looks at, unless it tests tags.
    REMOVAL_TEST = 1,
    /// Each stack that is added with an end of its own.
    STACK_END = 1,
    /// Each four such ends that the actor then has.
    STACK_END_SHIFT = 1,
    /// Each instance and each of its stack thresholds, when one is crossed.
    STACK_THRESHOLD = 1,
    /// Each caller value that does not fit in its spec.
    SPILLED_VALUE = 128,
    /// Each such value that an actor keeps, when an instance takes new ones.
    SPILLED_SHIFT = 4,

    // Abilities.
    /// Each grant that is looked at, to start or revoke some.
    GRANT_TEST = 1,
    /// Each tag trigger that is tested.
    TRIGGER_TEST = 8,
    /// Each tag in a `blocks` that is tested.
    BLOCK_TEST = 4,
    /// Each tag in a `cancels`, for each run.
    CANCEL_TEST = 4,
    /// Each cooldown tag that is tested.
    COOLDOWN_TEST = 4,
    /// Each modifier of a cost that is tested.
    COST_MODIFIER = 64,

    // Scripts.
    /// Each instruction that is not a step as written, such as a loop's jump.
    JOINT = 16,
    /// Each actor that a search for targets may look at.
    TARGET_CANDIDATE = 4,
    /// Each target that an actor holds, when a search or a loop's round changes its lists.
    TARGET_SHIFT = 1,
    /// Each task that may be watching an actor that has changed.
    WATCHER = 4,
    /// Each instance of that actor, for each such task.
    WATCHER_INSTANCE = 1,
    /// Each task of the actor, whenever one stops.
    TASK_STOP = 4,

    // Cues.
    /// Each cue that is raised.
    CUE = 64,
    /// Each tag of its source and its target.
    CUE_TAG = 8,
    /// Each instance and manual cue, when a lasting cue is numbered among its twins.
    CUE_TWIN_TEST = 1,
    /// Each held modifier of an effect whose lasting cue starts or stops.
    CUE_MODIFIER = 1,
}

/// Evaluating a formula. The compiler counts its parts, and more for the slow functions.
#[inline]
pub(crate) fn formula(formula: &Compiled) -> Fuel {
    Fuel(formula.cost.into())
}

/// Testing a query. The compiler counts its parts.
#[inline]
pub(crate) fn query(query: &TagQuery) -> Fuel {
    Fuel(query.cost.into())
}

/// Testing a query, if there is one.
#[inline]
pub(crate) fn optional_query(optional: Option<&TagQuery>) -> Fuel {
    optional.map_or(Fuel::NONE, query)
}

impl Fuel {
    pub(crate) const NONE: Self = Self(0);

    /// How many whole times `unit` fits in it.
    pub(crate) fn in_units_of(self, unit: Self) -> u64 {
        self.0 / unit.0
    }
}

impl Add for Fuel {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl AddAssign for Fuel {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl Mul<usize> for Fuel {
    type Output = Self;

    #[inline(always)]
    fn mul(self, count: usize) -> Self {
        Self(self.0 * count as u64)
    }
}

impl Sum for Fuel {
    #[inline]
    fn sum<I: Iterator<Item = Self>>(charges: I) -> Self {
        charges.fold(Self::NONE, Add::add)
    }
}
