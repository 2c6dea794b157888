//! A computer player for any character. It knows moves only by their tables, and plays them
//! through the stick and the buttons.

use std::collections::VecDeque;

use hitstop_core::{Activation, Bot, Num, Player, Rng};

use crate::def::{Connection, Guard, MoveKind};
use crate::input::{BACK, Command, DOWN, FORWARD, UP, relative};
use crate::kit::covers;
use crate::{Activity, Body, Fighter, Kit, Move, MovePhase, RoundPhase, Stance, State};

/// How near, beyond its reach, an attack must be to be worth guarding against.
const MARGIN: Num = Num::whole(40);

pub(crate) struct Sparrer {
    player: Player,
    rng: Rng,
    /// Inputs to come, relative to facing.
    plan: VecDeque<u16>,
    /// Whether the plan is only footwork, which a threat or an opening may interrupt.
    idling: bool,
    /// Whether it has already decided what to do about the present threat, and the present hit.
    saw_threat: bool,
    saw_contact: bool,
    /// Whether the plan is a way out of a stun.
    escaping: bool,
    /// While it guards: whether it reads the attack's height wrongly.
    guard: Option<bool>,
    /// For how many ticks it has held back, and down.
    held: [u32; 2],
}

/// What a bot sees in one tick.
#[derive(Clone, Copy)]
struct Sight<'a> {
    game: &'a Fighter,
    me: Body<'a>,
    foe: Body<'a>,
    /// From its own centre to the opponent's front.
    gap: Num,
}

impl Bot<Fighter> for Sparrer {
    fn input(&mut self, game: &Fighter) -> u16 {
        let me = game.body(self.player);
        let foe = me.opponent();
        let gap = (me.position().x - foe.position().x).abs() - foe.character().half_width;
        if game.round().phase != RoundPhase::Fight {
            self.plan.clear();
            return 0;
        }
        let input = self.think(Sight { game, me, foe, gap });
        for (held, bit) in self.held.iter_mut().zip([BACK, DOWN]) {
            *held = if input & bit != 0 { held.saturating_add(1) } else { 0 };
        }
        let body = me.pose.body;
        relative(input, if body.is_airborne() { body.facing } else { body.toward })
    }
}

impl Sparrer {
    pub(crate) fn new(game: &Fighter, player: Player, seed: u64) -> Self {
        Self {
            player,
            // The stream follows the actor, so a mirrored match has mirrored bots.
            rng: Rng::stream(!seed, game.body(player).actor().serial().into()),
            plan: VecDeque::with_capacity(512),
            idling: false,
            saw_threat: false,
            saw_contact: false,
            escaping: false,
            guard: None,
            held: [0; 2],
        }
    }

    fn think(&mut self, sight: Sight<'_>) -> u16 {
        let activity = sight.me.activity();
        if matches!(activity, Activity::Hitstun | Activity::Blockstun | Activity::KnockedDown) {
            if let Some(input) = self.escape(sight) {
                return input;
            }
            self.plan.clear();
        }
        self.escaping = false;
        let threat = sight.threat();
        if threat.is_none() {
            (self.saw_threat, self.guard) = (false, None);
        } else if !self.saw_threat && (self.idling || self.plan.is_empty()) {
            self.saw_threat = true;
            self.answer_threat(sight);
        }
        if let Some((guard, misreads)) = threat.zip(self.guard) {
            return if (guard == Guard::Overhead) == misreads { BACK | DOWN } else { BACK };
        }
        match activity {
            Activity::Grabbed => self.break_throw(sight),
            Activity::Move => self.follow_up(sight),
            Activity::Jumping if sight.me.stance() == Stance::Airborne => {
                self.attack_from_air(sight)
            }
            Activity::Idle | Activity::Walking => self.play_ground(sight),
            _ => return self.plan.pop_front().unwrap_or(BACK | DOWN),
        }
        self.plan.pop_front().unwrap_or(0)
    }

