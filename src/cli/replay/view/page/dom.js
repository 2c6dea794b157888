// Colours, elements and canvases, for every part of the page.

const TINTS = ['#4cc3ff', '#ff9f5a', '#b79bff', '#5fe0a5', '#ff85c0', '#e8d96a'];
export const INK = {
  page: '#0b0d14',
  line: '#272c40',
  text: '#e8eaf4',
  dim: '#939ab5',
  warn: '#ffc857',
  bad: '#ff5470',
};
export const FONT = 'Inter, system-ui, sans-serif';

/** @typedef {CanvasRenderingContext2D} Pen */

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/**
 * The colour of a player's slot, or of nobody.
 * @param {number | null} index
 */
export const tint = index => (index === null ? INK.dim : TINTS[index % TINTS.length]);

/** @type {Map<string, number>} */
const hues = new Map();

/**
 * A colour of its own for each name. Steps of the golden angle keep the first many far apart.
 * @param {string} name
 */
export function nameColour(name) {
  if (!hues.has(name)) hues.set(name, (300 + hues.size * 137.5) % 360);
  return `oklch(76% 0.12 ${hues.get(name)})`;
}

/**
 * The page's element of this id and kind.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 */
export function find(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page lacks #${id}`);
  return found;
}

/**
 * The page's element of this id.
 * @param {string} id
 */
export const byId = id => find(id, HTMLElement);

/**
 * Makes an element. Children that are strings become text, never markup.
 * @param {string} tag
 * @param {string} [className]
 * @param {...(Node | string)} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * Gives an element the colour that its style calls `--tint`.
 * @param {HTMLElement} made
 * @param {string} colour
 */
export function tinted(made, colour) {
  made.style.setProperty('--tint', colour);
  return made;
}

/**
 * Clears a canvas, and gives a pen that draws in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function begin(canvas) {
  const [width, height, density] = [canvas.clientWidth, canvas.clientHeight, devicePixelRatio];
  const [across, down] = [Math.round(width * density), Math.round(height * density)];
  if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
  const pen = /** @type {Pen} */ (canvas.getContext('2d'));
  pen.setTransform(density, 0, 0, density, 0, 0);
  pen.clearRect(0, 0, width, height);
  return { pen, width, height };
}
