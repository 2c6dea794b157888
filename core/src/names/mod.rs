//! Names to ids. Ids follow sorted names, so the order of declaration leaves no trace.

mod operand;
mod rows;

use std::collections::BTreeMap;
use std::ops::Range;

pub(crate) use rows::{Row, Rows, Series};

pub use self::operand::Operand;
pub(crate) use self::operand::function_calculator;
use crate::spelling::{caseless_order, nearest};
use crate::{AbilityId, AttributeId, Behaviour, EffectId, FormulaError, Tag, Tags, TemplateId};

/// A name that nothing declares.
#[derive(Debug)]
pub(crate) struct Unknown {
    pub(crate) message: String,
    pub(crate) nearest: Option<String>,
}

impl Unknown {
    pub(crate) fn among<'a>(
        kind: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let message = match name {
            "" => format!("the {kind} is missing"),
            _ => format!("unknown {kind} `{:.80}`", name.escape_debug().to_string()),
        };
        Self { message, nearest: nearest(name, known).map(str::to_owned) }
    }

    pub(crate) fn at(self, span: Range<usize>) -> FormulaError {
        FormulaError { message: self.message, span, nearest: self.nearest }
    }
}

/// The names of one kind, in id order.
#[derive(Clone, Debug, Default)]
pub(crate) struct NameList(Vec<String>);

impl NameList {
    pub(crate) fn new<'a>(names: impl IntoIterator<Item = &'a String>) -> Self {
        let mut names: Vec<_> = names.into_iter().cloned().collect();
        names.sort_by(|a, b| caseless_order(a, b).then_with(|| a.cmp(b)));
        Self(names)
    }

    pub(crate) fn get(&self, name: &str) -> Option<u16> {
        let order =
            |known: &String| caseless_order(known, name).then_with(|| known.as_str().cmp(name));
        self.0.binary_search_by(order).ok().map(|index| index as u16)
    }

    pub(crate) fn get_any_case(&self, name: &str) -> Option<u16> {
        self.0.binary_search_by(|known| caseless_order(known, name)).ok().map(|index| index as u16)
    }

    /// Empty for an id from other rules.
    pub(crate) fn name(&self, index: usize) -> &str {
        self.0.get(index).map_or("", String::as_str)
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    pub(crate) fn find(&self, kind: &str, name: &str) -> Result<u16, Unknown> {
        self.get(name).ok_or_else(|| Unknown::among(kind, name, self.iter()))
    }
}

/// What a loader knows of the tables that curves and rows came from. None of it is hashed: it
/// gives no number that the definitions lack.
#[derive(Debug, Default)]
pub(crate) struct TableNotes {
    /// Another name, and the curve.
    pub(crate) curve_aliases: Vec<(String, String)>,
    /// Another name, the row, and the columns that the name covers.
    pub(crate) row_aliases: Vec<(String, String, Vec<String>)>,
    /// A row, a column, and why that cell gives no number.
    pub(crate) unreadable: Vec<(String, String, String)>,
}

/// Everything that a definition can refer to.
#[derive(Debug, Default)]
pub(crate) struct Names {
    pub(crate) behaviour: Behaviour,
    pub(crate) tick_rate: u32,
    pub(crate) capacity: crate::def::Capacity,
    pub(crate) tags: Tags,
    pub(crate) attributes: NameList,
    pub(crate) templates: NameList,
    pub(crate) effects: NameList,
    pub(crate) abilities: NameList,
    pub(crate) curves: NameList,
    /// Further names for curves, in lower case.
    pub(crate) curve_aliases: BTreeMap<String, u16>,
    pub(crate) rows: Rows,
    pub(crate) calculators: NameList,
    /// The game's own functions, by name.
    pub(crate) functions: BTreeMap<String, Vec<Operand>>,
}

impl Names {
    pub(crate) fn tag(&self, name: &str) -> Result<Tag, Unknown> {
        self.tags.get(name).ok_or_else(|| {
            let mut unknown =
                Unknown::among("tag", name, self.tags.iter().map(|tag| self.tags.name(tag)));
            if unknown.nearest.is_none() {
                unknown.message += "; declare it in `tags = [...]` at the top of a file";
            }
            unknown
        })
    }

    pub(crate) fn attribute(&self, name: &str) -> Result<AttributeId, Unknown> {
        self.attributes.find("attribute", name).map(AttributeId)
    }

    pub(crate) fn template(&self, name: &str) -> Result<TemplateId, Unknown> {
        self.templates.find("actor template", name).map(TemplateId)
    }

    pub(crate) fn effect(&self, name: &str) -> Result<EffectId, Unknown> {
        self.effects.find("effect", name).map(EffectId)
    }

    pub(crate) fn ability(&self, name: &str) -> Result<AbilityId, Unknown> {
        self.abilities.find("ability", name).map(AbilityId)
    }

    pub(crate) fn get_curve(&self, name: &str) -> Option<u16> {
        let by_alias = || self.curve_aliases.get(&name.to_ascii_lowercase()).copied();
        self.curves.get_any_case(name).or_else(by_alias)
    }

    pub(crate) fn curve(&self, name: &str) -> Result<u16, Unknown> {
        self.get_curve(name).ok_or_else(|| {
            let aliases = self.curve_aliases.keys().map(String::as_str);
            let mut unknown = Unknown::among("curve", name, self.curves.iter().chain(aliases));
            let ending = format!(".{name}").to_ascii_lowercase();
            let is_in_table = |known: &&str| known.to_ascii_lowercase().ends_with(&ending);
            if let Some(known) = self.curves.iter().find(is_in_table) {
                unknown.message += "; a curve that several tables have is named with its table";
                unknown.nearest = Some(known.to_owned());
            }
            unknown
        })
    }

    pub(crate) fn calculator(&self, name: &str) -> Result<u16, Unknown> {
        self.calculators.find("calculator or check", name)
    }
}
