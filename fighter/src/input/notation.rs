//! Reading numpad notation.

use hitstop_core::nearest;

use super::{Command, button, stick};

/// With the neutrals between repeated directions, this fits in the history.
const MAX_STEPS: usize = 12;
const MAX_SEQUENCE_TICKS: usize = 36_000;

impl Command {
    /// Reads a move's input, such as `j.236P`, or says what is wrong with it.
    pub(crate) fn parse(text: &str, names: &[String]) -> Result<Self, String> {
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
        let (digits, mut rest) = split_digits(rest);
        for digit in digits.chars() {
            let step = stick(digit).ok_or("directions are 1 to 9, as on a number pad")?;
            if command.steps.last() == Some(&step) {
                command.steps.push(0);
            }
            command.steps.push(step);
        }
        if let Some(after) = rest.strip_prefix(']') {
            command.on_release = true;
            rest = (after.strip_suffix('[').filter(|inside| !inside.is_empty()))
                .ok_or("a release is a button in reversed brackets, as in `]P[`")?;
        }
        command.buttons = buttons(rest, names)?;
        command.check().map(|()| command)
    }

    fn check(&self) -> Result<(), String> {
        if self.steps.len() > MAX_STEPS {
            return Err(format!("a motion is past the limit of {MAX_STEPS} directions"));
        }
        if self.steps.windows(2).any(|pair| pair == [0, 0]) {
            return Err("a motion cannot have neutral twice in a row".into());
        }
        if self.charge.is_some() && self.steps.is_empty() {
            return Err("a charge needs a direction after it, as in `[4]6P`".into());
        }
        if self.buttons == 0 && self.charge.is_none() && self.steps.len() < 2 {
            return Err("an input needs a button or a motion, as in `5P` or `66`".into());
        }
        if self.buttons == 0 && self.steps.last() == Some(&0) {
            return Err("a motion with no button cannot end in neutral".into());
        }
        Ok(())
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
