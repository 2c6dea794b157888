//! The small language of magnitudes and conditions. `world::eval` runs it.

mod functions;
mod meaning;
mod parser;

use std::ops::Range;
use std::sync::Arc;

pub(crate) use parser::{Place, Vocabulary, is_reserved, parse};

use crate::def::Side;
use crate::names::Series;
use crate::{AbilityId, AttributeId, EffectId, FormulaError, Num, Tag};

/// The most arguments that content can pass to the game's code.
pub(crate) const MAX_ARGUMENTS: usize = 16;
/// The most different snapshots that an effect's formulas can take.
pub(crate) const MAX_CAPTURES: usize = 16;

/// A computed time as whole ticks, at least one.
#[inline]
pub(crate) fn whole_ticks(time: Num) -> u32 {
    time.to_i32().max(1) as u32
}

/// A compiled formula.
#[derive(Clone, Debug)]
pub(crate) struct Compiled {
    /// If it is a plain number, that is settled.
    pub(crate) expr: Expr,
    /// The fuel that one evaluation costs.
    pub(crate) cost: u32,
    /// What it reads from actors as it is evaluated, snapshots aside.
    pub(crate) reads: Vec<LiveRead>,
    /// The caller values that it reads.
    pub(crate) callers: Vec<CallerUse>,
    pub(crate) calls_game: bool,
    /// Where its text calls the game's functions.
    pub(crate) functions: Vec<Range<usize>>,
}

impl Compiled {
    pub(crate) fn number(value: Num) -> Self {
        let (reads, callers, functions) = Default::default();
        Self {
            expr: Expr::Number(value.settle()),
            cost: 0,
            reads,
            callers,
            calls_game: false,
            functions,
        }
    }

    /// Its settled value, if it is a plain number.
    #[inline]
    pub(crate) fn constant(&self) -> Option<Num> {
        match self.expr {
            Expr::Number(value) => Some(value),
            _ => None,
        }
    }

    /// Its value as whole ticks if it is a plain number, and otherwise 0.
    pub(crate) fn plain_ticks(&self) -> u32 {
        self.constant().map_or(0, whole_ticks)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct LiveRead {
    pub(crate) who: Who,
    pub(crate) read: Read,
    pub(crate) span: Range<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct CallerUse {
    pub(crate) tag: Tag,
    pub(crate) need: Need,
}

/// How sure it is that an unset caller value faults.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Need {
    /// It has a default.
    Optional,
    /// It is read on some paths.
    Possible,
    Certain,
}

#[derive(Clone, Debug)]
pub(crate) enum Expr {
    Number(Num),
    Level,
    Stacks,
    /// The magnitude of the last event that an ability heard.
    Magnitude,
    /// Whether an ability is ending by being cancelled.
    Cancelled,
    Random,
    /// A script's variable or a calculation's local.
    Local(u8),
    Read(Who, Read),
    /// A read that the spec holds in this slot of its captures.
    Captured(u8, Side, Read),
    Caller(Tag, Option<Box<Expr>>),
    Context(Tag),
    Hit(HitPart),
    Curve(u16, Box<Expr>),
    /// The cell of the row that a number picks.
    Series(Arc<Series>, Box<Expr>),
    Unary(Unary, Box<Expr>),
    /// Operators applied left to right. A list keeps a long sum from making a deep tree.
    Chain(Box<Expr>, Vec<(Binary, Expr)>),
    If(Box<[Expr; 3]>),
    /// A calculator that the game registered.
    Call(u16, Vec<Expr>),
    /// The calculator behind one of the game's functions, with that one's name and operands.
    Function(u16, Box<(String, Vec<Expr>)>),
}

/// The index of an actor in a formula's scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Who(pub(crate) u16);

impl Who {
    pub(crate) const TARGET: Self = Self(0);
    pub(crate) const SOURCE: Self = Self(1);
    pub(crate) const INSTIGATOR: Self = Self(2);

    pub(crate) fn of(side: Side) -> Self {
        match side {
            Side::Target => Self::TARGET,
            Side::Source => Self::SOURCE,
        }
    }
}

/// A number that can be read from an actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Read {
    Current(AttributeId),
    Base(AttributeId),
    Bonus(AttributeId),
    Has(Tag),
    HasExact(Tag),
    Stacks(EffectId),
    Remaining(EffectId),
    Active(AbilityId),
}

/// One of an attribute's two values. A base depends on its bounds; a current value on its base and
/// on what its held modifiers read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    Base,
    Current,
}

impl Part {
    /// The value that a read depends on, unless it reads tags or stacks.
    pub(crate) fn read_by(read: Read) -> Option<(AttributeId, Self)> {
        match read {
            Read::Base(attribute) => Some((attribute, Self::Base)),
            Read::Current(attribute) | Read::Bonus(attribute) => Some((attribute, Self::Current)),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum HitPart {
    X,
    Y,
    NormalX,
    NormalY,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Unary {
    Negate,
    Not,
    Abs,
    Floor,
    Ceil,
    Round,
    Sqrt,
    Ln,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binary {
    Or,
    And,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
    Pow,
}

/// Whatever settles to nonzero is true.
#[inline]
pub(crate) fn truth(value: Num) -> bool {
    value.settle() != Num::ZERO
}

impl Unary {
    /// The result, or `None` where it is undefined.
    pub(crate) fn apply(self, x: Num) -> Option<Num> {
        match self {
            Self::Negate => Some(-x),
            Self::Not => Some(Num::from(!truth(x))),
            Self::Abs => Some(x.abs()),
            Self::Floor => Some(x.floor()),
            Self::Ceil => Some(x.ceil()),
            Self::Round => Some(x.round()),
            // A difference that should be 0 can lie just below it.
            Self::Sqrt if x.is_negative() => x.settle().sqrt(),
            Self::Sqrt => x.sqrt(),
            Self::Ln => x.ln(),
        }
    }
}

impl Binary {
    /// The result, or `None` where it is undefined.
    pub(crate) fn apply(self, a: Num, b: Num) -> Option<Num> {
        let order = || a.settle().cmp(&b.settle());
        Some(match self {
            Self::Or => (truth(a) || truth(b)).into(),
            Self::And => (truth(a) && truth(b)).into(),
            Self::Less => order().is_lt().into(),
            Self::LessOrEqual => order().is_le().into(),
            Self::Greater => order().is_gt().into(),
            Self::GreaterOrEqual => order().is_ge().into(),
            Self::Equal => order().is_eq().into(),
            Self::NotEqual => order().is_ne().into(),
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a.checked_div(b).filter(|_| truth(b))?,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Pow => a.pow(b)?,
        })
    }
}
