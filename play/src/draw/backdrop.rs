//! The stage: a terrace at dusk. It is dark and soft, so that the figures stand out.

use macroquad::prelude::{Color, Rect, Vec2, vec2};

use super::camera::GROUND;
use super::theme::{INK, scatter};
use super::{Camera, Canvas, PAGE, fade};

/// Where the floor meets the railing.
const HORIZON: f32 = 548.0;
/// How large things are there, against those where the fighters stand.
const FAR: f32 = 0.78;
const TIMBER: Color = Color::from_hex(0x1a1229);
const LAMP: Color = Color::from_hex(0xffb866);

pub(crate) fn draw(canvas: &Canvas, camera: Camera, half_width: f32) {
    sky(canvas, camera);
    ridge(canvas, camera.centre * 0.12, [395.0, 120.0], Color::from_hex(0x4a2b5e), 1);
    ridge(canvas, camera.centre * 0.25, [470.0, 80.0], Color::from_hex(0x35214f), 2);
    ridge(canvas, camera.centre * 0.45, [520.0, 45.0], Color::from_hex(0x271a40), 3);
    floor(canvas, camera);
    railing(canvas, camera);
    for side in [-1.0, 1.0] {
        wall(canvas, camera, side * half_width, side);
    }
}

fn sky(canvas: &Canvas, camera: Camera) {
    let [night, dusk, glow] = [0x110e2b, 0x39235c, 0xa8506c].map(Color::from_hex);
    canvas.gradient(Rect::new(0.0, 0.0, PAGE.x, 240.0), night, dusk);
    canvas.gradient(Rect::new(0.0, 240.0, PAGE.x, 240.0), dusk, glow);
    for star in 0..60 {
        let at = vec2(scatter(1, star) * PAGE.x, scatter(2, star) * 280.0);
        let light = Color::new(1.0, 0.95, 1.0, 0.6 * (1.0 - at.y / 280.0));
        canvas.circle(at, 0.7 + scatter(3, star), light);
    }
    let sun = vec2(PAGE.x / 2.0 - camera.centre * 0.05, 345.0);
    canvas.glow(sun, vec2(300.0, 220.0), Color::new(1.0, 0.55, 0.45, 0.3));
    canvas.circle(sun, 112.0, Color::from_hex(0xd9817d));
}

fn ridge(canvas: &Canvas, shift: f32, [base, height]: [f32; 2], color: Color, seed: u32) {
    const STEP: f32 = 85.0;
    let peak = |index: i32| {
        let swell = (index as f32 * 0.8 + seed as f32 * 4.0).sin() * 0.3 + 0.3;
        let rise = swell + 0.4 * scatter(seed, index.cast_unsigned());
        vec2(index as f32 * STEP - shift, base + height * (0.5 - rise))
    };
    let first = (shift / STEP).floor() as i32;
    for index in first..=first.saturating_add((PAGE.x / STEP) as i32 + 1) {
        // Each piece overlaps the next, or their soft edges would show as seams.
        let (from, to) = (peak(index), peak(index.saturating_add(1)) + vec2(1.5, 0.0));
        let foot = (base + 130.0).min(HORIZON + 2.0);
        canvas.polygon([from, to, vec2(to.x, foot), vec2(from.x, foot)], color);
    }
}

fn floor(canvas: &Canvas, camera: Camera) {
    let [far, near] = [0x4b3357, 0x1d152e].map(Color::from_hex);
    canvas.gradient(Rect::new(0.0, HORIZON, PAGE.x, PAGE.y - HORIZON), far, near);
    for x in marks(camera, 60.0) {
        canvas.line(on_floor(camera, x, HORIZON), on_floor(camera, x, PAGE.y), 1.5, fade(INK, 0.3));
    }
    for y in [562.0, 584.0, 620.0, 674.0] {
        canvas.line(vec2(0.0, y), vec2(PAGE.x, y), 1.2, fade(INK, 0.2));
    }
}

fn railing(canvas: &Canvas, camera: Camera) {
    let unit = camera.zoom * FAR;
    for (height, thickness) in [(40.0, 5.0), (22.0, 2.5), (3.0, 4.0)] {
        canvas.rect(Rect::new(0.0, HORIZON - height * unit, PAGE.x, thickness * unit), TIMBER);
    }
    for x in marks(camera, 90.0) {
        let foot = on_floor(camera, x, HORIZON);
        canvas.line(foot, foot - vec2(0.0, 47.0 * unit), 6.0 * unit, TIMBER);
    }
    for x in marks(camera, 270.0).filter(|&x| x != 0.0) {
        lantern(canvas, on_floor(camera, x, HORIZON) - vec2(0.0, 57.0 * unit), unit);
    }
}

fn lantern(canvas: &Canvas, at: Vec2, unit: f32) {
    canvas.glow(at, Vec2::splat(42.0 * unit), fade(LAMP, 0.35));
    let corner = at - vec2(7.0, 9.0) * unit;
    canvas.rounded(Rect::new(corner.x, corner.y, 14.0 * unit, 19.0 * unit), 4.0 * unit, LAMP);
    let roof = [vec2(-14.0, -7.0), vec2(0.0, -17.0), vec2(14.0, -7.0)];
    canvas.polygon(roof.map(|point| at + point * unit), TIMBER);
}

fn wall(canvas: &Canvas, camera: Camera, x: f32, side: f32) {
    let (far, near) = (on_floor(camera, x, HORIZON), on_floor(camera, x, PAGE.y));
    let edge = PAGE.x / 2.0 + side * PAGE.x;
    if (far.x - PAGE.x / 2.0).abs() < PAGE.x / 2.0 {
        let outline = [vec2(far.x, 0.0), far, near, vec2(edge, PAGE.y), vec2(edge, 0.0)];
        canvas.polygon(outline, Color::from_hex(0x201733));
        canvas.line(vec2(far.x, 0.0), far, 9.0 * camera.zoom, TIMBER);
    }
}

/// Every multiple of `spacing` that can be in sight, unless they would be too dense to draw.
fn marks(camera: Camera, spacing: f32) -> impl Iterator<Item = f32> {
    let reach = (PAGE.x / 2.0 / (camera.zoom * FAR) / spacing).ceil().min(60.0) as i32 + 1;
    let middle = (camera.centre / spacing).round();
    (-reach..=reach).map(move |index| (middle + index as f32) * spacing)
}

/// Where the floor's line at stage position `x` crosses row `y` of the page.
fn on_floor(camera: Camera, x: f32, y: f32) -> Vec2 {
    let size = 1.0 + (y - GROUND) / (GROUND - HORIZON) * (1.0 - FAR);
    vec2(PAGE.x / 2.0 + (x - camera.centre) * camera.zoom * size, y)
}
