//! Three or more machines, of which some leave, are cut off or desync.

use hitstop_core::Player;
use hitstop_replay::{Ending, NoteKind};
use hitstop_rollback::SessionEnd;

use crate::brawl::{Brawl, content, party};
use crate::crowd::{Crowd, Party, assert_agree};
use crate::table::{lag, ms};

fn player(index: usize) -> Player {
    Player::from_index(index as u8)
}

fn told(crowd: &Crowd<Brawl>, index: usize) -> Vec<(NoteKind, usize)> {
    crowd.machines[index].notes.iter().map(|note| (note.kind, note.player.index())).collect()
}

#[test]
fn the_rest_play_on_with_blank_input_whoever_leaves_and_however() {
    for (leaver, says_goodbye, window) in [(0, true, 8), (0, false, 0), (2, true, 0), (2, false, 8)]
    {
        let link = lag(40).with_jitter(ms(20)).with_loss_percent(20);
        let mut crowd =
            party(3, 150).link(link).settings(|it| it.with_window_ticks(window)).start();
        crowd.run_to(60);
        match says_goodbye {
            true => crowd.machines[leaver].leave(),
            false => crowd.machines[leaver].is_dead = true,
        }
        crowd.finish();
        crowd.assert_finished((0..3).filter(|&index| index != leaver));
        let kind = if says_goodbye { NoteKind::Left } else { NoteKind::TimedOut };
        assert_eq!(told(&crowd, 1), [(kind, leaver)]);
        let (before, after) =
            crowd.machines[1].frames.split_at(crowd.machines[1].notes[0].frame as usize);
        assert!((60..90).contains(&before.len()) && before.iter().any(|it| it.inputs[leaver] != 0));
        assert!(after.iter().all(|frame| frame.inputs[leaver] == 0));
        assert_agree(&crowd.machines[leaver], &crowd.machines[1]);
    }
}

#[test]
fn inputs_that_reached_only_some_survivors_are_dropped_by_all() {
    let mut crowd = party(4, 150).link(lag(10)).start();
    crowd.run_to(60);
    crowd.cut(&[3], &[1]);
    crowd.run_for(ms(100));
    crowd.machines[3].is_dead = true;
    crowd.finish();
    crowd.assert_finished(0..3);
    assert!(crowd.machines[0].notes[0].frame < crowd.machines[3].session.stats().frames);
}

#[test]
fn half_may_say_goodbye_at_once_the_host_among_them() {
    let mut crowd = party(4, 150).link(lag(30)).start();
    crowd.run_to(60);
    crowd.machines[..2].iter_mut().for_each(|machine| machine.leave());
    crowd.finish();
    crowd.assert_finished(2..4);
    assert_eq!(told(&crowd, 2), [(NoteKind::Left, 0), (NoteKind::Left, 1)]);
}

#[test]
fn machines_can_die_one_after_another_until_one_is_left() {
    let mut crowd = party(4, 600).link(lag(30)).start();
    for index in 0..3 {
        crowd.run_to(60 * (index + 1));
        crowd.machines[index].is_dead = true;
    }
    crowd.finish();
    assert_eq!(crowd.end(3), &SessionEnd::TimedOut(player(2)));
    assert_eq!(told(&crowd, 3), [(NoteKind::TimedOut, 0), (NoteKind::TimedOut, 1)]);
}

#[test]
fn only_one_side_of_a_partition_finishes() {
    for (machines, losers) in [(3, vec![0]), (4, vec![1, 3]), (5, vec![0, 1])] {
        let mut crowd = Party::<Brawl>::new(&content(&format!("players={machines}"), ""), machines)
            .link(lag(30))
            .start();
        crowd.run_to(20);
        crowd.isolate(&losers);
        crowd.finish();
        crowd.assert_finished((0..machines).filter(|index| !losers.contains(index)));
        for (index, machine) in crowd.machines.iter().enumerate() {
            assert_eq!(machine.verify().rankable_result().is_none(), losers.contains(&index));
            assert_agree(machine, &crowd.machines[2]);
        }
    }
}

#[test]
fn a_machine_that_wakes_to_find_itself_removed_says_so() {
    let mut crowd = party(3, 300).link(lag(20)).start();
    crowd.run_to(30);
    crowd.machines[1].is_dead = true;
    crowd.run_for(ms(6000));
    crowd.machines[1].is_dead = false;
    crowd.finish();
    crowd.assert_finished([0, 2]);
    assert_eq!(crowd.end(1), &SessionEnd::TimedOut(player(1)));
    assert_eq!(crowd.machines[1].verify().ending, Some(Ending::TimedOut(player(1))));
}

#[test]
fn a_desync_names_the_machine_that_differs() {
    for culprit in [0, 2] {
        let party = party(4, 150).link(lag(60).with_loss_percent(20));
        let mut crowd =
            party.side(culprit, |it| it.content = content("players=4", "flip=40")).start();
        crowd.finish();
        for index in 0..4 {
            let SessionEnd::Desync(desync) = crowd.end(index) else {
                panic!("{}", crowd.end(index))
            };
            assert_eq!((desync.frame, &desync.outliers[..]), (Some(40), &[player(culprit)][..]));
            assert_eq!(desync.fields[0].field, "player 2, health");
            assert!(desync.to_string().contains(&format!("the machine of {}", player(culprit))));
        }
    }
}
