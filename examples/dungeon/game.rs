//! Four players against a boss. All of it is in `content/`, but for the damage rule and for whom
//! the healers help.

use hitstop::content::arena::{Arena, ArenaGame, Seat};
use hitstop::def::{Op, Side};
use hitstop::extend::{ExecutionCall, Lookup};
use hitstop::{AbilityId, ActorId, Content, Num, RulesBuilder};

/// The whole game, as a `Simulation`.
pub(crate) type Dungeon = Arena<DungeonGame>;

/// What the dungeon adds to the arena.
pub(crate) struct DungeonGame {
    /// The abilities that are for a friend.
    support: Vec<String>,
}

impl ArenaGame for DungeonGame {
    const NAME: &'static str = "dungeon";

    fn register(builder: &mut RulesBuilder) -> Self {
        builder.execution("damage", damage);
        let is_support = |tag: &String| tag.eq_ignore_ascii_case("Ability.Support");
        let abilities = builder.definitions().ability.iter();
        let support = abilities.filter(|(_, ability)| ability.asset_tags.iter().any(is_support));
        Self { support: support.map(|(name, _)| name.clone()).collect() }
    }

    fn default_content() -> Content {
        Content::new()
            .with_file("boss.toml", include_str!("content/boss.toml"))
            .with_file("levels.csv", include_str!("content/levels.csv"))
            .with_file("party.toml", include_str!("content/party.toml"))
            .with_file("scenarios.toml", include_str!("content/scenarios.toml"))
            .with_file("world.toml", include_str!("content/world.toml"))
    }

    /// Support goes to the standing player who has lost the most health.
    fn target(&self, arena: &Dungeon, _: &Seat, ability: AbilityId) -> Option<ActorId> {
        let (world, rules) = (arena.world(), arena.world().rules());
        self.support.iter().find(|name| *name == rules.ability_name(ability))?;
        let (health, most) = (rules.attribute("Health")?, rules.attribute("MaxHealth")?);
        let party =
            arena.seats().iter().filter(|seat| seat.player().is_some() && arena.is_in(seat));
        party
            .map(Seat::actor)
            .max_by_key(|&one| world.current(one, most) - world.current(one, health))
    }
}

/// A hit can be blocked outright. Otherwise it may be critical, and armour then takes its share:
/// 100 armour halves it.
///
/// The outer function runs once, at load, and a name that the content lacks is a load error. The
/// closure is `Fn`, so it cannot keep state that a rollback would miss.
fn damage(lookup: &mut Lookup<'_>) -> impl Fn(&mut ExecutionCall<'_>) + use<> {
    let [damage, armor, block_chance, crit_chance] =
        ["Damage", "Armor", "BlockChance", "CritChance"].map(|name| lookup.attribute(name));
    let (blocked, critical) = (lookup.tag("GameplayCue.Hit.Blocked"), lookup.tag("Hit.Critical"));
    let amount = lookup.argument("amount");

    move |call| {
        let source = call.source();
        let mut dice = call.world_mut().random(source);
        let mut amount = call.argument(amount);
        if dice.fraction() < call.current(Side::Target, block_chance) {
            return call.replace_cues(blocked, amount);
        }
        if dice.fraction() < call.current(Side::Source, crit_chance) {
            amount = amount + amount;
            // The hit's cue carries the context, so a renderer can show the number in gold.
            call.context_mut().set_value(critical, Num::ONE);
        }
        let hundred = Num::from(100);
        let dealt = amount.mul_div(hundred, hundred + call.current(Side::Target, armor));
        call.write(Side::Target, damage, Op::Add, dealt.unwrap_or(amount));
    }
}
