//! GGRS's sync test, and what it can and cannot see.

use hitstop_core::{Rng, Setup, Simulation};
use hitstop_rollback::{SyncTestError, sync_test};

use crate::brawl::{Brawl, content};

fn run(rules: &str, faults: &str) -> Result<(), SyncTestError> {
    let (rules, mut rng) = (Brawl::load(&content(rules, faults)).unwrap(), Rng::new(1));
    let setup = Setup::new(1).with_endless(true);
    sync_test::<Brawl>(&rules, &setup, 200, |_, _| rng.next_u64() as u16)
}

#[test]
fn a_sound_game_passes() {
    assert_eq!((run("", ""), run("players=4", "")), (Ok(()), Ok(())));
}

#[test]
fn an_unsaved_field_is_caught_on_its_frame() {
    for planted in [50, 199] {
        let found = run("", &format!("unsaved={planted}"));
        assert!(
            matches!(found, Err(SyncTestError::Mismatch { frame, .. }) if frame == planted),
            "{found:?}"
        );
    }
    assert!(run("", "unsaved=0").is_err());
}

/// Two machines do catch it: see the desync tests.
#[test]
fn a_fault_in_a_frames_first_run_is_missed() {
    assert_eq!(run("", "first_run=50"), Ok(()));
}
