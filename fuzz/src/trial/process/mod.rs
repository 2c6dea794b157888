//! Playing a case in a second copy of the running program.
//!
//! The copy runs until it reaches a fuzzer for the same game, which then answers requests, one
//! line of JSON each, instead of fuzzing.

use std::any::type_name;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{self, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

use hitstop_core::{Behaviour, Content, Digest, Setup, Simulation};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::straight::{Judge, Seen, quoted_or_absent};
use super::{Checks, Stop, Subject, Trace, Trial};
use crate::case::{Frame, json};
use crate::watch::{Probe, game_thread};
use crate::{Case, Check, Error};

/// Names the game's type in the second process.
const VARIABLE: &str = "HITSTOP_FUZZ_SECOND_PROCESS";
/// Sets answers apart from whatever else the program prints.
const MARK: &str = "hitstop-fuzz answer: ";
/// What the program may take to reach its fuzzer.
const START_TIME: Duration = Duration::from_secs(120);

/// How to start the running program again so that it reaches the same fuzzer.
///
/// Whatever the program does before that happens again, so it must be harmless to repeat.
#[derive(Clone, Debug)]
pub struct SecondProcess {
    arguments: Vec<OsString>,
}

impl SecondProcess {
    /// This program, with the arguments that it was given.
    pub fn this_program() -> Self {
        Self { arguments: env::args_os().skip(1).collect() }
    }

    /// The `#[test]` that is running on this thread, alone. It is `None` on a main thread.
    pub fn this_test() -> Option<Self> {
        let name = thread::current().name().filter(|&name| name != "main")?.to_owned();
        let arguments = [&name, "--exact", "--include-ignored", "--nocapture"];
        Some(Self { arguments: arguments.map(OsString::from).into() })
    }
}

#[derive(Serialize, Deserialize)]
struct Greeting {
    files: Vec<(String, String)>,
    behaviour: u32,
}

#[derive(Serialize, Deserialize)]
struct Request {
    setup: Setup,
    inputs: Vec<Vec<u64>>,
    /// The straight run's, from the start on.
    fingerprints: Vec<u64>,
}

#[derive(Serialize, Deserialize)]
enum Answer {
    Same,
    Differs { played: usize, state: Vec<u8>, output: Vec<String> },
    Failed { frame: Option<usize>, message: String },
}

/// A running second process.
pub(super) struct Child {
    process: process::Child,
    requests: ChildStdin,
    answers: BufReader<ChildStdout>,
}

impl Child {
    fn start<G: Simulation>(how: &SecondProcess) -> io::Result<Self> {
        let mut process = Command::new(env::current_exe()?)
            .args(&how.arguments)
            .env(VARIABLE, type_name::<G>())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let requests = process.stdin.take().expect("it is piped");
        let answers = BufReader::new(process.stdout.take().expect("it is piped"));
        Ok(Self { process, requests, answers })
    }

    fn ask<T: DeserializeOwned>(&mut self, request: &impl Serialize) -> io::Result<T> {
        writeln!(self.requests, "{}", json(request))?;
        self.answer()
    }

    fn answer<T: DeserializeOwned>(&mut self) -> io::Result<T> {
        for line in (&mut self.answers).split(b'\n') {
            if let Some(answer) = line?.strip_prefix(MARK.as_bytes()) {
                return Ok(serde_json::from_slice(answer)?);
            }
        }
        Err(io::Error::other(format!("it ended with {}", self.process.wait()?)))
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl<G: Simulation> Trial<'_, G> {
    pub(super) fn other_process(&mut self, case: &Case, trace: &Trace<G>) -> Result<(), Stop> {
        let Some(how) = &self.checks.second_process else { return Ok(()) };
        let mut child = match self.child.take() {
            Some(child) => child,
            None => self.greet(how)?,
        };
        let request = Request {
            setup: case.setup.clone(),
            inputs: case.frames.iter().map(|frame| frame.inputs.clone()).collect(),
            fingerprints: trace.seen.iter().map(fingerprint).collect(),
        };
        let answer = child.ask(&request);
        let answer =
            answer.map_err(|cause| self.finding(format!("the process failed: {cause}")))?;
        self.child = Some(child);
        match answer {
            Answer::Same => Ok(()),
            Answer::Failed { frame, message } => {
                frame.inspect(|&frame| self.probe.enter(frame));
                Err(self.finding(format!("the process failed: {message}")).into())
            }
            Answer::Differs { played, state, output: other } => {
                played.checked_sub(1).inspect(|&frame| self.probe.enter(frame));
                let (judge, seen) = (Judge::new(self, case, trace), &trace.seen[played]);
                if state != seen.state {
                    let named = judge.name(&state);
                    return Err(judge.differs(played, named, "the state differs").into());
                }
                let straight = output(seen);
                let same = straight.iter().zip(&other).take_while(|(a, b)| a == b).count();
                let [a, b] = [straight, other].map(|all| quoted_or_absent(all.get(same).cloned()));
                Err(judge.contrast("an event or cue", &a, &b).into())
            }
        }
    }

    fn greet(&self, how: &SecondProcess) -> Result<Child, Stop> {
        self.probe.begin(Check::Process, START_TIME);
        let content = &self.subject.content;
        let files = content.files().map(|(name, text)| (name.into(), text.into())).collect();
        let greeting = Greeting { files, behaviour: content.behaviour().number() };
        let started = Child::start::<G>(how).and_then(|mut child| {
            child.answer::<()>()?;
            Ok((child.ask::<Result<String, String>>(&greeting)?, child))
        });
        let (rules_id, child) = started.map_err(|cause| {
            Error::Start(format!(
                "the second process did not reach the fuzzer: {cause}; skip the `process` check \
                 if this program cannot be started again"
            ))
        })?;
        match rules_id {
            Ok(id) if id == G::rules_id(&self.subject.rules).to_string() => Ok(child),
            Ok(_) => Err(self.finding("the content has another rules id there").into()),
            Err(cause) => Err(self.finding(format!("the content is refused: {cause}")).into()),
        }
    }
}

/// Whether a fuzzer started this process.
pub(crate) fn is_second_process() -> bool {
    env::var_os(VARIABLE).is_some()
}

/// In a process that was started for `G`, answers requests and never returns.
pub(crate) fn serve_if_asked<G: Simulation>() {
    if env::var_os(VARIABLE).is_none_or(|game| game != type_name::<G>()) {
        return;
    }
    // This thread only listens, so that the process ends with its parent even if the game hangs.
    let (sender, lines) = mpsc::channel();
    let server = game_thread().spawn(move || {
        let _ = crate::watch::catch(|| serve::<G>(lines.into_iter()));
        process::exit(1)
    });
    if server.is_ok() {
        let _ = io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line));
    }
    process::exit(0)
}

