//! Content sets on disk, where another build can read them.

use std::path::Path;
use std::{fs, io};

use hitstop::Content;

pub(crate) fn write(folder: &Path, content: &Content) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    content.files().try_for_each(|(name, text)| fs::write(folder.join(name), text))
}
