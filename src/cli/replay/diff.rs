//! `diff`.

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;
use serde_json::json;

use super::open::{Opened, Trust};
use super::report::{FieldsJson, count, fields_text};
use crate::cli::{Console, Failure, Games, Job, Status, escape};
use crate::replay::{Playback, Replay, diff};
use crate::{Player, Simulation};

#[derive(Args)]
pub(in crate::cli) struct Arguments {
    /// The first replay, whose values are "here"
    #[arg(value_name = "A")]
    here: PathBuf,
    /// The second replay, whose values are "there"
    #[arg(value_name = "B")]
    there: PathBuf,
    #[command(flatten)]
    trust: Trust,
}

impl Arguments {
    pub(super) fn run<S: Games>(self, console: &Console) -> Result<Status, Failure> {
        let here = Opened::new(&self.here, self.trust)?;
        let there = Opened::new(&self.there, self.trust)?;
        let damage = here.note_damage(console).max(there.note_damage(console));
        let job = Compare { here: &here, there: &there, console };
        Ok(S::for_name(&here.game_name(), job)?.max(damage))
    }
}

#[derive(Default, Serialize)]
struct Findings<'a> {
    same: bool,
    /// The first frame whose inputs or state differ.
    frame: Option<u32>,
    input_frame: Option<u32>,
    state_frame: Option<u32>,
    header: Vec<Mismatch>,
    inputs: Vec<Mismatch>,
    #[serde(flatten)]
    fields: Option<FieldsJson<'a>>,
}

#[derive(Serialize)]
struct Mismatch {
    field: String,
    here: String,
    there: String,
}

impl Mismatch {
    fn line(&self) -> String {
        escape(format_args!("{}: {} here, {} there", self.field, self.here, self.there))
    }
}

struct Compare<'a> {
    here: &'a Opened,
    there: &'a Opened,
    console: &'a Console,
}

impl Job for Compare<'_> {
    type Output = Result<Status, Failure>;

    fn run<G: Simulation>(self) -> Self::Output {
        let (a, b) = (&self.here.replay, &self.there.replay);
        let header = header_mismatches(a, b);
        let lines = header.iter().map(Mismatch::line).collect();
        if a.header().game != b.header().game {
            return Ok(self.print(Findings { header, ..Findings::default() }, lines));
        }
        let (mut here, mut there) = (self.here.playback::<G>()?, self.there.playback::<G>()?);
        let found = diff(&mut here, &mut there).map_err(|why| Failure::finding(escape(why)))?;
        let divergence = found.divergence.as_ref();
        let findings = Findings {
            same: header.is_empty() && found.frame().is_none(),
            frame: found.frame(),
            input_frame: found.input_frame,
            state_frame: divergence.map(|found| found.frame),
            header,
            inputs: found.input_frame.map_or(Vec::new(), |at| input_mismatches(&here, &there, at)),
            fields: divergence.map(FieldsJson::new),
        };
        let [first, second] = [self.here, self.there].map(|it| escape(it.path.display()));
        let sides = format!("here is {first}, there is {second}");
        let states = divergence.map(|found| format!("{found}{}", fields_text(found, &sides)));
        let lines = [lines, frame_lines(&findings, states, found.common_frames)].concat();
        Ok(self.print(findings, lines))
    }
}

impl Compare<'_> {
    fn print(&self, findings: Findings<'_>, lines: Vec<String>) -> Status {
        self.console.result(&findings, lines.join("\n"));
        Status::finding_if(!findings.same)
    }
}

/// What there is to say about inputs and states, the earlier first.
fn frame_lines(findings: &Findings<'_>, states: Option<String>, common: u32) -> Vec<String> {
    let frames = count(common.into(), "frame");
    let inputs = findings.input_frame.map(|frame| {
        let players = findings.inputs.iter().map(|input| format!("\n  {}", input.line()));
        format!("the inputs first differ at frame {frame}{}", players.collect::<String>())
    });
    match (inputs, states) {
        (None, None) if findings.same => vec![format!("the same inputs and states for {frames}")],
        (None, None) => vec![format!("the same inputs and states for the {frames} that both have")],
        (Some(inputs), None) => vec![inputs, "the states are the same throughout".into()],
        (None, Some(states)) => vec![states, "the inputs are the same throughout".into()],
        (Some(inputs), Some(states)) if findings.state_frame < findings.input_frame => {
            vec![states, inputs]
        }
        (Some(inputs), Some(states)) => vec![inputs, states],
    }
}

/// Names, labels and endings are left out: they are no part of what was played.
fn header_mismatches(a: &Replay, b: &Replay) -> Vec<Mismatch> {
    let facts = |replay: &Replay| {
        let (header, setup) = (replay.header(), &replay.header().setup);
        [
            ("game", format!("{} version {}", header.game, header.game_version)),
            ("rules_id", header.rules_id.to_string()),
            ("players", header.players.len().to_string()),
            ("seed", setup.seed.to_string()),
            ("picks", json!(setup.picks).to_string()),
            ("endless", setup.endless.to_string()),
            ("options", json!(setup.options).to_string()),
            ("declared_start", header.declared_start.to_string()),
            ("frames", replay.frames().to_string()),
        ]
    };
    let differing = facts(a).into_iter().zip(facts(b)).filter(|(here, there)| here != there);
    differing
        .map(|((name, here), (_, there))| Mismatch { field: name.into(), here, there })
        .collect()
}

fn input_mismatches<G: Simulation>(a: &Playback<G>, b: &Playback<G>, frame: u32) -> Vec<Mismatch> {
    let words =
        |side: &Playback<G>, input: G::Input| super::inspect::input_text(side.game(), input);
    let pairs = a.replay().inputs(frame).zip(b.replay().inputs(frame));
    let differing = Player::all(Player::MAX_COUNT).zip(pairs).filter(|(_, (a, b))| a != b);
    let mismatch = |(player, (here, there)): (Player, _)| Mismatch {
        field: player.to_string(),
        here: words(a, here),
        there: words(b, there),
    };
    differing.map(mismatch).collect()
}
