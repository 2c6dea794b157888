use bytemuck::{Pod, Zeroable};

use crate::codec::sparse_fields;
use crate::{AbilityId, ActorId, Num, Tag, Values, Vec2};

/// The circumstances of an effect, a gameplay event or a cue: who caused it, where, and whatever
/// the game adds. It is plain data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Context {
    instigator: ActorId,
    causer: ActorId,
    /// The ability's index plus one, or 0.
    ability: u64,
    ability_level: Num,
    point: Vec2,
    normal: Vec2,
    values: Values,
    payload: [u64; 4],
}

sparse_fields!(Context {
    instigator,
    causer,
    ability,
    ability_level,
    point,
    normal,
    values,
    payload
});

impl Context {
    /// A context that says nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Names who is responsible, such as the owner of a turret.
    #[must_use]
    pub fn with_instigator(self, instigator: ActorId) -> Self {
        Self { instigator, ..self }
    }

    /// Names what did it, such as the turret.
    #[must_use]
    pub fn with_causer(self, causer: ActorId) -> Self {
        Self { causer, ..self }
    }

    /// Names the ability behind it, and that ability's level.
    #[must_use]
    pub fn with_ability(self, ability: AbilityId, level: Num) -> Self {
        Self { ability: u64::from(ability.0) + 1, ability_level: level, ..self }
    }

    /// Says where it hit, and which way the surface there faces.
    #[must_use]
    pub fn with_hit(self, point: Vec2, normal: Vec2) -> Self {
        Self { point, normal, ..self }
    }

    /// Attaches the game's own data. More than 32 bytes is a compile error.
    #[must_use]
    pub fn with_payload<T: Pod>(mut self, payload: T) -> Self {
        const { assert!(size_of::<T>() <= 32, "a context's payload has at most 32 bytes") };
        self.payload = [0; 4];
        bytemuck::bytes_of_mut(&mut self.payload)[..size_of::<T>()]
            .copy_from_slice(bytemuck::bytes_of(&payload));
        self
    }

    /// Who is responsible, if that was said.
    pub fn instigator(&self) -> Option<ActorId> {
        self.instigator.some()
    }

    /// What did it, if that was said.
    pub fn causer(&self) -> Option<ActorId> {
        self.causer.some()
    }

    /// The ability behind it, if any.
    pub fn ability(&self) -> Option<AbilityId> {
        self.ability.checked_sub(1).map(|index| AbilityId(index as u16))
    }

    /// That ability's level, or 0.
    pub fn ability_level(&self) -> Num {
        self.ability_level
    }

    /// Where it hit.
    pub fn point(&self) -> Vec2 {
        self.point
    }

    /// Which way the surface at the hit faces.
    pub fn normal(&self) -> Vec2 {
        self.normal
    }

    /// The game's own data; zeroes if none was attached.
    pub fn payload<T: Pod>(&self) -> T {
        const { assert!(size_of::<T>() <= 32, "a context's payload has at most 32 bytes") };
        bytemuck::pod_read_unaligned(&bytemuck::bytes_of(&self.payload)[..size_of::<T>()])
    }

    /// The note under a tag, or 0. Formulas read it as `context(Hit.Critical)`.
    pub fn value(&self, tag: Tag) -> Num {
        self.values.get(tag).unwrap_or_default()
    }

    /// Writes a note. Returns false if there are seven others already.
    pub fn set_value(&mut self, tag: Tag, value: Num) -> bool {
        self.values.set(tag, value)
    }
}
