//! Nested steps to flat code.

use super::{Compiler, attribute};
use crate::def::{self, Formula, Step, Whom};
use crate::formula::{Compiled, Expr, MAX_ARGUMENTS, Place};
use crate::rules::Unknown;
use crate::rules::extensions::Parameter;
use crate::rules::script::{
    Action, Address, Instruction, MAX_COUNTERS, Removal, Resolver, Wait, Watched,
};
use crate::rules::tables::{Ability, Effect};
use crate::{Fix, Num};

const MAX_SCRIPT_NESTING: usize = 16;

pub(super) struct Assembler<'a> {
    ability: &'a Ability,
    effects: &'a [Effect],
    pub(super) code: Vec<Instruction>,
    depth: usize,
    /// How many of the task's counters the enclosing loops use.
    pub(super) counters: u8,
    /// Whether a search may have left a list that a loop here would see.
    searched: bool,
    spilled_values: usize,
    /// Where we are, if that is a place that cannot wait.
    pub(super) instant: Option<&'static str>,
    commits: bool,
}

impl Assembler<'_> {
    /// Gives an ability its code, and where its `on_end` steps start.
    pub(super) fn assemble(
        c: &mut Compiler<'_>,
        from: &def::Ability,
        into: &mut Ability,
        effects: &[Effect],
    ) {
        let ability = &*into;
        let mut this = Assembler {
            ability,
            effects,
            code: Vec::new(),
            depth: 0,
            counters: 0,
            searched: false,
            spilled_values: ability.spilled_values,
            instant: None,
            commits: false,
        };
        this.steps(c, "script", &from.script);
        this.emit(Instruction::End { cancelled: false });
        if ability.manual_commit && !this.commits {
            c.at("commit", |c| {
                c.report.warn("the script has no `commit` step, so it never pays or cools down")
            });
        }
        let on_end = (!from.on_end.is_empty()).then(|| {
            let start = this.here();
            this.instant = Some("`on_end`");
            this.steps(c, "on_end", &from.on_end);
            this.emit(Instruction::End { cancelled: false });
            start
        });
        (into.code, into.on_end, into.spilled_values) = (this.code, on_end, this.spilled_values);
    }

    pub(super) fn steps(
        &mut self,
        c: &mut Compiler<'_>,
        key: impl Into<crate::Segment>,
        steps: &[Step],
    ) {
        if c.report.limit("levels of nested steps", self.depth, MAX_SCRIPT_NESTING) {
            self.depth += 1;
            c.each(key, steps, |c, step| self.step(c, step));
            self.depth -= 1;
        }
    }

    fn step(&mut self, c: &mut Compiler<'_>, step: &Step) {
        let Some(action) = check_keys(c, step) else { return };
        if let Some(action) = self.action(c, step) {
            self.emit(Instruction::Act(action));
        } else if let Some(wait) = wait(c, step) {
            self.wait(c, action, wait);
        } else {
            self.structure(c, step);
        }
    }

    /// The step, if it takes no time and has no steps of its own.
    fn action(&mut self, c: &mut Compiler<'_>, step: &Step) -> Option<Action> {
        let to = step.to.unwrap_or_default();
        let unless = |c: &mut Compiler<'_>, default, key, value| {
            c.formula_unless(&default, key, value, Place::Ability)
        };
        let level = |c: &mut Compiler<'_>| unless(c, Expr::Level, "level", &step.level);
        let magnitude = |c: &mut Compiler<'_>| {
            let given = unless(c, Expr::Number(Num::ZERO), "magnitude", &step.magnitude);
            given.unwrap_or(Compiled::number(Num::ZERO))
        };
        Some(if let Some(name) = &step.apply {
            let set = c.caller_values(&step.set);
            let effect = c.at("apply", |c| {
                c.known(c.names.effect(name)).inspect(|&id| {
                    let spilled = c.check_callers(id, self.effects, &self.ability.row, &set);
                    self.spilled_values = self.spilled_values.max(spilled);
                })
            });
            let (level, stacks) =
                (level(c), unless(c, Expr::Number(Num::ONE), "stacks", &step.stacks));
            Action::Apply { effect: effect.unwrap_or_default(), to, level, stacks, set }
        } else if let Some(which) = removal(c, step) {
            Action::Remove {
                which,
                to,
                stacks: c.optional_formula("stacks", &step.stacks, Place::Ability),
            }
        } else if let Some(name) = &step.cue {
            Action::Cue { tag: c.at("cue", |c| c.cue_tag(name)), to, magnitude: magnitude(c) }
        } else if let Some(name) = &step.add_cue {
            Action::AddCue { tag: c.at("add_cue", |c| c.cue_tag(name)), magnitude: magnitude(c) }
        } else if let Some(name) = &step.remove_cue {
            Action::RemoveCue(c.at("remove_cue", |c| c.cue_tag(name)))
        } else if let Some(name) = &step.send {
            Action::Send { tag: c.at("send", |c| c.tag(name)), to, magnitude: magnitude(c) }
        } else if let Some(name) = &step.activate {
            let ability = c.at("activate", |c| c.resolve(c.names.ability(name)));
            Action::Activate { ability, to, level: level(c) }
        } else if !step.assign.is_empty() {
            Action::Assign(c.entries("assign", &step.assign, usize::MAX, |c, name, value| {
                (c.resolve_key(variable(c, name)), c.formula(value, Place::Ability))
            }))
        } else if step.commit {
            self.commits = true;
            c.forbid(
                &[("commit", !self.ability.manual_commit)],
                "needs `commit = \"manual\"` on the ability",
            );
            Action::Commit
        } else {
            return None;
        })
    }

    fn structure(&mut self, c: &mut Compiler<'_>, step: &Step) {
        if step.end || step.cancel {
            self.emit(Instruction::End { cancelled: step.cancel });
        } else if let Some(name) = &step.call {
            self.call(c, name, step);
        } else if let Some(test) = &step.when {
            self.branch(c, test, step);
        } else if let Some(body) = &step.repeat {
            self.repeat(c, body, step);
        } else if let Some(body) = &step.for_each_target {
            self.for_each_target(c, body);
        } else if let Some(branches) = &step.together {
            self.fork(c, "together", branches);
        } else if let Some(branches) = &step.race {
            self.fork(c, "race", branches);
        } else if let Some(resolver) = &step.wait_targets {
            self.targets(c, resolver, step);
        } else if let Some(timeline) = &step.timeline {
            self.timeline(c, timeline, step);
        }
    }

    fn call(&mut self, c: &mut Compiler<'_>, name: &str, step: &Step) {
        let steps = &c.extensions.steps;
        let Some((index, parameters)) = c.at("call", |c| c.known(steps.find(name))) else { return };
        let arguments = arguments(c, parameters, step);
        if c.extensions.step_waits[usize::from(index)] {
            self.wait(c, "call", Wait::Game { task: index, arguments });
        } else {
            self.emit(Instruction::Act(Action::Call { step: index, arguments }));
        }
    }

    fn branch(&mut self, c: &mut Compiler<'_>, test: &Formula, step: &Step) {
        let test = c.at("when", |c| c.formula(test, Place::Ability));
        let branch = self.emit(Instruction::JumpIf { test, on: false, to: 0 });
        self.steps(c, "then", &step.then);
        let Some(otherwise) = &step.otherwise else { return self.land(branch) };
        let skip = self.emit(Instruction::Jump(0));
        self.land(branch);
        self.steps(c, "otherwise", otherwise);
        self.land(skip);
    }

    fn repeat(&mut self, c: &mut Compiler<'_>, body: &[Step], step: &Step) {
        let outer = self.counters;
        let counter = c
            .optional_formula("times", &step.times, Place::Ability)
            .map(|times| self.counter(c, times));
        let top = self.here();
        let counted = counter.map(|counter| self.emit(Instruction::CountDown { counter, exit: 0 }));
        let until = c.optional_formula("until", &step.until, Place::Ability);
        let tested = until.map(|test| self.emit(Instruction::JumpIf { test, on: true, to: 0 }));
        // A search late in one round is seen early in the next.
        self.searched |= body.iter().any(|step| step.wait_targets.is_some());
        self.steps(c, "repeat", body);
        if body.is_empty() {
            // Each round must take a step from the budget.
            self.emit(Instruction::Act(Action::Assign(Vec::new())));
        }
        self.emit(Instruction::Jump(top));
        counted.into_iter().chain(tested).for_each(|exit| self.land(exit));
        self.counters = outer;
    }

    fn for_each_target(&mut self, c: &mut Compiler<'_>, body: &[Step]) {
        if !self.searched && c.names.behaviour.has(Fix::BranchTargets) {
            c.at("for_each_target", |c| {
                c.report.warn(
                    "no search comes before this loop in its own branch, so it has no targets; \
                     put it after a `wait_targets`, or in that step's `then`",
                )
            });
        }
        let outer = (self.counters, self.searched);
        let counter = self.counter(c, Compiled::number(Num::ZERO));
        let top = self.emit(Instruction::NextTarget { counter, exit: 0 });
        self.steps(c, "for_each_target", body);
        self.emit(Instruction::Jump(top));
        self.land(top);
        (self.counters, self.searched) = outer;
    }

    fn counter(&mut self, c: &mut Compiler<'_>, value: Compiled) -> u8 {
        let counter = self.counters;
        self.counters += 1;
        c.report.limit("counted loops inside each other", self.counters.into(), MAX_COUNTERS);
        self.emit(Instruction::SetCounter { counter, value });
        counter
    }

    fn fork(&mut self, c: &mut Compiler<'_>, key: &str, lists: &[Vec<Step>]) {
        self.forbid_if_instant(c, key);
        let fork = self.emit(Instruction::Join);
        let outer = std::mem::take(&mut self.counters);
        let mut branches = Vec::new();
        c.at(key, |c| {
            if c.fits("branches", lists.len(), "list", c.names.capacity.list) {
                for (index, steps) in lists.iter().enumerate() {
                    branches.push(self.here());
                    let searched = self.searched;
                    self.steps(c, index, steps);
                    self.searched = searched;
                    self.emit(Instruction::Join);
                }
            }
        });
        self.counters = outer;
        self.code[fork as usize] =
            Instruction::Fork { branches, race: key == "race", next: self.here() };
    }

    fn targets(&mut self, c: &mut Compiler<'_>, name: &str, step: &Step) {
        let resolver = match name {
            "all" | "others" => {
                arguments(c, &[], step);
                if name == "all" { Resolver::All } else { Resolver::Others }
            }
            _ => match c.at("wait_targets", |c| c.known(c.extensions.resolvers.find(name))) {
                Some((index, parameters)) => Resolver::Game(index, arguments(c, parameters, step)),
                None => Resolver::All,
            },
        };
        c.forbid(
            &[("otherwise", step.otherwise.is_some() && !step.confirm)],
            "needs `confirm = true`",
        );
        let confirm = step.confirm.then(|| self.wait(c, "confirm", Wait::Confirm { cancelled: 0 }));
        let among = c.optional_query("among", &step.among).unwrap_or_default();
        self.emit(Instruction::Act(Action::FindTargets { resolver, among, into: into(c, step) }));
        self.searched = true;
        self.outcomes(c, step, confirm);
    }

    /// Emits `then`, and for the instruction that can `fail`, `otherwise` or a cancellation.
    pub(super) fn outcomes(&mut self, c: &mut Compiler<'_>, step: &Step, fail: Option<Address>) {
        self.steps(c, "then", &step.then);
        let Some(fail) = fail else { return };
        let skip = self.emit(Instruction::Jump(0));
        self.land(fail);
        match &step.otherwise {
            Some(steps) => self.steps(c, "otherwise", steps),
            None => _ = self.emit(Instruction::End { cancelled: true }),
        }
        self.land(skip);
    }

    fn wait(&mut self, c: &mut Compiler<'_>, key: &str, wait: Wait) -> Address {
        self.forbid_if_instant(c, key);
        self.emit(Instruction::Wait(wait))
    }

    pub(super) fn forbid_if_instant(&self, c: &mut Compiler<'_>, key: &str) {
        if let Some(place) = self.instant {
            c.forbid(&[(key, true)], &format!("can take time, which {place} may not"));
        }
    }

    pub(super) fn emit(&mut self, instruction: Instruction) -> Address {
        self.code.push(instruction);
        self.here() - 1
    }

    fn here(&self) -> Address {
        self.code.len() as Address
    }

    /// Makes the jump of the instruction at `from` lead to the next one emitted.
    fn land(&mut self, from: Address) {
        let here = self.here();
        match &mut self.code[from as usize] {
            Instruction::Jump(to)
            | Instruction::JumpIf { to, .. }
            | Instruction::CountDown { exit: to, .. }
            | Instruction::NextTarget { exit: to, .. }
            | Instruction::Wait(Wait::Confirm { cancelled: to }) => *to = here,
            Instruction::StartTimeline(timeline) => timeline.interrupted = here,
            other => unreachable!("{other:?} does not jump"),
        }
    }
}

