//! All of a content set's files as one tree, in which every value knows its place.

mod locate;
mod mistake;
mod parse;
mod reader;

use std::cell::{Cell, OnceCell};
use std::collections::BTreeMap;
use std::ops::Range;

use hitstop_core::Content;

pub(crate) use parse::has_key;
pub(crate) use reader::{Reader, keys_of};

use crate::diagnostic::Source;
use crate::limits::{self, Allowance};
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

#[derive(Clone, Debug)]
pub(crate) struct Span {
    pub(crate) file: usize,
    pub(crate) bytes: Range<usize>,
}

#[derive(Debug)]
pub(crate) struct Node {
    pub(crate) span: Span,
    pub(crate) value: Value,
    /// It has been reported, and everything now carries on as if it were not there.
    dropped: Cell<bool>,
}

#[derive(Debug)]
pub(crate) enum Value {
    Text(String),
    Integer(i64),
    /// Sign, digits and point.
    Decimal(String),
    Flag(bool),
    List(Vec<Node>),
    Table(Table),
    /// Valid TOML that no key accepts, in words.
    Unusable(&'static str),
}

pub(crate) type Table = BTreeMap<String, Entry>;

#[derive(Debug)]
pub(crate) struct Entry {
    pub(crate) key_span: Span,
    pub(crate) node: Node,
    /// The key that a misspelt one is read as.
    meant: OnceCell<String>,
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

/// What one file gives.
#[derive(Default)]
pub(crate) struct Parsed {
    pub(crate) table: Table,
    /// The parts that errors kept out of `table`.
    pub(crate) lost_text: String,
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

/// The error for a second definition of `name`, yet to be placed.
pub(crate) fn defined_twice(name: &str, source: &Source<'_>, first: &Entry) -> Diagnostic {
    let line = source.line_of(first.key_span.bytes.start);
    Diagnostic::error(format_args!("`{name}` is defined twice"))
        .note(format_args!("the first is in {}, line {line}", source.name))
}

impl Node {
    pub(crate) fn new(span: Span, value: Value) -> Self {
        Self { span, value, dropped: Cell::new(false) }
    }

    /// The value under a key of this table, unless it was dropped.
    pub(crate) fn get(&self, key: &str) -> Option<&Node> {
        let Value::Table(table) = &self.value else { return None };
        find(table, key).map(|entry| &entry.node).filter(|node| !node.is_dropped())
    }

    /// The items of this list that were not dropped.
    pub(crate) fn items(&self) -> impl Iterator<Item = &Node> {
        let items = if let Value::List(items) = &self.value { items.as_slice() } else { &[] };
        items.iter().filter(|item| !item.is_dropped())
    }

    fn is_dropped(&self) -> bool {
        self.dropped.get()
    }

    fn drop_out(&self) {
        self.dropped.set(true);
    }

    fn has_dropped_child(&self) -> bool {
        match &self.value {
            Value::List(items) => items.iter().any(Node::is_dropped),
            Value::Table(table) => table.values().any(|entry| entry.node.is_dropped()),
            _ => false,
        }
    }
}

impl Entry {
    pub(crate) fn new(key_span: Span, node: Node) -> Self {
        Self { key_span, node, meant: OnceCell::new() }
    }

    /// The key that this entry is read under.
    fn key<'k>(&'k self, written: &'k str) -> &'k str {
        self.meant.get().map_or(written, String::as_str)
    }
}

/// The entry that is read under `key`.
fn find<'t>(table: &'t Table, key: &str) -> Option<&'t Entry> {
    let meant = |entry: &&Entry| entry.meant.get().is_some_and(|meant| meant == key);
    table.get(key).or_else(|| table.values().find(meant))
}
