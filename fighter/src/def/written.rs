//! What a table's text says beyond its plain fields: which keys it has, the formulas that stand
//! in for numbers, and a list in place of one input.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use hitstop_core::Num;
use hitstop_core::def::support::Table;
use hitstop_core::def::{Fingerprint, Formula, Meaning};
use serde::de::{self, Deserialize, Deserializer};

#[derive(Clone, Debug, Default)]
pub(crate) struct Written {
    /// The keys that the text has. A default that is spelt out is not left out.
    given: BTreeSet<&'static str>,
    /// By key.
    pub(crate) formulas: BTreeMap<String, Formula>,
    /// The inputs after the first.
    pub(super) inputs: Vec<String>,
}

impl Written {
    pub(crate) fn has(&self, key: &str) -> bool {
        self.given.contains(key) || self.formulas.contains_key(key)
    }

    pub(super) fn note<T: Table>(&mut self, key: &str) {
        self.given.extend(T::KEYS.iter().find(|known| **known == key));
    }

    /// Reads a number into its field, or else keeps the formula.
    pub(super) fn read_figure<'de, D: Deserializer<'de>>(
        &mut self,
        key: &str,
        field: &mut impl Figure,
        value: D,
    ) -> Result<(), D::Error> {
        let formula = Formula::deserialize(value)?;
        match formula.text().parse::<Num>() {
            Ok(number) => field.set(number).map_err(de::Error::custom)?,
            Err(_) => _ = self.formulas.insert(key.to_owned(), formula),
        }
        Ok(())
    }

    /// Reads one input or a list of them, and gives the first.
    pub(super) fn read_inputs<'de, D: Deserializer<'de>>(
        &mut self,
        value: D,
    ) -> Result<String, D::Error> {
        let mut inputs = value.deserialize_any(Inputs)?.into_iter();
        let first = inputs.next().unwrap_or_default();
        self.inputs = inputs.collect();
        Ok(first)
    }

    /// Takes from `parent` what goes with the keys that `is_own` leaves out.
    pub(super) fn inherit(&mut self, parent: &Self, is_own: impl Fn(&str) -> bool) {
        let formulas = parent.formulas.iter().filter(|(key, _)| !is_own(key));
        self.formulas.extend(formulas.map(|(key, formula)| (key.clone(), formula.clone())));
        if !is_own("input") {
            self.inputs.clone_from(&parent.inputs);
        }
        self.given.extend(&parent.given);
    }
}

impl PartialEq for Written {
    fn eq(&self, other: &Self) -> bool {
        (&self.formulas, &self.inputs) == (&other.formulas, &other.inputs)
    }
}

impl Meaning for Written {
    fn write(&self, out: &mut Fingerprint) {
        out.key("formulas", &self.formulas, &BTreeMap::new());
        out.key("further inputs", &self.inputs, &Vec::new());
    }
}

/// A field for which content may write a formula.
pub(super) trait Figure {
    fn set(&mut self, number: Num) -> Result<(), &'static str>;
}

impl Figure for Num {
    fn set(&mut self, number: Num) -> Result<(), &'static str> {
        *self = number;
        Ok(())
    }
}

impl Figure for u16 {
    fn set(&mut self, number: Num) -> Result<(), &'static str> {
        let ticks = Self::try_from(number.to_i32()).ok().filter(|_| number.is_whole());
        *self = ticks.ok_or("expected a whole number of ticks from 0 to 3600, or a formula")?;
        Ok(())
    }
}

impl<T: Figure + Default> Figure for Option<T> {
    fn set(&mut self, number: Num) -> Result<(), &'static str> {
        self.insert(T::default()).set(number)
    }
}

struct Inputs;

impl<'de> de::Visitor<'de> for Inputs {
    type Value = Vec<String>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an input in quotes, such as \"236P\", or a list of them")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        Ok(vec![text.to_owned()])
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(items))
    }
}

/// Gives a table that is declared `with written: Written` its reader, naming the keys that may be
/// formulas and the one that may be a list.
macro_rules! written {
    ($table:ident { $($figure:ident),* } $(and $input:ident)?) => {
        const _: () = {
            use hitstop_core::def::support::schemars::{Schema, json_schema};
            use hitstop_core::def::support::{Companion, Table};

            impl Companion<$table> for Written {
                fn read<'de, D: serde::Deserializer<'de>>(
                    table: &mut $table,
                    key: &str,
                    value: D,
                ) -> Result<Option<D>, D::Error> {
                    table.written.note::<$table>(key);
                    $(if key == stringify!($figure) {
                        return table.written.read_figure(key, &mut table.$figure, value).map(|()| None);
                    })*
                    $(if key == stringify!($input) {
                        table.$input = table.written.read_inputs(value)?;
                        return Ok(None);
                    })?
                    Ok(Some(value))
                }

                fn schema(key: &str) -> Option<Schema> {
                    let (figures, lists): (&[&str], &[&str]) =
                        (&[$(stringify!($figure)),*], &[$(stringify!($input))?]);
                    let list = || json_schema!({ "type": ["string", "array"], "items": { "type": "string" } });
                    let figure = || json_schema!({ "type": ["number", "string"] });
                    figures.contains(&key).then(figure).or_else(|| lists.contains(&key).then(list))
                }
            }

            #[allow(dead_code, reason = "not every table is inherited")]
            impl $table {
                /// Takes from `parent` each key that it leaves out.
                pub(crate) fn inherit(&mut self, parent: &Self) {
                    let (written, changed) = (self.written.clone(), self.changed_keys());
                    let is_own = |key: &str| written.has(key) || changed.contains(&key);
                    self.copy_keys(parent, &|key| !is_own(key));
                    self.written.inherit(&parent.written, is_own);
                }
            }
        };
        written!(@formulas $table $($figure)*);
    };
    (@formulas $table:ident) => {};
    (@formulas $table:ident $($figure:ident)+) => {
        impl $table {
            /// The formula that stands in for a key's number, if there is one.
            pub fn formula(&self, key: &str) -> Option<&hitstop_core::def::Formula> {
                self.written.formulas.get(key)
            }

            /// Makes a formula stand in for one of these keys:
            $(#[doc = concat!("`", stringify!($figure), "`")])+
            #[must_use]
            pub fn with_formula(
                mut self,
                key: &str,
                formula: impl Into<hitstop_core::def::Formula>,
            ) -> Self {
                self.written.formulas.insert(key.to_owned(), formula.into());
                self
            }
        }
    };
}

pub(super) use written;
