//! A player's latest inputs, each with the frames for which it was held.

use std::collections::VecDeque;

use hitstop::fighter::input::{DOWN, LEFT, RIGHT, UP, button};
use macroquad::prelude::{Rect, vec2};

use crate::draw::theme::{GOLD, INK, MUTED, PAPER};
use crate::draw::{Canvas, PAGE, Style, clip, fade};

const ROWS: usize = 18;
const PITCH: f32 = 22.0;

#[derive(Debug, Default)]
pub(super) struct History {
    /// The latest first.
    runs: VecDeque<(u16, u32)>,
}

impl History {
    pub(super) fn push(&mut self, input: u16) {
        match self.runs.front_mut() {
            Some((held, frames)) if *held == input => *frames += 1,
            _ => self.runs.push_front((input, 1)),
        }
        self.runs.truncate(ROWS);
    }

    pub(super) fn draw(&self, canvas: &Canvas, slot: usize, buttons: &[String]) {
        let x = [14.0, PAGE.x - 134.0][slot];
        for (row, &(input, frames)) in self.runs.iter().enumerate() {
            let y = 170.0 + PITCH * row as f32;
            canvas.rounded(Rect::new(x, y - 10.0, 120.0, 20.0), 4.0, fade(INK, 0.62));
            let count = if frames > 99 { "99+".into() } else { frames.to_string() };
            canvas.text(&count, vec2(x + 30.0, y), Style::mono(13.0, MUTED).flush_right(true));
            canvas.text(arrows(input), vec2(x + 48.0, y), Style::display(18.0, PAPER).centred());
            let held = buttons.iter().zip(0..).filter(|(_, index)| input & button(*index) != 0);
            let names: Vec<_> = held.map(|(name, _)| name.as_str()).collect();
            canvas.text(&clip(&names.join(" "), 7), vec2(x + 64.0, y), Style::display(14.0, GOLD));
        }
    }
}

/// Opposite directions are shown as they were held: it is the game that settles them.
fn arrows(input: u16) -> &'static str {
    let axis = |less, more| usize::from(input & less != 0) + 2 * usize::from(input & more != 0);
    const GRID: [[&str; 4]; 4] = [
        ["·", "←", "→", "↔"],
        ["↓", "↙", "↘", "↔↓"],
        ["↑", "↖", "↗", "↔↑"],
        ["↕", "←↕", "→↕", "↔↕"],
    ];
    GRID[axis(DOWN, UP)][axis(LEFT, RIGHT)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_inputs_share_a_row_and_old_rows_go() {
        let mut history = History::default();
        [DOWN, DOWN, DOWN | RIGHT].into_iter().for_each(|input| history.push(input));
        let rows: Vec<_> =
            history.runs.iter().map(|&(input, frames)| (arrows(input), frames)).collect();
        assert_eq!(rows, [("↘", 1), ("↓", 2)]);
        (0..100).for_each(|input| history.push(input));
        assert_eq!(history.runs.len(), ROWS);
    }
}