    /// Now and then tries a move that starts from the stun that it is in, and gives its next input.
    fn escape(&mut self, sight: Sight<'_>) -> Option<u16> {
        let has_any = sight.me.character().origins & sight.me.origin() != 0;
        if has_any && (!self.escaping || self.plan.is_empty()) {
            let is_eager = self.rng.chance(1, 8);
            self.escaping = self.rng.chance(1, 4)
                && self.try_move(sight, |own| is_eager || own.kind() == MoveKind::Recovery);
        }
        self.plan.pop_front().filter(|_| self.escaping)
    }

    fn answer_threat(&mut self, sight: Sight<'_>) {
        let defends = |own: &Move| {
            let is_safe = own.def.armour.is_some() || !own.def.invulnerable.is_empty();
            // A move that only holds tags for a moment is most likely a parry.
            is_safe && sight.reaches(own) || !sight.attacks(own) && !own.def.windows.is_empty()
        };
        match self.rng.below(10) {
            0 if sight.me.can_act() => drop(self.try_move(sight, defends)),
            0..=5 => {
                self.plan.clear();
                self.guard = Some(self.rng.chance(1, 6));
            }
            _ => {}
        }
    }

    fn break_throw(&mut self, sight: Sight<'_>) {
        self.plan.clear();
        if self.rng.chance(1, 16) {
            self.try_move(sight, Move::techs);
        }
    }

    /// Cancels a move that has connected.
    fn follow_up(&mut self, sight: Sight<'_>) {
        let body = sight.me.pose.body;
        let connected = !body.has_connected(Connection::Whiff);
        let is_news = connected && !std::mem::replace(&mut self.saw_contact, connected);
        self.saw_contact = connected;
        let odds = if body.has_connected(Connection::Hit) { 9 } else { 3 };
        if let Some(now) = sight.me.current_move().filter(|_| is_news && self.rng.chance(odds, 10))
        {
            let open = now.open_cancels(body);
            if sight.foe.state() == State::Launched && now.cancels_into_jump(body) {
                self.plan.clear();
                return self.plan.extend([FORWARD | UP; 16]);
            }
            self.try_move(sight, |own| now.cancels_into(open, own) && sight.reaches(own));
        }
    }

    fn attack_from_air(&mut self, sight: Sight<'_>) {
        let ahead = Sight { gap: sight.gap - sight.me.velocity().x.abs() * 6.into(), ..sight };
        let low = sight.me.position().y < sight.foe.bounds().max.y + MARGIN;
        let chases = sight.foe.state() == State::Launched;
        if self.plan.is_empty() && (sight.me.velocity().y.is_negative() || chases) && low {
            self.try_move(sight, |own| ahead.reaches(own));
        }
        let travels = |own: &Move| !sight.attacks(own) && own.starts_from(sight.me);
        if self.plan.is_empty()
            && sight.me.character().moves().iter().any(travels)
            && self.rng.chance(1, 12)
        {
            self.try_move(sight, travels);
        }
    }

    fn play_ground(&mut self, sight: Sight<'_>) {
        if !self.idling && !self.plan.is_empty() {
            return;
        }
        let opening = sight.opening();
        let punishes = |own: &Move| {
            own.attacks()
                && !own.throws()
                && u32::from(own.def.startup) < opening
                && sight.reaches(own)
        };
        if opening > 0 && self.rng.chance(1, 2) && self.try_move(sight, punishes) {
            return;
        }
        if self.plan.is_empty() {
            self.play_neutral(sight);
        }
    }

