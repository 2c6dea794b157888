//! One actor's state, but for the game's data. It can be saved and encoded by itself.

use bytemuck::Pod;

use super::list::{List, Place};
use super::records::{
    Found, Grant, Head, Instance, InstanceDetails, ManualCue, Run, SpilledValue, StackEnd,
    TagCount, Task, Value,
};
use crate::rules::Tables;
use crate::rules::script::{Action, Instruction};
use crate::serial::{GrantSerial, InstanceSerial, RunSerial, TaskSerial};
use crate::spec::Details;
use crate::tag::TagRange;
use crate::{ActorId, AttributeId, Fix, Tag, TagQuery};

/// The most that a world sets aside for pools that may never fill.
const MAX_RESERVED_BYTES: u64 = 64 << 20;

macro_rules! pools {
    ($($(#[$doc:meta])* $pool:ident: $list:ident<$record:ty>,)*) => {
        #[derive(Debug, Default)]
        pub(crate) struct Actor {
            pub(crate) head: Head,
            $($(#[$doc])* pub(crate) $pool: $list<$record>,)*
        }

        /// An actor, live or in a snapshot.
        #[derive(Clone, Copy)]
        pub(crate) struct ActorRef<'a> {
            pub(crate) head: &'a Head,
            $(pub(crate) $pool: &'a [$record],)*
        }

        /// How many records each of an actor's pools can hold.
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct PoolSizes {
            $(pub(crate) $pool: usize,)*
        }

        /// How many records each pool holds. It is a whole number of words.
        type Lengths = [u32; [$(stringify!($pool)),*].len() + 1];

        impl PoolSizes {
            /// The most bytes that an actor takes, live or saved.
            pub(crate) fn bytes(&self) -> u64 {
                (size_of::<Head>() + size_of::<Lengths>()) as u64
                    $(+ self.$pool as u64 * size_of::<$record>() as u64)*
            }

            /// The room that each of this many actors starts with: all of it, unless together they
            /// would reserve more than [`MAX_RESERVED_BYTES`]. Then each pool has its share of that,
            /// and grows when it must.
            pub(crate) fn reserved_among(&self, actors: u32) -> Self {
                let wanted = (self.bytes() * u64::from(actors)).max(MAX_RESERVED_BYTES);
                let share = |size: usize| (size as u64 * MAX_RESERVED_BYTES / wanted) as usize;
                Self { $($pool: share(self.$pool),)* }
            }
        }

        impl Actor {
            pub(crate) fn new(sizes: &PoolSizes) -> Self {
                Self { head: Head::default(), $($pool: $list::with_capacity(sizes.$pool),)* }
            }

            pub(crate) fn clear(&mut self) {
                $(self.$pool.clear();)*
            }

            /// How many words [`save`](Self::save) fills.
            #[inline]
            pub(crate) fn saved_words(&self) -> usize {
                (size_of::<Head>() + size_of::<Lengths>() $(+ size_of_val(&*self.$pool))*) / 8
            }

            /// Copies the live records to the start of `words`.
            #[inline(always)]
            pub(crate) fn save(&self, mut words: &mut [u64]) {
                let lengths: Lengths = [$(self.$pool.len() as u32,)* 0];
                put(&mut words, &[self.head]);
                put(&mut words, &[lengths]);
                $(if !self.$pool.is_empty() {
                    put(&mut words, &self.$pool);
                })*
            }

            pub(crate) fn is_same_as(&self, saved: ActorRef<'_>) -> bool {
                same_bytes(&[self.head], &[*saved.head])
                    $(&& same_bytes(&self.$pool, saved.$pool))*
            }

            #[inline]
            pub(crate) fn restore(&mut self, saved: ActorRef<'_>) {
                self.head = *saved.head;
                self.clear();
                $(if !saved.$pool.is_empty() {
                    self.$pool.extend_from_slice(saved.$pool);
                })*
            }
        }

        impl<'a> ActorRef<'a> {
            /// Reads what [`Actor::save`] wrote.
            #[inline(always)]
            pub(crate) fn new(mut words: &'a [u64]) -> Self {
                let head = &take::<Head>(&mut words, 1)[0];
                let [$($pool,)* _] = take::<Lengths>(&mut words, 1)[0];
                Self { head, $($pool: take(&mut words, $pool as usize),)* }
            }
        }
    };
}

pools! {
    /// In the order of its template's attributes.
    values: List<Value>,
    /// In tag order.
    tags: Vec<TagCount>,
    instances: List<Instance>,
    details: Vec<InstanceDetails>,
    spilled: Vec<SpilledValue>,
    stack_ends: Vec<StackEnd>,
    grants: List<Grant>,
    runs: List<Run>,
    tasks: List<Task>,
    targets: Vec<Found>,
    /// For each ability that has written one, a header word and then its variables.
    variables: Vec<u64>,
    cues: List<ManualCue>,
    /// The records of the game's pools, each a header word and then its own.
    records: Vec<u64>,
}

/// Fills the start of `words`, and moves past it. Every record is a whole number of words.
#[inline]
fn put<T: Pod>(words: &mut &mut [u64], records: &[T]) {
    let (filled, rest) = std::mem::take(words).split_at_mut(size_of_val(records) / 8);
    bytemuck::cast_slice_mut(filled).copy_from_slice(bytemuck::cast_slice::<T, u8>(records));
    *words = rest;
}

/// Reads what [`put`] wrote, and moves past it.
#[inline]
fn take<'a, T: Pod>(words: &mut &'a [u64], records: usize) -> &'a [T] {
    let (taken, rest) = words.split_at(records * (size_of::<T>() / 8));
    *words = rest;
    bytemuck::cast_slice(taken)
}

/// Reads a byte of each of the first few cache lines of some records.
#[inline(always)]
pub(super) fn prefetch<T: Pod>(records: &[T]) {
    const LINE_BYTES: usize = 64;
    let bytes = bytemuck::cast_slice::<T, u8>(records);
    let mut read = bytes.last().copied().unwrap_or(0);
    for line in 0..16 {
        let Some(byte) = bytes.get(line * LINE_BYTES) else { break };
        read |= byte;
    }
    std::hint::black_box(read);
}

fn same_bytes<T: Pod>(one: &[T], other: &[T]) -> bool {
    one.len() == other.len()
        && (one.is_empty()
            || bytemuck::cast_slice::<T, u8>(one) == bytemuck::cast_slice::<T, u8>(other))
}

impl PoolSizes {
    /// A pool that the content cannot use gets no room.
    pub(crate) fn new(rules: &Tables) -> Self {
        let capacity = &rules.capacity;
        let if_abilities = |size: u32| if rules.abilities.is_empty() { 0 } else { size as usize };
        let instances = capacity.instances as usize;
        let variables = rules.abilities.iter().map(|ability| ability.variables.len());
        let with_variables = variables.clone().filter(|&count| count > 0).count();
        let owners = with_variables.min(capacity.abilities as usize) + capacity.running as usize;
        let is_search =
            |step: &Instruction| matches!(step, Instruction::Act(Action::FindTargets { .. }));
        let keeps_lists = rules.names.behaviour.has(Fix::BranchTargets)
            && rules.abilities.iter().flat_map(|ability| &ability.code).any(is_search);
        let layout = &rules.extensions.layout;
        Self {
            values: rules
                .templates
                .iter()
                .map(|template| template.attributes.len())
                .max()
                .unwrap_or(0),
            tags: rules.names.tags.iter().len(),
            instances,
            details: instances,
            spilled: instances * rules.spilled_values(),
            stack_ends: if rules.uses.stack_ends {
                instances * capacity.stacks as usize
            } else {
                0
            },
            grants: if_abilities(capacity.abilities),
            runs: if_abilities(capacity.running),
            tasks: if_abilities(capacity.tasks),
            targets: if keeps_lists { capacity.targets as usize } else { 0 },
            variables: variables
                .max()
                .filter(|&most| most > 0)
                .map_or(0, |most| owners * (1 + most)),
            cues: capacity.cues as usize,
            records: layout.record_words(),
        }
    }
}

/// The bytes of state that a world of these rules can reach.
pub(crate) fn reachable_bytes(rules: &Tables) -> u64 {
    let layout = &rules.extensions.layout;
    let actor = PoolSizes::new(rules).bytes() + layout.actor_words() as u64 * 8;
    actor * u64::from(rules.capacity.actors) + layout.world_words() as u64 * 8
}

impl Actor {
    /// Whether it has been despawned, and is kept only for its last values.
    #[inline]
    pub(crate) fn is_despawned(&self) -> bool {
        self.head.remembered_until != 0
    }

    /// Reads the records that most ticks use. Done for many actors in a row, their cache misses
    /// overlap, where the work itself would wait for each in turn.
    #[inline]
    pub(crate) fn prefetch(&self) {
        prefetch(&self.instances);
        prefetch(&self.values);
        prefetch(&self.tags);
    }

    /// The place of an attribute in `values`, if the actor has it.
    #[inline]
    pub(crate) fn place(&self, rules: &Tables, attribute: AttributeId) -> Option<Place<Value>> {
        let places = &rules.templates[self.head.template.index()].places;
        match places.get(attribute.index()) {
            Some(&Some(place)) => Some(Place::new(place.into())),
            _ if rules.uses.granted_attributes => self.granted_place(rules, attribute),
            _ => None,
        }
    }

    #[cold]
    fn granted_place(&self, rules: &Tables, attribute: AttributeId) -> Option<Place<Value>> {
        self.reserved_place(rules, attribute)
            .filter(|_| self.granted_by(rules, attribute) > Some(0))
    }

    /// The place that an attribute has in `values` whenever the actor has it.
    pub(crate) fn reserved_place(
        &self,
        rules: &Tables,
        attribute: AttributeId,
    ) -> Option<Place<Value>> {
        rules.templates[self.head.template.index()]
            .attributes
            .binary_search(&attribute)
            .ok()
            .map(Place::new)
    }

    /// How many instances give it an attribute, unless that is one of its own.
    pub(crate) fn granted_by(&self, rules: &Tables, attribute: AttributeId) -> Option<usize> {
        let own = rules.templates[self.head.template.index()].places.get(attribute.index());
        let gives = |instance: &&Instance| {
            rules.effects[instance.effect.index()]
                .granted_attributes
                .binary_search(&attribute)
                .is_ok()
        };
        own.copied().flatten().is_none().then(|| self.uninhibited().filter(gives).count())
    }

    /// An attribute that the actor lacks reads 0.
    #[inline]
    pub(crate) fn value(&self, rules: &Tables, attribute: AttributeId) -> Value {
        self.place(rules, attribute).map(|place| self.values[place]).unwrap_or_default()
    }

    #[inline]
    pub(crate) fn has(&self, range: TagRange) -> bool {
        self.tags.get(self.tag_place(range.first)).is_some_and(|held| held.tag <= range.last)
    }

    #[inline]
    pub(crate) fn satisfies(&self, query: &TagQuery) -> bool {
        query.holds(|range| self.has(range))
    }

    /// How many times it holds exactly this tag.
    pub(crate) fn counts_of(&self, tag: Tag) -> TagCount {
        let held = self.tags.get(self.tag_place(tag)).filter(|held| held.tag == tag);
        held.copied().unwrap_or(TagCount { tag, loose: 0, count: 0 })
    }

    /// Says how many of the counts of a tag that it holds are loose.
    pub(crate) fn set_loose(&mut self, tag: Tag, loose: u16) {
        let place = self.tag_place(tag);
        let held = &mut self.tags[place];
        debug_assert!(held.tag == tag && u32::from(loose) <= held.count);
        held.loose = loose;
    }

    /// Where a tag is, or would go, in `tags`.
    #[inline]
    fn tag_place(&self, tag: Tag) -> usize {
        // Most actors hold few tags, and for those a scan is quicker than bisection.
        if self.tags.len() <= 16 {
            self.tags.iter().position(|held| held.tag >= tag).unwrap_or(self.tags.len())
        } else {
            self.tags.partition_point(|held| held.tag < tag)
        }
    }

    /// Adds to, or takes from, a tag's count, and gives the new count.
    #[inline]
    pub(crate) fn count_tag(&mut self, tag: Tag, add: bool) -> u32 {
        let place = self.tag_place(tag);
        let Some(held) = self.tags.get_mut(place).filter(|held| held.tag == tag) else {
            debug_assert!(add, "a tag is taken that was never given");
            if add {
                self.tags.insert(place, TagCount { tag, loose: 0, count: 1 });
            }
            return add.into();
        };
        held.count = if add { held.count + 1 } else { held.count - 1 };
        let count = held.count;
        if count == 0 {
            self.tags.remove(place);
        }
        count
    }

    /// The place of an instance. Those of a despawned actor are out of reach.
    #[inline]
    pub(crate) fn instance_place(&self, serial: InstanceSerial) -> Option<Place<Instance>> {
        self.instances
            .place_of(|instance| instance.serial == serial)
            .filter(|_| !self.is_despawned())
    }

    #[inline]
    pub(crate) fn details_of(&self, serial: InstanceSerial) -> Option<&Details> {
        details_of(&self.details, serial)
    }

    /// Replaces an instance's details, and gives the old ones.
    #[inline]
    pub(crate) fn replace_details(
        &mut self,
        serial: InstanceSerial,
        new: Option<&Details>,
    ) -> Option<Details> {
        if self.details.is_empty() && new.is_none() {
            return None;
        }
        let place = self.details.partition_point(|held| held.serial < serial);
        let present = self.details.get(place).is_some_and(|held| held.serial == serial);
        let old = present.then(|| self.details.remove(place).details);
        if let Some(&details) = new {
            self.details.insert(place, InstanceDetails { serial, padding: 0, details });
        }
        old
    }

    pub(crate) fn stack_ends_of(&self, serial: InstanceSerial) -> std::ops::Range<usize> {
        stack_ends_of(&self.stack_ends, serial)
    }

    /// Adds `count` stacks that end together, and gives the instance's earliest end.
    pub(crate) fn add_stack_ends(
        &mut self,
        instance: InstanceSerial,
        ends: u32,
        count: u32,
    ) -> u32 {
        let new = StackEnd { instance, ends };
        let place = self.stack_ends.partition_point(|held| *held <= new);
        self.stack_ends.extend(std::iter::repeat_n(new, count as usize));
        self.stack_ends[place..].rotate_right(count as usize);
        self.stack_ends[self.stack_ends_of(instance).start].ends
    }

    /// Drops the earliest ends, and gives the earliest that is left.
    pub(crate) fn drop_stack_ends(&mut self, instance: InstanceSerial, count: u32) -> Option<u32> {
        let all = self.stack_ends_of(instance);
        let dropped = all.len().min(count as usize);
        self.stack_ends.drain(all.start..all.start + dropped);
        (dropped < all.len()).then(|| self.stack_ends[all.start].ends)
    }

    pub(crate) fn grant_place(&self, serial: GrantSerial) -> Option<Place<Grant>> {
        self.grants.search(serial)
    }

    pub(crate) fn run_place(&self, serial: RunSerial) -> Option<Place<Run>> {
        self.runs.place_of(|run| run.serial == serial)
    }

    pub(crate) fn run(&self, serial: RunSerial) -> Option<&Run> {
        self.runs.iter().find(|run| run.serial == serial)
    }

    pub(crate) fn task_place(&self, serial: TaskSerial) -> Option<Place<Task>> {
        self.tasks.search(serial)
    }

    /// Whether a run is there, and has not begun to end.
    pub(crate) fn is_running(&self, serial: RunSerial) -> bool {
        self.active_runs().any(|run| run.serial == serial)
    }

    /// The runs that have not begun to end.
    pub(crate) fn active_runs(&self) -> impl Iterator<Item = &Run> {
        self.runs.iter().filter(|run| !run.ending.get())
    }

    /// The source of each instance that came from another actor.
    pub(crate) fn other_sources(&self) -> impl Iterator<Item = ActorId> {
        let sources = self.instances.iter().map(|instance| instance.source);
        sources.filter(|&source| source != self.head.id)
    }

    /// The instances that hold their modifiers, tags and the rest.
    #[inline]
    pub(crate) fn uninhibited(&self) -> impl Iterator<Item = &Instance> {
        self.instances.iter().filter(|instance| !instance.inhibited.get())
    }
}

#[inline]
pub(crate) fn details_of(all: &[InstanceDetails], serial: InstanceSerial) -> Option<&Details> {
    all.binary_search_by_key(&serial, |held| held.serial).ok().map(|place| &all[place].details)
}

pub(crate) fn stack_ends_of(all: &[StackEnd], serial: InstanceSerial) -> std::ops::Range<usize> {
    all.partition_point(|end| end.instance < serial)
        ..all.partition_point(|end| end.instance <= serial)
}
