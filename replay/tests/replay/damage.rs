//! Files that were cut or changed by something that does not mend checksums.

use hitstop_replay::{Replay, Verdict, raw};

use crate::game::{Match, check};

const MAGIC_BYTES: usize = 8;
const FRAMING_BYTES: usize = 24;

/// A file with every kind of block: a stored state falls at frame 600, and another at the end.
fn file() -> Vec<u8> {
    Match::endless(630).record()
}

/// The bytes of each block, framing included.
fn framed(file: &[u8]) -> Vec<&[u8]> {
    let mut rest = &file[MAGIC_BYTES..];
    let blocks = raw::split(file).unwrap();
    blocks.iter().map(|it| rest.split_off(..it.payload.len() + FRAMING_BYTES).unwrap()).collect()
}

#[test]
fn a_file_cut_at_any_byte_has_its_whole_blocks_verified() {
    let file = file();
    let (mut start, mut frames) = (0, 0);
    for (index, block) in framed(&file).into_iter().enumerate() {
        let end = start.max(MAGIC_BYTES) + block.len();
        let verdict = if index == 0 { Verdict::Corrupt } else { Verdict::Incomplete };
        for cut in start..end {
            let report = check(&file[..cut]);
            assert_eq!((report.verdict, report.frames), (verdict, frames), "cut at {cut}");
            let read = Replay::read(&file[..cut]).ok().map(|replay| replay.frames());
            assert_eq!(read, (index > 2).then_some(frames), "cut at {cut}");
        }
        start = end;
        frames += if block[0] == 4 { u32::from(block[8]) } else { 0 };
    }
    assert_eq!((start, frames), (file.len(), 630));
}

#[test]
fn any_changed_byte_is_corrupt_and_the_message_says_where() {
    let mut file = file();
    let starts = framed(&file)
        .into_iter()
        .scan(MAGIC_BYTES, |next, block| Some(std::mem::replace(next, *next + block.len())));
    let starts: Vec<_> = starts.collect();
    for at in 0..file.len() {
        let place = match starts.iter().rfind(|&&start| start <= at) {
            Some(start) => format!("the block at byte {start}:"),
            None => "not a Hitstop replay".into(),
        };
        file[at] ^= 1 << (at % 8);
        let report = check(&file);
        assert_eq!(report.verdict, Verdict::Corrupt, "byte {at}");
        assert!(report.message.unwrap().contains(&place), "byte {at}");
        file[at] ^= 1 << (at % 8);
    }
}

#[test]
fn a_block_dropped_doubled_or_moved_is_never_valid() {
    let file = file();
    let blocks = framed(&file);
    let verdict =
        |blocks: &[&[u8]]| check(&[&file[..MAGIC_BYTES], &blocks.concat()].concat()).verdict;
    assert_eq!(verdict(&blocks), Verdict::Valid);
    for from in 0..blocks.len() {
        let mut dropped = blocks.clone();
        let block = dropped.remove(from);
        let is_last = from == dropped.len();
        assert_eq!(verdict(&dropped), if is_last { Verdict::Incomplete } else { Verdict::Corrupt });
        for to in 0..blocks.len() {
            let (mut doubled, mut moved) = (blocks.clone(), dropped.clone());
            doubled.insert(to, block);
            moved.insert(to, block);
            assert_eq!(verdict(&doubled), Verdict::Corrupt, "{from} doubled at {to}");
            assert_eq!(verdict(&moved) == Verdict::Corrupt, from != to, "{from} moved to {to}");
        }
    }
}

#[test]
fn bytes_after_the_end_record_are_corrupt() {
    let report = check(&[file(), vec![0]].concat());
    assert_eq!((report.verdict, report.frames), (Verdict::Corrupt, 630));
}

#[test]
fn damage_after_a_divergence_is_corrupt_and_a_cut_is_not() {
    let game = Match::endless(630);
    let mut file = game.record_with(game.recording(), |frame, state, _| {
        state.luck ^= u64::from(frame == 10);
    });
    let cut = check(&file[..file.len() / 2]);
    assert_eq!((cut.verdict, cut.divergence.unwrap().fields_position), (Verdict::Diverged, None));
    *file.last_mut().unwrap() ^= 1;
    assert_eq!(check(&file).verdict, Verdict::Corrupt);
}

#[test]
fn the_frames_before_damage_can_be_salvaged() {
    let mut file = file();
    let tail: usize = framed(&file)[5..].iter().map(|block| block.len()).sum();
    let start = file.len() - tail;
    file[start..].fill(0);
    assert!(Replay::read(&file[..]).is_err());
    let (replay, damage) = Replay::salvage(&file[..]).unwrap();
    assert_eq!((replay.frames(), damage.unwrap().verdict()), (120, Verdict::Corrupt));
}
