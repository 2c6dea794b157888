//! The module for content that needs no Rust. A game with Rust of its own is a `cdylib` with this
//! one line, in which it names itself.
#![cfg(target_arch = "wasm32")]

hitstop_wasm::export!(hitstop_wasm::Games::stock());
