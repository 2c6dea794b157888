//! Datagrams that would kill a bare GGRS session, each with a good tag.

use hitstop_rollback::{SessionEnd, Settings, fuzzing};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::allocations::largest_during;
use crate::brawl::{self, Brawl};
use crate::table::{Pair, lag, ms, soak_count};
use crate::tap::Tap;

const LARGE_BYTES: usize = 64 << 10;
const DELAY: i32 = 2;

/// One of GGRS's input messages, in its bincode layout.
#[derive(Clone)]
struct Inputs {
    disconnected: Vec<bool>,
    wants_disconnect: bool,
    start: i32,
    acknowledged: i32,
    runs: Vec<u8>,
}

impl Inputs {
    /// That many blank frames, as player 2's first message.
    fn blank(frames: usize) -> Self {
        let records = [2, 0, 0, 0].repeat(frames);
        let runs = [varint(records.len() as u64 * 2), records].concat();
        Self {
            disconnected: vec![false; 2],
            wants_disconnect: false,
            start: DELAY,
            acknowledged: -1,
            runs,
        }
    }

    fn bytes(self) -> Vec<u8> {
        let statuses: Vec<_> = self.disconnected.iter().map(|&flag| (flag, -1i32)).collect();
        message(2, (statuses, self.wants_disconnect, self.start, self.acknowledged, self.runs))
    }
}

fn message(kind: u32, body: impl serde::Serialize) -> Vec<u8> {
    bincode::serialize(&(7u16, kind, body)).unwrap()
}

fn varint(value: u64) -> Vec<u8> {
    postcard::to_stdvec(&value).unwrap()
}

fn malformed() -> Vec<(&'static str, Vec<u8>)> {
    let one = || Inputs::blank(1);
    let with_runs = |runs: Vec<u8>| Inputs { runs, ..one() }.bytes();
    let mut absurd_length = one().bytes();
    absurd_length[6..14].fill(0xff);
    vec![
        ("a cut varint", with_runs(vec![0x80])),
        ("an endless varint", with_runs(vec![0xff; 40])),
        ("a huge run length", with_runs(varint(1 << 50 | 1))),
        ("a large run length", with_runs(varint(1 << 24 | 3))),
        ("a literal past the end", with_runs(varint(100))),
        ("inputs of another size", with_runs(vec![6, 1, 0, 9])),
        ("200 frames at once", Inputs::blank(200).bytes()),
        ("frames past the window", Inputs::blank(10).bytes()),
        ("a first frame far ahead", Inputs { start: 1_000_000, ..one() }.bytes()),
        ("a first frame at the limit", Inputs { start: i32::MAX, ..one() }.bytes()),
        ("a negative frame", Inputs { start: -5, ..one() }.bytes()),
        ("a frame inside the delay", Inputs { start: 0, ..one() }.bytes()),
        ("an acknowledgement of nothing sent", Inputs { acknowledged: 500, ..one() }.bytes()),
        ("a request to disconnect", Inputs { wants_disconnect: true, ..one() }.bytes()),
        ("a disconnected player", Inputs { disconnected: vec![true, false], ..one() }.bytes()),
        ("a missing player", Inputs { disconnected: vec![false], ..one() }.bytes()),
        ("an absurd count of players", absurd_length),
        ("a zero ping time", message(5, 0u128)),
        ("a quality report", message(4, (i16::MIN, 0u128))),
        ("a checksum", message(6, (0u128, i32::MIN))),
        ("a request to synchronise", message(0, 1u32)),
        ("an unknown kind", message(99, ())),
    ]
}

/// A match in which player 1 has started, and has had no input from player 2.
fn before_first_input() -> (Pair<Brawl>, Tap) {
    let (mut pair, [_, tap]) = Tap::start(&brawl::table());
    pair.step();
    tap.mute(true);
    pair.run_for(ms(100));
    assert!(pair.machines.iter().all(|machine| machine.session.game().is_some()));
    (pair, tap)
}

/// It has no hashes.
fn forge_status(pair: &Pair<Brawl>, tap: &Tap, inputs: &[u8], sequence: u32) {
    let (channel, kind) = (1u8, 0u8);
    let status = postcard::to_stdvec(&(channel, kind, inputs, sequence, [0u8; 9])).unwrap();
    tap.inject(pair.addresses[0], &fuzzing::seal(&pair.machines[1].session, &status));
}

