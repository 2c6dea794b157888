//! What play has reached, and the quickest known way to each.

use std::collections::BTreeMap;

use hitstop_core::{NamedState, Rng};

use super::routes::LegId;
use crate::draw::index;

/// Of fields, and again of features. A game that has more is steered by the first that it shows.
const MAX_LADDERS: usize = 4096;
/// The values of one field that are kept, beyond which only a new extreme is.
const FIELD_RUNGS: usize = 32;
/// The pairs that are kept for one feature.
const FEATURE_RUNGS: usize = 256;
/// A ladder is chosen as the least worn of this many.
const CONTESTANTS: usize = 4;

/// What each kind of news adds to the claim of its inputs on a run.
const FEATURE_WORTH: u32 = 64;
const PAIR_WORTH: u32 = 4;
const EXTREME_WORTH: u32 = 1;

/// A kept state.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    pub leg: LegId,
    /// How far into its match it is.
    pub frames: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct LadderId(usize);

/// The states kept for one field, by its value; or for one feature, by the other of a pair.
struct Ladder {
    rungs: BTreeMap<i64, Rung>,
    is_feature: bool,
    /// The bursts that were aimed at it since it last grew.
    wear: u32,
}

struct Rung {
    spot: Spot,
    visits: u32,
}

/// What a burst has come to.
pub(super) struct Gain {
    aim: Option<LadderId>,
    /// Whether the frontier now refers to its end.
    pub is_kept: bool,
    pub worth: u32,
    /// Whether it got further in what it was aimed at. For a feature, any new one or pair counts.
    pub climbed: bool,
}

impl Gain {
    pub(super) fn aiming_at(aim: Option<LadderId>) -> Self {
        Self { aim, is_kept: false, worth: 0, climbed: false }
    }
}

#[derive(Default)]
pub(super) struct Frontier {
    ladders: Vec<Ladder>,
    fields: BTreeMap<String, LadderId>,
    features: BTreeMap<String, LadderId>,
}

impl Frontier {
    /// A state to play on from: an extreme, or the least tried, of what has lately led somewhere.
    pub(super) fn choose(&mut self, rng: &mut Rng) -> Option<(LadderId, Spot)> {
        let contestants = (0..CONTESTANTS).map(|_| index(rng, self.ladders.len()));
        let contestants = contestants.filter_map(|id| Some((id, self.ladders.get(id)?.wear)));
        let (id, _) = contestants.min_by_key(|&(_, wear)| wear)?;
        let ladder = &mut self.ladders[id];
        // The very end may be a dead end, so its neighbours get a share.
        let inward = (rng.next_u64() & rng.next_u64()).trailing_ones() as usize;
        let inward = inward.min(ladder.rungs.len().checked_sub(1)?);
        let mut rungs = ladder.rungs.values_mut();
        let rung = match if ladder.is_feature { 0 } else { rng.below(3) } {
            0 => rungs.min_by_key(|rung| rung.visits),
            1 => rungs.nth(inward),
            _ => rungs.nth_back(inward),
        }?;
        rung.visits += 1;
        Some((LadderId(id), rung.spot))
    }

    /// Any kept state.
    pub(super) fn any(&self, rng: &mut Rng) -> Option<Spot> {
        let rungs = &rng.pick(&self.ladders)?.rungs;
        rungs.values().nth(index(rng, rungs.len())).map(|rung| rung.spot)
    }

    /// The ladder of a feature, unless there are too many.
    pub(super) fn feature(&mut self, name: &str) -> Option<LadderId> {
        enrol(&mut self.ladders, &mut self.features, name, true)
    }

    /// Notes a feature, and each other that came just before it or, if `true`, in the same frame.
    pub(super) fn note_feature(
        &mut self,
        feature: LadderId,
        pairs: impl Iterator<Item = (LadderId, bool)>,
        spot: Spot,
        gain: &mut Gain,
    ) {
        let aims_at_features = gain.aim.is_none_or(|aim| self.ladders[aim.0].is_feature);
        let ladder = &mut self.ladders[feature.0];
        let pairs =
            pairs.map(|(other, at_once)| (other.0 as i64 * 2 + i64::from(at_once), PAIR_WORTH));
        for (rung, worth) in [(-1, FEATURE_WORTH)].into_iter().chain(pairs) {
            let has_room = ladder.rungs.len() < FEATURE_RUNGS;
            if ladder.keep(rung, spot, has_room, gain) {
                (ladder.wear, gain.worth) = (0, gain.worth + worth);
                gain.climbed |= aims_at_features;
            }
        }
    }

    /// Notes every field at the end of a burst.
    pub(super) fn note_fields(&mut self, state: &NamedState, spot: Spot, gain: &mut Gain) {
        gain.aim.into_iter().for_each(|aim| self.ladders[aim.0].wear += 1);
        for (name, value) in state.iter() {
            let name = without_serials(name);
            match value.parse::<f64>() {
                Ok(number) => self.note_number(&name, (number * 1e4) as i64, spot, gain),
                Err(_) => (self.feature(&format!("{name}: {value}")).into_iter())
                    .for_each(|choice| self.note_feature(choice, [].into_iter(), spot, gain)),
            }
        }
    }

    fn note_number(&mut self, name: &str, value: i64, spot: Spot, gain: &mut Gain) {
        let Some(id) = enrol(&mut self.ladders, &mut self.fields, name, false) else { return };
        let ladder = &mut self.ladders[id.0];
        let is_extreme = ladder.rungs.first_key_value().is_none_or(|(&least, _)| value < least)
            || ladder.rungs.last_key_value().is_none_or(|(&most, _)| value > most);
        let has_room = is_extreme || ladder.rungs.len() < FIELD_RUNGS;
        if ladder.keep(value, spot, has_room, gain) {
            (ladder.wear, gain.worth) = (0, gain.worth + EXTREME_WORTH * u32::from(is_extreme));
            gain.climbed |= gain.aim == Some(id);
        }
        if ladder.rungs.len() > FIELD_RUNGS
            && let Some(&middle) = ladder.rungs.keys().nth(FIELD_RUNGS / 2)
        {
            ladder.rungs.remove(&middle);
        }
    }
}

impl Ladder {
    /// Keeps a spot that is new, or sooner than the one it had and so leaves more of the match to
    /// play. Returns whether it is new.
    fn keep(&mut self, rung: i64, spot: Spot, has_room: bool, gain: &mut Gain) -> bool {
        let known = self.rungs.get(&rung).map(|known| known.spot);
        if known.map_or(has_room, |known| spot.frames < known.frames) {
            self.rungs.insert(rung, Rung { spot, visits: 0 });
            gain.is_kept = true;
        }
        known.is_none() && has_room
    }
}

fn enrol(
    ladders: &mut Vec<Ladder>,
    names: &mut BTreeMap<String, LadderId>,
    name: &str,
    is_feature: bool,
) -> Option<LadderId> {
    names.get(name).copied().or_else(|| {
        let id = (names.len() < MAX_LADDERS).then_some(LadderId(ladders.len()))?;
        ladders.push(Ladder { rungs: BTreeMap::new(), is_feature, wear: 0 });
        names.insert(name.to_owned(), id);
        Some(id)
    })
}

/// `effect burn #12, stacks` and `effect burn #40, stacks` are one field.
fn without_serials(name: &str) -> String {
    let mut parts = name.split('#');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |all, part| all + part.trim_start_matches(|c: char| c.is_ascii_digit()))
}
