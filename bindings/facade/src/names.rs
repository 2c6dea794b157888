//! A game's names, which are looked up once.

use hitstop_core::{Rules, Setup, Tags, nearest};

use crate::records::{Code, NameKind};
use crate::{Error, Exposed, Result};

/// Every word of a refusal or a fault.
const REASONS: [&str; 16] = [
    "absent",
    "active",
    "budget",
    "caller_unset",
    "capacity",
    "chance",
    "condition",
    "cooldown",
    "cost",
    "depth",
    "division_by_zero",
    "immune",
    "overflow",
    "requirements",
    "stacking",
    "tags",
];

pub(crate) fn reason(word: &str) -> i32 {
    REASONS.binary_search(&word).map_or(-1, |place| place as i32)
}

impl NameKind {
    /// Every kind, in the order of their numbers.
    pub const ALL: &[Self] = &[
        Self::Tag,
        Self::Attribute,
        Self::Effect,
        Self::Ability,
        Self::Template,
        Self::Pick,
        Self::Character,
        Self::State,
        Self::Button,
        Self::Reason,
    ];

    /// One word for it, such as `tag`.
    pub fn word(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

impl TryFrom<u32> for NameKind {
    type Error = Error;

    fn try_from(number: u32) -> Result<Self> {
        let unknown = || Error::new(Code::Argument, format!("{number} is not a kind of name"));
        Self::ALL.get(number as usize).copied().ok_or_else(unknown)
    }
}

pub(crate) struct Names {
    lists: Vec<Vec<String>>,
    tags: Option<Tags>,
}

impl Names {
    pub(crate) fn new<G: Exposed>(rules: &G::Rules) -> Self {
        // Only a match knows its tags and its world.
        let sample = G::new(rules, &Setup::default()).ok();
        let tags = sample.as_ref().and_then(G::tags);
        let world = sample.as_ref().and_then(G::world).map(|world| world.rules());
        let list = |kind| match kind {
            NameKind::Tag => tags.map_or(Vec::new(), |tags| spell(tags.iter(), |id| tags.name(id))),
            NameKind::Pick => G::choices(rules),
            NameKind::Character | NameKind::State | NameKind::Button => G::names(rules, kind),
            NameKind::Reason => REASONS.map(String::from).into(),
            _ => world.map_or(Vec::new(), |rules| defined(rules, kind)),
        };
        Self { lists: NameKind::ALL.iter().copied().map(list).collect(), tags: tags.cloned() }
    }

    pub(crate) fn list(&self, kind: NameKind) -> &[String] {
        &self.lists[kind as usize]
    }

    pub(crate) fn find(&self, kind: NameKind, name: &str) -> Result<i32> {
        let names = || self.list(kind).iter().map(String::as_str);
        let place = match kind {
            NameKind::Tag => self.tags.as_ref().and_then(|tags| Some(tags.get(name)?.index())),
            _ => names().position(|known| known == name),
        };
        place.map(|place| place as i32).ok_or_else(|| {
            let (kind, shown) = (kind.word(), name.escape_debug().to_string());
            let help = nearest(name, names()).map(|near| format!("; did you mean `{near}`?"));
            let message = format!("unknown {kind} `{shown:.80}`{}", help.unwrap_or_default());
            Error::new(Code::NotFound, message)
        })
    }

    pub(crate) fn is_under(&self, tag: i32, ancestor: i32) -> bool {
        let Some(tags) = &self.tags else { return false };
        let get = |id| tags.iter().nth(usize::try_from(id).ok()?);
        get(tag).zip(get(ancestor)).is_some_and(|(tag, ancestor)| tags.satisfies(tag, ancestor))
    }
}

fn defined(rules: &Rules, kind: NameKind) -> Vec<String> {
    match kind {
        NameKind::Attribute => spell(rules.attributes(), |id| rules.attribute_name(id)),
        NameKind::Effect => spell(rules.effects(), |id| rules.effect_name(id)),
        NameKind::Ability => spell(rules.abilities(), |id| rules.ability_name(id)),
        _ => spell(rules.templates(), |id| rules.template_name(id)),
    }
}

fn spell<'a, I>(ids: impl Iterator<Item = I>, name: impl Fn(I) -> &'a str) -> Vec<String> {
    ids.map(|id| name(id).to_owned()).collect()
}
