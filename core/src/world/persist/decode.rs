//! Reading the canonical encoding. The bytes are untrusted, so everything that the engine indexes
//! by or subtracts from is checked, and every cache is rebuilt.

use super::encode::{MASK_WIDTH, Section, SerialDeltas};
use crate::codec::Sparse;
use crate::rules::Tables;
use crate::rules::extensions::Kind;
use crate::rules::script::{Instruction, MAX_COUNTERS};
use crate::serial::{CueSerial, GrantSerial, InstanceSerial, RunSerial, Serial, TaskSerial};
use crate::spec::Details;
use crate::world::state::actor::{Actor, PoolSizes};
use crate::world::state::actors::Actors;
use crate::world::state::game_data::record_header;
use crate::world::state::records::{
    Found, Grant, Head, Instance, ManualCue, NEVER, Run, SHARED_TARGETS, SpilledValue, StackEnd,
    TagCount, Task, Value, VariablesOwner,
};
use crate::{AbilityId, ActorId, DecodeError, Decoder, EffectId, Player, Tag, TemplateId, World};

type Decoded<T = ()> = Result<T, DecodeError>;

const SECTIONS: usize = Section::Spilled as usize + 1;

impl World {
    /// Replaces the state with what [`encode`](Self::encode) wrote, for
    /// [`Simulation::decode`](crate::Simulation::decode). After an error, restore a snapshot.
    ///
    /// # Panics
    /// If it is called from an extension.
    pub fn decode(&mut self, input: &mut Decoder<'_>) -> Result<(), DecodeError> {
        let decoded = self.read_state(input);
        if decoded.is_err() {
            self.actors.reset(0);
            (self.seed, self.tick) = (0, 0);
        }
        self.fit_working_memory();
        self.reset_tick();
        decoded
    }

    fn read_state(&mut self, input: &mut Decoder<'_>) -> Decoded {
        let Self { rules, actors, .. } = self;
        let (rules, sizes) = (&*rules.0, &actors.sizes().clone());
        let (tick, seed, spawned) = (input.field()?, input.field()?, input.field()?);
        (self.tick, self.seed) = (tick, seed);
        input.require(tick < NEVER, "the tick is out of range")?;
        read_data(&rules.extensions.layout.world, &mut self.data, input)?;
        actors.reset(spawned);
        let (capacity, mut previous) = (rules.capacity.actors as usize, ActorId::default());
        for _ in 0..input.count(Actors::most(rules))? {
            let id = actors.load(rules, tick, |actor, data| {
                ActorDecoder { rules, sizes, actor, input }.actor(data, tick)
            })?;
            input.require(previous < id && id.0 <= spawned, "actors are out of order")?;
            input.require(actors.living() <= capacity, "there are too many actors")?;
            previous = id;
        }
        Ok(())
    }
}

fn read_data(kinds: &[Kind], words: &mut [u64], input: &mut Decoder<'_>) -> Decoded {
    kinds.iter().try_for_each(|kind| (kind.decode)(&mut words[kind.words.clone()], input))
}

struct ActorDecoder<'a, 'b> {
    rules: &'a Tables,
    sizes: &'a PoolSizes,
    actor: &'a mut Actor,
    input: &'a mut Decoder<'b>,
}

