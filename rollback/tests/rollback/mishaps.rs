//! Seeded matches of 2 to 8 machines over bad links, in which anything can happen at any frame.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use hitstop_core::Rng;
use hitstop_replay::{Ending, NoteKind, Reason};
use hitstop_rollback::SessionEnd;

use crate::brawl::{Brawl, content};
use crate::crowd::{Crowd, Party, assert_agree};
use crate::signatures::rulings;
use crate::table::{Machine, lag, ms, soak_count};

const FRAMES: u32 = 300;
/// Above the longest outage of a bad link, so that only a mishap removes a machine.
const TIMEOUT: Duration = Duration::from_secs(4);

#[derive(Clone, Debug)]
enum Mishap {
    Leave(usize),
    Crash(usize),
    Restart(usize),
    Move(usize),
    Partition(Vec<usize>),
    Heal,
    /// Between two guests, until the next healing.
    Cut(usize, usize),
}

/// The links are those of [`Table::shuffled`](crate::table::Table::shuffled).
fn draw_party(seed: u64, rng: &mut Rng, rejoins: bool) -> Party<Brawl> {
    let machines = 2 + seed as usize % 7;
    let (players, health) = (machines + rng.below(3) as usize, 40 + rng.below(100));
    let rules = format!("players={players} health={health} outro={}", rng.below(60));
    let cut = ms(rng.below(4000));
    let (latency, loss) =
        if seed.is_multiple_of(3) { (150, 30) } else { (rng.below(151), rng.below(31)) };
    Party::new(&content(&rules, ""), machines).each(|side| {
        let own_cut = ms(rng.below(8000));
        side.setup.seed = rng.next_u64();
        side.conditions = lag(latency)
            .with_jitter(ms(rng.below(60)))
            .with_loss_percent(loss)
            .with_duplicate_percent(rng.below(10))
            .with_partition(cut..cut + ms(700))
            .with_partition(own_cut..own_cut + ms(rng.below(1500)));
        let (window, delay) = match seed % 4 {
            0 => (0, 3 + rng.below(11)),
            _ => (3 + rng.below(14), rng.below(5)),
        };
        side.change(|it| {
            it.with_window_ticks(window).with_delay_ticks(delay).with_timeout(TIMEOUT)
        });
        side.change(|it| it.with_cue_tolerance_ticks(rng.below(3)).with_frame_limit(FRAMES));
        if rejoins {
            side.change(|it| it.with_rejoin(ms(15_000)));
        }
    })
}

/// A mishap, and what may follow it after a while. The machine `spared` is never restarted, or all
/// of them could be, and start another match.
fn draw_mishap(
    rng: &mut Rng,
    machines: usize,
    spared: usize,
) -> (Mishap, Option<(Duration, Mishap)>) {
    let (victim, later) = (rng.below(machines as u32) as usize, ms(rng.below(7000)));
    let restart =
        (victim != spared && rng.below(4) > 0).then_some((later, Mishap::Restart(victim)));
    match rng.below(7) {
        0 => (Mishap::Leave(victim), restart),
        1 | 2 => (Mishap::Crash(victim), restart),
        3 => (Mishap::Move(victim.max(1)), None),
        4 if victim > 1 => (Mishap::Cut(victim, 1 + rng.below(victim as u32 - 1) as usize), None),
        _ => {
            let is_cut_off = |&other: &usize| other == victim || rng.below(3) == 0;
            let side = (0..machines).filter(is_cut_off).collect();
            (Mishap::Partition(side), (rng.below(4) > 0).then_some((later, Mishap::Heal)))
        }
    }
}

struct Played {
    crowd: Crowd<Brawl>,
    /// The sessions that a restart replaced.
    former: Vec<Machine<Brawl>>,
    mishaps: Vec<Mishap>,
}

fn play(seed: u64) -> Played {
    let mut rng = Rng::new(seed);
    let crowd = draw_party(seed, &mut rng, !seed.is_multiple_of(5)).start();
    let machines = crowd.machines.len();
    let spared = rng.below(machines as u32) as usize;
    // Many matches end before their limit, and the first frames have cases of their own.
    let spans = [FRAMES / 2, FRAMES + 1, FRAMES / 8];
    let mut frames: Vec<_> =
        spans[..=rng.below(3) as usize].iter().map(|&span| rng.below(span)).collect();
    if rng.below(2) == 0 {
        frames.push(frames[0]);
    }
    let (mut played, mut sequels) =
        (Played { crowd, former: Vec::new(), mishaps: Vec::new() }, Vec::new());
    while !played.crowd.is_over() {
        played.crowd.step();
        let sessions = played.crowd.machines.iter().map(|machine| &machine.session);
        let frame = sessions.filter(|it| it.game().is_some()).map(|it| it.stats().frames).max();
        for _ in frames.extract_if(.., |&mut at| Some(at) <= frame) {
            let (mishap, sequel) = draw_mishap(&mut rng, machines, spared);
            sequels.extend(sequel.map(|(after, sequel)| (played.crowd.now + after, sequel)));
            played.suffer(mishap);
        }
        let now = played.crowd.now;
        sequels.extract_if(.., |(at, _)| *at <= now).for_each(|(_, sequel)| played.suffer(sequel));
    }
    played
}

