use crate::formula::MAX_ARGUMENTS;
use crate::rules::extensions::Parameter;
use crate::rules::{Names, Report, Unknown};
use crate::{AbilityId, AttributeId, EffectId, Num, Tag, TemplateId};

/// Turns names into ids for the game's code, and declares its arguments. A name that the content
/// lacks fails the build, so the id that comes back for it is never used.
#[derive(Debug)]
pub struct Lookup<'a> {
    pub(super) names: &'a Names,
    pub(super) report: &'a mut Report,
    /// What is asking, for messages.
    pub(super) asker: String,
    pub(super) parameters: Vec<Parameter>,
}

/// A number that content passes to the game's code under `with`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Argument(usize);

impl Argument {
    pub(crate) fn among(self, values: &[Num]) -> Num {
        values.get(self.0).copied().unwrap_or_default()
    }
}

impl Lookup<'_> {
    /// The tag with this name.
    pub fn tag(&mut self, name: &str) -> Tag {
        self.need(self.names.tag(name))
    }

    /// The attribute with this name.
    pub fn attribute(&mut self, name: &str) -> AttributeId {
        self.need(self.names.attribute(name))
    }

    /// The effect with this name.
    pub fn effect(&mut self, name: &str) -> EffectId {
        self.need(self.names.effect(name))
    }

    /// The ability with this name.
    pub fn ability(&mut self, name: &str) -> AbilityId {
        self.need(self.names.ability(name))
    }

    /// The actor template with this name.
    pub fn template(&mut self, name: &str) -> TemplateId {
        self.need(self.names.template(name))
    }

    /// Declares an argument that content must give.
    pub fn argument(&mut self, name: &str) -> Argument {
        self.declare(name, None)
    }

    /// Declares an argument that content may leave out.
    pub fn optional_argument(&mut self, name: &str, default: impl Into<Num>) -> Argument {
        self.declare(name, Some(default.into()))
    }

    fn declare(&mut self, name: &str, default: Option<Num>) -> Argument {
        self.parameters.push(Parameter { name: name.to_owned(), default });
        self.report.limit(
            &format!("arguments of {}", self.asker),
            self.parameters.len(),
            MAX_ARGUMENTS,
        );
        Argument(self.parameters.len() - 1)
    }

    fn need<T: Default>(&mut self, found: Result<T, Unknown>) -> T {
        found.unwrap_or_else(|mut unknown| {
            unknown.message += &format!(" (the game's {} needs it)", self.asker);
            self.report.unknown(unknown);
            T::default()
        })
    }
}
