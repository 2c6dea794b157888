//! A host, its guests and a network that can be cut, for any game.

#![allow(dead_code, reason = "the end-to-end tests share this file, and use less of it")]

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::marker::PhantomData;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use hitstop_core::{Content, Player, Setup, Simulation};
use hitstop_replay::Identity;
use hitstop_rollback::{
    Address, Conditions, Link, MemoryNetwork, MemoryTransport, Session, SessionEnd, Settings,
    Transport,
};

use super::table::{Machine, Side, TICK};

/// Of simulated time.
const PATIENCE: Duration = Duration::from_secs(900);

pub(crate) fn identity(index: usize) -> Identity {
    Identity::from_secret([index as u8; 32])
}

/// A match that has not started. The first side is the host.
pub(crate) struct Party<G> {
    pub(crate) sides: Vec<Side>,
    game: PhantomData<G>,
}

impl<G: Simulation> Party<G> {
    /// The players are dealt out in turn, and the links are perfect.
    pub(crate) fn new(content: &Content, machines: usize) -> Self {
        let players = G::players(&G::load(content).unwrap());
        let side = |index| Side {
            content: content.clone(),
            setup: Setup::new(index as u64 + 1),
            settings: Settings::new().with_identity(identity(index)),
            players: Player::all(players).skip(index).step_by(machines).collect(),
            conditions: Conditions::new(),
        };
        Self { sides: (0..machines).map(side).collect(), game: PhantomData }
    }

    pub(crate) fn each(mut self, change: impl FnMut(&mut Side)) -> Self {
        self.sides.iter_mut().for_each(change);
        self
    }

    pub(crate) fn side(mut self, index: usize, change: impl FnOnce(&mut Side)) -> Self {
        change(&mut self.sides[index]);
        self
    }

    pub(crate) fn link(self, conditions: Conditions) -> Self {
        self.each(|side| side.conditions = conditions.clone())
    }

    pub(crate) fn settings(self, change: impl Fn(Settings) -> Settings) -> Self {
        self.each(|side| side.change(&change))
    }

    /// A match of exactly that many frames.
    pub(crate) fn frames(self, frames: u32) -> Self {
        self.each(|side| side.setup.endless = true).settings(|it| it.with_frame_limit(frames))
    }

    pub(crate) fn start(self) -> Crowd<G> {
        let (places, sides) = (self.sides.len(), self.sides);
        let mut crowd = self::Crowd {
            machines: Vec::new(),
            sides: Vec::new(),
            sockets: Vec::new(),
            places: places as u8,
            network: MemoryNetwork::new(),
            wires: Arc::default(),
            now: Duration::ZERO,
        };
        sides.into_iter().for_each(|side| crowd.add(side));
        crowd
    }
}

/// A match in progress.
pub(crate) struct Crowd<G: Simulation> {
    pub(crate) machines: Vec<Machine<G>>,
    pub(crate) sides: Vec<Side>,
    sockets: Vec<Socket>,
    places: u8,
    pub(crate) network: MemoryNetwork,
    wires: Arc<Mutex<Wires>>,
    pub(crate) now: Duration,
}

#[derive(Default)]
struct Wires {
    owners: BTreeMap<Address, usize>,
    /// From one machine to another.
    cuts: BTreeSet<(usize, usize)>,
    /// Datagrams and bytes, by machine.
    sent: BTreeMap<usize, (usize, usize)>,
}

/// A machine's transport, whose address can change under its session.
#[derive(Clone)]
struct Socket {
    index: usize,
    transport: Arc<Mutex<MemoryTransport>>,
    wires: Arc<Mutex<Wires>>,
}

impl<G: Simulation> Crowd<G> {
    /// Starts another machine, which is the host if it is the first.
    pub(crate) fn add(&mut self, side: Side) {
        let (index, transport) = (self.sides.len(), Arc::new(self.network.join().into()));
        self.sides.push(side);
        self.sockets.push(Socket { index, transport, wires: self.wires.clone() });
        self.move_address(index);
        self.machines.push(self.launch(index, 0));
    }

    pub(crate) fn address(&self, index: usize) -> Address {
        self.sockets[index].transport.lock().unwrap().address()
    }

    /// As when a router gives a machine another port.
    pub(crate) fn move_address(&mut self, index: usize) {
        let transport = self.network.join();
        self.wires.lock().unwrap().owners.insert(transport.address(), index);
        *self.sockets[index].transport.lock().unwrap() = transport;
    }

    /// Nothing passes between these machines and those, until the network is healed.
    pub(crate) fn cut(&mut self, these: &[usize], those: &[usize]) {
        let pairs = these.iter().flat_map(|&a| those.iter().flat_map(move |&b| [(a, b), (b, a)]));
        self.wires.lock().unwrap().cuts.extend(pairs);
    }

    pub(crate) fn isolate(&mut self, these: &[usize]) {
        let those: Vec<_> = (0..self.machines.len()).filter(|it| !these.contains(it)).collect();
        self.cut(these, &those);
    }

    pub(crate) fn heal(&mut self) {
        self.wires.lock().unwrap().cuts.clear();
    }

