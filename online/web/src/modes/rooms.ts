// Being in a room, to play or to watch: entering it, carrying a session's datagrams, and losing it.

import type { Datagram, Match } from 'hitstop';

import type { App, Mode } from '../app.js';
import { linkTo } from '../net/address.js';
import { Room } from '../net/room.js';
import type { Ending } from '../net/socket.js';
import { keepVisit, newVisit, type Visit } from '../net/visit.js';
import { openPanel, setText, toast } from '../ui/page.js';
import { Player } from './player.js';
import { Spectator } from './spectator.js';

/** What someone does once they are in a room. */
export interface Role {
  /** The session, whose datagrams the room carries. */
  readonly match: Match;
  /** Moves on to this time, `elapsed` seconds after the last. It gives the reason, if it cannot go on. */
  update(seconds: number, elapsed: number): string | undefined;
  hold?(): void;
  /** The room is gone. It says whether it is showing a result, which should stay. */
  strand(cause: string): boolean;
}

const HEADINGS: Record<string, string> = {
  no_room: 'There is no such room',
  room_full: 'The room is full',
  replaced: 'This room is open in another tab',
};

/** Enters a room. */
export function visitRoom(app: App, visit: Visit): void {
  app.enter(app => new InRoom(app, visit), 'No room');
}

class InRoom implements Mode {
  readonly #app: App;
  readonly #room: Room;
  #visit: Visit;
  #role: Role | undefined;
  #seconds = 0;

  constructor(app: App, visit: Visit) {
    this.#app = app;
    this.#visit = visit;
    const { key, toWatch: spectator, code } = visit;
    this.#room = new Room(visit, { open: !code, spectator, players: app.site.game.players, key });
    this.#room.onWarning = toast;
    this.#room.onDatagram = (seat, bytes) => this.#role?.match.deliver(seat, bytes);
    setText('waiting-text', `Calling ${visit.server}…`);
    openPanel('waiting');
  }

  get isShared(): boolean {
    return this.#role instanceof Player;
  }

  hold(): void {
    this.#role?.hold?.();
  }

  update(elapsed: number): void {
    this.#seconds += elapsed;
    this.#room.update(elapsed);
    const { standing, hasOpenLink } = this.#room;
    if (standing.is === 'entered') this.#role ??= this.#takeRole();
    if (standing.is === 'failed' && (!hasOpenLink || standing.ending.code === 'replaced')) {
      this.#lose(standing.ending);
      return;
    }
    const outlook = hasOpenLink ? 'Play goes on without it.' : 'Trying again…';
    setText('trouble', 'ending' in standing ? `${standing.ending.text} ${outlook}` : '');
    const refusal = this.#role?.update(this.#seconds, elapsed);
    if (refusal) this.#app.fail('No match', refusal, this.#watchInstead());
    else for (const datagram of this.#outgoing()) this.#room.send(datagram);
  }

  close(): void {
    this.#role?.match.leave();
    this.#room.close(this.#outgoing());
    this.#role?.match.free();
  }

  #takeRole(): Role {
    const [app, room] = [this.#app, this.#room];
    this.#visit = { ...this.#visit, code: room.address.code };
    keepVisit(this.#visit);
    history.replaceState(null, '', linkTo(room.address, app.site.server, this.#visit.toWatch));
    return this.#visit.toWatch ? new Spectator(app, room) : new Player(app, room, this.#visit);
  }

  *#outgoing(): Generator<Datagram> {
    const match = this.#role?.match;
    for (let datagram = match?.outgoing(); datagram; datagram = match?.outgoing()) yield datagram;
  }

  #lose({ code, text }: Ending): void {
    setText('trouble', text);
    if (this.#role?.strand(text)) return;
    const heading = Object.hasOwn(HEADINGS, code) ? HEADINGS[code] : 'No room';
    this.#app.fail(heading, text, code === 'room_full' ? this.#watchInstead() : undefined);
  }

  #watchInstead(): { label: string; act(): void } | undefined {
    const act = () => visitRoom(this.#app, newVisit(this.#visit, this.#visit.name, true));
    return this.#visit.toWatch ? undefined : { label: 'Watch instead', act };
  }
}
