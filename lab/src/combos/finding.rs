//! What a search has found.

use std::fmt;

use hitstop_core::{AbilityId, Num};
use hitstop_fighter::Move;
use hitstop_fighter::def::Origin;
use serde::Serialize;

use super::bout::{Bout, Venue, landed};
use super::export::{Passage, Script};
use super::{Part, notation};
use crate::{as_number, move_name};

/// An infinite is shown for this many rounds, or up to the KO.
const SHOWN_ROUNDS: usize = 30;

/// Where a combo starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Place {
    /// In the middle of the stage.
    MidScreen,
    /// With the defender's back to the wall.
    Corner,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::MidScreen => "mid-screen",
            Self::Corner => "corner",
        })
    }
}

/// The most damaging combo that was found from a starter, or an infinite. The figures of an
/// infinite are those of 30 rounds, or of as many as the KO leaves time for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Combo {
    /// Who attacks.
    pub character: String,
    /// Who is hit.
    pub defender: String,
    /// Where it starts.
    pub place: Place,
    /// The move that hits first.
    pub starter: String,
    /// How many hits land.
    pub hits: u32,
    /// The health and shield that the defender has lost at the last hit.
    #[serde(serialize_with = "as_number")]
    pub damage: Num,
    /// The meter that it spends.
    #[serde(serialize_with = "as_number")]
    pub meter: Num,
    /// Whether the attacker starts with a full meter, rather than an empty one.
    pub full_meter: bool,
    /// The move of each hit.
    pub moves: Vec<String>,
    /// The attacker's inputs in a scenario's notation, from where the two bodies touch.
    pub inputs: String,
    /// Whether nothing but the KO ends it.
    pub infinite: bool,
    /// The inputs of an infinite: those that lead up to the loop, and those of one round.
    #[serde(rename = "loop")]
    pub repeats: Option<[String; 2]>,
    /// Whether the search from this starter tried everything, rather than running out of effort.
    pub complete: bool,
    #[serde(skip)]
    pub(super) script: Script,
}

/// All that a search has found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Findings {
    /// By character, place and starter. A starter has its infinites if there are any, and otherwise
    /// its best combo. What it has with meter follows, if that is more.
    pub combos: Vec<Combo>,
    /// The attacks, as `character.move`, that were never got to hit first.
    pub missed_starters: Vec<String>,
}

impl Findings {
    pub(super) fn gather(venues: &[Venue], parts: &[Part<'_>]) -> Self {
        let mut findings = Self::default();
        for own in venues.chunk_by(|a, b| a.character().name() == b.character().name()) {
            let character = own[0].character();
            let mut parts: Vec<_> = parts.iter().collect();
            parts.retain(|part| part.venue.character().name() == character.name());
            let key = |part: &Part<'_>| (part.venue.place as u8, part.starter);
            parts.sort_by_key(|part| key(part));
            parts.chunk_by(|a, b| key(a) == key(b)).for_each(|alike| findings.add(alike));

            let hit_first = |ability: AbilityId| parts.iter().any(|part| part.starter == ability);
            let missed =
                character.moves().iter().filter(|own| can_open(own) && !hit_first(own.ability()));
            let name = |own: &Move| format!("{}.{}", character.name(), own.name());
            findings.missed_starters.extend(missed.map(name));
        }
        findings
    }

    /// `alike` is one starter in one place: without meter, and then with it.
    fn add(&mut self, alike: &[&Part<'_>]) {
        let (first, mut most) = (self.combos.len(), None);
        for (index, part) in alike.iter().enumerate() {
            let (earlier, harvest) = (&alike[..index], &part.harvest);
            let infinites = harvest.infinites.iter();
            for found in infinites.filter(|it| !earlier.iter().any(|part| part.has_loop_within(it)))
            {
                self.combos.push(Combo::play(part, &found.opening, Some(&found.round)));
            }
            let has_infinite =
                alike[..=index].iter().any(|part| !part.harvest.infinites.is_empty());
            let best = harvest.best.as_ref().filter(|_| !has_infinite);
            let best = best.map(|inputs| Combo::play(part, inputs, None));
            if let Some(combo) = best.filter(|combo| most.is_none_or(|most| combo.damage > most)) {
                most = Some(combo.damage);
                self.combos.push(combo);
            } else if let Some(shown) = self.combos[first..].last_mut() {
                // It stands for this part as well.
                shown.complete &= harvest.is_complete;
            }
        }
    }
}

/// Whether it is an attack that a fighter who is free has an input for.
fn can_open(own: &Move) -> bool {
    let from = &own.definition().from;
    let is_free = from.is_empty() || from.contains(&Origin::Ground) || from.contains(&Origin::Air);
    own.attacks() && is_free && !own.performances().is_empty()
}

impl Combo {
    fn play(part: &Part<'_>, opening: &[u16], round: Option<&[u16]>) -> Self {
        let (venue, kit) = (part.venue, &part.venue.kit);
        let name = |ability| move_name(kit, venue.character(), ability).to_owned();
        let (mut bout, mut moves, mut passages) = (Bout::new(venue), Vec::new(), Vec::new());
        let rounds = round.into_iter().flat_map(|round| [round; SHOWN_ROUNDS]);
        for inputs in [opening].into_iter().chain(rounds) {
            let mut passage = Passage::default();
            for &input in inputs {
                if !bout.score().is_over {
                    bout.step(input);
                    moves.extend(landed(bout.game()).map(name));
                    passage.note(&bout);
                }
            }
            passages.extend(passage.finish(&mut bout));
        }
        let (score, script) = (bout.score(), Script::new(venue, passages));
        let write = |inputs: &[u16]| notation::write(kit, inputs.iter().copied());
        Self {
            character: venue.setup.picks[0].clone(),
            defender: venue.setup.picks[1].clone(),
            place: venue.place,
            starter: name(part.starter),
            hits: score.hits,
            damage: score.damage,
            meter: score.spent,
            full_meter: venue.may_spend,
            moves,
            inputs: notation::write(kit, script.inputs().map(|[attack, _]| attack)),
            infinite: round.is_some(),
            repeats: round.map(|round| [opening, round].map(write)),
            complete: part.harvest.is_complete,
            script,
        }
    }
}
