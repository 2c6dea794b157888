//! A file that appears only when its command succeeds, and that loses nothing on its way there.

use std::fs::{self, File, TryLockError};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use tempfile::{Builder, TempPath};

use super::Failure;

const DRAFT_NAME_CHARACTERS: usize = 60;

/// The files that this process has read and must not replace, and what to call each.
static INPUTS: Mutex<Vec<(PathBuf, &str)>> = Mutex::new(Vec::new());

/// Keeps every [`OutputFile`] from replacing an input of the command, which is called `what`.
pub(super) fn spare(input: &Path, what: &'static str) {
    let mut inputs = INPUTS.lock().unwrap_or_else(PoisonError::into_inner);
    inputs.extend(fs::canonicalize(input).map(|input| (input, what)));
}

/// Writes beside its destination and moves there on [`commit`](Self::commit). Dropped without
/// that, it leaves the destination as it was. It does not buffer.
#[derive(Debug)]
pub(super) struct OutputFile {
    /// A draft is locked, which tells other runs that it is still being written once it is shown.
    file: File,
    /// `None` once it is shown, and for a stream, which is written directly since it cannot be
    /// replaced.
    draft: Option<Draft>,
    is_stream: bool,
    path: PathBuf,
}

#[derive(Debug)]
struct Draft {
    path: TempPath,
    found: Found,
}

/// What was at the destination at the start.
#[derive(Debug)]
enum Found {
    Nothing,
    /// What may be replaced. A file that could be opened is locked against other runs.
    Replaceable(Option<File>),
    /// A file that another run is writing, or is going to replace.
    Taken,
}

impl OutputFile {
    /// Fails now, before any work is done, if the destination cannot be written or is an
    /// [input](spare).
    pub(super) fn create(path: &Path) -> Result<Self, Failure> {
        // Through a link, it is the link's target that is replaced.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let inputs = INPUTS.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, what)) = inputs.iter().find(|(input, _)| *input == target) {
            return Err(Failure::could_not_run(format_args!("-o would replace {what}; change it")));
        }
        let opened = match open_stream(path) {
            Some(file) => {
                file.map(|file| Self { file, draft: None, is_stream: true, path: path.to_owned() })
            }
            None => Self::open_draft(target),
        };
        opened.map_err(|error| Failure::io("write", path, &error))
    }

    /// As [`create`](Self::create), with one more input to [`spare`].
    pub(super) fn create_sparing(
        path: &Path,
        input: &Path,
        what: &'static str,
    ) -> Result<Self, Failure> {
        spare(input, what);
        Self::create(path)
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

    /// After writing `whole` has failed part of the way with `error`, tries the rest once more, since
    /// a full disk may have room again. Failing that, it keeps and names what was written.
    pub(super) fn commit_after(mut self, error: &io::Error, whole: &[u8]) -> Result<(), Failure> {
        let written = self.file.stream_position().ok().filter(|_| !self.is_stream);
        let rest = written.and_then(|written| whole.get(usize::try_from(written).ok()?..));
        if rest.is_some_and(|rest| self.file.write_all(rest).is_ok()) {
            return self.commit();
        }
        let path = self.path.display();
        let kept = match &mut self.draft {
            _ if written.is_none_or(|written| written == 0) => String::new(),
            Some(draft) => {
                draft.path.disable_cleanup(true);
                format!("; what fitted is kept as {}", draft.path.display())
            }
            None => "; what fitted is kept there".into(),
        };
        Err(Failure::could_not_run(format_args!("cannot write {path}: {error}{kept}")))
    }

    /// Whether it is the pipe or file that standard output goes to, where a result would join its
    /// bytes.
    pub(super) fn shares_standard_output(&self) -> bool {
        self.file.metadata().is_ok_and(|file| standard_output_if(&file).is_some())
    }

    /// Another handle on the same file, for a writer that must own one.
    pub(super) fn handle(&self) -> Result<File, Failure> {
        self.file.try_clone().map_err(|error| Failure::io("write", &self.path, &error))
    }

    /// Puts the file in its place now if that replaces nothing, so that a recording that is killed
    /// is found under its own name. Writing goes on as before. What stands in the way is for
    /// [`commit`](Self::commit) to report.
    pub(super) fn show_if_new(&mut self) -> Result<(), Failure> {
        if let Some(draft) = self.draft.take_if(|draft| matches!(draft.found, Found::Nothing)) {
            let failed = draft.path.persist_noclobber(&self.path).err();
            self.draft = failed.map(|failed| Draft { path: failed.path, found: Found::Nothing });
        }
        Ok(())
    }

    /// Puts the file in its place. If that fails, the finished draft is kept and named.
    pub(super) fn commit(self) -> Result<(), Failure> {
        let Some(draft) = self.draft else { return Ok(()) };
        let moved = match self.file.sync_all() {
            Ok(()) => draft.move_to(&self.path),
            Err(error) => Err((error, draft.path)),
        };
        moved.map_err(|(error, mut draft)| {
            draft.disable_cleanup(true);
            let (path, draft) = (self.path.display(), draft.display());
            Failure::could_not_run(format_args!(
                "cannot write {path}: {error}; the finished file is kept as {draft}"
            ))
        })
    }

    fn open_draft(path: PathBuf) -> io::Result<Self> {
        let existing = fs::metadata(&path).ok();
        if existing.as_ref().is_some_and(|metadata| metadata.permissions().readonly()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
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
        // Some file systems have no locks, and a file must still be written there.
        _ = file.try_lock();
        let draft = Some(Draft { path: draft, found: Found::at(&path) });
        Ok(Self { file, draft, is_stream: false, path })
    }
}

impl Found {
    fn at(path: &Path) -> Self {
        if path.symlink_metadata().is_err() {
            return Self::Nothing;
        }
        match File::open(path).ok() {
            Some(file) if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) => Self::Taken,
            file => Self::Replaceable(file),
        }
    }
}

