//! No slot is favoured.

use hitstop_core::{Behaviour, Bot, Event, Player, Rng, Setup, Simulation};
use hitstop_fighter::{FightEvent, Fighter, Kit, input};

use crate::duel::{built_in, load, sparrer};
use crate::soak;

/// Random bits, held for a while so that they make walks, jumps and motions.
pub(crate) struct Masher(pub(crate) Rng, pub(crate) u16);

impl Bot<Fighter> for Masher {
    fn input(&mut self, _: &Fighter) -> u16 {
        if self.0.chance(1, 4) {
            let [bits, mask] = [(); 2].map(|()| self.0.next_u64() as u16);
            self.1 = bits & (mask | 0xf);
        }
        self.1
    }
}

/// Plays a match and its mirror image to the end or for `ticks`, comparing every tick. `watch` sees the first.
fn assert_fair(
    kit: &Kit,
    setup: &Setup,
    ticks: u32,
    mut inputs: impl FnMut(&Fighter) -> [u16; 2],
    mut watch: impl FnMut(&Fighter),
) {
    let mirror = Fighter::mirror().unwrap();
    let mut game = Fighter::new(kit, setup).unwrap();
    let mut image = Fighter::new(kit, &mirror.setup(kit, setup)).unwrap();
    while game.outcome().is_none() && game.world().tick() < ticks {
        let mut inputs = inputs(&game);
        game.step(&inputs);
        mirror.inputs(&mut inputs);
        image.step(&inputs);
        if let Err(why) = mirror.compare(&game, &image).and_then(|()| game.check_invariants()) {
            panic!("tick {} of {setup:?}: {why}", game.world().tick());
        }
        watch(&game);
    }
    let winners = |game: &Fighter| {
        game.outcome().map_or(Vec::new(), |it| it.winners().map(Player::index).collect())
    };
    assert_eq!(winners(&game), winners(&image).iter().map(|slot| 1 - slot).collect::<Vec<_>>());
}

/// HITSTOP_SOAK=200 makes this 1,000 matches.
#[test]
fn every_tick_of_a_swapped_match_is_the_mirror_image() {
    let (built_in, sparrer) =
        (built_in(), sparrer("opposites = \"last_wins\"\nstage_width = 500\nround_seconds = 20"));
    let pairs = [
        ["ember", "briar"],
        ["briar", "ember"],
        ["ember", "ember"],
        ["briar", "briar"],
        ["sparrer"; 2],
    ];
    for seed in 0..5 * soak() {
        let picks = pairs[seed as usize % pairs.len()];
        let kit = if picks[0] == "sparrer" { &sparrer } else { &built_in };
        let setup = Setup::new(seed).with_picks(picks);
        assert_fair(kit, &setup, u32::MAX, players(kit, &setup, seed), |_| {});
    }
}

/// HITSTOP_SOAK=500 makes this 1,000 matches.
#[test]
fn gale_wick_and_teams_are_fair() {
    let kit = built_in();
    let picks = [
        ["gale", "wick"],
        ["wick+gale", "gale+briar"],
        ["wick", "wick"],
        ["gale", "gale"],
        ["gale+ember+wick", "wick+briar+gale"],
        ["ember", "gale"],
        ["wick", "briar"],
    ];
    for seed in 0..2 * soak() {
        let setup = Setup::new(seed).with_picks(picks[seed as usize % picks.len()]);
        assert_fair(&kit, &setup, u32::MAX, players(&kit, &setup, seed / 7), |_| {});
    }
}

/// HITSTOP_SOAK=100 makes this 1,000 content sets.
#[test]
fn generated_content_is_fair_with_teams_too() {
    let picks = [["ash", "oak"], ["yew+ash", "oak+oak+yew"], ["ash+oak", "ash+oak"]];
    let (mut spawned, mut tagged) = (0, 0);
    for seed in 0..10 * soak() {
        let kit = load(&hitstop_fuzz::random_fighter_content(seed, Behaviour::LATEST));
        let setup = Setup::new(seed).with_picks(picks[seed as usize % 3]).with_endless(true);
        assert_fair(&kit, &setup, 500, players(&kit, &setup, seed / 3), |game| {
            spawned += game.bodies().filter(|body| body.is_spawned()).count();
            tagged +=
                game.events().iter().filter(|it| matches!(it, FightEvent::Tagged { .. })).count();
        });
    }
    assert!(spawned > 500 && tagged > 3, "{spawned} ticks of spawned bodies, {tagged} tags");
}

