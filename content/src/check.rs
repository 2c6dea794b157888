//! Everything that can be known of content without playing it, and its scenarios.

use hitstop_core::{Content, Problem};

use crate::document::{Document, Reader, unknown_name};
use crate::load::Loaded;
use crate::scenario::{self, Failure, Plan, Written};
use crate::tree::Node;
use crate::{Authored, Diagnostic, Diagnostics, Stage, limits};

type WrittenFor<G> = Written<
    <<G as Authored>::Stage as Stage<<G as hitstop_core::Simulation>::Rules>>::Options,
    <<G as Authored>::Stage as Stage<<G as hitstop_core::Simulation>::Rules>>::Action,
>;

/// Content that has been loaded with its warnings and its scenarios: `hitstop check` and
/// `hitstop test` as a library.
pub struct Checked<'a, G: Authored> {
    loaded: Loaded<'a, G::Rules>,
    scenarios: Vec<(WrittenFor<G>, Plan)>,
}

impl<'a, G: Authored> Checked<'a, G> {
    /// Checks the content. If the rules have errors, scenarios are checked against the rest.
    pub fn new(content: &'a Content) -> Self {
        let mut loaded = Loaded::new(content, G::compile);
        let is_whole = loaded.rules.is_some();
        if loaded.document.as_ref().is_some_and(|text| text.root.get("scenario").is_some()) {
            loaded.salvage(content, G::compile);
        }
        if let Err(error) = limits::check_recordable(content) {
            loaded.diagnostics.push(error);
        }
        let mut scenarios = Vec::new();
        if let Loaded { document: Some(document), rules, diagnostics, .. } = &mut loaded {
            let reader = Reader::new(document, diagnostics);
            let nodes = reader.list(&document.root, "scenario");
            let all: Vec<_> =
                nodes.filter_map(|at| Some((at, Written::read(&reader, at)?))).collect();
            for (node, written) in all {
                let mut problems = Vec::new();
                let plan = rules
                    .as_ref()
                    .and_then(|rules| plan::<G>(rules, is_whole, &written, &mut problems));
                document.report(node, &problems, diagnostics);
                scenarios.extend(plan.map(|plan| (written, plan)));
            }
        }
        Self { loaded, scenarios }
    }

    /// Every error and warning.
    pub fn diagnostics(&self) -> &Diagnostics {
        &self.loaded.diagnostics
    }

    /// The rules, unless there is an error.
    pub fn rules(&self) -> Option<&G::Rules> {
        self.loaded.rules.as_ref().filter(|_| !self.diagnostics().has_errors())
    }

    /// The scenarios in the order of files and lines; none if there is an error.
    pub fn scenarios(&self) -> impl Iterator<Item = Scenario<'_, G>> {
        self.rules().zip(self.loaded.document.as_ref()).into_iter().flat_map(|(rules, document)| {
            let nodes = document.root.get("scenario").into_iter().flat_map(Node::items);
            nodes.zip(&self.scenarios).map(move |(node, (written, plan))| Scenario {
                rules,
                document,
                node,
                written,
                plan,
            })
        })
    }
}

fn plan<G: Authored>(
    rules: &G::Rules,
    is_whole: bool,
    written: &WrittenFor<G>,
    problems: &mut Vec<Problem>,
) -> Option<Plan> {
    let stage = G::Stage::start(rules, &written.options, written.header.seed);
    // The game may object to anything that was dropped from its rules, but a wrong name is wrong.
    let counts = |problem: &Problem| is_whole || unknown_name(problem).is_some();
    let mut stage = stage.map_err(|problem| problems.extend(Some(problem).filter(counts))).ok()?;
    for (index, (_, action)) in written.steps.iter().enumerate() {
        if let Some(Err(problem)) = action.as_ref().map(|action| stage.act(action))
            && counts(&problem)
        {
            problems.push(*Failure::from(problem).in_step(index).problem);
        }
    }
    let cast = stage.cast();
    let names: Vec<_> = cast.iter().map(|(name, _)| name.as_str()).collect();
    Some(Plan::new(stage.world().rules(), &names, written, problems))
}

/// A scenario that is ready to run.
pub struct Scenario<'a, G: Authored> {
    rules: &'a G::Rules,
    document: &'a Document<'a>,
    node: &'a Node,
    written: &'a WrittenFor<G>,
    plan: &'a Plan,
}

impl<G: Authored> Scenario<'_, G> {
    /// Its name.
    pub fn name(&self) -> &str {
        &self.written.header.name
    }

    /// Runs it, both plainly and under rollback. A failure points at the step that failed.
    pub fn run(&self) -> Result<(), Diagnostic> {
        scenario::run::<_, G::Stage>(self.rules, self.written, self.plan).map_err(|failure| {
            let diagnostic = self.document.locate(self.node, &failure.problem);
            failure.notes.iter().fold(diagnostic, Diagnostic::note)
        })
    }
}
