//! Cues, from their cause to their handler.

use hitstop_core::{
    ActorId, Context, Cue, CueInstance, CueParams, CuePhase, Dispatcher, Handler, Num, Vec2, World,
};

use crate::play::{Play, num, world};

const CONTENT: &str = r#"
tags = [
  "GameplayCue.Aura.Holy", "GameplayCue.Blocked", "GameplayCue.Full", "GameplayCue.Hit.Fire", "GameplayCue.Mark",
  "Hit.Critical", "Kind.Hero", "State.Blocking", "State.Silenced",
]
[attributes.Stats]
Health = { initial = 100, min = 0 }
Damage = { drains = ["Health"] }
[actor.hero]
attributes = ["Stats"]
tags = ["Kind.Hero"]
abilities = ["channel"]
[actor.mute]
attributes = ["Stats"]
suppress_cues = true
[effect]
aura = { duration = 10, ongoing = { none = ["State.Silenced"] }, cues = ["GameplayCue.Aura.Holy"] }
burn = { duration = 2, period = 2, modifiers = [{ attribute = "Health", magnitude = -3 }], cues = [{ tag = "GameplayCue.Hit.Fire", attribute = "Health" }] }
quiet = { duration = 10, stacking = {}, cues = ["GameplayCue.Mark"] }
loud = { duration = 10, stacking = { limit = 2, repeat_cues = true, overflow = { deny = true, cue = "GameplayCue.Full" } }, cues = ["GameplayCue.Mark"] }
swell = { duration = 10, stacking = { expiry = "remove_one" }, modifiers = [{ attribute = "Health", magnitude = "source.Health / 10" }], cues = [{ tag = "GameplayCue.Aura", attribute = "Health", updates = true }] }
[effect.hit]
modifiers = [{ attribute = "Damage", magnitude = "10 * level" }]
cues = [{ tag = "GameplayCue.Hit.Fire", attribute = "Damage", levels = [1, 5] }]
[effect.strike]
cues = [{ tag = "GameplayCue.Hit", attribute = "Health" }]
[[effect.strike.executions]]
steps = [
  { context = "Hit.Critical", value = "level > 1" },
  { attribute = "Damage", value = "if(has(target, State.Blocking), 2, 20)" },
  { cue = "GameplayCue.Blocked", value = 18, when = "has(target, State.Blocking)" },
]
[ability.channel]
script = [{ cue = "GameplayCue.Hit", magnitude = 4 }, { add_cue = "GameplayCue.Mark" }, { add_cue = "GameplayCue.Aura" }, { wait = 1 }, { remove_cue = "GameplayCue.Mark" }, { wait = 99 }]
"#;

/// What the presentation has been asked to show.
type Screen = Vec<String>;

struct Glow;

impl CueInstance<Screen> for Glow {
    fn active(&mut self, _: &Cue, screen: &mut Screen) {
        screen.push("flash".into());
    }

    fn while_active(&mut self, _: &Cue, screen: &mut Screen) {
        screen.push("glow".into());
    }

    fn update(&mut self, _: &Cue, screen: &mut Screen) {
        screen.push("pulse".into());
    }

    fn changed(&mut self, cue: &Cue, earlier: &Cue, screen: &mut Screen) {
        screen.push(format!("x{} {} to {}", cue.stacks, earlier.magnitude, cue.magnitude));
    }

    fn removed(&mut self, _: &Cue, screen: &mut Screen) {
        screen.push("fade".into());
    }
}

fn says(word: &'static str) -> Handler<Screen> {
    Handler::stateless(move |_, screen: &mut Screen| screen.push(word.into()))
}

fn glowing(world: &World) -> Dispatcher<Screen> {
    let mut dispatcher = Dispatcher::new(world.rules().tags());
    assert!(dispatcher.on("GameplayCue.Aura", Handler::instanced(|_, _| Glow)));
    dispatcher
}

