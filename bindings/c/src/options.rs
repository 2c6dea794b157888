//! What a match is started with.

use std::ffi::c_char;
use std::ptr;

use hitstop_facade::{self as facade, Result, read_identity, seconds};

use crate::call::{null, slice, text, text_or_null};

/// How to start a match. Begin with `hitstop_options_default`. A negative number takes Hitstop's
/// default, and everything is copied when the match starts.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[non_exhaustive]
pub struct Options {
    /// Seeds every random draw. Online, that of player 0's machine counts.
    pub seed: u64,
    /// Each player's character, or team such as `ember+briar`. Online, each machine picks for its own players.
    pub picks: *const *const c_char,
    /// How many picks there are.
    pub pick_count: usize,
    /// Each player's name in the replay.
    pub names: *const *const c_char,
    /// How many names there are.
    pub name_count: usize,
    /// Settings that the game defines.
    pub game_options: *const Pair,
    /// How many of those there are.
    pub game_option_count: usize,
    /// What every machine and the replay should know, and play does not, such as a ladder's ticket.
    pub labels: *const Pair,
    /// How many labels there are.
    pub label_count: usize,
    /// A state to start from, or null.
    pub start_state: *const u8,
    /// Its length.
    pub start_state_length: usize,
    /// Shuts out whoever lacks the same secret.
    pub secret: *const u8,
    /// Its length.
    pub secret_length: usize,
    /// The text from `hitstop_identity_new`, by whose key the others know this machine. With null,
    /// each session makes its own.
    pub identity: *const c_char,
    /// Play on for ever.
    pub endless: bool,
    /// Streams the match to spectators.
    pub spectators: bool,
    /// For a spectator, lifts the limits on the work and memory of what it is sent.
    pub trusted_host: bool,
    /// Waits in the lobby until every machine is ready, and stays connected for a rematch.
    pub lobby: bool,
    /// Ends a session after this many frames.
    pub frame_limit: i32,
    /// How long a local input waits before it acts.
    pub delay_ticks: i32,
    /// The deepest rollback.
    pub window_ticks: i32,
    /// The input bits that are not buttons, such as those of an axis or a target.
    pub analogue_bits: u64,
    /// How long to wait for a machine that has never answered.
    pub connect_timeout_seconds: f64,
    /// How long to wait for a machine that has gone quiet.
    pub timeout_seconds: f64,
    /// Keeps the place of a machine that has gone quiet for this long, and lets a session with the
    /// same identity take its own back.
    pub rejoin_seconds: f64,
    /// For testing, delays each datagram that arrives.
    pub simulated_latency_seconds: f64,
    /// For testing, delays each by up to this much more.
    pub simulated_jitter_seconds: f64,
    /// For testing, drops this many in a hundred.
    pub simulated_loss_percent: f64,
}

/// A name and its value.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[expect(clippy::exhaustive_structs, reason = "C fills it in")]
pub struct Pair {
    /// The name.
    pub name: *const c_char,
    /// The value.
    pub value: *const c_char,
}

/// How a session reaches the machine that it calls: through UDP if there is a `remote` address, and
/// otherwise through the program, which pumps datagrams.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[expect(clippy::exhaustive_structs, reason = "C fills it in")]
pub struct Route {
    /// For UDP, the address to listen on, such as `0.0.0.0:7000`; null takes any free port.
    pub bind: *const c_char,
    /// For UDP, the other machine's address or host name, and port.
    pub remote: *const c_char,
    /// For pumping, the number by which every machine of the match knows that one, such as a Steam id.
    pub remote_id: u64,
}

/// The default options.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_options_default() -> Options {
    Options {
        seed: 0,
        picks: ptr::null(),
        pick_count: 0,
        names: ptr::null(),
        name_count: 0,
        game_options: ptr::null(),
        game_option_count: 0,
        labels: ptr::null(),
        label_count: 0,
        start_state: ptr::null(),
        start_state_length: 0,
        secret: ptr::null(),
        secret_length: 0,
        identity: ptr::null(),
        endless: false,
        spectators: false,
        trusted_host: false,
        lobby: false,
        frame_limit: -1,
        delay_ticks: -1,
        window_ticks: -1,
        analogue_bits: 0,
        connect_timeout_seconds: -1.0,
        timeout_seconds: -1.0,
        rejoin_seconds: -1.0,
        simulated_latency_seconds: 0.0,
        simulated_jitter_seconds: 0.0,
        simulated_loss_percent: 0.0,
    }
}

/// # Safety
/// The pointers inside keep the header's rule.
pub(crate) unsafe fn options(given: Option<&Options>) -> Result<facade::Options> {
    let it = given.ok_or_else(|| null("the pointer to the options"))?;
    let timeout = |time: f64| if time < 0.0 { Ok(None) } else { seconds(time).map(Some) };
    // SAFETY: the caller answers for each pointer.
    unsafe {
        let texts = |first, count, what| -> Result<Vec<String>> {
            slice(first, count, what)?.iter().map(|&one| Ok(text(one, what)?.into())).collect()
        };
        let pairs = |first, count, what| -> Result<Vec<(String, String)>> {
            let both =
                |pair: &Pair| Ok((text(pair.name, what)?.into(), text(pair.value, what)?.into()));
            slice(first, count, what)?.iter().map(both).collect()
        };
        let state = slice(it.start_state, it.start_state_length, "the start state")?;
        Ok(facade::Options {
            seed: it.seed,
            picks: texts(it.picks, it.pick_count, "a pick")?,
            names: texts(it.names, it.name_count, "a name")?,
            game_options: pairs(it.game_options, it.game_option_count, "a game option")?,
            labels: pairs(it.labels, it.label_count, "a label")?,
            endless: it.endless,
            frame_limit: it.frame_limit.try_into().ok(),
            start_state: (!it.start_state.is_null()).then(|| state.to_vec()),
            delay_ticks: it.delay_ticks.try_into().ok(),
            window_ticks: it.window_ticks.try_into().ok(),
            analogue_bits: it.analogue_bits,
            secret: slice(it.secret, it.secret_length, "the secret")?.to_vec(),
            spectators: it.spectators,
            trusted_host: it.trusted_host,
            lobby: it.lobby,
            identity: text_or_null(it.identity, "the identity")?.map(read_identity).transpose()?,
            rejoin: timeout(it.rejoin_seconds)?,
            connect_timeout: timeout(it.connect_timeout_seconds)?,
            timeout: timeout(it.timeout_seconds)?,
            simulated_latency: seconds(it.simulated_latency_seconds)?,
            simulated_jitter: seconds(it.simulated_jitter_seconds)?,
            simulated_loss_percent: it.simulated_loss_percent,
        })
    }
}

/// # Safety
/// The pointers inside keep the header's rule.
pub(crate) unsafe fn route(given: Option<&Route>) -> Result<facade::Route<'_>> {
    let &Route { bind, remote, remote_id } =
        given.ok_or_else(|| null("the pointer to the route"))?;
    if bind.is_null() && remote.is_null() {
        return Ok(facade::Route::Pumped { remote: remote_id });
    }
    // SAFETY: the caller answers for both.
    unsafe {
        let bind = text_or_null(bind, "the address to listen on")?;
        Ok(facade::Route::Udp { bind, remote: text(remote, "the remote address")? })
    }
}
