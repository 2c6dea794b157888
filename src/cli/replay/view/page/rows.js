// The rows of the lanes: inputs, plots of attributes, and bars of abilities and effects.

import { FONT, INK, nameColour, tint } from './dom.js';
import { phrases } from './notation.js';
import { rangeOf, within } from './track.js';

/** @import { Pen } from './dom.js' */
/** @import { Actor, Model } from './model.js' */
/** @import { Attribute, Span, Track } from './track.js' */

/**
 * The frames from `first` up to `end`, spread over some pixels.
 * @typedef {{ first: number, end: number, x(frame: number): number, frame(x: number): number }} FrameView
 */

/**
 * A row, or the heading of an actor's rows.
 * @typedef {object} Row
 * @property {string} name
 * @property {number} height
 * @property {string} [heading] A heading's colour.
 * @property {boolean} [isPlot] Whether its value stands beside its name.
 * @property {(pen: Pen, view: FrameView, top: number, height: number) => void} [draw]
 * @property {(frame: number) => string | null | undefined} [tell] What it has on a frame.
 */

/** The panel beside the lanes shows what these limits leave out. */
const [MAX_LANE_ACTORS, MAX_PLOTS, MAX_LANES] = [8, 64, 12];
/** What an actor gets before the next one's turn, so that a duel fits without scrolling. */
const [LEADING_PLOTS, FULL_HEIGHT_LANES] = [2, 3];
/** The pixels between two labels of inputs, and the most by which one gives way to those before it. */
const [LABEL_GAP, MAX_LABEL_SHIFT] = [5, 48];
/** The narrowest bar of an ability or an effect, so that a single frame shows at any zoom. */
const LEAST_BAR = 2;

/**
 * Every row, from the top.
 * @param {Model} model
 * @returns {Row[]}
 */
export function buildRows(model) {
  /** @type {[Row[], Row[]]} */
  const [leading, trailing] = [[], []];
  for (const actor of model.actors.slice(0, MAX_LANE_ACTORS)) {
    const heading = { name: actor.name, heading: actor.colour, height: 22 };
    const headed = (/** @type {Row[]} */ rows) => (rows.length ? [heading, ...rows] : []);
    const plots = busiestFirst(actor)
      .slice(0, MAX_PLOTS)
      .map(attribute => plotRow(attribute, actor.colour));
    const abilities = bars(
      model,
      actor.abilities,
      ([name, active, , started]) => (active || started) && [name, started],
    );
    const effects = bars(model, actor.effects, ([name, , , , , off]) => [off ? `${name} (inhibited)` : name, false]);
    const lanes = [...laneRow('abilities', abilities, () => actor.colour), ...laneRow('effects', effects, nameColour)];
    leading.push(...headed([...plots.splice(0, model.actors.length > 1 ? LEADING_PLOTS : MAX_PLOTS), ...lanes]));
    trailing.push(...headed(plots));
  }
  return [...model.notation.map((track, slot) => inputRow(model, track, slot)), ...leading, ...trailing];
}

/**
 * The attributes that ever change, with health at their head.
 * @param {Actor} actor
 */
function busiestFirst({ health, attributes }) {
  const varying = attributes.filter(attribute => attribute.varies);
  return varying.sort((a, b) => Number(b === health) - Number(a === health) || b.changes.length - a.changes.length);
}

/**
 * @param {Model} model
 * @param {Track<string>} track
 * @param {number} slot
 * @returns {Row}
 */
function inputRow({ first, end, idleInput }, track, slot) {
  const spans = [...track.spans(first, end)];
  const [given, labels] = [spans.filter(([, , text]) => text !== idleInput), phrases(spans, idleInput)];
  return {
    name: `input ${slot + 1}`,
    height: 22,
    tell: frame => labels.find(([start, stop]) => start <= frame && frame < stop)?.[2] ?? track.at(frame),
    draw(pen, view, top, height) {
      pen.fillStyle = `${tint(slot)}70`;
      for (const span of within(given, view)) fillBar(pen, view, span, top + height - 7, 6, 0.6);
      pen.fillStyle = tint(slot);
      let free = 0;
      for (const [start, stop, text] of within(labels, view)) {
        const place = view.x(Math.max(start, view.first));
        const left = Math.max(place, free);
        if (stop <= view.first || left - place > MAX_LABEL_SHIFT) continue;
        const fitting = fit(pen, text, view.x(view.end) + 8 - left);
        pen.fillText(fitting, left, top + 9);
        free = left + pen.measureText(fitting).width + LABEL_GAP;
      }
    },
  };
}

/**
 * @param {Attribute} attribute
 * @param {string} colour
 * @returns {Row}
 */
function plotRow(attribute, colour) {
  return {
    name: attribute.name,
    height: 21,
    isPlot: true,
    tell: frame => attribute.at(frame)?.[0],
    draw: (pen, view, top, height) => drawPlot(pen, view, attribute, top + 3, height - 5, colour),
  };
}

/**
 * A span for each stretch in which an item stays in a track's lists.
 * @template T
 * @param {Model} model
 * @param {Track<T[]>} track
 * @param {(item: T) => false | [name: string, startsAnew: boolean]} barOf
 */
