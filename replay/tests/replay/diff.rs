//! Comparing two replays.

use hitstop_replay::{Diff, diff};

use crate::game::{Match, open};

fn compare(here: &[u8], there: &[u8]) -> Diff {
    diff(&mut open(here), &mut open(there)).unwrap()
}

fn first_field(found: Diff) -> (u32, Option<u32>, String) {
    let found = found.divergence.unwrap();
    (found.frame, found.fields_position, found.fields[0].to_string())
}

#[test]
fn a_shorter_record_of_the_same_match_does_not_differ() {
    let found = compare(&Match::endless(700).record(), &Match::endless(650).record());
    assert_eq!((found.common_frames, found.frame()), (650, None));
}

#[test]
fn inputs_can_differ_before_the_states_do() {
    let (here, mut there) = (Match::won(), Match::won());
    there.inputs[30][1] = 512;
    there.inputs[70][1] = 1;
    let found = compare(&here.record(), &there.record());
    assert_eq!((found.frame(), found.input_frame), (Some(30), Some(30)));
    assert_eq!(first_field(found), (70, Some(71), "race, distance[1]: 0 here, 1 there".into()));
}

#[test]
fn a_desync_that_cannot_be_reproduced_is_named_at_the_next_stored_state() {
    let game = Match::endless(700);
    let desynced = |every_state| {
        game.record_with(game.recording().with_every_state(every_state), |frame, state, _| {
            state.tick += if frame == 99 { 1000 } else { 0 };
        })
    };
    let found = compare(&game.record(), &desynced(false));
    assert_eq!(found.input_frame, None);
    assert_eq!(first_field(found), (99, Some(600), "race, tick: 600 here, 1600 there".into()));
    let found = compare(&desynced(true), &game.record());
    assert_eq!(first_field(found), (99, Some(100), "race, tick: 1100 here, 100 there".into()));
}

#[test]
fn another_seed_differs_from_the_start() {
    let (here, mut there) = (Match::won(), Match::won());
    there.setup.seed = 4;
    let found = compare(&here.record(), &there.record());
    assert_eq!(first_field(found), (0, Some(0), "race, luck: 3 here, 4 there".into()));
}
