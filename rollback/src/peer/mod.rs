//! A machine online, from its first hello to its last goodbye. [`Life`] has the states; this file
//! has what each does in an update, and `inbox` what each does with what arrives.

mod contest;
mod inbox;
mod life;

use std::mem;
use std::time::Duration;

use hitstop_core::{Player, Setup, Simulation};
use hitstop_replay::Identity;

pub(crate) use self::contest::Contest;
use self::contest::Live;
use self::life::{Life, Stopwatch};
use crate::lobby::{Charter, Lobby, Message, Reception, introduce};
use crate::machines::{Machine, Machines};
use crate::mesh::{Door, Keys, Link, Mesh, Role};
use crate::run::Plan;
use crate::shared::Shared;
use crate::spectate::Broadcast;
use crate::tape::Tape;
use crate::wire::{Port, random};
use crate::{Address, Mismatch, Phase, SessionEnd, Settings, StartError, Stats, Waiting};

/// How often a last word is sent, since nothing acknowledges it.
const LAST_WORD_COPIES: usize = 5;
/// After this much silence, a machine's address is called in case it has been restarted there.
const RECALL_AFTER: Duration = Duration::from_millis(750);

/// How a machine finds the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Approach {
    /// It waits for guests, until there are this many machines.
    Host(u8),
    /// It calls a host, a machine that calls it too, or a match that it was in.
    Call(Address),
}

pub(crate) struct Peer<G: Simulation> {
    life: Life<G>,
    waited: Stopwatch,
    plan: Plan<G>,
    approach: Approach,
    pub(crate) mesh: Mesh,
    door: Door,
    reception: Reception,
    pub(crate) lobby: Lobby,
    broadcast: Option<Broadcast>,
}

impl<G: Simulation> Peer<G> {
    pub(crate) fn new(
        mut plan: Plan<G>,
        setup: &Setup,
        locals: &[Player],
        approach: Approach,
        port: Port,
    ) -> Result<Self, StartError> {
        let mut lobby = Lobby::new(&plan, setup, locals)?;
        check_room(plan.players(), lobby.claimed(), approach)?;
        // A bad pick or start state is found now, not after a wait for the other machines.
        plan.game(setup)?;
        let fresh = Identity::from_secret(random()?);
        let identity = plan.settings.identity.get_or_insert(fresh);
        let keys = Keys::new(&plan.settings.secret.0, identity)?;
        let mut door = Door::default();
        let life = match approach {
            Approach::Host(machines) => {
                lobby.take_place(Machine::HOST, machines, 0);
                Life::Gathering(None)
            }
            Approach::Call(address) => {
                let (first_slot, may_rejoin) = (lobby.called_as(), plan.settings.rejoin.is_some());
                door.call([address].into_iter(), Role::Caller { first_slot, may_rejoin });
                Life::Calling
            }
        };
        let broadcast = plan.settings.serves_spectators.then(|| Broadcast::new(&keys, 0));
        let mut mesh = Mesh::new(port, keys, plan.settings.timeout);
        lobby.exchange(&mut mesh);
        let (waited, reception) = Default::default();
        Ok(Self { life, waited, plan, approach, mesh, door, reception, lobby, broadcast })
    }

    /// Gives the end, in the update that reaches it.
    pub(crate) fn update(&mut self, now: Duration, shared: &mut Shared<G>) -> Option<SessionEnd> {
        self.mesh.advance(now);
        self.receive(&mut shared.tape);
        // A state that hands over to another lets it run at once, so that no step costs an update.
        let end = loop {
            let before = mem::discriminant(&self.life);
            let end = self.step(shared);
            if end.is_some() || mem::discriminant(&self.life) == before {
                break end;
            }
        };
        self.lobby.exchange(&mut self.mesh);
        if let Some(end) = end {
            return Some(self.stop(end, &mut shared.tape));
        }
        self.door.send_due(&mut self.mesh);
        match self.life.latest() {
            Some((contest, false)) => contest.party.send(&mut self.mesh),
            Some((contest, true)) => contest.party.send_last_word(true, &mut self.mesh),
            None => {}
        }
        self.mesh.flush();
        None
    }

