//! Writing at once, where there are neither threads nor disks.

use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

/// The mutex is never locked. It only lets a session be shared although a writer cannot be.
pub(super) struct Writer(io::Result<Mutex<Box<dyn Write + Send>>>);

impl Writer {
    pub(super) fn new(out: Box<dyn Write + Send>) -> Self {
        Self(Ok(out.into()))
    }

    pub(super) fn write(&mut self, bytes: &[u8]) {
        let Ok(out) = &mut self.0 else { return };
        let out = out.get_mut().unwrap_or_else(PoisonError::into_inner);
        if let Err(error) = out.write_all(bytes).and_then(|()| out.flush()) {
            self.0 = Err(error);
        }
    }

    pub(super) fn error(&self) -> Option<&io::Error> {
        self.0.as_ref().err()
    }

    pub(super) fn is_idle(&self) -> bool {
        true
    }
}
