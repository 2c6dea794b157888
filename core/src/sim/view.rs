//! Read-only descriptions of a game for tools: the replay viewer, `inspect` and the fuzzer.
//!
//! Build each from its `new` or its default, then set the fields that apply.

use std::fmt;

use crate::{Num, Player, Vec2};

/// An event in words.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EventView {
    /// One word for the kind of event, such as `applied`.
    pub kind: &'static str,
    /// What happened, as one line.
    pub text: String,
    /// Whether the simulation had to skip something.
    pub fault: bool,
    /// The [feature](crate::Simulation::features) that this event shows to be in use.
    pub reaches: Option<String>,
    /// Whether someone who watches the match would want to jump to it, as to a knockout.
    pub milestone: bool,
    /// For a cue, its [magnitude](crate::Cue::magnitude).
    pub magnitude: Option<Num>,
}

impl EventView {
    /// An event that is no fault or milestone, and reaches no feature.
    pub fn new(kind: &'static str, text: impl Into<String>) -> Self {
        Self {
            kind,
            text: text.into(),
            fault: false,
            reaches: None,
            milestone: false,
            magnitude: None,
        }
    }
}

/// An upright rectangle, with y upwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(clippy::exhaustive_structs, reason = "two corners are the whole of it")]
pub struct Rect {
    /// The lower left corner.
    pub min: Vec2,
    /// The upper right corner.
    pub max: Vec2,
}

/// A stage and what stands on it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scene {
    /// The whole stage.
    pub bounds: Rect,
    /// What to draw, back to front.
    pub shapes: Vec<Shape>,
    /// A line about the match, such as the round and the timer.
    pub caption: String,
}

impl Scene {
    /// An empty stage.
    pub fn new(bounds: Rect) -> Self {
        Self { bounds, ..Self::default() }
    }
}

/// Something to draw.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shape {
    /// What it stands for.
    pub kind: ShapeKind,
    /// Where it is.
    pub rect: Rect,
    /// Whose it is.
    pub owner: Option<Player>,
    /// Whether it faces left.
    pub faces_left: bool,
    /// What it is doing, such as a move's name.
    pub label: String,
}

impl Shape {
    /// A shape without an owner or a label.
    pub fn new(kind: ShapeKind, rect: Rect) -> Self {
        Self { kind, rect, owner: None, faces_left: false, label: String::new() }
    }
}

/// What a [`Shape`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ShapeKind {
    /// A character.
    Body,
    /// Something in flight.
    Projectile,
    /// Where a body keeps others out.
    Push,
    /// Where a body can be hit.
    Hurt,
    /// Where an attack strikes.
    Hit,
    /// Where an attack grabs.
    Throw,
}

/// Everything on an actor. It displays as a dump of several lines.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ActorView {
    /// A name that no other actor of the match has.
    pub name: String,
    /// The player whose it is.
    pub owner: Option<Player>,
    /// Its attributes.
    pub attributes: Vec<AttributeView>,
    /// Its tags, each with the number of times that it is held.
    pub tags: Vec<(String, u32)>,
    /// Its effects, oldest first.
    pub effects: Vec<EffectView>,
    /// Its abilities.
    pub abilities: Vec<AbilityView>,
}

/// An attribute and how it got its value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct AttributeView {
    /// Its name.
    pub name: String,
    /// The value without held modifiers.
    pub base: Num,
    /// The value with them.
    pub current: Num,
    /// The way from base to current, one modifier, sum or clamp a line.
    pub explanation: Vec<String>,
}

/// An effect that is on an actor.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct EffectView {
    /// Its name.
    pub name: String,
    /// The actor that it came from.
    pub source: String,
    /// Its level.
    pub level: Num,
    /// Its stack count.
    pub stacks: u32,
    /// The ticks until it expires, unless it is infinite.
    pub remaining_ticks: Option<u32>,
    /// Whether it is switched off for now.
    pub inhibited: bool,
}

/// An ability that an actor has.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct AbilityView {
    /// Its name.
    pub name: String,
    /// Its level.
    pub level: Num,
    /// Whether it is running.
    pub active: bool,
    /// Whether it started in the last tick, in which it may also have ended.
    pub started: bool,
    /// The ticks until its cooldown ends.
    pub cooldown_ticks: u32,
}

impl fmt::Display for ActorView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.name)?;
        self.attributes.iter().try_for_each(|attribute| {
            attribute.to_string().lines().try_for_each(|line| writeln!(f, "  {line}"))
        })?;
        for (tag, count) in &self.tags {
            writeln!(f, "  tag {tag}{}", times(*count))?;
        }
        self.effects.iter().try_for_each(|effect| writeln!(f, "  effect {effect}"))?;
        self.abilities.iter().try_for_each(|ability| writeln!(f, "  ability {ability}"))
    }
}

impl fmt::Display for AttributeView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} = {}", self.name, self.current)?;
        if !self.explanation.is_empty() {
            write!(f, " (base {})", self.base)?;
        }
        self.explanation.iter().try_for_each(|line| write!(f, "\n  {line}"))
    }
}

impl fmt::Display for EffectView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}{} from {}, level {}",
            self.name,
            times(self.stacks),
            self.source,
            self.level
        )?;
        match self.remaining_ticks {
            Some(ticks) => write!(f, ", {ticks} ticks left")?,
            None => f.write_str(", infinite")?,
        }
        f.write_str(if self.inhibited { ", inhibited" } else { "" })
    }
}

impl fmt::Display for AbilityView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, level {}", self.name, self.level)?;
        if self.cooldown_ticks > 0 {
            write!(f, ", ready in {} ticks", self.cooldown_ticks)?;
        }
        f.write_str(if self.active { ", running" } else { "" })
    }
}

fn times(count: u32) -> String {
    if count == 1 { String::new() } else { format!(" x{count}") }
}
