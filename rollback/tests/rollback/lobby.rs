//! Before and between matches.

use hitstop_core::Player;
use hitstop_rollback::{Lobby, Member, Phase, SendError, SessionEnd};

use crate::brawl::{Brawl, party};
use crate::crowd::{Crowd, identity};
use crate::table::{Machine, lag, ms};

fn gather(machines: usize, conditions: hitstop_rollback::Conditions) -> Crowd<Brawl> {
    let mut crowd = party(machines, 40).link(conditions).settings(|it| it.with_lobby(true)).start();
    crowd.run_until(|crowd| crowd.machines.iter().all(|it| it.session.lobby().unwrap().is_full()));
    crowd
}

fn lobby(crowd: &mut Crowd<Brawl>, index: usize) -> &mut Lobby {
    crowd.machines[index].session.lobby_mut().unwrap()
}

fn play(crowd: &mut Crowd<Brawl>) {
    (0..crowd.machines.len()).for_each(|index| lobby(crowd, index).set_ready(true));
    crowd.finish();
}

/// Goes back to the lobby, and forgets what the last match said.
fn rematch(crowd: &mut Crowd<Brawl>, index: usize) {
    let mut session = crowd.machines.remove(index).session;
    assert!(session.rematch() && session.game().is_none() && session.replay().is_empty());
    crowd.machines.insert(index, Machine::new(session));
}

#[test]
fn everybody_sees_who_is_there_and_the_match_waits_until_all_are_ready() {
    let mut crowd = gather(3, lag(40));
    let third = Player::from_index(2);
    lobby(&mut crowd, 2).set_pick(third, "monk").unwrap();
    lobby(&mut crowd, 2).set_name(third, "Cy").unwrap();
    lobby(&mut crowd, 2).set_label("colour", "red").unwrap();
    lobby(&mut crowd, 2).set_delay_ticks(9).unwrap();
    [0, 2].into_iter().for_each(|index| lobby(&mut crowd, index).set_ready(true));
    crowd.run_for(ms(25_000));
    assert!(crowd.machines.iter().all(|machine| machine.session.phase() == Phase::Lobby));
    let members = lobby(&mut crowd, 1).members();
    assert!(members.iter().map(Member::key).eq((0..3).map(|it| identity(it).public_key())));
    assert!(members.iter().map(Member::is_ready).eq([true, false, true]));
    let seen = &members[2];
    assert_eq!(
        (seen.players(), seen.pick(third), seen.name(third)),
        (&[third][..], Some("monk"), Some("Cy"))
    );
    assert!((ms(80)..ms(100)).contains(&seen.ping().unwrap()) && members[1].is_local());
    play(&mut crowd);
    crowd.assert_finished(0..3);
    let header = crowd.machines[0].verify().header.unwrap();
    assert_eq!((header.setup.pick(third), &*header.players[2]), (Some("monk"), "Cy"));
    assert_eq!(header.setup.labels["colour"], "red");
    assert!(crowd.machines[0].frames[..9].iter().all(|frame| frame.inputs[2] == 0));
}

#[test]
fn the_suggested_delay_gives_full_speed() {
    for (latency_ms, window, expected) in [(10, 8, 1), (80, 8, 3), (200, 8, 8), (80, 0, 7)] {
        let party = party(2, 200).link(lag(latency_ms));
        let mut crowd = party.settings(|it| it.with_lobby(true).with_window_ticks(window)).start();
        crowd.run_for(ms(3000));
        for index in 0..2 {
            let delay = lobby(&mut crowd, index).suggested_delay_ticks().unwrap();
            assert!(delay.abs_diff(expected) <= 1, "{delay} at {latency_ms} ms");
            lobby(&mut crowd, index).set_delay_ticks(delay).unwrap();
        }
        play(&mut crowd);
        assert!(crowd.machines.iter().all(|machine| machine.session.stats().stalls <= 1));
    }
}

