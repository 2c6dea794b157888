//! The fighter in a window, against a bot: W, A, S and D, and U, I, O and P.
//!
//! With `--screenshot FILE`, two bots play until a projectile is in flight, and that is saved.

mod figures;
mod sheet;
mod sounds;
mod stage;

use std::time::Duration;

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured, save_to_disk};
use bevy_hitstop::facade::{Game, Games, Options};
use bevy_hitstop::records::BodyKind;
use bevy_hitstop::{ActiveMatch, HitstopPlugin, HitstopSystems};

/// The keys of an input's bits, in order: left, right, up, down, and the buttons.
const KEYS: [KeyCode; 8] = {
    use KeyCode::*;
    [KeyA, KeyD, KeyW, KeyS, KeyU, KeyI, KeyO, KeyP]
};

/// The content, for looking up names.
#[derive(Resource, Deref)]
struct Content(Game);

fn main() -> Result {
    let game = Games::stock().built_in()?;
    let picks = vec!["ember".into(), "briar".into()];
    let mut bout = game.offline(&Options { seed: 1, picks, endless: true, ..default() })?;
    bout.set_bot(1, 1)?;

    let window =
        Window { title: "Hitstop in Bevy".into(), resolution: (960, 540).into(), ..default() };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(ImagePlugin::default_nearest());
    let mut app = App::new();
    app.add_plugins((plugins, HitstopPlugin, figures::plugin, sounds::plugin, stage::plugin));
    match &Vec::from_iter(std::env::args().skip(1))[..] {
        [] => app.add_systems(Update, control.before(HitstopSystems)),
        [flag, file] if flag == "--screenshot" => {
            bout.set_bot(0, 1)?;
            app.add_systems(Update, pose_for(file.clone()).after(HitstopSystems))
        }
        _ => return Err("usage: fighter [--screenshot FILE]".into()),
    };
    app.insert_resource(Content(game)).insert_resource(ActiveMatch::new(bout));
    if app.run().is_error() { Err("the app failed".into()) } else { Ok(()) }
}

fn control(keys: Res<ButtonInput<KeyCode>>, mut bout: ResMut<ActiveMatch>) -> Result {
    // A tap can begin and end between two pictures.
    let is_down = |&(_, key): &(u32, KeyCode)| keys.pressed(key) || keys.just_pressed(key);
    Ok(bout.set_input(0, (0..).zip(KEYS).filter(is_down).map(|(bit, _)| 1 << bit).sum())?)
}

/// Pauses once a projectile is in flight, lets the renderer catch up, saves the picture and quits.
fn pose_for(file: String) -> impl FnMut(Res<ActiveMatch>, ResMut<Time<Virtual>>, Commands) {
    let mut paused_pictures = 0;
    move |bout, mut time, mut commands| {
        // However slowly it draws, no projectile is missed.
        time.set_max_delta(Duration::from_millis(100));
        if bout
            .frame()
            .bodies
            .iter()
            .any(|it| it.kind == BodyKind::Projectile && it.state_frame > 5)
        {
            time.pause();
            paused_pictures += 1;
        }
        if paused_pictures == 10 {
            let quit = |_: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>| {
                exit.write(AppExit::Success);
            };
            commands
                .spawn(Screenshot::primary_window())
                .observe(save_to_disk(file.clone()))
                .observe(quit);
        }
    }
}
