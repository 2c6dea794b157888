//! The plain-data records that make up an actor. Each pool is kept in serial order, which is oldest
//! first.

use bytemuck::{Pod, Zeroable};

use super::actor::{Actor, PoolSizes};
use super::list::{List, Record};
use crate::codec::sparse;
use crate::extend::TaskState;
use crate::rules::script::{Address, MAX_COUNTERS};
use crate::{
    AbilityId, ActorId, Context, DecodeError, Decoder, EffectId, Encoder, Field, Limit, Num, Tag,
    TemplateId, Values,
};

use crate::serial::{CueSerial, GrantSerial, InstanceSerial, RunSerial, TaskSerial};
use crate::spec::Details;

/// The tick of a timer that is not running.
pub(crate) const NEVER: u32 = u32::MAX;

/// The most targets in the list that a run's tasks share under the first behaviour version.
pub(crate) const SHARED_TARGETS: usize = 16;

/// A `bool` that is plain data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Flag(u8);

impl Flag {
    #[inline]
    pub(crate) fn get(self) -> bool {
        self.0 != 0
    }
}

impl From<bool> for Flag {
    #[inline]
    fn from(value: bool) -> Self {
        Self(value.into())
    }
}

impl Field for Flag {
    fn encode(&self, out: &mut Encoder) {
        self.get().encode(out);
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        bool::decode(input).map(Self::from)
    }
}

/// An ability's input: a mask with one bit, or none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct InputBit(u8);

impl InputBit {
    pub(crate) fn new(bit: Option<u8>) -> Self {
        Self(bit.filter(|&bit| bit < 64).map_or(0, |bit| bit + 1))
    }

    pub(crate) fn mask(self) -> u64 {
        self.0.checked_sub(1).map_or(0, |bit| 1 << bit)
    }
}

impl Field for InputBit {
    fn encode(&self, out: &mut Encoder) {
        self.0.encode(out);
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        input.count(64).map(|code| Self(code as u8))
    }
}

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Head {
    pub(crate) id: ActorId,
    pub(crate) template: TemplateId,
    /// The number of the player that it stands for, or 0.
    pub(crate) player: u8,
    pub(crate) suppress_cues: Flag,
    pub(crate) level: Num,
    /// Which of the seed's random streams it draws from, and how far it has got.
    pub(crate) stream: u32,
    pub(crate) last_serial: u32,
    pub(crate) draws: u64,
    /// The input bits that are down.
    pub(crate) input: u64,
    /// While it is frozen, its clock's reading; otherwise how far that is behind the world's.
    pub(crate) clock: u32,
    /// A cache: how many effects freeze it.
    pub(crate) freezes: u16,
    /// Set only inside `despawn`.
    pub(crate) leaving: Flag,
    /// Whether its values and inhibitions may be out of date, until the next tick catches up.
    pub(crate) behind: Flag,
    pub(crate) padding: u32,
    /// Once it has despawned, the next tick at which it may be forgotten; until then 0.
    pub(crate) remembered_until: u32,
}

sparse!(Head { last_serial, player, clock, draws, input, level, stream, suppress_cues, remembered_until, behind }
    skip { id, template, freezes, leaving, padding });

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Value {
    pub(crate) base: Num,
    pub(crate) current: Num,
}

/// An exact tag that the actor holds. Only `loose` is state; `count` is a cache.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct TagCount {
    pub(crate) tag: Tag,
    pub(crate) loose: u16,
    pub(crate) count: u32,
}

/// A lasting effect on the actor. Its timers are ticks of the clock that the effect runs on.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Instance {
    pub(crate) serial: InstanceSerial,
    pub(crate) effect: EffectId,
    pub(crate) inhibited: Flag,
    /// Whether its abilities have been granted.
    pub(crate) granting: Flag,
    pub(crate) source: ActorId,
    /// Once a further application has replaced the source that its lasting cues keep, that
    /// source's serial plus one; until then 0.
    pub(crate) first_source: u32,
    pub(crate) level: Num,
    pub(crate) stacks: u32,
    /// The bits of the effect's gates whose modifiers do not count.
    pub(crate) closed_gates: u32,
    pub(crate) duration: u32,
    pub(crate) ends: u32,
    pub(crate) period: u32,
    pub(crate) executes: u32,
}

sparse!(Instance { ends, executes, source, duration, stacks, level, inhibited, period, closed_gates, granting, first_source }
    skip { serial, effect });

/// The details of the instance with this serial, unless they are empty.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct InstanceDetails {
    pub(crate) serial: InstanceSerial,
    pub(crate) padding: u32,
    pub(crate) details: Details,
}

/// The end of one stack under `expiry = "each"`. These are sorted by instance, then by end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct StackEnd {
    pub(crate) instance: InstanceSerial,
    pub(crate) ends: u32,
}

/// An ability that the actor has.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Grant {
    pub(crate) serial: GrantSerial,
    /// The instance that gave it, or none.
    pub(crate) giver: InstanceSerial,
    pub(crate) level: Num,
    pub(crate) ability: AbilityId,
    /// A bit for each of the ability's tag triggers whose tag was there when last looked.
    pub(crate) present: u16,
    /// Its place among the giver's granted abilities.
    pub(crate) place: u8,
    /// Whether `level` counts, and not the actor's.
    pub(crate) has_level: Flag,
    pub(crate) input: InputBit,
    /// It cannot start, and goes when its last run ends.
    pub(crate) leaving: Flag,
}

