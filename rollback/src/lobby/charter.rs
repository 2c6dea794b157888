//! The match that the offers add up to.

use hitstop_core::{Digest, Player, Setup};
use hitstop_replay::{Identity, PublicKey, Signing};
use serde::{Deserialize, Serialize};

use super::Offer;
use crate::Mismatch;
use crate::inputs::Seats;
use crate::machines::{MAX_MACHINES, Machine, Machines, PerMachine};
use crate::mesh::Incarnation;
use crate::run::Fixture;

/// The host sends it to start a match, and any machine sends it to one that comes back.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Charter {
    /// How many matches the connection has had before.
    pub(crate) round: u32,
    /// By place.
    pub(super) entries: Vec<Entry>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Entry {
    pub(super) key: PublicKey,
    pub(super) incarnation: Incarnation,
    pub(super) offer: Offer,
}

impl Charter {
    /// The nonce is the same on every machine of the match, and never that of another: each machine's
    /// random session key goes into it.
    pub(crate) fn signing(&self, identity: Identity, seats: &Seats) -> Signing {
        let nonce = Digest::of(&postcard::to_stdvec(self).expect("a charter is plain data"));
        let mut keys = vec![identity.public_key(); seats.iter().flatten().count()];
        for (entry, players) in self.entries.iter().zip(seats) {
            players.iter().for_each(|player| keys[player.index()] = entry.key);
        }
        Signing::new(identity, *nonce.as_bytes(), keys)
    }

    pub(crate) fn machines(&self) -> Machines {
        Machines::first(self.entries.len())
    }

    pub(crate) fn offer(&self, machine: Machine) -> &Offer {
        &self.entries[machine.index()].offer
    }

    pub(crate) fn key(&self, machine: Machine) -> PublicKey {
        self.entries[machine.index()].key
    }

    /// The longest one-way trip that any machine's delay and window allow for.
    pub(crate) fn latency_ticks(&self) -> u32 {
        let timings = self.entries.iter().map(|entry| entry.offer.timing);
        timings.map(|timing| timing.delay_ticks + timing.window_ticks).max().unwrap_or(0)
    }

    pub(crate) fn place_of(&self, key: PublicKey) -> Option<Machine> {
        self.machines().iter().find(|&machine| self.key(machine) == key)
    }

    pub(crate) fn incarnations(&self) -> PerMachine<Incarnation> {
        let mut incarnations = PerMachine::default();
        for (machine, entry) in self.machines().iter().zip(&self.entries) {
            incarnations[machine] = entry.incarnation;
        }
        incarnations
    }

    /// Checks a charter, which is untrusted, against this machine's own offer, and gives each machine
    /// its players.
    pub(super) fn check(&self, own: &Offer, players: u8) -> Result<Seats, Mismatch> {
        if !(2..=MAX_MACHINES).contains(&self.entries.len()) || self.round == u32::MAX {
            return Err(Mismatch::Program("the host's match cannot be read".into()));
        }
        self.entries.iter().try_for_each(|entry| own.check_game(&entry.offer))?;
        let claims: Vec<_> = self.entries.iter().map(|entry| &entry.offer.claims[..]).collect();
        check_claims(&claims, players)?;
        let seats = share(&claims, players);
        let is_free = |player: &Player| !seats.iter().flatten().any(|taken| taken == player);
        if let Some(player) = Player::all(players).find(is_free) {
            let nobody = if claims.len() == 2 { "neither machine" } else { "no machine" };
            return Err(misplaced(format!("{nobody} is {player}")));
        }
        match seats.iter().any(Vec::is_empty) {
            true => Err(Mismatch::Players(
                "some machine is left without a player; claim fewer on the others".into(),
            )),
            false => Ok(seats),
        }
    }

    /// Takes the host's length, player 1's seed, and each player's pick and name from their own
    /// machine. Of two labels with one name, the earlier machine's is kept.
    pub(crate) fn fixture(&self, seats: &Seats, own: &Setup) -> Fixture {
        let (host, players) = (self.offer(Machine::HOST), seats.iter().flatten().count());
        let (mut setup, mut names) = (own.clone(), vec![String::new(); players]);
        (setup.endless, setup.picks) = (host.endless, names.clone());
        setup.labels = self.entries.iter().rev().flat_map(|it| it.offer.labels.clone()).collect();
        for (Entry { offer, .. }, players) in self.entries.iter().zip(seats) {
            for (player, seat) in players.iter().filter_map(|&it| Some((it, offer.seat(it)?))) {
                setup.picks[player.index()].clone_from(&seat.pick);
                names[player.index()].clone_from(&seat.name);
            }
            if players.contains(&Player::from_index(0)) {
                setup.seed = offer.seed;
            }
        }
        while setup.picks.pop_if(|pick| pick.is_empty()).is_some() {}
        Fixture { setup, names, frame_limit: host.frame_limit, signing: None }
    }
}

/// Checks that no slot is claimed twice, and that the game has them all.
pub(super) fn check_claims(claims: &[&[u8]], players: u8) -> Result<(), Mismatch> {
    let all = || claims.iter().copied().flatten().copied();
    if let Some(slot) = all().find(|&slot| slot >= players) {
        return Err(misplaced(format!("the game has no {}", Player::from_index(slot))));
    }
    match (0..players).find(|&slot| all().filter(|&claim| claim == slot).count() > 1) {
        Some(slot) if claims.len() == 2 => {
            Err(misplaced(format!("both machines are {}", Player::from_index(slot))))
        }
        Some(slot) => Err(misplaced(format!("two machines are {}", Player::from_index(slot)))),
        None => Ok(()),
    }
}

/// Gives each machine the players that it claims. Those that claim none share the rest, in order.
pub(super) fn share(claims: &[&[u8]], players: u8) -> Seats {
    let has = |slots: &[u8], player: &Player| slots.contains(&(player.index() as u8));
    let free: Vec<_> =
        Player::all(players).filter(|it| !claims.iter().any(|slots| has(slots, it))).collect();
    let (sharers, mut turn) = (claims.iter().filter(|slots| slots.is_empty()).count(), 0);
    let seat = |slots: &&[u8]| {
        if !slots.is_empty() {
            return Player::all(players).filter(|player| has(slots, player)).collect();
        }
        turn += 1;
        free[free.len() * (turn - 1) / sharers..free.len() * turn / sharers].to_vec()
    };
    claims.iter().map(seat).collect()
}

fn misplaced(cause: String) -> Mismatch {
    Mismatch::Players(format!("{cause}; each player must be on one machine"))
}
