//! The bytes of a session's replay.

use std::io::{self, Write};

/// Keeps the replay for spectators and for the game, and copies it to a writer as it grows.
#[derive(Default)]
pub(crate) struct Tape {
    bytes: Vec<u8>,
    writer: Option<Box<dyn Write + Send>>,
    /// Why the writer was dropped.
    write_error: Option<io::Error>,
    /// Why the bytes themselves stop short.
    record_error: Option<io::Error>,
}

impl Tape {
    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(crate) fn error(&self) -> Option<&io::Error> {
        self.write_error.as_ref().or(self.record_error.as_ref())
    }

    pub(crate) fn append(&mut self, bytes: &[u8]) {
        let start = self.bytes.len();
        self.bytes.extend(bytes);
        self.write_from(start);
    }

    pub(crate) fn copy_to(&mut self, writer: Box<dyn Write + Send>) {
        (self.writer, self.write_error) = (Some(writer), None);
        self.write_from(0);
    }

    pub(crate) fn fail(&mut self, error: io::Error) {
        self.record_error = Some(error);
    }

    fn write_from(&mut self, start: usize) {
        if let Some(writer) = self.writer.as_mut().filter(|_| start < self.bytes.len())
            && let Err(error) = writer.write_all(&self.bytes[start..]).and_then(|()| writer.flush())
        {
            (self.writer, self.write_error) = (None, Some(error));
        }
    }
}
