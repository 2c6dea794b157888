//! From a problem's path of keys to its place in a file.

use std::ops::Range;

use hitstop_core::{Problem, Segment, Severity};

use super::Document;
use crate::tree::{Node, Span, Value, find};
use crate::{Diagnostic, Diagnostics};

/// As far as a path leads.
struct Reached<'n> {
    node: &'n Node,
    /// The node's own key, unless it is an item of a list.
    key: Option<&'n Span>,
    /// The last node on the way that is still read.
    kept: &'n Node,
    /// Whether `node` is the end of the path.
    whole: bool,
    /// Whether it led through a definition that lost a part to an earlier error.
    damaged: bool,
}

impl Document<'_> {
    /// Reports problems whose paths start at `from`, except those that earlier errors caused.
    pub(crate) fn report(&self, from: &Node, problems: &[Problem], diagnostics: &mut Diagnostics) {
        if problems.is_empty() || diagnostics.is_full(Severity::Error) {
            return;
        }
        let mut lost = self.lost_text.clone();
        if diagnostics.has_errors() {
            dropped_names(&self.root, 0, &mut lost);
        }
        for problem in problems.iter().take(MAX_PROBLEMS) {
            let reached = reach(from, &problem.path);
            let follows = match unknown_name(problem) {
                Some(name) => {
                    lost.len() > MAX_SEARCHED_BYTES || mentions(&lost, &name.to_lowercase())
                }
                None => reached.damaged && problem.span.is_none(),
            };
            if !follows && !diagnostics.is_full(problem.severity) {
                diagnostics.push(self.diagnose(problem, &reached));
            }
        }
    }

    /// Drops what the errors among `problems` are about, and says whether there was anything.
    pub(crate) fn drop_causes(&self, problems: &[Problem]) -> bool {
        let errors = problems.iter().filter(|problem| problem.severity == Severity::Error);
        // An index counts the items that are left, so every node is found before any is dropped.
        // An error about a key that was dropped before is its table's, which cannot do without it.
        let nodes = errors.map(|error| reach(&self.root, &error.path).kept);
        let causes: Vec<_> = nodes.filter(|node| node.span.file != usize::MAX).collect();
        causes.iter().for_each(|node| node.drop_out());
        !causes.is_empty()
    }

    /// One problem as a diagnostic, whatever came before.
    pub(crate) fn locate(&self, from: &Node, problem: &Problem) -> Diagnostic {
        self.diagnose(problem, &reach(from, &problem.path))
    }

    fn diagnose(&self, problem: &Problem, reached: &Reached<'_>) -> Diagnostic {
        let diagnostic = if problem.past_limit {
            Diagnostic::past_limit(&problem.message)
        } else {
            Diagnostic::new(problem.severity, &problem.message)
        };
        let node = reached.node;
        let is_table = matches!(node.value, Value::Table(_));
        let span = match reached.key {
            Some(key) if is_table || (problem.in_key && reached.whole) => key.clone(),
            _ => self.inside(node, problem.span.as_ref()).unwrap_or_else(|| node.span.clone()),
        };
        self.place(diagnostic.suggest(problem.nearest.as_deref()), &span)
    }

    /// The place of some bytes of a text, unless escapes have moved them.
    fn inside(&self, node: &Node, bytes: Option<&Range<usize>>) -> Option<Span> {
        let (Value::Text(text), Some(bytes)) = (&node.value, bytes) else { return None };
        let written = self.sources.get(node.span.file)?.text.get(node.span.bytes.clone())?;
        let start = node.span.bytes.start + written.rfind(text.as_str())?;
        Some(Span { file: node.span.file, bytes: start + bytes.start..start + bytes.end })
    }
}

/// Each one may search the lost text, so a flood of them is cut short.
const MAX_PROBLEMS: usize = 2_000;
/// With more text lost than this, any unknown name may be in it.
const MAX_SEARCHED_BYTES: usize = 256 << 10;

fn reach<'n>(from: &'n Node, path: &[Segment]) -> Reached<'n> {
    let mut reached = Reached { node: from, kept: from, key: None, whole: true, damaged: false };
    // Above a definition, a dropped neighbour has no bearing on it.
    let first_own = if from.span.file == usize::MAX { 2 } else { 0 };
    for (depth, segment) in path.iter().enumerate() {
        reached.damaged |= depth >= first_own && reached.node.has_dropped_child();
        let next = match (segment, &reached.node.value) {
            (Segment::Key(key), Value::Table(table)) => {
                find(table, key).map(|entry| (&entry.node, Some(&entry.key_span)))
            }
            (Segment::Index(index), _) => reached.node.items().nth(*index).map(|item| (item, None)),
            _ => None,
        };
        let Some((node, key)) = next else { return Reached { whole: false, ..reached } };
        let is_kept = std::ptr::eq(reached.kept, reached.node) && !node.is_dropped();
        let kept = if is_kept { node } else { reached.kept };
        reached =
            Reached { node, key, kept, damaged: reached.damaged || node.is_dropped(), whole: true };
    }
    reached.damaged |= reached.node.has_dropped_child();
    reached
}

/// The name that a problem says does not exist.
pub(crate) fn unknown_name(problem: &Problem) -> Option<&str> {
    problem.message.strip_prefix("unknown ")?.split('`').nth(1)
}

/// Whether `name` is a whole word of `text`.
fn mentions(text: &str, name: &str) -> bool {
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    text.match_indices(name).any(|(at, _)| {
        !text[..at].ends_with(in_word) && !text[at + name.len()..].starts_with(in_word)
    })
}

/// Appends the names that dropped nodes would have defined.
fn dropped_names(node: &Node, depth: usize, names: &mut String) {
    let Value::Table(table) = &node.value else { return };
    for (key, entry) in table {
        if entry.node.is_dropped() {
            names.extend([" ", &key.to_lowercase()]);
            if depth < 2 {
                inner_names(&entry.node, names);
            }
        } else if depth < 2 {
            dropped_names(&entry.node, depth + 1, names);
        }
    }
}

fn inner_names(node: &Node, names: &mut String) {
    match &node.value {
        Value::Text(text) => names.extend([" ", &text.to_lowercase()]),
        Value::List(items) => items.iter().for_each(|item| inner_names(item, names)),
        Value::Table(table) => {
            for (key, entry) in table {
                names.extend([" ", &key.to_lowercase()]);
                inner_names(&entry.node, names);
            }
        }
        _ => {}
    }
}
