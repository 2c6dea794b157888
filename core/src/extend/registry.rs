//! The game's code, before and after its names are looked up.

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use super::{Calculation, Data, ExecutionCall, Hooks, Lookup, Progress, StepCall, Targeting, data};
use crate::def::{Ability, Step};
use crate::names::{Operand, function_calculator};
use crate::rules::extensions::{
    Calculators, Executions, Extensions, HookSets, Layout, Registered, Resolvers, Steps,
};
use crate::rules::{NameList, Names, Report};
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

    /// Registers a function, which any formula uses as `name(operands...)`, a scenario's too. It may
    /// read whatever is in the world, so a held modifier and a snapshot cannot have it.
    pub fn function<F>(
        &mut self,
        name: &str,
        operands: impl IntoIterator<Item = Operand>,
        bind: impl FnOnce(&mut Lookup<'_>) -> F + 'static,
    ) -> &mut Self
    where
        F: Fn(&Calculation<'_>) -> Num + Send + Sync + 'static,
    {
        self.registry.functions.insert(name.to_owned(), operands.into_iter().collect());
        self.calculator(&function_calculator(name), bind)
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
    /// The operands of those calculators that are functions.
    pub(crate) functions: BTreeMap<String, Vec<Operand>>,
    executions: Unbound<Execution>,
    steps: Unbound<GameStep>,
    resolvers: Unbound<Resolver>,
    hooks: Unbound<(AttributeId, Box<dyn Hooks>)>,
    /// Abilities that both content and code define.
    clashes: Vec<String>,
    pub(super) layout: Layout,
}

/// A sort of function that the game can register.
pub(crate) trait Sort {
    type Code: Send + Sync + 'static;
    /// What messages call one.
    const NOUN: &'static str;
}

macro_rules! sorts {
    ($($sort:ty: $noun:literal, $code:ty;)*) => {$(
        impl Sort for $sort {
            type Code = $code;
            const NOUN: &'static str = $noun;
        }
    )*};
}

sorts! {
    Calculators: "calculator", Calculator;
    Executions: "execution", Execution;
    Steps: "step", GameStep;
    Resolvers: "resolver", Resolver;
    HookSets: "hook", (AttributeId, Box<dyn Hooks>);
}

impl<S: Sort> Registered<S> {
    #[inline]
    pub(crate) fn get(&self, index: u16) -> &S::Code {
        self.code[usize::from(index)].downcast_ref().expect("`bind` stores only this sort's code")
    }

    fn iter(&self) -> impl Iterator<Item = &S::Code> {
        (0..self.code.len() as u16).map(|index| self.get(index))
    }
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
        let calculators = self.calculators.bind(names, report);
        let executions = self.executions.bind(names, report);
        let steps = self.steps.bind::<Steps>(names, report);
        let resolvers = self.resolvers.bind(names, report);
        let hook_sets = self.hooks.bind::<HookSets>(names, report);
        let step_waits = steps.iter().map(|step| step.is_task).collect();
        let hooked = hook_sets.iter().map(|&(attribute, _)| attribute).collect();
        let layout = self.layout;
        Extensions {
            calculators,
            executions,
            steps,
            resolvers,
            hook_sets,
            step_waits,
            hooked,
            layout,
        }
    }
}

impl Extensions {
    pub(crate) fn hooks(&self, index: u16) -> &dyn Hooks {
        &*self.hook_sets.get(index).1
    }
}

type Binder<T> = Box<dyn FnOnce(&mut Lookup<'_>) -> T>;

struct Unbound<T> {
    binders: BTreeMap<String, Binder<T>>,
    repeated: Vec<String>,
}

impl<T: Send + Sync + 'static> Unbound<T> {
    fn add(&mut self, name: &str, bind: impl FnOnce(&mut Lookup<'_>) -> T + 'static) {
        if self.binders.insert(name.to_owned(), Box::new(bind)).is_some() {
            self.repeated.push(name.to_owned());
        }
    }

    fn bind<S: Sort<Code = T>>(mut self, names: &Names, report: &mut Report) -> Registered<S> {
        let noun = S::NOUN;
        for name in &self.repeated {
            report.error(format!("the game registers the {noun} `{name}` twice"));
        }
        let order = NameList::new(self.binders.keys());
        let bind = |name| {
            let asker = format!("{noun} `{name}`");
            let mut lookup = Lookup { names, report, asker, parameters: Vec::new() };
            let code: Box<dyn Any + Send + Sync> =
                Box::new(self.binders.remove(name)?(&mut lookup));
            Some((code, lookup.parameters))
        };
        let (code, parameters) = order.iter().filter_map(bind).unzip();
        Registered { noun, names: order, parameters, code, sort: PhantomData }
    }
}

impl<T> Default for Unbound<T> {
    fn default() -> Self {
        Self { binders: BTreeMap::new(), repeated: Vec::new() }
    }
}

impl<T> fmt::Debug for Unbound<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.binders.keys().fmt(f)
    }
}
