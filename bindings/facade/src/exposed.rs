//! What a game shows through the facade.

use hitstop_content::arena::{Arena, ArenaGame};
use hitstop_content::{Checked, Diagnostics};
use hitstop_core::{ActorId, Content, Event, Num, Player, Simulation, World};

use crate::names::reason;
use crate::records::{self, Body, EventKind, GameEvent, NameKind, Round, Shape, number};

/// What a [`Simulation`] has to show. Every item has a default, so `impl Exposed for MyGame {}`
/// gives sessions, replays, states and cues. Games on the [`Arena`] or the fighting kit have it.
///
/// The methods that read a match run on every frame, and should not allocate.
pub trait Exposed: Simulation {
    /// Whether this content is meant for this game, in a library that has several.
    fn claims(_content: &Content) -> bool {
        true
    }

    /// The content's errors and warnings with their places. Without them, a failure to load is
    /// only text.
    fn diagnose(_content: &Content) -> Diagnostics {
        Diagnostics::default()
    }

    /// The ability system, from which actors and all that is on them are read.
    fn world(&self) -> Option<&World> {
        None
    }

    /// The names of [characters](NameKind::Character), [states](NameKind::State) or
    /// [buttons](NameKind::Button), in id order.
    fn names(_rules: &Self::Rules, _kind: NameKind) -> Vec<String> {
        Vec::new()
    }

    /// What a select screen or a renderer wants to know of the characters, as JSON.
    fn roster(_rules: &Self::Rules) -> Option<String> {
        None
    }

    /// Appends what there is to draw. The facade fills in each `previous` and `correction`.
    fn bodies(&self, _out: &mut Vec<Body>) {}

    /// Appends the members of teams who are off the stage.
    fn bench(&self, _out: &mut Vec<Body>) {}

    /// Appends the bodies' boxes.
    fn shapes(&self, _out: &mut Vec<Shape>) {}

    /// Where a match of rounds stands.
    fn round(&self) -> Round {
        Round::default()
    }

    /// An event as a record, unless it is of no use outside. The facade fills in its frame. It is
    /// given no state, since the one that raised a final event has passed.
    fn event(_event: &Self::Event) -> Option<GameEvent> {
        None
    }
}

impl<G: ArenaGame> Exposed for Arena<G> {
    fn diagnose(content: &Content) -> Diagnostics {
        Checked::<Self>::new(content).diagnostics().clone()
    }

    fn world(&self) -> Option<&World> {
        Some(self.world())
    }

    fn event(event: &Event) -> Option<GameEvent> {
        GameEvent::of_world(event)
    }
}

impl GameEvent {
    /// An event of a kind, about nobody and nothing.
    pub fn new(kind: EventKind) -> Self {
        Self { kind, player: -1, subject: -1, reason: -1, ..Self::default() }
    }

    /// An event of the ability system. A cue gives none, since cues are reported apart, and an
    /// immunity is reported by its refusal.
    pub fn of_world(event: &Event) -> Option<Self> {
        use EventKind as Kind;
        let on = |kind, actor: ActorId| Self { actor: actor.serial(), ..Self::new(kind) };
        let about =
            |kind, actor, subject: usize| Self { subject: subject as i32, ..on(kind, actor) };
        Some(match *event {
            Event::Spawned { actor, .. } => on(Kind::Spawned, actor),
            Event::Despawned { actor, .. } => on(Kind::Despawned, actor),
            Event::Applied { effect, source, target, .. } => {
                about(Kind::EffectApplied, target, effect.index()).by(source)
            }
            Event::Refused { effect, source, target, reason, .. } => {
                about(Kind::EffectRefused, target, effect.index()).by(source).because(reason.word())
            }
            Event::Executed { effect, source, target, .. } => Self {
                subject: effect.map_or(-1, |effect| effect.index() as i32),
                ..on(Kind::EffectExecuted, target).by(source)
            },
            Event::Stacked { effect, handle, stacks, .. } => {
                about(Kind::EffectStacked, handle.actor(), effect.index()).counting(stacks)
            }
            Event::Inhibited { effect, handle, inhibited, .. } => {
                about(Kind::EffectInhibited, handle.actor(), effect.index()).counting(inhibited)
            }
            Event::Removed { effect, handle, expired, .. } => {
                about(Kind::EffectRemoved, handle.actor(), effect.index()).counting(expired)
            }
            Event::AttributeChanged { actor, attribute, old, new, .. } => Self {
                previous: number(old),
                ..about(Kind::AttributeChanged, actor, attribute.index()).measuring(new)
            },
            Event::TagChanged { actor, tag, count, .. } => {
                about(Kind::TagChanged, actor, tag.index()).counting(count)
            }
            Event::AbilityStarted { actor, ability, .. } => {
                about(Kind::AbilityStarted, actor, ability.index())
            }
            Event::AbilityRefused { actor, ability, reason, .. } => {
                about(Kind::AbilityRefused, actor, ability.index()).because(reason.word())
            }
            Event::AbilityEnded { actor, ability, cancelled, .. } => {
                about(Kind::AbilityEnded, actor, ability.index()).counting(cancelled)
            }
            Event::Sent { actor, tag, magnitude, .. } => {
                about(Kind::Sent, actor, tag.index()).measuring(magnitude)
            }
            Event::Fault { actor, fault, .. } => {
                on(Kind::Fault, actor.unwrap_or_default()).because(fault.word())
            }
            _ => return None,
        })
    }

    pub(crate) fn of(self, player: Option<Player>) -> Self {
        Self { player: records::player(player), ..self }
    }

    fn by(self, source: ActorId) -> Self {
        Self { source: source.serial(), ..self }
    }

    pub(crate) fn counting(self, count: impl Into<u32>) -> Self {
        Self { value: count.into().into(), ..self }
    }

    pub(crate) fn measuring(self, value: Num) -> Self {
        Self { value: number(value), ..self }
    }

    fn because(self, word: &str) -> Self {
        Self { reason: reason(word), ..self }
    }
}
