// Gamepads, in the browser's standard layout.

import { button, DOWN, directions, LEFT, onUpperRow, RIGHT, UP } from './bits.js';

/** West, north and the two bumpers; then south, east and the two triggers. */
const [UPPER_ROW, LOWER_ROW] = [
  [2, 3, 5, 4],
  [0, 1, 7, 6],
];
const CROSS = [
  [12, UP],
  [13, DOWN],
  [14, LEFT],
  [15, RIGHT],
];
const [SOUTH, START] = [0, 9];

/** What a gamepad asks of a menu: a direction's bit, to press what has the focus, or to open or close the menu. */
export type Command = number | 'confirm' | 'menu';

/** The gamepads that are plugged in. The first is player 1's. */
export class Gamepads {
  #pads: Gamepad[] = [];
  #commands: Command[] = [];

  /** Reads them all, and gives the commands that have begun since it last did. */
  poll(): Command[] {
    // A page that is not secure has no gamepads in some browsers.
    this.#pads = (navigator.getGamepads?.() ?? []).filter(pad => pad !== null);
    const before = this.#commands;
    this.#commands = this.#pads.flatMap(pad => [
      ...[UP, DOWN, LEFT, RIGHT].filter(bit => stick(pad) === bit),
      ...(isPressed(pad, SOUTH) ? ['confirm' as const] : []),
      ...(isPressed(pad, START) ? ['menu' as const] : []),
    ]);
    return this.#commands.filter(command => !before.includes(command));
  }

  /** Each one's input, in a game with this many buttons. */
  inputs(buttons: number): number[] {
    const layout = [...UPPER_ROW.slice(0, onUpperRow(buttons)), ...LOWER_ROW].slice(0, buttons);
    return this.#pads.map(pad =>
      layout.reduce((all, at, index) => (isPressed(pad, at) ? all | button(index) : all), stick(pad)),
    );
  }
}

function isPressed(pad: Gamepad, index: number): boolean {
  return pad.buttons[index]?.pressed ?? false;
}

function stick(pad: Gamepad): number {
  const tilt = directions(pad.axes[0] ?? 0, pad.axes[1] ?? 0);
  return CROSS.reduce((all, [index, bit]) => (isPressed(pad, index) ? all | bit : all), tilt);
}
