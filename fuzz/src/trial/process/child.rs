//! Starting another process, and talking to it.

use std::any::type_name;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{self, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;
use std::{env, thread};

use hitstop_core::{Behaviour, Simulation};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::dialect::Dialect;
use super::protocol::{GAME_VARIABLE, Hello, MARK, TYPE_VARIABLE};
use super::{START_TIME, SecondProcess};
use crate::Error;
use crate::case::json;

/// What to start for a check that needs another process.
#[derive(Clone, Debug)]
pub(crate) enum Program {
    Again(SecondProcess),
    OtherBuild { path: OsString, arguments: Vec<OsString> },
}

impl Program {
    pub(crate) fn other_build(mut command: impl Iterator<Item = OsString>) -> Result<Self, Error> {
        let empty = || Error::Start("the other build's command is empty".to_owned());
        Ok(Self::OtherBuild {
            path: command.next().ok_or_else(empty)?,
            arguments: command.collect(),
        })
    }

    /// Starts it once to ask, and lets it say for itself what keeps it from answering.
    pub(crate) fn latest_behaviour<G: Simulation>(&self) -> Result<Behaviour, Error> {
        let (_, hello) = self.launch::<G>(Stdio::inherit())?;
        Ok(hello.map_or(Behaviour::FIRST, |number| Behaviour::new(number).unwrap_or_default()))
    }

    pub(super) fn start<G: Simulation>(&self) -> Result<Child, Error> {
        self.launch::<G>(Stdio::null()).map(|(child, _)| child)
    }

    pub(super) fn unreachable(&self, cause: &io::Error) -> Error {
        Error::Start(match self {
            Self::Again(_) => format!(
                "the second process did not reach the fuzzer: {cause}; skip the `process` check \
                 if this program cannot be started again"
            ),
            Self::OtherBuild { path, .. } => {
                format!("the other build, {path:?}, did not reach a fuzzer for this game: {cause}")
            }
        })
    }

    fn launch<G: Simulation>(&self, stderr: Stdio) -> Result<(Child, Hello), Error> {
        let launched = self.command::<G>().and_then(|mut command| {
            let mut child = Child::spawn(command.stderr(stderr))?;
            let hello = child.answer(START_TIME)?;
            Ok((child, hello))
        });
        launched.map_err(|cause| self.unreachable(&cause))
    }

    fn command<G: Simulation>(&self) -> io::Result<Command> {
        let (path, arguments, game) = match self {
            Self::Again(how) => (env::current_exe()?.into(), &how.arguments, None),
            Self::OtherBuild { path, arguments } => (path.clone(), arguments, Some(G::NAME)),
        };
        let mut command = Command::new(path);
        command.args(arguments).env(TYPE_VARIABLE, type_name::<G>());
        command.envs(game.map(|game| (GAME_VARIABLE, game)));
        Ok(command)
    }
}

/// A running process, which is ended when this is dropped.
pub(in crate::trial) struct Child {
    pub(super) dialect: Dialect,
    process: process::Child,
    requests: ChildStdin,
    answers: Receiver<Vec<u8>>,
}

impl Child {
    fn spawn(command: &mut Command) -> io::Result<Self> {
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let requests = process.stdin.take().expect("it is piped");
        let lines = BufReader::new(process.stdout.take().expect("it is piped")).split(b'\n');
        let (sender, answers) = mpsc::channel();
        let child = Self { dialect: Dialect::default(), process, requests, answers };
        thread::Builder::new().spawn(move || {
            let answer = |line: Vec<u8>| line.strip_prefix(MARK.as_bytes()).map(<[u8]>::to_vec);
            lines
                .map_while(Result::ok)
                .filter_map(answer)
                .try_for_each(|answer| sender.send(answer))
        })?;
        Ok(child)
    }

    /// It waits without a limit, since the watchdog has one.
    pub(super) fn ask<T: DeserializeOwned>(&mut self, request: &impl Serialize) -> io::Result<T> {
        writeln!(self.requests, "{}", json(request))?;
        self.answer(Duration::MAX)
    }

    fn answer<T: DeserializeOwned>(&mut self, patience: Duration) -> io::Result<T> {
        let cause = match self.answers.recv_timeout(patience) {
            Ok(answer) => return Ok(serde_json::from_slice(&answer)?),
            Err(RecvTimeoutError::Timeout) => format!("it gave no answer for {patience:?}"),
            Err(RecvTimeoutError::Disconnected) => {
                format!("it ended with {}", self.process.wait()?)
            }
        };
        Err(io::Error::other(cause))
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