/// Each bit of `mashers` makes one of the players random bits in place of a bot.
pub(crate) fn players(
    kit: &Kit,
    setup: &Setup,
    mashers: u64,
) -> impl FnMut(&Fighter) -> [u16; 2] + use<> {
    let start = Fighter::new(kit, setup).unwrap();
    let mut players = [0, 1].map(|slot| match mashers >> slot & 1 {
        0 => start.bot(Player::from_index(slot), setup.seed).unwrap(),
        _ => Box::new(Masher(Rng::stream(setup.seed, slot.into()), 0)),
    });
    move |game| players.each_mut().map(|player| player.input(game))
}

#[test]
fn chance_effects_on_a_trade_are_fair() {
    let kit = sparrer("rounds = 1");
    let (script, mark) = (kit.inputs("6*20 2C 5*40").unwrap(), kit.rules().effect("mark").unwrap());
    // How many trades marked neither, only player 1, only player 2, and both.
    let mut marked = [0; 4];
    for seed in 0..4 {
        let inputs = |game: &Fighter| {
            let input = script[game.world().tick() as usize % script.len()];
            [input, input::mirror(input)]
        };
        assert_fair(&kit, &Setup::new(seed), u32::MAX, inputs, |game| {
            let events = || game.events().iter();
            if events().filter(|event| matches!(event, FightEvent::Contact { .. })).count() == 2 {
                let bit = |event: &FightEvent| match *event {
                    FightEvent::World(Event::Applied { effect, target, .. }) if effect == mark => {
                        1 << game.world().player(target).unwrap().index()
                    }
                    _ => 0,
                };
                marked[events().map(bit).sum::<usize>()] += 1;
            }
        });
    }
    assert!(marked.iter().all(|&count| count > 5), "{marked:?}");
}

/// The order that is drawn by lot follows the streams, so a swap cannot show a tie that it
/// settles. Two of a kind who do the same can: they must stay each other's image.
#[test]
fn twins_who_play_alike_stay_level() {
    let kit = built_in();
    for seed in 0..2 * soak() {
        let mut game = Fighter::new(&kit, &Setup::new(seed).with_picks(["briar"; 2])).unwrap();
        let first = Player::from_index(0);
        let mut player = match seed % 2 {
            0 => game.bot(first, seed).unwrap(),
            _ => Box::new(Masher(Rng::new(seed), 0)),
        };
        while game.outcome().is_none() {
            let input = player.input(&game);
            game.step(&[input, input::mirror(input)]);
            let (one, two) = (game.body(first), game.body(first).opponent());
            let level = |body: hitstop_fighter::Body<'_>| {
                (
                    body.position().x.abs(),
                    body.position().y,
                    body.health(),
                    body.meter(),
                    body.activity(),
                    body.frame(),
                )
            };
            assert_eq!(level(one), level(two), "tick {} of seed {seed}", game.world().tick());
        }
        assert_eq!(game.outcome().unwrap().winners().count(), 0);
    }
}

#[test]
fn the_comparison_notices_one_input_that_is_not_mirrored() {
    let (kit, setup, mirror) = (sparrer(""), Setup::new(1), Fighter::mirror().unwrap());
    let mut game = Fighter::new(&kit, &setup).unwrap();
    let mut image = Fighter::new(&kit, &mirror.setup(&kit, &setup)).unwrap();
    assert_eq!(mirror.compare(&game, &image), Ok(()));
    game.step(&[input::RIGHT, 0]);
    image.step(&[0, input::RIGHT]);
    assert!(mirror.compare(&game, &image).unwrap_err().starts_with("player 1's body"));
}
