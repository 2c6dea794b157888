use super::Compiler;
use crate::def::{self, Op, Side};
use crate::formula::{Compiled, Expr, Place};
use crate::rules::tables::{
    CalculationAction, CalculationStep, Execution, MAX_DEALT, MAX_LOCALS, MAX_SCOPED,
};
use crate::{AttributeId, Num, Tag};

impl Compiler<'_> {
    /// `measured` collects the attributes in the `dealt` of all the effect's calculations.
    pub(super) fn execution(
        &mut self,
        from: &def::Execution,
        measured: &mut Vec<AttributeId>,
    ) -> Execution {
        if from.steps.is_empty() && from.call.is_none() {
            self.report.error("an execution needs `steps` or `call`");
        }
        let extensions = self.extensions;
        let call = self
            .optional("call", &from.call, |c, name| c.known(extensions.executions.find(name)))
            .flatten();
        let with = self
            .entries("with", &from.with, MAX_LOCALS, |c, _, value| c.formula(value, Place::Effect));
        self.entries("with", &from.with, MAX_LOCALS, |c, name, _| {
            c.declare_local(name, MAX_LOCALS);
            if let Some((_, parameters)) =
                call.filter(|_| from.steps.is_empty() && from.scoped.is_empty())
            {
                c.check_parameter(parameters, name);
            }
        });
        let dealt = self.entries("dealt", &from.dealt, MAX_DEALT, |c, name, attribute| {
            if from.with.contains_key(name) {
                c.report.error("`with` has this name already").in_key = true;
            }
            measured.push(c.attribute_id(attribute));
            c.report.limit("entries in one effect's `dealt`", measured.len(), MAX_DEALT);
            (c.declare_local(name, MAX_LOCALS), (measured.len() - 1) as u8)
        });
        self.at("scoped", |c| c.report.limit("scoped modifiers", from.scoped.len(), MAX_SCOPED));
        let scoped = self.each("scoped", &from.scoped, |c, scoped| {
            let attribute = c.at("attribute", |c| c.attribute_id(&scoped.attribute));
            (
                scoped.side,
                attribute,
                scoped.op,
                c.required_formula("magnitude", &scoped.magnitude, Place::Effect),
            )
        });
        let steps = self.each("steps", &from.steps, Self::calculation_step);

        let local = |(name, index)| {
            (name, Compiled { expr: Expr::Local(index), ..Compiled::number(Num::ZERO) })
        };
        let locals: Vec<_> =
            std::mem::take(&mut self.locals).into_iter().zip(0..).map(local).collect();
        self.calls_game |= call.is_some();
        let call = call.map(|(index, parameters)| (index, self.arguments(parameters, &locals)));
        if let (Some(name), Some((_, arguments))) = (&from.call, &call) {
            // A local is an argument only in the very case that the game's code asks for.
            let meaning = arguments.iter().map(|argument| format!(" {}", argument.meaning()));
            let meaning = || Some(format!("{name}{}", meaning.collect::<String>()));
            self.at("call", |c| c.record(def::Text::Name(name), meaning));
        }
        Execution { with, dealt, scoped, steps, call }
    }

    fn calculation_step(&mut self, from: &def::CalculationStep) -> CalculationStep {
        let when = self.optional_formula("when", &from.when, Place::Effect);
        let value = self.perhaps(when.is_some(), |c| {
            match from.apply.is_some() || from.cue.is_some() || from.send.is_some() {
                true => c
                    .formula_unless(&Expr::Number(Num::ZERO), "value", &from.value, Place::Effect)
                    .unwrap_or(Compiled::number(Num::ZERO)),
                false => c.required_formula("value", &from.value, Place::Effect),
            }
        });
        let action =
            self.calculation_action(from).unwrap_or(CalculationAction::Cue(Tag::default()));
        CalculationStep { when, value, action }
    }

    fn calculation_action(&mut self, from: &def::CalculationStep) -> Option<CalculationAction> {
        let actions = [
            ("local", &from.local),
            ("attribute", &from.attribute),
            ("context", &from.context),
            ("apply", &from.apply),
            ("cue", &from.cue),
            ("send", &from.send),
        ];
        let key = self.exactly_one("a step", &actions.map(|(key, name)| (key, name.is_some())))?;
        let name = actions.into_iter().find_map(|(_, name)| name.as_deref())?;
        let unused = [
            ("op", from.op != Op::default() && key != "attribute"),
            ("to", from.to != Side::default() && !["attribute", "apply", "send"].contains(&key)),
            ("value", from.value.is_some() && key == "apply"),
        ];
        self.forbid(&unused, &format!("does not go with `{key}`"));
        Some(self.at(key, |c| match key {
            "local" => CalculationAction::Local(c.declare_local(name, MAX_LOCALS)),
            "attribute" => CalculationAction::Write(from.to, c.attribute_id(name), from.op),
            "context" => CalculationAction::Context(c.tag(name)),
            "apply" => CalculationAction::Apply(from.to, c.effect_id(name)),
            "send" => CalculationAction::Send(from.to, c.tag(name)),
            _ => CalculationAction::Cue(c.cue_tag(name)),
        }))
    }
}
