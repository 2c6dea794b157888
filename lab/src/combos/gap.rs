//! From one hit to the next: every way on, the plainest first.
//!
//! A branch is a line of decisions, after which the attacker just holds the stick. Each stroke can
//! be tried on each of its ticks, which makes another branch. Far too many exist, so they are taken
//! in the order of how fiddly they are, until an allowance of ticks is used up.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use hitstop_core::Num;
use hitstop_fighter::{MovePhase, Stance};

use super::bout::{ATTACKER, Bout, DEFENDER, Moment, Score};
use super::repertoire::Stroke;
use super::situation::Fingerprinter;

/// The longest that a branch is followed in a combo,
const MAX_WAIT_TICKS: usize = 1200;
/// and before one, where nothing else would end it.
const MAX_OPENING_WAIT_TICKS: usize = 120;
/// The ticks between the tries of [`Timing::Coarse`].
const STRIDE: usize = 4;
/// An attack that has no more ticks than this to choose from gets them all at that timing.
const BRIEF_TICKS: usize = 12;
/// What an attack adds to the fiddliness of the decisions that come before it has hit.
const WHIFF_COST: u32 = 2;

/// A way to the next hit.
#[derive(Clone)]
pub(super) struct Landing {
    pub inputs: Vec<u16>,
    pub score: Score,
    pub fingerprint: u64,
    pub stances: [Stance; 2],
    pub distance: Num,
    pub heights: [Num; 2],
}

pub(super) struct Outlets {
    /// Each situation once, the plainest first.
    pub landings: Vec<Landing>,
    /// Whether there are no others.
    pub is_complete: bool,
}

/// When a stroke is tried. Its number is how fiddly that is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Timing {
    /// As soon as it works, and as soon as the attacker is free.
    Prompt = 1,
    Coarse,
    Exact,
}

struct Branch {
    inputs: Vec<u16>,
    held: u16,
    cost: u32,
    /// What comes of holding on.
    course: Vec<Tick>,
    /// For each stroke, the first tick on which it works.
    earliest: Vec<Option<usize>>,
}

/// How things stand after one tick of holding on.
#[derive(Clone, Copy)]
struct Tick {
    fingerprint: u64,
    is_frozen: bool,
    /// Whether the attacker has just become free, left the ground or landed.
    is_landmark: bool,
    is_down: bool,
}

/// Searches from where `bout` stands with `held` down. It leaves `bout` anywhere.
pub(super) fn search(bout: &mut Bout<'_>, held: u16, allowance: u64) -> Outlets {
    let start = bout.moment();
    let mut gap = Gap {
        deadline: bout.work().saturating_add(allowance),
        max_wait: if bout.score().hits == 0 { MAX_OPENING_WAIT_TICKS } else { MAX_WAIT_TICKS },
        bout,
        start,
        fork: Moment::default(),
        fingerprinter: Fingerprinter::default(),
        branches: Vec::new(),
        queue: BinaryHeap::new(),
        seen: HashMap::new(),
        landed: HashSet::new(),
        outlets: Outlets { landings: Vec::new(), is_complete: true },
    };
    gap.add_branch(Vec::new(), held, 0);
    while let Some(Reverse((_, branch, timing))) = gap.queue.pop() {
        if gap.bout.work() >= gap.deadline {
            gap.outlets.is_complete = false;
            break;
        }
        gap.explore(branch, timing);
    }
    gap.outlets
}

struct Gap<'a, 'b> {
    bout: &'a mut Bout<'b>,
    deadline: u64,
    max_wait: usize,
    start: Moment,
    /// Where the strokes are being tried from.
    fork: Moment,
    fingerprinter: Fingerprinter,
    branches: Vec<Branch>,
    /// By fiddliness, and then by age.
    queue: BinaryHeap<Reverse<(u32, usize, Timing)>>,
    /// The plainest way so far to each situation, with what is held in it.
    seen: HashMap<(u64, u16), u32>,
    landed: HashSet<u64>,
    outlets: Outlets,
}

impl Gap<'_, '_> {
    fn add_branch(&mut self, inputs: Vec<u16>, held: u16, cost: u32) {
        self.queue.push(Reverse((
            cost + Timing::Prompt as u32,
            self.branches.len(),
            Timing::Prompt,
        )));
        self.branches.push(Branch { inputs, held, cost, course: Vec::new(), earliest: Vec::new() });
    }

    /// Whether no branch has come to this as plainly.
    fn claim(&mut self, fingerprint: u64, held: u16, cost: u32) -> bool {
        let least = self.seen.entry((fingerprint, held)).or_insert(u32::MAX);
        cost < std::mem::replace(least, cost.min(*least))
    }

    /// Walks along a branch, and tries the strokes that are due under `timing`.
    fn explore(&mut self, id: usize, timing: Timing) {
        let strokes = &self.bout.venue.repertoire.strokes;
        self.bout.restore(&self.start);
        self.bout.play(&self.branches[id].inputs);
        if timing == Timing::Prompt {
            self.bout.save(&mut self.fork);
            self.branches[id].course = self.hold_on(id);
            self.branches[id].earliest = vec![None; strokes.len()];
            self.bout.restore(&self.fork);
        }
        for at in 0..self.branches[id].course.len() {
            // The first branch's prompt strokes are the plain links and cancels, and never skipped.
            if self.bout.work() >= self.deadline && (id, timing) != (0, Timing::Prompt) {
                self.outlets.is_complete = false;
                return;
            }
            let mut is_saved = false;
            for (place, stroke) in strokes.iter().enumerate() {
                if self.branches[id].timing(place, stroke, at) == Some(timing) {
                    if !std::mem::replace(&mut is_saved, true) {
                        self.bout.save(&mut self.fork);
                    }
                    if self.attempt(id, stroke, at, timing) {
                        self.branches[id].earliest[place].get_or_insert(at);
                    }
                    self.bout.restore(&self.fork);
                }
            }
            self.bout.step(self.branches[id].held);
        }
        let next = match timing {
            Timing::Prompt => Timing::Coarse,
            Timing::Coarse => Timing::Exact,
            Timing::Exact => return,
        };
        if self.branches[id].earliest.iter().any(Option::is_some) {
            self.queue.push(Reverse((self.branches[id].cost + next as u32, id, next)));
        }
    }

