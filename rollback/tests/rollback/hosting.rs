//! A host and its guests, and machines that change address.

use hitstop_core::{Player, Setup};
use hitstop_rollback::{MemoryNetwork, Session, SessionEnd, Settings, Transport};

use crate::brawl::{self, Brawl, content, party};
use crate::crowd::{Party, identity};
use crate::table::{TICK, lag, ms};
use crate::tap::Tap;

#[test]
fn up_to_eight_machines_play_at_full_speed() {
    for machines in [2, 3, 8] {
        let mut crowd = party(machines, 240).link(lag(50)).start();
        crowd.finish();
        crowd.assert_finished(0..machines);
        for stats in crowd.machines.iter().map(|machine| machine.session.stats()) {
            assert!(stats.rollbacks > 0, "{stats:?}");
            assert_eq!((stats.stalls, stats.rejected_datagrams), (0, 0), "{machines} machines");
        }
    }
}

/// `--nocapture` shows the figures of the manual.
#[test]
fn traffic_grows_with_the_number_of_other_machines_and_no_faster() {
    for machines in [2, 4, 8] {
        let mut crowd = party(machines, 600).link(lag(50)).start();
        crowd.run_for(ms(1500));
        let before = crowd.sent(1);
        crowd.run_for(ms(2000));
        let (datagrams, bytes) =
            ((crowd.sent(1).0 - before.0) / 2, (crowd.sent(1).1 - before.1) / 2);
        println!(
            "{machines} machines: each sends {datagrams} datagrams and {bytes} bytes a second"
        );
        assert!(bytes < 8000 * (machines - 1) && datagrams <= 62 * (machines - 1));
    }
}

#[test]
fn machines_that_claim_no_player_share_the_rest() {
    let party = Party::<Brawl>::new(&content("players=6", ""), 3).frames(20);
    let party = party.each(|side| side.players.clear());
    let mut crowd = party.side(1, |side| side.players = vec![Player::from_index(0)]).start();
    crowd.finish();
    crowd.assert_finished(0..3);
    let numbers = |index: usize| {
        crowd.machines[index]
            .session
            .local_players()
            .iter()
            .map(|it| it.number())
            .collect::<Vec<_>>()
    };
    assert_eq!([0, 1, 2].map(numbers), [vec![2, 3], vec![1], vec![4, 5, 6]]);
    assert_eq!(crowd.machines[0].verify().header.unwrap().setup.seed, crowd.sides[1].setup.seed);
}

#[test]
fn a_guest_takes_the_hosts_length_and_everybody_gets_the_labels() {
    let mut crowd = party(3, 30)
        .side(0, |side| side.setup = side.setup.clone().with_label("stage", "dojo"))
        .side(2, |side| {
            side.setup = Setup::new(9).with_label("stage", "roof").with_label("ticket", "77");
            side.settings = Settings::new();
        })
        .start();
    crowd.finish();
    crowd.assert_finished(0..3);
    let report = crowd.machines[1].verify();
    let labels = Setup::new(0).with_label("stage", "dojo").with_label("ticket", "77").labels;
    assert_eq!((report.frames, report.header.unwrap().setup.labels), (30, labels));
}

#[test]
fn guests_that_cannot_reach_each_other_go_through_the_host_and_then_through_another() {
    let mut crowd = party(4, 300).link(lag(30)).start();
    crowd.cut(&[1], &[2]);
    crowd.run_to(100);
    let ping = |from: usize| crowd.machines[from].session.stats().ping.unwrap();
    assert!(ping(3) < ms(80) && ping(1) > ms(120), "{:?}", [ping(3), ping(1)]);
    crowd.machines[0].leave();
    crowd.finish();
    crowd.assert_finished(1..4);
}

#[test]
fn a_guest_that_does_not_fit_is_told_why_and_the_host_waits_on() {
    let misfits: [(crate::Change, &str); 4] = [
        (|side| side.content = content("players=3 health=1", ""), "the content is different"),
        (|side| side.players = vec![Player::from_index(1)], "two machines are player 2"),
        (|side| side.change(|it| it.with_frame_limit(9)), "9 frames here, but 30 frames there"),
        (|side| side.change(|it| it.with_identity(identity(1))), "playing with this identity"),
    ];
    for (spoil, cause) in misfits {
        let mut crowd = party(3, 30).link(lag(20).with_loss_percent(10)).start();
        let mut misfit = crowd.sides[2].clone();
        spoil(&mut misfit);
        crowd.machines[2].is_dead = true;
        crowd.run_for(ms(500));
        crowd.add(misfit);
        crowd.run_until(|crowd| crowd.machines[3].is_over());
        assert!(crowd.end(3).to_string().contains(cause), "{}", crowd.end(3));
        crowd.machines[2].is_dead = false;
        crowd.finish();
        crowd.assert_finished(0..3);
    }
}

