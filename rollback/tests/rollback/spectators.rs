//! Watching player 1's machine.

use hitstop_replay::{Ending, Report, Verdict};
use hitstop_rollback::{Conditions, CueAction, Link, Session, SessionEnd, Settings, fuzzing};

use crate::brawl::{self, Brawl, PLAYERS, content};
use crate::table::{Machine, Pair, Table, lag, ms};
use crate::tap::Tap;

fn serving(table: Table<Brawl>) -> Table<Brawl> {
    table.link(lag(40)).side(0, |side| side.change(|settings| settings.with_spectators(true)))
}

fn join(pair: &Pair<Brawl>, conditions: Conditions) -> Machine<Brawl> {
    let link = Link::new(pair.network.join(), conditions, 5);
    Machine::new(Session::watch(&Settings::new(), link, pair.addresses[0]))
}

fn run(pair: &mut Pair<Brawl>, spectators: &mut [Machine<Brawl>], milliseconds: u32) {
    let until = pair.now + ms(milliseconds);
    while pair.now < until {
        pair.step();
        spectators.iter_mut().for_each(|spectator| spectator.update(pair.now));
    }
}

#[track_caller]
fn report(spectator: &Machine<Brawl>) -> &Report {
    match spectator.session.end() {
        Some(SessionEnd::Watched(report)) => report,
        end => panic!("{end:?}"),
    }
}

#[test]
fn one_who_waits_for_the_start_sees_every_frame_and_cue() {
    let mut pair = serving(brawl::table()).start();
    let mut spectators = [join(&pair, lag(60))];
    pair.machines[1].is_dead = true;
    run(&mut pair, &mut spectators, 8000);
    pair.machines[1].is_dead = false;
    run(&mut pair, &mut spectators, 20_000);
    let [spectator] = &spectators;
    assert!(report(spectator).is_valid());
    assert_eq!(spectator.session.replay(), pair.machines[0].session.replay());
    assert_eq!(spectator.session.outcome(), pair.machines[0].session.outcome());
    spectator.assert_matches_straight_run();
}

#[test]
fn a_late_joiner_catches_up_quietly_over_a_bad_link() {
    let mut pair = serving(brawl::table().frames(4200)).start();
    pair.run_for(ms(60_000));
    let mut spectators = [join(&pair, lag(150).with_jitter(ms(50)).with_loss_percent(30))];
    run(&mut pair, &mut spectators, 8000);
    let (live, seen) = (pair.machines[0].frames.len(), spectators[0].frames.len());
    assert!(live - seen < 240, "{seen} of {live}");
    assert!(
        spectators[0].count(CueAction::Play) < pair.machines[0].count(CueAction::Confirmed) / 3
    );
    assert_eq!(pair.machines[0].session.stats().spectators, 1);
    run(&mut pair, &mut spectators, 10_000);
    assert_eq!(
        (report(&spectators[0]).verdict, spectators[0].frames.len()),
        (Verdict::Valid, 4200)
    );
    assert!(!pair.machines[0].session.is_serving_spectators());
}

#[test]
fn spectators_change_nothing_for_the_players_even_when_they_vanish() {
    let play = |count| {
        let mut pair = serving(brawl::table().frames(400)).link(lag(40)).start();
        let mut spectators: Vec<_> = (0..count).map(|_| join(&pair, lag(0))).collect();
        run(&mut pair, &mut spectators, 3000);
        assert_eq!(pair.machines[0].session.stats().spectators, count.min(64));
        spectators.truncate(spectators.len() / 2);
        while !pair.machines.iter().all(Machine::is_over) {
            run(&mut pair, &mut spectators, 1);
        }
        pair.assert_sound();
        (pair.now, pair.machines[1].session.stats())
    };
    assert_eq!(play(70), play(0));
}

#[test]
fn one_who_leaves_keeps_the_last_picture_and_no_lasting_cue() {
    let mut pair = serving(brawl::table().frames(900)).start();
    let mut spectators = [join(&pair, lag(0))];
    while spectators[0].playing.is_empty() {
        run(&mut pair, &mut spectators, 1);
    }
    let [mut spectator] = spectators;
    spectator.leave();
    assert_eq!(spectator.session.end(), Some(&SessionEnd::Stopped));
    assert!(spectator.session.game().is_some() && spectator.playing.is_empty());
}

