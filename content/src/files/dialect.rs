//! CSV as spreadsheets and people write it, to commas, decimal points and a header on top.
//!
//! Every cell keeps its line and, where it can, its column, so that a later error points at the
//! right place in the original.

use std::borrow::Cow;

use super::numbers::Readings;
use crate::diagnostic::Source;
use crate::table::split::{self, Cell, Row};
use crate::{Diagnostic, Diagnostics};

const DELIMITERS: [char; 4] = [',', ';', '\t', '|'];

/// What a header calls its column of names, when it is not left empty.
const CORNERS: [&str; 7] = ["", "---", "name", "curve", "row", "level", "levels"];

/// Tidies a table. What is ambiguous gets an error, and a reading that lets checking go on.
pub(super) fn tidy(source: &Source<'_>, diagnostics: &mut Diagnostics) -> String {
    // A quote that is never closed is the loader's to report.
    let Some((delimiter, mut rows)) = best_split(source.text) else { return source.text.into() };
    rows.retain(|row| !row[0].text.starts_with('#'));
    let margin = rows.iter().filter_map(|row| row.iter().position(|c| !c.text.is_empty())).min();
    for row in &mut rows {
        row.drain(..margin.unwrap_or(0));
    }
    // A lone name is a title, a heading or a footer.
    rows.retain(|row| row.len() > 1);
    let titles = (0..rows.len()).take_while(|&at| is_title(source, &rows[at..])).count();
    rows.drain(..titles);
    if rows.is_empty() {
        return source.text.into();
    }

    // A no-break space or a line break inside a name looks like a space, and is meant as one.
    for cell in rows.iter_mut().flatten().filter(|cell| cell.text.contains(char::is_whitespace)) {
        cell.text = cell.text.replace(char::is_whitespace, " ").into();
    }
    let header = rows[0].clone();
    rows.retain(|row| row[0].bytes == header[0].bytes || !same_cells(row, &header));
    let mark = decimal_mark(&rows, delimiter);
    for cell in rows.iter_mut().flat_map(|row| &mut row[1..]) {
        if let Err(ambiguity) = tidy_number(cell, mark) {
            diagnostics.push(ambiguity.at(source, cell.bytes.clone()));
        }
    }
    write(source, &rows)
}

/// Splits on the delimiter under which most rows are a name followed by numbers.
fn best_split(text: &str) -> Option<(char, Vec<Row<'_>>)> {
    let plausible = |row: &&Row<'_>| {
        let quoted = text[row[0].bytes.clone()].starts_with('"');
        (quoted || !row[0].text.contains(DELIMITERS)) && row[1..].iter().any(|cell| is_number(cell))
    };
    let present = DELIMITERS.into_iter().rev().filter(|&one| one == ',' || text.contains(one));
    let splits = present.filter_map(|one| Some((one, split::rows(text, one).ok()?)));
    splits.max_by_key(|(_, rows)| {
        let divided = rows.iter().filter(|row| row.len() > 1).count();
        (rows.iter().filter(plausible).take(100).count(), divided)
    })
}

/// Whether the first of `rows` is a title with a delimiter in it, above the true header.
fn is_title(source: &Source<'_>, rows: &[Row<'_>]) -> bool {
    let is_corner = |row: &Row<'_>| CORNERS.iter().any(|c| c.eq_ignore_ascii_case(&row[0].text));
    let line = |row: &Row<'_>| source.line_of(row[0].bytes.start);
    let title = &rows[0];
    let Some(wider) = rows.iter().take(8).position(|row| row.len() > title.len()) else {
        return false;
    };
    let header = &rows[wider];
    let set_apart = line(header) > line(&rows[wider - 1]) + 1;
    !is_corner(title) && (set_apart || is_corner(header) || !header.iter().any(is_number))
}

fn is_number(cell: &Cell<'_>) -> bool {
    Readings::of(&cell.text).is_number()
}

fn same_cells(one: &Row<'_>, other: &Row<'_>) -> bool {
    one.iter().map(|cell| &cell.text).eq(other.iter().map(|cell| &cell.text))
}

/// What decides a cell such as `1,250`, which is a number under both decimal marks.
#[derive(Clone, Copy, PartialEq)]
enum Mark {
    /// The file's other numbers show the mark.
    Shown(char),
    /// They do not, and this is the delimiter's usual companion. It decides only a cell that uses
    /// it: the other mark is as likely a decimal mark as a separator of thousands.
    Usual(char),
    /// They show both.
    Mixed,
}

fn decimal_mark(rows: &[Row<'_>], delimiter: char) -> Mark {
    let marked = rows.iter().flat_map(|row| &row[1..]).filter(|c| c.text.contains(['.', ',']));
    let mut shown = marked.filter_map(|cell| Readings::of(&cell.text).proves());
    match shown.next() {
        Some(first) if shown.all(|other| other == first) => Mark::Shown(first),
        Some(_) => Mark::Mixed,
        None => Mark::Usual(if delimiter == ';' { ',' } else { '.' }),
    }
}

fn tidy_number(cell: &mut Cell<'_>, mark: Mark) -> Result<(), Diagnostic> {
    let Readings { with_point, with_comma } = Readings::of(&cell.text);
    let (point, comma) = match (with_point, with_comma) {
        (Some(point), Some(comma)) if point != comma => (point, comma),
        (point, comma) => {
            cell.text = point.or(comma).map_or_else(|| cell.text.clone(), Cow::Owned);
            return Ok(());
        }
    };
    let chosen = match mark {
        Mark::Shown(mark) => Some(mark),
        Mark::Usual(mark) => Some(mark).filter(|&mark| cell.text.contains(mark)),
        Mark::Mixed => None,
    };
    let ambiguity = chosen.is_none().then(|| {
        Diagnostic::error(format_args!(
            "`{}` is ambiguous: it could be {point} or {comma}",
            cell.text
        ))
        .note("drop the thousands separator, or add a fourth decimal place")
    });
    cell.text = if chosen == Some(',') { comma } else { point }.into();
    ambiguity.map_or(Ok(()), Err)
}

fn write(source: &Source<'_>, rows: &[Row<'_>]) -> String {
    let (mut out, mut line) = (String::new(), 1);
    for row in rows {
        let first = row[0].bytes.start;
        out.extend(std::iter::repeat_n('\n', source.line_of(first).saturating_sub(line)));
        line = source.line_of(first) + 1;
        // Columns so far, in the original and here.
        let (mut read, mut wanted, mut written) =
            (source.text[..first].rfind('\n').map_or(0, |at| at + 1), 0, 0);
        for (index, cell) in row.iter().enumerate() {
            wanted += source.text[read..cell.bytes.start].chars().count();
            read = cell.bytes.start;
            let comma = if index == 0 { "" } else { "," };
            let padding = " ".repeat(wanted.saturating_sub(written + comma.len()));
            let piece = format!("{comma}{padding}{}", quote(&cell.text));
            written += piece.chars().count();
            out.push_str(&piece);
        }
        out.push('\n');
    }
    out
}

fn quote(text: &str) -> Cow<'_, str> {
    if text.contains([',', '"']) {
        format!("\"{}\"", text.replace('"', "\"\"")).into()
    } else {
        text.into()
    }
}
