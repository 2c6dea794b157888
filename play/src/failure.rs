//! Why a mode could not start.

use std::fmt::{self, Display};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Failure {
    text: String,
    pub(crate) exit_code: u8,
}

impl Failure {
    /// Something is wrong with the content or the replay.
    pub(crate) fn finding(cause: impl Display) -> Self {
        Self { text: cause.to_string(), exit_code: 1 }
    }

    /// Something is wrong with the flags or the machine.
    pub(crate) fn could_not_run(cause: impl Display) -> Self {
        Self { text: cause.to_string(), exit_code: 2 }
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = if self.text.starts_with("error") || self.text.starts_with("warning") {
            ""
        } else {
            "error: "
        };
        write!(f, "{prefix}{}", printable(&self.text))
    }
}

/// Text that may quote a file or another machine, with nothing in it that steers a terminal.
pub(crate) fn printable(text: impl Display) -> String {
    let steers = |character: char| {
        character.is_control() && character != '\n'
            || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.to_string().trim_end().replace('\t', " ").replace(steers, "\u{fffd}")
}
