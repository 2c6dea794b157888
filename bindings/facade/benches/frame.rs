//! Rust's turns in the benchmark, which `bindings/bench` runs and describes.
//!
//! `inputs` prints a match of bots, and `session FILE` and `facade FILE` play it.

use std::error::Error;
use std::time::{Duration, Instant};

use hitstop_core::{Player, Setup, Simulation, SimulationExt};
use hitstop_facade::records::number;
use hitstop_facade::{Games, Match, Options};
use hitstop_fighter::Fighter;
use hitstop_rollback::{Session, Settings};

const SEED: u64 = 1;
const BATCH_FRAMES: usize = 100;
const MATCHES: usize = 40;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|it| it != "--bench").collect();
    match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["inputs"] => print_inputs(),
        ["session", file] => {
            let (content, setup) = (Fighter::default_content(), Setup::new(SEED));
            time(file, || Ok(Session::offline(&content, &setup, &Settings::new())?), session_frame)
        }
        ["facade", file] => {
            let (game, options) =
                (Games::stock().built_in()?, Options { seed: SEED, ..Options::default() });
            time(file, || Ok(game.offline(&options)?), facade_frame)
        }
        _ => {
            eprintln!("run bindings/bench, which gives each language its turn");
            Ok(())
        }
    }
}

fn print_inputs() -> Result<(), Box<dyn Error>> {
    let mut game = Fighter::new(&Fighter::load(&Fighter::default_content())?, &Setup::new(SEED))?;
    let mut bots = [0, 1].map(|slot| game.bot_or_masher(Player::from_index(slot), SEED));
    while game.decision().is_none() {
        let inputs = bots.each_mut().map(|bot| bot.input(&game));
        println!("{}\n{}", inputs[0], inputs[1]);
        game.step(&inputs);
    }
    Ok(())
}

/// Prints the nanoseconds a frame, from each batch's best time, and the sum of all that was read.
fn time<M>(
    file: &str,
    start: impl Fn() -> Result<M, Box<dyn Error>>,
    frame: impl Fn(&mut M, &[u16], Duration) -> f64,
) -> Result<(), Box<dyn Error>> {
    let inputs: Vec<u16> =
        std::fs::read_to_string(file)?.lines().map(str::parse).collect::<Result<_, _>>()?;
    let (mut best, mut sum) = (vec![Duration::MAX; inputs.len() / 2 / BATCH_FRAMES], 0.0);
    for _ in 0..MATCHES {
        let mut bout = start()?;
        sum = 0.0;
        for (batch, best) in best.iter_mut().enumerate() {
            let began = Instant::now();
            for tick in batch * BATCH_FRAMES..(batch + 1) * BATCH_FRAMES {
                let seconds = if tick == 0 { 0.0 } else { (tick as f64 + 0.5) / 60.0 };
                sum += frame(&mut bout, &inputs[2 * tick..][..2], Duration::from_secs_f64(seconds));
            }
            *best = began.elapsed().min(*best);
        }
    }
    let total: Duration = best.iter().sum();
    println!("{} {sum:.0}", total.as_nanos() / (best.len() * BATCH_FRAMES) as u128);
    Ok(())
}

fn session_frame(session: &mut Session<Fighter>, inputs: &[u16], now: Duration) -> f64 {
    Player::all(2).for_each(|player| session.set_input(player, inputs[player.index()]));
    session.update(now);
    let game = session.game().expect("an offline match has a game");
    let bodies = Player::all(2).map(|player| game.body(player)).map(|body| {
        let (at, pose) = (body.position(), body.frame() + u16::from(body.faces_left()));
        number(at.x + at.y + body.health() + body.meter()) + f64::from(pose)
    });
    let cues =
        session.cue_events().iter().map(|it| it.cue.tag.index() as f64 + number(it.cue.magnitude));
    bodies.chain(cues).sum()
}

fn facade_frame(bout: &mut Match, inputs: &[u16], now: Duration) -> f64 {
    for (player, &input) in (0..).zip(inputs) {
        bout.set_input(player, input.into()).expect("both players are local");
    }
    let frame = bout.update(now).expect("a session can be updated");
    let bodies = frame.bodies[..2].iter().map(|body| {
        let pose = body.move_frame + u32::from(body.faces_left);
        body.position.x + body.position.y + body.health + body.meter + f64::from(pose)
    });
    bodies.chain(frame.cues.iter().map(|cue| f64::from(cue.tag) + cue.magnitude)).sum()
}
