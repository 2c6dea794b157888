//! The arithmetic of modifiers: executed, stacked and held.

use super::formula::Tally;
use super::scope::Scope;
use crate::def::{Multiply, Op};
use crate::formula::truth;
use crate::rules::Tables;
use crate::rules::tables::{Effect, Modifier, Scaling};
use crate::spec::{Details, Spill};
use crate::world::access::Evaluator;
use crate::world::fuel::{self, Fuel};
use crate::world::state::actors::Slot;
use crate::world::state::records::Instance;
use crate::{AttributeId, Num, Tag};

/// What `base` becomes when a modifier executes on it.
#[inline]
pub(crate) fn execute_op(op: Op, base: Num, magnitude: Num) -> Num {
    match op {
        Op::Add | Op::AddFinal => base + magnitude,
        Op::Multiply | Op::Compound => base * magnitude,
        Op::Divide if truth(magnitude) => base / magnitude,
        Op::Divide => base,
        Op::Override => magnitude,
    }
}

/// A settled magnitude at a stack count.
#[inline]
pub(crate) fn stacked(rules: &Tables, effect: &Effect, op: Op, magnitude: Num, stacks: u32) -> Num {
    if stacks == 1 { magnitude } else { scaled(rules, effect, op, magnitude, stacks) }
}

#[inline(never)]
fn scaled(rules: &Tables, effect: &Effect, op: Op, magnitude: Num, stacks: u32) -> Num {
    match (effect.scaling(), op) {
        (Scaling::None, _) | (Scaling::Auto, Op::Override) => magnitude,
        (Scaling::Factor(factor), _) => magnitude * power(factor, stacks - 1),
        (Scaling::Auto, Op::Add | Op::AddFinal) => Num::from(stacks) * magnitude,
        (Scaling::Auto, Op::Multiply | Op::Divide) if rules.multiply == Multiply::Sum => {
            Num::ONE + Num::from(stacks) * (magnitude - Num::ONE)
        }
        (Scaling::Auto, _) => power(magnitude, stacks),
    }
}

/// Left to right, as separate instances would give, until that takes too long.
fn power(base: Num, exponent: u32) -> Num {
    if exponent <= 32 {
        return (0..exponent).fold(Num::ONE, |product, _| product * base);
    }
    let half = power(base, exponent / 2);
    half * half * power(base, exponent % 2)
}

/// One channel's held modifiers, combined.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Channel {
    pub(crate) add: Num,
    pub(crate) multiply: Num,
    pub(crate) divide: Num,
    pub(crate) compound: Num,
    pub(crate) add_final: Num,
    pub(crate) overridden: Option<Num>,
}

impl Channel {
    const EMPTY: Self = Self {
        add: Num::ZERO,
        multiply: Num::ONE,
        divide: Num::ONE,
        compound: Num::ONE,
        add_final: Num::ZERO,
        overridden: None,
    };

    /// Includes an instance's modifiers on an attribute, whose magnitudes are all constants.
    #[inline(never)]
    fn include_constants(&mut self, rules: &Tables, instance: &Instance, id: AttributeId) -> Fuel {
        let (effect, mut fuel) = (&rules.effects[instance.effect.index()], Fuel::NONE);
        for modifier in effect.held.iter().filter(|it| it.attribute == id && instance.counts(it)) {
            let magnitude = modifier.magnitude.constant().unwrap_or_default();
            let magnitude = stacked(rules, effect, modifier.op, magnitude, instance.stacks);
            self.include(rules.multiply, modifier.op, magnitude);
            fuel += stack_fuel(instance);
        }
        fuel
    }

    #[inline(always)]
    fn include(&mut self, mode: Multiply, op: Op, magnitude: Num) {
        match (op, mode) {
            (Op::Add, _) => self.add += magnitude,
            (Op::Multiply, Multiply::Sum) => self.multiply += magnitude - Num::ONE,
            (Op::Multiply, Multiply::Product) => self.multiply *= magnitude,
            (Op::Divide, Multiply::Sum) => self.divide += magnitude - Num::ONE,
            (Op::Divide, Multiply::Product) if truth(magnitude) => self.divide *= magnitude,
            (Op::Divide, Multiply::Product) => {}
            (Op::Compound, _) => self.compound *= magnitude,
            (Op::AddFinal, _) => self.add_final += magnitude,
            (Op::Override, _) => self.overridden = Some(magnitude),
        }
    }

