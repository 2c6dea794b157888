//! Two machines that sign one race, and the signatures that their files hold.

use std::collections::VecDeque;

use hitstop_core::{Digest, Player, Simulation, SimulationExt};
use hitstop_replay::raw::{self, Block};
use hitstop_replay::{Ending, FrameSignature, Identity, Recorder, Report, Signing};

use crate::format::{END, KEYS, SEAL, SIGNATURES, head, varint};
use crate::game::{Match, Race, check, content};

pub(crate) const SECOND: Player = Player::from_index(1);

pub(crate) fn identity(number: u8) -> Identity {
    Identity::from_secret([number; 32])
}

/// A match between two machines, whose messages take `lag` frames.
#[derive(Clone)]
pub(crate) struct Duel {
    pub(crate) game: Match,
    pub(crate) names: [&'static str; 2],
    pub(crate) nonce: u8,
    pub(crate) identities: [u8; 2],
    pub(crate) lag: usize,
}

type Machine = Recorder<Race, Vec<u8>>;

impl Duel {
    /// Player 1 wins on frame 199, and the outro lasts until frame 289.
    pub(crate) fn won() -> Self {
        let (content, inputs) = (content("goal = 200\ncloses = 290\n"), vec![[1, 0]; 290]);
        let setup = Match::won().setup.with_label("ticket", "t-17");
        Self::of(Match { content, setup, inputs })
    }

    pub(crate) fn of(game: Match) -> Self {
        Self { game, names: ["Ada", "Bo"], nonce: 1, identities: [1, 2], lag: 5 }
    }

    /// Both files of the whole match.
    pub(crate) fn files(&self) -> [Vec<u8>; 2] {
        let (mut machines, mut post) = self.play(self.game.inputs.len());
        machines.iter_mut().for_each(Machine::sign);
        self.send(&mut machines, &mut post, 0);
        self.deliver(&mut machines, &mut post, usize::MAX);
        let ending = if self.game.setup.endless { Ending::Stopped } else { Ending::Result };
        machines.map(|machine| machine.finish(ending).unwrap())
    }

    /// Both files of a match in which player 2 pulls the plug after this many frames.
    pub(crate) fn abandoned(&self, frames: usize) -> [Vec<u8>; 2] {
        let ([stayer, quitter], _) = self.play(frames);
        [stayer.finish(Ending::TimedOut(SECOND)).unwrap(), quitter.get_ref().clone()]
    }

    pub(crate) fn start(&self, slot: usize) -> (Machine, Race) {
        let keys = self.identities.map(|number| identity(number).public_key());
        let signing = Signing::new(identity(self.identities[slot]), [self.nonce; 32], keys);
        let recording = self.game.recording().with_names(self.names).with_signing(signing);
        let (rules, race) = self.game.start();
        (recording.start(Vec::new(), &rules, &race), race)
    }

    fn play(&self, frames: usize) -> ([Machine; 2], Post) {
        let ((first, mut race), (second, _)) = (self.start(0), self.start(1));
        let (mut machines, mut post) = ([first, second], Post::new());
        for (frame, inputs) in self.game.inputs[..frames].iter().enumerate() {
            race.step(inputs);
            for machine in &mut machines {
                machine.record(inputs, &race);
            }
            self.send(&mut machines, &mut post, frame + self.lag);
            self.deliver(&mut machines, &mut post, frame);
        }
        (machines, post)
    }

    fn send(&self, machines: &mut [Machine; 2], post: &mut Post, due: usize) {
        for (from, machine) in machines.iter_mut().enumerate() {
            while let Some(signature) = machine.take_signature() {
                post.push_back((due, from, signature.to_bytes()));
            }
        }
    }

