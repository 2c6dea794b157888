//! All of a content set's files merged into one tree, and definitions read from that.

mod locate;
mod mistake;
mod parse;
mod reader;

use std::cell::Cell;
use std::collections::BTreeMap;

use hitstop_core::Content;

pub(crate) use parse::has_key;
pub(crate) use reader::{Reader, keys_of};

use crate::diagnostic::Source;
use crate::limits::{self, Allowance};
use crate::tree::{Entry, Node, Span, Table, Value, defined_twice};
use crate::{Diagnostic, Diagnostics, table};

/// The top-level tables whose entries ignore case, and can be put together from several files.
const SHARED: [&str; 2] = ["curve", "row"];

#[derive(Debug)]
pub(crate) struct Document<'a> {
    sources: Vec<Source<'a>>,
    pub(crate) root: Node,
    /// The text that syntax errors kept out of the tree, in lower case.
    lost_text: String,
    wasted_reads: Cell<usize>,
}

impl<'a> Document<'a> {
    /// Parses and merges every file. It fails only for content that is past a limit.
    pub(crate) fn new(content: &'a Content, diagnostics: &mut Diagnostics) -> Option<Self> {
        limits::check_sizes(content).map_err(|error| diagnostics.push(error)).ok()?;
        let sources: Vec<_> = content.files().map(|(name, text)| Source::new(name, text)).collect();
        let (mut root, mut lost_text, mut allowance) =
            (Table::new(), String::new(), Allowance::new(content));
        let mut merger = Merger { sources: &sources, spellings: BTreeMap::new() };
        for (file, source) in sources.iter().enumerate() {
            let parse = if source.name.ends_with(".csv") { table::parse } else { parse::parse };
            let parsed = parse(file, source, &mut allowance, diagnostics);
            let parsed = parsed.map_err(|error| diagnostics.push(error)).ok()?;
            lost_text += &parsed.lost_text.to_lowercase();
            merger.merge(&mut root, parsed.table, &[], diagnostics);
        }
        let root = Node::new(Span { file: usize::MAX, bytes: 0..0 }, Value::Table(root));
        Some(Self { sources, root, lost_text, wasted_reads: Cell::new(0) })
    }

    /// Points a diagnostic at a place.
    pub(crate) fn place(&self, diagnostic: Diagnostic, span: &Span) -> Diagnostic {
        match self.sources.get(span.file) {
            Some(source) => diagnostic.at(source, span.bytes.clone()),
            None => diagnostic,
        }
    }
}

struct Merger<'s, 'a> {
    sources: &'s [Source<'a>],
    /// The first spelling of each name in a [`SHARED`] table, by its path in lower case.
    spellings: BTreeMap<Vec<String>, String>,
}

impl Merger<'_, '_> {
    /// Top-level lists are joined and top-level tables are merged. Below that, a name is unique.
    fn merge(&mut self, into: &mut Table, from: Table, path: &[String], all: &mut Diagnostics) {
        let shared = path.first().is_some_and(|top| SHARED.contains(&top.as_str()));
        for (mut key, mut entry) in from {
            let mut inner = [path, std::slice::from_ref(&key)].concat();
            if shared && path.len() == 1 {
                inner[1].make_ascii_lowercase();
                key.clone_from(self.spellings.entry(inner.clone()).or_insert(key.clone()));
            }
            let joins = path.is_empty() || (shared && path.len() == 1);
            if joins && matches!(entry.node.value, Value::Table(_)) && !into.contains_key(&key) {
                let empty = Node::new(entry.node.span.clone(), Value::Table(Table::new()));
                into.insert(key.clone(), Entry::new(entry.key_span.clone(), empty));
            }
            let Some(first) = into.get_mut(&key) else {
                into.insert(key, entry);
                continue;
            };
            match (&mut first.node.value, &mut entry.node.value) {
                (Value::List(list), Value::List(more)) if path.is_empty() => list.append(more),
                (Value::Table(table), Value::Table(more)) if joins => {
                    self.merge(table, std::mem::take(more), &inner, all);
                }
                _ => {
                    let name = [path, &[key]].concat().join(".");
                    let source = &self.sources[entry.key_span.file];
                    let error = defined_twice(&name, &self.sources[first.key_span.file], first);
                    all.push(error.at(source, entry.key_span.bytes));
                }
            }
        }
    }
}
