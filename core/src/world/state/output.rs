//! What a tick reports.

use crate::{ActorId, Cue, CuePhase, Event, Fault, Limit};

const MAX_EVENTS: usize = 1 << 20;
const MAX_CUES: usize = 1 << 15;

/// The events and cues of one tick.
#[derive(Debug)]
pub(crate) struct Output {
    events: Vec<Event>,
    cues: Vec<Cue>,
    has_budget_fault: bool,
}

impl Output {
    pub(crate) fn new() -> Self {
        let (events, cues) = (Vec::with_capacity(512), Vec::with_capacity(64));
        Self { events, cues, has_budget_fault: false }
    }

    #[inline]
    pub(crate) fn events(&self) -> &[Event] {
        &self.events
    }

    #[inline]
    pub(crate) fn cues(&self) -> &[Cue] {
        &self.cues
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.events.clear();
        self.cues.clear();
        self.has_budget_fault = false;
    }

    /// A tick that has filled its list of events has no budget left, and reports no more.
    #[inline]
    pub(crate) fn has_room_for_event(&self) -> bool {
        self.events.len() < MAX_EVENTS
    }

    pub(crate) fn has_room_for_cue(&self) -> bool {
        self.cues.len() < MAX_CUES
    }

    #[inline(always)]
    pub(crate) fn emit(&mut self, event: Event) {
        if self.has_room_for_event() {
            self.events.push(event);
        }
    }

    /// A tick has at most one `budget` fault, and that one is reported even if the list is full.
    #[cold]
    pub(crate) fn fault(&mut self, actor: Option<ActorId>, fault: Fault, limit: Option<Limit>) {
        let event = Event::Fault { actor, fault, limit };
        match fault {
            Fault::Budget if std::mem::replace(&mut self.has_budget_fault, true) => {}
            Fault::Budget => self.events.push(event),
            _ => self.emit(event),
        }
    }

    /// Adds a cue, and the event that points to it.
    #[inline]
    pub(crate) fn raise(&mut self, cue: Cue) {
        self.announce(&cue, self.cues.len());
        self.cues.push(cue);
    }

    /// Lends out the list of cues, to be added to and handed to [`raise_from`](Self::raise_from).
    pub(crate) fn take_cues(&mut self) -> Vec<Cue> {
        std::mem::take(&mut self.cues)
    }

    /// Takes back the list of cues, and raises those from `start` on in a phase.
    pub(crate) fn raise_from(&mut self, mut cues: Vec<Cue>, start: usize, phase: CuePhase) {
        debug_assert!(self.cues.is_empty(), "a cue was raised while the list was lent out");
        for (index, cue) in cues.iter_mut().enumerate().skip(start) {
            cue.phase = phase;
            self.announce(cue, index);
        }
        self.cues = cues;
    }

    #[inline]
    fn announce(&mut self, &Cue { target, tag, phase, .. }: &Cue, index: usize) {
        self.emit(Event::Cue { target, tag, phase, index: index as u32 });
    }
}
