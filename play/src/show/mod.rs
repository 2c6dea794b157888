//! The presentation of one match. It reads the game and hears cues, and can change neither.
//!
//! Whatever follows from the state, such as a pose or a health bar, is read afresh for each
//! picture. Whatever has a life of its own, such as a spark, comes only from the cue dispatcher.

mod aura;
mod banner;
mod cues;
mod spark;
mod tally;
#[cfg(test)]
mod tests;

use hitstop::fighter::Fighter;
use hitstop::{Cue, Dispatcher, Outcome, Simulation};
use macroquad::prelude::{Vec2, vec2};

use self::cues::Effects;
use self::tally::Tally;
use crate::draw::hud::{self, Side};
use crate::draw::pose::{self, Pose, Stance};
use crate::draw::theme::{INK, SIDES};
use crate::draw::{
    Camera, Canvas, Cut, Figure, Layers, backdrop, fade, moves, panels, projectile, props,
};
use crate::view::{self, PLAYERS, Puppet, View};

pub(crate) struct Show {
    dispatcher: Dispatcher<Effects>,
    effects: Effects,
    camera: Camera,
    tallies: [Tally; 2],
    buttons: Vec<String>,
    outcome: Option<Outcome>,
}

impl Show {
    /// `lasting` is the cues that are already playing.
    pub(crate) fn new(game: &Fighter, lasting: &[Cue]) -> Self {
        let view = View::of(game);
        let mut show = Self {
            dispatcher: cues::dispatcher(game.world().rules().tags()),
            camera: framing(&view),
            tallies: [0, 1].map(|slot| Tally::new(view.fighters[slot].health)),
            effects: Effects::new(view),
            buttons: game.kit().buttons().into(),
            outcome: None,
        };
        show.sync(lasting);
        show
    }

    /// Looks at the game again, `seconds` later in the match's time.
    pub(crate) fn advance(&mut self, game: &Fighter, seconds: f32) {
        let mut view = View::of(game);
        if view.is_decided {
            // The game forgets its timer at a KO.
            view.seconds_left = view.seconds_left.or(self.effects.view.seconds_left);
        }
        self.camera.follow(framing(&view), seconds);
        for (slot, tally) in self.tallies.iter_mut().enumerate() {
            tally.follow(view.fighters[slot].health, view.fighters[slot].combo, seconds);
        }
        self.effects.advance(view, seconds);
    }

    /// Plays a cue that was raised `age_ticks` ago. `id` is what would cancel it.
    pub(crate) fn play(&mut self, cue: &Cue, id: u64, age_ticks: u32) {
        self.effects.expect(id, age_ticks);
        self.dispatcher.dispatch(cue, &mut self.effects);
    }

    /// Takes away what a cue started, because a rollback showed that it never happened.
    pub(crate) fn cancel(&mut self, id: u64) {
        self.effects.cancel(id);
    }

    /// Makes the auras those of a state that was reached without hearing its cues.
    pub(crate) fn sync(&mut self, lasting: &[Cue]) {
        self.dispatcher.sync(lasting, &mut self.effects);
    }

    /// Give it only a final outcome.
    pub(crate) fn set_outcome(&mut self, outcome: Option<Outcome>) {
        self.outcome = outcome;
    }

    /// The names of the game's buttons.
    pub(crate) fn buttons(&self) -> &[String] {
        &self.buttons
    }

