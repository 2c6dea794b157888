use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, de};

use super::{Fingerprint, Meaning, Text, lexer};
use crate::{FormulaError, Num};

/// A number, a time such as `2s`, or a formula such as `1.5 * curve(Fireball)`, as text. It is
/// checked and compiled when the rules are built.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Formula(String);

impl Formula {
    /// The text.
    pub fn text(&self) -> &str {
        &self.0
    }

    /// Its settled value, if it is a plain number or a time.
    pub fn constant(&self, tick_rate: u32) -> Result<Num, FormulaError> {
        lexer::constant(&self.0, tick_rate)
    }
}

impl Meaning for Formula {
    fn write(&self, out: &mut Fingerprint) {
        if out.resolved.is_none() {
            out.word(&lexer::canonical_text(&self.0, out.tick_rate));
        } else if !out.resolution(Text::Formula(&self.0)) {
            out.word(&lexer::exact_text(&self.0, out.tick_rate));
        }
    }
}

macro_rules! from_text {
    ($($type:ty),*) => {$(
        impl From<$type> for Formula {
            fn from(value: $type) -> Self {
                Self(value.to_string())
            }
        }
    )*};
}

from_text!(&str, String, Num, i32, u32);

impl<'de> Deserialize<'de> for Formula {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct Text;
        impl de::Visitor<'_> for Text {
            type Value = Formula;
            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a number or a formula")
            }
            fn visit_str<E: de::Error>(self, text: &str) -> Result<Formula, E> {
                Ok(text.into())
            }
            fn visit_i64<E: de::Error>(self, value: i64) -> Result<Formula, E> {
                Ok(value.to_string().into())
            }
            fn visit_u64<E: de::Error>(self, value: u64) -> Result<Formula, E> {
                Ok(value.to_string().into())
            }
        }
        from.deserialize_any(Text)
    }
}

impl JsonSchema for Formula {
    fn inline_schema() -> bool {
        true
    }
    fn schema_name() -> Cow<'static, str> {
        "Formula".into()
    }
    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": ["number", "string"] })
    }
}
