//! Playing a plan twice over: plainly, and with a rollback at every tick.

use hitstop_core::{
    Activation, ActorId, Encoder, Event, Expression, Fault, GameplayEvent, Num, Problem, Refusal,
    Segment, Spawn, World,
};

use super::cues::Raised;
use super::plan::{Action, Plan, Planned, Verb};
use super::{Stage, Written};

/// Why a scenario failed. The problem's path starts at the scenario.
pub(crate) struct Failure {
    pub(crate) problem: Box<Problem>,
    pub(crate) notes: Vec<String>,
}

impl Failure {
    fn new(keys: &[&str], message: impl Into<String>) -> Self {
        Problem::error(keys.iter().copied(), message).into()
    }

    /// Moves a failure whose path starts at a step to start at the scenario.
    pub(crate) fn in_step(mut self, index: usize) -> Self {
        self.problem.path.splice(..0, [Segment::from("steps"), index.into()]);
        self
    }

    fn with_notes(self, notes: impl IntoIterator<Item = String>) -> Self {
        Self { notes: notes.into_iter().collect(), ..self }
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self { problem: problem.into(), notes: Vec::new() }
    }
}

pub(crate) fn run<R, S: Stage<R>>(
    rules: &R,
    written: &Written<S::Options, S::Action>,
    plan: &Plan,
) -> Result<(), Failure> {
    let start = || S::start(rules, &written.options, written.header.seed);
    let mut runner = Runner::<R, S> {
        plan,
        plain: start()?,
        rolled: start()?,
        snapshot: S::Snapshot::default(),
        encoders: Default::default(),
        actors: Vec::new(),
        inputs: Vec::new(),
        tick: 0,
        events_seen: 0,
        faults: Vec::new(),
        cues_seen: 0,
        raised: Raised::default(),
    };
    runner.spawn(written.header.actors.keys())?;
    for (index, (step, (_, own))) in plan.steps.iter().zip(&written.steps).enumerate() {
        if let Err(mut failure) = runner.step(step, own.as_ref()) {
            failure.notes.extend(runner.plain.account());
            return Err(failure.in_step(index));
        }
    }
    Ok(())
}

struct Runner<'a, R, S: Stage<R>> {
    plan: &'a Plan,
    plain: S,
    /// Does all that `plain` does, and keeps going astray and being restored.
    rolled: S,
    snapshot: S::Snapshot,
    encoders: [Encoder; 2],
    actors: Vec<ActorId>,
    /// The input bits that steps hold down, for each actor.
    inputs: Vec<u64>,
    tick: u32,
    /// How many of this tick's events have been searched for faults.
    events_seen: usize,
    /// The faults that the present step has met, each kind once, with its first tick.
    faults: Vec<(Fault, u32)>,
    /// How many of this tick's cues are in `raised`, or belong to an earlier step.
    cues_seen: usize,
    raised: Raised,
}

