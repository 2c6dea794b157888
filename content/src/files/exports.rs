//! Unreal's JSON exports and its INI lists of tags, to tidy tables. Each row keeps its line.

use std::collections::{BTreeMap, BTreeSet};

use hitstop_core::Content;
use serde_json::value::RawValue;

use super::dialect::quote;
use crate::decimal;
use crate::diagnostic::Source;
use crate::table::{HEADER_MARK, TAG_HEADINGS, flag};

/// Whether a file starts as Unreal's JSON does.
pub(super) fn starts_as_export(bytes: &[u8]) -> bool {
    json_opens_with(bytes, "[{\"Name\"")
}

/// Whether a JSON file that starts with these bytes, in any encoding, starts with `signs`.
pub(super) fn json_opens_with(bytes: &[u8], signs: &str) -> bool {
    bytes.iter().copied().filter(u8::is_ascii_graphic).take(signs.len()).eq(signs.bytes())
}

/// The tidy table, or `None` for some other file. It fails for what is plainly a damaged export.
pub(super) fn tidy(source: &Source<'_>) -> Result<Option<String>, String> {
    let table = if source.name.ends_with(".ini") { tag_list(source) } else { json(source)? };
    match table.finish() {
        Some(text) if text.len() > Content::MAX_FILE_BYTES => Err("its table is too large".into()),
        text => Ok(text),
    }
}

/// The `GameplayTagList` entries, after the removals and clearings that follow them.
fn tag_list(source: &Source<'_>) -> TidyTable {
    let mut lines_of_tags = BTreeMap::new();
    for (text, line) in source.text.lines().zip(1..) {
        let Some((key, value)) = text.trim().split_once('=') else { continue };
        let list = key.trim_start_matches(['+', '-', '.', '!']).trim();
        if !["GameplayTagList", "RestrictedGameplayTagList"].contains(&list) {
            continue;
        }
        match (key.chars().next(), tag_of_entry(value)) {
            (Some('!'), _) => lines_of_tags.retain(|&(of, _), _| of != list),
            (Some('-'), Some(tag)) => _ = lines_of_tags.remove(&(list, tag)),
            (_, Some(tag)) => _ = lines_of_tags.insert((list, tag), line),
            (_, None) => {}
        }
    }
    let in_order: BTreeMap<_, _> = lines_of_tags.iter().map(|(&(_, tag), &at)| (at, tag)).collect();
    let mut table = TidyTable::default();
    table.header(1, &[TAG_HEADINGS[0]]);
    in_order.into_iter().for_each(|(line, tag)| table.row(line, [tag]));
    table
}

/// `A.B` from `(Tag="A.B",DevComment="...")`.
fn tag_of_entry(entry: &str) -> Option<&str> {
    let mut in_quotes = false;
    let mut fields = entry.split(|c| {
        in_quotes ^= c == '"';
        !in_quotes && matches!(c, '(' | ',' | ')')
    });
    let tag = fields.find_map(|field| field.split_once('=').filter(|(key, _)| key.trim() == "Tag"));
    Some(tag?.1.trim().trim_matches('"'))
}

/// One object of a JSON export.
struct Record {
    line: usize,
    name: String,
    /// Its other keys that have a number, a flag or text.
    cells: BTreeMap<String, String>,
}

