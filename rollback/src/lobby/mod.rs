//! Who is connected, and what each asks of the next match.

mod charter;
mod member;
mod message;
mod offer;
mod reception;

use std::time::Duration;

use hitstop_core::{Player, Setup, Simulation};

pub(crate) use self::charter::Charter;
pub use self::member::{LobbyMessage, Member, SendError};
pub(crate) use self::message::Message;
pub(crate) use self::offer::Offer;
use self::offer::Seat;
pub(crate) use self::reception::{Reception, introduce};
use crate::inputs::Seats;
use crate::machines::{Machine, Machines, PerMachine};
use crate::mesh::{Keys, LinkId, Mesh};
use crate::run::{Fixture, Plan};
use crate::wire::Budget;
use crate::{Mismatch, Settings, StartError};

/// What a message costs beside its bytes, so that tiny ones are bounded too.
const BYTES_PER_MESSAGE: usize = 64;
/// The host may start a match on an offer that has since been changed this many times.
const KEPT_OFFERS: usize = 32;

/// The machines on a session's connection: who is there, what they have picked, who is ready, and
/// their messages.
///
/// The match starts when every place is taken and every machine is ready. A change reaches the
/// others in the next update, and counts from the next match on. Without
/// [`Settings::with_lobby`], a machine is always ready.
pub struct Lobby {
    own: Offer,
    /// For every slot, since a machine's players can change.
    seats: Vec<Seat>,
    setup: Setup,
    is_ready: bool,
    /// The lowest slot that it claimed at first, or one above them all. It orders a pair.
    called_as: u8,
    /// This machine's place and the number of places, once the host has said.
    place: Option<(Machine, u8)>,
    round: u32,
    offers: PerMachine<Option<Offer>>,
    /// The link on which each machine has been sent the present offer.
    told: PerMachine<Option<LinkId>>,
    /// The offers on which the host may start the next match.
    ready_offers: Vec<Offer>,
    members: Vec<Member>,
    is_stale: bool,
    outbox: Vec<Vec<u8>>,
    inbox: Vec<LobbyMessage>,
    budget: Budget,
    tick_rate: u32,
}

impl Lobby {
    /// The most bytes in a [message](Self::send).
    pub const MAX_MESSAGE_BYTES: usize = 1024;
    /// How much a machine may [send](Self::send) each second, counting 64 bytes more for each
    /// message. Up to two seconds' worth can be saved up.
    pub const MESSAGE_BYTES_PER_SECOND: u64 = 4096;

    /// How many machines the match needs, once the host has answered.
    pub fn machines(&self) -> Option<u8> {
        self.place.map(|(_, machines)| machines)
    }

    /// The machines that are there, this one included, from the host on.
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// This machine, once it has a place.
    pub fn local(&self) -> Option<&Member> {
        self.members.iter().find(|member| member.is_local())
    }

    /// Whether every place is taken.
    pub fn is_full(&self) -> bool {
        self.machines().is_some_and(|machines| self.members.len() == usize::from(machines))
    }

    /// An input delay that suits the worst ping and this machine's window: half of the one-way
    /// latency up to 4 ticks, or more if play would otherwise stall.
    pub fn suggested_delay_ticks(&self) -> Option<u32> {
        let ping = self.members.iter().filter_map(Member::ping).max()?;
        let tick = Duration::from_secs(1) / self.tick_rate.max(1);
        let one_way = (ping / 2).as_nanos().div_ceil(tick.as_nanos().max(1)).min(1000) as u32;
        let needed = match self.own.timing.window_ticks {
            0 => one_way + 1,
            window => (one_way + 3).saturating_sub(window),
        };
        Some(needed.max(one_way.div_ceil(2).min(4)).min(Settings::MAX_DELAY_TICKS))
    }

    /// Says whether this machine is ready. It is not, once a match has started.
    pub fn set_ready(&mut self, is_ready: bool) {
        self.is_ready = is_ready;
        self.amend(|_| {}).expect("being ready changes no size");
    }

