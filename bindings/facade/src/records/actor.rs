//! Actors, and what is on them.

/// Something that has attributes, tags, effects and abilities.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
#[non_exhaustive]
pub struct Actor {
    /// Its number, from 1, which no other actor of the match has.
    pub id: u32,
    /// The name of its template.
    pub template_id: i32,
    /// Whose it is, or -1.
    pub player: i32,
}

/// An attribute of an actor.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
#[non_exhaustive]
pub struct AttributeValue {
    /// Its name.
    pub attribute: i32,
    /// The value with held modifiers.
    pub current: f64,
    /// The value without them.
    pub base: f64,
}

/// A tag that an actor holds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
#[non_exhaustive]
pub struct TagCount {
    /// Its name.
    pub tag: i32,
    /// How many times it is held.
    pub count: u32,
}

/// An effect that is on an actor.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
#[non_exhaustive]
pub struct ActiveEffect {
    /// Its name.
    pub effect: i32,
    /// The actor that it came from.
    pub source: u32,
    /// Its stack count.
    pub stacks: u32,
    /// The ticks until it ends, or -1 if it is infinite.
    pub remaining_ticks: i32,
    /// The ticks that it had at the start, or -1 if it is infinite.
    pub duration_ticks: i32,
    /// Whether it is switched off for now.
    pub inhibited: bool,
    /// Its level.
    pub level: f64,
}

/// An ability that an actor has.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
#[non_exhaustive]
pub struct GrantedAbility {
    /// Its name.
    pub ability: i32,
    /// Whether it is running.
    pub active: bool,
    /// The ticks until its cooldown ends: 0 if it is ready, and -1 if that is infinite.
    pub cooldown_ticks: i32,
    /// The ticks that this cooldown had at the start, in the same way.
    pub cooldown_total_ticks: i32,
}
