//! A member that does as it is told.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use hitstop_server::{Config, Server};
use hitstop_signal::{Cause, Join, Refusal, ToMember, ToServer, Welcome};
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

/// Only a test that is failing waits this long.
pub(crate) const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) fn start(change: impl FnOnce(&mut Config)) -> Server {
    let mut config = Config::new(([127, 0, 0, 1], 0).into());
    (config.limits.join_timeout, config.limits.silence_timeout) = (PATIENCE, PATIENCE * 3);
    change(&mut config);
    Server::start(config).unwrap()
}

pub(crate) fn connect(address: SocketAddr) -> TcpStream {
    let stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    stream
}

/// The whole answer, with its headers.
pub(crate) fn get(server: &Server, path: &str) -> String {
    let (mut stream, mut answer) = (connect(server.address()), String::new());
    let request = format!("GET {path} HTTP/1.1\r\nHost: here\r\nConnection: close\r\n\r\n");
    stream.write_all(request.as_bytes()).unwrap();
    stream.read_to_string(&mut answer).unwrap();
    answer
}

pub(crate) struct Client(pub(crate) WebSocket<TcpStream>);

impl Client {
    pub(crate) fn open(address: SocketAddr, path: &str, headers: &[(&'static str, &str)]) -> Self {
        let mut request = format!("ws://{address}{path}").into_client_request().unwrap();
        for (name, value) in headers {
            request.headers_mut().insert(*name, value.parse().unwrap());
        }
        Self(tungstenite::client(request, connect(address)).unwrap().0)
    }

    /// Opens or joins the room.
    pub(crate) fn enter(server: &Server, code: &str) -> (Self, Welcome) {
        let mut client = Self::open(server.address(), &format!("/rooms/{code}"), &[]);
        let welcome = client.join(Join::opening()).unwrap();
        (client, welcome)
    }

    pub(crate) fn join(&mut self, join: Join) -> Result<Welcome, Cause> {
        self.say(&ToServer::Join(join));
        match self.hear() {
            ToMember::Welcome(welcome) => Ok(welcome),
            ToMember::Refused(refusal) => Err(refusal.code),
            other => panic!("{other:?}"),
        }
    }

    pub(crate) fn say(&mut self, message: &ToServer) {
        self.send(serde_json::to_string(message).unwrap());
    }

    pub(crate) fn send(&mut self, message: impl Into<Message>) {
        self.0.send(message.into()).unwrap();
    }

    pub(crate) fn read(&mut self) -> Message {
        std::iter::repeat_with(|| self.0.read().unwrap()).find(|it| !it.is_ping()).unwrap()
    }

    pub(crate) fn hear(&mut self) -> ToMember {
        serde_json::from_str(self.read().to_text().unwrap()).unwrap()
    }

    /// Checks that all that it has sent has been dealt with, and that nothing has come for it.
    pub(crate) fn assert_quiet(&mut self) {
        self.say(&ToServer::Ping);
        assert_eq!(self.hear(), ToMember::Pong);
    }

    /// Reads up to a refusal, which must be followed by a proper close.
    pub(crate) fn last_word(mut self) -> Refusal {
        loop {
            if let ToMember::Refused(refusal) = self.hear() {
                assert!(refusal.closing && self.read().is_close());
                return refusal;
            }
        }
    }
}
