//! What the other fighter does in training.

use hitstop::fighter::def::Guard;
use hitstop::fighter::input::{DOWN, LEFT, RIGHT, UP};
use hitstop::fighter::{Body, Fighter};
use hitstop::rollback::Session;

use super::rig::{DUMMY, YOU};

/// How early it stands up for an overhead: enough for the input delay under lag.
const WARNING_FRAMES: u16 = 5;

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

/// Low until an overhead is about to land, since holding back upright walks away from it.
fn guard(game: &Fighter) -> u16 {
    let (you, dummy) = (game.body(YOU), game.body(DUMMY));
    let away = if you.position().x < dummy.position().x { RIGHT } else { LEFT };
    let mut shots = game.projectiles().filter(|flying| flying.owner == YOU);
    let is_high = coming_guard(you) == Some(Guard::Overhead)
        || shots.any(|flying| flying.from.definition().guard == Guard::Overhead);
    if is_high { away } else { away | DOWN }
}

/// How to block the hit that is active or nearly so.
fn coming_guard(attacker: Body<'_>) -> Option<Guard> {
    let (now, frame) = (attacker.current_move()?.definition(), attacker.frame());
    let active = [now.startup, now.startup + now.active - 1];
    let hits = now.hits.iter().map(|hit| (hit.frames.unwrap_or(active), hit.guard));
    let ([first, _], guard) = hits.chain([(active, None)]).find(|([_, last], _)| frame <= *last)?;
    (first <= frame + WARNING_FRAMES).then(|| guard.unwrap_or(now.guard))
}

#[cfg(test)]
mod tests {
    use hitstop::fighter::{FightEvent, Impact};
    use hitstop::{Content, Setup, Simulation};

    use super::*;

    #[test]
    fn it_stays_in_reach_of_a_slow_overhead_and_blocks_each_hit() {
        let text = r#"
            fighter = { buttons = ["P"], start_distance = 100 }
            [character.boxer.move.mix]
            input = "5P"
            startup = 30
            active = 8
            pushback = 0
            hitbox = { width = 100, height = 160 }
            hits = [{ frames = [30, 31], guard = "overhead" }, { frames = [36, 37], guard = "low" }]"#;
        let kit = Fighter::load(&Content::new().with_file("mix.toml", text)).unwrap();
        let (mut game, mut impacts) = (Fighter::new(&kit, &Setup::new(1)).unwrap(), Vec::new());
        for input in kit.inputs("5P 5*70").unwrap() {
            game.step(&[input, guard(&game)]);
            impacts.extend(game.events().iter().filter_map(|event| match event {
                FightEvent::Contact { impact, .. } => Some(*impact),
                _ => None,
            }));
        }
        assert_eq!(impacts, [Impact::Blocked; 2]);
    }
}
