// Choosing a frame: on the bar, in its field, on the lanes, in a list, or by the page's address.

import { byId, element, find } from './dom.js';
import { gutter, lanesCanvas, tellLanes } from './lanes.js';

/** @import { Viewer } from './viewer.js' */

/** How many pixels a finger moves sideways before it scrubs. */
const DRAG_PIXELS = 8;

/**
 * Connects all of them, and shows the first frame.
 * @param {Viewer} viewer
 */
export function bindScrubbing(viewer) {
  bindFields(viewer);
  bindLanes(viewer);
  markBar(viewer);
  for (const list of ['events', 'record']) {
    byId(list).addEventListener('click', ({ target }) => {
      const frame = target instanceof Element && target.closest('li')?.dataset.frame;
      if (frame) viewer.go(Number(frame));
    });
  }
  const follow = () => viewer.go(Number(/^#frame=(\d+)$/.exec(location.hash)?.[1] ?? viewer.model.report.frame ?? 0));
  addEventListener('hashchange', follow);
  follow();
  for (const ending of ['keyup', 'pointerup', 'click', 'change'])
    addEventListener(ending, () => viewer.updateAddress());
}

/** @param {Viewer} viewer */
function bindFields(viewer) {
  const [scrub, field] = [find('scrub', HTMLInputElement), find('frame', HTMLInputElement)];
  for (const input of [scrub, field]) Object.assign(input, { min: viewer.model.first, max: viewer.model.end - 1 });
  scrub.addEventListener('input', () => viewer.go(scrub.valueAsNumber));
  // Playing would write over what is typed.
  field.addEventListener('focus', () => {
    viewer.pause();
    field.select();
  });
  field.addEventListener('input', () => field.toggleAttribute('data-typing', true));
  field.addEventListener('change', () => {
    field.toggleAttribute('data-typing', false);
    viewer.go(field.value === '' ? viewer.frame : field.valueAsNumber);
  });
  field.addEventListener('keydown', ({ key }) => key === 'Enter' && field.blur());
}

/**
 * A mouse scrubs from where it is pressed. A finger may mean to scroll, so it must tap or move sideways.
 * @param {Viewer} viewer
 */
function bindLanes(viewer) {
  const lanes = lanesCanvas();
  /** @type {{ x: number, y: number, scrubs: boolean } | null} */
  let press = null;
  /** @param {PointerEvent} event */
  const scrub = event => viewer.go(viewer.lanesView().frame(Math.max(event.offsetX, gutter())), { scroll: false });
  lanes.addEventListener('pointerdown', event => {
    if (event.offsetX < gutter() || event.button !== 0) return;
    press = { x: event.clientX, y: event.clientY, scrubs: event.pointerType === 'mouse' };
    lanes.setPointerCapture(event.pointerId);
    if (press.scrubs) scrub(event);
  });
  lanes.addEventListener('pointermove', event => {
    lanes.title = tellLanes(viewer.rows, viewer.lanesView(), event.offsetX, event.offsetY);
    lanes.style.cursor = event.offsetX < gutter() ? 'auto' : '';
    if (!press) return;
    press.scrubs ||= Math.abs(event.clientX - press.x) > Math.max(Math.abs(event.clientY - press.y), DRAG_PIXELS);
    if (press.scrubs) scrub(event);
  });
  lanes.addEventListener('pointerup', event => {
    if (press && Math.abs(event.clientY - press.y) < DRAG_PIXELS) scrub(event);
  });
  lanes.addEventListener('lostpointercapture', () => {
    press = null;
  });
}

/**
 * Marks knockouts, leavers and a divergence on the bar.
 * @param {Viewer} viewer
 */
function markBar(viewer) {
  const { first, end, marks, report } = viewer.model;
  /**
   * @param {HTMLElement} mark
   * @param {number} frame
   * @param {string} text
   */
  const place = (mark, frame, text) => {
    Object.assign(mark, { hidden: false, title: `${text} at frame ${frame}` });
    mark.style.left = `${((frame - first + 0.5) / (end - first)) * 100}%`;
    mark.addEventListener('click', () => viewer.go(frame));
    return mark;
  };
  for (const [frame, kind, text] of marks) byId('marks').append(place(element('i', kind), frame, text));
  byId('next-mark').hidden = marks.length === 0;
  if (report.frame !== undefined && report.frame >= first && report.frame < end)
    place(byId('marker'), report.frame, 'Diverges');
}
