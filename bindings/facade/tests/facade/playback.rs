use std::collections::BTreeSet;

use hitstop_content::arena::Arena;
use hitstop_facade::records::{Code, CuePhase, NameKind, Phase};
use hitstop_facade::{Games, Match, Options};

use crate::{TICK, bots_replay, code, play_back};

#[test]
fn a_seek_shows_what_playing_does() {
    let replay = bots_replay(200);
    let mut played = Vec::new();
    play_back(&replay, |it| played.push((it.hash().unwrap(), it.frame().bodies.clone())));
    let mut playback = Games::stock().playback(&replay).unwrap();
    for frames in [200, 90, 91, 1, 160] {
        let bodies = playback.seek(frames).unwrap().bodies.clone();
        assert_eq!((playback.hash().unwrap(), bodies), played[frames as usize - 1]);
        assert_eq!(playback.frame().status.phase == Phase::Over, frames == 200);
    }
    assert_eq!(code(playback.set_input(0, 0)), Code::Unsupported);
}

#[test]
fn a_clock_that_is_held_still_stays_where_it_sought() {
    let mut playback = Games::stock().playback(&bots_replay(20)).unwrap();
    playback.update(TICK).unwrap();
    playback.seek(10).unwrap();
    assert_eq!(playback.update(TICK).unwrap().status.frames, 10);
    assert_eq!(playback.update(TICK * 3).unwrap().status.frames, 12);
}

#[test]
fn a_seek_starts_and_removes_lasting_cues() {
    let game = Games::of::<Arena>().built_in().unwrap();
    let mut bout = game.stepped(&Options::default()).unwrap();
    (0..40).for_each(|_| bout.resimulate(&[1, 0]).unwrap());
    let mut playback = Games::stock().playback(bout.replay().unwrap()).unwrap();
    let burn = game.find(NameKind::Tag, "GameplayCue.Burn").unwrap();
    let mut ids = BTreeSet::new();
    let mut seek = |playback: &mut Match, frames| -> Vec<_> {
        let cues = &playback.seek(frames).unwrap().cues;
        ids.extend(cues.iter().map(|cue| cue.id));
        cues.iter().map(|cue| (cue.tag, cue.phase)).collect()
    };
    assert_eq!(seek(&mut playback, 30), [(burn, CuePhase::WhileActive)]);
    assert_eq!(seek(&mut playback, 40), []);
    assert_eq!(seek(&mut playback, 2), [(burn, CuePhase::Removed)]);
    assert_eq!(ids.len(), 1);
}
