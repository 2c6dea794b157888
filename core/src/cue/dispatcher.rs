//! Handing cues to the presentation.

use std::collections::BTreeMap;
use std::fmt;

use super::{Cue, CuePhase, LastingKey};
use crate::{Tag, Tags};

/// What shows one lasting cue, from its start to its end. `P` is the presentation's own state.
pub trait CueInstance<P> {
    /// The cue has just started. One that is first seen later skips this.
    fn active(&mut self, _cue: &Cue, _presentation: &mut P) {}

    /// The cue is there, however it was first seen.
    fn while_active(&mut self, _cue: &Cue, _presentation: &mut P) {}

    /// A cue that [updates](Cue::updates) has other stacks, another level or another magnitude than
    /// it had as `earlier`.
    fn changed(&mut self, _cue: &Cue, _earlier: &Cue, _presentation: &mut P) {}

    /// Runs once for each [`Dispatcher::update`] in between.
    fn update(&mut self, _cue: &Cue, _presentation: &mut P) {}

    /// The cue is over, and this instance is about to be dropped.
    fn removed(&mut self, _cue: &Cue, _presentation: &mut P) {}
}

type Stateless<P> = Box<dyn FnMut(&Cue, &mut P)>;
type Builder<P> = Box<dyn FnOnce(&mut P) -> Handler<P>>;
type Spawner<P> = Box<dyn FnMut(&Cue, &mut P) -> Box<dyn CueInstance<P>>>;

/// What to do about the cues under a tag.
pub struct Handler<P>(Kind<P>);

enum Kind<P> {
    Stateless(Stateless<P>),
    Instanced(Spawner<P>),
    Lazy(Builder<P>),
}

impl<P> Handler<P> {
    /// Calls `handle` with every cue, in every phase.
    pub fn stateless(handle: impl FnMut(&Cue, &mut P) + 'static) -> Self {
        Self(Kind::Stateless(Box::new(handle)))
    }

    /// Makes an instance for each lasting cue. One-shots pass it by, to an ancestor's handler.
    pub fn instanced<I: CueInstance<P> + 'static>(
        mut spawn: impl FnMut(&Cue, &mut P) -> I + 'static,
    ) -> Self {
        Self(Kind::Instanced(Box::new(move |cue, presentation| Box::new(spawn(cue, presentation)))))
    }

    /// Builds the real handler when its first cue comes, such as after loading a sound.
    pub fn lazy(build: impl FnOnce(&mut P) -> Self + 'static) -> Self {
        Self(Kind::Lazy(Box::new(build)))
    }
}

/// Finds the handler for each cue: its tag's, or else the nearest ancestor's.
///
/// It belongs to the presentation and never sees the state, so a local cue is simply one that the
/// presentation makes with [`Cue::new`] and dispatches itself.
pub struct Dispatcher<P> {
    tags: Tags,
    handlers: BTreeMap<Tag, Handler<P>>,
    playing: BTreeMap<LastingKey, Playing<P>>,
}

struct Playing<P> {
    cue: Cue,
    /// `None` where the handler is stateless.
    instance: Option<Box<dyn CueInstance<P>>>,
}

impl<P> Dispatcher<P> {
    /// A dispatcher without handlers.
    pub fn new(tags: &Tags) -> Self {
        Self { tags: tags.clone(), handlers: BTreeMap::new(), playing: BTreeMap::new() }
    }

    /// Sets the handler of a tag, by name. Returns false if the content does not declare the tag,
    /// which then never comes.
    pub fn on(&mut self, tag: &str, handler: Handler<P>) -> bool {
        self.tags.get(tag).map(|tag| self.handlers.insert(tag, handler)).is_some()
    }

