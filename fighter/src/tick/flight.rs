//! A body that is launched or carried: its bounces, its recovery and its fall.

use hitstop_core::{Fix, Num, RecordHandle, Tag, Vec2, Which};

use super::Tick;
use super::contact::Contact;
use crate::bodies::{bounded, forward};
use crate::state::{Flight, along};

impl Tick<'_> {
    /// The velocity with which a contact sends the defender flying, if it does.
    pub(super) fn launch_of(&self, contact: &Contact) -> Option<Vec2> {
        let (blow, seat, usual) =
            (&contact.blow, contact.attack.defender, &self.kit.settings.air_launch);
        match () {
            // It would never come down.
            () if self.character(seat).def.gravity == Num::ZERO => None,
            () if blow.launch.y != Num::ZERO => Some(blow.launch),
            () if self.bodies[seat].is_airborne() || blow.wall_bounce != Vec2::ZERO => {
                Some(Vec2 { x: usual.x, y: usual.y })
            }
            () => (blow.ground_bounce.y > Num::ZERO).then_some(Vec2::new(0, -1)),
        }
    }

    /// Gives the defender a launch's velocity, and all that the hit has in store after that.
    pub(super) fn aim_flight(&mut self, contact: &Contact, launch: Vec2) {
        let (blow, seat, direction) =
            (&contact.blow, contact.attack.defender, contact.attack.direction);
        let [launch, wall, ground] =
            [launch, blow.wall_bounce, blow.ground_bounce].map(|it| Vec2 {
                x: along(direction, self.against_weight(seat, it.x)),
                y: self.against_weight(seat, it.y),
            });
        self.set_flying(seat, launch);
        let flight = Flight {
            wall_bounce: Vec2 { x: wall.x.abs(), y: wall.y },
            ground_bounce: if ground.y > Num::ZERO {
                forward(&self.bodies[seat], ground)
            } else {
                Vec2::ZERO
            },
            recovery: blow.air_recovery.map_or(0, |ticks| u32::from(ticks) + 1),
            down_ticks: blow.down_time.map_or(0, u32::from),
        };
        if flight != Flight::default() {
            self.world.add_record(self.kit.keys.flights, self.actor(seat), flight);
        }
    }

    pub(super) fn set_flying(&mut self, seat: usize, velocity: Vec2) {
        let body = &mut self.bodies[seat];
        (body.velocity, body.pushback) = (velocity, Num::ZERO);
        (body.crouching, body.returns_pushback) = (0, 0);
        self.empty(self.kit.keys.flights, seat);
    }

    pub(super) fn against_weight(&self, seat: usize, speed: Num) -> Num {
        const LIGHTEST: Num = Num::ratio(1, 100);
        let weight = self.kit.extras.weight.map(|id| self.world.current(self.actor(seat), id));
        weight.map_or(speed, |weight| speed / weight.max(LIGHTEST))
    }

    /// Counts a tick towards a launched body's recovery, which then happens by itself unless its
    /// character has a move for it.
    pub(super) fn near_recovery(&mut self, seat: usize) {
        let Some((handle, flight)) = self.first(self.kit.keys.flights, seat) else { return };
        if flight.recovery > 1 {
            self.change_flight(handle, |flight| flight.recovery -= 1);
        }
        let by_itself = !self.character(seat).recovers_by_move || !self.is_point(seat);
        if matches!(flight.recovery, 1 | 2) && by_itself && self.bodies[seat].is_airborne() {
            self.end_flight(seat);
        }
    }

    pub(super) fn can_recover(&self, seat: usize) -> bool {
        self.first(self.kit.keys.flights, seat).is_some_and(|(_, flight)| flight.recovery == 1)
    }

    fn change_flight(&mut self, handle: RecordHandle, change: impl FnOnce(&mut Flight)) {
        self.world.record_mut(self.kit.keys.flights, handle).map(change);
    }

    fn end_flight(&mut self, seat: usize) {
        let (actor, launched) = (self.actor(seat), Which::Effect(self.kit.ids.launched));
        self.empty(self.kit.keys.flights, seat);
        self.run(|world| world.remove_effects(actor, launched, None));
    }

    /// Bounces a launched body off whatever stops it from going `outward`, if its hit said so. Says
    /// whether it did.
    pub(super) fn bounce_off_wall(&mut self, seat: usize, outward: i8) -> bool {
        let Some((handle, flight)) = self.first(self.kit.keys.flights, seat) else { return false };
        let (bounce, heads_out) =
            (flight.wall_bounce, along(outward, self.bodies[seat].velocity.x) > Num::ZERO);
        let bounces = bounce != Vec2::ZERO && heads_out && self.stuns(seat).launched;
        if bounces {
            self.change_flight(handle, |flight| flight.wall_bounce = Vec2::ZERO);
            self.bounce(
                seat,
                Vec2 { x: along(outward, -bounce.x), y: bounce.y },
                self.kit.extras.wall_cue,
            );
        }
        bounces
    }

    fn bounce(&mut self, seat: usize, velocity: Vec2, cue: Option<Tag>) {
        let body = &mut self.bodies[seat];
        (body.velocity, body.more.state_frame) = (velocity, 0);
        if let Some(cue) = cue {
            self.cue(cue, seat, self.chest(seat), Num::ZERO);
        }
    }

    /// A launched body has reached the floor: it bounces, or is knocked down.
    pub(super) fn crash(&mut self, seat: usize) {
        let found = self.first(self.kit.keys.flights, seat);
        if let Some((handle, flight)) = found.filter(|(_, it)| it.ground_bounce.y > Num::ZERO) {
            self.change_flight(handle, |flight| flight.ground_bounce = Vec2::ZERO);
            let velocity = forward(&self.bodies[seat], flight.ground_bounce);
            return self.bounce(seat, velocity, self.kit.extras.ground_cue);
        }
        self.end_flight(seat);
        self.bodies[seat].crouching = 1;
        let ticks = self.down_ticks(found.map_or(0, |(_, flight)| flight.down_ticks));
        self.apply(self.kit.ids.knockdown, [self.foe(seat), seat], ticks, None);
    }

    /// The duration to give a knockdown: the hit's unless that is 0, or else the game's, unless
    /// content has replaced the effect.
    pub(super) fn down_ticks(&self, of_hit: u32) -> Option<u32> {
        let is_its_own = self.kit.extras.replaced.contains(&self.kit.ids.knockdown)
            && self.kit.has(Fix::ReplacedKnockdownLasts);
        (of_hit > 0)
            .then_some(of_hit)
            .or((!is_its_own).then_some(self.kit.settings.knockdown.into()))
    }

    /// Puts each carried body where its carrier holds it, and lets go of those that nobody holds.
    pub(super) fn carry_bodies(&mut self) {
        if self.bodies.iter().all(|body| body.more.gripping | body.more.carried == 0) {
            return;
        }
        self.bodies.iter_mut().for_each(|body| body.more.carried = 0);
        for seat in self.all() {
            if self.bodies[seat].more.gripping != 0 && self.carry(seat).is_none() {
                self.bodies[seat].more.gripping = 0;
                self.empty(self.kit.keys.grips, seat);
            }
        }
    }

    /// `None` if the hold is over.
    fn carry(&mut self, seat: usize) -> Option<()> {
        let (handle, mut grip) = self.first(self.kit.keys.grips, seat)?;
        let victim = self.all().find(|&other| other != seat && self.actor(other) == grip.victim)?;
        (self.world.is_active(self.actor(seat), grip.ability) && self.is_in_combo(victim))
            .then_some(())?;
        if grip.ticks > 0 && !self.bodies[seat].is_frozen() {
            let (rest, ticks) = (grip.goal - grip.offset, Num::from(u32::from(grip.ticks)));
            grip.offset += Vec2 { x: rest.x / ticks, y: rest.y / ticks };
            grip.ticks -= 1;
            *self.world.record_mut(self.kit.keys.grips, handle)? = grip;
        }
        if !self.stuns(victim).launched {
            self.set_flying(victim, Vec2::ZERO);
            self.apply(self.kit.ids.launched, [seat, victim], None, None);
        }
        let at = self.bodies[seat].position + forward(&self.bodies[seat], bounded(grip.offset));
        let body = &mut self.bodies[victim];
        body.position = Vec2 { x: at.x, y: at.y.max(Num::ZERO) };
        (body.more.carried, body.more.moved) = (1, 1);
        Some(())
    }

    /// Sends a body that is out of health flying, unless it already is.
    pub(super) fn knock_out(&mut self, seat: usize) {
        let (ids, actor) = (&self.kit.ids, self.actor(seat));
        self.cue(ids.knockout_cue, seat, self.chest(seat), Num::ZERO);
        if !self.stuns(seat).launched {
            let launch = &self.kit.settings.air_launch;
            self.set_flying(
                seat,
                Vec2 { x: along(self.bodies[seat].toward, -launch.x), y: launch.y },
            );
            self.apply(ids.launched, [self.foe(seat), seat], None, None);
        }
        // A held modifier that took its health may be about to end.
        if self.kit.has(Fix::NoHealthIsAKnockout) && self.world.base(actor, ids.health) > Num::ZERO
        {
            self.run(|world| world.set_base(actor, ids.health, 0));
        }
        self.follow_move(seat);
    }
}
