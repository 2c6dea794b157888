//! The camera, the scenery and the bars.

use bevy::camera::ScalingMode;
use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy_hitstop::records::BodyKind;
use bevy_hitstop::{ActiveMatch, Body, HitstopSystems};

use crate::figures::TINTS;

/// The width that the camera shows, in the game's units.
const VIEW: f32 = 1000.0;

#[derive(Component)]
struct Bar {
    player: usize,
    full: Vec2,
    fraction: fn(&bevy_hitstop::records::Body) -> f64,
}

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(Color::srgb(0.07, 0.08, 0.13)))
        .add_systems(Startup, build)
        .add_systems(Update, (follow, fill_bars).after(HitstopSystems));
}

fn build(mut commands: Commands) {
    let block = |color, size: Vec2, anchor: Anchor, at: Vec3| {
        (Sprite::from_color(color, size), anchor, Transform::from_translation(at))
    };
    let floor = Color::srgb(0.2, 0.2, 0.27);
    commands.spawn(block(floor, vec2(4000.0, 400.0), Anchor::TOP_CENTER, vec3(0.0, 0.0, -1.0)));
    for place in -12..=12_i32 {
        let size = vec2(110.0, 150.0 + (place * 7).rem_euclid(5) as f32 * 40.0);
        let at = vec3(place as f32 * 130.0, 0.0, -2.0);
        commands.spawn(block(Color::srgb(0.11, 0.12, 0.19), size, Anchor::BOTTOM_CENTER, at));
    }

    let projection = Projection::Orthographic(OrthographicProjection {
        scaling_mode: ScalingMode::AutoMin { min_width: VIEW, min_height: VIEW * 9.0 / 16.0 },
        ..OrthographicProjection::default_2d()
    });
    commands.spawn((Camera2d, projection, Transform::from_xyz(0.0, 200.0, 0.0))).with_children(
        |view| {
            for (player, side, anchor) in
                [(0, -1.0, Anchor::CENTER_RIGHT), (1, 1.0, Anchor::CENTER_LEFT)]
            {
                let health = Bar {
                    player,
                    full: vec2(420.0, 22.0),
                    fraction: |it| it.health / it.max_health,
                };
                let meter =
                    Bar { player, full: vec2(200.0, 8.0), fraction: |it| it.meter / it.max_meter };
                for (bar, y, color) in
                    [(health, 245.0, TINTS[player]), (meter, 222.0, Color::srgb(0.4, 0.65, 1.0))]
                {
                    view.spawn(block(floor, bar.full, anchor, vec3(side * 40.0, y, 1.0)));
                    view.spawn((block(color, bar.full, anchor, vec3(side * 40.0, y, 2.0)), bar));
                }
            }
        },
    );
}

fn follow(
    mut camera: Single<&mut Transform, (With<Camera>, Without<Body>)>,
    bodies: Query<(&Body, &Transform)>,
) {
    let characters = bodies.iter().filter(|(body, _)| body.kind == BodyKind::Character);
    let (sum, count) =
        characters.fold((0.0, 0.0), |(sum, count), (_, at)| (sum + at.translation.x, count + 1.0));
    camera.translation.x = sum / f32::max(count, 1.0);
}

fn fill_bars(bout: Res<ActiveMatch>, mut bars: Query<(&Bar, &mut Sprite)>) {
    for (bar, mut sprite) in &mut bars {
        let fraction = bout.frame().bodies.get(bar.player).map_or(0.0, bar.fraction);
        sprite.custom_size = Some(bar.full * vec2(fraction as f32, 1.0));
    }
}
