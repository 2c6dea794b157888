//! One frame: its inputs, its events, and everything on every actor.

use serde_json::{Value, json};

use super::input_text;
use crate::cli::replay::report::clock;
use crate::cli::{Console, escape};
use crate::replay::Playback;
use crate::view::{ActorView, EventView};
use crate::{Input, NamedState, Player, Simulation, SimulationExt};

pub(super) fn print<G: Simulation>(
    playback: &Playback<G>,
    number: u32,
    with_fields: bool,
    console: &Console,
) {
    let game = playback.game();
    let actors = game.actors();
    // A game that describes no actors has only its fields to show.
    let fields = (with_fields || actors.is_empty()).then(|| game.named_state());
    let frame = Frame { playback, number, events: events(game), actors, fields };
    console.result(&frame.json(), frame.text());
}

pub(super) fn print_events(game: &impl Simulation, frame: u32, console: &Console) {
    for event in events(game) {
        console.result(&event_json(frame, &event), format_args!("{frame:>6}  {}", line(&event)));
    }
}

struct Frame<'a, G: Simulation> {
    playback: &'a Playback<G>,
    number: u32,
    events: Vec<EventView>,
    actors: Vec<ActorView>,
    fields: Option<NamedState>,
}

impl<G: Simulation> Frame<'_, G> {
    fn text(&self) -> String {
        let (playback, game) = (self.playback, self.playback.game());
        let time = clock(self.number, playback.replay().header().tick_rate);
        let mut lines = vec![format!("frame {} ({time}), hash {}", self.number, playback.hash())];
        lines.extend(game.scene().map(|it| escape(it.caption)).filter(|it| !it.is_empty()));
        lines.extend(game.outcome().map(escape));
        lines.push("\ninputs".into());
        for (player, &input) in Player::all(Player::MAX_COUNT).zip(playback.inputs()) {
            lines.push(format!("  {player}: {}", escape(input_text(game, input))));
        }
        lines.push(if self.events.is_empty() { "\nno events" } else { "\nevents" }.into());
        lines.extend(self.events.iter().map(|event| format!("  {}", line(event))));
        lines.extend(self.actors.iter().map(|actor| format!("\n{}", actor.to_string().trim_end())));
        if let Some(fields) = &self.fields {
            lines.push("\nstate".into());
            lines.extend(fields.iter().map(|(name, value)| escape(format!("  {name} = {value}"))));
        }
        lines.join("\n")
    }

    fn json(&self) -> Value {
        let (playback, game) = (self.playback, self.playback.game());
        let input =
            |&it: &G::Input| json!({ "bits": it.to_bits(), "text": game.describe_input(it) });
        let field = |(name, value)| json!({ "field": name, "value": value });
        json!({
            "frame": self.number,
            "hash": playback.hash(),
            "matches": playback.matches(),
            "result": game.outcome(),
            "inputs": list(playback.inputs(), input),
            "events": list(&self.events, |event| event_json(self.number, event)),
            "actors": list(&self.actors, actor_json),
            "fields": self.fields.as_ref().map(|fields| list(fields.iter(), field)),
        })
    }
}

fn events(game: &impl Simulation) -> Vec<EventView> {
    game.events().iter().map(|event| game.describe(event)).collect()
}

fn line(event: &EventView) -> String {
    format!("{:<10} {}", event.kind, escape(&event.text))
}

fn event_json(frame: u32, event: &EventView) -> Value {
    json!({
        "frame": frame, "kind": event.kind, "text": event.text, "fault": event.fault,
        "magnitude": event.magnitude.map(|magnitude| magnitude.to_string()),
    })
}

fn actor_json(actor: &ActorView) -> Value {
    json!({
        "name": actor.name,
        "attributes": list(&actor.attributes, |it| json!({
            "name": it.name, "base": it.base, "current": it.current, "explanation": it.explanation,
        })),
        "tags": list(&actor.tags, |(name, count)| json!({ "name": name, "count": count })),
        "effects": list(&actor.effects, |it| json!({
            "name": it.name, "source": it.source, "level": it.level, "stacks": it.stacks,
            "remaining_ticks": it.remaining_ticks, "inhibited": it.inhibited,
        })),
        "abilities": list(&actor.abilities, |it| json!({
            "name": it.name, "level": it.level, "active": it.active,
            "cooldown_ticks": it.cooldown_ticks,
        })),
    })
}

fn list<T>(items: impl IntoIterator<Item = T>, each: impl Fn(T) -> Value) -> Value {
    items.into_iter().map(each).collect()
}
