//! What a tournament comes to.

use std::fmt;

use hitstop_fighter::{Character, Kit};
use serde::Serialize;

use super::ledger::{Ledger, Usage};
use crate::move_name;

/// The standard deviations that hold 95% of a normal distribution.
const Z: f64 = 1.959_964;

/// The results of a [`Tournament`](super::Tournament).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Balance {
    /// What to bear in mind: that these are bots' results.
    pub note: &'static str,
    /// The seed that decided every match.
    pub seed: u64,
    /// How many matches were played.
    pub matches: u64,
    /// How many of them had no result after 15 minutes, and count as draws.
    pub unfinished: u64,
    /// Each character, in name order.
    pub characters: Vec<Standing>,
}

/// How one character fared.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// Its name.
    pub character: String,
    /// Against all the others together, if there are any.
    pub overall: Option<Record>,
    /// Against each character, in name order.
    pub matchups: Vec<Matchup>,
    /// Its moves, and whatever else of its made contact, the most damaging first.
    pub moves: Vec<MoveUse>,
    /// The health that its opponents lost in a match to no contact, such as to poison.
    pub effect_damage_per_match: f64,
}

/// How one character fared against another, on both sides. Against itself, it is player 1's record.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Matchup {
    /// The other character.
    pub opponent: String,
    /// The results.
    #[serde(flatten)]
    pub record: Record,
}

/// Wins and losses. It displays as `54% (47–61)`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Record {
    /// The matches won.
    pub wins: u64,
    /// The matches lost.
    pub losses: u64,
    /// The matches that nobody won.
    pub draws: u64,
    /// From 0 to 1, where a draw counts half.
    pub win_rate: f64,
    /// Wilson's 95% confidence interval of the win rate.
    pub interval: [f64; 2],
}

/// What one move did, over all of its character's matches.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MoveUse {
    /// Its name.
    #[serde(rename = "move")]
    pub name: String,
    /// How often it started in a match.
    pub uses_per_match: f64,
    /// How many of its hits landed in a match.
    pub hits_per_match: f64,
    /// How many were blocked.
    pub blocked_per_match: f64,
    /// The health and shield that its contacts took in a match, chip included.
    pub damage_per_match: f64,
    /// Its share of all the damage that the character dealt, from 0 to 1.
    pub damage_share: f64,
}

impl Balance {
    /// `table` has a row for each character as player 1, and a column for each as player 2.
    pub(super) fn sum_up(
        kit: &Kit,
        roster: &[&Character],
        table: &[Vec<Ledger>],
        seed: u64,
    ) -> Self {
        let standing = |(own, character): (usize, &&Character)| {
            let both_sides = |other: usize| table[other][own].turned().plus(&table[own][other]);
            let others = (0..roster.len()).filter(|&other| other != own).map(both_sides);
            let overall = others.reduce(|sum, more| sum.plus(&more));
            let everything = overall.iter().fold(both_sides(own), Ledger::plus);
            let matchup = |(other, opponent): (usize, &&Character)| Matchup {
                opponent: opponent.name().to_owned(),
                record: match other == own {
                    true => Record::of(&table[own][own]),
                    false => Record::of(&both_sides(other)),
                },
            };
            let effect_damage = everything.sides[0].effect_damage.points();
            Standing {
                character: character.name().to_owned(),
                overall: overall.as_ref().map(Record::of),
                matchups: roster.iter().enumerate().map(matchup).collect(),
                moves: MoveUse::all(kit, character, &everything),
                effect_damage_per_match: effect_damage / everything.matches as f64,
            }
        };
        Self {
            note: "These are bots' results. Bots know no combos, setups or matchups, so people may \
                   fare very differently.",
            seed,
            matches: table.iter().flatten().map(|ledger| ledger.matches).sum(),
            unfinished: table.iter().flatten().map(|ledger| ledger.unfinished).sum(),
            characters: roster.iter().enumerate().map(standing).collect(),
        }
    }
}

impl Record {
    /// Of the ledger's first side.
    fn of(ledger: &Ledger) -> Self {
        let [wins, losses] = ledger.sides.each_ref().map(|side| side.wins);
        Self::new(wins, losses, ledger.matches - wins - losses)
    }

    fn new(wins: u64, losses: u64, draws: u64) -> Self {
        let count = (wins + losses + draws) as f64;
        let win_rate = (wins as f64 + draws as f64 / 2.0) / count;
        let pull = Z * Z / count;
        let spread = (pull * (win_rate * (1.0 - win_rate) + pull / 4.0)).sqrt();
        let bound = |spread: f64| ((win_rate + pull / 2.0 + spread) / (1.0 + pull)).clamp(0.0, 1.0);
        let interval = [bound(-spread).min(win_rate), bound(spread).max(win_rate)];
        Self { wins, losses, draws, win_rate, interval }
    }

    /// Whether the interval leaves out an even match.
    pub fn is_uneven(&self) -> bool {
        self.interval[0] > 0.5 || self.interval[1] < 0.5
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [low, high] = self.interval.map(|bound| bound * 100.0);
        write!(f, "{:.0}% ({low:.0}–{high:.0})", self.win_rate * 100.0)
    }
}

impl MoveUse {
    /// Of the ledger's first side.
    fn all(kit: &Kit, character: &Character, ledger: &Ledger) -> Vec<Self> {
        let (side, matches) = (&ledger.sides[0], ledger.matches as f64);
        let mut moves = side.moves.clone();
        moves.retain(|_, usage| usage.hits + usage.blocked > 0 || usage.damage.points() > 0.0);
        for ability in character.moves().iter().map(|own| own.ability()) {
            moves.insert(ability, side.moves.get(&ability).copied().unwrap_or_default());
        }
        let contacts: f64 = moves.values().map(|usage| usage.damage.points()).sum();
        let total = contacts + side.effect_damage.points();
        let row = |(ability, usage): (_, Usage)| Self {
            name: move_name(kit, character, ability).to_owned(),
            uses_per_match: usage.uses as f64 / matches,
            hits_per_match: usage.hits as f64 / matches,
            blocked_per_match: usage.blocked as f64 / matches,
            damage_per_match: usage.damage.points() / matches,
            damage_share: if total > 0.0 { usage.damage.points() / total } else { 0.0 },
        };
        let mut rows: Vec<_> = moves.into_iter().map(row).collect();
        rows.sort_by(|a, b| b.damage_per_match.total_cmp(&a.damage_per_match));
        rows
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_are_wilsons() {
        // Each bound p solves (rate - p)² = Z² p (1 - p) / n.
        for (wins, losses, draws) in [(81, 182, 0), (0, 20, 0), (20, 0, 0), (3, 1, 6)] {
            let record = Record::new(wins, losses, draws);
            let count = (wins + losses + draws) as f64;
            for bound in record.interval {
                let miss =
                    (record.win_rate - bound).powi(2) - Z * Z * bound * (1.0 - bound) / count;
                assert!(miss.abs() < 1e-9, "{record:?}");
            }
            assert!(record.interval[0] < record.interval[1], "{record:?}");
        }
        assert_eq!(Record::new(3, 1, 6).to_string(), "60% (31–83)");
    }
}
