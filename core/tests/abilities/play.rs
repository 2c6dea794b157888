//! Worlds from TOML text, driven by name.

use hitstop_content::load_rules_with;
use hitstop_core::{
    AbilityId, Activation, ActorId, AttributeId, Content, DecodeError, Decoder, EffectHandle,
    EffectId, Encoder, Event, Fault, Num, Refusal, Rules, RulesBuilder, Snapshot, Spec, Tag, World,
};

#[track_caller]
pub(super) fn world(text: &str) -> World {
    world_with(text, |_| {})
}

#[track_caller]
pub(super) fn world_with(text: &str, extend: impl FnOnce(&mut RulesBuilder)) -> World {
    match load_rules_with(&Content::new().with_file("test.toml", text), extend) {
        Ok((rules, ())) => World::new(&rules, 1),
        Err(errors) => panic!("{errors}"),
    }
}

pub(super) fn num(text: &str) -> Num {
    text.parse::<Num>().unwrap().settle()
}

pub(super) fn decode(rules: &Rules, bytes: &[u8]) -> Result<World, DecodeError> {
    let mut world = World::new(rules, 0);
    world.decode(&mut Decoder::new(bytes)).map(|()| world)
}

/// What tests do to a world. A name that the rules lack is a panic.
pub(super) trait Play {
    fn tag_id(&self, name: &str) -> Tag;
    fn attribute_id(&self, name: &str) -> AttributeId;
    fn effect_id(&self, name: &str) -> EffectId;
    fn ability_id(&self, name: &str) -> AbilityId;
    fn spawn_all<const N: usize>(&mut self, template: &str) -> [ActorId; N];
    fn spec_of(&self, effect: &str, source: ActorId) -> Spec;
    fn cast(
        &mut self,
        effect: &str,
        source: ActorId,
        target: ActorId,
    ) -> Result<Option<EffectHandle>, Refusal>;
    /// Applies a lasting effect that must succeed.
    fn hold(&mut self, effect: &str, source: ActorId, target: ActorId) -> EffectHandle;
    fn start(&mut self, ability: &str, owner: ActorId, target: ActorId) -> Result<(), Refusal>;
    fn runs(&self, actor: ActorId, ability: &str) -> bool;
    fn get(&self, actor: ActorId, attribute: &str) -> Num;
    fn faults(&self) -> Vec<Fault>;
    /// This tick's events in words.
    fn log(&self) -> Vec<String>;
    fn snapshot(&self) -> Snapshot;
    fn bytes(&self) -> Vec<u8>;
    /// Advances, each time from a decoded copy, so that any state outside the encoding is lost.
    fn pass(&mut self, ticks: u32);
}

impl Play for World {
    fn tag_id(&self, name: &str) -> Tag {
        self.rules().tag(name).expect(name)
    }

    fn attribute_id(&self, name: &str) -> AttributeId {
        self.rules().attribute(name).expect(name)
    }

    fn effect_id(&self, name: &str) -> EffectId {
        self.rules().effect(name).expect(name)
    }

    fn ability_id(&self, name: &str) -> AbilityId {
        self.rules().ability(name).expect(name)
    }

    fn spawn_all<const N: usize>(&mut self, template: &str) -> [ActorId; N] {
        let template = self.rules().template(template).expect(template);
        std::array::from_fn(|_| self.spawn(template).unwrap())
    }

    fn spec_of(&self, effect: &str, source: ActorId) -> Spec {
        self.spec(self.effect_id(effect), source)
    }

    fn cast(
        &mut self,
        effect: &str,
        source: ActorId,
        target: ActorId,
    ) -> Result<Option<EffectHandle>, Refusal> {
        self.apply_effect(self.effect_id(effect), source, target)
    }

    #[track_caller]
    fn hold(&mut self, effect: &str, source: ActorId, target: ActorId) -> EffectHandle {
        self.cast(effect, source, target).unwrap().unwrap()
    }

    fn start(&mut self, ability: &str, owner: ActorId, target: ActorId) -> Result<(), Refusal> {
        self.activate(owner, self.ability_id(ability), &Activation::new().with_target(target))
    }

    fn runs(&self, actor: ActorId, ability: &str) -> bool {
        self.is_active(actor, self.ability_id(ability))
    }

    fn get(&self, actor: ActorId, attribute: &str) -> Num {
        self.current(actor, self.attribute_id(attribute))
    }

    fn faults(&self) -> Vec<Fault> {
        let fault = |event: &Event| match *event {
            Event::Fault { fault, .. } => Some(fault),
            _ => None,
        };
        self.events().iter().filter_map(fault).collect()
    }

    fn log(&self) -> Vec<String> {
        self.events().iter().map(|event| self.describe(event).text).collect()
    }

    fn snapshot(&self) -> Snapshot {
        let mut snapshot = Snapshot::default();
        self.save(&mut snapshot);
        snapshot
    }

    fn bytes(&self) -> Vec<u8> {
        let mut out = Encoder::new();
        self.encode(&self.snapshot(), &mut out);
        out.bytes().to_vec()
    }

    #[track_caller]
    fn pass(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.check_invariants().unwrap();
            let bytes = self.bytes();
            self.decode(&mut Decoder::new(&bytes)).unwrap();
            assert_eq!(self.bytes(), bytes);
            self.advance();
        }
    }
}
