//! The adapter around GGRS. No other module names it.
//!
//! GGRS decides when to predict, roll back and stall. It believes that it talks to every other
//! machine, but what it sends is dropped, and what it hears is made here from [`Inputs`]. So it
//! never sees a bad message, a resend or a disconnect, and its timers, which read the real clock,
//! decide nothing.

mod packet;
mod sync_test;

use std::marker::PhantomData;
use std::mem;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use ggrs::{GgrsRequest, Message, P2PSession, PlayerType, SessionBuilder, SessionState};
use hitstop_core::{Input, Simulation};

use self::packet::InputWriter;
pub use self::sync_test::{SyncTestError, sync_test};
use crate::inputs::Inputs;
use crate::machines::Machine;
use crate::timeline::Timeline;

/// GGRS panics after some disconnects, so it must never see one.
const NEVER: Duration = Duration::from_secs(10 * 365 * 24 * 60 * 60);

/// After this many rollbacks in a row that undo every prediction, as a moving stick causes, the next
/// probably will too. Predictions then run unsaved, until one of them is right.
const MISSES_BEFORE_UNSAVED: u32 = 4;

struct Config<I>(PhantomData<I>);

impl<I: Input> ggrs::Config for Config<I> {
    type Input = I;
    type InputPredictor = ggrs::PredictRepeatLast;
    /// The timeline keeps the snapshots.
    type State = ();
    type Address = Machine;
}

/// A GGRS session, from some frame of a match on.
pub(crate) struct Engine<I: Input> {
    session: P2PSession<Config<I>>,
    mailbox: Mailbox,
    local: Machine,
    remotes: Vec<Remote>,
    window_ticks: u32,
    /// The frame that GGRS calls 0.
    first: u32,
    confirmed: u32,
    /// The frame last tried. If it had to wait, it still has to until more inputs come.
    tried: Option<u32>,
    /// How many rollbacks in a row have undone every prediction.
    misses: u32,
}

struct Remote {
    machine: Machine,
    writer: InputWriter,
    /// The first frame that GGRS has not been given.
    given: u32,
}

impl<I: Input> Engine<I> {
    pub(crate) fn new(inputs: &Inputs, local: Machine, window_ticks: u32, first: u32) -> Self {
        let mailbox = Mailbox::default();
        let mut session = start(inputs, local, window_ticks, mailbox.clone())
            .expect("the players and settings have been checked");
        while session.current_state() != SessionState::Running {
            session.poll_remote_clients();
        }
        mailbox.mail().is_synchronised = true;
        let remote = |machine| {
            let (players, own_players) = (inputs.player_count(), inputs.players(machine).len());
            Remote {
                machine,
                writer: InputWriter::new(players, own_players, I::BYTES),
                given: first,
            }
        };
        let remotes = inputs.machines().without(local).iter().map(remote).collect();
        Self {
            session,
            mailbox,
            local,
            remotes,
            window_ticks,
            first,
            confirmed: first,
            tried: None,
            misses: 0,
        }
    }

