//! Hostile datagrams, from the other machine and from strangers.

use hitstop_rollback::{MAX_DATAGRAM_BYTES, SessionEnd, Settings, Transport, fuzzing};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::allocations::largest_during;
use crate::brawl::{self, Brawl};
use crate::table::{Pair, lag, ms, soak_count};
use crate::tap::Tap;

const LARGE_BYTES: usize = 64 << 10;

/// A match in which player 1 has started, and has had no input from player 2.
fn before_first_input(table: &crate::table::Table<Brawl>) -> (Pair<Brawl>, Tap) {
    let (mut pair, [_, tap]) = Tap::start(table);
    while pair.machines[0].session.game().is_none() {
        pair.now += ms(1);
        pair.machines.iter_mut().rev().for_each(|machine| machine.update(pair.now));
    }
    tap.mute(true);
    pair.run_for(ms(100));
    assert!(pair.machines.iter().all(|machine| machine.session.game().is_some()));
    (pair, tap)
}

/// A status of player 2's with these inputs from frame `first` on, and no hashes.
fn status(pair: &Pair<Brawl>, tap: &Tap, sequence: u64, first: u32, inputs: &[u8]) -> Vec<u8> {
    let real = tap.sent_to(pair.addresses[0]).into_iter().rfind(|it| it[0] == 1).unwrap();
    let (envelope, talk, members) = ([0u8; 5], [1u8, 0, 0], 3u8);
    let report = ([0u8; 6], members, [0u8; 7]);
    let packet = (
        [real[0], real[1], real[2]],
        sequence,
        envelope,
        talk,
        report,
        0u8,
        first,
        inputs,
        [0u8; 6],
    );
    postcard::to_stdvec(&packet).unwrap()
}

/// Has player 2 send `datagram` with a good tag, and says whether player 1 rejected it.
fn is_rejected(pair: &mut Pair<Brawl>, tap: &Tap, datagram: &[u8]) -> bool {
    let before = pair.machines[0].session.stats().rejected_datagrams;
    tap.inject(pair.addresses[0], &fuzzing::seal(&pair.machines[1].session, datagram));
    assert!(largest_during(|| pair.step()) < LARGE_BYTES);
    pair.machines[0].session.stats().rejected_datagrams > before
}

#[test]
fn a_well_formed_forgery_gets_through_and_a_cut_one_is_rejected() {
    let (mut pair, tap) = before_first_input(&brawl::table());
    let whole = status(&pair, &tap, 1000, 0, &[0; 5]);
    for length in 1..whole.len() {
        assert!(is_rejected(&mut pair, &tap, &whole[..length]), "{length} bytes");
    }
    assert!(!is_rejected(&mut pair, &tap, &whole));
    pair.run_for(ms(50));
    assert_eq!(pair.machines[0].session.stats().final_frames, 5);
}

#[test]
fn malformed_inputs_are_rejected_and_those_out_of_order_are_ignored() {
    let (mut pair, tap) = before_first_input(&brawl::table());
    let cases: [(&str, u32, &[u8], bool); 6] = [
        ("a cut varint", 0, &[0x80], true),
        ("an endless varint", 0, &[0xff; 40], true),
        ("a player of another machine", 0, &[2, 1], true),
        ("a change without its bits", 0, &[1], true),
        ("a gap", 1, &[0; 9], false),
        ("a first frame at the limit", u32::MAX, &[0; 9], false),
    ];
    for (sequence, (what, first, inputs, is_malformed)) in (1000..).zip(cases) {
        let forged = status(&pair, &tap, sequence, first, inputs);
        assert_eq!(is_rejected(&mut pair, &tap, &forged), is_malformed, "{what}");
        assert_eq!(pair.machines[0].session.stats().final_frames, 0, "{what}");
    }
}