/// Dispatches the tick's cues, and draws a frame.
fn show(world: &World, dispatcher: &mut Dispatcher<Screen>) -> Screen {
    let mut screen = Screen::new();
    world.cues().iter().for_each(|cue| dispatcher.dispatch(cue, &mut screen));
    dispatcher.update(&mut screen);
    screen
}

fn raised(world: &World) -> Vec<String> {
    let name = |cue: &Cue| world.rules().tags().name(cue.tag).replace("GameplayCue.", "");
    world
        .cues()
        .iter()
        .map(|cue| format!("{} {:?} {}", name(cue), cue.phase, cue.magnitude))
        .collect()
}

fn lasting(world: &World) -> Vec<Cue> {
    let mut cues = Vec::new();
    world.lasting_cues(&mut cues);
    cues
}

#[test]
fn a_hit_cue_has_its_location_damage_number_and_the_rest() {
    let mut world = world(CONTENT);
    let [hero, foe] = world.spawn_all("hero");
    world.pass(7);
    world.add_tag(foe, world.tag_id("State.Blocking"));
    let context = Context::new().with_hit(Vec2::new(3, 4), Vec2::new(-1, 0));
    world.apply(&world.spec_of("hit", hero).with_level(2).with_context(context), foe).unwrap();

    let [cue] = world.cues() else { panic!("{:?}", raised(&world)) };
    assert_eq!(
        (cue.phase, cue.tick, cue.source, cue.target),
        (CuePhase::Executed, 7, Some(hero), foe)
    );
    assert_eq!((cue.magnitude, cue.level, cue.normalized), (20.into(), 2.into(), num("0.25")));
    assert_eq!((cue.context.point(), cue.context.normal()), (Vec2::new(3, 4), Vec2::new(-1, 0)));
    let state = world.tag_id("State");
    assert!(cue.target_tags.contains(state) && !cue.source_tags.contains(state));
    assert!(cue.source_tags.contains(world.tag_id("Kind.Hero")));
}

#[test]
fn a_cue_sees_what_a_calculation_wrote_and_a_blocked_hit_replaces_it() {
    let mut world = world(CONTENT);
    let [hero, foe] = world.spawn_all("hero");
    world.apply(&world.spec_of("strike", hero).with_level(2), foe).unwrap();
    assert_eq!(raised(&world), ["Hit Executed -20"]);
    assert_eq!(world.cues()[0].context.value(world.tag_id("Hit.Critical")), Num::ONE);

    world.pass(1);
    world.add_tag(foe, world.tag_id("State.Blocking"));
    world.cast("strike", hero, foe).unwrap();
    assert_eq!(raised(&world), ["Blocked Executed 18"]);
}

#[test]
fn an_aura_goes_through_active_while_active_and_removed() {
    let mut world = world(CONTENT);
    let [hero] = world.spawn_all("hero");
    let (dispatcher, silenced) = (&mut glowing(&world), world.tag_id("State.Silenced"));
    world.hold("aura", hero, hero);
    assert_eq!(show(&world, dispatcher), ["flash", "glow", "pulse"]);
    world.pass(1);
    assert_eq!(show(&world, dispatcher), ["pulse"]);

    world.add_tag(hero, silenced);
    assert_eq!(show(&world, dispatcher), ["fade"]);
    world.pass(1);
    world.remove_tag(hero, silenced);
    assert_eq!(show(&world, dispatcher), ["flash", "glow", "pulse"]);
    world.pass(8);
    assert_eq!(show(&world, dispatcher), ["fade"]);
}

#[test]
fn a_late_joiner_gets_while_active_only_and_a_seek_back_removes() {
    let mut world = world(CONTENT);
    let [hero] = world.spawn_all("hero");
    let before = world.snapshot();
    world.hold("aura", hero, hero);
    world.pass(3);

    let (mut dispatcher, mut screen) = (glowing(&world), Screen::new());
    dispatcher.sync(&lasting(&world), &mut screen);
    dispatcher.sync(&lasting(&world), &mut screen);
    assert_eq!(screen, ["glow"]);
    world.restore(&before);
    dispatcher.sync(&lasting(&world), &mut screen);
    assert_eq!(screen, ["glow", "fade"]);
}

