//! Executing an effect: its modifiers, then its calculations, then its cues.

use crate::def::Op;
use crate::extend::Change;
use crate::rules::Tables;
use crate::rules::tables::{Effect, EffectCue, MAX_DEALT, MAX_EFFECT_CUES};
use crate::spec::SpecRef;
use crate::world::access::Engine;
use crate::world::evaluator::cue::CueParts;
use crate::world::evaluator::modifier::stacked;
use crate::world::fuel;
use crate::world::state::actors::Slot;
use crate::world::state::list::Place;
use crate::world::state::meter::Nesting;
use crate::world::state::records::Instance;
use crate::{ActorId, AttributeId, Context, CuePhase, EffectId, Event, Fault, Num};

/// A modifier to execute: attribute, op and magnitude.
type Write = (AttributeId, Op, Num);

/// An execution in progress.
pub(crate) struct Executing {
    pub(crate) slot: Slot,
    pub(crate) effect: Option<EffectId>,
    pub(crate) source: ActorId,
    /// For each cue, the change to its attribute so far, less that attribute's base at the start.
    pub(crate) changes: [Num; MAX_EFFECT_CUES],
    pub(crate) cues_replaced: bool,
    /// What the target had at the start, of each attribute in the effect's `dealt`.
    pub(crate) reserves: [Num; MAX_DEALT],
}

impl Executing {
    #[inline]
    fn cues<'r>(&self, rules: &'r Tables) -> &'r [EffectCue] {
        self.effect.map_or(&[], |effect| &rules.effects[effect.index()].cues)
    }
}

