// The one place that knows which frame is shown.

import { byId, clamp, find } from './dom.js';
import { showHud } from './hud.js';
import { drawLanes, gutter, lanesCanvas, lanesView } from './lanes.js';
import { showPanels } from './panels.js';
import { buildRows } from './rows.js';
import { Stage } from './stage.js';
import { countUpTo } from './track.js';

/** @import { Model } from './model.js' */

/** The fewest frames that the lanes show. */
const LEAST_SPAN = 30;
/** The lanes open with at least this many pixels for a frame, which the labels of inputs need. */
const FRAME_PIXELS = 3.5;

/** Shows, steps and plays the frames of a model. */
export class Viewer {
  /**
   * The request for the next animation frame, while playing.
   * @type {number | null}
   */
  #playing = null;

  /** @param {Model} model */
  constructor(model) {
    this.model = model;
    this.rows = buildRows(model);
    this.stage = new Stage(find('stage', HTMLCanvasElement), model);
    this.frame = model.first;
    const roomy = Math.max(Math.floor((lanesCanvas().clientWidth - gutter()) / FRAME_PIXELS), LEAST_SPAN);
    /** The frames that the lanes show. */
    this.window = { first: model.first, span: Math.min(3 * model.tickRate, roomy, model.end - model.first) };
  }

  /**
   * Pauses on a frame.
   * @param {number} frame
   * @param {{ scroll?: boolean }} [options]
   */
  go(frame, options) {
    this.pause();
    this.#show(frame, options);
  }

  /**
   * Pauses on the nearest of `rows` before or after this frame, if there is one.
   * @param {ReadonlyArray<readonly [number, ...unknown[]]>} rows
   * @param {-1 | 1} direction
   */
  goToNearest(rows, direction) {
    const row = rows[direction > 0 ? countUpTo(rows, this.frame) : countUpTo(rows, this.frame - 1) - 1];
    this.go(row?.[0] ?? this.frame);
  }

  /** Paints the canvases. */
  draw() {
    drawLanes(this.model, this.rows, this.lanesView(), this.frame);
    if (this.model.hasStage) this.stage.draw(this.frame, find('boxes', HTMLInputElement).checked);
  }

  /** Where the lanes put each frame. */
  lanesView() {
    return lanesView(this.window.first, this.window.span);
  }

  /**
   * Shows `factor` times as many frames in the lanes.
   * @param {number} factor
   */
  zoom(factor) {
    const span = Math.max(Math.round(this.window.span * factor), LEAST_SPAN);
    this.window.span = Math.min(span, this.model.end - this.model.first);
    this.#show(this.frame);
  }

  /** Plays, or pauses. */
  toggle() {
    if (this.#playing !== null) return this.pause();
    const { first, end, tickRate } = this.model;
    const speed = () => Number(find('speed', HTMLSelectElement).value);
    const finished = () => this.frame === (speed() > 0 ? end - 1 : first);
    if (finished()) this.#show(speed() > 0 ? first : end - 1);
    let [exact, before] = [this.frame, Infinity];
    /** @param {number} now */
    const tick = now => {
      // A tab that was hidden goes on from where it was.
      exact += (clamp(now - before, 0, 250) / 1000) * tickRate * speed();
      before = now;
      if (Math.round(exact) !== this.frame) this.#show(exact);
      if (!finished()) this.#playing = requestAnimationFrame(tick);
      else {
        this.pause();
        this.updateAddress();
      }
    };
    this.#playing = requestAnimationFrame(tick);
    byId('play').setAttribute('aria-pressed', 'true');
  }

  /** Stops playing. */
  pause() {
    if (this.#playing !== null) cancelAnimationFrame(this.#playing);
    this.#playing = null;
    byId('play').setAttribute('aria-pressed', 'false');
  }

  /** Puts the frame in the page's address. Browsers limit how often, so call it when a gesture ends. */
  updateAddress() {
    const hash = `#frame=${this.frame}`;
    if (location.hash !== hash) history.replaceState(null, '', hash);
  }

  /**
   * The lanes scroll to keep the frame in their middle, unless they are being dragged on.
   * @param {number} frame
   */
  #show(frame, { scroll = true } = {}) {
    const { model, window } = this;
    this.frame = clamp(Math.round(frame) || 0, model.first, model.end - 1);
    if (scroll) window.first = clamp(this.frame - Math.floor(window.span / 2), model.first, model.end - window.span);
    for (const id of ['scrub', 'frame']) find(id, HTMLInputElement).value = String(this.frame);
    if (model.hasStage) showHud(model, this.frame);
    showPanels(model, this.frame);
    this.draw();
  }
}
