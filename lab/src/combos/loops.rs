//! Deciding whether anything but the KO would end a loop.
//!
//! Lasting long is not enough, since a slow decay or a cheap cost lasts long too. The loop is
//! played on a defender whose health is refilled, until everything but the attributes comes round
//! again. Then each attribute that is still moving, such as the combo count or the meter, is moved
//! on by a great many rounds, and the loop must hold there too.

use std::collections::{BTreeSet, HashMap, HashSet};

use hitstop_core::{AbilityId, ActorId, AttributeId, Num};
use xxhash_rust::xxh3::xxh3_64;

use super::bout::{ATTACKER, Bout, DEFENDER, Score};
use super::situation::{Fingerprinter, attributes};

/// The fewest rounds that an infinite is played for, which gives chance its chances.
const MIN_ROUNDS: u32 = 256;
/// The rounds that it is played for against each of the defender's other habits.
const HABIT_ROUNDS: u32 = 16;
/// A loop that has not come round in this many ticks, an hour at 60 a second, is judged by whether
/// the bodies keep their distance.
const MAX_TICKS: u32 = 216_000;
/// How many periods the attributes are moved on by.
const LEAPS: [i32; 2] = [1_000, 1_000_000];
/// The rounds that must hold after a leap.
const LEAP_ROUNDS: u32 = 8;

/// Inputs that can be repeated, and those that lead up to them.
#[derive(Clone, Debug)]
pub(super) struct Loop {
    pub opening: Vec<u16>,
    pub round: Vec<u16>,
    /// What hits in a round.
    pub moves: BTreeSet<AbilityId>,
}

/// Each but the first has the score that repeating the loop comes to.
pub(super) enum Verdict {
    Infinite,
    Fades(Score),
    /// The bodies were still drifting at the limit.
    Undecided(Score),
}

#[derive(Default)]
pub(super) struct Prover {
    fingerprinter: Fingerprinter,
    /// The shapes from which a round's inputs are known to fade.
    fading: HashSet<(u64, u64)>,
}

impl Prover {
    /// Judges a loop whose first round `bout` has just played, and leaves `bout` anywhere.
    pub(super) fn judge(&mut self, bout: &mut Bout<'_>, candidate: &Loop) -> Verdict {
        let (start, round) = (bout.moment(), &candidate.round[..]);
        let bytes: Vec<_> = round.iter().flat_map(|input| input.to_le_bytes()).collect();
        let (inputs, mut shapes) = (xxh3_64(&bytes), Vec::new());
        let verdict = loop {
            let shape = self.fingerprinter.shape(bout.game());
            if self.fading.contains(&(inputs, shape)) && shapes.is_empty() {
                return Verdict::Fades(bout.score());
            }
            shapes.push(shape);
            let has_hit = bout.play(round);
            let score = bout.score();
            if score.is_knockout || shapes.len() == MIN_ROUNDS as usize {
                bout.restore(&start);
                break match self.endures(bout, round) {
                    Some(true) if holds_against_every_habit(bout, candidate) => Verdict::Infinite,
                    Some(_) => Verdict::Fades(score),
                    None => Verdict::Undecided(score),
                };
            }
            if score.is_over || !has_hit {
                break Verdict::Fades(score);
            }
        };
        // One that drops at once may yet hold with other attributes, and is cheap to try again.
        if shapes.len() > 1 && !matches!(verdict, Verdict::Infinite) {
            self.fading.extend(shapes.into_iter().map(|shape| (inputs, shape)));
        }
        verdict
    }

    /// Whether it would go on for ever but for the KO, unless that cannot be told.
    fn endures(&mut self, bout: &mut Bout<'_>, round: &[u16]) -> Option<bool> {
        let deadline = bout.score().ticks.saturating_add(MAX_TICKS);
        let mut last_seen = HashMap::new();
        let mut rounds = 0;
        let period = loop {
            let before = spacing(bout);
            if !survives(bout, round, 1) {
                return Some(bout.score().is_knockout);
            }
            rounds += 1;
            match last_seen.insert(self.fingerprinter.shape(bout.game()), rounds) {
                Some(earlier) if rounds >= MIN_ROUNDS => break rounds - earlier,
                _ if bout.score().ticks < deadline => {}
                _ if spacing(bout) == before => break 1,
                _ => return None,
            }
        };
        let before = bases(bout);
        let holds = survives(bout, round, period) && holds_after_leaps(bout, round, &before);
        Some(holds || bout.score().is_knockout)
    }
}

/// Plays rounds on a defender who is healed before every tick, and says whether each one hit.
fn survives(bout: &mut Bout<'_>, round: &[u16], rounds: u32) -> bool {
    let health = bout.game().kit().rules().attribute("Health");
    (0..rounds).all(|_| {
        let hits = bout.score().hits;
        let lasts = round.iter().all(|&input| {
            let defender = bout.game().body(DEFENDER);
            let (actor, full) = (defender.actor(), defender.max_health());
            if let Some(health) = health.filter(|_| defender.health() < full) {
                bout.game_mut().world_mut().set_base(actor, health, full);
            }
            bout.step(input);
            !bout.score().is_over
        });
        lasts && bout.score().hits > hits
    })
}

/// `before` has the attributes as they were one period ago.
fn holds_after_leaps(
    bout: &mut Bout<'_>,
    round: &[u16],
    before: &[(ActorId, AttributeId, Num)],
) -> bool {
    let start = bout.moment();
    let health = bout.game().kit().rules().attribute("Health");
    let healed = (bout.game().body(DEFENDER).actor(), health);
    LEAPS.into_iter().all(|periods| {
        bout.restore(&start);
        let world = bout.game_mut().world_mut();
        for &(actor, attribute, then) in before {
            let now = world.base(actor, attribute);
            if now != then && (actor, Some(attribute)) != healed {
                world.set_base(actor, attribute, now + (now - then) * Num::whole(periods));
            }
        }
        survives(bout, round, LEAP_ROUNDS)
    })
}

fn holds_against_every_habit(bout: &Bout<'_>, candidate: &Loop) -> bool {
    bout.venue.other_habits().all(|habit| {
        let mut bout = Bout::against(bout.venue, habit);
        bout.play(&candidate.opening);
        let holds = !bout.score().is_over && survives(&mut bout, &candidate.round, HABIT_ROUNDS);
        holds || bout.score().is_knockout
    })
}

fn bases(bout: &Bout<'_>) -> Vec<(ActorId, AttributeId, Num)> {
    let world = bout.game().world();
    attributes(world).map(|(actor, id)| (actor, id, world.base(actor, id))).collect()
}

fn spacing(bout: &Bout<'_>) -> [Num; 3] {
    let [own, other] = [ATTACKER, DEFENDER].map(|player| bout.game().body(player).position());
    [(own.x - other.x).abs(), own.y, other.y]
}
