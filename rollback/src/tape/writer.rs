//! Writing on a thread of its own, so that a slow disk cannot stall a match.

use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// Lets the thread run, even under a loop in simulated time that never sleeps.
const GRACE: Duration = Duration::from_millis(1);

/// Dropping it waits for what has not been written.
pub(super) struct Writer {
    worker: Option<(Sender<Vec<u8>>, JoinHandle<()>)>,
    progress: Arc<Progress>,
    pieces: u64,
}

#[derive(Default)]
struct Progress {
    written_pieces: Mutex<u64>,
    has_written: Condvar,
    error: OnceLock<io::Error>,
}

impl Writer {
    pub(super) fn new(mut out: Box<dyn Write + Send>) -> Self {
        let (sender, pieces) = mpsc::channel::<Vec<u8>>();
        let progress = Arc::<Progress>::default();
        let shared = Arc::clone(&progress);
        let spawned = thread::Builder::new().name("hitstop replay".into()).spawn(move || {
            let copy = AssertUnwindSafe(|| {
                pieces.iter().try_for_each(|piece| {
                    out.write_all(&piece).and_then(|()| out.flush())?;
                    *shared.written_pieces() += 1;
                    shared.has_written.notify_all();
                    Ok(())
                })
            });
            let panicked = |_| Err(io::Error::other("the writer panicked"));
            if let Err(error) = panic::catch_unwind(copy).unwrap_or_else(panicked) {
                shared.error.get_or_init(|| error);
            }
        });
        let thread = spawned.map_err(|error| progress.error.set(error)).ok();
        Self { worker: thread.map(|thread| (sender, thread)), progress, pieces: 0 }
    }

    pub(super) fn write(&mut self, bytes: &[u8]) {
        let is_sent = self.worker.as_ref().is_some_and(|(to, _)| to.send(bytes.to_vec()).is_ok());
        self.pieces += u64::from(is_sent);
    }

    pub(super) fn error(&self) -> Option<&io::Error> {
        self.progress.error.get()
    }

    pub(super) fn is_idle(&self) -> bool {
        let is_busy = |written: &mut u64| *written < self.pieces && self.error().is_none();
        let written = self.progress.written_pieces();
        let waited = self.progress.has_written.wait_timeout_while(written, GRACE, is_busy);
        !waited.unwrap_or_else(PoisonError::into_inner).1.timed_out()
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.worker.take() {
            drop(sender);
            // Only the writer's own drop can still panic, and the thread has reported that.
            thread.join().ok();
        }
    }
}

impl Progress {
    fn written_pieces(&self) -> MutexGuard<'_, u64> {
        self.written_pieces.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
