//! The games of the `hitstop` command.

use serde_json::Value;

use super::{AuthoredJob, Games, Job};
use crate::content::arena::Arena;
use crate::content::schema;
use crate::{Content, Simulation};

pub(super) struct Stock;

impl Games for Stock {
    const PROGRAM: &'static str = "hitstop";

    fn default_content() -> Content {
        <Arena>::default_content()
    }

    fn for_content<J: Job>(_: &Content, job: J) -> J::Output {
        job.run::<Arena>()
    }

    fn for_name<J: Job>(_: &str, job: J) -> J::Output {
        job.run::<Arena>()
    }

    fn for_authored<J: AuthoredJob>(_: &Content, job: J) -> Option<J::Output> {
        Some(job.run::<Arena>())
    }

    fn schema() -> Option<Value> {
        Some(schema::<Arena>())
    }
}
