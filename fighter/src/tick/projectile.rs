//! Launching projectiles, moving them, and their clashes.

use hitstop_core::view::Rect;
use hitstop_core::{Num, RecordHandle, Spec, Vec2};

use super::Tick;
use crate::FightEvent;
use crate::boxes::{HALF, meeting, place};
use crate::kit::{Hit, Move};
use crate::state::{MAX_PROJECTILES, ProjectileState, along};

/// A projectile, with the definitions that give it shape.
#[derive(Clone, Copy)]
pub(super) struct Flying<'a> {
    pub(super) handle: RecordHandle,
    pub(super) from: &'a Move,
    pub(super) hit: &'a Hit,
    pub(super) rect: Rect,
    /// In hitstop it can be met, but touches nothing itself.
    pub(super) frozen: bool,
}

impl<'a> Tick<'a> {
    pub(super) fn has_room_for_projectile(&self, side: usize, next: &Move) -> bool {
        next.def.projectile.as_ref().is_none_or(|projectile| {
            let all = || self.world.records(self.kit.projectiles, self.actor(side));
            let own = all().filter(|(_, flying)| flying.move_number == next.number);
            own.count() < usize::from(projectile.limit) && all().count() < MAX_PROJECTILES
        })
    }

    pub(super) fn move_projectiles(&mut self) {
        for side in 0..2 {
            let mut place = 0;
            while let Some(handle) = self.nth_projectile(side, place) {
                place += usize::from(self.round.paused != 0 || self.fly(side, handle));
            }
            self.launch(side);
        }
        if self.round.paused == 0 {
            self.clash();
        }
    }

    pub(super) fn nth_projectile(&self, side: usize, place: usize) -> Option<RecordHandle> {
        let mut all = self.world.records(self.kit.projectiles, self.actor(side));
        all.nth(place).map(|(handle, _)| handle)
    }

    /// Moves a projectile on, and says whether it is still there.
    fn fly(&mut self, side: usize, handle: RecordHandle) -> bool {
        let (character, edge) = (self.characters[side], self.kit.settings.stage_width * HALF);
        let stays = self.world.record_mut(self.kit.projectiles, handle).is_some_and(|flying| {
            let from = character.numbered(flying.move_number);
            let Some(def) = from.and_then(|from| from.def.projectile.as_ref()) else {
                return false;
            };
            if flying.hitstop > 0 {
                flying.hitstop -= 1;
                return true;
            }
            flying.age = flying.age.saturating_add(1);
            flying.origin += Vec2 { x: along(flying.facing, def.velocity.x), y: def.velocity.y };
            let rect = place(&def.hitbox, flying.origin, flying.facing);
            let has_sunk = def.velocity.y.is_negative() && rect.max.y <= Num::ZERO;
            flying.age < def.lifetime && !has_sunk && rect.max.x > -edge && rect.min.x < edge
        });
        if !stays {
            self.world.remove_record(self.kit.projectiles, handle);
        }
        stays
    }

    fn launch(&mut self, side: usize) {
        let (body, actor) = (&self.bodies[side], self.actor(side));
        let Some(now) = self.current_move(side) else { return };
        let (Some(def), Some((_, effect))) = (&now.def.projectile, &now.shot) else { return };
        if body.frame == now.def.startup && !body.is_frozen() {
            let flying = ProjectileState {
                origin: body.position,
                move_number: now.number,
                hits_left: def.hits,
                facing: body.facing,
                damage: self.world.spec(self.kit.ids.damage, actor),
                effect: effect.map_or_else(Spec::default, |effect| self.world.spec(effect, actor)),
                ..ProjectileState::default()
            };
            self.world.add_record(self.kit.projectiles, actor, flying);
        }
    }

    pub(super) fn flying(&self, side: usize) -> impl Iterator<Item = Flying<'a>> {
        let character = self.characters[side];
        self.world.records(self.kit.projectiles, self.actor(side)).filter_map(|(handle, state)| {
            let from = character.numbered(state.move_number)?;
            let (hit, _) = from.shot.as_ref()?;
            let rect = place(&hit.area, state.origin, state.facing);
            Some(Flying { handle, from, hit, rect, frozen: state.hitstop > 0 })
        })
    }

    /// Each projectile that meets any of the other side's loses one hit.
    fn clash(&mut self) {
        if self.nth_projectile(0, 0).and(self.nth_projectile(1, 0)).is_none() {
            return;
        }
        let mut met = [[None; MAX_PROJECTILES]; 2];
        for (side, met) in met.iter_mut().enumerate() {
            for (own, met) in self.flying(side).zip(met) {
                let mut others = self.flying(1 - side).filter(|other| !own.frozen || !other.frozen);
                let point = others.find_map(|other| meeting(own.rect, other.rect));
                *met = point.map(|point| (own.handle, own.hit.hitstop, point));
            }
        }
        if met[0].iter().any(Option::is_some) {
            self.emit(FightEvent::Clash);
        }
        for side in self.seats.order {
            for (handle, hitstop, point) in met[side].into_iter().flatten() {
                self.spend_projectile(handle, hitstop);
                self.cue(self.kit.ids.clash_cue, side, point, Num::ZERO);
            }
        }
    }

    pub(super) fn spend_projectile(&mut self, handle: RecordHandle, hitstop: u16) {
        let Some(flying) = self.world.record_mut(self.kit.projectiles, handle) else { return };
        // The count runs down before the next test for contact, so this is `hitstop` idle ticks.
        flying.hitstop = hitstop + 1;
        flying.hits_left = flying.hits_left.saturating_sub(1);
        if flying.hits_left == 0 {
            self.world.remove_record(self.kit.projectiles, handle);
        }
    }
}
