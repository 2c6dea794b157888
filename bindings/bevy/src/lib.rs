//! Hitstop in Bevy. Add [`HitstopPlugin`] and insert an [`ActiveMatch`]. The plugin then updates it,
//! mirrors its actors and bodies to entities, and turns its cues and events into messages.
//!
//! Set input in `Update`, before [`HitstopSystems`], and draw after it. Nothing in Bevy is rolled
//! back: the entities only show the match.

mod mirror;

use bevy::prelude::*;
pub use hitstop_facade::{self as facade, records};

pub use self::mirror::{Actor, Body, Entities, Sheet, Smoothing};
use crate::facade::Match;

/// Runs the [`ActiveMatch`], whenever there is one.
#[derive(Debug, Default)]
pub struct HitstopPlugin;

impl Plugin for HitstopPlugin {
    fn build(&self, app: &mut App) {
        let systems =
            (advance, mirror::mirror, announce).chain().run_if(resource_exists::<ActiveMatch>);
        app.init_resource::<Entities>()
            .init_resource::<Smoothing>()
            .add_message::<CueMessage>()
            .add_message::<EventMessage>()
            .add_systems(Update, (retire, systems).chain().in_set(HitstopSystems));
    }
}

/// The plugin's systems, in `Update`.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct HitstopSystems;

/// The session or playback that is being shown. Removing or replacing it despawns its entities.
///
/// It runs on Bevy's virtual time, so pausing that pauses it. Online, the other machine would then
/// wait in vain.
#[derive(Resource, Debug, Deref, DerefMut)]
pub struct ActiveMatch {
    #[deref]
    inner: Match,
    is_new: bool,
    /// The cues of a call from outside, such as a seek, which the next update would replace.
    waiting: Vec<records::Cue>,
}

impl ActiveMatch {
    /// Shows this match.
    pub fn new(inner: Match) -> Self {
        Self { inner, is_new: true, waiting: Vec::new() }
    }

    /// As [`Match::leave`], and the cues that it cancels or removes become messages.
    pub fn leave(&mut self) -> facade::Result<()> {
        self.waiting.extend(&self.inner.leave()?.cues);
        Ok(())
    }

    /// As [`Match::seek`], and the lasting cues that it starts or removes become messages.
    pub fn seek(&mut self, frames: u32) -> facade::Result<()> {
        self.waiting.extend(&self.inner.seek(frames)?.cues);
        Ok(())
    }
}

/// Something to show or sound, or to stop.
#[derive(Message, Clone, Copy, Debug, Deref)]
#[non_exhaustive]
pub struct CueMessage {
    /// The cue.
    #[deref]
    pub cue: records::Cue,
    /// The entity of the actor that it is on, unless that is gone.
    pub entity: Option<Entity>,
}

/// Something that happened, and that no rollback can change.
#[derive(Message, Clone, Copy, Debug, Deref)]
#[non_exhaustive]
pub struct EventMessage {
    /// The event.
    #[deref]
    pub event: records::GameEvent,
    /// The entity of the actor that it happened to, unless that is gone.
    pub entity: Option<Entity>,
}

/// Another match's ids would pass for those of the last.
fn retire(
    active: Option<ResMut<ActiveMatch>>,
    mut entities: ResMut<Entities>,
    mut commands: Commands,
) {
    if active.is_none_or(|mut active| std::mem::take(&mut active.is_new)) {
        entities.despawn_all(&mut commands);
    }
}

/// It fails only for a stepped match, or a replay that does not play as it was recorded.
fn advance(mut active: ResMut<ActiveMatch>, time: Res<Time>) -> Result {
    active.update(time.elapsed())?;
    Ok(())
}

fn announce(
    mut active: ResMut<ActiveMatch>,
    entities: Res<Entities>,
    mut cues: MessageWriter<CueMessage>,
    mut events: MessageWriter<EventMessage>,
) {
    let ActiveMatch { inner, waiting, .. } = &mut *active;
    for cue in waiting.drain(..).chain(inner.frame().cues.iter().copied()) {
        cues.write(CueMessage { cue, entity: entities.actor(cue.target) });
    }
    for &event in &inner.frame().events {
        events.write(EventMessage { event, entity: entities.actor(event.actor) });
    }
}
