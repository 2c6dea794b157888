//! The adapter around GGRS. No other module names it.
//!
//! GGRS decides when to predict, roll back and stall, and its input messages are what the peers
//! exchange. Its timers read the real clock, so nothing here waits for them: its requests to
//! synchronise are answered on the spot, its resends and pings are dropped, and it never times out.

mod guard;
mod packet;
mod sync_test;

use std::marker::PhantomData;
use std::mem;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use ggrs::{GgrsRequest, Message, P2PSession, PlayerType, SessionBuilder, SessionState};
use hitstop_core::{Input, Player, Simulation};
use serde::{Deserialize, Serialize};

use self::guard::{Guard, Rejection};
use self::packet::{InputPacket, Layout};
pub use self::sync_test::{SyncTestError, sync_test};
use crate::Settings;
use crate::timeline::Timeline;

/// The most bytes of inputs in one datagram.
const MAX_INPUT_MESSAGE_BYTES: usize = 600;

/// GGRS panics after some disconnects, so it must never see one.
const NEVER: Duration = Duration::from_secs(10 * 365 * 24 * 60 * 60);

// Each machine can be a whole lead ahead of what the other has acknowledged.
const _: () = assert!(2 * Timing::MAX.lead_ticks() as usize + 4 <= packet::MAX_FRAMES);

/// One machine's input delay and prediction window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Timing {
    pub(crate) delay_ticks: u32,
    pub(crate) window_ticks: u32,
}

impl Timing {
    const MAX: Self =
        Self { delay_ticks: Settings::MAX_DELAY_TICKS, window_ticks: Settings::MAX_WINDOW_TICKS };

    pub(crate) fn is_within_limits(self) -> bool {
        self.delay_ticks <= Self::MAX.delay_ticks && self.window_ticks <= Self::MAX.window_ticks
    }

    /// How many more frames a machine can have sent than it has received.
    const fn lead_ticks(self) -> u32 {
        self.delay_ticks + self.window_ticks + 1
    }
}

struct Config<I>(PhantomData<I>);

impl<I: Input> ggrs::Config for Config<I> {
    type Input = I;
    type InputPredictor = ggrs::PredictRepeatLast;
    /// The timeline keeps the snapshots.
    type State = ();
    type Address = ();
}

/// A GGRS session, offline or with one other machine.
pub(crate) struct Engine<I: Input> {
    session: P2PSession<Config<I>>,
    mailbox: Mailbox,
    locals: Vec<Player>,
    guard: Guard,
    /// The local inputs that the other machine has not acknowledged.
    unacknowledged: InputPacket,
    layout: Layout,
    advantage: i16,
}

impl<I: Input> Engine<I> {
    /// Every player outside `locals` is on the machine whose timing is `remote`.
    pub(crate) fn new(players: u8, locals: &[Player], local: Timing, remote: Timing) -> Self {
        let mailbox = Mailbox::default();
        let mut session = start(players, locals, local, mailbox.clone())
            .expect("the players and settings have been checked");
        while session.current_state() != SessionState::Running {
            let requests = mailbox.take_sent();
            let replies = requests.iter().filter_map(|request| packet::sync_reply(request));
            replies.for_each(|reply| mailbox.deliver(reply));
            session.poll_remote_clients();
        }
        let players = usize::from(players);
        let layout = Layout { players, input_bytes: locals.len() * I::BYTES };
        let theirs = Layout { players, input_bytes: (players - locals.len()) * I::BYTES };
        Self {
            session,
            mailbox,
            locals: locals.to_vec(),
            guard: Guard::new(theirs, remote),
            unacknowledged: InputPacket::empty(layout),
            layout,
            advantage: 0,
        }
    }

