//! Warnings about modifiers that do less than they seem to, because of an attribute's bounds.

use std::collections::BTreeMap;

use super::declare::at;
use crate::def::{Op, Side};
use crate::formula::{Binary, Compiled, Expr, Unary};
use crate::rules::tables::{Bound, CalculationAction, Effect, Tables};
use crate::rules::{Report, Segment};
use crate::{AttributeId, Num};

pub(super) fn check(tables: &Tables, report: &mut Report) {
    let spent = spent_attributes(tables);
    for (effect, name) in tables.effects.iter().zip(tables.names.effects.iter()) {
        held_on_spent(tables, (effect, name), &spent, report);
        value_before_bound(tables, (effect, name), report);
    }
}

/// Which way a change plainly goes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Up,
    Down,
    Unknown,
}

impl Direction {
    /// A formula is taken to be positive unless it starts with a minus.
    fn of(op: Op, magnitude: &Compiled) -> Self {
        let rises = |rises| if rises { Self::Up } else { Self::Down };
        match (op, magnitude.constant()) {
            (Op::Add | Op::AddFinal, _) => rises(!starts_negative(&magnitude.expr)),
            (Op::Multiply | Op::Compound, Some(factor)) => rises(factor > Num::ONE),
            (Op::Divide, Some(divisor)) => rises(divisor < Num::ONE),
            _ => Self::Unknown,
        }
    }
}

fn starts_negative(expr: &Expr) -> bool {
    match expr {
        Expr::Number(value) => value.is_negative(),
        Expr::Unary(Unary::Negate, _) => true,
        Expr::Chain(first, rest) => {
            let from_zero = matches!(**first, Expr::Number(value) if value == Num::ZERO);
            starts_negative(first) || from_zero && matches!(rest[..], [(Binary::Subtract, _), ..])
        }
        _ => false,
    }
}

/// One change to a base in an execution.
struct Write {
    side: Side,
    attribute: AttributeId,
    op: Op,
    direction: Direction,
    /// From the effect.
    path: Vec<Segment>,
}

/// An effect's changes to bases, in the order in which they are made.
fn writes(effect: &Effect) -> Vec<Write> {
    let modifiers = effect.executed.iter().map(|modifier| Write {
        side: Side::Target,
        attribute: modifier.attribute,
        op: modifier.op,
        direction: Direction::of(modifier.op, &modifier.magnitude),
        path: vec!["modifiers".into(), usize::from(modifier.listed).into()],
    });
    let steps = effect.executions.iter().enumerate().flat_map(|(index, execution)| {
        execution.steps.iter().enumerate().filter_map(move |(number, step)| {
            let CalculationAction::Write(side, attribute, op) = step.action else { return None };
            let path = vec!["executions".into(), index.into(), "steps".into(), number.into()];
            Some(Write { side, attribute, op, direction: Direction::of(op, &step.value), path })
        })
    });
    modifiers.chain(steps).collect()
}

/// For each attribute, whether something takes from its base until that reaches a floor.
fn spent_attributes(tables: &Tables) -> Vec<bool> {
    let mut spent = vec![false; tables.attributes.len()];
    for drained in tables.attributes.iter().flat_map(|meta| &meta.drains) {
        spent[drained.index()] = true;
    }
    for write in tables.effects.iter().flat_map(writes) {
        let has_floor =
            tables.attributes.get(write.attribute.index()).is_some_and(|a| a.min.is_some());
        if has_floor && write.op == Op::Add && write.direction == Direction::Down {
            spent[write.attribute.index()] = true;
        }
    }
    spent
}

/// What a held modifier adds lies above the base, where damage and costs cannot reach it.
fn held_on_spent(
    tables: &Tables,
    (effect, name): (&Effect, &str),
    spent: &[bool],
    report: &mut Report,
) {
    for modifier in &effect.held {
        let adds = matches!(modifier.op, Op::Add | Op::AddFinal)
            && Direction::of(modifier.op, &modifier.magnitude) == Direction::Up;
        if adds && spent[modifier.attribute.index()] {
            let attribute = tables.names.attributes.name(modifier.attribute.index());
            at(report, ["effect", name, "modifiers"])
                .path
                .push(usize::from(modifier.listed).into());
            report.warn(format!(
                "what this held modifier adds to `{attribute}` can never be taken: damage and costs \
                 stop once the base is at its minimum, so `{attribute}` cannot run out while the \
                 effect lasts; hold only its maximum, and raise `{attribute}` with an instant \
                 effect in `on_applied`"
            ));
        }
    }
}

/// A value is clamped as it is written, by the bound as it then stands.
fn value_before_bound(tables: &Tables, (effect, name): (&Effect, &str), report: &mut Report) {
    let mut later = BTreeMap::new();
    for write in writes(effect).into_iter().rev() {
        let Some(attribute) = tables.attributes.get(write.attribute.index()) else { continue };
        let bounds = [
            (attribute.max, Direction::Down, "maximum"),
            (attribute.min, Direction::Up, "minimum"),
        ];
        for (bound, inwards, noun) in bounds {
            if let Some(Bound::Attribute(bound)) = bound
                && write.direction != inwards
                && later.get(&(write.side, bound)).is_some_and(|&moves| moves != inwards)
            {
                let [value, bound] =
                    [write.attribute, bound].map(|id| tables.names.attributes.name(id.index()));
                at(report, ["effect", name]).path.extend_from_slice(&write.path);
                report.warn(format!(
                    "`{value}` changes before its {noun} `{bound}` does, so the old {noun} clamps \
                     it; put the change to `{bound}` first"
                ));
            }
        }
        later.insert((write.side, write.attribute), write.direction);
    }
}
