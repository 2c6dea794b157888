//! Short lists of plain data, for the inside of records.

use bytemuck::{Pod, Zeroable};

use crate::{DecodeError, Decoder, Encoder, Field, Num, Tag};

/// Up to seven numbers, each named by a tag: a spec's caller values, or a context's notes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Values {
    len: u16,
    /// Sorted, so that the order of setting leaves no trace.
    tags: [Tag; Values::CAPACITY],
    numbers: [Num; Values::CAPACITY],
}

impl Values {
    /// The most values.
    pub(crate) const CAPACITY: usize = crate::rules::tables::SPEC_VALUES;

    /// The value under exactly this tag.
    pub(crate) fn get(&self, tag: Tag) -> Option<Num> {
        self.iter().find(|&(held, _)| held == tag).map(|(_, number)| number)
    }

    /// Sets a value. Returns false, and changes nothing, if there is no room for another.
    pub(crate) fn set(&mut self, tag: Tag, number: Num) -> bool {
        let len = self.len();
        let place = self.tags[..len].partition_point(|&held| held < tag);
        if place == len || self.tags[place] != tag {
            if len == Self::CAPACITY {
                return false;
            }
            self.tags.copy_within(place..len, place + 1);
            self.numbers.copy_within(place..len, place + 1);
            self.len += 1;
        }
        (self.tags[place], self.numbers[place]) = (tag, number);
        true
    }

    /// Each tag and its value, in tag order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Tag, Num)> {
        self.tags.iter().copied().zip(self.numbers.iter().copied()).take(self.len())
    }

    fn len(&self) -> usize {
        usize::from(self.len).min(Self::CAPACITY)
    }
}

impl Field for Values {
    fn encode(&self, out: &mut Encoder) {
        out.shape("count", self.len() as u64);
        for (index, (tag, number)) in self.iter().enumerate() {
            out.group(format_args!("[{index}]"), |out| {
                out.field("tag", &tag);
                out.field("value", &number);
            });
        }
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        let mut values = Self::default();
        for _ in 0..input.count(Self::CAPACITY)? {
            values.set(input.field()?, input.field()?);
        }
        Ok(values)
    }
}

/// Up to seven tags that a spec adds to its effect's own, sorted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ExtraTags {
    len: u16,
    tags: [Tag; ExtraTags::CAPACITY],
}

impl ExtraTags {
    pub(crate) const CAPACITY: usize = crate::rules::tables::MAX_EXTRA_TAGS;

    /// Returns false if there is no room.
    pub(crate) fn insert(&mut self, tag: Tag) -> bool {
        let len = self.as_slice().len();
        match self.as_slice().binary_search(&tag) {
            Ok(_) => return true,
            Err(_) if len == Self::CAPACITY => return false,
            Err(place) => {
                self.tags.copy_within(place..len, place + 1);
                self.tags[place] = tag;
            }
        }
        self.len += 1;
        true
    }

    #[inline]
    pub(crate) fn as_slice(&self) -> &[Tag] {
        &self.tags[..usize::from(self.len).min(Self::CAPACITY)]
    }
}

impl Field for ExtraTags {
    fn encode(&self, out: &mut Encoder) {
        out.shape("count", self.as_slice().len() as u64);
        self.as_slice().iter().for_each(|tag| tag.encode(out));
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        let mut tags = Self::default();
        for _ in 0..input.count(Self::CAPACITY)? {
            tags.insert(input.field()?);
        }
        Ok(tags)
    }
}