    /// Leaves the connection, and gives the end unless there has been one.
    pub(crate) fn leave(&mut self, tape: &mut Tape) -> Option<SessionEnd> {
        self.lobby.exchange(&mut self.mesh);
        if !matches!(self.life, Life::Over(_)) {
            return Some(self.stop(SessionEnd::Stopped, tape));
        }
        if !self.mesh.has_left() {
            self.say_last_word(true);
        }
        None
    }

    /// Goes back to the lobby after a match, and says whether it could.
    pub(crate) fn reopen(&mut self) -> bool {
        let (Life::Over(last), false) = (&mut self.life, self.mesh.has_left()) else {
            return false;
        };
        let last = last.take();
        self.lobby.reopen(last.as_ref().map(|contest| &contest.party.charter));
        let next = |_: &Broadcast| Broadcast::new(&self.mesh.keys, self.lobby.round());
        self.broadcast = self.broadcast.as_ref().map(next);
        self.enter(Life::Gathering(last));
        true
    }

    pub(crate) fn contest(&self) -> Option<&Contest<G>> {
        self.life.shown()
    }

    pub(crate) fn phase(&self) -> Phase {
        match self.life {
            Life::Gathering(_) if self.plan.settings.has_lobby => Phase::Lobby,
            Life::Calling | Life::Gathering(_) | Life::Refusing(_) => Phase::Connecting,
            Life::CatchingUp(_) => Phase::CatchingUp,
            Life::Playing(_) => Phase::Playing,
            Life::Closing(_) => Phase::Closing,
            Life::Over(_) => Phase::Over,
        }
    }

    pub(crate) fn waiting(&self) -> Option<Waiting> {
        let (Life::Playing(live) | Life::Closing(live)) = &self.life else { return None };
        live.contest.party.waiting(&self.mesh)
    }

    /// Whether a spectator, or a machine that is catching up, still lacks part of the match.
    pub(crate) fn is_serving(&self, replay: &[u8]) -> bool {
        self.broadcast.as_ref().is_some_and(|broadcast| broadcast.is_serving(replay))
            || self.contest().is_some_and(|contest| contest.party.is_serving(&self.mesh))
    }

    pub(crate) fn stats(&self) -> Stats {
        let mut stats = Stats::default();
        if let Some(Contest { party, run }) = self.contest() {
            stats = run.stats();
            party.add_stats(&mut stats, &self.mesh);
        }
        stats.rejected_datagrams = self.mesh.rejected;
        stats.spectators = self.broadcast.as_ref().map_or(0, Broadcast::spectators);
        stats
    }

    /// Does the present state's work, which may lead to another state or to an end.
    fn step(&mut self, shared: &mut Shared<G>) -> Option<SessionEnd> {
        let waited = self.waited.elapsed(self.mesh.now());
        self.keep_places();
        match &mut self.life {
            Life::Calling => self.give_up_calling(waited),
            Life::Gathering(_) => self.gather(waited, &mut shared.tape),
            Life::Refusing(mismatch) => {
                let is_told =
                    |link: &Link| !link.pulse.has_heard() || link.is_delivered() || link.has_left();
                let is_done =
                    self.mesh.links().all(is_told) || waited >= self.plan.settings.timeout;
                is_done.then(|| SessionEnd::Refused(mismatch.clone()))
            }
            Life::CatchingUp(live) if live.contest.party.is_member() => {
                live.resume(shared);
                self.pass_to(Life::Playing)
            }
            Life::CatchingUp(live) => {
                live.catch_up(&self.mesh, shared);
                live.contest.party.judge_away(&self.mesh)
            }
            Life::Playing(live) | Life::Closing(live) if !live.contest.party.is_member() => {
                self.pass_to(Life::CatchingUp)
            }
            Life::Playing(live) => {
                live.play(&self.mesh, shared);
                match live.is_closing() {
                    true => self.pass_to(Life::Closing),
                    false => live.contest.party.judge(false, &self.mesh),
                }
            }
            Life::Closing(live) => {
                live.play(&self.mesh, shared);
                live.contest.party.judge(true, &self.mesh)
            }
            Life::Over(_) => None,
        }
    }

