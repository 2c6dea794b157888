use hitstop_core::Input;
use hitstop_replay::Note;

use super::ledger::Ledger;
use crate::inputs::Journal;
use crate::run::Witness;
use crate::timeline::FinalState;

/// What the other machines need of the final frames.
pub(crate) struct Archive {
    pub(super) ledger: Ledger,
    /// Only a machine that allows rejoining keeps one.
    pub(super) journal: Option<Journal>,
    pub(super) notes: Vec<Note>,
}

impl Witness for Archive {
    fn notes(&self) -> &[Note] {
        &self.notes
    }

    fn keep(&mut self, inputs: &[impl Input], state: &FinalState<'_>) {
        self.ledger.add(state);
        if let Some(journal) = &mut self.journal {
            journal.add(inputs.iter().map(|input| input.to_bits()));
        }
    }
}
