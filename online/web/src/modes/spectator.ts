// Watching a room's matches, one after another.

import type { Match } from 'hitstop';

import type { App } from '../app.js';
import { sentence } from '../errors.js';
import type { Room } from '../net/room.js';
import { openPanel, setScreen, setText, shownPanel } from '../ui/page.js';
import { showResult } from '../ui/result.js';
import type { Role } from './rooms.js';

/** The pause between two streams, in which the players' machines shut the old one. */
const REST_SECONDS = 3;
/** A stream that is silent for this long has ended. If its player has only reloaded, the next one takes it up. */
const SILENCE_SECONDS = 10;

/** Someone who watches. */
export class Spectator implements Role {
  readonly #app: App;
  readonly #room: Room;
  #match: Match;
  #isShowing = false;
  #endedAt: number | undefined;

  constructor(app: App, room: Room) {
    this.#app = app;
    this.#room = room;
    this.#match = this.#connect();
    setScreen('watch');
    setText('waiting-text', `Waiting for a match in room ${room.address.code}…`);
  }

  get match(): Match {
    return this.#match;
  }

  update(seconds: number, elapsed: number): string | undefined {
    if (this.#endedAt !== undefined) {
      if (seconds > this.#endedAt + REST_SECONDS) this.#listenAgain();
      return undefined;
    }
    const frame = this.#match.update(seconds);
    if (!this.#isShowing && frame.bodies.length > 0) {
      this.#isShowing = true;
      this.#app.show.begin(this.#match);
      openPanel(undefined);
    }
    this.#app.show.take(frame, elapsed);
    setText('network', `Watching room ${this.#room.address.code}`);
    const { phase, end } = frame.status;
    if (phase !== 'over') return undefined;
    if (!this.#isShowing && end !== 'absent') return sentence(this.#match.endMessage ?? '');
    this.#endedAt = seconds;
    if (this.#isShowing) {
      showResult(this.#match);
      setText('result-note', 'The next match will start here.');
    }
    return undefined;
  }

  strand(cause: string): boolean {
    if (this.#isShowing && this.#endedAt === undefined) {
      this.#match.leave();
      showResult(this.#match, cause);
      this.#isShowing = false;
    }
    return shownPanel()?.id === 'result';
  }

  #connect(): Match {
    return this.#app.site.game.watch(this.#room.contact, { timeoutSeconds: SILENCE_SECONDS });
  }

  #listenAgain(): void {
    const old = this.#match;
    this.#match = this.#connect();
    old.free();
    this.#isShowing = false;
    this.#endedAt = undefined;
  }
}
