//! What a machine says to the others outside play.

use std::collections::VecDeque;

use hitstop_replay::PublicKey;
use hitstop_rollback::{self as rollback, LobbyMessage};

use crate::records::{self, Code, Member};
use crate::{Error, Game, Result};

/// A minute of the fastest chatter, for a game that never takes its messages.
const MAX_WAITING_MESSAGES: usize = 4096;

/// This machine's part of the next match, and its messages. Who is there is in
/// [`Frame::members`](crate::Frame::members), and what they ask for in
/// [`Match::lineup`](crate::Match::lineup). A change shows there after the next update.
pub struct Lobby<'a> {
    pub(crate) inner: &'a mut rollback::Lobby,
    pub(crate) game: &'a Game,
    pub(crate) inbox: &'a mut Inbox,
}

impl<'a> Lobby<'a> {
    /// Says whether this machine is ready. It is not, once a match has started.
    pub fn set_ready(&mut self, is_ready: bool) {
        self.inner.set_ready(is_ready);
    }

    /// Claims these players. With none, this machine takes a share of those that nobody claims.
    pub fn set_players(&mut self, players: &[u32]) -> Result<()> {
        Ok(self.inner.set_players(&self.game.some_players(players)?)?)
    }

    /// Sets a player's pick, which counts if the player is this machine's.
    pub fn set_pick(&mut self, player: u32, pick: &str) -> Result<()> {
        Ok(self.inner.set_pick(self.game.player(player)?, pick)?)
    }

    /// Sets a player's name, which counts if the player is this machine's.
    pub fn set_name(&mut self, player: u32, name: &str) -> Result<()> {
        Ok(self.inner.set_name(self.game.player(player)?, name)?)
    }

    /// Sets a label. Of two machines' with one name, that of the earlier place is kept.
    pub fn set_label(&mut self, name: &str, value: &str) -> Result<()> {
        Ok(self.inner.set_label(name, value)?)
    }

    /// Sets the seed, which counts if this machine has player 0.
    pub fn set_seed(&mut self, seed: u64) {
        self.inner.set_seed(seed);
    }

    /// Sets how long this machine's input waits before it acts.
    pub fn set_delay_ticks(&mut self, delay_ticks: u32) -> Result<()> {
        Ok(self.inner.set_delay_ticks(delay_ticks)?)
    }

    /// Sends up to 1,024 bytes, and 4 KiB a second, to every other machine, in a match too. Each
    /// gets them once and in order.
    pub fn send(&mut self, message: &[u8]) -> Result<()> {
        self.inner.send(message).map_err(|cause| Error::new(Code::Limit, cause))
    }

    /// Takes the next message, with its sender's place. It is untrusted. Up to 4,096 wait to be
    /// taken, and later ones are dropped.
    pub fn receive(self) -> Option<(u32, &'a [u8])> {
        self.inbox.taken = self.inbox.waiting.pop_front();
        self.inbox.taken.as_ref().map(|message| (place(message.from), &message.bytes[..]))
    }

    /// The public key of the machine in a place.
    pub fn key(&self, of: u32) -> Result<PublicKey> {
        let found = self.inner.members().iter().find(|member| place(member.number()) == of);
        let absent = || Error::new(Code::NotFound, format!("no machine is in place {of}"));
        found.map(rollback::Member::key).ok_or_else(absent)
    }
}

/// Keeps messages past the update that brought them.
#[derive(Default)]
pub(crate) struct Inbox {
    waiting: VecDeque<LobbyMessage>,
    taken: Option<LobbyMessage>,
}

impl Inbox {
    pub(crate) fn fill(&mut self, arrived: &[LobbyMessage]) {
        let room = MAX_WAITING_MESSAGES - self.waiting.len();
        self.waiting.extend(arrived.iter().take(room).cloned());
    }
}

impl From<&rollback::Member> for Member {
    fn from(member: &rollback::Member) -> Self {
        Self {
            place: place(member.number()),
            players: records::mask(member.players().iter().copied()),
            is_local: member.is_local(),
            is_ready: member.is_ready(),
            ping_seconds: records::seconds(member.ping()),
        }
    }
}

/// Places count from 0 here, as players do.
fn place(number: u8) -> u32 {
    u32::from(number) - 1
}
