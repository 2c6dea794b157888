//! What the page shows of each frame, kept as changes. `page/model.js` reads it.

use std::collections::BTreeMap;

use serde::Serialize;

use super::tracks::{BYTES_PER_CHANGE, Tracks};
use crate::replay::Playback;
use crate::view::{ActorView, EffectView, Rect, Scene, Shape};
use crate::{NamedState, Num, Player, Simulation, SimulationExt};

/// How many of a state's fields stand in for the attributes of a game without actors.
const MAX_FIELDS: usize = 64;

#[derive(Default, Serialize)]
pub(super) struct Timeline {
    first: u32,
    /// One after the last frame.
    end: u32,
    hashes: String,
    /// Frame, kind, text, and whether it is a fault.
    events: Vec<(u32, &'static str, String, bool)>,
    /// The frame and the text of each event that is a milestone.
    milestones: Vec<(u32, String)>,
    /// The slot of each actor that is a player's.
    owners: BTreeMap<String, usize>,
    /// Each actor's attributes as the match began, which give a part of it the scale of the whole.
    initial: BTreeMap<String, BTreeMap<String, Num>>,
    tracks: Tracks,
    /// The actors of the frame before, since few of their values change.
    #[serde(skip)]
    actors: Vec<ActorView>,
    #[serde(skip)]
    bytes: usize,
}

impl Timeline {
    /// The frames from `first` of a match that began with `actors`.
    pub(super) fn new(first: u32, actors: Vec<ActorView>) -> Self {
        let values = |actor: ActorView| {
            (actor.name, actor.attributes.into_iter().map(|it| (it.name, it.current)).collect())
        };
        let initial = actors.into_iter().map(values).collect();
        Self { first, end: first, initial, ..Self::default() }
    }

    pub(super) fn frames(&self) -> u32 {
        self.end - self.first
    }

    /// About how long its JSON is.
    pub(super) fn bytes(&self) -> usize {
        self.bytes + self.hashes.len() + self.tracks.bytes()
    }

    /// Adds the frame that `playback` shows, which is the next one.
    pub(super) fn add<G: Simulation>(&mut self, playback: &Playback<G>) {
        let game = playback.game();
        self.hashes += &playback.hash().to_string();
        for event in game.events().iter().map(|event| game.describe(event)) {
            self.bytes += event.kind.len() + event.text.len() + BYTES_PER_CHANGE;
            self.milestones.extend(event.milestone.then(|| (self.end, event.text.clone())));
            self.events.push((self.end, event.kind, event.text, event.fault));
        }
        for (player, &input) in Player::all(Player::MAX_COUNT).zip(playback.inputs()) {
            let slot = player.index().to_string();
            self.set("input", &slot, "", game.describe_input(input));
            self.set("notation", &slot, "", game.describe_input_of(player, input));
        }
        if let Some(scene) = game.scene() {
            self.add_scene(&scene);
        }
        let actors = game.actors();
        if actors.is_empty() {
            self.add_fields(&game.named_state());
        }
        let earlier = std::mem::take(&mut self.actors);
        for (index, actor) in actors.iter().enumerate() {
            self.add_actor(actor, earlier.get(index).filter(|it| it.name == actor.name));
        }
        self.actors = actors;
        self.tracks.close_frame(self.end);
        self.end += 1;
    }

    fn add_scene(&mut self, scene: &Scene) {
        let shape = |it: &Shape| {
            let owner = it.owner.map(|owner| owner.index());
            (it.kind, corners(it.rect), owner, it.faces_left, it.label.clone())
        };
        self.set("bounds", "", "", corners(scene.bounds));
        self.set("caption", "", "", &scene.caption);
        self.set("shapes", "", "", scene.shapes.iter().map(shape).collect::<Vec<_>>());
    }

    fn add_fields(&mut self, state: &NamedState) {
        const NO_EXPLANATION: [&str; 0] = [];
        self.set("tags", "state", "", NO_EXPLANATION);
        for (name, value) in state.iter().take(MAX_FIELDS) {
            self.set("attribute", "state", name, (value, value, NO_EXPLANATION));
        }
    }

    /// Timers are kept as the frame on which they end, which seldom changes.
    fn add_actor(&mut self, actor: &ActorView, earlier: Option<&ActorView>) {
        let now = u64::from(self.end);
        let ends = |ticks: u32| now + u64::from(ticks);
        if let Some(owner) = actor.owner.filter(|_| !self.owners.contains_key(&actor.name)) {
            self.owners.insert(actor.name.clone(), owner.index());
        }
        if earlier.is_some_and(|earlier| earlier.tags == actor.tags) {
            self.tracks.keep(self.end, ("tags", &actor.name, ""));
        } else {
            self.set("tags", &actor.name, "", &actor.tags);
        }
        for (index, it) in actor.attributes.iter().enumerate() {
            if earlier.and_then(|earlier| earlier.attributes.get(index)) == Some(it) {
                self.tracks.keep(self.end, ("attribute", &actor.name, &it.name));
            } else {
                self.set(
                    "attribute",
                    &actor.name,
                    &it.name,
                    (it.current, it.base, &it.explanation),
                );
            }
        }
        let effects = actor.effects.iter().map(|it| timed(it, now)).collect::<Vec<_>>();
        let is_as_before = earlier.is_some_and(|earlier| {
            earlier.effects.iter().map(|it| timed(it, now - 1)).eq(effects.iter().copied())
        });
        if is_as_before {
            self.tracks.keep(self.end, ("effects", &actor.name, ""));
        } else {
            self.set("effects", &actor.name, "", effects);
        }
        let busy =
            actor.abilities.iter().filter(|it| it.active || it.started || it.cooldown_ticks > 0);
        let abilities = busy.map(|it| {
            let ready = (it.cooldown_ticks > 0).then(|| ends(it.cooldown_ticks));
            (&it.name, it.active, ready, it.started)
        });
        self.set("abilities", &actor.name, "", abilities.collect::<Vec<_>>());
    }

    fn set(&mut self, kind: &'static str, owner: &str, name: &str, value: impl Serialize) {
        self.tracks.set(self.end, (kind, owner, name), value);
    }
}

/// An effect as the page has it at frame `now`.
fn timed(it: &EffectView, now: u64) -> (&str, &str, Num, u32, Option<u64>, bool) {
    let ends = it.remaining_ticks.map(|ticks| now + u64::from(ticks));
    (&it.name, &it.source, it.level, it.stacks, ends, it.inhibited)
}

/// Left, bottom, right and top, to a hundredth.
fn corners(rect: Rect) -> [f32; 4] {
    [rect.min.x, rect.min.y, rect.max.x, rect.max.y].map(|it| (it.to_f32() * 100.0).round() / 100.0)
}
