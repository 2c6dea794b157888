// The panels beside the stage: a frame's hash, inputs, actors and events.

import { byId, element, nameColour, tint, tinted } from './dom.js';
import { countUpTo } from './track.js';

/** @import { Ability, Actor, Effect, Model } from './model.js' */
/** @import { Attribute } from './track.js' */

const [MAX_ACTORS_SHOWN, MAX_EVENTS_SHOWN, PAST_EVENTS_SHOWN] = [32, 500, 30];

/**
 * Fills every panel.
 * @param {Model} model
 * @param {number} frame
 */
export function showPanels(model, frame) {
  const start = (frame - model.first) * 64;
  byId('hash').textContent = model.hashes.slice(start, start + 64);
  byId('time').textContent = model.clock(frame);
  const inputs = model.inputs.map((track, slot) => {
    const input = element('kbd', '', track.at(frame) || '–');
    input.title = model.report.players[slot];
    return tinted(input, tint(slot));
  });
  byId('inputs').replaceChildren(...inputs);
  showActors(model, frame);
  showEvents(model, frame);
}

/**
 * @param {Model} model
 * @param {number} frame
 */
function showActors(model, frame) {
  const present = model.actors.filter(actor => actor.isPresent(frame));
  const cards = present.slice(0, MAX_ACTORS_SHOWN).map(actor => actorCard(actor, frame));
  const more = present.length - cards.length;
  byId('actors').replaceChildren(...cards, more ? `and ${more} more, which inspect lists` : '');
}

/**
 * @param {Actor} actor
 * @param {number} frame
 */
function actorCard(actor, frame) {
  const tags = (actor.tags.at(frame) ?? []).map(([name, count]) => element('span', 'tag', name + times(count)));
  const busy = (actor.abilities.at(frame) ?? []).filter(([, active, readyAt]) => active || readyAt !== null);
  const card = element(
    'article',
    '',
    element('h3', '', actor.name),
    element('div', 'attributes', ...actor.attributes.flatMap(attribute => attributeLine(attribute, frame))),
    ...busy.map(ability => abilityLine(ability, frame)),
    ...(actor.effects.at(frame) ?? []).map(effect => effectLine(effect, frame)),
    element('div', '', ...tags),
  );
  return tinted(card, actor.colour);
}

/** @param {number} count */
const times = count => (count === 1 ? '' : ` ×${count}`);

/**
 * One line, or none if the actor lacks the attribute now.
 * @param {Attribute} attribute
 * @param {number} frame
 */
function attributeLine(attribute, frame) {
  const value = attribute.at(frame);
  if (!value) return [];
  const [current, base, explanation] = value;
  const changed = current !== (attribute.at(frame - 1)?.[0] ?? current);
  const line = element(
    'div',
    `attribute${changed ? ' changed' : ''}`,
    element('span', '', attribute.name),
    element('b', '', current),
  );
  line.title = [`base ${base}`, ...explanation].join('\n');
  if (current !== base) line.append(element('small', '', line.title));
  return [line];
}

/**
 * @param {Ability} ability
 * @param {number} frame
 */
function abilityLine([name, active, readyAt], frame) {
  const states = [active && 'running', readyAt !== null && `ready in ${readyAt - frame}`];
  return element('div', 'ability', element('b', '', name), element('span', '', states.filter(Boolean).join(', ')));
}

/**
 * @param {Effect} effect
 * @param {number} frame
 */
function effectLine([name, source, level, stacks, endsAt, inhibited], frame) {
  const facts = [
    source && `from ${source}`,
    level !== '1' && `level ${level}`,
    endsAt === null ? 'infinite' : `${endsAt - frame} left`,
    inhibited && 'inhibited',
  ];
  const parts = [element('b', '', name + times(stacks)), element('span', '', facts.filter(Boolean).join(', '))];
  return tinted(element('div', 'effect', ...parts), nameColour(name));
}

/**
 * The frame's own events in their order, and then earlier ones, the latest first.
 * @param {Model} model
 * @param {number} frame
 */
function showEvents({ events }, frame) {
  const [start, stop] = [countUpTo(events, frame - 1), countUpTo(events, frame)];
  const own = events.slice(start, Math.min(stop, start + MAX_EVENTS_SHOWN));
  const past = events.slice(Math.max(start - PAST_EVENTS_SHOWN, 0), start).sort((a, b) => b[0] - a[0]);
  const lines = [...own, ...past].map(([at, kind, text, fault]) => {
    const classes = [at < frame && 'past', kind === 'refused' && 'refused', fault && 'fault'];
    const parts = [element('time', '', String(at)), element('b', '', kind), element('span', '', text)];
    const line = element('li', classes.filter(Boolean).join(' '), ...parts);
    line.dataset.frame = String(at);
    return line;
  });
  byId('events').replaceChildren(...lines);
  byId('events').scrollTop = 0;
}
