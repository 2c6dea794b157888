//! Curve tables and data tables, from tidy CSV: commas, decimal points and the header first.

pub(crate) mod split;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use hitstop_core::{Num, Severity};

use self::split::{Cell, Row};
use crate::diagnostic::Source;
use crate::limits::{Allowance, Size};
use crate::tree::{Entry, Node, Parsed, Span, Table, Value, defined_twice};
use crate::{Diagnostic, Diagnostics, decimal};

/// Parses a file as the `[curve]` or `[row]` tables that it stands for. Only a limit fails it.
pub(crate) fn parse(
    file: usize,
    source: &Source<'_>,
    allowance: &mut Allowance,
    diagnostics: &mut Diagnostics,
) -> Result<Parsed, Diagnostic> {
    // A row becomes a table, and a curve's cell a list of a level and a value.
    let [commas, rows] = [',', '\n'].map(|mark| source.text.matches(mark).count() as u64);
    let (cells, text_bytes) = (commas + rows, source.text.len() as u64);
    allowance
        .spend(source, &Size { values: 3 * cells, tables: rows, tokens: cells, text_bytes })?;
    let mut sheet = Sheet { file, source, diagnostics, damaged: false };
    let table = match split::rows(source.text, ',') {
        Ok(rows) => sheet.read(&rows),
        Err(quote) => {
            let cell = Cell { text: "".into(), bytes: quote..quote + 1 };
            sheet.refuse(&cell, "this quote is not closed at the end of its cell");
            Table::new()
        }
    };
    let is_empty =
        |entry: &Entry| matches!(&entry.node.value, Value::Table(rows) if rows.is_empty());
    if !sheet.damaged && table.values().all(is_empty) {
        let warning = Diagnostic::new(Severity::Warning, "this table has no rows with numbers");
        sheet.diagnostics.push(warning.in_file(source.name));
    }
    Ok(Parsed { table, lost_text: if sheet.damaged { source.text.into() } else { String::new() } })
}

struct Sheet<'s> {
    file: usize,
    source: &'s Source<'s>,
    diagnostics: &'s mut Diagnostics,
    damaged: bool,
}

