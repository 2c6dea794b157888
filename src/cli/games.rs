//! Choosing the game that a command runs on.

use std::io;
use std::marker::PhantomData;

use serde_json::Value;

use crate::content::{self, Authored};
use crate::fighter::{Extended, Fighter, FighterGame, Kit};
use crate::lab::Combo;
use crate::{BuildError, Content, Simulation};

/// Work that is generic over the game, for when the game is only known at run time.
pub(super) trait Job {
    type Output;

    fn run<G: Simulation>(self) -> Self::Output;
}

/// A [`Job`] that needs the game's content to be Hitstop's tables.
pub(super) trait AuthoredJob {
    type Output;

    fn run<G: Authored>(self) -> Self::Output;
}

/// The games of one program.
pub(super) trait Games: 'static {
    /// The program's name in its help.
    const PROGRAM: &'static str;

    /// The content to use without `--content`.
    fn default_content() -> Content;

    /// Runs `job` on the game that `content` is for.
    fn for_content<J: Job>(content: &Content, job: J) -> J::Output;

    /// Runs `job` on the game of that [name](Simulation::NAME). An unknown name gets the default
    /// game, whose own check of the name then says what is wrong.
    fn for_name<J: Job>(name: &str, job: J) -> J::Output;

    /// Runs `job` on the game that `content` is for, unless that game reads content its own way.
    fn for_authored<J: AuthoredJob>(_content: &Content, _job: J) -> Option<J::Output> {
        None
    }

    /// The JSON Schema of a content file, if there is one.
    fn schema() -> Option<Value> {
        None
    }

    /// Compiles a fighting game's content, with any Rust that the program adds to the kit.
    fn kit(content: &Content) -> Result<Kit, BuildError> {
        Fighter::load(content)
    }

    /// A combo that was found in that kit, as a replay that this program plays.
    fn replay_of(combo: &Combo, content: &Content, kit: &Kit) -> io::Result<Vec<u8>> {
        combo.replay::<Fighter>(content, kit)
    }

    /// Whether the help lists this command.
    fn offers(_command: &str) -> bool {
        true
    }
}

/// A program that has one game.
pub(super) struct OneGame<G>(PhantomData<G>);

impl<G: Simulation> Games for OneGame<G> {
    const PROGRAM: &'static str = G::NAME;

    fn default_content() -> Content {
        G::default_content()
    }

    fn for_content<J: Job>(_: &Content, job: J) -> J::Output {
        job.run::<G>()
    }

    fn for_name<J: Job>(_: &str, job: J) -> J::Output {
        job.run::<G>()
    }

    fn offers(command: &str) -> bool {
        !["balance", "combos", "frames", "new", "schema", "test"].contains(&command)
    }
}

/// A program that has one game, whose content is Hitstop's tables.
pub(super) struct OneAuthoredGame<G>(PhantomData<G>);

impl<G: Authored> Games for OneAuthoredGame<G> {
    const PROGRAM: &'static str = G::NAME;

    fn default_content() -> Content {
        G::default_content()
    }

    fn for_content<J: Job>(_: &Content, job: J) -> J::Output {
        job.run::<G>()
    }

    fn for_name<J: Job>(_: &str, job: J) -> J::Output {
        job.run::<G>()
    }

    fn for_authored<J: AuthoredJob>(_: &Content, job: J) -> Option<J::Output> {
        Some(job.run::<G>())
    }

    fn schema() -> Option<Value> {
        Some(content::schema::<G>())
    }

    fn offers(command: &str) -> bool {
        !["balance", "combos", "frames", "new"].contains(&command)
    }
}

/// A program that has one game, which extends the fighting kit.
pub(super) struct OneFighterGame<G>(PhantomData<G>);

impl<G: FighterGame> Games for OneFighterGame<G> {
    const PROGRAM: &'static str = G::NAME;

    fn default_content() -> Content {
        G::default_content()
    }

    fn for_content<J: Job>(_: &Content, job: J) -> J::Output {
        job.run::<Extended<G>>()
    }

    fn for_name<J: Job>(_: &str, job: J) -> J::Output {
        job.run::<Extended<G>>()
    }

    fn for_authored<J: AuthoredJob>(_: &Content, job: J) -> Option<J::Output> {
        Some(job.run::<Extended<G>>())
    }

    fn schema() -> Option<Value> {
        Some(content::schema::<Extended<G>>())
    }

    fn kit(content: &Content) -> Result<Kit, BuildError> {
        Extended::<G>::load(content)
    }

    fn replay_of(combo: &Combo, content: &Content, kit: &Kit) -> io::Result<Vec<u8>> {
        combo.replay::<Extended<G>>(content, kit)
    }

    /// Plain `new` would write the arena's starter. With `--fighter` it works all the same.
    fn offers(command: &str) -> bool {
        command != "new"
    }
}
