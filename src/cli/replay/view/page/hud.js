// The health bars and the caption over the stage.

import { byId, element, tint, tinted } from './dom.js';

/** @import { Actor, Model } from './model.js' */

/** A health bar shows what was lost over this many frames. */
const TRAIL_FRAMES = 30;
/** A player's bars: the first actor's, and thinner ones for the rest of a team. */
const MAX_BARS = 3;

/**
 * Bars for a duel, and the caption for any game.
 * @param {Model} model
 * @param {number} frame
 */
export function showHud(model, frame) {
  const caption = Object.assign(element('div', '', model.caption.at(frame) ?? ''), { id: 'caption' });
  const teams = model.inputs.map((_, slot) => {
    const team = model.teamOf(slot);
    return (team.length ? team : model.actors.slice(slot, slot + 1)).filter(actor => actor.health);
  });
  if (teams.length !== 2 || teams.some(team => team.length === 0)) return byId('hud').replaceChildren(caption);
  const [left, right] = teams.map((team, slot) => {
    const shown = team.filter((actor, place) => place === 0 || actor.isPresent(frame)).slice(0, MAX_BARS);
    const name = element('bdi', '', playerName(model, slot, team[0]));
    return tinted(element('div', 'fighter', ...shown.map(actor => healthBar(model, actor, frame)), name), tint(slot));
  });
  byId('hud').replaceChildren(left, caption, right);
}

/**
 * @param {Model} model
 * @param {Actor} actor
 * @param {number} frame
 */
function healthBar(model, actor, frame) {
  const fills = [Math.max(frame - TRAIL_FRAMES, model.first), frame].map(at => {
    const fill = element('i');
    fill.style.width = `${actor.healthShare(at) * 100}%`;
    return fill;
  });
  return Object.assign(element('div', 'bar', ...fills), { title: actor.name });
}

/**
 * A default pick is not in the setup, but a game may give it in brackets after the actor's name.
 * @param {Model} model
 * @param {number} slot
 * @param {Actor} actor
 */
function playerName({ report }, slot, actor) {
  const pick = report.setup.picks[slot] || /\((.+)\)$/.exec(actor.name)?.[1];
  return report.players[slot] + (pick ? ` (${pick})` : '');
}
