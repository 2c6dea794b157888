//! The spectator's side.

use std::mem;
use std::time::Duration;

use hitstop_core::{Cue, Simulation, SimulationExt};
use hitstop_replay::{Verifier, VerifyOptions};

use super::{Message, Nonce, Ticket};
use crate::pacer::Pacer;
use crate::shared::Shared;
use crate::timeline::{FinalFrame, Output};
use crate::transport::MAX_DATAGRAMS_PER_UPDATE;
use crate::wire::{Channel, Download, Key, Port, random};
use crate::{Address, MAX_DATAGRAM_BYTES, SessionEnd, Settings, Stats};

const MAX_REPLAY_BYTES: u64 = 1 << 30;
/// Frames arrive a second at a time. Further behind than this, a spectator skips ahead.
const MAX_SECONDS_BEHIND: u32 = 3;
const MAX_SKIPPED_PER_UPDATE: u32 = 600;
/// How long to wait after running out of frames. Each wait makes the next less likely.
const PAUSE: Duration = Duration::from_millis(100);

pub(crate) struct Spectator<G: Simulation> {
    pub(crate) port: Port,
    host: Address,
    key: Key,
    settings: Settings,
    nonce: Nonce,
    ticket: Option<Ticket>,
    download: Download,
    verifier: Verifier<G>,
    /// The last state, once the verifier has given its report.
    last_game: Option<G>,
    pacer: Option<Pacer>,
    is_skipping: bool,
    /// When the host was last heard, or the session began.
    heard_at: Option<Duration>,
    lasting: Vec<Cue>,
    frames: u32,
    rejected: u64,
}

impl<G: Simulation> Spectator<G> {
    pub(crate) fn new(settings: &Settings, port: Port, host: Address) -> Self {
        Self {
            port,
            host,
            key: Key::from_secret(&settings.secret.0),
            settings: settings.clone(),
            // Without randomness, it still tells this host's answers from stray ones.
            nonce: random().unwrap_or_default(),
            ticket: None,
            download: Download::new(MAX_REPLAY_BYTES),
            verifier: VerifyOptions::new().with_trusted(settings.trusted_host).verifier(),
            last_game: None,
            pacer: None,
            is_skipping: false,
            heard_at: None,
            lasting: Vec::new(),
            frames: 0,
            rejected: 0,
        }
    }

    /// Gives the end, in the update that reaches it.
    pub(crate) fn update(&mut self, now: Duration, shared: &mut Shared<G>) -> Option<SessionEnd> {
        self.heard_at.get_or_insert(now);
        if let Err(end) = self.fetch(now) {
            return Some(end);
        }
        let new = self.download.take();
        self.verifier.push(&new);
        shared.tape.append(&new);
        self.play(now, &mut shared.output);
        let silence = self.silence(now);
        if self.ticket.is_none() {
            let advice = "check the address and the secret, and that it serves spectators";
            return (silence >= self.settings.connect_timeout)
                .then(|| self.port.absent(self.host, silence, advice));
        }
        let is_cut_off = silence >= self.settings.timeout && self.verifier.frames_waiting() == 0;
        (self.verifier.is_done() || is_cut_off).then(|| self.conclude())
    }

    pub(crate) fn game(&self) -> Option<&G> {
        self.verifier.game().or(self.last_game.as_ref())
    }

    pub(crate) fn pacer(&self) -> Option<&Pacer> {
        self.pacer.as_ref()
    }

    pub(crate) fn stats(&self, now: Duration) -> Stats {
        Stats {
            frames: self.frames,
            final_frames: self.frames,
            verified_frames: self.frames,
            frames_ahead: -(self.verifier.frames_waiting().min(i32::MAX as u32) as i32),
            silence: self.silence(now),
            rejected_datagrams: self.rejected,
            ..Stats::default()
        }
    }

