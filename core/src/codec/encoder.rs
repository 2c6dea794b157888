use std::fmt::Display;

use super::memo::{Memo, Part, Piece};
use super::named::{NamedState, Namer};
use super::{Field, RAW_NUM, zigzag};
use crate::Num;
use crate::revisions::Origin;

/// Writes state in its canonical form. Names cost nothing unless a report asks for them.
#[derive(Debug, Default)]
pub struct Encoder {
    bytes: Vec<u8>,
    namer: Option<Box<Namer>>,
    memo: Option<Box<Memo>>,
    /// How many [implied](Self::implied) items have been gone through.
    implied: usize,
}

impl Encoder {
    /// An empty encoder.
    pub fn new() -> Self {
        Self::default()
    }

    /// What has been written.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Forgets what has been written and keeps the buffer.
    pub fn clear(&mut self) {
        match &mut self.memo {
            Some(memo) => memo.keep(&mut self.bytes),
            None => self.bytes.clear(),
        }
        self.implied = 0;
    }

    /// How many items took work to encode, but no bytes.
    pub(crate) fn implied_count(&self) -> usize {
        self.implied
    }

    /// Writes a value under a name.
    #[inline]
    pub fn field<T: Field>(&mut self, name: impl Display, value: &T) {
        if self.namer.is_some() {
            return self.named_field(name, value);
        }
        value.encode(self);
    }

    /// Puts everything that `body` writes under a name. The name adds no bytes.
    #[inline(always)]
    pub fn group(&mut self, name: impl Display, body: impl FnOnce(&mut Self)) {
        if let Some(namer) = &mut self.namer {
            namer.enter(name);
        }
        body(self);
        if let Some(namer) = &mut self.namer {
            namer.leave();
        }
    }

    /// Writes an index that a report shows as `meaning`, such as an enum's variant.
    #[inline]
    pub fn choice(&mut self, name: impl Display, index: u64, meaning: impl Display) {
        if let Some(namer) = &mut self.namer {
            namer.choice(name, meaning);
        }
        self.varint(index);
    }

    /// Writes a count or a set of flags that says which fields follow. A report mentions it only
    /// if no field differs. Read it with [`Decoder::count`](super::Decoder::count) or as a `u64`.
    #[inline]
    pub fn shape(&mut self, name: &str, value: u64) {
        if let Some(namer) = &mut self.namer {
            namer.shape(name, value);
        }
        self.varint(value);
    }

    /// Lists items in a report that take no bytes, since what was written implies them.
    #[inline]
    pub(crate) fn implied<N: Display, V: Display>(
        &mut self,
        items: impl ExactSizeIterator<Item = (N, V)>,
    ) {
        self.implied += items.len();
        if let Some(namer) = &mut self.namer {
            items.for_each(|(name, value)| namer.choice(name, value));
        }
    }

    /// Runs `body` and returns the fields that it wrote.
    pub(crate) fn named(body: impl FnOnce(&mut Self)) -> NamedState {
        let mut encoder = Self { namer: Some(Box::default()), ..Self::default() };
        body(&mut encoder);
        encoder.namer.unwrap_or_default().finish()
    }

    /// An encoder for one frame after another, with room for this many bytes.
    pub(crate) fn reusing(bytes: usize) -> Self {
        let memo = Some(Box::new(Memo::with_capacity(bytes)));
        Self { bytes: Vec::with_capacity(bytes), memo, ..Self::default() }
    }

    /// Writes a state's parts in order, given whose revisions they have and how many indices there
    /// can be. `encode` may be skipped for a piece that has not changed.
    #[inline]
    pub(crate) fn parts(
        &mut self,
        numbering: (&Origin, usize),
        parts: impl Iterator<Item = Part>,
        mut encode: impl FnMut(usize, Piece, &mut Self),
    ) {
        let Some(mut memo) = self.memo.take() else {
            let pieces = [Piece::Front, Piece::Inset, Piece::Back];
            return parts
                .for_each(|part| pieces.iter().for_each(|&it| encode(part.index, it, self)));
        };
        memo.write(numbering, parts, self, encode);
        self.memo = Some(memo);
    }

    #[inline]
    pub(super) fn unsigned(&mut self, value: u64) {
        self.note(value);
        self.varint(value);
    }

    #[inline]
    pub(super) fn signed(&mut self, value: i64) {
        self.note(value);
        self.varint(zigzag(value));
    }

    #[inline]
    pub(super) fn num(&mut self, value: Num) {
        self.note(value);
        if value.is_whole() {
            self.varint(zigzag(value.to_bits() >> 32) << 1);
        } else {
            self.fractional(value);
        }
    }

    #[inline]
    pub(super) fn raw(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    /// Kept apart, so that a field with no name to note costs one test.
    #[cold]
    #[inline(never)]
    fn named_field(&mut self, name: impl Display, value: &impl Field) {
        self.group(name, |out| value.encode(out));
    }

    #[inline]
    fn note(&mut self, value: impl Display) {
        if let Some(namer) = &mut self.namer {
            namer.value(value);
        }
    }

    fn fractional(&mut self, value: Num) {
        let parts = value.parts();
        if Num::from_parts(value.is_negative(), parts) == value {
            self.long_varint(parts << 3 | u64::from(value.is_negative()) << 2 | 0b01);
        } else {
            self.varint(RAW_NUM);
            self.raw(&value.to_bits().to_le_bytes());
        }
    }

    #[inline(always)]
    fn varint(&mut self, value: u64) {
        if value < 0x80 && self.bytes.len() < self.bytes.capacity() {
            self.bytes.push(value as u8);
        } else {
            self.long_varint(value);
        }
    }

    /// Writes any varint. Appending a fixed number of bytes and dropping the spare ones is faster
    /// than a loop.
    #[inline(never)]
    fn long_varint(&mut self, value: u64) {
        if (0x80..0x4000).contains(&value) {
            return self.raw(&[value as u8 | 0x80, (value >> 7) as u8]);
        }
        let start = self.bytes.len();
        if value >> 28 != 0 {
            self.raw(&(spread(value as u32) | 0x8080_8080).to_le_bytes());
            return self.long_varint(value >> 28);
        }
        let groups = spread(value as u32);
        let continued = (groups | 1).ilog2() / 8;
        self.raw(&(groups | 0x8080_8080 & ((1 << (8 * continued)) - 1)).to_le_bytes());
        self.bytes.truncate(start + 1 + continued as usize);
    }
}

/// The lowest 28 bits, seven to a byte.
#[inline]
fn spread(bits: u32) -> u32 {
    let halves = bits & 0x3fff | (bits & 0x0fff_c000) << 2;
    halves & 0x007f_007f | (halves & 0x3f80_3f80) << 1
}
