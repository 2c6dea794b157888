//! `--server` and `--room` in a build without the feature `online`.

use crate::cli::{Console, Failure};
use crate::replay::Identity;
use crate::rollback::{Address, Transport};

/// There never is one.
#[derive(Clone)]
pub(super) enum Visit {}

impl Visit {
    pub(super) fn as_player(
        server: &str,
        _: Option<&str>,
        _: (u8, Option<&Identity>),
        console: &Console,
    ) -> Result<Self, Failure> {
        Self::as_spectator(server, "", console)
    }

    pub(super) fn as_spectator(_: &str, _: &str, _: &Console) -> Result<Self, Failure> {
        Err(Failure::could_not_run(
            "--server needs the feature `online` of the crate `hitstop`, which this build lacks; \
             build with `cargo build --release --features online`",
        ))
    }

    pub(super) fn transport(&self) -> Box<dyn Transport> {
        match *self {}
    }

    pub(super) fn code(&self) -> String {
        match *self {}
    }

    pub(super) fn host(&self) -> Option<Address> {
        match *self {}
    }

    pub(super) fn news(&mut self) -> Vec<String> {
        match *self {}
    }

    pub(super) fn require_a_way(&self) -> Result<(), Failure> {
        match *self {}
    }
}
