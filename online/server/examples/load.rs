//! Measures a `hitstop-server` process on loopback: its memory with 2,000 rooms of two, and what
//! becomes of the datagrams of 100 matches that it relays meanwhile. It reads Linux's `/proc`.
//!
//! ```text
//! cargo build -p hitstop-server --bins --examples
//! target/debug/examples/load target/debug/hitstop-server
//! ```

use std::error::Error;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use futures_util::{SinkExt, StreamExt};
use hitstop_signal::{Join, MemberId, Relayed, RoomCode, ToMember, ToServer, Welcome, path};
use tokio::net::TcpStream;
use tokio::task::JoinSet;
use tokio::time::{interval_at, timeout};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

const ROOMS: usize = 2000;
const MATCHES: u32 = 100;
const TICK: Duration = Duration::from_nanos(16_666_667);
const TICKS: usize = 600;
const DATAGRAM_BYTES: usize = 128;
/// About the size of a browser's offer.
const SIGNAL_BYTES: usize = 1000;
const MOST_MEGABYTES: f64 = 500.0;
const PATIENCE: Duration = Duration::from_secs(240);

type Socket = WebSocketStream<TcpStream>;
type Outcome<T> = Result<T, Box<dyn Error + Send + Sync>>;

struct Process(Child);

impl Process {
    /// The most that has been resident so far.
    fn megabytes(&self) -> Outcome<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.0.id()))?;
        let line = status.lines().find_map(|it| it.strip_prefix("VmHWM:")).ok_or("no VmHWM")?;
        Ok(line.trim_end_matches("kB").trim().parse::<f64>()? * 1024.0 / 1e6)
    }

    fn cpu_seconds(&self) -> Outcome<f64> {
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.0.id()))?;
        let fields = stat.rsplit(')').next().unwrap_or_default().split_whitespace();
        Ok(fields.skip(11).take(2).map(str::parse::<f64>).sum::<Result<f64, _>>()? / 100.0)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Outcome<()> {
    let program = env::args_os().nth(1).ok_or("give the path of hitstop-server")?;
    rlimit::increase_nofile_limit(u64::MAX)?;
    let flags = "--bind 127.0.0.1:0 --log warn --max-per-address 5000 --max-joins 5000".split(' ');
    let mut server = Process(Command::new(program).args(flags).stdout(Stdio::piped()).spawn()?);
    let mut line = String::new();
    BufReader::new(server.0.stdout.take().ok_or("no output")?).read_line(&mut line)?;
    let address = line.trim().strip_prefix("listening on http://").ok_or("it did not start")?;
    timeout(PATIENCE, measure(&server, address)).await.map_err(|_| "it did not finish in time")?
}

async fn measure(server: &Process, address: &str) -> Outcome<()> {
    println!("empty: {:.0} MB", server.megabytes()?);
    let mut waiting = JoinSet::new();
    for _ in MATCHES as usize..ROOMS {
        for (mut socket, _) in open_room(address).await? {
            // Reading answers the server's pings.
            waiting.spawn(async move { while let Some(Ok(_)) = socket.next().await {} });
        }
    }
    let mut rooms = Vec::new();
    for _ in 0..MATCHES {
        rooms.push(open_room(address).await?);
    }
    println!("{ROOMS} rooms of two: {:.0} MB", server.megabytes()?);

    let (start, cpu, mut players) = (Instant::now(), server.cpu_seconds()?, JoinSet::new());
    for (index, (socket, other)) in (0..).zip(rooms.into_iter().flatten()) {
        players.spawn(play(socket, other, start + TICK * index / (2 * MATCHES), start));
    }
    let mut delays = players.join_all().await.into_iter().collect::<Outcome<Vec<_>>>()?.concat();
    let micros = (server.cpu_seconds()? - cpu) * 1e6 / delays.len() as f64;
    delays.sort();
    let ms = |percent: usize| delays[(delays.len() - 1) * percent / 100].as_secs_f64() * 1e3;
    let (count, megabytes) = (delays.len(), server.megabytes()?);
    println!("{MATCHES} matches relayed: all {count} datagrams came, in {:.1?}", start.elapsed());
    println!("  delay: median {:.2} ms, 99% {:.2} ms, worst {:.2} ms", ms(50), ms(99), ms(100));
    println!("  server: {micros:.0} µs of processor time for each, {megabytes:.0} MB");
    if waiting.try_join_next().is_some() {
        return Err("a member that was only waiting has been put out".into());
    } else if megabytes >= MOST_MEGABYTES {
        return Err(format!("the server took more than {MOST_MEGABYTES} MB").into());
    }
    Ok(())
}

/// Two members who have signalled to each other, each with the other's id.
async fn open_room(address: &str) -> Outcome<[(Socket, MemberId); 2]> {
    let (host, made) = enter(address, None).await?;
    let (guest, joined) = enter(address, Some(&made.room)).await?;
    let mut pair = [(host, joined.you.id), (guest, made.you.id)];
    for (socket, to) in &mut pair {
        say(socket, &ToServer::Signal { to: *to, data: "x".repeat(SIGNAL_BYTES).into() }).await?;
    }
    for (socket, _) in &mut pair {
        while !matches!(hear(socket).await?, ToMember::Signal { .. }) {}
    }
    Ok(pair)
}

async fn enter(address: &str, code: Option<&RoomCode>) -> Outcome<(Socket, Welcome)> {
    let (url, stream) =
        (format!("ws://{address}{}", path(code)), TcpStream::connect(address).await?);
    stream.set_nodelay(true)?;
    let config = WebSocketConfig::default().read_buffer_size(4096);
    let (mut socket, _) = client_async_with_config(url, stream, Some(config)).await?;
    say(&mut socket, &ToServer::Join(Join::guest())).await?;
    match hear(&mut socket).await? {
        ToMember::Welcome(welcome) => Ok((socket, welcome)),
        other => Err(format!("no welcome, but {other:?}").into()),
    }
}

async fn say(socket: &mut Socket, message: &ToServer) -> Outcome<()> {
    Ok(socket.send(Message::text(serde_json::to_string(message)?)).await?)
}

async fn hear(socket: &mut Socket) -> Outcome<ToMember> {
    loop {
        if let Message::Text(text) = socket.next().await.ok_or("the server has closed")?? {
            return Ok(serde_json::from_str(&text)?);
        }
    }
}

/// Sends a datagram in each tick, and returns how long each of the other player's took.
async fn play(
    mut socket: Socket,
    other: MemberId,
    first_tick: Instant,
    start: Instant,
) -> Outcome<Vec<Duration>> {
    let (mut ticks, mut sent, mut delays) = (interval_at(first_tick.into(), TICK), 0, Vec::new());
    while sent < TICKS || delays.len() < TICKS {
        tokio::select! {
            _ = ticks.tick(), if sent < TICKS => {
                let mut datagram = start.elapsed().as_nanos().to_be_bytes().to_vec();
                datagram.resize(DATAGRAM_BYTES, 0);
                socket.send(Relayed { member: other, datagram: &datagram }.encode().into()).await?;
                sent += 1;
            }
            message = socket.next() => match message.ok_or("the server has closed")?? {
                Message::Binary(bytes) => {
                    let time = Relayed::decode(&bytes).and_then(|it| it.datagram.first_chunk());
                    let time = u128::from_be_bytes(*time.ok_or("a datagram was cut")?);
                    delays.push(start.elapsed() - Duration::from_nanos_u128(time));
                }
                Message::Text(text) if text.contains("refused") => return Err(text.as_str().into()),
                _ => {}
            },
        }
    }
    Ok(delays)
}
