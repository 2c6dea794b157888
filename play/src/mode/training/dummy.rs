//! What the other fighter does in training.

use hitstop::fighter::def::Guard;
use hitstop::fighter::input::{DOWN, LEFT, RIGHT, UP};
use hitstop::fighter::{Fighter, Stance};
use hitstop::rollback::Session;

use super::rig::{DUMMY, YOU};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dummy {
    Stand,
    Block,
    Crouch,
    Jump,
    Bot,
}

impl Dummy {
    pub(super) fn next(self) -> Self {
        [Self::Block, Self::Crouch, Self::Jump, Self::Bot, Self::Stand][self as usize]
    }

    pub(super) fn name(self) -> &'static str {
        ["stands", "blocks", "crouches", "jumps", "fights"][self as usize]
    }

    /// It acts through inputs alone, so a replay has no need to know of it.
    pub(super) fn play(self, session: &mut Session<Fighter>) {
        let input = match (self, session.game()) {
            (Self::Bot, _) | (_, None) => return,
            (Self::Stand, _) => 0,
            (Self::Crouch, _) => DOWN,
            (Self::Jump, _) => UP,
            (Self::Block, Some(game)) => guard(game),
        };
        session.set_input(DUMMY, input);
    }
}

/// Low unless an overhead is coming, since holding back upright would walk away.
fn guard(game: &Fighter) -> u16 {
    let (you, dummy) = (game.body(YOU), game.body(DUMMY));
    let away = if you.position().x < dummy.position().x { RIGHT } else { LEFT };
    let is_high = you.current_move().is_some_and(|now| {
        now.definition().guard == Guard::Overhead || you.stance() == Stance::Airborne
    });
    if is_high { away } else { away | DOWN }
}
