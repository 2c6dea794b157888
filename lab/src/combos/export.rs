//! A finding as a scenario, and as a replay.

use std::borrow::Borrow;
use std::fmt::Write as _;
use std::io;

use hitstop_core::{Content, Event, Fault, Num, Setup, Simulation};
use hitstop_fighter::{Fighter, Kit};
use hitstop_replay::{Ending, Recording};

use super::bout::{ATTACKER, Bout, DEFENDER, Venue, on_screen};
use super::{Combo, Place, notation};

/// A replay goes on for this long after the last hit, to show how it ends.
const AFTERMATH_TICKS: usize = 90;

/// All that it takes to play a combo again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Script {
    setup: Setup,
    meter: [Num; 2],
    passages: Vec<Passage>,
}

/// One step of a scenario.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Passage {
    inputs: Vec<[u16; 2]>,
    /// A scenario must own up to the faults that content causes.
    fault: Option<Fault>,
    combo: u32,
    health: Num,
}

impl Script {
    pub(super) fn new(venue: &Venue, passages: Vec<Passage>) -> Self {
        Self { setup: venue.setup.clone(), meter: venue.meter, passages }
    }

    pub(super) fn inputs(&self) -> impl Iterator<Item = [u16; 2]> {
        self.passages.iter().flat_map(|passage| passage.inputs.iter().copied())
    }
}

impl Passage {
    /// Adds the tick that `bout` has just played.
    pub(super) fn note(&mut self, bout: &Bout<'_>) {
        self.inputs.push(bout.pressed());
        self.note_faults(bout.game());
    }

    /// Adds what the step is to expect, unless it is empty. A scenario looks once the next tick has
    /// begun, so a periodic effect may have struck again.
    pub(super) fn finish(mut self, bout: &mut Bout<'_>) -> Option<Self> {
        let moment = bout.moment();
        bout.game_mut().world_mut().advance();
        self.note_faults(bout.game());
        let defender = bout.game().body(DEFENDER);
        (self.combo, self.health) = (defender.combo(), defender.health());
        bout.restore(&moment);
        (!self.inputs.is_empty()).then_some(self)
    }

    fn note_faults(&mut self, game: &Fighter) {
        for event in game.world().events() {
            if let Event::Fault { fault, .. } = *event {
                self.fault = Some(fault);
            }
        }
    }
}

impl Combo {
    /// It as a `[[scenario]]` that passes beside the content of `kit`, which it was found in.
    pub fn scenario(&self, kit: &Kit) -> String {
        // A JSON string is a TOML string too.
        let quote = |text: &str| serde_json::Value::from(text).to_string();
        let Self { character, defender, place, starter, hits, damage, script, .. } = self;
        let what = match &self.repeats {
            Some([_, round]) => format!("the infinite {round}"),
            None => format!("{damage} damage in {hits} hit{}", if *hits == 1 { "" } else { "s" }),
        };
        let meter = if self.full_meter { ", with meter" } else { "" };
        let name = quote(&format!("{character}, {place}, from {starter}{meter}: {what}"));
        let mut text = format!("[[scenario]]\nname = {name}\n");
        let _ = writeln!(text, "characters = [{}, {}]", quote(character), quote(defender));
        if *place == Place::Corner {
            text += "corner = 2\n";
        }
        let _ = writeln!(text, "meter = [{}, {}]", script.meter[0], script.meter[1]);
        // A scenario starts in the middle of a tick, and a match at the beginning of one.
        text += "timer = false\nsteps = [\n  { p1 = \"5\" },\n";
        for Passage { inputs, fault, combo, health } in &script.passages {
            let [p1, p2] =
                [0, 1].map(|slot| notation::write(kit, inputs.iter().map(|it| it[slot])));
            let fault = fault.map(|it| format!(", fault = \"{}\"", it.word())).unwrap_or_default();
            let expect = format!("p2.Combo == {combo} and p2.Health == {health}");
            let _ = writeln!(
                text,
                "  {{ p1 = \"{p1}\", p2 = \"{p2}\"{fault}, expect = \"{expect}\" }},"
            );
        }
        text + "]\n"
    }

    /// It as a replay file, given the content that it was found in and that content's `kit`. `G` is
    /// the game that loaded the kit: [`Fighter`], or an [`Extended`](hitstop_fighter::Extended).
    pub fn replay<G>(&self, content: &Content, kit: &Kit) -> io::Result<Vec<u8>>
    where
        G: Simulation<Rules = Kit, Input = u16> + Borrow<Fighter>,
    {
        let setup = &self.script.setup;
        let mut game = G::new(kit, setup).map_err(io::Error::other)?;
        let mut recorder = Recording::new(content, setup).start(Vec::new(), kit, &game);
        for [attack, defence] in self.script.inputs().chain([[0; 2]; AFTERMATH_TICKS]) {
            let body = |player| game.borrow().body(player);
            let inputs = [on_screen(attack, body(ATTACKER)), on_screen(defence, body(DEFENDER))];
            game.step(&inputs);
            recorder.record(&inputs, &game);
        }
        recorder.finish(if game.outcome().is_some() { Ending::Result } else { Ending::Stopped })
    }
}
