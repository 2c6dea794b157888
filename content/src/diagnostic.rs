//! Errors and warnings that point into a file.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use hitstop_core::{BuildError, Severity};
use serde::Serialize;

/// How many characters of a long line are kept on each side of the place.
const CONTEXT_CHARS: usize = 200;

/// One error or warning. It displays with its source line, as a compiler's does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Diagnostic {
    severity: Severity,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    #[serde(flatten)]
    excerpt: Option<Box<Excerpt>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    suggestion: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
    #[serde(skip)]
    past_limit: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
struct Excerpt {
    line: usize,
    column: usize,
    source: String,
    /// The bytes of `source` to underline.
    #[serde(skip)]
    marked: Range<usize>,
}

impl Diagnostic {
    /// Whether it is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// What is wrong, as one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The file, unless it is about the content as a whole.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// The line and the column in characters, both from 1, unless it is about a whole file.
    pub fn position(&self) -> Option<(usize, usize)> {
        self.excerpt.as_ref().map(|excerpt| (excerpt.line, excerpt.column))
    }

    /// The nearest match to a misspelt name or key.
    pub fn suggestion(&self) -> Option<&str> {
        self.suggestion.as_deref()
    }

    /// Further lines, such as the values that a failed expectation read.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    pub(crate) fn new(severity: Severity, message: impl fmt::Display) -> Self {
        Self {
            severity,
            message: one_line(&message.to_string()),
            file: None,
            excerpt: None,
            suggestion: None,
            notes: Vec::new(),
            past_limit: false,
        }
    }

    pub(crate) fn error(message: impl fmt::Display) -> Self {
        Self::new(Severity::Error, message)
    }

    pub(crate) fn warning(message: impl fmt::Display) -> Self {
        Self::new(Severity::Warning, message)
    }

    /// An error for something that is too large rather than wrong.
    pub(crate) fn past_limit(message: impl fmt::Display) -> Self {
        Self { past_limit: true, ..Self::error(message) }
    }

    pub(crate) fn in_file(self, file: &str) -> Self {
        Self { file: Some(file.to_owned()), ..self }
    }

    pub(crate) fn at(self, source: &Source<'_>, bytes: Range<usize>) -> Self {
        Self { excerpt: Some(source.excerpt(bytes).into()), ..self.in_file(source.name) }
    }

    pub(crate) fn suggest(self, suggestion: Option<impl Into<String>>) -> Self {
        Self { suggestion: suggestion.map(Into::into), ..self }
    }

    pub(crate) fn note(mut self, note: impl fmt::Display) -> Self {
        self.notes.push(one_line(&note.to_string()));
        self
    }

    /// Shows the same line and columns of another text: the file as its author saved it.
    pub(crate) fn quote_from(&mut self, original: &Source<'_>) {
        let Some(excerpt) = &mut self.excerpt else { return };
        let Some(&start) = original.line_starts.get(excerpt.line - 1) else { return };
        let line = original.text[start..].lines().next().unwrap_or_default();
        let byte = |chars| start + line.char_indices().nth(chars).map_or(line.len(), |(at, _)| at);
        let width = excerpt.source[excerpt.marked.clone()].chars().count();
        **excerpt = original.excerpt(byte(excerpt.column - 1)..byte(excerpt.column - 1 + width));
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = if self.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let mut group = Group::with_title(level.primary_title(&self.message));
        let file = self.file.as_deref().map(one_line);
        if let Some(Excerpt { line, source, marked, .. }) = self.excerpt.as_deref() {
            let mark = AnnotationKind::Primary.span(marked.clone());
            let snippet = Snippet::source(source).path(file).line_start(*line);
            group = group.element(snippet.annotation(mark));
        } else if let Some(file) = file {
            group = group.element(Origin::path(file));
        }
        group = group.elements(self.notes.iter().map(|note| Level::NOTE.message(note)));
        if let Some(suggestion) = &self.suggestion {
            let help = format!("did you mean `{}`?", one_line(suggestion));
            group = group.element(Level::HELP.message(help));
        }
        let mut text = Renderer::plain().render(&[group]);
        // The renderer counts columns in what it was given, which is only part of a long line.
        if let Some(Excerpt { line, column, source, marked }) = self.excerpt.as_deref() {
            let counted = source[..marked.start].chars().count() + 1;
            text =
                text.replacen(&format!(":{line}:{counted}\n"), &format!(":{line}:{column}\n"), 1);
        }
        f.write_str(&text)
    }
}