#[test]
fn one_of_a_pair_cannot_send_the_other_away_and_play_its_part() {
    let table = brawl::table().settings(|settings| settings.with_rejoin(ms(60_000)));
    let (mut pair, tap) = before_first_input(&table);
    let (mut forged, epoch, members) = (status(&pair, &tap, 1000, 0, &[]), 14, 19);
    (forged[epoch], forged[members]) = (1, 0b10);
    assert!(!is_rejected(&mut pair, &tap, &forged));
    assert_eq!(pair.machines[0].session.end(), Some(&SessionEnd::TimedOut(brawl::PLAYERS[0])));
}

#[test]
fn a_datagram_with_any_bit_damaged_is_dropped() {
    let (mut pair, tap) = before_first_input(&brawl::table());
    let real = tap.sent_to(pair.addresses[0]).pop().unwrap();
    for index in 0..real.len() {
        let mut damaged = real.clone();
        damaged[index] ^= 1 << (index % 8);
        tap.inject(pair.addresses[0], &damaged);
    }
    pair.run_for(ms(50));
    let stats = pair.machines[0].session.stats();
    assert_eq!((stats.rejected_datagrams, stats.final_frames), (real.len() as u64, 0));
}

#[test]
fn a_machines_own_datagrams_are_no_good_sent_back() {
    let (mut pair, [first, second]) = Tap::start(&brawl::table());
    pair.run_for(ms(500));
    second.inject(pair.addresses[0], &first.sent_to(pair.addresses[1]).pop().unwrap());
    pair.step();
    assert_eq!(pair.machines[0].session.stats().rejected_datagrams, 1);
}

#[test]
fn a_flood_is_read_a_little_at_a_time() {
    let (mut pair, [_, tap]) = Tap::start(&brawl::table());
    pair.run_for(ms(500));
    (0..2000).for_each(|_| tap.inject(pair.addresses[0], b"\x01noise"));
    pair.step();
    assert_eq!(pair.machines[0].session.stats().rejected_datagrams, 256);
    pair.finish();
    assert_eq!(pair.machines[0].session.stats().rejected_datagrams, 2000);
    pair.machines[0].assert_matches_straight_run();
}

#[test]
fn old_datagrams_do_not_keep_a_dead_match_alive() {
    let (mut pair, [_, tap]) = Tap::start(&brawl::table().link(lag(30)));
    pair.run_for(ms(1000));
    pair.machines[1].is_dead = true;
    let last = tap.sent_to(pair.addresses[0]).pop().unwrap();
    for _ in 0..52 {
        tap.inject(pair.addresses[0], &last);
        pair.run_for(ms(100));
    }
    assert!(pair.machines[0].is_over());
}

#[test]
fn a_machine_that_runs_far_ahead_and_holds_back_its_hashes_is_stopped_and_timed_out() {
    let widest = |settings: Settings| settings.with_window_ticks(Settings::MAX_WINDOW_TICKS);
    let (mut pair, tap) = before_first_input(&brawl::table().frames(5000).settings(widest));
    for sequence in 1000.. {
        let first = pair.machines[0].session.stats().final_frames;
        let forged = status(&pair, &tap, sequence, first, &[0; 800]);
        tap.inject(pair.addresses[0], &fuzzing::seal(&pair.machines[1].session, &forged));
        pair.machines[1].is_dead = true;
        pair.step();
        if pair.machines[0].is_over() {
            break;
        }
    }
    let session = &pair.machines[0].session;
    assert_eq!(session.end(), Some(&SessionEnd::TimedOut(brawl::PLAYERS[1])));
    let stats = session.stats();
    assert!((255..260).contains(&stats.final_frames) && stats.silence < ms(50), "{stats:?}");
    assert_eq!(stats.verified_frames, 0);
}