function bars(model, track, barOf) {
  /** @type {Span<string>[]} */
  const all = [];
  /** @type {Span<string>[]} */
  let open = [];
  for (const [start, stop, list] of track.spans(model.first, model.end)) {
    const before = open.filter(bar => bar[1] === start);
    open = list
      .map(barOf)
      .filter(item => item !== false)
      .map(([name, startsAnew]) => {
        const index = startsAnew ? -1 : before.findIndex(bar => bar[2] === name);
        const bar = index < 0 ? all[all.push([start, stop, name]) - 1] : before.splice(index, 1)[0];
        bar[1] = stop;
        return bar;
      });
  }
  return all;
}

/**
 * One row, or none, of bars packed into lanes. The lanes get thinner while many are in view.
 * @param {string} name
 * @param {Span<string>[]} all
 * @param {(name: string) => string} colourOf
 * @returns {Row[]}
 */
function laneRow(name, all, colourOf) {
  /** @type {Span<string>[][]} */
  const lanes = [];
  for (const bar of all) {
    const free = lanes.find(lane => lane[lane.length - 1][1] <= bar[0]);
    if (free) free.push(bar);
    else if (lanes.length < MAX_LANES) lanes.push([bar]);
  }
  const roomy = Math.min(lanes.length, FULL_HEIGHT_LANES);
  /** @type {Row['draw']} */
  const draw = (pen, view, top, height) => {
    const near = lanes.map(lane => within(lane, view).filter(([, stop]) => stop > view.first));
    const pitch = height / Math.max(near.findLastIndex(lane => lane.length > 0) + 1, roomy);
    pen.font = `600 ${Math.min(pitch - 1, 10)}px ${FONT}`;
    near.forEach((lane, index) => {
      lane.forEach((bar, place) => {
        const next = view.x(lane[place + 1]?.[0] ?? view.end);
        drawNamedBar(pen, view, bar, top + index * pitch, pitch, colourOf(bar[2]), next);
      });
    });
  };
  /** @type {Row['tell']} */
  const tell = frame =>
    all
      .filter(([start, stop]) => start <= frame && frame < stop)
      .map(bar => bar[2])
      .join(', ');
  return roomy ? [{ name, height: 18 * roomy, draw, tell }] : [];
}

/**
 * Fills the part of a span that is in view, and says where that is.
 * @param {Pen} pen
 * @param {FrameView} view
 * @param {Span<string>} span
 * @param {number} top
 * @param {number} height
 * @param {number} leastWidth
 */
function fillBar(pen, view, [start, stop], top, height, leastWidth) {
  const left = view.x(Math.max(start, view.first));
  const width = stop > view.first ? Math.max(view.x(Math.min(stop, view.end)) - left - 1, leastWidth) : 0;
  pen.beginPath();
  pen.roundRect(left, top + 1, width, height - 2, 3);
  pen.fill();
  return { left, width };
}

/**
 * A bar with its name inside, or after it if only there is room.
 * @param {Pen} pen
 * @param {FrameView} view
 * @param {Span<string>} bar
 * @param {number} top
 * @param {number} height
 * @param {string} colour
 * @param {number} next Where the next bar begins.
 */
function drawNamedBar(pen, view, bar, top, height, colour, next) {
  pen.fillStyle = colour;
  const { left, width } = fillBar(pen, view, bar, top, height, LEAST_BAR);
  if (height < 9) return;
  const [inside, middle] = [fit(pen, bar[2], width - 6), top + height / 2 + 0.5];
  if (inside) {
    pen.fillStyle = INK.page;
    pen.fillText(inside, left + 4, middle);
  } else pen.fillText(fit(pen, bar[2], next - left - width - 6), left + width + 3, middle);
}

/**
 * As much of `text` as fits in `width`, if that is enough to read.
 * @param {Pen} pen
 * @param {string} text
 * @param {number} width
 */
export function fit(pen, text, width) {
  const needed = pen.measureText(text).width;
  if (needed <= width) return text;
  const kept = Math.floor((text.length * width) / needed) - 2;
  return kept < 3 ? '' : `${text.slice(0, kept)}…`;
}

/**
 * An attribute over time. The scale fits the values in view, so that a small change shows.
 * @param {Pen} pen
 * @param {FrameView} view
 * @param {Attribute} attribute
 * @param {number} top
 * @param {number} height
 * @param {string} colour
 */
export function drawPlot(pen, view, attribute, top, height, colour) {
  const spans = [...attribute.spans(view.first, view.end)];
  const { low, high } = rangeOf(spans.map(([, , value]) => value));
  const line = new Path2D();
  pen.beginPath();
  for (const [start, stop, value] of spans) {
    const share = high > low ? 0.1 + (0.9 * (Number(value[0]) - low)) / (high - low) : attribute.share(value);
    const [left, right] = [view.x(Math.max(start, view.first)), view.x(Math.min(stop, view.end))];
    const y = top + height * (1 - share);
    line.lineTo(left, y);
    line.lineTo(right, y);
    pen.rect(left, y, right - left, top + height - y);
  }
  Object.assign(pen, { fillStyle: `${colour}24`, strokeStyle: colour, lineWidth: 1.25 });
  pen.fill();
  pen.stroke(line);
}
