//! Every room, and what passes between their members. It does no I/O, and is told the time.

mod room;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use hitstop_signal::{
    Cause, IceServer, Join, MAX_PLAYERS, MemberId, Refusal, Relayed, RoomCode, ToMember, VERSION,
    Welcome,
};
use serde_json::Value;

use self::room::Room;
use crate::outbox::Outbox;
use crate::rate::{Bucket, Rate};
use crate::{Limits, random};

/// The random part of a code that the server makes: 50 bits.
pub(crate) const CODE_CHARS: usize = 10;
/// A shorter datagram counts as this long, since it is as much work.
pub(crate) const LEAST_DATAGRAM_BYTES: usize = 64;
const WARNING_RATE: Rate = Rate { units: 1, period: Duration::from_secs(10) };

pub(crate) struct Rooms {
    limits: Limits,
    code_prefix: String,
    rooms: HashMap<RoomCode, Room>,
    opened: u64,
    relay: Bucket,
    relayed_bytes: u64,
}

/// Says who a member is. It does nothing once the member or its room has gone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Badge {
    code: RoomCode,
    /// Tells the room from a later one with the same code.
    pub(crate) room: u64,
    pub(crate) id: MemberId,
}

/// What the health route shows.
pub(crate) struct Census {
    pub(crate) rooms: usize,
    pub(crate) members: usize,
    pub(crate) relayed_bytes: u64,
}

impl Rooms {
    pub(crate) fn new(limits: Limits, code_prefix: Option<&RoomCode>) -> Self {
        Self {
            limits,
            code_prefix: code_prefix.map(RoomCode::to_string).unwrap_or_default(),
            rooms: HashMap::new(),
            opened: 0,
            relay: Bucket::default(),
            relayed_bytes: 0,
        }
    }

    /// Lets a member into the room with this code, or into a new one, and welcomes it.
    pub(crate) fn join(
        &mut self,
        now: Instant,
        code: Option<RoomCode>,
        mut join: Join,
        ice_servers: Vec<IceServer>,
        outbox: &Arc<Outbox>,
    ) -> Result<Badge, Refusal> {
        check(&join)?;
        join.open = (join.open || code.is_none()) && !join.spectator;
        let code = code.unwrap_or_else(|| self.new_code());
        if !self.rooms.contains_key(&code) {
            if !join.open {
                let text = format!("no room has the code {code}; check it with whoever sent it");
                return Err(Refusal::closing(Cause::NoRoom, text));
            }
            self.make_space()?;
            self.opened += 1;
        }
        let room = self.rooms.entry(code.clone()).or_insert_with(|| Room::new(now, self.opened));
        let you = room.admit(&join, self.limits.spectators, outbox.clone())?;
        room.last_active = now;
        let others = room.members().filter(|it| it.id != you.id).collect();
        outbox.tell(&ToMember::Welcome(Welcome::new(code.clone(), you, others, ice_servers)));
        Ok(Badge { code, room: room.number, id: you.id })
    }

    pub(crate) fn leave(&mut self, now: Instant, badge: &Badge) {
        if let Some(room) = room_of(&mut self.rooms, badge) {
            room.remove(badge.id);
            room.last_active = now;
        }
    }

    pub(crate) fn signal(&mut self, now: Instant, from: &Badge, to: MemberId, data: Value) {
        let Some(room) = room_of(&mut self.rooms, from) else { return };
        room.last_active = now;
        if let Some(receiver) = room.occupant(to) {
            receiver.outbox.tell(&ToMember::Signal { from: from.id, data });
        }
    }

    /// Passes a datagram on by its receiver's WebSocket.
    pub(crate) fn relay(&mut self, now: Instant, from: &Badge, relayed: Relayed<'_>) {
        if let Some(outbox) = self.charge(now, from, relayed.member, relayed.datagram.len()) {
            outbox.relay(Relayed { member: from.id, ..relayed });
        }
    }

    /// Whether a datagram may go from one to the other by TURN. If so, it is counted.
    pub(crate) fn pass(&mut self, now: Instant, from: &Badge, to: &Badge, bytes: usize) -> bool {
        from.room == to.room && self.charge(now, from, to.id, bytes).is_some()
    }

