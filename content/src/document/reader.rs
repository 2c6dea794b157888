//! A serde deserializer that finds every mistake in one run.
//!
//! Serde stops at its first error. So the innermost node that fails is reported and dropped, and
//! reading starts again without it, until what is left makes a value.

use std::cell::{Cell, RefCell};
use std::fmt;

use hitstop_core::{Severity, nearest};
use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Visitor};
use serde::forward_to_deserialize_any;

use super::Document;
use super::mistake::Mistake;
use crate::tree::{Entry, Node, Span, Table, Value, find};
use crate::{Diagnostic, Diagnostics};

/// Starting again stops once failed attempts have read this many nodes, which bounds the time.
const MAX_WASTED_READS: usize = 2_000_000;

/// Reads nodes of a document as Rust values.
pub(crate) struct Reader<'a> {
    document: &'a Document<'a>,
    diagnostics: RefCell<&'a mut Diagnostics>,
    reads: Cell<usize>,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(document: &'a Document<'a>, diagnostics: &'a mut Diagnostics) -> Self {
        Self { document, diagnostics: RefCell::new(diagnostics), reads: Cell::new(0) }
    }

    /// The value that a node makes without its mistakes, which are reported. If it is a struct,
    /// the `others` keys are left for another struct to read.
    pub(crate) fn read<T: DeserializeOwned>(&self, node: &Node, others: &[&str]) -> Option<T> {
        while !node.is_dropped() {
            self.reads.set(0);
            let at = At { reader: self, node, others };
            if let Ok(value) = at.attempt(T::deserialize) {
                return Some(value);
            }
            let wasted = &self.document.wasted_reads;
            wasted.set(wasted.get() + self.reads.get());
            if wasted.get() > MAX_WASTED_READS || self.diagnostics.borrow().is_full(Severity::Error)
            {
                let stop = Diagnostic::error("there are too many errors to look for more");
                self.diagnostics.borrow_mut().push(stop);
                node.drop_out();
            }
        }
        None
    }

    /// The items of the list under a key, which may be absent.
    pub(crate) fn list<'n>(
        &self,
        table: &'n Node,
        key: &str,
    ) -> impl Iterator<Item = &'n Node> + use<'n> {
        let list = table.get(key);
        if let Some(node) = list.filter(|node| !matches!(node.value, Value::List(_))) {
            self.blame(
                expected(format_args!("a list, such as `[[{key}]]` makes")),
                node,
                &node.span,
            );
        }
        list.into_iter().flat_map(Node::items)
    }

    /// Reports and drops the keys of a table that are not among `known`. A key that is plainly a
    /// misspelling is read as what was meant, so that its absence causes no further errors.
    fn vet_keys(&self, table: &Table, known: &[&str]) {
        for (key, entry) in table {
            if entry.node.is_dropped() || known.contains(&entry.key(key)) {
                continue;
            }
            if self.diagnostics.borrow().is_full(Severity::Error) {
                entry.node.drop_out();
                continue;
            }
            let meant = nearest(key, known.iter().copied());
            let mut error = Diagnostic::error(format_args!("unknown key `{key}`")).suggest(meant);
            if meant.is_none() && !known.is_empty() {
                error = error.note(format_args!("the keys here are {}", known.join(", ")));
            }
            self.report(error, &entry.key_span);
            match meant.filter(|meant| find(table, meant).is_none()) {
                Some(meant) if entry.meant.set(meant.to_owned()).is_ok() => {}
                _ => entry.node.drop_out(),
            }
        }
    }

    fn report(&self, diagnostic: Diagnostic, span: &Span) {
        let mut diagnostics = self.diagnostics.borrow_mut();
        if !diagnostics.is_full(Severity::Error) {
            diagnostics.push(self.document.place(diagnostic, span));
        }
    }

    /// Reports a mistake and drops the node, unless a node inside it already took the blame.
    fn blame(&self, mistake: Mistake, node: &Node, span: &Span) -> Mistake {
        if let Some(diagnostic) = mistake.describe(node) {
            self.report(diagnostic, span);
        }
        if !matches!(mistake, Mistake::Reported) {
            node.drop_out();
        }
        Mistake::Reported
    }
}

/// The keys of a struct, as its `Deserialize` names them.
pub(crate) fn keys_of<T: DeserializeOwned>() -> &'static [&'static str] {
    struct Probe<'a>(&'a mut &'static [&'static str]);
    impl<'de> de::Deserializer<'de> for Probe<'_> {
        type Error = Mistake;

        fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Mistake> {
            Err(Mistake::Reported)
        }

        fn deserialize_struct<V: Visitor<'de>>(
            self,
            _: &'static str,
            fields: &'static [&'static str],
            _: V,
        ) -> Result<V::Value, Mistake> {
            *self.0 = fields;
            Err(Mistake::Reported)
        }

        forward_to_deserialize_any! {
            bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
            unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
        }
    }
    let mut keys: &[&str] = &[];
    let _ = T::deserialize(Probe(&mut keys));
    keys
}

#[derive(Clone, Copy)]
struct At<'r, 'a> {
    reader: &'r Reader<'a>,
    node: &'r Node,
    others: &'r [&'r str],
}

impl<'r, 'a> At<'r, 'a> {
    fn child(self, node: &'r Node) -> Self {
        Self { reader: self.reader, node, others: &[] }
    }

