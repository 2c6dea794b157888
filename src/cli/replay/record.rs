//! `record`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::report::{clock, count};
use crate::cli::{Console, Failure, Games, Job, MatchArgs, OutputFile, Status, escape};
use crate::replay::{Ending, Recording};
use crate::{Content, Player, Simulation, SimulationExt};

#[derive(Args)]
pub(in crate::cli) struct Arguments {
    /// The replay to write
    #[arg(short, long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    start: MatchArgs,
    /// A player's name; repeat it for each player, in order
    #[arg(long = "name", value_name = "NAME")]
    names: Vec<String>,
    /// Store every frame's state, for hunting a divergence
    #[arg(long)]
    every_state: bool,
}

impl Arguments {
    pub(super) fn run<S: Games>(self, console: &Console) -> Result<Status, Failure> {
        let content = self.start.content::<S>()?;
        S::for_content(&content, Record { arguments: self, content: &content, console })
    }
}

struct Record<'a> {
    arguments: Arguments,
    content: &'a Content,
    console: &'a Console,
}

impl Job for Record<'_> {
    type Output = Result<Status, Failure>;

    fn run<G: Simulation>(self) -> Self::Output {
        let Arguments { out, start, names, every_state } = &self.arguments;
        let (rules, setup) = start.load::<G>(self.content)?;
        let (players, tick_rate) = (G::players(&rules), G::tick_rate(&rules));
        if names.len() > usize::from(players) {
            let cause = format!("--name is given {} times for {players} players", names.len());
            return Err(Failure::could_not_run(cause));
        }
        let mut game = G::new(&rules, &setup).map_err(Failure::could_not_run)?;
        let mut file = OutputFile::create(out)?;
        let recording = Recording::new(self.content, &setup).with_names(names);
        let mut recorder =
            recording.with_every_state(*every_state).start(file.handle()?, &rules, &game);
        if recorder.error().is_none() {
            file.show_if_new()?;
        }

        let mut bots: Vec<_> =
            Player::all(players).map(|it| game.bot_or_masher(it, setup.seed)).collect();
        let limit = start.frame_limit(tick_rate);
        let progress = self.console.progress(limit.into(), "frames");
        let (mut frames, mut inputs) = (0, Vec::new());
        while frames < limit && (start.frames.is_some() || game.outcome().is_none()) {
            inputs.clear();
            inputs.extend(bots.iter_mut().map(|bot| bot.input(&game)));
            game.step(&inputs);
            recorder.record(&inputs, &game);
            frames += 1;
            if frames.is_multiple_of(4096) {
                progress.set_position(frames.into());
            }
        }
        drop(progress);

        let ending = if game.outcome().is_some() { Ending::Result } else { Ending::Stopped };
        recorder.finish(ending).map_err(|error| Failure::io("write", out, &error))?;
        self.console.make_way_for(&file);
        file.commit()?;
        self.print(&game, frames, tick_rate, ending);
        Ok(Status::Well)
    }
}

impl Record<'_> {
    fn print(&self, game: &impl Simulation, frames: u32, tick_rate: u32, ending: Ending) {
        let (file, hash) = (self.arguments.out.display().to_string(), game.state_hash());
        let result = game.outcome();
        let object = json!({
            "file": file, "frames": frames, "final_hash": hash,
            "ended": ending.name(), "result": result,
        });
        let (length, time) = (count(frames.into(), "frame"), clock(frames, tick_rate));
        let result = result.map_or("stopped without a result".into(), |result| result.to_string());
        let line = format!("{file}: {length} ({time}), {result}, final hash {hash:.16}");
        self.console.result(&object, escape(line));
    }
}
