//! Giving places to the machines that ask for one.

use std::cmp::Ordering;
use std::mem;
use std::time::Duration;

use hitstop_replay::PublicKey;

use super::charter::check_claims;
use super::{Charter, Lobby, Message, Offer};
use crate::Mismatch;
use crate::machines::{Machine, Machines};
use crate::mesh::{Admission, Link, LinkId, Mesh, Refusal, Role};

/// A session that has been quiet for this long gives way to another with its identity.
const GIVE_WAY_AFTER: Duration = Duration::from_millis(750);
const SAME_IDENTITY: &str = "another machine is playing with this identity; give each its own";

#[derive(Default)]
pub(crate) struct Reception {
    /// The links that have made an offer, and wait for an answer.
    applicants: Vec<(LinkId, Offer)>,
    /// Why the last guest was turned away.
    pub(crate) last_refusal: Option<Mismatch>,
}

/// Whether an applicant can have the place that its identity holds.
enum Turn {
    Now,
    Later,
    Never,
}

impl Reception {
    pub(crate) fn apply(&mut self, link: LinkId, offer: Offer, mesh: &Mesh) {
        self.applicants.retain(|&(other, _)| other != link && unseated(other, mesh).is_some());
        self.applicants.push((link, offer));
    }

    /// Makes everybody in the lobby an applicant again, because the match is another's to give.
    pub(crate) fn start_over(&mut self, lobby: &mut Lobby, mesh: &mut Mesh) {
        for other in lobby.others().iter() {
            let offer = lobby.offers[other].take();
            self.applicants.extend(mesh.to(other).map(|link| link.id).zip(offer));
        }
        mesh.unseat_all();
    }

    /// A host's answer to a hello.
    pub(crate) fn admit_guest(key: PublicKey, lobby: &Lobby, mesh: &Mesh) -> Admission {
        match place_for(key, lobby, mesh) {
            Some(_) => Admission::Link,
            None => Admission::Refuse(Refusal::Full),
        }
    }

    /// For a caller: makes a pair with the machine on that link if it is a caller too, and says
    /// whether it is.
    pub(crate) fn pair(
        id: LinkId,
        offer: Offer,
        lobby: &mut Lobby,
        mesh: &mut Mesh,
    ) -> Result<bool, Mismatch> {
        let ours = mesh.keys.credential;
        let Some((Some(Role::Caller { first_slot, .. }), theirs)) =
            mesh.link(id).map(|link| (link.role, link.credential))
        else {
            return Ok(false);
        };
        lobby.own.check_game(&offer)?;
        check_claims(&[&lobby.own.claims, &offer.claims], lobby.seats.len() as u8)?;
        lobby.own.check_length(&offer)?;
        if theirs.key == ours.key {
            return Err(Mismatch::Players(SAME_IDENTITY.into()));
        }
        let is_host = match lobby.called_as.cmp(&first_slot) {
            Ordering::Equal => ours.comes_before(&theirs),
            order => order.is_lt(),
        };
        let (host, guest) = (Machine::HOST, Machine::FIRST_GUEST);
        let (me, other) = if is_host { (host, guest) } else { (guest, host) };
        lobby.take_place(me, 2, 0);
        lobby.set_offer(other, Some(offer));
        mesh.seat(id, other);
        Ok(true)
    }

    /// For a host: seats or refuses each applicant. It says whether any was seated.
    pub(crate) fn seat_guests(&mut self, lobby: &mut Lobby, mesh: &mut Mesh) -> bool {
        let mut has_seated = false;
        for (id, offer) in mem::take(&mut self.applicants) {
            let Some(key) = unseated(id, mesh).map(|link| link.credential.key) else { continue };
            let place = place_for(key, lobby, mesh).ok_or(Refusal::Full.into());
            let fit = place.and_then(|place| check_guest(&offer, place, lobby).map(|()| place));
            let turn = fit.as_ref().map_or(Turn::Now, |&place| turn(id, place, mesh));
            let place = match (fit, turn) {
                (_, Turn::Later) => {
                    self.applicants.push((id, offer));
                    continue;
                }
                (Ok(place), Turn::Now) if key != mesh.keys.credential.key => place,
                (fit, _) => {
                    self.refuse(id, &lobby.own, fit.err(), mesh);
                    continue;
                }
            };
            let (machines, round) = (lobby.others().len() as u8 + 1, lobby.round);
            mesh.link(id)
                .into_iter()
                .for_each(|it| it.post(&Message::Welcome { place, machines, round }));
            vacate(place, lobby, mesh);
            lobby.set_offer(place, Some(offer));
            seat(id, place, mesh);
            has_seated = true;
        }
        has_seated
    }

