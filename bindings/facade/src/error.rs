use std::fmt::Display;

use hitstop_content::Diagnostics;
use hitstop_core::BuildError;
use hitstop_replay::Rejection;
use hitstop_rollback::StartError;

use crate::records::Code;

/// What the facade's calls return.
pub type Result<T> = std::result::Result<T, Error>;

/// A failure, with a code for the program and a message for its author.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    code: Code,
    message: String,
    diagnostics: Diagnostics,
}

impl Error {
    /// An error whose message names the place and the cause.
    pub fn new(code: Code, message: impl Display) -> Self {
        Self { code, message: message.to_string(), diagnostics: Diagnostics::default() }
    }

    /// What sort of failure it is.
    pub fn code(&self) -> Code {
        self.code
    }

    /// For content that does not load, each error and warning with its place.
    pub fn diagnostics(&self) -> &Diagnostics {
        &self.diagnostics
    }
}

impl From<Diagnostics> for Error {
    fn from(diagnostics: Diagnostics) -> Self {
        Self { code: Code::Content, message: diagnostics.to_string(), diagnostics }
    }
}

impl From<BuildError> for Error {
    /// For content. A setup's error has another code.
    fn from(error: BuildError) -> Self {
        Self::new(Code::Content, error)
    }
}

impl From<StartError> for Error {
    fn from(error: StartError) -> Self {
        let code =
            if matches!(error, StartError::StartState(_)) { Code::State } else { Code::Setup };
        Self::new(code, error)
    }
}

impl From<Rejection> for Error {
    fn from(rejection: Rejection) -> Self {
        Self::new(Code::Replay, rejection)
    }
}