impl Engine<'_> {
    /// Executes modifiers that belong to no effect.
    pub(crate) fn execute_assembled(
        &mut self,
        slot: Slot,
        source: ActorId,
        modifiers: &[Write],
        context: &Context,
    ) -> Result<(), Fault> {
        self.nested(slot, Nesting::Application, |engine| {
            engine.updater.take_step(slot)?;
            engine.with_execution(slot, None, source, |engine, executing| {
                for &(attribute, op, magnitude) in modifiers {
                    engine.execute_write(
                        executing,
                        slot,
                        (attribute, op, magnitude.settle()),
                        context,
                    );
                }
            });
            Ok(())
        })?
    }

    /// Executes the instance at `place`, unless it is inhibited.
    #[inline(always)]
    pub(crate) fn execute_instance(&mut self, slot: Slot, place: Place<Instance>) {
        let instance = self.actor(slot).instances[place];
        if instance.inhibited.get() || self.updater.take_step(slot).is_err() {
            return;
        }
        match self.actor(slot).details_of(instance.serial) {
            None => self.execute_spec(slot, &instance.spec(None), instance.closed_gates),
            Some(&details) => {
                let (spills, actor) = self.updater.spills_and_actor(slot);
                let spill = spills.copy(actor, instance.serial);
                let spec = SpecRef { spill, ..instance.spec(Some(&details)) };
                self.execute_spec(slot, &spec, instance.closed_gates);
                self.updater.release_spill(slot, spill);
            }
        }
    }

    pub(super) fn execute_spec(&mut self, slot: Slot, spec: &SpecRef<'_>, closed_gates: u32) {
        let effect = &self.rules.effects[spec.effect.index()];
        self.with_execution(slot, Some(spec.effect), spec.source, |engine, executing| {
            if !effect.dealt.is_empty() {
                for (start, &attribute) in executing.reserves.iter_mut().zip(&effect.dealt) {
                    *start = engine.evaluator().reserve(slot, attribute);
                }
            }
            engine.execute_modifiers(executing, effect, spec, closed_gates);
            if effect.executions.is_empty() {
                if !effect.cues.is_empty() {
                    engine.raise_executed(executing, spec);
                }
                return;
            }
            let mut details = *spec.details();
            for execution in &effect.executions {
                engine.calculate(executing, spec, &mut details, execution);
            }
            engine.raise_executed(executing, &SpecRef { details: Some(&details), ..*spec });
        });
    }

    /// Announces an execution, runs `body`, and then whatever reacts to the whole of it.
    #[inline]
    fn with_execution(
        &mut self,
        slot: Slot,
        effect: Option<EffectId>,
        source: ActorId,
        body: impl FnOnce(&mut Self, &mut Executing),
    ) {
        self.emit(Event::Executed { effect, source, target: self.id(slot) });
        let mut executing = Executing {
            slot,
            effect,
            source,
            changes: [Num::ZERO; MAX_EFFECT_CUES],
            cues_replaced: false,
            reserves: [Num::ZERO; MAX_DEALT],
        };
        for (cue, change) in executing.cues(self.rules).iter().zip(&mut executing.changes) {
            *change = -self.cue_base(slot, cue);
        }
        let outer = self.reactions().source.replace(source);
        self.reacting(|engine| body(engine, &mut executing));
        self.reactions().source = outer;
    }

    #[inline]
    fn execute_modifiers(
        &mut self,
        executing: &mut Executing,
        effect: &Effect,
        spec: &SpecRef<'_>,
        closed_gates: u32,
    ) {
        let rules = self.rules;
        let (slot, start) = (executing.slot, self.scratch().magnitudes.len());
        // Magnitudes are all worked out before any is written, which takes no list if there is one.
        if let ([only], 0) = (&effect.executed[..], closed_gates) {
            let magnitude = self.updater.compute(slot, spec, &only.magnitude);
            let magnitude = stacked(rules, effect, only.op, magnitude, spec.stacks);
            let write = (only.attribute, only.op, magnitude);
            return self.execute_write(executing, slot, write, &spec.details().context);
        }
        let counted = effect.executed.iter().filter(|modifier| modifier.gate & closed_gates == 0);
        for modifier in counted.clone() {
            let magnitude = self.updater.compute(slot, spec, &modifier.magnitude);
            self.scratch().magnitudes.push(stacked(
                rules,
                effect,
                modifier.op,
                magnitude,
                spec.stacks,
            ));
        }
        for (modifier, index) in counted.zip(start..) {
            let write = (modifier.attribute, modifier.op, self.scratch().magnitudes[index]);
            self.execute_write(executing, slot, write, &spec.details().context);
        }
        self.scratch().magnitudes.truncate(start);
    }

    /// Executes one modifier on the actor in `slot`, between its attribute's hooks.
    #[inline(always)]
    pub(crate) fn execute_write(
        &mut self,
        executing: &mut Executing,
        slot: Slot,
        (attribute, op, magnitude): Write,
        context: &Context,
    ) {
        let rules = self.rules;
        if self.updater.try_charge(slot, fuel::EXECUTED_MODIFIER).is_err()
            || self.actor(slot).place(rules, attribute).is_none()
        {
            return;
        }
        let drained = match rules.attributes[attribute.index()].hooks {
            None => self.updater.write_base(slot, attribute, op, magnitude),
            Some(hooks) => {
                let Executing { effect, source, .. } = *executing;
                let change = Change {
                    effect,
                    source,
                    target: self.id(slot),
                    attribute,
                    op,
                    magnitude,
                    context: *context,
                };
                self.write_hooked(slot, hooks, change)
            }
        };
        for (cue, change) in executing.cues(rules).iter().zip(&mut executing.changes) {
            if slot == executing.slot && cue.attribute == Some(attribute) {
                *change += drained;
            }
        }
    }

    fn write_hooked(&mut self, slot: Slot, hooks: u16, mut change: Change) -> Num {
        let (hooks, attribute) = (self.rules.extensions.hooks(hooks), change.attribute);
        if self.actor(slot).is_despawned() || !hooks.before_execution(self.world(), &mut change) {
            return Num::ZERO;
        }
        let drained = self.updater.write_base(slot, attribute, change.op, change.magnitude);
        _ = self.nested(slot, Nesting::Reaction, |engine| {
            hooks.after_execution(engine.world_mut(), &change)
        });
        drained
    }

    #[inline]
    fn raise_executed(&mut self, executing: &Executing, spec: &SpecRef<'_>) {
        for (cue, &change) in executing
            .cues(self.rules)
            .iter()
            .zip(&executing.changes)
            .filter(|_| !executing.cues_replaced)
        {
            let magnitude = (change + self.cue_base(executing.slot, cue)).settle();
            self.updater.raise(
                executing.slot,
                CuePhase::Executed,
                CueParts::of_effect(cue, spec, magnitude),
            );
        }
    }

    fn cue_base(&self, slot: Slot, cue: &EffectCue) -> Num {
        let rules = self.rules;
        cue.attribute.map_or(Num::ZERO, |attribute| self.actor(slot).value(rules, attribute).base)
    }
}