    /// Claims these players. With none, this machine takes a share of those that nobody claims.
    pub fn set_players(&mut self, players: &[Player]) -> Result<(), StartError> {
        let count = self.seats.len() as u8;
        let claims: Vec<_> =
            (0..count).filter(|&it| players.contains(&Player::from_index(it))).collect();
        players.iter().try_for_each(|&player| self.slot_of(player).map(drop))?;
        if claims.len() == self.seats.len() {
            return Err(StartError::Settings(format!(
                "the other machine needs a player, and the game has only {count}"
            )));
        }
        self.amend(|offer| offer.claims = claims)
    }

    /// Sets a player's [pick](Setup::picks), which counts if the player is this machine's. Picks that
    /// make no match are refused on every machine when it starts.
    pub fn set_pick(&mut self, player: Player, pick: impl Into<String>) -> Result<(), StartError> {
        self.amend_seat(player, |seat| seat.pick = pick.into())
    }

    /// Sets a player's name, which counts if the player is this machine's.
    pub fn set_name(&mut self, player: Player, name: impl Into<String>) -> Result<(), StartError> {
        self.amend_seat(player, |seat| seat.name = name.into())
    }

    /// Sets a [label](Setup::labels). A match has every machine's, and of two with one name, that of
    /// the machine which is nearer the host.
    pub fn set_label(
        &mut self,
        name: impl Into<String>,
        value: impl Into<String>,
    ) -> Result<(), StartError> {
        self.amend(|offer| drop(offer.labels.insert(name.into(), value.into())))
    }

    /// Sets the seed, which counts if this machine has player 1. Unless it is set, a rematch takes
    /// the next number.
    pub fn set_seed(&mut self, seed: u64) {
        self.amend(|offer| offer.seed = seed).expect("a seed changes no size");
    }

    /// Sets this machine's [input delay](Settings::with_delay_ticks).
    pub fn set_delay_ticks(&mut self, delay_ticks: u32) -> Result<(), StartError> {
        Settings::new().with_delay_ticks(delay_ticks).check()?;
        self.amend(|offer| offer.timing.delay_ticks = delay_ticks)
    }

    /// Sends the game's own bytes to every other machine that is there, in the lobby or in a match.
    /// Each gets them once, and in the order of sending. They do not affect play and are not
    /// recorded.
    pub fn send(&mut self, message: &[u8]) -> Result<(), SendError> {
        if message.len() > Self::MAX_MESSAGE_BYTES {
            return Err(SendError::TooLong);
        }
        if !self.budget.spend(message.len() + BYTES_PER_MESSAGE) {
            return Err(SendError::TooFast);
        }
        self.outbox.push(message.to_vec());
        Ok(())
    }

    /// The messages that arrived in the last update.
    pub fn messages(&self) -> &[LobbyMessage] {
        &self.inbox
    }
}

impl Lobby {
    pub(crate) fn new<G: Simulation>(
        plan: &Plan<G>,
        setup: &Setup,
        locals: &[Player],
    ) -> Result<Self, StartError> {
        let seat = |player: Player| Seat {
            slot: player.index() as u8,
            pick: setup.pick(player).unwrap_or_default().into(),
            name: plan.settings.name(player).into(),
        };
        let mut lobby = Self {
            own: Offer::new(plan, setup),
            seats: Player::all(plan.players()).map(seat).collect(),
            setup: setup.clone(),
            is_ready: !plan.settings.has_lobby,
            called_as: locals.iter().map(|player| player.index() as u8).min().unwrap_or(u8::MAX),
            place: None,
            round: 0,
            offers: PerMachine::default(),
            told: PerMachine::default(),
            ready_offers: Vec::new(),
            members: Vec::new(),
            is_stale: true,
            outbox: Vec::new(),
            inbox: Vec::new(),
            budget: Budget::new(Self::MESSAGE_BYTES_PER_SECOND, 2 * Self::MESSAGE_BYTES_PER_SECOND),
            tick_rate: G::tick_rate(&plan.rules),
        };
        lobby.set_players(locals)?;
        Ok(lobby)
    }

