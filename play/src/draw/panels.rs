//! What can be laid over a match: boxes, actors and the network's figures.

use hitstop::rollback::Stats;
use hitstop::view::{ActorView, ShapeKind};
use macroquad::prelude::{Color, Rect, vec2};

use super::theme::{BAD, GOLD, GOOD, ICE, MUTED, PAPER, SIDES};
use super::{Camera, Canvas, PAGE, Style, clip, fade, panel};

const TOP: f32 = 156.0;
pub(super) const HEIGHT: f32 = 472.0;
const BOXES: [(ShapeKind, &str, Color); 4] = [
    (ShapeKind::Push, "push", PAPER),
    (ShapeKind::Hurt, "hurt", GOOD),
    (ShapeKind::Throw, "throw", GOLD),
    (ShapeKind::Hit, "hit", BAD),
];

pub(crate) fn boxes(canvas: &Canvas, camera: Camera, boxes: &[(ShapeKind, Rect)]) {
    for (index, (kind, name, color)) in BOXES.into_iter().enumerate() {
        let tint = match kind {
            ShapeKind::Push => 0.0,
            ShapeKind::Hurt => 0.1,
            _ => 0.3,
        };
        for rect in boxes.iter().filter(|it| it.0 == kind).map(|it| camera.rect(it.1)) {
            canvas.rect(rect, fade(color, tint));
            canvas.frame(rect, 1.5, fade(color, 0.55 + 3.0 * tint));
        }
        let at = vec2(PAGE.x / 2.0 - 118.0 + 62.0 * index as f32, 100.0);
        canvas.frame(Rect::new(at.x, at.y - 4.0, 9.0, 9.0), 1.5, color);
        canvas.text(name, at + vec2(14.0, 0.0), Style::plain(13.0, color));
    }
}

/// One actor's dump. Abilities that are simply ready are left out.
pub(crate) fn actor(canvas: &Canvas, slot: usize, mut actor: ActorView) {
    const PITCH: f32 = 15.0;
    actor.abilities.retain(|ability| ability.active || ability.cooldown_ticks > 0);
    let text = actor.to_string();
    let mut lines: Vec<_> = text.lines().map(|line| clip(line, 58)).collect();
    let room = ((HEIGHT - 20.0) / PITCH) as usize;
    if lines.len() > room {
        lines.splice(room - 1.., [format!("  … {} more lines", lines.len() + 1 - room)]);
    }
    let widest = lines.iter().map(|line| canvas.width(line, Style::mono(12.0, PAPER)));
    let area = side_panel(
        canvas,
        slot,
        widest.fold(280.0, f32::max) + 24.0,
        20.0 + PITCH * lines.len() as f32,
    );
    for (row, line) in lines.iter().enumerate() {
        let color = match line.split_whitespace().next() {
            _ if !line.starts_with(' ') => SIDES[slot],
            _ if line.starts_with("    ") => MUTED,
            Some("tag") => ICE,
            Some("effect") => GOLD,
            Some("ability") => GOOD,
            _ => PAPER,
        };
        let at = area.point() + vec2(12.0, 17.0 + PITCH * row as f32);
        canvas.text(line, at, Style::mono(12.0, color));
    }
}

pub(super) fn side_panel(canvas: &Canvas, slot: usize, width: f32, height: f32) -> Rect {
    let area = Rect::new([14.0, PAGE.x - 14.0 - width][slot], TOP, width, height);
    panel(canvas, area);
    area
}

/// Ping and rollbacks, in the corner above `bottom`.
pub(crate) fn network(canvas: &Canvas, stats: &Stats, is_spectator: bool, bottom: f32) {
    let (text, style) = (network_text(stats, is_spectator), Style::mono(13.0, PAPER));
    let area = Rect::new(14.0, bottom - 32.0, canvas.width(&text, style) + 40.0, 26.0);
    panel(canvas, area);
    let color = match stats.ping.unwrap_or_default().max(stats.silence / 4).as_millis() {
        _ if is_spectator => ICE,
        ..80 => GOOD,
        80..180 => GOLD,
        _ => BAD,
    };
    canvas.circle(vec2(area.x + 15.0, area.center().y), 4.5, color);
    canvas.text(&text, vec2(area.x + 28.0, area.center().y), style);
}

fn network_text(stats: &Stats, is_spectator: bool) -> String {
    if is_spectator {
        return format!("watching · frame {} · {} buffered", stats.frames, -stats.frames_ahead);
    }
    let Stats { rollbacks, last_rollback_frames: last, max_rollback_frames: most, .. } = stats;
    let ping = stats.ping.map_or("?".into(), |ping| ping.as_millis().to_string());
    let mut text = format!("ping {ping} ms · rollbacks {rollbacks} (last {last}, deepest {most})");
    text += &format!(" · stalls {}", stats.stalls);
    if stats.spectators > 0 {
        text += &format!(" · spectators {}", stats.spectators);
    }
    text
}
