//! The games of the `hitstop` command.

use serde_json::Value;

use super::{AuthoredJob, Games, Job};
use crate::content::arena::Arena;
use crate::content::{has_table, schema};
use crate::fighter::Fighter;
use crate::{Content, Simulation};

pub(super) struct Stock;

impl Games for Stock {
    const PROGRAM: &'static str = "hitstop";

    fn default_content() -> Content {
        Fighter::default_content()
    }

    fn for_content<J: Job>(content: &Content, job: J) -> J::Output {
        if is_fighter(content) { job.run::<Fighter>() } else { job.run::<Arena>() }
    }

    fn for_name<J: Job>(name: &str, job: J) -> J::Output {
        if name == <Arena>::NAME { job.run::<Arena>() } else { job.run::<Fighter>() }
    }

    fn for_authored<J: AuthoredJob>(content: &Content, job: J) -> Option<J::Output> {
        Some(if is_fighter(content) { job.run::<Fighter>() } else { job.run::<Arena>() })
    }

    /// One schema serves both games, so it has the tables of each.
    fn schema() -> Option<Value> {
        let (mut both, arena) = (schema::<Fighter>(), schema::<Arena>());
        for part in ["properties", "definitions"] {
            let into = both.get_mut(part)?.as_object_mut()?;
            for (name, value) in arena.get(part)?.as_object()? {
                into.entry(name).or_insert_with(|| value.clone());
            }
        }
        Some(both)
    }
}

/// Characters without `[fighter]` count too, so that the error is about what is missing.
fn is_fighter(content: &Content) -> bool {
    has_table(content, "fighter") || has_table(content, "character")
}