#[test]
fn one_guest_too_many_is_told_so_before_the_match_and_during_it() {
    for (has_lobby, cause) in [(true, "the match is full"), (false, "the match has begun")] {
        let mut crowd = party(2, 600).settings(|it| it.with_lobby(has_lobby)).start();
        crowd.run_for(ms(300));
        let mut late = crowd.sides[1].clone();
        late.change(|it| it.with_identity(identity(9)));
        crowd.add(late);
        crowd.run_for(ms(100));
        assert!(crowd.end(2).to_string().contains(cause), "{}", crowd.end(2));
    }
}

#[test]
fn a_host_that_waits_in_vain_says_so_and_tells_its_guests() {
    let mut crowd = party(3, 30).start();
    crowd.machines[2].is_dead = true;
    crowd.finish();
    assert!(crowd.end(0).to_string().starts_with("timed out after 20 s with 2 of 3 machines"));
    assert!(crowd.end(1).to_string().ends_with("left before the match began"));
}

#[test]
fn a_host_needs_a_player_for_each_machine() {
    let error = |machines, slots: &[u8]| {
        let (transport, content) = (MemoryNetwork::new().join(), content("players=4", ""));
        let locals: Vec<_> = slots.iter().copied().map(Player::from_index).collect();
        let (setup, settings) = (Setup::new(1), Settings::new());
        let host =
            Session::<Brawl>::host(&content, &setup, &settings, transport, machines, &locals);
        host.err().unwrap().to_string()
    };
    assert_eq!(error(9, &[]), "a match has 2 to 8 machines, not 9");
    assert_eq!(error(5, &[]), "5 machines need a player each, and the game has only 4");
    assert_eq!(error(4, &[0, 1]), "3 guests need a player each, and this machine leaves only 2");
}

#[test]
fn play_goes_on_at_a_machines_new_address() {
    for (machines, mover) in [(2, 1), (2, 0), (4, 2)] {
        let mut crowd = party(machines, 200).link(lag(20)).start();
        for frames in [50, 120] {
            crowd.run_to(frames);
            crowd.move_address(mover);
        }
        crowd.finish();
        crowd.assert_finished(0..machines);
        assert!(crowd.machines[0].notes.is_empty() && crowd.now < 200 * TICK + ms(600));
    }
}

#[test]
fn a_replayed_datagram_does_not_redirect_a_match_even_if_it_comes_first() {
    let (mut pair, [first, second]) = Tap::start(&brawl::table().frames(200));
    let (mut thief, victim) = (pair.network.join(), pair.addresses[0]);
    pair.run_for(ms(300));
    while !pair.machines.iter().all(|machine| machine.is_over()) {
        let known = second.sent_to(victim).len();
        second.mute(true);
        pair.step();
        let sent = second.sent_to(victim);
        for datagram in sent[known..].iter().chain([&sent[known / 2]]) {
            thief.send(pair.now, victim, datagram).unwrap();
        }
        sent[known..].iter().for_each(|datagram| second.inject(victim, datagram));
    }
    pair.assert_sound();
    assert!(first.sent_to(thief.address()).is_empty());
}

#[test]
fn old_datagrams_do_not_redirect_a_match_that_has_gone_quiet() {
    let (mut pair, [first, second]) = Tap::start(&brawl::table());
    let mut thief = pair.network.join();
    pair.run_for(ms(1000));
    pair.machines[1].is_dead = true;
    pair.run_for(ms(1000));
    for datagram in second.sent_to(pair.addresses[0]) {
        thief.send(pair.now, pair.addresses[0], &datagram).unwrap();
    }
    pair.finish();
    assert!(first.sent_to(thief.address()).is_empty());
    assert!(matches!(pair.machines[0].session.end(), Some(SessionEnd::TimedOut(_))));
}