#[test]
fn two_instances_are_two_cues() {
    let mut world = world(CONTENT);
    let [hero] = world.spawn_all("hero");
    let dispatcher = &mut glowing(&world);
    let [first, _] = [(); 2].map(|()| world.hold("aura", hero, hero));
    world.remove(first, None);
    assert_eq!(show(&world, dispatcher), ["flash", "glow", "flash", "glow", "fade", "pulse"]);
}

#[test]
fn a_periodic_effect_lasts_and_executes() {
    let mut world = world(CONTENT);
    let [hero] = world.spawn_all("hero");
    world.hold("burn", hero, hero);
    assert_eq!(raised(&world), ["Hit.Fire Active 0", "Hit.Fire WhileActive 0"]);
    world.pass(2);
    assert_eq!(raised(&world), ["Hit.Fire Executed -3", "Hit.Fire Removed 0"]);
}

#[test]
fn a_stack_repeats_its_cues_or_not_and_overflow_has_its_own() {
    let mut world = world(CONTENT);
    let [hero, other] = world.spawn_all("hero");
    world.hold("quiet", hero, hero);
    world.hold("loud", other, other);
    world.pass(1);
    world.hold("quiet", hero, hero);
    assert!(world.cues().is_empty());
    world.hold("loud", other, other);
    world.cast("loud", other, other).unwrap_err();
    assert_eq!(raised(&world), ["Mark Executed 2", "Full Executed 2"]);
}

#[test]
fn a_lasting_cue_stays_the_same_one_when_its_stack_changes_source() {
    let mut world = world(CONTENT);
    let [hero, foe] = world.spawn_all("hero");
    for first in [foe, ActorId::default()] {
        let handle = world.hold("quiet", first, hero);
        let key = world.cues()[0].lasting_key();
        world.hold("quiet", hero, hero);
        world.pass(1);
        assert_eq!(lasting(&world)[0].lasting_key(), key);
        world.remove(handle, None);
        assert_eq!(world.cues()[0].lasting_key(), key);
        world.pass(1);
    }
}

#[test]
fn manual_cues_play_once_or_last_until_removed_singly_or_together() {
    let mut world = world(CONTENT);
    let [hero] = world.spawn_all("hero");
    let [hit, mark, aura] =
        ["Hit", "Mark", "Aura"].map(|name| world.tag_id(&format!("GameplayCue.{name}")));
    world.cue(hero, CueParams::new(hit).with_magnitude(5));
    let first = world.add_cue(hero, mark).unwrap();
    assert_eq!(raised(&world), ["Hit Executed 5", "Mark Active 0", "Mark WhileActive 0"]);
    world.add_cue(hero, aura).unwrap();
    world.add_cue(hero, hit).unwrap();

    world.pass(1);
    world.remove_cue(first);
    world.remove_cue(first);
    assert_eq!(raised(&world), ["Mark Removed 0"]);
    world.pass(1);
    world.remove_cues(hero);
    assert_eq!(raised(&world), ["Aura Removed 0", "Hit Removed 0"]);
}

#[test]
fn a_script_raises_cues_and_its_end_withdraws_them() {
    let mut world = world(CONTENT);
    let [hero, foe] = world.spawn_all("hero");
    world.start("channel", hero, foe).unwrap();
    let cue = &world.cues()[0];
    assert_eq!((cue.target, cue.magnitude), (foe, Num::from(4)));
    assert_eq!(cue.context.ability(), Some(world.ability_id("channel")));
    assert_eq!(lasting(&world).len(), 2);
    world.pass(1);
    world.cancel_all(hero);
    assert_eq!(raised(&world), ["Mark Removed 0", "Aura Removed 0"]);
}

