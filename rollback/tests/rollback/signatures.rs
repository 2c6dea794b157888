//! What the replays of a match prove to a ladder.

use hitstop_core::{Content, Simulation};
use hitstop_replay::{Ladder, Reason, Ruling};
use hitstop_rollback::{SessionEnd, fuzzing};

use crate::brawl::{self, Brawl, content};
use crate::crowd::{Crowd, Party, identity};
use crate::table::{Machine, Pair, Table, lag, ms};
use crate::tap::Tap;

/// Each match's ruling, if these machines upload what they have.
pub(crate) fn rulings<'a>(
    content: &Content,
    machines: impl IntoIterator<Item = &'a Machine<Brawl>>,
) -> Vec<Ruling> {
    let ladder = Ladder::<Brawl>::new(content.clone()).unwrap();
    let files = machines.into_iter().map(|it| it.session.replay()).filter(|it| !it.is_empty());
    Ruling::all(files.map(|file| ladder.judge("upload", file).unwrap()))
}

/// Why one machine's upload is not ranked.
fn refusals(crowd: &Crowd<Brawl>, index: usize) -> Vec<Reason> {
    let rulings = rulings(&crowd.sides[0].content, [&crowd.machines[index]]);
    rulings[0].refusals().iter().map(|refusal| refusal.reason).collect()
}

fn signed(machine: &Machine<Brawl>) -> Vec<u32> {
    machine.verify().signers.iter().map(|signer| signer.frames).collect()
}

/// A match with an outro, over a bad link.
fn start(machines: usize) -> Crowd<Brawl> {
    let party = Party::new(&content(&format!("players={machines} outro=90"), ""), machines);
    let link = lag(60).with_jitter(ms(30)).with_loss_percent(20);
    party.link(link).settings(|it| it.with_rejoin(ms(8000))).start()
}

/// Runs until the deciding blow is final on that machine.
fn run_to_decision(crowd: &mut Crowd<Brawl>, index: usize) {
    let knockout = |machine: &Machine<Brawl>| {
        let tag = machine.session.game().map(|game| game.tag("Knockout"));
        machine.cues.iter().any(|event| Some(event.cue.tag) == tag)
    };
    crowd.run_until(|crowd| knockout(&crowd.machines[index]));
}

#[test]
fn any_one_upload_of_a_finished_match_is_ranked_and_all_are_one_match() {
    for machines in [2, 5] {
        let mut crowd = start(machines);
        crowd.finish();
        for (index, machine) in crowd.machines.iter().enumerate() {
            let (report, key) = (machine.verify(), identity(index).public_key());
            assert_eq!(refusals(&crowd, index), []);
            assert_eq!((report.signers[index].key, report.sealed_by), (key, Some(key)));
            assert_eq!(signed(machine), vec![report.frames; machines]);
        }
        let [ruling] = &rulings(&crowd.sides[0].content, &crowd.machines)[..] else { panic!() };
        assert_eq!(ruling.disagreeing().count(), 0);
    }
}

#[test]
fn the_same_machines_seed_and_inputs_are_another_match_next_time() {
    let [first, second] = [(); 2].map(|()| {
        let mut crowd = brawl::party(2, 5).start();
        crowd.finish();
        crowd.machines[0].verify()
    });
    assert!(first.final_hash == second.final_hash && first.match_id != second.match_id);
}

#[test]
fn a_goodbye_at_the_deciding_blow_changes_nothing() {
    for machines in [2, 3] {
        let mut crowd = start(machines);
        run_to_decision(&mut crowd, 1);
        crowd.machines[1].leave();
        crowd.finish();
        let (session, report) = (&crowd.machines[0].session, crowd.machines[0].verify());
        assert_eq!(refusals(&crowd, 0), []);
        assert!(report.result.is_some() && session.outcome() == report.result);
        assert_eq!(session.game().unwrap().outcome().is_none(), machines == 2);
    }
}

#[test]
fn nor_does_a_pulled_plug_during_the_outro() {
    for machines in [2, 3] {
        let mut crowd = start(machines);
        run_to_decision(&mut crowd, 1);
        crowd.run_for(ms(100));
        crowd.machines[1].is_dead = true;
        crowd.finish();
        assert_eq!(refusals(&crowd, 0), []);
    }
}

