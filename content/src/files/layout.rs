//! Where a sheet's headers and names are. Each guess is told in a warning that says how to settle it.

use std::collections::BTreeSet;
use std::fmt::Display;

use crate::diagnostic::Source;
use crate::table::HEADER_MARK;
use crate::table::numbers::Readings;
use crate::table::split::{Cell, Row};
use crate::{Diagnostic, Diagnostics};

/// What a header calls its column of names, when it is not left empty.
const CORNERS: [&str; 7] = ["", HEADER_MARK, "name", "curve", "row", "level", "levels"];
/// The corners that no other column is called.
const NAME_HEADINGS: [&str; 2] = [HEADER_MARK, "name"];

/// Makes the guesses about one sheet that go beyond those of behaviour 1.
pub(super) struct Guesser<'s> {
    pub(super) source: &'s Source<'s>,
    pub(super) delimiter: char,
    pub(super) warnings: &'s mut Diagnostics,
}

impl Guesser<'_> {
    /// Keeps a header such as `#,1,5,10` from being dropped as a comment.
    pub(super) fn uncomment_header(&mut self, rows: &mut [Row<'_>]) {
        let Some(first) = rows.iter().position(|row| row.len() > 1 && !is_comment(row)) else {
            return;
        };
        let (above, [next, ..]) = rows.split_at_mut(first) else { return };
        let Some(comment) = above.iter_mut().rfind(|row| row.len() > 1) else { return };
        if is_corner(next) || !has_number(next) {
            return;
        }
        let word = comment[0].text.trim_start_matches('#');
        let is_prose = word.contains(char::is_whitespace) && !is_among(word.trim(), &CORNERS);
        let is_uniform = comment[1..].iter().all(is_number) || !has_number(comment);
        if !is_prose && is_uniform && comment.len() >= next.len() {
            self.warn(
                &comment[0],
                "this row starts with `#`, but is read as the header, since no other follows",
                "start the header with `Name`, or delete this row if it is a comment",
            );
            comment[0].text = "".into();
        } else if has_number(comment) {
            self.warn_of_skipped(comment);
        }
    }

    /// How many rows stand above the header, given that the first `titles` do.
    pub(super) fn rows_above_header(&mut self, rows: &[Row<'_>], titles: usize) -> usize {
        let one_more = matches!(&rows[titles..], [first, second, _, ..]
            if has_number(first) && !is_corner(first) && is_among(&second[0].text, &NAME_HEADINGS));
        let above = titles + usize::from(one_more);
        rows[..above]
            .iter()
            .filter(|row| has_number(row))
            .for_each(|row| self.warn_of_skipped(row));
        above
    }

    /// Gives each table of the sheet its names first and, after the first, a marked header.
    pub(super) fn arrange<'a>(&mut self, rows: Vec<Row<'a>>) -> Vec<Row<'a>> {
        let mut tables = self.split(rows);
        for (index, table) in tables.iter_mut().enumerate() {
            self.warn_of_short_curves(table);
            self.put_names_first(table);
            if index > 0 {
                table[0][0].text = HEADER_MARK.into();
            }
        }
        tables.concat()
    }

    /// Each table as its header and rows, without repetitions of that header.
    fn split<'a>(&mut self, rows: Vec<Row<'a>>) -> Vec<Vec<Row<'a>>> {
        let (mut tables, mut line_before) = (Vec::<Vec<Row<'a>>>::new(), 0);
        let mut rows = rows.into_iter().peekable();
        while let Some(row) = rows.next() {
            let set_apart = self.source.line_of(row[0].bytes.start) > line_before + 1;
            line_before = self.source.line_of(row[row.len() - 1].bytes.end);
            match tables.last_mut() {
                Some(table) if same_cells(&row, &table[0]) => {}
                Some(_) if row[0].text == HEADER_MARK => tables.push(vec![row]),
                Some(table)
                    if rows.peek().is_some_and(|next| heads(&row, next, table, set_apart)) =>
                {
                    self.warn(
                        &row[0],
                        "this row is read as a second header, which starts another table",
                        "start it with `---`; if it holds values, give it another name",
                    );
                    tables.push(vec![row]);
                }
                Some(table) => table.push(row),
                None => tables.push(vec![row]),
            }
        }
        tables
    }

    fn put_names_first(&mut self, table: &mut [Row<'_>]) {
        let (header, rows) = (&table[0], &table[1..]);
        let named = header.iter().position(|cell| is_among(&cell.text, &NAME_HEADINGS));
        let Some(named) = named.filter(|_| !is_corner(header)) else { return };
        let could_name = |column: usize| {
            let mut seen = BTreeSet::new();
            let mut cells = rows.iter().map(|row| row.get(column).filter(|c| !c.text.is_empty()));
            cells.all(|cell| cell.is_some_and(|cell| seen.insert(cell.text.to_lowercase())))
        };
        let first_names = could_name(0) && !rows.iter().all(|row| is_number(&row[0]));
        let chosen = if first_names || !could_name(named) { 0 } else { named };
        let [taken, other] = [chosen, named - chosen].map(|column| &header[column].text);
        self.warn(
            &header[named],
            format_args!("the rows take their names from the column `{taken}`, and not `{other}`"),
            "put the column of names first, and head it `---`",
        );
        // A curve table has no use for a column of ids.
        let drops_first = chosen > 0 && has_number(header) && !is_number(&header[0]);
        for row in table {
            row[..=chosen].rotate_right(1);
            if drops_first {
                row.remove(1);
            }
        }
    }

    /// Unreal's CSV has only the levels of the longest curve, and ends the other rows early.
    fn warn_of_short_curves(&mut self, table: &[Row<'_>]) {
        let header = &table[0];
        if header[0].text != HEADER_MARK || !header[1..].iter().all(is_number) {
            return;
        }
        for row in table.iter().filter(|row| row.len() < header.len()) {
            let rest = self.source.text[row[row.len() - 1].bytes.end..].lines().next();
            if !rest.is_some_and(|rest| rest.contains(self.delimiter)) {
                let guess = format!(
                    "`{}` is shorter than the header and is read at its first {} levels, but \
                     Unreal's CSV export drops a shorter curve's own levels",
                    row[0].text,
                    row.len() - 1
                );
                let remedy = "export the table as JSON; if these levels are right, fill the row \
                              with empty cells";
                self.warn(&row[0], guess, remedy);
            }
        }
    }

    fn warn_of_skipped(&mut self, row: &Row<'_>) {
        self.warn(
            &row[0],
            "this row has numbers, but is skipped as a title above the header",
            "delete it, or move it below the header; if it is the header, start it with `Name`",
        );
    }

    pub(super) fn warn(&mut self, cell: &Cell<'_>, guess: impl Display, remedy: &str) {
        let warning = Diagnostic::warning(guess).note(remedy);
        self.warnings.push(warning.at(self.source, cell.bytes.clone()));
    }
}

/// Whether `row` looks like the header of another table than the one above it.
fn heads(row: &Row<'_>, next: &Row<'_>, above: &[Row<'_>], set_apart: bool) -> bool {
    let corner = &row[0].text;
    let repeats_corner = !corner.is_empty() && corner.eq_ignore_ascii_case(&above[0][0].text);
    let is_all_words = row.iter().all(|cell| cell.text.starts_with(char::is_alphabetic))
        && !row.iter().any(|cell| is_among(&cell.text, &["true", "false"]));
    let amid_numbers = has_number(next) && above.last().is_some_and(has_number);
    repeats_corner || set_apart && (is_corner(row) || is_all_words && amid_numbers)
}

pub(super) fn is_comment(row: &Row<'_>) -> bool {
    row[0].text.starts_with('#')
}

/// Whether a row starts as a header does.
pub(super) fn is_corner(row: &Row<'_>) -> bool {
    is_among(&row[0].text, &CORNERS)
}

pub(super) fn is_number(cell: &Cell<'_>) -> bool {
    Readings::of(&cell.text).is_number()
}

/// Whether any cell after the name is a number.
pub(super) fn has_number(row: &Row<'_>) -> bool {
    row[1..].iter().any(is_number)
}

pub(super) fn same_cells(one: &Row<'_>, other: &Row<'_>) -> bool {
    one.iter().map(|cell| &cell.text).eq(other.iter().map(|cell| &cell.text))
}

fn is_among(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}
