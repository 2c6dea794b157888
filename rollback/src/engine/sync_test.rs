//! GGRS's sync test, for any game.

use ggrs::{GgrsError, GgrsRequest, SessionBuilder, SyncTestSession};
use hitstop_core::{BuildError, FrameHasher, Input, Player, Setup, Simulation};

use super::Config;

/// How far back each frame rolls.
const DISTANCE: usize = 8;
/// GGRS refuses a window that is not above the distance.
const WINDOW: usize = DISTANCE + 1;

/// Why a [`sync_test`] failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SyncTestError {
    /// The match could not start.
    #[error(transparent)]
    Build(#[from] BuildError),
    /// A frame came out differently when it was run again.
    #[error(
        "frame {frame} came out differently after a rollback: look for state that `save` or \
         `restore` leaves out"
    )]
    #[non_exhaustive]
    Mismatch {
        /// The first such frame.
        frame: u32,
    },
}

/// Plays `frames` frames through a GGRS sync-test session, which rolls back 8 frames on every frame
/// and compares the hash of every save. `input` gives a player's input for the game's next frame.
///
/// It never mispredicts, and cannot see a fault that only occurs in a frame's first run. The
/// fuzzer covers both.
pub fn sync_test<G: Simulation>(
    rules: &G::Rules,
    setup: &Setup,
    frames: u32,
    mut input: impl FnMut(Player, &G) -> G::Input,
) -> Result<(), SyncTestError> {
    let mut game = G::new(rules, setup)?;
    let players = G::players(rules);
    let mut session = start(players).map_err(|error| BuildError::new(error.to_string()))?;
    let mut snapshots: [G::Snapshot; WINDOW + 1] = Default::default();
    let mut hasher = FrameHasher::new();
    // A few frames more, since GGRS compares a frame only after it has run again.
    for _ in 0..frames.saturating_add(DISTANCE as u32 + 3) {
        for player in Player::all(players) {
            let added = session.add_local_input(player.index(), input(player, &game));
            added.expect("every player is local");
        }
        for request in session.advance_frame().map_err(mismatch)? {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    let snapshot = &mut snapshots[frame as usize % (WINDOW + 1)];
                    game.save(snapshot);
                    let hash = *hasher.hash(&game, snapshot).as_bytes();
                    let checksum = u128::from_le_bytes(std::array::from_fn(|index| hash[index]));
                    cell.save(frame, None, Some(checksum));
                }
                GgrsRequest::LoadGameState { frame, .. } => {
                    game.restore(&snapshots[frame as usize % (WINDOW + 1)]);
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    game.step(&inputs.iter().map(|&(input, _)| input).collect::<Vec<_>>());
                }
            }
        }
    }
    Ok(())
}

fn start<I: Input>(players: u8) -> Result<SyncTestSession<Config<I>>, GgrsError> {
    SessionBuilder::new()
        .with_num_players(players.into())?
        .with_max_prediction_window(WINDOW)
        .with_check_distance(DISTANCE)
        .start_synctest_session()
}

fn mismatch(error: GgrsError) -> SyncTestError {
    let GgrsError::MismatchedChecksum { mismatched_frames, .. } = error else {
        unreachable!("every player has an input, yet GGRS says: {error}");
    };
    // GGRS numbers a save by the frame that comes next.
    let first = mismatched_frames.into_iter().min().unwrap_or(0);
    SyncTestError::Mismatch { frame: (first as u32).saturating_sub(1) }
}
