use std::io;
use std::path::{Path, PathBuf};

use hitstop_core::BuildError;

/// Why the fuzzer could not run. What it finds in a game is a [`Failure`](crate::Failure) instead.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The game refused the content or the setup.
    #[error(transparent)]
    Build(#[from] BuildError),
    /// A case or a replay is damaged, or does not fit this game.
    #[error("{0}")]
    Unusable(String),
    /// A file or folder could not be read or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// Which one.
        path: PathBuf,
        /// Why not.
        cause: io::Error,
    },
    /// A thread or the second process did not start.
    #[error("{0}")]
    Start(String),
}

impl Error {
    pub(crate) fn file(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::File { path: path.to_owned(), cause }
    }

    pub(crate) fn thread(cause: io::Error) -> Self {
        Self::Start(format!("cannot start a thread: {cause}"))
    }
}