    fn give_up_calling(&self, waited: Duration) -> Option<SessionEnd> {
        let (now, settings, call) = (self.mesh.now(), &self.plan.settings, self.door.first_call()?);
        let links = self.mesh.links().filter(|link| link.pulse.has_heard());
        let silences = links.map(|link| link.pulse.silence(now));
        let silence = silences.chain(call.heard_at.map(|at| now - at)).min();
        if silence >= Some(settings.timeout) {
            return Some(absent(call.address, false));
        }
        (waited >= settings.connect_timeout)
            .then(|| self.mesh.port.absent(call.address, waited, &call.advice()))
    }

    fn gather(&mut self, waited: Duration, tape: &mut Tape) -> Option<SessionEnd> {
        let (lobby, mesh, settings) = (&mut self.lobby, &mut self.mesh, &self.plan.settings);
        let is_host = lobby.place() == Some(Machine::HOST);
        if is_host && matches!(self.approach, Approach::Host(_)) {
            if Reception::sweep(lobby, mesh, settings.timeout)
                | self.reception.seat_guests(lobby, mesh)
            {
                self.waited.restart();
            }
        } else {
            // A guest cannot do without its host, nor either of a pair without the other.
            let Some(link) = mesh.to(lobby.others().lowest()?) else {
                return Some(SessionEnd::Absent("the host left before the match began".into()));
            };
            if link.has_left() || link.pulse.silence(mesh.now()) >= settings.timeout {
                return Some(absent(link.address(), link.has_left()));
            }
        }
        if let Some(charter) = lobby.charter(mesh) {
            mesh.post(Machines::ALL, &Message::Start(charter.clone()));
            self.begin(charter, Machine::HOST, tape);
            return None;
        }
        let missing = (lobby.others() - mesh.seated()).len();
        let is_limited = is_host && (missing > 0 || !settings.has_lobby);
        (is_limited && waited >= settings.connect_timeout)
            .then(|| self.give_up_hosting(waited, missing))
    }

    fn give_up_hosting(&self, waited: Duration, missing: usize) -> SessionEnd {
        let machines = self.lobby.others().len() + 1;
        let advice = match (&self.reception.last_refusal, missing) {
            (_, 0) => "not all of them are ready".into(),
            (Some(refusal), _) => format!("a guest was refused: {refusal}"),
            (None, _) => "check the guests' address and secret, and firewalls".into(),
        };
        let (seconds, there) = (waited.as_secs(), machines - missing);
        SessionEnd::Absent(format!(
            "timed out after {seconds} s with {there} of {machines} machines: {advice}"
        ))
    }

    /// In a match: lets back the sessions that have returned, and calls those that may have.
    fn keep_places(&mut self) {
        let Some(Contest { party, .. }) = self.life.live() else { return };
        let (mesh, settings) = (&mut self.mesh, &self.plan.settings);
        self.reception.seat_returners(&party.charter, party.me(), mesh);
        mesh.take_renewed().iter().for_each(|machine| introduce(machine, Machines::ALL, mesh));
        let (now, limits) = (mesh.now(), settings.limits());
        for absentee in party.absentees().iter() {
            let is_expired = |link: &&Link| link.pulse.silence(now) >= limits.standstill;
            if let Some(id) = mesh.to(absentee).filter(is_expired).map(|link| link.id) {
                mesh.remove(id);
            }
        }
        if settings.rejoin.is_some() {
            let links = party.others().iter().filter_map(|machine| mesh.to(machine));
            let is_missed =
                |link: &&Link| (RECALL_AFTER..limits.patience).contains(&link.pulse.silence(now));
            self.door.call(links.filter(is_missed).map(Link::address), Role::Recaller);
        }
    }