    /// Follows a branch until it hits, is too late, or joins another.
    fn hold_on(&mut self, id: usize) -> Vec<Tick> {
        let Branch { held, cost, .. } = self.branches[id];
        let mut course = Vec::new();
        let footing = |bout: &Bout<'_>| {
            let attacker = bout.game().body(ATTACKER);
            (attacker.can_act(), attacker.stance() == Stance::Airborne)
        };
        while course.len() < self.max_wait {
            let before = footing(self.bout);
            let has_hit = self.bout.step(held);
            let game = self.bout.game();
            let fingerprint = self.fingerprinter.whole(game);
            course.push(Tick {
                fingerprint,
                is_frozen: game.body(ATTACKER).is_frozen(),
                is_landmark: footing(self.bout) != before,
                is_down: game.body(DEFENDER).stance() == Stance::Down,
            });
            if has_hit {
                self.land(self.branches[id].way_to(course.len()));
            }
            if has_hit || self.bout.score().is_over || !self.claim(fingerprint, held, cost) {
                return course;
            }
        }
        self.outlets.is_complete = false;
        course
    }

    /// Plays a stroke on tick `at` of a branch, and says whether it worked.
    fn attempt(&mut self, id: usize, stroke: &Stroke, at: usize, timing: Timing) -> bool {
        let has_hit = self.bout.play(&stroke.inputs);
        let is_too_late = self.bout.score().is_over && !has_hit;
        if is_too_late || stroke.starts.is_some_and(|wanted| !self.bout.has_started(wanted)) {
            return false;
        }
        let (branch, fingerprint) =
            (&self.branches[id], self.fingerprinter.whole(self.bout.game()));
        // A move that is let go of may take a tick to notice.
        let lets_go = stroke.inputs[..] == [self.bout.venue.repertoire.rest]
            && self.bout.game().body(ATTACKER).current_move().is_some();
        if stroke.starts.is_none() && !lets_go && fingerprint == branch.course[at].fingerprint {
            return false;
        }
        let mut inputs = branch.way_to(at);
        inputs.extend(&stroke.inputs);
        let cost = branch.cost + timing as u32 + u32::from(branch.course[at].is_down);
        let cost = cost + WHIFF_COST * u32::from(stroke.attacks);
        if has_hit {
            self.land(inputs);
        } else if self.claim(fingerprint, stroke.then, cost) {
            if stroke.attacks {
                self.follow_attack(&inputs, stroke.then);
            }
            self.add_branch(inputs, stroke.then, cost);
        }
        true
    }

    /// Sees at once whether an attack hits, which is all that most are good for.
    fn follow_attack(&mut self, inputs: &[u16], held: u16) {
        for waited in 1..=self.max_wait {
            if self.bout.step(held) {
                return self.land([inputs, &vec![held; waited]].concat());
            }
            let game = self.bout.game();
            let is_spent = game.body(ATTACKER).phase().is_none_or(|now| now == MovePhase::Recovery);
            if self.bout.score().is_over || (is_spent && game.projectiles().next().is_none()) {
                return;
            }
        }
    }

    fn land(&mut self, inputs: Vec<u16>) {
        let held = self.bout.venue.repertoire.held_after(&inputs);
        let fingerprint = self.fingerprinter.whole(self.bout.game()) ^ u64::from(held);
        if !self.landed.insert(fingerprint) {
            return;
        }
        let bodies = [ATTACKER, DEFENDER].map(|player| self.bout.game().body(player));
        let [own, other] = bodies.map(|body| body.position());
        self.outlets.landings.push(Landing {
            inputs,
            score: self.bout.score(),
            fingerprint,
            stances: bodies.map(|body| body.stance()),
            distance: (own.x - other.x).abs(),
            heights: [own.y, other.y],
        });
    }
}

impl Branch {
    fn way_to(&self, tick: usize) -> Vec<u16> {
        self.inputs.iter().copied().chain(std::iter::repeat_n(self.held, tick)).collect()
    }

    /// Under which timing a stroke is tried on tick `at`, if it is worth trying at all.
    fn timing(&self, place: usize, stroke: &Stroke, at: usize) -> Option<Timing> {
        let last = self.course.get(at + stroke.inputs.len() - 1);
        // What is pressed in hitstop starts no sooner than what is pressed right after it.
        if last.is_some_and(|tick| tick.is_frozen) || stroke.inputs[..] == [self.held] {
            return None;
        }
        Some(match self.earliest[place] {
            Some(earliest) if at > earliest && !last.is_some_and(|tick| tick.is_landmark) => {
                let is_brief = self.course.len() - earliest <= BRIEF_TICKS && stroke.attacks;
                let is_due = is_brief || (at - earliest).is_multiple_of(STRIDE);
                if is_due { Timing::Coarse } else { Timing::Exact }
            }
            _ => Timing::Prompt,
        })
    }
}
