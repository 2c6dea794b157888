//! Loading content for a command that only a fighting game has.

use std::path::Path;

use super::{Failure, Games, Job, read_content};
use crate::content::has_table;
use crate::fighter::Kit;
use crate::{Content, Simulation};

/// The content at `path`, or the program's own, and its kit. `what` is what `command` gives.
pub(super) fn load<S: Games>(
    path: Option<&Path>,
    command: &str,
    what: &str,
) -> Result<(Content, Kit), Failure> {
    let content = path.map_or_else(|| Ok(S::default_content()), read_content)?;
    // Broken text can hide a table, and then its own errors say more.
    let is_other_game = !has_table(&content, "fighter") && !has_table(&content, "character");
    if !S::offers(command) || (is_other_game && S::for_content(&content, Loads(&content))) {
        let cause = format!("only content with a `[fighter]` table has {what}");
        return Err(Failure::could_not_run(cause));
    }
    let kit = S::kit(&content).map_err(Failure::finding)?;
    Ok((content, kit))
}

/// Whether content is free of errors for the game that it is for.
struct Loads<'a>(&'a Content);

impl Job for Loads<'_> {
    type Output = bool;

    fn run<G: Simulation>(self) -> bool {
        G::load(self.0).is_ok()
    }
}
