//! Hosts, guests, leavers and those who come back.

use std::time::Duration;

use hitstop_facade::records::{Code, End, EventKind, Phase};
use hitstop_facade::{Game, Games, Match, Options, Port, Route, new_identity};

use crate::loading::load;
use crate::{Room, code, fighter};

const HOST: Route<'_> = Route::Pumped { remote: 0 };

fn gather(game: &Game, options: &[Options]) -> Room {
    let host = game.host(&options[0], Port::Pumped, options.len() as u32, &[]);
    let guests = options[1..].iter().map(|options| game.join(options, HOST, &[]));
    Room::new(std::iter::once(host).chain(guests).map(Result::unwrap).collect())
}

fn all_in(phase: Phase) -> impl Fn(&[Match]) -> bool {
    move |machines| machines.iter().all(|it| it.frame().status.phase == phase)
}

#[test]
fn what_is_said_in_the_lobby_makes_the_match_and_its_rematch() {
    let identity = new_identity().unwrap();
    let guest = Options { lobby: true, frame_limit: Some(20), ..Options::default() };
    let host = Options { identity: Some(identity.clone()), seed: 7, ..guest.clone() };
    let mut room = gather(&fighter(), &[host, guest]);
    room.run_until(|all| all.iter().all(|it| it.frame().members.len() == 2));
    assert_eq!(room.machines[1].frame().status.local_players, 0b10);

    let mut lobby = room.machines[1].lobby().unwrap();
    assert_eq!(lobby.key(0).unwrap(), identity.public_key());
    lobby.set_pick(1, "wick").unwrap();
    lobby.set_name(1, "Zoë").unwrap();
    lobby.set_label("stage", "dojo").unwrap();
    lobby.send(b"one").and_then(|()| lobby.send(b"two")).unwrap();
    lobby.set_ready(true);
    assert_eq!(code(lobby.send(&[0; 1025])), Code::Limit);
    assert_eq!(code(lobby.set_pick(2, "wick")), Code::Argument);
    room.run_until(|all| all[0].frame().members[1].is_ready);
    let planned = room.machines[0].lineup().unwrap();
    assert_eq!((planned.seed, &planned.picks[..]), (None, &["".into(), "wick".into()][..]));

    for seed in [7, 8] {
        assert!(all_in(Phase::Lobby)(&room.machines) && !room.machines[0].rematch().unwrap());
        room.machines.iter_mut().for_each(|it| it.lobby().unwrap().set_ready(true));
        room.run_until(all_in(Phase::Over));
        let played = room.machines[0].lineup().unwrap();
        assert_eq!((played.seed, &played.names[1][..]), (Some(seed), "Zoë"));
        assert_eq!((&played.picks, &played.labels), (&planned.picks, &planned.labels));
        let playback = Games::stock().playback(room.machines[1].replay().unwrap()).unwrap();
        assert_eq!(playback.lineup().unwrap(), played);
        for machine in &mut room.machines {
            assert!(machine.rematch().unwrap() && machine.frame().bodies.is_empty());
        }
    }
    for expected in [Some((1, &b"one"[..])), Some((1, b"two")), None] {
        assert_eq!(room.machines[0].lobby().unwrap().receive(), expected);
    }
}

#[test]
fn three_machines_play_on_without_a_leaver() {
    let text = "game.players = ['hero', 'hero', 'hero']\n\
                attributes.Vitals.Health = 10\nactor.hero.attributes = ['Vitals']";
    let options = Options { frame_limit: Some(90), ..Options::default() };
    let mut room = gather(&load(text.as_bytes()).unwrap(), &vec![options; 3]);
    room.run_until(|all| all[2].frame().status.frames > 20);
    assert_eq!(code(room.machines[2].set_input(0, 0)), Code::Argument);
    room.machines[2].leave().unwrap();
    room.run_until(|all| {
        all[1].frame().events.iter().any(|it| (it.kind, it.player) == (EventKind::PlayerLeft, 2))
    });
    room.run_until(all_in(Phase::Over));
    assert_eq!(room.machines[0].frame().status.end, End::Finished);
}

#[test]
fn a_machine_that_crashed_is_waited_for_and_takes_its_place_back() {
    let options = [(); 2].map(|()| Options {
        identity: new_identity().ok(),
        rejoin: Some(Duration::from_secs(30)),
        frame_limit: Some(120),
        ..Options::default()
    });
    let mut room = gather(&fighter(), &options);
    room.run_until(|all| all[1].frame().status.frames > 60);
    // Its goodbye is never pumped.
    room.machines[1] =
        fighter().join(&Options::default(), Route::Pumped { remote: 1 }, &[]).unwrap();
    room.run_until(|all| all[0].frame().status.waiting_for == 1);
    assert!(room.machines[0].frame().status.waiting_seconds > 25.0);
    room.machines[1] = fighter().join(&options[1], HOST, &[]).unwrap();
    room.run_until(all_in(Phase::Over));
    assert_eq!(room.machines[1].frame().status.end, End::Finished);
    assert_eq!(room.machines[0].hash().unwrap(), room.machines[1].hash().unwrap());
}
