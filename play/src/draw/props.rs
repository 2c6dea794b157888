//! The spawned bodies that are no figures, and the flame that several things share.

use macroquad::prelude::{Color, Vec2, WHITE, vec2};

use super::theme::{GOLD, INK, PAPER};
use super::{Camera, Canvas, fade, mix};
use crate::view::{Projectile, Puppet};

const FIRE: Color = Color::from_hex(0xff8a2a);

/// `root` and `height` are on the page.
pub(crate) fn flame(canvas: &Canvas, root: Vec2, height: f32, seconds: f32) {
    let sway = (seconds * 13.0).sin() * 0.12;
    canvas.glow(root - Vec2::Y * height * 0.4, Vec2::splat(height * 1.1), fade(GOLD, 0.55));
    for (size, color) in [(1.0, FIRE), (0.62, GOLD), (0.3, WHITE)] {
        let (height, radius) = (height * size, height * size * 0.26);
        canvas.capsule(
            (root - Vec2::Y * radius, radius),
            (root + vec2(sway, -1.0) * height, 0.5),
            color,
        );
    }
}

/// Its flame fills its hit box while that is active.
pub(crate) fn candle(canvas: &Canvas, camera: Camera, body: &Puppet, color: Color, seconds: f32) {
    let at = |x: f32, y: f32| camera.point(body.position + vec2(x, y) * body.size);
    let radius = body.size.x * 0.32 * camera.zoom;
    for (extra, dish, wax) in [(2.0, INK, INK), (0.0, color, PAPER)] {
        canvas.capsule((at(0.0, 0.2), radius + extra), (at(0.0, 0.62), radius + extra), wax);
        canvas.capsule((at(-0.6, 0.08), 4.0 + extra), (at(0.6, 0.08), 4.0 + extra), dish);
    }
    let flare = body.strike.map_or(0.0, |strike| strike.extension.max(0.0));
    flame(canvas, at(0.0, 0.8), (18.0 + 110.0 * flare) * camera.zoom, seconds);
}

pub(crate) fn moth(canvas: &Canvas, camera: Camera, moth: &Projectile, color: Color, seconds: f32) {
    let (centre, radius) = (camera.point(moth.centre), moth.radius * camera.zoom);
    let at = |x: f32, y: f32| centre + vec2(x * moth.facing, -y) * radius;
    let beat = 0.75 + 0.45 * (seconds * 34.0 + moth.centre.x * 0.05).sin();
    canvas.glow(centre, Vec2::splat(radius * 2.6), fade(color, 0.6));
    for (tip, size) in [(at(-0.9, 0.7 * beat), 0.45), (at(-0.1, 1.1 * beat), 0.62)] {
        for (extra, color) in [(2.0, INK), (0.0, mix(color, PAPER, 0.65))] {
            canvas.capsule((centre, 2.0 + extra), (tip, radius * size + extra), color);
        }
        canvas.circle(tip, radius * size * 0.35, color);
    }
    for (extra, color) in [(2.0, INK), (0.0, PAPER)] {
        canvas.capsule(
            (at(-0.8, -0.2), radius * 0.16 + extra),
            (at(0.6, 0.0), radius * 0.3 + extra),
            color,
        );
    }
    canvas.line(at(0.7, 0.2), at(1.2, 0.7), 1.5, PAPER);
}
