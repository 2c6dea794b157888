use std::fmt;
use std::str::FromStr;

/// One way in which a game can fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Check {
    /// The game panicked.
    Panic,
    /// A call into the game did not return.
    Hang,
    /// An event was a [fault](hitstop_core::view::EventView::fault).
    Fault,
    /// One of the game's invariants broke, or its outcome or decision changed once it had one.
    Invariant,
    /// Playing the same inputs again gave something else.
    SecondRun,
    /// Looking at the game changed it.
    Observer,
    /// Restoring a snapshot after wrong predictions gave something else.
    Rollback,
    /// Encoding the state and decoding it into another match gave something else.
    Encoding,
    /// Another thread gave something else.
    Thread,
    /// Another process gave something else.
    Process,
    /// A recording of the match did not verify.
    Replay,
    /// The mirrored match was not the mirror image.
    Symmetry,
    /// [Another build](crate::Fuzzer::with_other_build) gave something else.
    Against,
}

impl Check {
    /// Every check that one build can make by itself, which is all but [`Against`](Self::Against).
    /// A failure is put down to the first that finds it.
    pub const ALL: &[Self] = Self::EVERY.split_at(Self::Against as usize).0;

    pub(crate) const EVERY: &[Self] = &[
        Self::Panic,
        Self::Hang,
        Self::Fault,
        Self::Invariant,
        Self::SecondRun,
        Self::Observer,
        Self::Rollback,
        Self::Encoding,
        Self::Thread,
        Self::Process,
        Self::Replay,
        Self::Symmetry,
        Self::Against,
    ];

    /// Its name in reports and on the command line, such as `second-run`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Panic => "panic",
            Self::Hang => "hang",
            Self::Fault => "fault",
            Self::Invariant => "invariant",
            Self::SecondRun => "second-run",
            Self::Observer => "observer",
            Self::Rollback => "rollback",
            Self::Encoding => "encoding",
            Self::Thread => "thread",
            Self::Process => "process",
            Self::Replay => "replay",
            Self::Symmetry => "symmetry",
            Self::Against => "against",
        }
    }

    /// What usually makes it fail, where the failure does not speak for itself.
    pub(crate) fn usual_cause(self) -> Option<&'static str> {
        Some(match self {
            Self::Panic | Self::Hang | Self::Fault | Self::Invariant => return None,
            Self::SecondRun => "a static, the order of a hash map, or the clock",
            Self::Observer => "a `&self` method that writes through a `Cell` or a lock",
            Self::Rollback => "a field that `save` leaves out, or a cache that `restore` keeps",
            Self::Encoding => "a field that `encode` leaves out, or a cache that `decode` keeps",
            Self::Thread => "a thread-local or the thread's id",
            Self::Process => "an address, or a random seed that is drawn once in each process",
            Self::Replay => "content or a setup that does not survive being written to a file",
            Self::Symmetry => "a tie that is settled by slot number",
            Self::Against => "a float, a `usize`, an overflow, a `cfg`, or a change to the game",
        })
    }

    /// The run that it compares with the straight run.
    pub(crate) fn setting(self) -> &'static str {
        match self {
            Self::Panic | Self::Hang | Self::Fault | Self::Invariant => "in the straight run",
            Self::SecondRun => "in the second run",
            Self::Observer => "with another observer",
            Self::Rollback => "with rollbacks",
            Self::Encoding => "with the state decoded",
            Self::Thread => "on another thread",
            Self::Process => "in another process",
            Self::Replay => "in the replay",
            Self::Symmetry => "in the mirrored match",
            Self::Against => "in the other build",
        }
    }

    /// Whether it plays the match again, rather than watching the straight run.
    pub(crate) fn plays_again(self) -> bool {
        self >= Self::SecondRun
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl serde::Serialize for Check {
    /// As its name.
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// A name that no [`Check`] has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no check named {0:?}; the checks are {names}", names = names())]
pub struct UnknownCheck(String);

fn names() -> String {
    Check::EVERY.iter().map(|check| check.name()).collect::<Vec<_>>().join(", ")
}

impl FromStr for Check {
    type Err = UnknownCheck;

    fn from_str(name: &str) -> Result<Self, UnknownCheck> {
        let check = Self::EVERY.iter().find(|check| check.name() == name);
        check.copied().ok_or_else(|| UnknownCheck(name.to_owned()))
    }
}
