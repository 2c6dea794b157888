use super::{Formula, Query};
use crate::{Num, definition, keywords};

definition! {
    /// A change to an actor: instant, lasting, or lasting with a period.
    pub struct Effect {
        /// Ticks, a time, a formula read once at application, or "infinite". Without it the effect is instant.
        opt duration: Formula,
        /// Read `duration` again whenever what it reads changes, and move the end by the difference.
        val live_duration: bool,
        /// The time between executions, read once at application.
        opt period: Formula,
        /// With a period: also execute inside the application.
        val execute_on_application: bool,
        /// Which clock its timers run on.
        val clock: Clock,
        /// Stop the target's clock while it lasts. Its own timers run on the world's.
        val freezes: bool,
        /// Tags that describe the effect itself.
        set asset_tags: String,
        /// Tags that the target holds while it lasts.
        set granted_tags: String,
        /// Abilities that the target has while it lasts.
        list granted_abilities: Grant,
        /// Attribute sets that the target has while it lasts.
        set granted_attributes: String,
        /// Abilities, by asset tag, that cannot start while it lasts.
        set blocks: String,
        /// Running abilities, by asset tag, that it cancels.
        set cancels: String,
        /// Changes to attributes.
        list modifiers: Modifier,
        /// Calculations that run after the modifiers of each execution.
        list executions: Execution,
        /// How further applications join one instance. Without it, each is an instance of its own.
        opt stacking: Stacking,
        /// The older instance of itself that an application takes the place of.
        opt replaces: Replaces,
        /// Effects that the target refuses while this one lasts.
        opt immunity: Immunity,
        /// What the target's tags must satisfy at application.
        val requires: Query,
        /// What the source's tags must satisfy at application.
        val source_requires: Query,
        /// A formula that must be true at application.
        opt condition: Formula,
        /// The chance that it applies, from 0 to 1.
        opt chance: Formula,
        /// It is inhibited while the target's tags fail this.
        val ongoing: Query,
        /// It is inhibited while the source's tags fail this.
        val source_ongoing: Query,
        /// It is inhibited while this formula is false.
        opt ongoing_if: Formula,
        /// What its period does when inhibition ends.
        val on_uninhibit: OnUninhibit,
        /// It is removed, or refused, when the target's tags satisfy this.
        opt removed_when: Query,
        /// It is removed, or refused, when the source's tags satisfy this.
        opt source_removed_when: Query,
        /// It is removed, or refused, when this formula is true.
        opt removed_if: Formula,
        /// Removes other effects whose asset and granted tags satisfy this.
        opt removes: Query,
        /// Effects that follow each application.
        list on_applied: FollowOn,
        /// Gameplay events that follow each application.
        list sends: SentEvent,
        /// Effects that follow when it runs out.
        list on_expired: FollowOn,
        /// Effects that follow when it is taken off early.
        list on_removed: FollowOn,
        /// Effects that follow either end, after the two lists above.
        list on_ended: FollowOn,
        /// What to show.
        list cues: EffectCue,
    }
}

keywords! {
    /// Which older instance of an effect an application takes the place of.
    pub enum Replaces {
        /// The one on the target.
        Any = "any",
        /// The one on the target that came from the same source.
        SameSource = "same_source",
    }
}

keywords! {
    /// Which clock an effect's timers run on.
    pub enum Clock {
        /// The target's, which stops while it is frozen.
        Actor = "actor",
        /// The world's, which never stops.
        World = "world",
    }
}

keywords! {
    /// What an effect's period does when inhibition ends.
    pub enum OnUninhibit {
        /// It runs on.
        Continue = "continue",
        /// The next execution is a full period away.
        Reset = "reset",
        /// It executes now, and again in a full period.
        ExecuteAndReset = "execute_and_reset",
    }
}

definition! {
    /// A change to one attribute.
    pub struct Modifier {
        /// The attribute. A target that lacks it is left alone.
        val attribute: String,
        /// How the magnitude is used.
        val op: Op,
        /// How much.
        opt magnitude: Formula,
        /// From 0 to 9. Each channel's result is the next one's base.
        val channel: u8,
        /// In an effect with a period: shape the current value, and do not execute.
        val held: bool,
        /// A tag. Of the held modifiers that share it, an attribute and a channel, only the strongest counts.
        opt group: String,
        /// What the target's tags must satisfy at application for this modifier to count.
        val requires: Query,
        /// What the source's tags must satisfy at application for this modifier to count.
        val source_requires: Query,
    }
}