impl<R, S: Stage<R>> Runner<'_, R, S> {
    fn spawn<'n>(&mut self, names: impl Iterator<Item = &'n String>) -> Result<(), Failure> {
        self.actors = self.plain.cast().into_iter().map(|(_, actor)| actor).collect();
        for (name, planned) in names.zip(&self.plan.spawns) {
            let spawn = Spawn::new(planned.template).with_initial(&planned.initial);
            let spawn = planned.level.map_or(spawn, |level| spawn.with_level(level));
            self.rolled.world().spawn(spawn);
            let world = self.plain.world();
            let no_room = || Failure::new(&["actors", name], "there is no room for this actor");
            let actor = world.spawn(spawn).ok_or_else(no_room)?;
            if let Some(&(id, _)) =
                planned.initial.iter().find(|(id, _)| !world.has_attribute(actor, *id))
            {
                let attribute = world.rules().attribute_name(id);
                let cause = format!("this actor's template has no `{attribute}`");
                return Err(Failure::new(&["actors", name, "initial", attribute], cause));
            }
            self.actors.push(actor);
        }
        self.inputs = vec![0; self.actors.len()];
        Ok(())
    }

    fn step(&mut self, step: &Planned, own: Option<&S::Action>) -> Result<(), Failure> {
        let at = step.at.unwrap_or(self.tick);
        let wait = at.checked_sub(self.tick).ok_or_else(|| {
            Failure::new(
                &["at"],
                format!("the earlier steps have already reached tick {}", self.tick),
            )
        })?;
        self.advance(wait, step)?;
        self.detour(step)?;
        if let Some(action) = &step.action {
            let _ = act(self.rolled.world(), action, &self.actors, &mut self.inputs.clone());
            let result = act(self.plain.world(), action, &self.actors, &mut self.inputs);
            self.check_refusal(step, result)?;
        }
        if let Some(own) = own {
            self.rolled.act(own)?;
            let ticks = self.plain.act(own)?;
            self.advance(ticks, step)?;
        }
        self.detour(step)?;
        self.gather_faults();
        let expectation = step.expect.as_ref().map_or(Ok(()), |expect| self.expect(expect));
        self.gather_cues(step);
        self.check_faults(step).and(expectation).and(self.check_cues(step))
    }

    fn gather_cues(&mut self, step: &Planned) {
        let cues = self.plain.world().cues();
        let seen = std::mem::replace(&mut self.cues_seen, cues.len());
        if !step.cues.is_empty() {
            self.raised.add(cues.get(seen..).unwrap_or_default());
        }
    }

    fn check_cues(&mut self, step: &Planned) -> Result<(), Failure> {
        let (tags, actors) =
            (self.plain.world().rules().tags(), (&self.actors[..], &self.plan.names[..]));
        let unmet = std::mem::take(&mut self.raised).check(&step.cues, tags, actors);
        unmet.map_or(Ok(()), |(problem, notes)| Err(Failure::from(problem).with_notes(notes)))
    }

    fn advance(&mut self, ticks: u32, step: &Planned) -> Result<(), Failure> {
        if ticks > self.plan.max_tick - self.tick {
            return Err(Failure::new(&[], "this step runs past the limit of 24 hours"));
        }
        for _ in 0..ticks {
            self.detour(step)?;
            self.plain.finish_tick();
            self.gather_faults();
            self.gather_cues(step);
            self.plain.begin_tick();
            (self.tick, self.events_seen, self.cues_seen) = (self.tick + 1, 0, 0);
            self.rolled.finish_tick();
            self.rolled.begin_tick();
        }
        Ok(())
    }

    /// Mispredicts the coming step's action and a tick, rolls back, and compares the two runs.
    fn detour(&mut self, step: &Planned) -> Result<(), Failure> {
        self.rolled.save(&mut self.snapshot);
        if let Some(action) = &step.action {
            let _ = act(self.rolled.world(), action, &self.actors, &mut self.inputs.clone());
        }
        self.rolled.finish_tick();
        self.rolled.begin_tick();
        self.rolled.restore(&self.snapshot);

        for (stage, encoder) in [&self.plain, &self.rolled].into_iter().zip(&mut self.encoders) {
            stage.save(&mut self.snapshot);
            encoder.clear();
            stage.encode(&self.snapshot, encoder);
        }
        if self.encoders[0].bytes() == self.encoders[1].bytes() {
            return Ok(());
        }
        let cause = format!("under rollback, the state is different at tick {}", self.tick);
        let hint = "the game's Rust may be keeping state outside the snapshot";
        Err(Failure::new(&[], cause).with_notes([hint.to_owned()]))
    }

    fn check_refusal(&self, step: &Planned, result: Result<(), Refusal>) -> Result<(), Failure> {
        // What a fault stopped is judged as a fault.
        let met = result.err().filter(|why| !matches!(why, Refusal::Fault(_))).map(Refusal::word);
        let cause = match (step.refused.map(|reason| reason.word()), met) {
            (wanted, met) if wanted == met => return Ok(()),
            (Some(wanted), Some(met)) => format!("it was refused for `{met}`, not `{wanted}`"),
            (_, Some("absent")) => {
                "it was refused: `absent`, as the actor lacks the ability".into()
            }
            (_, Some(met)) => format!("it was refused: `{met}`"),
            (_, None) => "it was not refused".into(),
        };
        Err(Failure::new(&["refused"], format!("at tick {}, {cause}", self.tick)))
    }

    fn gather_faults(&mut self) {
        let events = self.plain.world().events();
        let unseen = events.iter().skip(std::mem::replace(&mut self.events_seen, events.len()));
        let faults = unseen.filter_map(|event| match event {
            Event::Fault { fault, .. } => Some(*fault),
            _ => None,
        });
        for fault in faults.collect::<Vec<_>>() {
            self.meet(fault);
        }
    }

    fn meet(&mut self, fault: Fault) {
        if self.faults.iter().all(|&(met, _)| met != fault) {
            self.faults.push((fault, self.tick));
        }
    }

    fn check_faults(&mut self, step: &Planned) -> Result<(), Failure> {
        let faults = std::mem::take(&mut self.faults);
        let cause = match (faults.iter().find(|&&(met, _)| Some(met) != step.fault), step.fault) {
            (Some((met, tick)), _) => format!("at tick {tick}, there was a `{met}` fault"),
            (None, Some(wanted)) if faults.is_empty() => format!("there was no `{wanted}` fault"),
            _ => return Ok(()),
        };
        Err(Failure::new(&["fault"], cause))
    }

    fn expect(&mut self, expression: &Expression) -> Result<(), Failure> {
        let found = self.plain.world().evaluate(expression, &self.actors);
        found.faults.iter().for_each(|&fault| self.meet(fault));
        if found.value != Num::ZERO {
            return Ok(());
        }
        let (world, names) = (self.plain.world(), self.plan.names.iter().map(String::as_str));
        let names: Vec<_> = names.collect();
        let calls = expression.function_calls().filter_map(|call| {
            let value =
                world.evaluate(&world.rules().expression(call, &names).ok()?, &self.actors).value;
            Some((call.to_owned(), value))
        });
        let values =
            found.reads.into_iter().chain(calls).map(|(read, value)| format!("{read} = {value}"));
        let cause = format!("the expectation is false at tick {}", self.tick);
        Err(Failure::new(&["expect"], cause).with_notes(values))
    }
}

