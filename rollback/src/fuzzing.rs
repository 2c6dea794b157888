//! A way past the tags, for fuzz targets and tests. It is not part of the stable API.

use std::time::Duration;

use hitstop_core::{
    BuildError, Content, DecodeError, Decoder, Digest, Encoder, Outcome, Player, Setup, Simulation,
};

use crate::wire::{Channel, Key, TAG_BYTES};
use crate::{MAX_DATAGRAM_BYTES, MemoryNetwork, MemoryTransport, Session, Settings, Transport};

const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);
const MAX_TICKS: usize = 400;

/// Gives `datagram`, which has no tag, the one that `sender` would give it without a secret.
pub fn seal<G: Simulation>(sender: &Session<G>, datagram: &[u8]) -> Vec<u8> {
    let open = Key::from_secret(&[]);
    let is_match = datagram.first() == Some(&(Channel::Match as u8));
    let key = sender.send_key().filter(|_| is_match).unwrap_or(&open);
    let datagram = &datagram[..datagram.len().min(MAX_DATAGRAM_BYTES - TAG_BYTES)];
    [datagram, &key.tag(datagram)].concat()
}

/// Plays a match in which `script` tampers with what player 2 sends, and every datagram gets a
/// good tag. No script may cause a panic, a hang or a large allocation.
///
/// The first two bytes are the window and the delay. After them, each tick takes one byte. Its low
/// two bits say what becomes of that tick's datagrams, and the other six are a count N:
///
/// | bits | action |
/// |---|---|
/// | 0 | deliver them, for N more ticks too |
/// | 1 | drop them, for N more ticks too |
/// | 2 | overwrite N of their bytes, from the next N pairs of an offset and a value |
/// | 3 | deliver the next 2N bytes as a datagram instead |
pub fn play_tampered(mut script: &[u8]) {
    let mut take = |count: usize| script.split_off(..count.min(script.len())).unwrap_or_default();
    let &[window, delay] = take(2) else { return };
    let settings = Settings::new()
        .with_window_ticks(u32::from(window) % (Settings::MAX_WINDOW_TICKS + 1))
        .with_delay_ticks(u32::from(delay) % (Settings::MAX_DELAY_TICKS + 1))
        .with_spectators(true);
    let mut table = Table::new(&settings);
    while let &[action] = take(1) {
        let count = usize::from(action >> 2);
        match action & 3 {
            0 => (0..=count).for_each(|_| table.tick(|_| {})),
            1 => (0..=count).for_each(|_| table.tick(Vec::clear)),
            2 => {
                let edits = take(2 * count);
                table.tick(|datagrams| datagrams.iter_mut().for_each(|one| overwrite(one, edits)));
            }
            _ => {
                let forged = take(2 * count);
                table.tick(|datagrams| *datagrams = vec![forged.to_vec()]);
            }
        }
    }
}

fn overwrite(datagram: &mut [u8], edits: &[u8]) {
    for edit in edits.chunks_exact(2) {
        datagram[usize::from(edit[0]) % datagram.len()] = edit[1];
    }
}

/// Each player takes a tap between them for the other machine.
struct Table {
    sessions: [Session<Sum>; 2],
    transports: [MemoryTransport; 3],
    ticks: usize,
}

impl Table {
    fn new(settings: &Settings) -> Self {
        let network = MemoryNetwork::new();
        let [first, second, tap] = [(); 3].map(|()| network.join());
        let start = |slot, transport: &MemoryTransport, remote: &MemoryTransport| {
            let (player, content, setup) =
                (Player::from_index(slot), Content::new(), Setup::new(0));
            let (transport, remote) = (transport.clone(), remote.address());
            let mut session =
                Session::online(&content, &setup, settings, transport, remote, &[player])
                    .expect("the settings are in range");
            session.set_bot(player, 0);
            session
        };
        let sessions = [start(0, &first, &tap), start(1, &second, &tap)];
        Self { sessions, transports: [first, second, tap], ticks: 0 }
    }

    fn tick(&mut self, tamper: impl FnOnce(&mut Vec<Vec<u8>>)) {
        if self.ticks == MAX_TICKS {
            return;
        }
        self.ticks += 1;
        let now = TICK * self.ticks as u32;
        self.sessions.iter_mut().for_each(|session| session.update(now));
        let [first, second, tap] = &mut self.transports;
        let (mut buffer, mut datagrams) = ([0; MAX_DATAGRAM_BYTES], Vec::new());
        while let Some((from, length)) = tap.receive(now, &mut buffer) {
            if from == second.address() {
                datagrams.push(buffer[..length - TAG_BYTES].to_vec());
            } else {
                tap.send(now, second.address(), &buffer[..length]).expect("it has joined");
            }
        }
        tamper(&mut datagrams);
        for datagram in datagrams {
            let sealed = seal(&self.sessions[1], &datagram);
            tap.send(now, first.address(), &sealed).expect("it has joined");
        }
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
        2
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
