//! The game's own state, stored beside the ability system's as plain words.

use std::fmt;
use std::marker::PhantomData;

use bytemuck::Pod;

use crate::rules::extensions::{Kind, end};
use crate::{Field, RulesBuilder};

/// What a game can keep in a [`World`](crate::World): plain bytes with named fields. Derive
/// `bytemuck::Pod` and use [`fields!`](crate::fields).
pub trait Data: Pod + Field {}

impl<T: Pod + Field> Data for T {}

macro_rules! keys {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        ///
        /// It belongs to the rules of the builder that made it.
        pub struct $name<T>(pub(crate) usize, PhantomData<fn() -> T>);

        impl<T> Clone for $name<T> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<T> Copy for $name<T> {}

        impl<T> fmt::Debug for $name<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($name)).field(&self.0).finish()
            }
        }
    )*};
}

keys! {
    /// The key to a `T` that each actor has, all zeroes at first.
    ActorData;
    /// The key to a `T` that the world has, all zeroes at first.
    WorldData;
    /// The key to a pool of `T` in which each actor has its own share.
    Pool;
}

impl RulesBuilder {
    /// Gives each actor a `T`.
    pub fn actor_data<T: Data>(&mut self, name: &str) -> ActorData<T> {
        ActorData(append::<T>(&mut self.registry.layout.actor, name), PhantomData)
    }

    /// Gives the world a `T`.
    pub fn world_data<T: Data>(&mut self, name: &str) -> WorldData<T> {
        WorldData(append::<T>(&mut self.registry.layout.world, name), PhantomData)
    }

    /// Gives each actor room for `capacity` records of `T`, such as its projectiles.
    pub fn pool<T: Data>(&mut self, name: &str, capacity: u16) -> Pool<T> {
        let pools = &mut self.registry.layout.pools;
        pools.push((Kind::of::<T>(name, 0), capacity));
        Pool(pools.len() - 1, PhantomData)
    }
}

impl Kind {
    fn of<T: Data>(name: &str, start: usize) -> Self {
        Self {
            name: name.to_owned(),
            words: start..start + size_of::<T>().div_ceil(8),
            encode: |words, out| view::<T>(words).encode(out),
            decode: |words, input| input.field().map(|value| *view_mut::<T>(words) = value),
        }
    }
}

fn append<T: Data>(kinds: &mut Vec<Kind>, name: &str) -> usize {
    let start = end(kinds);
    kinds.push(Kind::of::<T>(name, start));
    start
}

/// The `T` that `words` starts with.
#[inline]
pub(crate) fn view<T: Pod>(words: &[u64]) -> &T {
    const { assert!(align_of::<T>() <= align_of::<u64>(), "game data is aligned to at most 8 bytes") };
    bytemuck::from_bytes(&bytemuck::cast_slice(words)[..size_of::<T>()])
}

#[inline]
pub(crate) fn view_mut<T: Pod>(words: &mut [u64]) -> &mut T {
    bytemuck::from_bytes_mut(&mut bytemuck::cast_slice_mut(words)[..size_of::<T>()])
}
