//! A way past the tags, for fuzz targets and tests. It is not part of the stable API.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{io, mem};

use hitstop_core::{
    BuildError, Content, DecodeError, Decoder, Digest, Encoder, Outcome, Player, Setup, Simulation,
};
use hitstop_replay::Identity;

use crate::wire::{Channel, Key, TAG_BYTES};
use crate::{
    Address, MAX_DATAGRAM_BYTES, MemoryNetwork, MemoryTransport, Phase, Session, Settings,
    Transport,
};

const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);
const MAX_TICKS: u32 = 400;
/// Short enough for a script to see a machine removed and let back, and a rematch.
const TIMEOUT: Duration = Duration::from_millis(400);
const FRAMES: u32 = 150;

/// Gives `datagram`, which has no tag, the one that `sender` would give it without a secret.
pub fn seal<G: Simulation>(sender: &Session<G>, datagram: &[u8]) -> Vec<u8> {
    let open = Key::from_secret(&[]);
    let link = match datagram {
        [channel, id @ ..] if [Channel::Link as u8, Channel::Relayed as u8].contains(channel) => {
            id.get(..2)
        }
        _ => None,
    };
    let key = link.and_then(|id| sender.mesh()?.send_key(id)).unwrap_or(&open);
    let datagram = &datagram[..datagram.len().min(MAX_DATAGRAM_BYTES - TAG_BYTES)];
    [datagram, &key.tag(datagram)].concat()
}

/// Plays matches in which `script` tampers with what one machine sends, and every datagram gets a
/// good tag. The machines have a lobby, chat, rejoin and play rematches. No script may cause a
/// panic, a hang or a large allocation. It returns how many [notes](Session::notes) the last of the
/// other machines made, and how many matches it finished.
///
/// The first byte is the window, the second the delay, and the third says who is tampered with: one
/// of a pair, a guest of three or a host of three. After them, each tick takes one byte. Its low two
/// bits say what becomes of that tick's datagrams, and the other six are a count N:
///
/// | bits | action |
/// |---|---|
/// | 0 | deliver them, for N more ticks too |
/// | 1 | drop them, for N more ticks too |
/// | 2 | overwrite N of their bytes, from the next N pairs of an offset and a value |
/// | 3 | deliver the next 2N bytes as a datagram instead; or if N is below 3, restart that machine |
pub fn play_tampered(mut script: &[u8]) -> [usize; 2] {
    let mut take = |count: usize| script.split_off(..count.min(script.len())).unwrap_or_default();
    let &[window, delay, cast] = take(3) else { return [0; 2] };
    let settings = Settings::new()
        .with_window_ticks(u32::from(window) % (Settings::MAX_WINDOW_TICKS + 1))
        .with_delay_ticks(u32::from(delay) % (Settings::MAX_DELAY_TICKS + 1))
        .with_frame_limit(FRAMES)
        .with_timeout(TIMEOUT)
        .with_rejoin(TIMEOUT * 10)
        .with_lobby(true)
        .with_spectators(true);
    let (machines, tampered) = [(2, 0), (3, 1), (3, 0)][usize::from(cast) % 3];
    let mut table = Table::new(settings, machines, tampered);
    while let &[action] = take(1) {
        let count = usize::from(action >> 2);
        match action & 3 {
            0 => (0..=count).for_each(|_| table.tick(|_| {})),
            1 => (0..=count).for_each(|_| table.tick(Vec::clear)),
            2 => {
                let edits = take(2 * count);
                table.tick(|datagram| overwrite(datagram, edits));
            }
            _ if count < 3 => table.restart(count % machines),
            _ => {
                let forged = take(2 * count);
                table.tick(|datagram| forged.clone_into(datagram));
            }
        }
    }
    table.counts
}

fn overwrite(datagram: &mut [u8], edits: &[u8]) {
    for edit in edits.chunks_exact(2) {
        datagram[usize::from(edit[0]) % datagram.len()] = edit[1];
    }
}

struct Table {
    settings: Settings,
    sessions: Vec<Session<Sum>>,
    taps: Vec<Tap>,
    tampered: usize,
    ticks: u32,
    counts: [usize; 2],
}

/// Holds back what a session sends.
#[derive(Clone)]
struct Tap {
    transport: MemoryTransport,
    held: Arc<Mutex<Held>>,
}

type Held = Vec<(Address, Vec<u8>)>;

