//! The flags that start a match.

use std::path::{Path, PathBuf};

use clap::Args;

use super::{Failure, Games, output_file};
use crate::content::Files;
use crate::{Content, Setup, Simulation};

/// No match lasts longer.
const MAX_SECONDS: u64 = 24 * 60 * 60;
/// Without `--frames`, a match that has no result by now is stopped.
const PATIENCE_SECONDS: u32 = 15 * 60;

#[derive(Args, Clone, Debug)]
pub(super) struct MatchArgs {
    /// Seeds the bots and every random draw
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub(super) seed: u64,
    /// A folder or a file of content, instead of the built-in game
    #[arg(long, value_name = "PATH")]
    pub(super) content: Option<PathBuf>,
    /// Each player's character, in order
    #[arg(long, value_name = "A,B", value_delimiter = ',', num_args = 1..)]
    pub(super) characters: Vec<String>,
    /// Play on, round after round, for exactly this many frames
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub(super) frames: Option<u32>,
    /// Text for the replay that does not affect play, such as a ladder's ticket; may be repeated
    #[arg(long = "label", value_name = "NAME=VALUE", value_parser = name_and_value)]
    pub(super) labels: Vec<(String, String)>,
}

impl MatchArgs {
    /// The content that `--content` names, or the program's own.
    pub(super) fn content<S: Games>(&self) -> Result<Content, Failure> {
        self.content.as_deref().map_or_else(|| Ok(S::default_content()), read_content)
    }

    /// The setup that the flags ask for, unchecked.
    pub(super) fn setup(&self) -> Setup {
        let mut setup = Setup::new(self.seed)
            .with_picks(self.characters.iter().map(|name| name.trim()))
            .with_endless(self.frames.is_some());
        setup.labels.extend(self.labels.iter().cloned());
        setup
    }

    /// The frame at which a match of bots stops, whatever its state.
    pub(super) fn frame_limit(&self, tick_rate: u32) -> u32 {
        self.frames.unwrap_or(PATIENCE_SECONDS * tick_rate)
    }

    /// Compiles the content, and checks that the flags make a match of it.
    pub(super) fn load<G: Simulation>(
        &self,
        content: &Content,
    ) -> Result<(G::Rules, Setup), Failure> {
        let rules = G::load(content).map_err(Failure::finding)?;
        let (players, given) = (G::players(&rules), self.characters.len());
        if given > usize::from(players) {
            let cause = format!("--characters names {given}, but the game has {players} players");
            return Err(Failure::could_not_run(cause));
        }
        let most = MAX_SECONDS * u64::from(G::tick_rate(&rules));
        if self.frames.is_some_and(|frames| u64::from(frames) > most) {
            let cause = format!("--frames is past the limit of 24 hours ({most} frames)");
            return Err(Failure::could_not_run(cause));
        }
        let setup = self.setup();
        if setup.labels.len() < self.labels.len() {
            return Err(Failure::could_not_run("--label is given twice for one name"));
        }
        setup.check_labels().map_err(|why| Failure::could_not_run(format!("--label: {why}")))?;
        G::new(&rules, &setup).map_err(Failure::could_not_run)?;
        Ok((rules, setup))
    }
}

/// Reads a flag's `NAME=VALUE`.
fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("it is not NAME=VALUE")?;
    Ok((name.into(), value.into()))
}

/// Reads a folder or a file of content. A path that cannot be read is exit 2, and a file that is
/// not content is exit 1. No output of this run can then replace its files.
pub(super) fn read_content(path: &Path) -> Result<Content, Failure> {
    let files = Files::read(path).map_err(Failure::could_not_run)?;
    files.paths().for_each(|path| output_file::spare(path, "the content"));
    files.into_content().map_err(Failure::finding)
}
