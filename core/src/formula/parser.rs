//! Tokens to an expression tree, with every name resolved.

use std::ops::Range;

use super::{
    Binary, CallerUse, Compiled, Expr, FormulaError, HitPart, LiveRead, MAX_CAPTURES, Read, Unary,
    Who,
};
use crate::Fix;
use crate::def::Side;
use crate::def::lexer::{Spanned, Token, tokens};
use crate::names::{Names, Unknown};

const MAX_NESTING: u32 = 64;

/// Operators from the loosest to the tightest. `not` stands between the second and third level.
const LEVELS: [&[(&str, Binary)]; 5] = [
    &[("or", Binary::Or)],
    &[("and", Binary::And)],
    &[
        ("<", Binary::Less),
        ("<=", Binary::LessOrEqual),
        (">", Binary::Greater),
        (">=", Binary::GreaterOrEqual),
        ("==", Binary::Equal),
        ("!=", Binary::NotEqual),
    ],
    &[("+", Binary::Add), ("-", Binary::Subtract)],
    &[("*", Binary::Multiply), ("/", Binary::Divide)],
];
const COMPARISONS: usize = 2;

/// Where a formula stands, which decides what it may read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Effect,
    /// A held modifier, which must be a pure function of what it can follow.
    Held,
    Ability,
    /// An ability's condition, whose failure must change nothing.
    AbilityCheck,
    /// Outside the simulation, over named actors.
    Outside,
}

/// The names that a formula can use.
pub(crate) struct Vocabulary<'a> {
    pub(crate) names: &'a Names,
    pub(crate) place: Place,
    /// Under `Place::Outside`, the actors' names.
    pub(crate) actors: &'a [&'a str],
    pub(crate) locals: &'a [String],
    /// The effect's snapshots so far, which the formula adds to.
    pub(crate) captures: &'a mut Vec<(Side, Read)>,
}

pub(crate) fn parse(text: &str, words: Vocabulary<'_>) -> Result<Compiled, FormulaError> {
    let tokens = tokens(text, words.names.tick_rate)?;
    let mut parser = Parser {
        text,
        cost: tokens.len() as u32,
        tokens,
        next: 0,
        nesting: 0,
        in_snapshot: false,
        in_branch: false,
        calls_game: false,
        reads: Vec::new(),
        callers: Vec::new(),
        functions: Vec::new(),
        words,
    };
    let expr = match parser.expression()? {
        Expr::Number(value) => Expr::Number(value.settle()),
        other => other,
    };
    if parser.peek() != Token::End {
        return Err(parser.unexpected("an operator"));
    }
    let Parser { cost, reads, callers, calls_game, functions, words, .. } = parser;
    let by_meaning = words.names.behaviour.has(Fix::CompiledFormulaCost);
    let cost = if by_meaning { 1 + expr.cost() } else { cost };
    Ok(Compiled { expr, cost, reads, callers, calls_game, functions })
}

/// Whether a variable or a local may not have this name.
pub(crate) fn is_reserved(name: &str) -> bool {
    let places = [Place::Effect, Place::Ability];
    ["and", "or", "not"].contains(&name)
        || places.into_iter().flat_map(built_in).any(|(word, _)| word == name)
}

pub(super) struct Parser<'a> {
    pub(super) text: &'a str,
    tokens: Vec<Spanned<'a>>,
    next: usize,
    nesting: u32,
    pub(super) cost: u32,
    pub(super) in_snapshot: bool,
    /// Whether what is being parsed may go unevaluated.
    pub(super) in_branch: bool,
    pub(super) calls_game: bool,
    reads: Vec<LiveRead>,
    pub(super) callers: Vec<CallerUse>,
    pub(super) functions: Vec<Range<usize>>,
    pub(super) words: Vocabulary<'a>,
}

impl<'a> Parser<'a> {
    pub(super) fn expression(&mut self) -> Result<Expr, FormulaError> {
        self.nested(|parser| parser.chain(0))
    }

