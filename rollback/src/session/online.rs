//! A match with another machine, from the first hello to the last goodbye.

use std::time::Duration;

use hitstop_core::{Player, Simulation};
use hitstop_replay::Ending;

use super::Shared;
use super::run::{Plan, Run};
use crate::peer::{Connection, Handshake, LAST_WORD_COPIES, Offer};
use crate::spectate::Broadcast;
use crate::tape::Tape;
use crate::transport::MAX_DATAGRAMS_PER_UPDATE;
use crate::wire::{Channel, Key, Port};
use crate::{Address, MAX_DATAGRAM_BYTES, Mismatch, Phase, SessionEnd, StartError, Stats};

/// A slow game still talks this often, to keep pings fresh and to get through losses.
const MAX_STATUS_INTERVAL: Duration = Duration::from_millis(50);

pub(super) struct Online<G: Simulation> {
    pub(super) port: Port,
    remote: Address,
    plan: Plan<G>,
    offer: Offer,
    handshake: Handshake,
    stage: Stage<G>,
    broadcast: Option<Broadcast>,
    first_update: Option<Duration>,
    rejected: u64,
    /// Where a hello came from, other than `remote`.
    caller: Option<Address>,
}

enum Stage<G: Simulation> {
    Greeting,
    /// Until the other machine has this one's offer, and so finds the same.
    Refusing(Mismatch),
    Started(Box<Started<G>>),
}

struct Started<G: Simulation> {
    run: Run<G>,
    connection: Connection,
    /// The first player on the other machine.
    opponent: Player,
    next_status: Duration,
}

impl<G: Simulation> Online<G> {
    pub(super) fn new(
        mut plan: Plan<G>,
        locals: &[Player],
        port: Port,
        remote: Address,
    ) -> Result<Self, StartError> {
        check_locals(locals, G::players(&plan.rules))?;
        plan.locals.retain(|player| locals.contains(player));
        // A bad pick or start state is found now, not after a wait for the other machine.
        plan.game()?;
        let Plan { content, rules, setup, settings, locals, .. } = &plan;
        let offer = Offer::new::<G>((content, rules), setup, settings, locals);
        let key = Key::from_secret(&settings.secret.0);
        Ok(Self {
            port,
            remote,
            broadcast: settings.serves_spectators.then(|| Broadcast::new(key.clone())),
            handshake: Handshake::new(key, &offer)?,
            plan,
            offer,
            stage: Stage::Greeting,
            first_update: None,
            rejected: 0,
            caller: None,
        })
    }

    pub(super) fn update(&mut self, now: Duration, shared: &mut Shared<G>) {
        let waited = now - *self.first_update.get_or_insert(now);
        let was_addressed = self.receive(now, shared);
        if shared.end.is_some() {
            // The other machine has missed the last word.
            if was_addressed && self.needs_last_word() {
                self.send_last_word(now);
            }
            return;
        }
        if let Some(answer) = self.handshake.take_answer() {
            let started = answer.and_then(|theirs| self.start(now, &theirs, shared));
            self.stage = started.map_or_else(Stage::Refusing, Stage::Started);
        }
        if let Stage::Started(started) = &mut self.stage {
            started.play(now, shared, &mut self.port);
        }
        if !self.connection().is_some_and(Connection::has_heard) {
            self.handshake.send_if_due(now, &mut self.port, self.remote);
        }
        if let Some(end) = self.judge(now, waited) {
            self.stop(now, end, shared);
        }
    }

    /// Ends the session. `end` gives way to what the hashes have already shown.
    pub(super) fn stop(&mut self, now: Duration, end: SessionEnd, shared: &mut Shared<G>) {
        let end = match &mut self.stage {
            Stage::Greeting => end,
            Stage::Refusing(mismatch) => SessionEnd::Refused(mismatch.clone()),
            Stage::Started(started) => started.stop(end, self.plan.locals[0], &mut shared.tape),
        };
        shared.stop(end);
        (0..LAST_WORD_COPIES).for_each(|_| self.send_last_word(now));
    }

    pub(super) fn run(&self) -> Option<&Run<G>> {
        if let Stage::Started(started) = &self.stage { Some(&started.run) } else { None }
    }

    pub(super) fn connection(&self) -> Option<&Connection> {
        if let Stage::Started(started) = &self.stage { Some(&started.connection) } else { None }
    }

