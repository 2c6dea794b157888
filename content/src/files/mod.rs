//! Files as people save them, to [`Content`]. All guessing about a file happens here, once, so
//! that a replay's copy of the content reads the same for ever.

mod dialect;
mod encoding;
mod exports;
mod layout;
mod optional;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use hitstop_core::Content;

use self::encoding::Decoded;
use self::optional::is_optional;
use crate::diagnostic::Source;
use crate::limits::{self, MAX_DEPTH};
use crate::table::TIDY_SUFFIX;
use crate::{Diagnostic, Diagnostics};

/// A search of a folder gives up after this many files and folders of any kind.
const MAX_ENTRIES: usize = 100_000;

/// Reads a folder or a file of content.
///
/// A folder gives every `.toml` and `.csv` in it and below it, hidden ones aside, and the tables
/// and tags that Unreal exported as `.json` or `.ini`.
pub fn read(path: impl AsRef<Path>) -> Result<Content, ReadError> {
    Ok(Files::read(path)?.into_content()?)
}

/// Why a folder or a file gave no content.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The system refused.
    #[error("cannot read {}: {cause}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A file is too large or not text.
    #[error(transparent)]
    Invalid(#[from] Diagnostics),
}

/// Content on its way from files, with what is needed to point back at them.
#[derive(Debug, Default)]
pub struct Files {
    content: Content,
    /// Each file's path as its user would write it.
    paths: BTreeMap<String, String>,
    /// The same paths exactly, which text cannot always be.
    read_from: Vec<PathBuf>,
    /// The text of the files that tidying changed.
    originals: BTreeMap<String, String>,
    diagnostics: Diagnostics,
    total_bytes: usize,
    /// The size of the tables that behaviour 1 does not read, which may never make it fail.
    export_bytes: usize,
    /// Whether a file was left out, so that every name in it would seem to be missing.
    incomplete: bool,
}