#[test]
fn an_actor_suppresses_its_cues_and_one_that_vanishes_stops_them() {
    let mut world = world(CONTENT);
    let [mute] = world.spawn_all("mute");
    world.cast("hit", mute, mute).unwrap();
    world.hold("aura", mute, mute);
    world.pass(1);
    assert!(world.cues().is_empty() && lasting(&world).is_empty());

    world.suppress_cues(mute, false);
    world.despawn(mute);
    assert_eq!(raised(&world), ["Aura.Holy WhileActive 0", "Aura.Holy Removed 0"]);
    assert!(lasting(&world).is_empty());
}

#[test]
fn the_nearest_handler_gets_a_cue() {
    let mut world = world(CONTENT);
    let [hero] = world.spawn_all("hero");
    let dispatcher = &mut glowing(&world);
    dispatcher.on("GameplayCue", says("anything"));
    dispatcher.on("GameplayCue.Hit", says("hit"));
    assert!(!dispatcher.on("GameplayCue.Hti", says("typo")));
    for name in ["Hit.Fire", "Mark", "Aura"] {
        world.cue(hero, world.tag_id(&format!("GameplayCue.{name}")));
    }
    assert_eq!(show(&world, dispatcher), ["hit", "anything", "anything"]);
}

#[test]
fn a_handler_is_built_on_first_use() {
    let mut world = world(CONTENT);
    let [hero] = world.spawn_all("hero");
    let dispatcher = &mut glowing(&world);
    let load = |screen: &mut Screen| {
        screen.push("load".into());
        says("hit")
    };
    dispatcher.on("GameplayCue.Hit", Handler::lazy(load));
    assert!(show(&world, dispatcher).is_empty());
    (0..2).for_each(|_| _ = world.cast("hit", hero, hero));
    assert_eq!(show(&world, dispatcher), ["load", "hit", "hit"]);
}

#[test]
fn a_local_cue_is_shown_and_a_one_shot_never_touches_the_state() {
    let mut world = world(CONTENT);
    let [hero] = world.spawn_all("hero");
    let (before, mut dispatcher, mut screen) = (world.bytes(), glowing(&world), Screen::new());
    let local = Cue::new(world.tag_id("GameplayCue.Aura"), world.tick(), hero);
    for phase in [CuePhase::Active, CuePhase::WhileActive, CuePhase::Removed] {
        dispatcher.dispatch(&local.clone().in_phase(phase), &mut screen);
    }
    assert_eq!(screen, ["flash", "glow", "fade"]);
    world.cue(hero, local.tag);
    assert_eq!(world.bytes(), before);
}

#[test]
fn a_cue_that_updates_hears_each_change_once_from_the_ticks_cues_or_from_the_state() {
    let mut world = world(CONTENT);
    let [hero, foe] = world.spawn_all("hero");
    let (mut streamed, mut synced) = (glowing(&world), glowing(&world));
    let mut changes = |world: &mut World| {
        let (mut heard, mut found) = (show(world, &mut streamed), Screen::new());
        synced.sync(&lasting(world), &mut found);
        for screen in [&mut heard, &mut found] {
            screen.retain(|line| line.starts_with('x'));
        }
        assert_eq!(heard, found);
        world.advance();
        heard
    };
    world.hold("swell", foe, hero);
    assert_eq!(changes(&mut world), [""; 0]);
    world.hold("swell", foe, hero);
    assert_eq!(changes(&mut world), ["x2 10 to 20"]);
    world.cast("hit", hero, foe).unwrap();
    assert_eq!(changes(&mut world), ["x2 20 to 18"]);
    let later: Vec<_> = (0..12).flat_map(|_| changes(&mut world)).collect();
    assert_eq!(later, ["x1 18 to 9"]);
}
