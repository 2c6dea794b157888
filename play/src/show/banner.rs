//! The words across the middle of the screen.

use hitstop::Outcome;
use macroquad::prelude::{Rect, vec2};

use crate::draw::theme::{BAD, GOLD, INK, PAPER, SIDES};
use crate::draw::{Canvas, PAGE, Style, clip, fade};
use crate::view::{Call, View};

const MIDDLE: f32 = 215.0;
const SECONDS: f32 = 1.3;

/// The knockout. Its cue is final-only, so it is never cancelled.
#[derive(Debug, Default)]
pub(super) struct Banner {
    pub(super) age: f32,
}

impl Banner {
    pub(super) fn is_over(&self) -> bool {
        self.age > SECONDS
    }

    pub(super) fn draw(&self, canvas: &Canvas) {
        let slam = (1.0 - self.age / 0.15).max(0.0);
        let opacity = (SECONDS - self.age) * 6.0;
        ribbon(canvas, 150.0, opacity);
        let style = Style::display(140.0 + 130.0 * slam * slam, fade(BAD, opacity));
        canvas.text("K.O.", vec2(PAGE.x / 2.0, MIDDLE), style.centred().outlined());
    }
}

/// Follows the state, and may be taken back.
pub(super) fn call(canvas: &Canvas, view: &View) {
    let (words, color) = match view.call {
        Some(Call::Round) => (format!("ROUND {}", view.round), PAPER),
        Some(Call::Go) => ("FIGHT!".into(), GOLD),
        Some(Call::Time) => ("TIME".into(), PAPER),
        None => return,
    };
    ribbon(canvas, 110.0, 1.0);
    let style = Style::display(84.0, color).centred().outlined();
    canvas.text(&words, vec2(PAGE.x / 2.0, MIDDLE), style);
}

pub(super) fn result(canvas: &Canvas, outcome: &Outcome, view: &View) {
    let (words, color) = match outcome.winners().collect::<Vec<_>>()[..] {
        [winner] => {
            let name = clip(&view.fighters[winner.index()].character.replace('_', " "), 16);
            (format!("{} WINS", name.to_uppercase()), SIDES[winner.index()])
        }
        _ => ("DRAW".into(), PAPER),
    };
    ribbon(canvas, 124.0, 1.0);
    let style = Style::display(72.0, color).centred().outlined();
    canvas.text(&words, vec2(PAGE.x / 2.0, MIDDLE - 14.0), style);
    let style = Style::plain(20.0, PAPER).centred();
    canvas.text(&outcome.to_string(), vec2(PAGE.x / 2.0, MIDDLE + 38.0), style);
}

fn ribbon(canvas: &Canvas, height: f32, opacity: f32) {
    let shade = fade(INK, 0.6 * opacity.min(1.0));
    canvas.rect(Rect::new(0.0, MIDDLE - height / 2.0, PAGE.x, height), shade);
}
