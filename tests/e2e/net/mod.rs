//! Netplay: the commands, and sessions on the real games.

mod demo;
mod games;
mod peer;
mod planted;
#[path = "../../../rollback/tests/rollback/schedule.rs"]
mod schedule;
#[path = "../../../rollback/tests/rollback/table.rs"]
mod table;
