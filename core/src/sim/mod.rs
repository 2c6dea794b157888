//! What replays, netplay and the fuzzer know about a game.

mod content;
mod masher;
mod outcome;
mod setup;
mod state;
pub mod view;

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use content::Content;
pub use outcome::Outcome;
pub use setup::{BuildError, Player, Setup};
pub use state::{FrameHasher, SimulationExt};

use crate::{Behaviour, Cue, DecodeError, Decoder, Digest, Encoder, Tags};

/// A deterministic game: the same rules, setup and inputs give the same state on every machine.
///
/// Frames count from 0, and frame N's hash is of the state after input N. Only the items without
/// a default are needed; the rest feed presentation, bots and tools.
pub trait Simulation: Sized + Send + 'static {
    /// The name in this game's replays and handshakes.
    const NAME: &'static str;
    /// Raise it when the game's own code changes how it plays. Replays and peers of another
    /// version are refused.
    const VERSION: u32 = 1;

    /// Compiled content: immutable, and shared by every match.
    type Rules: Send + Sync + 'static;
    /// One player's input for one tick. Every bit pattern must be legal.
    type Input: Input;
    /// A copy of everything that changes, in any layout. It is reused, and may be restored into
    /// any match of the same rules and setup.
    type Snapshot: Default + Send;
    /// Something that happened during a tick.
    type Event: Clone + PartialEq + Debug + Send;

    /// Compiles content, which is untrusted.
    fn load(content: &Content) -> Result<Self::Rules, BuildError>;

    /// A hash of everything in the rules that can affect play.
    fn rules_id(rules: &Self::Rules) -> Digest;

    /// How many players a match has.
    fn players(rules: &Self::Rules) -> u8;

    /// Starts a match. The setup is untrusted.
    fn new(rules: &Self::Rules, setup: &Setup) -> Result<Self, BuildError>;

    /// Runs one tick, with one input for each player.
    fn step(&mut self, inputs: &[Self::Input]);

    /// Copies the state into `snapshot`, whatever that held.
    fn save(&self, snapshot: &mut Self::Snapshot);

    /// Returns to a saved state.
    fn restore(&mut self, snapshot: &Self::Snapshot);

    /// Writes all of a saved state. It takes a snapshot because a frame is no longer live once it
    /// is final; `self` only supplies the rules.
    fn encode(&self, snapshot: &Self::Snapshot, out: &mut Encoder);

    /// Replaces the state with what [`encode`](Self::encode) wrote, refusing values that `step`
    /// could not cope with. Call it through [`SimulationExt::load_state`], which undoes a failure.
    fn decode(&mut self, input: &mut Decoder<'_>) -> Result<(), DecodeError>;

    /// The result, once there is one. It never changes afterwards, whatever the input.
    fn outcome(&self) -> Option<Outcome>;

    /// The result from the moment that nothing can change it, such as the deciding blow, while an
    /// outro may still play. It is what [`outcome`](Self::outcome) will be, whatever the input. A
    /// match counts from here, so leaving during the outro changes nothing.
    fn decision(&self) -> Option<Outcome> {
        self.outcome()
    }

    /// The events of the last `step`, in order. They mean nothing after a restore or a decode.
    fn events(&self) -> &[Self::Event] {
        &[]
    }

    /// The cues of the last `step`, in order.
    fn cues(&self) -> &[Cue] {
        &[]
    }

    /// Appends the cues that should be playing in this state, each in the while-active phase.
    fn lasting_cues(&self, _out: &mut Vec<Cue>) {}

    /// The names of the tags that cues carry.
    fn tags(&self) -> Option<&Tags> {
        None
    }

    /// The content to use when none is given.
    fn default_content() -> Content {
        Content::new()
    }

    /// Ticks a second, from 1 to 1,000.
    fn tick_rate(_rules: &Self::Rules) -> u32 {
        60
    }

    /// The behaviour version that the rules play under, for a replay to state. `None` stands for
    /// that of the [`Content`] which they were loaded from.
    fn behaviour(_rules: &Self::Rules) -> Option<Behaviour> {
        None
    }

    /// The work that the last `step` did, where a unit is roughly an effect's application. A
    /// verifier adds it up to refuse content that is made to be slow.
    fn work(&self) -> u64 {
        1
    }

    /// A seeded computer player, if the game has one.
    fn bot(&self, _player: Player, _seed: u64) -> Option<Box<dyn Bot<Self>>> {
        None
    }

    /// What a player can [pick](Setup::picks), such as characters.
    fn choices(_rules: &Self::Rules) -> Vec<String> {
        Vec::new()
    }

    /// Whether a ranked match may have this [pick](Setup::picks), which [`new`](Self::new) has
    /// accepted. By default it must be one of the [choices](Self::choices), in any case, if the
    /// game lists any.
    fn is_legal_pick(rules: &Self::Rules, _player: Player, pick: &str) -> bool {
        let choices = Self::choices(rules);
        choices.is_empty() || choices.iter().any(|choice| choice.eq_ignore_ascii_case(pick))
    }

    /// Checks what must hold in every state, and says what does not.
    fn check_invariants(&self) -> Result<(), String> {
        Ok(())
    }

    /// The game's symmetry, if no player's slot is favoured.
    fn mirror() -> Option<Box<dyn Mirror<Self>>> {
        None
    }

    /// The abilities, effects or other features that play can [reach](view::EventView::reaches).
    fn features(_rules: &Self::Rules) -> Vec<String> {
        Vec::new()
    }

    /// An event in words.
    fn describe(&self, event: &Self::Event) -> view::EventView {
        view::EventView::new("event", format!("{event:?}"))
    }

    /// An input in words, such as `6 P`.
    fn describe_input(&self, input: Self::Input) -> String {
        format!("{:#x}", input.to_bits())
    }

    /// A player's input in this state as their move list has it, where that differs from
    /// [`describe_input`](Self::describe_input): `6 P` for forward, whichever way they face. The
    /// viewer joins a run of such numpad words into one, as `236P`.
    fn describe_input_of(&self, _player: Player, input: Self::Input) -> String {
        self.describe_input(input)
    }

    /// Shapes to draw, if the game has a stage.
    fn scene(&self) -> Option<view::Scene> {
        None
    }

    /// What is on each actor, and why.
    fn actors(&self) -> Vec<view::ActorView> {
        Vec::new()
    }
}

