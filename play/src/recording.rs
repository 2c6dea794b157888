//! The folder that every match is recorded in.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub(crate) struct Replays {
    folder: PathBuf,
}

impl Replays {
    pub(crate) fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into() }
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    /// Makes the next file, such as `0007-online.hsr`. It never replaces one, even when two windows
    /// share the folder.
    pub(crate) fn create(&self, mode: &str) -> io::Result<(PathBuf, File)> {
        fs::create_dir_all(&self.folder)?;
        let last = self.list().iter().filter_map(|path| number(path)).max().unwrap_or(0);
        for number in u64::from(last) + 1.. {
            let path = self.folder.join(format!("{number:04}-{mode}.hsr"));
            match File::create_new(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                created => return created.map(|file| (path, file)),
            }
        }
        Err(ErrorKind::AlreadyExists.into())
    }

    /// Every replay in the folder, the latest first.
    pub(crate) fn list(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "hsr"));
        paths.sort_by(|a, b| (number(b), a).cmp(&(number(a), b)));
        paths
    }
}

fn number(path: &Path) -> Option<u32> {
    path.file_name()?.to_str()?.split_once('-')?.0.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_count_upwards_and_none_is_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let replays = Replays::new(folder.path().join("new"));
        let (first, _) = replays.create("bot").unwrap();
        fs::write(replays.folder().join("9999-online.hsr"), "kept").unwrap();
        let (latest, _) = replays.create("online").unwrap();

        assert!(first.ends_with("0001-bot.hsr") && latest.ends_with("10000-online.hsr"));
        let listed = replays.list();
        assert_eq!([&listed[0], &listed[2]], [&latest, &first]);
        assert_eq!(fs::read(&listed[1]).unwrap(), b"kept");
    }
}
