//! A scenario with every name resolved.

use hitstop_core::def::Formula;
use hitstop_core::{
    AbilityId, AttributeId, EffectId, Expression, Fault, FormulaError, Num, Problem, Rules,
    Segment, Tag, TemplateId, nearest,
};

use super::cues::{ExpectedCue, PlannedCue};
use super::{Reason, ScenarioActor, ScenarioStep, Written};

const MAX_SECONDS: u32 = 24 * 60 * 60;

/// Actors are indexes: the stage's cast first, and then `spawns`.
pub(crate) struct Plan {
    pub(super) spawns: Vec<Spawn>,
    /// The actors' names.
    pub(super) names: Vec<String>,
    pub(super) steps: Vec<Planned>,
    /// The last tick that it may reach.
    pub(super) max_tick: u32,
}

pub(super) struct Spawn {
    pub(super) template: TemplateId,
    pub(super) initial: Vec<(AttributeId, Num)>,
    pub(super) level: Option<Num>,
}

pub(super) struct Planned {
    pub(super) at: Option<u32>,
    pub(super) action: Option<Action>,
    pub(super) refused: Option<Reason>,
    pub(super) fault: Option<Fault>,
    pub(super) expect: Option<Expression>,
    pub(super) cues: Vec<PlannedCue>,
}

pub(super) struct Action {
    pub(super) verb: Verb,
    pub(super) source: usize,
    pub(super) target: usize,
    /// Whether the target was named.
    pub(super) is_aimed: bool,
}

pub(super) enum Verb {
    Apply { effect: EffectId, level: Num, stacks: u32, values: Vec<(Tag, Num)> },
    Remove { effect: EffectId, stacks: Option<u32> },
    Activate { ability: AbilityId, level: Option<Num> },
    Send { tag: Tag, magnitude: Num },
    Input { bit: u8, down: bool },
}

/// Each action, the actor that it needs, and its options.
const ACTIONS: [(&str, &str, &[&str]); 6] = [
    ("apply", "target", &["source", "level", "stacks", "set", "refused"]),
    ("remove", "target", &["stacks"]),
    ("activate", "source", &["target", "level", "refused"]),
    ("send", "target", &["source", "magnitude"]),
    ("press", "source", &["target"]),
    ("release", "source", &[]),
];

impl Plan {
    /// The plan is only fit to run if this adds no problem. Paths start at the scenario.
    pub(crate) fn new<O, A>(
        rules: &Rules,
        cast: &[&str],
        written: &Written<O, A>,
        problems: &mut Vec<Problem>,
    ) -> Self {
        let own = written.header.actors.keys().map(String::as_str);
        let actors = cast.iter().copied().chain(own).collect();
        let mut planner = Planner { rules, actors, path: Vec::new(), problems, tick: 0 };
        if written.steps.is_empty() {
            planner.error(&["steps"], "this scenario has no steps");
        }
        let spawns = written.header.actors.iter().filter_map(|(name, actor)| {
            planner.path = vec!["actors".into(), name.as_str().into()];
            if cast.contains(&name.as_str()) {
                planner.error(&[], format!("the game already has an actor `{name}`")).in_key = true;
            }
            planner.spawn(actor)
        });
        let spawns = spawns.collect();
        let steps = written.steps.iter().enumerate().map(|(index, (step, _))| {
            planner.path = vec!["steps".into(), index.into()];
            planner.step(step)
        });
        let steps = steps.collect();
        let names = planner.actors.into_iter().map(String::from).collect();
        Self { spawns, names, steps, max_tick: max_tick(rules) }
    }
}

fn max_tick(rules: &Rules) -> u32 {
    MAX_SECONDS * rules.tick_rate()
}

struct Planner<'a> {
    rules: &'a Rules,
    actors: Vec<&'a str>,
    path: Vec<Segment>,
    problems: &'a mut Vec<Problem>,
    /// The latest `at` so far.
    tick: u32,
}

