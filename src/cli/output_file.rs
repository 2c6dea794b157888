//! A file that appears only when its command succeeds.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{Builder, TempPath};

use super::Failure;

const DRAFT_NAME_CHARACTERS: usize = 60;

/// Writes beside its destination and moves there on [`commit`](Self::commit). Dropped without
/// that, it leaves the destination as it was. It does not buffer.
#[derive(Debug)]
pub(super) struct OutputFile {
    file: File,
    /// `None` for a device or a pipe, which is written directly since it cannot be replaced.
    draft: Option<TempPath>,
    path: PathBuf,
}

impl OutputFile {
    /// Fails now, before any work is done, if the destination cannot be written.
    pub(super) fn create(path: &Path) -> Result<Self, Failure> {
        Self::open(path).map_err(|error| Failure::io("write", path, &error))
    }

    /// As [`create`](Self::create), unless that would replace the command's `input`, which is
    /// called `what`.
    pub(super) fn create_sparing(path: &Path, input: &Path, what: &str) -> Result<Self, Failure> {
        match [path, input].map(fs::canonicalize) {
            [Ok(path), Ok(input)] if path == input => {
                Err(Failure::could_not_run(format_args!("-o would replace {what}; change it")))
            }
            _ => Self::create(path),
        }
    }

    /// Writes a whole file at once.
    pub(super) fn save(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
        Self::create(path)?.commit_with(bytes)
    }

    /// Writes the last bytes, and puts the file in its place.
    pub(super) fn commit_with(mut self, bytes: &[u8]) -> Result<(), Failure> {
        self.write_all(bytes).map_err(|error| Failure::io("write", &self.path, &error))?;
        self.commit()
    }

    /// The destination.
    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// Whether it is the pipe that standard output goes to, where a result would join its bytes.
    pub(super) fn shares_standard_output(&self) -> bool {
        #[cfg(unix)]
        {
            use std::os::fd::AsFd;
            use std::os::unix::fs::{FileTypeExt, MetadataExt};

            let pipe = |file: &File| {
                let metadata = file.metadata().ok().filter(|it| it.file_type().is_fifo())?;
                Some((metadata.dev(), metadata.ino()))
            };
            let output = io::stdout().as_fd().try_clone_to_owned().map(File::from);
            output.is_ok_and(|output| pipe(&output).is_some_and(|it| pipe(&self.file) == Some(it)))
        }
        #[cfg(not(unix))]
        false
    }

    /// Another handle on the same file, for a writer that must own one.
    pub(super) fn handle(&self) -> Result<File, Failure> {
        self.file.try_clone().map_err(|error| Failure::io("write", &self.path, &error))
    }

    /// Puts the file in its place now if that replaces nothing, so that a recording that is killed
    /// is found under its own name. Writing goes on as before.
    pub(super) fn show_if_new(&mut self) -> Result<(), Failure> {
        let Some(draft) = self.draft.take_if(|_| !self.path.exists()) else { return Ok(()) };
        draft.persist(&self.path).map_err(|error| Failure::io("write", &self.path, &error.into()))
    }

    /// Puts the file in its place.
    pub(super) fn commit(self) -> Result<(), Failure> {
        let Some(draft) = self.draft else { return Ok(()) };
        let moved = self.file.sync_all().and_then(|()| Ok(draft.persist(&self.path)?));
        moved.map_err(|error| Failure::io("write", &self.path, &error))
    }

    fn open(path: &Path) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            let file = File::options().write(true).open(path)?;
            return Ok(Self { file, draft: None, path: path.to_owned() });
        }
        if existing.as_ref().is_some_and(|metadata| metadata.permissions().readonly()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        // Through a link, it is the link's target that is replaced.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let name = path.file_name().ok_or_else(|| io::Error::other("it names no file"))?;
        // A name that only just fits must leave room for the draft's ending.
        let name: String = name.to_string_lossy().chars().take(DRAFT_NAME_CHARACTERS).collect();
        let (file, draft) = Builder::new()
            .prefix(&format!("{name}."))
            .suffix(".part")
            .make_in(path.parent().unwrap_or(Path::new("")), |draft| File::create_new(draft))?
            .into_parts();
        if let Some(metadata) = existing {
            file.set_permissions(metadata.permissions())?;
        }
        Ok(Self { file, draft: Some(draft), path })
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_commit_replaces_the_destination() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out");
        OutputFile::save(&path, b"old").unwrap();

        OutputFile::create(&path).unwrap().write_all(b"failed").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);

        OutputFile::save(&path, b"new").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
    }

    #[test]
    fn the_longest_name_can_be_written() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("n".repeat(255));
        OutputFile::save(&path, b"new").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
    }

    #[test]
    fn a_folder_or_a_missing_folder_is_refused_at_once() {
        let folder = tempfile::tempdir().unwrap();
        assert!(OutputFile::create(folder.path()).is_err());
        assert!(OutputFile::create(&folder.path().join("missing/out")).is_err());
    }
}
