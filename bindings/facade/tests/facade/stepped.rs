//! A host with netcode of its own.

use hitstop_content::arena::Arena;
use hitstop_facade::records::{Code, CuePhase, EventKind, NameKind, Verdict};
use hitstop_facade::{Games, Options, Sheet};
use hitstop_fighter::input::{LEFT, RIGHT};

use crate::loading::load;
use crate::{code, fighter};

const WALK: [u64; 2] = [RIGHT as u64, 0];

#[test]
fn the_replay_has_only_the_steps_that_stood() {
    let mut bout = fighter().stepped(&Options::default()).unwrap();
    (0..60).for_each(|_| bout.resimulate(&WALK).unwrap());
    bout.save(3).unwrap();
    (0..4).for_each(|_| bout.resimulate(&WALK).unwrap());
    let guessed = bout.step(&WALK).unwrap().bodies[0];
    bout.restore(3).unwrap();
    (0..5).for_each(|_| bout.resimulate(&[LEFT.into(), 0]).unwrap());
    let mended = bout.step(&[0, 0]).unwrap().bodies[0];
    assert!(mended.correction.x < 0.0);
    assert_eq!(mended.correction.x, mended.previous.x - guessed.position.x);

    let report = fighter().verify(bout.replay().unwrap()).unwrap();
    assert_eq!((report.summary().verdict, report.summary().frames), (Verdict::Valid, 66));
    assert_eq!(report.final_hash(), bout.hash().ok());
}

#[test]
fn a_slot_from_an_abandoned_future_gives_no_false_replay() {
    let mut bout = fighter().stepped(&Options::default()).unwrap();
    bout.save(0).unwrap();
    (0..60).for_each(|_| bout.resimulate(&WALK).unwrap());
    bout.save(1).unwrap();
    bout.restore(0).unwrap();
    bout.step(&[0, 0]).unwrap();
    bout.restore(1).unwrap();
    assert_eq!(code(bout.replay()), Code::Replay);
}

#[test]
fn a_state_moves_to_another_match_and_a_bad_one_changes_nothing() {
    let [mut one, mut other] = [(); 2].map(|()| fighter().stepped(&Options::default()).unwrap());
    (0..60).for_each(|_| one.resimulate(&WALK).unwrap());
    let state = one.state().unwrap();
    other.load_state(&state).unwrap();
    assert_eq!(code(other.load_state(&state[1..])), Code::State);
    assert_eq!(code(other.step(&[1 << 16, 0])), Code::Argument);
    assert_eq!(code(other.save(1024)), Code::Argument);
    assert_eq!(
        one.step(&WALK).unwrap().bodies[0].position,
        other.step(&WALK).unwrap().bodies[0].position
    );
    assert_eq!(fighter().verify(other.replay().unwrap()).unwrap().final_hash(), one.hash().ok());
}

#[test]
fn an_arena_s_actors_show_attributes_tags_effects_cooldowns_and_refusals() {
    let game = Games::of::<Arena>().built_in().unwrap();
    let id = |kind, name| game.find(kind, name).unwrap();
    let mut bout = game.stepped(&Options::default()).unwrap();
    let [caster, victim] = [0, 1].map(|place| bout.frame().actors[place].id);
    bout.step(&[1, 0]).unwrap();
    (0..19).for_each(|_| bout.resimulate(&[0, 0]).unwrap());
    let refusal = bout.step(&[1, 0]).unwrap().events[0];
    assert_eq!(
        (refusal.kind, refusal.actor, refusal.frame),
        (EventKind::AbilityRefused, caster, 20)
    );
    assert_eq!(refusal.reason, id(NameKind::Reason, "cooldown"));
    assert_eq!(bout.input(0).unwrap(), 1);

    let mut sheet = Sheet::default();
    bout.read_sheet(caster, &mut sheet).unwrap();
    let fireball = sheet.abilities[0];
    assert_eq!(fireball.ability, id(NameKind::Ability, "fireball"));
    assert_eq!((fireball.cooldown_ticks, fireball.cooldown_total_ticks), (70, 90));
    assert_eq!(bout.attribute(caster, id(NameKind::Attribute, "Mana")).unwrap(), 80.0);

    bout.read_sheet(victim, &mut sheet).unwrap();
    let [focus, burn] = sheet.effects[..] else { panic!("{sheet:?}") };
    assert_eq!((focus.remaining_ticks, burn.duration_ticks, burn.source), (-1, 180, caster));
    assert_eq!(sheet.tags[0].tag, id(NameKind::Tag, "State.Burning"));
    assert!(bout.has_tag(victim, id(NameKind::Tag, "state")).unwrap());
    assert!(!bout.has_tag(caster, id(NameKind::Tag, "state")).unwrap());
}

#[test]
fn a_lasting_cue_that_updates_plays_again_under_its_id() {
    let content = br#"
        tags = ["GameplayCue.Aura"]
        effect.aura = { duration = 60, stacking = {}, cues = [{ tag = "GameplayCue.Aura", updates = true }] }
        ability.charge = { script = [{ apply = "aura", to = "self" }] }
        actor.hero = { abilities = [{ ability = "charge", input = 0 }] }
    "#;
    let mut bout = load(content).unwrap().stepped(&Options::default()).unwrap();
    let mut heard = Vec::new();
    for input in [1, 0, 0, 1, 0, 0] {
        let cues = bout.step(&[input, 0]).unwrap().cues.iter();
        heard.extend(
            cues.filter(|it| it.phase == CuePhase::WhileActive).map(|it| (it.id, it.stacks)),
        );
    }
    assert_eq!(heard, [(heard[0].0, 1), (heard[0].0, 2)]);
}
