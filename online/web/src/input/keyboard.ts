// Keys go by their position, so every layout plays alike.

import { button, DOWN, LEFT, onUpperRow, RIGHT, UP } from './bits.js';

/** Who uses the keyboard: one person all of it, or two people a side each. */
export type Side = 'whole' | 'left' | 'right';

const DIRECTIONS = [UP, LEFT, DOWN, RIGHT];
const WASD = ['KeyW', 'KeyA', 'KeyS', 'KeyD'];
const ARROWS = ['ArrowUp', 'ArrowLeft', 'ArrowDown', 'ArrowRight'];

/** A side's sets of keys for up, left, down and right. */
export function directionKeys(side: Side): string[][] {
  return { whole: [WASD, ARROWS], left: [WASD], right: [ARROWS] }[side];
}

/** A side's keys for this many buttons. */
export function buttonKeys(side: Side, count: number): string[] {
  const [upper, home] = side === 'left' ? ['RTYV', 'FGHB'] : ['UION', 'JKLM'];
  return [...upper.slice(0, onUpperRow(count)), ...home].slice(0, count).map(letter => `Key${letter}`);
}

/** Whether an event's keys are meant for a box of text. */
export function isTyping({ target }: Event): boolean {
  return target instanceof HTMLInputElement && target.type === 'text';
}

/** The keys that are held. */
export class Keyboard {
  readonly #held = new Set<string>();
  #layout: ReadonlyMap<string, string> | undefined;

  /** `onChange` hears of each press and release, so that none falls between two pictures. */
  constructor(onChange: () => void) {
    addEventListener('keydown', event => {
      if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || isTyping(event)) return;
      this.#held.add(event.code);
      onChange();
    });
    addEventListener('keyup', event => this.#held.delete(event.code) && onChange());
    addEventListener('blur', () => {
      this.#held.clear();
      onChange();
    });
    // Only some browsers tell the layout, and only to a secure page that is not in a frame.
    const { keyboard } = navigator as { keyboard?: { getLayoutMap(): Promise<ReadonlyMap<string, string>> } };
    keyboard?.getLayoutMap().then(
      layout => {
        this.#layout = layout;
      },
      () => {},
    );
  }

  /** A side's input, in a game with this many buttons. */
  input(side: Side, buttons: number): number {
    const bits = (codes: string[], bitAt: (index: number) => number) =>
      codes.reduce((all, code, index) => (this.#held.has(code) ? all | bitAt(index) : all), 0);
    const stick = directionKeys(side).reduce((all, codes) => all | bits(codes, index => DIRECTIONS[index]), 0);
    return stick | bits(buttonKeys(side, buttons), button);
  }

  /** What is printed on the key at a position. */
  label(code: string): string {
    return '↑←↓→'[ARROWS.indexOf(code)] ?? (this.#layout?.get(code) ?? code.slice(-1)).toUpperCase();
  }
}
