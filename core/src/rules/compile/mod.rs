//! Definitions to tables. Every problem is reported, so a part that fails yields a stand-in.

mod ability;
mod attribute;
mod costs;
mod declare;
mod dependency;
mod effect;
mod execution;
mod identity;
mod pitfalls;
mod script;
mod template;
mod timeline;
mod traps;

use std::collections::BTreeMap;

use super::extensions::{Extensions, Parameter};
use super::tables::{Curve, MAX_PLAYERS, Tables};
use super::{NameList, Names, Problems, Report, Segment, Unknown};
use crate::def::{self, Definitions, Formula, Interpolation, Resolutions, Side, Text};
use crate::formula::{self, CallerUse, Compiled, Expr, Place, Read, Vocabulary};
use crate::names::Operand;
use crate::names::TableNotes;
use crate::tag::TagRange;
use crate::{AttributeId, Behaviour, EffectId, Fix, Num, Tag, TagQuery};

/// How deep queries and scripts can nest.
const MAX_NESTING: usize = 64;

/// What the compiler needs from the layers above it.
pub(crate) struct Host<B: FnOnce(&Names, &mut Report) -> Extensions> {
    /// The names of the game's calculators.
    pub(crate) calculators: NameList,
    /// The game's own functions, by name.
    pub(crate) functions: BTreeMap<String, Vec<Operand>>,
    /// Lets the game's code look up the names that it needs.
    pub(crate) bind: B,
    /// The bytes of state that a world of some rules can reach.
    pub(crate) state_bytes: fn(&Tables) -> u64,
    /// A lower limit on those than the usual one.
    pub(crate) memory_limit: Option<u64>,
}

/// The tables, and what the texts in `definitions` resolved to.
pub(crate) fn tables(
    definitions: &Definitions,
    notes: &TableNotes,
    behaviour: Behaviour,
    host: Host<impl FnOnce(&Names, &mut Report) -> Extensions>,
) -> Result<(Tables, Resolutions), Problems> {
    let mut report = Report::default();
    let (mut tables, mut resolved) = (Tables::default(), Resolutions::default());
    if let Some(mut names) =
        declare::names(definitions, behaviour, host.calculators, notes, &mut report)
    {
        names.functions = host.functions;
        let extensions = (host.bind)(&names, &mut report);
        resolved =
            Compiler::new(&names, &extensions, &mut report).everything(definitions, &mut tables);
        (tables.names, tables.extensions) = (names, extensions);
    }
    // These checks of the whole also run on what errors have left, so that one run finds all.
    if !report.is_full() {
        dependency::link(definitions, &mut tables, &mut report);
        traps::summed_reductions(&tables, &mut report);
        traps::check(definitions, &tables, &mut report);
        pitfalls::check(&tables, &mut report);
        // Capacities that are past their own limits could overflow the sum.
        if !report.has_error_under("game") {
            traps::state_size((host.state_bytes)(&tables), host.memory_limit, &mut report);
        }
    }
    // A stand-in for a misspelt name would seem to be a missing attribute.
    if !report.has_errors() {
        costs::check(&tables, &mut report);
    }
    tables.warnings = report.finish()?;
    Ok((tables, resolved))
}

pub(super) fn query(names: &Names, report: &mut Report, query: &def::Query) -> TagQuery {
    Compiler::new(names, &Extensions::default(), report).nested_query(query, false, 0)
}

struct Compiler<'a> {
    names: &'a Names,
    extensions: &'a Extensions,
    report: &'a mut Report,
    /// The names of variables or locals that formulas can use here.
    locals: Vec<String>,
    /// What the formulas of the definition in hand have used so far.
    captures: Vec<(Side, Read)>,
    callers: Vec<CallerUse>,
    calls_game: bool,
    /// For the rules id.
    resolved: Resolutions,
}

impl<'a> Compiler<'a> {
    fn new(names: &'a Names, extensions: &'a Extensions, report: &'a mut Report) -> Self {
        let (locals, captures, callers, resolved) = Default::default();
        Self { names, extensions, report, locals, captures, callers, calls_game: false, resolved }
    }

