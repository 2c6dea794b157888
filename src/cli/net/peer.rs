//! `peer`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::{Args, value_parser};

use super::live::{Destination, Live, LiveArgs};
use super::room::Visit;
use super::summary::{Summary, require_finished};
use crate::cli::identity::read_identity;
use crate::cli::replay::{clock, count};
use crate::cli::{Console, Failure, Games, Job, MatchArgs, Status, escape};
use crate::replay::Identity;
use crate::rollback::{Address, Lobby, Session, Settings, StartError, Transport, UdpTransport};
use crate::{Content, Player, Setup, Simulation};

#[derive(Args)]
#[command(mut_arg("characters", |it| it.help("This peer's own character, or every player's in order")))]
pub(in crate::cli) struct Arguments {
    /// The address to listen on, such as 0.0.0.0:7001 [default: any free port, for a guest]
    #[arg(long, value_name = "ADDR", required_unless_present_any = ["remote", "server", "room"])]
    #[arg(conflicts_with_all = ["server", "room"])]
    bind: Option<String>,
    /// The host's or the other peer's address or name, and port. Without it, this peer is the host
    #[arg(long, value_name = "ADDR", conflicts_with_all = ["server", "room"])]
    remote: Option<String>,
    /// How many machines play, from 2 to 8 [default: 2, or what the host says]
    #[arg(long, value_name = "N", value_parser = super::machine_count())]
    machines: Option<u8>,
    /// This peer's players, such as 1 or 3,4. Of four on two machines, one number takes 1 and 3, or 2
    /// and 4 [default: a share of those that no peer names]
    #[arg(long = "player", value_name = "N", value_delimiter = ',')]
    #[arg(value_parser = value_parser!(u8).range(1..=i64::from(Player::MAX_COUNT)))]
    players: Vec<u8>,
    #[command(flatten)]
    live: LiveArgs,
    #[command(flatten)]
    start: MatchArgs,
    /// The key that this peer is known by and signs with, from `identity` [default: a new one]
    #[arg(long, value_name = "FILE")]
    identity: Option<PathBuf>,
    /// Keep a silent machine's place for this long, and take back this one's after a crash
    #[arg(long, value_name = "SECONDS", value_parser = value_parser!(u32).range(1..))]
    rejoin: Option<u32>,
    /// Ticks of input delay
    #[arg(long, value_name = "TICKS", default_value_t = 2)]
    delay: u32,
    /// The deepest rollback; 0 is lockstep
    #[arg(long, value_name = "TICKS", default_value_t = 8)]
    window: u32,
    /// Do not let spectators watch at this peer's address
    #[arg(long)]
    no_spectators: bool,
    /// A name for the replay; repeat it for each of this peer's players
    #[arg(long = "name", value_name = "NAME")]
    names: Vec<String>,
    /// Store every frame's state, for hunting a divergence
    #[arg(long)]
    every_state: bool,
}

impl Arguments {
    pub(super) fn run<S: Games>(self, console: &Console) -> Result<Status, Failure> {
        let content = self.start.content::<S>()?;
        S::for_content(&content, Peer { arguments: self, content: &content, console })
    }

    /// The players that `--player` names, if the match has that many machines.
    fn claims(&self, players: u8, machines: Option<u8>) -> Vec<Player> {
        let mut slots: Vec<_> = self.players.iter().map(|number| number - 1).collect();
        if let (4, Some(2), &[slot @ 0..4]) = (players, machines, &slots[..]) {
            slots.push(slot ^ 2);
        }
        slots.into_iter().map(Player::from_index).collect()
    }

    /// The flags with this peer's own characters moved to their players' places.
    fn start_for(&self, locals: &[Player], players: u8) -> MatchArgs {
        let mut start = self.start.clone();
        if (1..=locals.len()).contains(&start.characters.len()) {
            start.characters = vec![String::new(); players.into()];
            for (player, pick) in locals.iter().zip(&self.start.characters) {
                start
                    .characters
                    .get_mut(player.index())
                    .into_iter()
                    .for_each(|it| it.clone_from(pick));
            }
        }
        start
    }

