//! What a fuzzer and another process say to each other, a line of JSON at a time.
//!
//! The other process may be an older build, so nothing here may change its form.

use hitstop_core::{Digest, Setup, Simulation};
use serde::{Deserialize, Serialize};

use super::dialect::Dialect;
use crate::trial::straight::Seen;

/// Names the game's type in the other process.
pub(super) const TYPE_VARIABLE: &str = "HITSTOP_FUZZ_SECOND_PROCESS";
/// Names the game in another build, where its type may be called something else.
pub(super) const GAME_VARIABLE: &str = "HITSTOP_FUZZ_OTHER_BUILD";
/// Sets answers apart from whatever else the program prints.
pub(super) const MARK: &str = "hitstop-fuzz answer: ";

/// The first answer, which comes unasked: the latest behaviour, or `None` if there is only one.
pub(super) type Hello = Option<u32>;

/// The first request. Its answer is the rules id, or why the content is refused.
#[derive(Serialize, Deserialize)]
pub(super) struct Greeting {
    pub files: Vec<(String, String)>,
    pub behaviour: u32,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Request {
    pub setup: Setup,
    pub inputs: Vec<Vec<u64>>,
    /// The straight run's, from the start on.
    pub fingerprints: Vec<u64>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Answer {
    Same,
    Differs { played: usize, state: Vec<u8>, output: Vec<String> },
    Failed { frame: Option<usize>, message: String },
}

/// Events, cues and the outcome in the only form that can cross between processes.
pub(super) fn output<G: Simulation>(seen: &Seen<G>, dialect: &Dialect) -> Vec<String> {
    let events = seen.events.iter().map(|event| format!("{event:?}"));
    let cues = seen.cues.iter().map(|cue| format!("{cue:?}"));
    let both = events.chain(cues).map(|text| dialect.write(text));
    both.chain(seen.outcome.iter().map(ToString::to_string)).collect()
}

pub(super) fn fingerprint<G: Simulation>(seen: &Seen<G>, dialect: &Dialect) -> u64 {
    let digest = Digest::of(&[&seen.state, output(seen, dialect).join("\n").as_bytes()].concat());
    u64::from_le_bytes(*digest.as_bytes().first_chunk().expect("a digest has 32 bytes"))
}
