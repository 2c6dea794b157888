//! Surviving a game that panics or never returns.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU64, AtomicUsize};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Once, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::thread;
use std::time::{Duration, Instant};

use crate::failure::Finding;
use crate::{Case, Check, Error};

/// How often a supervisor looks at its threads.
pub(crate) const POLL: Duration = Duration::from_millis(50);

/// As on a main thread, so that a game which runs there also runs here.
const STACK_BYTES: usize = 8 << 20;

/// Where a thread that runs the game has got to. It is read after a panic, and during a hang.
#[derive(Debug, Default)]
#[repr(align(128))]
pub(crate) struct Probe {
    beats: AtomicU64,
    /// An index into `Check::EVERY`.
    during: AtomicU8,
    /// The frame plus one, or 0 before the first.
    frame: AtomicUsize,
    extra_ms: AtomicU64,
}

impl Probe {
    /// Starts a check, whose every call into the game may take `extra` longer than usual.
    pub(crate) fn begin(&self, check: Check, extra: Duration) {
        self.during.store(check as u8, Relaxed);
        self.frame.store(0, Relaxed);
        self.extra_ms.store(extra.as_millis() as u64, Relaxed);
        self.beat();
    }

    pub(crate) fn enter(&self, frame: usize) {
        self.frame.store(frame + 1, Relaxed);
        self.beat();
    }

    pub(crate) fn beat(&self) {
        self.beats.store(self.beats.load(Relaxed) + 1, Relaxed);
    }

    pub(crate) fn during(&self) -> Check {
        Check::EVERY[usize::from(self.during.load(Relaxed))]
    }

    pub(crate) fn frame(&self) -> Option<usize> {
        self.frame.load(Relaxed).checked_sub(1)
    }

    /// A finding at the place that the thread has got to.
    pub(crate) fn finding(&self, check: Check, message: impl Into<String>) -> Finding {
        let message = message.into();
        Finding { check, during: self.during(), frame: self.frame(), message, fields: Vec::new() }
    }
}

/// The case that a thread is playing. It is never locked for writing during a call into the game,
/// so a panic or a hang leaves it readable.
pub(crate) struct SharedCase(RwLock<Case>);

impl SharedCase {
    pub(crate) fn new(case: Case) -> Self {
        Self(RwLock::new(case))
    }

    pub(crate) fn read(&self) -> RwLockReadGuard<'_, Case> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn write(&self) -> RwLockWriteGuard<'_, Case> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Tells when a probe has stood still for too long.
pub(crate) struct Watchdog {
    timeout: Duration,
    beats: u64,
    still: Duration,
    looked: Instant,
}

impl Watchdog {
    pub(crate) fn new(timeout: Duration) -> Self {
        Self { timeout, beats: 0, still: Duration::ZERO, looked: Instant::now() }
    }

    /// The hang, if there is one. Call it at least every [`POLL`].
    pub(crate) fn look(&mut self, probe: &Probe) -> Option<Finding> {
        // A longer gap means that this thread stood still too, as when a laptop sleeps.
        let passed = std::mem::replace(&mut self.looked, Instant::now()).elapsed().min(2 * POLL);
        let beats = probe.beats.load(Relaxed);
        self.still = if beats == self.beats { self.still + passed } else { Duration::ZERO };
        self.beats = beats;
        let extra = Duration::from_millis(probe.extra_ms.load(Relaxed));
        (self.still.saturating_sub(extra) > self.timeout).then(|| {
            let message = format!("no answer for {:?} {}", self.timeout, probe.during().setting());
            probe.finding(Check::Hang, message)
        })
    }
}

pub(crate) fn game_thread() -> thread::Builder {
    thread::Builder::new().name("hitstop-fuzz".to_owned()).stack_size(STACK_BYTES)
}

/// Runs `job` on a thread of its own, which is left behind if it hangs.
pub(crate) fn watched<T: Send + 'static>(
    timeout: Duration,
    job: impl FnOnce(&Probe) -> T + Send + 'static,
) -> Result<Result<T, Finding>, Error> {
    let probe = Arc::new(Probe::default());
    let (sender, receiver) = mpsc::channel();
    let shared = Arc::clone(&probe);
    let thread = game_thread().spawn(move || drop(sender.send(job(&shared))));
    let thread = thread.map_err(Error::thread)?;
    let mut watchdog = Watchdog::new(timeout);
    loop {
        match receiver.recv_timeout(POLL) {
            Ok(value) => return Ok(Ok(value)),
            Err(RecvTimeoutError::Disconnected) => {
                panic::resume_unwind(thread.join().expect_err("it ended without a result"))
            }
            Err(RecvTimeoutError::Timeout) => {}
        }
        if let Some(hang) = watchdog.look(&probe) {
            return Ok(Err(hang));
        }
    }
}

thread_local! {
    static CATCHING: Cell<bool> = const { Cell::new(false) };
    static PLACE: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Runs `body`, and turns a panic into its message and place. Nothing is printed, because
/// shrinking repeats a panic thousands of times.
pub(crate) fn catch<T>(body: impl FnOnce() -> T) -> Result<T, String> {
    install_hook();
    let outer = CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(body));
    CATCHING.set(outer);
    result.map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
        match PLACE.take() {
            Some(place) => format!("{text} (at {place})"),
            None => text.to_owned(),
        }
    })
}

/// Every panic outside [`catch`] still reaches the hook that was there before.
fn install_hook() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if CATCHING.get() {
                PLACE.set(info.location().map(ToString::to_string));
            } else {
                earlier(info);
            }
        }));
    });
}