    pub(super) fn phase(&self) -> Phase {
        match &self.stage {
            Stage::Greeting | Stage::Refusing(_) => Phase::Connecting,
            Stage::Started(started) if started.is_closing() => Phase::Closing,
            Stage::Started(_) => Phase::Playing,
        }
    }

    pub(super) fn broadcast(&self) -> Option<&Broadcast> {
        self.broadcast.as_ref()
    }

    pub(super) fn stats(&self, now: Duration) -> Stats {
        let mut stats = self.run().map(Run::stats).unwrap_or_default();
        if let Some(connection) = self.connection() {
            stats.verified_frames = connection.verified_frames();
            stats.ping = connection.ping();
            stats.silence = connection.silence(now);
        }
        stats.rejected_datagrams = self.rejected;
        stats.spectators = self.broadcast.as_ref().map_or(0, Broadcast::spectators);
        stats
    }

    /// Says whether anything sound came from the other machine.
    fn receive(&mut self, now: Duration, shared: &Shared<G>) -> bool {
        let mut buffer = [0; MAX_DATAGRAM_BYTES];
        let mut was_addressed = false;
        if let Some(broadcast) = &mut self.broadcast {
            broadcast.advance(now);
        }
        for _ in 0..MAX_DATAGRAMS_PER_UPDATE {
            let Some(datagram) = self.port.receive(now, &mut buffer) else { break };
            if datagram.is_on(Channel::Spectators) {
                if let Some(broadcast) = &mut self.broadcast {
                    broadcast.answer(&datagram, shared.tape.bytes(), &mut self.port);
                }
                continue;
            }
            let is_sound = match &mut self.stage {
                Stage::Greeting if datagram.from != self.remote => {
                    if self.handshake.is_hello(&datagram) {
                        self.caller = Some(datagram.from);
                    }
                    continue;
                }
                _ if datagram.from != self.remote => continue,
                Stage::Started(started) if datagram.is_on(Channel::Match) => {
                    let Started { connection, run, .. } = &mut **started;
                    connection.receive(now, &datagram, &mut run.engine, &mut self.port)
                }
                // The other machine starts first, or is still in the match before.
                _ if datagram.is_on(Channel::Match) => continue,
                _ => datagram.is_on(Channel::Handshake) && self.handshake.receive(now, &datagram),
            };
            was_addressed |= is_sound;
            self.rejected += u64::from(!is_sound);
        }
        was_addressed
    }

    fn start(
        &mut self,
        now: Duration,
        theirs: &Offer,
        shared: &mut Shared<G>,
    ) -> Result<Box<Started<G>>, Mismatch> {
        let players = G::players(&self.plan.rules);
        self.offer.check(theirs, players)?;
        self.plan.complete(&self.offer, theirs);
        let timings = [self.offer.timing, theirs.timing];
        let mut run = Run::start(&self.plan, timings, &mut shared.tape).map_err(|error| {
            Mismatch::Setup(format!("it cannot start: {}", error.to_string().escape_debug()))
        })?;
        let mut connection = Connection::new(now, self.remote, self.handshake.match_keys());
        connection.add_state(now, &run.timeline.final_state());
        let opponent = Player::all(players).find(|player| !self.plan.locals.contains(player));
        let opponent = opponent.expect("some player is not local");
        Ok(Box::new(Started { run, connection, opponent, next_status: now }))
    }

    fn judge(&self, now: Duration, waited: Duration) -> Option<SessionEnd> {
        let (settings, remote) = (&self.plan.settings, self.remote);
        let went_quiet = self.handshake.heard_at().map(|at| now - at >= settings.timeout);
        match (&self.stage, went_quiet) {
            (Stage::Started(started), _) => started.judge(now, settings.timeout),
            (Stage::Refusing(mismatch), _) => {
                let is_hopeless = went_quiet == Some(true) || waited >= settings.connect_timeout;
                (self.handshake.remote_is_answered() || is_hopeless)
                    .then(|| SessionEnd::Refused(mismatch.clone()))
            }
            (Stage::Greeting, Some(true)) => Some(SessionEnd::Absent(format!(
                "{remote} stopped answering and timed out before the match began"
            ))),
            (Stage::Greeting, _) if waited >= settings.connect_timeout => {
                Some(self.port.absent(remote, waited, &self.advice()))
            }
            (Stage::Greeting, _) => None,
        }
    }