impl ActorDecoder<'_, '_> {
    fn actor(&mut self, data: &mut [u64], tick: u32) -> Decoded {
        let (id, template) =
            (self.input.field()?, TemplateId(self.index(self.rules.templates.len())?));
        let head = Head::decode_over(Head::usual(self.rules, id, template), self.input)?;
        self.input.require(head.clock <= tick, "an actor's clock is ahead of the world's")?;
        self.input.require(head.player <= Player::MAX_COUNT, "there is no such player")?;
        self.actor.head = head;
        self.attributes()?;
        read_data(&self.rules.extensions.layout.actor, data, self.input)?;

        let counts = self.counts()?;
        let count = |section: Section| counts[section as usize];
        self.loose_tags(count(Section::LooseTags))?;
        let (rules, sizes) = (self.rules, self.sizes);
        let has_details = count(Section::Details) > 0;
        self.pool(
            count(Section::Instances),
            sizes.instances,
            rules.effects.len(),
            |reader, serial, effect| reader.instance(serial, EffectId(effect), has_details),
        )?;
        self.grants(count(Section::Grants))?;
        self.pool(count(Section::Runs), sizes.runs, rules.abilities.len(), Self::run)?;
        self.pool(count(Section::Tasks), sizes.tasks, rules.abilities.len(), Self::task)?;
        let mut previous = None;
        (0..count(Section::Variables)).try_for_each(|_| self.variables(&mut previous))?;
        self.records(count(Section::Records))?;
        self.pool(count(Section::Cues), sizes.cues, sizes.tags, Self::cue)?;
        self.targets(count(Section::Targets))?;
        self.spilled(count(Section::Spilled))?;
        self.input.require(
            !self.actor.is_despawned() || self.actor.runs.is_empty(),
            "a despawned actor has an ability running",
        )
    }

    fn index(&mut self, count: usize) -> Decoded<u16> {
        let index = self.input.field::<u16>()?;
        self.input
            .require(usize::from(index) < count, "these rules have no such definition")
            .map(|()| index)
    }

    fn attributes(&mut self) -> Decoded {
        for ids in
            self.rules.templates[self.actor.head.template.index()].attributes.chunks(MASK_WIDTH)
        {
            let modified = self.input.field::<u64>()?;
            for bit in 0..ids.len() {
                let base = self.input.field()?;
                let current = if modified >> bit & 1 == 1 { self.input.field()? } else { base };
                self.actor.values.extend_from_slice(&[Value { base, current }]);
            }
        }
        Ok(())
    }

    fn counts(&mut self) -> Decoded<[usize; SECTIONS]> {
        let present = self.input.count((1 << SECTIONS) - 1)?;
        let mut counts = [0; SECTIONS];
        for (_, count) in
            counts.iter_mut().enumerate().filter(|(section, _)| present >> section & 1 == 1)
        {
            *count = self.input.count(crate::MAX_STATE_BYTES)?;
        }
        Ok(counts)
    }

    fn loose_tags(&mut self, count: usize) -> Decoded {
        for _ in 0..count {
            let (tag, loose) = (Tag(self.index(self.sizes.tags)?), self.input.field::<u16>()?);
            let in_order = self.actor.tags.last().is_none_or(|last| last.tag < tag);
            self.input.require(in_order && loose > 0, "loose tags are out of order")?;
            self.actor.tags.push(TagCount { tag, loose, count: loose.into() });
        }
        Ok(())
    }

    /// Reads `count` records, each starting with its serial and one of `definitions`.
    fn pool<S: Serial>(
        &mut self,
        count: usize,
        size: usize,
        definitions: usize,
        record: impl FnMut(&mut Self, S, u16) -> Decoded,
    ) -> Decoded {
        self.input.require(count <= size, "a pool is overfull")?;
        self.keyed(SerialDeltas::new(&self.actor.head), count, definitions, record)
    }

    fn keyed<S: Serial>(
        &mut self,
        mut serials: SerialDeltas,
        count: usize,
        definitions: usize,
        mut record: impl FnMut(&mut Self, S, u16) -> Decoded,
    ) -> Decoded {
        for _ in 0..count {
            let step = self.input.count((serials.last - serials.previous) as usize)? as u32;
            self.input.require(step > 0, "two records share a serial")?;
            serials.previous += step;
            let definition = self.index(definitions)?;
            record(self, S::new(serials.previous), definition)?;
        }
        Ok(())
    }

