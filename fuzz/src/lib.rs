//! The determinism fuzzer.

#![forbid(unsafe_code)]