/// Everything found in one run, in the order of files and lines.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    errors: usize,
}

impl Diagnostics {
    /// The most errors that one run keeps, and likewise the most warnings.
    const MAX_COUNT: usize = 500;

    /// Each error and warning.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Diagnostic> {
        self.list.iter()
    }

    /// How many have this severity.
    pub fn count(&self, severity: Severity) -> usize {
        if severity == Severity::Error { self.errors } else { self.list.len() - self.errors }
    }

    /// Whether any is an error.
    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Whether further diagnostics of this severity would be dropped, so that looking is useless.
    pub(crate) fn is_full(&self, severity: Severity) -> bool {
        self.count(severity) >= Self::MAX_COUNT
    }

    pub(crate) fn push(&mut self, mut diagnostic: Diagnostic) {
        if self.is_full(diagnostic.severity) || self.list.contains(&diagnostic) {
            return;
        }
        if self.count(diagnostic.severity) + 1 == Self::MAX_COUNT {
            diagnostic = diagnostic.note(format_args!("only {} are listed", Self::MAX_COUNT));
        }
        self.errors += usize::from(diagnostic.severity == Severity::Error);
        let order = |one: &Diagnostic| (one.file.clone(), one.position());
        let place = self.list.partition_point(|other| order(other) <= order(&diagnostic));
        self.list.insert(place, diagnostic);
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Self {
        let mut all = Self::default();
        all.push(diagnostic);
        all
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let texts: Vec<_> = self.iter().map(ToString::to_string).collect();
        f.write_str(&texts.join("\n\n"))
    }
}

impl std::error::Error for Diagnostics {}

impl From<Diagnostics> for BuildError {
    /// The errors alone, as text.
    fn from(mut diagnostics: Diagnostics) -> Self {
        diagnostics.list.retain(|one| one.severity == Severity::Error);
        if diagnostics.iter().any(|one| one.past_limit) {
            Self::past_limit(diagnostics.to_string())
        } else {
            Self::new(diagnostics.to_string())
        }
    }
}

/// A file's text, indexed by line.
#[derive(Debug)]
pub(crate) struct Source<'a> {
    pub(crate) name: &'a str,
    pub(crate) text: &'a str,
    line_starts: Vec<usize>,
}

impl<'a> Source<'a> {
    pub(crate) fn new(name: &'a str, text: &'a str) -> Self {
        let text = text.trim_start_matches('\u{feff}');
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1));
        Self { name, text, line_starts: line_starts.collect() }
    }

    /// The line that holds a byte, from 1.
    pub(crate) fn line_of(&self, byte: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= byte)
    }

    fn excerpt(&self, bytes: Range<usize>) -> Excerpt {
        let start = self.text.floor_char_boundary(bytes.start);
        let line = self.line_of(start);
        let before = &self.text[self.line_starts[line - 1]..start];
        let shown = before.char_indices().nth_back(CONTEXT_CHARS).map_or(0, |(at, _)| at);
        let mut source = before[shown..].to_owned();
        let first = source.len();
        let rest = self.text[start..].chars().take_while(|c| !matches!(c, '\r' | '\n'));
        source.extend(rest.take(CONTEXT_CHARS));
        let end = source.floor_char_boundary(first + bytes.end.saturating_sub(start));
        Excerpt { line, column: before.chars().count() + 1, source, marked: first..end }
    }
}

/// Keeps a message that quotes its author's text to one line of bounded length.
fn one_line(text: &str) -> String {
    let mut line = String::new();
    for character in text.chars() {
        if line.len() > 1_000 {
            return line + "...";
        } else if character.is_control() {
            line.extend(character.escape_default());
        } else {
            line.push(character);
        }
    }
    line
}
