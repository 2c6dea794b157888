//! How a command ends.

use std::fmt::Display;
use std::io;
use std::path::Path;
use std::process::ExitCode;

use super::Console;

/// The end of a command that ran and has printed its results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    /// Exit 0.
    Well,
    /// Exit 1: a verdict other than valid, a content error, a failed scenario or match.
    Finding,
    /// Exit 2.
    CouldNotRun,
}

impl Status {
    pub(super) fn finding_if(found: bool) -> Self {
        if found { Self::Finding } else { Self::Well }
    }

    pub(super) fn exit_code(self) -> ExitCode {
        ExitCode::from(self as u8)
    }
}

/// The end of a command that stopped early, and why. The message may span lines.
#[derive(Debug)]
pub(super) struct Failure {
    status: Status,
    message: String,
}

impl Failure {
    /// Exit 1.
    pub(super) fn finding(message: impl Display) -> Self {
        Self { status: Status::Finding, message: message.to_string() }
    }

    /// Exit 2.
    pub(super) fn could_not_run(message: impl Display) -> Self {
        Self { status: Status::CouldNotRun, message: message.to_string() }
    }

    /// Exit 2, as "cannot `verb` `path`: cause".
    pub(super) fn io(verb: &str, path: &Path, error: &io::Error) -> Self {
        Self::could_not_run(format_args!("cannot {verb} {}: {error}", path.display()))
    }

    /// Prints the message on standard error.
    pub(super) fn report(self, console: &Console) -> Status {
        // Content diagnostics bring their own label.
        let labelled = self.message.starts_with("error: ");
        console.note(format_args!("{}{}", if labelled { "" } else { "error: " }, self.message));
        self.status
    }
}