fn act(
    world: &mut World,
    action: &Action,
    actors: &[ActorId],
    inputs: &mut [u64],
) -> Result<(), Refusal> {
    let (source, target) = (actors[action.source], actors[action.target]);
    let aimed = Activation::new();
    let aimed = if action.is_aimed { aimed.with_target(target) } else { aimed };
    match action.verb {
        Verb::Apply { effect, level, stacks, ref values } => {
            let spec = world.spec(effect, source).with_level(level).with_stacks(stacks);
            let spec = values.iter().fold(spec, |spec, &(tag, value)| spec.with_value(tag, value));
            world.apply(&spec, target)?;
        }
        Verb::Remove { effect, stacks } => {
            let oldest =
                world.effects(target).find(|one| one.effect == effect).map(|one| one.handle);
            if let Some(handle) = oldest {
                world.remove(handle, stacks);
            }
        }
        Verb::Activate { ability, level } => {
            world.activate(
                source,
                ability,
                &level.map_or(aimed, |level| aimed.with_level(level)),
            )?;
        }
        Verb::Send { tag, magnitude } => {
            let event = GameplayEvent::new(tag).with_source(source).with_magnitude(magnitude);
            world.send(target, &event);
        }
        Verb::Input { bit, down } => {
            let held = &mut inputs[action.source];
            *held = *held & !(1 << bit) | u64::from(down) << bit;
            world.input(source, *held, &aimed);
        }
    }
    Ok(())
}
