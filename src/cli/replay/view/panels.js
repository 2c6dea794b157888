// The parts of the page that are text.

const [MAX_ACTORS_SHOWN, MAX_EVENTS_SHOWN, PAST_EVENTS_SHOWN] = [32, 500, 30];
/** A health bar shows what was lost over this many frames. */
const TRAIL_FRAMES = 30;

/** A default pick is not in the setup, but a game may give it in brackets after the actor's name. */
function playerName(model, slot) {
  const pick = model.report.setup.picks[slot] || /\((.+)\)$/.exec(model.actors[slot].name)?.[1];
  return model.report.players[slot] + (pick ? ` (${pick})` : '');
}

function showHeader(model) {
  const { report } = model;
  document.title = `${report.players.join(' · ')} – Hitstop replay`;
  byId('players').append(...report.players.map((name, slot) => {
    const made = element('bdi', '', name);
    made.style.color = tint(slot);
    return made;
  }));
  byId('ending').textContent = model.ending;
  const facts = [report.file, report.game, `rules ${report.rules_id.slice(0, 8)}`];
  byId('facts').textContent = facts.join(' · ');
  const verdict = report.verdict === 'valid' ? `valid · ${report.frames.toLocaleString('en')} frames` : report.verdict;
  const caveat = report.declared_start ? ' · declared start' : '';
  Object.assign(byId('verdict'), { textContent: verdict + caveat, className: report.verdict });
  if (report.message) showFinding(report);
}

function showFinding({ verdict, message, fields = [], fields_frame: frame }) {
  const lines = fields.slice(0, 50).map(({ field, here, there }) => (
    element('code', '', `${field}: ${here ?? 'absent'} shown here, ${there ?? 'absent'} in the file`)
  ));
  const place = fields.length ? `. The fields at ${frame === null ? 'the start' : `frame ${frame}`}:` : '';
  byId('finding').append(element('b', '', verdict), `: ${message}${place}`, ...lines);
  byId('finding').hidden = false;
}

/** Bars for a duel, whose first two actors are its players, and the caption for any game. */
function showHud(model, frame) {
  const caption = Object.assign(element('div', '', model.caption.at(frame) ?? ''), { id: 'caption' });
  const bars = model.actors.slice(0, 2).map(health).filter(Boolean);
  if (model.inputs.length !== 2 || bars.length !== 2) return byId('hud').replaceChildren(caption);
  const [left, right] = bars.map((attribute, slot) => {
    const fills = [Math.max(frame - TRAIL_FRAMES, model.first), frame].map(at => {
      const fill = element('i');
      fill.style.width = `${attribute.share(attribute.at(at)) * 100}%`;
      return fill;
    });
    const parts = [element('div', 'bar', ...fills), element('bdi', '', playerName(model, slot))];
    return tinted(element('div', 'fighter', ...parts), tint(slot));
  });
  byId('hud').replaceChildren(left, caption, right);
}

function showActors(model, frame) {
  const present = model.actors.filter(actor => actor.tags.at(frame));
  const cards = present.slice(0, MAX_ACTORS_SHOWN).map(actor => actorCard(actor, frame));
  const more = present.length - cards.length;
  byId('actors').replaceChildren(...cards, more ? `and ${more} more, which inspect lists` : '');
}

function actorCard(actor, frame) {
  const attributes = actor.attributes.filter(attribute => attribute.at(frame));
  const tags = actor.tags.at(frame).map(([name, count]) => element('span', 'tag', name + times(count)));
  const card = element('article', '',
    element('h3', '', actor.name),
    element('div', 'attributes', ...attributes.map(attribute => attributeLine(attribute, frame))),
    ...(actor.abilities.at(frame) ?? []).map(ability => abilityLine(ability, frame)),
    ...(actor.effects.at(frame) ?? []).map(effect => effectLine(effect, frame)),
    element('div', '', ...tags));
  return tinted(card, actor.colour);
}

const times = count => (count === 1 ? '' : ` ×${count}`);

function attributeLine(attribute, frame) {
  const [current, base, explanation] = attribute.at(frame);
  const changed = current !== (attribute.at(frame - 1)?.[0] ?? current);
  const line = element('div', `attribute${changed ? ' changed' : ''}`, element('span', '', attribute.name), element('b', '', current));
  line.title = [`base ${base}`, ...explanation].join('\n');
  if (current !== base) line.append(element('small', '', line.title));
  return line;
}

function abilityLine([name, active, readyAt], frame) {
  const states = [active && 'running', readyAt !== null && `ready in ${readyAt - frame}`];
  return element('div', 'ability', element('b', '', name), element('span', '', states.filter(Boolean).join(', ')));
}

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

/** The frame's own events in their order, and then earlier ones, the latest first. */
function showEvents({ events }, frame) {
  const [start, stop] = [countUpTo(events, frame - 1), countUpTo(events, frame)];
  const own = events.slice(start, Math.min(stop, start + MAX_EVENTS_SHOWN));
  const past = events.slice(Math.max(start - PAST_EVENTS_SHOWN, 0), start).sort((a, b) => b[0] - a[0]);
  byId('events').replaceChildren(...[...own, ...past].map(([at, kind, text, fault]) => {
    const classes = [at < frame && 'past', kind === 'refused' && 'refused', fault && 'fault'];
    const parts = [element('time', '', String(at)), element('b', '', kind), element('span', '', text)];
    const line = element('li', classes.filter(Boolean).join(' '), ...parts);
    line.dataset.frame = at;
    return line;
  }));
}

function showFrame(model, frame) {
  const start = (frame - model.first) * 64;
  byId('hash').textContent = model.hashes.slice(start, start + 64);
  byId('time').textContent = clock(frame, model.tickRate);
  byId('inputs').replaceChildren(...model.inputs.map((track, slot) => {
    const input = element('kbd', '', track.at(frame) || '–');
    input.title = model.report.players[slot];
    return tinted(input, tint(slot));
  }));
  if (model.shapes) showHud(model, frame);
  showActors(model, frame);
  showEvents(model, frame);
}