fn serve<G: Simulation>(mut lines: impl Iterator<Item = String>) -> io::Result<()> {
    reply(&())?;
    let greeting: Greeting = serde_json::from_str(&lines.next().unwrap_or_default())?;
    let content =
        Content::new().with_behaviour(Behaviour::new(greeting.behaviour).unwrap_or_default());
    let content =
        greeting.files.into_iter().fold(content, |all, (name, text)| all.with_file(name, text));
    let subject = Subject::<G>::load(content).map_err(|error| error.to_string());
    reply(&subject.as_ref().map(|subject| G::rules_id(&subject.rules).to_string()))?;
    let subject = subject.map_err(io::Error::other)?;
    let (checks, probe) = (Checks { enabled: Vec::new(), second_process: None }, Probe::default());
    let mut trial = Trial::new(&subject, &checks, &probe);
    lines.try_for_each(|line| reply(&answer(&mut trial, serde_json::from_str(&line)?)))
}

fn answer<G: Simulation>(trial: &mut Trial<'_, G>, request: Request) -> Answer {
    let case = Case::new::<G>(request.setup, request.inputs.into_iter().map(Frame::new).collect());
    let trace = match trial.examine(&case, &[]) {
        Ok(trace) => trace,
        Err(Stop::Found(found)) => {
            return Answer::Failed { frame: found.frame, message: found.message };
        }
        Err(Stop::Unable(error)) => {
            return Answer::Failed { frame: None, message: error.to_string() };
        }
    };
    let mut pairs = trace.seen.iter().zip(request.fingerprints);
    pairs.position(|(seen, expected)| fingerprint(seen) != expected).map_or(
        Answer::Same,
        |played| {
            let seen = &trace.seen[played];
            Answer::Differs { played, state: seen.state.clone(), output: output(seen) }
        },
    )
}

fn reply(answer: &impl Serialize) -> io::Result<()> {
    let mut out = io::stdout().lock();
    writeln!(out, "\n{MARK}{}", json(answer))?;
    out.flush()
}

/// Events, cues and the outcome in the only form that can cross between processes.
fn output<G: Simulation>(seen: &Seen<G>) -> Vec<String> {
    let events = seen.events.iter().map(|event| format!("{event:?}"));
    let cues = seen.cues.iter().map(|cue| format!("{cue:?}"));
    events.chain(cues).chain(seen.outcome.iter().map(ToString::to_string)).collect()
}

fn fingerprint<G: Simulation>(seen: &Seen<G>) -> u64 {
    let digest = Digest::of(&[&seen.state, output(seen).join("\n").as_bytes()].concat());
    u64::from_le_bytes(*digest.as_bytes().first_chunk().expect("a digest has 32 bytes"))
}
