use std::fmt::Display;

use super::named::{NamedState, Namer};
use super::{Field, RAW_NUM, zigzag};
use crate::Num;

/// Writes state in its canonical form. Names cost nothing unless a report asks for them.
#[derive(Debug, Default)]
pub struct Encoder {
    bytes: Vec<u8>,
    namer: Option<Box<Namer>>,
}

impl Encoder {
    /// An empty encoder.
    pub fn new() -> Self {
        Self::default()
    }

    /// What has been written.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Forgets what has been written and keeps the buffer.
    pub fn clear(&mut self) {
        self.bytes.clear();
    }

    /// Writes a value under a name.
    #[inline]
    pub fn field<T: Field>(&mut self, name: impl Display, value: &T) {
        self.group(name, |out| value.encode(out));
    }

    /// Puts everything that `body` writes under a name. The name adds no bytes.
    #[inline]
    pub fn group(&mut self, name: impl Display, body: impl FnOnce(&mut Self)) {
        if let Some(namer) = &mut self.namer {
            namer.enter(&name);
        }
        body(self);
        if let Some(namer) = &mut self.namer {
            namer.leave();
        }
    }

    /// Writes an index that a report shows as `meaning`, such as an enum's variant.
    #[inline]
    pub fn choice(&mut self, name: impl Display, index: u64, meaning: impl Display) {
        self.group(name, |out| {
            out.varint(index);
            out.note(&meaning);
        });
    }

    /// Writes a count or a set of flags that says which fields follow. A report mentions it only
    /// if no field differs. Read it with [`Decoder::count`](super::Decoder::count) or as a `u64`.
    #[inline]
    pub fn shape(&mut self, name: &str, value: u64) {
        self.varint(value);
        if let Some(namer) = &mut self.namer {
            namer.shape(name, value);
        }
    }

    /// Runs `body` and returns the fields that it wrote.
    pub(crate) fn named(body: impl FnOnce(&mut Self)) -> NamedState {
        let mut encoder = Self { bytes: Vec::new(), namer: Some(Box::default()) };
        body(&mut encoder);
        encoder.namer.unwrap_or_default().finish()
    }

    pub(crate) fn reserve(&mut self, bytes: usize) {
        self.bytes.reserve(bytes);
    }

    #[inline]
    pub(super) fn unsigned(&mut self, value: u64) {
        self.varint(value);
        self.note(&value);
    }

    #[inline]
    pub(super) fn signed(&mut self, value: i64) {
        self.varint(zigzag(value));
        self.note(&value);
    }

    #[inline]
    pub(super) fn num(&mut self, value: Num) {
        if value.is_whole() {
            self.varint(zigzag(value.to_bits() >> 32) << 1);
        } else {
            self.fractional(value);
        }
        self.note(&value);
    }

    fn fractional(&mut self, value: Num) {
        let parts = value.parts();
        if Num::from_parts(value.is_negative(), parts) == value {
            self.varint(parts << 3 | u64::from(value.is_negative()) << 2 | 0b01);
        } else {
            self.varint(RAW_NUM);
            self.bytes.extend_from_slice(&value.to_bits().to_le_bytes());
        }
    }

    #[inline]
    fn note(&mut self, value: &dyn Display) {
        if let Some(namer) = &mut self.namer {
            namer.value(value);
        }
    }

    #[inline]
    fn varint(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.bytes.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.bytes.push(value as u8);
    }
}
