//! Verifying and ranking replays.

use hitstop_core::{Digest, Simulation};
use hitstop_replay::{self as replay, Ladder, Ruling, VerifyOptions};

use crate::records::{self, Code, Summary, Verdict};
use crate::{Error, Game, Result};

/// What a ladder accepts beside legal picks and default options.
#[derive(Clone, Debug, Default)]
#[expect(clippy::exhaustive_structs, reason = "each binding must be made to pass on a new field")]
pub struct Allowances {
    /// Picks, in any case.
    pub picks: Vec<String>,
    /// Game options, each with one value or, for `None`, with any.
    pub game_options: Vec<(String, Option<String>)>,
    /// Lifts the limit on the work of a match that is longer than an hour.
    pub trusted: bool,
}

/// What verifying a replay found, or what ranking a match's uploads did.
#[derive(Clone, Debug)]
pub struct Report(Finding);

#[derive(Clone, Debug)]
enum Finding {
    Verified(Box<replay::Report>),
    Ruled(Ruling),
}

impl Report {
    pub(crate) fn verify<G: Simulation>(file: &[u8], pinned: Option<&Game>) -> Result<Self> {
        let mut options = VerifyOptions::<G>::new();
        if let Some(game) = pinned {
            options = options.with_content(game.content().clone())?;
        }
        let report = options.verify(file).map_err(|cause| Error::new(Code::Io, cause))?;
        Ok(Self(Finding::Verified(Box::new(report))))
    }

    pub(crate) fn rank<G: Simulation>(
        game: &Game,
        uploads: &[(&str, &[u8])],
        allowed: &Allowances,
    ) -> Result<Vec<Self>> {
        let mut ladder = Ladder::<G>::new(game.content().clone())?.with_trusted(allowed.trusted);
        for pick in &allowed.picks {
            ladder = ladder.with_pick(pick);
        }
        for (name, value) in &allowed.game_options {
            ladder = ladder.with_option(name, value.as_deref());
        }
        let judge =
            |&(name, file)| ladder.judge(name, file).map_err(|cause| Error::new(Code::Io, cause));
        let judged = uploads.iter().map(judge).collect::<Result<Vec<_>>>()?;
        Ok(Ruling::all(judged).into_iter().map(|ruling| Self(Finding::Ruled(ruling))).collect())
    }

    /// Whether it is of a match that [ranking](Game::rank) has accepted.
    pub fn is_ranked(&self) -> bool {
        matches!(&self.0, Finding::Ruled(ruling) if ruling.result().is_some())
    }

    /// The verdict and the result.
    pub fn summary(&self) -> Summary {
        Summary {
            verdict: match self.details().verdict {
                replay::Verdict::Valid => Verdict::Valid,
                replay::Verdict::Incomplete => Verdict::Incomplete,
                replay::Verdict::Diverged => Verdict::Diverged,
                replay::Verdict::Corrupt => Verdict::Corrupt,
                replay::Verdict::OtherRules => Verdict::OtherRules,
                _ => Verdict::Unsupported,
            },
            frames: self.details().frames,
            has_outcome: self.details().result.is_some(),
            winners: records::winners(self.details().result.as_ref()),
        }
    }

    /// Why it is not valid. It may quote the file, so escape it for a terminal or a page.
    pub fn message(&self) -> Option<&str> {
        self.details().message.as_deref()
    }

    /// The hash of the state after the frames that matched, if even the start state did.
    pub fn final_hash(&self) -> Option<Digest> {
        self.details().final_hash
    }

    /// The match's seed, which a reader of JSON may round.
    pub fn seed(&self) -> Option<u64> {
        Some(self.details().header.as_ref()?.setup.seed)
    }

    /// All of it, as `hitstop verify --json` prints it, with `--ranked` for a ranking.
    pub fn to_json(&self) -> String {
        let json = match &self.0 {
            Finding::Verified(report) => serde_json::to_string(report),
            Finding::Ruled(ruling) => serde_json::to_string(ruling),
        };
        json.expect("a report has only text for keys")
    }

    pub(crate) fn game(&self) -> Option<&str> {
        Some(&self.details().header.as_ref()?.game)
    }

    fn details(&self) -> &replay::Report {
        match &self.0 {
            Finding::Verified(report) => report,
            Finding::Ruled(ruling) => ruling.best().report(),
        }
    }
}
