//! What each body has done in a scenario, for the report of a step that fails.

use std::collections::VecDeque;

use hitstop_core::AbilityId;

use crate::{Fighter, State};

/// How many of a body's latest entries are kept.
const MAX_ENTRIES: usize = 12;

/// By seat.
#[derive(Debug)]
pub(super) struct Journal(Vec<VecDeque<Entry>>);

/// A state or a move that a body has entered.
#[derive(Clone, Copy, Debug)]
struct Entry {
    tick: u32,
    state: State,
    ability: Option<AbilityId>,
    /// The hits that it has taken in the combo, which tell one hitstun from the next.
    combo: u32,
}

impl Journal {
    pub(super) fn new(game: &Fighter) -> Self {
        Self(vec![VecDeque::new(); game.seats.all.len()])
    }

    /// Notes what has changed in the tick that has just been finished.
    pub(super) fn note(&mut self, game: &Fighter) {
        for (seat, entries) in self.0.iter_mut().enumerate() {
            let (tick, body) = (game.world.tick(), game.body_at(seat));
            let (state, combo) = (body.state(), body.combo());
            let ability = body.current_move().map(|now| now.ability());
            let last = entries.back().map(|it| (it.state, it.ability, it.combo));
            if last.unwrap_or((State::Away, None, 0)) != (state, ability, combo) {
                if entries.len() == MAX_ENTRIES {
                    entries.pop_front();
                }
                entries.push_back(Entry { tick, state, ability, combo });
            }
        }
    }

    /// Forgets the ticks that a restored game has yet to finish.
    pub(super) fn rewind(&mut self, game: &Fighter) {
        for entries in &mut self.0 {
            entries.retain(|entry| entry.tick < game.world.tick());
        }
    }

    /// Such as `0 standing, 3 hitstun (hit 1)`, unless the body has never been on the stage.
    pub(super) fn of(&self, game: &Fighter, seat: usize) -> Option<String> {
        let words = self.0[seat].iter().map(|&Entry { tick, state, ability, combo }| {
            let now = ability.and_then(|ability| game.kit.move_of(ability));
            let what = now.map_or(state.word(), |now| now.name());
            match combo {
                0 => format!("{tick} {what}"),
                _ => format!("{tick} {what} (hit {combo})"),
            }
        });
        Some(words.collect::<Vec<_>>().join(", ")).filter(|text| !text.is_empty())
    }
}