    #[inline(always)]
    pub(crate) fn result(&self, base: Num) -> Num {
        let times = |value, factor| if factor == Num::ONE { value } else { value * factor };
        let mut value = times(base + self.add, self.multiply);
        if self.divide != Num::ONE {
            value = execute_op(Op::Divide, value, self.divide);
        }
        self.overridden.unwrap_or(times(value, self.compound) + self.add_final)
    }
}

/// A channel while its modifiers are gathered.
struct Sum {
    input: Num,
    channel: Channel,
    /// Where only the strongest reduction counts: what that alone makes of `input`, and what it is.
    strongest: Option<(Num, Op, Num)>,
}

/// A step on the way from a base to a current value, for `explain`.
pub(crate) enum Term<'a> {
    Modifier { instance: &'a Instance, modifier: &'a Modifier, magnitude: Num },
    Channel { number: u8, base: Num, channel: &'a Channel },
}

impl<'w> Evaluator<'w> {
    /// The value that an attribute's held modifiers make of `base`, before hooks and the clamp.
    #[inline]
    pub(crate) fn aggregate(
        self,
        slot: Slot,
        (id, base): (AttributeId, Num),
        tally: &mut Tally,
        mut observe: impl FnMut(Term<'_>),
    ) -> Num {
        let (rules, summaries) = (self.rules, self.rules.held_summaries.as_slice());
        let (mut value, mut channels) = (base, rules.attributes[id.index()].channels);
        while channels != 0 {
            let number = channels.trailing_zeros() as u8;
            channels &= channels - 1;
            let mut sum = Sum { input: value, channel: Channel::EMPTY, strongest: None };
            for instance in self.actor(slot).uninhibited() {
                let held = summaries[instance.effect.index()];
                tally.fuel += fuel::CHANNEL_INSTANCE + fuel::CHANNEL_MODIFIER * held.count as usize;
                if !held.may_modify(id) {
                    continue;
                }
                for modifier in &rules.effects[instance.effect.index()].held {
                    if modifier.attribute == id
                        && modifier.channel == number
                        && modifier.group.is_none()
                    {
                        self.include(slot, (instance, modifier), &mut sum, tally, &mut observe);
                    }
                }
            }
            for &group in &rules.attributes[id.index()].groups {
                if let Some(strongest) =
                    self.strongest_of_group(slot, (id, number, group), value, tally)
                {
                    self.include(slot, strongest, &mut sum, tally, &mut observe);
                }
            }
            if let Some((_, op, magnitude)) = sum.strongest {
                sum.channel.include(rules.multiply, op, magnitude);
            }
            observe(Term::Channel { number, base: value, channel: &sum.channel });
            value = sum.channel.result(value);
        }
        value
    }

    /// What [`aggregate`](Self::aggregate) gives and costs, for an attribute without a
    /// [complex sum](crate::rules::tables::Attribute::has_complex_sum).
    #[inline]
    pub(crate) fn simple_sum(self, slot: Slot, (id, base): (AttributeId, Num)) -> (Num, Fuel) {
        let (rules, mut channel, mut fuel) = (self.rules, Channel::EMPTY, Fuel::NONE);
        let summaries = rules.held_summaries.as_slice();
        for instance in self.actor(slot).uninhibited() {
            let held = summaries[instance.effect.index()];
            fuel += fuel::CHANNEL_INSTANCE + fuel::CHANNEL_MODIFIER * held.count as usize;
            if held.may_modify(id) {
                fuel += channel.include_constants(rules, instance, id);
            }
        }
        (channel.result(base), fuel)
    }

    /// The attributes that an actor's held modifiers are on, in order. Any other has no need of
    /// [`aggregate`](Self::aggregate), where fuel does not count.
    pub(crate) fn held_attributes(self, slot: Slot) -> Vec<AttributeId> {
        let effects =
            self.actor(slot).uninhibited().map(|it| &self.rules.effects[it.effect.index()]);
        let mut attributes: Vec<_> = effects.flat_map(|it| &it.held_attributes).copied().collect();
        attributes.sort_unstable();
        attributes
    }

    /// The held modifier of a group that would move a channel's `input` the furthest by itself. No
    /// multiplier moves 0, so a tie goes to the one that would move 1 the furthest, and then to the oldest.
    #[inline(never)]
    fn strongest_of_group(
        self,
        slot: Slot,
        (id, channel, group): (AttributeId, u8, Tag),
        input: Num,
        tally: &mut Tally,
    ) -> Option<(&'w Instance, &'w Modifier)> {
        let mut strongest = None;
        for instance in self.actor(slot).uninhibited() {
            let held = &self.rules.effects[instance.effect.index()].held;
            tally.fuel += fuel::CHANNEL_INSTANCE + fuel::CHANNEL_MODIFIER * held.len();
            if !self.can_afford(tally) {
                return None;
            }
            let is_member = |modifier: &&Modifier| {
                (modifier.attribute, modifier.channel, modifier.group) == (id, channel, Some(group))
                    && instance.counts(modifier)
            };
            for modifier in held.iter().filter(is_member) {
                let magnitude = self.held_magnitude(slot, instance, modifier, tally);
                let strength = [input, Num::ONE].map(|value| {
                    (execute_op(modifier.op, value, magnitude) - value).abs().settle()
                });
                if strongest.is_none_or(|(most, _)| strength > most) {
                    strongest = Some((strength, (instance, modifier)));
                }
            }
        }
        strongest.map(|(_, member)| member)
    }

    /// Kept out of the search for modifiers, which passes over most of them.
    #[inline(never)]
    fn include(
        self,
        slot: Slot,
        (instance, modifier): (&Instance, &Modifier),
        sum: &mut Sum,
        tally: &mut Tally,
        observe: &mut impl FnMut(Term<'_>),
    ) {
        if !instance.counts(modifier) {
            return;
        }
        let (op, magnitude) = (modifier.op, self.held_magnitude(slot, instance, modifier, tally));
        observe(Term::Modifier { instance, modifier, magnitude });
        if self.rules.attributes[modifier.attribute.index()].strongest_only
            && is_reduction(op, magnitude)
        {
            let alone = execute_op(op, sum.input, magnitude);
            if sum.strongest.is_none_or(|(least, ..)| alone < least) {
                sum.strongest = Some((alone, op, magnitude));
            }
        } else {
            sum.channel.include(self.rules.multiply, op, magnitude);
        }
    }

    /// A held modifier's magnitude as things stand, with stacks counted.
    #[inline(always)]
    fn held_magnitude(
        self,
        slot: Slot,
        instance: &Instance,
        modifier: &Modifier,
        tally: &mut Tally,
    ) -> Num {
        let magnitude = modifier.magnitude.constant().unwrap_or_else(|| {
            let details = self.actor(slot).details_of(instance.serial).unwrap_or(Details::EMPTY);
            let scope = Scope::new(self.id(slot), instance.source, slot, instance.level, details);
            self.value_of(
                &Scope {
                    stacks: instance.stacks,
                    spill: Spill::Instance(instance.serial),
                    ..scope
                },
                &modifier.magnitude,
                tally,
            )
        });
        tally.fuel += stack_fuel(instance);
        stacked(
            self.rules,
            &self.rules.effects[instance.effect.index()],
            modifier.op,
            magnitude,
            instance.stacks,
        )
    }
}

#[inline]
fn stack_fuel(instance: &Instance) -> Fuel {
    fuel::HELD_STACK * instance.stacks.min(64) as usize
}

fn is_reduction(op: Op, magnitude: Num) -> bool {
    match op {
        Op::Add | Op::AddFinal => magnitude.is_negative(),
        Op::Multiply | Op::Compound => magnitude < Num::ONE,
        Op::Divide => magnitude > Num::ONE,
        Op::Override => false,
    }
}
