//! Stepping, seeking and taking over.

use hitstop_core::{Cue, Digest, Simulation, SimulationExt};
use hitstop_replay::{Ending, Playback, Recording, Replay, raw};
use proptest::prelude::*;

use crate::format::{STATE, packed};
use crate::game::{Match, Race, check, open};

const FRAMES: u32 = 1900;

/// What must not depend on how a position was reached.
type Sight = (Digest, Vec<u32>, Vec<Cue>);

fn straight_sights(game: &Match) -> Vec<Sight> {
    game.straight(|race| {
        let mut cues = Vec::new();
        race.lasting_cues(&mut cues);
        (race.state_hash(), race.events().to_vec(), cues)
    })
}

fn sight(playback: &Playback<Race>) -> Sight {
    assert!(playback.matches());
    assert_eq!(playback.hash(), playback.game().state_hash());
    let events = playback.frame().map_or(Vec::new(), |_| playback.game().events().to_vec());
    (playback.hash(), events, playback.lasting_cues())
}

proptest! {
    #![proptest_config(crate::cases(30))]

    #[test]
    fn seeking_in_any_order_gives_the_straight_run(
        positions in prop::collection::vec(
            prop_oneof![0..FRAMES + 50, 0..3u32, 598..603u32, 1198..1203u32],
            1..60,
        ),
    ) {
        let game = Match::endless(FRAMES as usize);
        let (straight, mut playback) = (straight_sights(&game), open(&game.record()));
        for position in positions {
            playback.seek(position).unwrap();
            let position = position.min(FRAMES) as usize;
            prop_assert_eq!(playback.position() as usize, position);
            prop_assert_eq!(&sight(&playback), &straight[position]);
            prop_assert_eq!(playback.inputs(), game.inputs[position.max(1) - 1..position].concat());
        }
    }
}

#[test]
fn it_runs_backwards_to_the_start_in_a_few_steps_a_frame() {
    let game = Match::endless(FRAMES as usize);
    let (straight, mut playback) = (straight_sights(&game), open(&game.record()));
    while playback.step().unwrap() {}
    for expected in straight.iter().rev() {
        assert_eq!(&sight(&playback), expected);
        assert_eq!(playback.position() > 0, playback.step_back().unwrap());
    }
    assert!(straight.iter().any(|(_, _, cues)| cues.is_empty()));
    assert!(straight.iter().any(|(_, _, cues)| cues.len() == 2));
    assert!(playback.game().steps < 20 * FRAMES, "{} steps", playback.game().steps);
}

#[test]
fn a_seek_starts_from_the_nearest_stored_state_and_passes_over_a_false_one() {
    let game = Match::endless(FRAMES as usize);
    let mut blocks = raw::split(&game.record()).unwrap();
    let steps_to_1300 = |blocks: &[raw::Block]| {
        let mut playback = open(&raw::join(blocks));
        playback.seek(1300).unwrap();
        assert_eq!(sight(&playback), straight_sights(&game)[1300]);
        playback.game().steps
    };
    assert_eq!(steps_to_1300(&blocks), 100);
    let at_1200 = blocks.iter_mut().filter(|block| block.kind == STATE).nth(2).unwrap();
    at_1200.payload = packed(&game.start().1.state_bytes());
    assert_eq!(steps_to_1300(&blocks), 1300);
}

#[test]
fn it_says_when_a_frame_is_not_the_recorded_one() {
    let game = Match::endless(100);
    let mut playback = open(&game.record_with(game.recording(), |frame, state, _| {
        state.luck ^= u64::from(frame == 50);
    }));
    while playback.matches() && playback.step().unwrap() {}
    assert_eq!(playback.frame(), Some(50));
}

#[test]
fn a_takeover_is_a_replay_of_its_own_with_a_declared_start() {
    let mut playback = open(&Match::won().record());
    playback.seek(150).unwrap();
    let (mut game, replay) = (playback.fork().unwrap(), playback.replay());
    let recording = Recording::new(replay.content(), &replay.header().setup);
    let mut recorder =
        recording.with_declared_start(true).start(Vec::new(), &**playback.rules(), &game);
    while game.outcome().is_none() {
        game.step(&[0, 3]);
        recorder.record(&[0, 3], &game);
    }
    let file = recorder.finish(Ending::Result).unwrap();
    let report = check(&file);
    assert!(report.is_valid() && report.header.unwrap().declared_start);
    assert_eq!(report.result.unwrap().to_string(), "player 2 wins (goal)");
    let takeover = Playback::<Race>::new(Replay::read(&file[..]).unwrap()).unwrap();
    assert_eq!((takeover.hash(), takeover.matches()), (playback.hash(), true));
}
