//! Starting a match, or refusing to.

use hitstop_core::{Player, Setup, Simulation, SimulationExt};
use hitstop_rollback::{MemoryNetwork, Mismatch, Session, SessionEnd, Settings};

use crate::brawl::{self, Brawl, PLAYERS, content};
use crate::table::{Pair, Side, Table, lag, ms};
use crate::tap::Tap;

/// What player 1 is told when player 2's side differs. Both must be refused, and soon.
#[track_caller]
fn refusal(table: Table<Brawl>, change: impl FnOnce(&mut Side)) -> Mismatch {
    let pair = table.link(lag(50).with_loss_percent(30)).side(1, change).play();
    assert!(pair.now < ms(2000));
    assert!(
        pair.machines.iter().all(|one| one.session.replay().is_empty() && one.frames.is_empty())
    );
    let [SessionEnd::Refused(first), SessionEnd::Refused(second)] = pair.ends() else {
        panic!("{:?}", pair.ends());
    };
    assert_eq!(std::mem::discriminant(first), std::mem::discriminant(second));
    first.clone()
}

#[test]
fn different_content_is_refused_before_frame_0() {
    let mismatch = refusal(brawl::table(), |side| side.content = content("health=101", ""));
    assert!(matches!(&mismatch, Mismatch::Content(text) if text.contains("content is different")));
}

#[test]
fn different_matches_are_refused() {
    let text = |change: fn(&mut Side)| refusal(brawl::table(), change).to_string();
    assert!(text(|side| side.players = vec![PLAYERS[0]]).starts_with("both machines are player 1"));
    assert!(text(|side| side.setup.endless = true).contains("until its result here, but for ever"));
    assert!(text(|side| side.change(|it| it.with_frame_limit(9))).contains("at most 9 frames"));
    assert!(text(|side| side.setup = Setup::new(1).with_option("a", "b")).contains("options"));
    assert!(
        text(|side| side.change(|it| it.with_start_state(later_state()))).contains("start state")
    );
    let four = Table::new(&content("players=4", ""));
    let missing = refusal(four, |side| side.players.truncate(1)).to_string();
    assert!(missing.starts_with("neither machine is player 4"));
}

#[test]
fn picks_that_make_no_match_are_refused_on_both_machines() {
    let bosses = brawl::table().side(0, |side| side.setup.picks = vec!["boss".into()]);
    let mismatch = refusal(bosses, |side| side.setup.picks = vec![String::new(), "boss".into()]);
    assert!(mismatch.to_string().contains("there is only one boss"));
}

#[test]
fn another_protocol_is_named() {
    let (mut pair, [_, tap]) = Tap::start(&brawl::table());
    tap.mute(true);
    pair.step();
    let mut hello = tap.sent_to(pair.addresses[0]).remove(0);
    hello.truncate(hello.len() - 16);
    hello[1] = 99;
    tap.inject(
        pair.addresses[0],
        &hitstop_rollback::fuzzing::seal(&pair.machines[1].session, &hello),
    );
    pair.finish();
    assert!(pair.ends()[0].to_string().contains("protocol 2 here, but 99 there"));
}

