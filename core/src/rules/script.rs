//! Scripts as flat code, so that a waiting script is little more than a position.

use super::tables::Line;
use crate::def::{InputEdge, Whom};
use crate::formula::Compiled;
use crate::tag::TagRange;
use crate::{AbilityId, AttributeId, EffectId, Tag, TagQuery};

/// How deep counted loops can nest in one branch of a script.
pub(crate) const MAX_COUNTERS: usize = 4;

/// A place in an ability's code.
pub(crate) type Address = u32;

#[derive(Debug)]
pub(crate) enum Instruction {
    Act(Action),
    Wait(Wait),
    Jump(Address),
    /// Jumps if the test's truth is `on`.
    JumpIf {
        test: Compiled,
        on: bool,
        to: Address,
    },
    SetCounter {
        counter: u8,
        value: Compiled,
    },
    /// Jumps if the counter is 0, and otherwise lowers it.
    CountDown {
        counter: u8,
        exit: Address,
    },
    /// Aims at the target that the counter numbers and raises it, or jumps if there is none.
    NextTarget {
        counter: u8,
        exit: Address,
    },
    /// Starts a task at each branch, and goes on at `next` once all, or in a race one, has joined.
    Fork {
        branches: Vec<Address>,
        race: bool,
        next: Address,
    },
    Join,
    StartTimeline(Timeline),
    Window {
        index: u8,
        open: bool,
    },
    EndTimeline,
    End {
        cancelled: bool,
    },
}

impl Instruction {
    /// Whether it stands for a step as written, which the budget counts, and not for the joints
    /// between steps. Every loop has at least one.
    pub(crate) fn is_step(&self) -> bool {
        !matches!(
            self,
            Self::Jump(_)
                | Self::CountDown { .. }
                | Self::NextTarget { .. }
                | Self::Join
                | Self::Window { .. }
                | Self::EndTimeline
        )
    }
}

#[derive(Debug)]
pub(crate) struct Timeline {
    /// The tags of each window.
    pub(crate) windows: Vec<Vec<Tag>>,
    pub(crate) interrupted_by: Option<TagQuery>,
    /// Where an interruption goes on.
    pub(crate) interrupted: Address,
    /// How many counters the loops around it use. An interruption leaves any others.
    pub(crate) counters: u8,
}

/// A step that takes no time.
#[derive(Debug)]
pub(crate) enum Action {
    Apply {
        effect: EffectId,
        to: Whom,
        level: Option<Compiled>,
        stacks: Option<Compiled>,
        set: Vec<(Tag, Compiled)>,
    },
    Remove {
        which: Removal,
        to: Whom,
        stacks: Option<Compiled>,
    },
    Cue {
        tag: Tag,
        to: Whom,
        magnitude: Compiled,
    },
    AddCue {
        tag: Tag,
        magnitude: Compiled,
    },
    RemoveCue(Tag),
    Send {
        tag: Tag,
        to: Whom,
        magnitude: Compiled,
    },
    Activate {
        ability: AbilityId,
        to: Whom,
        level: Option<Compiled>,
    },
    Assign(Vec<(u8, Compiled)>),
    Commit,
    Call {
        step: u16,
        arguments: Vec<Compiled>,
    },
    FindTargets {
        resolver: Resolver,
        among: TagQuery,
        into: Option<u8>,
    },
}

#[derive(Debug)]
pub(crate) enum Removal {
    Effect(EffectId),
    Tagged(TagQuery),
}

#[derive(Debug)]
pub(crate) enum Resolver {
    All,
    Others,
    Game(u16, Vec<Compiled>),
}

#[derive(Debug)]
pub(crate) enum Wait {
    Delay(Compiled),
    Until(Compiled),
    Event {
        tag: TagRange,
        into: Option<u8>,
    },
    Input {
        edge: InputEdge,
        into: Option<u8>,
    },
    Watch {
        on: Whom,
        condition: Watched,
    },
    /// For the game to confirm targeting; cancelling goes on at this address.
    Confirm {
        cancelled: Address,
    },
    /// For the game's code, which says each time what it waits for.
    Game {
        task: u16,
        arguments: Vec<Compiled>,
    },
}

/// Something about an actor that a script can wait for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Watched {
    Tag {
        tag: TagRange,
        held: bool,
    },
    /// Without a line, any change.
    Attribute {
        attribute: AttributeId,
        line: Option<Line>,
        into: Option<u8>,
    },
    EffectEnded(EffectId),
}
