// A stick and buttons on the screen. A finger may slide from one button to another.

import { byId, element } from 'viewer/dom.js';

import { button, DOWN, directions, LEFT, onUpperRow, RIGHT, UP } from './bits.js';

/** What fingers hold. */
export class Touch {
  readonly #fingers = new Map<number, number>();

  /** Makes a button for each name. `onChange` hears of each touch, move and release. */
  constructor(names: readonly string[], onChange: () => void) {
    const [stick, pad] = [byId('stick'), byId('buttons')];
    const buttons = names.map(name => element('span', '', name));
    pad.replaceChildren(...buttons);
    pad.style.setProperty('--columns', String(names.length - onUpperRow(names.length)));

    const changed = () => {
      buttons.forEach((each, index) => void each.classList.toggle('held', (this.input & button(index)) !== 0));
      const tilt = (less: number, more: number) =>
        `${(Math.sign(this.input & more) - Math.sign(this.input & less)) * 55}%`;
      stick.style.setProperty('--x', tilt(LEFT, RIGHT));
      stick.style.setProperty('--y', tilt(UP, DOWN));
      onChange();
    };
    const follow = (area: HTMLElement, bitsAt: (x: number, y: number) => number) => {
      area.onpointerdown = area.onpointermove = ({ type, pointerId, clientX, clientY }) => {
        if (type === 'pointerdown') area.setPointerCapture(pointerId);
        else if (!this.#fingers.has(pointerId)) return;
        this.#fingers.set(pointerId, bitsAt(clientX, clientY));
        changed();
      };
      area.onpointerup = area.onlostpointercapture = ({ pointerId }) => this.#fingers.delete(pointerId) && changed();
      area.oncontextmenu = event => event.preventDefault();
    };
    follow(stick, (x, y) => directions(...offsetIn(stick, x, y, 0.7)));
    // Each button reaches past its rim, so a thumb between two presses both, as a throw needs.
    follow(pad, (x, y) =>
      buttons.reduce(
        (all, each, index) => (Math.hypot(...offsetIn(each, x, y, 1.35)) < 1 ? all | button(index) : all),
        0,
      ),
    );
  }

  /** All that is held. */
  get input(): number {
    return [...this.#fingers.values()].reduce((all, bits) => all | bits, 0);
  }
}

/** How far a point is from the middle of a round element, where 1 is that share of its radius. */
function offsetIn(round: HTMLElement, x: number, y: number, share: number): [number, number] {
  const { left, top, width, height } = round.getBoundingClientRect();
  const radius = (width / 2) * share;
  return [(x - left - width / 2) / radius, (y - top - height / 2) / radius];
}
