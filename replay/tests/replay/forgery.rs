//! Files that were changed and given good checksums.

use hitstop_core::{Simulation, SimulationExt};
use hitstop_replay::raw::{self, Block};
use hitstop_replay::{Ending, Playback, Replay, Report, Verdict, VerifyOptions};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::format::{CONTENT, END, FRAMES, STATE, packed};
use crate::game::{Match, Race, check, content};

/// Verifies `game` after `change` has had the `nth` block of a kind.
fn forge(game: &Match, kind: u8, nth: usize, change: impl FnOnce(&mut Vec<u8>)) -> Report {
    let mut blocks = raw::split(&game.record()).unwrap();
    change(&mut blocks.iter_mut().filter(|block| block.kind == kind).nth(nth).unwrap().payload);
    check(&raw::join(&blocks))
}

#[test]
fn an_end_record_cannot_claim_a_result_a_length_or_a_hash() {
    let game = Match::endless(100);
    for (at, says) in [(0, "claims a result"), (2, "frame count"), (34, "hash")] {
        let report = forge(&game, END, 0, |end| end[at] ^= 1);
        assert_eq!((report.verdict, report.result, report.ending), (Verdict::Corrupt, None, None));
        assert!(report.message.unwrap().contains(says));
    }
}

#[test]
fn a_stored_state_is_checked_and_never_trusted() {
    let game = Match { inputs: vec![[0, 0]; 700], ..Match::won() };
    for (nth, position) in [0, 600, 700].into_iter().enumerate() {
        let (_, mut winner) = game.start();
        winner.load_state(&game.straight(Race::state_bytes)[position as usize]).unwrap();
        winner.state.distance[1] = 200;
        let report = forge(&game, STATE, nth, |state| *state = packed(&winner.state_bytes()));
        assert_eq!((report.verdict, report.result), (Verdict::Diverged, None));
        let found = report.divergence.unwrap();
        assert_eq!((found.frame, found.fields_position), (position.max(1) - 1, Some(position)));
        assert_eq!(found.fields[0].to_string(), "race, distance[1]: 0 here, 200 there");
        let nonsense = forge(&game, STATE, nth, |state| *state = packed(&[0xff; 40]));
        assert!(nonsense.message.unwrap().contains("does not load"));
    }
}

#[test]
fn a_head_start_is_diverged_unless_declared_and_then_cannot_be_ranked() {
    let game = Match::won();
    for (declared, verdict) in [(false, Verdict::Diverged), (true, Verdict::Valid)] {
        let (rules, mut race) = game.start();
        race.state.distance[0] = 199;
        let recording = game.recording().with_declared_start(declared);
        let mut recorder = recording.start(Vec::new(), &rules, &race);
        race.step(&[1, 0]);
        recorder.record(&[1, 0], &race);
        let report = check(&recorder.finish(Ending::Result).unwrap());
        assert_eq!((report.verdict, report.result.is_some()), (verdict, declared));
        assert_eq!(report.rankable_result(), None);
    }
}

#[test]
fn short_hashes_alone_do_not_satisfy_a_block() {
    let report = forge(&Match::endless(200), FRAMES, 1, |frames| frames[20] ^= 1);
    assert_eq!((report.verdict, report.frames), (Verdict::Diverged, 60));
    assert_eq!(report.message.unwrap(), "the digest of frames 60 to 119 differs");
}

#[test]
fn content_cannot_hide_behind_the_id_of_other_rules() {
    let (honest, altered) = (Match::won(), Match { content: content("goal = 9"), ..Match::won() });
    let pinned = VerifyOptions::<Race>::new().with_rules_id(Race::rules_id(&honest.start().0));
    let mut blocks = raw::split(&honest.record()).unwrap();
    assert!(pinned.verify(&raw::join(&blocks)[..]).unwrap().is_valid());
    blocks[1] = raw::split(&altered.record()).unwrap().remove(1);
    assert_eq!(pinned.verify(&raw::join(&blocks)[..]).unwrap().verdict, Verdict::OtherRules);
}

#[test]
fn an_intact_file_that_this_build_cannot_start_is_unsupported_and_not_corrupt() {
    let game = Match::won();
    let declared = game.record_with(game.recording().with_declared_start(true), |_, _, _| {});
    for (at, kind, says) in [(1, CONTENT, "`goal =` is missing"), (2, STATE, "start state")] {
        let mut blocks = raw::split(&declared).unwrap();
        blocks[at] = Block { kind, payload: packed(&[0]) };
        let report = check(&raw::join(&blocks));
        let message = report.message.unwrap();
        assert_eq!(report.verdict, Verdict::Unsupported);
        assert!(message.contains("newer build") && message.contains(says), "{message}");
    }
}

proptest! {
    #![proptest_config(crate::cases(1500))]

    #[test]
    fn a_forgery_never_panics_and_never_changes_what_a_valid_replay_proves(
        edits in prop::collection::vec((0..5, any::<Index>(), any::<Index>(), any::<u8>()), 1..4),
    ) {
        let file = Match::won().record();
        let mut blocks = raw::split(&file).unwrap();
        for (edit, block, place, byte) in edits {
            let (which, other) = (block.index(blocks.len()), place.index(blocks.len()));
            let payload = &mut blocks[which].payload;
            let at = place.index(payload.len() + 1);
            match edit {
                0 => payload.truncate(at),
                1 => payload.insert(at, byte),
                2 => payload.iter_mut().skip(at).take(1).for_each(|old| *old = byte),
                3 => blocks.swap(which, other),
                _ => blocks.insert(other, blocks[which].clone()),
            }
        }
        let forged = raw::join(&blocks);
        let (report, honest) = (check(&forged), check(&file));
        if report.is_valid() {
            prop_assert_eq!(report.final_hash, honest.final_hash);
        }
        if let Ok(Ok(mut playback)) = Replay::read(&forged[..]).map(Playback::<Race>::new) {
            prop_assert!(playback.seek(u32::MAX).is_ok() && playback.step_back().is_ok());
        }
    }
}
