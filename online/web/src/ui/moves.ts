// Move lists, and the keys along the bottom.

import { byId, element, tint, tinted } from 'viewer/dom.js';

import type { Character } from '../cast.js';
import { sidesFor } from '../input/controls.js';
import { buttonKeys, directionKeys, type Keyboard } from '../input/keyboard.js';

const ARROWS = ' ↙↓↘←·→↖↑↗';

/** A number pad's notation as arrows, for a character who faces right. */
export function spell(input: string): string {
  return input
    .replace(/720|360/, turn => (turn === '360' ? '↻' : '↻↻'))
    .replace(/\](\w+)\[/, 'release $1')
    .replace(/\[(\d)\]/, 'hold $1 ')
    .replace(/[()]|5(?!\d)/g, '')
    .replace(/[1-9]/g, digit => ARROWS[Number(digit)])
    .replace(/([←-↻])(?=\w)/, '$1 ')
    .replace('j.', 'air ');
}

/** The moves that a newcomer would not find by pressing buttons. */
export function specials({ moves }: Character): HTMLElement {
  const kinds = ['special', 'super', 'throw'];
  const listed = kinds.flatMap(kind => moves.filter(move => move.kind === kind && move.input));
  const rows = listed.map(({ name, input }) =>
    element('li', '', element('span', '', name.replaceAll('_', ' ')), element('b', '', spell(input))),
  );
  return element('ul', 'moves', ...rows);
}

/** Lists each player's moves in the menu. */
export function listMoves(characters: readonly Character[]): void {
  const lists = characters.map((character, player) =>
    tinted(element('div', '', element('h3', '', character.name), specials(character)), tint(player)),
  );
  byId('menu-moves').replaceChildren(...lists);
}

/** Shows the keys of one or two people. */
export function showKeys(keyboard: Keyboard, people: number, buttons: readonly string[]): void {
  const hint = (codes: string[], meaning: string) =>
    element('span', '', ...codes.map(code => element('kbd', '', keyboard.label(code))), meaning);
  const hints = sidesFor(people).flatMap((side, person) => [
    hint(directionKeys(side)[0], people === 1 ? 'move' : `player ${person + 1}`),
    ...buttonKeys(side, buttons.length).map((code, index) => hint([code], buttons[index])),
  ]);
  byId('keys').replaceChildren(...hints);
}
