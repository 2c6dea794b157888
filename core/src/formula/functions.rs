//! The formula language's functions.

use std::ops::Range;

use super::parser::{Parser, Place};
use super::{Binary, CallerUse, Expr, FormulaError, MAX_ARGUMENTS, Need, Read, Unary};
use crate::AttributeId;
use crate::names::{Names, Operand, Unknown, function_calculator};

const FUNCTIONS: [&str; 25] = [
    "abs",
    "active",
    "base",
    "bonus",
    "call",
    "caller",
    "ceil",
    "cell",
    "clamp",
    "context",
    "curve",
    "floor",
    "has",
    "has_exact",
    "if",
    "ln",
    "max",
    "min",
    "pow",
    "random",
    "remaining",
    "round",
    "snapshot",
    "sqrt",
    "stacks",
];
/// The fuel that a root, a logarithm, a power or a call into the game costs.
pub(super) const SLOW_COST: u32 = 64;

type Parsed = Result<Expr, FormulaError>;

impl<'a> Parser<'a> {
    /// Parses a function's arguments and its closing bracket.
    pub(super) fn function(&mut self, name: &str, span: Range<usize>) -> Parsed {
        self.allow(name, &span)?;
        if ["sqrt", "ln", "pow", "call"].contains(&name) {
            self.cost += SLOW_COST;
        }
        let start = span.start;
        let expr = match name {
            "abs" => self.unary(Unary::Abs),
            "floor" => self.unary(Unary::Floor),
            "ceil" => self.unary(Unary::Ceil),
            "round" => self.unary(Unary::Round),
            "sqrt" => self.unary(Unary::Sqrt),
            "ln" => self.unary(Unary::Ln),
            "pow" => self.fold(&[Binary::Pow], None),
            "min" => self.fold(&[Binary::Min], Some(Binary::Min)),
            "max" => self.fold(&[Binary::Max], Some(Binary::Max)),
            "clamp" => self.clamp(),
            "if" => self.choice(),
            "random" => Ok(Expr::Random),
            "base" => self.attribute_read(start, Read::Base),
            "bonus" => self.attribute_read(start, Read::Bonus),
            "has" => self.actor_read(start, |names, name| names.tag(name).map(Read::Has)),
            "has_exact" => {
                self.actor_read(start, |names, name| names.tag(name).map(Read::HasExact))
            }
            "stacks" => self.actor_read(start, |names, name| names.effect(name).map(Read::Stacks)),
            "remaining" => {
                self.actor_read(start, |names, name| names.effect(name).map(Read::Remaining))
            }
            "active" => self.actor_read(start, |names, name| names.ability(name).map(Read::Active)),
            "snapshot" => self.snapshot(),
            "caller" => self.caller(),
            "context" => self.named(Names::tag).map(Expr::Context),
            "curve" => self.curve(),
            "cell" => self.cell(),
            "call" => self.call(),
            _ => self.game_function(name, span),
        }?;
        self.expect(")").map(|()| expr)
    }

    fn game_function(&mut self, name: &str, span: Range<usize>) -> Parsed {
        let names = self.words.names;
        let known = FUNCTIONS.into_iter().chain(names.functions.keys().map(String::as_str));
        let unknown = || Unknown::among("function", name, known).at(span.clone());
        let found =
            names.functions.get(name).zip(names.calculator(&function_calculator(name)).ok());
        let (operands, calculator) = found.ok_or_else(unknown)?;
        if self.in_snapshot || self.words.place == Place::Held {
            let why = format!(
                "a held modifier, a live formula or a snapshot cannot follow `{name}`; pass its value as a caller value"
            );
            return Err(FormulaError::new(why, span));
        }
        let mut arguments = Vec::new();
        for operand in operands.iter().take(MAX_ARGUMENTS) {
            if !arguments.is_empty() {
                self.expect(",")?;
            }
            arguments.push(self.operand(operand)?);
        }
        self.cost += SLOW_COST;
        self.functions.push(span.start..self.end());
        Ok(Expr::Function(calculator, Box::new((name.to_owned(), arguments))))
    }

    fn operand(&mut self, operand: &Operand) -> Parsed {
        let number = match operand {
            Operand::Number => return self.expression(),
            Operand::Actor => {
                let (actor, span) = self.name("an actor, such as `target`")?;
                self.actor(actor, span)?.0.into()
            }
            Operand::Name { kind, among } => {
                let (name, span) = self.name(&format!("a {kind}"))?;
                let place = among.iter().position(|known| known.eq_ignore_ascii_case(name));
                let unknown = || {
                    let mut unknown = Unknown::among(kind, name, among.iter().map(String::as_str));
                    if unknown.nearest.is_none() && (1..=32).contains(&among.len()) {
                        unknown.message += &format!("; the choices are {}", among.join(", "));
                    }
                    unknown.at(span)
                };
                place.ok_or_else(unknown)? as u32
            }
        };
        Ok(Expr::Number(number.into()))
    }

    fn allow(&self, name: &str, span: &Range<usize>) -> Result<(), FormulaError> {
        let why = match (name, self.words.place) {
            ("random", _) if self.in_snapshot => "`snapshot` cannot hold a draw",
            ("random", Place::Held) => {
                "a held modifier or a live formula cannot draw: it is read again and again"
            }
            ("random", Place::AbilityCheck) => "a condition cannot draw: a refusal changes nothing",
            ("snapshot", Place::Ability | Place::AbilityCheck) => {
                "only an effect takes snapshots; keep the value in a variable"
            }
            ("random" | "snapshot" | "caller" | "context" | "call", Place::Outside) => {
                "this function needs an effect or an ability"
            }
            _ => return Ok(()),
        };
        Err(FormulaError::new(why, span.clone()))
    }