impl Draft {
    /// A failure gives the draft back.
    fn move_to(self, destination: &Path) -> Result<(), (io::Error, TempPath)> {
        let taken = || io::Error::other("another run wrote it meanwhile");
        let moved = match self.found {
            Found::Nothing => self.path.persist_noclobber(destination),
            Found::Replaceable(lock) => {
                // Windows cannot replace a file that is open.
                drop(lock);
                self.path.persist(destination)
            }
            Found::Taken => return Err((taken(), self.path)),
        };
        moved.map_err(|failed| match failed.error.kind() {
            io::ErrorKind::AlreadyExists => (taken(), failed.path),
            _ => (failed.error, failed.path),
        })
    }
}

/// Opens a destination that is not a file to replace: a device, a pipe, or one of this process's
/// descriptors, such as `/dev/stdout`, wherever the shell has pointed that.
fn open_stream(path: &Path) -> Option<io::Result<File>> {
    let found = fs::metadata(path).ok().filter(|found| !found.is_file() || is_descriptor(path))?;
    let open = || File::options().write(true).append(found.is_file()).open(path);
    Some(standard_output_if(&found).map_or_else(open, Ok))
}

fn is_descriptor(path: &Path) -> bool {
    let Ok(descriptors) = fs::canonicalize("/dev/fd") else { return false };
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let is_one = |link: PathBuf| {
        link.parent()
            .is_some_and(|folder| fs::canonicalize(folder).is_ok_and(|it| it == descriptors))
    };
    std::iter::successors(Some(path.to_owned()), follow).any(is_one)
}

/// Standard output, if it goes to this pipe, socket or file. A device such as `/dev/null` can take
/// both a file and results.
#[cfg(unix)]
fn standard_output_if(file: &fs::Metadata) -> Option<File> {
    use std::os::fd::AsFd;
    use std::os::unix::fs::{FileTypeExt, MetadataExt};

    let output = File::from(io::stdout().as_fd().try_clone_to_owned().ok()?);
    let found = output.metadata().ok().filter(|found| !found.file_type().is_char_device())?;
    ((found.dev(), found.ino()) == (file.dev(), file.ino())).then_some(output)
}

#[cfg(not(unix))]
fn standard_output_if(_: &fs::Metadata) -> Option<File> {
    None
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

    /// The bytes of the draft that a failure names.
    fn kept(failure: Failure, folder: &Path) -> Vec<u8> {
        let mut paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        let draft = paths.find(|path| path.extension().is_some_and(|it| it == "part")).unwrap();
        assert!(format!("{failure:?}").contains(draft.file_name().unwrap().to_str().unwrap()));
        fs::read(draft).unwrap()
    }

    #[test]
    fn a_finished_file_that_cannot_be_moved_is_kept_and_named() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out");
        fs::write(&path, b"old").unwrap();
        let file = OutputFile::create(&path).unwrap();
        fs::remove_file(&path).and_then(|()| fs::create_dir(&path)).unwrap();
        assert_eq!(kept(file.commit_with(b"new").unwrap_err(), folder.path()), b"new");
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_finished_file_that_cannot_be_synced_is_kept_and_named() {
        let folder = tempfile::tempdir().unwrap();
        let mut file = OutputFile::create(&folder.path().join("out")).unwrap();
        file.write_all(b"new").unwrap();
        // A pipe refuses to sync.
        file.file = File::from(std::os::fd::OwnedFd::from(io::pipe().unwrap().1));
        assert_eq!(kept(file.commit().unwrap_err(), folder.path()), b"new");
    }

    #[test]
    fn a_disk_that_has_room_again_gets_the_rest() {
        let folder = tempfile::tempdir().unwrap();
        let file = OutputFile::create(&folder.path().join("out")).unwrap();
        file.handle().unwrap().write_all(b"who").unwrap();
        file.commit_after(&io::ErrorKind::StorageFull.into(), b"whole").unwrap();
        assert_eq!(fs::read(folder.path().join("out")).unwrap(), b"whole");
    }

    #[test]
    fn of_two_runs_to_one_path_neither_is_lost() {
        for (exists, shown_early) in [(false, false), (false, true), (true, false)] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("out");
            if exists {
                fs::write(&path, b"old").unwrap();
            }
            let mut first = OutputFile::create(&path).unwrap();
            if shown_early {
                first.show_if_new().unwrap();
            }
            let mut second = OutputFile::create(&path).unwrap();
            first.show_if_new().unwrap();
            second.show_if_new().unwrap();
            let failure = second.commit_with(b"second").unwrap_err();
            first.commit_with(b"first").unwrap();
            assert_eq!(fs::read(&path).unwrap(), b"first");
            assert_eq!(kept(failure, folder.path()), b"second");
        }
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
