//! Being the other process: answering requests instead of fuzzing.

use std::any::type_name;
use std::io::{self, Write};
use std::sync::mpsc;
use std::{env, process};

use hitstop_core::{Behaviour, Content, Simulation};
use serde::Serialize;

use super::dialect::Dialect;
use super::protocol::{
    Answer, GAME_VARIABLE, Greeting, Hello, MARK, Request, TYPE_VARIABLE, fingerprint, output,
};
use crate::Case;
use crate::case::{Frame, json};
use crate::trial::{Checks, Stop, Subject, Trial};
use crate::watch::{Probe, catch, game_thread};

/// Whether a fuzzer started this process.
pub(crate) fn is_second_process() -> bool {
    env::var_os(TYPE_VARIABLE).is_some()
}

/// In a process that was started for `G`, answers requests and never returns.
pub(crate) fn serve_if_asked<G: Simulation>() {
    let names = |variable, name| env::var_os(variable).is_some_and(|value| value == name);
    if !names(TYPE_VARIABLE, type_name::<G>()) && !names(GAME_VARIABLE, G::NAME) {
        return;
    }
    // This thread only listens, so that the process ends with its parent even if the game hangs.
    let (sender, lines) = mpsc::channel();
    let server = game_thread().spawn(move || {
        let _ = catch(|| serve::<G>(lines.into_iter()));
        process::exit(1)
    });
    let mut requests = io::stdin().lines().map_while(Result::ok);
    match server {
        Ok(_) => drop(requests.try_for_each(|line| sender.send(line))),
        // WebAssembly has no threads.
        Err(_) => drop(serve::<G>(requests)),
    }
    process::exit(0)
}

fn serve<G: Simulation>(mut lines: impl Iterator<Item = String>) -> io::Result<()> {
    reply(&Hello::Some(Behaviour::LATEST.number()))?;
    let greeting: Greeting = serde_json::from_str(&lines.next().unwrap_or_default())?;
    let content =
        Content::new().with_behaviour(Behaviour::new(greeting.behaviour).unwrap_or_default());
    let content =
        greeting.files.into_iter().fold(content, |all, (name, text)| all.with_file(name, text));
    let subject = Subject::<G>::load(content).map_err(|error| error.to_string());
    reply(&subject.as_ref().map(|subject| G::rules_id(&subject.rules).to_string()))?;
    let subject = subject.map_err(io::Error::other)?;
    let (checks, probe) = (Checks::default(), Probe::default());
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
    let own = Dialect::default();
    let mut pairs = trace.seen.iter().zip(request.fingerprints);
    pairs.position(|(seen, expected)| fingerprint(seen, &own) != expected).map_or(
        Answer::Same,
        |played| {
            let seen = &trace.seen[played];
            Answer::Differs { played, state: seen.state.clone(), output: output(seen, &own) }
        },
    )
}

fn reply(answer: &impl Serialize) -> io::Result<()> {
    let mut out = io::stdout().lock();
    writeln!(out, "\n{MARK}{}", json(answer))?;
    out.flush()
}
