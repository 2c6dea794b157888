//! The worst case of rollback on every frame: a GGRS sync test at distance 8.

use std::marker::PhantomData;

use ggrs::{Config, GameStateCell, GgrsRequest, SessionBuilder, SyncTestSession};

use super::Contender;
use super::workload::Sums;

pub(super) const DISTANCE: usize = 8;
/// GGRS refuses a window that is not above the distance.
pub(crate) const WINDOW: usize = DISTANCE + 1;
pub(crate) const PLAYERS: usize = 2;

pub(crate) fn start<C: Config>() -> SyncTestSession<C> {
    let builder = SessionBuilder::new().with_num_players(PLAYERS).expect("there are players");
    let builder = builder.with_max_prediction_window(WINDOW).with_check_distance(DISTANCE);
    builder.start_synctest_session().expect("the window is above the distance")
}

/// A game as GGRS drives it.
pub(crate) trait Game: 'static {
    /// What it leaves in GGRS's cells.
    type Saved: Clone + Send + Sync;

    /// Gives what goes in the cell, and the checksum.
    fn save(&mut self, frame: usize) -> (Option<Self::Saved>, Option<u128>);

    fn load(&mut self, frame: usize, cell: &GameStateCell<Self::Saved>);

    fn step(&mut self);

    fn sums(&self) -> Sums;
}

pub(crate) struct SyncTest<G: Game> {
    session: SyncTestSession<Settings<G>>,
    game: G,
}

impl<G: Game> SyncTest<G> {
    pub(crate) fn new(game: G) -> Self {
        Self { session: start(), game }
    }
}

impl<G: Game> Contender for SyncTest<G> {
    fn frame(&mut self) {
        for player in 0..PLAYERS {
            self.session.add_local_input(player, 0).expect("every player is local");
        }
        for request in self.session.advance_frame().expect("a frame comes out the same again") {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    let (saved, checksum) = self.game.save(frame as usize);
                    cell.save(frame, saved, checksum);
                }
                GgrsRequest::LoadGameState { cell, frame } => self.game.load(frame as usize, &cell),
                GgrsRequest::AdvanceFrame { .. } => self.game.step(),
            }
        }
    }

    fn sums(&mut self) -> Sums {
        self.game.sums()
    }
}

struct Settings<G>(PhantomData<fn(G)>);

impl<G: Game> Config for Settings<G> {
    type Input = u8;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = G::Saved;
    type Address = ();
}
