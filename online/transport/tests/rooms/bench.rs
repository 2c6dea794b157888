use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{io, thread};

use hitstop_online::{Entry, Path, Room};
use hitstop_rollback::{Address, Transport};
use hitstop_signal::{Join, ToMember, ToServer, Welcome};
use serde_json::Value;
use tungstenite::stream::MaybeTlsStream;
use tungstenite::{Message, WebSocket};

pub(crate) const PATIENCE: Duration = Duration::from_secs(120);

pub(crate) struct Server {
    pub(crate) url: String,
    _running: hitstop_server::Server,
}

impl Server {
    pub(crate) fn start() -> Self {
        let mut config = hitstop_server::Config::new("127.0.0.1:0".parse().unwrap());
        // On a busy machine, a path through TURN could be found before the direct one.
        config.turn = false;
        let running = hitstop_server::Server::start(config).unwrap();
        Self { url: running.url(), _running: running }
    }
}

/// Polls until there is a result.
#[track_caller]
pub(crate) fn await_some<T>(mut poll: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(result) = poll() {
            return result;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting");
        thread::sleep(Duration::from_millis(10));
    }
}

#[track_caller]
pub(crate) fn await_true(mut poll: impl FnMut() -> bool) {
    await_some(|| poll().then_some(()));
}

#[track_caller]
pub(crate) fn enter(url: &str, entry: &Entry) -> Room {
    let room = Room::enter(url, entry).unwrap();
    room.wait().unwrap();
    room
}

/// Each room, with its seat as its index, sends to each other until all have heard all on that path.
#[track_caller]
pub(crate) fn chat(rooms: &mut [Room], path: Path) {
    let (count, word) = (rooms.len() as u64, format!("{:?}", Instant::now()));
    let mut unheard: Vec<_> = (0..count * count).map(|it| (it / count, it % count)).collect();
    unheard.retain(|(from, to)| from != to);
    await_true(|| {
        for (me, room) in (0..).zip(rooms.iter_mut()) {
            for (to, _) in room.paths() {
                let _ = room.send(Duration::ZERO, to, format!("{me} to {to}: {word}").as_bytes());
            }
            let mut buffer = [0; 200];
            while let Some((Address::Id(from), length)) = room.receive(Duration::ZERO, &mut buffer)
            {
                let text = str::from_utf8(&buffer[..length]).unwrap();
                let said = text.strip_prefix(&format!("{from} to machine {me}: ")).expect(text);
                if said == word && room.paths().contains(&(Address::Id(from), path)) {
                    unheard.retain(|&pair| pair != (from, me));
                }
            }
        }
        unheard.is_empty()
    });
}

/// A member that says whatever a test wants.
pub(crate) struct Puppet {
    pub(crate) socket: WebSocket<MaybeTlsStream<TcpStream>>,
    pub(crate) welcome: Welcome,
}

impl Puppet {
    pub(crate) fn enter(url: &str, code: &str) -> Self {
        let (mut socket, _) = tungstenite::connect(format!("{url}/rooms/{code}")).unwrap();
        if let MaybeTlsStream::Plain(stream) = socket.get_ref() {
            stream.set_read_timeout(Some(PATIENCE)).unwrap();
        }
        let join = serde_json::to_string(&ToServer::Join(Join::opening())).unwrap();
        socket.send(Message::text(join)).unwrap();
        let ToMember::Welcome(welcome) = next_message(&mut socket) else { panic!("no welcome") };
        Self { socket, welcome }
    }

    /// To the first member that was there.
    pub(crate) fn signal(&mut self, data: Value) {
        let signal = ToServer::Signal { to: self.welcome.members[0].id, data };
        self.socket.send(Message::text(serde_json::to_string(&signal).unwrap())).unwrap();
    }

    pub(crate) fn next_message(&mut self) -> ToMember {
        next_message(&mut self.socket)
    }

    pub(crate) fn next_signal(&mut self) -> Value {
        loop {
            if let ToMember::Signal { data, .. } = self.next_message() {
                return data;
            }
        }
    }
}

fn next_message(socket: &mut WebSocket<MaybeTlsStream<TcpStream>>) -> ToMember {
    loop {
        if let Message::Text(text) = socket.read().unwrap() {
            return serde_json::from_str(&text).unwrap();
        }
    }
}

/// Answers one connection as it is told, and returns its URL.
pub(crate) fn impostor(answer: impl FnOnce(TcpStream) + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("ws://{}", listener.local_addr().unwrap());
    thread::spawn(move || answer(listener.accept().unwrap().0));
    url
}

/// Passes a few connections on to a server, and can cut them.
pub(crate) struct Proxy {
    pub(crate) url: String,
    streams: Arc<Mutex<Vec<TcpStream>>>,
    server_url: Arc<Mutex<String>>,
}

impl Proxy {
    /// After that many, a caller is turned away.
    pub(crate) fn new(server_url: &str, connections: usize) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("ws://{}", listener.local_addr().unwrap());
        let server_url = Arc::new(Mutex::new(server_url.to_owned()));
        let proxy = Self { url, streams: Arc::default(), server_url };
        let (server, streams) = (proxy.server_url.clone(), proxy.streams.clone());
        thread::spawn(move || {
            for near in listener.incoming().take(connections).map(Result::unwrap) {
                let far = TcpStream::connect(&server.lock().unwrap()["ws://".len()..]).unwrap();
                streams.lock().unwrap().extend([&near, &far].map(|it| it.try_clone().unwrap()));
                for ends in [[&near, &far], [&far, &near]] {
                    let [mut from, mut to] = ends.map(|it| it.try_clone().unwrap());
                    thread::spawn(move || {
                        (io::copy(&mut from, &mut to), to.shutdown(Shutdown::Write))
                    });
                }
            }
            // The port is held, so that nobody else's server can come to be called.
            listener.incoming().for_each(drop);
        });
        proxy
    }

    /// To those behind it, this is a restart of the server.
    pub(crate) fn switch_to(&self, server: &Server) {
        self.server_url.lock().unwrap().clone_from(&server.url);
        self.cut();
    }

    pub(crate) fn cut(&self) {
        self.streams.lock().unwrap().drain(..).for_each(|it| _ = it.shutdown(Shutdown::Both));
    }
}
