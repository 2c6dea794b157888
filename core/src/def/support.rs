//! What the macros expand to. None of it is stable.

use std::fmt;
use std::marker::PhantomData;

use schemars::{Schema, json_schema};
use serde::de::{self, DeserializeSeed, Deserializer, IntoDeserializer, MapAccess, Visitor};
pub use {schemars, serde};

pub trait Table: Default {
    const NAME: &'static str;
    const KEYS: &'static [&'static str];
    const SHORT: Option<&'static str> = None;

    fn read<'de, D: Deserializer<'de>>(&mut self, key: &str, value: D) -> Result<(), D::Error>;

    /// The keys that are not at their defaults.
    fn changed_keys(&self) -> Vec<&'static str>;

    fn copy_keys(&mut self, from: &Self, wanted: &dyn Fn(&str) -> bool);

    /// A key's schema, where that is not the one of its field's type.
    fn schema_of(_key: &str) -> Option<Schema> {
        None
    }
}

/// The field of a table `T` that is declared `with` one. It is no key, and holds what the text says
/// that the keys' own types cannot.
pub trait Companion<T> {
    /// Sees each key first, and gives back a value that is to be read as usual.
    fn read<'de, D: Deserializer<'de>>(
        table: &mut T,
        key: &str,
        value: D,
    ) -> Result<Option<D>, D::Error>;

    /// The schema of a key that it reads itself.
    fn schema(key: &str) -> Option<Schema>;
}

/// A field's name as content spells it, without the mark of a raw identifier.
pub const fn key(field: &'static str) -> &'static str {
    match field.as_bytes() {
        [b'r', b'#', ..] => field.split_at(2).1,
        _ => field,
    }
}

pub fn convert<T>(value: impl Into<T>) -> T {
    value.into()
}

pub fn deserialize<'de, T: Table, D: Deserializer<'de>>(from: D) -> Result<T, D::Error> {
    match T::SHORT {
        Some(_) => from.deserialize_any(TableVisitor(PhantomData)),
        None => from.deserialize_struct(T::NAME, T::KEYS, TableVisitor(PhantomData)),
    }
}

pub fn word<'de, D: Deserializer<'de>>(
    from: D,
    words: &'static [&'static str],
) -> Result<usize, D::Error> {
    from.deserialize_str(Word { words, is_key: false })
}

/// The schema of a table, given each key's description and schema in the order of `T::KEYS`.
pub fn schema<T: Table>(description: &str, keys: Vec<(&str, Schema)>) -> Schema {
    let mut properties = serde_json::Map::new();
    for (name, (description, schema)) in T::KEYS.iter().zip(keys) {
        let mut schema = T::schema_of(name).unwrap_or(schema);
        schema.insert("description".into(), description.trim().into());
        properties.insert((*name).into(), schema.into());
    }
    let short = T::SHORT.map(|key| properties[key].clone());
    let table = json_schema!({
        "type": "object",
        "description": description.trim(),
        "properties": properties,
        "additionalProperties": false,
    });
    match short {
        Some(short) => json_schema!({ "anyOf": [short, table] }),
        None => table,
    }
}

pub fn word_schema(words: &[(&str, &str)]) -> Schema {
    let word =
        |(word, about): &(&str, &str)| json_schema!({ "const": word, "description": about.trim() });
    json_schema!({ "type": "string", "oneOf": words.iter().map(word).collect::<Vec<_>>() })
}

struct TableVisitor<T>(PhantomData<T>);

impl<T: Table> TableVisitor<T> {
    fn short<'de, E: de::Error>(
        self,
        value: impl IntoDeserializer<'de, E>,
        found: de::Unexpected<'_>,
    ) -> Result<T, E> {
        let key = T::SHORT.ok_or_else(|| E::invalid_type(found, &self))?;
        let mut table = T::default();
        table.read(key, value.into_deserializer())?;
        Ok(table)
    }
}

impl<'de, T: Table> Visitor<'de> for TableVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match T::SHORT {
            Some(key) => write!(f, "a table, or just its `{key}`"),
            None => f.write_str("a table"),
        }
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        self.short(text, de::Unexpected::Str(text))
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<T, E> {
        self.short(value, de::Unexpected::Signed(value))
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<T, E> {
        self.short(value, de::Unexpected::Unsigned(value))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<T, A::Error> {
        let mut table = T::default();
        while let Some(index) = map.next_key_seed(Word { words: T::KEYS, is_key: true })? {
            map.next_value_seed(Entry(&mut table, T::KEYS[index]))?;
        }
        Ok(table)
    }
}

struct Entry<'a, T>(&'a mut T, &'static str);

impl<'de, T: Table> DeserializeSeed<'de> for Entry<'_, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        self.0.read(self.1, from)
    }
}

/// Reads one of `words`, as its index.
struct Word {
    words: &'static [&'static str],
    is_key: bool,
}

impl<'de> DeserializeSeed<'de> for Word {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<usize, D::Error> {
        from.deserialize_identifier(self)
    }
}

impl Visitor<'_> for Word {
    type Value = usize;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "one of \"{}\"", self.words.join("\", \""))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<usize, E> {
        self.words.iter().position(|word| *word == text).ok_or_else(|| match self.is_key {
            true => E::unknown_field(text, self.words),
            false => E::unknown_variant(text, self.words),
        })
    }
}
