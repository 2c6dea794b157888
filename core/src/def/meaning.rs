//! The bytes behind the rules id.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{Display, Write};

use crate::{Digest, Num};

/// A definition, or part of one, that can be hashed by what it means and not by how it is written.
pub trait Meaning {
    /// Writes everything that can affect play.
    fn write(&self, out: &mut Fingerprint);
}

/// Collects the [`Meaning`] of definitions.
///
/// Spacing in formulas and the order of keys leave no trace. Nor does a key at its default, so
/// adding a key to a table leaves earlier ids as they were. Text counts exactly as it is written,
/// unless it is a definition's name or the compiler resolved it. Behaviour 1 ignores all case.
#[derive(Debug)]
pub struct Fingerprint {
    bytes: Vec<u8>,
    pub(super) tick_rate: u32,
    /// `None` for the id of behaviour 1.
    pub(super) resolved: Option<Resolutions>,
    /// The keys and indexes that lead to what is being written.
    path: Path,
}

/// What the compiler made of the texts in some definitions, by their places.
///
/// Every key of every definition is hashed, so none can be forgotten. A text that the compiler
/// records here is hashed as its result, and any other as it is written.
#[derive(Debug, Default)]
pub(crate) struct Resolutions {
    by_place: BTreeMap<Digest, Option<String>>,
    /// The names of definitions. No two of a kind differ only in case, so their case means nothing.
    declared: BTreeSet<String>,
}

/// A text in a definition. One path can have both, as the key and the value of an entry.
#[derive(Clone, Copy)]
pub(crate) enum Text<'a> {
    Name(&'a str),
    Formula(&'a str),
}

impl Resolutions {
    pub(crate) fn with_names<'a>(mut self, names: impl Iterator<Item = &'a String>) -> Self {
        self.declared.extend(names.cloned());
        self
    }

    /// A `meaning` of `None` is that of leaving an optional key out.
    pub(crate) fn record(&mut self, path: Path, text: Text<'_>, meaning: Option<String>) {
        self.by_place.insert(path.digest_with(text), meaning);
    }
}

/// Keys and indexes from the top of the definitions.
#[derive(Debug, Default)]
pub(crate) struct Path(String);

impl Path {
    pub(crate) fn push(&mut self, segment: impl Display) {
        _ = write!(self.0, "{segment}\0");
    }

    fn digest_with(&self, text: Text<'_>) -> Digest {
        let (kind, text) = match text {
            Text::Name(text) => ("name ", text),
            Text::Formula(text) => ("formula ", text),
        };
        Digest::of([&self.0, kind, text].concat().as_bytes())
    }
}

impl Fingerprint {
    /// With `resolved` it hashes meaning, and without, spelling as behaviour 1 does.
    pub(crate) fn new(tick_rate: u32, resolved: Option<Resolutions>) -> Self {
        Self { bytes: Vec::new(), tick_rate, resolved, path: Path::default() }
    }

    /// Writes a table, whose keys `body` writes.
    pub fn table(&mut self, body: impl FnOnce(&mut Self)) {
        self.bytes.push(b'{');
        body(self);
        self.bytes.push(b'}');
    }

    /// Writes a key, unless its value means the same as `default`.
    pub fn key<T: Meaning>(&mut self, name: &str, value: &T, default: &T) {
        let [value, default] = self.at(name, |out| [out.bytes_of(value), out.bytes_of(default)]);
        if value != default {
            self.word(name);
            self.bytes.extend(value);
        }
    }

    /// Writes a key whose items have no order, unless there are none.
    pub fn set<T: Meaning>(&mut self, name: &str, items: &[T]) {
        if !items.is_empty() {
            self.any_set(name, items);
        }
    }

    /// Writes an optional key, unless it is absent or has the value that its absence `implies`.
    #[doc(hidden)]
    pub fn implied_key<T: Meaning>(&mut self, name: &str, value: &Option<T>, implies: &T) {
        match value {
            Some(value) if self.resolved.is_some() => self.key(name, value, implies),
            _ => self.key(name, value, &None),
        }
    }

