//! Reading content, and noticing when it has been saved.

use std::path::{Path, PathBuf};
use std::time::Duration;

use hitstop::content::Files;
use hitstop::fighter::{Fighter, Kit};
use hitstop::{Content, Simulation};

use crate::failure::Failure;

const POLL: Duration = Duration::from_millis(200);

/// The content at `path`, or else the built-in game, with its rules.
pub(crate) fn load(path: Option<&Path>) -> Result<(Content, Kit), Failure> {
    let Some(path) = path else {
        let content = Fighter::default_content();
        return Fighter::load(&content).map(|rules| (content, rules)).map_err(Failure::finding);
    };
    let files = Files::read(path).map_err(Failure::could_not_run)?;
    match files.draft().map(hitstop::content::load::<Fighter>) {
        Some(Ok(kit)) => Ok((files.into_content().map_err(Failure::finding)?, kit)),
        failed => Err(Failure::finding(files.report(failed.and_then(Result::err).as_ref()))),
    }
}

fn read(path: &Path) -> Result<Content, Failure> {
    Files::read(path).map_err(Failure::could_not_run)?.into_content().map_err(Failure::finding)
}

/// Compares the text of the files and not their times, which editors and file systems treat in
/// many ways.
pub(crate) struct Watcher {
    path: PathBuf,
    reported: Result<Content, Failure>,
    seen: Result<Content, Failure>,
    due: Duration,
}

impl Watcher {
    pub(crate) fn new(path: &Path, content: &Content) -> Self {
        let seen = Ok(content.clone());
        Self { path: path.into(), reported: seen.clone(), seen, due: Duration::ZERO }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Says so once for each change, when two looks agree: one alone may catch a file half saved.
    pub(crate) fn has_changed(&mut self, now: Duration) -> bool {
        if now < self.due {
            return false;
        }
        self.due = now + POLL;
        let before = std::mem::replace(&mut self.seen, read(&self.path));
        let changed = before == self.seen && self.seen != self.reported;
        if changed {
            self.reported = before;
        }
        changed
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_change_is_reported_once_and_a_half_saved_file_never() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("game.toml");
        fs::write(&path, "# old").unwrap();
        let mut watcher = Watcher::new(folder.path(), &read(folder.path()).unwrap());
        let texts = ["# old", "", "# old", "# old", "# new", "# new", "# new"].into_iter().zip(0..);
        let changes = texts.filter(|(text, look)| {
            fs::write(&path, text).unwrap();
            watcher.has_changed(POLL * *look)
        });
        assert_eq!(changes.collect::<Vec<_>>(), [("# new", 5)]);
    }
}
