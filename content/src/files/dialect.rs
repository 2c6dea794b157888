//! CSV as spreadsheets and people write it, to commas, decimal points and a header on top.
//!
//! Every cell keeps its line and, where it can, its column, so that a later error points at the
//! right place in the original.

use std::borrow::Cow;

use super::layout::{Guesser, has_number, is_comment, is_corner, is_number, same_cells};
use crate::Diagnostics;
use crate::diagnostic::Source;
use crate::table::numbers::Readings;
use crate::table::split::{self, Cell, Row};
use crate::table::{AMBIGUOUS_MARK, tag_column};

const DELIMITERS: [char; 4] = [',', ';', '\t', '|'];

/// A table, tidied for each behaviour version, since a replay may ask for either later.
pub(super) struct Tidied {
    /// This may never change.
    pub(super) first: String,
    pub(super) latest: String,
}

/// Tidies a table, and warns of what the latest reading guesses.
pub(super) fn tidy(source: &Source<'_>, warnings: &mut Diagnostics) -> Tidied {
    // A quote that is never closed is the loader's to report.
    let (delimiter, rows) = best_split(source.text).unwrap_or_default();
    let guesser = Guesser { source, delimiter, warnings };
    Tidied {
        first: tidy_rows(source, delimiter, rows.clone(), None),
        latest: tidy_rows(source, delimiter, rows, Some(guesser)),
    }
}

fn tidy_rows(
    source: &Source<'_>,
    delimiter: char,
    mut rows: Vec<Row<'_>>,
    mut guesser: Option<Guesser<'_>>,
) -> String {
    if let Some(guesser) = &mut guesser {
        guesser.uncomment_header(&mut rows);
    }
    rows.retain(|row| !is_comment(row));
    let margin = rows.iter().filter_map(|row| row.iter().position(|c| !c.text.is_empty())).min();
    for row in &mut rows {
        row.drain(..margin.unwrap_or(0));
    }
    let titles = match guesser.as_ref().and_then(|_| tag_header(&rows)) {
        Some(header) => header,
        None => {
            // A lone name is a title, a heading or a footer.
            rows.retain(|row| row.len() > 1);
            let titles = (0..rows.len()).take_while(|&at| is_title(source, &rows[at..])).count();
            guesser.as_mut().map_or(titles, |guesser| guesser.rows_above_header(&rows, titles))
        }
    };
    rows.drain(..titles);
    if rows.is_empty() {
        return source.text.into();
    }

    // A no-break space or a line break inside a name looks like a space, and is meant as one.
    for cell in rows.iter_mut().flatten().filter(|cell| cell.text.contains(char::is_whitespace)) {
        cell.text = cell.text.replace(char::is_whitespace, " ").into();
    }
    match &mut guesser {
        Some(guesser) => rows = guesser.arrange(rows),
        None => {
            let header = rows[0].clone();
            rows.retain(|row| row[0].bytes == header[0].bytes || !same_cells(row, &header));
        }
    }
    let mark = decimal_mark(&rows, delimiter);
    for cell in rows.iter_mut().flat_map(|row| &mut row[1..]) {
        // One warning stands for the file.
        if let Some(guess) = tidy_number(cell, mark)
            && let Some(mut guesser) = guesser.take()
        {
            let remedy = "write such numbers without thousands separators, and give a decimal \
                          a fourth place";
            guesser.warn(cell, guess, remedy);
        }
    }
    write(source, &rows)
}

/// Where the header is, if this is a list of tags, in which a row may be a lone name.
fn tag_header(rows: &[Row<'_>]) -> Option<usize> {
    let first = rows.iter().position(|row| row.len() > 1).unwrap_or(0);
    tag_column(rows.get(first)?).map(|_| first)
}

/// Splits on the delimiter under which most rows are a name followed by numbers.
fn best_split(text: &str) -> Option<(char, Vec<Row<'_>>)> {
    let plausible = |row: &&Row<'_>| {
        let quoted = text[row[0].bytes.clone()].starts_with('"');
        (quoted || !row[0].text.contains(DELIMITERS)) && has_number(row)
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
    let line = |row: &Row<'_>| source.line_of(row[0].bytes.start);
    let title = &rows[0];
    let Some(wider) = rows.iter().take(8).position(|row| row.len() > title.len()) else {
        return false;
    };
    let header = &rows[wider];
    let set_apart = line(header) > line(&rows[wider - 1]) + 1;
    !is_corner(title) && (set_apart || is_corner(header) || !header.iter().any(is_number))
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

/// Makes a number plain, or marks it as ambiguous for the loader. It returns any guess.
fn tidy_number(cell: &mut Cell<'_>, mark: Mark) -> Option<String> {
    let Readings { with_point, with_comma } = Readings::of(&cell.text);
    let (point, comma) = match (with_point, with_comma) {
        (Some(point), Some(comma)) if point != comma => (point, comma),
        (point, comma) => {
            cell.text = point.or(comma).map_or_else(|| cell.text.clone(), Cow::Owned);
            return None;
        }
    };
    let chosen = match mark {
        Mark::Shown(mark) => mark,
        Mark::Usual(mark) if cell.text.contains(mark) => mark,
        Mark::Usual(_) | Mark::Mixed => {
            cell.text.to_mut().push(AMBIGUOUS_MARK);
            return None;
        }
    };
    let (read, other) = if chosen == ',' { (comma, point) } else { (point, comma) };
    let is_sure = mark == Mark::Shown(chosen) && cell.text.contains(chosen);
    let guess = (!is_sure).then(|| {
        let written = &cell.text;
        format!("`{written}` is read as {read} and not {other}: its separator may or may not mean thousands")
    });
    cell.text = read.into();
    guess
}

fn write(source: &Source<'_>, rows: &[Row<'_>]) -> String {
    let (mut out, mut line) = (String::new(), 1);
    for row in rows {
        let first = row.iter().map(|cell| cell.bytes.start).min().unwrap_or(0);
        out.extend(std::iter::repeat_n('\n', source.line_of(first).saturating_sub(line)));
        line = source.line_of(first) + 1;
        // Columns so far, in the original and here.
        let (mut read, mut wanted, mut written) =
            (source.text[..first].rfind('\n').map_or(0, |at| at + 1), 0, 0);
        for (index, cell) in row.iter().enumerate() {
            // A name that was moved to the front keeps no place.
            if row.get(index + 1).is_none_or(|next| next.bytes.start >= cell.bytes.start) {
                wanted += source.text[read..cell.bytes.start].chars().count();
                read = cell.bytes.start;
            }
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

pub(super) fn quote(text: &str) -> Cow<'_, str> {
    if text.contains([',', '"']) {
        format!("\"{}\"", text.replace('"', "\"\"")).into()
    } else {
        text.into()
    }
}
