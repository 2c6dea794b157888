//! What the attacker can decide to do.

use hitstop_core::AbilityId;
use hitstop_fighter::input::{DOWN, LEFT, RIGHT, UP};
use hitstop_fighter::{Character, Kit, Move};

/// One decision: a move, a jump, a walk or a halt. In its inputs, 6 is towards the defender.
pub(super) struct Stroke {
    pub inputs: Vec<u16>,
    /// What is held afterwards.
    pub then: u16,
    /// The move that it is meant to start.
    pub starts: Option<AbilityId>,
    pub attacks: bool,
}

pub(super) struct Repertoire {
    pub strokes: Vec<Stroke>,
    /// What is held between decisions. A character with charge moves is always charging.
    pub rest: u16,
    charge_ticks: usize,
}

impl Repertoire {
    pub(super) fn new(kit: &Kit, character: &Character) -> Self {
        let ways = moves_at_hand(kit, character).flat_map(|own| {
            own.performances().into_iter().map(move |(charge, inputs)| (own, charge, inputs))
        });
        let ways: Vec<_> = ways.collect();
        let charges = || ways.iter().filter_map(|&(_, charge, _)| charge);
        let lean = charges().map(|held| held & (LEFT | RIGHT)).find(|&side| side != 0).unwrap_or(0);
        // Down keeps it from walking away meanwhile.
        let rest = charges().next().map_or(0, |_| DOWN | lean);

        let moves = ways.iter().flat_map(|(own, charge, inputs)| {
            // A plain press keeps the charge, unless that would make it another move's.
            let inputs = match inputs[..] {
                [press] if charge.is_none() && press & (LEFT | RIGHT | UP) == 0 => {
                    let is_taken = ways.iter().any(|(_, _, other)| other[..] == [press | lean]);
                    vec![if is_taken { press } else { press | lean }]
                }
                _ => inputs.clone(),
            };
            let repeats = own.definition().hold.is_some() || own.definition().r#loop.is_some();
            let kept_down = inputs.last().copied().filter(|_| repeats);
            let (starts, attacks) = (Some(own.ability()), own.attacks());
            let stroke = move |then| Stroke { inputs: inputs.clone(), then, starts, attacks };
            [rest].into_iter().chain(kept_down).map(stroke)
        });
        let walks = [RIGHT, LEFT, rest].map(|held| (held, held));
        let jumps = [UP | RIGHT, UP, UP | LEFT].map(|tap| (tap, rest));
        let footwork = (walks.into_iter().chain(jumps)).map(|(first, then)| Stroke {
            inputs: vec![first],
            then,
            starts: None,
            attacks: false,
        });
        let charge_ticks = if rest == 0 { 0 } else { kit.settings().charge.into() };
        Self { strokes: moves.chain(footwork).collect(), rest, charge_ticks }
    }

    /// What comes before anything else, so that charge moves are ready.
    pub(super) fn opening_charge(&self) -> Vec<u16> {
        vec![self.rest; self.charge_ticks]
    }

    /// What goes on being held after these inputs, until the next decision.
    pub(super) fn held_after(&self, inputs: &[u16]) -> u16 {
        let is_held = |last: &u16| self.strokes.iter().any(|stroke| stroke.then == *last);
        inputs.last().copied().filter(is_held).unwrap_or(self.rest)
    }

    /// An input without what it may only have for the sake of a charge.
    pub(super) fn relaxed(&self, input: u16) -> u16 {
        match input == self.rest {
            true => 0,
            false => input & !(self.rest & (LEFT | RIGHT)),
        }
    }
}

/// A character's own moves, and those of the bodies that it spawns, which its buttons may work too.
fn moves_at_hand<'a>(kit: &'a Kit, character: &'a Character) -> impl Iterator<Item = &'a Move> {
    let is_spawned = |body: &&Character| {
        let mut spawns = character.moves().iter().flat_map(|own| &own.definition().spawn);
        spawns.any(|spawn| spawn.body.eq_ignore_ascii_case(body.name()))
    };
    [character].into_iter().chain(kit.bodies().iter().filter(is_spawned)).flat_map(Character::moves)
}
