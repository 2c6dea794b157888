//! The shapes of the functions that a game adds to formulas.

/// What a formula writes as one argument of a game's [function](crate::RulesBuilder::function).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Operand {
    /// An actor, such as `target`, which [`Calculation::actor`](crate::extend::Calculation::actor)
    /// gives.
    Actor,
    /// Any formula.
    Number,
    /// One of some names, in any case. The argument is its place among them.
    #[non_exhaustive]
    Name {
        /// What errors call one, such as `button`.
        kind: &'static str,
        /// The names.
        among: Vec<String>,
    },
}

impl Operand {
    /// A [`Name`](Self::Name).
    pub fn one_of(kind: &'static str, among: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::Name { kind, among: among.into_iter().map(Into::into).collect() }
    }
}

/// The name of the calculator behind a function. It sorts after the game's own calculators, whose
/// places therefore do not depend on which functions there are.
pub(crate) fn function_calculator(function: &str) -> String {
    format!("~{function}")
}
