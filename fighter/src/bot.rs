//! A computer player for any character. It knows moves only by their tables, and plays them
//! through the stick and the buttons.

use std::collections::VecDeque;

use hitstop_core::{Activation, Bot, Num, Player, Rng};

use crate::def::{Connection, Guard, MoveKind};
use crate::input::{BACK, DOWN, FORWARD, UP, relative};
use crate::kit::covers;
use crate::{Activity, Body, Fighter, Move, MovePhase, RoundPhase, Stance};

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
            guard: None,
            held: [0; 2],
        }
    }

    fn think(&mut self, sight: Sight<'_>) -> u16 {
        let activity = sight.me.activity();
        if matches!(activity, Activity::Hitstun | Activity::Blockstun | Activity::KnockedDown) {
            self.plan.clear();
        }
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

    fn answer_threat(&mut self, sight: Sight<'_>) {
        let defends = |own: &Move| {
            own.attacks()
                && (own.def.armour.is_some() || !own.def.invulnerable.is_empty())
                && sight.reaches(own)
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
            let followers = now.followers(body);
            self.try_move(sight, |own| {
                own.is_among(followers) && own.attacks() && sight.reaches(own)
            });
        }
    }

    fn attack_from_air(&mut self, sight: Sight<'_>) {
        let ahead = Sight { gap: sight.gap - sight.me.velocity().x.abs() * 6.into(), ..sight };
        let low = sight.me.position().y < sight.foe.bounds().max.y + MARGIN;
        if self.plan.is_empty() && sight.me.velocity().y.is_negative() && low {
            self.try_move(sight, |own| own.attacks() && ahead.reaches(own));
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
        let near = sight.gap < sight.me.character().def.height;
        let attacked = match self.rng.below(10) {
            0..=4 if foe_is_up && (near || self.rng.chance(1, 2)) => {
                self.try_move(sight, |own| own.attacks() && sight.reaches(own))
            }
            5 => self.try_move(sight, |own| !own.attacks()),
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
        let Some(own) = chosen else { return false };
        self.idling = false;
        self.plan.clear();
        if let Some(charge) = own.command.charge {
            let ticks = self.charge_left(sight, charge) as usize;
            self.plan
                .extend(std::iter::repeat_n(charge | if charge == BACK { DOWN } else { 0 }, ticks));
        } else if sight.me.input() & own.command.buttons != 0 {
            self.plan.push_back(0);
        }
        self.plan.extend(own.command.inputs());
        // Under input delay the move shows late, and it must not plan another meanwhile.
        self.plan.extend([0; 3]);
        true
    }

    fn weight(&self, sight: Sight<'_>, own: &Move) -> u32 {
        let activation = Activation::new().with_target(sight.foe.actor());
        if own.command.in_air != (sight.me.stance() == Stance::Airborne)
            || sight.game.world.can_activate(sight.me.actor(), own.ability(), &activation).is_err()
        {
            return 0;
        }
        let charged = own.command.charge.map(|charge| self.charge_left(sight, charge) == 0);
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
        reach(own) > self.gap
    }

    /// How to block what is coming, if anything is.
    fn threat(self) -> Option<Guard> {
        let gap = self.gap + self.foe.character().half_width - self.me.character().half_width;
        let frame = self.foe.frame();
        let blow =
            self.foe.current_move().filter(|now| reach(now) + MARGIN > gap).and_then(|now| {
                now.hits
                    .iter()
                    .find(|hit| frame <= hit.frames[1] && !now.throws())
                    .map(|hit| hit.guard)
            });
        let x = self.me.position().x;
        blow.or_else(|| {
            let mut theirs = self.game.projectiles().filter(|flying| {
                self.game.body(flying.owner).actor() == self.foe.actor()
                    && (flying.rect.min.x - x).max(x - flying.rect.max.x) < MARGIN * 3.into()
            });
            theirs.next().map(|flying| flying.from.def.guard)
        })
    }

    /// For how many more ticks the opponent cannot defend.
    fn opening(self) -> u32 {
        if let Some(now) = self.foe.current_move() {
            let recovers = self.foe.phase() == Some(MovePhase::Recovery) && now.attacks();
            return if recovers { (now.def.last_frame() - self.foe.frame()).into() } else { 0 };
        }
        let mut effects = self.game.world.effects(self.foe.actor());
        let stun = effects.find(|held| held.effect == self.game.kit.0.ids.hitstun);
        stun.and_then(|held| held.remaining_ticks).unwrap_or(0)
    }
}

/// How far in front of where it starts a move can hit.
fn reach(of: &Move) -> Num {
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