    fn everything(mut self, from: &Definitions, into: &mut Tables) -> Resolutions {
        let names = self.names;
        self.record_table_names(from);
        self.warn_of_twin_names(from);
        self.at("game", |c| c.game(&from.game, into));
        into.curves = self.table("curve", &names.curves, &from.curve, Self::curve);
        into.attributes = self.attributes(&from.attributes);
        into.effects =
            self.table("effect", &names.effects, &from.effect, |c, effect| c.effect(effect, from));
        into.abilities = self.table("ability", &names.abilities, &from.ability, |c, ability| {
            c.ability(ability, &into.effects)
        });
        let grantable =
            into.effects.iter().flat_map(|effect| &effect.granted_attributes).copied().collect();
        into.templates = self.table("actor", &names.templates, &from.actor, |c, actor| {
            c.template(actor, from, &into.attributes, &grantable)
        });
        self.resolved
    }

    fn game(&mut self, game: &def::Game, into: &mut Tables) {
        into.multiply = game.multiply;
        into.capacity = game.capacity.clone();
        into.players =
            self.each("players", &game.players, |c, name| c.resolve(c.names.template(name)));
        self.at("players", |c| c.report.limit("players", game.players.len(), MAX_PLAYERS.into()));
        into.final_only = self
            .each("final_only", &game.final_only, |c, name| c.names.tags.family(c.cue_tag(name)));
    }

    fn curve(&mut self, curve: &def::Curve) -> Curve {
        let keys: Vec<_> = curve.keys.iter().map(|&[x, y]| [x.settle(), y]).collect();
        self.at("keys", |c| {
            if keys.is_empty() {
                c.report.error("a curve needs at least one key, as in `keys = [[1, 30], [5, 55]]`");
            }
            if let Some(index) = keys.windows(2).position(|pair| pair[0][0] >= pair[1][0]) {
                let (before, level) = (keys[index][0], keys[index + 1][0]);
                c.error_at(index + 1, format!("levels must rise, but {level} follows {before}"));
            }
        });
        Curve { keys, step: curve.interpolation == Interpolation::Step }
    }

    /// Compiles the definitions of one kind, in id order.
    fn table<D, T: Default>(
        &mut self,
        key: &str,
        order: &NameList,
        definitions: &BTreeMap<String, D>,
        mut compile: impl FnMut(&mut Self, &D) -> T,
    ) -> Vec<T> {
        self.at(key, |c| {
            let one = |name| {
                if c.report.is_full() {
                    return T::default();
                }
                (c.locals, c.captures, c.callers, c.calls_game) = Default::default();
                c.at(name, |c| compile(c, &definitions[name]))
            };
            order.iter().map(one).collect()
        })
    }

    fn at<T>(&mut self, segment: impl Into<Segment>, body: impl FnOnce(&mut Self) -> T) -> T {
        self.report.path.push(segment.into());
        let result = body(self);
        self.report.path.pop();
        result
    }

    /// Refuses a count above the capacity under `key`, and says whether it is within it.
    fn fits(&mut self, what: &str, count: usize, key: &str, most: u32) -> bool {
        count <= most as usize
            || self.report.limit(
                &format!("{what} (see `[game.capacity] {key}`)"),
                count,
                most as usize,
            )
    }

    /// Compiles each item of the list under `key`.
    fn each<D, T>(
        &mut self,
        key: impl Into<Segment>,
        items: &[D],
        mut compile: impl FnMut(&mut Self, &D) -> T,
    ) -> Vec<T> {
        let most = self.names.capacity.list as usize;
        self.at(key, |c| {
            c.fits("items in one list", items.len(), "list", c.names.capacity.list);
            let one =
                |(index, item)| (!c.report.is_full()).then(|| c.at(index, |c| compile(c, item)));
            items.iter().take(most).enumerate().map_while(one).collect()
        })
    }

    /// Compiles each entry of the table under `key`, in an order that ignores case.
    fn entries<D, T>(
        &mut self,
        key: &str,
        entries: &BTreeMap<String, D>,
        most: usize,
        mut compile: impl FnMut(&mut Self, &str, &D) -> T,
    ) -> Vec<T> {
        self.at(key, |c| {
            c.report.limit("entries", entries.len(), most);
            let order = declare::distinct(c.report, entries.keys());
            let one = |name| {
                (!c.report.is_full()).then(|| c.at(name, |c| compile(c, name, &entries[name])))
            };
            order.iter().take(most).map_while(one).collect()
        })
    }

    fn optional<D, T>(
        &mut self,
        key: &str,
        value: &Option<D>,
        compile: impl FnOnce(&mut Self, &D) -> T,
    ) -> Option<T> {
        value.as_ref().map(|value| self.at(key, |c| compile(c, value)))
    }

