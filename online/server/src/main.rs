//! `hitstop-server`: its flags, its logs and its signals.

use std::error::Error;
use std::fs;
use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser};
use hitstop_server::{Config, Coturn, Limits, Server};
use hitstop_signal::RoomCode;
use tracing::level_filters::LevelFilter;

/// Brings the players of a peer-to-peer game together by a room code.
#[derive(Parser)]
#[command(version)]
struct Flags {
    /// Where to listen, for both TCP and UDP, such as 0.0.0.0:7000
    #[arg(long, value_name = "ADDR")]
    bind: SocketAddr,
    /// Serve everything in this folder as a static site
    #[arg(long, value_name = "DIR")]
    site: Option<PathBuf>,
    /// Listen for STUN and TURN here instead
    #[arg(long, value_name = "ADDR")]
    udp_bind: Option<SocketAddr>,
    /// The IP address and port at which players reach the UDP port, behind a proxy or a NAT
    #[arg(long, value_name = "ADDR")]
    udp_public: Option<SocketAddr>,
    /// Take each player's address from X-Forwarded-For, when only a proxy can reach the TCP port
    #[arg(long)]
    behind_proxy: bool,
    /// Offer no TURN relay, only the one over WebSocket
    #[arg(long, conflicts_with = "coturn")]
    no_turn: bool,
    /// Offer this TURN server instead, such as turn:HOST:3478. It may be given more than once
    #[arg(long, value_name = "URL", requires = "coturn_secret_file")]
    coturn: Vec<String>,
    /// A file that holds coturn's static-auth-secret
    #[arg(long, value_name = "FILE", requires = "coturn")]
    coturn_secret_file: Option<PathBuf>,
    /// Begin each code that is made with this, so that a proxy can route by it
    #[arg(long, value_name = "TEXT")]
    code_prefix: Option<RoomCode>,
    /// What to log on standard error: off, error, warn, info or debug
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    log: LevelFilter,
    #[command(flatten, next_help_heading = "Limits")]
    limits: LimitFlags,
}

#[derive(Args)]
struct LimitFlags {
    /// Rooms at once
    #[arg(long, value_name = "N", default_value_t = Limits::default().rooms)]
    max_rooms: u32,
    /// Members at once, in all rooms
    #[arg(long, value_name = "N", default_value_t = Limits::default().members)]
    max_members: u32,
    /// Spectators in one room
    #[arg(long, value_name = "N", default_value_t = Limits::default().spectators)]
    max_spectators: u32,
    /// Members at once from one address
    #[arg(long, value_name = "N", default_value_t = Limits::default().members_per_address)]
    max_per_address: u32,
    /// Attempts to join from one address in a minute
    #[arg(long, value_name = "N", default_value_t = Limits::default().joins_per_minute)]
    max_joins: u32,
    /// Bytes a second that are relayed for one member
    #[arg(long, value_name = "BYTES", default_value_t = Limits::default().member_relay_rate)]
    max_member_relay: u64,
    /// Bytes a second that are relayed for everyone
    #[arg(long, value_name = "BYTES", default_value_t = Limits::default().server_relay_rate)]
    max_server_relay: u64,
    /// Bytes that are relayed in one room's whole life
    #[arg(long, value_name = "BYTES", default_value_t = Limits::default().room_relay_bytes)]
    max_room_relay: u64,
}

impl Flags {
    fn config(self) -> Result<Config, String> {
        let mut config = Config::new(self.bind);
        config.site = self.site;
        config.udp_bind = self.udp_bind;
        config.udp_public = self.udp_public;
        config.behind_proxy = self.behind_proxy;
        config.turn = !self.no_turn;
        config.code_prefix = self.code_prefix;
        if let Some(path) = self.coturn_secret_file {
            let secret = fs::read_to_string(&path)
                .map_err(|error| format!("cannot read {}: {error}", path.display()))?;
            config.coturn =
                Some(Coturn::new(self.coturn, secret.trim_start_matches('\u{feff}').trim()));
        }
        config.limits.rooms = self.limits.max_rooms;
        config.limits.members = self.limits.max_members;
        config.limits.spectators = self.limits.max_spectators;
        config.limits.members_per_address = self.limits.max_per_address;
        config.limits.joins_per_minute = self.limits.max_joins;
        config.limits.member_relay_rate = self.limits.max_member_relay;
        config.limits.server_relay_rate = self.limits.max_server_relay;
        config.limits.room_relay_bytes = self.limits.max_room_relay;
        Ok(config)
    }
}

fn main() -> ExitCode {
    let flags = Flags::parse();
    tracing_subscriber::fmt()
        .with_max_level(flags.log)
        .with_target(false)
        .with_writer(io::stderr)
        .log_internal_errors(false)
        .init();
    match run(flags) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

#[tokio::main(flavor = "current_thread")]
async fn run(flags: Flags) -> Result<(), Box<dyn Error>> {
    let config = flags.config()?;
    let files = rlimit::increase_nofile_limit(u64::MAX)?;
    if files < config.limits.members.into() {
        tracing::warn!("each member takes an open file, and the system allows only {files}");
    }
    let signal = stop_signal()?;
    let server = Server::start(config)?;
    let _ = writeln!(io::stdout(), "listening on http://{}", server.address());
    tracing::info!(tcp = %server.address(), udp = %server.udp_address(), "started");
    signal.await;
    tracing::info!("shutting down");
    Ok(())
}

/// Listens from the call on, so that a signal just after the first line is not missed.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
