// Matches on this machine: against the bot, or between two people.

import type { Match } from 'hitstop';

import type { App, Mode } from '../app.js';
import { randomSeed } from '../seed.js';
import { recall } from '../storage.js';
import { showKeys } from '../ui/moves.js';
import { openPanel, setScreen, shownPanel } from '../ui/page.js';
import { showResult } from '../ui/result.js';
import { Select } from '../ui/select.js';

/** Character select, a match and its result, as often as wanted. */
export class Offline implements Mode {
  readonly #app: App;
  readonly #people: number;
  readonly #names: string[];
  readonly #picks: string[];
  readonly #select: Select;
  /** The match that is being played. */
  #match: Match | undefined;
  #seconds = 0;

  /** With one person, the bot is player 2. */
  constructor(app: App, people: 1 | 2) {
    this.#app = app;
    this.#people = people;
    this.#names = people === 1 ? [recall('localStorage', 'name') || 'Player 1', 'Bot'] : ['Player 1', 'Player 2'];
    this.#picks = [0, 1].map(player => app.site.cast.leader('', player).name);
    this.#select = new Select(app.site.cast, (player, name) => {
      this.#picks[player] = name;
      this.#choose();
    });
    app.on('go', 'click', () => this.#start());
    app.on('rematch', 'click', () => this.#start());
    app.on('reselect', 'click', () => this.#choose());
    showKeys(app.controls.keyboard, people, app.site.cast.buttons);
    this.#choose();
  }

  hold(): void {
    this.#app.inputs(this.#people).forEach((input, player) => void this.#match?.setInput(player, input));
  }

  update(elapsed: number): void {
    if (!this.#match) return;
    if (document.hidden) openPanel('menu');
    if (shownPanel()) return;
    this.#seconds += elapsed;
    const frame = this.#match.update(this.#seconds);
    this.#app.show.take(frame, elapsed);
    if (frame.status.phase !== 'over') return;
    showResult(this.#match);
    this.close();
  }

  close(): void {
    this.#match?.free();
    this.#match = undefined;
  }

  #choose(): void {
    const seats = this.#picks.map((pick, player) => ({ name: this.#names[player], pick, isLocal: true, status: '' }));
    this.#select.show(seats, 'Fight');
    this.#app.show.clear();
    setScreen('menus');
    openPanel('select');
  }

  #start(): void {
    this.#match = this.#app.site.game.offline({ seed: randomSeed(), picks: this.#picks, names: this.#names });
    if (this.#people === 1) this.#match.setBot(1, randomSeed());
    this.#app.show.begin(this.#match);
    setScreen('play');
    openPanel(undefined);
  }
}