    /// Hands one cue to its handler.
    pub fn dispatch(&mut self, cue: &Cue, presentation: &mut P) {
        let key = cue.lasting_key();
        if cue.updates
            && cue.phase == CuePhase::WhileActive
            && let Some(playing) = self.playing.get_mut(&key)
            && std::mem::replace(&mut playing.cue.phase, cue.phase) == CuePhase::WhileActive
        {
            return self.refresh(cue, presentation);
        }
        if cue.phase == CuePhase::Executed || !self.playing.contains_key(&key) {
            if cue.phase == CuePhase::Removed {
                return;
            }
            let instance = self.handle(cue, presentation, true);
            if cue.phase == CuePhase::Executed {
                return;
            }
            self.playing.insert(key, Playing { cue: cue.clone(), instance });
        } else if self.playing[&key].instance.is_none() {
            self.handle(cue, presentation, false);
        }
        if let Some(Playing { instance: Some(instance), .. }) = self.playing.get_mut(&key) {
            match cue.phase {
                CuePhase::Active => instance.active(cue, presentation),
                CuePhase::Removed => instance.removed(cue, presentation),
                _ => instance.while_active(cue, presentation),
            }
        }
        if cue.phase == CuePhase::Removed {
            self.playing.remove(&key);
        }
    }

    /// Makes what is playing equal `lasting`, from [`Simulation::lasting_cues`](crate::Simulation::lasting_cues):
    /// after a seek or a late join, or on each frame to keep parameters fresh. It stops local lasting
    /// cues too, unless they are in the list.
    pub fn sync(&mut self, lasting: &[Cue], presentation: &mut P) {
        let is_over = |playing: &&Playing<P>| {
            lasting.iter().all(|cue| cue.lasting_key() != playing.cue.lasting_key())
        };
        let over: Vec<_> =
            self.playing.values().filter(is_over).map(|playing| playing.cue.clone()).collect();
        for cue in over {
            self.dispatch(&cue.in_phase(CuePhase::Removed), presentation);
        }
        for cue in lasting {
            match self.playing.contains_key(&cue.lasting_key()) {
                true => self.refresh(cue, presentation),
                false => self.dispatch(&cue.clone().in_phase(CuePhase::WhileActive), presentation),
            }
        }
    }

    /// Updates every instance. Call it once for each displayed frame.
    pub fn update(&mut self, presentation: &mut P) {
        for Playing { cue, instance } in self.playing.values_mut() {
            instance.iter_mut().for_each(|instance| instance.update(cue, presentation));
        }
    }

    /// The lasting cues that have started and not been removed.
    pub fn playing(&self) -> impl Iterator<Item = &Cue> {
        self.playing.values().map(|playing| &playing.cue)
    }

    /// Gives a cue that is playing its new parameters, and tells its handler if it asks for that.
    fn refresh(&mut self, cue: &Cue, presentation: &mut P) {
        let Some(playing) = self.playing.get_mut(&cue.lasting_key()) else { return };
        let earlier = std::mem::replace(&mut playing.cue, cue.clone());
        if cue.is_change_from(&earlier) {
            match &mut playing.instance {
                Some(instance) => instance.changed(cue, &earlier, presentation),
                None => _ = self.handle(cue, presentation, false),
            }
        }
    }

    /// Calls the nearest stateless handler or, if `may_spawn`, makes an instance.
    fn handle(
        &mut self,
        cue: &Cue,
        presentation: &mut P,
        may_spawn: bool,
    ) -> Option<Box<dyn CueInstance<P>>> {
        for tag in self.tags.lineage(cue.tag) {
            let Some(mut handler) = self.handlers.remove(&tag) else { continue };
            while let Kind::Lazy(build) = handler.0 {
                handler = build(presentation);
            }
            match &mut self.handlers.entry(tag).or_insert(handler).0 {
                Kind::Stateless(handle) => {
                    handle(cue, presentation);
                    return None;
                }
                Kind::Instanced(spawn) if may_spawn && cue.phase != CuePhase::Executed => {
                    return Some(spawn(cue, presentation));
                }
                _ => {}
            }
        }
        None
    }
}

impl<P> fmt::Debug for Dispatcher<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dispatcher").field("playing", &self.playing.keys()).finish_non_exhaustive()
    }
}