sparse!(Grant { giver, level, has_level, present, place, input, leaving } skip { serial, ability });

/// One activation of an ability.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Run {
    pub(crate) serial: RunSerial,
    pub(crate) grant: GrantSerial,
    pub(crate) ability: AbilityId,
    pub(crate) input: InputBit,
    pub(crate) target_count: u8,
    /// Both are set only inside `end_run`.
    pub(crate) ending: Flag,
    pub(crate) cancelled: Flag,
    pub(crate) padding: u16,
    pub(crate) target: ActorId,
    pub(crate) instigator: ActorId,
    /// The owner's clock when it started or its input last went down, and how long that was held.
    pub(crate) pressed: u32,
    pub(crate) held: u32,
    pub(crate) level: Num,
    pub(crate) magnitude: Num,
    pub(crate) values: Values,
    pub(crate) context: Context,
    pub(crate) targets: [ActorId; SHARED_TARGETS],
}

sparse!(Run { grant, pressed, target, input, held, level, instigator, magnitude, values, context, target_count, targets }
    skip { serial, ability, ending, cancelled, padding });

/// One branch of a script. Between calls it stands at a wait or a fork.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Task {
    pub(crate) serial: TaskSerial,
    pub(crate) run: RunSerial,
    /// The task that forked it, or none.
    pub(crate) parent: TaskSerial,
    pub(crate) at: Address,
    /// A cache of its run's ability.
    pub(crate) ability: AbilityId,
    /// Whether it is being executed further up the stack, and so is not waiting.
    pub(crate) running: Flag,
    /// Whether the game's task listens for `awaited`.
    pub(crate) listening: Flag,
    pub(crate) awaited: Tag,
    /// How many of its forked branches it still waits for.
    pub(crate) branches: u16,
    /// Counts resumptions, so that code further up the stack can tell that it has moved on.
    pub(crate) round: u32,
    /// Ticks of the owner's clock.
    pub(crate) wakes: u32,
    pub(crate) since: u32,
    /// The address after the start of the timeline that it plays, or 0.
    pub(crate) timeline: Address,
    pub(crate) timeline_since: u32,
    /// A bit for each counter that a loop over targets is using.
    pub(crate) loops: u8,
    /// A bit for each loop depth at which it has searched, and for each at which it aims at the first found.
    pub(crate) found: u8,
    pub(crate) aims: u8,
    pub(crate) padding: u8,
    pub(crate) open_windows: u64,
    /// The value of a watched attribute when the wait began.
    pub(crate) watched: Num,
    pub(crate) counters: [u32; MAX_COUNTERS],
    pub(crate) state: TaskState,
}

sparse!(Task { run, at, wakes, timeline, timeline_since, open_windows, state, parent, branches, since, counters, watched, listening, awaited, loops, found, aims }
    skip { serial, ability, running, round, padding });

/// One target that a search found. These are sorted by run, task and loop depth, and then as found.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Found {
    pub(crate) run: RunSerial,
    /// None for the task that the run began with.
    pub(crate) task: TaskSerial,
    pub(crate) depth: u32,
    pub(crate) actor: ActorId,
}

/// Whose variables follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct VariablesOwner {
    pub(crate) ability: AbilityId,
    pub(crate) padding: u16,
    /// None if they last between runs.
    pub(crate) run: RunSerial,
}

/// A caller value for which an instance's details have no room. These are sorted by instance and tag.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct SpilledValue {
    pub(crate) instance: InstanceSerial,
    pub(crate) tag: Tag,
    pub(crate) padding: u16,
    pub(crate) value: Num,
}

/// A lasting cue that no effect accounts for.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ManualCue {
    pub(crate) serial: CueSerial,
    /// The run that it ends with, or none.
    pub(crate) run: RunSerial,
    pub(crate) source: ActorId,
    pub(crate) tag: Tag,
    pub(crate) padding: u16,
    pub(crate) magnitude: Num,
    pub(crate) context: Context,
}

sparse!(ManualCue { run, source, magnitude, context } skip { serial, tag, padding });

const _: () = {
    assert!(size_of::<Head>() == 56);
    assert!(size_of::<Instance>() == 48);
    assert!(size_of::<Grant>() == 24);
    assert!(size_of::<Task>() == 144);
};

macro_rules! records {
    ($($record:ident: $serial:ident in $pool:ident up to $limit:ident;)*) => {$(
        impl Record for $record {
            type Serial = $serial;
            const LIMIT: Limit = Limit::$limit;

            #[inline(always)]
            fn serial(&self) -> $serial {
                self.serial
            }

            #[inline(always)]
            fn of(actor: &Actor) -> &List<Self> {
                &actor.$pool
            }

            #[inline(always)]
            fn pool_size(sizes: &PoolSizes) -> usize {
                sizes.$pool
            }
        }
    )*};
}

records! {
    Instance: InstanceSerial in instances up to Instances;
    Grant: GrantSerial in grants up to Abilities;
    Run: RunSerial in runs up to Running;
    Task: TaskSerial in tasks up to Tasks;
    ManualCue: CueSerial in cues up to Cues;
}