impl Played {
    fn suffer(&mut self, mishap: Mishap) {
        let crowd = &mut self.crowd;
        match mishap {
            Mishap::Leave(index) if !crowd.machines[index].is_dead => crowd.machines[index].leave(),
            Mishap::Leave(index) | Mishap::Crash(index) => crowd.machines[index].is_dead = true,
            Mishap::Restart(index) => self.former.push(crowd.restart(index)),
            Mishap::Move(index) => crowd.move_address(index),
            Mishap::Partition(ref side) => crowd.isolate(side),
            Mishap::Heal => crowd.heal(),
            Mishap::Cut(one, other) => crowd.cut(&[one], &[other]),
        }
        self.mishaps.push(mishap);
    }

    /// The machines that must finish: all, if none was lost, and the rest, if one of several was.
    fn bystanders(&self) -> Vec<usize> {
        let (machines, mut lost, mut is_cut) = (&self.crowd.machines, BTreeSet::new(), false);
        for mishap in &self.mishaps {
            match mishap {
                Mishap::Leave(index) | Mishap::Crash(index) => drop(lost.insert(*index)),
                Mishap::Partition(side) => lost.extend(side),
                Mishap::Cut(..) | Mishap::Move(_) => is_cut = true,
                Mishap::Restart(_) | Mishap::Heal => {}
            }
        }
        // Guests can depend on the host to start, and to find or reach each other.
        let is_early = machines.iter().chain(&self.former).any(|it| it.frames.is_empty());
        let needs_host = lost.contains(&0) && (is_cut || is_early);
        let can_go_on = lost.is_empty() || lost.len() == 1 && machines.len() > 2 && !needs_host;
        (0..machines.len()).filter(|index| can_go_on && !lost.contains(index)).collect()
    }

    /// Returns the machines that finished.
    fn check(&self) -> Vec<usize> {
        let Crowd { machines, .. } = &self.crowd;
        let has_finished =
            |&index: &usize| machines[index].session.end() == Some(&SessionEnd::Finished);
        let finishers: Vec<_> = (0..machines.len()).filter(has_finished).collect();
        for machine in machines.iter().chain(&self.former) {
            assert!(!matches!(machine.session.end(), Some(SessionEnd::Desync(_))));
            if machine.is_over() && machine.session.game().is_some() {
                assert!(machine.verify().is_valid());
                machine.assert_matches_straight_run();
            }
        }
        if let Some(&first) = finishers.first() {
            self.crowd.assert_finished(finishers.iter().copied());
            // With more than two, not even a machine that was cut off has a wrong final frame.
            if machines.len() > 2 && machines[first].verify().ending == Some(Ending::Result) {
                machines
                    .iter()
                    .chain(&self.former)
                    .for_each(|it| assert_agree(it, &machines[first]));
            }
        }
        for index in self.bystanders() {
            assert!(
                finishers.contains(&index),
                "machine {index} should survive {:?}",
                self.mishaps
            );
        }
        finishers
    }

    /// Says whether the match is ranked, if every session uploads what it has.
    fn check_signatures(&self, finishers: &[usize]) -> bool {
        let Crowd { machines, sides, .. } = &self.crowd;
        let rulings = rulings(&sides[0].content, machines.iter().chain(&self.former));
        let [ruling] = &rulings[..] else { panic!("{} matches", rulings.len()) };
        let refusals =
            ruling.uploads().iter().flat_map(|it| it.refusals()).chain(ruling.refusals());
        assert!(
            refusals.map(|it| it.reason).all(|it| it != Reason::Forged && it != Reason::Disputed)
        );
        let report = ruling.best().report();
        // A pair's machine that crashes before its first signature arrives never signs again.
        let has_unsigned = machines.len() == 2 && report.signers.iter().any(|it| it.frames == 0);
        if finishers.len() == machines.len() && report.result.is_some() && !has_unsigned {
            assert!(ruling.result().is_some(), "{:?}", ruling.refusals());
        }
        if let Some((result, &first)) = ruling.result().zip(finishers.first()) {
            assert_eq!(Some(result), machines[first].session.outcome().as_ref());
        }
        ruling.result().is_some()
    }
}

#[test]
fn every_machine_that_finishes_has_the_same_match_whatever_happens() {
    let first = std::env::var("HITSTOP_SEED").map_or(1, |seed| seed.parse::<u64>().unwrap());
    let mut counts = BTreeMap::<&str, usize>::new();
    for seed in first..first + soak_count(8) {
        let checked = std::panic::catch_unwind(|| {
            let played = play(seed);
            let finishers = played.check();
            let is_ranked = played.check_signatures(&finishers);
            (played, finishers, is_ranked)
        });
        let (played, finishers, is_ranked) = checked
            .unwrap_or_else(|_| panic!("a match failed: add HITSTOP_SEED={seed} to start with it"));
        let machines = &played.crowd.machines;
        let notes = finishers.first().map_or(&[][..], |&index| &machines[index].notes);
        let rejoins = notes.iter().filter(|note| note.kind == NoteKind::Rejoined).count();
        for (what, count) in [
            ("matches", 1),
            ("matches finished", usize::from(!finishers.is_empty())),
            ("matches ranked", usize::from(is_ranked)),
            ("machines", machines.len()),
            ("machines finished", finishers.len()),
            ("mishaps", played.mishaps.len()),
            ("players removed", notes.len() - rejoins),
            ("players rejoined", rejoins),
        ] {
            *counts.entry(what).or_default() += count;
        }
    }
    println!("{counts:#?}");
    assert!(counts["players rejoined"] > 0 && 2 * counts["matches finished"] > counts["matches"]);
}
