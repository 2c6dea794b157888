//! What a peer does with each datagram and message, in each state of its life.

use hitstop_core::Simulation;
use hitstop_replay::PublicKey;

use super::life::Life;
use super::{Approach, Contest, Peer};
use crate::lobby::{Charter, Lobby, Message, Reception};
use crate::machines::{MAX_MACHINES, Machine};
use crate::mesh::{Admission, Knock, LinkId, Mesh, Refusal, Role};
use crate::tape::Tape;
use crate::transport::MAX_DATAGRAMS_PER_UPDATE;
use crate::wire::{Channel, Datagram};
use crate::{Address, MAX_DATAGRAM_BYTES, Mismatch, Settings};

/// Of another machine's reason for refusing this one.
const MAX_REASON_CHARS: usize = 300;

impl<G: Simulation> Peer<G> {
    pub(super) fn receive(&mut self, tape: &mut Tape) {
        let (now, mut buffer) = (self.mesh.now(), [0; MAX_DATAGRAM_BYTES]);
        if let Some(broadcast) = &mut self.broadcast {
            broadcast.advance(now);
        }
        for _ in 0..MAX_DATAGRAMS_PER_UPDATE {
            let Some(datagram) = self.mesh.port.receive(now, &mut buffer) else { break };
            if datagram.is_on(Channel::Spectators) {
                if let Some(broadcast) = &mut self.broadcast {
                    broadcast.answer(&datagram, tape.bytes(), &mut self.mesh.port);
                }
            } else if datagram.is_on(Channel::Handshake) {
                self.hear_hello(&datagram);
            } else if let Some(heard) = self.mesh.receive(&datagram) {
                if let Some((contest, is_over)) = self.life.latest() {
                    let is_sound = contest.party.receive(heard, is_over, &mut self.mesh);
                    self.mesh.rejected += u64::from(!is_sound);
                }
            } else {
                // At once, since the next datagram may be for a link or a match that one starts.
                while let Some((link, bytes)) = self.mesh.next_message() {
                    match Message::read(&bytes) {
                        Some(message) => self.hear_message(link, message, tape),
                        None => self.mesh.rejected += 1,
                    }
                }
            }
        }
    }

    fn hear_hello(&mut self, datagram: &Datagram<'_>) {
        let doorman = Doorman {
            life: &self.life,
            lobby: &self.lobby,
            settings: &self.plan.settings,
            approach: self.approach,
            from: datagram.from,
            may_return: self.may_return(),
        };
        let admit = |mesh: &Mesh, key, role| doorman.admit(key, role, mesh);
        match self.door.hear(datagram, &mut self.mesh, admit) {
            Some(Knock::Refused(mismatch)) if matches!(self.life, Life::Calling) => {
                self.refuse(mismatch)
            }
            Some(Knock::Linked(id)) if self.life.is_waiting() => {
                let is_calling = matches!(self.life, Life::Calling);
                let link =
                    self.mesh.link(id).filter(|it| is_calling || it.role == Some(Role::Recaller));
                link.into_iter()
                    .for_each(|it| it.post(&Message::Offer(self.lobby.own_offer().clone())));
            }
            _ => {}
        }
    }

    fn hear_message(&mut self, id: LinkId, message: Message, tape: &mut Tape) {
        let Some((from, role)) = self.mesh.link(id).map(|it| (it.machine(), it.role)) else {
            return;
        };
        let is_from_host = from == Some(Machine::HOST);
        let is_calling = matches!(self.life, Life::Calling) && role == Some(Role::Answerer);
        // Whether the sender is one that this machine has asked for a place.
        let is_asked =
            self.life.is_waiting() && (is_from_host || is_calling || role == Some(Role::Recaller));
        match (message, from) {
            (Message::Game(bytes), Some(from)) => self.lobby.deliver(from, bytes),
            (Message::Offer(offer), Some(from)) => self.lobby.set_offer(from, Some(offer)),
            (Message::Offer(offer), None) if matches!(self.life, Life::Calling) => {
                match Reception::pair(id, offer, &mut self.lobby, &mut self.mesh) {
                    Ok(true) => self.enter(Life::Gathering(None)),
                    Ok(false) => {}
                    Err(mismatch) => self.refuse(mismatch),
                }
            }
            (Message::Offer(offer), None) => self.reception.apply(id, offer, &self.mesh),
            (Message::Terms(host), _) if is_asked => {
                self.lobby.own_offer().check_host(&host).unwrap_or_else(|it| self.refuse(it));
            }
            (Message::Refusal(reason), _) if is_asked => {
                let reason: String = reason.chars().take(MAX_REASON_CHARS).collect();
                self.refuse(Mismatch::Players(reason.escape_debug().to_string()));
            }
            (Message::Welcome { place, machines, round }, None)
                if is_calling
                    && (1..MAX_MACHINES.min(machines.into())).contains(&place.index()) =>
            {
                self.mesh.seat(id, Machine::HOST);
                self.lobby.take_place(place, machines.min(MAX_MACHINES as u8), round);
                self.enter(Life::Gathering(None));
            }
            (Message::Introduction(machine, credential, whereabouts), Some(from)) => {
                let charter = self.life.live().map(|contest| &contest.party.charter);
                let is_known = charter.and_then(|it| it.place_of(credential.key)) == Some(machine);
                let is_new = self.lobby.others().without(from).contains(machine);
                if is_new && (is_from_host || is_known) {
                    self.mesh.introduce(machine, credential, whereabouts.into());
                }
            }
            (Message::Vacancy(machine), _) if is_from_host && machine != Machine::HOST => {
                if let Some(id) = self.mesh.to(machine).map(|link| link.id) {
                    self.mesh.remove(id);
                }
                self.lobby.set_offer(machine, None);
            }
            (Message::Start(charter), _) if is_from_host && self.life.is_waiting() => {
                match self.lobby.check_start(&charter, &self.mesh.keys) {
                    Ok(me) => self.begin(charter, me, tape),
                    Err(mismatch) => self.refuse(mismatch),
                }
            }
            (Message::Resume(charter), _) if is_asked && self.may_return() => {
                self.resume(id, charter, tape);
            }
            _ => {}
        }
    }

