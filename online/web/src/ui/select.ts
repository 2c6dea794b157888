// Character select: a side for each player, with a card for each character.

import { byId, element, type Pen, tint, tinted } from 'viewer/dom.js';

import type { Cast, Character } from '../cast.js';
import { drawCharacter } from '../draw/costume.js';
import { idle } from '../draw/pose.js';
import { specials } from './moves.js';
import { setText } from './page.js';

/** What one side shows. */
export interface Seat {
  readonly name: string;
  /** A character or a team; empty for the default, and nothing while the seat is empty. */
  readonly pick: string | undefined;
  /** Whether this page chooses for it. */
  readonly isLocal: boolean;
  readonly status: string;
}

/** One player's half of the screen. */
class Side {
  readonly element: HTMLElement;
  readonly #cast: Cast;
  readonly #player: number;
  readonly #name = element('bdi');
  readonly #status = element('span', 'status');
  readonly #sheet = element('div', 'sheet');
  readonly #cards: Map<Character, HTMLButtonElement>;
  #pick: string | undefined | null = null;

  constructor(cast: Cast, player: number, onPick: (name: string) => void) {
    this.#cast = cast;
    this.#player = player;
    const card = (character: Character) => {
      const button = element(
        'button',
        'card',
        portrait(character, player, 'face'),
        element('span', '', character.name),
      );
      button.addEventListener('click', () => onPick(character.name));
      return button as HTMLButtonElement;
    };
    this.#cards = new Map(cast.playable.map(character => [character, card(character)]));
    const header = element('header', '', element('b', '', `P${player + 1}`), this.#name, this.#status);
    this.element = tinted(
      element('div', 'side', header, this.#sheet, element('div', 'cards', ...this.#cards.values())),
      tint(player),
    );
  }

  show({ name, pick, isLocal, status }: Seat): void {
    setText(this.#name, name);
    setText(this.#status, status);
    for (const card of this.#cards.values()) card.disabled = !isLocal;
    if (pick === this.#pick) return;
    this.#pick = pick;
    const chosen = pick === undefined ? undefined : this.#cast.leader(pick, this.#player);
    for (const [character, card] of this.#cards) card.setAttribute('aria-pressed', String(character === chosen));
    if (!chosen) {
      this.#sheet.replaceChildren(element('p', 'vacancy', '?'));
      return;
    }
    const title = element('h3', '', pick?.includes('+') ? pick : chosen.name);
    this.#sheet.replaceChildren(portrait(chosen, this.#player, 'whole'), element('div', '', title, specials(chosen)));
  }
}

/** Fills the select panel. */
export class Select {
  readonly #sides: Side[];

  /** `onPick` hears of each choice. */
  constructor(cast: Cast, onPick: (player: number, name: string) => void) {
    this.#sides = [0, 1].map(player => new Side(cast, player, name => onPick(player, name)));
    byId('sides').replaceChildren(...this.#sides.map(side => side.element));
  }

  /** Shows both seats, and what the button that goes on says. */
  show(seats: readonly Seat[], action: string): void {
    seats.forEach((seat, player) => void this.#sides[player].show(seat));
    setText('go', action);
  }
}

function portrait(character: Character, player: number, part: 'face' | 'whole'): HTMLCanvasElement {
  const [width, height, tall, feet, back] = part === 'face' ? [200, 150, 370, 425, 20] : [360, 560, 420, 540, 0];
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const ahead = player === 0 ? 1 : -1;
  const dressed = { character, player, ahead, joints: idle(0) };
  drawCharacter(canvas.getContext('2d') as Pen, dressed, [width / 2 - ahead * back, feet], tall / character.height, 0);
  return canvas;
}
