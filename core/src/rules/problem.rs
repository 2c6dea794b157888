//! What is wrong with definitions, addressed by key so that a loader can find the line.

use std::fmt;
use std::ops::{Deref, Range};

/// An error or a warning about a definition.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// Whether it stops the rules from being built.
    pub severity: Severity,
    /// What is wrong, and what to do.
    pub message: String,
    /// The keys that lead to it from the top of the content. The last may be one that is missing.
    pub path: Vec<Segment>,
    /// Whether it is about the path's last key, and not that key's value.
    pub in_key: bool,
    /// The bytes that it is about, if the value is a formula.
    pub span: Option<Range<usize>>,
    /// The known name that is closest to a misspelt one.
    pub nearest: Option<String>,
    /// Whether the content is too large rather than wrong.
    pub past_limit: bool,
}

/// How bad a [`Problem`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// It is certain to go wrong.
    Error,
    /// It may go wrong.
    Warning,
}

/// One step of a [`Problem`]'s path.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(clippy::exhaustive_enums, reason = "content has only tables and lists")]
pub enum Segment {
    /// Into a table.
    Key(String),
    /// Into a list.
    Index(usize),
}

impl From<&str> for Segment {
    fn from(key: &str) -> Self {
        Self::Key(key.to_owned())
    }
}

impl From<usize> for Segment {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

impl Problem {
    /// An error at a path.
    pub fn error(
        path: impl IntoIterator<Item = impl Into<Segment>>,
        message: impl Into<String>,
    ) -> Self {
        Self {
            severity: Severity::Error,
            message: message.into(),
            path: path.into_iter().map(Into::into).collect(),
            in_key: false,
            span: None,
            nearest: None,
            past_limit: false,
        }
    }

    /// A warning at a path.
    pub fn warning(
        path: impl IntoIterator<Item = impl Into<Segment>>,
        message: impl Into<String>,
    ) -> Self {
        Self { severity: Severity::Warning, ..Self::error(path, message) }
    }
}

impl fmt::Display for Problem {
    /// As `effect.burn.modifiers[0].attribute: ...`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (place, segment) in self.path.iter().enumerate() {
            match segment {
                Segment::Key(key) if place == 0 => write!(f, "{}", key.escape_debug())?,
                Segment::Key(key) => write!(f, ".{}", key.escape_debug())?,
                Segment::Index(index) => write!(f, "[{index}]")?,
            }
        }
        write!(f, "{}{}", if self.path.is_empty() { "" } else { ": " }, self.message)?;
        self.nearest
            .iter()
            .try_for_each(|name| write!(f, "; did you mean `{}`?", name.escape_debug()))
    }
}

/// Every [`Problem`] of definitions that have at least one error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problems(pub(super) Vec<Problem>);

impl Deref for Problems {
    type Target = [Problem];

    fn deref(&self) -> &[Problem] {
        &self.0
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Problems {}

/// Collects problems while a compiler walks definitions.
#[derive(Debug, Default)]
pub(crate) struct Report {
    pub(crate) path: Vec<Segment>,
    problems: Vec<Problem>,
    errors: usize,
}

impl Report {
    /// After this many of a severity, more would not help, and finding them takes time.
    const MAX_PROBLEMS: usize = 200;

    pub(crate) fn error(&mut self, message: impl Into<String>) -> &mut Problem {
        self.errors += 1;
        self.push(Problem::error(self.path.clone(), message))
    }

    pub(crate) fn warn(&mut self, message: impl Into<String>) {
        if self.problems.len() - self.errors < Self::MAX_PROBLEMS {
            self.push(Problem::warning(self.path.clone(), message));
        }
    }

    /// Refuses a count above a limit, and says whether it is within it.
    pub(crate) fn limit(&mut self, what: &str, count: usize, most: usize) -> bool {
        if count > most {
            self.error(format!("{count} {what} is past the limit of {most}")).past_limit = true;
        }
        count <= most
    }

    pub(crate) fn unknown(&mut self, unknown: super::Unknown) -> &mut Problem {
        let problem = self.error(unknown.message);
        problem.nearest = unknown.nearest;
        problem
    }

    pub(crate) fn is_full(&self) -> bool {
        self.errors >= Self::MAX_PROBLEMS
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Whether there is an error in this top-level table.
    pub(crate) fn has_error_under(&self, table: &str) -> bool {
        let table = Segment::from(table);
        let mut errors = self.problems.iter().filter(|one| one.severity == Severity::Error);
        errors.any(|error| error.path.first() == Some(&table))
    }

    /// The warnings, or everything if there is an error.
    pub(crate) fn finish(mut self) -> Result<Vec<Problem>, Problems> {
        if self.is_full() {
            self.path.clear();
            self.error(format!("stopped after {} errors", Self::MAX_PROBLEMS));
        }
        if self.has_errors() { Err(Problems(self.problems)) } else { Ok(self.problems) }
    }

    fn push(&mut self, problem: Problem) -> &mut Problem {
        let index = self.problems.len();
        self.problems.push(problem);
        &mut self.problems[index]
    }
}
