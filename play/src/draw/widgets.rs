//! Pieces that several screens share.

use macroquad::prelude::{Color, Rect, Vec2, vec2};

use super::theme::{GOLD, INK, MUTED, PANEL, PAPER, TRACK};
use super::{Canvas, PAGE, Style, fade};

/// A key, or several with spaces between, and what it does.
pub(crate) struct Hint {
    keys: String,
    action: String,
    style: Style,
}

const HINT_ROW: f32 = 26.0;
const KEY: Style = Style::plain(13.0, PAPER);
const ACTION: Style = Style::plain(14.0, MUTED);

pub(crate) fn hint(keys: impl Into<String>, action: impl Into<String>) -> Hint {
    Hint { keys: keys.into(), action: action.into(), style: ACTION }
}

/// A button's name is often a letter too, so it looks as it does in the move list.
pub(crate) fn button_hint(key: String, button: &str) -> Hint {
    Hint { keys: key, action: format!("= {}", clip(button, 12)), style: Style::display(15.0, GOLD) }
}

pub(crate) fn panel(canvas: &Canvas, rect: Rect) {
    canvas.rounded(rect, 8.0, PANEL);
}

/// The strip along the bottom, which is rows of keys.
pub(crate) fn key_bar(canvas: &Canvas, rows: &[Vec<Hint>]) {
    let top = key_bar_top(rows.len());
    canvas.rect(Rect::new(0.0, top, PAGE.x, PAGE.y - top), fade(INK, 0.9));
    for (index, row) in rows.iter().enumerate() {
        let width = |Hint { keys, action, style }: &Hint| {
            let caps: f32 = keys.split_whitespace().map(|key| key_width(canvas, key) + 3.0).sum();
            caps + canvas.width(action, *style) + 19.0
        };
        let mut at = vec2(PAGE.x + 16.0 - row.iter().map(width).sum::<f32>(), 0.0) / 2.0;
        at.y = top + 2.0 + HINT_ROW * (index as f32 + 0.5);
        for Hint { keys, action, style } in row {
            keys.split_whitespace().for_each(|key| at.x += key_cap(canvas, key, at) + 3.0);
            at.x += canvas.text(action, at + vec2(3.0, 0.0), *style) + 19.0;
        }
    }
}

pub(crate) const fn key_bar_top(rows: usize) -> f32 {
    PAGE.y - HINT_ROW * rows as f32 - 4.0
}

/// Returns its width.
pub(crate) fn key_cap(canvas: &Canvas, key: &str, at: Vec2) -> f32 {
    let width = key_width(canvas, key);
    canvas.rounded(Rect::new(at.x, at.y - 10.0, width, 20.0), 4.0, TRACK);
    canvas.text(key, at + vec2(width / 2.0, 0.0), KEY.centred());
    width
}

fn key_width(canvas: &Canvas, key: &str) -> f32 {
    (canvas.width(key, KEY) + 10.0).max(20.0)
}

/// One line on a dark plate, centred on a point.
pub(crate) fn pill(canvas: &Canvas, text: &str, at: Vec2, color: Color) {
    let (text, style) = (clip(text, 150), Style::plain(15.0, color).centred());
    let width = canvas.width(&text, style) + 24.0;
    canvas.rounded(Rect::new(at.x - width / 2.0, at.y - 13.0, width, 26.0), 13.0, PANEL);
    canvas.text(&text, at, style);
}

/// A heading over lines in a fixed-width face, so that the carets of a content error line up.
pub(crate) fn message(canvas: &Canvas, heading: &str, body: &str, color: Color) {
    let (lines, style) = (wrap(body, 104, 18), Style::mono(15.0, PAPER));
    let title = Style::display(22.0, color);
    let widths = lines.iter().map(|line| canvas.width(line, style));
    let size = vec2(
        widths.fold(canvas.width(heading, title), f32::max) + 56.0,
        lines.len() as f32 * 20.0 + 76.0,
    );
    let corner = vec2((PAGE.x - size.x) / 2.0, 156.0);
    canvas.rounded(Rect::new(corner.x, corner.y, size.x, size.y), 8.0, fade(INK, 0.95));
    canvas.rounded(Rect::new(corner.x, corner.y, 6.0, size.y), 3.0, color);
    canvas.text(heading, corner + vec2(28.0, 30.0), title);
    for (index, line) in lines.iter().enumerate() {
        canvas.text(line, corner + vec2(28.0, 64.0 + index as f32 * 20.0), style);
    }
}

/// At most `most` characters, none of which can steer a terminal or break a line.
pub(crate) fn clip(text: &str, most: usize) -> String {
    let visible =
        text.chars().map(|character| if character.is_control() { ' ' } else { character });
    let mut clipped: Vec<_> = visible.take(most + 1).collect();
    if clipped.len() > most {
        clipped.splice(most - 1.., ['…']);
    }
    clipped.into_iter().collect()
}

/// Breaks lines at spaces where it can, and ends with an ellipsis if there are too many.
fn wrap(text: &str, columns: usize, rows: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for mut rest in text.lines().take(rows + 1) {
        while let Some((limit, _)) =
            rest.char_indices().nth(columns).filter(|_| lines.len() <= rows)
        {
            let cut = rest[..limit].rfind(' ').filter(|&cut| cut > 0).unwrap_or(limit);
            lines.push(clip(&rest[..cut], columns));
            rest = rest[cut..].trim_start();
        }
        lines.push(clip(rest, columns));
    }
    if lines.len() > rows {
        lines.splice(rows - 1.., ["…".into()]);
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_text_is_broken_and_bounded() {
        assert_eq!(wrap("one two three\n  ^^^", 8, 9), ["one two", "three", "  ^^^"]);
        assert_eq!(wrap(&"é".repeat(1000), 4, 3), ["éééé", "éééé", "…"]);
        assert_eq!(clip("a\u{1b}[2Jb", 4), "a […");
    }
}
