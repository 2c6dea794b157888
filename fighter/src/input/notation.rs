//! Reading numpad notation.

use hitstop_core::{Behaviour, Fix, nearest};

use super::command::COMPASS;
use super::{Command, DOWN, UP, button, stick};
use crate::def::{Leniency, Settings};

/// With the neutrals between repeated directions, this fits in the history.
const MAX_STEPS: usize = 12;
/// Each doubles the ways to enter a motion.
const MAX_OPTIONAL_STEPS: usize = 4;
const MAX_SEQUENCE_TICKS: usize = 36_000;
const ROTATIONS: [(&str, u8); 2] = [("360", 1), ("720", 2)];

/// A direction of a motion, as it is written.
#[derive(Clone, Copy)]
struct Step {
    direction: u16,
    optional: bool,
}

impl Command {
    /// Reads a move's input, such as `j.236P`, or says what is wrong with it. It gives each way to
    /// enter it, the fullest first. A lone direction needs `j.` unless the move has `any_state`.
    pub(crate) fn parse(
        text: &str,
        any_state: bool,
        settings: &Settings,
        behaviour: Behaviour,
    ) -> Result<Vec<Self>, String> {
        let mut command = Self::default();
        let mut rest = text.trim();
        if let Some(after) = rest.strip_prefix("j.").or_else(|| rest.strip_prefix("J.")) {
            (command.in_air, rest) = (true, after);
        }
        if let Some(after) = rest.strip_prefix('[') {
            let mut characters = after.chars();
            command.charge = characters.next().and_then(stick).filter(|&held| held != 0);
            rest = (characters.as_str().strip_prefix(']').filter(|_| command.charge.is_some()))
                .ok_or("a charge is one direction in brackets, as in `[4]6P`")?;
        }
        let is_motion = |c: char| c.is_ascii_digit() || c == '(' || c == ')';
        let (motion, mut rest) = rest.split_at(rest.find(|c| !is_motion(c)).unwrap_or(rest.len()));
        command.turns =
            ROTATIONS.iter().find(|(word, _)| *word == motion).map_or(0, |found| found.1);
        let mut steps = if command.turns > 0 { Vec::new() } else { steps(motion)? };
        if let Some(after) = rest.strip_prefix(']') {
            command.on_release = true;
            rest = (after.strip_suffix('[').filter(|inside| !inside.is_empty()))
                .ok_or("a release is a button in reversed brackets, as in `]P[`")?;
        }
        command.buttons = buttons(rest, &settings.buttons)?;
        if settings.leniency.contains(&Leniency::SkipDiagonals) {
            spare_diagonals(&mut steps);
        }
        let ways = 1u32 << steps.iter().filter(|step| step.optional).count();
        let way = |left_out| {
            let mut way = command.with_steps(&steps, left_out);
            way.forgive(settings, behaviour);
            way.check(any_state).map(|()| way)
        };
        (0..ways).map(way).collect()
    }

    /// The command with these steps, but for the optional ones that have a bit in `left_out`.
    fn with_steps(&self, steps: &[Step], mut left_out: u32) -> Self {
        let mut command = self.clone();
        for step in steps {
            let is_skipped = step.optional && left_out & 1 == 1;
            left_out >>= u32::from(step.optional);
            if is_skipped {
                command.skipped += 1;
                continue;
            }
            if command.steps.last() == Some(&step.direction) {
                command.steps.push(0);
            }
            command.steps.push(step.direction);
        }
        command
    }

    fn forgive(&mut self, settings: &Settings, behaviour: Behaviour) {
        let is_dash = self.buttons == 0 && self.steps.first() == self.steps.last();
        // Without a button, a long hold and then a tap of the same direction is only walking.
        self.holds_first = self.charge.is_none()
            && (self.buttons != 0 || !is_dash && behaviour.has(Fix::FirstStepIsHeld));
        if is_dash
            && settings.leniency.contains(&Leniency::DiagonalTaps)
            && self.steps.first().is_some_and(|first| first & (UP | DOWN) == 0)
        {
            self.first_may_add = if self.in_air { UP } else { DOWN };
        }
    }

    fn check(&self, any_state: bool) -> Result<(), String> {
        if self.steps.len() > MAX_STEPS {
            return Err(format!("a motion is past the limit of {MAX_STEPS} directions"));
        }
        if self.steps.windows(2).any(|pair| pair == [0, 0]) {
            return Err("a motion cannot have neutral twice in a row".into());
        }
        if self.charge.is_some() && self.steps.is_empty() {
            return Err("a charge needs a direction after it, as in `[4]6P`".into());
        }
        if self.buttons == 0 && self.turns > 0 {
            return Err("a rotation needs a button, as in `360P`".into());
        }
        let least = if self.in_air || any_state { 1 } else { 2 };
        if self.buttons == 0 && self.charge.is_none() && self.steps.len() < least {
            return Err("an input needs a button or a motion, as in `5P` or `66`".into());
        }
        if self.buttons == 0 && self.steps.last() == Some(&0) {
            return Err("a motion with no button cannot end in neutral".into());
        }
        Ok(())
    }
}

