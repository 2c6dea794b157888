//! Definitions as the engine reads them: resolved, checked and indexed.

use super::extensions::Extensions;
use super::{Names, Problem, script::Instruction};
use crate::def::{self, Multiply, OnEffectEnd, OnUninhibit, Op, Side};
use crate::formula::{CallerUse, Compiled, Read};
use crate::tag::TagRange;
use crate::{AbilityId, AttributeId, Digest, EffectId, Num, Tag, TagQuery, TemplateId};

/// The most bytes of an encoded state.
pub const MAX_STATE_BYTES: usize = 64 << 20;
/// The most players in a match.
pub(crate) const MAX_PLAYERS: u8 = 32;
/// The most caller values in a spec itself, or notes in a context.
pub(crate) const SPEC_VALUES: usize = 7;
/// The most tags of each kind that a spec adds to its effect's own.
pub(crate) const MAX_EXTRA_TAGS: usize = 7;
/// The most cues of one effect.
pub(crate) const MAX_EFFECT_CUES: usize = 8;
/// The most temporary values and locals of one calculation.
pub(crate) const MAX_LOCALS: usize = 32;
/// The most entries in the `dealt` of all of one effect's calculations.
pub(crate) const MAX_DEALT: usize = 8;
/// The most scoped modifiers of one calculation.
pub(crate) const MAX_SCOPED: usize = 8;
/// The most attributes that a meta attribute drains.
pub(crate) const MAX_DRAINS: usize = 16;
/// The most attributes that one cost touches, drains included.
pub(crate) const MAX_COST_ATTRIBUTES: usize = 32;

#[derive(Debug, Default)]
pub(crate) struct Tables {
    pub(crate) id: Digest,
    pub(crate) names: Names,
    pub(crate) multiply: Multiply,
    pub(crate) capacity: def::Capacity,
    pub(crate) players: Vec<TemplateId>,
    pub(crate) final_only: Vec<TagRange>,
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) templates: Vec<Template>,
    pub(crate) curves: Vec<Curve>,
    pub(crate) effects: Vec<Effect>,
    /// By effect.
    pub(crate) held_summaries: Vec<HeldSummary>,
    pub(crate) abilities: Vec<Ability>,
    pub(crate) extensions: Extensions,
    pub(crate) uses: Uses,
    pub(crate) warnings: Vec<Problem>,
}

impl Tables {
    /// The caller values in an ability's row that an effect may read.
    #[inline]
    pub(crate) fn row_for(
        &self,
        ability: AbilityId,
        effect: EffectId,
    ) -> impl Iterator<Item = (Tag, Num)> {
        let effect = self.effects.get(effect.index());
        let row = self.abilities[ability.index()].row.iter().copied();
        row.filter(move |&(tag, _)| effect.is_some_and(|effect| effect.may_read(tag)))
    }

    /// The most caller values that one application has beyond those that a spec holds.
    pub(crate) fn spilled_values(&self) -> usize {
        self.abilities.iter().map(|ability| ability.spilled_values).max().unwrap_or(0)
    }
}

/// The features that the content uses anywhere, so that the engine can skip the others.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Uses {
    pub(crate) immunity: bool,
    /// Anything that inhibits or removes an instance, or moves its end, as the state changes.
    pub(crate) retests: bool,
    /// Whose values and tags those follow, beyond the tags of the instance's own actor.
    pub(crate) live_tests: Followed,
    pub(crate) granted_attributes: bool,
    /// An effect that lasts, and has cues.
    pub(crate) lasting_cues: bool,
    /// A cue that updates with a magnitude which follows other values.
    pub(crate) live_cues: bool,
    pub(crate) tag_triggers: bool,
    pub(crate) stack_ends: bool,
    /// Whose tags and stacks held modifiers follow.
    pub(crate) presence: Followed,
}

/// From which end of an effect some held modifier follows a value.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Followed {
    pub(crate) as_target: bool,
    pub(crate) as_source: bool,
}

impl Followed {
    #[inline]
    pub(crate) fn at_all(self) -> bool {
        self.as_target || self.as_source
    }
}

#[derive(Debug, Default)]
pub(crate) struct Attribute {
    pub(crate) initial: Num,
    pub(crate) min: Option<Bound>,
    pub(crate) max: Option<Bound>,
    pub(crate) keep_ratio: bool,
    pub(crate) strongest_only: bool,
    pub(crate) drains: Vec<AttributeId>,
    pub(crate) thresholds: Vec<Threshold>,
    /// An index into the extensions' hooks.
    pub(crate) hooks: Option<u16>,
    /// A bit for each channel that a held modifier uses.
    pub(crate) channels: u16,
    /// Whether its held modifiers are anything but constants that all count, in one channel.
    pub(crate) has_complex_sum: bool,
    /// The groups of its held modifiers.
    pub(crate) groups: Vec<Tag>,
    /// The attributes that it is a bound of.
    pub(crate) bounds: Vec<AttributeId>,
    pub(crate) followed: Followed,
    /// Its current value can depend on history: through a live loop, or the game's own code.
    pub(crate) unpredictable: bool,
}

