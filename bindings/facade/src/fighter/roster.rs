//! The characters and their moves, for a select screen, a move list and a renderer's tables.

use hitstop_core::Num;
use hitstop_fighter::def::Area;
use hitstop_fighter::{Character, Kit, Move};
use serde_json::{Value, json};

use crate::records::number;

pub(super) fn to_json(kit: &Kit) -> String {
    let playable = kit.characters().len();
    let characters = super::cast(kit).enumerate().map(|(id, it)| character(it, id < playable));
    json!({ "rounds": kit.settings().rounds, "characters": Value::from_iter(characters) })
        .to_string()
}

fn character(character: &Character, is_playable: bool) -> Value {
    let table = character.definition();
    json!({
        "name": character.name(),
        "playable": is_playable,
        "health": number(table.health),
        "width": number(table.width),
        "height": number(table.height),
        "crouch_height": number(table.crouch_height),
        "presentation": character.presentation(),
        "moves": Value::from_iter(character.moves().iter().map(entry)),
    })
}

fn entry(listed: &Move) -> Value {
    let table = listed.definition();
    let first_hit = table.hits.first().and_then(|hit| hit.hitbox.as_ref());
    let hitbox = first_hit.or(table.hitbox.as_ref()).or(table.throwbox.as_ref());
    json!({
        "ability": listed.ability().index(),
        "name": listed.name(),
        "input": listed.input(),
        "kind": listed.kind().word(),
        "startup": table.startup,
        "active": table.active,
        "recovery": table.recovery,
        "hitbox": hitbox.map(area),
        "presentation": listed.presentation(),
    })
}

fn area(area: &Area) -> Value {
    let point = |x: Num, y: Num| json!({ "x": number(x), "y": number(y) });
    json!({ "min": point(area.x, area.y), "max": point(area.x + area.width, area.y + area.height) })
}
