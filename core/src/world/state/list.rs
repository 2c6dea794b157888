//! An actor's records of one kind, and places among them.

use std::marker::PhantomData;
use std::ops::{Deref, Index, IndexMut};

use super::actor::{Actor, PoolSizes};
use crate::Limit;
use crate::serial::Serial;

/// A record that has a serial.
pub(crate) trait Record: Sized {
    type Serial: Serial;
    /// What a fault names when the pool is full.
    const LIMIT: Limit;

    fn serial(&self) -> Self::Serial;

    /// An actor's records of this kind.
    fn of(actor: &Actor) -> &List<Self>;

    fn pool_size(sizes: &PoolSizes) -> usize;
}

/// Where a `T` is in its [`List`]. It is good only until a record is removed.
pub(crate) struct Place<T>(usize, PhantomData<fn() -> T>);

impl<T> Place<T> {
    pub(crate) const FIRST: Self = Self(0, PhantomData);

    #[inline(always)]
    pub(super) fn new(index: usize) -> Self {
        Self(index, PhantomData)
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0
    }
}

impl<T> Clone for Place<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Place<T> {}

/// Records in serial order. It reads as a slice.
#[derive(Debug, Default)]
pub(crate) struct List<T>(Vec<T>);

impl<T: Copy> List<T> {
    pub(super) fn with_capacity(capacity: usize) -> Self {
        Self(Vec::with_capacity(capacity))
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    #[inline]
    pub(crate) fn extend_from_slice(&mut self, records: &[T]) {
        self.0.extend_from_slice(records);
    }

    /// Each place that there is now. It does not borrow the list.
    #[inline]
    pub(crate) fn places(&self) -> impl Iterator<Item = Place<T>> + use<T> {
        (0..self.0.len()).map(Place::new)
    }

    /// The place of the oldest record that passes `test`.
    #[inline]
    pub(crate) fn place_of(&self, test: impl FnMut(&T) -> bool) -> Option<Place<T>> {
        self.0.iter().position(test).map(Place::new)
    }

    /// The same, among the records at `start` and after.
    #[inline]
    pub(crate) fn place_from(
        &self,
        start: Place<T>,
        test: impl FnMut(&T) -> bool,
    ) -> Option<Place<T>> {
        self.0[start.0..].iter().position(test).map(|offset| Place::new(start.0 + offset))
    }

    #[inline]
    pub(crate) fn iter_mut(&mut self) -> std::slice::IterMut<'_, T> {
        self.0.iter_mut()
    }

    #[inline]
    pub(crate) fn remove(&mut self, place: Place<T>) -> T {
        self.0.remove(place.0)
    }

    #[inline]
    pub(crate) fn retain(&mut self, keep: impl FnMut(&T) -> bool) {
        self.0.retain(keep);
    }
}

impl<T: Record> List<T> {
    /// Adds the newest record.
    #[inline]
    pub(crate) fn push(&mut self, record: T) {
        debug_assert!(
            self.0.last().map_or(T::Serial::NONE, T::serial) < record.serial(),
            "records are out of serial order"
        );
        self.0.push(record);
    }

    /// Where the records newer than `serial` start, given the place where it was. It may have gone
    /// since, and so may others.
    #[inline]
    pub(crate) fn place_after(&self, serial: T::Serial, was: Place<T>) -> Place<T> {
        let before = &self.0[..self.0.len().min(was.0 + 1)];
        Place::new(before.iter().rposition(|it| it.serial() <= serial).map_or(0, |last| last + 1))
    }

    /// The place of the record with this serial, by bisection.
    #[inline]
    pub(super) fn search(&self, serial: T::Serial) -> Option<Place<T>> {
        self.0.binary_search_by_key(&serial, T::serial).ok().map(Place::new)
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<'a, T> IntoIterator for &'a List<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl<T> Index<Place<T>> for List<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, place: Place<T>) -> &T {
        &self.0[place.0]
    }
}

impl<T> IndexMut<Place<T>> for List<T> {
    #[inline(always)]
    fn index_mut(&mut self, place: Place<T>) -> &mut T {
        &mut self.0[place.0]
    }
}
