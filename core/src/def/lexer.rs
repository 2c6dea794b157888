//! Formula text to tokens.

use std::ops::Range;

use crate::Num;

const SYMBOLS: [&str; 13] = ["<=", ">=", "==", "!=", "<", ">", "+", "-", "*", "/", "(", ")", ","];
/// The most bytes in a formula.
const MAX_LENGTH: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token<'a> {
    /// A number, or a time in ticks.
    Number(Num),
    /// Words joined by dots, or any text between single quotes.
    Name(&'a str),
    Symbol(&'static str),
    End,
}

pub(crate) type Spanned<'a> = (Token<'a>, Range<usize>);

/// A formula that cannot be compiled.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct FormulaError {
    /// What is wrong.
    pub message: String,
    /// The bytes of the formula that it is about.
    pub span: Range<usize>,
    /// The known name that is closest to a misspelt one.
    pub nearest: Option<String>,
}

impl FormulaError {
    pub(crate) fn new(message: impl Into<String>, span: Range<usize>) -> Self {
        Self { message: message.into(), span, nearest: None }
    }
}

/// The settled value of a plain number or a time.
pub(super) fn constant(text: &str, tick_rate: u32) -> Result<Num, FormulaError> {
    use Token::{End, Number, Symbol};
    match tokens(text, tick_rate)?[..] {
        [(Number(value), _), (End, _)] | [(Symbol("+"), _), (Number(value), _), (End, _)] => {
            Ok(value.settle())
        }
        [(Symbol("-"), _), (Number(value), _), (End, _)] => Ok(-value.settle()),
        _ => Err(FormulaError::new("expected a number, or a time such as `2s`", 0..text.len())),
    }
}

/// The tokens of `text`; the last is always `End`.
pub(crate) fn tokens(text: &str, tick_rate: u32) -> Result<Vec<Spanned<'_>>, FormulaError> {
    if text.len() > MAX_LENGTH {
        let message = format!("this formula is past the limit of {MAX_LENGTH} bytes");
        return Err(FormulaError::new(message, 0..0));
    }
    let mut found = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let start = text.len() - rest.len();
        let (token, length) = next(rest, tick_rate);
        let span = start..start + length;
        found.push((token.map_err(|message| FormulaError::new(message, span.clone()))?, span));
        rest = rest[length..].trim_start();
    }
    found.push((Token::End, text.len()..text.len()));
    Ok(found)
}

/// The same text for formulas that differ only in spacing or in how a number or time is written.
pub(crate) fn canonical_text(text: &str, tick_rate: u32) -> String {
    let Ok(tokens) = tokens(text, tick_rate) else { return text.to_owned() };
    // A leading plus sign means nothing.
    let signless = tokens.iter().skip_while(|(token, _)| *token == Token::Symbol("+"));
    signless.map(|(token, _)| token.spelling()).collect::<Vec<_>>().join(" ")
}

/// As [`canonical_text`], but a number that is a whole argument stays as written: it may be a name.
pub(super) fn exact_text(text: &str, tick_rate: u32) -> String {
    if let Ok(value) = constant(text, tick_rate) {
        return value.to_string();
    }
    let Ok(tokens) = tokens(text, tick_rate) else { return text.to_owned() };
    let spell = |(at, (token, span)): (usize, &Spanned<'_>)| {
        let is_argument = matches!(token, Token::Number(_))
            && matches!(tokens[at.saturating_sub(1)].0, Token::Symbol("(" | ","))
            && matches!(tokens[at + 1].0, Token::Symbol(")" | ","));
        if is_argument { text[span.clone()].to_owned() } else { token.spelling() }
    };
    tokens.iter().enumerate().map(spell).collect::<Vec<_>>().join(" ")
}

impl Token<'_> {
    fn spelling(self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Name(name) => format!("'{name}'"),
            Self::Symbol(symbol) => symbol.to_owned(),
            Self::End => String::new(),
        }
    }
}

/// The token that `rest` starts with, and its length.
fn next(rest: &str, tick_rate: u32) -> (Result<Token<'_>, String>, usize) {
    if let Some(symbol) = SYMBOLS.into_iter().find(|symbol| rest.starts_with(symbol)) {
        return (Ok(Token::Symbol(symbol)), symbol.len());
    }
    if let Some(quoted) = rest.strip_prefix('\'') {
        return match quoted.find('\'') {
            Some(end) => (Ok(Token::Name(&quoted[..end])), end + 2),
            None => (Err("this quote is never closed".into()), 1),
        };
    }
    let word = &rest[..word_length(rest)];
    match rest.chars().next().unwrap_or_default() {
        '0'..='9' | '.' => {
            let text = &rest[..number_length(rest)];
            (number(text, tick_rate).map(Token::Number), text.len())
        }
        other if word.is_empty() => (Err(stray(other)), other.len_utf8()),
        _ => (Ok(Token::Name(word)), word.len()),
    }
}

fn word_length(text: &str) -> usize {
    text.find(|c: char| !(c.is_alphanumeric() || c == '_' || c == '.')).unwrap_or(text.len())
}

/// A word, and the signed exponent that may continue it.
fn number_length(text: &str) -> usize {
    let length = word_length(text);
    if text[..length].ends_with(['e', 'E']) && text[length..].starts_with(['+', '-']) {
        return length + 1 + word_length(&text[length + 1..]);
    }
    length
}

fn number(text: &str, tick_rate: u32) -> Result<Num, String> {
    let (digits, per_second) = match (text.strip_suffix("ms"), text.strip_suffix('s')) {
        (Some(digits), _) => (digits, Some(1000)),
        (None, Some(digits)) => (digits, Some(1)),
        (None, None) => (text, None),
    };
    let value = digits.parse::<Num>().map_err(|error| format!("`{text}`: {error}"))?;
    let Some(per_second) = per_second else { return Ok(value) };
    let ticks = value.mul_div(tick_rate.into(), Num::whole(per_second)).map(Num::settle);
    ticks.filter(|&ticks| ticks < Num::MAX).ok_or_else(|| format!("`{text}` is too long a time"))
}

fn stray(character: char) -> String {
    let hint = match character {
        '=' => "; to compare, write `==`",
        '&' => "; write `and`",
        '|' => "; write `or`",
        '!' => "; write `not`",
        '^' => "; write `pow(x, y)`",
        '%' => "; write a percentage as a fraction, such as 0.5",
        _ => "",
    };
    format!("`{}` means nothing in a formula{hint}", character.escape_debug())
}
