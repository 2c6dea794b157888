//! How the menu looks.

use macroquad::prelude::{Rect, vec2};

use super::rebinding::Rebinding;
use super::{Field, Menu, Page, Row};
use crate::draw::pose::{Pose, Stance};
use crate::draw::theme::{BAD, GOLD, INK, MUTED, PAPER, SIDES};
use crate::draw::{self, Canvas, Figure, PAGE, Style, clip, fade, grow, hint};
use crate::input::{Bindings, Seat, names};
use crate::view;

const LIST: Rect = Rect { x: 420.0, y: 232.0, w: 440.0, h: 42.0 };
const SUBTITLE: Style = Style::plain(19.0, PAPER).centred();

impl Menu {
    pub(crate) fn draw(&self, canvas: &Canvas, bindings: &Bindings, seconds: f32) {
        draw::empty_stage(canvas);
        let middle = PAGE.x / 2.0;
        for (offset, color) in [(-5.0, SIDES[0]), (5.0, SIDES[1]), (0.0, PAPER)] {
            let style = Style::display(118.0, color).centred();
            canvas.text("HITSTOP", vec2(middle + offset, 104.0 + offset * 0.6), style);
        }
        if let Some(rebinding) = &self.rebinding {
            return draw_rebinding(canvas, rebinding);
        }
        canvas.text(&self.subtitle(bindings), vec2(middle, 186.0), SUBTITLE);
        let shown = match self.page {
            Page::Main => 2,
            Page::MakeRoom | Page::JoinRoom | Page::ByAddress | Page::Host | Page::Join => 1,
            Page::Watch | Page::Replays | Page::Keys => 0,
        };
        (0..shown).for_each(|slot| self.draw_pick(canvas, slot, seconds));
        draw::panel(canvas, grow(Rect { h: LIST.h * self.rows.len() as f32, ..LIST }, 10.0));
        for (index, row) in self.rows.iter().enumerate() {
            let is_chosen = index == self.cursor;
            let words = self.words(row, bindings, is_chosen && seconds.fract() < 0.6);
            draw_row(canvas, LIST.offset(vec2(0.0, LIST.h * index as f32)), words, is_chosen);
        }
        let mut keys = vec![hint("↑ ↓", "choose"), hint("Enter", "go")];
        keys.extend(self.is_typing().then(|| hint("Ctrl V", "paste")));
        keys.extend((self.page != Page::Main).then(|| hint("Esc", "back")));
        draw::key_bar(canvas, &[keys]);
        if let Some((heading, problem)) = &self.problem {
            canvas.rect(Rect::new(0.0, 0.0, PAGE.x, PAGE.y), fade(INK, 0.8));
            draw::message(canvas, heading, &problem.to_string(), BAD);
        }
    }

    fn subtitle(&self, bindings: &Bindings) -> String {
        let folder = clip(&self.replays.folder().display().to_string(), 70);
        match self.page {
            Page::Main => "A fighting game that rolls back".into(),
            Page::MakeRoom => "A hitstop-server gives you a code to send to a friend".into(),
            Page::JoinRoom => "Enter a friend's room, or go back to your match there".into(),
            Page::ByAddress => "Without a server, for machines that can reach each other".into(),
            Page::Keys => {
                let buttons = self.kit.buttons().len();
                let mut shared = bindings.keys(Seat::First, buttons);
                shared.retain(|&key| bindings.uses(&[Seat::Second], buttons, key));
                match &shared[..] {
                    [] => "Choose a player, and press each key in turn".into(),
                    keys => format!("Players 1 and 2 both have {}", clip(&names::labels(keys), 60)),
                }
            }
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
            Page::Join | Page::JoinRoom => 1,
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

    fn words(&self, row: &Row, bindings: &Bindings, shows_caret: bool) -> (String, Option<String>) {
        let (label, value) = match row {
            Row::Start(label, _) | Row::Open(label, _) | Row::Play(label) => (*label, None),
            Row::Replay(path) => {
                return (clip(&path.file_stem().unwrap_or_default().to_string_lossy(), 30), None);
            }
            Row::Watch => ("Watch", None),
            Row::Keys(seat) => {
                let keys = bindings.keys(*seat, self.kit.buttons().len());
                (seat_name(*seat), Some(clip(&names::labels(&keys), 26)))
            }
            Row::UsualKeys => ("The usual keys", None),
            Row::Quit => ("Quit", None),
            Row::Player => ("You are", Some(format!("‹ player {} ›", self.host_player))),
            Row::Spectators => (
                "Spectators",
                Some(format!("‹ {} ›", if self.allows_spectators { "yes" } else { "no" })),
            ),
            Row::Text(field) => {
                let (label, example) = match field {
                    Field::Bind => ("Listen on", "host:port"),
                    Field::Remote | Field::Host => ("Their address", "host:port"),
                    Field::Server => ("Server", "ws://host:port"),
                    Field::Code => ("Code", "the room's code"),
                };
                let (text, caret) =
                    (&self.texts[*field as usize], if shows_caret { "_" } else { " " });
                let value = match text.chars().count() {
                    0 => format!("{caret} type {example}"),
                    count => {
                        text.chars().skip(count.saturating_sub(25)).chain(caret.chars()).collect()
                    }
                };
                (label, Some(value))
            }
        };
        (label.into(), value)
    }
}

fn draw_row(canvas: &Canvas, area: Rect, words: (String, Option<String>), is_chosen: bool) {
    if is_chosen {
        canvas.rounded(grow(area, -2.0), 6.0, GOLD);
    }
    let [strong, weak] = if is_chosen { [INK, INK] } else { [PAPER, MUTED] };
    let (label, Some(value)) = words else {
        canvas.text(&words.0, area.center(), Style::display(23.0, strong).centred());
        return;
    };
    canvas.text(&label, vec2(area.x + 16.0, area.center().y), Style::plain(18.0, weak));
    canvas.text(&value, vec2(area.x + 160.0, area.center().y), Style::mono(17.0, strong));
}

fn draw_rebinding(canvas: &Canvas, Rebinding { seat, actions, layout, complaint }: &Rebinding) {
    let subtitle = match complaint {
        Some(complaint) => format!("Try another: {complaint}"),
        None => format!("{}: press each key in turn", seat_name(*seat)),
    };
    canvas.text(&subtitle, vec2(PAGE.x / 2.0, 186.0), SUBTITLE);
    let (keys, height) = (layout.keys(), LIST.h.min(420.0 / actions.len() as f32));
    draw::panel(canvas, grow(Rect { h: height * actions.len() as f32, ..LIST }, 10.0));
    for (index, action) in actions.iter().enumerate() {
        let is_next = index == keys.len();
        let empty = || if is_next { "press a key" } else { "" }.to_owned();
        let key = keys.get(index).map_or_else(empty, |&key| names::label(key));
        let area = Rect { y: LIST.y + height * index as f32, h: height, ..LIST };
        draw_row(canvas, area, (clip(action, 14), Some(key)), is_next);
    }
    draw::key_bar(canvas, &[vec![hint("Esc", "keep the old keys")]]);
}

fn seat_name(seat: Seat) -> &'static str {
    match seat {
        Seat::Alone => "Alone",
        Seat::First => "Player 1 of 2",
        Seat::Second => "Player 2 of 2",
    }
}
