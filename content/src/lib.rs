//! TOML and CSV text to checked rules, with errors that a designer can act on.
//!
//! ```
//! use hitstop_core::Content;
//!
//! let content = Content::new().with_file("game.toml", "[effect.stun]\nduraton = 30");
//! let errors = hitstop_content::load_rules(&content).unwrap_err();
//! let error = errors.iter().next().unwrap();
//! assert_eq!((error.position(), error.suggestion()), (Some((2, 1)), Some("duration")));
//! ```
//!
//! [`read`] turns a folder into [`Content`](hitstop_core::Content). A game with tables or scenario
//! steps of its own implements [`Authored`], and gets [`load`], [`Checked`] and [`schema()`] for them.

#![forbid(unsafe_code)]

pub mod arena;
mod check;
mod decimal;
mod diagnostic;
mod document;
mod files;
mod keys;
mod limits;
mod load;
mod scenario;
mod schema;
mod table;
mod tree;

pub use check::{Checked, Scenario};
pub use diagnostic::{Diagnostic, Diagnostics};
pub use files::{Files, ReadError, read};
pub use keys::{Keys, NoKeys};
pub use load::{Authored, build, has_table, load, load_rules, load_rules_with, load_with};
pub use scenario::Stage;
pub use schema::schema;