    fn error_at(&mut self, segment: impl Into<Segment>, message: impl Into<String>) {
        self.at(segment, |c| _ = c.report.error(message));
    }

    /// Reports each of the keys that is used, for the same reason.
    fn forbid(&mut self, keys: &[(&str, bool)], why: &str) {
        for (key, _) in keys.iter().filter(|(_, used)| *used) {
            self.at(*key, |c| c.report.error(format!("`{key}` {why}")).in_key = true);
        }
    }

    /// The one of `keys` that is used, or an error.
    fn exactly_one<'k>(&mut self, what: &str, keys: &[(&'k str, bool)]) -> Option<&'k str> {
        let used: Vec<_> = keys.iter().filter(|(_, used)| *used).map(|&(key, _)| key).collect();
        match used[..] {
            [one] => return Some(one),
            [] => {
                let all: Vec<_> = keys.iter().map(|&(key, _)| key).collect();
                self.report.error(format!("{what} needs one of `{}`", all.join("`, `")));
            }
            [first, second, ..] => {
                self.forbid(&[(second, true)], &format!("cannot share {what} with `{first}`"));
            }
        }
        None
    }

    fn known<T>(&mut self, found: Result<T, Unknown>) -> Option<T> {
        found.map_err(|unknown| _ = self.report.unknown(unknown)).ok()
    }

    fn resolve<T: Default>(&mut self, found: Result<T, Unknown>) -> T {
        self.known(found).unwrap_or_default()
    }

    /// As [`Self::resolve`], for a name that is a key.
    fn resolve_key<T: Default>(&mut self, found: Result<T, Unknown>) -> T {
        found.map_err(|unknown| self.report.unknown(unknown).in_key = true).unwrap_or_default()
    }

    fn tag(&mut self, name: &str) -> Tag {
        self.record_caseless(name);
        self.resolve(self.names.tag(name))
    }

    /// As [`Self::tag`], for a name that is a key.
    fn tag_key(&mut self, name: &str) -> Tag {
        self.record_caseless(name);
        self.resolve_key(self.names.tag(name))
    }

    fn family(&mut self, name: &str) -> TagRange {
        self.names.tags.family(self.tag(name))
    }

    fn attribute_id(&mut self, name: &str) -> AttributeId {
        self.resolve(self.names.attribute(name))
    }

    fn effect_id(&mut self, name: &str) -> EffectId {
        self.resolve(self.names.effect(name))
    }

    fn cue_tag(&mut self, name: &str) -> Tag {
        if name.split('.').next().is_some_and(|root| root.eq_ignore_ascii_case("GameplayCue")) {
            return self.tag(name);
        }
        let shown = name.escape_debug().to_string();
        self.report
            .error(format!("a cue's tag must be under `GameplayCue`, and `{shown:.80}` is not"));
        Tag::default()
    }

    /// A set of tags, sorted.
    fn tags(&mut self, key: &str, names: &[String]) -> Vec<Tag> {
        let mut tags = self.each(key, names, |c, name| c.tag(name));
        tags.sort_unstable();
        tags.dedup();
        tags
    }

    fn families(&mut self, key: &str, names: &[String]) -> Vec<TagRange> {
        self.tags(key, names).into_iter().map(|tag| self.names.tags.family(tag)).collect()
    }

    fn query(&mut self, key: &str, query: &def::Query) -> TagQuery {
        self.at(key, |c| c.nested_query(query, false, 0))
    }

    fn optional_query(&mut self, key: &str, query: &Option<def::Query>) -> Option<TagQuery> {
        query.as_ref().map(|query| self.query(key, query))
    }

    fn nested_query(&mut self, query: &def::Query, exact: bool, depth: usize) -> TagQuery {
        const MAX_COST: usize = 1024;
        if !self.report.limit("levels of nesting", depth, MAX_NESTING) {
            return TagQuery::default();
        }
        let exact = exact || query.exact;
        let tag = self.optional("tag", &query.tag, |c, name| match exact {
            true => TagRange::exact(c.tag(name)),
            false => c.family(name),
        });
        let mut parts = |key: &str, parts: &[def::Query]| {
            let mut compiled =
                self.each(key, parts, |c, part| c.nested_query(part, exact, depth + 1));
            // A part that is repeated means nothing, so it must cost nothing.
            compiled.sort();
            compiled.dedup();
            compiled
        };
        let (all, none) = (parts("all", &query.all), parts("none", &query.none));
        let any = query.any.as_ref().map(|any| parts("any", any));
        let nested = all.iter().chain(&none).chain(any.iter().flatten());
        let own = u32::from(tag.is_some()) + u32::from(any.is_some());
        let cost = nested.fold(own, |cost, part| cost.saturating_add(part.cost.max(1)));
        if depth == 0 {
            self.report.limit("parts of one query", cost as usize, MAX_COST);
        }
        TagQuery { tag, all, any, none, cost }
    }

    fn formula(&mut self, formula: &Formula, place: Place) -> Compiled {
        let words = Vocabulary {
            names: self.names,
            place,
            actors: &[],
            locals: &self.locals,
            captures: &mut self.captures,
        };
        match formula::parse(formula.text(), words) {
            Ok(compiled) => {
                self.record(Text::Formula(formula.text()), || Some(compiled.meaning()));
                self.callers.extend(&compiled.callers);
                self.calls_game |= compiled.calls_game;
                compiled
            }
            Err(error) => {
                let problem = self.report.error(error.message);
                (problem.span, problem.nearest) = (Some(error.span), error.nearest);
                Compiled::number(Num::ONE)
            }
        }
    }

    fn optional_formula(
        &mut self,
        key: &str,
        formula: &Option<Formula>,
        place: Place,
    ) -> Option<Compiled> {
        self.optional(key, formula, |c, formula| c.formula(formula, place))
    }

    /// An optional formula, as if it were left out where it only says the `default`.
    fn formula_unless(
        &mut self,
        default: &Expr,
        key: &str,
        formula: &Option<Formula>,
        place: Place,
    ) -> Option<Compiled> {
        let (compiled, text) =
            (self.optional_formula(key, formula, place)?, formula.as_ref()?.text());
        if self.names.behaviour.has(Fix::CompiledFormulaCost)
            && compiled.meaning() == default.to_string()
        {
            self.at(key, |c| c.record(Text::Formula(text), || None));
            return None;
        }
        Some(compiled)
    }

    fn required_formula(&mut self, key: &str, formula: &Option<Formula>, place: Place) -> Compiled {
        self.optional_formula(key, formula, place).unwrap_or_else(|| {
            self.error_at(key, format!("`{key}` is missing"));
            Compiled::number(Num::ONE)
        })
    }

    /// Runs `body`, whose formulas may go unevaluated if `unsure`.
    fn perhaps<T>(&mut self, unsure: bool, body: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.callers.len();
        let result = body(self);
        for used in self.callers[before..].iter_mut().filter(|_| unsure) {
            used.need = used.need.min(formula::Need::Possible);
        }
        result
    }

    /// Puts what is `given` by name into the order of the game's `parameters`.
    fn arguments(
        &mut self,
        parameters: &[Parameter],
        given: &[(String, Compiled)],
    ) -> Vec<Compiled> {
        let argument = |parameter: &Parameter| {
            self.warn_of_twin_argument(parameter, given);
            let found = given
                .iter()
                .find(|(name, _)| *name == parameter.name)
                .map(|(_, value)| value.clone());
            found.or(parameter.default.map(Compiled::number)).unwrap_or_else(|| {
                self.error_at("with", format!("`with` must give `{}`", parameter.name));
                Compiled::number(Num::ZERO)
            })
        };
        parameters.iter().map(argument).collect()
    }

    /// Refuses an argument that the game's code does not take.
    fn check_parameter(&mut self, parameters: &[Parameter], name: &str) {
        if !parameters.iter().any(|parameter| parameter.name == name) {
            let known = parameters.iter().map(|parameter| parameter.name.as_str());
            self.report.unknown(Unknown::among("argument", name, known)).in_key = true;
        }
    }

    /// Makes a name usable in the formulas that follow.
    fn declare_local(&mut self, name: &str, most: usize) -> u8 {
        if let Some(index) = self.locals.iter().position(|known| known == name) {
            return index as u8;
        }
        let is_word = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        if !is_word || formula::is_reserved(name) {
            self.report.error("this name must be one word that formulas do not use already");
        } else if self.locals.iter().any(|known| known.eq_ignore_ascii_case(name)) {
            self.report.error("this name differs from another only in case");
        }
        self.warn_of_twin_word(name);
        if !self.report.limit("names", self.locals.len() + 1, most) {
            return 0;
        }
        self.locals.push(name.to_owned());
        self.locals.len() as u8 - 1
    }
}
