//! `verify`.

mod batch;
mod ranked;
mod tally;

use std::any::Any;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use clap::Args;

use self::batch::Batch;
use self::ranked::Ranking;
use self::tally::Tally;
use super::open::{Tee, Trust};
use crate::cli::{Console, Failure, Games, Job, Status, read_content};
use crate::replay::{Header, ReadError, Report, VerifyOptions};
use crate::{Content, Simulation};

#[derive(Args)]
pub(in crate::cli) struct Arguments {
    #[command(flatten)]
    batch: Batch,
    /// Play every replay by this content, and accept only those of its rules
    #[arg(long, value_name = "PATH")]
    content: Option<PathBuf>,
    /// Also fail a match that was abandoned, desynced or begun from a declared state
    #[arg(long)]
    require_result: bool,
    #[command(flatten)]
    ranking: Ranking,
    #[command(flatten)]
    trust: Trust,
}

impl Arguments {
    pub(super) fn run<S: Games>(self, console: &Console) -> Result<Status, Failure> {
        let Some(path) = &self.content else {
            let games = AnyGame { trust: self.trust, options: Mutex::default() };
            return self.verify(console, |file| games.verify::<S>(file));
        };
        let content = read_content(path)?;
        S::for_content(&content, Pinned { arguments: &self, content: &content, console })
    }

    fn verify(
        &self,
        console: &Console,
        verify: impl Fn(File) -> io::Result<Report> + Sync,
    ) -> Result<Status, Failure> {
        let mut tally = Tally::new(self.require_result);
        let print = |path: &Path, report| tally.add(console, path, report);
        let unread = self.batch.run(console, |_, file| verify(file), print)?;
        Ok(tally.finish(console, unread))
    }
}

/// Verifies by the content of `--content`.
struct Pinned<'a> {
    arguments: &'a Arguments,
    content: &'a Content,
    console: &'a Console,
}

impl Job for Pinned<'_> {
    type Output = Result<Status, Failure>;

    fn run<G: Simulation>(self) -> Self::Output {
        let Arguments { batch, ranking, trust, .. } = self.arguments;
        if ranking.ranked {
            return ranking.run::<G>(self.content, *trust, batch, self.console);
        }
        let options = VerifyOptions::<G>::new().with_trusted(trust.trusted);
        let options = options.with_content(self.content.clone()).map_err(Failure::finding)?;
        self.arguments.verify(self.console, |file| options.verify(file))
    }
}

/// Verifies each replay by its own content, in the game that it names.
struct AnyGame {
    trust: Trust,
    /// Each game's [`VerifyOptions`], shared so that the same content is compiled once.
    options: Mutex<BTreeMap<&'static str, Box<dyn Any + Send>>>,
}

impl AnyGame {
    fn verify<S: Games>(&self, file: File) -> io::Result<Report> {
        let mut source = Tee::new(file);
        match Header::read(&mut source) {
            Ok(header) => S::for_name(&header.game, Verify(self, &mut source.rewind())),
            Err(ReadError::Rejected(rejection)) => Ok(rejection.into()),
            Err(error) => Err(io::Error::other(error)),
        }
    }

    fn options<G: Simulation>(&self) -> VerifyOptions<G> {
        let mut games = self.options.lock().unwrap_or_else(PoisonError::into_inner);
        let new = || Box::new(VerifyOptions::<G>::new().with_trusted(self.trust.trusted)) as _;
        let options = games.entry(G::NAME).or_insert_with(new);
        options.downcast_ref::<VerifyOptions<G>>().expect("games have distinct names").clone()
    }
}

struct Verify<'a>(&'a AnyGame, &'a mut dyn Read);

impl Job for Verify<'_> {
    type Output = io::Result<Report>;

    fn run<G: Simulation>(self) -> Self::Output {
        self.0.options::<G>().verify(self.1)
    }
}
