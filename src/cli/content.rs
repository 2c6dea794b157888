//! `check`, `schema`, `test` and `new`.

use std::path::PathBuf;

use clap::Subcommand;

use super::{Console, Failure, Games, Job, Status, read_content};
use crate::{BuildError, Content, Digest, Simulation};

#[derive(Subcommand)]
pub(super) enum Command {
    /// Report every error and warning in content
    #[command(after_help = "Example:\n  hitstop check content/")]
    Check {
        /// A folder or a file of content
        path: PathBuf,
    },
}

impl Command {
    pub(super) fn run<S: Games>(self, console: &Console) -> Result<Status, Failure> {
        let Self::Check { path } = self;
        let content = read_content(&path)?;
        let id = S::for_content(&content, RulesId(&content)).map_err(Failure::finding)?;
        console.result(&serde_json::json!({ "rules_id": id }), format_args!("rules id {id}"));
        Ok(Status::Well)
    }
}

struct RulesId<'a>(&'a Content);

impl Job for RulesId<'_> {
    type Output = Result<Digest, BuildError>;

    fn run<G: Simulation>(self) -> Self::Output {
        G::load(self.0).map(|rules| G::rules_id(&rules))
    }
}
