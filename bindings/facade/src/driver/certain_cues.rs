//! The cues of frames that are not predictions, in the form that a session gives its own.

use hitstop_core::{self as core, LastingKey, Simulation};

use crate::records::{Cue, CueAction, CuePhase};

#[derive(Default)]
pub(super) struct CertainCues {
    last_id: u32,
    /// The lasting cues as they were last played, with their ids, in the order of their keys.
    playing: Vec<(u32, core::Cue)>,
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

    /// Starts, updates and removes lasting cues, so that those of this state are playing.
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

    /// One that is playing already plays again only if it has changed.
    fn start(&mut self, cue: &core::Cue, frame: u32, out: &mut Vec<Cue>) {
        let key = cue.lasting_key();
        let id = match self.playing.binary_search_by_key(&key, |(_, it)| it.lasting_key()) {
            Ok(place) if !cue.is_change_from(&self.playing[place].1) => return,
            Ok(place) => {
                self.playing[place].1.clone_from(cue);
                self.playing[place].0
            }
            Err(place) => {
                let id = self.next_id();
                self.playing.insert(place, (id, cue.clone()));
                id
            }
        };
        out.push(Cue { phase: CuePhase::WhileActive, ..Cue::played(id, frame, cue) });
    }

    fn stop(&mut self, is_over: impl Fn(LastingKey) -> bool, frame: u32, out: &mut Vec<Cue>) {
        let over = self.playing.extract_if(.., |(_, cue)| is_over(cue.lasting_key()));
        let phase = CuePhase::Removed;
        out.extend(over.map(|(id, cue)| Cue { phase, ..Cue::played(id, frame, &cue) }));
    }

    fn next_id(&mut self) -> u32 {
        self.last_id = self.last_id.wrapping_add(1);
        self.last_id
    }
}
