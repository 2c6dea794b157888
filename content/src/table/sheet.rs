//! One tidy file to its curves, rows and tags.

use std::collections::BTreeMap;
use std::fmt::Display;

use hitstop_core::{Behaviour, Fix, Num, Severity, Tags};

use super::numbers::Readings;
use super::split::{self, Cell, Row};
use super::{AMBIGUOUS_MARK, HEADER_MARK, TAG_HEADINGS, TableFile, flag, tag_column};
use crate::diagnostic::Source;
use crate::limits::{Allowance, Size};
use crate::tree::{Entry, Node, Span, Table, Value, defined_twice};
use crate::{Diagnostic, Diagnostics, decimal};

/// Parses a file. Only a limit fails it.
pub(crate) fn parse<'a>(
    file: usize,
    source: &Source<'a>,
    behaviour: Behaviour,
    allowance: &mut Allowance,
    diagnostics: &mut Diagnostics,
) -> Result<TableFile<'a>, Diagnostic> {
    // A row becomes a table, and a curve's cell a list of a level and a value.
    let [commas, rows] = [',', '\n'].map(|mark| source.text.matches(mark).count() as u64);
    let (cells, text_bytes) = (commas + rows, source.text.len() as u64);
    allowance
        .spend(source, &Size { values: 3 * cells, tables: rows, tokens: cells, text_bytes })?;

    let (curves, rows, unreadable, tags, lost_text) = Default::default();
    let span = Span { file, bytes: 0..0 };
    let found = TableFile { name: source.name, span, curves, rows, unreadable, tags, lost_text };
    let as_exported = behaviour.has(Fix::TablesAsExported);
    let mut sheet = Sheet { source, as_exported, diagnostics, found };
    match split::rows(source.text, ',') {
        Ok(rows) => {
            let goes_on = |_: &Row<'_>, next: &Row<'_>| !as_exported || next[0].text != HEADER_MARK;
            rows.chunk_by(goes_on).for_each(|table| sheet.table(&table[0], &table[1..]));
        }
        Err(quote) => {
            let cell = Cell { text: "".into(), bytes: quote..quote + 1 };
            sheet.refuse(&cell, "this quote is not closed at the end of its cell");
        }
    }
    let found = sheet.found;
    let is_empty = found.curves.is_empty() && found.rows.is_empty() && found.tags.is_empty();
    if is_empty && found.lost_text.is_empty() {
        let warning = Diagnostic::warning("this table has no rows with numbers");
        diagnostics.push(warning.in_file(source.name));
    }
    Ok(found)
}

struct Sheet<'s, 'a> {
    source: &'s Source<'a>,
    /// Whether it has [`Fix::TablesAsExported`].
    as_exported: bool,
    diagnostics: &'s mut Diagnostics,
    found: TableFile<'a>,
}

/// What becomes of a column's cells.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Column {
    /// Names, notes or nothing.
    Skipped,
    /// Some cells are numbers.
    Numbers,
    /// No cell is a number, but some try to be, such as `12%`.
    Attempts,
    /// Another column has its heading.
    Repeated,
}

/// A number, with its heading and its own cell.
type Placed<'r, 'c> = (&'r Cell<'c>, &'r Cell<'c>, Num);