    fn deliver(&self, machines: &mut [Machine; 2], post: &mut Post, now: usize) {
        while let Some((_, from, bytes)) = post.pop_front_if(|(due, ..)| *due <= now) {
            let key = identity(self.identities[from]).public_key();
            machines[1 - from].add_signature(key, FrameSignature::from_bytes(&bytes).unwrap());
        }
    }
}

/// Messages on their way: the frame on which each arrives, its sender and its bytes.
type Post = VecDeque<(usize, usize, [u8; FrameSignature::BYTES])>;

pub(crate) fn signed_frames(report: &Report) -> Vec<u32> {
    report.signers.iter().map(|signer| signer.frames).collect()
}

/// The file of these blocks, with its seal made again as `docs/formats.md` says.
pub(crate) fn reseal(mut blocks: Vec<Block>, machine: u8, identity: &Identity) -> Vec<u8> {
    let covered = |block: &Block| match block.kind {
        SEAL => vec![SEAL],
        192.. => vec![],
        kind => [head(kind, block.payload.len() as u32), block.payload.clone()].concat(),
    };
    let digest = Digest::of(&blocks.iter().flat_map(covered).collect::<Vec<_>>());
    let signature = identity.sign("hitstop replay 1 seal", digest.as_bytes());
    for block in blocks.iter_mut().filter(|block| block.kind == SEAL) {
        block.payload = [&[machine], &signature[..]].concat();
    }
    raw::join(&blocks)
}

#[test]
fn each_file_has_both_signatures_and_its_own_seal() {
    let keys = [1, 2].map(|number| identity(number).public_key());
    let reports = Duel::won().files().map(|file| check(&file));
    for (report, key) in reports.iter().zip(keys) {
        assert!(report.is_valid() && !report.was_changed());
        assert!(report.signers.iter().map(|it| (it.key, it.frames)).eq(keys.map(|it| (it, 290))));
        assert_eq!((report.sealed_by, report.decided_frame), (Some(key), Some(199)));
    }
    assert!(reports[0].match_id.is_some() && reports[0].match_id == reports[1].match_id);
    for other in [Duel { nonce: 2, ..Duel::won() }, Duel { identities: [1, 3], ..Duel::won() }] {
        assert_ne!(check(&other.files()[0]).match_id, reports[0].match_id);
    }
}

#[test]
fn the_blocks_are_those_of_the_specification() {
    let duel = Duel::won();
    let [file, _] = duel.files();
    let blocks = raw::split(&file).unwrap();
    let keys = [1, 2].map(|number| *identity(number).public_key().as_bytes());
    let roster = [[1; 32], keys[0], keys[1]].concat();
    assert_eq!(blocks[2], Block { kind: KEYS, payload: roster.clone() });
    assert_eq!(check(&file).match_id, Some(Digest::of(&roster)));

    let hashes = duel.game.straight(Race::state_hash);
    let terms = [&blocks[0].payload, &blocks[1].payload, &roster, &hashes[0].as_bytes()[..]];
    let so_far = Digest::of(&[terms.concat(), [1, 0, 0, 0].repeat(60)].concat());
    let statement = [so_far.as_bytes(), &60u32.to_le_bytes()[..], hashes[60].as_bytes()].concat();
    let statement = Digest::of(&statement);
    let both = [1, 2].map(|it| identity(it).sign("hitstop replay 1 frames", statement.as_bytes()));
    let first = blocks.iter().find(|block| block.kind == SIGNATURES).unwrap();
    assert_eq!(first.payload, [varint(60), varint(0b11), both.concat()].concat());

    assert!(blocks.iter().rev().map(|block| block.kind).take(2).eq([END, SEAL]));
    assert_eq!(reseal(blocks, 0, &identity(1)), file);
}

#[test]
fn signing_adds_only_optional_blocks_of_under_3_bytes_a_frame() {
    let frames = 3 * 60 * 60;
    let duel = Duel::of(Match::endless(frames));
    let plain = duel.game.record_with(duel.game.recording().with_names(duel.names), |_, _, _| {});
    let [signed, _] = duel.files();
    assert!(signed.len() - plain.len() < 3 * frames, "{} and {}", signed.len(), plain.len());
    let mut blocks = raw::split(&signed).unwrap();
    blocks.retain(|block| block.kind < 128);
    assert_eq!(raw::join(&blocks), plain);
}

#[test]
fn an_abandoned_match_is_signed_to_within_two_seconds() {
    let duel = Duel { lag: 30, ..Duel::of(Match::endless(400)) };
    for frames in [149, 150, 239, 240, 269, 400] {
        for file in duel.abandoned(frames) {
            let signed = signed_frames(&check(&file));
            assert!(signed.iter().all(|&it| frames - (it as usize) < 120), "{frames}: {signed:?}");
        }
    }
}

#[test]
fn a_signature_waits_for_its_frames_and_a_false_one_is_never_written() {
    let duel = Duel::of(Match::endless(180));
    let run = |machine: &mut Machine, race: &mut Race, frames: std::ops::Range<usize>| {
        for inputs in &duel.game.inputs[frames] {
            race.step(inputs);
            machine.record(inputs, race);
        }
    };
    let ((mut here, mut race), (mut there, mut ahead)) = (duel.start(0), duel.start(1));
    run(&mut there, &mut ahead, 0..180);
    let [first, second, third] = [(); 3].map(|()| there.take_signature().unwrap());
    let key = identity(2).public_key();
    here.add_signature(key, first);
    run(&mut here, &mut race, 0..59);
    // Blocks that end elsewhere than the other machine's change nothing.
    here.flush();
    assert_eq!(here.signed_frames(key), 0);
    run(&mut here, &mut race, 59..180);
    assert_eq!(here.signed_frames(key), 60);

    let mut moved = second.to_bytes();
    moved[..4].copy_from_slice(&third.frames().to_le_bytes());
    here.add_signature(key, FrameSignature::from_bytes(&moved).unwrap());
    here.add_signature(identity(3).public_key(), third);
    let own = std::iter::from_fn(|| here.take_signature()).last().unwrap();
    here.add_signature(key, own);
    let report = check(&here.finish(Ending::Stopped).unwrap());
    assert_eq!((signed_frames(&report), report.was_changed()), (vec![180, 60], false));
}

#[test]
fn a_machine_that_is_no_players_cannot_record() {
    let game = Match::won();
    let (rules, race) = game.start();
    let key = identity(1).public_key();
    for (keys, says) in [(vec![key], "1 keys"), (vec![key; 2], "this machine's key")] {
        let recording = game.recording().with_signing(Signing::new(identity(2), [0; 32], keys));
        let recorder = recording.start(Vec::new(), &rules, &race);
        assert!(recorder.error().unwrap().to_string().contains(says));
    }
}

#[test]
fn leaving_during_the_outro_changes_nothing() {
    let duel = Duel::won();
    let winner = duel.game.straight(Race::outcome).pop().unwrap();
    let [before, after] = [199, 200].map(|frames| check(&duel.abandoned(frames)[0]));
    assert_eq!((before.rankable_result(), &before.result), (None, &None));
    assert_eq!((after.rankable_result(), &after.result), (winner.as_ref(), &winner));
}
