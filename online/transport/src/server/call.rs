//! The part of entering a room that blocks: looking up names, connecting, and being welcomed.

use std::fmt::Display;
use std::io::{self, ErrorKind};
use std::net::{self, SocketAddr, ToSocketAddrs};
use std::time::Duration;

use hitstop_signal::{Join, RoomCode, ToMember, ToServer, Welcome};
use mio::net::TcpStream;
use socket2::SockRef;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::stream::MaybeTlsStream;
use tungstenite::{HandshakeError, Message, WebSocket};

use super::{ServerUrl, decode, encode};
use crate::Error;
use crate::error::quote;
use crate::pair::Network;

/// How long a call may take in all.
pub(super) const ANSWER_WITHIN: Duration = Duration::from_secs(10);
const MAX_INCOMING_BYTES: usize = 4 * hitstop_signal::MAX_MESSAGE_BYTES;
const MAX_UNSENT_BYTES: usize = 16 * hitstop_signal::MAX_MESSAGE_BYTES;

pub(super) type Socket = WebSocket<MaybeTlsStream<TcpStream>>;

/// All that it takes to enter a room.
#[derive(Clone)]
pub(crate) struct Ticket {
    pub(crate) server: ServerUrl,
    pub(crate) code: Option<RoomCode>,
    pub(crate) join: Join,
}

/// What is learned by entering.
pub(crate) struct Arrival {
    pub(crate) welcome: Welcome,
    pub(crate) networks: Vec<Network>,
}

impl Ticket {
    /// Returns a socket that no longer blocks.
    pub(super) fn call(&self) -> Result<(Socket, Arrival), Error> {
        let (stream, address) = self.connect().map_err(|error| self.unreachable(error))?;
        let config = WebSocketConfig::default()
            .read_buffer_size(4096)
            .write_buffer_size(4096)
            .max_write_buffer_size(MAX_UNSENT_BYTES)
            .max_frame_size(Some(MAX_INCOMING_BYTES))
            .max_message_size(Some(MAX_INCOMING_BYTES));
        let url = self.server.of_room(self.code.as_ref());
        let mut socket = match tungstenite::client_tls_with_config(url, stream, Some(config), None)
        {
            Ok((socket, _)) => socket,
            Err(HandshakeError::Failure(error)) => return Err(self.failed(&error)),
            Err(HandshakeError::Interrupted(_)) => return Err(self.unanswered()),
        };
        let welcome = self.join(&mut socket)?;
        let networks = Network::find(address, &welcome.ice_servers);
        SockRef::from(&*stream_of(&mut socket)?).set_nonblocking(true).map_err(Error::system)?;
        Ok((socket, Arrival { welcome, networks }))
    }

    pub(super) fn unanswered(&self) -> Error {
        self.unreachable(format_args!("no answer in {} s", ANSWER_WITHIN.as_secs()))
    }

    fn connect(&self) -> io::Result<(TcpStream, SocketAddr)> {
        let mut failure = io::Error::other("its name has no address");
        let addresses = (self.server.host(), self.server.port()).to_socket_addrs()?;
        // A dead address must leave time for the next.
        let patience = ANSWER_WITHIN / addresses.len().clamp(1, 4) as u32;
        for address in addresses {
            match net::TcpStream::connect_timeout(&address, patience) {
                Ok(stream) => {
                    stream.set_nodelay(true)?;
                    stream.set_read_timeout(Some(ANSWER_WITHIN))?;
                    stream.set_write_timeout(Some(ANSWER_WITHIN))?;
                    return Ok((TcpStream::from_std(stream), address));
                }
                Err(error) => failure = error,
            }
        }
        Err(failure)
    }

    fn join(&self, socket: &mut Socket) -> Result<Welcome, Error> {
        // A server may refuse and close before it reads this, and then the refusal is what counts.
        let _ = socket.send(encode(&ToServer::Join(self.join.clone())));
        loop {
            let Message::Text(text) = socket.read().map_err(|it| self.failed(&it))? else {
                continue;
            };
            match decode(&text).map_err(|cause| self.unreachable(cause))? {
                ToMember::Welcome(welcome) => return Ok(welcome),
                ToMember::Refused(refusal) => return Err(Error::Refused(refusal)),
                _ => {}
            }
        }
    }

    fn failed(&self, error: &tungstenite::Error) -> Error {
        match error {
            tungstenite::Error::Io(error)
                if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) =>
            {
                self.unanswered()
            }
            _ => self.unreachable(describe(error)),
        }
    }

    fn unreachable(&self, cause: impl Display) -> Error {
        Error::Unreachable { server: self.server.to_string(), cause: quote(cause) }
    }
}

pub(super) fn stream_of(socket: &mut Socket) -> Result<&mut TcpStream, Error> {
    match socket.get_mut() {
        MaybeTlsStream::Plain(stream) => Ok(stream),
        MaybeTlsStream::Rustls(stream) => Ok(stream.get_mut()),
        // Another crate of the game's build can turn that on, and tungstenite then prefers it.
        _ => Err(Error::system("this build has tungstenite's feature `native-tls`")),
    }
}

/// A socket's error in a player's words.
pub(super) fn describe(error: &tungstenite::Error) -> String {
    use tungstenite::Error::{AlreadyClosed, ConnectionClosed, Http, Io, Protocol};
    use tungstenite::error::ProtocolError::{HandshakeIncomplete, ResetWithoutClosingHandshake};
    match error {
        ConnectionClosed
        | AlreadyClosed
        | Protocol(HandshakeIncomplete | ResetWithoutClosingHandshake) => {
            "it closed the connection".into()
        }
        Http(answer) => format!("it answers with HTTP {}, and not as a room", answer.status()),
        Io(error) => quote(error),
        _ => quote(error),
    }
}