    pub(crate) fn own_offer(&self) -> &Offer {
        &self.own
    }

    pub(crate) fn place(&self) -> Option<Machine> {
        self.place.map(|(place, _)| place)
    }

    pub(crate) fn round(&self) -> u32 {
        self.round
    }

    pub(crate) fn called_as(&self) -> u8 {
        self.called_as
    }

    /// How many players this machine claims.
    pub(crate) fn claimed(&self) -> u8 {
        self.own.claims.len() as u8
    }

    pub(crate) fn take_place(&mut self, place: Machine, machines: u8, round: u32) {
        (self.place, self.round, self.is_stale) = (Some((place, machines)), round, true);
        self.set_ready(self.is_ready);
    }

    /// The places other than this machine's.
    pub(crate) fn others(&self) -> Machines {
        self.place.map_or(Machines::NONE, |(me, count)| Machines::first(count.into()).without(me))
    }

    pub(crate) fn set_offer(&mut self, machine: Machine, offer: Option<Offer>) {
        (self.offers[machine], self.is_stale) = (offer, true);
    }

    pub(crate) fn deliver(&mut self, from: Machine, bytes: Vec<u8>) {
        if bytes.len() <= Self::MAX_MESSAGE_BYTES {
            self.inbox.push(LobbyMessage { from: member::number(from), bytes });
        }
    }

    pub(crate) fn clear_messages(&mut self) {
        self.inbox.clear();
    }

    /// Posts what the others have not been told, and brings the members up to date.
    pub(crate) fn exchange(&mut self, mesh: &mut Mesh) {
        self.budget.advance(mesh.now());
        for other in self.others().iter() {
            let link = mesh.to(other).map(|link| link.id);
            if std::mem::replace(&mut self.told[other], link) != link {
                mesh.post(Machines::NONE.with(other), &Message::Offer(self.own.clone()));
                self.is_stale = true;
            }
        }
        for message in std::mem::take(&mut self.outbox) {
            mesh.post(self.others(), &Message::Game(message));
        }
        if std::mem::take(&mut self.is_stale) {
            self.members = self.list_members(mesh);
        }
        self.members.iter_mut().for_each(|member| member.measure(mesh));
    }

    /// The match, if this machine is the host and everybody is ready for it.
    pub(crate) fn charter(&self, mesh: &Mesh) -> Option<Charter> {
        let (_, machines) = self.place.filter(|&(me, _)| me == Machine::HOST)?;
        let present = |machine| {
            let credential = match machine {
                Machine::HOST => &mesh.keys.credential,
                guest => &mesh.to(guest)?.credential,
            };
            let offer = self.offer(machine).filter(|it| it.ready_for == Some(self.round))?;
            Some((credential, offer))
        };
        let everybody =
            Machines::first(machines.into()).iter().map(present).collect::<Option<Vec<_>>>()?;
        let entries = everybody.into_iter().map(|(credential, offer)| charter::Entry {
            key: credential.key,
            incarnation: credential.incarnation(),
            offer: offer.clone(),
        });
        Some(Charter { round: self.round, entries: entries.collect() })
    }

    /// Checks that a charter has this session in its place, with an offer that it made.
    pub(crate) fn check_start(&self, charter: &Charter, keys: &Keys) -> Result<Machine, Mismatch> {
        let is_true = |entry: &charter::Entry| {
            (entry.key, entry.incarnation) == (keys.credential.key, keys.credential.incarnation())
                && self.ready_offers.contains(&entry.offer)
        };
        let place = self.place().filter(|me| charter.entries.get(me.index()).is_some_and(is_true));
        place.filter(|_| charter.round == self.round).ok_or_else(|| {
            Mismatch::Setup("the host started a match that was not agreed here".into())
        })
    }

