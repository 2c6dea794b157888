use std::time::Instant;

use hitstop_core::{Player, Setup, Simulation};
use hitstop_fighter::Fighter;
use hitstop_online::Entry;
use hitstop_replay::Identity;
use hitstop_rollback::{Session, SessionEnd, Settings};

use crate::bench::{PATIENCE, Server, await_true, enter};

const FRAMES: u32 = 150;

fn settings() -> Settings {
    Settings::new().with_frame_limit(FRAMES).with_connect_timeout(PATIENCE).with_spectators(true)
}

fn play(url: &str, identity: &Identity) -> Session<Fighter> {
    let room = enter(url, &Entry::open("a").with_identity(identity));
    let settings = settings().with_identity(identity.clone()).with_rejoin(PATIENCE);
    let (content, setup) = (Fighter::default_content(), Setup::new(1));
    let session = match room.host() {
        None => Session::host(&content, &setup, &settings, room, 2, &[]),
        Some(host) => Session::join(&content, &setup, &settings, room, host, &[]),
    };
    let mut session = session.unwrap();
    Player::all(2).for_each(|player| session.set_bot(player, 1));
    session
}

#[test]
fn a_match_is_finished_and_watched_though_each_player_crashes() {
    let server = Server::start();
    let identities = [(); 2].map(|()| Identity::generate().unwrap());
    let mut sessions = identities.each_ref().map(|identity| play(&server.url, identity));
    let clock = Instant::now();
    // A crashed session says no goodbye, so it must not be dropped yet.
    let mut crashed = Vec::new();
    for (seat, frames) in [(1, 20), (0, 70)] {
        await_true(|| {
            sessions.iter_mut().for_each(|session| session.update(clock.elapsed()));
            sessions.iter().all(|session| session.stats().final_frames >= frames)
        });
        crashed.push(std::mem::replace(&mut sessions[seat], play(&server.url, &identities[seat])));
    }
    let room = enter(&server.url, &Entry::watch("a"));
    let host = room.host().unwrap();
    let mut spectator = Session::<Fighter>::watch(&settings().with_timeout(PATIENCE), room, host);
    await_true(|| {
        sessions.iter_mut().chain([&mut spectator]).for_each(|it| it.update(clock.elapsed()));
        sessions.iter().chain([&spectator]).all(|session| session.end().is_some())
    });
    for session in &sessions {
        assert_eq!(session.end(), Some(&SessionEnd::Finished));
        assert_eq!(session.stats().verified_frames, FRAMES);
    }
    let Some(SessionEnd::Watched(report)) = spectator.end() else {
        panic!("{:?}", spectator.end())
    };
    assert!(report.is_valid());
    assert_eq!(spectator.stats().final_frames, FRAMES);
}