    /// What to check when the handshake has come to nothing.
    fn advice(&self) -> String {
        if self.handshake.heard_at().is_some() {
            "it is heard here but does not hear this machine; check firewalls".into()
        } else if self.rejected > 0 {
            "its datagrams have bad tags; check the secret".into()
        } else if let Some(caller) = self.caller {
            format!("{caller} is calling; if that is the other machine, give that address")
        } else {
            "check both addresses, and that it has started".into()
        }
    }

    fn needs_last_word(&self) -> bool {
        match &self.stage {
            Stage::Started(started) => !started.connection.is_abandoned(),
            _ => !self.handshake.remote_is_answered(),
        }
    }

    fn send_last_word(&mut self, now: Duration) {
        match &mut self.stage {
            Stage::Greeting => {}
            Stage::Refusing(_) => self.handshake.send(now, &mut self.port, self.remote),
            Stage::Started(started) => {
                started.connection.send(now, &started.run.engine, true, &mut self.port);
            }
        }
    }
}

impl<G: Simulation> Started<G> {
    fn play(&mut self, now: Duration, shared: &mut Shared<G>, port: &mut Port) {
        let Self { run, connection, .. } = self;
        let before = run.engine.sent();
        if connection.is_open() {
            run.play(now, shared, |state| connection.add_state(now, &state));
        }
        if run.engine.sent() > before || now >= self.next_status {
            connection.send(now, &run.engine, false, port);
            // Longer than any tick, so that only a stall or an ending sends without new input.
            let interval = run.pacer().map_or(MAX_STATUS_INTERVAL, |pacer| pacer.tick() * 5 / 4);
            self.next_status = now + interval.min(MAX_STATUS_INTERVAL);
        }
    }

    fn is_closing(&self) -> bool {
        self.run.timeline.is_finished() || self.connection.is_desynced()
    }

    fn judge(&self, now: Duration, timeout: Duration) -> Option<SessionEnd> {
        // A leaver's last inputs are still played: they may hold the result.
        let is_played_out =
            self.is_closing() || self.run.timeline.final_frames() >= self.run.engine.received();
        let is_stuck = self.connection.is_stuck(now, timeout);
        if self.connection.is_settled() {
            Some(SessionEnd::Finished)
        } else if self.connection.is_abandoned() {
            (is_played_out || is_stuck).then_some(SessionEnd::Left(self.opponent))
        } else {
            let is_silent = self.connection.silence(now) >= timeout;
            (is_silent || is_stuck).then_some(SessionEnd::TimedOut(self.opponent))
        }
    }

    fn stop(&mut self, end: SessionEnd, local: Player, tape: &mut Tape) -> SessionEnd {
        let end = match self.run.timeline.inspect(|game| self.connection.desync(game)) {
            Some(desync) => SessionEnd::Desync(Box::new(desync)),
            None if self.connection.is_agreed() => SessionEnd::Finished,
            None => end,
        };
        let ending = match end {
            SessionEnd::Finished => self.run.natural_ending(),
            SessionEnd::Desync(_) => Ending::Desync,
            SessionEnd::Left(player) => Ending::Left(player),
            SessionEnd::TimedOut(player) => Ending::TimedOut(player),
            _ => Ending::Left(local),
        };
        self.run.stop(ending, tape);
        end
    }
}

impl<G: Simulation> Plan<G> {
    /// Takes player 1's seed, and each player's pick and name from their own machine.
    fn complete(&mut self, ours: &Offer, theirs: &Offer) {
        let mut picks = vec![String::new(); self.names.len()];
        for offer in [ours, theirs] {
            for seat in &offer.seats {
                picks[seat.player().index()].clone_from(&seat.pick);
                self.names[seat.player().index()].clone_from(&seat.name);
                if seat.slot == 0 {
                    self.setup.seed = offer.seed;
                }
            }
        }
        while picks.pop_if(|pick| pick.is_empty()).is_some() {}
        self.setup.picks = picks;
    }
}

fn check_locals(locals: &[Player], players: u8) -> Result<(), StartError> {
    let local_count = Player::all(players).filter(|player| locals.contains(player)).count();
    let cause = match locals.iter().find(|player| player.index() >= usize::from(players)) {
        Some(player) => format!("there is no {player}: the game has {players}"),
        None if local_count == 0 => "this machine needs a player".into(),
        None if local_count == usize::from(players) => {
            format!("the other machine needs a player, and the game has only {players}")
        }
        None => return Ok(()),
    };
    Err(StartError::Settings(cause))
}
