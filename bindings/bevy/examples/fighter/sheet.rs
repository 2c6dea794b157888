//! A sprite sheet that is painted at start-up, in place of an artist's. It is white, to be tinted.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

/// The side of a picture, in pixels. A figure's feet are at the middle of its lower edge.
pub const CELL: u32 = 64;
/// How many of those pixels a standing figure is tall.
pub const FIGURE_HEIGHT: f32 = 44.0;
/// The pictures in a clip.
pub const PICTURES: u32 = 4;

/// A row of the sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clip {
    Stand,
    Walk,
    Crouch,
    Jump,
    Strike,
    Guard,
    Reel,
    Lie,
    Orb,
}

/// The head, neck and hip, and then the hands and the feet, far side first.
type Pose = [(i8, i8); 7];

/// Each clip of a figure goes from one pose to another.
const POSES: [[Pose; 2]; Clip::Orb as usize] = [
    [
        [(1, 39), (0, 33), (-1, 19), (11, 31), (7, 26), (7, 1), (-8, 1)],
        [(2, 37), (1, 31), (-1, 18), (12, 28), (8, 24), (7, 1), (-8, 1)],
    ],
    [
        [(2, 39), (1, 33), (0, 19), (11, 30), (7, 26), (9, 1), (-9, 1)],
        [(2, 40), (1, 34), (0, 20), (9, 31), (9, 27), (-4, 3), (4, 1)],
    ],
    [
        [(5, 25), (3, 19), (-4, 9), (13, 18), (10, 13), (8, 1), (-9, 1)],
        [(5, 24), (3, 18), (-4, 8), (13, 17), (10, 12), (8, 1), (-9, 1)],
    ],
    [
        [(1, 39), (0, 33), (-1, 19), (8, 40), (-8, 28), (3, 3), (-5, 1)],
        [(3, 37), (2, 31), (-1, 19), (11, 30), (6, 25), (7, 10), (-6, 9)],
    ],
    [
        [(-2, 38), (-2, 32), (-2, 18), (8, 30), (-8, 27), (8, 1), (-9, 1)],
        [(8, 36), (6, 30), (1, 17), (2, 24), (26, 30), (12, 1), (-12, 1)],
    ],
    [
        [(-3, 37), (-3, 31), (-3, 18), (6, 39), (6, 34), (6, 1), (-10, 1)],
        [(-5, 36), (-4, 30), (-3, 17), (4, 38), (5, 33), (6, 1), (-11, 1)],
    ],
    [
        [(-9, 37), (-6, 32), (0, 19), (6, 34), (3, 24), (8, 2), (-6, 1)],
        [(-13, 34), (-9, 30), (0, 18), (2, 37), (0, 22), (11, 5), (-6, 1)],
    ],
    [
        [(-19, 9), (-13, 6), (0, 3), (-6, 14), (-3, 2), (17, 8), (18, 2)],
        [(-20, 5), (-14, 4), (0, 3), (-5, 7), (-3, 2), (16, 3), (18, 2)],
    ],
];

/// The image, and how it is divided.
pub fn paint() -> (Image, TextureAtlasLayout) {
    let rows = Clip::Orb as u32 + 1;
    let (width, height) = (CELL * PICTURES, CELL * rows);
    let pixels = (0..width * height).flat_map(|pixel| {
        let (x, y) = (pixel % width, pixel / width);
        let at = Vec2::new((x % CELL) as f32 - 31.5, 63.5 - (y % CELL) as f32);
        let progress = (x / CELL) as f32 / (PICTURES - 1) as f32;
        let shade = match POSES.get((y / CELL) as usize) {
            Some(poses) => figure(at, poses, progress),
            None => orb(at, progress),
        };
        shade.map_or([0; 4], |shade| [shade, shade, shade, 255])
    });
    let size = Extent3d { width, height, depth_or_array_layers: 1 };
    let (format, usage) = (TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::RENDER_WORLD);
    let image = Image::new(size, TextureDimension::D2, pixels.collect(), format, usage);
    (image, TextureAtlasLayout::from_grid(UVec2::splat(CELL), PICTURES, rows, None, None))
}

fn figure(at: Vec2, poses: &[Pose; 2], progress: f32) -> Option<u8> {
    let [head, neck, hip, far_hand, hand, far_foot, foot] = std::array::from_fn(|joint| {
        let [from, to] = poses.map(|pose| Vec2::new(pose[joint].0.into(), pose[joint].1.into()));
        from.lerp(to, progress)
    });
    let near = |from: Vec2, to: Vec2, radius: f32| {
        let along =
            ((at - from).dot(to - from) / from.distance_squared(to).max(0.01)).clamp(0.0, 1.0);
        at.distance(from.lerp(to, along)) < radius
    };
    // Elbows hang, and knees point forwards.
    let limb = |root: Vec2, end: Vec2, bend: Vec2| {
        let joint = root.midpoint(end) + bend * (22.0 - root.distance(end)).max(0.0).sqrt();
        near(root, joint, 2.3) || near(joint, end, 2.0) || near(end, end, 2.8)
    };
    let parts = [
        (limb(neck, hand, Vec2::NEG_Y * 1.5), 255),
        (near(head, head, 4.8), 240),
        (near(neck - Vec2::Y * 2.0, hip, 4.0) || limb(hip, foot, Vec2::X * 1.5), 205),
        (limb(neck, far_hand, Vec2::NEG_Y * 1.5) || limb(hip, far_foot, Vec2::X * 1.5), 150),
    ];
    parts.into_iter().find_map(|(covers, shade)| covers.then_some(shade))
}

fn orb(at: Vec2, progress: f32) -> Option<u8> {
    let from_middle = at - Vec2::new(0.0, 32.0);
    let flame = 7.0 + 1.5 * (from_middle.to_angle() * 5.0 + progress * 4.7).sin();
    (from_middle.length() < flame).then_some(if from_middle.length() < 4.5 { 255 } else { 190 })
}
