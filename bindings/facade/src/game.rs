//! Loaded content.

use std::fmt;
use std::sync::Arc;

use hitstop_content::Diagnostics;
use hitstop_core::{Content, Digest, Player};

use crate::games::{Kind, Role, Typed};
use crate::names::Names;
use crate::records::{Code, NameKind};
use crate::{Allowances, Error, Exposed, Match, Options, Port, Report, Result, Route};

/// Content that has loaded, from which matches start. Cloning shares it.
#[derive(Clone)]
pub struct Game(Arc<Loaded>);

struct Loaded {
    kind: &'static dyn Kind,
    content: Content,
    warnings: Diagnostics,
    names: Names,
    players: u8,
    tick_rate: u32,
    rules_id: Digest,
}

impl Game {
    pub(crate) fn new<G: Exposed>(
        content: Content,
        rules: &G::Rules,
        warnings: Diagnostics,
    ) -> Self {
        Self(Arc::new(Loaded {
            kind: Typed::<G>::KIND,
            content,
            warnings,
            names: Names::new::<G>(rules),
            players: G::players(rules),
            tick_rate: G::tick_rate(rules),
            rules_id: G::rules_id(rules),
        }))
    }

    /// The game's name in replays and handshakes, such as `fighter`.
    pub fn name(&self) -> &'static str {
        self.0.kind.name()
    }

    /// How many players a match has.
    pub fn players(&self) -> u32 {
        self.0.players.into()
    }

    /// Ticks a second.
    pub fn tick_rate(&self) -> u32 {
        self.0.tick_rate
    }

    /// A hash of everything in the content that can affect play.
    pub fn rules_id(&self) -> Digest {
        self.0.rules_id
    }

    /// What may go wrong with the content.
    pub fn warnings(&self) -> &Diagnostics {
        &self.0.warnings
    }

    /// The names of one kind. A name's id is its place.
    pub fn names(&self, kind: NameKind) -> &[String] {
        self.0.names.list(kind)
    }

    /// A name's id. A tag's name may be in any case.
    pub fn find(&self, kind: NameKind, name: &str) -> Result<i32> {
        self.0.names.find(kind, name)
    }

    /// Whether a tag is another or below it, as `GameplayCue.Hit.Counter` is below
    /// `GameplayCue.Hit`.
    pub fn is_under(&self, tag: i32, ancestor: i32) -> bool {
        self.0.names.is_under(tag, ancestor)
    }

    /// A fighter's characters with their moves and `presentation` tables, as JSON. It is made anew
    /// on each call.
    pub fn roster(&self) -> Option<String> {
        self.0.kind.roster(self)
    }

    /// Each file's name and text, in name order.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.content.files()
    }

    /// A session with every player on this machine.
    pub fn offline(&self, options: &Options) -> Result<Match> {
        self.0.kind.offline(self, options)
    }

    /// A session that waits for guests to [join](Self::join), until there are that many `machines`.
    ///
    /// Without `locals`, a machine takes a share of the players that no other claims.
    pub fn host(
        &self,
        options: &Options,
        port: Port<'_>,
        machines: u32,
        locals: &[u32],
    ) -> Result<Match> {
        let too_many = |_| Error::new(Code::Setup, format!("{machines} machines are too many"));
        let role = Role::Host(machines.try_into().map_err(too_many)?, self.some_players(locals)?);
        self.0.kind.connect(self, options, port.open(options)?, role)
    }

    /// A session that joins a [host](Self::host). Two machines that join each other need no host.
    pub fn join(&self, options: &Options, route: Route<'_>, locals: &[u32]) -> Result<Match> {
        let (locals, (wire, remote)) = (self.some_players(locals)?, route.open(options)?);
        self.0.kind.connect(self, options, wire, Role::Guest(remote, locals))
    }

    /// A session that watches a match of this game. The content that is played comes with the
    /// stream, so take names from [`Match::game`].
    pub fn watch(&self, options: &Options, route: Route<'_>) -> Result<Match> {
        let (wire, remote) = route.open(options)?;
        self.0.kind.connect(self, options, wire, Role::Spectator(remote))
    }

    /// A match for a host that has netcode of its own. Of the options, it takes the seed, picks,
    /// names, game options, labels, `endless` and start state.
    pub fn stepped(&self, options: &Options) -> Result<Match> {
        self.0.kind.stepped(self, options)
    }

    /// Verifies a replay by playing it with this content, whatever it holds itself.
    pub fn verify(&self, replay: &[u8]) -> Result<Report> {
        self.0.kind.verify(replay, Some(self))
    }

    /// Decides which of some named uploads count on a ladder, as `hitstop verify --ranked` does.
    /// There is one report for each match, however many uploads it has.
    pub fn rank(&self, uploads: &[(&str, &[u8])], allowed: &Allowances) -> Result<Vec<Report>> {
        self.0.kind.rank(self, uploads, allowed)
    }

    pub(crate) fn content(&self) -> &Content {
        &self.0.content
    }

    pub(crate) fn some_players(&self, indices: &[u32]) -> Result<Vec<Player>> {
        indices.iter().map(|&index| self.player(index)).collect()
    }

    pub(crate) fn player(&self, index: u32) -> Result<Player> {
        let players = self.0.players;
        let unknown = || format!("there is no player {index}: the {players} players count from 0");
        Player::all(players)
            .nth(index as usize)
            .ok_or_else(|| Error::new(Code::Argument, unknown()))
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Game").field(&self.name()).field(&self.0.rules_id).finish()
    }
}