    fn fetch(&mut self, now: Duration) -> Result<(), SessionEnd> {
        let mut buffer = [0; MAX_DATAGRAM_BYTES];
        for _ in 0..MAX_DATAGRAMS_PER_UPDATE {
            let Some(datagram) = self.port.receive(now, &mut buffer) else { break };
            match datagram.open(&self.key).filter(|_| datagram.is_on(Channel::Spectators)) {
                // With part of one match in hand, another's ticket is of no use.
                Some(Message::Ticket(nonce, ticket))
                    if nonce == self.nonce && self.download.len() == 0 =>
                {
                    if self.ticket.replace(ticket) != Some(ticket) {
                        self.download = Download::new(MAX_REPLAY_BYTES);
                    }
                    self.heard_at = Some(now);
                }
                Some(Message::Replay(ticket, chunk)) if self.ticket == Some(ticket) => {
                    self.download.accept(&chunk);
                    self.heard_at = Some(now);
                }
                Some(Message::Busy(ticket)) if self.ticket == Some(ticket) => {
                    self.heard_at = Some(now)
                }
                Some(Message::Full(nonce)) if nonce == self.nonce && self.download.len() == 0 => {
                    let advice = "watch another of the match's machines";
                    let cause = format!(
                        "{} is full: it has no room for another spectator; {advice}",
                        self.host
                    );
                    return Err(SessionEnd::Absent(cause));
                }
                Some(_) => {}
                None => self.rejected += u64::from(datagram.from == self.host),
            }
        }
        let offsets = self.download.wants(now);
        if !offsets.is_empty() {
            let request = Message::Want(self.nonce, self.ticket.unwrap_or_default(), offsets);
            self.port.send(now, self.host, (Channel::Spectators, &self.key), &request);
        }
        Ok(())
    }

    fn play(&mut self, now: Duration, output: &mut Output<G>) {
        let Some(tick_rate) = self.verifier.header().map(|header| header.tick_rate) else {
            // Only a step reads the header.
            self.step(output);
            return;
        };
        let mut pacer = self.pacer.take().unwrap_or_else(|| Pacer::new(tick_rate, now));
        for _ in 0..MAX_SKIPPED_PER_UPDATE {
            self.is_skipping &= self.verifier.frames_waiting() > tick_rate;
            if self.is_skipping {
                pacer.wait_until(now);
            } else if pacer.is_due(now) {
                pacer.ticked(0);
            } else {
                break;
            }
            if !self.step(output) {
                pacer.wait_until(now + PAUSE);
                break;
            }
        }
        self.pacer = Some(pacer);
    }

    /// Says whether there was a frame to play.
    fn step(&mut self, output: &mut Output<G>) -> bool {
        let Some(frame) = self.verifier.step() else { return false };
        let (number, hash) = (frame.number, frame.hash);
        let (inputs, events) = (frame.inputs.to_vec(), frame.game.events().to_vec());
        output.frames.push(FinalFrame { number, inputs, hash, events });
        self.frames = number + 1;
        let tick_rate = self.verifier.header().map_or(0, |header| header.tick_rate);
        let waiting = self.verifier.frames_waiting();
        self.is_skipping |= waiting > MAX_SECONDS_BEHIND * tick_rate;
        if let Some(game) = self.verifier.game().filter(|_| !self.is_skipping) {
            output.cues.set_present(number);
            output.cues.predict(number, game.cues().iter().map(|cue| (number, cue)));
            output.cues.finalize(number, game.cues());
            self.lasting.clear();
            game.lasting_cues(&mut self.lasting);
            output.cues.follow_state(self.lasting.iter());
        }
        true
    }

    fn conclude(&mut self) -> SessionEnd {
        if self.download.len() == 0 {
            return SessionEnd::Absent(format!("{} went away before its match began", self.host));
        }
        self.last_game = self.copy_game();
        SessionEnd::Watched(Box::new(mem::take(&mut self.verifier).finish()))
    }

    fn copy_game(&self) -> Option<G> {
        let mut game = G::new(self.verifier.rules()?, &self.verifier.header()?.setup).ok()?;
        game.restore(&self.verifier.game()?.snapshot());
        Some(game)
    }

    fn silence(&self, now: Duration) -> Duration {
        now - self.heard_at.unwrap_or(now)
    }
}