    pub(crate) fn draw(&self, canvas: &Canvas, game: &Fighter, layers: Layers) {
        let view = &self.effects.view;
        let camera = Camera { centre: self.camera.centre + self.effects.shake(), ..self.camera };
        self.draw_stage(canvas, camera);
        if layers.boxes {
            panels::boxes(canvas, camera, &view::boxes(game));
        }
        hud::timer(canvas, view);
        for (slot, fighter) in view.fighters.iter().enumerate() {
            let side = Side { canvas, slot };
            self.tallies[slot].draw(&side);
            side.shield(fighter.shield);
            side.name(fighter, layers.you.is_some_and(|you| you.index() == slot));
            side.meter(fighter);
            side.rounds(fighter.rounds_won, view.rounds_to_win);
            side.badges(&fighter.badges);
            side.partners(&view.partners[slot]);
        }
        match (&self.effects.banner, &self.outcome) {
            (Some(banner), _) => banner.draw(canvas),
            (None, Some(outcome)) => banner::result(canvas, outcome, view),
            (None, None) => banner::call(canvas, view),
        }
        if layers.moves {
            PLAYERS.iter().for_each(|&it| {
                moves::draw(canvas, it.index(), game.kit(), game.body(it).character())
            });
        } else if layers.actors {
            let actors = game.actors().into_iter().take(2).enumerate();
            actors.for_each(|(slot, actor)| panels::actor(canvas, slot, actor));
        }
    }

    fn draw_stage(&self, canvas: &Canvas, camera: Camera) {
        let Effects { view, sparks, auras, seconds, .. } = &self.effects;
        backdrop::draw(canvas, camera, view.half_width);
        self.effects.draw_dimming(canvas);
        for fighter in &view.fighters {
            let width = 52.0 * camera.zoom / (1.0 + fighter.position.y / 250.0);
            let ground = camera.point(fighter.position * Vec2::X);
            canvas.ellipse(ground, vec2(width, width * 0.15), fade(INK, 0.5));
        }
        auras.values().for_each(|aura| aura.draw_behind(canvas, camera, view, *seconds));
        let (bursts, sparks): (Vec<_>, Vec<_>) =
            sparks.iter().partition(|spark| spark.look.kind == spark::Kind::Super);
        bursts.iter().for_each(|spark| spark.draw(canvas, camera));
        view.projectiles.iter().for_each(|it| projectile::tail(canvas, camera, it, *seconds));
        for other in &view.others {
            match other.costume.cut {
                Cut::Candle => props::candle(canvas, camera, other, SIDES[other.slot], *seconds),
                _ => self.draw_fighter(canvas, camera, other),
            }
        }
        // An attacker's limbs lie over the body that they hit.
        let [first, second] = [0, 1].map(|slot| view.fighters[slot].strike.is_some());
        for slot in if second && !first { [0, 1] } else { [1, 0] } {
            self.draw_fighter(canvas, camera, &view.fighters[slot]);
        }
        auras.values().for_each(|aura| aura.draw_in_front(canvas, camera, view, *seconds));
        view.projectiles.iter().for_each(|it| projectile::head(canvas, camera, it, *seconds));
        sparks.iter().for_each(|spark| spark.draw(canvas, camera));
    }

    fn draw_fighter(&self, canvas: &Canvas, camera: Camera, fighter: &Puppet) {
        let slot = fighter.slot;
        let seconds = self.effects.seconds + slot as f32 * 0.6;
        let winces =
            matches!(fighter.stance, Stance::Hurt { .. } | Stance::Tumble(_) | Stance::Down);
        let shudder = if fighter.frozen && winces { (seconds * 110.0).sin() * 2.5 } else { 0.0 };
        let mut winners = self.outcome.iter().flat_map(Outcome::winners);
        let has_won = winners.any(|it| it.index() == slot) && self.effects.banner.is_none();
        let (stance, strike) = if has_won && fighter.position.y == 0.0 {
            (Stance::Victory, None)
        } else {
            (fighter.stance, fighter.strike)
        };
        let figure = Figure {
            pose: Pose::new(stance, strike, seconds),
            origin: camera.point(fighter.position + vec2(shudder, 0.0)),
            scale: vec2(fighter.facing, 1.0) * camera.zoom * fighter.size.y / pose::HEIGHT,
            costume: fighter.costume,
            color: SIDES[slot],
            size: fighter.size,
            flash: self.effects.flash(fighter.actor),
            winces,
            seconds,
        };
        figure.draw(canvas);
    }
}

fn framing(view: &View) -> Camera {
    let head = |fighter: &Puppet| fighter.position + fighter.size * Vec2::Y;
    Camera::framing(view.fighters.each_ref().map(head), view.half_width)
}
