//! The game's own code and data, as far as the compiler knows them: names, parameters and sizes.
//!
//! The code takes the engine's types, which stand above this layer. So the rules carry it without
//! its type, and [`extend`](crate::extend) gives that back.

use std::any::Any;
use std::marker::PhantomData;
use std::ops::Range;

use super::{NameList, Unknown};
use crate::{AttributeId, DecodeError, Decoder, Encoder, Num};

/// All that the game has registered.
#[derive(Debug, Default)]
pub(crate) struct Extensions {
    pub(crate) calculators: Registered<Calculators>,
    pub(crate) executions: Registered<Executions>,
    pub(crate) steps: Registered<Steps>,
    pub(crate) resolvers: Registered<Resolvers>,
    pub(crate) hook_sets: Registered<HookSets>,
    /// For each of `steps`, whether it can wait.
    pub(crate) step_waits: Vec<bool>,
    /// For each of `hook_sets`, its attribute.
    pub(crate) hooked: Vec<AttributeId>,
    pub(crate) layout: Layout,
}

impl Extensions {
    pub(crate) fn hooks_of(&self, attribute: AttributeId) -> Option<u16> {
        self.hooked.iter().position(|&id| id == attribute).map(|index| index as u16)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Calculators;
#[derive(Debug, Default)]
pub(crate) struct Executions;
#[derive(Debug, Default)]
pub(crate) struct Steps;
#[derive(Debug, Default)]
pub(crate) struct Resolvers;
#[derive(Debug, Default)]
pub(crate) struct HookSets;

/// The game's functions of the sort `S`, in the order of their names.
#[derive(Debug, Default)]
pub(crate) struct Registered<S> {
    /// What messages call one.
    pub(crate) noun: &'static str,
    pub(crate) names: NameList,
    pub(crate) parameters: Vec<Vec<Parameter>>,
    pub(crate) code: Vec<Box<dyn Any + Send + Sync>>,
    pub(crate) sort: PhantomData<S>,
}

impl<S> Registered<S> {
    pub(crate) fn find(&self, name: &str) -> Result<(u16, &[Parameter]), Unknown> {
        let index = self.names.find(self.noun, name).map_err(|mut unknown| {
            unknown.message += "; the game's code must register it";
            unknown
        })?;
        Ok((index, &self.parameters[usize::from(index)]))
    }
}

/// A number that a function takes from content.
#[derive(Debug)]
pub(crate) struct Parameter {
    pub(crate) name: String,
    pub(crate) default: Option<Num>,
}

/// What the game has registered, in order.
#[derive(Debug, Default)]
pub(crate) struct Layout {
    pub(crate) actor: Vec<Kind>,
    pub(crate) world: Vec<Kind>,
    pub(crate) pools: Vec<(Kind, u16)>,
}

impl Layout {
    pub(crate) fn actor_words(&self) -> usize {
        end(&self.actor)
    }

    pub(crate) fn world_words(&self) -> usize {
        end(&self.world)
    }

    /// The words that one actor's records take when every pool is full. Each has one of header.
    pub(crate) fn record_words(&self) -> usize {
        self.pools
            .iter()
            .map(|(kind, capacity)| (kind.words.len() + 1) * usize::from(*capacity))
            .sum()
    }
}

/// A registered type.
#[derive(Debug)]
pub(crate) struct Kind {
    pub(crate) name: String,
    /// Where it lies in its owner's words.
    pub(crate) words: Range<usize>,
    pub(crate) encode: fn(&[u64], &mut Encoder),
    pub(crate) decode: fn(&mut [u64], &mut Decoder<'_>) -> Result<(), DecodeError>,
}

/// The first word after all of `kinds`.
pub(crate) fn end(kinds: &[Kind]) -> usize {
    kinds.last().map_or(0, |kind| kind.words.end)
}