    /// Starts a match, or returns to one.
    fn begin(&mut self, charter: Charter, me: Machine, tape: &mut Tape) {
        let life = match Live::start(&self.plan, (charter, me), &mut self.lobby, &self.mesh, tape) {
            Ok(live) if live.contest.party.is_member() => Life::Playing(live),
            Ok(live) => Life::CatchingUp(live),
            Err(mismatch) => Life::Refusing(mismatch),
        };
        self.enter(life);
    }

    fn refuse(&mut self, mismatch: Mismatch) {
        self.enter(Life::Refusing(mismatch));
    }

    fn enter(&mut self, life: Life<G>) {
        self.life = life;
        self.waited.restart();
        self.door.hang_up();
    }

    /// Moves the match that is being played to another state.
    fn pass_to(&mut self, state: fn(Box<Live<G>>) -> Life<G>) -> Option<SessionEnd> {
        match mem::replace(&mut self.life, Life::Over(None)) {
            Life::CatchingUp(live) | Life::Playing(live) | Life::Closing(live) => {
                self.enter(state(live))
            }
            _ => unreachable!("only a match is passed on"),
        }
        None
    }

    /// Ends the session. `end` gives way to what is already known.
    fn stop(&mut self, end: SessionEnd, tape: &mut Tape) -> SessionEnd {
        // The lobby outlasts a match, even one that was refused, but not a wait that failed.
        let stays = !matches!(end, SessionEnd::Stopped | SessionEnd::Absent(_))
            && self.plan.settings.has_lobby
            && self.lobby.round() > 0;
        let (end, contest) = match mem::replace(&mut self.life, Life::Over(None)) {
            Life::CatchingUp(live) | Life::Playing(live) | Life::Closing(live) => {
                let (end, contest) = live.stop(end, tape);
                (end, Some(Box::new(contest)))
            }
            Life::Refusing(mismatch) => (SessionEnd::Refused(mismatch), None),
            Life::Calling | Life::Gathering(_) | Life::Over(_) => (end, None),
        };
        self.enter(Life::Over(contest));
        self.say_last_word(!stays);
        end
    }

    fn say_last_word(&mut self, is_leaving: bool) {
        for _ in 0..LAST_WORD_COPIES {
            self.mesh.hurry(is_leaving);
            if let Some((contest, _)) = self.life.latest() {
                contest.party.send_last_word(false, &mut self.mesh);
            }
        }
    }
}

fn absent(address: Address, has_left: bool) -> SessionEnd {
    let how = if has_left { "left" } else { "stopped answering and timed out" };
    SessionEnd::Absent(format!("{address} {how} before the match began"))
}

/// Checks that each machine can have a player.
fn check_room(players: u8, claimed: u8, approach: Approach) -> Result<(), StartError> {
    let most = Settings::MAX_MACHINES;
    let cause = match approach {
        Approach::Host(machines) if !(2..=most).contains(&machines) => {
            format!("a match has 2 to {most} machines, not {machines}")
        }
        Approach::Host(machines) if machines > players => {
            format!("{machines} machines need a player each, and the game has only {players}")
        }
        Approach::Host(machines) if machines - 1 > players - claimed => {
            let (guests, left) = (machines - 1, players - claimed);
            format!("{guests} guests need a player each, and this machine leaves only {left}")
        }
        Approach::Call(_) if players == 1 => {
            "the other machine needs a player, and the game has only 1".into()
        }
        _ => return Ok(()),
    };
    Err(StartError::Settings(cause))
}
