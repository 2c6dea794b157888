//! What the bits of an input mean, and the computer's way of choosing them.

use hitstop_core::{AbilityId, Activation, ActorId, Bot, EffectId, Player, Rng, Rules, World};

use super::{Arena, ArenaGame, Seat};

/// The bits below this one go to abilities.
pub(super) const ABILITY_BITS: u8 = 32;
const TARGET_SHIFT: u32 = 32;
const CONFIRM: u64 = 1 << 40;
const CANCEL: u64 = 1 << 41;
const EFFECT_SHIFT: u32 = 48;

/// One seat's input for one tick.
#[derive(Clone, Copy, Default)]
pub(super) struct Command(pub(super) u64);

impl Command {
    pub(super) fn abilities(self) -> u32 {
        self.0 as u32
    }

    /// The seat that it aims at, if it names one that exists.
    pub(super) fn target(self, seats: &[Seat]) -> Option<&Seat> {
        seats.get(usize::from((self.0 >> TARGET_SHIFT) as u8).checked_sub(1)?)
    }

    pub(super) fn confirms(self) -> bool {
        self.0 & CONFIRM != 0
    }

    pub(super) fn cancels(self) -> bool {
        self.0 & CANCEL != 0
    }

    /// The effect to apply in a sandbox, if it names one that exists.
    pub(super) fn effect(self, rules: &Rules) -> Option<EffectId> {
        rules.effects().nth(usize::from((self.0 >> EFFECT_SHIFT) as u16).checked_sub(1)?)
    }

    fn aimed_at(self, seat: u32) -> Self {
        Self(self.0 | u64::from(seat + 1) << TARGET_SHIFT)
    }
}

impl<G: ArenaGame> Arena<G> {
    /// Presses and releases now and then, mostly what can start. It holds each press for a while,
    /// which charges whatever charges.
    pub(super) fn choose(&self, seat: &Seat, rng: &mut Rng) -> Command {
        let mut command = Command(if rng.chance(1, 20) { 0 } else { seat.held.into() });
        let binding = rng.pick(&self.rules.0.bindings[seat.template.index()]);
        if let Some(&(bit, ability)) = binding.filter(|_| seat.held == 0 && rng.chance(1, 6))
            && (can_start(&self.world, seat.actor, ability) || rng.chance(1, 8))
        {
            command.0 |= 1 << bit;
        }
        if self.world.running(seat.actor).next().is_some() {
            command.0 |= [CONFIRM, CONFIRM, CANCEL].get(rng.below(60) as usize).unwrap_or(&0);
        }
        command
    }

    /// What a computer-driven enemy does, which is to pick on anyone who is still in.
    pub(super) fn enemy_command(&self, seat: &Seat, mut rng: Rng) -> Command {
        let command = self.choose(seat, &mut rng);
        let victims = || (0..).zip(&self.seats).filter(|(_, other)| self.is_foe(seat, other));
        let victim = victims().nth(rng.below(victims().count() as u32) as usize);
        victim.map_or(command, |(index, _)| command.aimed_at(index))
    }

    pub(super) fn command_in_words(&self, command: Command) -> String {
        let bits = (0..ABILITY_BITS).filter(|bit| command.abilities() >> bit & 1 == 1);
        let mut words: Vec<_> = bits.map(|bit| bit.to_string()).collect();
        words.extend(command.confirms().then(|| "confirm".into()));
        words.extend(command.cancels().then(|| "cancel".into()));
        let rules = self.world.rules();
        let effect = command.effect(rules).filter(|_| self.rules.0.is_sandbox);
        words.extend(effect.map(|effect| rules.effect_name(effect).into()));
        words.extend(
            command.target(&self.seats).map(|seat| format!("at {}", self.world.name(seat.actor))),
        );
        if words.is_empty() { "-".into() } else { words.join(" ") }
    }
}

fn can_start(world: &World, actor: ActorId, ability: AbilityId) -> bool {
    world.can_activate(actor, ability, &Activation::new()).is_ok()
}

pub(super) struct ArenaBot {
    pub(super) player: Player,
    pub(super) rng: Rng,
}

impl<G: ArenaGame> Bot<Arena<G>> for ArenaBot {
    fn input(&mut self, arena: &Arena<G>) -> u64 {
        let Some(seat) = arena.seats.get(self.player.index()) else { return 0 };
        let mut command = arena.choose(seat, &mut self.rng);
        if arena.rules.0.is_sandbox && self.rng.chance(1, 30) {
            let effect = self.rng.below(arena.world.rules().effects().len() as u32) + 1;
            command = command.aimed_at(self.rng.below(arena.seats.len() as u32));
            command.0 |= u64::from(effect) << EFFECT_SHIFT;
        }
        command.0
    }
}
