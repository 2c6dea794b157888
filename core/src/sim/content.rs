use std::collections::BTreeMap;

use crate::Behaviour;

/// A game's data as named UTF-8 texts, which is how a replay embeds it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Content {
    files: BTreeMap<String, String>,
    behaviour: Behaviour,
    memory_limit: Option<u64>,
}

impl Content {
    /// The most files that a replay holds.
    pub const MAX_FILES: usize = 10_000;
    /// The most bytes in one file.
    pub const MAX_FILE_BYTES: usize = 4 << 20;
    /// The most bytes in all files together.
    pub const MAX_TOTAL_BYTES: usize = 32 << 20;

    /// No files, under the latest behaviour.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file, replacing one of the same name. The name ends in `.toml` or `.csv`.
    #[must_use]
    pub fn with_file(mut self, name: impl Into<String>, text: impl Into<String>) -> Self {
        self.files.insert(name.into(), text.into());
        self
    }

    /// Plays under another behaviour version.
    #[must_use]
    pub fn with_behaviour(mut self, behaviour: Behaviour) -> Self {
        self.behaviour = behaviour;
        self
    }

    /// Asks the loader to refuse it if loading would take more than about this many bytes, or
    /// if its [world could](crate::RulesBuilder::limit_memory).
    /// Content that is made for the purpose takes some 300 times its size.
    #[must_use]
    pub fn with_memory_limit(mut self, bytes: u64) -> Self {
        self.memory_limit = Some(bytes);
        self
    }

    /// What [`with_memory_limit`](Self::with_memory_limit) set.
    pub fn memory_limit(&self) -> Option<u64> {
        self.memory_limit
    }

    /// Each file's name and text, in name order.
    pub fn files(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.files.iter().map(|(name, text)| (name.as_str(), text.as_str()))
    }

    /// The behaviour version to play under, unless its `[game] behaviour` names an earlier one.
    pub fn behaviour(&self) -> Behaviour {
        self.behaviour
    }
}
