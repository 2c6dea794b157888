//! All of a content set's files merged into one tree, and definitions read from that.

mod locate;
mod mistake;
mod parse;
mod reader;

use std::cell::Cell;
use std::collections::BTreeMap;

use hitstop_core::{Behaviour, Content, Fix, Severity};

pub(crate) use locate::unknown_name;
pub(crate) use parse::has_key;
pub(crate) use reader::{Reader, keys_of};

use crate::diagnostic::Source;
use crate::limits::{self, Allowance};
use crate::table::{Notes, TIDY_SUFFIX};
use crate::tree::{Entry, Node, Parsed, Span, Table, Value, defined_twice};
use crate::{Diagnostic, Diagnostics, table};

/// The top-level tables whose entries ignore case, and can be put together from several files.
const SHARED: [&str; 2] = ["curve", "row"];

#[derive(Debug)]
pub(crate) struct Document<'a> {
    sources: Vec<Source<'a>>,
    pub(crate) root: Node,
    pub(crate) notes: Notes,
    /// The text that syntax errors kept out of the tree, in lower case.
    lost_text: String,
    wasted_reads: Cell<usize>,
}

impl<'a> Document<'a> {
    /// Parses and merges every file. It fails only for content that is past a limit.
    pub(crate) fn new(content: &'a Content, diagnostics: &mut Diagnostics) -> Option<Self> {
        Self::parse(content, diagnostics).map_err(|error| diagnostics.push(error)).ok()
    }

    fn parse(content: &'a Content, diagnostics: &mut Diagnostics) -> Result<Self, Diagnostic> {
        let is_tidy = |(name, _): &(&str, &str)| name.ends_with(TIDY_SUFFIX);
        limits::check_sizes(content.files().filter(|file| !is_tidy(file)))?;
        limits::check_sizes(content.files().filter(is_tidy))?;
        let names: Vec<_> = content.files().map(|(name, _)| name).collect();
        let source =
            |(name, text): (&'a str, _)| Source::new(name.trim_end_matches(TIDY_SUFFIX), text);
        let sources: Vec<_> = content.files().map(source).collect();

        // TOML comes first, since it can name the version under which tables are read.
        let (mut files, mut allowance) = (BTreeMap::new(), Allowance::new(content));
        for file in (0..names.len()).filter(|&file| !table::is_table(names[file])) {
            files.insert(file, parse::parse(file, &sources[file], &mut allowance, diagnostics)?);
        }
        let behaviour =
            files.values().filter_map(kept_behaviour).fold(content.behaviour(), Ord::min);
        let mut tables = Vec::new();
        for file in tables_to_read(&names, behaviour, diagnostics) {
            tables.push(table::parse(
                file,
                &sources[file],
                behaviour,
                &mut allowance,
                diagnostics,
            )?);
        }
        let notes = match behaviour.has(Fix::TablesAsExported) {
            true => table::name_rows(&mut tables),
            false => Notes::default(),
        };
        files.values_mut().for_each(|toml| notes.resolve_curves(&mut toml.table));
        files.extend(tables.into_iter().map(|table| (table.file(), table.into_parsed())));

        let (mut root, mut lost_text) = (Table::new(), String::new());
        let mut merger = Merger { sources: &sources, spellings: BTreeMap::new() };
        for parsed in files.into_values() {
            lost_text += &parsed.lost_text.to_lowercase();
            merger.merge(&mut root, parsed.table, &[], diagnostics);
        }
        let root = Node::new(Span { file: usize::MAX, bytes: 0..0 }, Value::Table(root));
        Ok(Self { sources, root, notes, lost_text, wasted_reads: Cell::new(0) })
    }

    /// Points a diagnostic at a place.
    pub(crate) fn place(&self, diagnostic: Diagnostic, span: &Span) -> Diagnostic {
        let Some(source) = self.sources.get(span.file) else { return diagnostic };
        let diagnostic = diagnostic.at(source, span.bytes.clone());
        let text = source.text.get(span.bytes.clone()).unwrap_or_default();
        let is_word = diagnostic.severity() == Severity::Error && text.len() < 300;
        match parse::unusual_space(text).filter(|_| is_word) {
            Some(space) => diagnostic.note(format_args!("this has {space}")),
            None => diagnostic,
        }
    }
}

/// The version that a file's `[game] behaviour` names.
fn kept_behaviour(toml: &Parsed) -> Option<Behaviour> {
    match toml.table.get("game")?.node.get("behaviour")?.value {
        Value::Integer(number) => Behaviour::new(number.try_into().ok()?),
        _ => None,
    }
}

/// The indexes of the tables that a version reads, among sorted `names`.
fn tables_to_read(
    names: &[&str],
    behaviour: Behaviour,
    diagnostics: &mut Diagnostics,
) -> Vec<usize> {
    let reads_tidy = behaviour.has(Fix::TablesAsExported);
    let is_read = |&file: &usize| match names[file].strip_suffix(TIDY_SUFFIX) {
        Some(original) if !reads_tidy => {
            let warning = Diagnostic::warning(match original.ends_with(".csv") {
                true => "behaviour 1 reads this file as one plain table, whatever its layout",
                false => "behaviour 1 does not read this file",
            });
            diagnostics.push(warning.note("to change that, move to behaviour 2").in_file(original));
            false
        }
        Some(_) => true,
        None => {
            let tidy = format!("{}{TIDY_SUFFIX}", names[file]);
            table::is_table(names[file]) && !(reads_tidy && names.binary_search(&&*tidy).is_ok())
        }
    };
    (0..names.len()).filter(is_read).collect()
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
