//! The fighting kit as records.

mod bodies;
mod roster;

use hitstop_content::{Checked, Diagnostics, has_table};
use hitstop_core::{Content, Player, World};
use hitstop_fighter::{
    self as kit, Extended, FightEvent, Fighter, FighterGame, Impact, Kit, State,
};

use crate::Exposed;
use crate::records::{self, Body, EventKind, GameEvent, NameKind, Round, RoundPhase, Shape};

impl Exposed for Fighter {
    /// Characters without `[fighter]` count too, so that the error is about what is missing.
    fn claims(content: &Content) -> bool {
        has_table(content, "fighter") || has_table(content, "character")
    }

    fn diagnose(content: &Content) -> Diagnostics {
        Checked::<Self>::new(content).diagnostics().clone()
    }

    fn world(&self) -> Option<&World> {
        Some(self.world())
    }

    fn names(kit: &Kit, kind: NameKind) -> Vec<String> {
        match kind {
            NameKind::Character => cast(kit).map(|it| it.name().into()).collect(),
            NameKind::State => State::ALL.iter().map(|it| it.word().into()).collect(),
            NameKind::Button => kit.buttons().to_vec(),
            _ => Vec::new(),
        }
    }

    fn roster(kit: &Kit) -> Option<String> {
        Some(roster::to_json(kit))
    }

    fn bodies(&self, out: &mut Vec<Body>) {
        bodies::on_stage(self, out);
    }

    fn bench(&self, out: &mut Vec<Body>) {
        bodies::off_stage(self, out);
    }

    fn shapes(&self, out: &mut Vec<Shape>) {
        bodies::shapes(self, out);
    }

    fn round(&self) -> Round {
        let round = self.round();
        Round {
            number: round.number,
            phase: match round.phase {
                kit::RoundPhase::Intro => RoundPhase::Intro,
                kit::RoundPhase::Fight => RoundPhase::Fight,
                kit::RoundPhase::Over => RoundPhase::Over,
                _ => RoundPhase::Outro,
            },
            ticks: round.ticks,
            seconds_left: records::ticks(round.seconds_left),
            winner: records::player(round.winner),
            timed_out: round.timed_out,
            stage: self.stage().into(),
        }
    }

    fn event(event: &FightEvent) -> Option<GameEvent> {
        let of = |kind, player: Player| GameEvent::new(kind).of(Some(player));
        Some(match *event {
            FightEvent::World(event) => return GameEvent::of_world(&event),
            FightEvent::Contact { attacker, ability, impact, damage, .. } => GameEvent {
                subject: ability.index() as i32,
                ..of(contact_kind(impact), attacker).measuring(damage)
            },
            FightEvent::ThrowBroken { .. } => GameEvent::new(EventKind::ThrowBroken),
            FightEvent::Clash { .. } => GameEvent::new(EventKind::Clash),
            FightEvent::RoundStarted { number, .. } => {
                GameEvent::new(EventKind::RoundStarted).counting(number)
            }
            FightEvent::RoundEnded { winner, timed_out, .. } => {
                GameEvent::new(EventKind::RoundEnded).of(winner).counting(timed_out)
            }
            FightEvent::MemberOut { player, .. } => of(EventKind::MemberOut, player),
            FightEvent::Tagged { player, .. } => of(EventKind::Tagged, player),
            _ => return None,
        })
    }
}

// A method that `Exposed` gains must be passed on too, and not take its default.
#[deny(clippy::missing_trait_methods)]
impl<G: FighterGame> Exposed for Extended<G> {
    fn claims(content: &Content) -> bool {
        Fighter::claims(content)
    }

    fn diagnose(content: &Content) -> Diagnostics {
        Checked::<Self>::new(content).diagnostics().clone()
    }

    fn world(&self) -> Option<&World> {
        Exposed::world(&**self)
    }

    fn names(kit: &Kit, kind: NameKind) -> Vec<String> {
        Fighter::names(kit, kind)
    }

    fn roster(kit: &Kit) -> Option<String> {
        Fighter::roster(kit)
    }

    fn bodies(&self, out: &mut Vec<Body>) {
        Exposed::bodies(&**self, out);
    }

    fn bench(&self, out: &mut Vec<Body>) {
        Exposed::bench(&**self, out);
    }

    fn shapes(&self, out: &mut Vec<Shape>) {
        Exposed::shapes(&**self, out);
    }

    fn round(&self) -> Round {
        Exposed::round(&**self)
    }

    fn event(event: &FightEvent) -> Option<GameEvent> {
        Fighter::event(event)
    }
}

/// The characters and then the kinds of spawned bodies, in the order of their ids.
fn cast(kit: &Kit) -> impl Iterator<Item = &kit::Character> {
    kit.characters().iter().chain(kit.bodies())
}

fn contact_kind(impact: Impact) -> EventKind {
    match impact {
        Impact::Counter => EventKind::CounterHit,
        Impact::Blocked => EventKind::Blocked,
        Impact::Absorbed => EventKind::Absorbed,
        Impact::Thrown => EventKind::Thrown,
        Impact::Parried => EventKind::Parried,
        Impact::Reflected => EventKind::Reflected,
        _ => EventKind::Hit,
    }
}
