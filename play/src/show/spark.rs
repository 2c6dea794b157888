//! What a one-shot cue looks like.

use std::f32::consts::TAU;

use hitstop::ActorId;
use macroquad::prelude::{Color, Vec2, WHITE, vec2};

use crate::draw::theme::scatter;
use crate::draw::{Camera, Canvas, Style, fade, mix};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Rays. It also flashes its target and shakes the camera.
    Impact,
    /// Rings.
    Guard,
    /// A few embers.
    Puff,
    /// A burst that darkens the stage.
    Super,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Look {
    pub(super) kind: Kind,
    pub(super) color: Color,
    pub(super) radius: f32,
    pub(super) word: &'static str,
}

/// It is drawn from its age alone, so one that a rollback reveals late starts part-way.
#[derive(Debug)]
pub(super) struct Spark {
    pub(super) id: u64,
    pub(super) look: Look,
    pub(super) target: ActorId,
    pub(super) at: Vec2,
    pub(super) seed: u32,
    pub(super) age: f32,
}

impl Spark {
    pub(super) fn is_over(&self) -> bool {
        self.age > 0.8
    }

    pub(super) fn draw(&self, canvas: &Canvas, camera: Camera) {
        let Look { kind, color, radius, word } = self.look;
        let (at, radius) = (camera.point(self.at), radius * camera.zoom);
        let life = self.age / if kind == Kind::Super { 0.6 } else { 0.28 };
        let (spread, left) = (1.0 - 0.6 * (1.0 - life).powi(3), 1.0 - life);
        if life < 1.0 {
            canvas.glow(at, Vec2::splat(radius * 1.5), fade(color, left * 0.75));
            match kind {
                Kind::Impact | Kind::Super => self.rays(canvas, at, radius * spread, left),
                Kind::Guard => self.rings(canvas, at, radius * spread, left),
                Kind::Puff => {}
            }
        }
        self.embers(canvas, at, radius);
        if !word.is_empty() {
            let style = Style::display(26.0, fade(color, (0.8 - self.age) * 5.0));
            let above = at - vec2(0.0, 62.0 * camera.zoom + 30.0 * self.age);
            canvas.text(word, above, style.centred().outlined());
        }
    }

    fn rays(&self, canvas: &Canvas, at: Vec2, radius: f32, left: f32) {
        for (size, color) in [(1.0, self.look.color), (0.68, WHITE)] {
            for ray in 0..11 {
                let way =
                    Vec2::from_angle((ray as f32 + scatter(self.seed, ray) * 0.7) / 11.0 * TAU);
                let length = radius * size * (0.75 + 0.8 * scatter(self.seed, ray + 20));
                let root = way * length * (1.0 - left).powi(2);
                let belly = root.lerp(way * length, 0.25);
                let side = way.perp() * radius * 0.12 * size * left;
                let outline = [root, belly + side, way * length, belly - side];
                canvas.polygon(outline.map(|point| at + point), color);
            }
        }
        canvas.circle(at, radius * 0.3 * left * left, WHITE);
    }

    fn rings(&self, canvas: &Canvas, at: Vec2, radius: f32, left: f32) {
        canvas.circle(at, radius, fade(self.look.color, left * 0.25));
        canvas.curve((at, radius), [0.0, TAU], 6.0 * left, self.look.color);
        canvas.curve((at, radius * 0.62), [0.0, TAU], 3.5 * left, WHITE);
    }

    fn embers(&self, canvas: &Canvas, at: Vec2, radius: f32) {
        let left = 1.0 - self.age / 0.5;
        for ember in (40..50).filter(|_| left > 0.0) {
            let way = Vec2::from_angle(scatter(self.seed, ember) * TAU);
            let speed = radius * (2.5 + 4.0 * scatter(self.seed, ember + 20));
            let offset = way * speed * self.age + vec2(0.0, 380.0 * self.age * self.age);
            canvas.circle(at + offset, 3.6 * left, mix(self.look.color, WHITE, 0.4));
        }
    }
}
