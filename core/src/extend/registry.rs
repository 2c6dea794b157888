//! The game's code, before and after its names are looked up.

use std::collections::BTreeMap;
use std::fmt;

use super::data::{self, Layout};
use super::{
    Calculation, Data, ExecutionCall, Hooks, Lookup, Parameter, Progress, StepCall, Targeting,
};
use crate::def::{Ability, Step};
use crate::rules::{NameList, Names, Report, Unknown};
use crate::{AttributeId, Num, RulesBuilder};

/// Where a task keeps its state.
pub(crate) type TaskState = [u64; 8];

type Calculator = Box<dyn Fn(&Calculation<'_>) -> Num + Send + Sync>;
type Execution = Box<dyn Fn(&mut ExecutionCall<'_>) + Send + Sync>;
type Resolver = Box<dyn Fn(&mut Targeting<'_>) + Send + Sync>;
type Task = Box<dyn Fn(&mut StepCall<'_>, &mut TaskState) -> Progress + Send + Sync>;

pub(crate) struct GameStep {
    pub(crate) is_task: bool,
    pub(crate) run: Task,
}

impl RulesBuilder {
    /// Registers a calculator, which formulas use as `call(name, arguments...)`. A held modifier
    /// follows only the arguments, so pass it the attributes that it depends on.
    pub fn calculator<F>(
        &mut self,
        name: &str,
        bind: impl FnOnce(&mut Lookup<'_>) -> F + 'static,
    ) -> &mut Self
    where
        F: Fn(&Calculation<'_>) -> Num + Send + Sync + 'static,
    {
        self.registry.calculators.add(name, |lookup| Box::new(bind(lookup)));
        self
    }

    /// Registers a [calculator](Self::calculator) that gives true or false, for conditions.
    pub fn check<F>(
        &mut self,
        name: &str,
        bind: impl FnOnce(&mut Lookup<'_>) -> F + 'static,
    ) -> &mut Self
    where
        F: Fn(&Calculation<'_>) -> bool + Send + Sync + 'static,
    {
        self.calculator(name, |lookup| {
            let check = bind(lookup);
            move |call: &Calculation<'_>| check(call).into()
        })
    }

    /// Registers a calculation, which an effect uses as `executions = [{ call = "name" }]`.
    pub fn execution<F>(
        &mut self,
        name: &str,
        bind: impl FnOnce(&mut Lookup<'_>) -> F + 'static,
    ) -> &mut Self
    where
        F: Fn(&mut ExecutionCall<'_>) + Send + Sync + 'static,
    {
        self.registry.executions.add(name, |lookup| Box::new(bind(lookup)));
        self
    }

    /// Registers a step that takes no time, which a script uses as `{ call = "name" }`.
    pub fn step<F>(
        &mut self,
        name: &str,
        bind: impl FnOnce(&mut Lookup<'_>) -> F + 'static,
    ) -> &mut Self
    where
        F: Fn(&mut StepCall<'_>) + Send + Sync + 'static,
    {
        self.registry.steps.add(name, |lookup| {
            let step = bind(lookup);
            let run: Task = Box::new(move |call, _| {
                step(call);
                Progress::Done
            });
            GameStep { is_task: false, run }
        });
        self
    }

    /// Registers a step that can wait: a state machine over up to 64 bytes of `S`, which start as
    /// zeroes and which the snapshot holds. Its arguments are read anew each time that it runs.
    pub fn task<S: Data, F>(
        &mut self,
        name: &str,
        bind: impl FnOnce(&mut Lookup<'_>) -> F + 'static,
    ) -> &mut Self
    where
        F: Fn(&mut StepCall<'_>, &mut S) -> Progress + Send + Sync + 'static,
    {
        const {
            assert!(size_of::<S>() <= size_of::<TaskState>(), "a task's state has at most 64 bytes")
        };
        self.registry.steps.add(name, |lookup| {
            let task = bind(lookup);
            let run: Task = Box::new(move |call, state| task(call, data::view_mut(state)));
            GameStep { is_task: true, run }
        });
        self
    }

    /// Defines an ability whose script ends in one [task](Self::task) of the same name.
    pub fn ability<S: Data, F>(
        &mut self,
        name: &str,
        definition: Ability,
        bind: impl FnOnce(&mut Lookup<'_>) -> F + 'static,
    ) -> &mut Self
    where
        F: Fn(&mut StepCall<'_>, &mut S) -> Progress + Send + Sync + 'static,
    {
        let definition = definition.script([Step::new().call(name)]);
        if self.definitions_mut().ability.insert(name.to_owned(), definition).is_some() {
            self.registry.clashes.push(name.to_owned());
        }
        self.task(name, bind)
    }

    /// Registers a way to find targets, which a script uses as `{ wait_targets = "name" }`.
    pub fn resolver<F>(
        &mut self,
        name: &str,
        bind: impl FnOnce(&mut Lookup<'_>) -> F + 'static,
    ) -> &mut Self
    where
        F: Fn(&mut Targeting<'_>) + Send + Sync + 'static,
    {
        self.registry.resolvers.add(name, |lookup| Box::new(bind(lookup)));
        self
    }

    /// Registers the hooks of an attribute.
    pub fn hooks<H: Hooks>(
        &mut self,
        attribute: &str,
        bind: impl FnOnce(&mut Lookup<'_>) -> H + 'static,
    ) -> &mut Self {
        let name = attribute.to_owned();
        self.registry
            .hooks
            .add(attribute, move |lookup| (lookup.attribute(&name), Box::new(bind(lookup))));
        self
    }
}

#[derive(Debug, Default)]
pub(crate) struct Registry {
    calculators: Unbound<Calculator>,
    executions: Unbound<Execution>,
    steps: Unbound<GameStep>,
    resolvers: Unbound<Resolver>,
    hooks: Unbound<(AttributeId, Box<dyn Hooks>)>,
    /// Abilities that both content and code define.
    clashes: Vec<String>,
    pub(super) layout: Layout,
}

#[derive(Debug, Default)]
pub(crate) struct Extensions {
    pub(crate) calculators: Bound<Calculator>,
    pub(crate) executions: Bound<Execution>,
    pub(crate) steps: Bound<GameStep>,
    pub(crate) resolvers: Bound<Resolver>,
    hooks: Bound<(AttributeId, Box<dyn Hooks>)>,
    pub(crate) layout: Layout,
}

impl Registry {
    pub(crate) fn calculator_names(&self) -> NameList {
        NameList::new(self.calculators.binders.keys())
    }

    pub(crate) fn bind(self, names: &Names, report: &mut Report) -> Extensions {
        for name in &self.clashes {
            report.error(format!("the ability `{name}` is defined by the game's code too")).path =
                vec!["ability".into(), name.as_str().into()];
        }
        Extensions {
            calculators: self.calculators.bind("calculator", names, report),
            executions: self.executions.bind("execution", names, report),
            steps: self.steps.bind("step", names, report),
            resolvers: self.resolvers.bind("resolver", names, report),
            hooks: self.hooks.bind("hook", names, report),
            layout: self.layout,
        }
    }
}

impl Extensions {
    pub(crate) fn hooks_of(&self, attribute: AttributeId) -> Option<u16> {
        self.hooks.items.iter().position(|((id, _), _)| *id == attribute).map(|index| index as u16)
    }

    pub(crate) fn hooks(&self, index: u16) -> &dyn Hooks {
        &*self.hooks.get(index).1
    }
}

type Binder<T> = Box<dyn FnOnce(&mut Lookup<'_>) -> T>;

struct Unbound<T> {
    binders: BTreeMap<String, Binder<T>>,
    repeated: Vec<String>,
}

impl<T> Unbound<T> {
    fn add(&mut self, name: &str, bind: impl FnOnce(&mut Lookup<'_>) -> T + 'static) {
        if self.binders.insert(name.to_owned(), Box::new(bind)).is_some() {
            self.repeated.push(name.to_owned());
        }
    }

    fn bind(mut self, kind: &'static str, names: &Names, report: &mut Report) -> Bound<T> {
        for name in &self.repeated {
            report.error(format!("the game registers the {kind} `{name}` twice"));
        }
        let order = NameList::new(self.binders.keys());
        let bind = |name| {
            let asker = format!("{kind} `{name}`");
            let mut lookup = Lookup { names, report, asker, parameters: Vec::new() };
            Some((self.binders.remove(name)?(&mut lookup), lookup.parameters))
        };
        Bound { kind, items: order.iter().filter_map(bind).collect(), names: order }
    }
}

pub(crate) struct Bound<T> {
    kind: &'static str,
    names: NameList,
    items: Vec<(T, Vec<Parameter>)>,
}

impl<T> Bound<T> {
    pub(crate) fn find(&self, name: &str) -> Result<(u16, &[Parameter]), Unknown> {
        let index = self.names.find(self.kind, name).map_err(|mut unknown| {
            unknown.message += "; the game's code must register it";
            unknown
        })?;
        Ok((index, &self.items[usize::from(index)].1))
    }

    pub(crate) fn get(&self, index: u16) -> &T {
        &self.items[usize::from(index)].0
    }
}

impl<T> Default for Unbound<T> {
    fn default() -> Self {
        Self { binders: BTreeMap::new(), repeated: Vec::new() }
    }
}

impl<T> Default for Bound<T> {
    fn default() -> Self {
        Self { kind: "", names: NameList::default(), items: Vec::new() }
    }
}

impl<T> fmt::Debug for Unbound<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.binders.keys().fmt(f)
    }
}

impl<T> fmt::Debug for Bound<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.names.fmt(f)
    }
}
