//! Rollback sessions.

#![forbid(unsafe_code)]
