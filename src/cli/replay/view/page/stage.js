// The stage: bodies, projectiles and boxes. A picture depends on its frame alone.

import { begin, clamp, FONT, INK, tint } from './dom.js';
import { BOX_COLOURS, cameraAt, drawBox, drawFlash, drawProjectile } from './paint.js';
import { drawBody } from './posing.js';

/** @import { Pen } from './dom.js' */
/** @import { Corners, Model } from './model.js' */
/** @import { Box, Camera } from './paint.js' */

/** @typedef {Box & { x: number, y: number, owner: number | null, facesLeft: boolean, label: string }} Shape */

/** Pixels kept clear for the bars above, and for the floor below. */
const [HEADROOM, FLOOR] = [58, 36];
/** The camera is the mean of this many frames on each side, so that it glides. */
const CAMERA_FRAMES = 10;
/** Pixels between two bodies' labels, and for the widest one. */
const [CAPTION_GAP, MAX_CAPTION] = [14, 160];

/** @type {(a: Shape, b: Shape) => boolean} */
const overlaps = (a, b) => a.left < b.right && b.left < a.right && a.bottom < b.top && b.bottom < a.top;

/** Draws a model's frames on a canvas. */
export class Stage {
  #canvas;
  #model;
  #tallestBody = 0;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Model} model
   */
  constructor(canvas, model) {
    this.#canvas = canvas;
    this.#model = model;
    for (const [kind, [, bottom, , top]] of model.shapes.changes.flatMap(([, shapes]) => shapes ?? [])) {
      if (kind === 'body') this.#tallestBody = Math.max(this.#tallestBody, top - bottom);
    }
  }

  /**
   * Paints one frame.
   * @param {number} frame
   * @param {boolean} withBoxes
   */
  draw(frame, withBoxes) {
    const { pen, width, height } = begin(this.#canvas);
    const bounds = this.#model.bounds.at(frame);
    if (!bounds) return;
    const camera = this.#aim(frame, bounds, width, height);
    const shapes = this.#shapesAt(frame);
    drawBackdrop(pen, camera, bounds, width, height);
    for (const shape of shapes) {
      if (shape.kind === 'body') drawBody(pen, camera, shape, attackOf(shape, shapes), bounds[1]);
      if (shape.kind === 'projectile') drawProjectile(pen, camera, shape, tint(shape.owner));
    }
    for (const shape of withBoxes ? shapes : []) {
      if (shape.kind in BOX_COLOURS) drawBox(pen, camera, shape);
    }
    for (const shape of shapes) {
      if (shape.kind === 'hit') drawContact(pen, camera, shape, shapes);
    }
    drawCaptions(pen, camera, shapes, width, height);
  }

  /**
   * @param {number} frame
   * @returns {Shape[]}
   */
  #shapesAt(frame) {
    const { shapes, first, end } = this.#model;
    return (shapes.at(clamp(frame, first, end - 1)) ?? []).map(
      ([kind, [left, bottom, right, top], owner, facesLeft, label]) => {
        const [x, y] = [(left + right) / 2, (bottom + top) / 2];
        return { kind, left, bottom, right, top, owner, facesLeft, label, x, y };
      },
    );
  }

  /**
   * Frames the bodies, or the whole stage if there are none.
   * @param {number} frame
   * @param {Corners} bounds
   * @param {number} width
   * @param {number} height
   * @returns {Camera}
   */
  #aim(frame, [left, ground, right, ceiling], width, height) {
    let [centre, span, rise] = [0, 0, 0];
    const samples = 2 * CAMERA_FRAMES + 1;
    for (let at = frame - CAMERA_FRAMES; at <= frame + CAMERA_FRAMES; at++) {
      const bodies = this.#shapesAt(at).filter(shape => shape.kind === 'body');
      const most = (/** @type {(body: Shape) => number} */ pick) =>
        bodies.reduce((best, body) => Math.max(best, pick(body)), -Infinity);
      const girth = most(body => body.right - body.left);
      const [from, to, top] = bodies.length
        ? [-most(body => -body.left) - girth, most(body => body.right) + girth, most(body => body.top)]
        : [left, right, ceiling];
      centre += (from + to) / 2 / samples;
      span += (to - from) / samples;
      rise += Math.max(top - ground, bodies.length ? this.#tallestBody * 1.15 : 0) / samples;
    }
    const scale = Math.min(width / (span || 1), Math.max(height - HEADROOM - FLOOR, 40) / (rise || 1));
    const half = Math.min(width / 2 / scale - 24 / scale, (right - left) / 2);
    return cameraAt([clamp(centre, left + half, right - half), ground], [width / 2, height - FLOOR], scale);
  }
}

