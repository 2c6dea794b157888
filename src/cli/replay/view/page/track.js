// Values over time, kept as their changes.

/**
 * A value that holds from its first frame up to its second.
 * @template T
 * @typedef {[start: number, stop: number, value: T]} Span
 */

/**
 * How many rows come first that start at or before `frame`.
 * @param {ReadonlyArray<readonly [number, ...unknown[]]>} rows
 * @param {number} frame
 */
export function countUpTo(rows, frame) {
  let [low, high] = [0, rows.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (rows[middle][0] <= frame) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * The spans, in order and apart from each other, that may touch the frames from `first` up to `end`.
 * @template {readonly [number, ...unknown[]]} T
 * @param {T[]} spans
 * @param {{ first: number, end: number }} frames
 */
export function within(spans, { first, end }) {
  return spans.slice(Math.max(countUpTo(spans, first) - 1, 0), countUpTo(spans, end - 1));
}

/**
 * A value over time. It is null where there is none.
 * @template T
 */
export class Track {
  /** @param {[frame: number, value: T | null][]} changes */
  constructor(changes = []) {
    this.changes = changes;
  }

  /**
   * The value on a frame.
   * @param {number} frame
   * @returns {T | null}
   */
  at(frame) {
    return this.changes[countUpTo(this.changes, frame) - 1]?.[1] ?? null;
  }

  /**
   * Each span that touches the frames from `first` up to `end`.
   * @param {number} first
   * @param {number} end
   * @returns {Generator<Span<T>>}
   */
  *spans(first, end) {
    const { changes } = this;
    for (let at = Math.max(countUpTo(changes, first) - 1, 0); changes[at]?.[0] < end; at++) {
      const [start, value] = changes[at];
      if (value !== null) yield [start, changes[at + 1]?.[0] ?? end, value];
    }
  }
}

/** @typedef {[current: string, base: string, explanation: string[]]} AttributeValue */

/**
 * The least and greatest of an attribute's values.
 * @param {(AttributeValue | null)[]} values
 */
export function rangeOf(values) {
  const numbers = values.map(value => Number(value?.[0])).filter(Number.isFinite);
  return {
    low: numbers.reduce((a, b) => Math.min(a, b), Infinity),
    high: numbers.reduce((a, b) => Math.max(a, b), -Infinity),
  };
}

/**
 * An actor's attribute, with the range that it reaches.
 * @extends {Track<AttributeValue>}
 */
export class Attribute extends Track {
  /**
   * @param {string} name
   * @param {[number, AttributeValue | null][]} changes
   * @param {number} initial Its value as the match began, which a part of a match may never reach.
   */
  constructor(name, changes, initial) {
    super(changes);
    const { low, high } = rangeOf(changes.map(([, value]) => value));
    this.name = name;
    this.low = Math.min(low, initial, 0);
    this.high = Math.max(high, initial, 0);
    this.varies = high > low;
  }

  /**
   * A value's place in that range, from 0 to 1.
   * @param {AttributeValue | null} value
   */
  share(value) {
    return (Number(value?.[0]) - this.low) / (this.high - this.low) || 0;
  }
}
