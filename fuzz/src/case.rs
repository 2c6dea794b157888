//! One run as plain data, and its file.

use std::fmt::{self, Write as _};
use std::fs::File;
use std::io::Read;
use std::path::Path;

use hitstop_core::{Input, Setup, Simulation};
use serde::{Deserialize, Serialize};

use crate::Error;

const FORMAT_VERSION: u32 = 1;
const MAX_FILE_BYTES: u64 = 256 << 20;
/// A case cannot make a test sleep for longer than this in all.
const MAX_PAUSE_MS: u64 = 5000;

/// A setup, every player's inputs, and a schedule of rollbacks and other disturbances.
///
/// A case holds no content and no hashes, so it stays a regression test while the game changes.
#[derive(Clone, PartialEq, Eq)]
pub struct Case {
    pub(crate) game: String,
    pub(crate) setup: Setup,
    pub(crate) frames: Vec<Frame>,
}

/// One frame's inputs, and what is done to the game just before them. Each check that plays the
/// match again heeds its own disturbance only.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Frame {
    #[serde(default, skip_serializing_if = "is_zero")]
    pub pause_ms: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rollback: Option<Rollback>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decode_into: Option<Target>,
    pub inputs: Vec<u64>,
}

/// Save, play `predicted`, and restore.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Rollback {
    pub predicted: Vec<Vec<u64>>,
    pub into: Target,
}

/// The match that receives a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Target {
    /// One that has been played on.
    Used,
    /// One that has just been built.
    Fresh,
}

fn is_zero(value: &u32) -> bool {
    *value == 0
}

impl Case {
    pub(crate) fn new<G: Simulation>(setup: Setup, frames: Vec<Frame>) -> Self {
        Self { game: G::NAME.to_owned(), setup, frames }
    }

    /// Reads a case that [`Failure::save`](crate::Failure::save) wrote.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
            .map_err(Error::file(path))?;
        Self::parse(&bytes).map_err(|cause| Error::Unusable(format!("{}: {cause}", path.display())))
    }

    /// The match's setup.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// How many frames the match has.
    pub fn frames(&self) -> u32 {
        self.frames.len() as u32
    }

    /// How many further frames are predicted and then rolled back.
    pub fn predicted_frames(&self) -> u32 {
        let rollbacks = self.frames.iter().filter_map(|frame| frame.rollback.as_ref());
        rollbacks.map(|rollback| rollback.predicted.len() as u32).sum()
    }

    /// Each frame's inputs, in slot order.
    pub fn inputs<I: Input>(&self) -> impl Iterator<Item = Vec<I>> {
        self.frames.iter().map(|frame| typed(&frame.inputs))
    }

    /// The text of the case's file: JSON, with one frame a line.
    pub fn to_json(&self) -> String {
        let mut text = format!(
            "{{\n  \"hitstop_fuzz_case\": {FORMAT_VERSION},\n  \"game\": {},\n  \"setup\": {},\n  \"frames\": [",
            json(&self.game),
            json(&self.setup),
        );
        for (index, frame) in self.frames.iter().enumerate() {
            let _ = write!(text, "{}\n    {}", if index == 0 { "" } else { "," }, json(frame));
        }
        text + "\n  ]\n}\n"
    }

    fn parse(bytes: &[u8]) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Version {
            hitstop_fuzz_case: u32,
        }

        #[derive(Deserialize)]
        struct Body {
            game: String,
            setup: Setup,
            frames: Vec<Frame>,
        }

        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(format!("it is past the limit of {} MiB", MAX_FILE_BYTES >> 20));
        }
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let damaged = |cause| format!("not a fuzzer's case: {cause}");
        match serde_json::from_slice::<Version>(bytes).map_err(damaged)?.hitstop_fuzz_case {
            FORMAT_VERSION => {
                let Body { game, setup, frames } =
                    serde_json::from_slice(bytes).map_err(damaged)?;
                Ok(Self { game, setup, frames })
            }
            other => Err(format!("its format is version {other}; this build reads version 1")),
        }
    }

    /// Checks that `G` can play this case with that many players.
    pub(crate) fn validate<G: Simulation>(&self, players: usize) -> Result<(), String> {
        if self.game != G::NAME {
            return Err(format!("the case is for the game {:?}, not {:?}", self.game, G::NAME));
        }
        if self.pause_ms() > MAX_PAUSE_MS {
            return Err(format!("the case's pauses are past the limit of {MAX_PAUSE_MS} ms"));
        }
        for (index, frame) in self.frames.iter().enumerate() {
            for row in frame.rows() {
                if row.len() != players {
                    let count = row.len();
                    return Err(format!("frame {index} has {count} inputs for {players} players"));
                }
                if let Some(bits) = row.iter().find(|&&b| G::Input::from_bits(b).to_bits() != b) {
                    return Err(format!("frame {index}: {bits} is too large for an input"));
                }
            }
        }
        Ok(())
    }

    pub(crate) fn pause_ms(&self) -> u64 {
        self.frames.iter().map(|frame| u64::from(frame.pause_ms)).sum()
    }
}

impl fmt::Debug for Case {
    /// As its file, so that a case which proptest prints can be saved and rerun.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_json())
    }
}

impl Frame {
    pub(crate) fn new(inputs: Vec<u64>) -> Self {
        Self { inputs, ..Self::default() }
    }

    /// The predicted inputs, then the real ones.
    pub(crate) fn rows(&self) -> impl Iterator<Item = &Vec<u64>> {
        self.rollback.iter().flat_map(|rollback| &rollback.predicted).chain([&self.inputs])
    }

    pub(crate) fn rows_mut(&mut self) -> impl Iterator<Item = &mut Vec<u64>> {
        let predicted = self.rollback.iter_mut().flat_map(|rollback| &mut rollback.predicted);
        predicted.chain([&mut self.inputs])
    }
}

pub(crate) fn typed<I: Input>(row: &[u64]) -> Vec<I> {
    row.iter().map(|&bits| I::from_bits(bits)).collect()
}

pub(crate) fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every map has text keys")
}
