//! The JSON Schema of a content file.

use hitstop_core::def::Definitions;
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Value, json};

use crate::scenario::{Header, ScenarioStep};
use crate::{Authored, Stage};

/// The schema of a TOML file of a game's content, for editors. It is of draft 7, which most support.
pub fn schema<G: Authored>() -> Value {
    let mut generator = SchemaSettings::draft07().into_generator();
    let mut file = joined::<Definitions, G::Tables>(&mut generator);
    let mut scenario = joined::<Header, <G::Stage as Stage<G::Rules>>::Options>(&mut generator);
    let step = joined::<ScenarioStep, <G::Stage as Stage<G::Rules>>::Action>(&mut generator);
    scenario["properties"]["steps"] =
        json!({ "type": "array", "description": "What to do, in order.", "items": step });
    file["properties"]["scenario"] =
        json!({ "type": "array", "description": "Tests of this content.", "items": scenario });
    file["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    file["title"] = "Hitstop content".into();
    file["definitions"] = generator.take_definitions(true).into();
    file
}

/// The schema of a table that has Hitstop's keys and a game's.
fn joined<Ours: JsonSchema, Theirs: JsonSchema>(generator: &mut SchemaGenerator) -> Value {
    let mut table = Ours::json_schema(generator).to_value();
    let theirs = Theirs::json_schema(generator);
    for (key, schema) in theirs.get("properties").and_then(Value::as_object).into_iter().flatten() {
        table["properties"][key] = schema.clone();
    }
    table
}