    fn chain(&mut self, level: usize) -> Result<Expr, FormulaError> {
        let Some(operators) = LEVELS.get(level) else { return self.signed() };
        if level == COMPARISONS && self.take("not") {
            let operand = self.nested(|parser| parser.chain(level))?;
            return Ok(Expr::Unary(Unary::Not, Box::new(operand)));
        }
        let first = self.chain(level + 1)?;
        let (mut rest, was_in_branch) = (Vec::new(), self.in_branch);
        while let Some(&(_, operator)) = operators.iter().find(|(word, _)| self.take(word)) {
            self.in_branch |= level < COMPARISONS;
            rest.push((operator, self.chain(level + 1)?));
        }
        self.in_branch = was_in_branch;
        Ok(if rest.is_empty() { first } else { Expr::Chain(Box::new(first), rest) })
    }

    fn signed(&mut self) -> Result<Expr, FormulaError> {
        if self.take("+") {
            return self.nested(Self::signed);
        }
        if !self.take("-") {
            return self.primary();
        }
        Ok(match self.nested(Self::signed)? {
            Expr::Number(value) => Expr::Number(-value),
            operand => Expr::Unary(Unary::Negate, Box::new(operand)),
        })
    }

    fn primary(&mut self) -> Result<Expr, FormulaError> {
        if self.take("(") {
            let inner = self.expression()?;
            return self.expect(")").map(|()| inner);
        }
        match self.tokens[self.next].clone() {
            (Token::Number(value), _) => {
                self.next += 1;
                Ok(Expr::Number(value))
            }
            (Token::Name(name), span) => {
                self.next += 1;
                if self.take("(") { self.function(name, span) } else { self.value(name, span) }
            }
            _ => Err(self.unexpected("a value")),
        }
    }

    pub(super) fn value(&mut self, name: &str, span: Range<usize>) -> Result<Expr, FormulaError> {
        let locals = self.words.locals.iter().zip(0..).map(|(n, i)| (n.as_str(), Expr::Local(i)));
        let mut known: Vec<_> = locals.chain(built_in(self.words.place)).collect();
        if let Some(found) = known.iter().position(|(word, _)| *word == name) {
            return Ok(known.swap_remove(found).1);
        }
        if name.contains('.') {
            let (who, attribute) = self.attribute_of(name, span.clone())?;
            return self.read(who, Read::Current(attribute), span);
        }
        let mut unknown = Unknown::among("name", name, known.iter().map(|(word, _)| *word));
        if self.words.names.attribute(name).is_ok() {
            unknown.nearest = self.actors().first().map(|(actor, _)| format!("{actor}.{name}"));
        }
        Err(unknown.at(span))
    }

    /// Resolves `actor.Attribute`.
    pub(super) fn attribute_of(
        &self,
        name: &str,
        span: Range<usize>,
    ) -> Result<(Who, crate::AttributeId), FormulaError> {
        let Some((actor, attribute)) = name.split_once('.') else {
            return Err(FormulaError::new("expected an attribute, such as `target.Health`", span));
        };
        let dot = span.start + self.text[span.clone()].find('.').unwrap_or(0);
        let who = self.actor(actor, span.start..dot)?;
        let attribute = self.words.names.attribute(attribute);
        Ok((who, attribute.map_err(|unknown| unknown.at(dot + 1..span.end))?))
    }

    pub(super) fn actor(&self, name: &str, span: Range<usize>) -> Result<Who, FormulaError> {
        let actors = self.actors();
        let found = actors.iter().find(|(actor, _)| *actor == name).map(|&(_, who)| who);
        found.ok_or_else(|| Unknown::among("actor", name, actors.iter().map(|a| a.0)).at(span))
    }

    fn actors(&self) -> Vec<(&'a str, Who)> {
        let mut actors = vec![("target", Who::TARGET), ("source", Who::SOURCE)];
        match self.words.place {
            Place::Effect | Place::Held => {}
            Place::Ability | Place::AbilityCheck => {
                actors.extend([("self", Who::SOURCE), ("instigator", Who::INSTIGATOR)]);
            }
            Place::Outside => {
                actors = self.words.actors.iter().copied().zip((0..u16::MAX).map(Who)).collect();
            }
        }
        actors
    }

