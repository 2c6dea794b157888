//! Naming curves and rows by their tables, as in `Meteor.Stage2`.
//!
//! What only one table has is defined under its own name, and the longer name is an alias, so
//! that a file's name is no part of the rules id. What several have is defined under the longer
//! names.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use hitstop_core::RulesBuilder;

use super::TableFile;
use crate::tree::{Table, Value};

/// What the compiler must know of tables, beyond their numbers.
#[derive(Debug, Default)]
pub(crate) struct Notes {
    /// Each curve, by its alias in lower case.
    curve_aliases: BTreeMap<String, String>,
    /// An alias, its row and its columns.
    row_aliases: Vec<(String, String, Vec<String>)>,
    /// A row, a column, and why that cell gives no number.
    unreadable: Vec<(String, String, String)>,
}

impl Notes {
    pub(crate) fn tell(&self, builder: &mut RulesBuilder) {
        for (alias, curve) in &self.curve_aliases {
            builder.alias_curve(alias, curve);
        }
        for (alias, row, columns) in &self.row_aliases {
            builder.alias_row(alias, row, columns.clone());
        }
        for (row, column, why) in &self.unreadable {
            builder.unreadable_cell(row, column, why);
        }
    }

    /// Where a TOML file only adds to a curve that it names by an alias, gives it the true name.
    pub(crate) fn resolve_curves(&self, toml: &mut Table) {
        let section = toml.get_mut("curve").map(|entry| &mut entry.node.value);
        let Some(Value::Table(curves)) = section else { return };
        let additions = curves.iter().filter(|(_, curve)| curve.node.get("keys").is_none());
        for alias in additions.map(|(name, _)| name.clone()).collect::<Vec<_>>() {
            if let Some(name) = self.curve_aliases.get(&alias.to_ascii_lowercase())
                && !curves.contains_key(name)
                && let Some(curve) = curves.remove(&alias)
            {
                curves.insert(name.clone(), curve);
            }
        }
    }

    fn add_unreadable(&mut self, row: &str, cells: BTreeMap<String, String>) {
        self.unreadable.extend(cells.into_iter().map(|(column, why)| (row.into(), column, why)));
    }
}

/// By row and column in lower case, the tables that have that cell.
type Owners<'t> = BTreeMap<(String, String), Vec<&'t str>>;

/// Gives every curve and row of the files a name that no other file has.
pub(crate) fn name_rows(files: &mut [TableFile<'_>]) -> Notes {
    let tables = table_names(files);
    let (mut curve_counts, mut owners) = (BTreeMap::<_, u32>::new(), Owners::new());
    for (file, table) in files.iter().zip(&tables) {
        for curve in file.curves.keys() {
            *curve_counts.entry(curve.to_ascii_lowercase()).or_default() += 1;
        }
        for (row, columns) in file.columns_by_row().into_iter().filter(|_| files.len() > 1) {
            for column in columns {
                owners.entry(cell_key(&row, &column)).or_default().push(table);
            }
        }
    }
    owners.retain(|_, tables| tables.len() > 1);

    let mut notes = Notes::default();
    for (file, table) in files.iter_mut().zip(&tables) {
        for (name, curve) in take(&mut file.curves) {
            let long = format!("{table}.{name}");
            if curve_counts[&name.to_ascii_lowercase()] > 1 {
                file.curves.insert(long, curve);
            } else {
                notes.curve_aliases.insert(long.to_ascii_lowercase(), name.clone());
                file.curves.insert(name, curve);
            }
        }
        for (row, columns) in file.columns_by_row() {
            file.name_row(table, row, columns, &owners, &mut notes);
        }
    }
    notes
}

impl TableFile<'_> {
    /// The cells that were written, whether or not they give a number.
    fn columns_by_row(&self) -> BTreeMap<String, Vec<String>> {
        let mut all = BTreeMap::<_, Vec<_>>::new();
        for (row, entry) in &self.rows {
            if let Value::Table(cells) = &entry.node.value {
                all.insert(row.clone(), cells.keys().cloned().collect());
            }
        }
        for (row, cells) in &self.unreadable {
            all.entry(row.clone()).or_default().extend(cells.keys().cloned());
        }
        all
    }

    fn name_row(
        &mut self,
        table: &str,
        row: String,
        columns: Vec<String>,
        owners: &Owners<'_>,
        notes: &mut Notes,
    ) {
        let long = format!("{table}.{row}");
        let mut unreadable = self.unreadable.remove(&row).unwrap_or_default();
        let shared: Vec<_> = columns
            .iter()
            .filter_map(|column| Some((column, owners.get(&cell_key(&row, column))?)))
            .collect();
        if shared.is_empty() {
            notes.add_unreadable(&row, unreadable);
            return notes.row_aliases.push((long, row, columns));
        }
        notes.add_unreadable(&long, unreadable.clone());
        if let Some(mut entry) = self.rows.remove(&row) {
            self.rows.insert(long, entry.clone());
            if let Value::Table(cells) = &mut entry.node.value {
                shared.iter().for_each(|(column, _)| _ = cells.remove(*column));
                if !cells.is_empty() {
                    self.rows.insert(row.clone(), entry);
                }
            }
        }
        for (column, tables) in shared {
            let [one, other] = [tables[0], tables[1]];
            let why = format!(
                "the tables `{one}` and `{other}` both have `{column}` in the row `{row}`; \
                 name the table, as in `{one}.{row}`"
            );
            unreadable.insert(column.clone(), why);
        }
        notes.add_unreadable(&row, unreadable);
    }
}

fn cell_key(row: &str, column: &str) -> (String, String) {
    (row.to_ascii_lowercase(), column.to_ascii_lowercase())
}

/// Each file's name without its extension, and with its folders only if another has that name.
fn table_names(files: &[TableFile<'_>]) -> Vec<String> {
    let paths = files.iter().map(|file| file.name.rsplit_once('.').map_or(file.name, |cut| cut.0));
    let stem = |path: &str| path.rsplit('/').next().unwrap_or(path).to_owned();
    let mut seen = BTreeSet::new();
    let stems = paths.clone().map(|path| stem(path).to_ascii_lowercase());
    let repeated: BTreeSet<_> = stems.filter(|stem| !seen.insert(stem.clone())).collect();
    let name = |path| match repeated.contains(&stem(path).to_ascii_lowercase()) {
        true => path.replace('/', "."),
        false => stem(path),
    };
    paths.map(name).collect()
}
