//! The parts of one player's display that linger after the state has moved on.

use crate::draw::hud::Side;

const TRAIL_WAIT_SECONDS: f32 = 0.7;
const TRAIL_SHARE_A_SECOND: f32 = 0.5;
const COMBO_SECONDS: f32 = 1.1;

/// It only ever follows the state, so it needs no mending after a rollback.
#[derive(Debug, Default)]
pub(super) struct Tally {
    health: f32,
    trail: f32,
    since_hurt: f32,
    /// The last combo of two hits or more.
    combo: Option<u32>,
    since_hit: f32,
    since_combo: f32,
}

impl Tally {
    pub(super) fn new(health: f32) -> Self {
        Self { health, trail: health, ..Self::default() }
    }

    pub(super) fn follow(&mut self, health: f32, combo: u32, seconds: f32) {
        let is_hit = combo >= 2 && self.combo != Some(combo);
        self.since_hurt = if health < self.health { 0.0 } else { self.since_hurt + seconds };
        self.since_hit = if is_hit { 0.0 } else { self.since_hit + seconds };
        self.since_combo = if combo >= 2 { 0.0 } else { self.since_combo + seconds };
        if self.since_hurt > TRAIL_WAIT_SECONDS {
            self.trail -= TRAIL_SHARE_A_SECOND * seconds;
        }
        (self.health, self.trail) = (health, self.trail.max(health));
        let lingering = self.combo.filter(|_| self.since_combo < COMBO_SECONDS);
        self.combo = if combo >= 2 { Some(combo) } else { lingering };
    }

    pub(super) fn draw(&self, side: &Side<'_>) {
        side.health(self.health, self.trail);
        if let Some(combo) = self.combo {
            side.combo(combo, self.since_hit, (COMBO_SECONDS - self.since_combo) * 4.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damage_and_a_combo_linger_and_then_go() {
        let (mut tally, three) = (Tally::new(1.0), 3);
        tally.follow(0.8, three, 0.1);
        tally.follow(0.8, 0, 0.5);
        assert_eq!((tally.trail, tally.combo), (1.0, Some(three)));
        tally.follow(0.8, 0, 1.0);
        assert_eq!((tally.trail, tally.combo), (0.8, None));
    }
}