    /// Runs a machine's command again: a guest's at a new address, and the host's at its old one.
    /// It returns the old machine, which says nothing more.
    pub(crate) fn restart(&mut self, index: usize) -> Machine<G> {
        self.restart_calling(index, 0)
    }

    pub(crate) fn restart_calling(&mut self, index: usize, called: usize) -> Machine<G> {
        let old = self.sockets[index].transport.clone();
        let mut transport =
            std::mem::replace(&mut *old.lock().unwrap(), MemoryNetwork::new().join());
        while transport.receive(self.now, &mut []).is_some() {}
        self.sockets[index].transport = Arc::new(transport.into());
        if index > 0 {
            self.move_address(index);
        }
        let new = self.launch(index, called);
        std::mem::replace(&mut self.machines[index], new)
    }

    /// How many datagrams and bytes a machine has sent.
    pub(crate) fn sent(&self, index: usize) -> (usize, usize) {
        self.wires.lock().unwrap().sent.get(&index).copied().unwrap_or_default()
    }

    /// Half a tick passes.
    pub(crate) fn step(&mut self) {
        self.now += TICK / 2;
        assert!(self.now < PATIENCE, "the match hangs");
        self.machines.iter_mut().for_each(|machine| machine.update(self.now));
    }

    pub(crate) fn run_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        while !is_done(self) {
            self.step();
        }
    }

    pub(crate) fn run_for(&mut self, time: Duration) {
        let until = self.now + time;
        self.run_until(|crowd| crowd.now >= until);
    }

    /// Runs until every machine has that many final frames.
    pub(crate) fn run_to(&mut self, frames: usize) {
        self.run_until(|crowd| {
            crowd.machines.iter().all(|it| it.is_dead || it.frames.len() >= frames)
        });
    }

    pub(crate) fn is_over(&self) -> bool {
        self.machines.iter().all(|machine| machine.is_dead || machine.is_over())
    }

    pub(crate) fn finish(&mut self) {
        self.run_until(Self::is_over);
    }

    #[track_caller]
    pub(crate) fn end(&self, index: usize) -> &SessionEnd {
        self.machines[index].session.end().unwrap()
    }

    /// These machines finished the same match, and it is the one that a straight run gives.
    #[track_caller]
    pub(crate) fn assert_finished(&self, indices: impl IntoIterator<Item = usize>) {
        let indices: Vec<_> = indices.into_iter().collect();
        let first = &self.machines[indices[0]];
        let report = first.verify();
        assert!(report.is_valid(), "{report:?}");
        for index in indices {
            let machine = &self.machines[index];
            assert_eq!(self.end(index), &SessionEnd::Finished, "machine {index}");
            let own = machine.verify();
            assert!(own.is_valid(), "machine {index}: {own:?}");
            assert_eq!(
                (own.final_hash, own.ending, &own.result),
                (report.final_hash, report.ending, &report.result)
            );
            assert_eq!((&own.notes, &machine.notes), (&report.notes, &report.notes));
            assert_eq!(machine.session.stats().verified_frames, report.frames);
            assert_eq!(machine.session.outcome(), report.result);
            machine.assert_matches_straight_run();
            assert_eq!(machine.frames.len(), first.frames.len());
            assert_agree(machine, first);
        }
    }

    fn launch(&self, index: usize, called: usize) -> Machine<G> {
        let Side { content, setup, settings, players, conditions } = &self.sides[index];
        let seed = setup.seed ^ self.now.as_millis() as u64;
        let link = Link::new(self.sockets[index].clone(), conditions.clone(), seed);
        let session = match index == called {
            true => Session::host(content, setup, settings, link, self.places, players),
            false => Session::join(content, setup, settings, link, self.address(called), players),
        };
        let mut session = session.unwrap();
        Player::all(Player::MAX_COUNT).for_each(|player| session.set_bot(player, seed));
        Machine::new(session)
    }
}

/// The frames that are final on both machines are the same.
#[track_caller]
pub(crate) fn assert_agree<G: Simulation>(one: &Machine<G>, other: &Machine<G>) {
    for (ours, theirs) in one.frames.iter().zip(&other.frames) {
        assert_eq!(
            (ours.number, &ours.inputs, ours.hash),
            (theirs.number, &theirs.inputs, theirs.hash)
        );
    }
}

impl Transport for Socket {
    fn send(&mut self, now: Duration, to: Address, datagram: &[u8]) -> io::Result<()> {
        assert!(datagram.len() <= 1100);
        let mut wires = self.wires.lock().unwrap();
        let sent = wires.sent.entry(self.index).or_default();
        *sent = (sent.0 + 1, sent.1 + datagram.len());
        match wires.owners.get(&to).is_some_and(|&to| wires.cuts.contains(&(self.index, to))) {
            true => Ok(()),
            false => self.transport.lock().unwrap().send(now, to, datagram),
        }
    }

    fn receive(&mut self, now: Duration, buffer: &mut [u8]) -> Option<(Address, usize)> {
        self.transport.lock().unwrap().receive(now, buffer)
    }
}