    /// For a machine in a match: gives each applicant that was in it its link back.
    pub(crate) fn seat_returners(&mut self, charter: &Charter, me: Machine, mesh: &mut Mesh) {
        for (id, offer) in mem::take(&mut self.applicants) {
            let Some(key) = unseated(id, mesh).map(|link| link.credential.key) else { continue };
            let host = charter.offer(Machine::HOST);
            let place = charter.place_of(key).filter(|&place| place != me);
            let fit = place.ok_or(Refusal::Stranger.into());
            match fit
                .and_then(|place| offer.check_host(host).map(|()| (place, turn(id, place, mesh))))
            {
                Ok((_, Turn::Later)) => self.applicants.push((id, offer)),
                Ok((place, Turn::Now)) => {
                    mesh.link(id)
                        .into_iter()
                        .for_each(|it| it.post(&Message::Resume(charter.clone())));
                    seat(id, place, mesh);
                }
                fit => self.refuse(id, host, fit.err(), mesh),
            }
        }
    }

    /// For a host: frees the places of the guests that have left. It says whether there was any.
    pub(crate) fn sweep(lobby: &mut Lobby, mesh: &mut Mesh, timeout: Duration) -> bool {
        let is_over = |link: &Link| link.has_left() || link.pulse.silence(mesh.now()) >= timeout;
        let left = lobby.others().filter(|guest| mesh.to(guest).is_some_and(is_over));
        left.iter().for_each(|guest| vacate(guest, lobby, mesh));
        !left.is_empty()
    }

    /// Without a mismatch, the cause is that its identity is in use.
    fn refuse(&mut self, id: LinkId, terms: &Offer, cause: Option<Mismatch>, mesh: &mut Mesh) {
        let cause = cause.unwrap_or_else(|| Mismatch::Players(SAME_IDENTITY.into()));
        if let Some(link) = mesh.link(id) {
            link.post(&Message::Terms(terms.clone()));
            link.post(&Message::Refusal(cause.to_string()));
        }
        self.last_refusal = Some(cause);
    }
}

fn unseated(id: LinkId, mesh: &Mesh) -> Option<&Link> {
    mesh.links().find(|link| link.id == id && link.machine().is_none())
}

/// The place that this identity holds already, or else the first that is free.
fn place_for(key: PublicKey, lobby: &Lobby, mesh: &Mesh) -> Option<Machine> {
    let held = mesh.links().filter(|link| link.credential.key == key).find_map(Link::machine);
    held.or((lobby.others() - mesh.seated()).lowest())
}

fn check_guest(offer: &Offer, place: Machine, lobby: &Lobby) -> Result<(), Mismatch> {
    lobby.own.check_game(offer)?;
    let mut claims = lobby.claims();
    claims[place.index()] = &offer.claims;
    check_claims(&claims, lobby.seats.len() as u8)?;
    if offer.endless { lobby.own.check_length(offer) } else { Ok(()) }
}

fn turn(id: LinkId, place: Machine, mesh: &Mesh) -> Turn {
    let now = mesh.now();
    let is_alive = |holder: &Link| {
        holder.pulse.has_heard() && !holder.has_left() && holder.pulse.silence(now) < GIVE_WAY_AFTER
    };
    match unseated(id, mesh) {
        _ if !mesh.to(place).is_some_and(is_alive) => Turn::Now,
        Some(link) if now - link.made_at < GIVE_WAY_AFTER * 3 => Turn::Later,
        _ => Turn::Never,
    }
}

/// Seats a link, and introduces it and the others to each other.
fn seat(id: LinkId, place: Machine, mesh: &mut Mesh) {
    mesh.seat(id, place);
    mesh.take_renewed();
    for other in mesh.seated().without(place).iter() {
        introduce(other, Machines::NONE.with(place), mesh);
    }
    introduce(place, Machines::ALL, mesh);
}

/// Tells those machines, but not itself, who has a place.
pub(crate) fn introduce(machine: Machine, to: Machines, mesh: &mut Mesh) {
    if let Some(message) = mesh.to(machine).map(|link| Message::introducing(machine, link)) {
        mesh.post(to.without(machine), &message);
    }
}

fn vacate(place: Machine, lobby: &mut Lobby, mesh: &mut Mesh) {
    if let Some(id) = mesh.to(place).map(|link| link.id) {
        mesh.remove(id);
        mesh.post(Machines::ALL, &Message::Vacancy(place));
    }
    lobby.set_offer(place, None);
}
