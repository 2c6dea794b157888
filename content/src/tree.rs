//! The tree that every kind of file is parsed into, in which each value knows its place.

use std::cell::{Cell, OnceCell};
use std::collections::BTreeMap;
use std::ops::Range;

use crate::Diagnostic;
use crate::diagnostic::Source;

#[derive(Clone, Debug)]
pub(crate) struct Span {
    pub(crate) file: usize,
    pub(crate) bytes: Range<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub(crate) span: Span,
    pub(crate) value: Value,
    /// It has been reported, and everything now carries on as if it were not there.
    dropped: Cell<bool>,
}

#[derive(Clone, Debug)]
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

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) key_span: Span,
    pub(crate) node: Node,
    /// The key that a misspelt one is read as.
    pub(crate) meant: OnceCell<String>,
}

/// What one file gives.
#[derive(Default)]
pub(crate) struct Parsed {
    pub(crate) table: Table,
    /// The parts that errors kept out of `table`.
    pub(crate) lost_text: String,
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

    pub(crate) fn is_dropped(&self) -> bool {
        self.dropped.get()
    }

    pub(crate) fn drop_out(&self) {
        self.dropped.set(true);
    }

    pub(crate) fn has_dropped_child(&self) -> bool {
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
    pub(crate) fn key<'k>(&'k self, written: &'k str) -> &'k str {
        self.meant.get().map_or(written, String::as_str)
    }
}

/// The entry that is read under `key`.
pub(crate) fn find<'t>(table: &'t Table, key: &str) -> Option<&'t Entry> {
    let meant = |entry: &&Entry| entry.meant.get().is_some_and(|meant| meant == key);
    table.get(key).or_else(|| table.values().find(meant))
}
