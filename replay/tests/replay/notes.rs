//! Labels and notes: what a replay holds beside the match.

use hitstop_core::{Player, Setup};
use hitstop_replay::raw::{self, Block};
use hitstop_replay::{Ending, Header, Note, NoteKind, Replay};

use crate::format::{LABELS, NOTE, text};
use crate::game::{Match, check};

fn labelled() -> Match {
    let mut game = Match::won();
    game.setup = game.setup.with_label("ticket", "t-17").with_label("stage", "dojo");
    game
}

#[test]
fn labels_reach_every_reader_and_change_no_other_block() {
    let (game, file) = (labelled(), labelled().record());
    assert_eq!(check(&file).header.unwrap().setup, game.setup);
    assert_eq!(Replay::read(&file[..]).unwrap().header().setup, game.setup);
    assert_eq!(Header::parse(&file).unwrap().unwrap().setup, game.setup);
    let header_end = raw::join(&raw::split(&file).unwrap()[..1]).len();
    let in_pieces = std::io::Read::chain(&file[..header_end], &file[header_end..]);
    assert_eq!(Header::read(in_pieces).unwrap().setup, game.setup);

    let mut blocks = raw::split(&file).unwrap();
    let payload = [vec![2], text("stage"), text("dojo"), text("ticket"), text("t-17")].concat();
    assert_eq!(blocks.remove(1), Block { kind: LABELS, payload });
    assert_eq!(raw::join(&blocks), Match::won().record());
}

#[test]
fn labels_past_their_limits_are_not_recorded() {
    let many =
        (0..33).fold(Setup::new(3), |setup, number| setup.with_label(number.to_string(), ""));
    let long = Setup::new(3).with_label("a", "b".repeat(4096));
    for (setup, says) in [(many, "32"), (long, "4096"), (Setup::new(3).with_label("", ""), "name")]
    {
        let game = Match { setup, ..Match::won() };
        let (rules, race) = game.start();
        let recorder = game.recording().start(Vec::new(), &rules, &race);
        assert!(recorder.error().unwrap().to_string().contains(says));
    }
}

#[test]
fn notes_are_read_back_in_order() {
    let game = Match::won();
    let (rules, race) = game.start();
    let mut recorder = game.recording().start(Vec::new(), &rules, &race);
    let note = |kind, slot, frame| Note::new(kind, Player::from_index(slot), frame);
    let notes = [note(NoteKind::TimedOut, 1, 300), note(NoteKind::Rejoined, 1, 900)];
    notes.into_iter().for_each(|note| recorder.note(note));
    let file = recorder.finish(Ending::Stopped).unwrap();
    assert!(check(&file).is_valid());
    assert_eq!(Replay::read(&file[..]).unwrap().notes(), notes);
    assert_eq!(notes[0].to_string(), "player 2 timed out at frame 300");
    assert_eq!(raw::split(&file).unwrap()[3], Block { kind: NOTE, payload: vec![1, 2, 0xac, 2] });
}

#[test]
fn an_optional_block_that_makes_no_sense_changes_no_verdict() {
    let blocks = raw::split(&Match::won().record()).unwrap();
    let late_labels = [vec![1], text("a"), text("b")].concat();
    for (at, kind, payload) in [
        (1, LABELS, vec![9]),
        (1, LABELS, [vec![2], text("b"), text(""), text("a"), text("")].concat()),
        (3, LABELS, late_labels),
        (3, NOTE, vec![7, 1, 0]),
        (3, NOTE, vec![0, 3, 0]),
    ] {
        let mut blocks = blocks.clone();
        blocks.insert(at, Block { kind, payload });
        let file = raw::join(&blocks);
        let replay = Replay::read(&file[..]).unwrap();
        assert!(check(&file).is_valid());
        assert!(replay.notes().is_empty() && replay.header().setup.labels.is_empty());
    }
}