    /// Moves on past a match that is starting, or that this machine returns to, and gives its terms.
    pub(crate) fn begin(
        &mut self,
        charter: &Charter,
        me: Machine,
    ) -> Result<(Seats, Fixture), Mismatch> {
        (self.is_ready, self.is_stale) = (false, true);
        self.round = charter.round.saturating_add(1);
        self.ready_offers.clear();
        let seats = charter.check(&self.own, self.seats.len() as u8)?;
        self.own.check_host(charter.offer(Machine::HOST))?;
        self.place = Some((me, seats.len() as u8));
        for other in self.others().iter() {
            self.offers[other].get_or_insert_with(|| charter.offer(other).clone());
        }
        let fixture = charter.fixture(&seats, &self.setup);
        Ok((seats, fixture))
    }

    /// Gives the next match another seed, unless the game has.
    pub(crate) fn reopen(&mut self, last: Option<&Charter>) {
        let last_seed = last.zip(self.place()).map(|(charter, me)| charter.offer(me).seed);
        if last_seed == Some(self.own.seed) {
            self.set_seed(self.own.seed.wrapping_add(1));
        }
    }

    fn offer(&self, machine: Machine) -> Option<&Offer> {
        if Some(machine) == self.place() { Some(&self.own) } else { self.offers[machine].as_ref() }
    }

    /// Each place's claims. One that is empty claims nothing.
    fn claims(&self) -> Vec<&[u8]> {
        let places = Machines::first(self.machines().unwrap_or(0).into());
        places.iter().map(|it| self.offer(it).map_or(&[][..], |offer| &offer.claims)).collect()
    }

    fn list_members(&self, mesh: &Mesh) -> Vec<Member> {
        let seats = charter::share(&self.claims(), self.seats.len() as u8);
        let member = |(machine, players)| {
            let is_local = Some(machine) == self.place();
            let credential =
                if is_local { &mesh.keys.credential } else { &mesh.to(machine)?.credential };
            let offer = self.offer(machine)?.clone();
            let is_ready = offer.ready_for == Some(self.round);
            Some(Member {
                machine,
                key: credential.key,
                is_local,
                players,
                offer,
                is_ready,
                ping: None,
            })
        };
        Machines::ALL.iter().zip(seats).filter_map(member).collect()
    }

    fn slot_of(&self, player: Player) -> Result<usize, StartError> {
        let players = self.seats.len();
        let refusal =
            || StartError::Settings(format!("there is no {player}: the game has {players}"));
        Some(player.index()).filter(|&slot| slot < players).ok_or_else(refusal)
    }

    fn amend_seat(
        &mut self,
        player: Player,
        change: impl FnOnce(&mut Seat),
    ) -> Result<(), StartError> {
        let slot = self.slot_of(player)?;
        let before = self.seats[slot].clone();
        change(&mut self.seats[slot]);
        self.amend(|_| {}).inspect_err(|_| self.seats[slot] = before)
    }

    /// Changes this machine's offer, unless that takes it past a limit.
    fn amend(&mut self, change: impl FnOnce(&mut Offer)) -> Result<(), StartError> {
        let mut offer = self.own.clone();
        change(&mut offer);
        let is_offered =
            |seat: &&Seat| offer.claims.is_empty() || offer.claims.contains(&seat.slot);
        offer.seats = self.seats.iter().filter(is_offered).cloned().collect();
        offer.ready_for = self.is_ready.then_some(self.round);
        offer.check_size()?;
        if offer != self.own {
            if self.is_ready {
                self.ready_offers.truncate(KEPT_OFFERS - 1);
                self.ready_offers.insert(0, offer.clone());
            }
            (self.own, self.told, self.is_stale) = (offer, PerMachine::default(), true);
        }
        Ok(())
    }
}