impl Sheet<'_, '_> {
    fn table(&mut self, header: &Row<'_>, rows: &[Row<'_>]) {
        let tags = tag_column(header).filter(|_| self.as_exported);
        if let Some(column) = tags {
            rows.iter().filter_map(|row| row.get(column)).for_each(|cell| self.tag(cell));
        }
        if header.len() < 2 {
            if tags.is_none() {
                let cause = "the first row must give levels or column names, after the first cell";
                self.refuse(&header[0], cause);
            }
            return;
        }
        let is_curves = header[1..].iter().any(|cell| is_level(&cell.text));
        let mut columns = self.columns(header, rows, is_curves);
        for (column, heading) in columns.iter_mut().zip(header).filter(|_| tags.is_some()) {
            if TAG_HEADINGS.iter().any(|known| known.eq_ignore_ascii_case(&heading.text)) {
                *column = Column::Skipped;
            }
        }
        for row in rows {
            let cells = self.cells(row, header, &columns, is_curves);
            let value = if is_curves { self.curve(cells) } else { self.row(cells) };
            if !value.is_empty() {
                self.define(&row[0], value, is_curves);
            }
        }
    }

    fn tag(&mut self, cell: &Cell<'_>) {
        match Tags::new([&cell.text]) {
            Ok(_) => self.found.tags.push(self.node(cell, Value::Text(cell.text.to_string()))),
            Err(_) if cell.text.is_empty() => {}
            Err(error) => self.warn(cell, format_args!("{error}; this one is left out")),
        }
    }

    fn define(&mut self, name: &Cell<'_>, mut value: Table, is_curve: bool) {
        if name.text.is_empty() {
            return self.refuse(name, "this row has no name");
        }
        let mut entry = self.entry(name, Value::Table(Table::new()));
        let all = if is_curve { &mut self.found.curves } else { &mut self.found.rows };
        let Some(first) = all.get_mut(&*name.text) else {
            entry.node.value = Value::Table(value);
            all.insert(name.text.to_string(), entry);
            return;
        };
        match &mut first.node.value {
            // The tables of one sheet may each give some of a row's columns.
            Value::Table(cells)
                if self.as_exported && !value.keys().any(|c| cells.contains_key(c)) =>
            {
                cells.append(&mut value);
            }
            _ => {
                let error = defined_twice(&name.text, self.source, first);
                self.report(error, name);
            }
        }
    }

    fn columns(&mut self, header: &Row<'_>, rows: &[Row<'_>], is_curves: bool) -> Vec<Column> {
        let mut columns = vec![Column::Skipped; header.len()];
        for row in rows {
            for (column, cell) in columns.iter_mut().zip(row).skip(1) {
                if *column != Column::Numbers && looks_numeric(&cell.text) {
                    let is_number = number(&cell.text).is_ok();
                    *column = if is_number { Column::Numbers } else { Column::Attempts };
                }
            }
        }
        let mut seen = BTreeMap::new();
        for (index, heading) in header.iter().enumerate().skip(1) {
            let is_unreadable =
                heading.text.is_empty() || is_curves && columns[index] == Column::Attempts;
            if is_level(&heading.text) {
                columns[index] = Column::Numbers;
            } else if self.as_exported && is_unreadable {
                columns[index] = Column::Skipped;
            }
            if columns[index] == Column::Skipped || heading.text.is_empty() {
                continue;
            }
            let key = match is_curves {
                true => self.level(heading).map(|level| level.to_string()),
                false => Some(heading.text.to_lowercase()),
            };
            match key.map(|key| seen.insert(key, index)) {
                Some(None) => {}
                Some(Some(first)) if self.as_exported && !is_curves => {
                    self.warn(heading, format_args!("{}, so neither can be read", twice(heading)));
                    (columns[first], columns[index]) = (Column::Repeated, Column::Repeated);
                }
                Some(Some(_)) => {
                    self.refuse(heading, twice(heading));
                    columns[index] = Column::Skipped;
                }
                None => columns[index] = Column::Skipped,
            }
        }
        columns
    }

    fn level(&mut self, cell: &Cell<'_>) -> Option<Num> {
        let level = match is_level(&cell.text) {
            true => number(&cell.text),
            false => Err(format!(
                "`{}` is not a level: a first row is all levels or all names",
                cell.text
            )),
        };
        level.map_err(|cause| self.refuse(cell, cause)).ok()
    }

    /// Each number of a row.
    fn cells<'r, 'c>(
        &mut self,
        row: &'r Row<'c>,
        header: &'r Row<'c>,
        columns: &[Column],
        is_curve: bool,
    ) -> Vec<Placed<'r, 'c>> {
        let mut cells = Vec::new();
        for (index, cell) in row.iter().enumerate().skip(1) {
            if cell.text.is_empty() || columns.get(index) == Some(&Column::Skipped) {
                continue;
            }
            let Some(heading) = header.get(index).filter(|heading| !heading.text.is_empty()) else {
                self.refuse(
                    cell,
                    "this cell has no heading; is a comma inside a number splitting it?",
                );
                continue;
            };
            let column = columns[index];
            match if column == Column::Repeated { Err(twice(heading)) } else { number(&cell.text) }
            {
                Ok(value) => cells.push((heading, cell, value)),
                Err(cause) if is_curve || !self.as_exported => {
                    self.refuse(cell, cause);
                    // A stand-in keeps the row's name known, for the errors of other files.
                    cells.push((heading, cell, Num::ZERO));
                }
                // It is an error only for whatever reads it.
                Err(cause) => {
                    if column == Column::Numbers || cell.text.ends_with(AMBIGUOUS_MARK) {
                        self.warn(cell, &cause);
                    }
                    let line = self.source.line_of(cell.bytes.start);
                    let why = format!("in {}, line {line}, {cause}", self.source.name);
                    let unreadable = self.found.unreadable.entry(row[0].text.to_string());
                    unreadable.or_default().insert(heading.text.to_string(), why);
                }
            }
        }
        cells
    }

    fn curve(&self, cells: Vec<Placed<'_, '_>>) -> Table {
        let Some(&(_, first, _)) = cells.first() else { return Table::new() };
        let keys = cells.into_iter().filter_map(|(heading, cell, value)| {
            let level = number(&heading.text).ok()?;
            let pair = vec![self.node(heading, exact(level)), self.node(cell, exact(value))];
            Some((level, self.node(cell, Value::List(pair))))
        });
        let by_level: BTreeMap<_, _> = keys.collect();
        let keys = Value::List(by_level.into_values().collect());
        Table::from([("keys".into(), self.entry(first, keys))])
    }

    fn row(&self, cells: Vec<Placed<'_, '_>>) -> Table {
        let entry = |(heading, cell, value): Placed<'_, '_>| {
            (heading.text.to_string(), self.entry(cell, exact(value)))
        };
        cells.into_iter().map(entry).collect()
    }

    fn refuse(&mut self, cell: &Cell<'_>, cause: impl Display) {
        self.report(Diagnostic::error(cause), cell);
    }

    fn warn(&mut self, cell: &Cell<'_>, cause: impl Display) {
        self.report(Diagnostic::warning(cause), cell);
    }

    fn report(&mut self, diagnostic: Diagnostic, cell: &Cell<'_>) {
        if diagnostic.severity() == Severity::Error && self.found.lost_text.is_empty() {
            self.found.lost_text = self.source.text.into();
        }
        if !self.diagnostics.is_full(diagnostic.severity()) {
            self.diagnostics.push(diagnostic.at(self.source, cell.bytes.clone()));
        }
    }

    fn node(&self, cell: &Cell<'_>, value: Value) -> Node {
        Node::new(Span { file: self.found.span.file, bytes: cell.bytes.clone() }, value)
    }

    fn entry(&self, cell: &Cell<'_>, value: Value) -> Entry {
        let node = self.node(cell, value);
        Entry::new(node.span.clone(), node)
    }
}

