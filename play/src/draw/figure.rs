//! A fighter, drawn over its pose.

use macroquad::prelude::{Color, Vec2, WHITE, vec2};

use super::pose::{ARM, LEG, Pose, middle_joint};
use super::theme::{INK, PAPER};
use super::{Canvas, Costume, Cut, mix, props};

const OUTLINE: f32 = 1.7;
const HEAD: f32 = 14.0;

/// A disc in a pose's units.
type Disc = (Vec2, f32);

pub(crate) struct Figure {
    pub(crate) pose: Pose,
    /// Where its feet are on the page.
    pub(crate) origin: Vec2,
    /// The page's units to one of the pose's. A negative x faces left.
    pub(crate) scale: Vec2,
    pub(crate) costume: Costume,
    pub(crate) color: Color,
    /// The body's width and height. A broad one gets thicker limbs.
    pub(crate) size: Vec2,
    /// How white it has turned from a blow, from 0 to 1.
    pub(crate) flash: f32,
    pub(crate) winces: bool,
    pub(crate) seconds: f32,
}

impl Figure {
    pub(crate) fn draw(&self, canvas: &Canvas) {
        if self.costume.cut == Cut::Scarf {
            self.scarf(canvas);
        }
        self.arm(canvas, 1);
        self.leg(canvas, 1);
        self.torso(canvas);
        self.leg(canvas, 0);
        self.belt(canvas);
        self.head(canvas);
        self.arm(canvas, 0);
    }

    fn arm(&self, canvas: &Canvas, index: usize) {
        let shoulder = self.pose.chest + vec2([-4.0, 7.0][index], 1.0);
        let hand = self.pose.hands[index];
        let elbow = middle_joint(shoulder, hand, ARM, -1.0);
        let cuff = hand + (elbow - hand).normalize_or_zero() * 11.0;
        let [skin, wrap, glove] =
            [self.skin(), PAPER, mix(self.color, INK, 0.25)].map(|color| depth(color, index));
        self.limb(
            canvas,
            &[(shoulder, self.thick(8.5)), (elbow, self.thick(6.5)), (hand, 5.5)],
            skin,
        );
        self.fill(canvas, (cuff, 6.0), (hand, 6.0), wrap);
        self.limb(canvas, &[(hand, 8.5), (hand, 8.5)], glove);
    }

    fn leg(&self, canvas: &Canvas, index: usize) {
        let (hip, foot) = (self.pose.hip + vec2([-2.0, 3.0][index], -2.0), self.pose.feet[index]);
        let knee = middle_joint(hip, foot, LEG, 1.0);
        let knee = vec2(knee.x, knee.y.max(11.0));
        let shin = (foot - knee).normalize_or_zero();
        let planted = foot.y < 12.0 && shin.y < -0.4;
        let toes = foot + if planted { vec2(12.0, -1.5) } else { (shin + shin.perp()) * 8.0 };
        let [skin, cloth] =
            [self.skin(), mix(self.color, INK, 0.18)].map(|color| depth(color, index));
        self.limb(canvas, &[(foot - shin * 12.0, 5.0), (foot, 5.5), (toes, 4.0)], skin);
        self.limb(
            canvas,
            &[(hip, self.thick(12.0)), (knee, self.thick(10.0)), (foot - shin * 15.0, 8.0)],
            cloth,
        );
    }

    fn torso(&self, canvas: &Canvas) {
        let Pose { hip, chest, head, .. } = self.pose;
        let up = (chest - hip).normalize_or_zero();
        self.limb(canvas, &[(chest, 6.0), (head, 5.5)], depth(self.skin(), 1));
        self.limb(
            canvas,
            &[(hip, self.thick(12.5)), (chest - up * 4.0, self.thick(17.0))],
            self.color,
        );
        let lapel = [chest + up * 10.0 - up.perp() * 4.0, hip + up * 12.0 - up.perp() * 10.0];
        self.fill(canvas, (lapel[0], 2.4), (lapel[1], 1.6), PAPER);
    }

    fn belt(&self, canvas: &Canvas) {
        let up = (self.pose.chest - self.pose.hip).normalize_or_zero();
        let (waist, forward) = (self.pose.hip + up * 7.0, -up.perp());
        let knot = waist + forward * self.thick(11.0);
        self.fill(canvas, (waist - forward * self.thick(11.5), 3.4), (knot, 3.4), INK);
        for end in [vec2(2.0, -17.0), vec2(9.0, -13.0)] {
            self.fill(canvas, (knot, 2.4), (knot + end + vec2(self.flutter(0.0), 0.0), 1.8), INK);
        }
    }

    fn head(&self, canvas: &Canvas) {
        let up = (self.pose.head - self.pose.chest).normalize_or_zero();
        let at = |forward: f32, above: f32| self.pose.head - up.perp() * forward + up * above;
        self.hair(canvas, &at);
        self.limb(canvas, &[(at(0.0, 0.0), HEAD), (at(4.0, -6.0), 9.0)], self.skin());
        self.headgear(canvas, &at);
        if self.costume.cut == Cut::Doll {
            self.fill(canvas, (at(7.0, 0.0), 3.0), (at(7.0, 0.0), 3.0), INK);
            self.fill(canvas, (at(4.0, -9.0), 0.7), (at(12.0, -8.0), 0.7), INK);
        } else if self.winces {
            self.fill(canvas, (at(4.5, 0.5), 1.0), (at(10.5, -2.0), 1.0), INK);
            self.fill(canvas, (at(8.0, -9.0), 2.4), (at(9.5, -9.0), 2.4), INK);
        } else {
            self.fill(canvas, (at(8.0, -0.3), 1.7), (at(8.0, -2.5), 1.7), INK);
            self.fill(canvas, (at(4.0, 2.2), 0.9), (at(11.5, 0.6), 0.9), INK);
            self.fill(canvas, (at(7.0, -9.0), 0.7), (at(11.0, -8.6), 0.7), INK);
        }
    }

