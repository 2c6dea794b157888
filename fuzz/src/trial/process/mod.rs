//! Playing a case in another process: a second copy of the running program, or another build.
//!
//! It runs until it reaches a fuzzer for the same game, which then answers requests.

mod child;
mod dialect;
mod protocol;
mod server;

use std::ffi::OsString;
use std::time::Duration;
use std::{env, thread};

use hitstop_core::Simulation;

pub(super) use self::child::Child;
pub(crate) use self::child::Program;
use self::protocol::{Answer, Greeting, Request, fingerprint, output};
pub(crate) use self::server::{is_second_process, serve_if_asked};
use super::straight::{Judge, quoted_or_absent};
use super::{Stop, Trace, Trial};
use crate::{Case, Check};

/// What a program may take to reach its fuzzer.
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

impl<G: Simulation> Trial<'_, G> {
    pub(super) fn other_process(
        &mut self,
        check: Check,
        case: &Case,
        trace: &Trace<G>,
    ) -> Result<(), Stop> {
        let Some(program) = self.checks.programs.get(&check) else { return Ok(()) };
        let mut child = match self.children.remove(&check) {
            Some(child) => child,
            None => self.greet(check, program)?,
        };
        let request = Request {
            setup: case.setup.clone(),
            inputs: case.frames.iter().map(|frame| frame.inputs.clone()).collect(),
            fingerprints: trace.seen.iter().map(|seen| fingerprint(seen, &child.dialect)).collect(),
        };
        let answer = child.ask(&request);
        let answer =
            answer.map_err(|cause| self.finding(format!("the process failed: {cause}")))?;
        let (mut straight, mut has_learnt) = (Vec::new(), false);
        if let Answer::Differs { played, output: other, .. } = &answer
            && let Some(seen) = trace.seen.get(*played)
        {
            straight = output(seen, &child.dialect);
            let mut pairs = straight.iter().zip(other);
            has_learnt = check == Check::Against
                && pairs.any(|(own, other)| child.dialect.learn(own, other));
        }
        self.children.insert(check, child);
        if has_learnt {
            return self.other_process(check, case, trace);
        }
        match answer {
            Answer::Same => Ok(()),
            Answer::Failed { frame, message } => {
                frame.inspect(|&frame| self.probe.enter(frame));
                Err(self.finding(format!("the process failed: {message}")).into())
            }
            Answer::Differs { played, state, output: other } => {
                played.checked_sub(1).inspect(|&frame| self.probe.enter(frame));
                let judge = Judge::new(self, case, trace);
                let seen = trace.seen.get(played);
                let seen =
                    seen.ok_or_else(|| self.finding("the process played too many frames"))?;
                if state != seen.state {
                    let named = judge.name(&state);
                    return Err(judge.differs(played, named, "the state differs").into());
                }
                let same = straight.iter().zip(&other).take_while(|(a, b)| a == b).count();
                let [a, b] = [straight, other].map(|all| quoted_or_absent(all.get(same).cloned()));
                Err(judge.contrast("an event or cue", &a, &b).into())
            }
        }
    }

    fn greet(&self, check: Check, program: &Program) -> Result<Child, Stop> {
        self.probe.begin(check, START_TIME);
        let content = &self.subject.content;
        let files = content.files().map(|(name, text)| (name.into(), text.into())).collect();
        let greeting = Greeting { files, behaviour: content.behaviour().number() };
        let mut child = program.start::<G>()?;
        let rules_id: Result<String, String> =
            child.ask(&greeting).map_err(|cause| program.unreachable(&cause))?;
        match rules_id {
            Ok(id) if id == G::rules_id(&self.subject.rules).to_string() => Ok(child),
            Ok(_) => Err(self.finding("the content has another rules id there").into()),
            Err(cause) => Err(self.finding(format!("the content is refused: {cause}")).into()),
        }
    }
}
