//! The C library for content that needs no Rust. A game with Rust of its own copies this crate, and
//! names itself below.

hitstop_c::export!(hitstop_c::Games::stock());
