//! Starting and stopping.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use std::{fmt, io};

use hitstop_signal::RoomCode;
use tokio::net::{TcpListener, TcpSocket, UdpSocket};
use tokio::runtime::Runtime;
use tokio::sync::{oneshot, watch};

use crate::connection::FAREWELL;
use crate::hub::Hub;
use crate::rooms::CODE_CHARS;
use crate::udp::{Accounts, Port};
use crate::{Config, http};

const MAX_PREFIX_CHARS: usize = RoomCode::MAX_LEN - CODE_CHARS;
const EXPIRY_INTERVAL: Duration = Duration::from_secs(1);

/// A running server, on threads of its own.
///
/// Dropping it tells every member that it is shutting down, and waits up to 2 seconds for them to hear.
pub struct Server {
    address: SocketAddr,
    udp_address: SocketAddr,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

/// Why a server did not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    /// A port is taken, or an address is not this machine's.
    #[error("cannot listen on {protocol} {address}: {cause}")]
    #[non_exhaustive]
    Bind {
        /// TCP or UDP.
        protocol: &'static str,
        /// Where.
        address: SocketAddr,
        /// What the system said.
        cause: io::Error,
    },
    /// The site's folder cannot be read.
    #[error("cannot serve the folder {}: {cause}", path.display())]
    #[non_exhaustive]
    Site {
        /// The folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A setting cannot work.
    #[error("{0}")]
    Config(String),
    /// The system has no thread or randomness to give.
    #[error("cannot start: {0}")]
    System(#[from] io::Error),
}

/// Held by each connection, so that the server can end it and know when it has ended.
#[derive(Clone)]
pub(crate) struct Stop(watch::Receiver<()>);

impl Stop {
    pub(crate) async fn wait(&mut self) {
        let _ = self.0.changed().await;
    }
}

impl Server {
    /// Binds the ports, and serves from then on.
    pub fn start(config: Config) -> Result<Self, StartError> {
        check(&config)?;
        let runtime = Runtime::new()?;
        let (listener, port, hub) = match bind(&runtime, config) {
            Ok(bound) => bound,
            Err(error) => {
                // Dropping it would panic, if the caller is in a runtime of its own.
                runtime.shutdown_background();
                return Err(error);
            }
        };
        let (address, udp_address) = (listener.local_addr()?, hub.udp);
        let (keep_running, dropped) = oneshot::channel();
        let thread = thread::Builder::new().name("hitstop-server".into()).spawn(move || {
            runtime.block_on(run(hub, listener, port, dropped));
        })?;
        Ok(Self { address, udp_address, running: Some((keep_running, thread)) })
    }

    /// Where it listens for HTTP and WebSocket.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Where it listens for STUN and TURN.
    pub fn udp_address(&self) -> SocketAddr {
        self.udp_address
    }

    /// Its `ws://` URL.
    pub fn url(&self) -> String {
        format!("ws://{}", self.address)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some((keep_running, thread)) = self.running.take() {
            drop(keep_running);
            let _ = thread.join();
        }
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("address", &self.address).finish_non_exhaustive()
    }
}

fn check(config: &Config) -> Result<(), StartError> {
    let refuse = |text| Err(StartError::Config(text));
    if let Some(path) = &config.site {
        path.read_dir().map_err(|cause| StartError::Site { path: path.clone(), cause })?;
    }
    if config.code_prefix.as_ref().is_some_and(|it| it.as_str().len() > MAX_PREFIX_CHARS) {
        return refuse(format!("a code's prefix has at most {MAX_PREFIX_CHARS} characters"));
    }
    if config.limits.silence_timeout < Duration::from_millis(1) {
        return refuse("a member needs some time to answer".into());
    }
    if let Some(coturn) = &config.coturn {
        let is_turn = |url: &&String| url.starts_with("turn:") || url.starts_with("turns:");
        if let Some(url) = coturn.urls.iter().find(|url| !is_turn(url) || url.contains('/')) {
            return refuse(format!("write coturn's URL as turn:HOST:PORT, not as {url:?}"));
        }
        if coturn.urls.is_empty() || coturn.secret.is_empty() {
            return refuse("coturn needs a URL, and a secret that is not empty".into());
        }
    }
    Ok(())
}

fn bind(runtime: &Runtime, config: Config) -> Result<(TcpListener, Port, Arc<Hub>), StartError> {
    let _inside = runtime.enter();
    let failed = |protocol, address| move |cause| StartError::Bind { protocol, address, cause };
    let listener = listen(config.bind).map_err(failed("TCP", config.bind))?;
    let udp = config.udp_bind.unwrap_or(config.bind);
    let socket = std::net::UdpSocket::bind(udp).map_err(failed("UDP", udp))?;
    socket.set_nonblocking(true)?;
    let crypto = rtc_turn::crypto::default_provider().map_err(io::Error::other)?;
    let hub = Arc::new(Hub::new(config, socket.local_addr()?, Arc::new(Accounts::new(crypto))));
    let port = Port::new(hub.clone(), UdpSocket::from_std(socket)?).map_err(io::Error::other)?;
    Ok((listener, port, hub))
}

fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // So that it can restart at once. On Windows this would let another program take the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(1024)
}

async fn run(hub: Arc<Hub>, listener: TcpListener, port: Port, dropped: oneshot::Receiver<()>) {
    let (stopping, stop) = watch::channel(());
    let stop = Stop(stop);
    tokio::spawn(port.run());
    tokio::spawn(expire(hub.clone()));
    tokio::select! {
        never = http::listen(hub, listener, &stop) => match never {},
        _ = dropped => drop(stop),
    }
    stopping.send_replace(());
    let _ = tokio::time::timeout(FAREWELL, stopping.closed()).await;
}

async fn expire(hub: Arc<Hub>) -> Infallible {
    loop {
        tokio::time::sleep(EXPIRY_INTERVAL).await;
        hub.rooms().expire(Instant::now());
    }
}
