//! Numbers as spreadsheets write them, in any locale.

use crate::decimal;

/// Never a decimal mark, so always a separator of thousands.
const GROUPERS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '\u{2019}'];

/// What a cell means under each decimal mark, as plain decimal text.
#[derive(Debug)]
pub(crate) struct Readings {
    pub(crate) with_point: Option<String>,
    pub(crate) with_comma: Option<String>,
}

impl Readings {
    pub(crate) fn of(cell: &str) -> Self {
        // `="5"` and `'5` are how a spreadsheet is told to keep a number as it was typed.
        let cell = cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell);
        let cell = cell.trim_start_matches('\'').replace(['\u{2212}', '\u{2013}'], "-");
        Self { with_point: read(&cell, '.', ','), with_comma: read(&cell, ',', '.') }
    }

    pub(crate) fn is_number(&self) -> bool {
        self.with_point.is_some() || self.with_comma.is_some()
    }

    /// The decimal mark, if this cell is a number under only one.
    pub(crate) fn proves(&self) -> Option<char> {
        match (&self.with_point, &self.with_comma) {
            (Some(_), None) => Some('.'),
            (None, Some(_)) => Some(','),
            _ => None,
        }
    }
}

fn read(cell: &str, mark: char, grouper: char) -> Option<String> {
    let unsigned = cell.trim_start_matches(['+', '-']);
    let sign = &cell[..cell.len() - unsigned.len()];
    let (whole, fraction) = unsigned.split_once(mark).unwrap_or((unsigned, ""));
    let groups: Vec<_> = whole.split(|c| c == grouper || GROUPERS.contains(&c)).collect();
    let grouped_well = groups.len() == 1
        || ((1..=3).contains(&groups[0].len())
            && !groups[0].starts_with('0')
            && groups[1..].iter().all(|group| group.len() == 3)
            && groups.iter().all(|group| group.bytes().all(|byte| byte.is_ascii_digit())));
    let point = if fraction.is_empty() { "" } else { "." };
    grouped_well.then(|| decimal::plain(&format!("{sign}{}{point}{fraction}", groups.concat())))?
}
