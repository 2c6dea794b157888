//! The conversation during a match: one status a tick, each of which makes all earlier ones
//! needless, so that nothing is ever resent on a timer.

use std::time::Duration;

use hitstop_core::{Input, MAX_STATE_BYTES, Simulation};
use serde::{Deserialize, Serialize};

use super::Desync;
use super::ledger::{Ledger, Marks};
use crate::Address;
use crate::engine::Engine;
use crate::timeline::FinalState;
use crate::wire::{Channel, Chunk, Datagram, Download, Key, Port};

#[derive(Serialize, Deserialize)]
enum Message<'a> {
    #[serde(borrow)]
    Status(Status<'a>),
    /// After a desync, asks for the other machine's state at these offsets.
    WantState(Vec<u64>),
    State(Chunk<'a>),
}

#[derive(Serialize, Deserialize)]
struct Status<'a> {
    /// One of GGRS's input messages.
    inputs: &'a [u8],
    sequence: u32,
    advantage: i16,
    /// The sender's clock.
    sent_at_us: u64,
    /// The receiver's last `sent_at_us`, plus the time that the sender has held it.
    echo_us: Option<u64>,
    marks: Marks,
    /// After a desync, whether the sender has the receiver's state.
    has_state: bool,
    /// The sender's session is over: a goodbye.
    is_over: bool,
}

pub(crate) struct Connection {
    remote: Address,
    send_key: Key,
    receive_key: Key,
    ledger: Ledger,
    their_state: Download,
    sequence: u32,
    /// Their latest status, and when it came.
    last: Option<(Heard, Duration)>,
    started_at: Duration,
    progress_at: Duration,
    ping: Option<Duration>,
}

#[derive(Clone, Copy, Default)]
struct Heard {
    sequence: u32,
    sent_at_us: u64,
    has_state: bool,
    is_over: bool,
}

impl Connection {
    pub(crate) fn new(now: Duration, remote: Address, [send_key, receive_key]: [Key; 2]) -> Self {
        Self {
            remote,
            send_key,
            receive_key,
            ledger: Ledger::default(),
            their_state: Download::new(MAX_STATE_BYTES as u64),
            sequence: 0,
            last: None,
            started_at: now,
            progress_at: now,
            ping: None,
        }
    }

    /// Says whether the datagram was sound.
    pub(crate) fn receive<I: Input>(
        &mut self,
        now: Duration,
        datagram: &Datagram<'_>,
        engine: &mut Engine<I>,
        port: &mut Port,
    ) -> bool {
        match datagram.open(&self.receive_key) {
            Some(Message::Status(status)) => return self.receive_status(now, &status, engine),
            Some(Message::WantState(offsets)) => self.send_state(now, &offsets, port),
            Some(Message::State(chunk)) => {
                if self.their_state.accept(&chunk) {
                    self.progress_at = now;
                }
            }
            None => return false,
        }
        true
    }

    pub(crate) fn add_state(&mut self, now: Duration, state: &FinalState<'_>) {
        self.ledger.add(state);
        self.progress_at = now;
    }

    pub(crate) fn send<I: Input>(
        &mut self,
        now: Duration,
        engine: &Engine<I>,
        is_over: bool,
        port: &mut Port,
    ) {
        self.sequence = self.sequence.saturating_add(1);
        let echo =
            |(heard, at): (Heard, Duration)| heard.sent_at_us.saturating_add(micros(now - at));
        let inputs = engine.input_message();
        let status = Status {
            inputs: &inputs,
            sequence: self.sequence,
            advantage: engine.advantage(),
            sent_at_us: micros(now),
            echo_us: self.last.map(echo),
            marks: self.ledger.message(),
            has_state: self.their_state.is_caught_up(),
            is_over,
        };
        self.send_message(now, &Message::Status(status), port);
        if self.is_desynced() && !is_over && !self.their_state.is_caught_up() {
            let offsets = self.their_state.wants(now);
            if !offsets.is_empty() {
                self.send_message(now, &Message::WantState(offsets), port);
            }
        }
    }

    /// Whether more frames may run.
    pub(crate) fn is_open(&self) -> bool {
        !self.is_desynced() && !self.ledger.is_full()
    }

    pub(crate) fn is_desynced(&self) -> bool {
        self.ledger.mismatch().is_some()
    }

    /// Whether the whole match is known to be the same on both machines.
    pub(crate) fn is_agreed(&self) -> bool {
        self.ledger.is_agreed()
    }

    /// Whether both machines have all that they need of each other.
    pub(crate) fn is_settled(&self) -> bool {
        self.ledger.is_settled() || self.their_state.is_caught_up() && self.heard().has_state
    }

    /// Whether the other machine has said goodbye.
    pub(crate) fn is_abandoned(&self) -> bool {
        self.heard().is_over
    }

    /// Whether the match has stood still for too long, however much the other machine talks.
    pub(crate) fn is_stuck(&self, now: Duration, timeout: Duration) -> bool {
        now - self.progress_at >= timeout.saturating_mul(3)
    }

    pub(crate) fn has_heard(&self) -> bool {
        self.last.is_some()
    }

    pub(crate) fn silence(&self, now: Duration) -> Duration {
        now - self.last.map_or(self.started_at, |(_, at)| at)
    }

    pub(crate) fn ping(&self) -> Option<Duration> {
        self.ping
    }

    pub(crate) fn verified_frames(&self) -> u32 {
        self.ledger.verified_states().saturating_sub(1)
    }

    /// The report, if the machines have desynced. It leaves `game` in any state.
    pub(crate) fn desync<G: Simulation>(&self, game: &mut G) -> Option<Desync> {
        let there = self.their_state.is_caught_up().then(|| self.their_state.bytes());
        Some(Desync::explain(game, self.ledger.verified_states(), self.ledger.mismatch()?, there))
    }

    #[cfg(feature = "fuzzing")]
    pub(crate) fn send_key(&self) -> &Key {
        &self.send_key
    }

    fn receive_status<I: Input>(
        &mut self,
        now: Duration,
        status: &Status<'_>,
        engine: &mut Engine<I>,
    ) -> bool {
        let Status { sequence, sent_at_us, has_state, is_over, .. } = *status;
        // An old one, doubled or replayed, is no sign of life.
        if sequence <= self.heard().sequence {
            return true;
        }
        if let Err(rejection) = engine.receive(status.inputs, status.advantage) {
            tracing::debug!(%rejection, "dropped an input message");
            return false;
        }
        self.ledger.receive(&status.marks);
        self.last = Some((Heard { sequence, sent_at_us, has_state, is_over }, now));
        if let Some(trip) = status.echo_us.and_then(|echo| micros(now).checked_sub(echo)) {
            let trip = Duration::from_micros(trip);
            self.ping = Some(self.ping.map_or(trip, |ping| (ping * 7 + trip) / 8));
        }
        true
    }

    fn send_state(&mut self, now: Duration, offsets: &[u64], port: &mut Port) {
        let Some(state) = self.ledger.mismatch() else { return };
        for &offset in offsets.iter().take(Chunk::MAX_PER_REQUEST) {
            self.send_message(now, &Message::State(Chunk::of(state, offset)), port);
        }
    }

    fn send_message(&self, now: Duration, message: &Message<'_>, port: &mut Port) {
        port.send(now, self.remote, (Channel::Match, &self.send_key), message);
    }

    fn heard(&self) -> Heard {
        self.last.map(|(heard, _)| heard).unwrap_or_default()
    }
}

fn micros(time: Duration) -> u64 {
    time.as_micros() as u64
}
