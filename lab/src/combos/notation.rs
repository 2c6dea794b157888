//! Inputs as a scenario writes them.

use hitstop_fighter::{Kit, input};

/// Such as `2M 5*8 236L`.
pub(super) fn write(kit: &Kit, inputs: impl IntoIterator<Item = u16>) -> String {
    let inputs: Vec<_> = inputs.into_iter().collect();
    let mut text = String::new();
    let mut in_motion = false;
    for run in inputs.chunk_by(|a, b| a == b) {
        let (bits, ticks) = (run[0], run.len());
        let names = kit.buttons().iter().enumerate();
        let held = names.filter(|&(place, _)| bits & input::button(place) != 0);
        let buttons = held.map(|(_, name)| name.as_str()).collect::<Vec<_>>().join("+");
        let digit = input::numpad(bits);
        // A direction that is only passed through joins the next in one word.
        let is_tap = ticks == 1 && digit != 5;
        if !(text.is_empty() || in_motion && is_tap) {
            text.push(' ');
        }
        text += &format!("{digit}{buttons}");
        if ticks > 1 {
            text += &format!("*{ticks}");
        }
        in_motion = is_tap && buttons.is_empty();
    }
    text
}

#[cfg(test)]
mod tests {
    use hitstop_core::Simulation;
    use hitstop_fighter::Fighter;

    use super::*;

    #[test]
    fn what_is_written_reads_back() {
        let kit = Fighter::load(&Fighter::default_content()).unwrap();
        for text in ["2M 5*8 236L", "6 5 6 5*3 5L+M", "1*40 6M 9 5*2 2 2H*3", "6 5L 66L"] {
            let inputs = kit.inputs(text).unwrap();
            let written = write(&kit, inputs.iter().copied());
            assert_eq!(kit.inputs(&written).unwrap(), inputs, "{written}");
        }
        assert_eq!(write(&kit, kit.inputs("2M 5 5 2 3 6L").unwrap()), "2M 5*2 236L");
    }
}
