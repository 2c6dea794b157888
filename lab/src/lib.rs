//! Questions about a fighting game that only playing it can answer: which [combos](ComboSearch) it
//! has, and how its characters [fare](Tournament) against each other.
//!
//! Both play real inputs through the real simulation, on every thread of the present
//! [rayon](https://docs.rs/rayon/1) pool, and give the same answer on any number of them.
//!
//! ```
//! use hitstop_core::Simulation;
//! use hitstop_fighter::Fighter;
//! use hitstop_lab::ComboSearch;
//!
//! let kit = Fighter::load(&Fighter::default_content())?;
//! let found = ComboSearch::new(&kit).with_character("ember").with_effort(500).run(|_, _| {})?;
//! assert!(found.combos.iter().any(|combo| combo.starter == "jab" && combo.hits > 1));
//! assert!(found.combos.iter().all(|combo| !combo.infinite));
//! # Ok::<(), hitstop_core::BuildError>(())
//! ```

#![forbid(unsafe_code)]

mod balance;
mod combos;

use hitstop_core::{AbilityId, BuildError, Num, Setup, Simulation};
use hitstop_fighter::{Character, Fighter, Kit};

pub use balance::{Balance, Matchup, MoveUse, Record, Standing, Tournament};
pub use combos::{Combo, ComboSearch, Findings, Place};

/// What a character calls one of its moves. Any other ability, such as one of a body that it
/// spawns, has its full name.
fn move_name<'a>(kit: &'a Kit, character: &'a Character, ability: AbilityId) -> &'a str {
    let own = character.moves().iter().find(|own| own.ability() == ability);
    own.map_or_else(|| kit.rules().ability_name(ability), |own| own.name())
}

/// Writes a [`Num`] as a JSON number rather than as text.
fn as_number<S: serde::Serializer>(value: &Num, serializer: S) -> Result<S::Ok, S::Error> {
    let number: serde_json::Number =
        value.to_string().parse().map_err(serde::ser::Error::custom)?;
    serde::Serialize::serialize(&number, serializer)
}

/// The character that a user has named, in any case.
fn named<'a>(kit: &'a Kit, name: &str) -> Result<&'a Character, BuildError> {
    // A match explains an unknown name.
    Fighter::new(kit, &Setup::new(0).with_picks([name]))?;
    let found = kit.characters().iter().find(|it| it.name().eq_ignore_ascii_case(name));
    found.ok_or_else(|| BuildError::new(format!("`{name}` is a team; name one character")))
}