    /// Offers each local player's input, carries out every request, and returns how many frames are
    /// final. A stalled frame keeps the first input that it was offered.
    pub(crate) fn advance<G>(&mut self, inputs: &[I], timeline: &mut Timeline<G>) -> u32
    where
        G: Simulation<Input = I>,
    {
        let advantage = self.guard.received() as i32 - 1 - self.session.current_frame();
        self.advantage = advantage.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        for (player, &input) in self.locals.iter().zip(inputs) {
            self.session.add_local_input(player.index(), input).expect("the player is local");
        }
        for request in self.session.advance_frame().expect("every local player has an input") {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => cell.save(frame, None, None),
                GgrsRequest::LoadGameState { frame, .. } => timeline.rewind(frame as u32),
                GgrsRequest::AdvanceFrame { inputs } => {
                    timeline.step(inputs.into_iter().map(|(input, _)| input));
                }
            }
        }
        debug_assert_eq!(timeline.frames(), self.session.current_frame() as u32);
        self.collect_inputs();
        // Only now: "confirmed" means received, and a bare poll confirms frames that were run
        // with a wrong prediction.
        (self.session.confirmed_frame() + 1).min(self.session.current_frame()) as u32
    }

    /// Takes the other machine's input message and its [advantage](Self::advantage).
    pub(crate) fn receive(&mut self, message: &[u8], advantage: i16) -> Result<(), Rejection> {
        if message.is_empty() {
            return Ok(());
        }
        let packet = self.guard.admit(message, self.sent())?;
        self.mailbox.deliver(packet.to_message());
        self.mailbox.deliver(packet::quality_report(advantage));
        // At once, or the mailbox would grow while no frame is due.
        self.session.poll_remote_clients();
        self.mailbox.take_sent();
        Ok(())
    }

    /// The message that brings the other machine up to date. Sent again and again, it stands in for
    /// GGRS's resends. It is empty before the first input.
    pub(crate) fn input_message(&self) -> Vec<u8> {
        if self.sent() == 0 {
            return Vec::new();
        }
        let mut packet = self.unacknowledged.clone();
        packet.acknowledged = self.guard.received();
        packet.drop_before(self.guard.acknowledged());
        packet.truncate(self.layout.frames_in(MAX_INPUT_MESSAGE_BYTES));
        packet.to_bytes()
    }

    /// How far the last input received was ahead of this machine's last frame. GGRS would add half
    /// its ping, which stays 0 here; that cancels out between the two sides.
    pub(crate) fn advantage(&self) -> i16 {
        self.advantage
    }

    /// One past the last frame whose inputs have arrived.
    pub(crate) fn received(&self) -> u32 {
        self.guard.received()
    }

    /// One past the last frame whose local inputs are ready to send.
    pub(crate) fn sent(&self) -> u32 {
        self.unacknowledged.end()
    }

    pub(crate) fn locals(&self) -> &[Player] {
        &self.locals
    }

    /// How many frames this machine runs ahead of the other, averaged over half a second.
    pub(crate) fn frames_ahead(&self) -> i32 {
        self.session.frames_ahead()
    }

    fn collect_inputs(&mut self) {
        for bytes in self.mailbox.take_sent() {
            // One without a new frame is a resend on the real clock.
            if let Ok(packet) = InputPacket::parse(&bytes, self.layout)
                && packet.end() > self.sent()
            {
                self.unacknowledged = packet;
            }
        }
    }
}

fn start<I: Input>(
    players: u8,
    locals: &[Player],
    timing: Timing,
    mailbox: Mailbox,
) -> Result<P2PSession<Config<I>>, ggrs::GgrsError> {
    let mut builder = SessionBuilder::new()
        .with_num_players(players.into())?
        .with_input_delay(timing.delay_ticks as usize)
        .with_max_prediction_window(timing.window_ticks as usize)
        .with_disconnect_timeout(NEVER)
        .with_disconnect_notify_delay(NEVER);
    for player in Player::all(players) {
        let place =
            if locals.contains(&player) { PlayerType::Local } else { PlayerType::Remote(()) };
        builder = builder.add_player(place, player.index())?;
    }
    builder.start_p2p_session(mailbox)
}

/// GGRS's socket, which its `sync-send` feature needs to be `Send + Sync`.
#[derive(Clone, Default)]
struct Mailbox(Arc<Mutex<Mail>>);

#[derive(Default)]
struct Mail {
    sent: Vec<Vec<u8>>,
    delivered: Vec<((), Message)>,
}

impl Mailbox {
    fn deliver(&self, message: Message) {
        self.mail().delivered.push(((), message));
    }

    fn take_sent(&self) -> Vec<Vec<u8>> {
        mem::take(&mut self.mail().sent)
    }

    fn mail(&self) -> MutexGuard<'_, Mail> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ggrs::NonBlockingSocket<()> for Mailbox {
    fn send_to(&mut self, message: &Message, (): &()) {
        self.mail().sent.push(packet::bytes_of(message));
    }

    fn receive_all_messages(&mut self) -> Vec<((), Message)> {
        mem::take(&mut self.mail().delivered)
    }
}
