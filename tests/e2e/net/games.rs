//! Sessions on the real games, in simulated time.

use hitstop::content::arena::Arena;
use hitstop::fighter::Fighter;
use hitstop::rollback::{Phase, SessionEnd, SyncTestError, sync_test};
use hitstop::{Player, Setup, Simulation, SimulationExt};

use super::crowd::Party;
use super::planted::{self, Planted, flip_health};
use super::schedule::assert_any_schedule_is_sound;
use super::table::{TICK, Table, lag, ms, soak, soak_count};
use crate::dungeon_game::Dungeon;

/// A soak plays its matches to their results.
fn table<G: Simulation>() -> Table<G> {
    Table::new(&G::default_content()).settings(|it| it.with_frame_limit(soak_count(500) as u32))
}

#[test]
fn the_fighter_agrees_over_any_link() {
    soak(soak_count(4), table::<Fighter>);
}

#[test]
fn the_arena_agrees_over_any_link() {
    soak(soak_count(4), table::<Arena>);
}

#[test]
fn the_dungeons_four_players_agree_over_any_link() {
    soak(soak_count(4), table::<Dungeon>);
}

#[test]
fn any_schedule_of_wrong_predictions_ends_on_the_straight_runs_hashes() {
    assert_any_schedule_is_sound(4, table::<Fighter>);
    assert_any_schedule_is_sound(3, table::<Dungeon>);
}

#[test]
fn the_dungeon_runs_at_full_speed_in_lockstep() {
    let table = table::<Dungeon>().frames(600).link(lag(80).with_jitter(ms(10)));
    let pair = table.settings(|it| it.with_window_ticks(0).with_delay_ticks(6)).play();
    pair.assert_sound();
    // Seven trips open and close the match.
    assert!(pair.now < 600 * TICK + ms(7 * 90), "{:?}", pair.now);
}

/// `HITSTOP_SOAK=60` makes it ten minutes.
#[test]
fn a_fighter_that_crashed_is_playing_again_within_three_seconds() {
    let frames = soak_count(600) as u32;
    let party = Party::<Fighter>::new(&Fighter::default_content(), 2).frames(frames + 60);
    let mut crowd = party.link(lag(50)).settings(|it| it.with_rejoin(ms(30_000))).start();
    crowd.run_to(frames as usize);
    crowd.machines[1].is_dead = true;
    crowd.run_for(ms(1000));
    let (restarted_at, paused_on) = (crowd.now, crowd.machines[0].frames.len());
    crowd.restart(1);
    crowd.run_to(paused_on + 1);
    let took = crowd.now - restarted_at;
    println!("playing again after {took:?}, at frame {paused_on}");
    assert!(took < ms(3000) && crowd.machines[1].session.phase() == Phase::Playing);
    crowd.finish();
    crowd.assert_finished(0..2);
}

#[test]
fn a_flipped_bit_is_named_on_both_machines() {
    for window in [8, 0] {
        for frame in [0, 89] {
            assert_flip_is_named::<Fighter>(window, frame);
            assert_flip_is_named::<Dungeon>(window, frame);
        }
    }
}

fn assert_flip_is_named<G: Simulation>(window: u32, frame: u32) {
    let content = G::default_content();
    let pair = Table::<Planted<G>>::new(&content)
        .frames(90)
        .link(lag(100).with_loss_percent(20))
        .settings(|settings| settings.with_window_ticks(window))
        .side(1, |side| side.content = planted::flip(&content, frame))
        .play();
    let setup = pair.machines[0].verify().header.unwrap().setup;
    let mut game = G::new(&G::load(&content).unwrap(), &setup).unwrap();
    pair.machines[0].frames[..=frame as usize].iter().for_each(|frame| game.step(&frame.inputs));
    let mut expected = flip_health(&mut game);
    for end in pair.ends() {
        let SessionEnd::Desync(desync) = end else { panic!("{end}") };
        assert_eq!((desync.frame, &desync.fields[..]), (Some(frame), &[expected.clone()][..]));
        std::mem::swap(&mut expected.here, &mut expected.there);
    }
}

#[test]
fn the_sync_test_passes_and_catches_an_unsaved_field() {
    assert_sync_test_tells::<Fighter>();
    assert_sync_test_tells::<Arena>();
    assert_sync_test_tells::<Dungeon>();
}

fn assert_sync_test_tells<G: Simulation>() {
    let (content, setup) = (G::default_content(), Setup::new(1).with_endless(true));
    let rules = G::load(&content).unwrap();
    let game = G::new(&rules, &setup).unwrap();
    let players = Player::all(G::players(&rules));
    let mut bots: Vec<_> = players.map(|player| game.bot_or_masher(player, 1)).collect();
    let frames = soak_count(400) as u32;
    let input = |player: Player, game: &G| bots[player.index()].input(game);
    assert_eq!(sync_test(&rules, &setup, frames, input), Ok(()));

    let rules = Planted::<G>::load(&planted::unsaved(&content, 100)).unwrap();
    let found = sync_test::<Planted<G>>(&rules, &setup, 200, |_, _| G::Input::default());
    assert!(matches!(found, Err(SyncTestError::Mismatch { frame: 100..110, .. })), "{found:?}");
}
