//! Serde's errors in a designer's words.

use std::fmt;

use hitstop_core::nearest;
use serde::de::{self, Expected, Unexpected};

use crate::Diagnostic;
use crate::tree::{Node, Value};

/// Why a node does not make the value that was asked of it.
#[derive(Debug, thiserror::Error)]
pub(super) enum Mistake {
    /// A node inside this one has been reported and dropped.
    #[error("the content has an error")]
    Reported,
    #[error("expected {0}")]
    Expected(String),
    #[error("unknown key `{0}`")]
    UnknownKey(String, &'static [&'static str]),
    #[error("unknown word `{0}`")]
    UnknownWord(String, &'static [&'static str]),
    #[error("this needs the key `{0}`")]
    MissingKey(&'static str),
    #[error("{0}")]
    Other(String),
}

impl Mistake {
    /// What to tell the author, unless it follows from something that they have been told.
    pub(super) fn describe(&self, node: &Node) -> Option<Diagnostic> {
        Some(match self {
            Self::Reported => return None,
            Self::MissingKey(_) | Self::Other(_) if node.has_dropped_child() => return None,
            Self::MissingKey(_) | Self::Other(_) => Diagnostic::error(self),
            Self::Expected(what) => {
                Diagnostic::error(format_args!("expected {}, found {}", plain(what), found(node)))
            }
            Self::UnknownKey(name, known) | Self::UnknownWord(name, known) => {
                Diagnostic::error(self)
                    .suggest(nearest(name, known.iter().copied()))
                    .note(format_args!("the choices are {}", known.join(", ")))
            }
        })
    }
}

impl de::Error for Mistake {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::Other(message.to_string())
    }

    fn invalid_type(_: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::Expected(expected.to_string())
    }

    fn invalid_value(_: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::Expected(expected.to_string())
    }

    fn unknown_variant(word: &str, known: &'static [&'static str]) -> Self {
        Self::UnknownWord(word.to_owned(), known)
    }

    fn unknown_field(key: &str, known: &'static [&'static str]) -> Self {
        Self::UnknownKey(key.to_owned(), known)
    }

    fn missing_field(key: &'static str) -> Self {
        Self::MissingKey(key)
    }
}

/// What the standard visitors say that they expect, without Rust's names for things.
fn plain(expected: &str) -> &str {
    match expected {
        "a sequence" => "a list in [ ]",
        "a map" => "a table",
        "a string" => "text in quotes",
        "a boolean" => "true or false",
        other if other.starts_with("struct ") => "a table",
        other => other,
    }
}

fn found(node: &Node) -> String {
    match &node.value {
        Value::Text(text) => format!("the text \"{text}\""),
        Value::Integer(number) => number.to_string(),
        Value::Decimal(number) => number.clone(),
        Value::Flag(flag) => flag.to_string(),
        Value::List(items) => format!("a list of {}", items.len()),
        Value::Table(_) => "a table".into(),
        Value::Unusable(what) => (*what).into(),
    }
}
