//! One room: who is in it, and whose each seat is.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use hitstop_signal::{Cause, Join, MAX_PLAYERS, Member, MemberId, Refusal, Seat, ToMember};

use crate::outbox::Outbox;
use crate::rate::Bucket;

/// How many keys a room remembers.
const MAX_CLAIMS: usize = 64;
/// A seat that is asked for is below this, so that there are always more to give out.
const MAX_ASKED_SEAT: Seat = Seat(1 << 16);

pub(super) struct Room {
    /// Stands for it in logs, since its code lets anyone in.
    pub(super) number: u64,
    pub(super) last_active: Instant,
    pub(super) relayed_bytes: u64,
    occupants: Vec<Occupant>,
    /// Each key's hash and its seat, the longest unused first.
    claims: VecDeque<(KeyHash, Seat)>,
    most_players: u8,
    last_id: u32,
    last_seat: u32,
}

pub(super) struct Occupant {
    pub(super) member: Member,
    pub(super) outbox: Arc<Outbox>,
    pub(super) relay: Bucket,
    /// How often it is told that the relay is dropping its datagrams.
    pub(super) warnings: Bucket,
}

/// Comparing hashes takes a time that tells nothing of a key.
type KeyHash = [u8; 32];

impl Room {
    pub(super) fn new(now: Instant, number: u64) -> Self {
        Self {
            number,
            last_active: now,
            relayed_bytes: 0,
            occupants: Vec::new(),
            claims: VecDeque::new(),
            most_players: MAX_PLAYERS,
            last_id: 0,
            last_seat: 0,
        }
    }

    pub(super) fn members(&self) -> impl Iterator<Item = Member> {
        self.occupants.iter().map(|it| it.member)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.occupants.is_empty()
    }

    pub(super) fn occupant(&mut self, id: MemberId) -> Option<&mut Occupant> {
        self.occupants.iter_mut().find(|it| it.member.id == id)
    }

    /// Seats a member, and tells the others. A refusal changes nothing.
    pub(super) fn admit(
        &mut self,
        join: &Join,
        most_spectators: u32,
        outbox: Arc<Outbox>,
    ) -> Result<Member, Refusal> {
        // A spectator's key is another key, so that watching never takes a player's seat.
        let key = join.key.as_deref().map(|key| hash(key, join.spectator));
        let seat = self.seat_for(join, key);

        let others = self.members().filter(|it| it.spectator == join.spectator && it.seat != seat);
        let (most, kind) = match join.spectator {
            true => (most_spectators, "spectators"),
            false => (self.most_players.into(), "players"),
        };
        // The host's seat is kept while the host is away.
        let is_kept = !join.spectator && seat != Seat::HOST && self.in_seat(Seat::HOST).is_none();
        if others.count() + usize::from(is_kept) >= most as usize {
            let text = format!("the room is full: it holds {most} {kind}");
            return Err(Refusal::closing(Cause::RoomFull, text));
        }

        if let Some(earlier) = self.in_seat(seat) {
            earlier.outbox.end(Refusal::closing(
                Cause::Replaced,
                "this player has joined the room again from somewhere else",
            ));
            self.remove(earlier.member.id);
        }
        self.remember(key, seat);
        if seat == Seat::HOST {
            self.most_players = join.players.unwrap_or(self.most_players);
        }
        self.last_seat = self.last_seat.max(seat.0);
        self.last_id += 1;
        let member = Member::new(MemberId(self.last_id), seat, join.spectator);
        self.tell_all(&ToMember::Joined { member });
        let (relay, warnings) = Default::default();
        self.occupants.push(Occupant { member, outbox, relay, warnings });
        Ok(member)
    }

    /// Takes a member out, if it is in, and tells the others.
    pub(super) fn remove(&mut self, id: MemberId) {
        if let Some(index) = self.occupants.iter().position(|it| it.member.id == id) {
            let member = self.occupants.remove(index).member;
            self.tell_all(&ToMember::Left { member });
        }
    }

    /// Ends every member's connection.
    pub(super) fn close(&self, refusal: &Refusal) {
        self.occupants.iter().for_each(|it| it.outbox.end(refusal.clone()));
    }

    fn seat_for(&self, join: &Join, key: Option<KeyHash>) -> Seat {
        let claim = self.claims.iter().find(|(it, _)| Some(*it) == key).map(|&(_, seat)| seat);
        let is_claimed = |seat| self.claims.iter().any(|&(_, it)| it == seat);
        let asked = join.seat.filter(|&seat| {
            let is_free = self.in_seat(seat).is_none() && !is_claimed(seat);
            is_free && seat != Seat::HOST && seat < MAX_ASKED_SEAT
        });
        // With no player left there is no match for a host to come back to, and the code is free.
        let is_awaited = is_claimed(Seat::HOST) && self.members().any(|it| !it.spectator);
        let may_host = join.open && self.in_seat(Seat::HOST).is_none() && !is_awaited;
        claim.or(asked).unwrap_or(if may_host { Seat::HOST } else { Seat(self.last_seat + 1) })
    }

    fn in_seat(&self, seat: Seat) -> Option<&Occupant> {
        self.occupants.iter().find(|it| it.member.seat == seat)
    }

    fn remember(&mut self, key: Option<KeyHash>, seat: Seat) {
        self.claims.retain(|&(_, it)| it != seat);
        self.claims.extend(key.map(|key| (key, seat)));
        if self.claims.len() > MAX_CLAIMS {
            let is_away = |&(_, it): &(_, Seat)| it != Seat::HOST && self.in_seat(it).is_none();
            let oldest = self.claims.iter().position(is_away);
            self.claims.remove(oldest.unwrap_or(0));
        }
    }

    fn tell_all(&self, message: &ToMember) {
        self.occupants.iter().for_each(|it| it.outbox.tell(message));
    }
}

fn hash(key: &str, spectator: bool) -> KeyHash {
    let mut hasher = ring::digest::Context::new(&ring::digest::SHA256);
    hasher.update(&[spectator.into()]);
    hasher.update(key.as_bytes());
    hasher.finish().as_ref().try_into().expect("SHA-256 has 32 bytes")
}