impl Files {
    /// Reads as [`read`] does, but keeps going past a bad file. Only [`ReadError::Io`] fails it.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        let (path, mut files) = (path.as_ref(), Self::default());
        if fs::metadata(path).map_err(failed(path))?.is_dir() {
            files.add_folder(path, "", &mut Search::default())?;
            if files.paths.is_empty() && !files.incomplete {
                let error = Diagnostic::error("this folder has no .toml or .csv file");
                files.refuse(error.in_file(&path.display().to_string()));
            }
        } else {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            match content_name(&name) {
                Some(name) if !is_optional(&name) => files.add_file(path, name)?,
                name => name.into_iter().for_each(|name| files.add_optional_file(path, name)),
            }
            if files.paths.is_empty() {
                files.add_file(path, format!("{name}.toml"))?;
            }
        }
        Ok(files)
    }

    /// Adds a file from elsewhere, such as an archive. Its name ends in `.toml` or `.csv`; one that
    /// ends in `.json` or `.ini` is added if it is an export of Unreal's.
    pub fn add(&mut self, name: &str, bytes: &[u8]) {
        if is_optional(name) {
            self.add_optional(name, bytes);
            return;
        }
        let decoded = self.weigh(name, bytes.len()).and_then(|()| {
            encoding::decode(bytes).map_err(|cause| Diagnostic::error(cause).in_file(name))
        });
        let decoded = match decoded {
            Ok(decoded) => decoded,
            Err(error) => return self.refuse(error),
        };
        self.warn_of_encoding(name, &decoded);
        if name.ends_with(".csv") {
            self.add_table(name, decoded.text);
        } else {
            self.insert(name.into(), decoded.text);
        }
    }

    /// The paths of the files that were read, so that a tool can keep from writing over them.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.read_from.iter().map(PathBuf::as_path)
    }

    /// The content, unless a file was refused.
    pub fn into_content(self) -> Result<Content, Diagnostics> {
        if self.diagnostics.has_errors() { Err(self.report(None)) } else { Ok(self.content) }
    }

    /// The best reading of the files, for a checker that wants every error in one run. It is
    /// `None` if one of them could not be read at all.
    pub fn draft(&self) -> Option<&Content> {
        (!self.incomplete).then_some(&self.content)
    }

    /// What reading found and what `later` steps found in the draft, all pointing at the files'
    /// own paths and text.
    pub fn report(&self, later: Option<&Diagnostics>) -> Diagnostics {
        let mut all = Diagnostics::default();
        for diagnostic in self.diagnostics.iter().chain(later.into_iter().flat_map(|d| d.iter())) {
            all.push(self.locate(diagnostic));
        }
        all
    }

    /// A diagnostic about the content, pointed at the file's own path and text.
    pub fn locate(&self, diagnostic: &Diagnostic) -> Diagnostic {
        let mut located = diagnostic.clone();
        let Some(name) = diagnostic.file() else { return located };
        if let Some(original) = self.originals.get(name) {
            located.quote_from(&Source::new(name, original));
        }
        located.in_file(self.paths.get(name).map_or(name, String::as_str))
    }

    fn add_folder(
        &mut self,
        folder: &Path,
        prefix: &str,
        search: &mut Search,
    ) -> Result<(), ReadError> {
        // A link may lead back up.
        if !search.seen.insert(fs::canonicalize(folder).map_err(failed(folder))?) {
            return Ok(());
        }
        let entries = fs::read_dir(folder).map_err(failed(folder))?.take(MAX_ENTRIES + 1);
        let names: io::Result<BTreeSet<_>> = entries.map(|entry| Ok(entry?.file_name())).collect();
        let names = names.map_err(failed(folder))?;
        search.entries += names.len();
        if search.entries > MAX_ENTRIES || prefix.matches('/').count() > MAX_DEPTH {
            let cause =
                format!("past the limit of {MAX_ENTRIES} files or {MAX_DEPTH} folders deep");
            self.refuse(Diagnostic::past_limit(cause).in_file(&folder.display().to_string()));
            search.abandoned = true;
        }
        for name in names {
            let (path, name) = (folder.join(&name), name.to_string_lossy());
            if search.abandoned || self.total_bytes > Content::MAX_TOTAL_BYTES || is_litter(&name) {
                continue;
            } else if path.is_dir() {
                self.add_folder(&path, &format!("{prefix}{name}/"), search)?;
            } else if let Some(name) = content_name(&name) {
                let name = format!("{prefix}{name}");
                // Opening a pipe would wait for ever.
                if is_optional(&name) && path.is_file() {
                    self.add_optional_file(&path, name);
                } else if !is_optional(&name)
                    && fs::metadata(&path).map_err(failed(&path))?.is_file()
                {
                    self.add_file(&path, name)?;
                }
            }
        }
        Ok(())
    }

    fn add_file(&mut self, path: &Path, name: String) -> Result<(), ReadError> {
        let bytes = first_bytes(path, Content::MAX_FILE_BYTES + 1).map_err(failed(path))?;
        self.read_from.push(path.to_owned());
        match self.paths.insert(name.clone(), path.display().to_string()) {
            Some(other) => self.refuse(
                Diagnostic::error(format_args!("{other} has the same name")).in_file(&name),
            ),
            None => self.add(&name, &bytes),
        }
        Ok(())
    }

    fn weigh(&mut self, name: &str, bytes: usize) -> Result<(), Diagnostic> {
        self.total_bytes += bytes;
        limits::check_size(name, bytes, self.total_bytes)
    }

    fn add_table(&mut self, name: &str, text: String) {
        let tidied = dialect::tidy(&Source::new(name, &text), &mut self.diagnostics);
        if tidied.first != text || tidied.latest != text {
            self.originals.insert(name.to_owned(), text);
        }
        if tidied.latest != tidied.first {
            self.insert(format!("{name}{TIDY_SUFFIX}"), tidied.latest);
        }
        self.insert(name.into(), tidied.first);
    }

    fn warn_of_encoding(&mut self, name: &str, decoded: &Decoded) {
        let mut unusual = decoded.text.char_indices().filter(|(_, c)| !c.is_ascii());
        if decoded.is_guess
            && let Some((at, character)) = unusual.next()
        {
            let guess = format!(
                "this file is not UTF-8, so it is read as Windows-1252, in which this is `{character}`"
            );
            let warning = Diagnostic::warning(guess).note("save it as UTF-8");
            let source = Source::new(name, &decoded.text);
            self.diagnostics.push(warning.at(&source, at..at + character.len_utf8()));
        }
    }

    fn insert(&mut self, name: String, text: String) {
        self.content = std::mem::take(&mut self.content).with_file(name, text);
    }

    fn refuse(&mut self, error: Diagnostic) {
        self.diagnostics.push(error);
        self.incomplete = true;
    }
}

#[derive(Default)]
struct Search {
    seen: BTreeSet<PathBuf>,
    entries: usize,
    abandoned: bool,
}

/// Hidden files, and what office programs and archivers leave behind.
fn is_litter(name: &str) -> bool {
    name.starts_with('.') || name.starts_with("~$") || name == "__MACOSX"
}

/// The name with its extension in lower case, if it is that of content.
fn content_name(name: &str) -> Option<String> {
    let (stem, extension) = name.rsplit_once('.')?;
    let extension = extension.to_ascii_lowercase();
    let name = format!("{stem}.{extension}");
    (matches!(extension.as_str(), "toml" | "csv") || is_optional(&name)).then_some(name)
}

fn first_bytes(path: &Path, most: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(most as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn failed(path: &Path) -> impl FnOnce(io::Error) -> ReadError {
    move |cause| ReadError::Io { path: path.to_owned(), cause }
}
