//! Hitstop's C API, which `include/hitstop.h` declares. It is a skin over [`hitstop_facade`].
//!
//! A crate of type `cdylib` or `staticlib` becomes the library by naming its games:
//!
//! ```
//! hitstop_c::export!(hitstop_c::Games::stock());
//! # fn main() {}
//! ```
//!
//! # Safety
//!
//! This is Hitstop's only unsafe code, and it rests on three things.
//!
//! - Every symbol starts with `hitstop_`, so that `no_mangle` collides with nobody's.
//! - The header asks that a pointer be null, or valid for what its type and its count say. A
//!   pointer to one value is an `Option` of a reference here, and needs no unsafe code.
//! - A handle is only ever a key to a table. Nothing is read through it.

#![expect(unsafe_code, reason = "C calls it, with pointers")]
#![warn(clippy::undocumented_unsafe_blocks)]
#![expect(clippy::missing_safety_doc, reason = "one rule covers every function: see above")]

mod call;
mod game;
mod handles;
mod lobby;
mod options;
mod play;
mod read;
mod start;
mod verify;

pub use hitstop_facade::{Exposed, Games};

pub use self::call::*;
pub use self::game::*;
pub use self::handles::{GameHandle, MatchHandle};
pub use self::lobby::*;
pub use self::options::*;
pub use self::play::*;
pub use self::read::*;
pub use self::start::*;
pub use self::verify::*;

/// Makes this crate the C library of some [`Games`]. Use it once.
#[macro_export]
macro_rules! export {
    ($games:expr) => {
        // SAFETY: only `hitstop-c` declares this name, and with this signature.
        #[unsafe(no_mangle)]
        fn hitstop_games() -> $crate::Games {
            $games
        }
    };
}

// SAFETY: only `export!` defines this name, and with this signature.
unsafe extern "Rust" {
    safe fn hitstop_games() -> Games;
}