#[test]
fn messages_arrive_once_and_in_order_in_the_lobby_and_in_a_match() {
    let link = lag(100).with_jitter(ms(60)).with_loss_percent(30).with_duplicate_percent(10);
    let mut crowd = gather(3, link);
    crowd.cut(&[1], &[2]);
    let message = |number: usize| vec![number as u8; number * 53 % 1025];
    let (mut sent, mut heard) = (0, Vec::new());
    while heard.len() < 40 {
        if sent < 40 && lobby(&mut crowd, 1).send(&message(sent)).is_ok() {
            sent += 1;
        }
        if sent == 20 && crowd.machines[0].session.game().is_none() {
            (0..3).for_each(|index| lobby(&mut crowd, index).set_ready(true));
        }
        crowd.step();
        heard.extend_from_slice(lobby(&mut crowd, 2).messages());
    }
    let from = lobby(&mut crowd, 1).local().unwrap().number();
    assert!(
        heard
            .iter()
            .map(|it| (it.from, it.bytes.clone()))
            .eq((0..40).map(|it| (from, message(it))))
    );
    assert!(crowd.machines[2].session.game().is_some());
}

#[test]
fn what_a_game_may_say_is_bounded() {
    let mut crowd = gather(2, lag(0));
    let own = lobby(&mut crowd, 0);
    assert_eq!(own.send(&[0; 1025]), Err(SendError::TooLong));
    assert_eq!((0..1000).filter(|_| own.send(&[]).is_ok()).count(), 128);
    assert_eq!(own.send(&[]), Err(SendError::TooFast));
    let first = Player::from_index(0);
    assert!(own.set_name(first, "a".repeat(2000)).is_err() && own.set_delay_ticks(31).is_err());
    assert!(
        own.set_label("a", "b".repeat(5000)).is_err()
            && own.set_pick(Player::from_index(2), "x").is_err()
    );
    crowd.run_for(ms(100));
    assert_eq!(lobby(&mut crowd, 0).send(&[]), Ok(()));
    play(&mut crowd);
    crowd.assert_finished(0..2);
}

#[test]
fn a_rematch_uses_the_same_connection_and_the_next_seed_and_a_new_guest_can_fill_a_place() {
    let mut crowd = gather(3, lag(40).with_loss_percent(20));
    let seed = |crowd: &Crowd<Brawl>| crowd.machines[0].verify().header.unwrap().setup.seed;
    play(&mut crowd);
    let first = seed(&crowd);
    rematch(&mut crowd, 1);
    lobby(&mut crowd, 1).set_ready(true);
    crowd.run_for(ms(8000));
    [0, 2].into_iter().for_each(|index| rematch(&mut crowd, index));
    play(&mut crowd);
    crowd.assert_finished(0..3);
    assert_eq!(seed(&crowd), first + 1);

    crowd.machines[2].leave();
    assert!(!crowd.machines[2].session.rematch());
    (0..2).for_each(|index| rematch(&mut crowd, index));
    crowd.run_until(|crowd| crowd.machines[1].session.lobby().unwrap().members().len() == 2);
    crowd.sides[2].change(|it| it.with_identity(identity(9)));
    crowd.restart(2);
    play(&mut crowd);
    crowd.assert_finished(0..3);
}

#[test]
fn picks_that_make_no_match_can_be_mended() {
    let mut crowd = gather(2, lag(40));
    (0..2).for_each(|at| {
        lobby(&mut crowd, at).set_pick(Player::from_index(at as u8), "boss").unwrap()
    });
    play(&mut crowd);
    assert!((0..2).all(|index| matches!(crowd.end(index), SessionEnd::Refused(_))));
    (0..2).for_each(|index| rematch(&mut crowd, index));
    lobby(&mut crowd, 1).set_pick(Player::from_index(1), "monk").unwrap();
    play(&mut crowd);
    crowd.assert_finished(0..2);
}

#[test]
fn a_guest_that_crashes_in_the_lobby_gets_its_place_back_at_once() {
    let mut crowd = gather(3, lag(20));
    let crashed_at = crowd.now;
    crowd.restart(1);
    play(&mut crowd);
    crowd.assert_finished(0..3);
    assert!(crowd.now < crashed_at + ms(2500));
}