    fn instance(&mut self, serial: InstanceSerial, id: EffectId, has_details: bool) -> Decoded {
        let usual = Instance { serial, ..Instance::usual(self.rules, self.actor.head.id, id) };
        let (instance, effect) =
            (Instance::decode_over(usual, self.input)?, &self.rules.effects[id.index()]);
        self.input.require(!effect.is_instant(), "an instant effect has an instance")?;
        self.input.require(
            (1..=effect.limit()).contains(&instance.stacks),
            "a stack count is out of range",
        )?;
        self.actor.instances.push(instance);
        if has_details && let Some(details) = self.input.field::<Option<Details>>()? {
            let declared =
                details.granted_tags.as_slice().iter().all(|tag| tag.index() < self.sizes.tags);
            self.input.require(
                declared && details.some().is_some(),
                "an effect's details are not sound",
            )?;
            self.actor.replace_details(serial, Some(&details));
        }
        if effect.has_stack_ends() {
            self.stack_ends(&instance)?;
        }
        Ok(())
    }

    fn stack_ends(&mut self, instance: &Instance) -> Decoded {
        self.input.require(instance.stacks <= self.rules.capacity.stacks, "a pool is overfull")?;
        let start = self.actor.stack_ends.len();
        for _ in 0..instance.stacks {
            self.actor
                .stack_ends
                .push(StackEnd { instance: instance.serial, ends: self.input.field()? });
        }
        let ends = &self.actor.stack_ends[start..];
        self.input
            .require(ends.is_sorted() && ends[0].ends == instance.ends, "stacks are out of order")
    }

    fn grants(&mut self, count: usize) -> Decoded {
        if count == 0 {
            return Ok(());
        }
        self.input.require(count <= self.sizes.grants, "a pool is overfull")?;
        let head = self.actor.head;
        let innate = self.input.count(count.min(head.last_serial as usize))?;
        Grant::innate(self.rules, head.template)
            .take(innate)
            .for_each(|grant| self.actor.grants.push(grant));
        let sound = self.actor.grants.len() == innate;
        self.input.require(sound, "the template does not have that many abilities")?;
        let serials = SerialDeltas { previous: innate as u32, ..SerialDeltas::new(&head) };
        self.keyed(serials, count - innate, self.rules.abilities.len(), Self::grant)
    }

    fn grant(&mut self, serial: GrantSerial, ability: u16) -> Decoded {
        let usual = Grant { serial, ..Grant::usual(self.rules, AbilityId(ability)) };
        Grant::decode_over(usual, self.input).map(|grant| self.actor.grants.push(grant))
    }

    fn run(&mut self, serial: RunSerial, ability: u16) -> Decoded {
        let run = Run::decode_over(
            Run { serial, ..Run::usual(&self.actor.head, AbilityId(ability)) },
            self.input,
        )?;
        let granted = self
            .actor
            .grant_place(run.grant)
            .is_some_and(|place| self.actor.grants[place].ability == run.ability);
        self.input.require(granted, "an ability runs that was not granted")?;
        self.input.require(
            usize::from(run.target_count) <= SHARED_TARGETS,
            "there are too many targets",
        )?;
        self.actor.runs.push(run);
        Ok(())
    }

    fn task(&mut self, serial: TaskSerial, ability: u16) -> Decoded {
        let task = Task::decode_over(
            Task { serial, ability: AbilityId(ability), ..Task::usual() },
            self.input,
        )?;
        let code = &self.rules.abilities[task.ability.index()].code;
        let at = code
            .get(task.at as usize)
            .filter(|at| matches!(at, Instruction::Wait(_) | Instruction::Fork { .. }));
        let is_parent = |other: &Task| {
            other.serial == task.parent
                && other.run == task.run
                && matches!(code[other.at as usize], Instruction::Fork { .. })
        };
        let windows = task.timeline(self.rules).map(|timeline| timeline.windows.len() as u32);
        let sound =
            self.actor.runs.iter().any(|run| run.serial == task.run && run.ability == task.ability)
                && (matches!(at, Some(Instruction::Wait(_)))
                    || (at.is_some() && task.wakes == NEVER))
                && (task.parent == TaskSerial::NONE || self.actor.tasks.iter().any(is_parent))
                && task.loops >> MAX_COUNTERS == 0
                && (task.timeline == 0 || windows.is_some())
                && task.open_windows.checked_shr(windows.unwrap_or(0)).unwrap_or(0) == 0;
        self.input.require(sound, "a script stands where it cannot")?;
        self.actor.tasks.push(task);
        Ok(())
    }