/// A cell's number, or why it has none.
fn number(text: &str) -> Result<Num, String> {
    if let Some(flag) = flag(text) {
        return Ok(flag.into());
    }
    if let Some(digits) = decimal::plain(text) {
        return digits.parse::<Num>().map_err(|error| error.to_string());
    }
    Err(match ambiguous(text) {
        Some((written, point, comma)) => format!(
            "`{written}` is ambiguous: it could be {point} or {comma}; \
             drop the thousands separator, or add a fourth decimal place"
        ),
        None if text.ends_with('%') => {
            format!("`{text}` is ambiguous: write 0.25 for a quarter, or 25 without %")
        }
        None => format!("`{text}` is not a number; leave the cell empty to give none"),
    })
}

/// A number that tidying marked: as it was written, and under each decimal mark.
fn ambiguous(text: &str) -> Option<(&str, String, String)> {
    let written = text.strip_suffix(AMBIGUOUS_MARK)?;
    let Readings { with_point, with_comma } = Readings::of(written);
    Some((written, with_point?, with_comma?)).filter(|(_, point, comma)| point != comma)
}

fn is_level(heading: &str) -> bool {
    decimal::plain(heading).is_some() || ambiguous(heading).is_some()
}

fn twice(heading: &Cell<'_>) -> String {
    format!("the column `{}` comes twice", heading.text)
}

/// A `Num` displays as text that parses back to it.
fn exact(number: Num) -> Value {
    Value::Decimal(number.to_string())
}

/// Whether a cell is a number, or a try at one such as `12%` or `$5`.
fn looks_numeric(text: &str) -> bool {
    let letters = text.chars().filter(|c| c.is_alphabetic()).count();
    let starts_well = !text.starts_with(char::is_alphabetic);
    flag(text).is_some()
        || (starts_well && letters <= 2 && text.contains(|c: char| c.is_ascii_digit()))
}
