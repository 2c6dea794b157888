//! Choosing the move that a player's input asks for, and starting it.

use hitstop_core::{Fix, Num, Refusal};

use super::Tick;
use crate::def::{Leniency, MoveKind, Origin};
use crate::kit::{Candidate, Move, origin_bit};
use crate::state::{MAX_AIR_USES, MAX_REFUNDS, Start};

/// A move that the input asks for.
#[derive(Clone, Copy)]
struct Request<'a> {
    next: &'a Move,
    /// For how many ticks before the press the stick had left the motion's last step.
    lag: u32,
    /// The move that the first button of its pair has already started.
    replaces: Option<&'a Move>,
    /// What it would start from.
    start: Start,
}

impl<'a> Tick<'a> {
    /// Starts the first move that is asked for and can start. Says whether there was one.
    pub(super) fn start_move(&mut self, seat: usize, origin: Origin) -> bool {
        let character = self.character(seat);
        if character.origins & origin_bit(origin) == 0 && self.bodies[seat].move_number == 0 {
            return false;
        }
        let live = self.bodies[seat].input.live();
        for (place, candidate) in character.candidates.iter().enumerate() {
            if candidate.edges & live != 0
                && let Some(request) = self.request(seat, candidate, origin)
                && !(request.lag > 0 && self.is_outdone(seat, place, origin, request.lag))
                && self.grant(seat, candidate, request)
            {
                return true;
            }
        }
        false
    }

