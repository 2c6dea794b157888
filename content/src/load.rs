//! From [`Content`] to rules.

use hitstop_core::def::Definitions;
use hitstop_core::{Content, Problem, Rules, RulesBuilder, Simulation};

use crate::document::{Document, Reader, keys_of};
use crate::{Diagnostic, Diagnostics, Keys, NoKeys, Stage};

/// A game whose content is Hitstop's tables, and perhaps some of its own.
pub trait Authored: Simulation {
    /// The game's own top-level tables.
    type Tables: Keys;
    /// What its scenarios run on: `World` itself, unless it has steps of its own.
    type Stage: Stage<Self::Rules>;

    /// Makes the rules: registers Rust extensions, turns `tables` into definitions, and calls
    /// [`build`]. A problem's path is of keys from the top of the content.
    ///
    /// It also runs when the text had errors, on what was left, so that one run finds them all.
    fn compile(
        builder: RulesBuilder,
        tables: Self::Tables,
        problems: &mut Vec<Problem>,
    ) -> Option<Self::Rules>;
}

/// Compiles a game's content; this is its [`Simulation::load`]. Scenarios are not looked at.
pub fn load<G: Authored>(content: &Content) -> Result<G::Rules, Diagnostics> {
    load_with(content, G::compile)
}

/// Compiles content that has tables `T` of its own, for a program that is not a [`Simulation`].
/// `compile` does what [`Authored::compile`] does.
pub fn load_with<T: Keys, R>(
    content: &Content,
    compile: impl FnOnce(RulesBuilder, T, &mut Vec<Problem>) -> Option<R>,
) -> Result<R, Diagnostics> {
    let Loaded { rules, diagnostics, .. } = Loaded::new(content, compile);
    rules.filter(|_| !diagnostics.has_errors()).ok_or(diagnostics)
}

/// Compiles content that has only Hitstop's own tables and needs no Rust.
pub fn load_rules(content: &Content) -> Result<Rules, Diagnostics> {
    load_rules_with(content, |_| {}).map(|(rules, ())| rules)
}

/// Compiles content that has only Hitstop's own tables, once `extend` has registered its Rust.
/// What `extend` returns, such as the keys to the game's data, comes back beside the rules.
pub fn load_rules_with<T>(
    content: &Content,
    extend: impl FnOnce(&mut RulesBuilder) -> T,
) -> Result<(Rules, T), Diagnostics> {
    let compile = |mut builder, _: NoKeys, problems: &mut _| {
        let keys = extend(&mut builder);
        Some((build(builder, problems)?, keys))
    };
    load_with(content, compile)
}

/// Builds the rules, and appends their errors and warnings to `problems`.
pub fn build(builder: RulesBuilder, problems: &mut Vec<Problem>) -> Option<Rules> {
    let built = builder.build();
    problems.extend_from_slice(match &built {
        Ok(rules) => rules.warnings(),
        Err(found) => found,
    });
    built.ok()
}

/// Whether any file has this top-level table, which is how a program with several games tells
/// whose content it is.
pub fn has_table(content: &Content, name: &str) -> bool {
    content
        .files()
        .any(|(file, text)| !crate::table::is_table(file) && crate::document::has_key(text, name))
}

/// Content after one pass through the loader.
pub(crate) struct Loaded<'a, R> {
    pub(crate) document: Option<Document<'a>>,
    /// The rules that could be made of it, which are not the author's if there are errors.
    pub(crate) rules: Option<R>,
    pub(crate) diagnostics: Diagnostics,
    /// What the compiler found.
    problems: Vec<Problem>,
}

impl<'a, R> Loaded<'a, R> {
    pub(crate) fn new<T: Keys>(
        content: &'a Content,
        compile: impl FnOnce(RulesBuilder, T, &mut Vec<Problem>) -> Option<R>,
    ) -> Self {
        let mut diagnostics = Diagnostics::default();
        let document = Document::new(content, &mut diagnostics);
        let mut problems = Vec::new();
        let rules = document.as_ref().and_then(|document| {
            let (builder, tables) = read(content, document, &mut diagnostics)?;
            let rules = compile(builder, tables, &mut problems);
            document.report(&document.root, &problems, &mut diagnostics);
            rules
        });
        if rules.is_none() && !diagnostics.has_errors() {
            diagnostics.push(Diagnostic::error("the game refused this content and gave no cause"));
        }
        Self { document, rules, diagnostics, problems }
    }

    /// Makes rules of what is left once everything that has an error is dropped. They are not the
    /// author's, but they have the names that scenarios are checked against.
    pub(crate) fn salvage<T: Keys>(
        &mut self,
        content: &Content,
        compile: impl Fn(RulesBuilder, T, &mut Vec<Problem>) -> Option<R>,
    ) {
        // Dropping a key can leave its table lacking, and dropping that, another definition.
        const MAX_ROUNDS: usize = 8;
        let Some(document) = &self.document else { return };
        for _ in 0..MAX_ROUNDS {
            if self.rules.is_some() || !document.drop_causes(&std::mem::take(&mut self.problems)) {
                return;
            }
            self.rules = read(content, document, &mut Diagnostics::default())
                .and_then(|(builder, tables)| compile(builder, tables, &mut self.problems));
        }
    }
}

/// Hitstop's own tables in a builder, and the game's.
fn read<T: Keys>(
    content: &Content,
    document: &Document<'_>,
    diagnostics: &mut Diagnostics,
) -> Option<(RulesBuilder, T)> {
    let reader = Reader::new(document, diagnostics);
    let keys = [keys_of::<Definitions>(), keys_of::<T>(), &["scenario"]].concat();
    let definitions = reader.read(&document.root, &keys)?;
    let mut builder = RulesBuilder::new(definitions).with_behaviour(content.behaviour());
    builder.limit_memory(content.memory_limit().unwrap_or(u64::MAX));
    document.notes.tell(&mut builder);
    Some((builder, reader.read(&document.root, &keys)?))
}
