//! The plain-data records that make up an actor. Serial numbers come from the actor's own counter,
//! and each pool is kept in serial order, which is oldest first.

use bytemuck::{Pod, Zeroable};

use crate::codec::sparse;
use crate::extend::TaskState;
use crate::rules::script::{Address, MAX_COUNTERS};
use crate::rules::tables::MAX_VARIABLES;
use crate::spec::Details;
use crate::{
    AbilityId, ActorId, Context, DecodeError, Decoder, EffectId, Encoder, Field, Num, Tag,
    TemplateId, Values,
};

/// The tick of a timer that is not running.
pub(super) const NEVER: u32 = u32::MAX;
/// The most targets that one run of an ability holds.
pub(super) const MAX_TARGETS: usize = 16;

/// A `bool` that is plain data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Flag(u8);

impl Flag {
    #[inline]
    pub(super) fn get(self) -> bool {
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
pub(super) struct InputBit(u8);

impl InputBit {
    pub(super) fn new(bit: Option<u8>) -> Self {
        Self(bit.filter(|&bit| bit < 64).map_or(0, |bit| bit + 1))
    }

    pub(super) fn mask(self) -> u64 {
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
pub(super) struct Head {
    pub(super) id: ActorId,
    pub(super) template: TemplateId,
    /// The number of the player that it stands for, or 0.
    pub(super) player: u8,
    pub(super) suppress_cues: Flag,
    pub(super) level: Num,
    /// Which of the seed's random streams it draws from, and how far it has got.
    pub(super) stream: u32,
    pub(super) last_serial: u32,
    pub(super) draws: u64,
    /// The input bits that are down.
    pub(super) input: u64,
    /// While it is frozen, its clock's reading; otherwise how far that is behind the world's.
    pub(super) clock: u32,
    /// A cache: how many effects freeze it.
    pub(super) freezes: u16,
    /// Set only inside `despawn`.
    pub(super) leaving: Flag,
    /// Whether its values and inhibitions may be out of date, until the next tick catches up.
    pub(super) behind: Flag,
    /// Set only inside `forget_vanished`: whether an instance came from it.
    pub(super) needed: Flag,
    pub(super) padding: [u8; 3],
    /// Once it has vanished, the next tick at which it may be forgotten; until then 0.
    pub(super) remembered_until: u32,
}

sparse!(Head { last_serial, player, clock, draws, input, level, stream, suppress_cues, remembered_until, behind }
    skip { id, template, freezes, leaving, needed, padding });

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Value {
    pub(super) base: Num,
    pub(super) current: Num,
}

/// An exact tag that the actor holds. Only `loose` is state; `count` is a cache.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct TagCount {
    pub(super) tag: Tag,
    pub(super) loose: u16,
    pub(super) count: u32,
}

/// A lasting effect on the actor. Its timers are ticks of the clock that the effect runs on.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Instance {
    pub(super) serial: u32,
    pub(super) effect: EffectId,
    pub(super) inhibited: Flag,
    /// Whether its abilities have been granted.
    pub(super) granting: Flag,
    pub(super) source: ActorId,
    /// Once a further application has replaced the source that its lasting cues keep, that
    /// source's serial plus one; until then 0.
    pub(super) first_source: u32,
    pub(super) level: Num,
    pub(super) stacks: u32,
    /// The bits of the effect's gates whose modifiers do not count.
    pub(super) closed_gates: u32,
    pub(super) duration: u32,
    pub(super) ends: u32,
    pub(super) period: u32,
    pub(super) executes: u32,
}

sparse!(Instance { ends, executes, source, duration, stacks, level, inhibited, period, closed_gates, granting, first_source }
    skip { serial, effect });

/// The details of the instance with this serial, unless they are empty.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct InstanceDetails {
    pub(super) serial: u32,
    pub(super) padding: u32,
    pub(super) details: Details,
}

/// The end of one stack under `expiry = "each"`. These are sorted by instance, then by end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub(super) struct StackEnd {
    pub(super) instance: u32,
    pub(super) ends: u32,
}

