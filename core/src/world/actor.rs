//! One actor's state. Nothing else holds any of it, so it can be saved and encoded by itself.

use bytemuck::Pod;

use super::records::{
    Grant, Head, Instance, InstanceDetails, ManualCue, NEVER, Run, StackEnd, TagCount, Thread,
    Value, Variables,
};
use crate::rules::Tables;
use crate::spec::Details;
use crate::tag::TagRange;
use crate::{AttributeId, Tag};

macro_rules! pools {
    ($($(#[$doc:meta])* $pool:ident: $record:ty,)*) => {
        #[derive(Debug, Default)]
        pub(super) struct Actor {
            pub(super) head: Head,
            $($(#[$doc])* pub(super) $pool: Vec<$record>,)*
        }

        /// An actor, live or in a snapshot.
        #[derive(Clone, Copy)]
        pub(super) struct ActorRef<'a> {
            pub(super) head: &'a Head,
            $(pub(super) $pool: &'a [$record],)*
        }

        /// How many records each of an actor's pools can hold.
        #[derive(Clone, Copy, Debug)]
        pub(super) struct Room {
            $(pub(super) $pool: usize,)*
        }

        /// How many records each pool holds.
        type Lengths = [u32; [$(stringify!($pool)),*].len()];

        impl Room {
            /// The most bytes that an actor takes, live or saved.
            pub(super) fn bytes(&self) -> u64 {
                (size_of::<Head>() + size_of::<Lengths>()) as u64
                    $(+ self.$pool as u64 * size_of::<$record>() as u64)*
            }
        }

        impl Actor {
            pub(super) fn new(room: &Room) -> Self {
                Self { head: Head::default(), $($pool: Vec::with_capacity(room.$pool),)* }
            }

            pub(super) fn clear(&mut self) {
                $(self.$pool.clear();)*
            }

            /// How many words [`save`](Self::save) fills.
            #[inline]
            pub(super) fn saved_words(&self) -> usize {
                (size_of::<Head>() + size_of::<Lengths>() $(+ size_of_val(&self.$pool[..]))*) / 8
            }

            /// Copies the live records to the start of `words`.
            #[inline]
            pub(super) fn save(&self, mut words: &mut [u64]) {
                let lengths: Lengths = [$(self.$pool.len() as u32),*];
                put(&mut words, &[self.head]);
                put(&mut words, &[lengths]);
                $(if !self.$pool.is_empty() {
                    put(&mut words, &self.$pool);
                })*
            }

            #[inline]
            pub(super) fn restore(&mut self, saved: ActorRef<'_>) {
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
            pub(super) fn new(mut words: &'a [u64]) -> Self {
                let head = &take::<Head>(&mut words, 1)[0];
                let [$($pool),*] = take::<Lengths>(&mut words, 1)[0];
                Self { head, $($pool: take(&mut words, $pool as usize),)* }
            }
        }
    };
}

pools! {
    /// In the order of its template's attributes.
    values: Value,
    /// In tag order.
    tags: TagCount,
    instances: Instance,
    details: InstanceDetails,
    stack_ends: StackEnd,
    grants: Grant,
    runs: Run,
    threads: Thread,
    /// In order of ability, then of run.
    variables: Variables,
    cues: ManualCue,
    /// The game's data.
    data: u64,
    /// The records of the game's pools, each a header word and then its own.
    records: u64,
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

impl Room {
    /// A pool that the content cannot use gets no room.
    pub(super) fn new(rules: &Tables) -> Self {
        let capacity = &rules.capacity;
        let if_abilities = |size: u32| if rules.abilities.is_empty() { 0 } else { size as usize };
        let instances = capacity.instances as usize;
        let with_variables =
            rules.abilities.iter().filter(|a| !a.variable_names.is_empty()).count();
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
            stack_ends: if rules.uses.stack_ends {
                instances * capacity.stacks as usize
            } else {
                0
            },
            grants: if_abilities(capacity.abilities),
            runs: if_abilities(capacity.running),
            threads: if_abilities(capacity.tasks),
            variables: match with_variables {
                0 => 0,
                count => count.min(capacity.abilities as usize) + capacity.running as usize,
            },
            cues: capacity.cues as usize,
            data: layout.actor_words(),
            records: layout.record_words(),
        }
    }
}

/// The bytes of state that a world of these rules can reach.
pub(crate) fn reserved_bytes(rules: &Tables) -> u64 {
    let world = rules.extensions.layout.world_words() as u64 * 8;
    Room::new(rules).bytes() * u64::from(rules.capacity.actors) + world
}

impl Actor {
    /// Whether it has been despawned, and is kept only for its last values.
    #[inline]
    pub(super) fn is_gone(&self) -> bool {
        self.head.remembered_until != 0
    }

    /// Reads the records that most ticks use. Done for many actors in a row, their cache misses
    /// overlap, where the work itself would wait for each in turn.
    #[inline]
    pub(super) fn prefetch(&self) {
        let serials = self.instances.iter().fold(0, |all, instance| all | instance.serial);
        let values = [self.values.first(), self.values.last()].map(|value| value.map(|v| v.base));
        let tags = [self.tags.first(), self.tags.last()].map(|tag| tag.copied());
        std::hint::black_box((serials, values, tags));
    }

    /// Its own clock at the world's `tick`.
    #[inline]
    pub(super) fn now(&self, tick: u32) -> u32 {
        if self.head.freezes > 0 { self.head.clock } else { tick - self.head.clock }
    }

    /// The world's tick at which a timer on its own clock is due, as things stand at `tick`.
    #[inline]
    pub(super) fn due_at(&self, timer: u32, tick: u32) -> u32 {
        match self.head.freezes {
            0 => timer.saturating_add(self.head.clock),
            _ if timer <= self.head.clock => tick,
            _ => NEVER,
        }
    }

    /// The place of an attribute in `values`, if the actor has it.
    #[inline]
    pub(super) fn place(&self, rules: &Tables, attribute: AttributeId) -> Option<usize> {
        let places = &rules.templates[self.head.template.index()].places;
        places.get(attribute.index()).copied().flatten().map(usize::from)
    }

    /// An attribute that the actor lacks reads 0.
    #[inline]
    pub(super) fn value(&self, rules: &Tables, attribute: AttributeId) -> Value {
        self.place(rules, attribute).map(|place| self.values[place]).unwrap_or_default()
    }

    #[inline]
    pub(super) fn has(&self, range: TagRange) -> bool {
        self.tags.get(self.tag_place(range.first)).is_some_and(|held| held.tag <= range.last)
    }

    /// Where a tag is, or would go, in `tags`.
    #[inline]
    pub(super) fn tag_place(&self, tag: Tag) -> usize {
        self.tags.partition_point(|held| held.tag < tag)
    }

    /// Adds to, or takes from, a tag's count, and gives the new count.
    #[inline]
    pub(super) fn count_tag(&mut self, tag: Tag, add: bool) -> u32 {
        let place = self.tag_place(tag);
        let Some(held) = self.tags.get_mut(place).filter(|held| held.tag == tag) else {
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

    /// The place of an instance. Those of a vanished actor are out of reach.
    #[inline]
    pub(super) fn instance_place(&self, serial: u32) -> Option<usize> {
        self.instances
            .iter()
            .position(|instance| instance.serial == serial)
            .filter(|_| !self.is_gone())
    }

    #[inline]
    pub(super) fn details_of(&self, serial: u32) -> Option<&Details> {
        details_of(&self.details, serial)
    }

    /// Replaces an instance's details, and gives the old ones.
    #[inline]
    pub(super) fn replace_details(
        &mut self,
        serial: u32,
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

    pub(super) fn stack_ends_of(&self, serial: u32) -> std::ops::Range<usize> {
        stack_ends_of(&self.stack_ends, serial)
    }

    pub(super) fn grant_place(&self, serial: u32) -> Option<usize> {
        self.grants.binary_search_by_key(&serial, |grant| grant.serial).ok()
    }

    pub(super) fn run_place(&self, serial: u32) -> Option<usize> {
        self.runs.iter().position(|run| run.serial == serial)
    }

    pub(super) fn thread_place(&self, serial: u32) -> Option<usize> {
        self.threads.binary_search_by_key(&serial, |thread| thread.serial).ok()
    }

    /// The runs that have not begun to end.
    pub(super) fn active_runs(&self) -> impl Iterator<Item = &Run> {
        self.runs.iter().filter(|run| !run.ending.get())
    }

    /// The instances that hold their modifiers, tags and the rest.
    #[inline]
    pub(super) fn uninhibited(&self) -> impl Iterator<Item = &Instance> {
        self.instances.iter().filter(|instance| !instance.inhibited.get())
    }
}

#[inline]
pub(super) fn details_of(all: &[InstanceDetails], serial: u32) -> Option<&Details> {
    all.binary_search_by_key(&serial, |held| held.serial).ok().map(|place| &all[place].details)
}

pub(super) fn stack_ends_of(all: &[StackEnd], serial: u32) -> std::ops::Range<usize> {
    all.partition_point(|end| end.instance < serial)
        ..all.partition_point(|end| end.instance <= serial)
}