/// A player's input for one tick: `u8`, `u16`, `u32` or `u64`, because the network needs a
/// constant size.
pub trait Input:
    sealed::Sealed + Copy + Eq + Default + Debug + Send + Sync + Serialize + DeserializeOwned + 'static
{
    /// The size in bytes.
    const BYTES: usize;

    /// The input, widened.
    fn to_bits(self) -> u64;

    /// The input made of the lowest bits of `bits`.
    fn from_bits(bits: u64) -> Self;
}

mod sealed {
    pub trait Sealed {}
}

macro_rules! inputs {
    ($($type:ty),*) => {$(
        impl sealed::Sealed for $type {}
        impl Input for $type {
            const BYTES: usize = size_of::<Self>();
            fn to_bits(self) -> u64 {
                self.into()
            }
            fn from_bits(bits: u64) -> Self {
                bits as Self
            }
        }
    )*};
}

inputs!(u8, u16, u32, u64);

/// A computer player. It lives outside the state and acts through inputs alone, so under rollback
/// it sees predicted states, as a person does.
pub trait Bot<G: Simulation>: Send {
    /// The input for the next tick.
    fn input(&mut self, game: &G) -> G::Input;
}

/// A symmetry: the mirrored setup, given the mirrored inputs, must reach the mirrored state on
/// every tick.
pub trait Mirror<G: Simulation> {
    /// The setup with the players' slots swapped.
    fn setup(&self, rules: &G::Rules, setup: &Setup) -> Setup;

    /// Turns one tick's inputs into those of the mirrored match.
    fn inputs(&self, inputs: &mut [G::Input]);

    /// Checks that two states are mirror images, and says where they are not.
    fn compare(&self, game: &G, mirrored: &G) -> Result<(), String>;
}
