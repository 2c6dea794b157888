//! Where a task stands in its ability's code.

use super::records::Task;
use crate::Tag;
use crate::rules::Tables;
use crate::rules::script::{Instruction, Timeline, Wait};

impl Task {
    pub(crate) fn timeline<'r>(&self, rules: &'r Tables) -> Option<&'r Timeline> {
        match rules.abilities[self.ability.index()]
            .code
            .get(self.timeline.checked_sub(1)? as usize)?
        {
            Instruction::StartTimeline(timeline) => Some(timeline),
            _ => None,
        }
    }

    /// The tags of each of its open windows.
    pub(crate) fn window_tags<'r>(
        &self,
        rules: &'r Tables,
    ) -> impl Iterator<Item = &'r [Tag]> + use<'r> {
        let (windows, open) = (
            self.timeline(rules).into_iter().flat_map(|timeline| &timeline.windows),
            self.open_windows,
        );
        windows
            .zip(0..64)
            .filter(move |&(_, index)| open >> index & 1 == 1)
            .map(|(tags, _)| tags.as_slice())
    }

    /// The wait that it stands at, unless it is running or waits for its branches.
    pub(crate) fn waiting<'r>(&self, rules: &'r Tables) -> Option<&'r Wait> {
        match &rules.abilities[self.ability.index()].code[self.at as usize] {
            Instruction::Wait(wait) if !self.running.get() => Some(wait),
            _ => None,
        }
    }
}
