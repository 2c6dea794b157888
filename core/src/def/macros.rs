//! Declares a table once, and derives its reader, schema, setters and meaning from that.

/// Declares a table of content: a struct whose every key has a default, with chainable setters,
/// a `Deserialize` that refuses unknown keys, a JSON Schema and a [`Meaning`](crate::def::Meaning).
///
/// Each key starts with its kind: `val` (with an optional default), `opt`, `list`, `set` (a list
/// whose order means nothing), `opt_set` (such a list, where none differs from an empty one) or
/// `map` (by name). `opt key: Type => value` says that leaving the key out means `value`, so that
/// writing it out leaves the rules id alone. `short` names a key that can stand for the table.
/// A key that is a Rust keyword is declared raw: `r#type` reads `type`.
///
/// ```
/// hitstop_core::definition! {
///     /// A weapon.
///     pub struct Weapon short reach {
///         /// How far it hits.
///         val reach: hitstop_core::Num = 80,
///         /// What it applies.
///         list effects: String,
///         /// What sort it is.
///         val r#type: String,
///     }
/// }
/// assert_eq!(Weapon::new().effects(["bleed"]).reach, 80.into());
/// assert_eq!(serde_json::from_str::<Weapon>(r#"{ "type": "axe" }"#).unwrap().r#type, "axe");
/// ```
#[macro_export]
macro_rules! definition {
    (
        $(#[doc = $doc:literal])*
        $vis:vis struct $name:ident $(short $short:ident)? $(with $extra:ident: $companion:ty)? {
            $($(#[doc = $key_doc:literal])* $kind:ident $key:ident: $type:ty $(= $default:expr)? $(=> $implied:expr)?,)*
        }
    ) => {
        $(#[doc = $doc])*
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        $vis struct $name {
            $($(#[doc = $key_doc])* pub $key: $crate::definition!(@type $kind $type),)*
            $(pub(crate) $extra: $companion,)?
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($key: $crate::definition!(@default $($default)?),)* $($extra: Default::default(),)? }
            }
        }

        // A key's setter has the key's name, and a private table need not use them all.
        #[allow(dead_code, unreachable_pub, clippy::wrong_self_convention)]
        impl $name {
            /// Every key at its default.
            pub fn new() -> Self {
                Self::default()
            }

            $($crate::definition!(@setter $kind $key $type, $($key_doc)*);)*
        }

        impl $crate::def::Meaning for $name {
            fn write(&self, out: &mut $crate::def::Fingerprint) {
                let default = Self::default();
                out.table(|out| {
                    $($crate::definition!(@meaning $kind out, $crate::def::support::key(stringify!($key)), &self.$key, &default.$key $(, $implied)?);)*
                    $($crate::def::Meaning::write(&self.$extra, out);)?
                });
            }
        }

        const _: () = {
            use $crate::def::support::{self, schemars, serde};

            impl support::Table for $name {
                const NAME: &'static str = stringify!($name);
                const KEYS: &'static [&'static str] = &[$(support::key(stringify!($key))),*];
                $(const SHORT: Option<&'static str> = Some(support::key(stringify!($short)));)?

                fn read<'de, D>(&mut self, key: &str, value: D) -> Result<(), D::Error>
                where
                    D: serde::Deserializer<'de>,
                {
                    $(let Some(value) = <$companion as support::Companion<Self>>::read(self, key, value)? else {
                        return Ok(());
                    };)?
                    match key {
                        $(_ if key == support::key(stringify!($key)) => {
                            self.$key = $crate::definition!(@read $kind value);
                        })*
                        _ => return Err(serde::de::Error::unknown_field(key, Self::KEYS)),
                    }
                    Ok(())
                }

                fn changed_keys(&self) -> Vec<&'static str> {
                    let default = Self::default();
                    let keys = Self::KEYS.iter().zip([$(self.$key != default.$key),*]);
                    keys.filter_map(|(key, changed)| changed.then_some(*key)).collect()
                }

                fn copy_keys(&mut self, from: &Self, wanted: &dyn Fn(&str) -> bool) {
                    $(if wanted(support::key(stringify!($key))) {
                        self.$key.clone_from(&from.$key);
                    })*
                }

                $(fn schema_of(key: &str) -> Option<schemars::Schema> {
                    <$companion as support::Companion<Self>>::schema(key)
                })?
            }

            impl<'de> serde::Deserialize<'de> for $name {
                fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                    support::deserialize(from)
                }
            }

            impl schemars::JsonSchema for $name {
                fn schema_name() -> ::std::borrow::Cow<'static, str> {
                    stringify!($name).into()
                }

                fn schema_id() -> ::std::borrow::Cow<'static, str> {
                    concat!(module_path!(), "::", stringify!($name)).into()
                }

                fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                    let keys = vec![$((
                        concat!($($key_doc),*),
                        generator.subschema_for::<$crate::definition!(@written $kind $type)>(),
                    )),*];
                    support::schema::<Self>(concat!($($doc),*), keys)
                }
            }
        };
    };

    (@type val $type:ty) => { $type };
    (@type opt $type:ty) => { Option<$type> };
    (@type opt_set $type:ty) => { Option<Vec<$type>> };
    (@type map $type:ty) => { ::std::collections::BTreeMap<String, $type> };
    (@type $list:ident $type:ty) => { Vec<$type> };

    (@written opt $type:ty) => { $type };
    (@written opt_set $type:ty) => { Vec<$type> };
    (@written $kind:ident $type:ty) => { $crate::definition!(@type $kind $type) };

    (@default) => { Default::default() };
    (@default $default:expr) => { $crate::def::support::convert($default) };

    (@read opt $value:ident) => { Some(serde::Deserialize::deserialize($value)?) };
    (@read opt_set $value:ident) => { $crate::definition!(@read opt $value) };
    (@read $kind:ident $value:ident) => { serde::Deserialize::deserialize($value)? };

    (@meaning set $out:ident, $key:expr, $value:expr, $default:expr) => { $out.set($key, $value) };
    (@meaning opt_set $out:ident, $key:expr, $value:expr, $default:expr) => {
        $out.optional_set($key, $value)
    };
    (@meaning opt $out:ident, $key:expr, $value:expr, $default:expr, $implied:expr) => {
        $out.implied_key($key, $value, &$crate::def::support::convert($implied))
    };
    (@meaning $kind:ident $out:ident, $key:expr, $value:expr, $default:expr) => {
        $out.key($key, $value, $default)
    };

    (@setter val $key:ident $type:ty, $($doc:literal)*) => {
        $(#[doc = $doc])*
        #[must_use]
        pub fn $key(mut self, value: impl Into<$type>) -> Self {
            self.$key = value.into();
            self
        }
    };
    (@setter opt $key:ident $type:ty, $($doc:literal)*) => {
        $(#[doc = $doc])*
        #[must_use]
        pub fn $key(mut self, value: impl Into<$type>) -> Self {
            self.$key = Some(value.into());
            self
        }
    };
    (@setter opt_set $key:ident $type:ty, $($doc:literal)*) => {
        $crate::definition!(@setter opt $key Vec<$type>, $($doc)*);
    };
    (@setter map $key:ident $type:ty, $($doc:literal)*) => {
        $(#[doc = $doc])*
        ///
        /// Each call adds one entry.
        #[must_use]
        pub fn $key(mut self, name: impl Into<String>, value: impl Into<$type>) -> Self {
            self.$key.insert(name.into(), value.into());
            self
        }
    };
    (@setter $list:ident $key:ident $type:ty, $($doc:literal)*) => {
        $(#[doc = $doc])*
        #[must_use]
        pub fn $key(mut self, items: impl IntoIterator<Item = impl Into<$type>>) -> Self {
            self.$key.extend(items.into_iter().map(Into::into));
            self
        }
    };
}

/// Declares a choice of words for a [`definition!`](crate::definition). The first is the default.
///
/// ```
/// hitstop_core::keywords! {
///     /// How an attack is blocked.
///     pub enum Guard {
///         /// Standing or crouching.
///         Any = "any",
///         /// Crouching only.
///         Low = "low",
///     }
/// }
/// assert_eq!(Guard::default().word(), "any");
/// ```
#[macro_export]
macro_rules! keywords {
    (
        $(#[doc = $doc:literal])*
        $vis:vis enum $name:ident { $($(#[doc = $word_doc:literal])* $variant:ident = $word:literal,)+ }
    ) => {
        $(#[doc = $doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[non_exhaustive]
        $vis enum $name {
            $($(#[doc = $word_doc])* $variant,)+
        }

        #[allow(unreachable_pub)]
        impl $name {
            /// How content spells it.
            pub fn word(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)+
                }
            }
        }

        impl Default for $name {
            fn default() -> Self {
                [$(Self::$variant),+][0]
            }
        }

        impl ::std::fmt::Display for $name {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.pad(self.word())
            }
        }

        impl $crate::def::Meaning for $name {
            fn write(&self, out: &mut $crate::def::Fingerprint) {
                $crate::def::Meaning::write(self.word(), out);
            }
        }

        const _: () = {
            use $crate::def::support::{self, schemars, serde};

            impl<'de> serde::Deserialize<'de> for $name {
                fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                    support::word(from, &[$($word),+]).map(|index| [$(Self::$variant),+][index])
                }
            }

            impl schemars::JsonSchema for $name {
                fn inline_schema() -> bool {
                    true
                }

                fn schema_name() -> ::std::borrow::Cow<'static, str> {
                    stringify!($name).into()
                }

                fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                    support::word_schema(&[$(($word, concat!($($word_doc),*))),+])
                }
            }
        };
    };
}