    fn check_names(&self, locals: &[Player]) -> Result<(), Failure> {
        if self.names.len() <= locals.len() {
            return Ok(());
        }
        let (given, players) = (self.names.len(), count(locals.len() as u64, "player"));
        Err(Failure::could_not_run(format!("--name is given {given} times for {players}")))
    }

    fn settings(&self, locals: &[Player], tick_rate: u32, identity: Option<Identity>) -> Settings {
        let named = locals.iter().zip(&self.names);
        let mut settings = named
            .fold(self.live.settings(), |settings, (&player, name)| {
                settings.with_name(player, name)
            })
            .with_delay_ticks(self.delay)
            .with_window_ticks(self.window)
            .with_spectators(!self.no_spectators)
            .with_every_state(self.every_state)
            .with_frame_limit(self.start.frame_limit(tick_rate))
            .with_lobby(true);
        if let Some(identity) = identity {
            settings = settings.with_identity(identity);
        }
        if let Some(seconds) = self.rejoin {
            settings = settings.with_rejoin(Duration::from_secs(seconds.into()));
        }
        settings
    }

    fn open(&self, identity: Option<&Identity>, console: &Console) -> Result<Way, Failure> {
        if let Some(server) = &self.live.server {
            let player = (self.machines.unwrap_or(2), identity);
            let visit = Visit::as_player(server, self.live.room.as_deref(), player, console)?;
            let (transport, remote, code) = (visit.transport(), visit.host(), visit.code());
            let greeting = Some(match remote {
                None => format!("hosting room {code}; join with --server {server} --room {code}"),
                Some(_) => format!("joining room {code}"),
            });
            return Ok(Way { transport, remote, visit: Some(visit), greeting });
        }
        let (socket, remote) = self.open_socket()?;
        let greeting = remote.is_none().then(|| format!("hosting at {}", socket.local_address()));
        Ok(Way { transport: Box::new(socket), remote, visit: None, greeting })
    }

    /// The socket, and the address to call unless this is the host.
    fn open_socket(&self) -> Result<(UdpTransport, Option<Address>), Failure> {
        let fail = |verb: &str, address: &str, error| {
            Failure::could_not_run(format_args!("cannot {verb} {}: {error}", escape(address)))
        };
        let remote = self.remote.as_deref();
        let Some(bind) = &self.bind else {
            let remote = remote.expect("one of the two is required");
            let opened = UdpTransport::bind_towards(remote).map_err(|it| fail("reach", remote, it));
            return opened.map(|(socket, address)| (socket, Some(address)));
        };
        let socket = UdpTransport::bind(bind).map_err(|it| fail("listen on", bind, it))?;
        let resolve = |remote| socket.resolve(remote).map_err(|it| fail("reach", remote, it));
        let address = remote.map(resolve).transpose()?;
        Ok((socket, address))
    }

    /// Once it is known who is there, gives this peer's players their characters and names, and gets
    /// ready.
    fn take_seats(&self, lobby: &mut Lobby, players: u8) -> Result<(), Failure> {
        if let Some((here, there)) = self.machines.zip(lobby.machines()).filter(|(a, b)| a != b) {
            let cause = format!("--machines is {here} here, but the match has {there}");
            return Err(Failure::finding(format!("the match was refused: {cause}")));
        }
        let mut locals = self.claims(players, lobby.machines());
        lobby.set_players(&locals).map_err(Failure::could_not_run)?;
        let Some(local) = lobby.local().filter(|_| lobby.is_full()) else {
            lobby.set_ready(false);
            return Ok(());
        };
        if locals.is_empty() {
            locals = local.players().to_vec();
        }
        self.check_names(&locals)?;
        let setup = self.start_for(&locals, players).setup();
        self.dress(lobby, &locals, &setup).map_err(Failure::could_not_run)?;
        lobby.set_ready(true);
        Ok(())
    }

