//! The bytes behind the rules id.

use std::collections::BTreeMap;

use crate::{Digest, Num};

/// A definition, or part of one, that can be hashed by what it means and not by how it is written.
pub trait Meaning {
    /// Writes everything that can affect play.
    fn write(&self, out: &mut Fingerprint);
}

/// Collects the [`Meaning`] of definitions.
///
/// Letter case, spacing in formulas and the order of keys leave no trace. Nor does a key at its
/// default, so adding a key to a table leaves earlier ids as they were.
#[derive(Debug)]
pub struct Fingerprint {
    bytes: Vec<u8>,
    pub(crate) tick_rate: u32,
}

impl Fingerprint {
    pub(crate) fn new(tick_rate: u32) -> Self {
        Self { bytes: Vec::new(), tick_rate }
    }

    /// Writes a table, whose keys `body` writes.
    pub fn table(&mut self, body: impl FnOnce(&mut Self)) {
        self.bytes.push(b'{');
        body(self);
        self.bytes.push(b'}');
    }

    /// Writes a key, unless its value means the same as `default`.
    pub fn key<T: Meaning>(&mut self, name: &str, value: &T, default: &T) {
        let value = self.bytes_of(value);
        if value != self.bytes_of(default) {
            name.write(self);
            self.bytes.extend(value);
        }
    }

    /// Writes a key whose items have no order, unless there are none.
    pub fn set<T: Meaning>(&mut self, name: &str, items: &[T]) {
        if !items.is_empty() {
            name.write(self);
            self.unordered(items.iter().map(|item| self.bytes_of(item)).collect());
        }
    }

    pub(crate) fn digest(&self) -> Digest {
        Digest::of(&self.bytes)
    }

    fn unordered(&mut self, mut items: Vec<Vec<u8>>) {
        items.sort();
        items.dedup();
        self.table(|out| out.bytes.extend(items.concat()));
    }

    fn bytes_of(&self, value: &impl Meaning) -> Vec<u8> {
        let mut part = Self::new(self.tick_rate);
        value.write(&mut part);
        part.bytes
    }
}

impl Meaning for str {
    fn write(&self, out: &mut Fingerprint) {
        let text = self.to_ascii_lowercase();
        out.bytes.extend(format!("{}:{text}", text.len()).bytes());
    }
}

macro_rules! as_text {
    ($($type:ty),*) => {$(
        impl Meaning for $type {
            fn write(&self, out: &mut Fingerprint) {
                self.to_string().as_str().write(out);
            }
        }
    )*};
}

as_text!(String, Num, bool, u8, u16, u32, u64, i8, i16, i32, i64);

impl<T: Meaning + ?Sized> Meaning for &T {
    fn write(&self, out: &mut Fingerprint) {
        T::write(self, out);
    }
}

impl<T: Meaning> Meaning for [T] {
    fn write(&self, out: &mut Fingerprint) {
        out.bytes.push(b'[');
        self.iter().for_each(|item| item.write(out));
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
            None => out.bytes.push(b'-'),
        }
    }
}

impl<T: Meaning> Meaning for BTreeMap<String, T> {
    fn write(&self, out: &mut Fingerprint) {
        let entry = |(name, value)| [out.bytes_of(name), out.bytes_of(value)].concat();
        out.unordered(self.iter().map(entry).collect());
    }
}
