//! Honest replays, and those that differ from what this machine plays.

use hitstop_core::{Player, Simulation, SimulationExt};
use hitstop_replay::{Ending, Replay, Verdict, Verifier, VerifyOptions};

use crate::game::{Match, Race, check, content};

#[test]
fn a_finished_match_is_valid_and_has_its_result() {
    let game = Match::won();
    let report = check(&game.record_with(game.recording().with_names(["Ada"]), |_, _, _| {}));
    assert_eq!((report.verdict, report.frames, &report.message), (Verdict::Valid, 200, &None));
    assert_eq!(report.final_hash, game.straight(Race::state_hash).pop());
    assert_eq!(report.rankable_result().unwrap().to_string(), "player 1 wins (goal)");
    let header = report.header.unwrap();
    assert_eq!(header.players, ["Ada", "Player 2"]);
    assert_eq!(header.setup, game.setup);
}

#[test]
fn every_ending_is_kept_and_only_a_result_can_be_ranked() {
    let (game, second) = (Match::won(), Player::from_index(1));
    for ending in [Ending::Stopped, Ending::Left(second), Ending::TimedOut(second), Ending::Desync]
    {
        let (rules, mut race) = game.start();
        let mut recorder = game.recording().start(Vec::new(), &rules, &race);
        for inputs in &game.inputs {
            race.step(inputs);
            recorder.record(inputs, &race);
        }
        let report = check(&recorder.finish(ending).unwrap());
        assert_eq!((report.verdict, report.ending), (Verdict::Valid, Some(ending)));
        assert!(report.result.is_some() && report.rankable_result().is_none());
    }
}

#[test]
fn any_length_is_valid_and_gives_its_inputs_back() {
    for frames in [0, 1, 59, 60, 61, 599, 600, 601, 1200] {
        let game = Match::endless(frames);
        let file = game.record();
        let report = check(&file);
        assert_eq!((report.verdict, report.frames as usize), (Verdict::Valid, frames));
        let replay = Replay::read(&file[..]).unwrap();
        let inputs = (0..replay.frames()).map(|frame| replay.inputs(frame).collect::<Vec<u16>>());
        assert_eq!(inputs.collect::<Vec<_>>(), game.inputs);
        assert_eq!(replay.inputs::<u16>(replay.frames()).len(), 0);
        assert_eq!(replay.content(), &game.content);
    }
}

#[test]
fn a_changed_input_diverges_at_the_first_frame_whose_state_differs() {
    let game = Match::endless(700);
    for changed in [0, 59, 60, 599, 600, 699] {
        let report = check(&game.record_with(game.recording(), |frame, _, inputs| {
            inputs[1] ^= u16::from(frame == changed);
        }));
        assert_eq!((report.verdict, report.frames), (Verdict::Diverged, changed));
        assert_eq!(report.ending, Some(Ending::Stopped));
        let found = report.divergence.unwrap();
        assert_eq!(found.frame, changed);
        assert_eq!(found.fields_position, Some(if changed < 600 { 600 } else { 700 }));
        let fields: Vec<_> = found.fields.iter().map(|found| found.field.as_str()).collect();
        assert_eq!(fields, ["race, distance[1]"]);
    }
}

#[test]
fn storing_every_state_names_the_fields_on_the_first_bad_frame() {
    let game = Match::endless(100);
    let every_state = || game.recording().with_every_state(true);
    assert!(check(&game.record_with(every_state(), |_, _, _| {})).is_valid());
    let file = game.record_with(every_state(), |frame, state, _| {
        state.tick += if frame == 41 { 100 } else { 0 };
    });
    let found = check(&file).divergence.unwrap();
    assert_eq!((found.frame, found.fields_position), (41, Some(42)));
    assert_eq!(found.fields[0].to_string(), "race, tick: 42 here, 142 there");
}

#[test]
fn pinned_rules_refuse_altered_content_but_not_other_comments() {
    let options = VerifyOptions::<Race>::new();
    let pinned = options.clone().with_rules_id(Race::rules_id(&Match::won().start().0));
    for (text, under_pin) in
        [("# Longer.\r\ngoal = 200\r\n", Verdict::Valid), ("goal = 150\n", Verdict::OtherRules)]
    {
        let file = Match { content: content(text), ..Match::won() }.record();
        assert_eq!(options.verify(&file[..]).unwrap().verdict, Verdict::Valid);
        assert_eq!(pinned.verify(&file[..]).unwrap().verdict, under_pin);
    }
}

#[test]
fn a_spectator_gets_each_frame_as_soon_as_its_block_arrives() {
    let game = Match::endless(700);
    let hashes = game.straight(Race::state_hash);
    let (rules, mut race) = game.start();
    let mut recorder = game.recording().start(Vec::new(), &rules, &race);
    let mut spectator = Verifier::<Race>::new();
    for inputs in &game.inputs {
        race.step(inputs);
        recorder.record(inputs, &race);
        if !recorder.frames().is_multiple_of(7) {
            continue;
        }
        recorder.flush();
        recorder.get_mut().drain(..).for_each(|byte| spectator.push(&[byte]));
        for waiting in (1..=7).rev() {
            assert_eq!(spectator.frames_waiting(), waiting);
            let frame = spectator.step().unwrap();
            assert_eq!(frame.inputs, game.inputs[frame.number as usize]);
            assert_eq!(frame.hash, hashes[frame.number as usize + 1]);
        }
        assert!(spectator.step().is_none() && !spectator.is_done());
    }
    spectator.push(&recorder.finish(Ending::Stopped).unwrap());
    assert!(spectator.step().is_none() && spectator.is_done());
    assert!(spectator.finish().is_valid());
}
