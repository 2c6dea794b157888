// A figure, painted over its joints. The game in a browser draws with this too.

/** @import { Pen } from './dom.js' */
/** @import { Point } from './paint.js' */

/**
 * @typedef {[middle: Point, end: Point]} Limb
 * @typedef {Record<'hip' | 'neck' | 'head', Point> & Record<'nearArm' | 'farArm' | 'nearLeg' | 'farLeg', Limb>} Pose Joints on the canvas.
 * @typedef {[centre: Point, radius: number]} Disc Its radius is a share of the figure's height.
 */

/**
 * A figure's colours, and its build.
 * @typedef {object} Look
 * @property {string} cloth
 * @property {string} trousers
 * @property {string} arms
 * @property {string} skin
 * @property {string} gloves
 * @property {number} [girth] How thick its body and limbs are: 1 unless set.
 * @property {() => void} [dress] Paints whatever else it wears, over all but the near arm.
 */

/**
 * A colour with this many hundredths of another.
 * @type {(colour: string, other: string, percent: number) => string}
 */
export const mix = (colour, other, percent) => `color-mix(in srgb, ${other} ${percent}%, ${colour})`;

/** Paints the parts of one figure. */
export class Brush {
  #pen;
  #size;
  #outline;

  /**
   * @param {Pen} pen
   * @param {number} size The figure's height in pixels.
   * @param {string} [outline] The colour of a line around each part.
   */
  constructor(pen, size, outline) {
    this.#pen = pen;
    this.#size = size;
    this.#outline = outline;
  }

  /**
   * A part that runs through these discs, with its outline.
   * @param {string} colour
   * @param {...Disc} discs
   */
  part(colour, ...discs) {
    if (this.#outline) this.#fill(this.#outline, discs, 0.009);
    this.#fill(colour, discs, 0);
  }

  /**
   * The same with no outline.
   * @param {string} colour
   * @param {...Disc} discs
   */
  mark(colour, ...discs) {
    this.#fill(colour, discs, 0);
  }

  /**
   * Finds points beside a joint, by how far ahead and above they are in shares of the figure's height.
   * @param {Point} joint
   * @param {Point} below The joint that is straight below it when the figure is upright.
   * @param {number} ahead 1 if the figure faces right, and -1 if left.
   * @returns {(forward: number, up: number) => Point}
   */
  around([x, y], below, ahead) {
    const tilt = Math.atan2(x - below[0], below[1] - y);
    const [sin, cos] = [Math.sin(tilt) * this.#size, Math.cos(tilt) * this.#size];
    return (forward, up) => [x + ahead * forward * cos + up * sin, y + ahead * forward * sin - up * cos];
  }

  /**
   * @param {string} colour
   * @param {Disc[]} discs
   * @param {number} margin
   */
  #fill(colour, discs, margin) {
    const pen = this.#pen;
    pen.fillStyle = colour;
    pen.beginPath();
    for (let at = 0; at < Math.max(discs.length - 1, 1); at++) {
      const [[from, near], [to, far]] = [discs[at], discs[at + 1] ?? discs[at]];
      const side = Math.atan2(to[1] - from[1], to[0] - from[0]) + Math.PI / 2;
      const [first, second] = [(near + margin) * this.#size, (far + margin) * this.#size];
      pen.moveTo(from[0] + first * Math.cos(side), from[1] + first * Math.sin(side));
      pen.arc(...from, first, side, side + Math.PI);
      pen.arc(...to, second, side + Math.PI, side + 2 * Math.PI);
    }
    pen.fill();
  }
}

/**
 * Paints a figure from back to front.
 * @param {Brush} brush
 * @param {Pose} pose
 * @param {number} ahead 1 if it faces right, and -1 if left.
 * @param {Look} look
 */
export function drawFigure(brush, { hip, neck, head, ...limbs }, ahead, { girth = 1, ...look }) {
  /** @type {(colour: string) => string} */
  const shaded = colour => mix(colour, '#1a1e3c', 36);
  /** @type {(limb: Limb, sleeve: string, glove: string) => void} */
  const arm = ([elbow, hand], sleeve, glove) => {
    brush.part(sleeve, [neck, 0.043 * girth], [elbow, 0.033 * girth], [hand, 0.028]);
    brush.part(glove, [hand, 0.05]);
  };
  /** @type {(limb: Limb, colour: string) => void} */
  const leg = ([knee, foot], colour) => brush.part(colour, [hip, 0.062 * girth], [knee, 0.05 * girth], [foot, 0.034]);

  arm(limbs.farArm, shaded(look.arms), shaded(look.gloves));
  leg(limbs.farLeg, shaded(look.trousers));
  leg(limbs.nearLeg, look.trousers);
  brush.part(look.cloth, [hip, 0.066 * girth], [neck, 0.084 * girth]);
  brush.part(look.skin, [head, 0.08]);
  const onHead = brush.around(head, neck, ahead);
  brush.mark('#171a30', [onHead(0.03, 0.008), 0.012], [onHead(0.062, 0.002), 0.009]);
  look.dress?.();
  arm(limbs.nearArm, look.arms, look.gloves);
}

/**
 * The shadow under a figure.
 * @param {Pen} pen
 * @param {Point} centre
 * @param {number} radius In pixels.
 */
export function drawShadow(pen, [x, y], radius) {
  pen.fillStyle = '#00000066';
  pen.beginPath();
  pen.ellipse(x, y, radius, radius * 0.12, 0, 0, 2 * Math.PI);
  pen.fill();
}
