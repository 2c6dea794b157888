//! Curve tables, data tables and lists of tags, from tidy CSV: commas, decimal points and the
//! header first.

mod naming;
pub(crate) mod numbers;
mod sheet;
pub(crate) mod split;

use std::collections::BTreeMap;

pub(crate) use naming::{Notes, name_rows};
pub(crate) use sheet::parse;

use self::split::Row;
use crate::tree::{Entry, Node, Parsed, Span, Table, Value};

/// Ends the name of a tidy table that behaviour 1 does not read. It is made from the file whose
/// name comes before, and replaces that one.
pub(crate) const TIDY_SUFFIX: &str = ".tidy";
/// A first cell that makes its row a header, wherever that stands.
pub(crate) const HEADER_MARK: &str = "---";
/// The columns of Unreal's tables of tags.
pub(crate) const TAG_HEADINGS: [&str; 2] = ["Tag", "DevComment"];
/// Follows a number whose separator could be a decimal mark or group thousands.
pub(crate) const AMBIGUOUS_MARK: char = '?';

/// Whether a file of the content is a table, and not TOML.
pub(crate) fn is_table(name: &str) -> bool {
    name.ends_with(".csv") || name.ends_with(TIDY_SUFFIX)
}

/// The column of tags, if this is the header of a list of them.
pub(crate) fn tag_column(header: &Row<'_>) -> Option<usize> {
    let [tag, comment] = TAG_HEADINGS
        .map(|heading| header.iter().position(|cell| cell.text.eq_ignore_ascii_case(heading)));
    tag.filter(|_| comment.is_some() || header.len() == 1)
}

/// `TRUE` or `FALSE`, in any case.
pub(crate) fn flag(text: &str) -> Option<bool> {
    [false, true].into_iter().find(|flag| text.eq_ignore_ascii_case(&flag.to_string()))
}

/// What one file of tables holds.
pub(crate) struct TableFile<'a> {
    name: &'a str,
    /// Where it starts.
    span: Span,
    curves: Table,
    rows: Table,
    /// By row and column, why a cell gives no number.
    unreadable: BTreeMap<String, BTreeMap<String, String>>,
    tags: Vec<Node>,
    /// Its text, if errors kept some of it out.
    lost_text: String,
}

impl TableFile<'_> {
    /// Its index among the content's files.
    pub(crate) fn file(&self) -> usize {
        self.span.file
    }

    /// The top-level tables that it stands for.
    pub(crate) fn into_parsed(self) -> Parsed {
        let parts = [
            ("curve", !self.curves.is_empty(), Value::Table(self.curves)),
            ("row", !self.rows.is_empty(), Value::Table(self.rows)),
            ("tags", !self.tags.is_empty(), Value::List(self.tags)),
        ];
        let entry = |value| Entry::new(self.span.clone(), Node::new(self.span.clone(), value));
        let used = parts.into_iter().filter(|&(_, is_used, _)| is_used);
        let table = used.map(|(key, _, value)| (key.to_owned(), entry(value))).collect();
        Parsed { table, lost_text: self.lost_text }
    }
}