    fn unary(&mut self, operator: Unary) -> Parsed {
        Ok(Expr::Unary(operator, Box::new(self.expression()?)))
    }

    /// One argument, one more for each of `required`, and any number more under `further`.
    fn fold(&mut self, required: &[Binary], further: Option<Binary>) -> Parsed {
        let first = self.expression()?;
        let mut rest = Vec::new();
        for &operator in required {
            rest.push((operator, self.argument()?));
        }
        while let Some(operator) = further.filter(|_| self.take(",")) {
            rest.push((operator, self.expression()?));
        }
        Ok(Expr::Chain(Box::new(first), rest))
    }

    /// As with an attribute's bounds, the lower beats the upper.
    fn clamp(&mut self) -> Parsed {
        let (value, low, high) = (self.expression()?, self.argument()?, self.argument()?);
        Ok(Expr::Chain(Box::new(value), vec![(Binary::Min, high), (Binary::Max, low)]))
    }

    fn choice(&mut self) -> Parsed {
        let test = self.expression()?;
        Ok(Expr::If(Box::new([test, self.branch()?, self.branch()?])))
    }

    fn attribute_read(&mut self, start: usize, read: fn(AttributeId) -> Read) -> Parsed {
        if self.take("snapshot") {
            let message = "put `snapshot` outside, as in `snapshot(base(source.Power))`";
            return Err(FormulaError::new(message, start..self.end()));
        }
        let (name, span) = self.name("an attribute, such as `target.Health`")?;
        let (who, attribute) = self.attribute_of(name, span)?;
        self.read(who, read(attribute), start..self.end())
    }

    fn actor_read(
        &mut self,
        start: usize,
        resolve: fn(&Names, &str) -> Result<Read, Unknown>,
    ) -> Parsed {
        let (actor, span) = self.name("an actor, such as `target`")?;
        let who = self.actor(actor, span)?;
        self.expect(",")?;
        let read = self.named(resolve)?;
        self.read(who, read, start..self.end())
    }

    fn snapshot(&mut self) -> Parsed {
        let was_in_snapshot = std::mem::replace(&mut self.in_snapshot, true);
        let inner = self.expression();
        self.in_snapshot = was_in_snapshot;
        inner
    }

    fn caller(&mut self) -> Parsed {
        let tag = self.named(Names::tag)?;
        let default = self.optional(Self::unsure)?;
        let need = match (&default, self.in_branch) {
            (Some(_), _) => Need::Optional,
            (None, true) => Need::Possible,
            (None, false) => Need::Certain,
        };
        self.callers.push(CallerUse { tag, need });
        Ok(Expr::Caller(tag, default.map(Box::new)))
    }

    fn curve(&mut self) -> Parsed {
        let curve = self.named(Names::curve)?;
        let at = self.optional(Self::expression)?.unwrap_or(Expr::Level);
        Ok(Expr::Curve(curve, Box::new(at)))
    }

    /// `cell(Row, Column)`, `cell(number, Column)` or `cell(Stem, number, Column)`.
    fn cell(&mut self) -> Parsed {
        let rows = &self.words.names.rows;
        let (stem, number) = match self.argument_lengths()[..] {
            [_, _, _, ..] => {
                (self.name("a table, or how its rows' names start")?.0, self.argument()?)
            }
            [0 | 1, ..] => {
                let (name, span) = self.name("a row")?;
                // A row's name beats a value's.
                if let Some(row) = rows.get(name) {
                    let (column, span) = self.column()?;
                    return row.cell(column).map(Expr::Number).map_err(|unknown| unknown.at(span));
                }
                ("", self.value(name, span.clone()).map_err(|_| rows.unknown(name).at(span))?)
            }
            _ => ("", self.expression()?),
        };
        let (column, span) = self.column()?;
        let series = rows.series(stem, column).map_err(|unknown| unknown.at(span))?;
        Ok(Expr::Series(series, Box::new(number)))
    }

    fn column(&mut self) -> Result<(&'a str, Range<usize>), FormulaError> {
        self.expect(",")?;
        self.name("a column")
    }

    fn call(&mut self) -> Parsed {
        let calculator = self.named(Names::calculator)?;
        self.calls_game = true;
        let mut arguments = Vec::new();
        while arguments.len() < MAX_ARGUMENTS && self.take(",") {
            arguments.push(self.expression()?);
        }
        Ok(Expr::Call(calculator, arguments))
    }

    fn named<T>(
        &mut self,
        resolve: fn(&Names, &str) -> Result<T, Unknown>,
    ) -> Result<T, FormulaError> {
        let (name, span) = self.name("a name")?;
        resolve(self.words.names, name).map_err(|unknown| unknown.at(span))
    }

    fn optional(&mut self, parse: fn(&mut Self) -> Parsed) -> Result<Option<Expr>, FormulaError> {
        self.take(",").then(|| parse(self)).transpose()
    }

    fn argument(&mut self) -> Parsed {
        self.expect(",")?;
        self.expression()
    }

    fn branch(&mut self) -> Parsed {
        self.expect(",")?;
        self.unsure()
    }

    /// An expression that may go unevaluated.
    fn unsure(&mut self) -> Parsed {
        let was_in_branch = std::mem::replace(&mut self.in_branch, true);
        let inner = self.expression();
        self.in_branch = was_in_branch;
        inner
    }
}
