//! All the combos from one starter, as a tree of hits.
//!
//! It grows in sweeps from the first hit down. Each sweep has twice the ticks of the one before,
//! and shares them out by rank, so the most promising hits are searched in depth and many others
//! for their plain links. On a small move set it runs out of things to try.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use hitstop_core::Num;

use super::bout::{Bout, Moment, Score, Venue};
use super::gap::{self, Landing};
use super::loops::{Loop, Prover, Verdict};

/// The most ways of landing the first hit that are kept.
const MAX_OPENINGS: usize = 48;
/// The fewest ticks that the search from a hit gets.
const MIN_ALLOWANCE: u64 = 400;
/// A hit is searched again only for this many times the ticks that it had.
const GROWTH: u64 = 4;
/// This many hits get the whole of a sweep's allowance, as many again get half, then a third.
const TIER: usize = 6;
/// How many hits deep the first sweep goes.
const FIRST_DEPTH: usize = 12;
/// The most hits in one round of a loop.
const MAX_LOOP_HITS: usize = 16;
/// Trying loops may take this many times the effort, on top of it.
const PROOF_SHARE: u64 = 2;
/// Bodies within this many units of where others were count as in a like place.
const GRAIN: i32 = 12;

/// What a tree has yielded.
pub(super) struct Harvest {
    /// The inputs of the most damaging combo.
    pub best: Option<Vec<u16>>,
    /// None has all the moves of another.
    pub infinites: Vec<Loop>,
    /// Whether every way on from the openings was tried, and every loop decided.
    pub is_complete: bool,
}

struct Node {
    parent: Option<usize>,
    landing: Landing,
    /// The state at the hit, once it has been searched from.
    moment: Option<Moment>,
    allowance: u64,
    is_complete: bool,
}

pub(super) struct Tree<'a> {
    bout: Bout<'a>,
    start: Moment,
    nodes: Vec<Node>,
    /// The nodes that may lead on, by their depth.
    layers: Vec<Vec<usize>>,
    seen: HashSet<(u64, Num)>,
    prover: Prover,
    infinites: Vec<Loop>,
    has_undecided_loop: bool,
    effort: u64,
    /// The ticks that went on trying loops.
    proof_work: u64,
}

impl<'a> Tree<'a> {
    pub(super) fn new(venue: &'a Venue, openings: Vec<Landing>, effort: u64) -> Self {
        let bout = Bout::new(venue);
        let mut tree = Self {
            start: bout.moment(),
            bout,
            nodes: Vec::new(),
            layers: Vec::new(),
            seen: HashSet::new(),
            prover: Prover::default(),
            infinites: Vec::new(),
            has_undecided_loop: false,
            effort,
            proof_work: 0,
        };
        openings.into_iter().for_each(|landing| tree.add(None, landing, 0));
        if !tree.layers.is_empty() {
            tree.layers[0] = tree.ranked(0);
            tree.layers[0].truncate(MAX_OPENINGS);
        }
        tree
    }

    pub(super) fn grow(mut self) -> Harvest {
        let mut sweep = 0;
        while !self.is_complete() && self.ticks_left() > 0 && sweep < u32::BITS {
            self.sweep(MIN_ALLOWANCE << sweep, FIRST_DEPTH << sweep.min(16));
            sweep += 1;
        }
        let is_complete = self.is_complete() && !self.has_undecided_loop;
        Harvest { best: self.best(), infinites: self.infinites, is_complete }
    }

    fn ticks_left(&self) -> u64 {
        self.effort.saturating_sub(self.bout.work() - self.proof_work)
    }

    fn is_complete(&self) -> bool {
        self.layers.iter().flatten().all(|&id| self.nodes[id].is_complete)
    }

    fn sweep(&mut self, most: u64, max_depth: usize) {
        let mut depth = 0;
        while depth < self.layers.len().min(max_depth) {
            for (rank, id) in self.ranked(depth).into_iter().enumerate() {
                let (node, allowance) =
                    (&self.nodes[id], most * boost(depth, rank) / (1 + rank / TIER) as u64);
                let left = self.ticks_left();
                if allowance < MIN_ALLOWANCE || left == 0 {
                    break;
                }
                if !node.is_complete && allowance >= node.allowance * GROWTH {
                    self.expand(id, depth, allowance.min(left));
                }
            }
            depth += 1;
        }
    }