    /// What lies behind the head. `at` gives a point by how far forward of the head it is, and above.
    fn hair(&self, canvas: &Canvas, at: &dyn Fn(f32, f32) -> Vec2) {
        let hair = self.costume.hair;
        match self.costume.cut {
            Cut::Headband => {
                for (tail, droop) in [(0.0, 2.0), (1.7, 10.0)] {
                    let bend = at(-24.0, 4.0 - droop * 0.4 + self.flutter(tail));
                    let tip = at(-36.0, 2.0 - droop + self.flutter(tail - 1.3) * 2.0);
                    self.limb(
                        canvas,
                        &[(at(-12.0, 5.0), 2.0), (bend, 2.2), (tip, 1.0)],
                        self.color,
                    );
                }
                for (root, tip) in [(-6.0, (-19.0, 15.0)), (-1.0, (-9.0, 22.0)), (5.0, (3.0, 22.0))]
                {
                    self.limb(canvas, &[(at(root, 8.0), 7.0), (at(tip.0, tip.1), 1.0)], hair);
                }
            }
            Cut::Scarf => {
                for (above, length) in [(9.0, 34.0), (3.0, 30.0), (-3.0, 22.0)] {
                    let tip = at(-length, above * 1.6 + self.flutter(above));
                    self.limb(canvas, &[(at(-3.0, above), 8.0), (tip, 1.0)], hair);
                }
            }
            Cut::Hat => self.limb(canvas, &[(at(-7.0, 2.0), 10.0), (at(-15.0, -20.0), 4.0)], hair),
            _ => {}
        }
    }

    fn headgear(&self, canvas: &Canvas, at: &dyn Fn(f32, f32) -> Vec2) {
        let (hair, felt) = (self.costume.hair, mix(self.color, INK, 0.6));
        let candle = |above: f32| {
            self.limb(canvas, &[(at(0.0, above), 2.8), (at(0.0, above + 7.0), 2.8)], PAPER);
            let root = self.origin + at(0.0, above + 10.0) * self.scale * vec2(1.0, -1.0);
            props::flame(canvas, root, 13.0 * self.scale.y, self.seconds);
        };
        match self.costume.cut {
            Cut::Hat => {
                candle(29.0);
                self.limb(canvas, &[(at(0.0, 14.0), 11.0), (at(0.0, 21.0), 10.0)], felt);
                self.fill(canvas, (at(-9.0, 13.0), 2.2), (at(9.0, 13.0), 2.2), self.color);
                self.limb(canvas, &[(at(-21.0, 7.0), 2.2), (at(22.0, 9.0), 2.2)], felt);
            }
            Cut::Doll => candle(14.0),
            Cut::Scarf => {
                self.fill(canvas, (at(-7.0, 7.0), 7.5), (at(10.0, 9.0), 3.5), hair);
                self.limb(canvas, &[(at(-9.0, -16.0), 5.0), (at(7.0, -18.0), 5.0)], PAPER);
            }
            _ => {
                self.fill(canvas, (at(-6.0, 9.0), 5.5), (at(5.0, 10.0), 5.0), hair);
                self.fill(canvas, (at(-11.0, 5.0), 2.8), (at(11.0, 6.0), 2.8), self.color);
            }
        }
    }

    /// The ends of a scarf, which stream behind the neck.
    fn scarf(&self, canvas: &Canvas) {
        let neck = self.pose.chest.lerp(self.pose.head, 0.4);
        for (droop, phase) in [(0.1, 0.0), (0.45, 2.0)] {
            let discs = [0.0_f32, 18.0, 36.0, 54.0, 70.0].map(|back| {
                let wave = self.flutter(phase - back / 14.0) * back / 18.0;
                let at = neck + vec2(-back, wave - back * droop);
                (vec2(at.x, at.y.max(4.0)), 4.5 - back / 28.0)
            });
            self.limb(canvas, &discs, PAPER);
        }
    }

    /// A chain of discs with one outline.
    fn limb(&self, canvas: &Canvas, discs: &[Disc], color: Color) {
        for (extra, color) in [(OUTLINE, INK), (0.0, mix(color, WHITE, self.flash))] {
            for pair in discs.windows(2) {
                let [from, to] = [pair[0], pair[1]].map(|(at, radius)| (at, radius + extra));
                self.fill(canvas, from, to, color);
            }
        }
    }

    fn fill(&self, canvas: &Canvas, from: Disc, to: Disc, color: Color) {
        let place = |(at, radius): Disc| {
            (self.origin + at * self.scale * vec2(1.0, -1.0), radius * self.scale.x.abs())
        };
        canvas.capsule(place(from), place(to), color);
    }

    fn thick(&self, radius: f32) -> f32 {
        radius * (self.size.x / self.size.y.max(1.0) * 2.7).clamp(0.85, 1.25)
    }

    fn skin(&self) -> Color {
        self.costume.skin
    }

    fn flutter(&self, phase: f32) -> f32 {
        (self.seconds * 7.0 + phase).sin() * 1.8
    }
}

/// The far limb of a pair is in shade.
fn depth(color: Color, index: usize) -> Color {
    mix(color, INK, index as f32 * 0.24)
}
