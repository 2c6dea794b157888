use bytemuck::{Pod, Zeroable};

use crate::Num;

const GOLDEN_GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

/// A seeded random generator (SplitMix64) that is plain data, so it can live in the state.
///
/// It is written out here because its sequence is part of every replay and may never change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Rng {
    state: u64,
}

crate::fields!(Rng { state });

impl Rng {
    /// The generator for a seed.
    pub fn new(seed: u64) -> Self {
        Self { state: seed }
    }

    /// One of many independent generators for a seed.
    pub fn stream(seed: u64, stream: u64) -> Self {
        Self::new(Self::new(Self::new(seed).next_u64() ^ stream).next_u64())
    }

    /// This generator as it will be after that many draws.
    pub(crate) fn after(self, draws: u64) -> Self {
        Self::new(self.state.wrapping_add(draws.wrapping_mul(GOLDEN_GAMMA)))
    }

    /// 64 random bits.
    pub fn next_u64(&mut self) -> u64 {
        *self = self.after(1);
        let bits = (self.state ^ (self.state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    }

    /// A number from 0 up to, but not including, `bound`; 0 if that is 0.
    pub fn below(&mut self, bound: u32) -> u32 {
        ((u128::from(self.next_u64()) * u128::from(bound)) >> 64) as u32
    }

    /// A multiple of 0.0001 from 0 up to, but not including, 1.
    pub fn fraction(&mut self) -> Num {
        Num::from_parts(false, self.below(10_000).into())
    }

    /// True `times` out of `of`.
    pub fn chance(&mut self, times: u32, of: u32) -> bool {
        self.below(of) < times
    }

    /// One of `items`, or `None` if there are none.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len() as u32) as usize)
    }
}
