//! What a player must do to start a move.

use super::history::{History, STICK_EDGE, Stretch};
use super::{BACK, DOWN, FORWARD, MAX_BUTTONS, UP};
use crate::def::Settings;

/// The stick's directions, in order round the circle.
pub(super) const COMPASS: [u16; 8] =
    [FORWARD, FORWARD | DOWN, DOWN, BACK | DOWN, BACK, BACK | UP, UP, FORWARD | UP];

/// One way to enter a move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Command {
    pub(crate) in_air: bool,
    /// A direction that is held first.
    pub(crate) charge: Option<u16>,
    /// Directions in order, relative to facing.
    pub(super) steps: Vec<u16>,
    /// How many optional steps this way leaves out.
    pub(super) skipped: usize,
    /// In place of steps: how many times the stick goes round.
    pub(super) turns: u8,
    /// Input bits.
    pub(crate) buttons: u16,
    pub(super) on_release: bool,
    /// Whether the first step may be held for any time.
    pub(super) holds_first: bool,
    /// A direction that may be held along with the first step.
    pub(super) first_may_add: u16,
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
    pub(crate) fn difficulty(&self) -> (bool, usize, u32, u8) {
        let exactness = match self.steps[..] {
            [] => 0,
            [0 | DOWN] => 1,
            _ => 2,
        };
        let motion = self.steps.len()
            + self.skipped
            + usize::from(self.charge.is_some())
            + COMPASS.len() * usize::from(self.turns);
        (self.buttons != 0, motion.max(1), self.buttons.count_ones(), exactness)
    }

    /// Text that is the same for two commands only if they are entered alike. The rules id has it.
    pub(crate) fn spelling(&self) -> String {
        let Self { in_air, charge, steps, skipped, turns, buttons, on_release, .. } = self;
        let steps: String = steps.iter().map(|step| format!("{step:x}")).collect();
        let (flags, charge) = (u8::from(*in_air) + 2 * u8::from(*on_release), charge.unwrap_or(0));
        format!("{flags}:{charge}:{steps}:{skipped}:{turns}:{buttons}")
    }

    /// Whether it leaves out no optional step.
    pub(crate) fn is_whole(&self) -> bool {
        self.skipped == 0
    }

    pub(crate) fn crouches(&self) -> bool {
        !self.in_air
            && self.charge.is_none()
            && matches!(self.steps[..], [only] if only & DOWN != 0)
    }

    /// Whether the tap that starts a jump would also enter it, however long before the stick rested.
    pub(crate) fn is_a_tap_up(&self) -> bool {
        self.buttons == 0
            && self.steps.last().is_some_and(|last| last & UP != 0)
            && (self.holds_first || self.steps.len() == 1)
    }

    /// The input bits that are still down just after it has been entered, relative to facing.
    pub(crate) fn held(&self) -> u16 {
        match self.buttons {
            0 => self.steps.last().copied().unwrap_or(0),
            _ if self.on_release => 0,
            buttons => buttons,
        }
    }

    /// If the stick did its part up to the newest of the command's edges: for how many ticks before
    /// that edge it had already left the last step.
    pub(crate) fn lag(&self, history: &History, facing: i8, settings: &Settings) -> Option<u32> {
        let (age, window) = (history.age(self.edges()), u32::from(settings.motion_window));
        let mut runs = history.runs(facing).skip_while(|run| run.began < age);
        let matches = match self.steps[..] {
            [] if self.turns > 0 => self.goes_round(runs, age, window),
            [only] if self.charge.is_none() && self.buttons == 0 => {
                let mut holds = || runs.next().is_some_and(|run| run.direction & only == only);
                holds() && !holds()
            }
            [only] if self.charge.is_none() => runs.next().is_some_and(|run| match only {
                0 | DOWN => run.direction & DOWN == only,
                _ => run.direction == only,
            }),
            _ => return self.follow(runs, age, settings),
        };
        matches.then_some(0)
    }

    /// Walks back through the steps from the tick `age` ticks ago, and gives the lag.
    fn follow(
        &self,
        mut runs: impl Iterator<Item = Stretch>,
        mut age: u32,
        settings: &Settings,
    ) -> Option<u32> {
        let window = u32::from(settings.motion_window);
        // A dash has no button to show intent, so it allows no stray direction.
        let (strict, mut lag) = (self.buttons == 0, None);
        for (place, &step) in self.steps.iter().enumerate().rev() {
            let spare = if place == 0 { self.first_may_add } else { 0 };
            let fits = |run: &Stretch| match self.charge {
                Some(_) if step != 0 => run.direction & step == step,
                _ => run.direction & !spare == step,
            };
            let mut recent = runs.by_ref().take_while(|run| run.ended <= age + window);
            let run = if strict { recent.next().filter(fits) } else { recent.find(fits) }?;
            lag = lag.or(Some(run.ended.saturating_sub(age)));
            age = (place == 0 && self.holds_first || run.began <= age + window)
                .then_some(run.began)?;
        }
        let lag = lag.unwrap_or(0);
        let Some(charge) = self.charge else { return Some(lag) };
        let holds = |run: &Stretch| run.direction & charge == charge;
        let last = runs.by_ref().take_while(|run| run.ended <= age + window).find(holds)?;
        let first = runs.take_while(holds).last().unwrap_or(last);
        (first.began - last.ended + 1 >= u32::from(settings.charge)).then_some(lag)
    }

    /// Whether the stick went round, either way and by at most a quarter at a time. The last
    /// quarter may be left out.
    fn goes_round(&self, runs: impl Iterator<Item = Stretch>, mut age: u32, window: u32) -> bool {
        let (needed, mut eighths, mut later) = (8 * i32::from(self.turns) - 2, 0, None);
        for run in runs {
            let Some(at) = COMPASS.iter().position(|&point| point == run.direction) else {
                continue;
            };
            let turn = later.replace(at).map_or(0, |later| (12 + later - at) as i32 % 8 - 4);
            if run.ended > age + window || turn.abs() > 2 {
                return false;
            }
            eighths += turn;
            if eighths.abs() >= needed {
                return true;
            }
            if run.began > age + window {
                return false;
            }
            age = run.began;
        }
        false
    }

    /// The shortest inputs that perform it once any charge is held, relative to facing.
    pub(crate) fn inputs(&self) -> Vec<u16> {
        let mut inputs = match self.steps[..] {
            [] if self.turns > 0 => [FORWARD, DOWN, BACK, UP].repeat(self.turns.into()),
            [] => vec![0],
            [only] if self.buttons == 0 && self.charge.is_none() => vec![0, only],
            _ => self.steps.clone(),
        };
        let last = inputs.len() - 1;
        inputs[last] |= self.buttons;
        if self.on_release {
            inputs.push(inputs[last] & !self.buttons);
        }
        inputs
    }
}
