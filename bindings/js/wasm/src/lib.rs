//! Hitstop's JavaScript API: a skin over `hitstop-facade`, from which wasm-bindgen makes the classes
//! of the npm package. It is empty on any target but WebAssembly.
//!
//! A `cdylib` becomes the package's module with `hitstop_wasm::export!(games)`.

#![cfg(target_arch = "wasm32")]
#![forbid(unsafe_code)]

mod arguments;
mod game;
mod lobby;
mod matches;
mod runtime;

use std::sync::OnceLock;

use hitstop_facade::Error;
use hitstop_facade::records::Code;
pub use hitstop_facade::{Exposed, Games};
#[doc(hidden)]
pub use wasm_bindgen;

#[doc(hidden)]
pub use crate::game::{new_identity, public_key, verify};
use crate::runtime::HitstopError;

static GAMES: OnceLock<Games> = OnceLock::new();

/// Makes this crate the WebAssembly module of some [`Games`]. Use it once.
#[macro_export]
macro_rules! export {
    ($games:expr) => {
        #[$crate::wasm_bindgen::prelude::wasm_bindgen(start, wasm_bindgen = $crate::wasm_bindgen)]
        fn start() {
            $crate::install($games);
        }
    };
}

#[doc(hidden)]
pub fn install(games: Games) {
    GAMES.get_or_init(|| games);
    // A panic would otherwise be a trap that says only "unreachable".
    std::panic::set_hook(Box::new(|panic| {
        wasm_bindgen::throw_val(HitstopError::from(Error::new(Code::Panic, panic)).into())
    }));
}

fn games() -> &'static Games {
    GAMES.get().expect("`export!` installs the games when the module starts")
}