    /// Goes back to a match that this identity was in, as the machine on that link tells it.
    fn resume(&mut self, id: LinkId, charter: Charter, tape: &mut Tape) {
        let sender = self.mesh.link(id).and_then(|link| charter.place_of(link.credential.key));
        let me = charter.place_of(self.mesh.keys.credential.key).filter(|&me| Some(me) != sender);
        let Some((sender, me)) = sender.zip(me) else { return };
        // A match that begins with this very session is held to its offer, whoever brings it.
        let is_new = charter.incarnations()[me] == self.mesh.keys.credential.incarnation();
        if is_new && self.lobby.check_start(&charter, &self.mesh.keys).is_err() {
            return;
        }
        self.reception.start_over(&mut self.lobby, &mut self.mesh);
        self.mesh.seat(id, sender);
        self.begin(charter, me, tape);
    }

    /// Whether this session may be a machine that has been restarted in the middle of a match.
    fn may_return(&self) -> bool {
        self.plan.settings.rejoin.is_some() && self.life.is_waiting() && self.lobby.round() == 0
    }
}

/// Decides who gets a link.
struct Doorman<'a, G: Simulation> {
    life: &'a Life<G>,
    lobby: &'a Lobby,
    settings: &'a Settings,
    approach: Approach,
    from: Address,
    may_return: bool,
}

impl<G: Simulation> Doorman<'_, G> {
    fn admit(&self, key: PublicKey, role: Role, mesh: &Mesh) -> Admission {
        match (self.life, self.life.live(), role) {
            (_, _, Role::Recaller) if self.may_return => Admission::Link,
            (Life::Calling, _, Role::Caller { .. } | Role::Answerer) => Admission::Link,
            (Life::Gathering(_), _, Role::Caller { .. }) => match self.approach {
                _ if self.lobby.place() != Some(Machine::HOST) => {
                    Admission::Refuse(Refusal::NotHost)
                }
                Approach::Host(_) => Reception::admit_guest(key, self.lobby, mesh),
                Approach::Call(_) => Admission::Refuse(Refusal::Full),
            },
            (_, Some(contest), Role::Caller { may_rejoin, .. }) => {
                self.admit_returner(contest, key, may_rejoin, mesh)
            }
            (_, Some(contest), Role::Answerer) => self.admit_returner(contest, key, true, mesh),
            _ => Admission::Ignore,
        }
    }

    fn admit_returner(
        &self,
        Contest { party, .. }: &Contest<G>,
        key: PublicKey,
        may_rejoin: bool,
        mesh: &Mesh,
    ) -> Admission {
        let place = party.charter.place_of(key).filter(|&place| place != party.me());
        // It may have left this match, and be calling for the next one already.
        let is_ending = party.others().len() == 1 || matches!(self.life, Life::Closing(_));
        let is_early = match may_rejoin {
            true => is_ending && place.is_some_and(|place| party.is_gone(place, mesh)),
            false => mesh.links().any(|link| link.address() == self.from),
        };
        let is_kept = |place| {
            let silence = mesh.to(place).map(|link| link.pulse.silence(mesh.now()));
            silence.map_or(!party.is_member(), |silence| silence < self.settings.limits().patience)
        };
        match place {
            _ if is_early => Admission::Ignore,
            None => Admission::Refuse(Refusal::Stranger),
            Some(place) if may_rejoin && self.settings.rejoin.is_some() && is_kept(place) => {
                Admission::Link
            }
            Some(_) => Admission::Refuse(Refusal::NoRejoining),
        }
    }
}
