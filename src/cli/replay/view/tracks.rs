//! Values over time, each kept as its changes. `page/track.js` reads them.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

/// A change's frame and punctuation.
pub(super) const BYTES_PER_CHANGE: usize = 12;

/// What a track is of, whose it is, and its name.
type Key<'a> = (&'static str, &'a str, &'a str);

#[derive(Default, Serialize)]
#[serde(transparent)]
pub(super) struct Tracks {
    /// As first seen, since the game's own order of players, actors and attributes is the one to show.
    list: Vec<Track>,
    #[serde(skip)]
    places: BTreeMap<(&'static str, String, String), usize>,
    /// The tracks that the frame before gave a value, in the order that it did.
    #[serde(skip)]
    earlier: Vec<usize>,
    /// The same of this frame, so far.
    #[serde(skip)]
    live: Vec<usize>,
    #[serde(skip)]
    json: Vec<u8>,
    #[serde(skip)]
    bytes: usize,
}

/// A value over time. It is null where there is none.
#[derive(Serialize)]
struct Track {
    kind: &'static str,
    owner: String,
    name: String,
    changes: Vec<(u32, Box<RawValue>)>,
    /// The latest frame that gave it a value.
    #[serde(skip)]
    seen: Option<u32>,
}

impl Tracks {
    /// About how long their JSON is.
    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn set(&mut self, frame: u32, key: Key<'_>, value: impl Serialize) {
        let place = self.keep(frame, key);
        self.change(place, frame, value);
    }

    /// Says that a track still has its value, and gives its place.
    pub(super) fn keep(&mut self, frame: u32, key: Key<'_>) -> usize {
        // A frame mostly has the tracks of the one before, in the same order.
        let expected = self.earlier.get(self.live.len()).copied();
        let place =
            expected.filter(|&it| self.list[it].key() == key).unwrap_or_else(|| self.find(key));
        if self.list[place].seen.replace(frame) != Some(frame) {
            self.live.push(place);
        }
        place
    }

    /// Ends the tracks that this frame gave no value.
    pub(super) fn close_frame(&mut self, frame: u32) {
        let mut earlier = std::mem::take(&mut self.earlier);
        for place in earlier.drain(..) {
            if self.list[place].seen != Some(frame) {
                self.change(place, frame, ());
            }
        }
        self.earlier = std::mem::replace(&mut self.live, earlier);
    }

    fn find(&mut self, (kind, owner, name): Key<'_>) -> usize {
        *self.places.entry((kind, owner.to_owned(), name.to_owned())).or_insert_with(|| {
            self.bytes += kind.len() + owner.len() + name.len() + BYTES_PER_CHANGE;
            let (owner, name) = (owner.to_owned(), name.to_owned());
            self.list.push(Track { kind, owner, name, changes: Vec::new(), seen: None });
            self.list.len() - 1
        })
    }

    /// Notes the value if it is new.
    fn change(&mut self, place: usize, frame: u32, value: impl Serialize) {
        self.json.clear();
        serde_json::to_writer(&mut self.json, &value).expect("a track has no maps");
        let changes = &mut self.list[place].changes;
        if changes.last().is_none_or(|(_, last)| last.get().as_bytes() != self.json) {
            self.bytes += self.json.len() + BYTES_PER_CHANGE;
            changes.push((frame, to_raw_value(&value).expect("it has just been written")));
        }
    }
}

impl Track {
    fn key(&self) -> Key<'_> {
        (self.kind, &self.owner, &self.name)
    }
}