#[test]
fn the_stream_keeps_to_its_budget() {
    let big = Table::new(&content("ballast=40000", "")).frames(2);
    let (mut pair, [tap, _]) = Tap::start(&serving(big));
    pair.finish();
    let transport = pair.network.join();
    let address = transport.address();
    let mut spectators =
        [Machine::new(Session::watch(&Settings::new(), transport, pair.addresses[0]))];
    run(&mut pair, &mut spectators, 2000);
    let sent = tap.sent_to(address).concat().len();
    assert!((100 << 10..=272 << 10).contains(&sent), "{sent}");
    assert!(pair.machines[0].session.is_serving_spectators());
    run(&mut pair, &mut spectators, 20_000);
    assert!(report(&spectators[0]).is_valid());
}

#[test]
fn a_crowd_that_joins_a_large_game_at_once_only_downloads_more_slowly() {
    let mut pair = serving(Table::new(&content("ballast=6000", "")).frames(2)).play();
    let mut spectators: Vec<_> = (0..65).map(|_| join(&pair, lag(20))).collect();
    while !spectators.iter().all(Machine::is_over) {
        run(&mut pair, &mut spectators, 1000);
    }
    let one_too_many = spectators.pop().unwrap().session.end().unwrap().to_string();
    assert!(one_too_many.contains("is full"), "{one_too_many}");
    assert!(pair.now > ms(20_000) && spectators.iter().all(|it| report(it).is_valid()));
}

#[test]
fn a_request_without_a_ticket_gets_no_more_than_it_sent() {
    let (mut pair, [tap, _]) = Tap::start(&serving(brawl::table()));
    pair.run_for(ms(2000));
    let transport = pair.network.join();
    let request = postcard::to_stdvec(&(2u8, 0u8, [0u8; 24], vec![0u64])).unwrap();
    let request = fuzzing::seal(&pair.machines[1].session, &request);
    Tap::new(transport.clone()).inject(pair.addresses[0], &request);
    pair.run_for(ms(500));
    assert!((1..=request.len()).contains(&tap.sent_to(transport.address()).concat().len()));
}

#[test]
fn a_spectator_checks_the_hashes() {
    let table = serving(brawl::table());
    // The fault travels with the content, and strikes a spectator in a frame that it runs once.
    let table = table.side(0, |side| side.content = content("", "unsaved=30"));
    let mut pair = table.link(lag(100)).start();
    let mut spectators = [join(&pair, lag(0))];
    run(&mut pair, &mut spectators, 8000);
    assert_eq!(report(&spectators[0]).verdict, Verdict::Diverged);
    assert_eq!(report(&spectators[0]).divergence.as_ref().unwrap().frame, 30);
}

#[test]
fn a_heavy_game_can_be_watched_by_one_who_trusts_its_host() {
    let mut pair = serving(Table::new(&content("work=100000", "")).frames(90)).start();
    let trusting = Settings::new().with_trusted_host(true);
    let trusting = Session::watch(&trusting, pair.network.join(), pair.addresses[0]);
    let mut spectators = [join(&pair, lag(0)), Machine::new(trusting)];
    run(&mut pair, &mut spectators, 5000);
    let verdicts = spectators.each_ref().map(|spectator| report(spectator).verdict);
    assert_eq!(verdicts, [Verdict::Unsupported, Verdict::Valid]);
}

#[test]
fn a_spectator_learns_of_a_leaver_and_outlives_a_dead_host() {
    for dead in [1, 0] {
        let mut pair = serving(brawl::table().frames(900)).start();
        let mut spectators = [join(&pair, lag(30))];
        run(&mut pair, &mut spectators, 3000);
        pair.machines[dead].is_dead = true;
        run(&mut pair, &mut spectators, 8000);
        let report = report(&spectators[0]);
        let expected =
            [(Verdict::Incomplete, None), (Verdict::Valid, Some(Ending::TimedOut(PLAYERS[1])))];
        assert_eq!((report.verdict, report.ending), expected[dead]);
        assert!(report.frames >= 120);
    }
}

#[test]
fn nobody_is_served_unless_the_host_allows_it_and_the_secret_is_right() {
    let secret = |settings: Settings| settings.with_secret("hush");
    for table in [brawl::table(), serving(brawl::table()).settings(secret)] {
        let mut pair = table.start();
        let mut spectators = [join(&pair, lag(0))];
        run(&mut pair, &mut spectators, 20_100);
        assert!(matches!(spectators[0].session.end(), Some(SessionEnd::Absent(_))));
    }
}