#[test]
fn the_seed_is_player_1s_and_each_pick_and_name_is_its_own_machines() {
    let side = |seed, picks: [&'static str; 2], player, name: &'static str| {
        move |side: &mut Side| {
            side.setup = Setup::new(seed).with_picks(picks);
            side.players = vec![player];
            side.change(|settings| settings.with_name(player, name));
        }
    };
    let table = brawl::table().side(0, side(7, ["x", "monk"], PLAYERS[1], "Bo"));
    let pair = table.side(1, side(8, ["boss", "y"], PLAYERS[0], "Al")).play();
    pair.assert_sound();
    let header = pair.machines[0].verify().header.unwrap();
    assert_eq!(header.setup, Setup::new(8).with_picks(["boss", "monk"]));
    assert_eq!(header.players, ["Al", "Bo"]);
    assert_eq!(pair.machines[0].session.game().unwrap().setup, header.setup);
}

pub(crate) fn later_state() -> Vec<u8> {
    let mut game = Brawl::new(&Brawl::load(&content("", "")).unwrap(), &Setup::new(1)).unwrap();
    (0..40).for_each(|_| game.step(&[brawl::STRIKE, 0]));
    game.state_bytes()
}

#[test]
fn both_machines_can_start_from_a_saved_state() {
    let pair =
        brawl::table().link(lag(50)).settings(|it| it.with_start_state(later_state())).play();
    assert_eq!(pair.ends(), [&SessionEnd::Finished; 2]);
    let report = pair.machines[1].verify();
    assert!(report.is_valid() && report.header.unwrap().declared_start);
    assert_eq!(pair.machines[1].session.game().unwrap().state.tick, 40 + report.frames);
}

#[test]
fn an_absent_machine_times_out() {
    let mut pair = brawl::table().start();
    pair.machines[1].is_dead = true;
    pair.finish();
    assert!((ms(20_000)..ms(20_100)).contains(&pair.now));
    let text = pair.machines[0].session.end().unwrap().to_string();
    assert!(text.starts_with("timed out after 20 s with no answer from machine 1"), "{text}");
}

#[test]
fn a_machine_that_calls_from_another_address_is_named_and_not_played() {
    let (table, network) = (brawl::table(), MemoryNetwork::new());
    let [first, second, nobody] = [(); 3].map(|()| network.join());
    let addresses = [first.address(), second.address()];
    let machines =
        [table.sides[0].start(first, nobody.address()), table.sides[1].start(second, addresses[0])];
    let mut pair = Pair::<Brawl> { machines, network, addresses, now: ms(0) };
    pair.finish();
    let [misled, unanswered] = pair.ends().map(SessionEnd::to_string);
    assert!(misled.contains("no answer from machine 2: machine 1 is calling"), "{misled}");
    assert!(unanswered.contains("check both addresses"), "{unanswered}");
}

#[test]
fn a_machine_that_cannot_hear_is_told_from_one_that_is_absent() {
    let deaf = |side: &mut Side| side.conditions = lag(0).with_loss_percent(100);
    let pair = brawl::table().side(1, deaf).settings(|it| it.with_timeout(ms(1000))).play();
    assert!(pair.ends()[0].to_string().contains("does not hear this machine"));
}

#[test]
fn a_machine_that_starts_late_is_waited_for() {
    let mut pair = brawl::table().link(lag(50)).start();
    pair.machines[1].is_dead = true;
    pair.run_for(ms(15_000));
    pair.machines[1].is_dead = false;
    pair.finish();
    pair.assert_sound();
}

#[test]
fn a_secret_keeps_others_out() {
    let table = || brawl::table().settings(|settings| settings.with_secret("open sesame"));
    table().play().assert_sound();
    let pair = table().side(1, |side| side.change(|it| it.with_secret("open barley"))).play();
    assert!(pair.ends().iter().all(|end| end.to_string().ends_with("check the secret")));
    assert!(!format!("{:?}", table().sides[0].settings).contains("111"));
}

#[test]
fn a_rematch_on_the_same_port_ignores_every_datagram_of_the_match_before() {
    let table = brawl::table().frames(90).link(lag(30));
    let (mut pair, taps) = Tap::start(&table);
    pair.finish();
    let addresses = pair.addresses;
    let stale = [0, 1].map(|me| taps[me].sent_to(addresses[1 - me]));
    let table = table.link(lag(0)).side(0, |side| side.setup.seed = 99);
    let mut transports = pair.machines.map(|machine| machine.session.into_transport());
    pair.machines =
        [0, 1].map(|me| table.sides[me].start(transports[me].take().unwrap(), addresses[1 - me]));
    for index in 0..1000 {
        for me in 0..2 {
            taps[me].inject(addresses[1 - me], &stale[me][index % stale[me].len()]);
        }
        pair.step();
    }
    assert_eq!(pair.ends(), [&SessionEnd::Finished; 2]);
    assert_eq!(pair.machines[1].verify().header.unwrap().setup.seed, 99);
    pair.machines[1].assert_matches_straight_run();
}

#[test]
fn a_session_that_could_never_start_is_an_error_at_once() {
    let error = |players: &[Player], settings: Settings| {
        let transport = MemoryNetwork::new().join();
        let (remote, content, setup) = (transport.address(), content("", ""), Setup::new(1));
        let session =
            Session::<Brawl>::online(&content, &setup, &settings, transport, remote, players);
        session.err().unwrap().to_string()
    };
    let (one, usual) = (&PLAYERS[..1], Settings::new);
    assert_eq!(error(&[Player::from_index(2)], usual()), "there is no player 3: the game has 2");
    assert_eq!(error(&[], usual()), "this machine needs a player");
    assert!(error(&PLAYERS, usual()).starts_with("the other machine needs a player"));
    assert!(error(one, usual().with_name(one[0], "a".repeat(2000))).contains("too long"));
    assert!(error(one, usual().with_start_state([1])).starts_with("cannot start from that state"));
}

#[test]
fn a_machine_that_dials_itself_is_told_so() {
    let transport = MemoryNetwork::new().join();
    let mut machine =
        brawl::table().sides[0].start::<Brawl>(transport.clone(), transport.address());
    (0..20).for_each(|tick| machine.update(ms(17 * tick)));
    assert!(machine.session.end().unwrap().to_string().contains("this machine's own"));
}