impl Planner<'_> {
    fn spawn(&mut self, actor: &ScenarioActor) -> Option<Spawn> {
        let rules = self.rules;
        let known = rules.templates().map(|id| (rules.template_name(id), id));
        let template = self.find(&["template"], "actor template", &actor.template, known);
        let initial = actor.initial.iter().filter_map(|(name, &value)| {
            let known = rules.attributes().map(|id| (rules.attribute_name(id), id));
            let found = self.find(&["initial", name], "attribute", name, known);
            self.blame_key(found).map(|attribute| (attribute, value))
        });
        let initial = initial.collect();
        Some(Spawn { template: template?, initial, level: actor.level })
    }

    fn step(&mut self, step: &ScenarioStep) -> Planned {
        let at = step.at.as_ref().and_then(|at| self.tick(at));
        let action = self.action(step);
        let expect = step.expect.as_ref().and_then(|formula| {
            let expression = self.rules.expression(formula.text(), &self.actors);
            expression.map_err(|error| self.formula_error(&["expect"], error)).ok()
        });
        let cues =
            step.expect_cues.iter().enumerate().filter_map(|(place, cue)| self.cue(place, cue));
        Planned {
            at,
            action,
            refused: step.refused,
            fault: step.fault,
            expect,
            cues: cues.collect(),
        }
    }

    fn cue(&mut self, place: usize, cue: &ExpectedCue) -> Option<PlannedCue> {
        let outer = self.path.len();
        self.path.extend(["expect_cues".into(), place.into()]);
        let (tag, tags) = (self.tag(&["tag"], &cue.tag), self.rules.tags());
        let is_cue = |tag| tags.get("GameplayCue").is_some_and(|root| tags.satisfies(tag, root));
        if tag.is_some_and(|tag| !is_cue(tag)) {
            self.error(&["tag"], "a cue's tag must be under `GameplayCue`");
        }
        let on = cue.on.as_ref().and_then(|name| self.actor("on", name));
        self.path.truncate(outer);
        Some(PlannedCue { tag: tag?, on, magnitude: cue.magnitude, count: cue.count })
    }

    fn tick(&mut self, at: &Formula) -> Option<u32> {
        let tick = self.constant(&["at"], at)?.round().to_i32();
        let cause = match u32::try_from(tick) {
            Ok(tick) if tick > max_tick(self.rules) => "this is past the limit of 24 hours".into(),
            Ok(tick) if tick >= self.tick => {
                self.tick = tick;
                return Some(tick);
            }
            _ => format!("tick {tick} comes before tick {}: `at` counts from the start", self.tick),
        };
        self.error(&["at"], cause);
        None
    }

    fn action(&mut self, step: &ScenarioStep) -> Option<Action> {
        self.check_keys(step);
        let verb = self.verb(step);
        let source = step.source.as_ref().and_then(|name| self.actor("source", name));
        let target = step.target.as_ref().and_then(|name| self.actor("target", name));
        let is_aimed = target.is_some();
        Some(Action {
            verb: verb?,
            source: source.or(target)?,
            target: target.or(source)?,
            is_aimed,
        })
    }

    fn check_keys(&mut self, step: &ScenarioStep) {
        let given = given_keys(step);
        let action = ACTIONS.iter().find(|(name, ..)| given.contains(name));
        let Some(&(name, needs, options)) = action else {
            if let Some(key) = given.first() {
                self.error(&[key], format!("`{key}` needs an action, such as `apply`")).in_key =
                    true;
            }
            return;
        };
        if !given.contains(&needs) {
            self.error(&[name], format!("`{name}` needs a `{needs}`")).in_key = true;
        }
        for key in
            given.into_iter().filter(|key| ![name, needs].contains(key) && !options.contains(key))
        {
            self.error(&[key], format!("`{key}` does not go with `{name}`")).in_key = true;
        }
        if step.stacks == Some(0) {
            self.error(&["stacks"], "`stacks` must be at least 1");
        }
    }

    fn verb(&mut self, step: &ScenarioStep) -> Option<Verb> {
        let rules = self.rules;
        let effects = || rules.effects().map(|id| (rules.effect_name(id), id));
        if let Some(name) = &step.apply {
            let (effect, values) =
                (self.find(&["apply"], "effect", name, effects()), self.values(step));
            let (level, stacks) = (step.level.unwrap_or(Num::ONE), step.stacks.unwrap_or(1));
            Some(Verb::Apply { effect: effect?, level, stacks, values })
        } else if let Some(name) = &step.remove {
            let effect = self.find(&["remove"], "effect", name, effects())?;
            Some(Verb::Remove { effect, stacks: step.stacks })
        } else if let Some(name) = &step.activate {
            let known = rules.abilities().map(|id| (rules.ability_name(id), id));
            let ability = self.find(&["activate"], "ability", name, known)?;
            Some(Verb::Activate { ability, level: step.level })
        } else if let Some(name) = &step.send {
            let tag = self.tag(&["send"], name)?;
            Some(Verb::Send { tag, magnitude: step.magnitude.unwrap_or_default() })
        } else if let Some(bit) = step.press {
            self.input_bit("press", bit).map(|bit| Verb::Input { bit, down: true })
        } else {
            self.input_bit("release", step.release?).map(|bit| Verb::Input { bit, down: false })
        }
    }

    fn values(&mut self, step: &ScenarioStep) -> Vec<(Tag, Num)> {
        let value = |(name, value): (&String, _)| {
            let tag = self.tag(&["set", name], name);
            self.blame_key(tag).zip(self.constant(&["set", name], value))
        };
        step.set.iter().filter_map(value).collect()
    }

    fn input_bit(&mut self, key: &str, bit: u8) -> Option<u8> {
        if bit > 63 {
            self.error(&[key], "an input bit is from 0 to 63");
        }
        (bit <= 63).then_some(bit)
    }

    fn constant(&mut self, keys: &[&str], formula: &Formula) -> Option<Num> {
        formula
            .constant(self.rules.tick_rate())
            .map_err(|error| self.formula_error(keys, error))
            .ok()
    }

    fn actor(&mut self, key: &str, name: &str) -> Option<usize> {
        self.find(&[key], "actor", name, self.actors.clone().into_iter().zip(0..))
    }

    fn tag(&mut self, keys: &[&str], name: &str) -> Option<Tag> {
        let tags = self.rules.tags();
        let known = tags.iter().map(|tag| (tags.name(tag), tag));
        tags.get(name).or_else(|| self.find(keys, "tag", name, known))
    }

    fn find<'n, T>(
        &mut self,
        keys: &[&str],
        kind: &str,
        name: &str,
        known: impl Iterator<Item = (&'n str, T)>,
    ) -> Option<T> {
        let mut others = Vec::new();
        for (known, id) in known {
            if known == name {
                return Some(id);
            }
            others.push(known);
        }
        self.error(keys, format!("unknown {kind} `{name}`")).nearest =
            nearest(name, others).map(Into::into);
        None
    }

    /// If a look-up failed, moves its error from the value to the key.
    fn blame_key<T>(&mut self, found: Option<T>) -> Option<T> {
        if let (None, Some(problem)) = (&found, self.problems.last_mut()) {
            problem.in_key = true;
        }
        found
    }

    fn formula_error(&mut self, keys: &[&str], error: FormulaError) {
        let problem = self.error(keys, error.message);
        (problem.span, problem.nearest) = (Some(error.span), error.nearest);
    }

    fn error(&mut self, keys: &[&str], message: impl Into<String>) -> &mut Problem {
        let path = self.path.iter().cloned().chain(keys.iter().map(|&key| key.into()));
        let index = self.problems.len();
        self.problems.push(Problem::error(path, message));
        &mut self.problems[index]
    }
}

/// The actions and options that a step has.
fn given_keys(step: &ScenarioStep) -> Vec<&'static str> {
    let keys = [
        ("apply", step.apply.is_some()),
        ("remove", step.remove.is_some()),
        ("activate", step.activate.is_some()),
        ("send", step.send.is_some()),
        ("press", step.press.is_some()),
        ("release", step.release.is_some()),
        ("source", step.source.is_some()),
        ("target", step.target.is_some()),
        ("level", step.level.is_some()),
        ("stacks", step.stacks.is_some()),
        ("set", !step.set.is_empty()),
        ("magnitude", step.magnitude.is_some()),
        ("refused", step.refused.is_some()),
    ];
    keys.into_iter().filter_map(|(key, given)| given.then_some(key)).collect()
}