fn json(source: &Source<'_>) -> Result<TidyTable, String> {
    let records = match records(source) {
        Ok(records) => records,
        Err(why) if starts_as_export(source.text.as_bytes()) => return Err(why),
        Err(_) => Vec::new(),
    };
    let is_number = |text: &String| decimal::plain(text).is_some();
    let mut table = TidyTable::default();
    let cells = || records.iter().flat_map(|record| &record.cells);
    if cells().all(|(key, value)| is_number(key) && is_number(value)) {
        // Every curve has levels of its own.
        for record in records.iter().filter(|record| !record.cells.is_empty()) {
            let levels = record.cells.keys().map(String::as_str);
            table.header(record.line, &[HEADER_MARK].into_iter().chain(levels).collect::<Vec<_>>());
            table.row(record.line, [&record.name].into_iter().chain(record.cells.values()));
        }
        return Ok(table);
    }
    let numeric = cells().filter(|(_, value)| is_number(value) || flag(value).is_some());
    let mut columns: BTreeSet<_> =
        numeric.filter(|(key, _)| !is_number(key)).map(|(key, _)| key.as_str()).collect();
    if records.iter().all(|record| TAG_HEADINGS.iter().all(|&key| record.cells.contains_key(key))) {
        columns.extend(TAG_HEADINGS);
    }
    table.header(1, &[HEADER_MARK].into_iter().chain(columns.iter().copied()).collect::<Vec<_>>());
    for record in records.iter().filter(|_| !columns.is_empty()) {
        let cells = columns.iter().map(|&key| record.cells.get(key).map_or("", String::as_str));
        table.row(record.line, [record.name.as_str()].into_iter().chain(cells));
    }
    Ok(table)
}

/// An export is a list of objects, each with a `Name` of its own.
fn records(source: &Source<'_>) -> Result<Vec<Record>, String> {
    let objects: Vec<&RawValue> = serde_json::from_str(source.text).map_err(|e| e.to_string())?;
    let mut names = BTreeSet::new();
    let record = |object: &RawValue| {
        let line = source.line_of(object.get().as_ptr().addr() - source.text.as_ptr().addr());
        let fields: BTreeMap<String, &RawValue> =
            serde_json::from_str(object.get()).map_err(|_| format!("line {line} has no object"))?;
        let cells = fields.into_iter().filter(|(key, _)| is_name(key));
        let mut cells: BTreeMap<_, _> =
            cells.filter_map(|(key, value)| Some((key, cell(value)?))).collect();
        let name = cells.remove("Name").filter(|name| is_name(name));
        let name = name.filter(|name| names.insert(name.to_ascii_lowercase()));
        let name =
            name.ok_or_else(|| format!("the row on line {line} has no `Name` of its own"))?;
        Ok(Record { line, name, cells })
    };
    objects.into_iter().map(record).collect()
}

/// A number stays the text that it is, so that it never passes through a float.
fn cell(value: &RawValue) -> Option<String> {
    match value.get().as_bytes()[0] {
        b'"' => serde_json::from_str::<String>(value.get()).ok().map(|text| text.trim().to_owned()),
        b'{' | b'[' | b'n' => None,
        _ => Some(value.get().to_owned()),
    }
}

fn is_name(text: &str) -> bool {
    (1..=256).contains(&text.len()) && text != HEADER_MARK && !text.contains(char::is_control)
}

/// Tidy CSV whose rows stand on chosen lines, where the rows before them leave room.
#[derive(Default)]
struct TidyTable {
    text: String,
    lines: usize,
    header: Vec<String>,
    has_rows: bool,
}

impl TidyTable {
    fn header(&mut self, line: usize, cells: &[&str]) {
        if self.header != cells {
            self.header = cells.iter().map(|&cell| cell.to_owned()).collect();
            self.write(line, cells);
        }
    }

    fn row(&mut self, line: usize, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        self.has_rows = true;
        self.write(line, cells);
    }

    fn write(&mut self, line: usize, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        // Sparse rows under one header can make far more text than they came from.
        if self.text.len() > Content::MAX_FILE_BYTES {
            return;
        }
        let blank_lines = line.saturating_sub(self.lines + 1);
        self.text.extend(std::iter::repeat_n('\n', blank_lines));
        for (index, cell) in cells.into_iter().enumerate() {
            let cell = cell.as_ref().replace(char::is_whitespace, " ");
            self.text.extend([if index == 0 { "" } else { "," }, &quote(&cell)]);
        }
        self.text.push('\n');
        self.lines += blank_lines + 1;
    }

    fn finish(self) -> Option<String> {
        self.has_rows.then_some(self.text)
    }
}
