//! Free-form tables for a renderer.

use std::borrow::Cow;
use std::fmt;

use hitstop_core::def::support::schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use hitstop_core::def::{Fingerprint, Meaning};
use serde::de::{self, Deserializer};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// Whatever a renderer wants to know of a character or a move, such as the names of animations and
/// sounds. Play never reads it, and it is outside the rules id.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Presentation(Map<String, Value>);

impl Presentation {
    /// The value under a key.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.0.get(key)
    }

    /// Every key and its value.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value))
    }
}

impl From<Map<String, Value>> for Presentation {
    fn from(table: Map<String, Value>) -> Self {
        Self(table)
    }
}

impl Meaning for Presentation {
    fn write(&self, _: &mut Fingerprint) {}
}

impl JsonSchema for Presentation {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Presentation".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "object" })
    }
}

impl<'de> Deserialize<'de> for Presentation {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        match Anything::deserialize(from)?.0 {
            Value::Object(table) => Ok(Self(table)),
            _ => Err(de::Error::custom("expected a table, such as `{ animation = \"jab\" }`")),
        }
    }
}

/// A value of any type. `Value`'s own reader would take the loader's decimals for text.
struct Anything(Value);

impl<'de> Deserialize<'de> for Anything {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Reader).map(Self)
    }
}

struct Reader;

impl<'de> de::Visitor<'de> for Reader {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text, a number, a flag, a list or a table")
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(flag.into())
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    /// The loader lends text, and gives a decimal as a string of its own.
    fn visit_string<E>(self, text: String) -> Result<Value, E> {
        Ok(text.trim_start_matches('+').parse().map_or(Value::String(text), Value::Number))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<Value, A::Error> {
        let items = Vec::<Anything>::deserialize(de::value::SeqAccessDeserializer::new(items))?;
        Ok(items.into_iter().map(|item| item.0).collect())
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut table = Map::new();
        while let Some((key, Anything(value))) = entries.next_entry()? {
            table.insert(key, value);
        }
        Ok(table.into())
    }
}
