//! Coming back after a crash or an outage.

use hitstop_core::Player;
use hitstop_replay::{Ending, NoteKind};
use hitstop_rollback::{Phase, SessionEnd};

use crate::brawl::{self, Brawl, content};
use crate::crowd::{Crowd, Party, identity};
use crate::table::{lag, ms};

fn forgiving(party: Party<Brawl>) -> Party<Brawl> {
    party.link(lag(40).with_loss_percent(10)).settings(|it| it.with_rejoin(ms(20_000)))
}

fn start(machines: usize, frames: u32) -> Crowd<Brawl> {
    let mut crowd = forgiving(brawl::party(machines, frames)).start();
    crowd.run_to(60);
    crowd
}

/// The frames for which a machine's player was away, after which it played again.
#[track_caller]
fn absence(crowd: &Crowd<Brawl>, index: usize) -> std::ops::Range<u32> {
    let notes = crowd.machines[0].notes.iter().filter(|note| note.player.index() == index);
    let [gone, back] = notes.collect::<Vec<_>>()[..] else {
        panic!("{:?}", crowd.machines[0].notes)
    };
    assert_eq!(back.kind, NoteKind::Rejoined);
    assert!(crowd.machines[0].frames[back.frame as usize..].iter().any(|it| it.inputs[index] != 0));
    gone.frame..back.frame
}

#[test]
fn two_machines_pause_for_either_and_lose_no_frame() {
    for (victim, away_ms) in [(1, 0), (1, 12_000), (0, 0), (0, 12_000)] {
        let mut crowd = start(2, 200);
        crowd.machines[victim].is_dead = true;
        crowd.run_for(ms(away_ms));
        crowd.restart(victim);
        crowd.finish();
        crowd.assert_finished(0..2);
        assert!(absence(&crowd, victim).is_empty());
    }
}

#[test]
fn ten_minutes_are_caught_up_within_three_seconds() {
    let mut crowd = forgiving(brawl::party(2, 36_100)).link(lag(50)).start();
    crowd.run_to(36_000);
    let restarted_at = crowd.now;
    crowd.restart(1);
    crowd.run_to(36_020);
    assert!(crowd.now < restarted_at + ms(3000), "{:?}", crowd.now - restarted_at);
}

#[test]
fn the_game_is_told_whom_it_waits_for_and_how_long() {
    for (machines, seconds) in [(2, 17), (3, 2)] {
        let mut crowd = start(machines, 200);
        assert_eq!(crowd.machines[0].session.waiting(), None);
        crowd.machines[1].is_dead = true;
        crowd.run_for(ms(2500));
        let waiting = crowd.machines[0].session.waiting().unwrap();
        assert_eq!((waiting.player, waiting.remaining.as_secs()), (Player::from_index(1), seconds));
    }
}

#[test]
fn more_machines_play_on_meanwhile_whoever_crashed() {
    for victim in [0, 2] {
        let mut crowd = start(4, 400);
        crowd.machines[victim].is_dead = true;
        crowd.run_for(ms(7000));
        crowd.restart(victim);
        crowd.run_until(|crowd| crowd.machines[victim].session.phase() == Phase::CatchingUp);
        crowd.finish();
        crowd.assert_finished(0..4);
        assert!((120..280).contains(&absence(&crowd, victim).len()));
    }
}

#[test]
fn a_return_does_not_stall_the_others() {
    let party = forgiving(brawl::party(3, 500)).link(lag(50));
    let mut crowd = party.start();
    crowd.run_to(60);
    crowd.machines[2].leave();
    crowd.run_for(ms(2000));
    let stalls = |crowd: &Crowd<Brawl>| [0, 1].map(|at| crowd.machines[at].session.stats().stalls);
    let before = stalls(&crowd);
    crowd.restart(2);
    crowd.finish();
    crowd.assert_finished(0..3);
    absence(&crowd, 2);
    assert_eq!(stalls(&crowd), before);
}