impl Table {
    fn new(settings: Settings, machines: usize, tampered: usize) -> Self {
        let network = MemoryNetwork::new();
        let taps = (0..machines)
            .map(|_| Tap { transport: network.join(), held: Arc::default() })
            .collect();
        let mut table =
            Self { settings, sessions: Vec::new(), taps, tampered, ticks: 0, counts: [0; 2] };
        table.sessions = (0..machines).map(|index| table.launch(index)).collect();
        table
    }

    fn launch(&self, index: usize) -> Session<Sum> {
        let settings =
            self.settings.clone().with_identity(Identity::from_secret([index as u8; 32]));
        let (content, setup, tap) = (Content::new(), Setup::new(0), self.taps[index].clone());
        let remote = self.taps[usize::from(index == 0)].transport.address();
        let session = match (self.taps.len(), index) {
            (3, 0) => Session::host(&content, &setup, &settings, tap, 3, &[]),
            (3, _) => Session::join(&content, &setup, &settings, tap, remote, &[]),
            _ => {
                let locals: Vec<_> = Player::all(3).skip(index).step_by(2).collect();
                Session::online(&content, &setup, &settings, tap, remote, &locals)
            }
        };
        let mut session = session.expect("the settings are in range");
        Player::all(3).for_each(|player| session.set_bot(player, 0));
        session
    }

    /// As after a crash. It takes a tick, so that a script cannot do it for ever.
    fn restart(&mut self, index: usize) {
        if self.ticks < MAX_TICKS {
            self.sessions[index] = self.launch(index);
            self.taps[index].take();
            self.tick(|_| {});
        }
    }

    /// A datagram that `tamper` empties is dropped.
    fn tick(&mut self, tamper: impl Fn(&mut Vec<u8>)) {
        if self.ticks == MAX_TICKS {
            return;
        }
        self.ticks += 1;
        let (now, last) = (TICK * self.ticks, self.taps.len() - 1);
        for (index, (session, tap)) in self.sessions.iter_mut().zip(&mut self.taps).enumerate() {
            session.update(now);
            if index == last {
                self.counts[0] += session.notes().len();
                self.counts[1] += usize::from(session.end() == Some(&crate::SessionEnd::Finished));
            }
            session.rematch();
            let is_waiting = matches!(session.phase(), Phase::Connecting | Phase::Lobby);
            if let Some(lobby) = session.lobby_mut() {
                lobby.set_ready(is_waiting);
                if self.ticks.is_multiple_of(8) {
                    lobby.send(b"hello").expect("it is within the limits");
                }
            }
            for (to, mut datagram) in tap.take() {
                if index == self.tampered {
                    datagram.truncate(datagram.len() - TAG_BYTES);
                    tamper(&mut datagram);
                    if datagram.is_empty() {
                        continue;
                    }
                    datagram = seal(session, &datagram);
                }
                // A tampered introduction can name an address that nobody has.
                tap.transport.send(now, to, &datagram).ok();
            }
        }
    }
}

impl Tap {
    fn take(&self) -> Held {
        mem::take(&mut self.held.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Transport for Tap {
    fn send(&mut self, _now: Duration, to: Address, datagram: &[u8]) -> io::Result<()> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner).push((to, datagram.to_vec()));
        Ok(())
    }

    fn receive(&mut self, now: Duration, buffer: &mut [u8]) -> Option<(Address, usize)> {
        self.transport.receive(now, buffer)
    }
}

/// The smallest game in which every input matters.
struct Sum(u64);

impl Simulation for Sum {
    const NAME: &'static str = "sum";
    type Rules = ();
    type Input = u16;
    type Snapshot = u64;
    type Event = ();

    fn load(_: &Content) -> Result<(), BuildError> {
        Ok(())
    }

    fn rules_id((): &()) -> Digest {
        Digest::default()
    }

    fn players((): &()) -> u8 {
        3
    }

    fn new((): &(), setup: &Setup) -> Result<Self, BuildError> {
        Ok(Self(setup.seed))
    }

    fn step(&mut self, inputs: &[u16]) {
        self.0 = inputs.iter().fold(self.0, |sum, &one| sum.wrapping_mul(31) ^ u64::from(one));
    }

    fn save(&self, snapshot: &mut u64) {
        *snapshot = self.0;
    }

    fn restore(&mut self, snapshot: &u64) {
        self.0 = *snapshot;
    }

    fn encode(&self, snapshot: &u64, out: &mut Encoder) {
        out.field("sum", snapshot);
    }

    fn decode(&mut self, input: &mut Decoder<'_>) -> Result<(), DecodeError> {
        self.0 = input.field()?;
        Ok(())
    }

    fn outcome(&self) -> Option<Outcome> {
        None
    }
}
