//! The fighting-game kit.

#![forbid(unsafe_code)]