    fn play_neutral(&mut self, sight: Sight<'_>) {
        let foe_is_up = sight.foe.stance() != Stance::Down;
        if self.direct_puppet(sight)
            || !foe_is_up && self.try_move(sight, |own| own.def.otg && sight.reaches(own))
        {
            return;
        }
        let near = sight.gap < sight.me.character().def.height;
        let sets_up = |own: &Move| !own.spawns.is_empty() && !sight.attacks(own);
        let has_set_ups = sight.me.character().moves().iter().any(sets_up);
        if has_set_ups
            && !(near && foe_is_up)
            && self.rng.chance(1, 3)
            && self.try_move(sight, sets_up)
        {
            return;
        }
        let attacked = match self.rng.below(10) {
            0..=4 if foe_is_up && (near || self.rng.chance(1, 2)) => {
                self.try_move(sight, |own| sight.reaches(own))
            }
            5 => self.try_move(sight, |own| !sight.attacks(own)),
            _ => false,
        };
        if attacked {
            return;
        }
        let (stick, ticks) = match self.rng.below(16) {
            0..=8 => (FORWARD, 4 + self.rng.below(16)),
            9 => (BACK, 4 + self.rng.below(12)),
            10 | 11 => (BACK | DOWN, 6 + self.rng.below(40)),
            12 | 13 => (FORWARD | UP, 5),
            14 if near => (UP, 5),
            _ => (0, 2 + self.rng.below(8)),
        };
        self.idling = true;
        self.plan.extend(std::iter::repeat_n(stick, ticks as usize));
    }

    /// Now and then plans a move for a spawned body that its input controls.
    fn direct_puppet(&mut self, sight: Sight<'_>) -> bool {
        let is_own =
            |body: &Body<'_>| body.player() == self.player && body.character().def.controlled;
        let Some(me) = sight.game.bodies().find(is_own).filter(|_| self.rng.chance(1, 2)) else {
            return false;
        };
        let gap =
            (me.position().x - sight.foe.position().x).abs() - sight.foe.character().half_width;
        let sight = Sight { me, gap, ..sight };
        let advances = |own: &Move| own.def.velocity.iter().any(|set| set.x > Some(Num::ZERO));
        let retreats = self.rng.chance(1, 8);
        self.try_move(sight, |own| sight.reaches(own))
            || self.try_move(sight, |own| !sight.attacks(own) && advances(own) != retreats)
    }

    /// Plans one of the moves that it could start and that `wanted` allows, if there is any.
    fn try_move(&mut self, sight: Sight<'_>, wanted: impl Fn(&Move) -> bool) -> bool {
        let (mut total, mut chosen) = (0, None);
        for own in sight.me.character().moves().iter().filter(|own| wanted(own)) {
            let weight = self.weight(sight, own);
            total += weight;
            if weight > 0 && self.rng.chance(weight, total) {
                chosen = Some(own);
            }
        }
        let Some((own, command)) = chosen.and_then(|own| Some((own, sight.command(own)?))) else {
            return false;
        };
        self.idling = false;
        self.plan.clear();
        if let Some(charge) = command.charge {
            let ticks = self.charge_left(sight, charge) as usize;
            self.plan
                .extend(std::iter::repeat_n(charge | if charge == BACK { DOWN } else { 0 }, ticks));
        } else if sight.me.input() & command.buttons != 0 {
            self.plan.push_back(0);
        }
        self.plan.extend(command.inputs());
        if own.repeats() {
            self.plan.extend(std::iter::repeat_n(command.held(), self.rng.below(40) as usize));
        }
        // Under input delay the move shows late, and it must not plan another meanwhile.
        self.plan.extend([0; 3]);
        true
    }

    fn weight(&self, sight: Sight<'_>, own: &Move) -> u32 {
        let activation = Activation::new().with_target(sight.foe.actor());
        let Some(command) = sight.command(own) else { return 0 };
        let lacks_partner = own.def.tag.or(own.def.assist).is_some_and(|nth| {
            sight.game.team(self.player).filter(|it| it.health() > Num::ZERO).count()
                <= usize::from(nth)
        });
        let is_full = |&(body, _): &(usize, _)| {
            let is_out = |it: &Body<'_>| it.player() == self.player && it.character().place == body;
            sight.game.bodies().filter(is_out).count() >= sight.game.kit.0.cast[body].limit()
        };
        if lacks_partner
            || own.spawns.iter().any(is_full)
            || sight.game.world.can_activate(sight.me.actor(), own.ability(), &activation).is_err()
        {
            return 0;
        }
        let charged = command.charge.map(|charge| self.charge_left(sight, charge) == 0);
        match own.kind() {
            _ if charged == Some(false) => u32::from(sight.opening() == 0 && sight.me.can_act()),
            _ if charged == Some(true) || own.def.granted => 12,
            MoveKind::Super => 12,
            MoveKind::Throw => 6,
            _ => 3,
        }
    }