#[test]
fn an_abandoned_match_proves_how_it_stood_to_within_two_seconds() {
    for frames in (100..230).step_by(13) {
        let mut pair = brawl::table().frames(600).link(lag(100).with_loss_percent(30)).start();
        pair.run_until(|pair| pair.machines[1].frames.len() >= frames);
        pair.machines[1].is_dead = true;
        pair.finish();
        for machine in &pair.machines {
            let signed = signed(machine);
            assert!(signed.iter().all(|&it| it as usize + 120 > frames), "{frames}: {signed:?}");
        }
    }
}

#[test]
fn a_match_that_one_left_for_good_is_finished_but_not_ranked() {
    let mut crowd = start(3);
    crowd.run_to(70);
    crowd.machines[2].leave();
    crowd.finish();
    crowd.assert_finished(0..2);
    assert_eq!((refusals(&crowd, 0), signed(&crowd.machines[0])[2]), (vec![Reason::Unsigned], 60));
}

#[test]
fn a_match_with_a_crash_and_a_return_is_ranked_by_every_upload() {
    for (machines, victim, frames) in [(2, 0, 20), (2, 1, 130), (3, 1, 20)] {
        let mut crowd = start(machines);
        crowd.run_to(frames);
        let former = crowd.restart(victim);
        crowd.finish();
        crowd.assert_finished(0..machines);
        (0..machines).for_each(|index| assert_eq!(refusals(&crowd, index), []));
        let all = rulings(&crowd.sides[0].content, crowd.machines.iter().chain([&former]));
        assert_eq!((all.len(), all[0].disagreeing().count()), (1, 0));
    }
}

/// A pair in which player 2's signatures are spoilt on their way, from frame 100 for that many.
fn with_false_signatures(frames: usize) -> (Table<Brawl>, Pair<Brawl>, Tap) {
    let table = brawl::table().frames(400).settings(|it| it.with_rejoin(ms(8000)));
    let table = table.side(1, |side| side.change(|it| it.with_identity(identity(1))));
    let (mut pair, [_, tap]) = Tap::start(&table);
    pair.run_until(|pair| pair.machines[0].frames.len() >= 100);
    tap.mute(true);
    while pair.machines[0].frames.len() < 100 + frames {
        let known = tap.sent_to(pair.addresses[0]).len();
        pair.step();
        for datagram in &tap.sent_to(pair.addresses[0])[known..] {
            let mut body = datagram[..datagram.len() - 16].to_vec();
            // Only a signature makes a status this long, and it comes last.
            if let Some(in_signature) = body.len().checked_sub(10).filter(|&at| at > 80) {
                body[in_signature] ^= 1;
            }
            tap.inject(pair.addresses[0], &fuzzing::seal(&pair.machines[1].session, &body));
        }
    }
    (table, pair, tap)
}

#[test]
fn a_machine_cannot_wait_to_see_who_wins_before_it_signs() {
    for (frames, signed_by_first) in [(90, 400), (200, 180)] {
        let (_, mut pair, tap) = with_false_signatures(frames);
        tap.mute(false);
        pair.finish();
        assert_eq!(pair.ends(), [&SessionEnd::Finished; 2]);
        assert_eq!(signed(&pair.machines[1])[0], signed_by_first);
        assert_eq!(pair.machines[0].session.stats().signed_frames, signed_by_first);
    }
}

/// The opponent is left with an early signature and a long past, which is all that one who has made
/// up the past can show.
#[test]
fn one_of_a_pair_does_not_sign_a_past_for_which_it_has_only_the_others_word() {
    for (frames, signed_by_second) in [(30, 400), (200, 60)] {
        let (table, mut pair, _) = with_false_signatures(frames);
        pair.machines[1] = table.sides[1].start(pair.network.join(), pair.addresses[0]);
        pair.finish();
        assert_eq!(pair.ends(), [&SessionEnd::Finished; 2]);
        pair.machines.iter().for_each(|it| assert_eq!(signed(it)[1], signed_by_second));
    }
}