    fn attempt<T>(self, read: impl FnOnce(Self) -> Result<T, Mistake>) -> Result<T, Mistake> {
        let copied = if let Value::Text(text) = &self.node.value { text.len() } else { 0 };
        self.reader.reads.set(self.reader.reads.get() + 1 + copied / 256);
        read(self).map_err(|mistake| self.reader.blame(mistake, self.node, &self.node.span))
    }

    fn entries(self, table: &'r Table, only: Option<&'r [&'r str]>) -> Entries<'r, 'a> {
        Entries { at: self, rest: table.iter(), only, value: None }
    }

    fn integer<'de, V: Visitor<'de>>(
        self,
        visitor: V,
        (least, most): (i128, i128),
    ) -> Result<V::Value, Mistake> {
        match self.node.value {
            Value::Integer(value) if (least..=most).contains(&i128::from(value)) => {
                visitor.visit_i64(value)
            }
            Value::Integer(_) => {
                Err(expected(format_args!("a whole number from {least} to {most}")))
            }
            _ => Err(expected("a whole number")),
        }
    }
}

fn expected(what: impl fmt::Display) -> Mistake {
    Mistake::Expected(what.to_string())
}

macro_rules! integers {
    ($($method:ident $type:ty),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
            self.integer(visitor, (<$type>::MIN.into(), <$type>::MAX.into()))
        }
    )*};
}

impl<'de> de::Deserializer<'de> for At<'_, '_> {
    type Error = Mistake;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        match &self.node.value {
            Value::Text(text) => visitor.visit_str(text),
            // A decimal goes as its text, so that it never passes through a float. That it is owned
            // tells it from text, for a visitor that takes both.
            Value::Decimal(text) => visitor.visit_string(text.to_string()),
            Value::Integer(value) => visitor.visit_i64(*value),
            Value::Flag(flag) => visitor.visit_bool(*flag),
            Value::List(items) => visitor.visit_seq(Items { at: self, rest: items.iter() }),
            Value::Table(table) => visitor.visit_map(self.entries(table, None)),
            Value::Unusable(_) => Err(expected(&visitor as &dyn de::Expected)),
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        match &self.node.value {
            Value::Text(text) => visitor.visit_str(text),
            _ => Err(expected(&visitor as &dyn de::Expected)),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        match &self.node.value {
            Value::List(items) if items.len() == len => self.deserialize_any(visitor),
            _ => Err(expected(format_args!("a list of {len}"))),
        }
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        self.deserialize_tuple(len, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        let Value::Table(table) = &self.node.value else { return Err(expected("a table")) };
        let own = fields.iter().filter(|field| !self.others.contains(field));
        self.reader.vet_keys(table, &own.chain(self.others).copied().collect::<Vec<_>>());
        visitor.visit_map(self.entries(table, Some(fields)))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        match &self.node.value {
            Value::Text(text) => visitor.visit_enum(StrDeserializer::new(text)),
            Value::Table(table) if table.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(self.entries(table, None)))
            }
            _ => Err(expected(format_args!("one of {}", variants.join(", ")))),
        }
    }

    integers!(
        deserialize_i8 i8, deserialize_i16 i16, deserialize_i32 i32, deserialize_i64 i64,
        deserialize_u8 u8, deserialize_u16 u16, deserialize_u32 u32, deserialize_u64 u64
    );

    forward_to_deserialize_any! {
        bool f32 f64 char bytes byte_buf unit unit_struct seq map identifier ignored_any
    }
}

struct Items<'r, 'a> {
    at: At<'r, 'a>,
    rest: std::slice::Iter<'r, Node>,
}

impl<'de> de::SeqAccess<'de> for Items<'_, '_> {
    type Error = Mistake;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Mistake> {
        let item = self.rest.find(|item| !item.is_dropped());
        item.map(|item| self.at.child(item).attempt(|at| seed.deserialize(at))).transpose()
    }
}

struct Entries<'r, 'a> {
    at: At<'r, 'a>,
    rest: std::collections::btree_map::Iter<'r, String, Entry>,
    only: Option<&'r [&'r str]>,
    value: Option<&'r Node>,
}

impl<'de> de::MapAccess<'de> for Entries<'_, '_> {
    type Error = Mistake;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Mistake> {
        let Some((key, entry)) = self.rest.find(|(key, entry)| {
            !entry.node.is_dropped() && self.only.is_none_or(|only| only.contains(&entry.key(key)))
        }) else {
            return Ok(None);
        };
        self.value = Some(&entry.node);
        seed.deserialize(StrDeserializer::new(entry.key(key))).map(Some).map_err(|mistake| {
            // A hand-written visitor names its keys only by refusing one.
            if let (Mistake::UnknownKey(_, known), Value::Table(table)) =
                (&mistake, &self.at.node.value)
                && !known.contains(&entry.key(key))
            {
                self.at.reader.vet_keys(table, known);
                return Mistake::Reported;
            }
            self.at.reader.blame(mistake, &entry.node, &entry.key_span)
        })
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Mistake> {
        let node = self.value.take().ok_or_else(|| expected("a key before its value"))?;
        self.at.child(node).attempt(|at| seed.deserialize(at))
    }
}
