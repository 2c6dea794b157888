//! What each cue does. These handlers are the only source of sparks, auras and the KO banner.

use std::collections::BTreeMap;

use hitstop::{ActorId, Cue, CueInstance, CuePhase, Dispatcher, Handler, LastingKey, Tags};
use macroquad::prelude::{Color, Rect, Vec2, vec2};

use super::aura::Aura;
use super::banner::Banner;
use super::spark::{Kind, Look, Spark};
use crate::draw::theme::{BAD, GOLD, GOOD, ICE, INK, PAPER, color_of, number_of};
use crate::draw::{Canvas, PAGE, fade};
use crate::view::{View, point};

const MOST_SPARKS: usize = 64;
const MOST_AURAS: usize = 16;

/// All that a handler can reach.
pub(super) struct Effects {
    pub(super) view: View,
    pub(super) seconds: f32,
    pub(super) sparks: Vec<Spark>,
    pub(super) auras: BTreeMap<LastingKey, Aura>,
    pub(super) banner: Option<Banner>,
    /// The id of the cue that is being dispatched.
    id: u64,
    /// Its age in seconds, which is above 0 if a rollback has only now revealed it.
    age: f32,
}

pub(super) fn dispatcher(tags: &Tags) -> Dispatcher<Effects> {
    let mut dispatcher = Dispatcher::new(tags);
    let look = |kind, color: Color, radius, word| Look { kind, color, radius, word };
    let sparks = [
        ("Hit", look(Kind::Impact, GOLD, 40.0, "")),
        ("Hit.Counter", look(Kind::Impact, BAD, 54.0, "COUNTER")),
        ("Throw", look(Kind::Impact, PAPER, 46.0, "THROW")),
        ("Block", look(Kind::Guard, ICE, 32.0, "")),
        ("Armour", look(Kind::Guard, GOLD, 46.0, "ARMOUR")),
        ("ThrowBreak", look(Kind::Guard, GOOD, 52.0, "BREAK")),
        ("Parry", look(Kind::Guard, GOOD, 50.0, "PARRY")),
        ("Bounce", look(Kind::Guard, GOLD, 60.0, "")),
        ("Tag", look(Kind::Guard, PAPER, 70.0, "")),
        ("Clash", look(Kind::Guard, PAPER, 48.0, "")),
        ("Super", look(Kind::Super, ICE, 110.0, "")),
    ];
    for (name, look) in sparks {
        let spark = move |cue: &Cue, effects: &mut Effects| effects.spark(cue, look);
        dispatcher.on(&format!("GameplayCue.{name}"), Handler::stateless(spark));
    }
    // The kit makes this cue final-only, so a knockout that is only predicted is never announced.
    let knockout = |_: &Cue, effects: &mut Effects| effects.banner = Some(Banner::default());
    dispatcher.on("GameplayCue.KO", Handler::stateless(knockout));

    // Whatever content invents gets an aura if it lasts, and otherwise passes on to a puff.
    let names = tags.clone();
    let puff = move |cue: &Cue, effects: &mut Effects| {
        effects.spark(cue, look(Kind::Puff, color_of(names.name(cue.tag)), 20.0, ""));
    };
    dispatcher.on("GameplayCue", Handler::stateless(puff));
    for tag in tags.iter() {
        let Some(name) = tags.name(tag).strip_prefix("GameplayCue.") else { continue };
        if name != "KO" && sparks.iter().all(|(taken, _)| name.split('.').next() != Some(taken)) {
            let glow = Glow { color: color_of(name), seed: number_of(name) };
            dispatcher.on(tags.name(tag), Handler::instanced(move |_, _| glow));
        }
    }
    dispatcher
}

/// Keeps an aura for as long as its cue lasts.
#[derive(Clone, Copy)]
struct Glow {
    color: Color,
    seed: u32,
}

impl CueInstance<Effects> for Glow {
    fn active(&mut self, cue: &Cue, effects: &mut Effects) {
        effects.spark(cue, Look { kind: Kind::Puff, color: self.color, radius: 44.0, word: "" });
    }

    fn while_active(&mut self, cue: &Cue, effects: &mut Effects) {
        if effects.auras.len() < MOST_AURAS {
            let aura = Aura { target: cue.target, color: self.color, seed: self.seed };
            effects.auras.insert(cue.lasting_key(), aura);
        }
    }

    fn removed(&mut self, cue: &Cue, effects: &mut Effects) {
        effects.auras.remove(&cue.lasting_key());
    }
}

impl Effects {
    pub(super) fn new(view: View) -> Self {
        let (sparks, auras) = Default::default();
        Self { view, seconds: 0.0, sparks, auras, banner: None, id: 0, age: 0.0 }
    }

    pub(super) fn advance(&mut self, view: View, seconds: f32) {
        self.view = view;
        self.seconds += seconds;
        self.sparks.iter_mut().for_each(|spark| spark.age += seconds);
        self.sparks.retain(|spark| !spark.is_over());
        self.banner.iter_mut().for_each(|banner| banner.age += seconds);
        self.banner.take_if(|banner| banner.is_over());
    }

    /// Says which cue is about to be dispatched.
    pub(super) fn expect(&mut self, id: u64, age_ticks: u32) {
        (self.id, self.age) = (id, age_ticks as f32 / self.view.tick_rate as f32);
    }

    /// The flash, the shake and the dimming follow from the sparks, so they go too.
    pub(super) fn cancel(&mut self, id: u64) {
        self.sparks.retain(|spark| spark.id != id);
    }

    pub(super) fn flash(&self, actor: ActorId) -> f32 {
        let blows = self.sparks_of(Kind::Impact).filter(|spark| spark.target == actor);
        blows.map(|spark| 0.6 * (1.0 - spark.age / 0.1)).fold(0.0, f32::max)
    }

    /// How far to move the camera.
    pub(super) fn shake(&self) -> f32 {
        let shake = |spark: &Spark| {
            (spark.age * 90.0).sin() * (1.0 - spark.age / 0.2).max(0.0) * spark.look.radius / 18.0
        };
        self.sparks_of(Kind::Impact).map(shake).sum()
    }

    pub(super) fn draw_dimming(&self, canvas: &Canvas) {
        if let Some(spark) = self.sparks_of(Kind::Super).last() {
            let shade = fade(INK, ((0.7 - spark.age) * 4.0).min(0.7));
            canvas.rect(Rect::new(0.0, 0.0, PAGE.x, PAGE.y), shade);
        }
    }

    fn sparks_of(&self, kind: Kind) -> impl Iterator<Item = &Spark> {
        self.sparks.iter().filter(move |spark| spark.look.kind == kind)
    }

    fn spark(&mut self, cue: &Cue, mut look: Look) {
        let chest = self.view.fighter(cue.target).map(|it| it.position + it.size * vec2(0.0, 0.55));
        let at = Some(point(cue.context.point())).filter(|&at| at != Vec2::ZERO).or(chest);
        let starts = matches!(cue.phase, CuePhase::Executed | CuePhase::Active);
        let Some(at) = at.filter(|_| starts && self.sparks.len() < MOST_SPARKS) else { return };
        if look.kind == Kind::Impact {
            look.radius *= 0.75 + (cue.magnitude.to_f32() / 160.0).clamp(0.0, 0.7);
        }
        let (id, age) = (self.id, self.age);
        self.sparks.push(Spark { id, look, target: cue.target, at, seed: cue.tick, age });
    }
}