impl Attribute {
    #[inline]
    pub(crate) fn is_meta(&self) -> bool {
        !self.drains.is_empty()
    }

    /// Whether no other value can depend on it.
    #[inline]
    pub(crate) fn is_leaf(&self) -> bool {
        self.bounds.is_empty() && !self.followed.at_all()
    }

    /// Whether its current value is always its base, and no other value depends on it.
    #[inline]
    pub(crate) fn is_plain(&self) -> bool {
        self.channels == 0 && self.hooks.is_none() && self.is_leaf()
    }

    pub(crate) fn bounding_attributes(&self) -> impl Iterator<Item = AttributeId> {
        [self.min, self.max].into_iter().filter_map(|bound| match bound {
            Some(Bound::Attribute(attribute)) => Some(attribute),
            _ => None,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bound {
    Number(Num),
    Attribute(AttributeId),
}

/// A line that a value falls or rises to.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Line {
    FallsTo(Num),
    RisesTo(Num),
}

impl Line {
    pub(crate) fn is_reached_by(self, value: Num) -> bool {
        match self {
            Self::FallsTo(line) => value <= line,
            Self::RisesTo(line) => value >= line,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Threshold {
    pub(crate) line: Line,
    pub(crate) apply: Vec<EffectId>,
    pub(crate) send: Option<Tag>,
}

#[derive(Debug, Default)]
pub(crate) struct Template {
    /// Its attributes and those that an effect can give it, in id order, with their first values.
    pub(crate) attributes: Vec<AttributeId>,
    pub(crate) initial: Vec<Num>,
    /// By attribute id, the place in `attributes` of those that it always has.
    pub(crate) places: Vec<Option<u16>>,
    /// The attributes that have bounds, each after those that bound it.
    pub(crate) clamp_order: Vec<AttributeId>,
    pub(crate) abilities: Vec<Grant>,
    pub(crate) effects: Vec<EffectId>,
    pub(crate) tags: Vec<Tag>,
    pub(crate) level: Num,
    pub(crate) suppress_cues: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Curve {
    pub(crate) keys: Vec<[Num; 2]>,
    pub(crate) step: bool,
}

impl Curve {
    pub(crate) fn at(&self, x: Num) -> Num {
        let x = x.settle();
        let after = self.keys.partition_point(|key| key[0] <= x);
        match (self.keys[..after].last(), self.keys.get(after)) {
            (Some(&[x0, y0]), Some(&[x1, y1])) if !self.step => {
                y0 + (y1 - y0).mul_div(x - x0, x1 - x0).unwrap_or_default()
            }
            (Some(key), _) | (None, Some(key)) => key[1],
            (None, None) => Num::ZERO,
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Effect {
    pub(crate) duration: Duration,
    pub(crate) period: Option<Compiled>,
    /// `duration` and `period` where they are plain numbers, and otherwise 0.
    pub(crate) plain_duration_ticks: u32,
    pub(crate) plain_period_ticks: u32,
    pub(crate) live_duration: bool,
    pub(crate) execute_on_application: bool,
    pub(crate) world_clock: bool,
    pub(crate) freezes: bool,
    pub(crate) asset_tags: Vec<Tag>,
    pub(crate) granted_tags: Vec<Tag>,
    pub(crate) granted_abilities: Vec<Grant>,
    /// In id order.
    pub(crate) granted_attributes: Vec<AttributeId>,
    pub(crate) blocks: Vec<TagRange>,
    pub(crate) cancels: Vec<TagRange>,
    pub(crate) held: Vec<Modifier>,
    /// The attributes of `held`, once each.
    pub(crate) held_attributes: Vec<AttributeId>,
    /// Whether any of `held` has live reads.
    pub(crate) follows: bool,
    pub(crate) executed: Vec<Modifier>,
    /// The requirements of the modifiers that have some: on the target, and on the source.
    pub(crate) gates: Vec<[TagQuery; 2]>,
    pub(crate) executions: Vec<Execution>,
    pub(crate) stacking: Option<Stacking>,
    /// The attributes whose fall its calculations read.
    pub(crate) dealt: Vec<AttributeId>,
    pub(crate) replaces: Option<def::Replaces>,
    /// Whether an application has any test to pass, but for immunity.
    pub(crate) has_checks: bool,
    /// Tests of the incoming effect, and of its source.
    pub(crate) immunity: Option<[TagQuery; 2]>,
    pub(crate) requires: TagQuery,
    pub(crate) source_requires: TagQuery,
    pub(crate) condition: Option<Compiled>,
    pub(crate) chance: Option<Compiled>,
    pub(crate) ongoing: TagQuery,
    pub(crate) on_uninhibit: OnUninhibit,
    pub(crate) removed_when: Option<TagQuery>,
    pub(crate) live_tests: Option<Box<LiveTests>>,
    pub(crate) removes: Option<TagQuery>,
    pub(crate) on_applied: Vec<FollowOn>,
    pub(crate) sends: Vec<SentEvent>,
    pub(crate) on_expired: Vec<FollowOn>,
    pub(crate) on_removed: Vec<FollowOn>,
    pub(crate) on_ended: Vec<FollowOn>,
    pub(crate) cues: Vec<EffectCue>,
    /// What its formulas take snapshots of, by slot.
    pub(crate) captures: Vec<(Side, Read)>,
    /// The caller values that its formulas read, once each.
    pub(crate) callers: Vec<CallerUse>,
    /// Whether it runs the game's code, which may read any caller value.
    pub(crate) calls_game: bool,
}

impl Effect {
    #[inline]
    pub(crate) fn is_instant(&self) -> bool {
        matches!(self.duration, Duration::Instant)
    }

    #[inline]
    pub(crate) fn scaling(&self) -> Scaling {
        self.stacking.as_ref().map_or(Scaling::None, |stacking| stacking.scaling)
    }

    /// The most stacks of one instance.
    #[inline]
    pub(crate) fn limit(&self) -> u32 {
        self.stacking.as_ref().map_or(1, |stacking| stacking.limit)
    }

    #[inline]
    pub(crate) fn has_stack_ends(&self) -> bool {
        self.stacking.as_ref().is_some_and(|stacking| stacking.expiry == def::Expiry::Each)
    }

    #[inline]
    pub(crate) fn stack_thresholds(&self) -> &[(u32, EffectId)] {
        self.stacking.as_ref().map_or(&[], |stacking| &stacking.thresholds)
    }

    pub(crate) fn may_read(&self, caller: Tag) -> bool {
        self.calls_game || self.callers.binary_search_by_key(&caller, |used| used.tag).is_ok()
    }
}

/// An effect's held modifiers at a glance, for the search that passes over most effects.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HeldSummary {
    /// A bit for each attribute that they modify. Some attributes share one.
    attributes: u32,
    pub(crate) count: u32,
}

impl HeldSummary {
    pub(crate) fn of(effect: &Effect) -> Self {
        let attributes = effect.held.iter().fold(0, |all, held| all | Self::bit(held.attribute));
        Self { attributes, count: effect.held.len() as u32 }
    }

    #[inline]
    pub(crate) fn may_modify(self, attribute: AttributeId) -> bool {
        self.attributes & Self::bit(attribute) != 0
    }

    #[inline]
    fn bit(attribute: AttributeId) -> u32 {
        1 << (attribute.index() % 32)
    }
}

/// What inhibits or removes an instance, besides the tags of its own actor.
#[derive(Debug)]
pub(crate) struct LiveTests {
    pub(crate) source_ongoing: TagQuery,
    pub(crate) ongoing_if: Option<Compiled>,
    pub(crate) source_removed_when: Option<TagQuery>,
    pub(crate) removed_if: Option<Compiled>,
    /// Whether `removed_if` reads an attribute that the effect gives, and so waits until it does.
    pub(crate) removal_reads_granted: bool,
}

#[derive(Debug)]
pub(crate) struct SentEvent {
    pub(crate) event: Tag,
    pub(crate) magnitude: Compiled,
    pub(crate) condition: Option<Compiled>,
    pub(crate) to: Side,
}

#[derive(Debug, Default)]
pub(crate) enum Duration {
    #[default]
    Instant,
    Infinite,
    Ticks(Compiled),
}

#[derive(Debug)]
pub(crate) struct Modifier {
    pub(crate) attribute: AttributeId,
    pub(crate) op: Op,
    pub(crate) channel: u8,
    /// The bit of its requirements among the effect's gates, or 0.
    pub(crate) gate: u32,
    pub(crate) group: Option<Tag>,
    pub(crate) magnitude: Compiled,
    /// Its place in the definition's list.
    pub(crate) listed: u16,
}

#[derive(Debug)]
pub(crate) struct Stacking {
    pub(crate) by_source: bool,
    pub(crate) limit: u32,
    pub(crate) duration: def::StackDuration,
    pub(crate) reset_period: bool,
    pub(crate) expiry: def::Expiry,
    pub(crate) scaling: Scaling,
    pub(crate) overflow: Overflow,
    pub(crate) repeat_cues: bool,
    pub(crate) level: def::StackLevel,
    pub(crate) source: def::StackSource,
    pub(crate) execute: bool,
    /// Stack counts, and the effect that goes with each.
    pub(crate) thresholds: Vec<(u32, EffectId)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scaling {
    Auto,
    None,
    Factor(Num),
}

#[derive(Debug)]
pub(crate) struct Overflow {
    pub(crate) apply: Vec<FollowOn>,
    pub(crate) deny: bool,
    pub(crate) clear: bool,
    pub(crate) cue: Option<Tag>,
}

#[derive(Debug)]
pub(crate) struct FollowOn {
    pub(crate) effect: EffectId,
    pub(crate) condition: Option<Compiled>,
    pub(crate) to: Side,
}

#[derive(Debug)]
pub(crate) struct EffectCue {
    pub(crate) tag: Tag,
    pub(crate) attribute: Option<AttributeId>,
    pub(crate) levels: Option<[Num; 2]>,
    pub(crate) updates: bool,
}

#[derive(Debug)]
pub(crate) struct Execution {
    /// The first locals.
    pub(crate) with: Vec<Compiled>,
    /// Locals, each with the place in the effect's `dealt` of the attribute that it measures.
    pub(crate) dealt: Vec<(u8, u8)>,
    pub(crate) scoped: Vec<(Side, AttributeId, Op, Compiled)>,
    pub(crate) steps: Vec<CalculationStep>,
    /// The game's execution, and its arguments in terms of the locals.
    pub(crate) call: Option<(u16, Vec<Compiled>)>,
}

#[derive(Debug)]
pub(crate) struct CalculationStep {
    pub(crate) when: Option<Compiled>,
    pub(crate) value: Compiled,
    pub(crate) action: CalculationAction,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum CalculationAction {
    Local(u8),
    Write(Side, AttributeId, Op),
    Context(Tag),
    Apply(Side, EffectId),
    Cue(Tag),
    Send(Side, Tag),
}

#[derive(Debug)]
pub(crate) struct Grant {
    pub(crate) ability: AbilityId,
    pub(crate) level: Option<Num>,
    pub(crate) input: Option<u8>,
    pub(crate) start: bool,
    pub(crate) on_end: OnEffectEnd,
}

#[derive(Debug, Default)]
pub(crate) struct Ability {
    pub(crate) asset_tags: Vec<Tag>,
    pub(crate) requires: TagQuery,
    pub(crate) source_requires: TagQuery,
    pub(crate) target_requires: TagQuery,
    pub(crate) condition: Option<Compiled>,
    pub(crate) owned_tags: Vec<Tag>,
    pub(crate) cancels: Vec<TagRange>,
    pub(crate) blocks: Vec<TagRange>,
    pub(crate) cost: Option<EffectId>,
    pub(crate) cooldown: Option<EffectId>,
    pub(crate) cooldown_tags: Vec<Tag>,
    pub(crate) cooldowns: Vec<EffectId>,
    /// The tags that mean it is cooling down, and cannot start.
    pub(crate) cooling: Vec<TagRange>,
    pub(crate) charges: Option<Charges>,
    pub(crate) manual_commit: bool,
    pub(crate) set: Vec<(Tag, Compiled)>,
    /// The caller values of its row, in tag order.
    pub(crate) row: Vec<(Tag, Num)>,
    pub(crate) input: Option<u8>,
    pub(crate) start_on_grant: bool,
    pub(crate) event_triggers: Vec<TagRange>,
    pub(crate) tag_triggers: Vec<TagTrigger>,
    pub(crate) per_execution: bool,
    pub(crate) retrigger: bool,
    pub(crate) variable_names: Vec<String>,
    pub(crate) variables: Vec<Num>,
    /// The most caller values that it gives one effect beyond those that a spec holds.
    pub(crate) spilled_values: usize,
    /// The script, then the `on_end` steps.
    pub(crate) code: Vec<Instruction>,
    pub(crate) on_end: Option<u32>,
}

impl Ability {
    /// Whether any of its asset tags is in any of `ranges`.
    pub(crate) fn is_among(&self, ranges: &[TagRange]) -> bool {
        ranges.iter().any(|range| range.meets(&self.asset_tags))
    }
}

#[derive(Debug)]
pub(crate) struct Charges {
    pub(crate) count: Compiled,
    /// An instance that grants one of these tags is a spent charge.
    pub(crate) spent: Vec<TagRange>,
    pub(crate) in_turn: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct TagTrigger {
    pub(crate) tag: TagRange,
    /// It runs while the tag is present, and does not only start as it is gained.
    pub(crate) while_present: bool,
}