/// The step, if it is a plain wait.
fn wait(c: &mut Compiler<'_>, step: &Step) -> Option<Wait> {
    Some(if let Some(time) = &step.wait {
        Wait::Delay(c.at("wait", |c| c.time(time, Place::Ability)))
    } else if let Some(test) = c.optional_formula("wait_until", &step.wait_until, Place::Ability) {
        Wait::Until(test)
    } else if let Some(name) = &step.wait_event {
        Wait::Event { tag: c.at("wait_event", |c| c.family(name)), into: into(c, step) }
    } else if let Some(edge) = step.wait_input {
        Wait::Input { edge, into: into(c, step) }
    } else {
        Wait::Watch { condition: watched(c, step)?, on: step.on.unwrap_or(Whom::Owner) }
    })
}

fn watched(c: &mut Compiler<'_>, step: &Step) -> Option<Watched> {
    Some(if let Some(name) = &step.wait_tag_gained {
        Watched::Tag { tag: c.at("wait_tag_gained", |c| c.family(name)), held: true }
    } else if let Some(name) = &step.wait_tag_lost {
        Watched::Tag { tag: c.at("wait_tag_lost", |c| c.family(name)), held: false }
    } else if let Some(name) = &step.wait_attribute {
        let both = step.falls_to.is_some() && step.rises_to.is_some();
        c.forbid(&[("rises_to", both)], "cannot share a step with `falls_to`");
        Watched::Attribute {
            attribute: c.at("wait_attribute", |c| c.attribute_id(name)),
            line: attribute::line(step.falls_to, step.rises_to),
            into: into(c, step),
        }
    } else {
        Watched::EffectEnded(c.optional(
            "wait_effect_ended",
            &step.wait_effect_ended,
            |c, name| c.effect_id(name),
        )?)
    })
}

