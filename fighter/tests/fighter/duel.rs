//! A match that a test scripts with raw inputs, from either side of the stage.

use hitstop_core::{Content, Num, Player, Setup, Simulation};
use hitstop_fighter::{Body, FightEvent, Fighter, Impact, Kit, input};

/// The test character, with these further lines of `[fighter]`, and any tables after them.
pub(crate) fn sparrer(more: &str) -> Kit {
    const SPARRER: &str = include_str!("sparrer.toml");
    let text = format!("{SPARRER}[fighter]\nbuttons = [\"A\", \"B\", \"C\", \"D\"]\n{more}");
    load(&Content::new().with_file("sparrer.toml", text))
}

pub(crate) fn built_in() -> Kit {
    load(&Fighter::default_content())
}

#[track_caller]
pub(crate) fn load(content: &Content) -> Kit {
    Fighter::load(content).unwrap_or_else(|error| panic!("{error}"))
}

/// Runs a test with "me" on the left, and again on the right.
pub(crate) fn on_both_sides(settings: &str, distance: i32, test: impl Fn(&mut Duel)) {
    let setup = Setup::new(1).with_option(Fighter::DISTANCE, distance.to_string());
    on_both_sides_of(&sparrer(settings), &setup, test);
}

pub(crate) fn on_both_sides_of(kit: &Kit, setup: &Setup, test: impl Fn(&mut Duel)) {
    for me in Player::all(2) {
        let game = Fighter::new(kit, setup).unwrap();
        test(&mut Duel {
            game,
            me,
            tick: 0,
            contacts: Vec::new(),
            starts: Vec::new(),
            cues: Vec::new(),
        });
    }
}

/// Ticks count from 1.
pub(crate) struct Duel {
    pub(crate) game: Fighter,
    pub(crate) me: Player,
    pub(crate) tick: u32,
    /// The tick, whether it was mine, what came of it and its damage. Of one tick's, mine is first.
    pub(crate) contacts: Vec<(u32, bool, Impact, i32)>,
    /// The tick and the name of each move that I started.
    pub(crate) starts: Vec<(u32, String)>,
    pub(crate) cues: Vec<String>,
}

impl Duel {
    /// Plays inputs in numpad notation. For each fighter, 6 is the way that it faced at first.
    pub(crate) fn play(&mut self, mine: &str, theirs: &str) -> &mut Self {
        let [mine, theirs] = [mine, theirs].map(|text| self.game.kit().inputs(text).unwrap());
        for place in 0..mine.len().max(theirs.len()) {
            let at = |inputs: &[u16]| inputs.get(place).copied().unwrap_or(0);
            self.step(at(&mine), at(&theirs));
        }
        self
    }

    pub(crate) fn wait(&mut self, ticks: u32) -> &mut Self {
        self.play(&format!("5*{ticks}"), "")
    }

    /// Waits, and gives the first tick after which `done` holds.
    pub(crate) fn until(&mut self, done: impl Fn(&Self) -> bool) -> u32 {
        while !done(self) {
            assert!(self.tick < 5000, "it never happened");
            self.step(0, 0);
        }
        self.tick
    }

    /// Plays one tick, with each input as for a fighter that began on the left.
    pub(crate) fn step(&mut self, mine: u16, theirs: u16) {
        let (left, right) = if self.me.index() == 0 { (mine, theirs) } else { (theirs, mine) };
        self.game.step(&[left, input::mirror(right)]);
        self.game.check_invariants().unwrap();
        self.tick += 1;
        for event in self.game.events() {
            assert!(!self.game.describe(event).fault, "{event:?}");
            if let FightEvent::Contact { attacker, impact, damage, .. } = *event {
                self.contacts.push((self.tick, attacker == self.me, impact, damage.to_i32()));
            }
        }
        self.contacts.sort_by_key(|&(tick, mine, ..)| (tick, !mine));
        let me = self.game.body(self.me);
        if let Some(now) = me.current_move().filter(|_| me.frame() == 1 && !me.is_frozen()) {
            self.starts.push((self.tick, now.name().to_owned()));
        }
        let tags = self.game.tags().unwrap();
        self.cues.extend(self.game.cues().iter().map(|cue| tags.name(cue.tag).to_owned()));
    }

    pub(crate) fn me(&self) -> Body<'_> {
        self.game.body(self.me)
    }

    pub(crate) fn foe(&self) -> Body<'_> {
        self.me().opponent()
    }

    /// My position and the opponent's, in the direction that I faced at first.
    pub(crate) fn places(&self) -> [i32; 2] {
        let forward = |x: Num| if self.me.index() == 0 { x } else { -x };
        [self.me(), self.foe()].map(|body| forward(body.position().x).to_i32())
    }

    pub(crate) fn has_turned(&self) -> bool {
        self.me().faces_left() == (self.me.index() == 0)
    }

    pub(crate) fn healths(&self) -> [i32; 2] {
        [self.me(), self.foe()].map(|body| body.health().to_i32())
    }

    pub(crate) fn moves(&self) -> Vec<&str> {
        self.starts.iter().map(|(_, name)| name.as_str()).collect()
    }

    pub(crate) fn impacts(&self) -> Vec<(bool, Impact)> {
        self.contacts.iter().map(|&(_, mine, impact, _)| (mine, impact)).collect()
    }

    pub(crate) fn saw(&self, cue: &str) -> bool {
        self.cues.contains(&format!("GameplayCue.{cue}"))
    }
}
