//! The facade, as a binding uses it.

mod drawing;
mod loading;
mod playback;
mod sessions;
mod stepped;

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
fn pair(options: &Options) -> Vec<Match> {
    let game = fighter();
    let machine = |player: u32| {
        let route = Route::Pumped { remote: (1 - player).into() };
        let mut machine = game.online(options, route, &[player]).unwrap();
        machine.set_bot(player, player.into()).unwrap();
        machine
    };
    vec![machine(0), machine(1)]
}

fn lossy(frames: u32) -> Options {
    Options {
        frame_limit: Some(frames),
        simulated_latency: Duration::from_millis(70),
        simulated_loss_percent: 10.0,
        ..Options::default()
    }
}

/// Updates and pumps the machines until all are over, and calls `look` after each round.
fn play(machines: &mut [Match], mut look: impl FnMut(&[Match])) {
    for tick in 0..10_000 {
        for from in 0..machines.len() {
            machines[from].update(TICK * tick).unwrap();
            while let Some((to, datagram)) = machines[from].outgoing().unwrap() {
                let datagram = datagram.to_vec();
                machines[to as usize].deliver(from as u64, &datagram).unwrap();
            }
        }
        look(machines);
        if machines.iter().all(|machine| machine.frame().status.phase == Phase::Over) {
            return;
        }
    }
    panic!("the match did not end: {machines:?}");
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
