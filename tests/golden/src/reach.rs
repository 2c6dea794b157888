//! Shows that the golden replays reach, in play, what each was recorded to pin.

use std::fs::File;

use hitstop::content::arena::Arena;
use hitstop::fighter::Fighter;
use hitstop::replay::Replay;
use hitstop::{Content, Event, Fault, Player, Simulation, SimulationExt, World};

use crate::skirmish::Skirmish;

/// A replay, a number of frames, and what holds after them. Players are `p1` and so on, and `last`
/// is the actor that spawned last.
const FACTS: &[(&str, u32, &str)] = &[
    ("ability-input", 4, "p1.Meter == 0"),
    ("ability-input", 20, "p1.Meter == 7"),
    ("assist-in-corner", 341, "p2.Health == 1000"),
    ("bomb-crosses-rounds", 212, "p2.Health == 700"),
    ("borrowed-move", 4, "not active(p2, 'a.roll')"),
    ("borrowed-move", 6, "active(p2, 'a.roll')"),
    ("borrowed-move", 16, "p2.Health == 990"),
    ("fast-shot", 21, "p2.Health == 1000"),
    ("free-cost", 1, "p1.Sparks == 1"),
    ("hash-header", 1, "p1.Read == 35"),
    ("heal-after-zero", 40, "p2.Health == 1"),
    ("heal-after-zero", 100, "p2.Health > 0 and p2.Health < 60"),
    ("held-first-step", 27, "p1.Meter == 0 and p2.Meter == 0"),
    ("held-health", 21, "p2.Health == 50"),
    ("hit-without-point", 6, "p2.Health == 990 and p2.At == 0"),
    ("limits", 4, "p1.Steps == 119 and p1.Applications == 16 and p1.Abilities == 15"),
    ("pair-ignores-cancels", 16, "active(p1, 'a.nova')"),
    ("pair-pays-twice", 5, "active(p1, 'a.two') and p1.Meter == 25 and active(p2, 'b.one')"),
    ("phases", 4, "p2.Order == 1234"),
    ("replaced-knockdown", 2, "remaining(p2, knockdown) > 10"),
    ("same-id-row-a", 1, "p2.Health == 99"),
    ("same-id-row-b", 1, "p2.Health == 50"),
    ("same-id-variable-a", 1, "p2.Health == 50"),
    ("same-id-variable-b", 1, "p2.Health == 99"),
    ("searches", 1, "p2.Hits == 2 and p3.Hits == 1"),
    ("searches", 2, "p3.Hits == 1"),
    ("searches", 2, "p2.Splash == 5 and p4.Splash == 5"),
    ("searches", 20, "p2.Splash == 6 and p4.Splash == 7"),
    ("short-row", 1, "p1.Read == 400"),
    ("stunned-tech", 12, "has(p2, State.Stunned.Dizzy) and has(p1, State.Stunned.Block)"),
    ("twenty-targets", 1, "last.Health == 100"),
    ("two-tables", 1, "p1.Read == 25"),
    ("value-before-max", 1, "p1.Life == 100 and p1.MaxLife == 110"),
];

fn replay(name: &str) -> Replay {
    Replay::read(File::open(crate::path(&format!("files/{name}.hsr"))).unwrap()).unwrap()
}

/// Plays a replay's first frames under any content, and shows each frame to `watch`.
fn play<G: Simulation>(
    replay: &Replay,
    content: &Content,
    frames: u32,
    mut watch: impl FnMut(&G),
) -> G {
    let mut game = G::new(&G::load(content).unwrap(), &replay.header().setup).unwrap();
    for frame in 0..frames {
        game.step(&replay.inputs(frame).collect::<Vec<_>>());
        watch(&game);
    }
    game
}

/// Nothing if the formula holds, and otherwise what it read.
fn objection(world: &World, formula: &str) -> Option<String> {
    let seat = |player| world.actors().find(|&actor| world.player(actor) == Some(player));
    let mut actors: Vec<_> = Player::all(4).map(|one| seat(one).unwrap_or_default()).collect();
    actors.extend(world.actors().last());
    let expression = world.rules().expression(formula, &["p1", "p2", "p3", "p4", "last"]).unwrap();
    let evaluation = world.evaluate(&expression, &actors);
    (evaluation.value == 0.into()).then(|| format!("{formula}: {evaluation:?}"))
}

/// On how many frames of a replay there is an event that `wanted` accepts.
fn frames_with<G: Simulation<Event = Event>>(name: &str, wanted: impl Fn(&Event) -> bool) -> u32 {
    let (replay, mut count) = (replay(name), 0);
    play::<G>(&replay, replay.content(), replay.frames(), |game| {
        count += u32::from(game.events().iter().any(&wanted));
    });
    count
}

