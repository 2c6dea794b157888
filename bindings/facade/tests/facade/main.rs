//! The facade, as a binding uses it.

mod drawing;
mod loading;
mod lobby;
mod playback;
mod sessions;
mod stepped;
mod teams;

use std::time::Duration;

use hitstop_facade::records::{Code, Cue, CueAction, CuePhase, Phase};
use hitstop_facade::{Game, Games, Match, Options, Result, Route};

const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);

fn fighter() -> Game {
    Games::stock().built_in().unwrap()
}

fn code<T>(result: Result<T>) -> Code {
    result.err().map_or(Code::Ok, |error| error.code())
}

/// Two bots on two machines, each known by its player's number.
fn pair(options: &Options) -> Room {
    let game = fighter();
    let machine = |player: u32| {
        let route = Route::Pumped { remote: (1 - player).into() };
        let mut machine = game.join(options, route, &[player]).unwrap();
        machine.set_bot(player, player.into()).unwrap();
        machine
    };
    Room::new(vec![machine(0), machine(1)])
}

fn lossy(frames: u32) -> Options {
    Options {
        frame_limit: Some(frames),
        simulated_latency: Duration::from_millis(70),
        simulated_loss_percent: 10.0,
        ..Options::default()
    }
}

/// Machines on one clock, each known by its place in the list.
struct Room {
    machines: Vec<Match>,
    tick: u32,
}

impl Room {
    fn new(machines: Vec<Match>) -> Self {
        Self { machines, tick: 0 }
    }

    /// Updates and pumps the machines, and asks `is_done` after each round.
    fn run_until(&mut self, mut is_done: impl FnMut(&[Match]) -> bool) {
        while self.tick < 10_000 {
            for from in 0..self.machines.len() {
                self.machines[from].update(TICK * self.tick).unwrap();
                while let Some((to, datagram)) = self.machines[from].outgoing().unwrap() {
                    let datagram = datagram.to_vec();
                    self.machines[to as usize].deliver(from as u64, &datagram).unwrap();
                }
            }
            self.tick += 1;
            if is_done(&self.machines) {
                return;
            }
        }
        panic!("it did not come to that: {:?}", self.machines);
    }

    /// Runs until all are over, and calls `look` after each round.
    fn play(mut self, mut look: impl FnMut(&[Match])) -> Vec<Match> {
        self.run_until(|machines| {
            look(machines);
            machines.iter().all(|machine| machine.frame().status.phase == Phase::Over)
        });
        self.machines
    }
}

/// Plays a replay a frame at a time, and calls `look` after each.
fn play_back(replay: &[u8], mut look: impl FnMut(&Match)) {
    let mut playback = Games::stock().playback(replay).unwrap();
    for tick in 0..playback.frame().status.total_frames {
        playback.update(TICK * tick).unwrap();
        look(&playback);
    }
}

fn bots_replay(frames: u32) -> Vec<u8> {
    let mut bout =
        fighter().offline(&Options { frame_limit: Some(frames), ..Options::default() }).unwrap();
    (0..2).for_each(|player| bout.set_bot(player, player.into()).unwrap());
    for tick in 0..frames {
        bout.update(TICK * tick).unwrap();
    }
    bout.replay().unwrap().to_vec()
}

fn confirmed(cues: &[Cue]) -> impl Iterator<Item = (u32, i32, CuePhase, u32)> {
    let confirmed = cues.iter().filter(|cue| cue.action == CueAction::Confirmed);
    confirmed.map(|cue| (cue.frame, cue.tag, cue.phase, cue.target))
}
