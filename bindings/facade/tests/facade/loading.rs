use hitstop_core::{Fault, Refusal, Severity};
use hitstop_facade::records::{Code, NameKind, Verdict};
use hitstop_facade::{Files, Game, Games, Result};

use crate::{bots_replay, code, fighter};

pub(crate) fn load(text: &[u8]) -> Result<Game> {
    let mut files = Files::default();
    files.add("game.toml", text);
    Games::stock().load(files)
}

#[test]
fn content_goes_to_the_game_that_it_is_for() {
    let game = load(b"attributes.Vitals.Health = 10\nactor.hero.attributes = ['Vitals']").unwrap();
    assert_eq!((game.name(), game.names(NameKind::Pick)), ("arena", &["hero".to_owned()][..]));
    assert_eq!(game.verify(&bots_replay(1)).unwrap().summary().verdict, Verdict::OtherRules);

    let folder = tempfile::tempdir().unwrap();
    for (name, text) in fighter().files() {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    assert_eq!(Games::stock().read(&folder).unwrap().rules_id(), fighter().rules_id());
}

#[test]
fn an_error_has_its_code_and_its_place() {
    let error = load(b"[effect.stun]\nduraton = 30").unwrap_err();
    let found = error.diagnostics().iter().find(|it| it.severity() == Severity::Error).unwrap();
    assert_eq!(
        (error.code(), found.file(), found.position()),
        (Code::Content, Some("game.toml"), Some((2, 1)))
    );
    assert_eq!(code(load(&[0, 159, 0, 0, 1])), Code::Content);
    assert_eq!(code(Games::stock().read("no such folder")), Code::Io);
}

#[test]
fn names_are_found_or_suggested() {
    let game = fighter();
    let tag = |name| game.find(NameKind::Tag, name).unwrap();
    assert!(game.is_under(tag("gameplaycue.hit.counter"), tag("GameplayCue.Hit")));
    assert!(
        !game.is_under(tag("GameplayCue.Block"), tag("GameplayCue.Hit")) && !game.is_under(-1, -1)
    );
    assert_eq!(game.names(NameKind::Button)[..2], ["L", "M"]);
    let error = game.find(NameKind::Character, "embre").unwrap_err();
    assert_eq!(error.to_string(), "unknown character `embre`; did you mean `ember`?");
    for word in [Refusal::Overflow.word(), Refusal::Stacking.word(), Fault::DivisionByZero.word()] {
        assert!(game.find(NameKind::Reason, word).is_ok(), "{word}");
    }
}
