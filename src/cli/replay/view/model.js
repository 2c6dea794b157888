// The data that timeline.rs wrote, and what every part of the page shares.

const TINTS = ['#4cc3ff', '#ff9f5a', '#b79bff', '#5fe0a5', '#ff85c0', '#e8d96a'];
const INK = { page: '#0b0d14', line: '#272c40', text: '#e8eaf4', dim: '#939ab5', bad: '#ff5470' };
const FONT = 'Inter, system-ui, sans-serif';

const byId = id => document.getElementById(id);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const tint = index => (index === null ? INK.dim : TINTS[index % TINTS.length]);

const hues = new Map();

/** A colour of its own for each name. Steps of the golden angle keep the first many far apart. */
function nameColour(name) {
  if (!hues.has(name)) hues.set(name, (300 + hues.size * 137.5) % 360);
  return `oklch(76% 0.12 ${hues.get(name)})`;
}

/** Makes an element. Children that are strings become text, never markup. */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function tinted(made, colour) {
  made.style.setProperty('--tint', colour);
  return made;
}

/** Clears a canvas, and gives a pen that draws in CSS pixels. */
function begin(canvas) {
  const [width, height, density] = [canvas.clientWidth, canvas.clientHeight, devicePixelRatio];
  const [across, down] = [Math.round(width * density), Math.round(height * density)];
  if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
  const pen = canvas.getContext('2d');
  pen.setTransform(density, 0, 0, density, 0, 0);
  pen.clearRect(0, 0, width, height);
  return { pen, width, height };
}

/** How many rows come first that start at or before `frame`. Each row starts with its frame. */
function countUpTo(rows, frame) {
  let [low, high] = [0, rows.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (rows[middle][0] <= frame) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A value over time, as [frame, value] for each change. */
class Track {
  constructor(changes = []) {
    this.changes = changes;
  }

  at(frame) {
    return this.changes[countUpTo(this.changes, frame) - 1]?.[1] ?? null;
  }

  /** Each [start, stop, value] that touches the frames from `first` up to `end`. */
  *spans(first, end) {
    const { changes } = this;
    for (let at = Math.max(countUpTo(changes, first) - 1, 0); changes[at]?.[0] < end; at++) {
      const [start, value] = changes[at];
      if (value !== null) yield [start, changes[at + 1]?.[0] ?? end, value];
    }
  }
}

/** The least and greatest of an attribute's values, each of which starts with its current value. */
function rangeOf(values) {
  const numbers = values.map(value => Number(value?.[0])).filter(Number.isFinite);
  return {
    low: numbers.reduce((a, b) => Math.min(a, b), Infinity),
    high: numbers.reduce((a, b) => Math.max(a, b), -Infinity),
  };
}

class Attribute extends Track {
  constructor(name, changes) {
    super(changes);
    const { low, high } = rangeOf(changes.map(([, value]) => value));
    Object.assign(this, { name, low: Math.min(low, 0), high: Math.max(high, 0), varies: high > low });
  }

  /** A value's place in the range that the match reached, from 0 to 1. */
  share(value) {
    return (Number(value?.[0]) - this.low) / (this.high - this.low) || 0;
  }
}

async function loadModel() {
  const packed = Uint8Array.from(atob(byId('data').textContent), letter => letter.charCodeAt(0));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream('deflate'));
  const { report, ending, tick_rate: tickRate, idle_input: idleInput, timeline } = await new Response(stream).json();
  const { first, end, hashes, events } = timeline;
  const model = { report, ending, tickRate, idleInput, first, end, hashes, events, inputs: [] };
  const actors = new Map();
  for (const [[kind, owner, name], changes] of timeline.tracks) {
    if (kind === 'input') model.inputs.push(new Track(changes));
    else if (['bounds', 'caption', 'shapes'].includes(kind)) model[kind] = new Track(changes);
    else {
      if (!actors.has(owner)) actors.set(owner, newActor(owner, actors.size));
      if (kind === 'attribute') actors.get(owner).attributes.push(new Attribute(name, changes));
      else actors.get(owner)[kind] = new Track(changes);
    }
  }
  model.actors = [...actors.values()];
  return model;
}

function newActor(name, index) {
  const [tags, effects, abilities] = [new Track(), new Track(), new Track()];
  return { name, colour: tint(index), attributes: [], tags, effects, abilities };
}

/** The attribute that stands for an actor in the bars and the overview. */
function health(actor) {
  return actor?.attributes.find(({ name }) => /^(.*\.)?(health|hp|life)$/i.test(name));
}

function clock(frames, tickRate) {
  const hundredths = Math.floor((frames * 100) / tickRate);
  const two = number => String(Math.floor(number)).padStart(2, '0');
  return `${Math.floor(hundredths / 6000)}:${two((hundredths / 100) % 60)}.${two(hundredths % 100)}`;
}
