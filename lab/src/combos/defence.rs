//! The defender, who holds back and presses for every recovery.

use hitstop_fighter::def::{MoveKind, Origin};
use hitstop_fighter::input::LEFT;
use hitstop_fighter::{Body, Character, Move};

/// Away from the attacker.
const GUARD: u16 = LEFT;

pub(super) struct Defence {
    recoveries: Vec<Recovery>,
}

struct Recovery {
    /// Its place among the character's moves.
    place: usize,
    /// Its inputs, and a tick to let go in.
    cycle: Vec<u16>,
}

/// How the defender presses. By default it takes the recoveries in turn, and counts on the input
/// buffer to start one on its first tick. What is found against that is then tried against each
/// recovery alone, in each rhythm, which hits the first tick without any buffer.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Habit {
    only: Option<usize>,
    delay: usize,
}

impl Defence {
    pub(super) fn new(character: &Character) -> Self {
        let moves = character.moves().iter().enumerate().filter(|(_, own)| is_recovery(own));
        let recoveries = moves.filter_map(|(place, own)| {
            let (_, inputs) = own.performances().into_iter().min_by_key(|(_, it)| it.len())?;
            // A tap of back only counts after letting go.
            let pause = if inputs.contains(&GUARD) { 0 } else { GUARD };
            Some(Recovery { place, cycle: [inputs, vec![pause]].concat() })
        });
        Self { recoveries: recoveries.collect() }
    }

    /// The input for a tick of a combo, where 6 is towards the attacker.
    pub(super) fn input(&self, body: Body<'_>, habit: Habit, tick: u32) -> u16 {
        let chosen = habit.only.map_or(&self.recoveries[..], |only| &self.recoveries[only..=only]);
        let possible =
            chosen.iter().filter(|it| body.character().moves()[it.place].starts_from(body));
        let mut cycle = possible.flat_map(|recovery| &recovery.cycle);
        let place = (tick as usize + habit.delay).checked_rem(cycle.clone().count());
        place.and_then(|place| cycle.nth(place)).copied().unwrap_or(GUARD)
    }

    pub(super) fn other_habits(&self) -> impl Iterator<Item = Habit> {
        self.recoveries.iter().enumerate().flat_map(|(only, recovery)| {
            (0..recovery.cycle.len()).map(move |delay| Habit { only: Some(only), delay })
        })
    }
}

/// A burst that has a cost or a cooldown is none: the defender may not have it.
fn is_recovery(own: &Move) -> bool {
    let table = own.definition();
    let is_free = table.cost.is_none() && table.cooldown.is_none();
    let is_from_stun = table.from.iter().any(|from| !matches!(from, Origin::Ground | Origin::Air));
    is_from_stun && (is_free || own.kind() == MoveKind::Recovery)
}
