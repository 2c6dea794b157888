//! Netplay: the commands, and sessions on the real games.

mod demo;
mod peer;
