//! The cues of frames that are not predictions, in the form that a session gives its own.

use hitstop_core::{self as core, LastingKey, Simulation};

use crate::records::{Cue, CueAction, CuePhase};

#[derive(Default)]
pub(super) struct CertainCues {
    last_id: u32,
    playing: Vec<(LastingKey, Cue)>,
    wanted: Vec<core::Cue>,
}

impl CertainCues {
    /// Plays and confirms what the step that made `frame` raised.
    pub(super) fn play(&mut self, game: &impl Simulation, frame: u32, out: &mut Vec<Cue>) {
        for cue in game.cues() {
            let starts_lasting = match cue.phase {
                core::CuePhase::Executed => false,
                core::CuePhase::Active => true,
                _ => continue,
            };
            if starts_lasting {
                self.stop(|key| key == cue.lasting_key(), frame, out);
            }
            let played = Cue::played(self.next_id(), frame, cue);
            out.push(played);
            if starts_lasting {
                self.start(cue, frame, out);
            }
            out.push(Cue { action: CueAction::Confirmed, ..played });
        }
        self.follow(game, frame, out);
    }

    /// Starts and removes lasting cues, so that those of this state are playing.
    pub(super) fn follow(&mut self, game: &impl Simulation, frame: u32, out: &mut Vec<Cue>) {
        let mut wanted = std::mem::take(&mut self.wanted);
        wanted.clear();
        game.lasting_cues(&mut wanted);
        wanted.sort_unstable_by_key(core::Cue::lasting_key);
        self.stop(
            |key| wanted.binary_search_by_key(&key, core::Cue::lasting_key).is_err(),
            frame,
            out,
        );
        wanted.iter().for_each(|cue| self.start(cue, frame, out));
        self.wanted = wanted;
    }

    /// Does nothing if it is playing already.
    fn start(&mut self, cue: &core::Cue, frame: u32, out: &mut Vec<Cue>) {
        let key = cue.lasting_key();
        if let Err(place) = self.playing.binary_search_by_key(&key, |(key, _)| *key) {
            let phase = CuePhase::WhileActive;
            let cue = Cue { phase, ..Cue::played(self.next_id(), frame, cue) };
            self.playing.insert(place, (key, cue));
            out.push(cue);
        }
    }

    fn stop(&mut self, is_over: impl Fn(LastingKey) -> bool, frame: u32, out: &mut Vec<Cue>) {
        let over = self.playing.extract_if(.., |(key, _)| is_over(*key));
        out.extend(over.map(|(_, cue)| Cue { phase: CuePhase::Removed, frame, ..cue }));
    }

    fn next_id(&mut self) -> u32 {
        self.last_id = self.last_id.wrapping_add(1);
        self.last_id
    }
}