impl Modifier {
    /// The modifier with these three keys.
    pub fn of(attribute: impl Into<String>, op: Op, magnitude: impl Into<Formula>) -> Self {
        Self::new().attribute(attribute).op(op).magnitude(magnitude)
    }
}

keywords! {
    /// How a magnitude is used. Held, they give `(base + add) * multiply / divide * compound + add_final`.
    pub enum Op {
        /// Added to the base.
        Add = "add",
        /// A factor. Held, the offsets from 1 add up.
        Multiply = "multiply",
        /// A divisor. Held, the offsets from 1 add up.
        Divide = "divide",
        /// A factor that is always a true product.
        Compound = "compound",
        /// Added after the factors.
        AddFinal = "add_final",
        /// Replaces the value. The newest wins.
        Override = "override",
    }
}

keywords! {
    /// One end of an effect.
    pub enum Side {
        /// Whom it is on.
        Target = "target",
        /// Whom it came from.
        Source = "source",
    }
}

definition! {
    /// A calculation: steps in order, then Rust.
    pub struct Execution {
        /// Temporary values, which the steps and the Rust code read by name.
        map with: Formula,
        /// Names for how far each of these attributes of the target has fallen since the execution began.
        map dealt: String,
        /// Modifiers that only this calculation sees.
        list scoped: ScopedModifier,
        /// What it does.
        list steps: CalculationStep,
        /// The name of an execution that the game registered.
        opt call: String,
    }
}

definition! {
    /// A change to how one calculation reads an attribute's current value.
    pub struct ScopedModifier {
        /// Whose attribute.
        val side: Side,
        /// The attribute.
        val attribute: String,
        /// How the magnitude is used, as if executed on the value read.
        val op: Op,
        /// How much.
        opt magnitude: Formula,
    }
}

definition! {
    /// One step of a calculation. It has exactly one of `local`, `attribute`, `context`, `apply`, `cue` and `send`.
    pub struct CalculationStep {
        /// Give `value` this name for the later steps.
        opt local: String,
        /// Execute `op` with `value` on this attribute.
        opt attribute: String,
        /// Write `value` into the context under this tag, for cues and further effects to read.
        opt context: String,
        /// Apply this effect, with the same source, level and context.
        opt apply: String,
        /// Raise this cue in place of the effect's own, with `value` as its magnitude.
        opt cue: String,
        /// Send this gameplay event, with `value` as its magnitude.
        opt send: String,
        /// The number that the step uses.
        opt value: Formula,
        /// With `attribute`: how the value is used.
        val op: Op,
        /// With `attribute`, `apply` or `send`: to whom.
        val to: Side,
        /// Skip the step unless this is true. A skipped `local` keeps its value, at first 0.
        opt when: Formula,
    }
}

definition! {
    /// How further applications join one instance.
    pub struct Stacking {
        /// What there is one instance for.
        val by: StackBy,
        /// The most stacks.
        opt limit: u32,
        /// What a further application does to the duration.
        val duration: StackDuration,
        /// What a further application does to the period.
        val period: StackPeriod,
        /// What happens when the duration runs out.
        val expiry: Expiry,
        /// "auto", "none", or a factor for each further stack.
        val scaling: Formula = "auto",
        /// What an application does when it finds the stack full.
        val overflow: Overflow,
        /// Raise the effect's cues as one-shots on each further application.
        val repeat_cues: bool,
        /// What a further application at another level does.
        val level: StackLevel,
        /// What a further application from another source does.
        val source: StackSource,
        /// With a period: also execute inside each further application.
        val execute: bool,
        /// Effects that are on the target while the instance has enough stacks.
        list thresholds: StackThreshold,
    }
}

keywords! {
    /// What a stacking effect has one instance for.
    pub enum StackBy {
        /// Each target.
        Target = "target",
        /// Each source on each target.
        Source = "source",
    }
}

keywords! {
    /// What a further application at another level does.
    pub enum StackLevel {
        /// The instance takes its level.
        Replace = "replace",
        /// The instance keeps its level.
        Keep = "keep",
        /// The instance takes the higher level.
        Highest = "highest",
        /// It is refused if its level is lower.
        RefuseLower = "refuse_lower",
        /// It does not join: each level has an instance of its own.
        Separate = "separate",
    }
}

