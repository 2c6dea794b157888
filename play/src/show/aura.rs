//! What a lasting cue looks like.

use hitstop::ActorId;
use macroquad::prelude::{Color, Vec2, WHITE, vec2};

use crate::draw::pose::Stance;
use crate::draw::theme::scatter;
use crate::draw::{Camera, Canvas, fade, mix};
use crate::view::View;

#[derive(Debug)]
pub(super) struct Aura {
    pub(super) target: ActorId,
    pub(super) color: Color,
    pub(super) seed: u32,
}

impl Aura {
    pub(super) fn draw_behind(&self, canvas: &Canvas, camera: Camera, view: &View, seconds: f32) {
        let Some((feet, size)) = self.space(view) else { return };
        let pulse = 0.6 + 0.1 * (seconds * 9.0).sin();
        let centre = camera.point(feet + vec2(0.0, size.y / 2.0));
        canvas.glow(centre, (size * 0.6 + 42.0) * camera.zoom, fade(self.color, pulse));
    }

    /// Motes that rise along the body.
    pub(super) fn draw_in_front(&self, canvas: &Canvas, camera: Camera, view: &View, seconds: f32) {
        let Some((feet, size)) = self.space(view) else { return };
        for mote in 0..14 {
            let phase =
                seconds * (0.8 + 0.6 * scatter(self.seed, mote)) + scatter(self.seed, mote + 20);
            let (lane, rise) = (scatter(self.seed ^ phase as u32, mote + 40) - 0.5, phase.fract());
            let at = camera.point(feet + vec2(lane * size.x, rise * (size.y + 25.0)));
            let radius = (4.6 - 3.4 * rise) * camera.zoom;
            let color = fade(
                mix(self.color, WHITE, 0.35 - rise),
                (rise * 8.0).min(3.0 - 3.0 * rise) * 0.85,
            );
            canvas.capsule((at, radius), (at - vec2(0.0, radius * 3.0), 0.5), color);
        }
    }

    /// The middle of the bottom of what it surrounds, and the size of that.
    fn space(&self, view: &View) -> Option<(Vec2, Vec2)> {
        let fighter = view.fighter(self.target)?;
        let shape = match fighter.stance {
            Stance::Down => vec2(0.95, 0.25),
            Stance::Crouch | Stance::Block { low: true } | Stance::Hurt { low: true } => {
                vec2(0.55, 0.65)
            }
            _ => vec2(0.55, 1.0),
        };
        Some((fighter.position, shape * fighter.size.y))
    }
}