#[test]
fn a_stranger_gets_no_more_than_it_sent_and_causes_no_large_allocation() {
    let (mut pair, [_, tap]) = Tap::start(&brawl::table());
    pair.run_for(ms(200));
    let mut real = tap.sent_to(pair.addresses[0]);
    real.truncate(6);
    let mut answers = 0;
    for is_playing in [false, true] {
        let settings = |it: Settings| it.with_spectators(true).with_rejoin(ms(9000));
        let mut crowd = brawl::party(2, 9000).settings(settings).start();
        crowd.machines[1].is_dead = !is_playing;
        crowd.run_for(ms(200));
        let mut stranger = crowd.network.join();
        let mut datagrams = vec![postcard::to_stdvec(&(2u8, 0u8, [0u8; 24], vec![0u64])).unwrap()];
        for whole in real.iter().map(|datagram| &datagram[..datagram.len() - 16]) {
            datagrams.push(whole.to_vec());
            for at in (1..whole.len()).filter(|&at| !(40..=160).contains(&at)) {
                let with = |byte| [&whole[..at], &[byte], &whole[at + 1..]].concat();
                datagrams.extend([whole[..at].to_vec(), with(1), with(0xff)]);
            }
        }
        for batch in datagrams.chunks(8) {
            let sealed: Vec<_> =
                batch.iter().map(|it| fuzzing::seal(&crowd.machines[0].session, it)).collect();
            for datagram in sealed {
                stranger.send(crowd.now, crowd.address(0), &datagram).unwrap();
                let (now, mut answered, mut buffer) = (crowd.now, 0, [0; MAX_DATAGRAM_BYTES]);
                assert!(largest_during(|| crowd.machines[0].session.update(now)) < 4 << 10);
                while let Some((_, length)) = stranger.receive(now, &mut buffer) {
                    answered += length;
                }
                assert!(answered <= datagram.len());
                answers += usize::from(answered > 0);
            }
        }
        crowd.run_for(ms(1000));
        assert!(stranger.receive(crowd.now, &mut []).is_none());
    }
    assert!(answers > 100, "{answers}");
}

#[test]
fn a_script_of_the_fuzz_target_reaches_leaving_rejoining_and_a_rematch() {
    let (wait, drop) = (|ticks: u8| ticks << 2, |ticks: u8| ticks << 2 | 1);
    let script = [8, 2, 1, wait(30), drop(40), wait(63), wait(63), wait(63), wait(63), wait(63)];
    assert_eq!(fuzzing::play_tampered(&script), [2, 2]);
    let restart_first = 3;
    assert_eq!(
        fuzzing::play_tampered(&[8, 2, 0, wait(30), restart_first, wait(63), wait(63)])[0],
        4
    );
}

/// An action of [`fuzzing::play_tampered`], with its operands.
fn action() -> impl Strategy<Value = Vec<u8>> {
    let value = prop_oneof![any::<u8>(), 0..4u8, Just(0xff), Just(0x80)];
    let with_operands = |kind: u8, operands: Vec<u8>| {
        [vec![(operands.len() as u8 / 2) << 2 | kind], operands].concat()
    };
    prop_oneof![
        3 => (0..12u8).prop_map(|ticks| vec![ticks << 2]),
        1 => (0..40u8).prop_map(|ticks| vec![ticks << 2 | 1]),
        8 => vec((prop_oneof![3..60u8, 0..250u8], 1..6u8, value), 1..3).prop_map(move |spans| {
            let fill = |(start, length, value)| (start..start + length).map(move |at| [at, value]);
            with_operands(2, spans.into_iter().flat_map(fill).flatten().collect())
        }),
        1 => (0..3u8).prop_map(|machine| vec![machine << 2 | 3]),
        1 => (0..4u8, 0..3u8, vec(any::<[u8; 2]>(), 2..30)).prop_map(move |(channel, kind, rest)| {
            with_operands(3, [vec![channel, kind], rest.concat()].concat())
        }),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: soak_count(100) as u32,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn mutated_real_packets_cause_no_panic_or_large_allocation(
        timing in any::<[u8; 3]>(),
        quiet_ticks in 0..24u8,
        actions in vec(action(), 1..40),
    ) {
        let script = [timing.to_vec(), vec![quiet_ticks << 2], actions.concat()].concat();
        // The replay's compressor has tables of a few hundred KiB.
        prop_assert!(largest_during(|| _ = fuzzing::play_tampered(&script)) < 1 << 20);
    }
}
