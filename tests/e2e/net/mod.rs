//! Netplay: the commands, and sessions on the real games.

#[path = "../../../rollback/tests/rollback/crowd.rs"]
mod crowd;
mod demo;
mod games;
mod host;
mod peer;
mod planted;
#[path = "../../../rollback/tests/rollback/schedule.rs"]
mod schedule;
#[path = "../../../rollback/tests/rollback/table.rs"]
mod table;
