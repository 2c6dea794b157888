//! The keys that a game adds to Hitstop's tables.

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;

/// A struct of keys that a game adds to a table: a [`definition!`](hitstop_core::definition), or
/// a derived one that does not flatten. Its decimals are `Num`s, never floats.
pub trait Keys: DeserializeOwned + JsonSchema + Default {}

impl<T: DeserializeOwned + JsonSchema + Default> Keys for T {}

/// For a game that adds no [`Keys`].
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct NoKeys {}