    fn variables(&mut self, previous: &mut Option<VariablesOwner>) -> Decoded {
        let id = AbilityId(self.index(self.rules.abilities.len())?);
        let (run, ability) = (self.input.field::<RunSerial>()?, &self.rules.abilities[id.index()]);
        let values = ability.variables.iter().map(|_| self.input.field());
        let (owner, values) = (VariablesOwner::new(id, run), values.collect::<Decoded<Vec<_>>>()?);
        let owned = match ability.per_execution {
            true => self.actor.runs.iter().any(|owner| owner.serial == run && owner.ability == id),
            false => {
                run == RunSerial::NONE && self.actor.grants.iter().any(|grant| grant.ability == id)
            }
        };
        let in_order = previous.replace(owner) < Some(owner);
        self.input.require(
            owned && in_order && !ability.variable_names.is_empty(),
            "variables belong to no ability",
        )?;
        self.actor.push_variables(owner, &values);
        Ok(())
    }

    fn targets(&mut self, count: usize) -> Decoded {
        self.input.require(count <= self.sizes.targets, "a pool is overfull")?;
        for _ in 0..count {
            let (run, task) = (self.input.field()?, self.input.field()?);
            let depth = self.input.count(MAX_COUNTERS)? as u32;
            let found = Found { run, task, depth, actor: self.input.field()? };
            let in_order = self.actor.targets.last().is_none_or(|last| last.key() <= found.key());
            self.input.require(
                in_order && self.actor.holds_list(&found),
                "targets belong to no script",
            )?;
            self.actor.targets.push(found);
        }
        Ok(())
    }

    fn spilled(&mut self, count: usize) -> Decoded {
        // No instance has more than its share, so there is room for whatever is applied next.
        let share = self.sizes.spilled.checked_div(self.sizes.instances).unwrap_or(0);
        for _ in 0..count {
            let (instance, tag) = (self.input.field()?, Tag(self.index(self.sizes.tags)?));
            let held = SpilledValue::new(instance, tag, self.input.field()?);
            let sound = self.actor.spilled.last().is_none_or(|last| last.key() < held.key())
                && self.actor.details_of(instance).is_some()
                && self.actor.spilled_of(instance).len() < share;
            self.input.require(sound, "a caller value belongs to no effect")?;
            self.actor.spilled.push(held);
        }
        Ok(())
    }

    fn records(&mut self, count: usize) -> Decoded {
        let pools = &self.rules.extensions.layout.pools;
        let mut free: Vec<_> = pools.iter().map(|&(_, capacity)| capacity).collect();
        self.pool(count, usize::MAX, pools.len(), |reader, serial, pool| {
            let (pool, words) = (usize::from(pool), &mut reader.actor.records);
            free[pool] = free[pool]
                .checked_sub(1)
                .ok_or_else(|| reader.input.error("a pool is overfull"))?;
            words.push(record_header(pool, serial));
            let (kind, start) = (&pools[pool].0, words.len());
            words.resize(start + kind.words.len(), 0);
            (kind.decode)(&mut words[start..], reader.input)
        })
    }

    fn cue(&mut self, serial: CueSerial, tag: u16) -> Decoded {
        let usual = ManualCue { serial, tag: Tag(tag), ..ManualCue::default() };
        ManualCue::decode_over(usual, self.input).map(|cue| self.actor.cues.push(cue))
    }
}
