//! Bodies that moves spawn: their coming, their orders and their going.

use hitstop_core::{AbilityId, Num, Vec2};

use super::Tick;
use crate::bodies::forward;
use crate::def::Spawn;
use crate::event::Signal;
use crate::kit::Move;
use crate::state::{Role, direction};

impl Tick<'_> {
    /// Does what each move's `spawn`, `order`, `tag` and `assist` ask for on its present frame.
    /// The moves that this starts have their turn too.
    pub(super) fn call_others(&mut self) {
        self.buffers.acted.fill(false);
        while let Some((seat, now)) = self.all().find_map(|seat| {
            let now = self.current_move(seat).filter(|now| self.is_due(seat, now))?;
            Some((seat, now))
        }) {
            self.buffers.acted[seat] = true;
            let frame = self.bodies[seat].frame;
            let is_now = |at: Option<u16>| at.unwrap_or(now.def.startup) == frame;
            for (spawn, &(body, start)) in now.def.spawn.iter().zip(&now.spawns) {
                let free = self.kin(seat, body, Role::Away).next();
                if let Some(free) = free.filter(|_| is_now(spawn.frame)) {
                    self.spawn(seat, free, spawn, start);
                }
            }
            for (order, &(body, start)) in now.def.order.iter().zip(&now.orders) {
                for other in self.all().filter(|_| is_now(order.frame)) {
                    if self.kin(seat, body, Role::Spawned).any(|kin| kin == other)
                        && !self.status(other).0.is_stunned()
                    {
                        self.perform(other, start);
                    }
                }
            }
            if is_now(None) {
                self.call_partners(seat, now);
            }
        }
    }

    fn is_due(&self, seat: usize, now: &Move) -> bool {
        let (body, def) = (&self.bodies[seat], &now.def);
        let partners = def.tag.or(def.assist).map(|_| None);
        let mut frames = def
            .spawn
            .iter()
            .map(|it| it.frame)
            .chain(def.order.iter().map(|it| it.frame))
            .chain(partners);
        !self.buffers.acted[seat]
            && !body.is_frozen()
            && frames.any(|at| at.unwrap_or(def.startup) == body.frame)
    }

    /// The seats for one kind of body that belong to the same fighter as `seat`, and are in a role.
    fn kin(&self, seat: usize, body: usize, role: Role) -> impl Iterator<Item = usize> {
        let owner = self.seats.all[seat].owner;
        self.all().filter(move |&other| {
            let (place, state) = (&self.seats.all[other], &self.bodies[other]);
            (place.owner, place.character, state.role()) == (owner, body, role)
                && (role == Role::Away || state.side() == self.bodies[seat].side())
        })
    }

    /// Whether there is room for what a move spawns and, if it does nothing else, somebody to take
    /// its orders.
    pub(super) fn has_bodies_for(&self, seat: usize, next: &Move) -> bool {
        let has = |body, role| self.kin(seat, body, role).next().is_some();
        let only_orders = !next.orders.is_empty() && next.spawns.is_empty() && !next.attacks();
        next.spawns.iter().all(|&(body, _)| has(body, Role::Away))
            && (!only_orders || next.orders.iter().any(|&(body, _)| has(body, Role::Spawned)))
    }

    fn spawn(&mut self, parent: usize, seat: usize, spawn: &Spawn, start: Option<AbilityId>) {
        let (character, actor, ids) = (self.character(seat), self.actor(seat), &self.kit.ids);
        let power = self.world.current(self.actor(parent), ids.power);
        self.strip(seat);
        self.reviving(|tick| {
            // Twice, since a maximum may come after the value that it bounds.
            for &(attribute, base) in [&tick.seats.all[seat].initial; 2].into_iter().flatten() {
                let base = if attribute == ids.power { (base * power).settle() } else { base };
                if tick.world.base(actor, attribute) != base {
                    tick.run(|world| world.set_base(actor, attribute, base));
                }
            }
        });
        let (from, foe) = (self.bodies[parent], self.bodies[self.foe(parent)].position.x);
        let body = &mut self.bodies[seat];
        *body = body.recast(Role::Spawned);
        body.position = from.position + forward(&from, Vec2 { x: spawn.x, y: spawn.y });
        body.position.y =
            if character.def.projectile { body.position.y } else { body.position.y.max(Num::ZERO) };
        body.velocity = forward(&from, Vec2 { x: spawn.velocity.x, y: spawn.velocity.y });
        (body.facing, body.toward) = (from.facing, direction(body.position.x, foe, from.facing));
        (body.more.reflected, body.more.side) = (from.more.reflected, from.more.side);
        (body.more.life, body.more.steered) = (body.more.life.wrapping_add(1), 1);
        body.input = from.input;
        body.input.consume(!0);
        for &(ability, options) in &character.grants {
            self.run(|world| world.grant(actor, ability, options));
        }
        for &effect in &character.effects {
            self.apply(effect, [seat; 2], None, None);
        }
        self.enter(seat, start.or(character.entrance));
    }

    /// Starts the move with which a body comes onto the stage.
    pub(super) fn enter(&mut self, seat: usize, start: Option<AbilityId>) {
        if let Some(ability) = start {
            self.perform(seat, ability);
        }
        self.signal(Signal::Entered, seat, Num::ZERO);
    }

    /// Takes off the stage each spawned body whose time is up, and each partner who is done.
    pub(super) fn retire_others(&mut self) {
        for seat in self.all() {
            match self.bodies[seat].role() {
                Role::Spawned if self.grow_older(seat) => self.dismiss(seat),
                Role::Assist => self.retire_assist(seat),
                _ => {}
            }
        }
    }

    /// Counts a tick of a spawned body's life, and says whether that is over.
    fn grow_older(&mut self, seat: usize) -> bool {
        let (def, body) = (&self.character(seat).def, &mut self.bodies[seat]);
        body.more.age = body.more.age.saturating_add((!body.is_frozen()).into());
        let body = &self.bodies[seat];
        let is_spent =
            def.hits.or(def.projectile.then_some(1)).is_some_and(|most| body.more.contacts >= most);
        let is_over = body.more.leaving != 0
            || def.lifetime.is_some_and(|lifetime| body.more.age >= lifetime)
            || self.health(seat) <= Num::ZERO
            || def.projectile
                && (body.move_number == 0
                    || self.has_left(self.pose(seat).frame_box(), body.velocity));
        if let Some(flying) = self.flying_body(seat).filter(|_| is_spent) {
            self.note_spent(flying);
        }
        is_spent || is_over
    }

    pub(super) fn dismiss(&mut self, seat: usize) {
        self.strip(seat);
        self.send_away(seat);
    }

    /// Takes from a spawned body's actor all that it has but its own moves.
    fn strip(&mut self, seat: usize) {
        let (actor, kit, home) = (self.actor(seat), self.kit, self.seats.all[seat].character);
        let is_innate =
            |ability| kit.move_of(ability).is_some_and(|it| it.home == home && !it.def.granted);
        self.run(|world| {
            world.cancel_all(actor);
            // Revoking one ability can grant another, so the rounds are counted.
            for _ in 0..world.abilities(actor).count() {
                let Some((handle, _)) = world.abilities(actor).find(|it| !is_innate(it.1)) else {
                    break;
                };
                world.revoke(handle);
            }
        });
        self.remove_effects(seat, |_| true);
    }

    /// Ends a body's time on the stage, with all that it had there.
    pub(super) fn send_away(&mut self, seat: usize) {
        self.forget(seat);
        self.bodies[seat] = self.bodies[seat].recast(Role::Away);
    }

    /// Empties the pools that belong to what a body is in the middle of.
    pub(super) fn forget(&mut self, seat: usize) {
        let keys = self.kit.keys;
        self.empty(keys.flights, seat);
        self.empty(keys.grips, seat);
        self.empty(keys.starts, seat);
        self.empty(keys.air_uses, seat);
    }
}