/// Reads directions such as `2(3)6`.
fn steps(mut motion: &str) -> Result<Vec<Step>, String> {
    const BRACKETS: &str = "an optional step is one direction in round brackets, as in `2(3)6P`";
    let mut steps = Vec::new();
    while !motion.is_empty() {
        let (digit, optional, length) = match *motion.as_bytes() {
            [b'(', digit @ b'0'..=b'9', b')', ..] => (digit, true, 3),
            [digit @ b'0'..=b'9', ..] => (digit, false, 1),
            _ => return Err(BRACKETS.into()),
        };
        let direction = stick(digit.into()).ok_or("directions are 1 to 9, as on a number pad")?;
        steps.push(Step { direction, optional });
        motion = &motion[length..];
    }
    match steps.iter().filter(|step| step.optional).count() > MAX_OPTIONAL_STEPS {
        true => Err(format!("a motion is past the limit of {MAX_OPTIONAL_STEPS} optional steps")),
        false => Ok(steps),
    }
}

/// Makes each diagonal optional that lies between its two neighbours, as far as the limit allows.
fn spare_diagonals(steps: &mut [Step]) {
    let mut spare = MAX_OPTIONAL_STEPS - steps.iter().filter(|step| step.optional).count();
    for place in 2..steps.len() {
        let [before, middle, after] = [2, 1, 0].map(|back| steps[place - back]);
        let is_straight = |step: Step| COMPASS.iter().step_by(2).any(|&to| to == step.direction);
        if is_straight(before)
            && is_straight(after)
            && before.direction ^ after.direction == middle.direction
            && middle.direction != 0
            && !middle.optional
            && spare > 0
        {
            steps[place - 1].optional = true;
            spare -= 1;
        }
    }
}

/// Reads inputs such as `2 3 6P 5*20`: a word for each tick, or with `*` for that many.
pub(crate) fn sequence(text: &str, names: &[String]) -> Result<Vec<u16>, String> {
    let mut inputs = Vec::new();
    for word in text.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty())
    {
        let (held, ticks) = word.split_once('*').unwrap_or((word, "1"));
        let word = word.escape_debug();
        let ticks = (ticks.parse::<usize>().ok().filter(|&ticks| ticks > 0 && !held.is_empty()))
            .ok_or_else(|| format!("`{word}` must be an input and its ticks, as in `5*20`"))?;
        let (digits, rest) = split_digits(held);
        if let Some(remedy) = spelt_out(digits, rest) {
            return Err(format!("`{word}` is a move's notation, not a player's input; {remedy}"));
        }
        let mut sticks = (digits.chars().map(stick).collect::<Option<Vec<_>>>())
            .ok_or_else(|| format!("`{word}`: directions are 1 to 9, as on a number pad"))?;
        let last = sticks.pop().unwrap_or(0);
        if ticks.saturating_add(inputs.len() + 2 * sticks.len()) > MAX_SEQUENCE_TICKS {
            return Err(format!("these inputs are past the limit of {MAX_SEQUENCE_TICKS} ticks"));
        }
        // A motion takes a tick for each direction, and passes through neutral to repeat one.
        for (place, &step) in sticks.iter().enumerate() {
            inputs.push(step);
            inputs.extend((*sticks.get(place + 1).unwrap_or(&last) == step).then_some(0));
        }
        inputs.extend(std::iter::repeat_n(last | buttons(rest, names)?, ticks));
    }
    Ok(inputs)
}

/// How to enter, tick by tick, what only a move's `input` can say in a word.
fn spelt_out(digits: &str, rest: &str) -> Option<&'static str> {
    Some(match rest.as_bytes() {
        _ if ROTATIONS.iter().any(|(word, _)| *word == digits) => {
            "turn the stick, as in `6321478P`"
        }
        [b'j' | b'J', b'.', ..] => "jump first, as in `9 5*10 5P`",
        [b'[', ..] => "hold the charge, as in `4*40 6P`",
        [b']', ..] => "hold the button and let go, as in `5P*10 5`",
        _ => return None,
    })
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()))
}

fn buttons(text: &str, names: &[String]) -> Result<u16, String> {
    if text.is_empty() {
        return Ok(0);
    }
    text.split('+').try_fold(0, |bits, name| {
        let place = names.iter().position(|known| known.eq_ignore_ascii_case(name));
        Ok(bits | button(place.ok_or_else(|| unknown_button(name, names))?))
    })
}

fn unknown_button(name: &str, names: &[String]) -> String {
    let remedy = match nearest(name, names.iter().map(String::as_str)) {
        Some(near) => format!("did you mean `{}`?", near.escape_debug()),
        None if names.is_empty() => "name the buttons in `[fighter] buttons`".into(),
        None => format!("the buttons are {}, joined by `+`", names.join(", ").escape_debug()),
    };
    format!("unknown button `{}`; {remedy}", name.escape_debug())
}
