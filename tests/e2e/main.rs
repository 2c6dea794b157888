//! The command line, run as a user runs it.

mod cli;
mod harness;
mod net;
mod replay;
