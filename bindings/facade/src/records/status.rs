//! How a call, a match or a verification went.

/// What sort of failure an error is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u32)]
#[non_exhaustive]
pub enum Code {
    /// There was none.
    #[default]
    Ok = 0,
    /// An argument is null, out of range or not UTF-8.
    Argument = 1,
    /// A handle is null, has been freed, or is of another kind or library.
    Handle = 2,
    /// The content does not load.
    Content = 3,
    /// The options make no match.
    Setup = 4,
    /// The bytes are not a state of this match.
    State = 5,
    /// A replay cannot be read, played or written.
    Replay = 6,
    /// The system refused a file or a socket.
    Io = 7,
    /// This kind of match does not do that.
    Unsupported = 8,
    /// There is no such name, actor, place or saved state.
    NotFound = 9,
    /// The match has not started yet.
    NotReady = 10,
    /// There is a fault in Hitstop or in the game's Rust. Free the match.
    Panic = 11,
    /// A message is too long, or too many have been sent of late.
    Limit = 12,
}

/// A list of names. Records hold ids, which are places in these lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u32)]
#[non_exhaustive]
pub enum NameKind {
    /// Tags, those of cues among them.
    #[default]
    Tag = 0,
    /// Attributes.
    Attribute = 1,
    /// Effects.
    Effect = 2,
    /// Abilities, those of a fighter's moves among them.
    Ability = 3,
    /// Actor templates.
    Template = 4,
    /// What a player can pick.
    Pick = 5,
    /// What bodies are: a fighter's picks, and then the kinds that its moves spawn.
    Character = 6,
    /// The states of bodies.
    State = 7,
    /// A fighter's buttons. The one with id N is bit 4 + N of an input.
    Button = 8,
    /// The reasons for refusals and faults.
    Reason = 9,
}

/// Where a match stands. Counts run from its start.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
#[non_exhaustive]
pub struct Status {
    /// Where it is in its life.
    pub phase: Phase,
    /// Why it is over.
    pub end: End,
    /// Frames run, predicted ones included.
    pub frames: u32,
    /// Frames that no rollback can change.
    pub final_frames: u32,
    /// The frames of the replay that is being played back; otherwise 0.
    pub total_frames: u32,
    /// Whether there is a final result.
    pub has_outcome: bool,
    /// Whether a spectator still lacks part of the match. Keep updating until none does.
    pub serving_spectators: bool,
    /// A bit for each player who won.
    pub winners: u32,
    /// A bit for each player of a session who is on this machine. In a lobby it may yet change.
    pub local_players: u32,
    /// How many machines an online match needs, once its host has answered; otherwise 0.
    pub machines: u32,
    /// An input delay that suits the worst ping, or -1 before there has been one.
    pub suggested_delay_ticks: i32,
    /// Wrong predictions that were mended.
    pub rollbacks: u32,
    /// Frames run again in the latest rollback.
    pub last_rollback_frames: u32,
    /// Frames that had to wait for another machine.
    pub stalls: u32,
    /// How far this machine runs ahead of the others.
    pub frames_ahead: i32,
    /// Spectators being served.
    pub spectators: u32,
    /// The player whose machine has gone quiet and holds the match up, or -1.
    pub waiting_for: i32,
    /// How much longer that machine will be waited for.
    pub waiting_seconds: f64,
    /// The smoothed round trip, or -1 before there has been one.
    pub ping_seconds: f64,
    /// How long ago the other side was last heard.
    pub silence_seconds: f64,
    /// How much of the time until the next tick has passed, from 0 to 1.
    pub tick_fraction: f64,
}

impl Status {
    /// That of a match with no other machines and no clock.
    pub(crate) fn alone() -> Self {
        Self {
            suggested_delay_ticks: -1,
            waiting_for: -1,
            ping_seconds: -1.0,
            tick_fraction: 1.0,
            ..Self::default()
        }
    }
}

/// A machine on an online session's connection.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
#[non_exhaustive]
pub struct Member {
    /// Its place, from 0 for the host.
    pub place: u32,
    /// A bit for each player that it claims or, if it claims none, for its share of the rest.
    pub players: u32,
    /// Whether it is this machine.
    pub is_local: bool,
    /// Whether it is ready for the next match.
    pub is_ready: bool,
    /// The smoothed round trip to it, or -1 before there has been one.
    pub ping_seconds: f64,
}

/// Where a match is in its life.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u32)]
#[non_exhaustive]
pub enum Phase {
    /// There is nothing to draw yet.
    #[default]
    Connecting = 0,
    /// The machines are gathering, and there is still nothing to draw.
    Lobby = 1,
    /// This machine has been away, and is running the frames that it missed.
    CatchingUp = 2,
    /// Frames are running.
    Playing = 3,
    /// The last frame has run, and the machines are confirming how it ended.
    Closing = 4,
    /// It has ended.
    Over = 5,
}

/// Why a match is over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u32)]
#[non_exhaustive]
pub enum End {
    /// It is not.
    #[default]
    NotYet = 0,
    /// It reached its outcome, its frame limit, or the end of its replay or stream.
    Finished = 1,
    /// This machine left.
    Stopped = 2,
    /// Another machine said goodbye.
    Left = 3,
    /// Another machine went quiet.
    TimedOut = 4,
    /// The states differed.
    Desync = 5,
    /// The other machine never answered.
    Absent = 6,
    /// The machines cannot play each other.
    Refused = 7,
    /// Something else went wrong, such as a stream that broke off.
    Failed = 8,
}

/// The gist of verifying a replay.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
#[non_exhaustive]
pub struct Summary {
    /// What it is worth.
    pub verdict: Verdict,
    /// How many frames matched.
    pub frames: u32,
    /// Whether playing it reached a result.
    pub has_outcome: bool,
    /// A bit for each player who won.
    pub winners: u32,
}

/// What a replay is worth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u32)]
#[non_exhaustive]
pub enum Verdict {
    /// Every frame's hash matches, and the end record is there.
    #[default]
    Valid = 0,
    /// It is cut short, and every whole block matches.
    Incomplete = 1,
    /// It is intact, and a frame's hash differs.
    Diverged = 2,
    /// It is damaged, or not a replay.
    Corrupt = 3,
    /// It is of another game or game version, or not of the pinned rules.
    OtherRules = 4,
    /// It needs a newer build, or is past a limit of size or of work.
    Unsupported = 5,
}
