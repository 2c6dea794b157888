//! Playing one match, and counting what each side does.

use std::collections::BTreeMap;

use hitstop_core::{AbilityId, BuildError, Event, Num, Player, Setup, Simulation, SimulationExt};
use hitstop_fighter::{FightEvent, Fighter, Impact, Kit};

/// A match that has no result by now counts as a draw.
const MAX_SECONDS: u32 = 15 * 60;

/// The sum of some matches. It has only whole numbers, so the order of adding does not matter.
#[derive(Clone, Default)]
pub(super) struct Ledger {
    pub matches: u64,
    pub unfinished: u64,
    /// By slot.
    pub sides: [Side; 2],
}

#[derive(Clone, Default)]
pub(super) struct Side {
    pub wins: u64,
    /// The health that the opponent lost other than to a contact.
    pub effect_damage: Damage,
    pub moves: BTreeMap<AbilityId, Usage>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    pub uses: u64,
    pub hits: u64,
    pub blocked: u64,
    pub damage: Damage,
}

/// A sum of [`Num`]s that does not saturate.
#[derive(Clone, Copy, Default)]
pub(super) struct Damage(i128);

impl Damage {
    fn add(&mut self, amount: Num) {
        self.0 += i128::from(amount.to_bits());
    }

    pub(super) fn points(self) -> f64 {
        self.0 as f64 / Num::ONE.to_bits() as f64
    }
}

impl Ledger {
    pub(super) fn of_match(kit: &Kit, setup: &Setup) -> Result<Self, BuildError> {
        let mut game = Fighter::new(kit, setup)?;
        let players = [0, 1].map(Player::from_index);
        let mut bots = players.map(|player| game.bot_or_masher(player, setup.seed));
        let mut ledger = Self { matches: 1, ..Self::default() };
        for _ in 0..MAX_SECONDS * Fighter::tick_rate(kit) {
            let healths = players.map(|player| game.body(player).health());
            let inputs = bots.each_mut().map(|bot| bot.input(&game));
            game.step(&inputs);
            let dealt = ledger.note_events(&game);
            for (slot, side) in ledger.sides.iter_mut().enumerate() {
                let lost = healths[1 - slot] - game.body(players[1 - slot]).health();
                side.effect_damage.add((lost - dealt[slot]).max(Num::ZERO));
            }
            if let Some(outcome) = game.outcome() {
                outcome.winners().for_each(|winner| ledger.sides[winner.index()].wins += 1);
                return Ok(ledger);
            }
        }
        Ok(Self { unfinished: 1, ..ledger })
    }

    /// Returns the damage of each side's contacts.
    fn note_events(&mut self, game: &Fighter) -> [Num; 2] {
        let mut dealt = [Num::ZERO; 2];
        for event in game.events() {
            match *event {
                FightEvent::World(Event::AbilityStarted { actor, ability, .. }) => {
                    if let Some(player) = game.body_of(actor).map(|body| body.player()) {
                        self.sides[player.index()].moves.entry(ability).or_default().uses += 1;
                    }
                }
                FightEvent::Contact { attacker, ability, impact, damage, .. } => {
                    let usage = self.sides[attacker.index()].moves.entry(ability).or_default();
                    usage.hits += u64::from(impact.lands());
                    usage.blocked += u64::from(impact == Impact::Blocked);
                    usage.damage.add(damage);
                    dealt[attacker.index()] += damage;
                }
                _ => {}
            }
        }
        dealt
    }

    pub(super) fn plus(self, more: &Self) -> Self {
        let [left, right] = self.sides;
        Self {
            matches: self.matches + more.matches,
            unfinished: self.unfinished + more.unfinished,
            sides: [left.plus(&more.sides[0]), right.plus(&more.sides[1])],
        }
    }

    /// The same matches, with the second player's side first.
    pub(super) fn turned(&self) -> Self {
        let mut turned = self.clone();
        turned.sides.reverse();
        turned
    }
}

impl Side {
    fn plus(mut self, more: &Self) -> Self {
        self.wins += more.wins;
        self.effect_damage.0 += more.effect_damage.0;
        for (&ability, more) in &more.moves {
            let usage = self.moves.entry(ability).or_default();
            usage.uses += more.uses;
            usage.hits += more.hits;
            usage.blocked += more.blocked;
            usage.damage.0 += more.damage.0;
        }
        self
    }
}
