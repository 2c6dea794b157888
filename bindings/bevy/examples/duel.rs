//! Two apps' bots fight over a lossy link that this program carries, and player 0's calls the match
//! from its messages. Then a third plays a replay back, and prints the hash that it ends on.
//!
//!     duel OUT.hsr IN.hsr

use std::time::Duration;
use std::{env, fs};

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_hitstop::facade::{Game, Games, Match, Options, Route};
use bevy_hitstop::records::{NameKind, Phase};
use bevy_hitstop::{ActiveMatch, CueMessage, HitstopPlugin, HitstopSystems};

fn main() -> Result {
    let [_, written, read] = &Vec::from_iter(env::args())[..] else {
        return Err("usage: duel OUT.hsr IN.hsr".into());
    };
    let game = Games::stock().built_in()?;
    let (mut here, mut there) = (machine(&game, 0)?, machine(&game, 1)?);
    let call = move |mut cues: MessageReader<CueMessage>| {
        for cue in cues.read() {
            let tag = &game.names(NameKind::Tag)[cue.tag as usize];
            println!("cue {} {:?} {:?} {} {tag}", cue.id, cue.action, cue.phase, cue.frame);
        }
    };
    here.add_systems(Update, call.after(HitstopSystems));
    while !(is_over(&mut here) && is_over(&mut there)) {
        here.update();
        there.update();
        carry(0, &mut bout(&mut here), &mut bout(&mut there))?;
        carry(1, &mut bout(&mut there), &mut bout(&mut here))?;
    }
    let mut played = bout(&mut here);
    fs::write(written, played.replay()?)?;
    let (ending, status) = (played.end_message().unwrap_or_default(), played.frame().status);
    println!("{ending} after {} rollbacks", status.rollbacks);

    let mut viewer = app(Games::stock().playback(&fs::read(read)?)?);
    while !is_over(&mut viewer) {
        viewer.update();
    }
    println!("the replay ends on {}", bout(&mut viewer).hash()?);
    Ok(())
}

/// Each machine is known by the number of its player.
fn machine(game: &Game, player: u32) -> Result<App> {
    let options = Options {
        seed: 1,
        simulated_latency: Duration::from_millis(50),
        simulated_jitter: Duration::from_millis(20),
        simulated_loss_percent: 10.0,
        ..default()
    };
    let mut bout = game.join(&options, Route::Pumped { remote: (1 - player).into() }, &[player])?;
    bout.set_bot(player, u64::from(player) + 1)?;
    Ok(app(bout))
}

fn app(bout: Match) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, HitstopPlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60))
        .insert_resource(ActiveMatch::new(bout));
    app
}

/// Steam's networking, or any other, goes here.
fn carry(sender: u64, from: &mut Match, to: &mut Match) -> Result {
    while let Some((_, datagram)) = from.outgoing()? {
        to.deliver(sender, datagram)?;
    }
    Ok(())
}

fn bout(app: &mut App) -> Mut<'_, ActiveMatch> {
    app.world_mut().resource_mut()
}

fn is_over(app: &mut App) -> bool {
    bout(app).frame().status.phase == Phase::Over
}