    pub(super) fn read(
        &mut self,
        who: Who,
        read: Read,
        span: Range<usize>,
    ) -> Result<Expr, FormulaError> {
        if !self.in_snapshot {
            if self.words.place == Place::Held
                && matches!(read, Read::Remaining(_) | Read::Active(_))
            {
                let message = "a held modifier or a live formula cannot follow `remaining` or `active`; \
                               wrap it in `snapshot(...)`, or give the effect a period";
                return Err(FormulaError::new(message, span));
            }
            self.reads.push(LiveRead { who, read, span });
            return Ok(Expr::Read(who, read));
        }
        let side = if who == Who::SOURCE { Side::Source } else { Side::Target };
        let captures = &mut *self.words.captures;
        let slot = captures.iter().position(|&c| c == (side, read)).unwrap_or(captures.len());
        if slot == MAX_CAPTURES {
            let message = format!("an effect can take at most {MAX_CAPTURES} different snapshots");
            return Err(FormulaError::new(message, span));
        }
        if slot == captures.len() {
            captures.push((side, read));
        }
        Ok(Expr::Captured(slot as u8, side, read))
    }

    fn nested(
        &mut self,
        body: impl FnOnce(&mut Self) -> Result<Expr, FormulaError>,
    ) -> Result<Expr, FormulaError> {
        if self.nesting > MAX_NESTING {
            let message = format!("this formula is nested past the limit of {MAX_NESTING}");
            return Err(FormulaError::new(message, self.tokens[self.next].1.clone()));
        }
        self.nesting += 1;
        let result = body(self);
        self.nesting -= 1;
        result
    }

    /// A name as an argument. A number is taken as written, since rows are often numbered.
    pub(super) fn name(&mut self, what: &str) -> Result<(&'a str, Range<usize>), FormulaError> {
        let (token, span) = self.tokens[self.next].clone();
        let name = match token {
            Token::Name(name) => name,
            Token::Number(_) => &self.text[span.clone()],
            _ => return Err(self.unexpected(what)),
        };
        self.next += 1;
        Ok((name, span))
    }

    /// How many tokens each argument has, from here to the function's closing bracket.
    pub(super) fn argument_lengths(&self) -> Vec<usize> {
        let (mut lengths, mut length, mut depth) = (Vec::new(), 0, 0u32);
        for &(token, _) in &self.tokens[self.next..] {
            match token {
                Token::Symbol(",") if depth == 0 => lengths.push(std::mem::take(&mut length)),
                Token::Symbol(")") if depth == 0 => break,
                Token::End => break,
                _ => {
                    length += 1;
                    depth += u32::from(token == Token::Symbol("("));
                    depth -= u32::from(token == Token::Symbol(")"));
                }
            }
        }
        lengths.push(length);
        lengths
    }

    /// Takes the next token if it is this symbol or word.
    pub(super) fn take(&mut self, word: &str) -> bool {
        let found = matches!(self.peek(), Token::Symbol(text) | Token::Name(text) if text == word);
        self.next += usize::from(found);
        found
    }

    pub(super) fn expect(&mut self, symbol: &str) -> Result<(), FormulaError> {
        if self.take(symbol) { Ok(()) } else { Err(self.unexpected(&format!("`{symbol}`"))) }
    }

    /// Where the next token ends.
    pub(super) fn end(&self) -> usize {
        self.tokens[self.next].1.end
    }

    fn peek(&self) -> Token<'a> {
        self.tokens[self.next].0
    }

    fn unexpected(&self, wanted: &str) -> FormulaError {
        let span = self.tokens[self.next].1.clone();
        let found = match self.peek() {
            Token::End => "the end of the formula".to_owned(),
            _ => format!("`{}`", self.text[span.clone()].escape_debug()),
        };
        FormulaError::new(format!("expected {wanted}, found {found}"), span)
    }
}

/// The bare words that stand for a value.
fn built_in(place: Place) -> Vec<(&'static str, Expr)> {
    let mut words =
        vec![("true", Expr::Number(true.into())), ("false", Expr::Number(false.into()))];
    match place {
        Place::Outside => return words,
        Place::Effect | Place::Held => words.push(("stacks", Expr::Stacks)),
        Place::Ability | Place::AbilityCheck => {
            words.extend([("magnitude", Expr::Magnitude), ("cancelled", Expr::Cancelled)]);
        }
    }
    words.extend([
        ("level", Expr::Level),
        ("hit.x", Expr::Hit(HitPart::X)),
        ("hit.y", Expr::Hit(HitPart::Y)),
        ("normal.x", Expr::Hit(HitPart::NormalX)),
        ("normal.y", Expr::Hit(HitPart::NormalY)),
    ]);
    words
}
