//! Data-table rows: by their own names, by their tables' names, and by number.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::{NameList, Unknown};
use crate::{Digest, Num};

/// A row of a data table.
#[derive(Debug, Default)]
pub(crate) struct Row {
    pub(crate) columns: NameList,
    pub(crate) cells: Vec<Num>,
    /// By column in lower case, why a cell that was written gives no number.
    pub(crate) unreadable: BTreeMap<String, String>,
}

impl Row {
    pub(crate) fn get(&self, column: &str) -> Option<Num> {
        self.columns.get_any_case(column).map(|index| self.cells[usize::from(index)])
    }

    pub(crate) fn cell(&self, column: &str) -> Result<Num, Unknown> {
        self.get(column).ok_or_else(|| match self.unreadable.get(&column.to_ascii_lowercase()) {
            Some(why) => Unknown { message: why.clone(), nearest: None },
            None => Unknown::among("column", column, self.columns.iter()),
        })
    }

    /// The part of it that lies in `columns`.
    pub(crate) fn only(&self, columns: &[String]) -> Self {
        let unreadable = columns.iter().filter_map(|column| {
            let (column, why) = self.unreadable.get_key_value(&column.to_ascii_lowercase())?;
            Some((column.clone(), why.clone()))
        });
        let names = NameList::new(columns.iter().filter(|column| self.get(column).is_some()));
        let cells = names.iter().filter_map(|column| self.get(column)).collect();
        Self { columns: names, cells, unreadable: unreadable.collect() }
    }
}

/// Every row that content can name.
#[derive(Debug, Default)]
pub(crate) struct Rows {
    /// Each with its name as it was written, by that name in lower case.
    by_name: BTreeMap<String, (String, Row)>,
    /// By the start of their rows' names and by column, in lower case. Most content needs none.
    series: OnceLock<BTreeMap<(String, String), SeriesOrFlaw>>,
}

/// A series, or why its rows do not make one.
type SeriesOrFlaw = Result<Arc<Series>, String>;

impl Rows {
    /// The row of this name, which is made by `new` if there is none yet.
    pub(crate) fn entry(&mut self, name: &str, new: impl FnOnce() -> Row) -> &mut Row {
        let entry = self.by_name.entry(name.to_ascii_lowercase());
        &mut entry.or_insert_with(|| (name.to_owned(), new())).1
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Row> {
        self.by_name.get(&name.to_ascii_lowercase()).map(|(_, row)| row)
    }

    pub(crate) fn find(&self, name: &str) -> Result<&Row, Unknown> {
        self.get(name).ok_or_else(|| self.unknown(name))
    }

    pub(crate) fn unknown(&self, name: &str) -> Unknown {
        Unknown::among("data-table row", name, self.by_name.values().map(|(name, _)| name.as_str()))
    }

    /// A column of the rows whose names are `stem` and then a whole number.
    pub(crate) fn series(&self, stem: &str, column: &str) -> Result<Arc<Series>, Unknown> {
        let all = self.series.get_or_init(|| self.gather_series());
        let key = (stem.trim_end_matches(JOINTS).to_ascii_lowercase(), column.to_ascii_lowercase());
        match all.get(&key) {
            Some(found) => found.clone().map_err(|message| Unknown { message, nearest: None }),
            None => {
                let from_stem = all.range((key.0.clone(), String::new())..);
                let columns = from_stem.take_while(|((other, _), _)| *other == key.0);
                let mut unknown =
                    Unknown::among("column", column, columns.map(|((_, known), _)| known.as_str()));
                let stem = stem.escape_debug();
                unknown.message += &format!(": no row such as `{stem}1` or `{stem}2` has it");
                Err(unknown)
            }
        }
    }

    fn gather_series(&self) -> BTreeMap<(String, String), Result<Arc<Series>, String>> {
        let mut all = BTreeMap::<_, Result<BTreeMap<Num, Num>, String>>::new();
        for (name, (written, row)) in &self.by_name {
            let Some((stem, number)) = numbered(name) else { continue };
            for (column, &value) in row.columns.iter().zip(&row.cells) {
                let key = (stem.to_owned(), column.to_ascii_lowercase());
                let series = all.entry(key).or_insert(Ok(BTreeMap::new()));
                if series.as_mut().is_ok_and(|cells| cells.insert(number, value).is_some()) {
                    *series = Err(format!("`{written}` and another row are both number {number}"));
                }
            }
            for (column, why) in &row.unreadable {
                all.insert((stem.to_owned(), column.clone()), Err(why.clone()));
            }
        }
        all.into_iter().map(|(key, cells)| (key, cells.map(Series::new).map(Arc::new))).collect()
    }
}

/// What may stand between the stem of a row's name and its number.
const JOINTS: [char; 3] = ['.', '_', ' '];

/// `Stage_2` as `Stage` and 2.
fn numbered(name: &str) -> Option<(&str, Num)> {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    Some((stem.trim_end_matches(JOINTS), name[stem.len()..].parse().ok()?))
}

/// One column of numbered rows.
#[derive(Debug)]
pub(crate) struct Series {
    /// Each row's number and cell, by rising number. There is at least one.
    cells: Vec<(Num, Num)>,
    /// A hash of `cells`, for the rules id.
    pub(crate) digest: Digest,
}

impl Series {
    fn new(cells: BTreeMap<Num, Num>) -> Self {
        let cells: Vec<_> = cells.into_iter().collect();
        let numbers = cells.iter().flat_map(|&(number, value)| [number, value]);
        let bytes: Vec<_> = numbers.flat_map(|number| number.to_bits().to_le_bytes()).collect();
        Self { cells, digest: Digest::of(&bytes) }
    }

    /// The cell of the last row that is not above `number`, or else of the first.
    pub(crate) fn at(&self, number: Num) -> Num {
        let after = self.cells.partition_point(|&(own, _)| own <= number.settle());
        self.cells[after.saturating_sub(1)].1
    }
}
