//! Every machine's inputs around the present frame, as far as they are known here.

mod delta;
mod journal;

use std::ops::Range;

use hitstop_core::Player;

use self::delta::{Delta, max_frame_bytes};
pub(crate) use self::journal::{Journal, Sequel};
use crate::machines::{Machine, Machines, PerMachine};

/// Inputs are taken this far past the last final frame, which no honest machine reaches.
pub(crate) const MAX_AHEAD_FRAMES: u32 = 256;
/// And are kept this far back, for a machine that has just returned.
pub(crate) const MAX_BEHIND_FRAMES: u32 = 512;
const RING_FRAMES: u32 = 1024;

/// Which players each machine has, in slot order.
pub(crate) type Seats = Vec<Vec<Player>>;

#[derive(Debug)]
pub(crate) struct Inputs {
    /// Frame by frame, and player by player within a frame.
    ring: Vec<u64>,
    players: usize,
    machines: Machines,
    streams: PerMachine<Stream>,
}

/// One machine's inputs.
#[derive(Debug, Default)]
struct Stream {
    players: Vec<Player>,
    /// The first frame that is not known. It is `u32::MAX` for a machine that is away.
    end: u32,
    /// The frames that are blank because the machine was away, in order.
    absences: Vec<Range<u32>>,
}

impl Inputs {
    /// With nothing known from frame `first` on.
    pub(crate) fn new(seats: &Seats, first: u32) -> Self {
        let (machines, mut streams) = (Machines::first(seats.len()), PerMachine::default());
        for (machine, players) in machines.iter().zip(seats) {
            streams[machine] =
                Stream { players: players.clone(), end: first, absences: Vec::new() };
        }
        let players = seats.iter().map(Vec::len).sum();
        Self { ring: vec![0; players * RING_FRAMES as usize], players, machines, streams }
    }

    pub(crate) fn machines(&self) -> Machines {
        self.machines
    }

    pub(crate) fn player_count(&self) -> usize {
        self.players
    }

    pub(crate) fn players(&self, machine: Machine) -> &[Player] {
        &self.streams[machine].players
    }

    /// The first frame for which a machine's inputs are not known.
    pub(crate) fn end(&self, machine: Machine) -> u32 {
        self.streams[machine].end
    }

    /// The first frame for which any input is not known.
    pub(crate) fn complete(&self) -> u32 {
        self.machines.iter().map(|machine| self.end(machine)).min().unwrap_or(0)
    }

    /// The frame at which a machine last took its place: 0, unless it has been away.
    pub(crate) fn entry(&self, machine: Machine) -> u32 {
        self.streams[machine].absences.last().map_or(0, |absence| absence.end)
    }

    /// The frame at which a machine last left.
    pub(crate) fn exit(&self, machine: Machine) -> u32 {
        self.streams[machine].absences.last().map_or(0, |absence| absence.start)
    }

    /// A machine's inputs for a frame that is known.
    pub(crate) fn get(&self, machine: Machine, frame: u32) -> impl Iterator<Item = u64> + Clone {
        let stream = &self.streams[machine];
        let mut later = stream.absences.iter().rev().take_while(|absence| frame < absence.end);
        let is_blank = later.any(|absence| absence.start <= frame);
        let row = &self.ring[self.row(frame)..];
        stream.players.iter().map(move |player| if is_blank { 0 } else { row[player.index()] })
    }

    /// Adds a machine's next frame.
    pub(crate) fn push(&mut self, machine: Machine, mut input: impl FnMut(Player) -> u64) {
        let row = self.row(self.end(machine));
        let stream = &mut self.streams[machine];
        stream.players.iter().for_each(|&player| self.ring[row + player.index()] = input(player));
        stream.end += 1;
        stream.skip_absences();
    }

    /// Takes from a whole frame the inputs of the machines for which it is the next.
    pub(crate) fn fill(&mut self, frame: u32, inputs: &[u64]) {
        for machine in self.machines.filter(|machine| self.end(machine) == frame).iter() {
            self.push(machine, |player| inputs[player.index()]);
        }
    }

    /// Makes a machine's inputs blank from `frame` on.
    pub(crate) fn leave(&mut self, machine: Machine, frame: u32) {
        let stream = &mut self.streams[machine];
        stream.absences.push(frame..u32::MAX);
        stream.skip_absences();
    }

    /// Expects the inputs of a machine that is away again from `frame` on, and none before `first`.
    pub(crate) fn rejoin(&mut self, machine: Machine, frame: u32, first: u32) {
        let stream = &mut self.streams[machine];
        stream.absences.last_mut().expect("it has left").end = frame;
        stream.end = stream.end.min(frame).max(first);
    }

    /// Appends as many of a machine's frames from `first` on as fit in `max_bytes`, and returns the
    /// frame after them.
    pub(crate) fn write(
        &self,
        machine: Machine,
        first: u32,
        max_bytes: usize,
        out: &mut Vec<u8>,
    ) -> u32 {
        let players = self.players(machine).len();
        let (mut delta, mut frame) = (Delta::new(players), first);
        while frame < self.end(machine) && out.len() + max_frame_bytes(players) <= max_bytes {
            delta.write(self.get(machine, frame), out);
            frame += 1;
        }
        frame
    }

    /// Takes the new frames among those that [`write`](Self::write) gave, up to frame `limit`. It
    /// says whether the bytes were well formed.
    pub(crate) fn read(
        &mut self,
        machine: Machine,
        first: u32,
        mut bytes: &[u8],
        limit: u32,
    ) -> bool {
        let mut delta = Delta::new(self.players(machine).len());
        for frame in first..limit {
            let Some(inputs) = delta.read(&mut bytes) else { return bytes.is_empty() };
            if frame == self.end(machine) {
                let mut inputs = inputs.iter().copied();
                self.push(machine, |_| inputs.next().unwrap_or(0));
            }
        }
        true
    }

    fn row(&self, frame: u32) -> usize {
        (frame % RING_FRAMES) as usize * self.players
    }
}

impl Stream {
    fn skip_absences(&mut self) {
        for absence in &self.absences {
            if absence.contains(&self.end) {
                self.end = absence.end;
            }
        }
    }
}