/// Has player 2 send `inputs` in a status, and says whether player 1 rejected it.
fn is_rejected(pair: &mut Pair<Brawl>, tap: &Tap, inputs: &[u8]) -> bool {
    let before = pair.machines[0].session.stats().rejected_datagrams;
    forge_status(pair, tap, inputs, 1000);
    assert!(largest_during(|| pair.step()) < LARGE_BYTES);
    pair.machines[0].session.stats().rejected_datagrams > before
}

#[test]
fn a_well_formed_forgery_gets_through() {
    let (mut pair, tap) = before_first_input();
    assert!(!is_rejected(&mut pair, &tap, &Inputs::blank(3).bytes()));
    pair.run_for(ms(50));
    assert_eq!(pair.machines[0].session.stats().final_frames, 5);
}

#[test]
fn each_malformed_packet_is_rejected_and_the_match_goes_on() {
    let (mut pair, tap) = before_first_input();
    for (what, inputs) in malformed() {
        assert!(is_rejected(&mut pair, &tap, &inputs), "{what}");
    }
    tap.mute(false);
    pair.run_for(ms(1000));
    for (what, inputs) in malformed().into_iter().filter(|(what, _)| !what.contains("window")) {
        assert!(is_rejected(&mut pair, &tap, &inputs), "{what}, in mid-match");
    }
    pair.finish();
    assert_eq!(pair.ends(), [&SessionEnd::Finished; 2]);
    pair.machines[0].assert_matches_straight_run();
}

#[test]
fn a_packet_cut_anywhere_is_rejected() {
    let (mut pair, tap) = before_first_input();
    let whole = Inputs::blank(3).bytes();
    for length in 1..whole.len() {
        assert!(is_rejected(&mut pair, &tap, &whole[..length]), "{length} bytes");
    }
}

#[test]
fn a_datagram_with_any_bit_damaged_is_dropped() {
    let (mut pair, tap) = before_first_input();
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
fn a_machine_that_never_acknowledges_cannot_fill_the_queues() {
    let widest = |settings: Settings| settings.with_window_ticks(Settings::MAX_WINDOW_TICKS);
    let (mut pair, [_, tap]) = Tap::start(&brawl::table().settings(widest));
    pair.step();
    tap.mute(true);
    pair.run_for(ms(100));
    assert!(is_rejected(&mut pair, &tap, &Inputs::blank(32).bytes()));
    assert!(!is_rejected(&mut pair, &tap, &Inputs::blank(31).bytes()));
    pair.finish();
    assert_eq!(pair.machines[0].session.stats().final_frames, 33);
}

#[test]
fn a_machine_that_plays_and_holds_back_its_hashes_is_stopped_and_timed_out() {
    let (mut pair, [_, tap]) = Tap::start(&brawl::table().frames(5000));
    pair.step();
    tap.mute(true);
    pair.run_for(ms(100));
    for sequence in 1.. {
        let last = pair.machines[0].session.stats().final_frames.max(DELAY as u32) as i32 - 1;
        let inputs = Inputs { start: last + 1, acknowledged: last, ..Inputs::blank(2) };
        forge_status(&pair, &tap, &inputs.bytes(), sequence);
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

/// An action of [`fuzzing::play_tampered`], with its operands.
fn action() -> impl Strategy<Value = Vec<u8>> {
    let value = prop_oneof![any::<u8>(), 0..4u8, Just(0xff), Just(0x80)];
    let with_operands = |kind: u8, operands: Vec<u8>| {
        [vec![(operands.len() as u8 / 2) << 2 | kind], operands].concat()
    };
    prop_oneof![
        3 => (0..12u8).prop_map(|ticks| vec![ticks << 2]),
        1 => (0..40u8).prop_map(|ticks| vec![ticks << 2 | 1]),
        8 => vec((0..100u8, 1..6u8, value), 1..3).prop_map(move |spans| {
            let fill = |(start, length, value)| (start..start + length).map(move |at| [at, value]);
            with_operands(2, spans.into_iter().flat_map(fill).flatten().collect())
        }),
        1 => (0..3u8, 0..3u8, vec(any::<[u8; 2]>(), 0..30)).prop_map(move |(channel, kind, rest)| {
            with_operands(3, [vec![channel, kind], rest.concat()].concat())
        }),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: soak_count(200) as u32,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn mutated_real_packets_cause_no_panic_or_large_allocation(
        timing in any::<[u8; 2]>(),
        quiet_ticks in 0..8u8,
        actions in vec(action(), 1..40),
    ) {
        let script = [timing.to_vec(), vec![quiet_ticks << 2], actions.concat()].concat();
        // The replay's compressor has tables of a few hundred KiB.
        prop_assert!(largest_during(|| fuzzing::play_tampered(&script)) < 1 << 20);
    }
}