#[test]
fn a_link_that_comes_back_needs_no_restart() {
    for machines in [2, 3] {
        let mut crowd = start(machines, 400);
        crowd.isolate(&[1]);
        crowd.run_for(ms(7000));
        crowd.heal();
        crowd.move_address(1);
        crowd.finish();
        crowd.assert_finished(0..machines);
        assert_eq!(crowd.machines[0].notes.len(), if machines == 2 { 0 } else { 2 });
    }
}

#[test]
fn any_machine_takes_one_back_once_the_host_has_gone() {
    let mut crowd = start(4, 400);
    crowd.machines[0].leave();
    crowd.run_for(ms(1000));
    crowd.restart_calling(3, 1);
    crowd.finish();
    crowd.assert_finished(1..4);
    assert_eq!(crowd.machines[1].notes.last().unwrap().kind, NoteKind::Rejoined);
}

#[test]
fn a_majority_that_crashed_can_finish_but_not_be_ranked() {
    for victims in [[1, 2], [0, 1]] {
        let mut crowd = forgiving(Party::new(&content("players=3 health=200", ""), 3)).start();
        crowd.run_to(30);
        victims.iter().for_each(|&victim| drop(crowd.restart(victim)));
        crowd.finish();
        crowd.assert_finished(0..3);
        let report = crowd.machines[0].verify();
        assert!(report.result.is_some() && report.ending == Some(Ending::Stopped));
    }
}

#[test]
fn a_machine_that_returns_as_the_match_ends_still_gets_the_whole_replay() {
    for (machines, frames) in [(2, 60), (3, 62), (3, 100)] {
        let mut crowd = forgiving(brawl::party(machines, frames)).link(lag(40)).start();
        crowd.run_until(|crowd| crowd.machines[1].session.stats().frames >= 59);
        crowd.restart(1);
        crowd.finish();
        crowd.assert_finished(0..machines);
    }
}

#[test]
fn another_identity_is_refused_and_the_place_is_kept() {
    let mut crowd = start(2, 200);
    let own = crowd.sides[1].clone();
    let impostors: [(crate::Change, &str); 2] = [
        (|side| side.change(|it| it.with_identity(identity(9))), "no place for this identity"),
        (|side| side.content = content("health=1", ""), "the content is different"),
    ];
    for (spoil, cause) in impostors {
        spoil(&mut crowd.sides[1]);
        crowd.restart(1);
        crowd.run_until(|crowd| crowd.machines[1].is_over());
        assert!(crowd.end(1).to_string().contains(cause), "{}", crowd.end(1));
        crowd.sides[1] = own.clone();
    }
    crowd.restart(1);
    crowd.finish();
    crowd.assert_finished(0..2);
}

#[test]
fn a_second_session_cannot_take_the_place_of_one_that_is_playing() {
    let mut crowd = start(2, 400);
    crowd.add(crowd.sides[1].clone());
    crowd.finish();
    crowd.assert_finished(0..2);
    assert!(crowd.end(2).to_string().contains("playing with this identity"), "{}", crowd.end(2));
}

#[test]
fn a_place_is_kept_only_if_asked_and_only_for_so_long() {
    let mut crowd = forgiving(brawl::party(2, 200))
        .side(0, |it| *it = brawl::party(2, 200).sides.remove(0))
        .start();
    crowd.run_to(60);
    let crashed_at = crowd.now;
    crowd.restart(1);
    crowd.finish();
    assert_eq!(crowd.end(0), &SessionEnd::TimedOut(Player::from_index(1)));
    assert!(crowd.end(1).to_string().contains("was not kept") && crowd.now < crashed_at + ms(5100));

    let mut crowd = start(2, 200);
    let crashed_at = crowd.now;
    crowd.machines[1].is_dead = true;
    crowd.finish();
    assert!((ms(19_900)..ms(20_200)).contains(&(crowd.now - crashed_at)));
}
