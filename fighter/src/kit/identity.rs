//! The kit's tables as the rules id sees them: with one spelling for each meaning.

use hitstop_core::Behaviour;

use crate::def::{Character, Hit, Move, Settings, Tables};
use crate::input::Command;

/// The tables without what the ability system's definitions already hold, and with everything
/// that can be written in several ways written in one.
pub(super) fn canonical(tables: &Tables, behaviour: Behaviour) -> Tables {
    let mut all = tables.clone();
    lower(&mut all.fighter.buttons);
    // Play never reads it, so ladders for teams of each size can judge one game's replays.
    all.fighter.ranked_team = Settings::new().ranked_team;
    for character in all.character.values_mut() {
        // A body's are not in its template.
        (character.abilities, character.effects) = Default::default();
    }
    for character in all.character.values_mut().chain(all.body.values_mut()) {
        respell_character(character, &tables.fighter, behaviour);
    }
    all
}

fn respell_character(character: &mut Character, settings: &Settings, behaviour: Behaviour) {
    (character.attributes, character.initial, character.tags) = Default::default();
    lower(character.entrance.as_mut_slice());
    lower(character.assist.as_mut_slice());
    for (name, mut own) in std::mem::take(&mut character.r#move) {
        respell_move(&mut own, settings, behaviour);
        character.r#move.insert(name.to_ascii_lowercase(), own);
    }
}

fn respell_move(own: &mut Move, settings: &Settings, behaviour: Behaviour) {
    (own.asset_tags, own.owned_tags, own.requires, own.condition) = Default::default();
    (own.cost, own.cooldown, own.cooldown_tags, own.set) = Default::default();
    (own.windows, own.notifies, own.on_end) = Default::default();
    own.hold.iter_mut().for_each(|hold| hold.r#while = None);
    own.r#loop.iter_mut().for_each(|it| it.r#while = None);
    own.cancel.iter_mut().for_each(|cancel| lower(&mut cancel.into));
    own.projectile.iter_mut().for_each(|shot| lower(shot.group.as_mut_slice()));
    lower(own.next.as_mut_slice());
    own.spawn.iter_mut().for_each(|spawn| lower(spawn.r#move.as_mut_slice()));
    own.order.iter_mut().for_each(|order| order.r#move.make_ascii_lowercase());
    let any_state = !own.from.is_empty();
    own.respell_inputs(|text| {
        let ways = Command::parse(text, any_state, settings, behaviour).unwrap_or_default();
        ways.iter().map(Command::spelling).collect::<Vec<_>>().join(" ")
    });
    let (usual, active) = (own.hit_keys(), [own.startup, own.last_active()]);
    for hit in &mut own.hits {
        hit.frames.take_if(|frames| *frames == active);
        hit.hitbox.take_if(|area| Some(&*area) == own.hitbox.as_ref());
        macro_rules! leave_out {
            ($($key:ident)*) => {$(
                if hit.$key == usual.$key && usual.formula(stringify!($key)).is_none() {
                    hit.$key = Hit::new().$key;
                }
            )*};
        }
        leave_out!(damage chip hitstun blockstun hitstop guard pushback launch knockdown on_hit);
        leave_out!(on_block wall_bounce ground_bounce otg air_recovery down_time meter_gain);
    }
}

fn lower(names: &mut [String]) {
    names.iter_mut().for_each(|name| name.make_ascii_lowercase());
}
