//! What a replay may cost in bytes, memory and work.

use hitstop_core::{Content, Rng, SimulationExt};
use hitstop_replay::raw::{self, Block};
use hitstop_replay::{Ending, Playback, Replay, Verdict, Verifier, VerifyOptions};

use crate::format::{CONTENT, END, FRAMES, HEADER, STATE, head, packed, text, varint};
use crate::game::{Match, Race, check, content};
use crate::memory::measure;

const HOUR: usize = 60 * 60 * 60;

/// The blocks of an honest file that come before its first of a kind.
fn blocks_before(kind: u8) -> Vec<Block> {
    let blocks = raw::split(&Match::won().record()).unwrap();
    blocks.into_iter().take_while(|block| block.kind != kind).collect()
}

fn ending_in(kind: u8, payload: Vec<u8>) -> Vec<u8> {
    raw::join(&[blocks_before(kind), vec![Block { kind, payload }]].concat())
}

#[track_caller]
fn assert_refused_cheaply(file: &[u8], verdict: Verdict, says: &str) {
    let (report, usage) = measure(|| check(file));
    assert_eq!(report.verdict, verdict, "{:?}", report.message);
    assert!(report.message.as_ref().unwrap().contains(says), "{:?}", report.message);
    assert!(usage.peak_bytes < 1 << 20, "{usage:?}");
    let open = || Replay::read(file).map(Playback::<Race>::new).is_ok();
    assert!(measure(open).1.peak_bytes < 1 << 20);
}

#[test]
fn a_block_length_sizes_no_allocation() {
    for kind in [HEADER, CONTENT, STATE, FRAMES, END] {
        let file = [raw::join(&blocks_before(kind)), head(kind, u32::MAX)].concat();
        assert_refused_cheaply(&file, Verdict::Unsupported, "past the limit of");
    }
    let promise = [raw::join(&blocks_before(STATE)), head(STATE, 64 << 20), vec![0; 99]].concat();
    assert_refused_cheaply(&promise, Verdict::Incomplete, "no end record");
}

#[test]
fn a_count_inside_a_block_sizes_no_allocation() {
    let huge = || varint(u64::from(u32::MAX));
    for (kind, payload, verdict, says) in [
        (HEADER, [vec![1, 1], huge()].concat(), Verdict::Corrupt, "cannot read the header"),
        (CONTENT, packed(&huge()), Verdict::Unsupported, "limit of 10000"),
        (CONTENT, packed(&[vec![1], text("a"), huge()].concat()), Verdict::Corrupt, "content file"),
        (CONTENT, huge(), Verdict::Unsupported, "limit of 33 MiB"),
        (STATE, varint(u64::MAX), Verdict::Unsupported, "limit of 64 MiB"),
        (FRAMES, huge(), Verdict::Corrupt, "1 to 1,000 frames"),
        (FRAMES, [vec![1; 38], huge(), vec![0]].concat(), Verdict::Corrupt, "run of inputs"),
    ] {
        assert_refused_cheaply(&ending_in(kind, payload), verdict, says);
    }
}

#[test]
fn a_compression_bomb_is_rejected_whatever_size_it_admits_to() {
    let bomb = miniz_oxide::deflate::compress_to_vec(&vec![0; 16 << 20], 6);
    for kind in [CONTENT, STATE] {
        let admitting = |size| ending_in(kind, [varint(size), bomb.clone()].concat());
        assert_refused_cheaply(&admitting(16 << 20), Verdict::Unsupported, "32 to 1");
        assert_refused_cheaply(&admitting(100), Verdict::Corrupt, "does not inflate");
    }
}

#[test]
fn honest_content_is_valid_however_well_it_compresses() {
    let mut game = Match::won();
    game.content = game.content.with_file("z.toml", "#".repeat(Content::MAX_FILE_BYTES));
    assert!(check(&game.record()).is_valid());
}

#[test]
fn slow_content_is_rejected_soon_unless_it_is_trusted() {
    let slow = Match { content: content("goal = 9\nwork = 100000"), ..Match::endless(1000) };
    let file = slow.record();
    let report = check(&file);
    assert_eq!(report.verdict, Verdict::Unsupported);
    assert!(report.frames < 200 && report.message.unwrap().contains("limit on work"));
    let trusting = VerifyOptions::<Race>::new().with_trusted(true);
    assert!(trusting.verify(&file[..]).unwrap().is_valid());

    let playback = || Playback::<Race>::new(Replay::read(&file[..]).unwrap()).unwrap();
    assert_eq!(playback().seek(500).unwrap_err().verdict(), Verdict::Unsupported);
    assert_eq!(
        Playback::<Race>::trusted(Replay::read(&file[..]).unwrap()).unwrap().seek(500),
        Ok(())
    );
}

#[test]
fn a_recording_ends_at_24_hours_and_a_longer_file_is_unsupported() {
    let game = Match { content: content("goal = 9\nrate = 1"), ..Match::endless(0) };
    let (rules, race) = game.start();
    let (hash, state, mut file) = (race.state_hash(), race.state_bytes(), Vec::new());
    let mut recorder = game.recording().start(&mut file, &rules, &race);
    (0..=86_400).for_each(|_| recorder.record_hashed(&[0, 0], hash, &state));
    assert!(recorder.finish(Ending::Desync).unwrap_err().to_string().contains("24 hours"));
    let replay = Replay::read(&file[..]).unwrap();
    assert_eq!((replay.frames(), replay.ending()), (86_400, Some(Ending::Stopped)));

    let mut blocks = raw::split(&file).unwrap();
    blocks.insert(3, blocks[3].clone());
    let rejection = Replay::read(&raw::join(&blocks)[..]).unwrap_err();
    assert!(rejection.to_string().contains("limit of 24 hours"));
}

#[test]
fn an_hour_of_noise_takes_at_most_10_bytes_a_frame() {
    let mut rng = Rng::new(1);
    let inputs = (0..HOUR).map(|_| [(); 2].map(|()| rng.next_u64() as u16)).collect();
    let file = Match { inputs, ..Match::endless(0) }.record();
    assert!(file.len() <= 10 * HOUR, "{} bytes", file.len());
}

#[test]
fn verifying_takes_the_same_memory_at_any_length() {
    let [short, long] = [HOUR / 10, HOUR * crate::soak().min(10) as usize].map(|frames| {
        let file = Match::endless(frames).record();
        let (report, usage) = measure(|| check(&file));
        assert_eq!((report.verdict, report.frames as usize), (Verdict::Valid, frames));
        usage.peak_bytes
    });
    assert!(long < short + (16 << 10), "{short} bytes, then {long}");
}

#[test]
fn frames_between_stored_states_are_verified_without_allocating() {
    let mut verifier = Verifier::<Race>::new();
    verifier.push(&Match::endless(1200).record());
    let mut play = |frames| (0..frames).all(|_| verifier.step().is_some());
    assert!(play(601));
    let (played, usage) = measure(|| play(599));
    assert_eq!((played, usage.allocations), (true, 0));
}
