//! A recorder whose process or disk fails.

use std::io::{self, BufWriter, ErrorKind, Write};

use hitstop_core::{Content, Player, Simulation, SimulationExt};
use hitstop_replay::{Ending, Recording, Verdict};

use crate::game::{Match, check};

#[test]
fn a_killed_recorder_loses_less_than_a_second_even_through_a_buffer() {
    let game = Match::endless(700);
    let (rules, mut race) = game.start();
    let mut recorder = game.recording().start(BufWriter::new(Vec::new()), &rules, &race);
    for inputs in &game.inputs {
        let on_disk = check(recorder.get_ref().get_ref());
        assert_eq!(on_disk.verdict, Verdict::Incomplete);
        assert!(recorder.frames() - on_disk.frames < 60);
        race.step(inputs);
        recorder.record(inputs, &race);
    }
}

#[test]
fn a_dropped_recorder_loses_nothing() {
    let (game, mut file) = (Match::endless(0), Vec::new());
    let (rules, mut race) = game.start();
    let mut recorder = game.recording().start(&mut file, &rules, &race);
    race.step(&[1, 1]);
    recorder.record(&[1, 1], &race);
    drop(recorder);
    let report = check(&file);
    assert_eq!((report.verdict, report.frames), (Verdict::Incomplete, 1));
}

#[test]
fn an_ending_that_names_a_stranger_is_an_error_and_not_a_corrupt_file() {
    let (game, mut file) = (Match::endless(0), Vec::new());
    let (rules, race) = game.start();
    let recorder = game.recording().start(&mut file, &rules, &race);
    let error = recorder.finish(Ending::Left(Player::from_index(2))).unwrap_err();
    assert_eq!(error.to_string(), "the match has no player 3");
    assert_eq!(check(&file).verdict, Verdict::Incomplete);
}

/// A disk that fills up once, and then has room again.
#[derive(Debug)]
struct Disk {
    bytes: Vec<u8>,
    room: usize,
}

impl Write for Disk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.room == 0 {
            self.room = usize::MAX;
            return Err(ErrorKind::StorageFull.into());
        }
        let count = bytes.len().min(self.room);
        self.room -= count;
        self.bytes.write(&bytes[..count])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_full_disk_is_reported_and_the_match_goes_on() {
    let game = Match::endless(700);
    for room in [0, 2000] {
        let (rules, mut race) = game.start();
        let mut disk = Disk { bytes: Vec::new(), room };
        let mut recorder = game.recording().start(&mut disk, &rules, &race);
        for inputs in &game.inputs {
            race.step(inputs);
            assert_eq!(recorder.record(inputs, &race), race.state_hash());
        }
        assert_eq!(recorder.error().unwrap().kind(), ErrorKind::StorageFull);
        assert_eq!(recorder.finish(Ending::Stopped).unwrap_err().kind(), ErrorKind::StorageFull);
        assert_eq!(disk.bytes, game.record()[..room]);
    }
}

#[test]
fn what_a_reader_would_refuse_is_not_written() {
    let game = Match::won();
    let (rules, race) = game.start();
    let large = Content::new().with_file("a.toml", " ".repeat(Content::MAX_FILE_BYTES + 1));
    for (recording, says) in [
        (game.recording().with_names(["n".repeat(70_000)]), "limit of 64 KiB"),
        (Recording::new(&large, &game.setup), "limit of 4 MiB"),
    ] {
        let recorder = recording.start(Vec::new(), &rules, &race);
        assert!(recorder.error().unwrap().to_string().contains(says));
        assert!(recorder.get_ref().is_empty());
    }
}
