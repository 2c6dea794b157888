// Projectiles, boxes and flashes, as a camera sees them. The game in a browser draws with these too.

/** @import { Pen } from './dom.js' */

/**
 * @typedef {[x: number, y: number]} Point
 * @typedef {Record<'left' | 'bottom' | 'right' | 'top', number> & { kind: string }} Box
 * @typedef {{ scale: number, centre: number, x(x: number): number, y(y: number): number }} Camera
 */

/**
 * The kinds of shape that are drawn as boxes.
 * @type {Record<string, string>}
 */
export const BOX_COLOURS = { push: '#c9cee4', hurt: '#4ade9b', throw: '#c792ff', hit: '#ff5470' };

/**
 * A camera that shows a point of the stage at a point of the canvas.
 * @param {Point} onStage
 * @param {Point} onCanvas
 * @param {number} scale Pixels to one of the stage's units.
 * @returns {Camera}
 */
export function cameraAt([centre, ground], [middle, floor], scale) {
  return { scale, centre, x: x => middle + (x - centre) * scale, y: y => floor - (y - ground) * scale };
}

/**
 * A ball of light with a tail.
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Box & { facesLeft: boolean }} shape
 * @param {string} colour As `#rrggbb`.
 */
export function drawProjectile(pen, camera, shape, colour) {
  const [x, y] = [camera.x((shape.left + shape.right) / 2), camera.y((shape.bottom + shape.top) / 2)];
  const radius = Math.max((Math.min(shape.right - shape.left, shape.top - shape.bottom) / 2) * camera.scale, 2);
  for (let ghost = 5; ghost >= 0; ghost--) {
    const [centre, reach] = [x + (shape.facesLeft ? 1 : -1) * ghost * radius * 0.55, radius * (1.7 - ghost * 0.22)];
    const glow = pen.createRadialGradient(centre, y, 0, centre, y, reach);
    glow.addColorStop(0.2, ghost ? `${colour}88` : '#ffffff');
    glow.addColorStop(0.55, ghost ? `${colour}44` : `${colour}cc`);
    glow.addColorStop(1, `${colour}00`);
    pen.fillStyle = glow;
    pen.fillRect(centre - reach, y - reach, 2 * reach, 2 * reach);
  }
}

/**
 * A box in the colour of its kind.
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Box} box
 */
export function drawBox(pen, camera, { kind, left, right, bottom, top }) {
  const [colour, strikes] = [BOX_COLOURS[kind], kind === 'hit' || kind === 'throw'];
  /** @type {[number, number, number, number]} */
  const box = [camera.x(left), camera.y(top), (right - left) * camera.scale, (top - bottom) * camera.scale];
  pen.fillStyle = colour + (strikes ? '48' : kind === 'hurt' ? '12' : '00');
  pen.strokeStyle = colour + (strikes ? 'ff' : kind === 'hurt' ? 'b0' : '60');
  pen.lineWidth = strikes ? 2 : 1;
  pen.setLineDash(kind === 'push' ? [4, 4] : []);
  pen.fillRect(...box);
  pen.strokeRect(...box);
  pen.setLineDash([]);
}

/**
 * A star with a white heart.
 * @param {Pen} pen
 * @param {Point} centre On the canvas.
 * @param {number} reach In pixels.
 * @param {string} colour
 * @param {number} turn In radians.
 */
export function drawFlash(pen, [x, y], reach, colour, turn) {
  const glow = pen.createRadialGradient(x, y, 0, x, y, reach);
  glow.addColorStop(0.15, '#ffffff');
  glow.addColorStop(0.7, colour);
  pen.fillStyle = glow;
  pen.beginPath();
  for (let point = 0; point < 16; point++) {
    const [angle, radius] = [turn + (point * Math.PI) / 8, reach * [1, 0.2, 0.58, 0.2][point % 4]];
    pen.lineTo(x + radius * Math.cos(angle), y + radius * Math.sin(angle));
  }
  pen.fill();
}
