//! The games of one library. This is where their types are erased.

use std::fmt;
use std::marker::PhantomData;
use std::path::Path;

use hitstop_content::arena::Arena;
use hitstop_content::{Diagnostics, Files};
use hitstop_core::{Content, Player};
use hitstop_fighter::Fighter;
use hitstop_replay::{ReadError, Replay};
use hitstop_rollback::{Address, Session};

use crate::driver::{PlaybackDriver, SessionDriver, SteppedDriver};
use crate::network::Wire;
use crate::records::Code;
use crate::{Allowances, Error, Exposed, Game, Match, Options, Report, Result};

/// The games that a library can play. The first is the default.
#[derive(Clone)]
pub struct Games(Vec<&'static dyn Kind>);

impl Games {
    /// The fighter and the arena, which between them play all content that needs no Rust.
    pub fn stock() -> Self {
        Self::of::<Fighter>().with::<Arena>()
    }

    /// One game.
    pub fn of<G: Exposed>() -> Self {
        Self(vec![Typed::<G>::KIND])
    }

    /// Adds a game. Content goes to the first that [claims](Exposed::claims) it.
    #[must_use]
    pub fn with<G: Exposed>(mut self) -> Self {
        self.0.push(Typed::<G>::KIND);
        self
    }

    /// Loads the default game's own content.
    pub fn built_in(&self) -> Result<Game> {
        let (kind, content) = (self.0[0], self.0[0].default_content());
        let diagnostics = kind.diagnose(&content);
        kind.load(content, diagnostics)
    }

    /// Loads a folder or a file of content.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Game> {
        self.load(Files::read(path).map_err(|cause| Error::new(Code::Io, cause))?)
    }

    /// Loads content from anywhere, such as an engine's assets.
    pub fn load(&self, files: Files) -> Result<Game> {
        let Some(draft) = files.draft() else { return Err(files.report(None).into()) };
        let kind = self.find(|kind| kind.claims(draft));
        let diagnostics = files.report(Some(&kind.diagnose(draft)));
        kind.load(draft.clone(), diagnostics)
    }

    /// Opens a replay at its start.
    pub fn playback(&self, file: &[u8]) -> Result<Match> {
        let replay = Replay::read(file).map_err(|error| match error {
            ReadError::Rejected(rejection) => rejection.into(),
            other => Error::new(Code::Replay, other),
        })?;
        self.find(|kind| kind.name() == replay.header().game).playback(replay, file)
    }

    /// Verifies a replay under the rules inside it. A bad replay is a verdict, not an error.
    pub fn verify(&self, replay: &[u8]) -> Result<Report> {
        // Another game's replay is refused at its header, which then says whose it is.
        let report = self.0[0].verify(replay, None)?;
        match self.0[1..].iter().find(|kind| report.game() == Some(kind.name())) {
            Some(kind) => kind.verify(replay, None),
            None => Ok(report),
        }
    }

    /// The default game stands in for a missing one, and its own checks then say what is wrong.
    fn find(&self, fits: impl Fn(&dyn Kind) -> bool) -> &'static dyn Kind {
        self.0.iter().copied().find(|kind| fits(*kind)).unwrap_or(self.0[0])
    }
}

impl fmt::Debug for Games {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.iter().map(|kind| kind.name())).finish()
    }
}

/// A machine's part in a session.
pub(crate) enum Role {
    /// With the number of machines, and its own players.
    Host(u8, Vec<Player>),
    Guest(Address, Vec<Player>),
    Spectator(Address),
}

/// Everything that needs a game's type.
pub(crate) trait Kind: Sync {
    fn name(&self) -> &'static str;
    fn default_content(&self) -> Content;
    fn claims(&self, content: &Content) -> bool;
    fn diagnose(&self, content: &Content) -> Diagnostics;
    fn load(&self, content: Content, diagnostics: Diagnostics) -> Result<Game>;
    fn roster(&self, game: &Game) -> Option<String>;
    fn offline(&self, game: &Game, options: &Options) -> Result<Match>;
    fn connect(&self, game: &Game, options: &Options, wire: Wire, role: Role) -> Result<Match>;
    fn stepped(&self, game: &Game, options: &Options) -> Result<Match>;
    fn playback(&self, replay: Replay, file: &[u8]) -> Result<Match>;
    fn verify(&self, replay: &[u8], pinned: Option<&Game>) -> Result<Report>;
    fn rank(
        &self,
        game: &Game,
        uploads: &[(&str, &[u8])],
        allowed: &Allowances,
    ) -> Result<Vec<Report>>;
}

pub(crate) struct Typed<G>(PhantomData<fn() -> G>);

impl<G: Exposed> Typed<G> {
    pub(crate) const KIND: &'static dyn Kind = &Self(PhantomData);
}

impl<G: Exposed> Kind for Typed<G> {
    fn name(&self) -> &'static str {
        G::NAME
    }

    fn default_content(&self) -> Content {
        G::default_content()
    }

    fn claims(&self, content: &Content) -> bool {
        G::claims(content)
    }

    fn diagnose(&self, content: &Content) -> Diagnostics {
        G::diagnose(content)
    }

    fn load(&self, content: Content, diagnostics: Diagnostics) -> Result<Game> {
        if diagnostics.has_errors() {
            return Err(diagnostics.into());
        }
        let rules = G::load(&content)?;
        Ok(Game::new::<G>(content, &rules, diagnostics))
    }

    fn roster(&self, game: &Game) -> Option<String> {
        G::roster(&G::load(game.content()).ok()?)
    }

    fn offline(&self, game: &Game, options: &Options) -> Result<Match> {
        let session = Session::offline(game.content(), &options.setup(), &options.settings())?;
        Match::new(None, |frame| Ok(SessionDriver::<G>::new(session, game, frame)))
    }

    fn connect(&self, game: &Game, options: &Options, wire: Wire, role: Role) -> Result<Match> {
        let (content, setup, settings) = (game.content(), &options.setup(), &options.settings());
        let Wire { transport, pump } = wire;
        let session = match role {
            Role::Host(machines, locals) => {
                Session::host(content, setup, settings, transport, machines, &locals)?
            }
            Role::Guest(host, locals) => {
                Session::join(content, setup, settings, transport, host, &locals)?
            }
            Role::Spectator(host) => Session::watch(settings, transport, host),
        };
        Match::new(pump, |frame| Ok(SessionDriver::<G>::new(session, game, frame)))
    }

    fn stepped(&self, game: &Game, options: &Options) -> Result<Match> {
        Match::new(None, |frame| SteppedDriver::<G>::new(game, options, frame))
    }

    fn playback(&self, replay: Replay, file: &[u8]) -> Result<Match> {
        Match::new(None, |frame| PlaybackDriver::<G>::new(replay, file, frame))
    }

    fn verify(&self, replay: &[u8], pinned: Option<&Game>) -> Result<Report> {
        Report::verify::<G>(replay, pinned)
    }

    fn rank(
        &self,
        game: &Game,
        uploads: &[(&str, &[u8])],
        allowed: &Allowances,
    ) -> Result<Vec<Report>> {
        Report::rank::<G>(game, uploads, allowed)
    }
}
