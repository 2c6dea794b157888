//! Where a fighter's joints are.
//!
//! A pose is a function of the state alone, so it is right at once after a rollback or a seek.
//! An attack reaches for its own hit box, so a new move needs no art.

use std::f32::consts::{PI, TAU};

use macroquad::math::{Vec2, vec2};

/// Poses are laid out for a body of this height, with x forwards and y up from the feet.
pub(crate) const HEIGHT: f32 = 160.0;
pub(crate) const ARM: f32 = 56.0;
pub(crate) const LEG: f32 = 80.0;

/// What a body is doing, apart from any attack.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stance {
    Stand,
    /// With how far forwards on the stage it is, so that its feet do not slide.
    Walk(f32),
    /// With its forward speed.
    Dash(f32),
    Crouch,
    /// With its upward speed.
    Air(f32),
    Block {
        low: bool,
    },
    Hurt {
        low: bool,
    },
    /// Hit into the air, with its upward speed.
    Tumble(f32),
    Down,
    Victory,
}

/// An attack in progress.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Strike {
    pub(crate) limb: Limb,
    pub(crate) target: Vec2,
    /// 1 on an active frame, 0 at rest, and below that while winding up.
    pub(crate) extension: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limb {
    Arm,
    Leg,
    BothArms,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pose {
    pub(crate) hip: Vec2,
    pub(crate) chest: Vec2,
    pub(crate) head: Vec2,
    /// The near one, then the far one.
    pub(crate) hands: [Vec2; 2],
    pub(crate) feet: [Vec2; 2],
}

const STAND: Pose = pose([(-3, 74), (3, 117), (9, 144), (27, 108), (42, 124), (-27, 6), (25, 6)]);
const CROUCH: Pose = pose([(-12, 32), (6, 68), (16, 92), (30, 58), (43, 74), (-25, 6), (26, 6)]);
const TUCK: Pose = pose([(-6, 72), (6, 112), (15, 137), (28, 100), (38, 118), (-14, 38), (16, 46)]);
const LEAP: Pose = pose([(-2, 78), (2, 121), (6, 148), (20, 98), (32, 136), (-16, 6), (10, 26)]);
const GUARD: Pose =
    pose([(-9, 72), (-11, 114), (-7, 139), (17, 142), (22, 124), (-34, 6), (22, 6)]);
const LOW_GUARD: Pose =
    pose([(-16, 31), (-8, 68), (-3, 92), (21, 92), (26, 72), (-28, 6), (24, 6)]);
const REEL: Pose = pose([(-2, 72), (-22, 111), (-38, 133), (6, 82), (24, 116), (-32, 6), (24, 10)]);
const LOW_REEL: Pose =
    pose([(-10, 31), (-22, 68), (-35, 90), (6, 44), (20, 74), (-26, 6), (28, 6)]);
const LIE: Pose = pose([(0, 14), (-43, 17), (-70, 16), (-4, 8), (-92, 8), (76, 8), (52, 8)]);
const CHEER: Pose = pose([(0, 82), (1, 125), (3, 152), (12, 88), (26, 176), (-20, 6), (20, 6)]);

const fn pose(joints: [(i16, i16); 7]) -> Pose {
    const fn at((x, y): (i16, i16)) -> Vec2 {
        vec2(x as f32, y as f32)
    }
    let [hip, chest, head, near_hand, far_hand, near_foot, far_foot] = joints;
    let (hands, feet) = ([at(near_hand), at(far_hand)], [at(near_foot), at(far_foot)]);
    Pose { hip: at(hip), chest: at(chest), head: at(head), hands, feet }
}

impl Pose {
    pub(crate) fn new(stance: Stance, strike: Option<Strike>, seconds: f32) -> Self {
        let rest = Self::at_rest(stance, seconds);
        strike.map_or(rest, |strike| rest.blend(rest.striking(strike), strike.extension))
    }

    fn at_rest(stance: Stance, seconds: f32) -> Self {
        let breath = vec2(0.0, (seconds * 5.0).sin() * 1.8);
        match stance {
            Stance::Stand => STAND.leaning(breath, 1.0),
            Stance::Walk(distance) => STAND.stepping(distance / 110.0 * TAU),
            Stance::Dash(speed) => STAND.leaning(vec2(speed.signum() * 24.0, -12.0), 0.4),
            Stance::Crouch => CROUCH.leaning(breath, 0.3),
            Stance::Air(speed) => TUCK.blend(LEAP, (speed.abs() / 12.0).min(1.0)),
            Stance::Block { low } => [GUARD, LOW_GUARD][usize::from(low)],
            Stance::Hurt { low } => [REEL, LOW_REEL][usize::from(low)],
            Stance::Tumble(speed) => REEL.turned(0.85 - (speed / 30.0).clamp(-0.5, 0.4)),
            Stance::Down => LIE,
            Stance::Victory => CHEER.leaning(breath, 0.3),
        }
    }

    /// The pose at full stretch. The body leans in for what the limb alone cannot reach.
    fn striking(self, Strike { limb, target, .. }: Strike) -> Self {
        let short_of = |root: Vec2, length: f32, most: f32| {
            (target - root).normalize_or_zero() * (root.distance(target) - length).clamp(6.0, most)
        };
        if limb == Limb::Leg {
            let shift = short_of(self.hip, LEG, 26.0) * vec2(1.0, 0.35);
            let mut pose = self.leaning(vec2(shift.x - 26.0, shift.y - 3.0), 0.0);
            pose.hip += shift;
            pose.hands[0] = pose.chest + vec2(-22.0, -32.0);
            pose.feet = [target, self.feet[0].lerp(self.feet[1], 0.35)];
            return pose;
        }
        let mut pose = self.leaning(short_of(self.chest, ARM, 30.0) * vec2(1.0, 0.6), 0.55);
        pose.hands = match limb {
            Limb::BothArms => [target - vec2(0.0, 8.0), target + vec2(0.0, 8.0)],
            _ => [target, pose.chest + vec2(20.0, -16.0)],
        };
        pose.feet[1].x += 8.0;
        pose
    }

    /// Moves the upper body, and the hip by a share of that.
    fn leaning(self, by: Vec2, hip_share: f32) -> Self {
        Self { hip: self.hip + by * hip_share, feet: self.feet, ..self.map(|joint| joint + by) }
    }

    fn stepping(self, phase: f32) -> Self {
        let foot = |rest: Vec2, phase: f32| {
            vec2(rest.x * 0.55 + phase.sin() * 20.0, rest.y + phase.cos().max(0.0) * 10.0)
        };
        let feet = [foot(self.feet[0], phase), foot(self.feet[1], phase + PI)];
        Self { feet, ..self.leaning(vec2(1.0, 1.0 + (phase * 2.0).cos() * 1.5), 1.0) }
    }

    fn turned(self, angle: f32) -> Self {
        let turn = Vec2::from_angle(angle);
        self.map(|joint| vec2(0.0, 72.0) + turn.rotate(joint - self.hip))
    }

    fn map(self, shift: impl Fn(Vec2) -> Vec2) -> Self {
        let [hip, chest, head] = [self.hip, self.chest, self.head].map(&shift);
        Self { hip, chest, head, hands: self.hands.map(&shift), feet: self.feet.map(&shift) }
    }

    fn blend(self, to: Self, share: f32) -> Self {
        let pair = |a: [Vec2; 2], b: [Vec2; 2]| [0, 1].map(|i| a[i].lerp(b[i], share));
        let above_ground = |foot: Vec2| vec2(foot.x, foot.y.max(5.0));
        Self {
            hip: self.hip.lerp(to.hip, share),
            chest: self.chest.lerp(to.chest, share),
            head: self.head.lerp(to.head, share),
            hands: pair(self.hands, to.hands),
            feet: pair(self.feet, to.feet).map(above_ground),
        }
    }
}

/// The knee or elbow of a limb of two equal bones. A `bend` of 1 is to the left of the way from
/// root to end. A limb that cannot reach is straight.
pub(crate) fn middle_joint(root: Vec2, end: Vec2, length: f32, bend: f32) -> Vec2 {
    let half = (end - root) / 2.0;
    let out = ((length / 2.0).powi(2) - half.length_squared()).max(0.0).sqrt();
    root + half + half.normalize_or_zero().perp() * out * bend
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_active_attack_touches_its_target_from_any_stance() {
        let target = vec2(95.0, 70.0);
        for stance in [Stance::Stand, Stance::Crouch, Stance::Air(3.0)] {
            let pose = |limb| Pose::new(stance, Some(Strike { limb, target, extension: 1.0 }), 0.3);
            assert!(pose(Limb::Arm).hands[0].distance(target) < 0.01);
            assert!(pose(Limb::Leg).feet[0].distance(target) < 0.01);
        }
    }

    #[test]
    fn a_bent_limb_keeps_the_length_of_its_bones() {
        let (hip, foot) = (STAND.hip, STAND.feet[1]);
        let knee = middle_joint(hip, foot, LEG, 1.0);
        assert!((knee.distance(hip) - LEG / 2.0).abs() < 0.01);
        assert!((knee.distance(foot) - LEG / 2.0).abs() < 0.01);
        assert!(knee.x > (hip.x + foot.x) / 2.0, "knees bend forwards");
        assert!(middle_joint(hip, hip, LEG, 1.0).is_finite());
    }
}
