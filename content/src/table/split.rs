//! CSV text to cells. The `csv` crate would not say where a cell is, and reads on past a quote
//! that is never closed.

use std::borrow::Cow;
use std::ops::Range;

/// A cell without its padding and quotes.
#[derive(Clone, Debug)]
pub(crate) struct Cell<'a> {
    pub(crate) text: Cow<'a, str>,
    /// Where it is in the file: with its quotes, without its padding.
    pub(crate) bytes: Range<usize>,
}

/// A row that is not blank, without its trailing empty cells.
pub(crate) type Row<'a> = Vec<Cell<'a>>;

/// Splits a file into rows. It fails with the byte of a quote that is not closed properly.
pub(crate) fn rows(text: &str, delimiter: char) -> Result<Vec<Row<'_>>, usize> {
    let (mut rows, mut row, mut at) = (Vec::new(), Row::new(), 0);
    while at <= text.len() {
        let (cell, end) = cell(text, at, delimiter)?;
        row.push(cell);
        if !text[end..].starts_with(delimiter) {
            while row.pop_if(|cell| cell.text.is_empty()).is_some() {}
            if !row.is_empty() {
                rows.push(std::mem::take(&mut row));
            }
        }
        at = end + 1;
    }
    Ok(rows)
}

/// The cell that starts at `from`, and the byte of the delimiter or line end after it.
fn cell(text: &str, from: usize, delimiter: char) -> Result<(Cell<'_>, usize), usize> {
    let padding = |c: char| is_blank(c) && c != delimiter && c != '\n';
    let start = text.len() - text[from..].trim_start_matches(padding).len();
    let end_after = |at: usize| text[at..].find([delimiter, '\n']).map_or(text.len(), |n| at + n);
    if !text[start..].starts_with('"') {
        let end = end_after(start);
        let trimmed = text[start..end].trim_end_matches(is_blank);
        return Ok((Cell { text: trimmed.into(), bytes: start..start + trimmed.len() }, end));
    }
    let mut closed = start;
    while text[closed..].starts_with('"') {
        closed += 2 + text[closed + 1..].find('"').ok_or(start)?;
    }
    let end = end_after(closed);
    if !text[closed..end].chars().all(is_blank) {
        return Err(start);
    }
    let inside = text[start + 1..closed - 1].trim_matches(is_blank).replace("\"\"", "\"");
    Ok((Cell { text: inside.into(), bytes: start..closed }, end))
}

fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200b}' | '\u{feff}')
}
