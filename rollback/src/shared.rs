use hitstop_core::Simulation;
use hitstop_replay::Note;

use crate::Settings;
use crate::controls::Controls;
use crate::tape::Tape;
use crate::timeline::Output;

/// What every kind of session reads from the game, and leaves for it.
pub(crate) struct Shared<G: Simulation> {
    pub(crate) controls: Controls<G>,
    pub(crate) output: Output<G>,
    pub(crate) notes: Vec<Note>,
    pub(crate) tape: Tape,
}

impl<G: Simulation> Shared<G> {
    pub(crate) fn new(settings: &Settings) -> Self {
        Self {
            controls: Controls::new(settings.latched_bits),
            output: Output::new(settings.cue_tolerance_ticks),
            notes: Vec::new(),
            tape: Tape::default(),
        }
    }

    pub(crate) fn clear_output(&mut self) {
        self.output.clear();
        self.notes.clear();
    }
}
