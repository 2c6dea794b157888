//! Sprites for the bodies. A picture follows from a body's state and frame, so it rolls back too.

use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy_hitstop::records::{BodyKind, NameKind};
use bevy_hitstop::{Body, HitstopSystems};

use crate::Content;
use crate::sheet::{self, CELL, Clip, FIGURE_HEIGHT, PICTURES};

/// By player.
pub const TINTS: [Color; 2] = [Color::srgb(1.0, 0.52, 0.25), Color::srgb(0.4, 0.85, 0.55)];
/// How tall a character is drawn, in the game's units.
const HEIGHT: f32 = 170.0;

#[derive(Resource)]
struct Art {
    image: Handle<Image>,
    layout: Handle<TextureAtlasLayout>,
    /// By the id of a state's name.
    clips: Vec<Clip>,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, load)
        .add_systems(Update, (dress, animate).chain().after(HitstopSystems));
}

fn load(
    content: Res<Content>,
    mut images: ResMut<Assets<Image>>,
    mut layouts: ResMut<Assets<TextureAtlasLayout>>,
    mut commands: Commands,
) {
    let clip = |state: &String| match state.as_str() {
        "walking_forward" | "walking_back" => Clip::Walk,
        "crouching" | "jump_squat" | "landing" => Clip::Crouch,
        "airborne" => Clip::Jump,
        "move" | "throwing" => Clip::Strike,
        "blockstun" => Clip::Guard,
        "hitstun" | "stunned" | "launched" | "grabbed" | "carried" => Clip::Reel,
        "down" | "knocked_out" => Clip::Lie,
        _ => Clip::Stand,
    };
    let (image, layout) = sheet::paint();
    let clips = content.names(NameKind::State).iter().map(clip).collect();
    commands.insert_resource(Art { image: images.add(image), layout: layouts.add(layout), clips });
}

fn dress(art: Res<Art>, bodies: Query<(Entity, &Body), Added<Body>>, mut commands: Commands) {
    for (entity, body) in &bodies {
        let sprite = Sprite {
            color: TINTS[body.player as usize],
            custom_size: Some(Vec2::splat(CELL as f32 * HEIGHT / FIGURE_HEIGHT)),
            ..Sprite::from_atlas_image(art.image.clone(), art.layout.clone().into())
        };
        let is_projectile = body.kind == BodyKind::Projectile;
        let anchor = if is_projectile { Anchor::CENTER } else { Anchor::BOTTOM_CENTER };
        commands.entity(entity).insert((sprite, anchor));
    }
}

fn animate(art: Res<Art>, mut bodies: Query<(&Body, &mut Sprite)>) {
    for (body, mut sprite) in &mut bodies {
        let clip = usize::try_from(body.state).map_or(Clip::Orb, |state| art.clips[state]);
        let there_and_back = |step: u32| [0, 1, 2, 3, 2, 1][step as usize % 6];
        let picture = match clip {
            Clip::Stand | Clip::Walk | Clip::Crouch => there_and_back(body.state_frame / 6),
            Clip::Orb => body.state_frame / 3 % PICTURES,
            Clip::Strike => (body.move_frame / 2).min(PICTURES - 1),
            _ => (body.state_frame / 3).min(PICTURES - 1),
        };
        sprite.flip_x = body.faces_left;
        if let Some(atlas) = &mut sprite.texture_atlas {
            atlas.index = (clip as u32 * PICTURES + picture) as usize;
        }
    }
}
