//! The bytes of a session's replay.

#[cfg_attr(target_family = "wasm", path = "direct.rs")]
mod writer;

use std::io::{self, Write};

use self::writer::Writer;

/// Keeps the replay for spectators and for the game, and copies it to a writer as it grows.
#[derive(Default)]
pub(crate) struct Tape {
    bytes: Vec<u8>,
    writer: Option<Writer>,
    /// Why the bytes themselves stop short.
    record_error: Option<io::Error>,
}

impl Tape {
    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(crate) fn error(&self) -> Option<&io::Error> {
        self.writer.as_ref().and_then(Writer::error).or(self.record_error.as_ref())
    }

    pub(crate) fn append(&mut self, bytes: &[u8]) {
        self.bytes.extend(bytes);
        if let Some(writer) = self.writer.as_mut().filter(|_| !bytes.is_empty()) {
            writer.write(bytes);
        }
    }

    pub(crate) fn copy_to(&mut self, out: Box<dyn Write + Send>) {
        let writer = self.writer.insert(Writer::new(out));
        if !self.bytes.is_empty() {
            writer.write(&self.bytes);
        }
    }

    pub(crate) fn fail(&mut self, error: io::Error) {
        self.record_error = Some(error);
    }

    /// Whether the writer has taken everything, or failed. It may wait a millisecond for that.
    pub(crate) fn is_written(&self) -> bool {
        self.writer.as_ref().is_none_or(Writer::is_idle)
    }

    pub(crate) fn wait_until_written(&self) {
        while !self.is_written() {}
    }
}