    /// A layer, best first. Damage alone would favour the moves that end combos, so the moves take
    /// turns, and each offers hits in unlike places before it offers like ones.
    fn ranked(&self, depth: usize) -> Vec<usize> {
        let landing = |id: usize| &self.nodes[id].landing;
        let kind = |id: usize| {
            let Landing { score, stances, .. } = landing(id);
            (score.last_move, score.spent, stances.map(|stance| stance as u8))
        };
        let place = |id: usize| {
            let Landing { distance, heights: [own, other], .. } = landing(id);
            (kind(id), [distance, own, other].map(|length| length.to_i32() / GRAIN))
        };
        let mut ids = self.layers[depth].clone();
        ids.sort_by_key(|&id| (Reverse(landing(id).score.damage), id));
        in_turns(in_turns(ids, place), kind)
    }

    fn expand(&mut self, id: usize, depth: usize, allowance: u64) {
        self.go_to(id);
        self.nodes[id].moment.get_or_insert_with(|| self.bout.moment());
        let held = self.bout.venue.repertoire.held_after(&self.nodes[id].landing.inputs);
        let outlets = gap::search(&mut self.bout, held, allowance);
        (self.nodes[id].allowance, self.nodes[id].is_complete) = (allowance, outlets.is_complete);
        outlets.landings.into_iter().for_each(|landing| self.add(Some(id), landing, depth + 1));
    }

    fn add(&mut self, parent: Option<usize>, landing: Landing, depth: usize) {
        if !self.seen.insert((landing.fingerprint, landing.score.spent)) {
            return;
        }
        let (id, is_over) = (self.nodes.len(), landing.score.is_over);
        self.nodes.push(Node { parent, landing, moment: None, allowance: 0, is_complete: false });
        if !is_over && !self.closes_infinite(id) {
            self.layers.resize_with(self.layers.len().max(depth + 1), Vec::new);
            self.layers[depth].push(id);
        }
    }

    /// Tries the way from each earlier hit of the same kind to this one as a loop.
    fn closes_infinite(&mut self, id: usize) -> bool {
        let way: Vec<_> = self.ancestry(id).take(MAX_LOOP_HITS + 1).collect();
        for hits in 1..way.len() {
            let [now, then] = [id, way[hits]].map(|id| &self.nodes[id].landing);
            if (now.score.last_move, now.stances) != (then.score.last_move, then.stances) {
                continue;
            }
            let round = way[..hits].iter().rev().map(|&id| &self.nodes[id].landing);
            let candidate = Loop {
                opening: self.inputs(way[hits]),
                round: round.clone().flat_map(|landing| &landing.inputs).copied().collect(),
                moves: round.map(|landing| landing.score.last_move).collect(),
            };
            if self.infinites.iter().any(|known| known.moves.is_subset(&candidate.moves)) {
                return true;
            }
            if self.proof_work / PROOF_SHARE > self.effort {
                self.has_undecided_loop = true;
                return false;
            }
            let before = self.bout.work();
            self.go_to(id);
            let verdict = self.prover.judge(&mut self.bout, &candidate);
            self.proof_work += self.bout.work() - before;
            match verdict {
                Verdict::Infinite => {
                    self.infinites.retain(|known| !candidate.moves.is_subset(&known.moves));
                    self.infinites.push(candidate);
                    return true;
                }
                Verdict::Fades(score) => self.add_tail(id, &candidate.round, score),
                Verdict::Undecided(score) => {
                    self.has_undecided_loop = true;
                    self.add_tail(id, &candidate.round, score);
                }
            }
        }
        false
    }

