//! From the stage to the page.

use macroquad::math::{Rect, Vec2, vec2};

use super::PAGE;

/// Where the ground is on the page.
pub(crate) const GROUND: f32 = 612.0;
/// Heads stay below this, clear of the health bars.
const CEILING: f32 = 70.0;
const CLOSEST_ZOOM: f32 = 2.05;
/// How much stage is kept in sight beyond each fighter, and beyond a wall.
const MARGINS: [f32; 2] = [170.0, 75.0];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Camera {
    pub(crate) centre: f32,
    pub(crate) zoom: f32,
}

impl Camera {
    /// Frames the tops of two heads, on a stage whose walls are `half_width` from its middle.
    pub(crate) fn framing([a, b]: [Vec2; 2], half_width: f32) -> Self {
        let wide = PAGE.x / ((a.x - b.x).abs() + 2.0 * MARGINS[0]);
        let tall = (GROUND - CEILING) / a.y.max(b.y).max(1.0);
        let zoom = wide.min(tall).min(CLOSEST_ZOOM);
        let travel = (half_width + MARGINS[1] - PAGE.x / 2.0 / zoom).max(0.0);
        Self { centre: ((a.x + b.x) / 2.0).clamp(-travel, travel), zoom }
    }

    /// Eases by time and not by picture, which also hides the jump of a rollback.
    pub(crate) fn follow(&mut self, goal: Self, seconds: f32) {
        let share = 1.0 - (-seconds * 9.0).exp();
        self.centre += (goal.centre - self.centre) * share;
        self.zoom += (goal.zoom - self.zoom) * share;
    }

    pub(crate) fn point(self, at: Vec2) -> Vec2 {
        vec2(PAGE.x / 2.0 + (at.x - self.centre) * self.zoom, GROUND - at.y * self.zoom)
    }

    pub(crate) fn rect(self, rect: Rect) -> Rect {
        let corner = self.point(vec2(rect.x, rect.y + rect.h));
        Rect::new(corner.x, corner.y, rect.w * self.zoom, rect.h * self.zoom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_heads_are_always_on_the_page() {
        for (left, right, top) in [(-570.0, 570.0, 160.0), (510.0, 570.0, 160.0), (0.0, 9.0, 700.0)]
        {
            let heads = [vec2(left, top), vec2(right, 160.0)];
            let camera = Camera::framing(heads, 600.0);
            let page = Rect::new(0.0, 0.0, PAGE.x, PAGE.y);
            assert!(heads.iter().all(|&head| page.contains(camera.point(head))), "{camera:?}");
        }
    }

    #[test]
    fn it_moves_as_fast_at_any_display_rate() {
        let after_a_fifth = |pictures: u8| {
            let mut camera = Camera { centre: 0.0, zoom: 1.0 };
            let goal = Camera { centre: 100.0, zoom: 2.0 };
            (0..pictures).for_each(|_| camera.follow(goal, 0.2 / f32::from(pictures)));
            camera.centre
        };
        assert!((after_a_fifth(3) - after_a_fifth(48)).abs() < 0.01);
    }
}
