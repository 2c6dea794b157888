//! What the page shows of each frame, kept as changes. `page/model.js` reads it.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};

use crate::replay::Playback;
use crate::view::{ActorView, Rect, Scene, Shape};
use crate::{NamedState, Num, Player, Simulation, SimulationExt};

/// How many of a state's fields stand in for the attributes of a game without actors.
const MAX_FIELDS: usize = 64;
/// A change's frame and punctuation.
const BYTES_PER_CHANGE: usize = 12;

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
    #[serde(serialize_with = "in_first_seen_order")]
    tracks: BTreeMap<Key, Track>,
    /// The tracks that have a value.
    #[serde(skip)]
    live: Vec<Key>,
    #[serde(skip)]
    bytes: usize,
}

/// What a track is of, whose it is, and its name.
type Key = (&'static str, String, String);

/// A value over time. It is null where there is none.
struct Track {
    order: usize,
    /// The latest frame that gave it a value.
    seen: Option<u32>,
    changes: Vec<(u32, Box<RawValue>)>,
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
        self.bytes + self.hashes.len()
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
        actors.iter().for_each(|actor| self.add_actor(actor));
        self.close_frame();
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
    fn add_actor(&mut self, actor: &ActorView) {
        let now = u64::from(self.end);
        let ends = |ticks: u32| now + u64::from(ticks);
        if let Some(owner) = actor.owner.filter(|_| !self.owners.contains_key(&actor.name)) {
            self.owners.insert(actor.name.clone(), owner.index());
        }
        self.set("tags", &actor.name, "", &actor.tags);
        for it in &actor.attributes {
            self.set("attribute", &actor.name, &it.name, (it.current, it.base, &it.explanation));
        }
        let effects = actor.effects.iter().map(|it| {
            (&it.name, &it.source, it.level, it.stacks, it.remaining_ticks.map(ends), it.inhibited)
        });
        self.set("effects", &actor.name, "", effects.collect::<Vec<_>>());
        let busy =
            actor.abilities.iter().filter(|it| it.active || it.started || it.cooldown_ticks > 0);
        let abilities = busy.map(|it| {
            let ready = (it.cooldown_ticks > 0).then(|| ends(it.cooldown_ticks));
            (&it.name, it.active, ready, it.started)
        });
        self.set("abilities", &actor.name, "", abilities.collect::<Vec<_>>());
    }

    fn set(&mut self, kind: &'static str, owner: &str, name: &str, value: impl Serialize) {
        let (key, order) = ((kind, owner.to_owned(), name.to_owned()), self.tracks.len());
        let track = self.tracks.entry(key.clone()).or_insert_with(|| {
            self.bytes += kind.len() + owner.len() + name.len() + BYTES_PER_CHANGE;
            Track { order, seen: None, changes: Vec::new() }
        });
        if track.seen.replace(self.end).is_none() {
            self.live.push(key);
        }
        self.bytes += track.change(self.end, value);
    }

    /// Ends the tracks that this frame gave no value.
    fn close_frame(&mut self) {
        self.live.retain(|key| {
            let track = self.tracks.get_mut(key).expect("a live track exists");
            if track.seen.take_if(|&mut seen| seen != self.end).is_some() {
                self.bytes += track.change(self.end, ());
            }
            track.seen.is_some()
        });
        self.end += 1;
    }
}

impl Track {
    /// Notes the value if it is new, and returns the bytes that this adds.
    fn change(&mut self, frame: u32, value: impl Serialize) -> usize {
        let value = to_raw_value(&value).expect("a track has no maps");
        if self.changes.last().is_some_and(|(_, last)| last.get() == value.get()) {
            return 0;
        }
        let bytes = value.get().len() + BYTES_PER_CHANGE;
        self.changes.push((frame, value));
        bytes
    }
}

/// Left, bottom, right and top, to a hundredth.
fn corners(rect: Rect) -> [f32; 4] {
    [rect.min.x, rect.min.y, rect.max.x, rect.max.y].map(|it| (it.to_f32() * 100.0).round() / 100.0)
}

#[derive(Serialize)]
struct TrackJson<'a> {
    kind: &'a str,
    owner: &'a str,
    name: &'a str,
    changes: &'a [(u32, Box<RawValue>)],
}

/// The game's own order of players, actors and attributes is the one to show.
fn in_first_seen_order<S: Serializer>(
    tracks: &BTreeMap<Key, Track>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let mut tracks: Vec<_> = tracks.iter().collect();
    tracks.sort_by_key(|(_, track)| track.order);
    serializer.collect_seq(tracks.into_iter().map(|((kind, owner, name), track)| TrackJson {
        kind,
        owner,
        name,
        changes: &track.changes,
    }))
}
