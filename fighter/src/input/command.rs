//! What a player must do to start a move.

use super::history::{History, Run, STICK_EDGE};
use super::{DOWN, MAX_BUTTONS};
use crate::def::Settings;

/// A move's input.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Command {
    pub(crate) in_air: bool,
    /// A direction that is held first.
    pub(crate) charge: Option<u16>,
    /// Directions in order, relative to facing.
    pub(super) steps: Vec<u16>,
    /// Input bits.
    pub(crate) buttons: u16,
    pub(super) on_release: bool,
}

impl Command {
    /// The edges that it needs, and uses up.
    pub(crate) fn edges(&self) -> u32 {
        match u32::from(self.buttons >> 4) {
            0 => STICK_EDGE,
            buttons if self.on_release => buttons << MAX_BUTTONS,
            buttons => buttons,
        }
    }

    /// Of two commands that both match, the greater is meant.
    pub(crate) fn difficulty(&self) -> impl Ord + use<> {
        let exactness = match self.steps[..] {
            [] => 0,
            [0 | DOWN] => 1,
            _ => 2,
        };
        let motion = self.steps.len() + usize::from(self.charge.is_some());
        (self.buttons != 0, motion.max(1), self.buttons.count_ones(), exactness)
    }

    pub(crate) fn crouches(&self) -> bool {
        !self.in_air
            && self.charge.is_none()
            && matches!(self.steps[..], [only] if only & DOWN != 0)
    }

    /// Whether the stick did its part, up to the newest of the command's edges.
    pub(crate) fn motion_matches(
        &self,
        history: &History,
        facing: i8,
        settings: &Settings,
    ) -> bool {
        let age = history.age(self.edges());
        let mut runs = history.runs(facing).skip_while(|run| run.began < age);
        match self.steps[..] {
            [only] if self.charge.is_none() => runs.next().is_some_and(|run| match only {
                0 | DOWN => run.direction & DOWN == only,
                _ => run.direction == only,
            }),
            _ => self.follow(runs, age, settings).is_some(),
        }
    }

    /// Walks back through the steps from the tick `age` ticks ago.
    fn follow(
        &self,
        mut runs: impl Iterator<Item = Run>,
        mut age: u32,
        settings: &Settings,
    ) -> Option<()> {
        let window = u32::from(settings.motion_window);
        // A dash has no button to show intent, so it allows no stray direction and no long hold.
        let strict = self.buttons == 0;
        for (place, &step) in self.steps.iter().enumerate().rev() {
            let fits = |run: &Run| match self.charge {
                Some(_) if step != 0 => run.direction & step == step,
                _ => run.direction == step,
            };
            let mut recent = runs.by_ref().take_while(|run| run.ended <= age + window);
            let run = if strict { recent.next().filter(fits) } else { recent.find(fits) }?;
            let may_linger = place == 0 && !strict && self.charge.is_none();
            age = (may_linger || run.began <= age + window).then_some(run.began)?;
        }
        let Some(charge) = self.charge else { return Some(()) };
        let holds = |run: &Run| run.direction & charge == charge;
        let last = runs.by_ref().take_while(|run| run.ended <= age + window).find(holds)?;
        let first = runs.take_while(holds).last().unwrap_or(last);
        (first.began - last.ended + 1 >= u32::from(settings.charge)).then_some(())
    }

    /// The shortest inputs that perform it once any charge is held, relative to facing.
    pub(crate) fn inputs(&self) -> Vec<u16> {
        let mut inputs = if self.steps.is_empty() { vec![0] } else { self.steps.clone() };
        let last = inputs.len() - 1;
        inputs[last] |= self.buttons;
        if self.on_release {
            inputs.push(inputs[last] & !self.buttons);
        }
        inputs
    }
}
