//! How the menu looks.

use macroquad::prelude::{Rect, vec2};

use super::{Field, Menu, Page, Row};
use crate::draw::pose::{Pose, Stance};
use crate::draw::theme::{BAD, GOLD, INK, MUTED, PAPER, SIDES};
use crate::draw::{self, Canvas, Figure, PAGE, Style, clip, fade, grow, hint};
use crate::view;

const LIST: Rect = Rect { x: 420.0, y: 232.0, w: 440.0, h: 42.0 };

impl Menu {
    pub(crate) fn draw(&self, canvas: &Canvas, seconds: f32) {
        draw::empty_stage(canvas);
        let middle = PAGE.x / 2.0;
        for (offset, color) in [(-5.0, SIDES[0]), (5.0, SIDES[1]), (0.0, PAPER)] {
            let style = Style::display(118.0, color).centred();
            canvas.text("HITSTOP", vec2(middle + offset, 104.0 + offset * 0.6), style);
        }
        canvas.text(&self.subtitle(), vec2(middle, 186.0), Style::plain(19.0, PAPER).centred());
        let shown = match self.page {
            Page::Main => 2,
            Page::Host | Page::Join => 1,
            Page::Watch | Page::Replays => 0,
        };
        (0..shown).for_each(|slot| self.draw_pick(canvas, slot, seconds));
        draw::panel(canvas, grow(Rect { h: LIST.h * self.rows.len() as f32, ..LIST }, 10.0));
        (0..self.rows.len()).for_each(|index| self.draw_row(canvas, index, seconds));
        let mut keys = vec![hint("↑ ↓", "choose"), hint("Enter", "go")];
        keys.extend((self.page != Page::Main).then(|| hint("Esc", "back")));
        draw::key_bar(canvas, &[keys]);
        if let Some(problem) = &self.problem {
            canvas.rect(Rect::new(0.0, 0.0, PAGE.x, PAGE.y), fade(INK, 0.8));
            draw::message(canvas, "That did not start", &problem.to_string(), BAD);
        }
    }

    fn subtitle(&self) -> String {
        let folder = clip(&self.replays.folder().display().to_string(), 70);
        match self.page {
            Page::Main => "A fighting game that rolls back".into(),
            Page::Host => "Your guest needs only this machine's address".into(),
            Page::Join => "Join a machine that is hosting, or go back to its match".into(),
            Page::Watch => "Watch a machine that lets spectators in".into(),
            Page::Replays if self.rows.len() == 1 => {
                format!("No match has been recorded in {folder} yet")
            }
            Page::Replays => format!("The latest matches in {folder}"),
        }
    }

    fn draw_pick(&self, canvas: &Canvas, slot: usize, seconds: f32) {
        let (origin, facing) = [(vec2(205.0, 606.0), 1.0), (vec2(1075.0, 606.0), -1.0)][slot];
        let side = match self.page {
            Page::Host => usize::from(self.host_player - 1),
            Page::Join => 1,
            _ => slot,
        };
        let picked = &self.kit.characters()[self.picks[slot]];
        let (character, color, size) = (picked.name(), SIDES[side], view::size(picked));
        let seconds = seconds + slot as f32 * 0.6;
        canvas.ellipse(origin, vec2(112.0, 17.0), fade(INK, 0.5));
        let (pose, scale) = (
            Pose::new(Stance::Stand, None, seconds),
            vec2(facing, 1.0) * (size.y / 78.0).clamp(1.0, 2.3),
        );
        let costume = draw::Costume::of(picked);
        Figure { pose, origin, scale, costume, color, size, flash: 0.0, winces: false, seconds }
            .draw(canvas);
        let (name, at) =
            (clip(&character.replace('_', " ").to_uppercase(), 14), origin + vec2(0.0, 48.0));
        let half = canvas.text(&name, at, Style::display(28.0, color).centred().outlined()) / 2.0;
        let [previous, next] = [["A", "D"], ["←", "→"]][slot];
        draw::key_cap(canvas, previous, at - vec2(half + 36.0, 0.0));
        draw::key_cap(canvas, next, at + vec2(half + 16.0, 0.0));
    }

    fn draw_row(&self, canvas: &Canvas, index: usize, seconds: f32) {
        let area = LIST.offset(vec2(0.0, LIST.h * index as f32));
        let is_chosen = index == self.cursor;
        if is_chosen {
            canvas.rounded(grow(area, -2.0), 6.0, GOLD);
        }
        let (label, value) = self.words(&self.rows[index], is_chosen && seconds.fract() < 0.6);
        let [strong, weak] = if is_chosen { [INK, INK] } else { [PAPER, MUTED] };
        let Some(value) = value else {
            canvas.text(&label, area.center(), Style::display(23.0, strong).centred());
            return;
        };
        canvas.text(&label, vec2(area.x + 16.0, area.center().y), Style::plain(18.0, weak));
        canvas.text(&value, vec2(area.x + 160.0, area.center().y), Style::mono(17.0, strong));
    }

    fn words(&self, row: &Row, shows_caret: bool) -> (String, Option<String>) {
        let (label, value) = match row {
            Row::Start(label, _) | Row::Open(label, _) => (*label, None),
            Row::Replay(path) => {
                return (clip(&path.file_stem().unwrap_or_default().to_string_lossy(), 30), None);
            }
            Row::Connect if self.page == Page::Host => ("Host", None),
            Row::Connect => ("Connect", None),
            Row::Quit => ("Quit", None),
            Row::Player => ("You are", Some(format!("‹ player {} ›", self.host_player))),
            Row::Spectators => (
                "Spectators",
                Some(format!("‹ {} ›", if self.allows_spectators { "yes" } else { "no" })),
            ),
            Row::Address(field) => {
                let (text, caret) =
                    (&self.addresses[*field as usize], if shows_caret { "_" } else { " " });
                let value = match text.len() {
                    0 => format!("{caret} type host:port"),
                    length => format!("{}{caret}", &text[length.saturating_sub(25)..]),
                };
                (if *field == Field::Bind { "Listen on" } else { "Their address" }, Some(value))
            }
        };
        (label.into(), value)
    }
}