fn removal(c: &mut Compiler<'_>, step: &Step) -> Option<Removal> {
    let effect = c.optional("remove", &step.remove, |c, name| Removal::Effect(c.effect_id(name)));
    effect.or_else(|| c.optional_query("remove_tagged", &step.remove_tagged).map(Removal::Tagged))
}

fn into(c: &mut Compiler<'_>, step: &Step) -> Option<u8> {
    c.optional("into", &step.into, |c, name| c.resolve(variable(c, name)))
}

fn variable(c: &Compiler<'_>, name: &str) -> Result<u8, Unknown> {
    let found = c.locals.iter().position(|known| known == name).map(|index| index as u8);
    found.ok_or_else(|| Unknown::among("variable", name, c.locals.iter().map(String::as_str)))
}

fn arguments(c: &mut Compiler<'_>, parameters: &[Parameter], step: &Step) -> Vec<Compiled> {
    let given = c.entries("with", &step.with, MAX_ARGUMENTS, |c, name, value| {
        c.check_parameter(parameters, name);
        (name.to_owned(), c.formula(value, Place::Ability))
    });
    c.arguments(parameters, &given)
}

/// The step's one action, after refusing the options that do not go with it.
fn check_keys(c: &mut Compiler<'_>, step: &Step) -> Option<&'static str> {
    let actions: [(_, _, &[&str]); 28] = [
        ("apply", step.apply.is_some(), &["to", "level", "stacks", "set"]),
        ("remove", step.remove.is_some(), &["to", "stacks"]),
        ("remove_tagged", step.remove_tagged.is_some(), &["to", "stacks"]),
        ("cue", step.cue.is_some(), &["to", "magnitude"]),
        ("add_cue", step.add_cue.is_some(), &["magnitude"]),
        ("remove_cue", step.remove_cue.is_some(), &[]),
        ("send", step.send.is_some(), &["to", "magnitude"]),
        ("activate", step.activate.is_some(), &["to", "level"]),
        ("assign", !step.assign.is_empty(), &[]),
        ("commit", step.commit, &[]),
        ("end", step.end, &[]),
        ("cancel", step.cancel, &[]),
        ("call", step.call.is_some(), &["with"]),
        ("when", step.when.is_some(), &["then", "otherwise"]),
        ("repeat", step.repeat.is_some(), &["times", "until"]),
        ("for_each_target", step.for_each_target.is_some(), &[]),
        ("together", step.together.is_some(), &[]),
        ("race", step.race.is_some(), &[]),
        ("wait", step.wait.is_some(), &[]),
        ("wait_until", step.wait_until.is_some(), &[]),
        ("wait_event", step.wait_event.is_some(), &["into"]),
        ("wait_input", step.wait_input.is_some(), &["into"]),
        ("wait_tag_gained", step.wait_tag_gained.is_some(), &["on"]),
        ("wait_tag_lost", step.wait_tag_lost.is_some(), &["on"]),
        ("wait_attribute", step.wait_attribute.is_some(), &["on", "falls_to", "rises_to", "into"]),
        ("wait_effect_ended", step.wait_effect_ended.is_some(), &["on"]),
        (
            "wait_targets",
            step.wait_targets.is_some(),
            &["with", "among", "confirm", "into", "then", "otherwise"],
        ),
        ("timeline", step.timeline.is_some(), &["then", "otherwise"]),
    ];
    let options = [
        ("to", step.to.is_some()),
        ("on", step.on.is_some()),
        ("level", step.level.is_some()),
        ("stacks", step.stacks.is_some()),
        ("set", !step.set.is_empty()),
        ("magnitude", step.magnitude.is_some()),
        ("with", !step.with.is_empty()),
        ("then", !step.then.is_empty()),
        ("otherwise", step.otherwise.is_some()),
        ("times", step.times.is_some()),
        ("until", step.until.is_some()),
        ("into", step.into.is_some()),
        ("falls_to", step.falls_to.is_some()),
        ("rises_to", step.rises_to.is_some()),
        ("among", step.among.is_some()),
        ("confirm", step.confirm),
    ];
    let action = c.exactly_one("a step", &actions.map(|(key, used, _)| (key, used)))?;
    let (_, _, allowed) = actions.into_iter().find(|&(key, ..)| key == action)?;
    let stray = options.map(|(key, used)| (key, used && !allowed.contains(&key)));
    c.forbid(&stray, &format!("does not go with `{action}`"));
    Some(action)
}
