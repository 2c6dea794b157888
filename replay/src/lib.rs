//! The replay file.

#![forbid(unsafe_code)]
