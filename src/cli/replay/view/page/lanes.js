// The lanes with their ruler and cursors, and the overview behind the scrubber.

import { begin, FONT, find, INK } from './dom.js';
import { drawPlot, fit } from './rows.js';

/** @import { Pen } from './dom.js' */
/** @import { Model } from './model.js' */
/** @import { FrameView, Row } from './rows.js' */

/** Pixels for the ruler. */
const RULER = 24;

/** The canvas of the lanes. */
export const lanesCanvas = () => find('lanes', HTMLCanvasElement);

/** Pixels for the rows' names. */
export const gutter = () => (lanesCanvas().clientWidth < 500 ? 104 : 140);

/**
 * @param {number} first
 * @param {number} end
 * @param {number} left
 * @param {number} right
 * @returns {FrameView}
 */
function frameView(first, end, left, right) {
  const scale = (right - left) / (end - first);
  return { first, end, x: frame => left + (frame - first) * scale, frame: x => first + Math.floor((x - left) / scale) };
}

/**
 * Spreads `span` frames over the lanes.
 * @param {number} first
 * @param {number} span
 */
export function lanesView(first, span) {
  return frameView(first, first + span, gutter(), Math.max(lanesCanvas().clientWidth - 10, gutter() + 1));
}

/**
 * Draws the rows, with a cursor at `frame`.
 * @param {Model} model
 * @param {Row[]} rows
 * @param {FrameView} view
 * @param {number} frame
 */
export function drawLanes(model, rows, view, frame) {
  lanesCanvas().style.height = `${rows.reduce((sum, row) => sum + row.height, RULER + 6)}px`;
  const { pen, width, height } = begin(lanesCanvas());
  Object.assign(pen, { textBaseline: 'middle', textAlign: 'left' });
  drawRuler(pen, view, height, [frame, model.report.frame ?? frame]);
  let top = RULER;
  for (const row of rows) {
    pen.fillStyle = INK.line;
    if (row.heading) pen.fillRect(0, top + 3, width, 1);
    Object.assign(pen, { font: `${row.heading ? 650 : 400} 11px ${FONT}`, fillStyle: row.heading ?? INK.dim });
    const [value, middle] = [fit(pen, (row.isPlot && row.tell?.(frame)) || '', 50), top + Math.min(row.height, 21) / 2];
    const valueLeft = view.x(view.first) - 8 - pen.measureText(value).width;
    pen.fillText(fit(pen, row.name, row.heading ? width : valueLeft - 16), 12, middle + (row.heading ? 3 : 0));
    pen.fillStyle = INK.text;
    pen.fillText(value, valueLeft, middle);
    pen.font = `600 10px ${FONT}`;
    row.draw?.(pen, view, top, row.height);
    top += row.height;
  }
  if (model.report.frame !== undefined) drawCursor(pen, view, model.report.frame, height, INK.bad, 'diverges');
  drawCursor(pen, view, frame, height, INK.text, String(frame));
}

/**
 * A tooltip for a point of the lanes.
 * @param {Row[]} rows
 * @param {FrameView} view
 * @param {number} x
 * @param {number} y
 */
export function tellLanes(rows, view, x, y) {
  let top = RULER;
  for (const row of x >= gutter() ? rows : []) {
    const told = y >= top && y < top + row.height && row.tell?.(view.frame(x));
    if (told) return `${row.name} at frame ${view.frame(x)}: ${told}`;
    top += row.height;
  }
  return '';
}

/**
 * @param {Pen} pen
 * @param {FrameView} view
 * @param {number} height
 * @param {number[]} cursors
 */
function drawRuler(pen, view, height, cursors) {
  const least = (70 * (view.end - view.first)) / (view.x(view.end) - view.x(view.first));
  const decade = 10 ** Math.max(Math.floor(Math.log10(least)), 0);
  const step = decade * ([1, 2, 5].find(factor => factor * decade >= least) ?? 10);
  pen.font = `10px ${FONT}`;
  for (let frame = Math.ceil(view.first / step) * step; frame < view.end; frame += step) {
    pen.fillStyle = '#ffffff0d';
    pen.fillRect(view.x(frame), 6, 1, height);
    pen.fillStyle = INK.dim;
    const isClear = cursors.every(cursor => Math.abs(view.x(frame) + 16 - view.x(cursor)) > 44);
    if (isClear) pen.fillText(String(frame), view.x(frame) + 4, RULER / 2 + 1);
  }
}

/**
 * @param {Pen} pen
 * @param {FrameView} view
 * @param {number} frame
 * @param {number} height
 * @param {string} colour
 * @param {string} text
 */
function drawCursor(pen, view, frame, height, colour, text) {
  if (frame < view.first || frame >= view.end) return;
  pen.font = `650 10px ${FONT}`;
  const [x, width] = [view.x(frame + 0.5), pen.measureText(text).width + 12];
  const left = Math.min(x - width / 2, view.x(view.end) + 8 - width);
  pen.fillStyle = colour;
  pen.fillRect(x - 0.75, 8, 1.5, height);
  pen.beginPath();
  pen.roundRect(left, 5, width, 15, 4);
  pen.fill();
  pen.fillStyle = INK.page;
  pen.fillText(text, left + 6, RULER / 2 + 1);
}

/**
 * The whole match at a glance. It does not depend on the frame.
 * @param {Model} model
 */
export function drawOverview(model) {
  const { pen, width, height } = begin(find('overview', HTMLCanvasElement));
  const view = frameView(model.first, model.end, 0, width);
  model.inputs.forEach((_, slot) => {
    const actor = model.teamOf(slot)[0] ?? model.actors[slot];
    const attribute = actor?.health ?? actor?.attributes.find(({ varies }) => varies);
    if (attribute) drawPlot(pen, view, attribute, 3, height - 4, actor.colour);
  });
  const diverged = view.x(model.report.frame ?? model.end);
  pen.fillStyle = `${INK.bad}38`;
  pen.fillRect(diverged, 0, width - diverged, height);
}