    /// Closes the rooms that have been empty or idle for too long.
    pub(crate) fn expire(&mut self, now: Instant) {
        let Limits { empty_room_life, idle_room_life, .. } = self.limits;
        self.rooms.retain(|_, room| {
            let life = if room.is_empty() { empty_room_life } else { idle_room_life };
            let is_over = now.duration_since(room.last_active) >= life;
            if is_over {
                let text =
                    format!("the room has closed after {} idle minutes", life.as_secs() / 60);
                room.close(&Refusal::closing(Cause::Expired, text));
                tracing::info!(room = room.number, relayed_bytes = room.relayed_bytes, "expired");
            }
            !is_over
        });
    }

    pub(crate) fn census(&self) -> Census {
        let members = self.rooms.values().map(|room| room.members().count()).sum();
        Census { rooms: self.rooms.len(), members, relayed_bytes: self.relayed_bytes }
    }

    /// Counts a datagram against every limit, and gives its receiver's outbox if it may go.
    fn charge(
        &mut self,
        now: Instant,
        from: &Badge,
        to: MemberId,
        bytes: usize,
    ) -> Option<&Outbox> {
        let limits = &self.limits;
        let room = room_of(&mut self.rooms, from)?;
        let has_receiver = to != from.id && room.occupant(to).is_some();
        let cost = bytes.max(LEAST_DATAGRAM_BYTES) as u64;
        let is_used_up = room.relayed_bytes + cost > limits.room_relay_bytes;
        let sender = room.occupant(from.id)?;
        let exceeded = if is_used_up {
            Some((limits.room_relay_bytes, "in all for one room"))
        } else if !sender.relay.take(now, Rate::per_second(limits.member_relay_rate), cost) {
            Some((limits.member_relay_rate, "a second for one player"))
        } else if !has_receiver {
            return None;
        } else if !self.relay.take(now, Rate::per_second(limits.server_relay_rate), cost) {
            Some((limits.server_relay_rate, "a second for all its rooms together"))
        } else {
            None
        };
        if let Some((most, unit)) = exceeded {
            if sender.warnings.take(now, WARNING_RATE, 1) {
                let text = format!("datagrams are being dropped: it relays {most} bytes {unit}");
                tracing::warn!(room = from.room, member = from.id.0, "{text}");
                sender.outbox.tell(&ToMember::Refused(Refusal::passing(Cause::RelayLimit, text)));
            }
            return None;
        }
        room.last_active = now;
        room.relayed_bytes += cost;
        self.relayed_bytes += bytes as u64;
        room.occupant(to).map(|receiver| &*receiver.outbox)
    }

    fn new_code(&self) -> RoomCode {
        loop {
            let text = format!("{}{}", self.code_prefix, random::text::<CODE_CHARS>());
            let code = text.parse().expect("the prefix's length was checked at the start");
            if !self.rooms.contains_key(&code) {
                return code;
            }
        }
    }

    /// Empty rooms cost nothing to leave behind, so they give way to those with people in them.
    fn make_space(&mut self) -> Result<(), Refusal> {
        if self.rooms.len() < self.limits.rooms as usize {
            return Ok(());
        }
        let empty = self.rooms.iter().filter(|(_, room)| room.is_empty());
        let Some((oldest, _)) = empty.min_by_key(|(_, room)| room.last_active) else {
            let text = format!("the server is full: it holds {} rooms", self.limits.rooms);
            return Err(Refusal::closing(Cause::ServerFull, text));
        };
        self.rooms.remove(&oldest.clone());
        Ok(())
    }
}

/// The room that this member is still in.
fn room_of<'a>(rooms: &'a mut HashMap<RoomCode, Room>, badge: &Badge) -> Option<&'a mut Room> {
    let room = rooms.get_mut(&badge.code).filter(|room| room.number == badge.room)?;
    room.occupant(badge.id)?;
    Some(room)
}

fn check(join: &Join) -> Result<(), Refusal> {
    let malformed = |text| Err(Refusal::closing(Cause::Malformed, text));
    if join.version != VERSION {
        let text = format!("the server speaks version {VERSION}, and this game {}", join.version);
        return Err(Refusal::closing(Cause::Version, text));
    }
    if let Some(bytes) = join.key.as_ref().map(String::len).filter(|it| !(16..=128).contains(it)) {
        return malformed(format!("a key has 16 to 128 bytes, not {bytes}"));
    }
    if let Some(players) = join.players.filter(|it| !(2..=MAX_PLAYERS).contains(it)) {
        return malformed(format!("a room holds 2 to {MAX_PLAYERS} players, not {players}"));
    }
    Ok(())
}
