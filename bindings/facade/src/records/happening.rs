//! Cues and events.

use super::Point;

/// A step in the life of something to show or sound.
/// A one-shot, or the start of a lasting cue, is played once and then confirmed or cancelled.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
#[non_exhaustive]
pub struct Cue {
    /// The same on a play and its confirmation or cancellation, and on a lasting cue's while-active
    /// and removed phases. It means nothing outside this match.
    pub id: u32,
    /// What to do with it.
    pub action: CueAction,
    /// Whether it is a one-shot, or which part of a lasting cue's life this is.
    pub phase: CuePhase,
    /// Its name.
    pub tag: i32,
    /// The frame that raised it.
    pub frame: u32,
    /// How many frames have run since. Above 0 on a play, it is late: start it part-way.
    pub age_ticks: u32,
    /// The actor that caused it, or 0.
    pub source: u32,
    /// The actor that it is on.
    pub target: u32,
    /// The stack count of the effect that raised it.
    pub stacks: u32,
    /// The level of what raised it.
    pub level: f64,
    /// How much, such as the damage.
    pub magnitude: f64,
    /// The level's place in the cue's range of levels, from 0 to 1.
    pub normalized: f64,
    /// Where it happened.
    pub point: Point,
    /// Which way the surface there faces.
    pub normal: Point,
}

/// What a cue asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u32)]
#[non_exhaustive]
pub enum CueAction {
    /// Show or sound it.
    #[default]
    Play = 0,
    /// It really happened.
    Confirmed = 1,
    /// A rollback undid it: stop it, if it is still going.
    Cancelled = 2,
}

/// The part of a cue's life.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u32)]
#[non_exhaustive]
pub enum CuePhase {
    /// A one-shot.
    #[default]
    Executed = 0,
    /// A lasting cue has just started. One that is first seen later skips this.
    Active = 1,
    /// A lasting cue is there. It comes once, however the cue was first seen, and again for each
    /// change if the cue has `updates`.
    WhileActive = 2,
    /// A lasting cue is over.
    Removed = 3,
}

/// Something that happened. Its kind says what the other fields hold.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
#[non_exhaustive]
pub struct GameEvent {
    /// What sort of thing.
    pub kind: EventKind,
    /// The frame in which it happened.
    pub frame: u32,
    /// The actor that it happened to, or 0.
    pub actor: u32,
    /// The actor that caused it, or 0.
    pub source: u32,
    /// For the events of a fight or a session, the player that it is about; otherwise -1.
    pub player: i32,
    /// The name of the effect, attribute, tag or ability that it is about, or -1.
    pub subject: i32,
    /// For a refusal or a fault, the name of the reason; otherwise -1.
    pub reason: i32,
    /// A number.
    pub value: f64,
    /// What that number was before.
    pub previous: f64,
}

/// What an event reports.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u32)]
#[non_exhaustive]
pub enum EventKind {
    /// Something of the game's own, which gives the fields their meaning.
    #[default]
    Custom = 0,
    /// An actor came into being.
    Spawned = 1,
    /// An actor vanished.
    Despawned = 2,
    /// An effect passed every check.
    EffectApplied = 3,
    /// An effect failed a check, for a reason.
    EffectRefused = 4,
    /// An effect is executing. The changes that it makes follow.
    EffectExecuted = 5,
    /// An effect's stack count is now the value.
    EffectStacked = 6,
    /// An effect was switched off, if the value is 1, or on again.
    EffectInhibited = 7,
    /// An effect ended. The value is 1 if it ran out.
    EffectRemoved = 8,
    /// An attribute went from the previous number to the value.
    AttributeChanged = 9,
    /// A tag's count is now the value.
    TagChanged = 10,
    /// An ability passed every check.
    AbilityStarted = 11,
    /// An ability failed a check, for a reason.
    AbilityRefused = 12,
    /// An ability stopped running. The value is 1 if it was cut short.
    AbilityEnded = 13,
    /// A gameplay event reached an actor. The subject is its tag, and the value its magnitude.
    Sent = 14,
    /// The simulation had to skip something, for a reason.
    Fault = 15,
    /// The player's attack hit. The subject is its ability, and the value its damage.
    Hit = 16,
    /// As a hit, on a fighter who was starting an attack.
    CounterHit = 17,
    /// As a hit, but it was blocked.
    Blocked = 18,
    /// As a hit, but armour took it.
    Absorbed = 19,
    /// As a hit, by a throw.
    Thrown = 20,
    /// A throw was broken, or met another.
    ThrowBroken = 21,
    /// Two projectiles met.
    Clash = 22,
    /// The fighters can act. The value is the round, from 1.
    RoundStarted = 23,
    /// A round was decided. The player won it, and the value is 1 if the timer ran out.
    RoundEnded = 24,
    /// As a hit, but a reaction parried it.
    Parried = 25,
    /// As a hit, but a reaction sent the projectile back.
    Reflected = 26,
    /// A member of the player's team was knocked out, and others are left.
    MemberOut = 27,
    /// Another member of the player's team took over.
    Tagged = 28,
    /// The player said goodbye, and the rest play on with blank input in its name.
    PlayerLeft = 29,
    /// The same, for a player who was no longer heard.
    PlayerTimedOut = 30,
    /// The player came back.
    PlayerRejoined = 31,
}
