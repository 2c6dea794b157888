//! Measures a room's paths. Run it on two machines that share a clock, such as two network
//! namespaces.
//!
//! ```text
//! gauge delays ws://host:7000 CODE   # how long datagrams take, once they no longer go by the server
//! gauge pace ws://host:7000 CODE     # when each frame of a match becomes final
//! ```

use std::error::Error;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};
use std::{env, thread};

use hitstop_core::{Player, Setup, Simulation};
use hitstop_fighter::Fighter;
use hitstop_online::{Entry, Path, Room};
use hitstop_rollback::{Session, SessionEnd, Settings, Transport};

const POLL: Duration = Duration::from_millis(2);
const TICK: Duration = Duration::from_micros(16_667);
const TIMED_DATAGRAMS: usize = 600;
/// Long enough to see a datagram that was held back for a retransmission.
const LINGER: Duration = Duration::from_secs(2);
const FRAMES: u32 = 600;
const PATIENCE: Duration = Duration::from_secs(100);

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let [mode, server, code] = &arguments[..] else {
        return Err("usage: gauge delays|pace URL CODE".into());
    };
    let room = Room::enter(server, &Entry::open(code))?;
    room.wait()?;
    match mode.as_str() {
        "delays" => delays(room),
        "pace" => pace(&room),
        _ => Err("the mode is delays or pace".into()),
    }
}

/// Sends a datagram a tick. Those that go by the pair's own path carry the time.
fn delays(mut room: Room) -> Result<(), Box<dyn Error>> {
    let (start, mut sent, mut delays) = (Instant::now(), 0, Vec::new());
    let (mut sent_at, mut datagram) = (start, [0; 64]);
    while sent < TIMED_DATAGRAMS || sent_at.elapsed() < LINGER {
        if start.elapsed() > PATIENCE {
            return Err(format!("only {sent} datagrams could be timed: {room:?}").into());
        }
        if let [(to, path)] = room.paths()[..]
            && sent < TIMED_DATAGRAMS
            && sent_at.elapsed() >= TICK
        {
            let time = if path == Path::Server { 0 } else { clock().as_micros() };
            room.send(Duration::ZERO, to, &time.to_le_bytes().repeat(4))?;
            (sent, sent_at) = (sent + usize::from(time > 0), Instant::now());
        }
        while room.receive(Duration::ZERO, &mut datagram).is_some() {
            let time = u128::from_le_bytes(datagram[..16].try_into()?);
            delays.extend((time > 0).then(|| clock().as_micros().saturating_sub(time)));
        }
        thread::sleep(POLL);
    }
    let worst_ms = delays.iter().max().ok_or("no timed datagram came")?.div_ceil(1000);
    println!("{} of {TIMED_DATAGRAMS} came, the slowest in {worst_ms} ms", delays.len());
    Ok(())
}

/// Prints the time in milliseconds, the number of final frames and the path, at each change.
fn pace(room: &Room) -> Result<(), Box<dyn Error>> {
    let (content, setup) = (Fighter::default_content(), Setup::new(1));
    let settings = Settings::new()
        .with_frame_limit(FRAMES)
        .with_timeout(PATIENCE)
        .with_connect_timeout(PATIENCE);
    let mut session = match room.host() {
        None => Session::<Fighter>::host(&content, &setup, &settings, room.clone(), 2, &[])?,
        Some(host) => Session::join(&content, &setup, &settings, room.clone(), host, &[])?,
    };
    Player::all(2).for_each(|player| session.set_bot(player, 1));
    let start = Instant::now();
    while session.end().is_none() {
        session.update(start.elapsed());
        if let (Some((_, path)), [_, ..]) = (room.paths().first(), session.final_frames()) {
            println!("{} {} {path}", clock().as_millis(), session.stats().final_frames);
        }
        thread::sleep(POLL);
    }
    match session.end() {
        Some(SessionEnd::Finished) => Ok(()),
        end => Err(format!("the match ended as {end:?}").into()),
    }
}

fn clock() -> Duration {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default()
}
