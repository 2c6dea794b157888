//! A second writer that follows `docs/formats.md`, and shares no code with the first.

use hitstop_core::{Digest, Simulation, SimulationExt};
use hitstop_replay::raw::{self, Block};
use hitstop_replay::{Header, Replay, Verdict};

use crate::game::{Match, Race, check};

pub(crate) const HEADER: u8 = 1;
pub(crate) const CONTENT: u8 = 2;
pub(crate) const STATE: u8 = 3;
pub(crate) const FRAMES: u8 = 4;
pub(crate) const END: u8 = 5;
pub(crate) const LABELS: u8 = 160;
pub(crate) const NOTE: u8 = 161;
pub(crate) const KEYS: u8 = 162;
pub(crate) const SIGNATURES: u8 = 163;
pub(crate) const SEAL: u8 = 164;

pub(crate) fn varint(mut value: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    bytes.push(value as u8);
    bytes
}

pub(crate) fn text(text: &str) -> Vec<u8> {
    [varint(text.len() as u64), text.into()].concat()
}

pub(crate) fn packed(bytes: &[u8]) -> Vec<u8> {
    [varint(bytes.len() as u64), miniz_oxide::deflate::compress_to_vec(bytes, 1)].concat()
}

pub(crate) fn head(kind: u8, length: u32) -> Vec<u8> {
    let fields = [&[kind], &length.to_le_bytes()[..]].concat();
    [&fields, &blake3::hash(&fields).as_bytes()[..3]].concat()
}

fn seal(blocks: &[(u8, Vec<u8>)]) -> Vec<u8> {
    let (mut file, mut previous) = (b"\x89HSR\r\n\x1a\n".to_vec(), vec![0; 16]);
    for (kind, payload) in blocks {
        let block = [&head(*kind, payload.len() as u32)[..], payload].concat();
        previous = blake3::hash(&[&previous[..], &block].concat()).as_bytes()[..16].to_vec();
        file.extend([block, previous.clone()].concat());
    }
    file
}

#[test]
fn a_file_written_from_the_specification_is_valid() {
    let game = Match { inputs: vec![[1, 300], [1, 2], [3, 513]], ..Match::endless(0) };
    let states = game.straight(Race::state_bytes);
    let hashes: Vec<_> = states[1..].iter().map(|state| *Digest::of(state).as_bytes()).collect();
    let rules_id = Race::rules_id(&game.start().0).as_bytes().to_vec();
    let header = [
        [vec![1, 1], text("race"), vec![1], rules_id, vec![60, 2]].concat(),
        [vec![2], text("Ada"), text("Bo"), vec![0]].concat(),
        [vec![3, 1], text("hare"), vec![1, 1], text("wind"), text("none")].concat(),
    ];
    let frames = [
        vec![3],
        Digest::of(hashes.as_flattened()).as_bytes().to_vec(),
        hashes.iter().flat_map(|hash| hash[..4].to_vec()).collect(),
        vec![1, 2, 1, 1, 3],
        vec![0, 44, 1, 2, 0, 1, 2],
    ];
    let file = seal(&[
        (HEADER, header.concat()),
        (CONTENT, packed(&[vec![1], text("race.toml"), text("goal = 200\n")].concat())),
        (STATE, packed(&states[0])),
        (FRAMES, frames.concat()),
        (END, [&[3, 2, 3], &hashes[2][..]].concat()),
    ]);
    let report = check(&file);
    assert_eq!((report.verdict, report.frames), (Verdict::Valid, 3), "{:?}", report.message);
    assert_eq!(report.ending.unwrap().to_string(), "player 2 timed out");
    let header = report.header.unwrap();
    assert_eq!(header.players, ["Ada", "Bo"]);
    assert_eq!(header.setup, game.setup.with_picks(["hare"]).with_option("wind", "none"));
    assert!(Replay::read(&file[..]).unwrap().inputs::<u16>(2).eq([3, 513]));
}

#[test]
fn a_value_has_one_spelling() {
    let blocks = raw::split(&Match::won().record()).unwrap();
    let with_options = |names: [&str; 2]| {
        let mut blocks = blocks.clone();
        blocks[0].payload.pop();
        blocks[0].payload.push(2);
        blocks[0].payload.extend(names.map(|name| [text(name), text("on")].concat()).concat());
        check(&raw::join(&blocks)).verdict
    };
    assert_eq!(with_options(["rain", "wind"]), Verdict::Valid);
    assert_eq!(with_options(["wind", "rain"]), Verdict::Corrupt);
    assert_eq!(with_options(["wind", "wind"]), Verdict::Corrupt);

    // Every block but the last starts with a varint of one byte.
    for at in 0..blocks.len() - 1 {
        let mut blocks = blocks.clone();
        blocks[at].payload[0] |= 0x80;
        blocks[at].payload.insert(1, 0);
        assert_eq!(check(&raw::join(&blocks)).verdict, Verdict::Corrupt, "block {at}");
    }
}

#[test]
fn an_unknown_block_is_skipped_only_if_it_is_optional() {
    let blocks = raw::split(&Match::won().record()).unwrap();
    for at in 1..blocks.len() {
        for (kind, verdict) in [(0x80, Verdict::Valid), (0x7f, Verdict::Unsupported)] {
            let mut blocks = blocks.clone();
            blocks.insert(at, Block { kind, payload: b"commentary".into() });
            assert_eq!(check(&raw::join(&blocks)).verdict, verdict);
        }
    }
}

#[test]
fn newer_versions_are_unsupported_and_other_games_have_other_rules() {
    let blocks = raw::split(&Match::won().record()).unwrap();
    for (at, verdict, says) in [
        (0, Verdict::Unsupported, "format version 2"),
        (1, Verdict::Unsupported, "behaviour version 3"),
        (3, Verdict::OtherRules, "`sace` version 1"),
        (7, Verdict::OtherRules, "`race` version 2"),
    ] {
        let mut blocks = blocks.clone();
        blocks[0].payload[at] += 1;
        let report = check(&raw::join(&blocks));
        assert_eq!(report.verdict, verdict);
        assert!(report.message.as_ref().unwrap().contains(says), "{:?}", report.message);
    }
}

#[test]
fn the_header_is_known_as_soon_as_its_block_is_whole() {
    let file = Match::won().record();
    let end = raw::join(&raw::split(&file).unwrap()[..1]).len();
    assert!((0..end).all(|cut| Header::parse(&file[..cut]) == Ok(None)));
    assert_eq!(Header::parse(&file[..end]), Ok(check(&file).header));
    assert_eq!(Header::read(&file[..]).unwrap().game, "race");
    assert!(Header::read(&file[..end - 1]).is_err() && Header::parse(b"GIF").is_err());
}
