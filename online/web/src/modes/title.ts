// The title, with two bots fighting behind it, and the form that leads to a room.

import type { Match } from 'hitstop';
import { byId, find } from 'viewer/dom.js';

import type { App, Mode } from '../app.js';
import { type Address, invitation } from '../net/address.js';
import { keepVisit, keptVisit, newVisit } from '../net/visit.js';
import { randomSeed } from '../seed.js';
import { recall, remember } from '../storage.js';
import { openPanel, setText } from '../ui/page.js';
import { Offline } from './offline.js';
import { visitRoom } from './rooms.js';

/** Goes where the page's address says. Only a room that this tab was in is entered without being asked for. */
export function followLink(app: App): void {
  const invited = invitation(app.site.server);
  const visit = invited && keptVisit(invited);
  if (visit && visit.toWatch === invited?.toWatch) visitRoom(app, visit);
  else app.enter(app => new Title(app, invited));
}

/** The first screen. */
export class Title implements Mode {
  readonly #app: App;
  readonly #match: Match;
  readonly #isStill = matchMedia('(prefers-reduced-motion: reduce)').matches;
  #seconds = 0;

  /** With an invitation, it opens at the form. */
  constructor(app: App, invited?: Address & { toWatch: boolean }) {
    this.#app = app;
    const { playable } = app.site.cast;
    const first = Math.floor(Math.random() * playable.length);
    const picks = [first, first + 1].map(place => playable[place % playable.length].name);
    this.#match = app.site.game.offline({ seed: randomSeed(), picks, endless: true });
    for (const player of [0, 1]) this.#match.setBot(player, randomSeed());
    app.show.begin(this.#match, { asBackdrop: true });
    app.show.take(this.#match.update(0), 0);

    app.on('against-bot', 'click', () => app.enter(app => new Offline(app, 1)));
    app.on('two-players', 'click', () => app.enter(app => new Offline(app, 2)));
    app.on('play-online', 'click', () => openPanel('online'));
    bindForm(app, invited);
    if (!invited) {
      keepVisit(undefined);
      history.replaceState(null, '', location.pathname + location.search);
    }
    openPanel(invited ? 'online' : 'title');
  }

  update(elapsed: number): void {
    if (this.#isStill || document.hidden) return;
    this.#seconds += elapsed;
    this.#app.show.take(this.#match.update(this.#seconds), elapsed);
  }

  close(): void {
    this.#match.free();
  }
}

function bindForm(app: App, invited: (Address & { toWatch: boolean }) | undefined): void {
  const [name, server, code] = ['name', 'server', 'room-code'].map(id => find(id, HTMLInputElement));
  name.value = recall('localStorage', 'name');
  server.value = invited?.server ?? (server.value || app.site.server);
  code.value = invited?.code ?? '';
  setText('online-heading', invited ? 'You are invited' : 'Play online');
  byId('make-room').hidden = invited !== undefined;
  const usual = invited ? (invited.toWatch ? 'watch-room' : 'join-room') : 'make-room';
  for (const id of ['make-room', 'join-room', 'watch-room']) {
    byId(id).classList.toggle('primary', id === usual);
    app.on(id, 'click', () => {
      code.required = id !== 'make-room';
      if (!server.reportValidity() || !code.reportValidity()) return;
      remember('localStorage', 'name', name.value.trim());
      const address = { server: server.value.trim(), code: code.required ? code.value.trim() : '' };
      visitRoom(app, newVisit(address, name.value.trim(), id === 'watch-room'));
    });
  }
  app.on('online', 'keydown', ({ key, target, isComposing }) => {
    if (key === 'Enter' && !isComposing && target instanceof HTMLInputElement) {
      byId(code.value.trim() && !invited ? 'join-room' : usual).click();
    }
  });
}
