//! Decimal text to and from [`Num`], never through a float.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use fixed::types::I32F32;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Num, PARTS};

/// Text that is not a [`Num`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseNumError {
    /// It is not a decimal.
    #[error("expected a decimal number such as 12 or -0.5")]
    Malformed,
    /// It is too far from zero.
    #[error("the number is out of range: it must lie between -2147483648 and 2147483648")]
    OutOfRange,
}

impl FromStr for Num {
    type Err = ParseNumError;

    fn from_str(text: &str) -> Result<Self, ParseNumError> {
        match I32F32::overflowing_from_str(text) {
            Ok((value, false)) if value != I32F32::MIN => Ok(Self(value)),
            Ok(_) => Err(ParseNumError::OutOfRange),
            Err(_) => Err(ParseNumError::Malformed),
        }
    }
}

impl fmt::Display for Num {
    /// The shortest decimal that parses back to this number, unless a precision is given.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if f.precision().is_some() || self.settle() != *self || self.abs() == Self::MAX {
            return self.0.fmt(f);
        }
        let digits = format!("{}.{:04}", self.parts() / PARTS, self.parts() % PARTS);
        f.pad_integral(!self.is_negative(), "", digits.trim_end_matches('0').trim_end_matches('.'))
    }
}

impl fmt::Debug for Num {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Num {
    /// As decimal text, which every format carries exactly.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Num {
    /// From an integer or from decimal text.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Decimal;
        impl de::Visitor<'_> for Decimal {
            type Value = Num;
            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a number")
            }
            fn visit_str<E: de::Error>(self, text: &str) -> Result<Num, E> {
                text.parse().map_err(E::custom)
            }
            fn visit_i64<E: de::Error>(self, value: i64) -> Result<Num, E> {
                self.visit_str(&value.to_string())
            }
            fn visit_u64<E: de::Error>(self, value: u64) -> Result<Num, E> {
                self.visit_str(&value.to_string())
            }
        }
        deserializer.deserialize_any(Decimal)
    }
}

impl JsonSchema for Num {
    fn inline_schema() -> bool {
        true
    }
    fn schema_name() -> Cow<'static, str> {
        "Num".into()
    }
    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "number" })
    }
}