    fn dress(&self, lobby: &mut Lobby, locals: &[Player], setup: &Setup) -> Result<(), StartError> {
        locals.iter().try_for_each(|&it| lobby.set_pick(it, setup.pick(it).unwrap_or_default()))?;
        locals.iter().zip(&self.names).try_for_each(|(&player, name)| lobby.set_name(player, name))
    }
}

/// How this peer reaches the others.
struct Way {
    transport: Box<dyn Transport>,
    /// Whom to call, unless this peer is the host.
    remote: Option<Address>,
    visit: Option<Visit>,
    /// What the user needs to know before the wait.
    greeting: Option<String>,
}

struct Peer<'a> {
    arguments: Arguments,
    content: &'a Content,
    console: &'a Console,
}

impl Job for Peer<'_> {
    type Output = Result<Status, Failure>;

    fn run<G: Simulation>(self) -> Self::Output {
        let Self { arguments, content, console } = &self;
        let players = G::players(&G::load(content).map_err(Failure::finding)?);
        // Whatever can be found wrong before the wait is, as for the likeliest match.
        let locals = arguments.claims(players, arguments.machines.or(Some(2)));
        let (rules, setup) = arguments.start_for(&locals, players).load::<G>(content)?;
        (!locals.is_empty()).then(|| arguments.check_names(&locals)).transpose()?;
        let identity = arguments.identity.as_deref().map(read_identity).transpose()?;
        let settings = arguments.settings(&locals, G::tick_rate(&rules), identity.clone());
        let out = &arguments.live.out;
        let mut destination = Destination::check(out, console)?;
        let Way { transport, remote, visit, greeting } =
            arguments.open(identity.as_ref(), console)?;
        let session = match remote {
            Some(remote) => {
                let claims = arguments.claims(players, arguments.machines);
                Session::<G>::join(content, &setup, &settings, transport, remote, &claims)
            }
            None => {
                let machines = arguments.machines.unwrap_or(2);
                Session::host(content, &setup, &settings, transport, machines, &locals)
            }
        };
        let mut session = session.map_err(Failure::could_not_run)?;
        Player::all(players).for_each(|player| session.set_bot(player, setup.seed));

        let mut live = Live::new(session, visit);
        greeting.into_iter().for_each(|line| console.note(escape(line)));
        self.gather(&mut live, remote, players)?;
        let written = match live.session.game() {
            Some(_) => live.play(&mut destination, console),
            None => Ok(()),
        };
        let summary = Summary::new(&live.session, out)?;
        self.print(&summary, G::tick_rate(&rules));
        let finished = require_finished(&live.session, out);
        live.see_spectators_off();
        written.and(finished).map(|()| Status::Well)
    }
}

impl Peer<'_> {
    fn gather<G: Simulation>(
        &self,
        live: &mut Live<G>,
        remote: Option<Address>,
        players: u8,
    ) -> Result<(), Failure> {
        let (wait, mut full_since) = (self.arguments.live.wait(), None);
        live.connect(self.console, |session| {
            let lobby = session.lobby_mut().expect("a peer is online");
            self.arguments.take_seats(lobby, players)?;
            full_since = lobby.is_full().then(|| full_since.unwrap_or_else(Instant::now));
            if full_since.is_some_and(|since| since.elapsed() >= wait) {
                let cause = "not every machine is ready; give --wait more";
                return Err(Failure::finding(format!(
                    "timed out after {} s: {cause}",
                    wait.as_secs()
                )));
            }
            Ok(match (lobby.machines(), remote) {
                (None, Some(remote)) => format!("waiting for {remote}"),
                (all, _) => {
                    format!("{} of {} machines are here", lobby.members().len(), all.unwrap_or(2))
                }
            })
        })
    }

    fn print(&self, summary: &Summary, tick_rate: u32) {
        let Summary { file, frames, final_hash, .. } = summary;
        let (length, time) = (count((*frames).into(), "frame"), clock(*frames, tick_rate));
        let (file, result, network) = (escape(file), summary.result_text(), summary.network_text());
        let text =
            format!("{file}: {length} ({time}), {result}, final hash {final_hash:.16}\n{network}");
        self.console.result(summary, text);
    }
}
