use std::collections::BTreeMap;
use std::fmt;

use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize};

/// A player's slot. Code indexes slots from 0; people count players from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Player(u8);

impl Player {
    /// The most players in a match.
    pub const MAX_COUNT: u8 = crate::rules::tables::MAX_PLAYERS;

    /// The player whose input is `inputs[index]`.
    pub const fn from_index(index: u8) -> Self {
        Self(index)
    }

    /// The first `count` players.
    pub fn all(count: u8) -> impl Iterator<Item = Self> {
        (0..count).map(Self)
    }

    /// The slot, from 0.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The number that people see, from 1.
    pub const fn number(self) -> u32 {
        self.0 as u32 + 1
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "player {}", self.number())
    }
}

impl Serialize for Player {
    /// As its number, from 1.
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.number().serialize(serializer)
    }
}

/// What, beside the rules, decides a match before its first input.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Setup {
    /// Seeds every random draw.
    pub seed: u64,
    /// Each player's choice, such as a character, in slot order. A missing or empty one is the
    /// game's default.
    pub picks: Vec<String>,
    /// Play on for ever: rounds repeat and there is no outcome.
    pub endless: bool,
    /// Settings that the game defines.
    pub options: BTreeMap<String, String>,
    /// What every machine and the replay should know, such as a stage, colours or a ladder's
    /// ticket. A game must not let them affect play.
    pub labels: BTreeMap<String, String>,
}

impl Setup {
    /// The most [`labels`](Self::labels).
    pub const MAX_LABELS: usize = 32;
    /// The most bytes in all the labels' names and values together.
    pub const MAX_LABEL_BYTES: usize = 4096;

    /// The default match for a seed.
    pub fn new(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    /// Sets [`picks`](Self::picks).
    #[must_use]
    pub fn with_picks(mut self, picks: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.picks = picks.into_iter().map(Into::into).collect();
        self
    }

    /// Sets [`endless`](Self::endless).
    #[must_use]
    pub fn with_endless(mut self, endless: bool) -> Self {
        self.endless = endless;
        self
    }

    /// Sets one of the [`options`](Self::options).
    #[must_use]
    pub fn with_option(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.options.insert(name.into(), value.into());
        self
    }

    /// Sets one of the [`labels`](Self::labels).
    #[must_use]
    pub fn with_label(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.labels.insert(name.into(), value.into());
        self
    }

    /// Checks that the labels have names and are within their limits, as replays and netplay need.
    pub fn check_labels(&self) -> Result<(), BuildError> {
        let count = self.labels.len();
        let bytes: usize = self.labels.iter().map(|(name, value)| name.len() + value.len()).sum();
        if count > Self::MAX_LABELS {
            let limit = Self::MAX_LABELS;
            Err(BuildError::past_limit(format!("{count} labels are past the limit of {limit}")))
        } else if bytes > Self::MAX_LABEL_BYTES {
            let limit = Self::MAX_LABEL_BYTES;
            let message = format!("labels of {bytes} bytes are past the limit of {limit}");
            Err(BuildError::past_limit(message))
        } else if self.labels.contains_key("") {
            Err(BuildError::new("a label has no name"))
        } else {
            Ok(())
        }
    }

    /// What a player chose, or `None` for the default.
    pub fn pick(&self, player: Player) -> Option<&str> {
        self.picks.get(player.index()).map(String::as_str).filter(|pick| !pick.is_empty())
    }
}

impl Serialize for Setup {
    /// Text leaves out `labels` if there are none. A binary format cannot, as it names no fields.
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { seed, picks, endless, options, labels } = self;
        let with_labels = !(labels.is_empty() && serializer.is_human_readable());
        let mut object = serializer.serialize_struct("Setup", 4 + usize::from(with_labels))?;
        object.serialize_field("seed", seed)?;
        object.serialize_field("picks", picks)?;
        object.serialize_field("endless", endless)?;
        object.serialize_field("options", options)?;
        if with_labels {
            object.serialize_field("labels", labels)?;
        }
        object.end()
    }
}

/// Content or a setup from which no match can be built.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct BuildError {
    message: String,
    past_limit: bool,
}

impl BuildError {
    /// An error that names the place and the cause. It may span lines.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), past_limit: false }
    }

    /// An error for something that is too large rather than wrong. The message names the limit.
    pub fn past_limit(message: impl Into<String>) -> Self {
        Self { message: message.into(), past_limit: true }
    }

    /// Whether it was made by [`past_limit`](Self::past_limit).
    pub fn is_past_limit(&self) -> bool {
        self.past_limit
    }
}

impl From<crate::Problems> for BuildError {
    fn from(problems: crate::Problems) -> Self {
        match problems.iter().any(|problem| problem.past_limit) {
            true => Self::past_limit(problems.to_string()),
            false => Self::new(problems.to_string()),
        }
    }
}