/// An ability that the actor has.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Grant {
    pub(super) serial: u32,
    /// The serial of the instance that gave it, or 0.
    pub(super) giver: u32,
    pub(super) level: Num,
    pub(super) ability: AbilityId,
    /// A bit for each of the ability's tag triggers whose tag was there when last looked.
    pub(super) present: u16,
    /// Its place among the giver's granted abilities.
    pub(super) place: u8,
    /// Whether `level` counts, and not the actor's.
    pub(super) has_level: Flag,
    pub(super) input: InputBit,
    /// It cannot start, and goes when its last run ends.
    pub(super) leaving: Flag,
}

sparse!(Grant { giver, level, has_level, present, place, input, leaving } skip { serial, ability });

/// One activation of an ability.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Run {
    pub(super) serial: u32,
    pub(super) grant: u32,
    pub(super) ability: AbilityId,
    pub(super) input: InputBit,
    pub(super) target_count: u8,
    /// Both are set only inside `end_run`.
    pub(super) ending: Flag,
    pub(super) cancelled: Flag,
    pub(super) padding: u16,
    pub(super) target: ActorId,
    pub(super) instigator: ActorId,
    /// The owner's clock when it started or its input last went down, and how long that was held.
    pub(super) pressed: u32,
    pub(super) held: u32,
    pub(super) level: Num,
    pub(super) magnitude: Num,
    pub(super) values: Values,
    pub(super) context: Context,
    pub(super) targets: [ActorId; MAX_TARGETS],
}

sparse!(Run { grant, pressed, target, input, held, level, instigator, magnitude, values, context, target_count, targets }
    skip { serial, ability, ending, cancelled, padding });

/// One branch of a script. Between calls it stands at a wait or a fork.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Thread {
    pub(super) serial: u32,
    pub(super) run: u32,
    /// The serial of the thread that forked it, or 0.
    pub(super) parent: u32,
    pub(super) at: Address,
    /// A cache of its run's ability.
    pub(super) ability: AbilityId,
    /// Whether it is being executed further up the stack, and so is not waiting.
    pub(super) running: Flag,
    /// Whether the game's task listens for `awaited`.
    pub(super) listening: Flag,
    pub(super) awaited: Tag,
    /// How many of its forked branches it still waits for.
    pub(super) branches: u16,
    /// Counts resumptions, so that code further up the stack can tell that it has moved on.
    pub(super) round: u32,
    /// Ticks of the owner's clock.
    pub(super) wakes: u32,
    pub(super) since: u32,
    /// The address after the start of the timeline that it plays, or 0.
    pub(super) timeline: Address,
    pub(super) timeline_since: u32,
    pub(super) padding: u32,
    pub(super) open_windows: u64,
    /// The value of a watched attribute when the wait began.
    pub(super) watched: Num,
    pub(super) counters: [u32; MAX_COUNTERS],
    pub(super) state: TaskState,
}

sparse!(Thread { run, at, wakes, timeline, timeline_since, open_windows, state, parent, branches, since, counters, watched, listening, awaited }
    skip { serial, ability, running, round, padding });

/// An ability's variables.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Variables {
    /// The serial of the run that they belong to, or 0 if they last between runs.
    pub(super) run: u32,
    pub(super) ability: AbilityId,
    pub(super) padding: u16,
    pub(super) values: [Num; MAX_VARIABLES],
}

/// A lasting cue that no effect accounts for.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ManualCue {
    pub(super) serial: u32,
    /// The serial of the run that it ends with, or 0.
    pub(super) run: u32,
    pub(super) source: ActorId,
    pub(super) tag: Tag,
    pub(super) padding: u16,
    pub(super) magnitude: Num,
    pub(super) context: Context,
}

sparse!(ManualCue { run, source, magnitude, context } skip { serial, tag, padding });

const _: () = {
    assert!(size_of::<Head>() == 56);
    assert!(size_of::<Instance>() == 48);
    assert!(size_of::<Grant>() == 24);
    assert!(size_of::<Thread>() == 144);
};
