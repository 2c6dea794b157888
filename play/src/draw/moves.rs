//! A character's move list.

use hitstop::fighter::def::{MoveKind, Origin};
use hitstop::fighter::{Character, Kit, Move};
use macroquad::prelude::vec2;

use super::panels::{self, side_panel};
use super::theme::{GOLD, MUTED, PAPER, SIDES};
use super::{Canvas, Style, clip};

const HEADING: f32 = 52.0;
const BLOCKS: [(&str, &str); 2] = [("block", "hold ←"), ("block low", "hold ↙")];

/// The moves that a newcomer would not find by pressing buttons come first.
pub(crate) fn draw(canvas: &Canvas, slot: usize, kit: &Kit, character: &Character) {
    let spawns = || character.moves().iter().flat_map(|it| &it.definition().spawn);
    let puppets = kit.bodies().iter().filter(|body| spawns().any(|it| it.body == body.name()));
    let of_puppets =
        puppets.flat_map(|body| body.moves().iter().map(move |it| (Some(body.name()), it)));
    let all = character.moves().iter().map(|it| (None, it)).chain(of_puppets);
    let mut moves: Vec<_> = all.filter(|(_, it)| !it.input().is_empty()).collect();
    let order = [
        MoveKind::Special,
        MoveKind::Super,
        MoveKind::Throw,
        MoveKind::Movement,
        MoveKind::Recovery,
    ];
    let rank = |kind| order.iter().position(|&it| it == kind).unwrap_or(order.len());
    moves.sort_by_key(|&(puppet, it)| {
        (puppet.is_none(), rank(it.kind()), it.input().starts_with("j."), it.input())
    });
    let blocks = BLOCKS.map(|(name, input)| (name.to_owned(), input.to_owned(), PAPER));
    let moves = moves.into_iter().map(|(puppet, it)| {
        let color = if it.kind() == MoveKind::Normal && puppet.is_none() { MUTED } else { PAPER };
        let name = puppet.map_or(it.name().into(), |puppet| format!("{puppet}: {}", it.name()));
        (name.replace('_', " "), format!("{}{}", occasion(it), spell(it.input())), color)
    });
    let moves: Vec<_> = blocks.into_iter().chain(moves).collect();
    let pitch = ((panels::HEIGHT - HEADING) / moves.len().max(1) as f32).clamp(15.0, 24.0);
    let shown = moves.len().min(((panels::HEIGHT - HEADING) / pitch).round() as usize);
    let area = side_panel(canvas, slot, 340.0, HEADING + pitch * shown as f32);
    let (left, right) = (area.x + 16.0, area.right() - 16.0);

    let title = clip(&character.name().to_uppercase(), 12);
    canvas.text(&title, vec2(left, area.y + 22.0), Style::display(18.0, SIDES[slot]));
    let more =
        Some(moves.len() - shown).filter(|&more| more > 0).map(|more| format!("; {more} more"));
    let note = format!("when facing right{}", more.unwrap_or_default());
    canvas.text(&note, vec2(right, area.y + 22.0), Style::plain(13.0, MUTED).flush_right(true));
    for (row, (name, input, color)) in moves[..shown].iter().enumerate() {
        let (y, size) = (area.y + HEADING + pitch * row as f32, (pitch - 2.0).min(17.0));
        canvas.text(&clip(name, 18), vec2(left, y), Style::plain(size, *color));
        canvas.text(&clip(input, 24), vec2(right, y), Style::display(size, GOLD).flush_right(true));
    }
}

/// When a move that is only a way out of a stun can be done.
fn occasion(of: &Move) -> &'static str {
    match of.definition().from[..] {
        ref from
            if from.is_empty() || from.contains(&Origin::Ground) || from.contains(&Origin::Air) =>
        {
            ""
        }
        [Origin::Blockstun] => "blocking: ",
        [Origin::Down] => "down: ",
        _ => "when hit: ",
    }
}

/// Numpad notation as arrows.
fn spell(input: &str) -> String {
    let mut words = String::new();
    let input = input
        .trim()
        .replace("j.", "in the air: ")
        .replace("360", "circle ")
        .replace("720", "two circles ");
    for (index, character) in input.char_indices() {
        match character {
            '5' if input[index + 1..].starts_with(|next: char| !next.is_ascii_digit()) => {}
            '1'..='9' => words.extend(
                "↙↓↘←·→↖↑↗".chars().skip(character as usize - '1' as usize).take(1).chain([' ']),
            ),
            '[' if index + 1 < input.len() => words += "hold ",
            ']' if input.ends_with('[') && !input[index + 1..].contains(']') => words += "release ",
            '[' | ']' | '(' | ')' => {}
            _ => words.push(character),
        }
    }
    words.trim_end().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notation_reads_as_arrows() {
        let spelled =
            ["236L", "5H", "j.2M", "[4]6M", "L+M", "66", "]H[", "2(3)6L", "360H"].map(spell);
        assert_eq!(
            spelled,
            [
                "↓ ↘ → L",
                "H",
                "in the air: ↓ M",
                "hold ← → M",
                "L+M",
                "→ →",
                "release H",
                "↓ ↘ → L",
                "circle H"
            ]
        );
    }
}
