//! Everything that a command prints.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use super::{Failure, OutputFile};

/// Standard output and error. Text is stripped of whatever could steer a terminal, and a closed
/// pipe only silences it, so that the exit status still tells the result.
#[derive(Debug)]
pub(super) struct Console {
    json: bool,
    /// Whether standard output carries a file.
    taken: AtomicBool,
    failed: OnceLock<io::Error>,
}

impl Console {
    pub(super) fn new(json: bool) -> Self {
        Self { json, taken: AtomicBool::new(false), failed: OnceLock::new() }
    }

    /// Sends results to standard error from now on, if they would otherwise end up inside `file`.
    pub(super) fn make_way_for(&self, file: &OutputFile) {
        self.taken.fetch_or(file.shares_standard_output(), Ordering::Relaxed);
    }

    /// Prints a result: `object` as one line with `--json`, and otherwise `text`.
    pub(super) fn result(&self, object: &impl Serialize, text: impl Display) {
        if self.json { self.json(object) } else { self.text(text) }
    }

    /// Prints lines for people, and nothing with `--json`. Line ends pass, so put a name that came
    /// from outside through [`escape`].
    pub(super) fn text(&self, text: impl Display) {
        if !self.json {
            self.write(&escape_lines(&text.to_string()));
        }
    }

    /// Prints one line of JSON.
    pub(super) fn json(&self, object: &impl Serialize) {
        match serde_json::to_string(object) {
            Ok(line) => {
                self.write(&replace(&line, steers, |c| format!("\\u{:04x}", u32::from(c))));
            }
            Err(error) => drop(self.failed.set(error.into())),
        }
    }

    /// Prints a warning or an aside on standard error.
    pub(super) fn note(&self, text: impl Display) {
        // There is nowhere left to report that standard error is broken.
        let _ = writeln!(io::stderr(), "{}", escape_lines(&text.to_string()));
    }

    /// A bar on standard error that shows only on a terminal and clears when dropped. Print under
    /// it through [`ProgressBar::suspend`].
    pub(super) fn progress(&self, total: u64, unit: &'static str) -> ProgressBar {
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {prefix} {msg}");
        ProgressBar::new(total)
            .with_style(style.expect("the template is valid"))
            .with_prefix(unit)
            .with_finish(ProgressFinish::AndClear)
    }

    /// The same for work of unknown length: one line, set as its message.
    pub(super) fn spinner(&self) -> ProgressBar {
        let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
        spinner.enable_steady_tick(std::time::Duration::from_millis(100));
        spinner
    }

    /// Fails if results were lost, other than to a reader that had stopped listening.
    pub(super) fn finish(&self) -> Result<(), Failure> {
        match self.failed.get() {
            Some(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Failure::could_not_run(format_args!("cannot write the results: {error}")))
            }
            _ => Ok(()),
        }
    }

    fn write(&self, lines: &str) {
        if self.taken.load(Ordering::Relaxed) {
            self.note(lines);
        } else if self.failed.get().is_none()
            && let Err(error) = writeln!(io::stdout(), "{lines}")
        {
            let _ = self.failed.set(error);
        }
    }
}

/// Text from outside as one harmless line: control characters become escapes such as `\n`.
pub(super) fn escape(text: impl Display) -> String {
    replace(&text.to_string(), steers, |c| c.escape_default().collect())
}

fn escape_lines(text: &str) -> String {
    replace(text, |c| steers(c) && c != '\n' && c != '\t', |c| c.escape_default().collect())
}

/// Whether a character moves the cursor, starts an escape sequence or reorders text.
fn steers(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn replace(text: &str, unwanted: impl Fn(char) -> bool, with: impl Fn(char) -> String) -> String {
    let mut out = String::with_capacity(text.len());
    for character in text.chars() {
        if unwanted(character) { out.push_str(&with(character)) } else { out.push(character) }
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_steer_the_terminal() {
        assert_eq!(escape("é\x1b[2J\n\u{9b}\u{202e}"), "é\\u{1b}[2J\\n\\u{9b}\\u{202e}");
        assert_eq!(escape_lines("a\r\n\tb"), "a\\r\n\tb");
    }
}