    /// Keeps all the rounds of a loop that fades as one long hit, since no sweep may go that deep.
    fn add_tail(&mut self, id: usize, round: &[u16], score: Score) {
        let last = &self.nodes[id].landing;
        if score.hits > last.score.hits {
            let ticks = (score.length - last.score.ticks) as usize;
            let inputs = round.iter().copied().cycle().take(ticks).collect();
            let landing = Landing { inputs, score, ..last.clone() };
            let parent = Some(id);
            self.nodes.push(Node {
                parent,
                landing,
                moment: None,
                allowance: 0,
                is_complete: true,
            });
        }
    }

    /// The most damaging combo that holds however the defender presses; of equals, the plainest.
    fn best(&self) -> Option<Vec<u16>> {
        let mut ids: Vec<_> = (0..self.nodes.len()).collect();
        ids.sort_by_key(|&id| {
            let Score { damage, spent, hits, length, .. } = self.nodes[id].landing.score;
            (Reverse(damage), spent, hits, length)
        });
        ids.into_iter().find_map(|id| {
            let score = self.nodes[id].landing.score;
            let mut inputs = self.inputs(id);
            inputs.truncate(score.length as usize);
            self.holds(&inputs, score).then(|| self.tidied(inputs, score))
        })
    }

    fn holds(&self, inputs: &[u16], wanted: Score) -> bool {
        let venue = self.bout.venue;
        [Default::default()].into_iter().chain(venue.other_habits()).all(|habit| {
            let mut bout = Bout::against(venue, habit);
            bout.play(inputs);
            let sum = |it: Score| (it.starter, it.hits, it.damage, it.spent, it.ticks - it.length);
            sum(bout.score()) == sum(Score { ticks: wanted.length, ..wanted })
        })
    }

    /// Takes out the charging that the combo has no use for.
    fn tidied(&self, mut inputs: Vec<u16>, score: Score) -> Vec<u16> {
        let repertoire = &self.bout.venue.repertoire;
        if let Some(rest) = inputs.strip_prefix(&repertoire.opening_charge()[..])
            && self.holds(rest, score)
        {
            inputs = rest.to_vec();
        }
        let relaxed: Vec<_> = inputs.iter().map(|&input| repertoire.relaxed(input)).collect();
        // The charge is needed up to some move, if at all.
        let changes = (0..inputs.len()).filter(|&at| at == 0 || inputs[at] != inputs[at - 1]);
        let mut candidates = changes.map(|at| [&inputs[..at], &relaxed[at..]].concat());
        candidates.find(|candidate| self.holds(candidate, score)).unwrap_or_else(|| inputs.clone())
    }

    fn go_to(&mut self, id: usize) {
        let node = &self.nodes[id];
        if let Some(moment) = &node.moment {
            return self.bout.restore(moment);
        }
        let before = node.parent.and_then(|parent| self.nodes[parent].moment.as_ref());
        self.bout.restore(before.unwrap_or(&self.start));
        self.bout.play(&node.landing.inputs);
    }

    fn inputs(&self, id: usize) -> Vec<u16> {
        let way: Vec<_> = self.ancestry(id).collect();
        way.iter().rev().flat_map(|&id| &self.nodes[id].landing.inputs).copied().collect()
    }

    fn ancestry(&self, id: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(id), |&id| self.nodes[id].parent)
    }
}

/// Most loops show within a hit or two of some starter, but may need exact footwork. So the first
/// hits get several times their share.
fn boost(depth: usize, rank: usize) -> u64 {
    match (depth, rank) {
        (0, 0) => 32,
        (0 | 1, ..TIER) => 4,
        _ => 1,
    }
}

/// The first of each group, then the second of each, and so on, otherwise in the same order.
fn in_turns<K: Hash + Eq>(ids: Vec<usize>, group: impl Fn(usize) -> K) -> Vec<usize> {
    let mut counts: HashMap<K, usize> = HashMap::new();
    let turn = |id| (*counts.entry(group(id)).and_modify(|count| *count += 1).or_default(), id);
    let mut turns: Vec<_> = ids.into_iter().map(turn).collect();
    turns.sort_by_key(|&(turn, _)| turn);
    turns.into_iter().map(|(_, id)| id).collect()
}