    fn request(&self, seat: usize, candidate: &Candidate, origin: Origin) -> Option<Request<'a>> {
        let (body, now) = (&self.bodies[seat], self.current_move(seat));
        let next = self.kit.numbered(self.character(seat), candidate.number)?;
        let (command, origins) = &next.commands[usize::from(candidate.command)];
        let missing = candidate.edges & !body.input.live();
        let replaces = now.filter(|now| missing != 0 && self.completes_pair(seat, now, missing));
        let mut start = Start { origin: origin_bit(origin).into(), ..Start::default() };
        match (missing, now) {
            (0, Some(now)) => {
                (start.earlier_move, start.open_cancels) =
                    (body.move_number, now.open_cancels(body))
            }
            (0, None) => {}
            _ if replaces.is_none() => return None,
            _ => start = self.first(self.kit.keys.starts, seat).map_or(start, |(_, first)| first),
        }
        let earlier = self.kit.numbered(self.character(seat), start.earlier_move);
        let allowed = u16::from(*origins) & start.origin != 0
            && (!command.in_air || body.is_airborne())
            // Otherwise a normal that cancels into a jump would cancel into itself.
            && !(body.more.jump_cancels != 0 && next.kind() == MoveKind::Normal)
            && earlier.is_none_or(|earlier| earlier.cancels_into(start.open_cancels, next));
        let lag = allowed.then(|| command.lag(&body.input, body.facing, &self.kit.settings))??;
        let is_ready = next.kind() != MoveKind::Recovery
            || origin != Origin::Launched
            || self.can_recover(seat);
        (is_ready
            && self.is_commanded(seat)
            && self.has_air_use(seat, next)
            && self.has_room(seat, next))
        .then_some(Request { next, lag, replaces, start })
    }

    /// Whether the presses that a pair lacks have only just started the present move.
    fn completes_pair(&self, seat: usize, now: &Move, missing: u32) -> bool {
        let last = now.def.startup.min(u16::from(self.kit.settings.pair_window) + 1);
        let body = &self.bodies[seat];
        body.frame <= last
            && body.more.laps == 0
            && now.commands.iter().any(|(command, _)| command.edges() == missing)
    }

    /// Whether the game would rather have an equally hard motion that ended later.
    fn is_outdone(&mut self, seat: usize, place: usize, origin: Origin, lag: u32) -> bool {
        if !self.kit.settings.leniency.contains(&Leniency::NewestMotion) {
            return false;
        }
        self.expose();
        let (all, live) =
            (&self.character(seat).candidates[place..], self.bodies[seat].input.live());
        let rivals = all[1..].iter().take_while(|rival| rival.rank == all[0].rank);
        let mut asked = rivals
            .filter(|it| it.edges & live != 0)
            .filter_map(|it| self.request(seat, it, origin));
        asked.any(|rival| rival.lag < lag && self.check(seat, rival.next).is_ok())
    }

    fn check(&self, seat: usize, next: &Move) -> Result<(), Refusal> {
        self.world.can_activate(self.actor(seat), next.ability(), &self.aim(seat))
    }

    fn has_air_use(&self, seat: usize, next: &Move) -> bool {
        next.def.air_uses.filter(|_| self.bodies[seat].is_airborne()).is_none_or(|most| {
            let number = self.character(seat).number_of(next);
            let all = || self.world.records(self.kit.keys.air_uses, self.actor(seat));
            all().filter(|(_, used)| **used == number).count() < usize::from(most)
                && all().count() < MAX_AIR_USES
        })
    }

    /// Whether there is room for all that a move sends out, and everybody is there whom it calls.
    pub(super) fn has_room(&self, seat: usize, next: &Move) -> bool {
        self.has_room_for_projectile(seat, next)
            && self.has_bodies_for(seat, next)
            && self.has_partners_for(seat, next)
    }

    fn grant(&mut self, seat: usize, candidate: &Candidate, request: Request<'a>) -> bool {
        let Request { next, replaces, mut start, .. } = request;
        let settles_up = self.kit.has(Fix::PairsReplaceWholly);
        if let Some(first) = replaces.filter(|_| settles_up)
            && !self.take_back(seat, first, &start, next)
        {
            return false;
        }
        let (actor, was_airborne) = (self.actor(seat), self.bodies[seat].is_airborne());
        let before = self.bases(seat, next);
        if !self.perform(seat, next.ability()) {
            return false;
        }
        let after = self.bases(seat, next);
        let body = &mut self.bodies[seat];
        body.input.consume(candidate.edges);
        if was_airborne && next.def.air_uses.is_some() {
            self.world.add_record(self.kit.keys.air_uses, actor, candidate.number);
        }
        if body.move_number != candidate.number {
            return true;
        }
        if !body.is_airborne() {
            body.crouching = next.commands[usize::from(candidate.command)].0.crouches().into();
        }
        start.paid = std::array::from_fn(|place| before[place] - after[place]);
        let is_plain = start.earlier_move == 0 && next.paid_from.is_empty() && !next.def.escapes();
        if settles_up && candidate.replaceable && !is_plain {
            self.world.add_record(self.kit.keys.starts, actor, start);
        }
        true
    }

    /// The base values of the attributes that a move's cost changes.
    fn bases(&self, seat: usize, of: &Move) -> [Num; MAX_REFUNDS] {
        let mut bases = [Num::ZERO; MAX_REFUNDS];
        for (base, &attribute) in bases.iter_mut().zip(&of.paid_from) {
            *base = self.world.base(self.actor(seat), attribute);
        }
        bases
    }

    fn set_bases(&mut self, seat: usize, of: &Move, bases: [Num; MAX_REFUNDS]) {
        let actor = self.actor(seat);
        for (&attribute, base) in of.paid_from.iter().zip(bases) {
            self.run(|world| world.set_base(actor, attribute, base));
        }
    }

    /// Undoes the cost, the cooldown, the freeze and the air use of the move that half of a pair
    /// has started, if the pair can then start. Says whether it can.
    fn take_back(&mut self, seat: usize, first: &Move, start: &Start, pair: &Move) -> bool {
        let (actor, paid) = (self.actor(seat), self.bases(seat, first));
        self.set_bases(seat, first, std::array::from_fn(|place| paid[place] + start.paid[place]));
        self.expose();
        let possible = match self.check(seat, pair) {
            Ok(()) | Err(Refusal::Cooldown) => self.lift_cooldown(seat, first, pair),
            Err(_) => false,
        };
        if !possible {
            self.set_bases(seat, first, paid);
            return false;
        }
        if first.def.freeze > 0 {
            self.thaw_others(seat);
        }
        let uses = self.world.records(self.kit.keys.air_uses, actor);
        if let Some((used, _)) = uses.filter(|(_, it)| **it == self.bodies[seat].move_number).last()
        {
            self.world.remove_record(self.kit.keys.air_uses, used);
        }
        true
    }

    /// Ends the cooldown that `first` has just started, unless `pair` cannot start even then.
    fn lift_cooldown(&mut self, seat: usize, first: &Move, pair: &Move) -> bool {
        let actor = self.actor(seat);
        let newest = first.cooldown.as_ref().and_then(|(effect, tags)| {
            let held = self.world.effects(actor).filter(|held| held.effect == *effect).last()?;
            Some((*effect, tags, held.handle, held.remaining_ticks))
        });
        let Some((effect, tags, handle, ticks)) = newest else {
            return self.check(seat, pair).is_ok();
        };
        self.run(|world| world.remove(handle, None));
        let possible = self.check(seat, pair).is_ok();
        if !possible {
            let spec = tags
                .iter()
                .fold(self.world.spec(effect, actor), |spec, &tag| spec.with_granted_tag(tag));
            let spec = ticks.map_or(spec, |ticks| spec.with_duration(ticks));
            self.run(|world| _ = world.apply(&spec, actor));
        }
        possible
    }
}