/**
 * The body's own hit or throw box, as against a projectile's or a teammate's.
 * @param {Shape} body
 * @param {Shape[]} shapes
 */
function attackOf(body, shapes) {
  const own = shapes.filter(shape => shape.owner === body.owner);
  /**
   * @param {Shape} attack
   * @param {Shape} other
   */
  const isOf = (attack, other) =>
    other.kind === 'projectile'
      ? overlaps(other, attack)
      : other.kind === 'body' && Math.abs(other.x - attack.x) < Math.abs(body.x - attack.x);
  return own.find(shape => (shape.kind === 'hit' || shape.kind === 'throw') && !own.some(other => isOf(shape, other)));
}

/**
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Corners} bounds
 * @param {number} width
 * @param {number} height
 */
function drawBackdrop(pen, camera, [left, ground, right], width, height) {
  const floor = camera.y(ground);
  const sky = pen.createLinearGradient(0, 0, 0, floor);
  sky.addColorStop(0, '#0e1120');
  sky.addColorStop(1, '#232850');
  pen.fillStyle = sky;
  pen.fillRect(0, 0, width, floor);
  pen.fillStyle = '#0f1222';
  pen.fillRect(0, floor, width, height - floor);

  const step = 2 ** Math.round(Math.log2(64 / camera.scale));
  const reach = width / 2 / camera.scale;
  pen.beginPath();
  for (let line = Math.floor((camera.centre - reach) / step); line * step < camera.centre + reach; line++) {
    const x = camera.x(line * step);
    pen.moveTo(x, 0);
    pen.lineTo(x, floor);
    pen.lineTo(x + (x - width / 2) * 0.3, height);
  }
  for (let y = floor; y > 0; y -= step * camera.scale) pen.rect(0, y, width, 0);
  Object.assign(pen, { strokeStyle: '#aab4ff12', lineWidth: 1 });
  pen.stroke();
  pen.fillStyle = '#6f7ad0';
  pen.fillRect(0, floor, width, 1.5);
  pen.fillStyle = '#07080ec0';
  pen.fillRect(0, 0, Math.max(camera.x(left), 0), height);
  pen.fillRect(camera.x(right), 0, width, height);
}

/**
 * A flash where a hit box overlaps another player's hurt box.
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Shape} hit
 * @param {Shape[]} shapes
 */
function drawContact(pen, camera, hit, shapes) {
  const hurt = shapes.find(shape => shape.kind === 'hurt' && shape.owner !== hit.owner && overlaps(shape, hit));
  if (!hurt) return;
  const x = camera.x((Math.max(hit.left, hurt.left) + Math.min(hit.right, hurt.right)) / 2);
  const y = camera.y((Math.max(hit.bottom, hurt.bottom) + Math.min(hit.top, hurt.top)) / 2);
  drawFlash(pen, [x, y], (hurt.right - hurt.left) * camera.scale * 0.6, INK.warn, 0.3);
}

/**
 * Each body's label under its feet. Labels that would collide move apart, and stay on the canvas.
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Shape[]} shapes
 * @param {number} width
 * @param {number} height
 */
function drawCaptions(pen, camera, shapes, width, height) {
  Object.assign(pen, { font: `600 12px ${FONT}`, textAlign: 'center', textBaseline: 'middle' });
  const bodies = shapes.filter(({ kind, label }) => kind === 'body' && label).sort((a, b) => a.x - b.x);
  const widest = Math.min(MAX_CAPTION, Math.max(width / bodies.length - CAPTION_GAP, 1));
  const room = bodies.map(({ label }) => Math.min(pen.measureText(label).width, widest) + CAPTION_GAP);
  const centres = bodies.map(({ x }) => camera.x(x));
  // The mean of making way to the right and to the left moves two neighbours alike.
  const [rightwards, leftwards] = [[...centres], [...centres]];
  let [edge, before] = [-Infinity, 0];
  for (let at = 0; at < bodies.length; at++) {
    rightwards[at] = Math.max(centres[at], edge + room[at] / 2);
    edge = rightwards[at] + room[at] / 2;
  }
  edge = Infinity;
  for (let at = bodies.length - 1; at >= 0; at--) {
    leftwards[at] = Math.min(centres[at], edge - room[at] / 2);
    edge = leftwards[at] - room[at] / 2;
  }
  const total = room.reduce((sum, each) => sum + each, 0);
  bodies.forEach(({ label, owner }, at) => {
    const least = before + room[at] / 2;
    pen.fillStyle = tint(owner);
    pen.fillText(
      label,
      clamp((rightwards[at] + leftwards[at]) / 2, least, least + width - total),
      height - FLOOR / 2 + 2,
      widest,
    );
    before += room[at];
  });
}
