//! Every player on one machine.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, mpsc};

use hitstop_core::Setup;
use hitstop_replay::{Ending, Verdict};
use hitstop_rollback::{CueAction, Phase, Session, SessionEnd, Settings};

use crate::brawl::{Brawl, GUARD, PLAYERS, STRIKE, content};
use crate::handshake::later_state;
use crate::table::{Machine, TICK, ms};

fn start(settings: Settings) -> Machine<Brawl> {
    Machine::new(Session::offline(&content("", ""), &Setup::new(1), &settings).unwrap())
}

fn finish(machine: &mut Machine<Brawl>) {
    PLAYERS.iter().for_each(|&player| machine.session.set_bot(player, 1));
    while !machine.is_over() {
        machine.update(machine.session.next_tick_at().unwrap_or_default());
    }
}

#[test]
fn a_match_plays_to_its_result_with_every_frame_final_at_once() {
    let mut machine = start(Settings::new());
    finish(&mut machine);
    assert_eq!(machine.session.end(), Some(&SessionEnd::Finished));
    assert_eq!(machine.verify().rankable_result(), machine.session.outcome().as_ref());
    assert!(machine.session.outcome().is_some());
    machine.assert_matches_straight_run();
    assert!(machine.cues.iter().all(|event| event.age_ticks == 0));
    assert_eq!(machine.count(CueAction::Cancelled), 0);
}

#[test]
fn the_tick_is_fixed_whatever_the_rate_of_updates() {
    for interval_ms in [1, 7, 40, 200] {
        let mut machine = start(Settings::new());
        (0..=2800 / interval_ms).for_each(|step| machine.update(ms(5000 + step * interval_ms)));
        assert_eq!(machine.frames.len(), 169);
    }
}

#[test]
fn time_that_stands_still_goes_back_or_leaps_is_harmless() {
    let mut machine = start(Settings::new());
    [100, 100, 50].into_iter().for_each(|now| machine.update(ms(now)));
    assert_eq!(machine.frames.len(), 1);
    machine.update(ms(3_600_000));
    assert_eq!(machine.frames.len(), 17);
}

#[test]
fn a_tap_between_ticks_counts_once_unless_its_bits_are_not_latched() {
    let mut machine = start(Settings::new().with_latched_bits(STRIKE.into()).with_delay_ticks(1));
    [STRIKE | GUARD, 0].into_iter().for_each(|input| machine.session.set_input(PLAYERS[1], input));
    (0..3).for_each(|tick| machine.update(TICK * tick));
    let inputs: Vec<_> = machine.frames.iter().map(|frame| frame.inputs[1]).collect();
    assert_eq!(inputs, [0, STRIKE, 0]);
}

#[test]
fn a_match_from_a_saved_state_says_so_in_its_replay() {
    let mut machine = start(Settings::new().with_start_state(later_state()));
    assert_eq!(machine.session.game().unwrap().state.tick, 40);
    machine.update(ms(0));
    machine.leave();
    let report = machine.verify();
    assert_eq!((report.verdict, report.frames), (Verdict::Valid, 1));
    assert_eq!(
        (report.ending, report.header.unwrap().declared_start),
        (Some(Ending::Stopped), true)
    );
}

/// Holds this many bytes.
#[derive(Clone)]
struct Disk(usize, Arc<Mutex<Vec<u8>>>);

impl Write for Disk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut held = self.1.lock().unwrap();
        if held.len() + bytes.len() > self.0 {
            return Err(io::ErrorKind::StorageFull.into());
        }
        held.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn the_replay_is_written_as_it_grows_and_a_full_disk_does_not_stop_the_match() {
    for (room, verdict) in [(usize::MAX, Verdict::Valid), (700, Verdict::Incomplete)] {
        let (mut machine, disk) = (start(Settings::new()), Disk(room, Arc::default()));
        machine.session.record_to(disk.clone());
        finish(&mut machine);
        let written = hitstop_replay::verify::<Brawl>(&disk.1.lock().unwrap()[..]).unwrap();
        assert_eq!(written.verdict, verdict);
        assert_eq!(machine.session.record_error().is_none(), written.is_valid());
        machine.session.record_to(io::sink());
        assert!(machine.verify().is_valid() && machine.session.record_error().is_none());
    }
}

/// Writes nothing until the sender is dropped.
struct Stuck(mpsc::Receiver<()>, Disk);

impl Write for Stuck {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.recv().unwrap_err();
        self.1.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_disk_that_is_stuck_stalls_no_frame_and_holds_back_only_the_end() {
    let (mut machine, disk) =
        (start(Settings::new().with_frame_limit(300)), Disk(usize::MAX, Arc::default()));
    let (gate, stuck) = mpsc::channel();
    machine.session.record_to(Stuck(stuck, disk.clone()));
    (0..305).for_each(|tick| machine.update(TICK * tick));
    assert_eq!((machine.frames.len(), machine.session.phase()), (300, Phase::Closing));
    drop(gate);
    finish(&mut machine);
    assert_eq!(*disk.1.lock().unwrap(), machine.session.replay());
}
