//! The roster, teams and spawned bodies, in a game with Rust of its own.

use std::collections::BTreeSet;

use hitstop_core::RulesBuilder;
use hitstop_facade::records::{BodyKind, NameKind};
use hitstop_facade::{Games, Options};
use hitstop_fighter::{Bodies, Extended, FighterGame};
use serde_json::Value;

struct Own;

impl FighterGame for Own {
    const NAME: &'static str = "own";

    fn register(_: &mut RulesBuilder, _: Bodies) -> Self {
        Self
    }
}

#[test]
fn every_body_is_in_the_roster_and_every_fighter_is_on_stage_or_on_the_bench() {
    let game = Games::of::<Extended<Own>>().built_in().unwrap();
    let roster: Value = serde_json::from_str(&game.roster().unwrap()).unwrap();
    let picks = vec!["wick+gale".into(), "wick".into()];
    let mut bout = game.stepped(&Options { picks, ..Options::default() }).unwrap();
    let (mut spawned, mut moves) = (BTreeSet::new(), 0);
    for _ in 0..1200 {
        let inputs = [0, 1].map(|player| bout.bot_input(player, 1).unwrap());
        let frame = bout.step(&inputs).unwrap();
        let everybody = || frame.bodies.iter().chain(&frame.bench);
        let fighters = everybody().filter(|it| it.member >= 0).map(|it| (it.player, it.member));
        assert_eq!(BTreeSet::from_iter(fighters), [(0, 0), (0, 1), (1, 0)].into());
        assert_eq!(BTreeSet::from_iter(everybody().map(|it| it.id)).len(), everybody().count());
        for body in everybody() {
            let listed = &roster["characters"][body.character as usize];
            assert_eq!(listed["name"], game.names(NameKind::Character)[body.character as usize]);
            if body.kind == BodyKind::Spawned {
                assert_eq!(listed["playable"], false);
                spawned.insert(body.id);
            }
            let mut known = listed["moves"].as_array().unwrap().iter();
            moves += u32::from(known.any(|it| it["ability"] == body.ability));
        }
    }
    assert!(spawned.len() > 1 && moves > 100, "{spawned:?} {moves}");
}
