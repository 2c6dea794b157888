use super::{Formula, Query};
use crate::{Num, definition, keywords};

definition! {
    /// One step of a script: exactly one action, and the options that go with it.
    pub struct Step {
        /// Action: apply this effect. Options: `to`, `level`, `stacks`, `set`.
        opt apply: String,
        /// Action: remove every instance of this effect, whole or `stacks` of each. Options: `to`, `stacks`.
        opt remove: String,
        /// Action: remove the effects whose asset and granted tags satisfy this. Options: `to`, `stacks`.
        opt remove_tagged: Query,
        /// Action: raise this one-shot cue. Options: `to`, `magnitude`.
        opt cue: String,
        /// Action: start this lasting cue on the owner, until the ability ends. Option: `magnitude`.
        opt add_cue: String,
        /// Action: stop a cue that `add_cue` started.
        opt remove_cue: String,
        /// Action: send this gameplay event. Options: `to`, `magnitude`.
        opt send: String,
        /// Action: start another of the owner's abilities. Options: `to` (its target), `level`.
        opt activate: String,
        /// Action: set variables. Every formula is read before any is written.
        map assign: Formula,
        /// Action: apply cooldown and cost, or cancel the ability if either check now fails.
        val commit: bool,
        /// Action: end the ability.
        val end: bool,
        /// Action: cancel the ability.
        val cancel: bool,
        /// Action: run a step or a task that the game registered. Option: `with`.
        opt call: String,
        /// Action: run `then` if this is true, and `otherwise` if not.
        opt when: Formula,
        /// Action: run these steps again and again. Options: `times`, `until`.
        opt repeat: Vec<Step>,
        /// Action: run these steps with each target that `wait_targets` found.
        opt for_each_target: Vec<Step>,
        /// Action: run these lists of steps side by side until all have finished.
        opt together: Vec<Vec<Step>>,
        /// Action: run these lists of steps side by side until one has finished.
        opt race: Vec<Vec<Step>>,
        /// Action: wait this long on the owner's clock; at least one tick.
        opt wait: Formula,
        /// Action: wait until this is true, tested now and then once a tick.
        opt wait_until: Formula,
        /// Action: wait for this gameplay event or a descendant. Option: `into` (its magnitude).
        opt wait_event: String,
        /// Action: wait for the ability's input. Option: `into` (the ticks held, or waited for a press).
        opt wait_input: InputEdge,
        /// Action: wait until this tag is held. Option: `on`.
        opt wait_tag_gained: String,
        /// Action: wait until this tag is not held. Option: `on`.
        opt wait_tag_lost: String,
        /// Action: wait for this attribute to change, or to be past a line. Options: `on`,
        /// `falls_to`, `rises_to`, `into` (its value).
        opt wait_attribute: String,
        /// Action: wait until no instance of this effect is left. Option: `on`.
        opt wait_effect_ended: String,
        /// Action: find targets with "all", "others" or a resolver that the game registered.
        /// Options: `with`, `among`, `confirm`, `into` (how many), `then`, `otherwise` (cancelled).
        opt wait_targets: String,
        /// Action: play a timeline. Options: `then` (completed), `otherwise` (interrupted).
        opt timeline: Timeline,
        /// Whom the action is for; by default the target.
        opt to: Whom => Whom::Target,
        /// Whom a wait watches; by default the owner. Anyone else is tested once a tick.
        opt on: Whom => Whom::Owner,
        /// The level; by default the ability's.
        opt level: Formula,
        /// A number of stacks.
        opt stacks: Formula,
        /// Caller values, by tag.
        map set: Formula,
        /// The magnitude of a cue or an event.
        opt magnitude: Formula,
        /// Arguments for the game's code, by name.
        map with: Formula,
        /// Steps for the usual outcome.
        list then: Step,
        /// Steps for the other outcome. Without them, an interrupted timeline or cancelled
        /// targeting cancels the ability.
        opt otherwise: Vec<Step>,
        /// How many rounds at most.
        opt times: Formula,
        /// Stop once this is true, tested before each round.
        opt until: Formula,
        /// The variable that gets the wait's result.
        opt into: String,
        /// Wait until the attribute is at or below this.
        opt falls_to: Num,
        /// Wait until the attribute is at or above this.
        opt rises_to: Num,
        /// Keep only the targets whose tags satisfy this.
        opt among: Query => Query::new(),
        /// Find the targets only once the game confirms.
        val confirm: bool,
    }
}

keywords! {
    /// One of the actors in an ability's run.
    pub enum Whom {
        /// The ability's target, which is the owner if none was given.
        Target = "target",
        /// The owner.
        Owner = "self",
        /// The source of the last event that the ability heard, or else the owner.
        Instigator = "instigator",
    }
}

keywords! {
    /// A change of an input bit.
    pub enum InputEdge {
        /// It goes down.
        Press = "press",
        /// It is up.
        Release = "release",
    }
}

definition! {
    /// Frames with windows and notifies. Frame 1 is the tick on which it starts. An actor plays
    /// one at a time, so starting another interrupts it.
    pub struct Timeline {
        /// How many frames it has. It completes on the tick after the last.
        val frames: u32,
        /// Ranges of frames in which the owner holds tags.
        list windows: Window,
        /// Steps to run on given frames.
        list notifies: Notify,
        /// It is interrupted when the owner's tags satisfy this.
        opt interrupted_by: Query,
    }
}

definition! {
    /// A range of a timeline's frames.
    pub struct Window {
        /// The first and the last frame.
        val frames: [u32; 2],
        /// Tags that the owner holds on those frames.
        set tags: String,
    }
}

definition! {
    /// Steps to run on one frame of a timeline.
    pub struct Notify {
        /// The frame.
        val frame: u32,
        /// The steps, which cannot wait.
        list steps: Step,
    }
}
