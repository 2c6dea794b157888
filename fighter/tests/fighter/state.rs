//! Saving, encoding and decoding a match.

use hitstop_core::{Behaviour, FrameHasher, Player, Rng, Setup, Simulation, SimulationExt};
use hitstop_fighter::{Fighter, Kit, State};

use crate::duel::{built_in, load};
use crate::fairness::players;
use crate::soak;

/// Calls `each` with the match before every tick of a bot match, and with that tick's inputs.
fn each_tick(kit: &Kit, setup: &Setup, mut each: impl FnMut(&Fighter, [u16; 2])) {
    let mut game = Fighter::new(kit, setup).unwrap();
    let mut bots = [0, 1].map(|slot| game.bot(Player::from_index(slot), setup.seed).unwrap());
    while game.outcome().is_none() {
        let inputs = bots.each_mut().map(|bot| bot.input(&game));
        each(&game, inputs);
        game.step(&inputs);
    }
}

#[test]
fn a_match_that_is_decoded_or_rolled_back_on_every_tick_plays_the_same() {
    let (kit, setup) = (built_in(), Setup::new(3));
    let mut copy = Fighter::new(&kit, &setup).unwrap();
    let mut rng = Rng::new(3);
    each_tick(&kit, &setup, |game, inputs| {
        let bytes = game.state_bytes();
        assert_eq!(copy.state_bytes(), bytes, "tick {}", game.world().tick());
        let before = copy.snapshot();
        (0..2).for_each(|_| copy.step(&[rng.next_u64() as u16, rng.next_u64() as u16]));
        if rng.chance(1, 2) {
            copy.restore(&before)
        } else {
            copy.load_state(&bytes).unwrap()
        }
        copy.step(&inputs);
    });
}

/// Generated content reaches every part of the state, with teams and spawned bodies.
#[test]
fn all_of_the_state_is_saved_and_no_damage_to_it_causes_a_panic() {
    for seed in 0..4 * soak() {
        let kit = load(&hitstop_fuzz::random_fighter_content(seed, Behaviour::LATEST));
        let setup = Setup::new(seed).with_picks(["ash+yew", "oak+ash"]).with_endless(true);
        let [mut game, mut copy, mut victim] =
            [(); 3].map(|()| Fighter::new(&kit, &setup).unwrap());
        let (mut inputs, mut rng) = (players(&kit, &setup, seed), Rng::new(seed));
        let shown = |game: &Fighter| {
            game.bodies().map(|it| (it.id(), it.state(), it.state_frame())).collect::<Vec<_>>()
        };
        for tick in 0..200 {
            let (mut bytes, inputs) = (game.state_bytes(), inputs(&game));
            copy.load_state(&bytes).unwrap();
            game.step(&inputs);
            copy.step(&inputs);
            assert_eq!(
                (copy.state_bytes(), shown(&copy)),
                (game.state_bytes(), shown(&game)),
                "tick {tick} of seed {seed}"
            );

            let place = rng.below(bytes.len() as u32) as usize;
            bytes[place] = *rng.pick(&[0, 1, 2, 3, 0x7f, bytes[place] ^ 1]).unwrap();
            if victim.load_state(&bytes).is_ok() {
                (0..3).for_each(|_| victim.step(&[rng.next_u64() as u16, rng.next_u64() as u16]));
                _ = (victim.scene(), victim.actors(), victim.check_invariants());
            }
        }
    }
}

#[test]
fn the_frame_of_a_state_rolls_back_under_either_behaviour() {
    for behaviour in [Behaviour::FIRST, Behaviour::LATEST] {
        let kit = load(&Fighter::default_content().with_behaviour(behaviour));
        let setup =
            Setup::new(1).with_option(Fighter::INTRO, "false").with_option(Fighter::DISTANCE, "0");
        let mut game = Fighter::new(&kit, &setup.with_picks(["ember", "briar"])).unwrap();
        let play = |game: &mut Fighter, inputs| {
            kit.inputs(inputs).unwrap().into_iter().for_each(|input| game.step(&[input, 0]));
            let briar = game.body(Player::from_index(1));
            (briar.state(), briar.state_frame())
        };
        assert_eq!(play(&mut game, "5*10"), (State::Standing, 10));
        let before = game.snapshot();
        // The jab hits on its fourth tick, and hitstop holds the frame for eight more.
        assert_eq!(play(&mut game, "5L 5*11"), (State::Hitstun, 1));
        assert_eq!(play(&mut game, "5*3"), (State::Hitstun, 4));
        game.restore(&before);
        assert_eq!(play(&mut game, "5*2"), (State::Standing, 12));
    }
}

#[test]
fn a_frame_encodes_in_well_under_a_kibibyte() {
    let (mut hasher, mut sizes) = (FrameHasher::new(), Vec::new());
    each_tick(&built_in(), &Setup::new(1), |game, _| {
        hasher.hash_live(game);
        sizes.push(hasher.bytes().len());
    });
    let (mean, most) = (sizes.iter().sum::<usize>() / sizes.len(), sizes.iter().max().unwrap());
    println!("{mean} bytes on average, {most} at most");
    assert!(mean < 512 && *most < 1024);
}

#[test]
fn no_state_that_decodes_can_make_a_match_panic() {
    let (kit, setup) = (built_in(), Setup::new(5));
    let mut victim = Fighter::new(&kit, &setup).unwrap();
    let (mut rng, mut accepted, mut refused) = (Rng::new(5), 0, 0);
    each_tick(&kit, &setup, |game, _| {
        for _ in 0..soak() {
            let mut bytes = game.state_bytes();
            let place = rng.below(bytes.len() as u32) as usize;
            let values: [&[u8]; 5] = [
                &[rng.next_u64() as u8 & 0x7f],
                &[0],
                &[0xff, 1],
                &[0xff, 0xff, 3],
                &[0xfc, 0xff, 0xff, 0xff, 15],
            ];
            bytes.splice(place..=place, rng.pick(&values).unwrap().iter().copied());
            if victim.load_state(&bytes).is_err() {
                refused += 1;
                continue;
            }
            accepted += 1;
            let mut bot = victim.bot(Player::from_index(0), 1).unwrap();
            for _ in 0..12 {
                victim.step(&[bot.input(&victim), rng.next_u64() as u16]);
            }
            _ = (victim.scene(), victim.outcome(), victim.check_invariants(), victim.state_hash());
        }
    });
    assert!(accepted > 300 && refused > 300, "{accepted} accepted, {refused} refused");
}

#[test]
fn a_state_of_other_characters_is_refused() {
    let kit = built_in();
    let game = |picks| Fighter::new(&kit, &Setup::new(1).with_picks(picks)).unwrap();
    let error = game(["ember"; 2]).load_state(&game(["briar"; 2]).state_bytes()).unwrap_err();
    assert!(error.to_string().contains("player 1 is another character"), "{error}");
}
