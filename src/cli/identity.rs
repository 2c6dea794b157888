//! `identity`, and reading the file that it makes.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args, Subcommand};
use serde_json::json;
use tempfile::NamedTempFile;

use super::{Console, Failure, Status, escape, output_file};
use crate::replay::Identity;

#[derive(Subcommand)]
pub(super) enum Command {
    /// Make the secret key by which a machine is known and signs its matches
    #[command(after_help = "Example:\n  hitstop identity -o me.key\n  hitstop identity me.key")]
    Identity(Arguments),
}

#[derive(Args)]
#[command(group = ArgGroup::new("identity").required(true))]
pub(super) struct Arguments {
    /// The file to make, which only its owner can read; an existing one is never replaced
    #[arg(short, long, value_name = "FILE", group = "identity")]
    out: Option<PathBuf>,
    /// Print the public key of this identity instead
    #[arg(group = "identity")]
    file: Option<PathBuf>,
}

impl Command {
    pub(super) fn run(self, console: &Console) -> Result<Status, Failure> {
        let Self::Identity(Arguments { out, file }) = self;
        let path = out.as_ref().or(file.as_ref()).expect("the group is required");
        let identity = match out {
            Some(_) => create(path).map_err(|error| Failure::io("write", path, &error))?,
            None => read_identity(path)?,
        };
        let (file, key) = (path.display().to_string(), identity.public_key());
        let text = escape(format_args!("{file}: public key {key}"));
        console.result(&json!({ "file": file, "key": key }), text);
        Ok(Status::Well)
    }
}

/// Reads the file that `identity -o` makes. A failure is exit 2.
pub(super) fn read_identity(path: &Path) -> Result<Identity, Failure> {
    output_file::spare(path, "the identity");
    let identity = File::open(path).and_then(Identity::read);
    identity.map_err(|error| Failure::io("read the identity", path, &error))
}

/// The file appears whole or not at all, and is private from its first byte.
fn create(path: &Path) -> io::Result<Identity> {
    let identity = Identity::generate()?;
    let mut draft = NamedTempFile::new_in(path.parent().unwrap_or(Path::new("")))?;
    draft.write_all(identity.to_secret_text().as_bytes())?;
    draft.as_file().sync_all()?;
    match draft.persist_noclobber(path) {
        Ok(_) => Ok(identity),
        Err(failed) if failed.error.kind() == io::ErrorKind::AlreadyExists => {
            Err(io::Error::other("it exists, and an identity is never replaced"))
        }
        Err(failed) => Err(failed.error),
    }
}
