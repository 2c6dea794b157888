//! A projectile: a ball of light in front of the fighters, and its tail behind them.

use macroquad::prelude::{Vec2, WHITE, vec2};

use super::theme::{SIDES, color_of};
use super::{Camera, Canvas, fade, mix, props};
use crate::view::Projectile;

pub(crate) fn tail(canvas: &Canvas, camera: Camera, projectile: &Projectile, seconds: f32) {
    if projectile.moth_of.is_some() {
        return;
    }
    let (centre, radius) = (camera.point(projectile.centre), projectile.radius * camera.zoom);
    let color = color_of(&projectile.name);
    canvas.glow(centre, Vec2::splat(radius * 2.6), fade(color, 0.7));
    for lane in [-1.0_f32, -0.4, 0.3, 1.0] {
        let length = 3.2 - lane.abs() + (seconds * 28.0 + lane * 4.0).sin() * 0.5;
        let root = centre + vec2(0.0, lane * 0.45 * radius);
        let tip = centre + vec2(-projectile.facing * length, lane * 0.7) * radius;
        canvas.capsule((root, radius * 0.55), (tip, 1.0), fade(color, 0.7));
    }
}

pub(crate) fn head(canvas: &Canvas, camera: Camera, projectile: &Projectile, seconds: f32) {
    if let Some(slot) = projectile.moth_of {
        return props::moth(canvas, camera, projectile, SIDES[slot], seconds);
    }
    let (centre, radius) = (camera.point(projectile.centre), projectile.radius * camera.zoom);
    for (size, whiteness) in [(1.0, 0.0), (0.78, 0.5), (0.52, 1.0)] {
        let ahead = vec2(projectile.facing * (1.0 - size) * 0.45 * radius, 0.0);
        canvas.circle(
            centre + ahead,
            radius * size,
            mix(color_of(&projectile.name), WHITE, whiteness),
        );
    }
}
