//! Compiled content: immutable, and shared by every match.

pub(crate) mod compile;
pub(crate) mod extensions;
mod problem;
pub(crate) mod script;
pub(crate) mod tables;

use std::sync::Arc;

pub(crate) use problem::Report;
pub use problem::{Problem, Problems, Segment, Severity};
pub(crate) use tables::Tables;

use crate::formula::{self, Compiled, Place, Vocabulary};
pub(crate) use crate::names::{NameList, Names, Unknown};
use crate::{
    AbilityId, AttributeId, Behaviour, Digest, EffectId, FormulaError, Num, Tag, TagQuery, Tags,
    TemplateId, def,
};

/// Checked and compiled definitions, from a [`RulesBuilder`](crate::RulesBuilder). Cloning shares them.
///
/// An id from other rules is harmless: it has an empty name and finds nothing.
#[derive(Clone, Debug)]
pub struct Rules(pub(crate) Arc<Tables>);

/// A formula over named actors, from [`Rules::expression`], for
/// [`World::evaluate`](crate::World::evaluate).
#[derive(Clone, Debug)]
pub struct Expression {
    pub(crate) text: String,
    pub(crate) compiled: Compiled,
}

impl Expression {
    /// Each call that it makes to one of the game's functions, as written.
    pub fn function_calls(&self) -> impl Iterator<Item = &str> {
        self.compiled.functions.iter().map(|span| &self.text[span.clone()])
    }
}

impl Rules {
    /// A hash of what the definitions mean, however they were written or split into files.
    pub fn id(&self) -> Digest {
        self.0.id
    }

    /// The behaviour version that they play under.
    pub fn behaviour(&self) -> Behaviour {
        self.0.names.behaviour
    }

    /// Ticks a second.
    pub fn tick_rate(&self) -> u32 {
        self.0.names.tick_rate
    }

    /// The templates in `[game] players`.
    pub fn players(&self) -> &[TemplateId] {
        &self.0.players
    }

    /// What may go wrong with these rules.
    pub fn warnings(&self) -> &[Problem] {
        &self.0.warnings
    }

    /// The declared tags.
    pub fn tags(&self) -> &Tags {
        &self.0.names.tags
    }

    /// The tag with this name, in any case.
    pub fn tag(&self, name: &str) -> Option<Tag> {
        self.tags().get(name)
    }

    /// A curve's value at a level, or `None` if there is no such curve.
    pub fn curve(&self, name: &str, level: Num) -> Option<Num> {
        let index = self.0.names.get_curve(name)?;
        Some(self.0.curves[usize::from(index)].at(level).settle())
    }

    /// A data table's cell, or `None` if there is none.
    pub fn cell(&self, row: &str, column: &str) -> Option<Num> {
        self.0.names.rows.get(row)?.get(column)
    }

    /// Compiles a test of tags.
    pub fn query(&self, query: &def::Query) -> Result<TagQuery, Problems> {
        let mut report = Report::default();
        let compiled = compile::query(&self.0.names, &mut report, query);
        report.finish().map(|_| compiled)
    }

    /// Compiles a formula whose actors have these names, such as `hero.Health > boss.Health`.
    pub fn expression(&self, text: &str, actors: &[&str]) -> Result<Expression, FormulaError> {
        let (names, captures) = (&self.0.names, &mut Vec::new());
        let words = Vocabulary { names, place: Place::Outside, actors, locals: &[], captures };
        Ok(Expression { text: text.to_owned(), compiled: formula::parse(text, words)? })
    }
}

macro_rules! lookups {
    ($($what:literal, $id:ident, $list:ident, $get:ident, $name:ident;)*) => {
        impl Rules {$(
            #[doc = concat!("The ", $what, " with this name.")]
            pub fn $get(&self, name: &str) -> Option<$id> {
                self.0.names.$list.get(name).map($id)
            }

            #[doc = concat!("The name of an ", $what, ".")]
            pub fn $name(&self, id: $id) -> &str {
                self.0.names.$list.name(id.index())
            }

            #[doc = concat!("Every ", $what, ", in name order.")]
            pub fn $list(&self) -> impl ExactSizeIterator<Item = $id> + use<> {
                (0..self.0.$list.len() as u16).map($id)
            }
        )*}
    };
}

lookups! {
    "attribute", AttributeId, attributes, attribute, attribute_name;
    "effect", EffectId, effects, effect, effect_name;
    "ability", AbilityId, abilities, ability, ability_name;
    "actor template", TemplateId, templates, template, template_name;
}