impl Sheet<'_> {
    fn read(&mut self, rows: &[Row<'_>]) -> Table {
        let Some((header, rows)) = rows.split_first() else { return Table::new() };
        if header.len() < 2 {
            let cause = "the first row must give levels or column names, after the first cell";
            self.refuse(&header[0], cause);
            return Table::new();
        }
        let is_curves = header[1..].iter().any(|cell| decimal::plain(&cell.text).is_some());
        let columns = self.columns(header, rows, is_curves);
        let mut table = Table::new();
        for row in rows {
            let cells = self.cells(row, header, &columns);
            let value = if is_curves { self.curve(cells) } else { self.row(cells) };
            if value.is_empty() {
                continue;
            }
            let entry = self.entry(&row[0], Value::Table(value));
            match table.get(&*row[0].text) {
                _ if row[0].text.is_empty() => self.refuse(&row[0], "this row has no name"),
                Some(first) => {
                    self.report(defined_twice(&row[0].text, self.source, first), &row[0])
                }
                None => drop(table.insert(row[0].text.to_string(), entry)),
            }
        }
        let section = if is_curves { "curve" } else { "row" };
        Table::from([(section.into(), self.entry(&header[0], Value::Table(table)))])
    }

    /// Whether each column holds numbers to read, as opposed to names, notes or nothing.
    fn columns(&mut self, header: &Row<'_>, rows: &[Row<'_>], is_curves: bool) -> Vec<bool> {
        let mut numeric = vec![false; header.len()];
        for row in rows {
            for (numeric, cell) in numeric.iter_mut().zip(row).skip(1) {
                *numeric |= looks_numeric(&cell.text);
            }
        }
        let mut seen = BTreeSet::new();
        for (numeric, cell) in numeric.iter_mut().zip(header).skip(1) {
            let level = decimal::plain(&cell.text);
            *numeric |= level.is_some();
            if !*numeric || cell.text.is_empty() {
                continue;
            }
            let key = match is_curves.then(|| self.level(cell)) {
                Some(level) => level.map(|level| level.to_string()),
                None => Some(cell.text.to_lowercase()),
            };
            let repeats = key.clone().is_some_and(|key| !seen.insert(key));
            if repeats {
                self.refuse(cell, format!("the column `{}` comes twice", cell.text));
            }
            *numeric = key.is_some() && !repeats;
        }
        numeric
    }

    fn level(&mut self, cell: &Cell<'_>) -> Option<Num> {
        if decimal::plain(&cell.text).is_none() {
            self.refuse(
                cell,
                format!("`{}` is not a level: a first row is all levels or all names", cell.text),
            );
            return None;
        }
        self.number(cell)
    }

    /// Each number of a row, with the heading above it.
    fn cells<'r, 'a>(
        &mut self,
        row: &'r Row<'a>,
        header: &'r Row<'a>,
        numeric: &[bool],
    ) -> Vec<(&'r Cell<'a>, &'r Cell<'a>, Num)> {
        let mut cells = Vec::new();
        for (index, cell) in row.iter().enumerate().skip(1) {
            if cell.text.is_empty() || numeric.get(index) == Some(&false) {
                continue;
            }
            match header.get(index).filter(|heading| !heading.text.is_empty()) {
                Some(heading) => {
                    cells.extend(self.number(cell).map(|value| (heading, cell, value)))
                }
                None => self.refuse(
                    cell,
                    "this cell has no heading; is a comma inside a number splitting it?",
                ),
            }
        }
        cells
    }

    fn curve(&self, cells: Vec<(&Cell<'_>, &Cell<'_>, Num)>) -> Table {
        let Some(&(_, first, _)) = cells.first() else { return Table::new() };
        let keys = cells.into_iter().filter_map(|(heading, cell, value)| {
            let level: Num = decimal::plain(&heading.text)?.parse().ok()?;
            let pair = vec![self.node(heading, exact(level)), self.node(cell, exact(value))];
            Some((level, self.node(cell, Value::List(pair))))
        });
        let by_level: BTreeMap<_, _> = keys.collect();
        Table::from([(
            "keys".into(),
            self.entry(first, Value::List(by_level.into_values().collect())),
        )])
    }

    fn row(&self, cells: Vec<(&Cell<'_>, &Cell<'_>, Num)>) -> Table {
        let entry = |(heading, cell, value): (&Cell<'_>, _, _)| {
            (heading.text.to_string(), self.entry(cell, exact(value)))
        };
        cells.into_iter().map(entry).collect()
    }

    fn number(&mut self, cell: &Cell<'_>) -> Option<Num> {
        let cause = match (flag(&cell.text), decimal::plain(&cell.text).map(|text| text.parse())) {
            (Some(flag), _) => return Some(flag.into()),
            (_, Some(Ok(number))) => return Some(number),
            (_, Some(Err(error))) => error.to_string(),
            _ if cell.text.ends_with('%') => {
                format!("`{}` is ambiguous: write 0.25 for a quarter, or 25 without %", cell.text)
            }
            _ => format!("`{}` is not a number; leave the cell empty to give none", cell.text),
        };
        self.refuse(cell, cause);
        None
    }

    fn refuse(&mut self, cell: &Cell<'_>, cause: impl Display) {
        self.report(Diagnostic::error(cause), cell);
    }

    fn report(&mut self, error: Diagnostic, cell: &Cell<'_>) {
        self.damaged = true;
        if !self.diagnostics.is_full(Severity::Error) {
            self.diagnostics.push(error.at(self.source, cell.bytes.clone()));
        }
    }

    fn node(&self, cell: &Cell<'_>, value: Value) -> Node {
        Node::new(Span { file: self.file, bytes: cell.bytes.clone() }, value)
    }

    fn entry(&self, cell: &Cell<'_>, value: Value) -> Entry {
        let node = self.node(cell, value);
        Entry::new(node.span.clone(), node)
    }
}

/// A `Num` displays as text that parses back to it.
fn exact(number: Num) -> Value {
    Value::Decimal(number.to_string())
}

fn flag(text: &str) -> Option<bool> {
    [false, true].into_iter().find(|flag| text.eq_ignore_ascii_case(&flag.to_string()))
}

/// Whether a cell is a number, or a try at one such as `12%` or `$5`.
fn looks_numeric(text: &str) -> bool {
    let letters = text.chars().filter(|c| c.is_alphabetic()).count();
    let starts_well = !text.starts_with(char::is_alphabetic);
    flag(text).is_some()
        || (starts_well && letters <= 2 && text.contains(|c: char| c.is_ascii_digit()))
}
