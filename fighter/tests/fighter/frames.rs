//! Frame data is measured, not worked out.

use hitstop_core::{Content, Setup};
use hitstop_fighter::FrameData;

use crate::duel::{built_in, load, on_both_sides_of};

const GAME: &str = r#"
[fighter]
buttons = ["P"]

[effect.daze]
duration = 30
granted_tags = ["State.Stunned"]

[effect.heavy_hands]
duration = "infinite"
modifiers = [{ attribute = "StunBonus", op = "add", magnitude = 4 }]

[character.a.move.punch]
input = "P"
startup = 5
active = 3
recovery = 10
hitstun = 15
blockstun = 10
"#;
const HITBOX: &str = "hitbox = { x = 20, y = 60, width = 80, height = 50 }\n";

fn measure(more: &str, distance: i32) -> FrameData {
    let kit = load(&Content::new().with_file("game.toml", format!("{GAME}{more}")));
    kit.frame_data(distance.into()).unwrap().remove(0)
}

fn advantage(more: &str, distance: i32) -> (Option<i32>, Option<i32>) {
    let data = measure(more, distance);
    (data.on_hit, data.on_block)
}

#[test]
fn an_effect_that_lengthens_stun_changes_the_advantage() {
    assert_eq!(advantage(HITBOX, 0), (Some(3), Some(-2)));
    assert_eq!(advantage(&format!("{HITBOX}on_hit = [\"daze\"]"), 0), (Some(17), Some(-2)));
    let heavy = format!("{HITBOX}[character.a]\neffects = [\"heavy_hands\"]");
    assert_eq!(advantage(&heavy, 0), (Some(7), Some(2)));
}

#[test]
fn each_tick_of_a_projectiles_travel_adds_one() {
    let shot = "projectile = { hitbox = { x = 30, y = 60, width = 10, height = 10 }, velocity = { x = 10 } }";
    // Its owner is spared the 8 ticks of hitstop.
    assert_eq!(advantage(shot, 0), (Some(11), Some(6)));
    assert_eq!(advantage(shot, 260), (Some(31), Some(26)));
    let data = measure(shot, 260);
    assert_eq!((data.startup, data.active, data.recovery), (Some(5), Some(1), Some(12)));
}

#[test]
fn each_frame_of_later_contact_adds_one() {
    let lunge = format!("{HITBOX}velocity = [{{ x = 10 }}]");
    assert_eq!(advantage(&lunge, 175), (Some(3), Some(-2)));
    assert_eq!(advantage(&lunge, 195), (Some(5), Some(0)));
    assert_eq!(advantage(&lunge, 205), (None, None));
}

#[test]
fn what_cannot_be_blocked_or_never_ends_has_no_figure() {
    assert_eq!(advantage(&format!("{HITBOX}guard = \"unblockable\""), 0), (Some(3), None));
    let stone = "on_hit = [\"stone\"]\n[effect.stone]\nduration = \"infinite\"\nfreezes = true";
    assert_eq!(advantage(&format!("{HITBOX}{stone}"), 0), (None, Some(-2)));
}

#[test]
fn a_puppets_moves_are_measured_as_a_fighters_are() {
    let game = GAME.replace("character.a.move.punch", "body.doll.move.punch");
    let text = format!(
        "{game}{HITBOX}[body.doll]\ncontrolled = true\n\
         [character.a.move.summon]\ninput = \"2P\"\nspawn = [{{ body = \"doll\", x = -200 }}]"
    );
    let all = load(&Content::new().with_file("game.toml", text)).frame_data(0.into()).unwrap();
    let mut expected = measure(HITBOX, 0);
    expected.name = "doll.punch".into();
    assert_eq!(all[1..], [expected]);
}

#[test]
fn every_built_in_move_is_measured_and_its_listed_input_starts_it() {
    let kit = built_in();
    for data in kit.frame_data(0.into()).unwrap() {
        assert!(data.total.is_some(), "{data:?}");
        if data.name.starts_with("doll.") {
            continue;
        }
        let ability = kit.rules().ability(&format!("{}.{}", data.character, data.name)).unwrap();
        let table = kit.move_of(ability).unwrap().definition();
        if data.input.is_empty() || !table.from.is_empty() || table.tag.or(table.assist).is_some() {
            continue;
        }
        let inputs = (data.input.replace("j.", "8*8 5").replace("[4]", "4*40 "))
            .replace("360", "6248")
            .replace("(3)", "")
            .replace("6S", if data.name == "comet" { "5S 5*40 6S" } else { "6S" });
        let setup = Setup::new(1).with_picks([&data.character; 2]).with_option("training", "true");
        on_both_sides_of(&kit, &setup, |duel| {
            assert_eq!(duel.wait(50).play(&inputs, "").moves().last(), Some(&data.name.as_str()));
        });
    }
}
