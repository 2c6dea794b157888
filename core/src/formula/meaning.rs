//! What a compiled formula means and costs, however it was spelt.
//!
//! The words below are part of the rules id, so they never change. A new kind of expression takes
//! a new word.

use std::fmt::{self, Display, Formatter};

use super::functions::SLOW_COST;
use super::{Binary, Compiled, Expr, HitPart, Read, Unary, Who};

/// The fuel for a function's name and brackets.
const FUNCTION_COST: u32 = 3;

impl Compiled {
    /// The same text for formulas that are evaluated alike, and only for those.
    pub(crate) fn meaning(&self) -> String {
        // The order of the reads is the order in which a held modifier brings them up to date.
        let reads = self.reads.iter().map(|live| format!(" {}", Expr::Read(live.who, live.read)));
        [self.expr.to_string()].into_iter().chain(reads).collect()
    }
}

impl Expr {
    /// The fuel that evaluating it costs: about one for each token of its plainest spelling.
    pub(super) fn cost(&self) -> u32 {
        let all = |parts: &[Self]| parts.iter().map(|part| part.cost() + 1).sum::<u32>();
        match self {
            Self::Caller(_, Some(inner)) | Self::Curve(_, inner) | Self::Series(_, inner) => {
                FUNCTION_COST + 1 + inner.cost()
            }
            Self::Caller(_, None) | Self::Context(_) => FUNCTION_COST + 1,
            Self::Read(_, Read::Current(_)) => 1,
            Self::Read(..) | Self::Captured(..) => FUNCTION_COST + 1,
            Self::Unary(Unary::Sqrt | Unary::Ln, inner) => SLOW_COST + FUNCTION_COST + inner.cost(),
            Self::Unary(_, inner) => 1 + inner.cost(),
            Self::Chain(first, rest) => rest.iter().fold(first.cost(), |sum, (operator, next)| {
                sum + next.cost() + if *operator == Binary::Pow { SLOW_COST } else { 1 }
            }),
            Self::If(parts) => FUNCTION_COST + all(&parts[..]),
            Self::Call(_, arguments) => SLOW_COST + FUNCTION_COST + all(arguments),
            Self::Function(_, call) => SLOW_COST + FUNCTION_COST + all(&call.1),
            _ => 1,
        }
    }
}

/// Operands and then their operator, so that brackets which change nothing leave no trace.
impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(value) => write!(f, "{value}"),
            Self::Level => f.write_str("level"),
            Self::Stacks => f.write_str("stacks"),
            Self::Magnitude => f.write_str("magnitude"),
            Self::Cancelled => f.write_str("cancelled"),
            Self::Random => f.write_str("random"),
            Self::Local(index) => write!(f, "local:{index}"),
            Self::Read(who, read) => write!(f, "{read}@{}", who.0),
            Self::Captured(slot, side, read) => write!(f, "{read}@{}#{slot}", Who::of(*side).0),
            Self::Caller(tag, None) => write!(f, "caller:{}", tag.0),
            Self::Caller(tag, Some(default)) => write!(f, "{default} caller_or:{}", tag.0),
            Self::Context(tag) => write!(f, "context:{}", tag.0),
            Self::Hit(part) => f.write_str(part.word()),
            Self::Curve(curve, at) => write!(f, "{at} curve:{curve}"),
            Self::Series(series, at) => write!(f, "{at} series:{}", series.digest),
            Self::Unary(operator, operand) => write!(f, "{operand} {}", operator.word()),
            Self::Chain(first, rest) => {
                first.fmt(f)?;
                rest.iter()
                    .try_for_each(|(operator, next)| write!(f, " {next} {}", operator.word()))
            }
            Self::If(parts) => write!(f, "{} {} {} if", parts[0], parts[1], parts[2]),
            Self::Call(calculator, arguments) => {
                arguments.iter().try_for_each(|argument| write!(f, "{argument} "))?;
                write!(f, "call:{calculator}/{}", arguments.len())
            }
            Self::Function(_, call) => {
                call.1.iter().try_for_each(|operand| write!(f, "{operand} "))?;
                write!(f, "function:{}", call.0)
            }
        }
    }
}

impl Display for Read {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (word, id) = match *self {
            Self::Current(id) => ("current", id.0),
            Self::Base(id) => ("base", id.0),
            Self::Bonus(id) => ("bonus", id.0),
            Self::Has(id) => ("has", id.0),
            Self::HasExact(id) => ("has_exact", id.0),
            Self::Stacks(id) => ("stacks", id.0),
            Self::Remaining(id) => ("remaining", id.0),
            Self::Active(id) => ("active", id.0),
        };
        write!(f, "{word}:{id}")
    }
}

impl HitPart {
    fn word(self) -> &'static str {
        match self {
            Self::X => "hit.x",
            Self::Y => "hit.y",
            Self::NormalX => "normal.x",
            Self::NormalY => "normal.y",
        }
    }
}

impl Unary {
    fn word(self) -> &'static str {
        match self {
            Self::Negate => "negate",
            Self::Not => "not",
            Self::Abs => "abs",
            Self::Floor => "floor",
            Self::Ceil => "ceil",
            Self::Round => "round",
            Self::Sqrt => "sqrt",
            Self::Ln => "ln",
        }
    }
}

impl Binary {
    fn word(self) -> &'static str {
        match self {
            Self::Or => "or",
            Self::And => "and",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Min => "min",
            Self::Max => "max",
            Self::Pow => "pow",
        }
    }
}