    fn charge_left(&self, sight: Sight<'_>, charge: u16) -> u32 {
        let held = match charge {
            BACK => self.held[0],
            DOWN => self.held[1],
            _ => 0,
        };
        u32::from(sight.game.kit.settings().charge).saturating_sub(held)
    }
}

impl Sight<'_> {
    fn reaches(self, own: &Move) -> bool {
        self.attacks(own) && reach(&self.game.kit, own) > self.gap
    }

    fn attacks(self, own: &Move) -> bool {
        own.attacks() || reach(&self.game.kit, own) > Num::ZERO
    }

    /// The way to enter a move from the state that it is in. A throw's buttons also break one.
    fn command(self, own: &Move) -> Option<&Command> {
        let is_grabbed = self.me.state() == State::Grabbed;
        let fits = |(_, origins): &&(Command, u8)| origins & self.me.origin() != 0 || is_grabbed;
        own.commands.iter().find(fits).map(|(command, _)| command)
    }

    /// How to block what is coming, if anything is.
    fn threat(self) -> Option<Guard> {
        let gap = self.gap + self.foe.character().half_width - self.me.character().half_width;
        let frame = self.foe.frame();
        let blow = self
            .foe
            .current_move()
            .filter(|now| reach(&self.game.kit, now) + MARGIN > gap)
            .and_then(|now| {
                now.hits
                    .iter()
                    .find(|hit| frame <= hit.frames[1] && !now.throws())
                    .map(|hit| hit.blow.guard)
            });
        let x = self.me.position().x;
        blow.or_else(|| {
            let mut theirs = self.game.projectiles().filter(|flying| {
                self.game.body(flying.owner).actor() == self.foe.actor()
                    && (flying.rect.min.x - x).max(x - flying.rect.max.x) < MARGIN * 3.into()
            });
            let near = |body: &Body<'_>| {
                !body.is_point()
                    && body.player() != self.me.player()
                    && (body.position().x - x).abs() < MARGIN * 4.into()
            };
            let others = self.game.bodies().filter(near).filter_map(Body::current_move);
            theirs
                .next()
                .map(|flying| flying.from)
                .into_iter()
                .chain(others)
                .find(|it| it.attacks())
                .map(|it| it.def.guard)
        })
    }

    /// For how many more ticks the opponent cannot defend.
    fn opening(self) -> u32 {
        if let Some(now) = self.foe.current_move() {
            let recovers = self.foe.phase() == Some(MovePhase::Recovery) && now.attacks();
            return if recovers {
                now.def.last_frame().saturating_sub(self.foe.frame()).into()
            } else {
                0
            };
        }
        let mut effects = self.game.world.effects(self.foe.actor());
        let stun = effects.find(|held| held.effect == self.game.kit.0.ids.hitstun);
        stun.and_then(|held| held.remaining_ticks).unwrap_or(0)
    }
}

/// How far in front of where it starts a move can hit, itself or with a projectile that it spawns.
fn reach(kit: &Kit, of: &Move) -> Num {
    let flies = |&(body, _): &(usize, _)| kit.0.cast[body].def.projectile;
    if of.spawns.iter().any(flies) {
        return kit.settings().max_distance;
    }
    if let Some(projectile) = &of.def.projectile {
        let travel = projectile.velocity.x * u32::from(projectile.lifetime).into();
        return projectile.hitbox.x + projectile.hitbox.width + travel;
    }
    let speed = |frame| {
        let set = of.def.velocity.iter().rev().filter(|set| covers(set.frames, frame));
        set.filter_map(|set| set.x).next().unwrap_or_default()
    };
    let travel = (1..=of.def.last_active()).map(speed).fold(Num::ZERO, |sum, speed| sum + speed);
    of.hits.iter().map(|hit| hit.area.x + hit.area.width + travel).max().unwrap_or_default()
}
