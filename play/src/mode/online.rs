//! Starting a session with another machine.

use std::fs::File;
use std::time::Duration;

use hitstop::fighter::Fighter;
use hitstop::replay::Identity;
use hitstop::rollback::{Address, Session, Settings, Transport, UdpTransport};
use hitstop::{Content, Player, Setup};

use super::setup;
use super::versus::Versus;
use crate::content;
use crate::failure::Failure;
use crate::flags::{Online, Options};
use crate::view::PLAYERS;

/// Both machines must give the same limit, and this is the one of `hitstop peer`.
const ONLINE_SECONDS: u32 = 15 * 60;
const WAIT_SECONDS: u32 = 120;

/// All of an online match but the way to the other machine.
pub(super) struct Plan {
    content: Content,
    setup: Setup,
    players: Vec<Player>,
    pub(super) settings: Settings,
}

impl Plan {
    pub(super) fn new(online: &Online, options: &Options) -> Result<Self, Failure> {
        let (content, kit) = content::load(options.content.as_deref())?;
        let players = online.player.iter().map(|number| Player::from_index(number - 1)).collect();
        let mut setup = setup(options);
        // Only the pick of this machine's player counts, whichever that turns out to be.
        if let [pick] = &setup.picks[..] {
            setup.picks = vec![pick.clone(); PLAYERS.len()];
        }
        let mut settings = network_settings(options)
            .with_frame_limit(ONLINE_SECONDS * kit.rules().tick_rate())
            .with_delay_ticks(online.delay)
            .with_window_ticks(online.window)
            .with_spectators(online.spectators);
        if let Some(identity) = identity(options)? {
            settings = settings.with_identity(identity);
        }
        if let Some(seconds) = options.rejoin {
            settings = settings.with_rejoin(Duration::from_secs(seconds.into()));
        }
        Ok(Self { content, setup, players, settings })
    }

    /// Joins `host`, or is the host.
    pub(super) fn start(
        &self,
        transport: impl Transport,
        host: Option<Address>,
    ) -> Result<Session<Fighter>, Failure> {
        let Self { content, setup, players, settings } = self;
        let session = match host {
            Some(host) => Session::join(content, setup, settings, transport, host, players),
            None => Session::host(content, setup, settings, transport, 2, players),
        };
        session.map_err(Failure::could_not_run)
    }
}

/// A match with a machine that is known by its address.
pub(super) fn play(online: &Online, options: &Options) -> Result<Versus, Failure> {
    let plan = Plan::new(online, options)?;
    let (socket, remote) = open(online)?;
    let local = socket.local_address();
    let waiting = match remote {
        Some(remote) => ("Connecting…", format!("Calling {remote}, from {local}.")),
        None => (
            "Waiting for a guest…",
            format!(
                "Listening on {local}.\nYour guest needs this machine's address and that port."
            ),
        ),
    };
    Ok(Versus::online(plan.start(socket, remote)?, options, waiting))
}

pub(super) fn watch(host: &str, options: &Options) -> Result<Versus, Failure> {
    let (socket, address) = UdpTransport::bind_towards(host).map_err(cannot("reach", host))?;
    let session = Session::watch(&network_settings(options), socket, address);
    Ok(Versus::watching(session, options, ("Connecting…", format!("Asking {host} for its match."))))
}

pub(super) fn network_settings(options: &Options) -> Settings {
    Settings::new()
        .with_secret(options.secret.as_deref().unwrap_or_default())
        .with_connect_timeout(Duration::from_secs(options.wait.unwrap_or(WAIT_SECONDS).into()))
        .with_timeout(Duration::from_secs(options.timeout.into()))
}

pub(super) fn identity(options: &Options) -> Result<Option<Identity>, Failure> {
    let Some(path) = &options.identity else { return Ok(None) };
    let identity = File::open(path).and_then(Identity::read);
    identity.map(Some).map_err(cannot("read the identity", &path.to_string_lossy()))
}

/// The socket, and the address to call unless this machine is the host.
fn open(Online { bind, remote, .. }: &Online) -> Result<(UdpTransport, Option<Address>), Failure> {
    let Some(bind) = bind else {
        let remote = remote.as_deref().unwrap_or_default();
        let (socket, host) = UdpTransport::bind_towards(remote).map_err(cannot("reach", remote))?;
        return Ok((socket, Some(host)));
    };
    let socket = UdpTransport::bind(bind).map_err(cannot("listen on", bind))?;
    let resolve = |remote: &String| socket.resolve(remote).map_err(cannot("reach", remote));
    let remote = remote.as_ref().map(resolve).transpose()?;
    Ok((socket, remote))
}

fn cannot(verb: &str, address: &str) -> impl FnOnce(std::io::Error) -> Failure {
    move |error| Failure::could_not_run(format_args!("cannot {verb} {address:?}: {error}"))
}
