//! Raising cues.

use crate::rules::tables::EffectCue;
use crate::serial::{CueSerial, RunSerial};
use crate::spec::Details;
use crate::world::access::Updater;
use crate::world::evaluator::cue::CueParts;
use crate::world::evaluator::formula::Tally;
use crate::world::fuel;
use crate::world::state::actors::Slot;
use crate::world::state::records::{Instance, ManualCue};
use crate::{AttributeId, Cue, CueParams, CuePhase, Limit};

impl Updater<'_> {
    pub(crate) fn set_suppressed(&mut self, slot: Slot, suppress: bool) {
        if self.actor(slot).head.suppress_cues.get() == suppress {
            return;
        }
        self.edit(slot).head.suppress_cues = false.into();
        let phase = if suppress { CuePhase::Removed } else { CuePhase::WhileActive };
        let mut cues = self.output().take_cues();
        let start = cues.len();
        self.evaluator().lasting_cues_of(slot, &mut cues);
        self.output().raise_from(cues, start, phase);
        self.edit(slot).head.suppress_cues = suppress.into();
    }

    pub(crate) fn add_manual_cue(
        &mut self,
        slot: Slot,
        cue: CueParams,
        run: RunSerial,
    ) -> Option<CueSerial> {
        let CueParams { tag, source, magnitude, context } = cue;
        if tag.index() >= self.sizes().tags {
            return None;
        }
        let serial = self.new_serial::<ManualCue>(slot).ok()?;
        self.edit(slot).cues.push(ManualCue {
            serial,
            run,
            source,
            tag,
            padding: 0,
            magnitude,
            context,
        });
        self.switch_cue(slot, cue.into(), true);
        Some(serial)
    }

    pub(crate) fn remove_manual_cues(&mut self, slot: Slot, which: impl Fn(&ManualCue) -> bool) {
        while let Some(place) = self.actor(slot).cues.place_of(&which) {
            let cue = self.edit(slot).cues.remove(place);
            self.switch_cue(slot, (&cue).into(), false);
        }
    }

    /// Reports that a lasting cue has started or stopped. The state already shows it so.
    pub(super) fn switch_cue(&mut self, slot: Slot, parts: CueParts, on: bool) {
        let rules = self.rules;
        let (actor, CueParams { tag, source, .. }) = (self.actor(slot), parts.params);
        let has_it = |held: &&Instance| held.has_cue(rules, tag, source);
        let manual = actor.cues.iter().filter(|cue| cue.tag == tag && cue.source == source).count();
        let twins = (actor.uninhibited().filter(has_it).count() + manual) as u32;
        self.charge(fuel::CUE_TWIN_TEST * (actor.instances.len() + actor.cues.len()));
        // Twins are numbered from 0 without gaps, so the highest number comes and goes.
        if on {
            self.raise_numbered(slot, CuePhase::Active, &parts, twins - 1);
            self.raise_numbered(slot, CuePhase::WhileActive, &parts, twins - 1);
        } else {
            self.raise_numbered(slot, CuePhase::Removed, &parts, twins);
        }
    }

    /// Raises anew those of an instance's lasting cues that update, and that `which` picks.
    pub(crate) fn update_cues(
        &mut self,
        slot: Slot,
        instance: &Instance,
        which: impl Fn(&EffectCue) -> bool,
    ) {
        let rules = self.rules;
        let effect = &rules.effects[instance.effect.index()];
        for cue in
            effect.cues.iter().filter(|cue| cue.updates && !instance.inhibited.get() && which(cue))
        {
            let (actor, mut tally) = (self.actor(slot), Tally::default());
            let is_older_twin = |held: &&Instance| {
                held.serial < instance.serial && held.has_cue(rules, cue.tag, instance.cue_source())
            };
            let ordinal = actor.uninhibited().filter(is_older_twin).count() as u32;
            let details = actor.details_of(instance.serial).unwrap_or(Details::EMPTY);
            let parts = self.evaluator().lasting_parts(slot, cue, instance, details, &mut tally);
            let search = fuel::CUE_TWIN_TEST * actor.instances.len()
                + fuel::CUE_MODIFIER * effect.held.len();
            if self.try_charge(slot, tally.fuel + search).is_ok() {
                self.raise_numbered(slot, CuePhase::WhileActive, &parts, ordinal);
            }
        }
    }

    /// Updates the cues whose magnitude follows other values, now that `attribute` has changed.
    pub(crate) fn update_live_cues(&mut self, slot: Slot, attribute: AttributeId) {
        self.charge(fuel::READER_INSTANCE * self.actor(slot).instances.len());
        for place in self.actor(slot).instances.places() {
            let instance = self.actor(slot).instances[place];
            if self.rules.effects[instance.effect.index()].follows {
                self.update_cues(slot, &instance, |cue| cue.attribute == Some(attribute));
            }
        }
    }

    pub(crate) fn raise(&mut self, slot: Slot, phase: CuePhase, parts: CueParts) {
        self.raise_numbered(slot, phase, &parts, 0);
    }

    fn raise_numbered(&mut self, slot: Slot, phase: CuePhase, parts: &CueParts, ordinal: u32) {
        if self.evaluator().is_silent(slot) {
            return;
        }
        if !self.output().has_room_for_cue() {
            self.exceeded(slot, Limit::Output);
            return;
        }
        let cue = Cue { ordinal, ..self.evaluator().build_cue(slot, phase, parts) };
        let tags = |actor| self.actors().remembered(actor).map_or(0, |actor| actor.tags.len());
        self.charge(fuel::CUE + fuel::CUE_TAG * (tags(cue.target) + tags(parts.params.source)));
        self.output().raise(cue);
    }
}