fn is_fault(kind: Fault) -> impl Fn(&Event) -> bool {
    move |event| matches!(*event, Event::Fault { fault, .. } if fault == kind)
}

#[test]
fn each_opening_plays_the_rule_that_it_is_for() {
    let objections = FACTS.iter().filter_map(|&(name, frames, formula)| {
        let replay = replay(name);
        let content = replay.content();
        let objection = match replay.header().game.as_str() {
            Fighter::NAME => {
                objection(play::<Fighter>(&replay, content, frames, |_| {}).world(), formula)
            }
            _ => objection(play::<Arena>(&replay, content, frames, |_| {}).world(), formula),
        };
        Some(format!("{name} after {frames} frames, {}\n", objection?))
    });
    let objections: String = objections.collect();
    assert!(objections.is_empty(), "{objections}");
}

#[test]
fn the_same_inputs_play_differently_without_each_rare_key() {
    for (name, key, without) in [
        ("guards-last-wins", "opposites = ", "# "),
        ("guards-up-wins", "opposites = ", "# "),
        ("guards-last-wins", "pushboxes = ", "# "),
        ("guards-last-wins", "on_block = [\"rattled\"]", ""),
        ("guards-last-wins", ", on_block = [\"drained\"]", ""),
        ("guards-last-wins", "unblockable", "high"),
    ] {
        let replay = replay(name);
        let (file, text) = replay.content().files().next().unwrap();
        let edited = replay.content().clone().with_file(file, text.replace(key, without));
        // What can be seen, since the state also holds the stick's history.
        let [with, without] = [replay.content(), &edited].map(|content| {
            let mut seen = Vec::new();
            play::<Fighter>(&replay, content, replay.frames(), |game| {
                let bodies = Player::all(2).map(|player| game.body(player));
                seen.extend(bodies.map(|body| (body.position(), body.health(), body.shield())));
            });
            seen
        });
        assert!(with != without, "{name} does not depend on `{key}`");
    }
}

#[test]
fn content_that_shares_a_rules_id_plays_differently() {
    for kind in ["life", "row", "variable"] {
        let [a, b] = ["a", "b"].map(|side| replay(&format!("same-id-{kind}-{side}")));
        let [id_a, id_b] =
            [&a, &b].map(|one| <Arena>::rules_id(&<Arena>::load(one.content()).unwrap()));
        assert_eq!(id_a, id_b, "{kind}");
        let [end_a, end_b] =
            [&a, &b].map(|one| play::<Arena>(&a, one.content(), a.frames(), |_| {}).state_hash());
        assert_ne!(end_a, end_b, "{kind}");
    }
}

#[test]
fn ticks_run_out_of_steps_depth_and_room() {
    assert!(frames_with::<Arena>("limits", is_fault(Fault::Budget)) > 0);
    assert!(frames_with::<Arena>("limits", is_fault(Fault::Depth)) > 0);
    assert!(frames_with::<Arena>("respawn", is_fault(Fault::Capacity)) > 0);
}

#[test]
fn some_starved_ticks_run_out_of_fuel_in_the_generated_content_and_some_just_fit() {
    // Steps alone could never make this much work.
    const NEARLY_ALL_FUEL: u64 = 18_000;
    for seed in [0, 1, 14, 29] {
        let (replay, mut dry, mut spared) = (replay(&format!("starved-{seed}")), 0, 0);
        play::<Arena>(&replay, replay.content(), replay.frames(), |game| {
            if game.work() > NEARLY_ALL_FUEL {
                let leech = game.seats()[0].actor();
                let ran_out = game.events().iter().find_map(|event| match *event {
                    Event::Fault { actor, fault: Fault::Budget, .. } => actor,
                    _ => None,
                });
                dry += u32::from(ran_out.is_some_and(|actor| actor != leech));
                spared += u32::from(ran_out.is_none());
            }
        });
        assert!(dry >= 5 && spared >= 5, "seed {seed}: {dry} dry and {spared} spared");
    }
}

#[test]
fn the_game_with_rules_in_rust_casts_a_spell_that_it_cannot_pay_for() {
    let golem = play::<Skirmish>(&replay("skirmish"), &Content::new(), 0, |_| {}).actors[1];
    let casts =
        |event: &Event| matches!(*event, Event::AbilityStarted { actor, .. } if actor == golem);
    assert!(frames_with::<Skirmish>("skirmish", casts) > 6);
}
