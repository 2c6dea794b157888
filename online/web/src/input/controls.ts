// Every way of playing, as one input for each person at this machine.

import { Gamepads } from './gamepads.js';
import { Keyboard, type Side } from './keyboard.js';
import { Touch } from './touch.js';

/** The sides of the keyboard for this many people. */
export const sidesFor = (people: number): Side[] => (people === 2 ? ['left', 'right'] : ['whole']);

/** The keyboard, the gamepads and the screen. */
export class Controls {
  readonly keyboard: Keyboard;
  readonly gamepads = new Gamepads();
  readonly #touch: Touch;
  readonly #buttons: number;

  /** `onChange` hears of keys and touches as they happen. Gamepads have to be polled. */
  constructor(buttons: readonly string[], onChange: () => void) {
    this.keyboard = new Keyboard(onChange);
    this.#touch = new Touch(buttons, onChange);
    this.#buttons = buttons.length;
  }

  /** The input of each of one or two people. Someone who is alone has every device. */
  inputs(people: number): number[] {
    const inputs = sidesFor(people).map(side => this.keyboard.input(side, this.#buttons));
    inputs[0] |= this.#touch.input;
    this.gamepads.inputs(this.#buttons).forEach((input, index) => {
      inputs[index % inputs.length] |= input;
    });
    return inputs;
  }
}