    /// Mends any wrong prediction, and runs the next frame unless that has to wait. The local
    /// inputs for it must be known.
    pub(crate) fn advance<G>(&mut self, inputs: &Inputs, timeline: &mut Timeline<G>)
    where
        G: Simulation<Input = I>,
    {
        let frame = timeline.frames();
        if !self.give(inputs, frame) && self.tried == Some(frame) {
            return;
        }
        self.tried = Some(frame);
        // Until it has heard from everybody, GGRS would predict one frame too many.
        let is_unheard = self.remotes.iter().any(|remote| remote.given == self.first);
        if is_unheard && frame - self.first >= self.window_ticks {
            return self.session.poll_remote_clients();
        }
        for (player, bits) in inputs.players(self.local).iter().zip(inputs.get(self.local, frame)) {
            let added = self.session.add_local_input(player.index(), I::from_bits(bits));
            added.expect("the player is local");
        }
        let requests = self.session.advance_frame().expect("every local player has an input");
        // Only now: to GGRS "confirmed" means received, even if the frame ran with other inputs.
        let confirmed = (self.session.confirmed_frame() + 1).min(self.session.current_frame());
        let first_predicted = mem::replace(&mut self.confirmed, self.first + confirmed as u32);
        let first_wrong = requests.iter().find_map(|request| match request {
            GgrsRequest::LoadGameState { frame, .. } => Some(self.first + *frame as u32),
            _ => None,
        });
        if first_wrong == Some(first_predicted) {
            self.misses = self.misses.saturating_add(1);
        } else if first_wrong.is_some() || self.confirmed > first_predicted {
            self.misses = 0;
        }
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => cell.save(frame, None, None),
                GgrsRequest::LoadGameState { frame, .. } => {
                    timeline.rewind(self.first + frame as u32);
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    let inputs = inputs.into_iter().map(|(input, _)| input);
                    if self.misses >= MISSES_BEFORE_UNSAVED && timeline.frames() >= self.confirmed {
                        timeline.step_unsaved(inputs);
                    } else {
                        timeline.step(inputs);
                    }
                }
            }
        }
        debug_assert_eq!(timeline.frames(), self.first + self.session.current_frame() as u32);
    }

    /// The first frame that has not run with every machine's true inputs.
    pub(crate) fn confirmed(&self) -> u32 {
        self.confirmed
    }

    /// Whether GGRS has been given a machine's inputs for that frame, which it cannot take back.
    pub(crate) fn has_taken(&self, machine: Machine, frame: u32) -> bool {
        self.remotes.iter().any(|remote| remote.machine == machine && frame < remote.given)
    }

    /// Gives GGRS the inputs up to `frame` and no more, so that its queues cannot overflow. It says
    /// whether any was new.
    fn give(&mut self, inputs: &Inputs, frame: u32) -> bool {
        let mut has_given = false;
        for Remote { machine, writer, given } in &mut self.remotes {
            let new = *given..inputs.end(*machine).min(frame + 1);
            if !new.is_empty() {
                new.clone().for_each(|frame| writer.add_frame(inputs.get(*machine, frame)));
                // Without the acknowledgement, GGRS would disconnect it after 128 frames.
                let message = writer.finish(new.start - self.first, frame - self.first);
                self.mailbox.mail().waiting.push((*machine, message));
                (*given, has_given) = (new.end, true);
            }
        }
        has_given
    }
}

fn start<I: Input>(
    inputs: &Inputs,
    local: Machine,
    window_ticks: u32,
    mailbox: Mailbox,
) -> Result<P2PSession<Config<I>>, ggrs::GgrsError> {
    // GGRS's window counts the last confirmed frame too, except that 0 is lockstep.
    let window = window_ticks as usize + usize::from(window_ticks > 0);
    let mut builder = SessionBuilder::new()
        .with_num_players(inputs.player_count())?
        .with_max_prediction_window(window)
        .with_disconnect_timeout(NEVER)
        .with_disconnect_notify_delay(NEVER);
    for machine in inputs.machines().iter() {
        for player in inputs.players(machine) {
            let place =
                if machine == local { PlayerType::Local } else { PlayerType::Remote(machine) };
            builder = builder.add_player(place, player.index())?;
        }
    }
    builder.start_p2p_session(mailbox)
}

/// GGRS's socket, which its `sync-send` feature needs to be `Send + Sync`.
#[derive(Clone, Default)]
struct Mailbox(Arc<Mutex<Mail>>);

#[derive(Default)]
struct Mail {
    waiting: Vec<(Machine, Message)>,
    is_synchronised: bool,
}

impl Mailbox {
    fn mail(&self) -> MutexGuard<'_, Mail> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ggrs::NonBlockingSocket<Machine> for Mailbox {
    fn send_to(&mut self, message: &Message, &machine: &Machine) {
        let mut mail = self.mail();
        if !mail.is_synchronised {
            mail.waiting.extend(packet::sync_reply(message).map(|reply| (machine, reply)));
        }
    }

    fn receive_all_messages(&mut self) -> Vec<(Machine, Message)> {
        mem::take(&mut self.mail().waiting)
    }
}