keywords! {
    /// What a further application from another source does.
    pub enum StackSource {
        /// The instance takes its source.
        Replace = "replace",
        /// The instance keeps its source, snapshots and caller values.
        Keep = "keep",
        /// It is refused.
        Refuse = "refuse",
    }
}

definition! {
    /// An effect that is applied as the stack count reaches a number, and taken back below it.
    pub struct StackThreshold {
        /// The stack count.
        val stacks: u32,
        /// The effect.
        val apply: String,
    }
}

keywords! {
    /// What a further application does to the duration.
    pub enum StackDuration {
        /// It starts again.
        Refresh = "refresh",
        /// It runs on.
        Keep = "keep",
        /// A full duration is added.
        Extend = "extend",
    }
}

keywords! {
    /// What a further application does to the period.
    pub enum StackPeriod {
        /// It starts again.
        Reset = "reset",
        /// It runs on.
        Keep = "keep",
    }
}

keywords! {
    /// What happens when a stacking effect's duration runs out.
    pub enum Expiry {
        /// All stacks go.
        Clear = "clear",
        /// One stack goes, and the duration starts again.
        RemoveOne = "remove_one",
        /// The duration starts again.
        Never = "never",
        /// Every stack has an end of its own.
        Each = "each",
    }
}

definition! {
    /// What an application does when it finds the stack full.
    pub struct Overflow {
        /// Effects to apply, with the incoming source and level.
        list apply: FollowOn,
        /// Refuse the application, so that it refreshes nothing.
        val deny: bool,
        /// Remove the instance, and refuse the application.
        val clear: bool,
        /// A cue to raise.
        opt cue: String,
    }
}

definition! {
    /// Which effects are refused. Every part that is given must match.
    pub struct Immunity {
        /// A test of the incoming effect's asset tags.
        val effect: Query,
        /// A test of its source's tags.
        val source: Query,
    }
}

definition! {
    /// An effect that follows another, with the same source, level and context.
    pub struct FollowOn short effect {
        /// The effect.
        val effect: String,
        /// A formula that must be true.
        opt condition: Formula,
        /// Whom to apply it to.
        val to: Side,
    }
}

impl From<&str> for FollowOn {
    fn from(effect: &str) -> Self {
        Self::new().effect(effect)
    }
}

definition! {
    /// A gameplay event that an effect sends, with its own source, target and context.
    pub struct SentEvent short event {
        /// The event's tag.
        val event: String,
        /// The event's magnitude; by default 0.
        opt magnitude: Formula,
        /// A formula that must be true.
        opt condition: Formula,
        /// Who hears it.
        val to: Side,
    }
}

impl From<&str> for SentEvent {
    fn from(event: &str) -> Self {
        Self::new().event(event)
    }
}

definition! {
    /// A cue of an effect.
    pub struct EffectCue short tag {
        /// A tag under `GameplayCue`.
        val tag: String,
        /// The attribute whose change is the cue's magnitude.
        opt attribute: String,
        /// The levels at which the normalised magnitude is 0 and 1.
        opt levels: [Num; 2],
        /// For a lasting effect: raise it as while-active again when its stacks, level or magnitude change.
        val updates: bool,
    }
}

impl From<&str> for EffectCue {
    fn from(tag: &str) -> Self {
        Self::new().tag(tag)
    }
}

definition! {
    /// An ability that an actor template or an effect gives.
    pub struct Grant short ability {
        /// The ability.
        val ability: String,
        /// Its level; by default the actor's, or the effect's.
        opt level: Num,
        /// The input bit that starts it, from 0 to 63; by default the ability's own.
        opt input: u8,
        /// Start it at once.
        val start: bool,
        /// For an effect: what becomes of the ability when the effect ends.
        val on_end: OnEffectEnd,
    }
}

impl From<&str> for Grant {
    fn from(ability: &str) -> Self {
        Self::new().ability(ability)
    }
}

keywords! {
    /// What becomes of a granted ability when its effect ends.
    pub enum OnEffectEnd {
        /// It is cancelled and removed at once.
        Cancel = "cancel",
        /// It cannot start again, and is removed once it has finished.
        Finish = "finish",
        /// It stays.
        Keep = "keep",
    }
}
