//! TOML and CSV text to checked rules.

#![forbid(unsafe_code)]