    /// Writes an optional key whose items have no order. Behaviour 1 counts their order.
    #[doc(hidden)]
    pub fn optional_set<T: Meaning>(&mut self, name: &str, items: &Option<Vec<T>>) {
        match items {
            Some(items) if self.resolved.is_some() => self.any_set(name, items),
            _ => self.key(name, items, &None),
        }
    }

    /// Writes what the compiler made of `text`, and says whether it made anything.
    pub(super) fn resolution(&mut self, text: Text<'_>) -> bool {
        let all = self.resolved.as_ref().filter(|all| !all.by_place.is_empty());
        match all.and_then(|all| all.by_place.get(&self.path.digest_with(text))).cloned() {
            Some(Some(meaning)) => self.word(&meaning),
            Some(None) => self.bytes.push(ABSENT),
            None => return false,
        }
        true
    }

    /// Writes text that needs no resolving.
    pub(super) fn word(&mut self, text: &str) {
        self.bytes.extend(format!("{}:", text.len()).bytes());
        let start = self.bytes.len();
        self.bytes.extend(text.bytes());
        if self.resolved.is_none() {
            self.bytes[start..].make_ascii_lowercase();
        }
    }

    pub(crate) fn digest(&self) -> Digest {
        Digest::of(&self.bytes)
    }

    fn any_set<T: Meaning>(&mut self, name: &str, items: &[T]) {
        self.word(name);
        let items = self.at(name, |out| {
            let item = |(index, item)| out.at(index, |out| out.bytes_of(item));
            items.iter().enumerate().map(item).collect()
        });
        self.unordered(items);
    }

    fn unordered(&mut self, mut items: Vec<Vec<u8>>) {
        items.sort();
        items.dedup();
        self.table(|out| out.bytes.extend(items.concat()));
    }

    fn at<T>(&mut self, segment: impl Display, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.path.0.len();
        self.path.push(segment);
        let result = body(self);
        self.path.0.truncate(outer);
        result
    }

    fn bytes_of(&mut self, value: &impl Meaning) -> Vec<u8> {
        let start = self.bytes.len();
        value.write(self);
        self.bytes.drain(start..).collect()
    }
}

/// What an optional value is written as when there is none.
const ABSENT: u8 = b'-';

impl Meaning for str {
    fn write(&self, out: &mut Fingerprint) {
        if out.resolution(Text::Name(self)) {
            return;
        }
        if out.resolved.as_ref().is_some_and(|all| all.declared.contains(self)) {
            out.bytes.push(b'#');
            return out.word(&self.to_ascii_lowercase());
        }
        out.word(self);
    }
}

impl Meaning for String {
    fn write(&self, out: &mut Fingerprint) {
        self.as_str().write(out);
    }
}

macro_rules! as_text {
    ($($type:ty),*) => {$(
        impl Meaning for $type {
            fn write(&self, out: &mut Fingerprint) {
                out.word(&self.to_string());
            }
        }
    )*};
}

as_text!(Num, bool, u8, u16, u32, u64, i8, i16, i32, i64);

impl<T: Meaning + ?Sized> Meaning for &T {
    fn write(&self, out: &mut Fingerprint) {
        T::write(self, out);
    }
}

impl<T: Meaning> Meaning for [T] {
    fn write(&self, out: &mut Fingerprint) {
        out.bytes.push(b'[');
        self.iter().enumerate().for_each(|(index, item)| out.at(index, |out| item.write(out)));
        out.bytes.push(b']');
    }
}

impl<T: Meaning, const N: usize> Meaning for [T; N] {
    fn write(&self, out: &mut Fingerprint) {
        self.as_slice().write(out);
    }
}

impl<T: Meaning> Meaning for Vec<T> {
    fn write(&self, out: &mut Fingerprint) {
        self.as_slice().write(out);
    }
}

impl<T: Meaning> Meaning for Option<T> {
    fn write(&self, out: &mut Fingerprint) {
        match self {
            Some(value) => value.write(out),
            None => out.bytes.push(ABSENT),
        }
    }
}

impl<T: Meaning> Meaning for BTreeMap<String, T> {
    fn write(&self, out: &mut Fingerprint) {
        let entry =
            |(name, value)| out.at(name, |out| [out.bytes_of(name), out.bytes_of(value)].concat());
        let entries = self.iter().map(entry).collect();
        out.unordered(entries);
    }
}
