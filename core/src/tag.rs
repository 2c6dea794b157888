//! Hierarchical names.

use std::collections::BTreeMap;

use crate::Tag;
use crate::spelling::caseless_order;

/// The declared tags. They are sorted part by part, so a tag's descendants directly follow it and
/// a test against an ancestor is a range check.
#[derive(Clone, Debug, Default)]
pub struct Tags {
    entries: Vec<Entry>,
}

#[derive(Clone, Debug)]
struct Entry {
    name: String,
    parent: Option<Tag>,
    last_descendant: Tag,
}

/// A name that cannot be declared as a tag.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TagError {
    /// It is not made of words joined by dots.
    #[error("`{}` is not a tag: write up to 64 words of letters, digits and `_`, joined by dots", .0.escape_debug())]
    Malformed(String),
    /// There are too many.
    #[error("there are more than {} tags", Tags::MAX_COUNT)]
    TooMany,
}

impl Tags {
    /// The most tags that any game can declare.
    pub const MAX_COUNT: usize = 65_000;

    /// Declares each name and its ancestors. Case is ignored.
    pub fn new(names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, TagError> {
        let mut spellings = BTreeMap::new();
        for name in names {
            let name = name.as_ref();
            Self::check_name(name)?;
            for end in name.match_indices('.').map(|(dot, _)| dot).chain([name.len()]) {
                // The dot sorts below every letter and digit, which makes this order part by part.
                spellings.entry(name[..end].to_ascii_lowercase()).or_insert(name[..end].to_owned());
            }
            if spellings.len() > Self::MAX_COUNT {
                return Err(TagError::TooMany);
            }
        }
        let mut tags = Self::default();
        spellings.into_values().for_each(|name| tags.push(name));
        Ok(tags)
    }

    /// The tag with this name, in any case.
    pub fn get(&self, name: &str) -> Option<Tag> {
        let found = self.entries.binary_search_by(|entry| caseless_order(&entry.name, name));
        found.ok().map(|index| Tag(index as u16))
    }

    /// A tag's name as it was first declared; empty for a tag from other rules.
    pub fn name(&self, tag: Tag) -> &str {
        self.entries.get(tag.index()).map_or("", |entry| &entry.name)
    }

    /// `A` for `A.B`.
    pub fn parent(&self, tag: Tag) -> Option<Tag> {
        self.entries.get(tag.index())?.parent
    }

    /// The tag itself, then each of its ancestors, nearest first.
    pub fn lineage(&self, tag: Tag) -> impl Iterator<Item = Tag> {
        std::iter::successors(Some(tag), |&tag| self.parent(tag))
    }

    /// Whether holding `held` satisfies a test for `wanted`: it is that tag or a descendant.
    pub fn satisfies(&self, held: Tag, wanted: Tag) -> bool {
        self.family(wanted).contains(held)
    }

    /// Every tag, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Tag> + use<> {
        (0..self.entries.len() as u16).map(Tag)
    }

    /// A tag and its descendants.
    pub(crate) fn family(&self, tag: Tag) -> TagRange {
        let last = self.entries.get(tag.index()).map_or(tag, |entry| entry.last_descendant);
        TagRange { first: tag, last }
    }

    pub(crate) fn check_name(name: &str) -> Result<(), TagError> {
        let word = |part: &str| {
            !part.is_empty() && part.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_')
        };
        let good = name.len() <= 256 && name.split('.').count() <= 64 && name.split('.').all(word);
        if good { Ok(()) } else { Err(TagError::Malformed(name.chars().take(256).collect())) }
    }

    fn push(&mut self, name: String) {
        let tag = Tag(self.entries.len() as u16);
        let parent = name.rsplit_once('.').and_then(|(parent, _)| self.get(parent));
        self.entries.push(Entry { name, parent, last_descendant: tag });
        let mut ancestor = parent;
        while let Some(entry) = ancestor.map(|tag| &mut self.entries[tag.index()]) {
            entry.last_descendant = tag;
            ancestor = entry.parent;
        }
    }
}

/// The tags that satisfy a test: one tag, with or without its descendants.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TagRange {
    pub(crate) first: Tag,
    pub(crate) last: Tag,
}

impl TagRange {
    #[inline]
    pub(crate) fn contains(self, tag: Tag) -> bool {
        self.first <= tag && tag <= self.last
    }

    pub(crate) fn exact(tag: Tag) -> Self {
        Self { first: tag, last: tag }
    }

    /// Whether any of `sorted` is in the range.
    pub(crate) fn meets(self, sorted: &[Tag]) -> bool {
        sorted.get(sorted.partition_point(|&tag| tag < self.first)).is_some_and(|&t| t <= self.last)
    }
}

/// A compiled [`Query`](crate::def::Query), from [`Rules::query`](crate::Rules::query). The default
/// always holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct TagQuery {
    pub(crate) tag: Option<TagRange>,
    pub(crate) all: Vec<TagQuery>,
    pub(crate) any: Option<Vec<TagQuery>>,
    pub(crate) none: Vec<TagQuery>,
    /// The fuel that a test costs; 0 for the empty query.
    pub(crate) cost: u32,
}

impl TagQuery {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.cost == 0
    }

    /// Whether it holds, given a test for whether any tag of a range is there.
    #[inline]
    pub(crate) fn holds(&self, has: impl Fn(TagRange) -> bool) -> bool {
        self.is_empty() || self.test(&has)
    }

    fn test(&self, has: &impl Fn(TagRange) -> bool) -> bool {
        self.tag.is_none_or(has)
            && self.all.iter().all(|part| part.test(has))
            && self.any.as_ref().is_none_or(|any| any.iter().any(|part| part.test(has)))
            && !self.none.iter().any(|part| part.test(has))
    }
}

/// The tags that an actor held at some moment, ancestors included.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TagSet {
    first: [u64; Self::INLINE_WORDS],
    /// Only a game with more than 1,024 tags allocates here.
    rest: Vec<u64>,
}

impl TagSet {
    const INLINE_WORDS: usize = 16;

    /// Whether the tag, or a descendant of it, was held.
    pub fn contains(&self, tag: Tag) -> bool {
        let word = self.first.iter().chain(&self.rest).nth(tag.index() / 64);
        word.is_some_and(|word| word >> (tag.index() % 64) & 1 == 1)
    }

    /// Adds a tag and its ancestors.
    pub fn insert(&mut self, tags: &Tags, tag: Tag) {
        for tag in tags.lineage(tag) {
            let (index, bit) = (tag.index() / 64, 1 << (tag.index() % 64));
            match index.checked_sub(Self::INLINE_WORDS) {
                // Its ancestors came with it.
                None if self.first[index] & bit != 0 => return,
                None => self.first[index] |= bit,
                Some(index) => {
                    self.rest.resize(self.rest.len().max(index + 1), 0);
                    self.rest[index] |= bit;
                }
            }
        }
    }
}
