// The page as a whole: one mode at a time, and what all modes share.

import { byId } from 'viewer/dom.js';

import { causeOf, sentence } from './errors.js';
import { DOWN, LEFT, RIGHT, UP } from './input/bits.js';
import { Controls } from './input/controls.js';
import { moveFocus } from './input/focus.js';
import type { Command } from './input/gamepads.js';
import { isTyping } from './input/keyboard.js';
import { Show } from './show.js';
import type { Site } from './site.js';
import { openPanel, resetPage, setText, shownPanel } from './ui/page.js';

/** One thing that the page can be doing. */
export interface Mode {
  /** Whether ending it would end someone else's match too. */
  readonly isShared?: boolean;
  /** Moves on by this many seconds. */
  update(elapsed: number): void;
  /** Passes the controls on to its match. It is called for each key, and before each update. */
  hold?(): void;
  /** Frees what it holds. */
  close(): void;
}

const KEYS: Record<string, Command> = {
  ArrowUp: UP,
  ArrowDown: DOWN,
  ArrowLeft: LEFT,
  ArrowRight: RIGHT,
  Escape: 'menu',
};

/** Runs the present mode, and works the menus. */
export class App {
  readonly site: Site;
  readonly show = new Show();
  readonly controls: Controls;
  readonly #home: (app: App) => Mode;
  #mode: Mode | undefined;
  #listeners = new AbortController();

  /** `home` makes the mode to which the others return. */
  constructor(site: Site, home: (app: App) => Mode) {
    this.site = site;
    this.#home = home;
    this.controls = new Controls(site.cast.buttons, () => this.#mode?.hold?.());
    addEventListener('keydown', event => this.#press(event));
    for (const type of ['keydown', 'pointerup']) addEventListener(type, () => this.show.sounds.wake());
    for (const button of document.querySelectorAll('.to-title')) button.addEventListener('click', () => this.goHome());
    for (const id of ['open-menu', 'resume']) byId(id).addEventListener('click', () => this.#obey('menu'));
  }

  /** Ends the present mode, and starts another. If that throws, the page says why under this heading. */
  enter(make: (app: App) => Mode, heading = 'That did not work'): void {
    const old = this.#mode;
    this.#mode = undefined;
    this.#listeners.abort();
    this.#listeners = new AbortController();
    this.show.clear();
    resetPage();
    try {
      old?.close();
      this.#mode = make(this);
    } catch (error) {
      this.fail(heading, sentence(causeOf(error)));
    }
  }

  /** Whether ending the present mode would end someone else's match too. */
  get isShared(): boolean {
    return this.#mode?.isShared ?? false;
  }

  /** Returns to the title. */
  goHome(): void {
    this.enter(this.#home);
  }

  /** Ends the present mode with a message, and perhaps a way on. */
  fail(heading: string, text: string, remedy?: { label: string; act(): void }): void {
    this.enter(() => ({ update() {}, close() {} }));
    setText('failure-heading', heading);
    setText('failure-text', text);
    setText('remedy', remedy?.label ?? '');
    if (remedy) this.on('remedy', 'click', remedy.act);
    openPanel('failure');
  }

  /** Listens to an element for as long as the present mode lasts. */
  on<K extends keyof HTMLElementEventMap>(
    id: string,
    type: K,
    listener: (event: HTMLElementEventMap[K]) => void,
  ): void {
    byId(id).addEventListener(type, listener, { signal: this.#listeners.signal });
  }

  /** The input of each person at this machine, which is blank while a menu is open. */
  inputs(people: number): number[] {
    return this.controls.inputs(people).map(input => (shownPanel() ? 0 : input));
  }

  /** Moves on by this many seconds. */
  update(elapsed: number): void {
    try {
      for (const command of this.controls.gamepads.poll()) this.#obey(command);
      this.#mode?.hold?.();
      this.#mode?.update(elapsed);
    } catch (error) {
      console.error(error);
      this.fail('Something went wrong', sentence(causeOf(error)));
    }
  }

  #press(event: KeyboardEvent): void {
    const command = KEYS[event.code];
    const isOwnKey = isTyping(event) && (command === LEFT || command === RIGHT);
    if (!command || isOwnKey || event.altKey || event.metaKey) return;
    if (isTyping(event) && command === 'menu') (event.target as HTMLElement).blur();
    else this.#obey(command);
    // A replay's bar keeps its arrow keys.
    if (shownPanel() || document.body.dataset.screen !== 'replay') event.preventDefault();
  }

  #obey(command: Command): void {
    const panel = shownPanel();
    if (command === 'menu') {
      if (!panel || panel.id === 'menu') openPanel(panel ? undefined : 'menu');
    } else if (command === 'confirm') {
      if (panel?.contains(document.activeElement)) (document.activeElement as HTMLElement).click();
    } else if (panel) {
      moveFocus(panel, command);
    }
  }
}
